import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule
from html2rdf.errors import UsageError

MENU = "".join(
    f'<li class="item"><a href="/c/{n}">Section {n}</a> <b>{n}</b></li>' for n in range(9)
)
SHOES = [("Flat sandals", "49,90", "007"), ("Boots", "1.120,00", "012"), ("Clogs", "35,00", "345")]


def page(body, lang="en"):
    return (
        f'<html lang="{lang}"><title>Shop</title><nav><ul>{MENU}</ul></nav>{body}'
        f'<div class="site-footer"><ul>{MENU}</ul></div>'
    )


def shop(card, shoes=SHOES, lang="de"):
    cards = "".join(card.format(name=name, price=price, id=id) for name, price, id in shoes)
    return page(f"<h1>Schuhe</h1><div>{cards}</div>", lang)


def suggest(*markups, **examples):
    pages = [html2rdf.Page(markup, f"https://shop.example/{n}") for n, markup in enumerate(markups)]
    return html2rdf.suggest(pages, examples).text


def extract(text, markup):
    pipeline = html2rdf.load(yaml.safe_load(text))
    return pipeline.records(html2rdf.Page(markup, "https://shop.example/"))[0]


def column(text, markup, name):
    found = [record[name] for record in extract(text, markup)["schema:hasPart"]]
    return [value if isinstance(value, list) else [value] for value in found]


def prices(markup):
    return [offer["schema:price"] for [offer] in column(suggest(markup), markup, "schema:offers")]


def values(*texts, name="size", lang="en"):
    cards = (
        f'<li><h3>No {n}</h3><p class="{name}">{text}</p></li>' for n, text in enumerate(texts)
    )
    return page(f"<ul>{''.join(cards)}</ul>", lang)


CARD = (
    '<div class="col-4 product css-1x9fk2" data-id="{id}"><h2><a href="/p/{id}">{name}</a></h2>'
    '<span class="price">{price} €</span><button>In den Korb</button></div>'
)


def test_finds_the_records_and_not_the_menus():
    record = extract(suggest(shop(CARD)), shop(CARD))
    assert record["schema:name"] == ["Schuhe"]
    assert len(record["schema:hasPart"]) == 3
    assert record["schema:hasPart"][0] == {
        "@id": "https://shop.example/p/007",
        "@type": "schema:Product",
        "schema:identifier": "007",
        "schema:name": ["Flat sandals"],
        "schema:url": ["https://shop.example/p/007"],
        "schema:offers": {
            "@type": "schema:Offer",
            "schema:price": [49.9],
            "schema:priceCurrency": "EUR",
        },
    }


def test_cards_in_the_rows_of_a_grid_are_the_records():
    row = "".join(CARD.format(name=n, price=p, id=i) for n, p, i in SHOES)
    markup = page(f'<div class="row">{row}</div>' * 3, "de")
    assert column(suggest(markup), markup, "schema:name")[2:4] == [["Clogs"], ["Flat sandals"]]


def test_a_heading_and_what_follows_it_are_a_record():
    markup = shop('<h3>{name}</h3><p class="price">{price} €</p><p>Made in workshop no. {id}</p>')
    assert prices(markup) == [[49.9], [1120], [35]]


def test_striped_rows_are_one_list():
    rows = (
        f'<tr class="{("Odd", "Even")[n % 2]}"><td>Person no. {n}<td>{n}<td>x{n}' for n in range(6)
    )
    markup = page(f"<table>{''.join(rows)}</table>")
    assert column(suggest(markup), markup, "ex:numericValue") == [[n] for n in range(6)]


def test_constant_captions_are_neither_fields_nor_the_labels_of_what_follows():
    card = '<li><h3>{name}</h3><p><b class="floatLeft">1{id}</b><i>Fit</i><b>2{id}</b><i>Look</i>'
    text = suggest(shop(card))
    assert not any(word in text for word in ("Fit", "Look", "ex:float"))


def test_a_struck_price_is_left_out():
    markup = values("$5.00", "<del>$9.00</del> $7.00", "$8.50", name="price")
    assert prices(markup) == [[5], [7], [8.5]]


def test_tags_and_labelled_lines():
    card = (
        "<article><h2>{name}</h2><p><b>Stock:</b> {id}1</p><p><b>Maker:</b> M{id}</p>"
        '<div class="tags"><a href="/a">a{id}</a> <a href="/b">b{id}</a></div></article>'
    )
    first = extract(suggest(shop(card)), shop(card))["schema:hasPart"][0]
    assert (first["ex:stock"], first["ex:maker"]) == (["0071"], ["M007"])
    assert first["schema:keywords"] == ["a007", "b007"]


