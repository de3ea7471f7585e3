"""Places the cells of a table on a grid, following `colspan` and `rowspan` as HTML defines them.

A "line" is one row of that grid, and a "place" is the position of a column, counted from 0.
"""

import re
from collections.abc import Container, Iterator
from itertools import chain, count, groupby, islice, takewhile
from operator import attrgetter
from typing import NamedTuple, cast

from turbohtml import Element

from html2rdf.dom.visibility import removed_cells, select_live, style_of
from html2rdf.errors import InvalidValue

MAX_COLSPAN = 1000
"""The largest `colspan` that the HTML standard allows. A larger value is reduced to this."""
_MAX_ROWSPAN = 65534
_MAX_EXTRA_SLOTS = 10_000_000
"""The most grid positions that `colspan`, `rowspan` and padded short rows may add to a table."""
ROW_GROUPS = ("thead", "tbody", "tfoot")
"""The tags of the HTML elements that group the rows of a table."""
_MAX_HEADER_ROWS = 20

_INTEGER = re.compile(r"[ \t\n\f\r]*([+-]?)(?=[0-9])0*([0-9]{0,6})")

GridRow = list[Element | None]
"""One row of a table, as the cell in each column, or None. A cell that spans is repeated."""


class Grid(NamedTuple):
    """The rows of a table in the order that a browser shows them, with their cells in columns."""

    rows: list[Element]
    """The `tr` element of each row of the table."""
    lines: list[GridRow]
    """For each row of the table, the cell in each column, up to the last cell of that row."""
    width: int
    """The number of columns of the table, up to the last column in which a cell begins.

    Columns that cells only span into do not count, since `colspan=99` just means "all the rest".
    """


class _Span(NamedTuple):
    """A table cell that spans rows, and the area it covers (`right` and `bottom` exclusive)."""

    cell: Element
    left: int
    right: int
    bottom: int


class _HiddenCells:
    """The hidden cells of a table, and the columns whose header cell is hidden.

    A hidden cell takes no room, as in a browser. But cells under a hidden header form a column.
    """

    def __init__(self, cells: set[Element], reference: GridRow) -> None:
        self.cells = cells
        self.places = {place for place, cell in enumerate(reference) if cell in cells}
        self.width = len(reference)

    def keeps_all_cells(self, cells: GridRow, from_above: GridRow) -> bool:
        """Return whether all cells of a table row get a column, including any hidden cells.

        That is so if nothing is hidden, or if the row is as wide as the header only when its hidden
        cells are counted.
        """
        if not self.places and self.cells.isdisjoint(cells):
            return True
        taken = [place for place, cell in enumerate(from_above) if cell is not None]
        widths = [(_span(c, "colspan", MAX_COLSPAN) or 1, c in self.cells) for c in cells if c]
        visible_width = sum(width for width, is_hidden in widths if not is_hidden)
        return (
            len(taken) + sum(width for width, _ in widths) == self.width
            and visible_width + len(self.places.union(taken)) != self.width
        )


def read_grid(part: Element, header: Grid | None = None) -> Grid:
    """Place the cells of a table, a row group or a row on a grid. If cells overlap, the first wins.

    If the table's header is in a separate table, `header` is its grid, which tells which hidden
    cells form columns.
    """
    rows, cells_by_row = _rows_and_cells(part)
    spanning = set(part.select("[colspan],[rowspan]"))
    slices = _row_groups(part, rows)
    ordered_rows = list(chain.from_iterable(rows[group] for group in slices))
    groups = [cells_by_row[group] for group in slices]
    grid = _build_grid(ordered_rows, groups, spanning, None)
    hidden = removed_cells(part, list(chain.from_iterable(cells_by_row)))
    if not hidden:
        return grid
    reference = _reference_line(header or grid)
    if header:
        hidden.update(cell for cell in reference if cell and style_of(cell).is_removed)
    return _build_grid(ordered_rows, groups, spanning, _HiddenCells(hidden, reference))


def _build_grid(
    rows: list[Element],
    groups: list[list[GridRow]],
    spanning: set[Element],
    hidden: _HiddenCells | None,
) -> Grid:
    if not spanning and not hidden:
        lines = list(chain.from_iterable(groups))
        return Grid(rows, lines, max(map(len, lines), default=0))
    slots_left = _MAX_EXTRA_SLOTS + sum(len(cells) for group in groups for cells in group)
    lines, width = [], 0
    for group in groups:
        for line, line_width in _lay_out(group, spanning, hidden):
            slots_left -= len(line)
            if slots_left < 0:
                raise _too_large()
            lines.append(line)
            if line_width > width:
                width = line_width
    return Grid(rows, lines, width)


def _reference_line(grid: Grid) -> GridRow:
    """Return the row that defines a table's columns: the header row with the most cells.

    If the table has no header, return its first row. Rows with only one cell are passed over.
    """
    top = list(zip(grid.rows, grid.lines[:_MAX_HEADER_ROWS], strict=False))
    top = [(row, line) for row, line in top if len(distinct_cells(line)) > 1] or top
    is_header = "thead > *, :not(:has(td)), :has(th + th)"
    if headers := [line for _, line in takewhile(lambda pair: pair[0].matches(is_header), top)]:
        return max(headers, key=lambda line: len(distinct_cells(line)))
    _, first_line = top[0]
    return first_line


def pad_lines(lines: list[GridRow], width: int) -> None:
    """Append None to each short row of a table's grid, until every row has `width` columns."""
    missing = width * len(lines) - sum(map(len, lines))
    if missing > _MAX_EXTRA_SLOTS:
        raise _too_large()
    if missing:
        for line in lines:
            line += [None] * (width - len(line))


