"""Finds the header rows at the top of a table, and tells them from its data rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.tables.grid import Grid, GridRow, distinct_cells
from html2rdf.dom.tables.header_names import HeaderName, header_key, header_name

_MAX_ROWS_ABOVE_HEADER = 10

_FIGURE = re.compile(r"\W*\d")
_BLANK = re.compile(r"[\s\xad\u200b-\u200f\u2060\ufeff]*")
_LAYOUT = frozenset({"align", "clear", "color", "face", "height", "size", "style", "width"})


def is_textless(element: Element) -> bool:
    """Return whether an element has no text other than white space and invisible characters."""
    return _BLANK.fullmatch(element.text) is not None


def is_empty(cell: Element) -> bool:
    """Return whether a table cell has nothing to read: no text, link, image or icon."""
    return (
        is_textless(cell)
        and not any(name == "title" or name.startswith("data-") for name in cell.attrs)
        and all(_LAYOUT.issuperset(inner.attrs) for inner in cell.iter_elements())
    )


def starts_with_number(text: str) -> bool:
    """Return whether a text starts with a number, perhaps after symbols, as `12 kg` and `$5` do."""
    return _FIGURE.match(text) is not None


class TableRow:
    """One row of a table, with the facts that tell whether it is a header, a title or data.

    Creating this object is too slow to do for every row of a long table.
    """

    def __init__(self, grid: Grid, y: int) -> None:
        self.grid = grid
        self.y = y
        self.element = grid.rows[y]
        self.line = grid.lines[y]
        self.cells = distinct_cells(self.line)
        self.own_cells = [cell for cell in self.cells if cell.closest("tr") == self.element]
        """The cells that begin in this row, without those that reach down from an earlier row."""
        self.text_cells = [cell for cell in self.own_cells if not is_textless(cell)]

    @cached_property
    def names(self) -> dict[Element, HeaderName]:
        """Maps each cell of this row to the name it would give a column, if it has a name."""
        names = {cell: header_name(cell) for cell in self.own_cells}
        return {cell: name for cell, name in names.items() if name.key}

    @cached_property
    def keys(self) -> set[str]:
        """All the normalized names by which a pipeline could refer to the cells of this row."""
        return {key for name in self.names.values() for key in name.keys}

    @property
    def is_empty(self) -> bool:
        """Whether the row has no cells of its own, or only empty cells."""
        return not self.own_cells or (not self.text_cells and all(map(is_empty, self.cells)))

    @property
    def is_full_width(self) -> bool:
        """Whether the row is a single cell that spans all columns of a table with several."""
        return len(self.cells) == 1 and len(self.line) >= self.grid.width > 1

    @property
    def is_title(self) -> bool:
        """Whether the row looks like a title: only its first cell has content.

        A table with a single column has no title rows.
        """
        if self.grid.width < 2 or self.cells != self.own_cells:
            return False
        if self.is_full_width:
            return True
        return self.text_cells == self.cells[:1] and all(map(is_empty, self.cells[1:]))

    @property
    def in_thead(self) -> bool:
        """Whether the row is inside the `thead` element of its table."""
        group = self.element.closest("thead, tbody, tfoot, table")
        return group is not None and group.tag == "thead"

    @property
    def is_all_th(self) -> bool:
        """Whether all the text of the row is in `th` cells, none of which has `scope=row`."""
        filled = [cell for cell in self.own_cells if not is_empty(cell)]
        # A `td` with only a picture may be the header's corner; last in the row, it is data.
        cells = self.text_cells + filled[-1:] if self.text_cells else filled
        return bool(cells) and all(cell.tag == "th" and _scope(cell) != "row" for cell in cells)

    @property
    def has_column_scope(self) -> bool:
        """Whether every cell with text in the row has `scope=col` or `scope=colgroup`."""
        return all(_scope(cell) == "col" for cell in self.text_cells)

    @property
    def has_figures(self) -> bool:
        """Whether the text of any cell in the row starts with a number."""
        return any(starts_with_number(name.text) for name in self.names.values())

    def divides(self, above: GridRow) -> bool:
        """Return whether this row has several cells under one wide cell of the row `above`."""
        neighbours = zip(pairwise(above), pairwise(self.line), strict=False)
        return any(
            upper is not None and upper is next_upper and lower is not next_lower
            for (upper, next_upper), (lower, next_lower) in neighbours
        )

    def below(self) -> "TableRow | None":
        """Return the next row of the table that is not empty, or None."""
        return next(_non_empty_rows(self.grid, self.y + 1), None)


class TableHead(NamedTuple):
    """The header that was found at the top of a table."""

    rows: list[TableRow]
    """The table's header rows from top to bottom. The list is empty if there is no header."""
    end: int
    """The index of the first row after the table's header."""
    notes: list[Element]
    """The `tr` elements above the table's header, such as a toolbar."""


