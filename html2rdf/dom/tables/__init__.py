"""Tables as people write them: their data rows, and their columns by name."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from turbohtml import Element, Node, Text

from html2rdf.dom.drawn import select_live
from html2rdf.dom.tables import aria
from html2rdf.dom.tables.body import Body
from html2rdf.dom.tables.columns import Column, columns_under, describe, find_columns, parts_of
from html2rdf.dom.tables.grid import ROW_GROUPS, Grid, GridRow, pad, read_grid
from html2rdf.dom.tables.headers import Head, find_head, is_textless
from html2rdf.dom.text import is_data
from html2rdf.errors import InvalidValue, quoted

ColumnKey = str | int | tuple[str, ...]
"""A header's text, a 0-based position (negative from the end), or a path through header levels."""
_TABLE = f"table,{aria.TABLE}"
_ROW = f"tr,{aria.ROW}"
_PART = ",".join([_ROW, *ROW_GROUPS, f"{aria.ROW_GROUP}:has({aria.ROW})"])
_MOST_HEADER_ROWS = 10


class Table:
    """The `tr` of each data row in `rows`, and its cells in `cells`, with None in short rows.

    `notes` holds the rows that are neither header nor data: a heading or remark across the
    table, and whatever stands above the header.
    """

    def __init__(self, element: Element, paths: Sequence[Sequence[str]]) -> None:
        own: dict[Element, Element] | None = None
        if aria.is_aria_table(element):
            element, own = aria.stand_in(element)
        grid = read_grid(element)
        head = find_head(grid, paths)
        if not head.rows and (joined := _with_header_before(element, paths)):
            grid, head = joined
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
        self.cells: list[GridRow] = body.lines
        self.notes: list[Element] = head.notes + body.notes
        self._own = own or {}
        if own is not None:
            self.rows = [own[row] for row in self.rows]
            self.cells = [[cell and own.get(cell) for cell in line] for line in self.cells]
            self.notes = [own[row] for row in self.notes]

    @cached_property
    def paths(self) -> list[list[Element]]:
        """For each column of the grid, its header cells from the top down, without titles."""
        paths: list[list[Element]] = [[] for _ in range(self._width)]
        for column in self._columns:
            cells = [self._own.get(name.cell, name.cell) for name in column.path]
            for place in column.places[: self._width - column.places.start]:
                paths[place] = cells
        return paths

    def columns(self, key: ColumnKey) -> list[range]:
        """Each column that the key names, left to right, as the grid columns that it covers.

        Several ranges mean that the key is ambiguous. One wide range is one column to a reader:
        a header cell that spans several, under which no row has more than one text.
        """
        if isinstance(key, int):
            return [self._at(key)]
        return self._places(self._named(key))

    def columns_where(self, fits: Callable[[str], object]) -> list[range]:
        """As `columns`, for each with a header whose text fits, with or without its footnotes."""
        names = [name for column in self._columns for name in column.path]
        fitting = {name for name in names if any(map(fits, [name.text, *name.keys - {name.key}]))}
        found = [column for column in self._columns if not fitting.isdisjoint(column.path)]
        if not found:
            remedy = "" if self._columns else "; if that is its header, name one with `column`"
            raise InvalidValue(f"is in no header of this table, {self._what_there_is(())}{remedy}")
        return self._places(self._parts(found))

    def has(self, key: ColumnKey) -> bool:
        if isinstance(key, int):
            return -self._end <= key < self._width
        return bool(self._find(_path(key)))

    def headers(self, key: str | tuple[str, ...]) -> list[str]:
        """The quoted header or path of each of `columns(key)`, for a message."""
        return [str(column) for column in self._named(key)]

    def rows_in(self, element: Node) -> Sequence[int]:
        """The indexes of the data rows that an element given to `tables_in` stands for."""
        if isinstance(element, Element) and element.matches(_PART):
            rows = [element] if element.matches(_ROW) else element.select(_ROW)
            return [self._indexes[row] for row in rows if row in self._indexes]
        return range(len(self.rows))

    @cached_property
    def _indexes(self) -> dict[Element, int]:
        return {row: index for index, row in enumerate(self.rows)}

    def _at(self, position: int) -> range:
        place = position + self._end if position < 0 else position
        if not 0 <= place < self._width:
            raise InvalidValue(
                f"is not a column of this table, which has {self._end}, counted from 0"
            )
        return range(place, place + 1)

    def _find(self, path: Sequence[str]) -> list[Column]:
        return find_columns(self._columns, path) or find_columns(self._titled, path)

    def _named(self, key: str | tuple[str, ...]) -> list[Column]:
        path = _path(key)
        found = self._find(path)
        if not found:
            raise InvalidValue(f"is not a column of this table, {self._what_there_is(path)}")
        return self._parts(found)

    def _places(self, columns: list[Column]) -> list[range]:
        return [range(c.places.start, min(c.places.stop, self._width)) for c in columns]

    def _parts(self, found: list[Column]) -> list[Column]:
        for column in found:
            if renamed := [place for place in column.places if place in self._renamed]:
                raise InvalidValue(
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

    Raises InvalidValue if spans make the grid too large.
    """
    return Table(table, [_path(key) for key in wanted if not isinstance(key, int)])


def tables_in(element: Node) -> list[Element]:
    """The table itself, the table of a row or row group, or else the outermost tables within."""
    if element.matches(_PART) or _is_table(element):
        table = _table_at(element)
        return [table] if table else []
    around = _table_at(element)
    tables = filter(_is_table, select_live(element, _TABLE))
    return [table for table in tables if _table_at(table.parent) == around]


def _is_table(node: Node) -> bool:
    return node.matches("table") or aria.is_aria_table(node)


def _table_at(node: Node | None) -> Element | None:
    table = node.closest(_TABLE) if node else None
    return table if table is None or _is_table(table) else _table_at(table.parent)


def _with_header_before(table: Element, paths: Sequence[Sequence[str]]) -> tuple[Grid, Head] | None:
    """A scrolling grid has its header in one table, and its rows in the next."""
    before = (n for n in islice(table.preceding, 500) if type(n) is Text and n.data.strip())
    text = next((node for node in before if not is_data(node.parent)), None)
    other = text and text.parent and text.parent.closest("table")
    if not other or other in table.ancestors or len(other.select("tr")) > _MOST_HEADER_ROWS:
        return None
    top = read_grid(other)
    head = find_head(top, paths)
    if not head.rows or head.rows[-1].below() or head.rows[-1].is_title:
        return None
    body = read_grid(table, top)
    # The header may have one more cell, an empty one above the scroll bar.
    has_gutter = all(is_textless(c) for row in head.rows for c in row.line[body.width :] if c)
    if top.width != body.width and not (top.width == body.width + 1 and has_gutter):
        return None
    return Grid(top.rows + body.rows, top.lines + body.lines, body.width), head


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
