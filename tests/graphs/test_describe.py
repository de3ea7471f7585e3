"""`describe`: its counts, its findings and its formats."""

import json
import random
import shutil
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pyoxigraph
import pytest
import rdflib
from playwright.sync_api import sync_playwright

from html2rdf import UsageError, describe, tables
from html2rdf.graphs.layout import Arrow, Box, place
from html2rdf.graphs.text_summary import percent

pytestmark = pytest.mark.usefixtures("in_a_folder")

PREFIXES = """@prefix : <https://e.example/id/> . @prefix schema: <https://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @base <https://e.example/> .
"""
SHOP = """
:oats a schema:Product ; schema:name "Oats"@en, "Hafer"@de ; schema:price 2.50, 2.50 ;
    schema:brand [ a schema:Brand ; schema:name "Mill" ] ; schema:isRelatedTo :rye .
:spelt a schema:Product ; schema:name "Oats"@en ; schema:isRelatedTo :oats .
"""


def described(turtle):
    Path("in.ttl").write_text(PREFIXES + turtle, "utf-8")
    return describe("in.ttl")


def test_the_text_has_classes_properties_and_findings():
    assert (
        described(SHOP).render()
        == """\
in.ttl: 11 distinct triples, 3 resources, 2 classes

schema:Product: 2 resources
  schema:isRelatedTo  100%  → schema:Product (1), IRI (1)
                            :oats, :rye
  schema:name         100%  text@en (2), text@de (1)
                            "Oats"@en ×2, "Hafer"@de
  schema:brand         50%  → schema:Brand
  schema:price         50%  xsd:decimal
                            "2.50"

schema:Brand: 1 resource
  schema:name  100%  text
                     "Mill"

1 finding:
  dangling link: schema:isRelatedTo links to 1 resource that nothing describes (1 triple)
    :oats  :rye
"""
    )


def test_a_share_is_not_rounded_to_all_or_none():
    assert [percent(share) for share in (1, 0.9999, 0.5, 0.001)] == ["100%", "99%", "50%", "<1%"]


@pytest.mark.parametrize("seed", range(4))
def test_counts_agree_with_sparql(seed):
    rng = random.Random(seed)
    subjects = [*(f":s{n}" for n in range(20)), "_:a", "_:b"]
    values = [*subjects, ":none", "1", '"x"', '"x"@en', '"y"@en', '"x\\t"@de']
    turtle = [f"{rng.choice(subjects)} a :C{rng.randrange(3)} ." for _ in range(25)]
    turtle += (
        f"{rng.choice(subjects)} :p{rng.randrange(3)} {rng.choice(values)} ." for _ in range(150)
    )
    description = described("\n".join(turtle))
    store = pyoxigraph.Store()
    store.load(path="in.ttl")

    def counts(select, pattern, keys):
        rows = store.query(f"SELECT {keys} {select} {{ ?s a ?c . {pattern} }} GROUP BY {keys}")
        return {tuple(int(t.value) if t.value.isdigit() else t.value for t in row) for row in rows}

    classes = [one for one in description.classes if one.iri]
    uses = [(one.iri, used) for one in classes for used in one.properties]
    assert description.triples == len(store)
    assert (
        counts("(COUNT(*) AS ?n)", "", "?c")
        == {(one.iri, one.resources) for one in classes}
        == {(table.class_iri, table.rows) for table in tables("in.ttl", "t") if table.class_iri}
    )
    pattern = f"?s ?p ?o FILTER(?p != <{rdflib.RDF.type}>)"
    assert counts(
        "(COUNT(DISTINCT ?s) AS ?x) (COUNT(*) AS ?y) (COUNT(DISTINCT ?o) AS ?z)", pattern, "?c ?p"
    ) == {(iri, used.iri, used.resources, used.triples, used.distinct_values) for iri, used in uses}
    assert counts("(COUNT(*) AS ?n)", f"{pattern} ?o a ?t", "?c ?p ?t") == {
        (iri, used.iri, link.target, link.triples)
        for iri, used in uses
        for link in used.links
        if link.target
    }


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (":a a schema:Recipie .", "is not a known class (1 triple); did you mean schema:Recipe?"),
        (":a <http://schema.org/nmae> 1, 2 .", "is not a known predicate (2 triples); did you"),
        (':a :p "1"^^xsd:integr .', "did you mean xsd:integer?"),
        (":a schema:availability schema:InStok .", "did you mean schema:InStock?"),
        (":a schema:Offer 1 .", "schema:Offer is a class, not a predicate"),
        (":a a schema:price .", "schema:price is a property, not a class"),
        (":a :p :b, :c . :d :p :b .", "links to 2 resources that nothing describes (3 triples)"),
        ("</p/1/> :p </p/2/> .", "links to 1 resource"),
        ("</p/1#it> :p </p/2#it> .", "links to 1 resource"),
        ("</p?id=1> :p </p?id=2> .", "links to 1 resource"),
        ("<urn:isbn:1> :p <urn:isbn:2> .", "links to 1 resource"),
        (":a schema:relatedLink :b, :c . :b :p 1 .", "links to 1 resource"),
        (':a schema:name "x"@en, "y"@EN, "x"@de, "y"@de .', "in one language (1 resource)"),
        (':a schema:name "x", "y" .', "in one language (1 resource)"),
    ],
)
def test_a_mistake_is_found(turtle, message):
    (finding,) = described(turtle).findings
    assert message in finding.message and finding.examples


