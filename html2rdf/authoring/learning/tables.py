"""Telling a table of data from one of layout, and what `column` may call its columns."""

from collections.abc import Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.dom import Element
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.columns import columns_under
from html2rdf.dom.tables.grid import read_grid
from html2rdf.dom.tables.headers import find_head, is_figure
from html2rdf.dom.text import visible_text
from html2rdf.errors import InvalidValue

MOST_COLUMNS = 40


class Heading(NamedTuple):
    key: str | int | list[str]
    """What `column` calls it."""
    words: str
    place: int


class DataTable(NamedTuple):
    area: Area
    table: Table
    headings: list[Heading]


def data_table(element: Element, page: Area) -> DataTable | None:
    """The table, if it has headers and several rows."""
    if (data_table, element) not in page.tree.memo:
        page.tree.memo[data_table, element] = _read(element, page)
    found: DataTable | None = page.tree.memo[data_table, element]
    return found


def heading_of(element: Element, row: Area) -> tuple[Heading, Element] | None:
    """The heading of the column that an element of a row is in, and its cell."""
    around = row.node.closest("table")
    if around is None or (found := data_table(around, row)) is None:
        return None
    lineage = {element, *element.ancestors}
    for line in (found.table.cells[place] for place in found.table.rows_in(row.node)):
        for heading in found.headings:
            if (cell := line[heading.place]) is not None and cell in lineage:
                return heading, cell
    return None


def _read(element: Element, page: Area) -> DataTable | None:
    if element.attr("role") == "presentation" or len(element.select("table")) > 2:
        return None
    try:
        grid = read_grid(element)
        head = find_head(grid, [])
        if not head.rows:
            head = find_head(grid, [[text] for text in _plain_header(grid.lines)])
        columns = columns_under([row.line for row in head.rows if not row.is_title])
        if len(columns) < 2:
            return None
        table = read_table(element, [column.path[-1].text for column in columns])
    except InvalidValue:
        return None
    headings = []
    for column in columns[: MOST_COLUMNS * 2]:
        path, place = [name.text for name in column.path], column.places.start
        if _names_one(table, path[-1]):
            headings.append(Heading(path[-1], path[-1], place))
        else:
            key = path if _names_one(table, tuple(path)) else place
            headings.append(Heading(key, " ".join(path), place))
    if columns[0].places.start == 1:
        headings.insert(0, Heading(0, "label", 0))
    return DataTable(Area(element, page.tree), table, headings) if len(table.rows) > 1 else None


def _names_one(table: Table, key: str | tuple[str, ...]) -> bool:
    try:
        return len(table.columns(key)) == 1
    except InvalidValue:
        return False


def _plain_header(lines: Sequence[Sequence[Element | None]]) -> list[str]:
    """A first row of `td` is a header if it is bold, or has words above a column of figures."""
    texts = [[visible_text(cell) if cell else "" for cell in line] for line in lines[:6]]
    if len(texts) < 3 or not all(text and not is_figure(text) for text in texts[0]):
        return []
    bold = [all(cell and cell.select_one("b, strong") for cell in line) for line in lines[:2]]
    has_figures = any(all(map(is_figure, below)) for below in zip(*texts[1:], strict=False))
    return texts[0] if bold == [True, False] or (has_figures and len(texts[0]) > 2) else []
