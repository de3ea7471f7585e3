"""A table's cells on the grid that the HTML standard gives their spans."""

import re
from collections.abc import Container, Iterator
from itertools import chain, count, groupby, islice, takewhile
from operator import attrgetter
from typing import NamedTuple, cast

from turbohtml import Element

from html2rdf.dom.drawn import MAY_TAKE_NO_ROOM, select_live, takes_no_room
from html2rdf.errors import InvalidValue

MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
MAX_EXTRA_SLOTS = 10_000_000
ROW_GROUPS = ("thead", "tbody", "tfoot")
_MOST_HEADER_ROWS = 20

_INTEGER = re.compile(r"[ \t\n\f\r]*([+-]?)(?=[0-9])0*([0-9]{0,6})")

GridRow = list[Element | None]


class Grid(NamedTuple):
    """Rows in the order that a browser shows them. A line ends with its last cell."""

    rows: list[Element]
    lines: list[GridRow]
    width: int
    """Up to the last column in which a cell begins, since `colspan=99` only means "the rest"."""


class _Span(NamedTuple):
    cell: Element
    left: int
    right: int
    bottom: int


class _Hidden:
    """Hidden cells take no room in a browser. Those under a hidden header are a column still."""

    def __init__(self, cells: set[Element], model: GridRow) -> None:
        self.cells = cells
        self.places = {place for place, cell in enumerate(model) if cell in cells}
        self.width = len(model)

    def is_as_written(self, cells: GridRow, from_above: GridRow) -> bool:
        """Whether the row fits the header only when hidden cells are counted too."""
        if not self.places and self.cells.isdisjoint(cells):
            return True
        taken = [place for place, cell in enumerate(from_above) if cell is not None]
        widths = [(_span(c, "colspan", MAX_COLSPAN) or 1, c in self.cells) for c in cells if c]
        drawn = sum(width for width, is_hidden in widths if not is_hidden)
        return (
            len(taken) + sum(width for width, _ in widths) == self.width
            and drawn + len(self.places.union(taken)) != self.width
        )


def read_grid(part: Element, header: Grid | None = None) -> Grid:
    """Lay out a table, one of its row groups, or one row. Of overlapping cells, the first wins.

    A `header` that stands in another table says which hidden cells are columns.
    """
    rows, own_cells = _rows_and_cells(part)
    special = part.select(f"[colspan],[rowspan],:is(td,th):is({MAY_TAKE_NO_ROOM})")
    spanning = {cell for cell in special if cell.matches("[colspan],[rowspan]")}
    groups = _row_groups(part, rows)
    shown = list(chain.from_iterable(rows[group] for group in groups))
    cells = [own_cells[group] for group in groups]
    grid = _grid(shown, cells, spanning, None)
    if hidden := {
        cell for cell in special if cell.matches(MAY_TAKE_NO_ROOM) and takes_no_room(cell)
    }:
        model = _model_line(header or grid)
        hidden.update(cell for cell in model if header and cell and takes_no_room(cell))
        return _grid(shown, cells, spanning, _Hidden(hidden, model))
    return grid


def _grid(
    rows: list[Element], groups: list[list[GridRow]], spanning: set[Element], hidden: _Hidden | None
) -> Grid:
    if not spanning and not hidden:
        lines = list(chain.from_iterable(groups))
        return Grid(rows, lines, max(map(len, lines), default=0))
    spare = MAX_EXTRA_SLOTS + sum(len(cells) for group in groups for cells in group)
    lines, width = [], 0
    for group in groups:
        for line, reach in _lay_out(group, spanning, hidden):
            spare -= len(line)
            if spare < 0:
                raise _too_large()
            lines.append(line)
            if reach > width:
                width = reach
    return Grid(rows, lines, width)


def _model_line(grid: Grid) -> GridRow:
    """The line that says which columns there are: the header's finest, else the first."""
    top = list(zip(grid.rows, grid.lines[:_MOST_HEADER_ROWS], strict=False))
    top = [(row, line) for row, line in top if len(distinct(line)) > 1] or top
    is_header = "thead > *, :not(:has(td)), :has(th + th)"
    headers = [line for _, line in takewhile(lambda pair: pair[0].matches(is_header), top)]
    return max(headers, key=lambda line: len(distinct(line))) if headers else top[0][1]


