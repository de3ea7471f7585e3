"""Rules learnt from one detail page must read the others of its site."""

import json
import re

import pytest
import yaml

import html2rdf
from html2rdf.authoring.learning.pointing import Pointer
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.errors import UsageError

FILMS = [
    {"title": "Low Tide", "by": ["Ann Lee"], "year": "1999", "code": "763127", "fee": "12.50"},
    {"title": "The Ferry", "by": ["Bo Berg"], "year": "2004", "code": "512009", "fee": "8.00"},
    {"title": "North", "by": ["Cy Dahl"], "year": "1987", "code": "900311", "fee": "140.25"},
    {
        "title": "Salt Road",
        "by": ["Di Eng", "Ed Fry"],
        "year": "2015",
        "code": "000425",
        "fee": "9.99",
    },
]


def site(markup):
    """Return one page for each film, made by filling in the template `markup`."""
    pages = []
    for number, film in enumerate(FILMS):
        parts = {
            "s": "s" if len(film["by"]) > 1 else "",
            "links": ", ".join(f'<a href="/who/{name[:2]}">{name}</a>' for name in film["by"]),
            "slug": film["title"].replace(" ", "_"),
            "data": json.dumps({"@type": "Movie", "name": film["title"], "sku": film["code"]}),
            "extra": "<li><b>Prize:</b> Gold" if number % 2 else "",
        }
        body = f"<title>Films</title><nav><a href=/>Home</a></nav>{markup.format(**film, **parts)}"
        pages.append(html2rdf.Page(f"<html lang=en>{body}", f"https://films.example/{number}"))
    return pages


def learn_and_run(markup, shown=3, **examples):
    """Learn from the first `shown` pages. Return the pipeline, and its values on the last page."""
    pages = site(markup)
    text = html2rdf.suggest(pages[:shown], {f"ex:{n}": v for n, v in examples.items()}).text
    [record] = html2rdf.load(yaml.safe_load(text)).records(pages[-1])
    return text, {name[3:]: v if isinstance(v, list) else [v] for name, v in record.items()}


@pytest.mark.parametrize("shown", [1, 3])
@pytest.mark.parametrize(
    "markup",
    [
        "<ul>{extra}<li><b>Year:</b> {year}<li><b>Code:</b> {code}<li><b>Fee:</b> {fee}</ul>",
        "<p>Year: {year}<br>Code: {code}<br>Fee: {fee}</p>",
        "<table><tr><td>Year<td>{year}<tr><td>Code<td>{code}<tr><td>Fee<td>{fee}</table>",
        "<div class=row><div class=k>Year</div><div>{year}</div></div>"
        "<div class=row><div class=k>Code</div><div>{code}</div></div>",
        "<address>Harbour Films<br>{year}<br>{code}<br>Vik</address>",
        '<div id="{slug}"><i>{year}</i><u>{code}</u></div>',
        '<time>{year}</time><link rel=canonical href="/{slug}-{code}.html">',
        "<p class=facts>{title} ({year}) | No. {code}</p>",
        "<time>{year}</time><p class=sku>{code} {title}</p>",
        '<script type="application/ld+json">{data}</script><time>{year}</time>',
        "<script>window.film = {{info: {data}}};</script><time>{year}</time>",
        '<div style="display:none"><b>Year:</b> <a>{year}</a></div><input name=code value={code}>',
    ],
)
def test_labelled_facts_are_not_taken_for_records(markup, shown):
    text, record = learn_and_run(
        f"<h1>{{title}}</h1>{markup}", shown, title="Low Tide", year="1999", code="763127"
    )
    assert record == {"title": ["Salt Road"], "year": ["2015"], "code": ["000425"]}
    assert "Low_Tide" not in text


def test_a_label_holds_for_one_value_and_for_several():
    text, record = learn_and_run(
        "<p><b>Director{s}:</b> {links}<p><b>Also:</b> <a>x</a>", maker="Ann Lee"
    )
    assert record == {"maker": ["Di Eng", "Ed Fry"]}
    assert "Check:" not in text


