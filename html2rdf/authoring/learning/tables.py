"""Telling a table of data from a table for layout, and naming its columns for the `column` key."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.weights import TableThreshold
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.columns import columns_under
from html2rdf.dom.tables.grid import GridRow, read_grid
from html2rdf.dom.tables.headers import find_head, starts_with_number
from html2rdf.dom.visible_text import visible_text
from html2rdf.errors import InvalidValue

MOST_COLUMNS = 40
"""The largest number of a table's columns that `suggest` writes rules for without examples."""

_MAX_COLUMNS_NAMED = MOST_COLUMNS * 2
_MAX_ROWS_EXAMINED = 6


class Heading(NamedTuple):
    """The header of one column of a data table."""

    key: str | int | list[str]
    """The value for a rule's `column` key: the header's text, a path of headers, or a position."""
    words: str
    """The text of the column's header, from which a predicate is made."""
    place: int
    """The position of the column in its table, counted from 0."""


class DataTable(NamedTuple):
    """An HTML table that holds data, with its cells and the headers of its columns."""

    area: Area
    table: Table
    headings: list[Heading]


def data_table(element: Element, page: Area) -> DataTable | None:
    """Read a `table` element as data, or return None unless it has headers and several rows."""
    found = headed_table(element, page)
    return found if found and len(found.table.rows) > 1 else None


def headed_table(element: Element, page: Area) -> DataTable | None:
    """Read a `table` element as data, however few rows it has, or return None without headers."""
    if (headed_table, element) not in page.tree.memo:
        page.tree.memo[headed_table, element] = _read_data_table(element, page)
    found: DataTable | None = page.tree.memo[headed_table, element]
    return found


def heading_of(element: Element, row: Area) -> tuple[Heading, Element] | None:
    """Return the column header and the cell for an element in a data table's row, or None."""
    table_element = row.node.closest("table")
    if table_element is None or (found := headed_table(table_element, row)) is None:
        return None
    lineage = {element, *element.ancestors}
    for position in found.table.rows_in(row.node):
        cells = found.table.cells[position]
        for heading in found.headings:
            if (cell := cells[heading.place]) is not None and cell in lineage:
                return heading, cell
    return None


def cells_of(row: Node, tree: Tree) -> GridRow:
    """Return the cell in each column of a table row, with spans, or [] for any other node."""
    if type(row) is not Element or row.tag != "tr" or (table := row.closest("table")) is None:
        return []
    if (cells_of, table) not in tree.memo:
        tree.memo[cells_of, table] = {}
        with suppress(InvalidValue):
            grid = read_grid(table)
            tree.memo[cells_of, table] = dict(zip(grid.rows, grid.lines, strict=True))
    cells: GridRow = tree.memo[cells_of, table].get(row, [])
    return cells


def is_data_row(row: Area) -> bool:
    """Return whether an element is a table row that `rows` would read: no header, and no note."""
    if not cells_of(*row) or (table := row.node.closest("table")) is None:
        return False
    if (is_data_row, table) not in row.tree.memo:
        row.tree.memo[is_data_row, table] = set(read_table(table, []).rows)
    return row.node in row.tree.memo[is_data_row, table]


def _read_data_table(element: Element, page: Area) -> DataTable | None:
    if element.attr("role") == "presentation":
        return None
    if len(element.select("table")) > TableThreshold.MAX_NESTED_TABLES:
        return None
    try:
        grid = read_grid(element)
        head = find_head(grid, [])
        if not head.rows:
            head = find_head(grid, [[text] for text in _plain_header(grid.lines) if text])
        columns = columns_under([row.line for row in head.rows if not row.is_title])
        if len(columns) < TableThreshold.MIN_COLUMNS:
            return None
        table = read_table(element, [column.path[-1].text for column in columns])
    except InvalidValue:
        return None
    headings = [
        _make_heading(table, [name.text for name in column.path], column.places.start)
        for column in columns[:_MAX_COLUMNS_NAMED]
    ]
    # A first column with no header holds the labels of the rows.
    if columns[0].places.start == 1:
        headings.insert(0, Heading(0, "label", 0))
    return DataTable(Area(element, page.tree), table, headings)


def _make_heading(table: Table, path: list[str], position: int) -> Heading:
    """Name a column by its header if that is unique, else by its path of headers or position."""
    if _names_one_column(table, path[-1]):
        return Heading(path[-1], path[-1], position)
    key = path if _names_one_column(table, tuple(path)) else position
    return Heading(key, " ".join(path), position)


def _names_one_column(table: Table, key: str | tuple[str, ...]) -> bool:
    try:
        return len(table.columns(key)) == 1
    except InvalidValue:
        return False


def _plain_header(rows: Sequence[Sequence[Element | None]]) -> list[str]:
    """Return the texts of a table's first row of `td` cells if it is really a header, or else [].

    The row is a header if it is bold and the next is not, or if it has words above numbers.
    """
    texts = [
        [visible_text(cell) if cell else "" for cell in row] for row in rows[:_MAX_ROWS_EXAMINED]
    ]
    if len(texts) < TableThreshold.MIN_ROWS_FOR_PLAIN_HEADER:
        return []
    header = texts[0]
    # The corner above a column of row numbers is often empty.
    if not all(header[1:]) or any(map(starts_with_number, header)):
        return []
    if _is_bold(rows[0]) and not _is_bold(rows[1]):
        return header
    has_numbers = any(
        all(map(starts_with_number, column))
        or (not _has_digit(name) and all(map(_has_digit, column)))
        for name, *column in zip(*texts, strict=False)
    )
    is_wide = len(header) >= TableThreshold.MIN_COLUMNS_FOR_UNMARKED_HEADER
    return header if has_numbers and is_wide else []


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_bold(row: Sequence[Element | None]) -> bool:
    return all(cell and cell.select_one("b, strong") for cell in row)
