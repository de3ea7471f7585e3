"""The checks on a pipeline's terms, and the links that become IRIs without `as`."""

import pytest
import rdflib

import html2rdf
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.printing import actions_yaml
from html2rdf.language.schema import pipeline_schema

HEAD = "prefixes: {ex: 'http://example.org/ns#', org: 'http://www.w3.org/ns/org#'}\n"
OWN = """
@prefix ex: <http://example.org/ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/ns> a owl:Ontology .
<http://www.w3.org/ns/org#Site> a owl:Class .
ex:Harbour a owl:Class . ex:tide rdfs:label "The tide . Or not" .
ex:berths rdfs:range <http://www.w3.org/2001/XMLSchema#integer> . ex:chart a owl:ObjectProperty .
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "own.ttl").write_text(OWN)
    (tmp_path / "set.ttl").write_text("<http://example.org/ns#harbours> a <urn:x:Set> .")
    head = HEAD + "vocabularies: [own.ttl]\nstatic: [set.ttl]\n"
    return lambda text: model_from_yaml(head + text, str(tmp_path / "p.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("properties: {schema:nmae: p}", 'no term "schema:nmae"; did you mean "schema:name"?'),
        ("vocab: 'schema:'\nproperties: {nmae: p}", 'did you mean "name"?'),
        ("root_class: [schema:Thing, schema:Recipie]", '"schema:Recipe"?'),
        ("root_class: schema:recipe", 'cannot be a class; did you mean "schema:Recipe"?'),
        ("root_class: schema:name", "is a property, and cannot be a class; use it under"),
        ("properties: {schema:Brand: p}", 'cannot be a predicate; did you mean "schema:brand"?'),
        ("properties: {schema:product: p}", '"schema:Product" is a class; use it under `class`'),
        ("properties: {schema:InStock: p}", "is a value, and cannot be a predicate"),
        ("properties: {ex:tide: {each: p, inverse: schema:isPartof}}", '"schema:isPartOf"?'),
        ("source_info: dc:sorce", '"dc:source"?'),
        ("properties: {ex:tide: {select: p, as: rdf:Html}}", '"rdf:HTML"?'),
        ("properties: {ex:tide: {value: schema:InStok, as: iri}}", '"schema:InStock"?'),
        ("properties: {ex:tide: {map: {a: schema:Instock}, as: iri}}", '"schema:InStock"?'),
        ("properties: {ex:tide: {map: {a: /a}, default: schema:Instock, as: iri}}", "InStock"),
        ("properties: {ex:tide: {first_of: [a, {value: schema:Instock}], as: iri}}", "InStock"),
        ("properties: {rdf:type: {value: schema:name}}", "cannot be a class"),
        ("actions: [{name: webPage, type: Class, data: foaf:Persn}]", '"foaf:Person"?'),
        ("default_predicate: dcterms:haspart\nactions: [{name: webPage, type: Subject}]", "Part"),
        ("properties: {ex:berhts: p}", '"ex:berths"?'),
        ("properties: {ex:Harbour: p}", "is a class"),
    ],
)
def test_mistakes(load, text, message):
    with pytest.raises(html2rdf.PipelineError) as raised:
        load(text)
    [fault] = raised.value.faults
    assert message in fault.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("properties: {schema:numberOfTidalBerths: p}", "<https://schema.org/numberOfTidalBerths>"),
        ("properties: {schema:score: p}", '"schema:score" is not a known term'),
        ("properties: {ex:depth: p}", '"ex:depth" is not a known term'),
        ("properties: {schema:datePublished: p}", "add `as: date` or `as: dateTime`"),
        ("properties: {schema:wordCount: p}", "add `as: integer`"),
        ("properties: {ex:berths: p}", "add `as: integer`"),
        (
            "actions: [{name: webPage, type: Text, output: t},"
            " {name: t, type: Output, data: dcterms:issued}]",
            "put a Convert with `as: date`",
        ),
    ],
)
def test_warnings(load, text, message):
    [warning] = load(text).warnings
    assert message in warning.message


@pytest.mark.parametrize(
    "text",
    [
        "properties: {'https://schema.org/nmae': p, '<https://schema.org/datePublished>': p}",
        "properties: {nmae: p, org:site: p, org:Sites: p, ex:tide: p}",
        "root_class: [schema:Dermatology, ex:tide]",
        "properties: {schema:price: p, schema:datePublished: {select: p, as: string}}",
        "properties: {schema:position: {each: p, properties: {schema:wordCount: {position: on}}}}",
        "properties: {schema:name: {value: schema:nmae}, ex:tide: {select: p, as: schema:Date}}",
        "properties: {ex:tide: {value: schema:Instock, replace: [s, S], as: iri}}",
        "properties: {ex:tide: {value: ex:harbours, as: iri}}",
        "iri: ex:harbour\nproperties: {ex:tide: {value: ex:harbour, as: iri}}",
    ],
)
def test_no_false_alarm(load, text):
    assert load(text).warnings == ()


def test_a_prefix_is_checked_by_its_namespace():
    assert not model_from_yaml(
        "prefixes: {schema: 'urn:x:'}\nroot_class: schema:Recipie", "p"
    ).warnings
    with pytest.raises(html2rdf.PipelineError, match="s:Recipe"):
        model_from_yaml("prefixes: {s: 'http://schema.org/'}\nroot_class: s:Recipie", "p")


PAGE = '<a href="/by/ann?x=1">Ann</a><img src=/a.png><meta name=i content=/b.png>'
LINK, TEXT = "<http://example.org/by/ann?x=1>", '"/by/ann?x=1"'
NEW = "<https://schema.org/NewCondition>"
HREF, SRC = "{select: a, attribute: href}", "{select: img, attribute: src}"


@pytest.mark.parametrize(
    ("predicate", "rule", "expected"),
    [
        ("schema:url", HREF, LINK),
        ("schema:author", HREF, LINK),
        ("schema:itemCondition", "{value: 'schema:NewCondition'}", NEW),
        ("schema:itemCondition", "{select: a, map: {Ann: 'schema:NewCondition', B: ''}}", NEW),
        (
            "schema:itemCondition",
            "{select: a, map: {B: 'ex:b'}, default: schema:NewCondition}",
            NEW,
        ),
        ("schema:itemCondition", "{select: a, map: {B: 'ex:b'}, unmatched: keep}", '"Ann"'),
        ("schema:author", "{value: 'Re:Ann'}", '"Re:Ann"'),
        ("schema:name", "{value: 'schema:NewCondition'}", '"schema:NewCondition"'),
        ("ex:chart", HREF, LINK),
        ("'https://schema.org/url'", HREF, LINK),
        ("schema:name", HREF, TEXT),
        ("schema:identifier", HREF, TEXT),
        ("ex:tide", HREF, TEXT),
        ("schema:url", "a", '"Ann"'),
        ("schema:url", "a::attr(href)", LINK),
        ("schema:url", "{xpath: //a/@href}", LINK),
        ("schema:url", "{xpath: '//a[@href]'}", '"Ann"'),
        ("schema:url", "{select: a, attribute: 'abs:HREF', single: true}", LINK),
        ("schema:url", "{select: a, attribute: href, as: string}", TEXT),
        ("schema:url", "{select: a, attribute: href, lang: en}", TEXT + "@en"),
        (
            "schema:url",
            "{select: a, attribute: href, match: '[^?]+'}",
            "<http://example.org/by/ann>",
        ),
        ("schema:author", "{select: a, attribute: href, match: '/by/(\\w+)'}", '"ann"'),
        ("schema:url", "{select: a, attribute: href, slug: true}", '"by-ann-x-1"'),
        ("schema:url", "{select: b, attribute: href, default: n/a}", '"n/a"'),
        ("schema:url", "{select: b, attribute: href, default: /n}", "<http://example.org/n>"),
        ("foaf:img", "{select: img, attribute: [data-src, src]}", "<http://example.org/a.png>"),
        (
            "schema:image",
            f"{{first_of: [{{select: meta, attribute: content}}, {SRC}]}}",
            "<http://example.org/b.png>",
        ),
        ("schema:author", f"{{first_of: [a, {HREF}]}}", '"Ann"'),
        ("schema:author", f"{{first_of: [{{select: b, lang: en}}, {HREF}]}}", LINK),
    ],
)
@pytest.mark.filterwarnings("ignore:.*matched nothing")
def test_links_become_iris(load, predicate, rule, expected):
    model = load(f"dialect: css\nproperties:\n  {predicate}: {rule}")
    graph = html2rdf.Pipeline(model).graph(html2rdf.Page(PAGE, "http://example.org/"))
    values = graph.objects(rdflib.URIRef("http://example.org/"))
    assert [value.n3() for value in values] == [expected]


def test_actions_keep_their_text_and_a_printed_rule_shows_its_type():
    printed = actions_yaml(model_from_yaml(f"properties: {{schema:url: {HREF}}}", "p"))
    assert "type: Convert, as: iri" in printed
    actions = """actions:
      - {name: webPage, type: Query, data: a, output: a}
      - {name: a, type: Attribute, data: href, output: b}
      - {name: b, type: Output, data: 'schema:url'}"""
    assert "Convert" not in actions_yaml(model_from_yaml(actions, "p"))


def test_the_json_schema_offers_current_terms_of_the_right_kind():
    definitions = pipeline_schema()["definitions"]
    predicates = definitions["properties"]["allOf"][1]["properties"]
    classes = definitions["classes"]["else"]["anyOf"][0]["enum"]
    assert predicates["schema:datePublished"] == {"description": "Takes Date or DateTime."}
    assert "schema:actors" not in predicates and "schema:Recipe" not in predicates
    assert "schema:Recipe" in classes and "schema:name" not in classes


def test_suggest_keeps_unknown_microdata_names_out_of_schema_org(cli, tmp_path):
    cards = "".join(
        f"<li class=card><h2>Hut {name}</h2><p itemprop=descripton>Near {name} pass</p></li>"
        for name in ("Alder", "Birch", "Cedar", "Dogwood", "Elm")
    )
    (tmp_path / "huts.html").write_text(f"<ul>{cards}</ul>")
    assert "ex:descripton" in cli("suggest", tmp_path / "huts.html").stdout
    refused = cli("suggest", tmp_path / "huts.html", "--example", "schema:nmae=Hut Elm")
    assert 'did you mean "schema:name"?' in refused.stderr
