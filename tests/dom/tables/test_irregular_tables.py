"""Tables whose markup is not their grid: hidden cells, ARIA roles and a header set apart."""

import re

import pytest

from html2rdf import Page
from html2rdf.dom.parsing import parse
from html2rdf.dom.tables import read_table, tables_in
from html2rdf.dom.tables.labels import label_index
from html2rdf.errors import InvalidValue


def html(*rows):
    """Build a table from a short notation, in which `A` is a `th` and `a` is a `td`.

    `-a` is hidden, `.a` is hidden by a class, `a>` spans two columns and `av` two rows.
    """
    marks = {"-": " style='display:none'", ".": " class=d-none", "~": " style=visibility:hidden"}
    marks |= {">": " colspan=2", "v": " rowspan=2", "": ""}

    def cell(found):
        tag = "th" if found[2].isupper() else "td"
        return f"<{tag}{marks[found[1]]}{marks[found[3]]}>{found[2]}"

    lines = (re.sub(r"([-.~]?)(\w)([>v]?) ?", cell, row) for row in rows)
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def columns(markup, names):
    table = read_table(tables_in(parse(Page(markup)))[-1], list(names))
    places = [table.columns(name)[0].start for name in names]
    return ["".join(line[at].text if line[at] else "_" for at in places) for line in table.cells]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["A B C", "a -x b c", "a b c", "-x a b -y c"], ["abc"] * 3),
        (["A B C", "a .x b c"], ["abc"]),
        (["A -B C", "a -b c", "a b c"], ["abc", "abc"]),
        (["A -B C", "a c"], ["a_c"]),
        (["A B C", "a -b c"], ["abc"]),
        (["A B C", "a ~b c", "a ~b"], ["abc", "ab_"]),
        (["A -B C", "-x a c"], ["a_c"]),
        (["A -B C", "-x a -b c"], ["abc"]),
        (["A B C", "av b c", "-a d e"], ["abc", "ade"]),
        (["A B C", "a> -b c"], ["aac"]),
        (["A -B C D", "a> d"], ["aaad"]),
        (["Av -Xv Y>", "B C", "a b c"], ["abc"]),
        (["T>", "A B C", "a -x b c"], ["abc"]),
    ],
)
def test_hidden_cells(rows, expected):
    assert columns(html(*rows), "ABCD"[: len(expected[0])]) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("A -x b", {"a": "b"}),
        ("A .x b", {"a": "b"}),
        ("A -x", {}),
        ("A .b", {"a": "b"}),
        ("-A b", {"a": "b"}),
        ("-A -b", {"a": "b"}),
        ("A b -C -d", {"a": "b", "c": "d"}),
        ("-x a b", {"a": "b"}),
        ("a -x b", {"a": "b"}),
    ],
)
def test_hidden_cells_beside_labels(row, expected):
    index = label_index(parse(Page(html(row))))
    assert {key: "".join(cell.text for cell in cells) for key, cells in index.items()} == expected


@pytest.mark.parametrize(
    "head",
    [
        html("A B"),
        html("A B").replace("</table>", "<th></table><script>x</script>"),
        html("A B").replace("<th", "<td"),
    ],
)
def test_a_header_in_the_table_before(head):
    markup = f"<div role=grid><div>{head}</div><div>{html('c d', 'e f')}</div></div>"
    assert columns(markup, "AB") == ["cd", "ef"]


@pytest.mark.parametrize(
    "before", [html("A B", "a b"), html("A B C"), html("A B") + "<h2>Next</h2>"]
)
def test_a_header_of_another_table_is_not_taken(before):
    with pytest.raises(InvalidValue, match="has no header"):
        columns(before + html("c d"), "AB")


def test_aria_indexes_place_the_cells_of_a_grid_with_pinned_columns():
    def row(index, role, **cells):
        inner = "".join(f"<i role={role} aria-colindex={at}>{t}</i>" for t, at in cells.items())
        return f"<div role=row aria-rowindex={index}>{inner}</div>"

    pinned = row(1, "columnheader", A=1) + row(2, "gridcell", a=1) + row(3, "gridcell", d=1)
    rest = row(1, "columnheader", B=2, C=3) + row(2, "gridcell", c=3, b=2) + row(3, "cell", f=3)
    assert columns(f"<div role=treegrid>{pinned}{rest}</div>", "ABC") == ["abc", "d_f"]


def test_paths_hold_the_pages_own_header_cells():
    root = parse(Page(html("Av Y>", "B C", "a b c")))
    a, y, b, c = root.select("th")
    assert read_table(root.select_one("table"), []).paths == [[a], [y, b], [y, c]]
