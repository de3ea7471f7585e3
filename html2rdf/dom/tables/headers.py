"""Telling the rows that head a table from its data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.tables.grid import Grid, GridRow, distinct
from html2rdf.dom.tables.header_names import Name, header_key, name_of

MAX_PREAMBLE = 10

_FIGURE = re.compile(r"\W*\d")
_BLANK = re.compile(r"[\s\xad\u200b-\u200f\u2060\ufeff]*")
_LAYOUT = frozenset({"align", "clear", "color", "face", "height", "size", "style", "width"})


def is_textless(element: Element) -> bool:
    return _BLANK.fullmatch(element.text) is not None


def is_empty(cell: Element) -> bool:
    """Whether no rule could read anything here: no text, link, picture or icon."""
    return (
        is_textless(cell)
        and not any(name == "title" or name.startswith("data-") for name in cell.attrs)
        and all(_LAYOUT.issuperset(inner.attrs) for inner in cell.iter_elements())
    )


def is_figure(text: str) -> bool:
    return _FIGURE.match(text) is not None


class Row:
    """A close look at one row, too slow for every row of a long table."""

    def __init__(self, grid: Grid, y: int) -> None:
        self.grid = grid
        self.y = y
        self.element = grid.rows[y]
        self.line = grid.lines[y]
        self.cells = distinct(self.line)
        self.own = [cell for cell in self.cells if cell.closest("tr") == self.element]
        self.written = [cell for cell in self.own if not is_textless(cell)]

    @cached_property
    def names(self) -> dict[Element, Name]:
        names = {cell: name_of(cell) for cell in self.own}
        return {cell: name for cell, name in names.items() if name.key}

    @cached_property
    def keys(self) -> set[str]:
        return {key for name in self.names.values() for key in name.keys}

    @property
    def is_empty(self) -> bool:
        return not self.own or (not self.written and all(map(is_empty, self.cells)))

    @property
    def is_full_width(self) -> bool:
        return len(self.cells) == 1 and len(self.line) >= self.grid.width > 1

    @property
    def is_title(self) -> bool:
        """Whether one text, from the left edge, is all that the row holds."""
        if self.grid.width < 2 or self.cells != self.own:
            return False
        if self.is_full_width:
            return True
        return self.written == self.cells[:1] and all(map(is_empty, self.cells[1:]))

    @property
    def in_thead(self) -> bool:
        group = self.element.closest("thead, tbody, tfoot, table")
        return group is not None and group.tag == "thead"

    @property
    def is_all_th(self) -> bool:
        """Whether all its text is in `th` cells that may head columns."""
        filled = [cell for cell in self.own if not is_empty(cell)]
        # A `td` with only a picture may be the header's corner; last in the row, it is data.
        cells = self.written + filled[-1:] if self.written else filled
        return bool(cells) and all(cell.tag == "th" and scope(cell) != "row" for cell in cells)

    @property
    def has_figures(self) -> bool:
        return any(is_figure(name.text) for name in self.names.values())

    def divides(self, above: GridRow) -> bool:
        """Whether it has several cells under one cell of the line above."""
        slots = pairwise(zip(above, self.line, strict=False))
        return any(a is not None and a is b and c is not d for (a, c), (b, d) in slots)

    def below(self) -> "Row | None":
        """The next row that is not empty."""
        return next(_rows_from(self.grid, self.y + 1), None)


class Head(NamedTuple):
    """The header rows, top to bottom, the index of the row after them, and stray rows above."""

    rows: list[Row]
    end: int
    notes: list[Element]


def scope(cell: Element) -> str:
    """Give `row` or `col` for a header cell that says which it heads."""
    return (cell.attr("scope") or "").lower()[:3]


def find_head(grid: Grid, paths: Sequence[Sequence[str]]) -> Head:
    """Find the header. Rows of `td` outside a `thead` count only where `paths` name them."""
    wanted = {header_key(text) for path in paths for text in path}
    lower = {header_key(text) for path in paths for text in path[1:]}
    first = list(islice(_rows_from(grid, 0), MAX_PREAMBLE + 1))
    rows = _top_rows(first, wanted) or _header_further_down(first, wanted)
    if not rows:
        return Head([], 0, [])
    notes = [row.element for row in first if row.y < rows[0].y]
    # Where `</thead>` was forgotten, it holds the data too.
    trust_thead = not Row(grid, len(grid.rows) - 1).in_thead
    missing = wanted.difference(*(row.keys for row in rows if not row.is_title))
    while row := rows[-1].below():
        is_in_thead = trust_thead and row.in_thead
        if not (is_in_thead or _is_level(row, rows[-1], missing, missing & lower)):
            break
        rows.append(row)
        missing -= row.keys
    return Head(rows, rows[-1].y + 1, notes)


def _rows_from(grid: Grid, start: int) -> Iterator[Row]:
    rows = (Row(grid, y) for y in range(start, len(grid.rows)))
    return (row for row in rows if not row.is_empty)


def _top_rows(first: list[Row], wanted: set[str]) -> list[Row]:
    """The first row that heads columns, with the titles and spanning rows above it."""
    rows: list[Row] = []
    for row in first:
        rows.append(row)
        below = row.below()
        if not row.is_title and (_is_marked_up(row, below) or not wanted.isdisjoint(row.keys)):
            return rows
        is_labelled = _tags(row.cells[:2]) == ["th", "td"]
        if not (row.is_title or (below and below.divides(row.line) and not is_labelled)):
            break
    # With no other header, what looked like a title heads the one column that has a name.
    for count, row in enumerate(rows, 1):
        if not wanted.isdisjoint(row.keys) or _heads_first_column(row):
            return rows[:count]
    return []


def _header_further_down(first: list[Row], wanted: set[str]) -> list[Row]:
    """A row of `th` that is asked for by name, below a toolbar or the like."""
    named = (row for row in first if row.is_all_th and not wanted.isdisjoint(row.keys))
    return list(islice(named, 1))


def _is_marked_up(row: Row, below: Row | None) -> bool:
    if row.in_thead or row.is_all_th:
        return True
    # A header may start with one `td` of text, unless the data rows have that shape too.
    tags = _tags(row.written)
    is_cornered = tags[:2] == ["td", "th"] and "td" not in tags[1:]
    return is_cornered and below is not None and _tags(below.written) != tags


def _heads_first_column(row: Row) -> bool:
    if row.in_thead or not row.is_all_th:
        return row.in_thead
    below = row.below()
    return len(row.own) > 1 and below is not None and below.cells[0].tag == "td"


def _is_level(row: Row, above: Row, missing: set[str], lower: set[str]) -> bool:
    """Whether the row continues the header, and is not the first row of data."""
    if row.is_title:
        return False
    divides = row.divides(above.line)
    beside_header = len(row.own) < len(row.cells)
    if not (missing if divides else lower).isdisjoint(row.keys) or (divides and beside_header):
        return True
    if not row.is_all_th:
        return False
    if divides or beside_header or all(scope(cell) == "col" for cell in row.written):
        return True
    # A `th` row that mixes words and figures is a totals row. Some tables are all `th`.
    if len({is_figure(name.text) for name in row.names.values()}) != 1 or len(row.cells) < 2:
        return False
    below = row.below()
    return below is not None and (not below.is_all_th or row.cells[0] not in row.written)


def _tags(cells: Iterable[Element]) -> list[str]:
    return [cell.tag for cell in cells]
