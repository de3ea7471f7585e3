"""Every family of rule gives the same result from every kind of input and root."""

import io

import lxml.etree
import lxml.html
import parsel
import pytest
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf import Page
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import siblings_until
from html2rdf.dom.xpath import XPath

IRI = "https://mill.example/flour/"
BODY = """<h2 id="rye">Rye</h2> stone ground
<p class="price">1.250,50 €<sup>a</sup></p><a href="rye.html" data-sack='{"kg": 25}'>more</a>
<p class="note">dark<span hidden="">er</span></p><time>3. März 2021</time>
<table><tr><th>Sack</th><th>Stock</th></tr><tr><td>small</td><td>4</td></tr></table>
<dl><dt>Type</dt><dd>1150</dd></dl><h3>Use</h3><i>bread</i><script>var lot = {n: 7}</script>
<script type="application/ld+json">{"@context": "https://schema.org", "sku": "j"}</script>
<span itemscope="" itemtype="https://schema.org/Thing"><u itemprop="sku">m</u></span>
<span vocab="https://schema.org/" typeof="Thing"><u property="sku">r</u></span>
<meta property="og:title" content="o"/>"""
CONTENT = f'<div id="mill" lang="de">{BODY}</div>'
DOCUMENT = f"<html><body>{CONTENT}</body></html>"
INPUTS = {
    "text": lambda: Page(DOCUMENT, IRI),
    "bytes": lambda: Page(DOCUMENT.encode(), IRI),
    "fragment": lambda: Page(CONTENT, IRI, cells={}),
    "document in a cell": lambda: Page(DOCUMENT, IRI, cells={}),
    "xml": lambda: Page(DOCUMENT, IRI, media_type="application/xhtml+xml"),
    "lxml tree": lambda: Page(lxml.etree.fromstring(DOCUMENT).getroottree(), IRI),
    "lxml element": lambda: Page(lxml.html.fromstring(CONTENT), IRI),
    "parsel": lambda: Page(parsel.Selector(DOCUMENT), IRI),
}
ROOTS = {
    "page": lambda rule: rule,
    "element": lambda rule: {"each": "div", "properties": {"schema:v": rule}},
    "section": lambda rule: {"each": "h2", "until": "h2", "properties": {"schema:v": rule}},
    "section in a section": lambda rule: ROOTS["section"](ROOTS["section"](rule) | ONLY_CHILD),
}
ONLY_CHILD = {"each": "h2 + p"}
RULES = [
    ({"select": ".note"}, '"darker"'),
    ({"select": ".note", "text": "visible", "lang": "auto"}, '"dark"@de'),
    ({"select": ".note", "text": "own"}, '"dark"'),
    ({"select": "i", "html": "outer"}, '"<i>bread</i>"'),
    ({"select": ".price", "exclude": "sup", "as": "decimal"}, '"1250.50"^^'),
    ({"select": "time", "as": "date"}, '"2021-03-03"^^'),
    ({"select": "a", "attribute": "href", "as": "iri"}, f"<{IRI}rye.html>"),
    ({"select": "dd:lang(de):matchText"}, '"1150"'),
    ({"select": "h2", "from": "page"}, '"Rye"'),
    ({"xpath": ".//i/preceding-sibling::h3[1]"}, '"Use"'),
    ({"xpath": ".//i/ancestor::div/@id"}, '"mill"'),
    ({"xpath": ".//i[parent::div/@lang = 'de']"}, '"bread"'),
    ({"label": "Type"}, '"1150"'),
    ({"rows": "table", "properties": {"schema:n": {"column": "Stock"}}}, '"4"'),
    ({"each": "h3", "until": "script", "properties": {"schema:n": {}}}, '"Use bread"'),
    ({"select": "a", "attribute": "data-sack", "json": "kg"}, '"25"'),
    ({"variable": "lot", "json": "n"}, '"7"'),
    ({"json": "sku"}, '"j"'),
]