@pytest.mark.parametrize(
    "turtle",
    [
        ":a a :OwnClass ; :ownProperty schema:InStock, <https://schema.org/docs/a.html> .",
        ":a schema:newTerm 1 . schema:newTerm :p schema:Thing .",
        ":a :p <https://other.example/id/b>, </images/a.png>, </>, <mailto:a@e.example> .",
        "</> :p <https://other.example/> .",
        ":a schema:url :a.html, :a .",
        "</a.html> :p </a.html#top> . </a.html#h2r-1> :p 1 .",
        ':a schema:name "x"@en, "y"@en-GB, "z" ; schema:alternateName "a", "b" .',
        "",
    ],
)
def test_no_false_alarm(turtle):
    description = described(turtle)
    assert description.findings == []
    assert "No unknown terms" in description.render("html")


def test_json_and_void_hold_the_counts():
    description = described(SHOP)
    content = json.loads(description.render("json"))
    assert (content["format"], content["triples"]) == (1, 11)
    assert content["classes"][0]["properties"][1]["languages"] == {"en": 2, "de": 1}
    assert content["findings"][0]["kind"] == "dangling link"
    void = rdflib.Graph().parse(data=description.render("void"))
    rows = void.query("""SELECT ?triples ?products ?names {
        [] a void:Dataset ; void:triples ?triples ; void:classPartition [
            void:class <https://schema.org/Product> ; void:entities ?products ;
            void:propertyPartition [ void:property <https://schema.org/name> ; void:triples ?names ]
        ] }""")
    assert [[number.value for number in row] for row in rows] == [[11, 2, 3]]
    with pytest.raises(UsageError, match="choose text, json"):
        description.render("pdf")


def test_the_command_chooses_the_format_and_spares_the_graph(cli):
    described(SHOP + ':a :p "\\u001B[2J\\u009B\\t\\b\\f" .')
    for format in ("text", "json", "void", "html"):
        done = cli("describe", "in.ttl", "--format", format)
        assert done.returncode == 0 and not {"\x1b", "\x9b"} & set(done.stdout)
    cli("describe", "in.ttl", "-o", "about.html")
    assert Path("about.html").read_text("utf-8") == done.stdout
    done = cli("describe", "in.ttl", "-o", "./in.ttl")
    assert done.returncode == 2 and "would replace the graph" in done.stderr


@pytest.mark.parametrize("seed", range(20))
def test_boxes_never_overlap_and_no_lane_passes_through_one(seed):
    rng = random.Random(seed)
    boxes = [Box(rng.randint(50, 200), rng.randint(20, 150)) for _ in range(rng.randint(2, 25))]
    arrows = [Arrow(a, 15, b, 10) for a, b in (rng.sample(boxes, 2) for _ in range(2 * seed + 1))]
    width, height = place(boxes, arrows)
    assert all(arrow.source.column != arrow.target.column for arrow in arrows)
    assert all(0 <= b.x <= width - b.width and 0 <= b.y <= height - b.height + 0.01 for b in boxes)
    for a, b in combinations({*boxes, *(lane for arrow in arrows for lane in arrow.lanes)}, 2):
        assert a.column != b.column or a.y + a.height < b.y or b.y + b.height < a.y


def test_the_diagram_is_an_svg_file_and_says_what_it_leaves_out():
    chain = "".join(f":s{n} a :C{n} ; :next :s{n + 1} ." for n in range(70))
    svg = ElementTree.fromstring(described(chain).diagram())
    assert "The largest 60 of 70 classes" in "".join(svg.itertext())


def test_in_a_browser_page_text_stays_text_and_nothing_is_loaded():
    markup = "</title></style><img src=x.png onerror=alert(1)><script>alert(1)</script>&amp;"
    description = described(f"""{SHOP}
        :a a <urn:x:It's&amp;> ; <urn:x:'&lt;> :oats ; schema:name "{markup[:69]}", "'\\"" .""")
    description.name = markup
    Path("page.html").write_text(description.render("html"), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("page.html").absolute().as_uri())
        assert page.locator("img, script").count() == 0 and len(requests) == 1
        assert page.inner_text("h1") == markup and markup[:69] in page.inner_text("main")
        assert {"It's&amp;", "'&lt;"} <= set(page.locator("svg text").all_text_contents())
        page.locator("svg a", has_text="org/Brand").click()
        assert page.inner_text(":target h3").startswith("Brand")
        browser.close()
