import gzip
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import html2rdf
from html2rdf.errors import UsageError

BASE = "https://shop.example/"
GOODS = [
    {"sku": "KT-101", "name": "Copper kettle", "price": "49.90", "maker": "Brandt", "left": "12"},
    {"sku": "PN-007", "name": "Iron pan", "price": "32.00", "maker": "Olsen", "left": "340"},
    {"sku": "BW-350", "name": "Mixing bowl", "price": "8.75", "maker": "Arlo", "left": "77"},
    {"sku": "LD-222", "name": "Soup ladle", "price": "12.50", "maker": "Brandt", "left": "5"},
]
HEAD = "prefixes: {ex: 'https://example.org/ns#'}\n"


def details(markup, goods=GOODS):
    return [markup.format(**good) for good in goods]


def listing(card, around="{}", goods=GOODS):
    return [around.format("".join(details(card, some))) for some in (goods, goods[:0:-1])]


def as_pages(markups):
    frame = '<nav><a href="/">Home</a> <a href="/help">Help</a></nav>{}<footer>Since 1990</footer>'
    return [html2rdf.Page(frame.format(m), f"{BASE}{n}.html") for n, m in enumerate(markups)]


@pytest.fixture
def repaired(tmp_path):
    def repaired(text, old, new, known="known.nq", same_triples=True):
        path = tmp_path / "p.yaml"
        path.write_bytes((HEAD + text).encode())
        html2rdf.load(path).run(as_pages(old), tmp_path / known)
        made = html2rdf.repair(path, as_pages(new), known=tmp_path / known)
        if same_triples:
            assert made.left == []
            (tmp_path / "new.yaml").write_bytes(made.text.encode())
            graphs = (
                set(html2rdf.load(tmp_path / name).graph(as_pages(pages)))
                for name, pages in (("p.yaml", old), ("new.yaml", new))
            )
            assert next(graphs) == next(graphs)
        return made._replace(text=made.text.removeprefix(HEAD))

    return repaired


DETAIL = '<h1>{name}</h1><p class="price">£{price}</p><dl><dt>Maker<dd>{maker}</dl>'
RULES = """\
# Kitchen goods
properties:
  ex:name: h1   # the heading

  ex:price: {select: .price, as: decimal, required: true}
  ex:maker:
    # from the facts
    label: Maker
    single: true
"""


@pytest.mark.parametrize("known", ["known.nq", "known.trig", "known.nq.gz"])
def test_only_the_finding_keys_of_broken_rules_change(repaired, known):
    new = '<h1>{name}</h1><b class="cost">£{price}</b><span class="brand">{maker}</span>'
    made = repaired(RULES, details(DETAIL), details(new), known)
    assert made.text == RULES.replace(".price", ".cost").replace("label: Maker", "select: .brand")
    assert [(change.line, change.rule) for change in made.mended] == [
        (6, "ex:price"),
        (7, "ex:maker"),
    ]
    assert "on 4 of 4 pages" in made.mended[0].message


def test_a_pipeline_that_works_is_left_alone(repaired):
    made = repaired(RULES, details(DETAIL), details(f"<main>{DETAIL}</main>"))
    assert (made.text, made.mended, made.notes) == (RULES, [], [])


def dearer(count):
    return [
        g | {"price": f"1{g['price']}", "was": g["price"]} if n < count else g | {"was": "1.00"}
        for n, g in enumerate(GOODS)
    ]


def test_some_values_may_really_have_changed(repaired):
    new = details(DETAIL.replace("price", "cost", 1), dearer(2))
    made = repaired(RULES, details(DETAIL), new, same_triples=False)
    assert (made.text, made.left) == (RULES.replace(".price", ".cost"), [])
    assert "on 2 of 4 pages" in made.mended[0].message


def test_new_values_in_the_same_markup_need_no_repair(repaired):
    made = repaired(RULES, details(DETAIL), details(DETAIL, dearer(4)), same_triples=False)
    assert (made.text, made.left, [note.rule for note in made.notes]) == (RULES, [], ["ex:price"])