def test_the_values_of_a_field_may_be_in_different_places():
    _, record = learn_and_run(
        "<h1>{title}</h1><p>Made in <b>{year}</b><hr><i>x</i>", about=["Low Tide", "1999"]
    )
    assert sorted(map(str, record["about"])) == ["2015", "Salt Road"]


@pytest.mark.parametrize(
    "chance",
    [
        '<img width="12.50">',
        "<s>$12.50</s>",
        '<p class="old-price">$12.50',
        "<aside><b>12.50</b></aside>",
    ],
)
def test_a_chance_occurrence_is_ignored(chance):
    assert learn_and_run(f'{chance}<p class="price">${{fee}}</p>', 1, price="12.50")[1] == {
        "price": [9.99]
    }


def test_other_pages_tell_the_template_from_data():
    assert learn_and_run("<p class=a>Low Tide</p><p class=b>{title}</p>", film="Low Tide")[1] == {
        "film": ["Salt Road"]
    }


@pytest.mark.parametrize(
    ("markup", "shown", "doubt"),
    [
        ("<p class=a>{title}<p class=b>{title}", 1, "2 places have this value"),
        ("<p class=a>{title}<p class=b>{title} {extra}", 3, None),
        ("<p>Low Tide", 3, "every page has the same value"),
        ("<div>x</div><div>{title}</div><div>y</div>", 1, "it goes by position"),
        ("<p>See {title} now", 1, "its cut rests on one page"),
    ],
)
def test_weak_evidence_is_noted_beside_the_rule(markup, shown, doubt):
    text, _ = learn_and_run(markup, shown, film="Low Tide")
    assert f"# Check: {doubt}" in text if doubt else "Check:" not in text


def test_a_few_examples_that_the_page_lacks_are_a_warning():
    page = html2rdf.Page("<h2>Parts</h2><ul><li>One leek<li>Two eggs<li>½ cup of milk</ul>")
    made = html2rdf.suggest(page, {"parts": ["One leek", "Two eggs", "0.5 cup of milk"]})
    assert "ex:parts: h2:contains(part) + ul li" in made.text
    assert '"0.5 cup of milk" is in no text' in made.warnings[0]


def test_without_examples_the_values_that_vary_are_named_by_their_labels():
    markup = (
        "<h1>{title}</h1><ul><li><b>Director{s}:</b> {links}<li><b>Studio:</b> Harbour</ul>"
        "<p><span>Running fee</span> <span>{fee}</span></p><p class=floatLeft>Welcome"
    )
    rules = yaml.safe_load(html2rdf.suggest(site(markup)).text)["properties"]
    assert rules == {
        "schema:name": "h1",
        "schema:director": {"label": "Director", "inline": True, "select": "a"},
        "ex:runningFee": {"label": "Running fee", "inline": True, "as": "decimal"},
    }


@pytest.fixture
def folder(tmp_path):
    for number, page in enumerate(site("<h1>{title}</h1><p><b>Fee:</b> ${fee}<p>{links}")):
        (tmp_path / f"{number}.html").write_text(page.markup, "utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("page,name,price,by\n3.html,Salt Road,9.99,Di Eng\n3.html,,,Ed Fry\n", "utf-8"),
        (
            "Films\r\n\r\nPage;Name;Price;by\r\n3.html;Salt Road;9,99;Di Eng\r\n3.html;;;Ed Fry",
            "utf-8-sig",
        ),
        ("page\tname\tprice\tby\n0.html\tLow Tide\t12.5\t\n./2.html\tNorth\t\tCy Dahl\n", "utf-16"),
    ],
)
@pytest.mark.parametrize("inputs", [[], ["."]])
def test_examples_in_a_table_as_people_save_it(cli, folder, table, encoding, inputs):
    (folder / "examples.csv").write_bytes(table.encode(encoding))
    done = cli("suggest", *inputs, "--examples", "examples.csv")
    [record] = html2rdf.load(yaml.safe_load(done.stdout)).records(folder / "1.html")
    flat = {name: value[0] if isinstance(value, list) else value for name, value in record.items()}
    assert flat == {"schema:name": "The Ferry", "schema:price": 8, "ex:by": "Bo Berg"}


