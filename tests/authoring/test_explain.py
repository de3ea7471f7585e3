from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf import Page
from html2rdf.authoring.explain import Clues, Trace, draw, outline_rows
from html2rdf.dom.parsing import parse
from html2rdf.engine.link import Program
from html2rdf.errors import PipelineError
from html2rdf.language.loading import model_from_mapping, model_from_yaml

ROOT = Path(__file__).parents[2]
PAGE = """
<meta name="author" content="Ines">
<script>var state = {"stock": {"left": 3}, "note": "Last chance"};</script>
<h1 id="title">Lamps</h1>
<div class="card item" data-sku="L1"><a href="/1">Arc lamp</a>
  <i class="Price_now__x7">EUR 12</i></div>
<div class="card item" data-sku="L2"><a href="/2">Oil lamp</a>
  <i class="Price_now__x7">EUR 30</i></div>
<table id="facts"><tr><th>Weight<td>2 kg</table>
<p><b>Maker</b> <span>Lumo</span></p>
<ul id="reviews"></ul><iframe src="more.html"></iframe>
"""


def explained(model, markup=PAGE):
    trace, page = Trace(model), Page(markup)
    root = parse(page, model.settings.parser)
    Program(model, records=True, tracer=trace).run(page, "https://s.example/", root)
    trace.end_page(Clues(root))
    return outline_rows(trace)


def notes(rule, markup=PAGE, top=""):
    model = model_from_yaml(f"{top}\nproperties:\n  x: {rule}", "p.yaml")
    return "\n".join(note for row in explained(model, markup) for note in row.notes)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("div.iten a", "`div` matches 2 elements, but `div.iten` matches none"),
        ("div.iten a", "did you mean `div.item a`? It matches 2 elements"),
        (".price", "did you mean `.Price_now__x7`?"),
        (".title", "did you mean `#title`?"),
        ("'#titel'", "did you mean `#title`?"),
        ("span.card", "it is no <span>: did you mean `.card`?"),
        (".card item", "did you mean `.card.item`?"),
        ("body > a", "it is not a direct child: did you mean `body a`?"),
        ("'[data-skuu]'", "did you mean `[data-sku]`?"),
        ("'meta[name=autor]'", 'did you mean `meta[name="author"]`?'),
        ("table > tr", "did you mean `table > tbody > tr`?"),
        ("'em, .iten'", "did you mean `.item`?"),
        (".iten em", "`.item` gets further, with 2 elements"),
        ("a:contains(Ark lamp)", 'did you mean "Arc lamp"?'),
        ("p:contains(Last chance)", '"Last chance" occurs only in a script, /html/head/script'),
        ("'#reviews li'", "<ul#reviews> is empty; if a script fills it, try --browser"),
        ("iframe p", "a frame's content is a page of its own"),
        ("{each: .card, properties: {y: h1}}", "such as /html/body/h1, but none from here"),
        ("{xpath: //table/tr/td}", "did you mean `//table/tbody/tr/td`?"),
        ("{xpath: \"//div[@class='card']/a\"}", "`//div[contains(@class, 'card')]/a`?"),
        ("{xpath: //a/@herf}", "did you mean `//a/@href`?"),
        ("{select: .card, attribute: data-sk}", 'did you mean "data-sku"?'),
        ("{select: .card, attribute: href}", "<a> inside it has that attribute"),
        ("meta", '`attribute: content` gives "Ines"'),
        ("script", "holds code, not text"),
        (r"{select: i, match: 'eur (\d+)'}", "start it with (?i)"),
        (r"{select: i, match: 'EUR \d+,\d+'}", r'as far as `EUR \d+`, on "EUR 12"; then the text'),
        ("{select: a, split: ' ', part: 4}", 'the pieces are "Arc", "lamp"'),
        ("{select: a, index: 2}", "the list has only 2"),
        ("{label: Wieght}", 'did you mean "weight"?'),
        ("{label: Maker}", "add `inline: true`"),
        ("{rows: .card}", "is no table"),
        ("{variable: stat}", 'did you mean "state"?'),
        ("{variable: state, json: stock.lef}", "`stock` is there, but `.lef` finds nothing"),
        ("{select: h1, when: {url: /shop/}}", "does not have that pattern"),
        ("{select: h1, when: {select: .iten}}", "did you mean `.item`?"),
    ],
)
def test_why_a_step_gave_nothing(rule, expected):
    assert expected in notes(rule)