@pytest.mark.parametrize(
    "new",
    [
        DETAIL + "<p><span>£{was}</span></p>",
        DETAIL.replace("price", "cost", 1) + '<p class="was">£{was}</p>',
        DETAIL.replace("price", "cost", 1) + "<s>£{was}</s>",
        DETAIL.replace("price", "cost", 1) + "<p><b>Was:</b> £{was}</p>",
        DETAIL.replace("price", "cost", 1),
    ],
)
def test_a_former_price_is_not_taken_for_the_price(repaired, new):
    made = repaired(RULES, details(DETAIL), details(new, dearer(4)), same_triples=False)
    assert (made.text, [finding.rule for finding in made.left]) == (RULES, ["ex:price"])


def test_a_rule_for_the_former_price_follows_it(repaired):
    old, new = (f"<h1>{{name}}</h1><p>Was <i class={c}>£{{price}}</i>" for c in ("old", "gone"))
    assert repaired(
        "properties: {ex:v: {select: .old, as: decimal}}", details(old), details(new)
    ).mended


def test_a_short_value_is_not_found_by_chance(repaired):
    rules = "properties:\n  ex:name: h1\n  ex:stars: .stars\n"
    old, new = details('<h1>{name}</h1><i class="stars">5</i>'), details("<h1>{name}</h1><b>5</b>")
    made = repaired(rules, old, new, same_triples=False)
    assert (made.text, len(made.left)) == (rules, 1)


def test_fields_that_swapped_places(repaired):
    rules = "properties:\n  ex:name: p:nth-child(1)\n  ex:maker: p:nth-child(2)\n"
    old = details("<div><p>{name}</p><p>{maker}</p></div>")
    assert len(repaired(rules, old, details("<div><p>{maker}</p><p>{name}</p></div>")).mended) == 2


def test_a_site_with_two_layouts_keeps_both(repaired):
    new = (
        details(DETAIL)[:2]
        + details("<h1>{name}</h1><b>£{price}</b><dl><dt>Maker<dd>{maker}</dl>")[2:]
    )
    assert "first_of: [.price, b]" in repaired(RULES, details(DETAIL), new).text


@pytest.mark.parametrize(
    ("rule", "new"),
    [
        ("{select: .v, match: 'No. (.+)'}", "<p><i>No. {sku}</i></p>"),
        ("{select: .v, replace: ['\\W+', '_']}", "<p><i>No. {sku}</i></p>"),
        ("{select: .v, slug: true}", "<p data-code='No. {sku}'></p>"),
        ("{xpath: \"//p[@class='v']/text()\"}", "<p><b>Code:</b> No. {sku}</p>"),
        ("{first_of: [.w, .v]}", "<i>No. {sku}</i>"),
        ("{select: .m, map: {Brandt: b, Olsen: o, Arlo: a}}", "<i>{maker}</i>"),
        (
            "{select: .m, lang: en}",
            '<script type="application/ld+json">{{"brand": "{maker}"}}</script>',
        ),
        ("{select: .d, as: date, format: '%d|%m|%Y'}", "<i>03|04|20{left:0>2.2}</i>"),
        ("[.v, .m]", "<i>No. {sku}</i><b>{maker}</b>"),
        ("{select: 'p.v, p.m', list: true}", "<i>No. {sku}</i><b>{maker}</b>"),
        ("{select: .a, attribute: href, as: iri}", "<a href='../p/{sku}'>More</a>"),
    ],
)
def test_the_other_keys_of_a_rule_still_apply(repaired, rule, new):
    old = "<p class=v>No. {sku}<p class=m>{maker}<p class=d>03|04|20{left:0>2.2}</p>"
    old += "<a class=a href=/p/{sku}>x</a>"
    assert repaired(
        f"properties:\n  ex:v: {rule}\n", details(old), details(f"<h1>{{name}}</h1>{new}")
    ).mended


CARD = (
    '<div class="product" data-sku="{sku}"><a class="title" href="/p/{sku}">{name}</a>'
    '<span class="price">£{price}</span>'
    '<ul><li class="tag">{maker}<li class="tag">{left} left</ul></div>'
)
NEW_CARD = (
    '<li><article id="item-{sku}"><h3><a href="/p/{sku}">{name}</a></h3><small>{sku}</small>'
    "<p><em>£{price}</em></p><div><b>{maker}</b><b>{left} left</b></div></article></li>"
)
ROW = "<tr><td>{sku}<td><a href=/p/{sku}>{name}</a><td>{price}"
TABLE = "<table class=stock><tr><th>Code<th>Item<th>Price{}</table>"
TABLE_RULES = """\
properties:
  ex:item:
    rows: table.stock
    iri: {column: Item, select: a, attribute: href}
    properties:
      ex:name: {column: Item}
      ex:price: {column: Price, as: decimal}
"""


