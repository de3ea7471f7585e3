import datetime
from decimal import Decimal

import pytest

import html2rdf
from html2rdf import Page

pytestmark = pytest.mark.filterwarnings("ignore:.*matched nothing")

TABLE = """<table class=ranks><tr><td>1<td colspan=2>Alder <i>Vale</i><td>1,234.5
<tr><td>2<td>Birch Hill<td>7.10</table>"""


def record(properties, markup=TABLE, **top):
    (only,) = html2rdf.load({"properties": properties, **top}).records(Page(markup))
    return only


def test_a_template_for_each_row():
    cells = {
        "rank": {"select": "td:nth-child(1)", "as": "integer", "single": True},
        "name": {"select": "td:nth-child(2)", "index": 0},
        "score": {"select": "td:nth-child(3)", "as": "decimal", "single": True},
    }
    assert record({"rows": {"each": ".ranks tr", "properties": cells}})["rows"] == [
        {"rank": 1, "name": "Alder Vale", "score": 1234.5},
        {"rank": 2, "name": "Birch Hill", "score": 7.1},
    ]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"value": "bar"}, "bar"),
        ("i", ["Vale"]),
        ("q", []),
        ({"select": "q", "index": 0}, None),
        ({"select": "td", "attribute": "colspan"}, ["2"]),
        ({"select": "td", "index": -1}, "7.10"),
        ({"select": "td", "slice": [0, 2]}, ["1", "Alder Vale"]),
        ({"select": "td", "slice": [-3, -1], "join": "/"}, "2/Birch Hill"),
        ({"select": "i", "apply": str.upper}, ["VALE"]),
        ({"select": "i", "index": 0, "apply": len}, 4),
        ({"select": "i", "index": 0, "apply": lambda _: Decimal("2.50")}, 2.5),
        ({"select": "i", "index": 0, "apply": lambda _: datetime.date(2020, 1, 2)}, "2020-01-02"),
        ({"select": "i", "index": 0, "apply": lambda text: {"n": [text]}}, {"n": ["Vale"]}),
        ({"select": "td", "apply_to_elements": len, "single": True}, 6),
        ({"select": "tr > *", "slice": [0, 2], "apply_to_elements": lambda e: e[0].tag}, ["td"]),
    ],
)
def test_values(rule, expected):
    assert record({"field": rule}) == {"field": expected}


def test_templates_nest():
    cells = {"each": "td:lt(1)", "properties": {"text": {"single": True}}}
    assert record({"cells": cells, "rows": {"each": "tr", "properties": {"cells": cells}}}) == {
        "cells": [{"text": "1"}, {"text": "2"}],
        "rows": [{"cells": [{"text": "1"}]}, {"cells": [{"text": "2"}]}],
    }


def test_a_reply_is_listed_only_under_its_own_parent():
    thread = "<div class=post><b>a</b><div class=post><b>b</b><div class=post><b>c</b>"
    use = {"each": ".post", "use": "post"}
    post = {"properties": {"author": {"select": "> b", "index": 0}, "replies": use}}
    innermost = {"author": "c", "replies": []}
    assert record({"posts": use}, thread, templates={"post": post}) == {
        "posts": [{"author": "a", "replies": [{"author": "b", "replies": [innermost]}]}]
    }


def test_a_function_that_raises_is_a_problem():
    with pytest.raises(html2rdf.ProblemsError, match=r"Vale.*ValueError"):
        record({"field": {"select": "i", "apply": int}})


def test_plain_names_serve_rdf_under_a_vocab():
    pipeline = html2rdf.load({"vocab": "schema:", "properties": {"name": "i"}})
    assert list(map(str, pipeline.graph(Page(TABLE)).predicates())) == ["https://schema.org/name"]
