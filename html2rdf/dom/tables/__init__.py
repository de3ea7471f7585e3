"""Reads HTML tables as people write them: finds the data rows, and the columns by their headers."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from turbohtml import Element, Node, Text

from html2rdf.dom.tables import aria
from html2rdf.dom.tables.body import TableBody
from html2rdf.dom.tables.columns import (
    NamedColumn,
    columns_under,
    describe_headers,
    find_columns,
    split_column,
)
from html2rdf.dom.tables.grid import ROW_GROUPS, Grid, GridRow, pad_lines, read_grid
from html2rdf.dom.tables.headers import TableHead, find_head, is_textless
from html2rdf.dom.text import is_data
from html2rdf.dom.visibility import select_live
from html2rdf.errors import InvalidValue, quoted

ColumnKey = str | int | tuple[str, ...]
"""The way a pipeline names a table's column: by a header's text, by position, or by a header path.

A position counts from 0, or from the end if negative. A path has one text for each level of a
header with several rows, such as `("2024", "Sales")`.
"""
_TABLE = f"table,{aria.ARIA_TABLE}"
_ROW = f"tr,{aria.ARIA_ROW}"
_ROW_OR_GROUP = ",".join([_ROW, *ROW_GROUPS, f"{aria.ARIA_ROW_GROUP}:has({aria.ARIA_ROW})"])
# These two limit the search for a header that is in a separate table, before the data.
_MAX_SEPARATE_HEADER_ROWS = 10
_MAX_NODES_AFTER_HEADER = 500


class Table:
    """An HTML or ARIA table that has been read: its data rows, their cells, and its columns."""

    def __init__(self, element: Element, paths: Sequence[Sequence[str]]) -> None:
        originals: dict[Element, Element] | None = None
        if aria.is_aria_table(element):
            element, originals = aria.to_html_table(element)
        grid = read_grid(element)
        head = find_head(grid, paths)
        if not head.rows and (combined := _with_separate_header(element, paths)):
            grid, head = combined
        head_lines = [row.line for row in head.rows]
        # A title row often repeats a column's name, so it is searched only if no header matches.
        self._columns_with_titles = self._columns = columns_under(head_lines)
        levels = [row.line for row in head.rows if not row.is_title]
        if 0 < len(levels) < len(head_lines):
            self._columns = columns_under(levels)
        body = TableBody(element, grid, head, self._columns)
        self._renamed = body.renamed
        self._column_count = grid.width
        # A cell with `colspan` may reach past the last column in which a cell begins.
        self._width = max(grid.width, max(map(len, levels + body.lines), default=0))
        pad_lines(body.lines, self._width)
        self.rows: list[Element] = body.rows
        """The `tr` element of each data row of the table."""
        self.cells: list[GridRow] = body.lines
        """For each data row of the table, the cell in each column, or None if a cell is missing."""
        self.notes: list[Element] = head.notes + body.notes
        """The table's rows that are neither header nor data.

        These are headings and remarks that span the table, and the rows above the header.
        """
        self._originals = originals or {}
        if originals is not None:
            self.rows = [originals[row] for row in self.rows]
            self.cells = [[cell and originals.get(cell) for cell in line] for line in self.cells]
            self.notes = [originals[row] for row in self.notes]

    @cached_property
    def paths(self) -> list[list[Element]]:
        """For each column of the table, its header cells from top to bottom, without title rows."""
        paths: list[list[Element]] = [[] for _ in range(self._width)]
        for column in self._columns:
            cells = [self._originals.get(name.cell, name.cell) for name in column.path]
            for place in column.places[: self._width - column.places.start]:
                paths[place] = cells
        return paths

    def columns(self, key: ColumnKey) -> list[range]:
        """Return a range of column positions for each column that `key` names, from left to right.

        Several ranges mean that the key is ambiguous. A wide range is one header cell that spans
        several positions, under which no row has more than one text. Raise InvalidValue if the
        table has no such column.
        """
        if isinstance(key, int):
            return [self._range_at(key)]
        return self._ranges(self._columns_named(key))

    def columns_where(self, fits: Callable[[str], object]) -> list[range]:
        """Return a range of positions for each column that has a header whose text passes `fits`.

        Each header is tried with and without its footnote marks. Raise InvalidValue if none passes.
        """
        names = [name for column in self._columns for name in column.path]
        fitting = {name for name in names if any(map(fits, [name.text, *name.keys - {name.key}]))}
        found = [column for column in self._columns if not fitting.isdisjoint(column.path)]
        if not found:
            remedy = "" if self._columns else "; if that is its header, name one with `column`"
            raise InvalidValue(f"is in no header of this table, {self._describe(())}{remedy}")
        return self._ranges(self._check_and_split(found))

    def has(self, key: ColumnKey) -> bool:
        """Return whether the table has a column with the given header, header path or position."""
        if isinstance(key, int):
            return -self._column_count <= key < self._width
        return bool(self._find(_as_path(key)))

    def headers(self, key: str | tuple[str, ...]) -> list[str]:
        """Return the header of each column that `key` names, in quotes, for use in a message."""
        return [str(column) for column in self._columns_named(key)]

    def rows_in(self, element: Node) -> Sequence[int]:
        """Return the indexes of the table's data rows that belong to an element.

        For a `tr`, that is the row itself. For a row group such as `tbody`, it is the rows in the
        group. For any other element, it is all the rows.
        """
        if isinstance(element, Element) and element.matches(_ROW_OR_GROUP):
            rows = [element] if element.matches(_ROW) else element.select(_ROW)
            return [self._indexes[row] for row in rows if row in self._indexes]
        return range(len(self.rows))

    @cached_property
    def _indexes(self) -> dict[Element, int]:
        return {row: index for index, row in enumerate(self.rows)}

    def _range_at(self, position: int) -> range:
        place = position + self._column_count if position < 0 else position
        if not 0 <= place < self._width:
            raise InvalidValue(
                f"is not a column of this table, which has {self._column_count}, counted from 0"
            )
        return range(place, place + 1)

    def _find(self, path: Sequence[str]) -> list[NamedColumn]:
        return find_columns(self._columns, path) or find_columns(self._columns_with_titles, path)

    def _columns_named(self, key: str | tuple[str, ...]) -> list[NamedColumn]:
        path = _as_path(key)
        found = self._find(path)
        if not found:
            raise InvalidValue(f"is not a column of this table, {self._describe(path)}")
        return self._check_and_split(found)

    def _ranges(self, columns: list[NamedColumn]) -> list[range]:
        return [range(c.places.start, min(c.places.stop, self._width)) for c in columns]

    def _check_and_split(self, columns: list[NamedColumn]) -> list[NamedColumn]:
        """Return the table's columns, after splitting each that has several values in one data row.

        That can happen under a header cell with `colspan`. Raise InvalidValue if a second header,
        further down the table, gives a column another name.
        """
        for column in columns:
            if renamed := [place for place in column.places if place in self._renamed]:
                raise InvalidValue(
                    f"is headed {quoted(self._renamed[renamed[0]], 40)} further down the table; "
                    f"to read it all the same, give its position: `column: {renamed[0]}`"
                )
        return [part for column in columns for part in split_column(column, self.cells)]

    def _describe(self, path: Sequence[str]) -> str:
        """Return the end of the message for a missing column, which lists the real headers."""
        if self._columns:
            return f"whose headers are {describe_headers(self._columns, path)}"
        if first := columns_under(self.cells[:1]):
            return f"which has no header; its first row is {describe_headers(first, path)}"
        return "which has no header; give the column's position"


def read_table(table: Element, wanted: Sequence[ColumnKey]) -> Table:
    """Read a table's header and data rows. Raise InvalidValue if spans make its grid too large.

    `wanted` lists the columns that will be asked for. A row of `td` cells that has one of those
    names can be the header.
    """
    return Table(table, [_as_path(key) for key in wanted if not isinstance(key, int)])


def tables_in(element: Node) -> list[Element]:
    """Return the tables that an element refers to.

    A table, a row or a row group refers to its own table. Any other element refers to the outermost
    tables inside it.
    """
    if element.matches(_ROW_OR_GROUP) or _is_table(element):
        table = _closest_table(element)
        return [table] if table else []
    around = _closest_table(element)
    tables = filter(_is_table, select_live(element, _TABLE))
    return [table for table in tables if _closest_table(table.parent) == around]


def _is_table(node: Node) -> bool:
    return node.matches("table") or aria.is_aria_table(node)


def _closest_table(node: Node | None) -> Element | None:
    table = node.closest(_TABLE) if node else None
    return table if table is None or _is_table(table) else _closest_table(table.parent)


def _with_separate_header(
    table: Element, paths: Sequence[Sequence[str]]
) -> tuple[Grid, TableHead] | None:
    """Combine a table that has no header with a header-only table just before it, if there is one.

    Scrolling grids are built that way. Return the combined grid and its header, or None.
    """
    other = _table_just_before(table)
    if other is None or len(other.select("tr")) > _MAX_SEPARATE_HEADER_ROWS:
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


def _table_just_before(table: Element) -> Element | None:
    """Return the table that holds the last text before `table`, unless it also holds `table`."""
    for node in islice(table.preceding, _MAX_NODES_AFTER_HEADER):
        if type(node) is Text and node.data.strip() and not is_data(node.parent):
            other = node.parent.closest("table") if node.parent else None
            return other if other and other not in table.ancestors else None
    return None


def tables_to_ignore(tables: Mapping[Element, Table], wanted: Sequence[ColumnKey]) -> set[Element]:
    """Return the matched tables that only surround the intended table, or are nested in its cells.

    A table is intended if it has a header that `wanted` names. The selector `table` also matches
    the others, such as a table that lays out the page.
    """
    names = [key for key in wanted if not isinstance(key, int)]
    intended = {element for element, table in tables.items() if any(map(table.has, names))}
    if len(intended) in (0, len(tables)):
        return set()
    around = {outer for element in intended for outer in element.ancestors}
    return {
        element
        for element in tables.keys() - intended
        if element in around or not intended.isdisjoint(element.ancestors)
    }


def _as_path(key: str | tuple[str, ...]) -> tuple[str, ...]:
    return (key,) if isinstance(key, str) else key