def triples(pipeline, page):
    output = io.BytesIO()
    assert not html2rdf.load(pipeline).run(page, output, format="nt").problems
    return output.getvalue().decode()


def literals_and_links(pipeline, page):
    objects = [line.split(" ", 2)[2] for line in triples(pipeline, page).splitlines()]
    return [term for term in objects if "#h2r-" not in term]


@pytest.mark.parametrize(("rule", "expected"), RULES, ids=str)
@pytest.mark.parametrize("root", ROOTS)
def test_every_rule_from_every_root(root, rule, expected):
    pipeline = {"properties": {"schema:v": ROOTS[root](rule)}}
    for kind, page in INPUTS.items():
        [found] = literals_and_links(pipeline, page())
        assert found.startswith(expected), kind


@pytest.mark.parametrize("syntax", ["json-ld", "microdata", "rdfa", "opengraph"])
@pytest.mark.parametrize("kind", INPUTS)
def test_embedded_data_from_every_input(kind, syntax):
    assert f' "{syntax[0]}"' in triples({"embedded": [syntax]}, INPUTS[kind]())


def tree_with_section(markup):
    tree = Tree(parse(Page(markup)), IRI)
    return tree, tree.section_from(tree.root.select_one("h2"), set(tree.root.select("h2")))


def evaluate(expression, node, tree):
    found = XPath(expression).find([node], type("Context", (), {"tree": tree}))
    return [item[0] if type(item) is tuple else item for item in found]


NESTED = """<main id=m><h1>T</h1><div id=a><div id=b class=x><p id=before>0</p>
<h2 id=h>A</h2><p id=p>1<b id=q>2</b></p><h2>B</h2><p id=after>3</p></div></div></main>"""
STEPS = """.. ancestor::div ancestor::*[1] ancestor::div[last()] ancestor::*[@id][position()>1][2]
parent::div parent::p ancestor::*[h1] ancestor::node() ancestor::*[../@id='a'] *[1] .""".split()  # noqa: SIM905


@given(st.sampled_from(STEPS[:-2]), st.lists(st.sampled_from(STEPS), max_size=2), st.booleans())
def test_above_a_section_xpath_finds_what_it_does_from_the_heading(first, rest, counts):
    tree, section = tree_with_section(NESTED)
    path = "/".join([first, *rest])
    expression = f"count({path})" if counts else f"{path}/@id"
    plain = Tree(tree.root, IRI)
    assert evaluate(expression, section, tree) == evaluate(
        expression, tree.original(section), plain
    )


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (".//b/../../p/@id", ["p"]),
        ("p/text()/ancestor::main/h1/text()", ["T"]),
        ("p/@id/../b/@id", ["q"]),
        ("p/@id[../b]", ["p"]),
        ("string(ancestor-or-self::*/@id)", ["m"]),
        ("p[ancestor::main]/following::*/@id", []),
        ("h2[ancestor::main]/preceding-sibling::*/@id", []),
        ("following-sibling::*/@id | ../@id", ["b"]),
    ],
)
def test_below_and_beside_a_section_xpath_sees_only_its_members(expression, expected):
    tree, section = tree_with_section(NESTED)
    assert evaluate(expression, section, tree) == expected


def test_many_sections_are_cut_as_one_is():
    part = "<h2 id=h lang=la>A</h2>b<pre><h2>C</h2>d  e</pre><!--f--><h3>G</h3>"
    part += "<div lang=cs><h2>H</h2></div>"
    tree = Tree(parse(Page(f"<main id=m>{part * 4}</main>")), IRI)
    stops = set(tree.root.select("h2"))
    for heads in (
        tree.root.select("h2, h3"),
        tree.sections_of([tree.root.select("main")])[0].select("h2"),
    ):
        runs = [siblings_until(head, stops) for head in heads]
        for members, section in zip(runs, tree.sections_of(runs), strict=True):
            alone = tree.section_of(members[0], members)
            assert (section.html, text_of(section)) == (alone.html, text_of(alone))
            assert evaluate("ancestor::main/@id", section, tree) == ["m"]