def pad(lines: list[GridRow], width: int) -> None:
    """Fill short lines up with None."""
    missing = width * len(lines) - sum(map(len, lines))
    if missing > MAX_EXTRA_SLOTS:
        raise _too_large()
    if missing:
        for line in lines:
            line += [None] * (width - len(line))


def distinct(line: GridRow) -> list[Element]:
    """The cells of a line, each once."""
    return [cell for cell in dict.fromkeys(line) if cell is not None]


def _rows_and_cells(part: Element) -> tuple[list[Element], list[GridRow]]:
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
    """The first `thead` comes first and every `tfoot` last, wherever they are written."""
    runs: list[tuple[Element | None, int, int]] = []
    stop = 0
    for parent, members in groupby(rows, attrgetter("parent")):
        start, stop = stop, stop + len(list(members))
        group = parent.closest("thead, tbody, tfoot, table") if parent != part else part
        if runs and runs[-1][0] == group:
            start = runs.pop()[1]
        runs.append((group, start, stop))
    tags = [group.tag if group else "" for group, _, _ in runs]
    head = tags.index("thead") if "thead" in tags else None
    # A `thead` below rows with a header of their own starts a second part, and stays in place.
    if head and any(row.select_one("th + th") for row in rows[: runs[head][1]]):
        head = None
    order = sorted(range(len(runs)), key=lambda run: (run != head, tags[run] == "tfoot"))
    return [slice(*runs[run][1:]) for run in order]


def _lay_out(
    group: list[GridRow], spanning: set[Element], hidden: _Hidden | None
) -> Iterator[tuple[GridRow, int]]:
    """Give each row's line, and the number of columns up to where its last cell begins."""
    spans: list[_Span] = []
    from_above: GridRow = []
    next_change = -1
    for y, cells in enumerate(group):
        if y == next_change:
            spans = [span for span in spans if span.bottom > y]
            from_above = _line_of(spans)
            next_change = min((span.bottom for span in spans), default=-1)
        undrawn: Container[Element | None] = ()
        passed: Container[int] = ()
        if hidden and not hidden.is_as_written(cells, from_above):
            undrawn, passed = hidden.cells, hidden.places
        if not spans and not undrawn and spanning.isdisjoint(cells):
            yield cells, len(cells)
            continue
        line = from_above.copy()
        left, right = -1, 0
        for cell in cells:
            start, is_drawn = right, cell not in undrawn
            while (start < len(line) and line[start] is not None) or (is_drawn and start in passed):
                start += 1
            if not is_drawn and start not in passed:
                continue
            left, right = start, start + 1
            if cell is not None and cell in spanning:
                right = left + (_span(cell, "colspan", MAX_COLSPAN) or 1)
                if right > MAX_EXTRA_SLOTS + len(cells):
                    raise _too_large()
                if is_drawn and passed:
                    drawn = (place for place in count(left) if place not in passed)
                    right = next(islice(drawn, right - left - 1, None)) + 1
                height = _span(cell, "rowspan", MAX_ROWSPAN) or len(group)
                if height > 1:
                    spans.append(_Span(cell, left, right, y + height))
                    next_change = y + 1
            if left < len(line):
                line[left:right] = [taken or cell for taken in line[left:right]]
            line += [None] * (left - len(line))
            line += [cell] * (right - len(line))
        yield line, left + 1


def _line_of(spans: list[_Span]) -> GridRow:
    line: GridRow = [None] * max((span.right for span in spans), default=0)
    for cell, left, right, _ in reversed(spans):
        line[left:right] = [cell] * (right - left)
    return line


def _span(cell: Element, attribute: str, cap: int) -> int:
    """The standard's "rules for parsing non-negative integers"; 1 where they fail."""
    found = _INTEGER.match(cell.attr(attribute) or "")
    if found is None or (found[1] == "-" and found[2]):
        return 1
    return min(int(found[2] or 0), cap)


def _too_large() -> InvalidValue:
    return InvalidValue(
        f"has a table whose spans and short rows add more than {MAX_EXTRA_SLOTS:,} cells to its "
        "grid; read it with `each` and `select`"
    )
