"""Batches, columns and sheets are shortcuts: each must give what one item at a time gives."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import html2rdf
from html2rdf import Page
from html2rdf.engine import sheets
from html2rdf.engine.link import Program
from html2rdf.operations import fragments
from html2rdf.terms import triples

VALUES = [
    "b",
    "i",
    {},
    {"select": "b", "index": 0},
    {"select": "b", "as": "integer"},
    {"select": "b", "as": "decimal", "single": True},
    {"select": "b", "match": r"\d+", "as": "integer"},
    {"select": "b", "required": True},
    {"select": "b", "default": "none"},
    {"select": "b", "count": True},
    {"select": "b", "join": "+"},
    {"select": "b", "lang": "auto"},
    {"select": "b", "text": "visible"},
    {"select": "b", "list": True},
    {"select": "h1", "from": "page"},
    {"select": "a", "attribute": "href"},
    {"select": "a", "attribute": "href", "as": "iri"},
    {"select": "a", "attribute": "href", "as": "iri", "inverse": "back"},
    {"xpath": ".//b[1]"},
    {"first_of": ["i", "b"]},
    {"position": True},
    {"select": "i", "lookup": "word", "unmatched": "skip"},
]
ROWS = [
    {"each": "li"},
    {"each": "li", "class": "Row"},
    {"each": "li", "class": ["Row", "Item"]},
    {"each": "li", "let": {"n": {"attribute": "id"}}, "iri": "#{n}"},
    {"each": "ul", "properties": {"row": {"each": "li", "properties": {"v": "b"}}}},
    {"each": "li", "until": "li"},
]
CELLS = [
    "<b>7</b>",
    "<b>7</b>",
    "<b>1,5</b>",
    "<b>6<sup>2</sup></b>",
    "<b>3 kg</b>",
    "<b> </b>",
    "<b hidden>9</b>",
    '<i>say "é"\\</i>',
    "<i>one<br>two</i>",
    "<i>\ud800</i>",
    "<a href=/x>x</a>",
    "<a>y</a>",
]


def lists_of(members, most):
    return st.lists(members, max_size=most).map("".join)


@st.composite
def pages(draw):
    """Rows are mostly alike, as the short cuts need."""
    usual = draw(lists_of(st.sampled_from(CELLS), 3))
    row = st.one_of(st.just(usual), st.just(usual), lists_of(st.sampled_from(CELLS), 3))
    rows = lists_of(st.builds("<li id={}>{}".format, st.integers(0, 3), row), 7)
    page = st.builds(
        "<html lang={}><h1>{}</h1><ul>{}</ul>".format,
        st.sampled_from(["en", "de"]),
        st.integers(0, 9),
        rows,
    )
    markups = draw(st.lists(page, min_size=1, max_size=4))
    return [Page(markup, f"http://h{at}.example/") for at, markup in enumerate(markups)]


@st.composite
def pipelines(draw):
    def properties():
        return draw(st.dictionaries(st.sampled_from("abc"), st.sampled_from(VALUES), max_size=3))

    rows = draw(st.sampled_from(ROWS))
    rows = rows | {"properties": properties() | rows.get("properties", {"d": "b"})}
    pipeline = {
        "vocab": "http://v.example/",
        "keep_empty": draw(st.booleans()),
        "subjects": draw(st.sampled_from(["iri", "blank"])),
        "properties": {"title": "h1", "rows": rows, "more": draw(st.sampled_from(ROWS[:2]))},
    }
    pipeline["properties"] |= properties()
    return pipeline | ({"known_as": {"word": "h1"}} if "'word'" in str(pipeline) else {})


def outcome(pipeline, inputs, format="nt", **options):
    output = io.BytesIO()
    report = html2rdf.load(pipeline).run(inputs, output, format=format, **options).as_json()
    return output.getvalue(), report | {"problems": sorted(report["problems"], key=str)}


@settings(max_examples=200)
@given(pipelines(), pages(), st.sampled_from(["nt", "nq", "ttl"]))
def test_rules_give_what_they_give_item_by_item(tmp_path_factory, pipeline, inputs, format):
    # Provenance follows one item of one page at a time.
    traced = tmp_path_factory.getbasetemp() / "provenance.jsonl"
    assert outcome(pipeline, inputs, format) == outcome(pipeline, inputs, format, provenance=traced)


@given(pipelines(), pages())
def test_a_record_does_not_depend_on_the_pages_beside_it(pipeline, inputs):
    pipeline.pop("known_as", None)
    pipeline["lookups"] = {"word": {"one two": "1"}}
    alone = [outcome(pipeline, [page], "jsonl")[0] for page in inputs]
    assert outcome(pipeline, inputs, "jsonl")[0] == b"".join(alone)


ACTIONS = """
actions:
  - {name: webPage, type: Query, data: li, output: list}
  - {name: list, type: Unlist, output: item}
  - {name: item, type: Subject, output: row}
  - {name: row, type: Class, data: "schema:Thing"}
  - {name: row, type: Query, data: b, output: bold}
  - {name: bold, type: Text, output: text}
  - {name: text, type: Output, data: "schema:name"}
  - {name: webPage, type: Query, data: i, output: italics}
  - {name: italics, type: Subject, data: "schema:about", output: topic}
  - {name: topic, type: Class, data: "schema:Place"}
  - {name: row, type: Query, data: a, output: links}
  - {name: links, type: Attribute, data: href, output: link}
  - {name: link, type: Output, data: "schema:url"}
