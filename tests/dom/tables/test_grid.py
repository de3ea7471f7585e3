from itertools import count, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from turbohtml import parse

from html2rdf.dom.tables import read_table
from html2rdf.dom.tables.grid import read_grid
from html2rdf.dom.tables.labels import label_index
from html2rdf.errors import InvalidValue


def table(rows):
    return parse(f"<table>{rows}</table>").select_one("table")


@pytest.mark.parametrize(
    ("written", "width"),
    [
        *[(two, 2) for two in ("2", "2px", " +2", "2.9", "0000000002")],
        *[(one, 1) for one in ("", "0", "-2", "x2", "٢")],
        ("1001", 1000),
        pytest.param("9" * 5000, 1000, id="endless"),
    ],
)
def test_colspan(written, width):
    assert len(read_grid(table(f"<tr><td colspan='{written}'>")).lines[0]) == width


@pytest.mark.parametrize(("written", "height"), [("70000", 65534), ("0", 65540), ("-1", 1)])
def test_rowspan(written, height):
    grid = read_grid(table(f"<tr><td rowspan={written}>" + "<tr>" * 65539 + "<tbody><tr>"))
    assert sum(map(len, grid.lines)) == height


@pytest.mark.parametrize(
    "rows",
    [
        "<tr>" + "<td colspan=1000 rowspan=0>x" * 100 + "<tr><td>y" * 1000,
        "<tr>" + "<td colspan=1000>x" * 20_000,
        "<tr>" + "<td>x" * 4000 + "<tr><td>y" * 4000,
    ],
    ids=["tall", "wide", "ragged"],
)
def test_a_huge_grid_is_refused(rows):
    with pytest.raises(InvalidValue, match="more than 10,000,000 cells"):
        read_table(table(rows), [])


def naive_grid(groups):
    names = count()
    for rows in groups:
        slots = {}
        for y, cells in enumerate(rows):
            x = 0
            for width, height in cells:
                while (y, x) in slots:
                    x += 1
                name = f"c{next(names)}"
                for slot in product(range(y, y + (height or len(rows))), range(x, x + width)):
                    slots.setdefault(slot, name)
                x += width
        for y in range(len(rows)):
            yield {x: name for (row, x), name in slots.items() if row == y}


def markup(groups):
    names = count()

    def cell(width, height):
        spans = f" colspan={width}" * (width != 1) + f" rowspan={height}" * (height != 1)
        return f"<td{spans}>c{next(names)}"

    return "".join(
        "<tbody>" + "".join("<tr>" + "".join(cell(*size) for size in row) for row in rows)
        for rows in groups
    )


sizes = st.tuples(st.sampled_from([1, 1, 2, 3]), st.sampled_from([1, 1, 2, 3, 0]))
row_groups = st.lists(st.lists(st.lists(sizes, max_size=4), max_size=6), max_size=3)


@given(row_groups)
def test_the_grid_is_the_standards(groups):
    lines = read_grid(table(markup(groups))).lines
    found = [{x: cell.text for x, cell in enumerate(line) if cell} for line in lines]
    assert found == list(naive_grid(groups))


@given(row_groups)
def test_every_row_with_text_is_data_or_a_note(groups):
    element = table(markup(groups))
    read = read_table(element, [0])
    assert set(read.rows) | set(read.notes) == {row for row in element.select("tr") if row.text}
    assert len(set(map(len, read.cells))) <= 1


PIECES = ["<tr>", "<thead>", "<tbody>", "<tfoot>", "<th>", "<td>", "<th colspan=2>", "a", "b", "1"]
PIECES += ["<th rowspan=2>", "<td colspan=3 rowspan=0>", "<img alt=a>", ":", "<table>", "</table>"]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_table_can_be_read(pieces):
    element = table("".join(pieces))
    keys = ["a", ("a", "b"), -1]
    read = read_table(element, keys)
    for key in keys:
        try:
            columns = read.columns(key)
        except InvalidValue:
            continue
        assert all(0 <= c.start < c.stop <= len(line) for c in columns for line in read.cells)
    for part in element.iter_elements(include_self=True):
        assert all(label_index(part).values())
