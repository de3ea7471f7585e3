"""The order of a page's results, and the limits on pages that would never finish."""

import io

import pytest

import html2rdf

pytestmark = pytest.mark.usefixtures("pipeline")


def test_a_runaway_pattern_is_a_problem_and_costs_one_wait():
    rules = {
        "bad": {"select": "p", "match": r"^(a|a)+$"},
        "worse": r"p:matches(^(a|a)*$)",
        "good": "b",
    }
    page = html2rdf.Page("<b>kept</b>" + f"<p>{'a' * 60}!" * 500)
    problems = []
    with pytest.warns(UserWarning, match="matched nothing"):
        records = html2rdf.load({"properties": rules}).records(page, on_problem=problems.append)
    assert records == [{"bad": [], "worse": [], "good": ["kept"]}]
    assert ["took too long" in problem.message for problem in problems] == [True, True]


def test_a_cycle_of_any_length_ends():
    step = {"each": "+ p", "use": "next"}
    pipeline = html2rdf.load(
        {
            "templates": {"next": {"properties": {"schema:next": step}}},
            "properties": {"schema:next": {"each": "p:eq(0)", "use": "next"}},
        }
    )
    assert pipeline.run(html2rdf.Page("<p>" * 20_000), io.BytesIO()).triples == 20_000


def test_records_keep_the_order_of_the_page_across_branches():
    actions = [
        {"name": "webPage", "type": "Query", "data": "a", "output": "links"},
        {"name": "links", "type": "Unlist", "output": "link"},
        {"name": "link", "type": "Text", "output": "text"},
        {"name": "link", "type": "Attribute", "data": "id", "output": "text"},
        {"name": "text", "type": "Output", "data": "v"},
    ]
    page = html2rdf.Page("<a id=2>1</a><a id=4>3</a>")
    assert html2rdf.load({"actions": actions}).records(page) == [{"v": list("1234")}]


def test_resources_are_written_depth_first():
    text = {"schema:name": {"text": "own"}}
    inner = {"each": "i", "properties": text}
    pipeline = html2rdf.load(
        {"properties": {"schema:a": {"each": "p", "properties": text | {"schema:b": inner}}}}
    )
    pipeline.run(
        html2rdf.Page("<p>1<i>2</i><i>3</i><p>4<i>5</i>"), output := io.BytesIO(), format="nt"
    )
    assert output.getvalue().split(b'"')[1::2] == [b"1", b"2", b"3", b"4", b"5"]