def test_rows_of_one_page_may_be_its_records(tmp_path):
    cards = "".join(f"<li><h3>{f['title']}</h3><i>{f['year']}</i>" for f in FILMS)
    (tmp_path / "all.html").write_text(f"<ul>{cards}</ul>", "utf-8")
    (tmp_path / "e.csv").write_text("page,film,year\nall.html,Low Tide,1999\nall.html,North,1987\n")
    rules = yaml.safe_load(html2rdf.suggest(examples_file=tmp_path / "e.csv").text)["properties"]
    assert rules["schema:hasPart"]["properties"]["ex:film"] == "h3"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,name\n0.html,x\n", 'has no column "page"'),
        ("page,name\n9.html,x\n", r'e.csv:2: "9.html" is none of the inputs'),
        ("page,name\n,x\n", "e.csv:2: names no page"),
        ("page,name\n0.html,North\n", 'e.csv:2: name: "North" is in no text'),
    ],
)
def test_an_unusable_table_of_examples_is_refused(folder, table, message):
    (folder / "e.csv").write_text(table)
    with pytest.raises(UsageError, match=message):
        html2rdf.suggest(folder, examples_file=folder / "e.csv")


def test_any_element_that_is_pointed_at_gets_a_rule_that_finds_it():
    page = site(
        "<h1>{title}</h1><p><b>By:</b> {links}<table><tr><th>a<td>1<td>2</table><svg><a:b/></svg>"
    )[3]
    tree = Tree(parse(page), page.iri)
    for element in tree.root.select("*"):
        for alike in (False, True):
            [best, *_] = Pointer(tree).rules_for([tree.root], [element], alike=alike)
            assert element in best.matches if alike else best.matches == [element]


def meetings(*days):
    rows = "".join(f"<tr><td>Board {n}<td>{day}" for n, day in enumerate(days))
    return html2rdf.Page(f"<table><tr><th>Meeting<th>Date{rows}</table>", "https://town.example/")


@pytest.mark.parametrize(
    ("days", "second", "is_open"),
    [
        (["04/04/2019", "03/07/2019", "02/07/2019"], "03/07/2019", True),
        (["04/04/2019", "05/05/2019", "06/06/2019"], "2019-05-05", True),
        (["04/04/2019", "03/07/2019", "02/27/2019"], "2019-03-07", False),
        (["04/04/2019", "03/07/2019", "27/02/2019"], "2019-07-03", False),
    ],
)
def test_the_order_of_day_and_month_needs_evidence(days, second, is_open):
    text = html2rdf.suggest(meetings(*days), {"ex:name": "Board 0", "ex:on": "2019-04-04"}).text
    [record] = html2rdf.load(yaml.safe_load(text)).records(meetings(*days))
    assert record["schema:hasPart"][1]["ex:on"] == second
    assert ("whether the day or the month comes first" in text) == is_open
    assert ("format:" in text.splitlines()[-1]) != is_open


def test_four_digits_after_a_word_are_no_date():
    text = html2rdf.suggest(meetings("of 1523", "of 1524", "of 1600")).text
    assert "of 1523" in text and "as: date" not in text


def test_a_rival_rule_is_described_by_a_value_that_differs():
    markup = "<div class=by>{links} and friends</div><div><b class=author>{by[0]}</b></div>"
    text = html2rdf.suggest(site(markup), {"ex:maker": "Ann Lee"}).text
    assert re.search('fits as well, but (also gives|does not give) "Ed Fry"', text)