def distinct_cells(line: GridRow) -> list[Element]:
    """Return the cells in one row of a table's grid. A cell that spans columns is listed once."""
    return [cell for cell in dict.fromkeys(line) if cell is not None]


def _rows_and_cells(part: Element) -> tuple[list[Element], list[GridRow]]:
    """Return the `tr` elements of a table and the cells of each, without those of nested tables."""
    # Rows and cells are searched at any depth: libxml2 and XML may leave a `form` between.
    if part.tag != "tr" and part.select_one("table, template, :scope tr tr") is None:
        rows = part.select("tr")
        return rows, cast(list[GridRow], [row.select("td, th") for row in rows])
    table = part.closest("table")
    rows = [part] if part.tag == "tr" else select_live(part, "tr")
    rows = [row for row in rows if row.closest("table") == table]
    return rows, [
        [cell for cell in select_live(row, "td, th") if cell.closest("tr") == row] for row in rows
    ]


def _row_groups(part: Element, rows: list[Element]) -> list[slice]:
    """Return a slice of `rows` for each row group of a table, in the order that a browser shows.

    The first `thead` comes first and every `tfoot` comes last, wherever they are written.
    """
    groups: list[Element | None] = []
    slices: list[slice] = []
    stop = 0
    for parent, members in groupby(rows, attrgetter("parent")):
        start, stop = stop, stop + len(list(members))
        group = parent.closest("thead, tbody, tfoot, table") if parent != part else part
        if groups and groups[-1] == group:
            start = slices.pop().start
        else:
            groups.append(group)
        slices.append(slice(start, stop))
    tags = [group.tag if group else "" for group in groups]
    head = tags.index("thead") if "thead" in tags else None
    # A `thead` below rows that have their own header starts a second part, and stays in place.
    if head and any(row.select_one("th + th") for row in rows[: slices[head].start]):
        head = None
    order = sorted(range(len(groups)), key=lambda index: (index != head, tags[index] == "tfoot"))
    return [slices[index] for index in order]


def _lay_out(
    group: list[GridRow], spanning: set[Element], hidden: _HiddenCells | None
) -> Iterator[tuple[GridRow, int]]:
    """Place the cells of one row group in columns, and yield each row of the grid with its width.

    The width counts the columns up to the one in which the row's last cell begins.
    """
    # This runs for every cell of a table with spans, so it is one loop with few calls.
    spans: list[_Span] = []
    from_above: GridRow = []  # The cells of earlier rows that reach down into this row.
    next_change = -1  # The next row in which `from_above` changes.
    for y, cells in enumerate(group):
        if y == next_change:
            spans = [span for span in spans if span.bottom > y]
            from_above = _line_of_spans(spans)
            next_change = min((span.bottom for span in spans), default=-1)
        hidden_cells: Container[Element | None] = ()
        hidden_places: Container[int] = ()
        if hidden and not hidden.keeps_all_cells(cells, from_above):
            hidden_cells, hidden_places = hidden.cells, hidden.places
        if not spans and not hidden_cells and spanning.isdisjoint(cells):
            yield cells, len(cells)
            continue
        line = from_above.copy()
        left, right = -1, 0
        for cell in cells:
            # Find the next free place. A visible cell also skips the hidden columns.
            start, is_visible = right, cell not in hidden_cells
            while (start < len(line) and line[start] is not None) or (
                is_visible and start in hidden_places
            ):
                start += 1
            if not is_visible and start not in hidden_places:
                continue
            left, right = start, start + 1
            # Extend the cell to the right and downward.
            if cell is not None and cell in spanning:
                right = left + (_span(cell, "colspan", MAX_COLSPAN) or 1)
                if right > _MAX_EXTRA_SLOTS + len(cells):
                    raise _too_large()
                if is_visible and hidden_places:
                    visible = (place for place in count(left) if place not in hidden_places)
                    right = next(islice(visible, right - left - 1, None)) + 1
                # `rowspan=0` means "to the end of the row group".
                height = _span(cell, "rowspan", _MAX_ROWSPAN) or len(group)
                if height > 1:
                    spans.append(_Span(cell, left, right, y + height))
                    next_change = y + 1
            # Write the cell into each of its places that is still free.
            if left < len(line):
                line[left:right] = [taken or cell for taken in line[left:right]]
            line += [None] * (left - len(line))
            line += [cell] * (right - len(line))
        yield line, left + 1


def _line_of_spans(spans: list[_Span]) -> GridRow:
    """Return a row of the grid that holds only the cells which reach down from earlier rows."""
    line: GridRow = [None] * max((span.right for span in spans), default=0)
    for cell, left, right, _ in reversed(spans):
        line[left:right] = [cell] * (right - left)
    return line


def _span(cell: Element, attribute: str, limit: int) -> int:
    """Return a cell's `colspan` or `rowspan`, at most `limit`, or 1 if it is missing or invalid.

    The value is read by the HTML standard's "rules for parsing non-negative integers".
    """
    found = _INTEGER.match(cell.attr(attribute) or "")
    if found is None or (found[1] == "-" and found[2]):
        return 1
    return min(int(found[2] or 0), limit)


def _too_large() -> InvalidValue:
    return InvalidValue(
        f"has a table whose spans and short rows add more than {_MAX_EXTRA_SLOTS:,} cells to its "
        "grid; read it with `each` and `select`"
    )
