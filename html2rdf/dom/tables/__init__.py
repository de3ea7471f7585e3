"""Tables as people write them: their data rows, and their columns by name."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from turbohtml import Element, Node

from html2rdf.dom.tables.body import Body
from html2rdf.dom.tables.columns import Column, columns_under, describe, find_columns, parts_of
from html2rdf.dom.tables.grid import ROW_GROUPS, Line, pad, read_grid, select_shown
from html2rdf.dom.tables.headers import find_head
from html2rdf.errors import Misfit, quoted

ColumnKey = str | int | tuple[str, ...]
"""A header's text, a 0-based position (negative from the end), or a path through header levels."""


class Table:
    """The `tr` of each data row in `rows`, and its cells in `cells`, with None in short rows.

    `notes` holds the rows that are neither header nor data: a heading or remark across the
    table, and whatever stands above the header.
    """

    def __init__(self, element: Element, paths: Sequence[Sequence[str]]) -> None:
        grid = read_grid(element)
        head = find_head(grid, paths)
        lines = [row.line for row in head.rows]
        # A title row often repeats a column's name, so it is searched only if no header fits.
        self._titled = columns_under(lines)
        levels = [row.line for row in head.rows if not row.is_title]
        self._columns = columns_under(levels) if 0 < len(levels) < len(lines) else self._titled
        body = Body(element, grid, head, self._columns)
        self._renamed = body.renamed
        self._end = grid.width
        self._width = max(grid.width, max(map(len, levels + body.lines), default=0))
        pad(body.lines, self._width)
        self.rows: list[Element] = body.rows
        self.cells: list[Line] = body.lines
        self.notes: list[Element] = head.notes + body.notes

    def columns(self, key: ColumnKey) -> list[range]:
        """Each column that the key names, left to right, as the grid columns that it covers.

        Several ranges mean that the key is ambiguous. One wide range is one column to a reader:
        a header cell that spans several, under which no row has more than one text.
        """
        if isinstance(key, int):
            return [self._at(key)]
        return [range(c.places.start, min(c.places.stop, self._width)) for c in self._named(key)]

    def has(self, key: ColumnKey) -> bool:
        if isinstance(key, int):
            return -self._end <= key < self._width
        return bool(self._find(_path(key)))

    def headers(self, key: str | tuple[str, ...]) -> list[str]:
        """The quoted header or path of each of `columns(key)`, for a message."""
        return [str(column) for column in self._named(key)]

    def rows_in(self, element: Node) -> Sequence[int]:
        """The indexes of the data rows that an element given to `tables_in` stands for."""
        if isinstance(element, Element) and element.tag in ("tr", *ROW_GROUPS):
            rows = [element] if element.tag == "tr" else element.select("tr")
            return [self._indexes[row] for row in rows if row in self._indexes]
        return range(len(self.rows))

    @cached_property
    def _indexes(self) -> dict[Element, int]:
        return {row: index for index, row in enumerate(self.rows)}

    def _at(self, position: int) -> range:
        place = position + self._end if position < 0 else position
        if not 0 <= place < self._width:
            raise Misfit(f"is not a column of this table, which has {self._end}, counted from 0")
        return range(place, place + 1)

    def _find(self, path: Sequence[str]) -> list[Column]:
        return find_columns(self._columns, path) or find_columns(self._titled, path)

    def _named(self, key: str | tuple[str, ...]) -> list[Column]:
        path = _path(key)
        found = self._find(path)
        if not found:
            raise Misfit(f"is not a column of this table, {self._what_there_is(path)}")
        for column in found:
            if renamed := [place for place in column.places if place in self._renamed]:
                raise Misfit(
                    f"is headed {quoted(self._renamed[renamed[0]], 40)} further down the table; "
                    f"to read it all the same, give its position: `column: {renamed[0]}`"
                )
        return [part for column in found for part in parts_of(column, self.cells)]

    def _what_there_is(self, path: Sequence[str]) -> str:
        if self._columns:
            return f"whose headers are {describe(self._columns, path)}"
        if first := columns_under(self.cells[:1]):
            return f"which has no header; its first row is {describe(first, path)}"
        return "which has no header; give the column's position"


def read_table(table: Element, wanted: Sequence[ColumnKey]) -> Table:
    """Read a table. `wanted` holds every column to be asked for, which may mark a `td` header.

    Raises Misfit if spans make the grid too large.
    """
    return Table(table, [_path(key) for key in wanted if not isinstance(key, int)])


def tables_in(element: Node) -> list[Element]:
    """The table itself, the table of a row or row group, or else the outermost tables within."""
    if isinstance(element, Element) and element.tag in ("table", "tr", *ROW_GROUPS):
        table = element.closest("table")
        return [table] if table else []
    around = element.closest("table")
    tables = select_shown(element, "table")
    return [table for table in tables if table.parent and table.parent.closest("table") == around]


def unmeant_tables(tables: Mapping[Element, Table], wanted: Sequence[ColumnKey]) -> set[Element]:
    """Of nested tables, those with none of the wanted headers, where another has some.

    `table` also matches the layout around the table that is meant, and the tables in its cells.
    """
    names = [key for key in wanted if not isinstance(key, int)]
    meant = {element for element, table in tables.items() if any(map(table.has, names))}
    if len(meant) in (0, len(tables)):
        return set()
    around = {outer for element in meant for outer in element.ancestors}
    return {
        element
        for element in tables.keys() - meant
        if element in around or not meant.isdisjoint(element.ancestors)
    }


def _path(key: str | tuple[str, ...]) -> tuple[str, ...]:
    return (key,) if isinstance(key, str) else key
