"""Calls from Python."""

import gc
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import html2rdf

pytestmark = pytest.mark.usefixtures("pipeline")


def test_graph_raises_on_problems_unless_told_otherwise(pipeline):
    page = html2rdf.Page("<b>007</b><b>no</b>", "http://e.example/a b")
    with pytest.raises(html2rdf.ProblemsError, match='"no"') as raised:
        pipeline.graph(page)
    problems = []
    graph = pipeline.graph(page, on_problem=problems.append)
    assert (set(graph), problems) == (set(raised.value.result), raised.value.problems)
    assert {str(term) for term in graph.all_nodes()} == {"http://e.example/a%20b", "007"}


def test_markup_is_not_a_location(pipeline):
    with pytest.raises(html2rdf.UsageError, match=r"Page\(markup\)"):
        pipeline.graph("<b>1</b>")


def test_a_constant_from_python_keeps_its_type():
    rules = {"a": {"value": 3}, "b": {"value": True}, "c": {"value": "3"}}
    [record] = html2rdf.load({"properties": rules}).records(html2rdf.Page(""))
    assert json.dumps(record) == '{"a": 3, "b": true, "c": "3"}'


def test_a_call_never_touches_the_garbage_collector():
    seen = set()
    rule = {"select": "b", "apply": lambda text: seen.add(gc.isenabled()) or text}
    pipeline = html2rdf.load({"properties": {"n": rule}})
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(pipeline.records, [html2rdf.Page("<b>1</b>")] * 40))
    assert seen == {True}
    assert gc.isenabled()