def test_a_tbody_that_only_a_browser_shows():
    assert "did you mean `table > tr`?" in notes("table > tbody > tr", top="parser: lxml")


def test_scrapy_selectors():
    assert "did you mean `.item a`?" in notes(".iten a::text", top="dialect: css")
    assert "no such text or attribute" in notes("a::attr(id)", top="dialect: css")


def test_only_a_page_that_scripts_build_needs_a_browser():
    assert "--browser" in notes(".card", '<div id="root"></div><script src="app.js"></script>')
    assert "--browser" not in notes(".card", '<div id="root"></div>')
    assert "--browser" not in notes(".nowhere")


def test_rules_cycles_and_nested_steps_are_drawn_once():
    pipeline = """\
templates:
  node:
    each: li
    properties:
      name: {first_of: ["> b", "> i"]}
      child: {use: node}
properties:
  top: {use: node}
"""
    markup = "<ul><li><b>a</b><ul><li><i>b</i></ul></ul>"
    rows = explained(model_from_yaml(pipeline, "p.yaml"), markup)
    assert [(row.line, row.title, row.given) for row in rows if row.is_rule] == [
        (8, "top", 1),
        (5, "name", 2),
        (6, "child", 1),
    ]
    assert [row.given for row in rows if row.title.startswith("select")] == [1, 1]
    assert rows[-1].title == "↻ on to node, as above"


def test_a_problem_stands_at_its_step_once():
    pipeline = "properties:\n  x: {first_of: [{select: h1, as: integer}], required: true}"
    rows = explained(model_from_yaml(pipeline, "p.yaml"))
    assert [(row.title, len(row.problems)) for row in rows if row.problems] == [
        ("as: integer", 1),
    ]


PIECES = [
    "div",
    ".iten",
    "#titel",
    " ",
    " > ",
    " + ",
    ", ",
    "[a=b]",
    ":not(i)",
    ":eq(9)",
    "tr",
    "*",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6))
def test_every_selector_that_gives_nothing_has_a_reason(pieces):
    try:
        model = model_from_mapping({"properties": {"x": "".join(pieces)}})
    except PipelineError:
        return
    rows = explained(model)
    assert bool(rows[1].given) != bool(rows[1].notes)
    assert all(line.isprintable() for line in draw(rows))


def test_the_command_on_the_sample(cli):
    done = cli("explain", ROOT / "pipelines/products.yaml", ROOT / "samples/shop.html")
    assert done.returncode == 0
    assert '? nothing for 1 of 4, such as in "Beech spoon' in done.stdout
    assert done.stdout.endswith("1 page, 41 triples, no problems\n")


def test_several_pages_with_problems_and_control_codes(cli, tmp_path):
    (tmp_path / "p.yaml").write_text(
        "properties:\n  n: {select: .num, as: integer}\n  t: {select: p, attribute: id}"
    )
    (tmp_path / "a.html").write_text('<p class="num \x1b[1m" x\x1b=1>hello \x1b[2J\x07 there</p>')
    (tmp_path / "b.html").write_text('<p class="nums">2</p>')
    (tmp_path / "c.html").write_bytes(b"%PDF-1.4")
    done = cli("explain", "p.yaml", "a.html", "b.html", "c.html")
    assert done.returncode == 1
    assert "nothing on 1 of 2 pages, such as b.html" in done.stdout
    assert "did you mean `.nums`?" in done.stdout
    assert r'! a.html: "hello \x1b[2J\x07 there" is in brackets' in done.stdout
    assert all(line.isprintable() for line in done.stdout.splitlines())
    assert "c.html: is a PDF" in done.stderr
    assert cli("explain", "p.yaml", "c.html").returncode == 3


def test_cells_are_a_step_that_says_why_it_gave_nothing():
    model = model_from_yaml("resources: {rows: table, cells: '20'}", "p.yaml")
    last = explained(model, "<table><tr><th>Port<th>2020<tr><td>Vik<td></table>")[-1]
    assert (last.title, last.notes) == ("cells: 20", ["the cells under those headers are empty"])


def test_a_step_shows_no_key_that_a_rule_cannot_have():
    model = model_from_yaml("properties: {x: {select: img, attribute: srcset, as: iri}}", "p.yaml")
    assert explained(model, "<img srcset='a.png 1x'>")[-1].title == "as: iri"