@pytest.mark.parametrize(
    "iri", ['"https://shop.example/id/{sku}"', "{select: .title}", '"#{sku}"', None]
)
def test_records_with_their_names_and_parts(repaired, iri):
    rules = f"""\
properties:
  ex:item:
    each: .product  # a card
    class: ex:Product
    let:
      sku: {{attribute: data-sku}}
    {f"iri: {iri}" if iri else ""}
    properties:
      ex:name: .title
      ex:code: {{template: "code {{sku}}"}}
      ex:offer:
        properties:
          ex:price: {{select: .price, as: decimal}}
          ex:currency: {{value: GBP}}
      ex:tag:
        each: .tag
        properties:
          ex:text: {{text: own}}
"""
    made = repaired(rules, listing(CARD), listing(NEW_CARD, "<ul>{}</ul>"))
    assert "# a card" in made.text


def test_one_new_class_is_one_change(repaired):
    rules = "properties:\n  ex:item:\n    each: .product\n"
    rules += "    properties: {ex:name: .title, ex:price: .price}\n"
    made = repaired(rules, listing(CARD), listing(CARD.replace("product", "ware")))
    assert made.text == rules.replace(".product", ".ware")


def test_records_that_take_turns_in_their_classes(repaired):
    rules = "properties:\n  ex:item: {each: .product, properties: {ex:name: .title}}\n"
    goods = [good | {"stripe": ("ruby", "jade")[n % 2]} for n, good in enumerate(GOODS)]
    repaired(
        rules, listing(CARD), listing(CARD.replace("product", "{stripe}"), "<main>{}</main>", goods)
    )


def test_a_table_with_new_headers(repaired):
    table = "<table id=goods><tr><th>Cost<th>Article<th>No{}</table>"
    row = "<tr><td>{price}<td><a href=/p/{sku}>{name}</a><td>{sku}"
    made = repaired(TABLE_RULES, listing(ROW, TABLE), listing(row, table))
    expected = TABLE_RULES.replace("table.stock", '"#goods"').replace("Item", "Article")
    assert made.text == expected.replace("Price", "Cost")


def test_a_table_that_became_cards(repaired):
    assert (
        "each:" in repaired(TABLE_RULES, listing(ROW, TABLE), listing(NEW_CARD, "<ul>{}</ul>")).text
    )


def test_sections(repaired):
    rules = (
        "properties:\n  ex:item: {each: h2, until: h2, properties: {ex:name: h2, ex:price: p}}\n"
    )
    old, new = (
        listing("<h2>{name}</h2><p>{price}</p>"),
        listing("<h4>{name}</h4><div>{price}</div>"),
    )
    assert "each: h4, until: h4" in repaired(rules, old, new).text


def test_templates_and_anchors_are_repaired_where_they_are_written(repaired):
    rules = """\
templates:
  money: {select: .price, as: decimal}
properties:
  ex:price: {use: money}
  ex:name: &heading h1
  ex:title: *heading
"""
    new = details('<h2>{name}</h2><b class="cost">£{price}</b>')
    made = repaired(rules, details(DETAIL), new)
    assert made.text == rules.replace(".price", ".cost").replace("h1", "h2")


def test_lookups_and_resources_with_no_link(repaired, tmp_path):
    (tmp_path / "makers.csv").write_text("name,code\nBrandt,DE-1\nOlsen,NO-2\nArlo,US-3\n")
    rules = """\
lookups:
  maker: {file: makers.csv, key: name, value: code}
resources:
  - each: .product
    class: ex:Product
    iri: {select: .title}
    known_as: {item: .title}
    properties:
      ex:name: .title
      ex:maker: {select: .tag, index: 0, lookup: maker}
properties:
  ex:featured: {select: h1, lookup: item}
"""
    old = listing(CARD, "<h1>Soup ladle</h1>{}")
    new = listing(CARD.replace("product", "ware").replace("tag", "note"), "<h1>Soup ladle</h1>{}")
    made = repaired(rules, old, new, same_triples=False)
    assert (made.text, made.left) == (
        rules.replace(".product", ".ware").replace(".tag", ".note"),
        [],
    )