def _scope(cell: Element) -> str:
    """Return the first three letters of a cell's `scope`: "row" for both `row` and `rowgroup`."""
    return (cell.attr("scope") or "").lower()[:3]


def find_head(grid: Grid, paths: Sequence[Sequence[str]]) -> TableHead:
    """Find the header rows of a table.

    `paths` has the header texts of each column that a pipeline asks for. A row of `td` cells
    outside a `thead` counts as a header only if it has one of those texts.
    """
    wanted = {header_key(text) for path in paths for text in path}
    wanted_below_top = {header_key(text) for path in paths for text in path[1:]}
    first_rows = list(islice(_non_empty_rows(grid, 0), _MAX_ROWS_ABOVE_HEADER + 1))
    rows = _header_at_top(first_rows, wanted) or _header_further_down(first_rows, wanted)
    if not rows:
        return TableHead([], 0, [])
    notes = [row.element for row in first_rows if row.y < rows[0].y]
    # If `</thead>` was forgotten, the `thead` holds the data too.
    trust_thead = not TableRow(grid, len(grid.rows) - 1).in_thead
    missing = wanted.difference(*(row.keys for row in rows if not row.is_title))
    while row := rows[-1].below():
        in_thead = trust_thead and row.in_thead
        if not (in_thead or _continues_header(row, rows[-1], missing, missing & wanted_below_top)):
            break
        rows.append(row)
        missing -= row.keys
    return TableHead(rows, rows[-1].y + 1, notes)


def _non_empty_rows(grid: Grid, start: int) -> Iterator[TableRow]:
    rows = (TableRow(grid, y) for y in range(start, len(grid.rows)))
    return (row for row in rows if not row.is_empty)


def _header_at_top(first_rows: list[TableRow], wanted: set[str]) -> list[TableRow]:
    """Return a table's top rows, down to the first that names columns, or an empty list.

    Only titles, and rows whose cells span the cells below, may come before that row.
    """
    rows: list[TableRow] = []
    for row in first_rows:
        rows.append(row)
        below = row.below()
        if not row.is_title and (_has_header_tags(row, below) or not wanted.isdisjoint(row.keys)):
            return rows
        is_labelled = _tags(row.cells[:2]) == ["th", "td"]
        if not (row.is_title or (below and below.divides(row.line) and not is_labelled)):
            break
    # With no other header, a row that looked like a title names the first column.
    for count, row in enumerate(rows, 1):
        if not wanted.isdisjoint(row.keys) or _heads_first_column(row):
            return rows[:count]
    return []


def _header_further_down(first_rows: list[TableRow], wanted: set[str]) -> list[TableRow]:
    """Find a table's header row below other rows, such as a toolbar.

    It is the first row of `th` cells that has one of the `wanted` column names. Return a list with
    only that row, or an empty list.
    """
    named = (row for row in first_rows if row.is_all_th and not wanted.isdisjoint(row.keys))
    return list(islice(named, 1))


def _has_header_tags(row: TableRow, below: TableRow | None) -> bool:
    """Return whether `thead` or `th` tags mark a table row as a header."""
    if row.in_thead or row.is_all_th:
        return True
    # A header may start with one `td` of text, unless the data rows have that shape too.
    tags = _tags(row.text_cells)
    has_td_corner = tags[:2] == ["td", "th"] and "td" not in tags[1:]
    return has_td_corner and below is not None and _tags(below.text_cells) != tags


def _heads_first_column(row: TableRow) -> bool:
    """Return whether a row that looks like a title is really the header of the first column."""
    if row.in_thead:
        return True
    if not row.is_all_th:
        return False
    below = row.below()
    return len(row.own_cells) > 1 and below is not None and below.cells[0].tag == "td"


def _continues_header(
    row: TableRow, above: TableRow, missing: set[str], missing_below_top: set[str]
) -> bool:
    """Return whether the row under a header row is another header row, and not the first data row.

    `missing` has the wanted column names that the header lacks so far. `missing_below_top` has
    those of them that the pipeline expects below the top level of the header.
    """
    if row.is_title:
        return False
    divides = row.divides(above.line)
    is_beside_header_cell = len(row.own_cells) < len(row.cells)
    expected = missing if divides else missing_below_top
    if not expected.isdisjoint(row.keys) or (divides and is_beside_header_cell):
        return True
    if not row.is_all_th:
        return False
    if divides or is_beside_header_cell or row.has_column_scope:
        return True
    # A `th` row that mixes words and numbers is a totals row.
    if (
        len({starts_with_number(name.text) for name in row.names.values()}) != 1
        or len(row.cells) < 2
    ):
        return False
    # In some tables every cell is a `th`, so the next row must look different.
    below = row.below()
    return below is not None and (not below.is_all_th or row.cells[0] not in row.text_cells)


def _tags(cells: Iterable[Element]) -> list[str]:
    return [cell.tag for cell in cells]