"""


@given(pages(), st.booleans())
def test_actions_give_what_they_give_item_by_item(tmp_path_factory, inputs, keep_empty):
    text = f"keep_empty: {str(keep_empty).lower()}{ACTIONS}"
    (path := tmp_path_factory.getbasetemp() / "actions.yaml").write_text(text)
    assert outcome(path, inputs) == outcome(path, inputs, provenance=path.with_suffix(".jsonl"))


@given(pipelines(), pages())
def test_a_graph_with_sheets_reads_as_one_without(pipeline, inputs):
    model = html2rdf.load(pipeline).model
    for page in inputs:
        page = Page(page.markup.replace("\ud800", ""))  # A lone surrogate has no N-Triples.
        plain, fast = (
            Program(model, sheets=on).run(page, "urn:page").graph for on in (False, True)
        )
        assert (fast.triple_count(), fast.ntriples()) == (plain.triple_count(), plain.ntriples())
        assert list(triples(fast.by_subject())) == list(triples(plain.by_subject()))
        assert (fast.triple_count(), fast.ntriples()) == (plain.triple_count(), plain.ntriples())


def test_a_long_list_with_gaps_stays_a_sheet(monkeypatch):
    monkeypatch.delattr(sheets.Sheet, "unfold")
    rule = {"each": "li", "properties": {"schema:name": "b"}}
    page = Page("<li><b>x</b><li>" * 300, "http://a.example/")
    output, report = outcome({"properties": {"schema:hasPart": rule}}, [page])
    assert report["triples"] == output.count(b"\n") == 900


@pytest.mark.parametrize("each", [None, "div"])
def test_each_of_a_rules_several_numbers_is_checked(each):
    rule = {"select": "p", "as": "integer"}
    rule = {"each": each, "properties": {"n": rule}} if each else rule
    markup = "<div><p>1<p>6<sup>2</sup></div><div><p>3<p>4</div><div><p>5</div>"
    output, report = outcome({"properties": {"n": rule}}, [Page(markup)], "jsonl")
    found = json.loads(output)["n"]
    assert ([n for one in found for n in one["n"]] if each else found) == [1, 3, 4, 5]
    assert [problem["raw"] for problem in report["problems"]] == ["62"]


@pytest.mark.parametrize("times", [1, 5])
def test_mixed_units_among_a_lookups_answers_are_a_problem(times):
    rule = {"select": "p", "lookup": "size", "as": "integer"}
    pipeline = {"lookups": {"size": {"a": "3 kg", "b": "4 m"}}, "properties": {"n": rule}}
    (problem,) = outcome(pipeline, [Page("<p>a<p>b" * times)], "jsonl")[1]["problems"]
    assert problem["message"].startswith(f"mixes units: {times} in kg")


def test_a_page_that_fails_midway_costs_its_neighbours_nothing(monkeypatch):
    parse = fragments.fragment_from

    def failing(markup, *where):
        if "bad" in markup:
            raise MemoryError
        return parse(markup, *where)

    monkeypatch.setattr(fragments, "fragment_from", failing)
    rule = {"each": {"select": "p", "parse": "html"}, "properties": {"text": {}}}
    inputs = [Page(f"<h1>{n}</h1><p>{n}", name=n) for n in ("first", "bad", "last")]
    output, report = outcome({"properties": {"title": "h1", "p": rule}}, inputs, "jsonl")
    assert list(map(json.loads, output.splitlines())) == [
        {"title": [name], "p": [{"text": name}]} for name in ("first", "last")
    ]
    assert [problem["page"] for problem in report["problems"]] == ["bad"]
    assert report["rules"]["title"]["hits"] == 2