def test_what_is_no_rule_is_named(repaired):
    old = details('<meta property="og:title" content="{name}"><h1>{name}</h1>')
    rules = "embedded: [opengraph]\nproperties: {ex:name: h1}\n"
    made = repaired(rules, old, details("<h1>{name}</h1>"), same_triples=False)
    assert [finding.rule for finding in made.left] == ["<http://ogp.me/ns#title>"]


def write(folder, markups):
    folder.mkdir(exist_ok=True)
    for number, markup in enumerate(markups):
        (folder / f"{number}.html").write_text(markup, "utf-8")


def test_a_crawl_from_its_first_page(tmp_path, monkeypatch):
    def publish(card, onward, detail):
        site = tmp_path / "site"
        write(site, details(detail))
        for name, numbers in (("index", (0, 1)), ("page2", (2, 3))):
            cards = "".join(card.format(n=n, **GOODS[n]) for n in numbers)
            markup = f'<a href="help.html">Help</a><ul>{cards}</ul>{onward * (name == "index")}'
            (site / f"{name}.html").write_text(markup, "utf-8")

    monkeypatch.setenv("no_proxy", "*")
    rules = """\
follow: [a.next, .product a]
source_info: true
properties:
  ex:price: {select: .price, as: decimal}
"""
    (path := tmp_path / "p.yaml").write_text(HEAD + rules, "utf-8")
    card, onward = (
        "<li class=product><a href={n}.html>{name}</a>",
        "<a class=next href=page2.html>2</a>",
    )
    publish(card, onward, DETAIL)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        start = f"http://127.0.0.1:{server.server_port}/index.html"
        html2rdf.load(path).run(start, tmp_path / "known.nq", rate=0)
        onward = onward.replace("class=next", "rel=next")
        publish(card.replace("product", "ware"), onward, DETAIL.replace("price", "cost", 1))
        made = html2rdf.repair(path, start, known=tmp_path / "known.nq", rate=0)
        server.shutdown()
    expected = rules.replace("a.next", '"[rel=next]"').replace(".product", ".ware")
    assert (made.text, made.left) == (HEAD + expected.replace(".price", ".cost"), [])


def test_a_crawl_finds_the_last_page_that_needs_the_old_rule(tmp_path, monkeypatch):
    def publish(renamed):
        for n in range(30):
            price = f"<p class={'cost' if n < renamed else 'price'}>{100 + n * 3}.50</p>"
            markup = f"<h1>Pot {n}</h1>{price}<a href={(n + 1) % 30}.html>Next</a>"
            (tmp_path / f"{n}.html").write_text(markup, "utf-8")

    monkeypatch.setenv("no_proxy", "*")
    rules = "follow: a\nproperties:\n  ex:name: h1\n  ex:price: .price\n"
    (path := tmp_path / "p.yaml").write_text(HEAD + rules, "utf-8")
    publish(renamed=0)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        start, known = f"http://127.0.0.1:{server.server_port}/0.html", tmp_path / "known.nq"
        html2rdf.load(path).run(start, known, rate=0)
        publish(renamed=29)
        made = html2rdf.repair(path, start, known=known, rate=0)
        hurried = html2rdf.repair(path, start, known=known, rate=0, max_pages=5)
        server.shutdown()
    assert ("first_of: [.price, .cost]" in made.text, made.problems) == (True, [])
    assert "not checked on all pages" in hurried.problems[0].message