@pytest.mark.parametrize(
    ("texts", "typed"),
    [
        (["1", "1,200", "35"], {"as": "integer"}),
        (["2018 estimate", "2019 estimate", "2016 estimate"], {}),
        (["1.5 kg", "2 kg", "3 kg"], {"as": "decimal"}),
        (["3 May 2020", "4 June 2021", "5 July 2022"], {"as": "date"}),
        (["01/02/2020", "25/02/2020", "03/04/2020"], {"as": "date", "format": "%d/%m/%Y"}),
        (["yes", "no", "yes"], {"as": "boolean"}),
        (["007", "12", "13"], None),
        (["1", "2", "many"], None),
        (["1 kg", "300 g", "2 kg"], None),
        (["$1", "€2", "$3"], None),
        (["Room 1", "Room 2", "Room 3"], None),
        (["01/02/2020", "05/02/2020", "03/04/2020"], None),
        (["2010-11", "2011-12", "2009-10"], None),
        (["1.2M", "3M", "4M"], None),
    ],
)
def test_a_type_needs_every_value_to_fit(texts, typed):
    rules = yaml.safe_load(suggest(values(*texts)))["properties"]["schema:hasPart"]["properties"]
    assert rules["schema:size"] == ({"select": ".size", **typed} if typed else ".size")


def test_a_late_page_that_does_not_fit_takes_the_type_away():
    late = values("1", "2", "unknown")
    text = suggest(*[values("1", "2", "3")] * 29, late, values("1", "2", "3"))
    assert column(text, late, "schema:size") == [["1"], ["2"], ["unknown"]]
    assert 'kept as text, since "unknown"' in text


TABLE = page(
    "<table><tr><th rowspan=2>City<th colspan=2>2020<th colspan=2>2021"
    "<tr><th>In<th>Out<th>In<th>Out"
    '<tr><td><a href="/oslo">Oslo</a><td>1,200<sup><a href="#n">1</a></sup><td>2<td>3<td>4'
    '<tr><td><a href="/bern">Bern</a><td>5<td>6<td>7<td>8</table>'
    "<table><tr><th>Founded<td>1848<tr><th>Phone:<td>5551234</table>"
)


def test_tables_are_read_by_header_and_by_label():
    record = extract(suggest(TABLE), TABLE)
    assert (record["ex:founded"], record["schema:telephone"]) == (["1848"], ["5551234"])
    assert record["schema:hasPart"][0] == {
        "@type": "schema:City",
        "ex:city": "Oslo",
        "ex:2020In": 1200,
        "ex:2020Out": 2,
        "ex:2021In": 3,
        "ex:2021Out": 4,
        "ex:cityPage": ["https://shop.example/oslo"],
    }


def test_a_header_of_plain_cells_on_several_pages():
    table = "<table><tr><td>City<td>In<td>Out<tr><td>{}<td>1<td>2<tr><td>Bern<td>3<td>{}</table>"
    first, second = page(table.format("Oslo", 4)), page(table.format("Vik", 5))
    assert column(suggest(first, second, city="Oslo", out="2"), second, "ex:out") == [[2], [5]]


def test_embedded_data_is_kept_only_if_it_reads_cleanly():
    good = '<meta property="og:title" content="T"><h1>T</h1>'
    text = suggest(good + '<script type="application/ld+json">{"a": </script>')
    assert yaml.safe_load(text)["embedded"] == ["opengraph"]
    assert "# Left out json-ld" in text


@pytest.mark.parametrize(
    "card",
    [
        CARD,
        '<div class="css-a8f3k2"><a class="sc-bdVaJa kwUvxw">{name}</a><i>{price} €</i></div>',
        '<div class="Card_root__a8F3k"><p class="Card_title__x9Qk2">{name}</p>'
        '<p class="Card_cost__Zz81a">{price} €</p></div>',
        "<li><span>{name}</span><span>{id}</span><span>{price} €</span></li>",
        '<article><img alt="{name}" src="/a.jpg"><p>Nr. {id}, nur {price} € je Paar</p></article>',
        '<p class="line">{name} | {price} € | Nr. {id}</p>',
        "<h3>{name}</h3><p>{price} €</p>",
        "<section><h3>{name}</h3><dl><dt>Nr<dd>{id}<dt>Preis<dd>{price} €</dl></section>",
    ],
)
def test_examples_carry_over_to_other_records_and_pages(card):
    text = suggest(shop(card), name="Flat sandals", price="49.90")
    other = shop(card, [("Pumps", "5,00", "1"), ("High boots", "2.000,50", "2")])
    assert column(text, other, "schema:name") == [["Pumps"], ["High boots"]]
    assert column(text, other, "schema:price") == [[5], [2000.5]]
    assert not any(generated in text for generated in ("css-", "sc-", "kwU", "a8F3k", "x9Qk2"))


def test_examples_from_attributes_links_and_the_page():
    text = suggest(shop(CARD), section="Schuhe", id="012", link="https://shop.example/p/012")
    record = extract(text, shop(CARD))
    assert record["ex:section"] == ["Schuhe"]
    assert record["schema:hasPart"][2] == {
        "@type": "schema:Product",
        "ex:id": "345",
        "ex:link": ["https://shop.example/p/345"],
    }


