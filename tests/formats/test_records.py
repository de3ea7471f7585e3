import csv
import io
import json
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf import Page
from html2rdf.formats.json_records import record_json


def write(format, properties, pages, **top):
    output = io.BytesIO()
    html2rdf.load({"properties": properties, **top}).run(pages, output, format=format)
    return output.getvalue().decode()


def table(properties, pages):
    return list(csv.reader(io.StringIO(write("csv", properties, pages), newline="")))


def test_json_and_json_lines_hold_one_record_for_each_page():
    pages, expected = [Page("<b>é</b>"), Page("<i>")], [{"name": ["é"]}, {"name": []}]
    assert json.loads(write("json", {"name": "b"}, pages)) == expected
    assert write("jsonl", {"name": "b"}, pages) == '{"name":["é"]}\n{"name":[]}\n'


@pytest.mark.parametrize("text", ["2.50", "007.5", "+5", ".5", "-0.10", "12345678901234567890.12"])
def test_a_decimal_keeps_its_value_and_is_valid_json(text):
    written = write("jsonl", {"n": {"value": text, "as": "decimal"}}, Page(""))
    assert Decimal(json.loads(written, parse_float=Decimal)["n"]).as_tuple() == (
        Decimal(text).as_tuple()
    )


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=10,
    )
)
def test_any_record_reads_back(value):
    assert json.loads(record_json(value)) == value


def test_records_may_nest_as_deep_as_a_page():
    use = {"each": "div", "use": "box"}
    templates = {"box": {"properties": {"boxes": use}}}
    written = write("jsonl", {"boxes": use}, Page("<div>" * 500), templates=templates)
    assert written.count("{") == 501


def test_ordinary_pages_give_a_row_for_each_resource():
    offer = {"properties": {"price": {"select": "i", "as": "decimal"}}}
    properties = {
        "items": {"each": "li", "properties": {"tags": "b", "offer": offer}},
        "title": "h1",
    }
    pages = [
        Page("<h1>None</h1>", "urn:x:1"),
        Page("<h1>Two</h1><li><b>a</b><b>b</b><i>-1.50</i><li>", "urn:x:2"),
    ]
    assert table(properties, pages) == [
        ["page", "items.tags", "items.offer.price", "title"],
        ["urn:x:1", "", "", "None"],
        ["urn:x:2", "a|b", "-1.50", "Two"],
        ["urn:x:2", "", "", "Two"],
    ]


def test_a_feeds_row_stays_one_row_and_keeps_its_columns():
    properties = {"title": "h1", "items": {"each": "li", "properties": {"n": {"single": True}}}}
    assert table(properties, Page("<h1>New</h1><li>1<li>2", cells={"Title": "=Old"})) == [
        ["Title", "title_extracted", "items"],
        ["=Old", "New", '[{"n":"1"},{"n":"2"}]'],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t1", " =1", "＝1"])
def test_a_pages_text_is_never_a_formula(text):
    pages = [Page(f'<a title="{text}"></a>' * n, cells={}) for n in (1, 2)]
    rows = table({"t": {"select": "a", "attribute": "title"}}, pages)
    assert rows[1:] == [[f"'{text}"], [f"'{text}|{text}"]]
    assert table({"t": "a"}, Page(text, cells={"html": text}))[1] == [f"'{text}", ""]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a;=1+1", "a;'=1+1"),
        ("a\t @x\n+1", "a\t '@x\n'+1"),
        ('a;"=1', "a;\"'=1"),
        ("a;-5;b", "a;-5;b"),
        ("a;-5", "a;'-5"),
        ("a,=1; b=2", "a,=1; b=2"),
    ],
)
def test_a_formula_after_another_separator_is_escaped(text, written):
    rules = {"t": {"select": "a", "attribute": "title"}}
    for cells in (None, {}):
        assert table(rules, Page(f"<a title='{text}'>", cells=cells))[1][-1] == written


@pytest.mark.parametrize("format", ["csv", "tsv"])
@given(st.lists(st.text('a=@+ ",;\t\n', max_size=6), min_size=2, max_size=2))
def test_no_separator_gives_a_formula(format, texts):
    rules = {tag: {"select": tag, "attribute": "title"} for tag in "bi"}
    written = write(format, rules, Page("<b title='{}'><i title='{}'>".format(*texts)))
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(written, newline=""), delimiter=separator)
        assert not any(re.match(r" *[=@+]", cell) for row in rows for cell in row)


def test_json_in_a_cell_stays_valid():
    rules = {"l": {"each": "li", "properties": {"n": {"select": "b", "as": "integer"}}}}
    written = write("tsv", rules, Page("<li><b>1</b><b>-2</b><b>-3</b>", cells={}))
    [_, [cell]] = csv.reader(io.StringIO(written), delimiter="\t")
    assert json.loads(cell) == [{"n": [1, -2, -3]}]


def test_tsv_and_a_lone_empty_cell():
    assert write("tsv", {"a": "a", "b": "b"}, Page("<b>1,2</b>", cells={})) == "a\tb\n\t1,2\n"
    assert table({"a": "a"}, Page("", cells={})) == [["a"], [""]]


CELLS = st.text('ab ",;\t\n\ré', max_size=5)


@given(st.lists(st.dictionaries(st.sampled_from("wxyz"), CELLS, min_size=1), min_size=1))
def test_rows_with_other_columns_keep_their_cells(rows):
    pages = [Page("<h1>T</h1>", f"http://x/{at}", cells=row) for at, row in enumerate(rows)]
    header, *lines = csv.reader(io.StringIO(write("csv", {"title": "h1"}, pages), newline=""))
    assert header == [*dict.fromkeys(name for row in rows for name in row), "title"]
    assert lines == [[*(row.get(name, "") for name in header[:-1]), "T"] for row in rows]


def test_a_long_page_is_rearranged_whole():
    rule = {"each": "li", "properties": {"n": {"select": "b", "index": 0}}}
    items = "".join(f"<li><b>{n},{'x' * 100}</b>" for n in range(6000))
    pages = [Page(items, "http://x/1"), Page("<p>", "http://x/2", cells={"sku": "S"})]
    header, *lines = csv.reader(io.StringIO(write("csv", {"item": rule}, pages)))
    assert header[:2] == ["page", "sku"]
    assert [line[-1] for line in lines[:-1]] == [f"{n},{'x' * 100}" for n in range(6000)]
    assert lines[-1][:2] == ["", "S"]
