"""Ten times the rows may take twelve times the work, whatever keys a rule combines.

Work is counted, not timed: each call is one step, and a native call that visits a subtree or a
whole XPath axis is as many steps as it has nodes.
"""

import io
import random
import re
import sys

import pytest
from turbohtml import Node

import html2rdf
from html2rdf.dom.xpath.rewriting import CURRENT_TREE, Rewriter
from html2rdf.engine import chains

FEW_ROWS = 20
MOST_GROWTH = 12
VISITS_SUBTREE = {"select", "to_text"}
LISTS_AN_AXIS = re.compile(r"(following|preceding)(-sibling)?::").search

FINDERS = [
    {"from": "page"},
    {"from": "page", "select": "div"},
    {"from": "page", "select": "i", "index": -1},
    {"from": "page", "select": "i", "where": {"match": "7"}, "index": 0},
    {"from": "page", "select": "div", "lines": True, "index": 0},
    {"from": "page", "label": "Edition"},
    {"xpath": ".."},
    {"xpath": "ancestor::div"},
    {"xpath": "string(..)"},
    {"xpath": "following-sibling::text()[1]"},
    {"xpath": "preceding-sibling::text()[1]"},
    {"xpath": "normalize-space(following-sibling::text())"},
    {"xpath": "following-sibling::i[position() < 3]"},
    {"xpath": "following::section[1]"},
    {"xpath": "count(following::b)"},
    {"xpath": "count(preceding::b)"},
    {"xpath": "count(../b)"},
    {"xpath": "../text()", "index": 0},
    {"above": "div"},
    {"select": "~ section", "index": 0},
    {"first_of": ["~ h2"], "index": 0},
    {"first_of": ["~ i", "u"], "index": 0},
    {"first_of": ["u", {"from": "page", "select": "div"}]},
]
READERS = [{}, {}, {"text": "visible"}, {"text": "spaced"}, {"exclude": "u"}, {"html": "inner"}]
CLEANERS = [
    {"match": r"(\d+)"},
    {"replace": ["k", ""], "match": r"(\d+)"},
    {"split": " ", "match": r"^\d+$", "count": True},
    {"match": r"\d+", "all": True, "part": -1},
    {"match": r"\d+", "all": True, "join": "", "truncate": 900, "count": True},
]
TYPES = [{}, {"as": "integer"}, {"as": "decimal", "required": True}, {"list": True}]


def page(rows):
    entries = "".join(f"<b>k{row}</b> {row} <i>x{row}</i><br>" for row in range(rows))
    notes = "".join(f"<p>note {row}</p>" for row in range(rows))
    return (
        "<h1>Top 5</h1><dl><dt>Edition<dd>3</dl>"
        f"<div>{entries}<section>{notes}</section><h2>End 9</h2></div>"
    )


def in_each_row(rule, place="value"):
    if place == "let":
        row = {"let": {"found": rule}, "properties": {"schema:value": {"template": "{found}"}}}
    elif place == "where":
        row = {"where": rule, "properties": {"schema:value": {"text": "all"}}}
    else:
        row = {"properties": {"schema:value": rule}}
    return {"properties": {"schema:hasPart": {"each": "b", **row}}}


def combinations():
    choose = random.Random(1).choice
    for finder in FINDERS:
        for place in ("value", "value", choose(["let", "where"])):
            gives_texts = "first_of" in finder or re.search(r"\(\.|t\(", finder.get("xpath", ""))
            rule = finder | ({} if gives_texts else choose(READERS)) | choose(CLEANERS)
            rule |= choose(TYPES if place == "value" else TYPES[:2])
            yield pytest.param(in_each_row(rule, place), id=f"{place} {rule}")
    for keys in ({"as": "integer"}, {"as": "decimal", "text": "visible"}):
        for finder in ({"select": "div"}, {"from": "page"}):
            rule = finder | {"match": r"\d+", "all": True} | keys
            yield pytest.param({"properties": {"schema:value": rule}}, id=f"page {rule}")


def output(pipeline, markup):
    written = io.BytesIO()
    report = pipeline.run(html2rdf.Page(markup, "urn:page"), written, format="nt", workers=1)
    return written.getvalue(), report.problems


@pytest.fixture
def work_of(monkeypatch):
    """A function that returns the steps that a pipeline takes on a page with so many rows."""
    steps, sizes = 0, {}

    def size_of(node):
        if node not in sizes:
            sizes[node] = len(list(node.descendants))
        return sizes[node]

    def count(frame, event, called):
        nonlocal steps
        steps += 1
        if event == "c_call" and called.__name__ in VISITS_SUBTREE:
            steps += size_of(called.__self__) if isinstance(called.__self__, Node) else 0
        elif event == "call" and frame.f_code.co_name == "list_axis":
            steps += size_of(CURRENT_TREE.get().root)

    compile_source = Rewriter.compile_source

    def compile_counted(self, source, **options):
        evaluate = compile_source(self, source, **options)

        def list_axis(node):
            return evaluate(node)

        return list_axis if LISTS_AN_AXIS(source) else evaluate

    def work_of(pipeline, rows):
        nonlocal steps
        steps, markup = 0, page(rows)
        sys.setprofile(count)
        try:
            output(pipeline, markup)
        finally:
            sys.setprofile(None)
        return steps

    monkeypatch.setattr(Rewriter, "compile_source", compile_counted)
    # Small batches show the work that is repeated for each batch.
    monkeypatch.setattr(chains, "BATCH_SIZE", 4)
    return work_of


@pytest.mark.parametrize("rules", list(combinations()))
def test_work_grows_with_the_rows(rules, work_of):
    pipeline = html2rdf.load(rules)
    output(pipeline, page(FEW_ROWS))  # Imports and caches are not the work of a page.
    assert work_of(pipeline, 10 * FEW_ROWS) <= MOST_GROWTH * work_of(pipeline, FEW_ROWS)


@pytest.mark.parametrize(("index", "expected"), [(0, "a"), (1, "b"), (-1, "c"), (-3, "a")])
def test_an_index_beside_first_of_skips_matches_without_a_text(index, expected):
    rule = {"first_of": ["~ i"], "index": index}
    pipeline = html2rdf.load({"properties": {"rows": {"each": "b", "properties": {"text": rule}}}})
    markup = "<b>row</b>" + ("<i></i>" * 9).join(["", "<i>a</i>", "<i>b</i>", "<i>c</i>", ""])
    (record,) = pipeline.records(html2rdf.Page(markup, "urn:page"))
    assert record["rows"] == [{"text": expected}]


@pytest.mark.parametrize("rules", list(combinations()))
def test_shared_work_changes_no_result(rules, monkeypatch):
    shared = output(html2rdf.load(rules), page(9))
    monkeypatch.setattr("html2rdf.engine.link.actions_with_repeated_items", lambda *_: set())
    assert shared == output(html2rdf.load(rules), page(9))
