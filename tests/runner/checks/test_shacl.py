import json

import pytest
from rdflib import Graph

import html2rdf
from html2rdf import Page, UsageError

RULES = {"schema:name": "i", "schema:price": {"select": "b", "as": "decimal"}}
ITEM = {"each": "li", "class": "schema:Product", "properties": RULES}
PIPELINE = {"properties": {"schema:hasPart": ITEM}}
PREFIXES = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix schema: <https://schema.org/> .\n"
MARKUP = "<li><i>Rope</i><b>4.50</b><li><b>-02.50</b>"
NAMED_AND_PRICED = """
    sh:property [sh:path schema:name; sh:minCount 1], [sh:path schema:price; sh:minInclusive 0]
"""


def shapes(constraints):
    return f"{PREFIXES}[] a sh:NodeShape; sh:targetClass schema:Product; {constraints} ."


@pytest.fixture
def validate(tmp_path):
    def validate(text, name="shapes.ttl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        page = Page(MARKUP, "urn:dock")
        return html2rdf.load(PIPELINE).run(page, tmp_path / "out.nt", shapes=tmp_path / name)

    return validate


def test_violations_are_problems_and_the_triples_are_written(cli, tmp_path):
    (tmp_path / "p.yaml").write_text(json.dumps(PIPELINE))
    (tmp_path / "shapes.ttl").write_text(shapes(NAMED_AND_PRICED), encoding="utf-8-sig")
    (tmp_path / "a.html").write_text(MARKUP)
    done = cli("run", "p.yaml", "a.html", "--base", "urn:", "--shapes", "shapes.ttl")
    assert done.returncode == 1 and '"-02.50"' in done.stdout
    assert done.stderr.splitlines()[:-1] == [
        "a.html: schema:name (shapes.ttl): fails at <urn:a.html#h2r-a8bfee-2>: sh:minCount 1",
        'a.html: schema:price (shapes.ttl): "-02.50" fails at <urn:a.html#h2r-a8bfee-2>: '
        "sh:minInclusive 0",
    ]


@pytest.mark.parametrize("name", ["s.jsonld", "s.rdf", "s.nt", "s.trig"])
def test_shapes_in_other_formats(validate, name):
    format = {"jsonld": "json-ld", "rdf": "xml"}.get(name[2:], name[2:])
    text = Graph().parse(data=shapes(NAMED_AND_PRICED)).serialize(format=format)
    assert [problem.raw for problem in validate(text, name).problems] == [None, "-02.50"]


@pytest.mark.parametrize("severity", ["Warning", "Info"])
def test_lesser_results_are_warnings(validate, severity):
    said = f'sh:severity sh:{severity}; sh:message "kein Name"@de, "has no name"@en'
    report = validate(shapes(f"sh:property [sh:path schema:name; sh:minCount 1; {said}]"))
    assert not report.problems
    assert report.warnings == [
        "urn:dock: schema:name (shapes.ttl): fails at <urn:dock#h2r-a8bfee-2>: has no name"
    ]


def test_paths_lists_and_sparql_read_well(validate):
    path = "([sh:inversePath schema:hasPart] [sh:oneOrMorePath schema:hasPart] schema:name)"
    query = "SELECT $this ?value { $this <https://schema.org/price> ?value FILTER (?value < 0) }"
    sparql = f'sh:sparql [sh:select "{query}"; sh:message "is negative"]'
    report = validate(shapes(f'sh:property [sh:path {path}; sh:in ("Oar" "Net")]; {sparql}'))
    assert list(map(str, report.problems))[1:] == [
        'urn:dock: shape (shapes.ttl): "-02.50" fails at <urn:dock#h2r-a8bfee-2>: is negative',
        "urn:dock: (^schema:hasPart/schema:hasPart+/schema:name) (shapes.ttl): "
        '"Rope" fails at <urn:dock#h2r-a8bfee-2>: sh:in ("Oar" "Net")',
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PREFIXES + "sh:a sh:b", "cannot be read as turtle"),
        ("", "would check nothing"),
        ("<a> <http://www.w3.org/2002/07/owl#imports> <other.ttl> .", "is not followed"),
        (shapes('sh:property [sh:path schema:name; sh:minCount "one"]'), "faulty shape"),
        (shapes('sh:pattern "("'), "faulty shape"),
        (shapes('sh:js [sh:jsFunctionName "check"]'), "sh:js is not run"),
        (shapes('sh:sparql [sh:select "SELECT $this FROM <a.ttl> {}"]'), "only the output"),
        (shapes('sh:sparql [sh:select "SELECT $this {SERVICE ?s {}}"]'), "only the output"),
    ],
    ids=range(8),
)
def test_unusable_shapes_are_refused(validate, tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        validate(text)
    assert not (tmp_path / "out.nt").exists()


@pytest.mark.parametrize("context", ["c.json", [{}, ["c.json"]], {"@import": "c.json"}])
def test_no_context_is_read(validate, tmp_path, context):
    (tmp_path / "c.json").write_text('{"@context": {}}')
    with pytest.raises(UsageError, match="is not fetched"):
        validate(json.dumps({"@graph": [{"@context": context}]}), "s.jsonld")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.ttl: cannot be read"):
        html2rdf.load(PIPELINE).graph(Page(MARKUP), shapes=tmp_path / "gone.ttl")


@pytest.mark.parametrize("state", [None, "state"])
def test_the_whole_output_is_one_graph(tmp_path, state):
    rules = {"schema:author": {"select": "a", "attribute": "href", "as": "iri"}, "schema:name": "b"}
    people = {"each": "i", "iri": "urn:ann", "class": "schema:Person"}
    pipeline = html2rdf.load({"iri": "urn:book", "properties": rules, "resources": people})
    (tmp_path / "s.ttl").write_text(
        f"""{PREFIXES} [] sh:targetNode <urn:book>; sh:property
        [sh:path schema:author; sh:class schema:Person], [sh:path schema:name; sh:maxCount 1] ."""
    )
    pages = [Page("<a href=urn:ann></a><b>1</b>", "urn:a"), Page("<i></i><b>2</b>", "urn:b")]
    options = {"shapes": tmp_path / "s.ttl", "state": state and tmp_path / state}
    for scope, broken in [(None, "sh:maxCount"), (None, "sh:maxCount"), ("page", "sh:class")]:
        report = pipeline.run(pages, tmp_path / "out.nt", shapes_scope=scope, **options)
        assert [(p.page, broken in p.message) for p in report.problems] == [("urn:a", True)]


def test_a_violation_names_the_page_that_types_its_focus_and_not_one_that_mentions_it(tmp_path):
    mentions = {"select": "i", "lookup": "name", "inverse": "schema:subjectOf"}
    top = {"root_class": "schema:Thing", "known_as": {"name": "b"}}
    pipeline = html2rdf.load({**top, "properties": {"schema:mentions": mentions}})
    shape = "[] sh:targetNode <urn:b>; sh:property [sh:path schema:name; sh:minCount 1] ."
    (tmp_path / "s.ttl").write_text(PREFIXES + shape)
    pages = [Page("<i>B</i>", "urn:a"), Page("<b>B</b>", "urn:b")]
    report = pipeline.run(pages, tmp_path / "out.nt", shapes=tmp_path / "s.ttl")
    assert [problem.page for problem in report.problems] == ["urn:b"]


def test_too_many_values_are_shown(validate):
    text = f"{PREFIXES}[] sh:targetNode <urn:dock>; sh:property [sh:maxCount 1; sh:path %s] ."
    [problem] = validate(text % "(schema:hasPart schema:price)").problems
    assert problem.message.endswith('sh:maxCount 1 (it has "-02.50", "4.50")')


@pytest.mark.parametrize("scope", ["output", "page"])
def test_shapes_see_the_files_of_the_pipeline_but_judge_only_the_output(tmp_path, scope):
    def run(colours):
        concepts = f'<urn:red> a <urn:Hue>; schema:name "Red" {colours}. <urn:unused> a <urn:Hue> .'
        (tmp_path / "colours.ttl").write_text(PREFIXES + concepts)
        options = {"shapes": tmp_path / "s.ttl", "shapes_scope": scope, "state": tmp_path / "state"}
        return html2rdf.load(tmp_path / "p.yaml").run(
            Page("<p>Red", "urn:a"), tmp_path / "o.nt", **options
        )

    (tmp_path / "own.ttl").write_text(
        "<urn:Hue> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:Topic> ."
    )
    (tmp_path / "set.ttl").write_text("<urn:set> <urn:has> <urn:a> .")
    (tmp_path / "p.yaml").write_text(
        "lookups: {c: {file: colours.ttl, key: schema:name}}\nvocabularies: own.ttl\n"
        "static: set.ttl\nproperties: {schema:about: {select: p, lookup: c}}"
    )
    (tmp_path / "s.ttl").write_text(f"""{PREFIXES}
        [] sh:targetSubjectsOf schema:about; sh:property
            [sh:path schema:about; sh:class <urn:Topic>],
            [sh:path [sh:inversePath <urn:has>]; sh:minCount 1; sh:maxCount 1] .
        [] sh:targetClass <urn:Topic>; sh:property [sh:path <urn:code>; sh:minCount 1] .""")
    assert run("; <urn:code> 1").problems == []
    assert [problem.message for problem in run("").problems] == [
        "fails at <urn:red>: sh:minCount 1"
    ]