def test_a_renamed_alternative_of_each_is_not_passed_over(tmp_path):
    def publish(last):
        names = ["North Pier", "South Pier", "Coal Wharf", "Fish Quay", "Long Mole", "Ferry Jetty"]
        items = (f"<li class={last if 'Jetty' in n else 'pier'}><b>{n} Road</b>" for n in names)
        write(tmp_path / "pages", [f"<ul>{''.join(items)}</ul>"])

    rules = "resources:\n  - each: .pier, .jetty\n    properties:\n      ex:name: b\n"
    (path := tmp_path / "p.yaml").write_text(HEAD + rules, "utf-8")
    publish("jetty")
    html2rdf.load(path).run(tmp_path / "pages", tmp_path / "known.nq", base=BASE)
    publish("landing")
    made = html2rdf.repair(path, tmp_path / "pages", known=tmp_path / "known.nq", base=BASE)
    assert ('each: ".pier, .jetty, .landing"' in made.text, made.left) == (True, [])


def test_the_command_with_a_state(cli, tmp_path):
    (tmp_path / "p.yaml").write_text(HEAD + RULES, "utf-8")
    write(tmp_path / "pages", details(DETAIL))
    run = ("p.yaml", "pages", "--base", BASE, "--state", "state")
    assert cli("run", *run, "-o", "out.ttl").returncode == 0
    write(tmp_path / "pages", details('<h1>{name}</h1><b class="cost">£{price}</b>'))
    assert "html2rdf repair" in cli("run", *run, "-o", "out.ttl").stderr
    done = cli("repair", *run)
    assert (done.returncode, done.stdout) == (1, HEAD + RULES.replace(".price", ".cost"))
    assert "p.yaml:7: ex:maker: left as it is: it finds nothing" in done.stderr
    assert (tmp_path / "p.yaml").read_text("utf-8") == HEAD + RULES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<urn:a> <urn:b> <urn:c> .\n", "has no named graphs"),
        (b"", "has no named graphs"),
        (b"<html>", "neither N-Quads nor TriG"),
        (b"<urn:a> <urn:b> <urn:c> <urn:g> .\n<urn:a> <urn", "known:2: is not N-Quads"),
        (gzip.compress(b"<urn:a> <urn:b> <urn:c> <urn:g> .\n", mtime=0)[:-6], "cannot be read"),
        (b"\xef\xbb\xbf<urn:a> <urn:b> <urn:c> <urn:g> .\r\n", "knows none of these pages"),
    ],
)
def test_a_known_file_that_will_not_do(tmp_path, content, message):
    (tmp_path / "p.yaml").write_text(HEAD + RULES, "utf-8")
    Path(tmp_path, "known").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        html2rdf.repair(tmp_path / "p.yaml", as_pages(["<p>"]), known=tmp_path / "known")


MODEL = """
templates:
  money: {select: .price, as: decimal}
  card: {class: ex:Good, iri: {select: a}, properties: {ex:name: a, ex:price: {use: money}}}
"""
LINKED_CARD = '<li class="good"><a href="/{sku}">{name}</a> <b class="price">{price}</b></li>'


def test_a_key_from_an_included_template_is_overridden_in_the_pipeline(repaired, tmp_path):
    (tmp_path / "m.yaml").write_text(MODEL)
    text = "include: m.yaml\nproperties: {ex:name: h1, ex:price: {use: money}}"
    made = repaired(text, details(DETAIL), details(DETAIL.replace('"price"', '"cost"')))
    assert made.text == text.replace("money}", "money, select: .cost}")
    assert (tmp_path / "m.yaml").read_text() == MODEL


def test_records_are_found_again_by_the_properties_of_an_included_template(repaired, tmp_path):
    (tmp_path / "m.yaml").write_text(MODEL)
    text = "include: m.yaml\nproperties: {ex:good: {each: .good, use: card}}"
    old = listing(LINKED_CARD)
    assert repaired(text, old, old).text == text
    assert len(repaired(text, old, listing(LINKED_CARD.replace("good", "ware"))).mended) == 1
    new = listing(LINKED_CARD.replace('"price"', '"cost"'))
    [left] = repaired(text, old, new, same_triples=False).left
    assert "price" in left.rule


def test_records_that_a_condition_leaves_out_are_not_missed(repaired):
    text = (
        "properties: {ex:good: {each: .good, unless: {select: a, match: pan},\n"
        "  properties: {ex:name: a, ex:price: .price}}}"
    )
    made = repaired(text, listing(LINKED_CARD), listing(LINKED_CARD.replace('"price"', '"cost"')))
    assert made.text == text.replace(".price", ".cost")