def test_examples_in_a_table_use_its_headers():
    text = suggest(TABLE, city="Bern", arrivals="7")
    assert 'column: ["2021", In]' in text
    assert column(text, TABLE, "ex:arrivals") == [[3], [7]]


@pytest.mark.parametrize("examples", [{"city": "Bern"}, {}])
def test_the_first_of_two_columns_is_no_label(examples):
    markup = page(
        "<table><tr><th>City<th>In<tr><td>Oslo<td>12<tr><td>Bern<td>34<tr><td>Vik<td>5</table>"
    )
    assert column(suggest(markup, arrivals="34", **examples), markup, "ex:arrivals") == [
        [12],
        [34],
        [5],
    ]


def test_examples_on_a_page_of_one_thing():
    def detail(name, day):
        body = f'<div class="row"><h1>{name}</h1></div><div class="row"><p>Added {day} by us</div>'
        return page(body)

    text = suggest(
        detail("Boots", "3 May 2020"), detail("Hat", "1 May 2020"), name="boots", added="2020-05-03"
    )
    assert extract(text, detail("Clogs", "14 June 2021")) == {
        "schema:name": ["Clogs"],
        "ex:added": ["2021-06-14"],
    }


def test_a_whole_number_as_the_example_of_a_decimal():
    markup = values("$5.00", "$7.25", "$8.50", name="price")
    assert column(suggest(markup, price="5"), markup, "schema:price") == [[5], [7.25], [8.5]]


def test_examples_may_come_from_different_records():
    text = suggest(shop(CARD), name="Boots", price="35")
    assert column(text, shop(CARD), "schema:price") == [[49.9], [1120], [35]]
    assert column(text, shop(CARD), "schema:name")[0] == ["Flat sandals"]


def test_a_record_of_two_table_rows():
    rows = '<tr class="top"><td><a>{name}</a><tr><td>Nr. {id}, <i>{price} €</i>'
    markup = shop(rows).replace("<div>", "<table>", 1).replace("</div>", "</table>", 1)
    text = suggest(markup, name="Boots", price="1120")
    assert column(text, markup, "schema:price") == [[49.9], [1120], [35]]


def test_a_missing_example_gets_a_near_miss():
    with pytest.raises(UsageError, match=r'"Flat sandls" is in no text.*mean "Flat sandals"'):
        suggest(shop(CARD), name="Flat sandls")
    with pytest.raises(UsageError, match="is only in a script"):
        suggest('<script>show("Boots")</script>', name="Boots")


@given(st.text(min_size=1), st.text())
def test_no_text_breaks_out_of_a_string_or_a_comment(value, comment):
    draft = DraftPipeline(
        [comment], rules=[DraftRule("schema:name", {"label": value, "a": [value]}, comment)]
    )
    expected = {"properties": {"schema:name": {"label": value, "a": [value]}}}
    assert yaml.safe_load(draft.text()) == expected
    assert len(draft.text().splitlines()) == len(draft.lines())


@given(st.lists(st.text("ab1 :#'\"{[\\(\n\u2028\x85.,*é", max_size=8), min_size=6, max_size=6))
def test_any_texts_give_a_pipeline_that_runs(texts):
    markup = (
        "<h1>T</h1><table><tr><th>{0}<th>{1}<tr><td>{2}<td>{3}<tr><td>{4}<td>{5}</table>"
        "<dl><dt>{0}<dd>{1}<dt>{2}<dd>{3}</dl>"
    ) + "<div class='{5}'><h2>{0}</h2><p><b>{1}:</b> {2}</p><p class='{3}'>{4}</p></div>" * 3
    markup = markup.format(*texts)
    assert extract(suggest(markup), markup)["schema:name"] == ["T"]


def test_the_command_prints_what_run_accepts(cli, tmp_path):
    (tmp_path / "a.html").write_text(shop(CARD), encoding="utf-8")
    (tmp_path / "b.html").write_bytes(b"\0" * 99)
    done = cli("suggest", "a.html", "b.html", "--example", "price=49.90")
    assert done.returncode == 1
    assert "b.html: is binary data" in done.stderr
    (tmp_path / "p.yaml").write_text(done.stdout, encoding="utf-8")
    ran = cli("run", "p.yaml", "a.html", "--format", "jsonl")
    assert ran.returncode == 0
    assert json.loads(ran.stdout)["schema:hasPart"][1]["schema:price"] == [1120]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--example", "price"], 2, "must be NAME=VALUE"),
        (["--example", "a:b=c"], 2, "unknown prefix"),
        (["--example", "a=c"], 2, "is in no text or attribute of the page"),
        ([], 3, "found no records"),
    ],
)
def test_the_command_says_what_is_wrong(cli, arguments, status, message):
    done = cli("suggest", "-", *arguments, stdin=b"<p>Hello")
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
