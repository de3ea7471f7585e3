import csv
import io

import pytest

import html2rdf

CELLS = [
    '<div id="item"><h1> Canvas tote</h1><ul><li>red, sand, ink<li>40 x 30 cm</ul></div>'
    "<div><h1>Cork mat</h1></div>",
    "no markup",
]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"select": "#item h1"}, ["Canvas tote", ""]),
        ({"select": "h1", "index": 0}, ["Canvas tote", ""]),
        ({"select": "div", "index": 1}, ["Cork mat", ""]),
        ({"select": "div", "index": 2}, ["", ""]),
        ({"xpath": "//div/h1", "index": 1}, ["Cork mat", ""]),
        ({"xpath": "/div/ul/li[1]"}, ["red, sand, ink", ""]),
        ({"select": "li", "split": ",", "part": 0}, ["red|40 x 30 cm", ""]),
        ({"select": "li", "match": "^([^,]*),"}, ["red", ""]),
        ({"select": "li", "index": 0, "split": ",", "part": 1, "truncate": 3}, ["san", ""]),
        ({"select": "li", "index": 0, "split": ",", "count": True}, ["3", "0"]),
        ({"select": "li", "index": 1, "replace": [r"(\d+) x ", r"\1×"]}, ["40×30 cm", ""]),
        ({"select": "li", "match": r"\d+"}, ["40", ""]),
        ({"select": "li", "match": r"\d+", "all": True, "join": ","}, ["40,30", ""]),
        ({"match": "(?i)cork", "then": "natural", "default": "other"}, ["natural", "other"]),
        ({"cell": "sku", "match": "^B", "then": "bag"}, ["bag", ""]),
    ],
)
def test_rules_on_a_column(tmp_path, rule, expected):
    rows = [["sku", "html_code"], *map(list, zip(["B1", "M2"], CELLS, strict=True))]
    with open(tmp_path / "feed.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    output = io.BytesIO()
    report = html2rdf.load({"properties": {"result": rule}}).run(
        tmp_path / "feed.csv", output, column="html_code", format="csv"
    )
    written = list(csv.reader(io.StringIO(output.getvalue().decode())))
    assert written == [[*row, cell] for row, cell in zip(rows, ["result", *expected], strict=True)]
    assert not report.problems
