"""Reads tables that are built from ARIA roles, by converting them to ordinary HTML tables."""

from copy import copy

from turbohtml import Element, Node

from html2rdf.dom.tables.grid import MAX_COLSPAN
from html2rdf.dom.visibility import ARIA_CELL, is_hidden, select_live, style_of, styles_inside

ARIA_TABLE = ":is([role=table i],[role=grid i],[role=treegrid i]):not(table)"
"""A CSS selector for the elements, other than `table`, whose ARIA role makes them a table."""
ARIA_ROW = "[role=row i]:not(tr)"
"""A CSS selector for the elements, other than `tr`, whose ARIA role makes them a table row."""
ARIA_ROW_GROUP = "[role=rowgroup i]"
"""A CSS selector for the elements whose ARIA role makes them a group of rows, like `tbody`."""
_CELL = f":is({ARIA_CELL}):not(template)"
_SCOPES = {"columnheader": "col", "rowheader": "row"}
_MAX_INDEX_DIGITS = 9


def is_aria_table(node: Node) -> bool:
    """Return whether a node is a table that is built from ARIA roles, its rows included.

    A widget with a table's role may only wrap real `table` elements. Then those are read instead.
    """
    return node.matches(ARIA_TABLE) and node.select_one(ARIA_ROW) is not None


def to_html_table(table: Element) -> tuple[Element, dict[Element, Element]]:
    """Build an HTML `table` from copies of the cells of an ARIA table.

    Return the new table, and a map from each of its rows and cells to the original in the page.
    """
    # A grid with pinned columns has each row in several pieces, which share a row index.
    pieces: dict[Element | int, list[Element]] = {}
    for row in select_live(table, ARIA_ROW):
        if row.closest(ARIA_TABLE) == table:
            pieces.setdefault(_number_in(row, "aria-rowindex") or row, []).append(row)
    html_table, originals = Element("table"), {}
    hidden = set(filter(is_hidden, styles_inside(table)))
    for rows in pieces.values():
        html_row = Element("tr")
        html_table.append(html_row)
        originals[html_row] = rows[0]
        cells = [c for row in rows for c in select_live(row, _CELL) if c.closest(ARIA_ROW) == row]
        places = [_number_in(cell, "aria-colindex") for cell in cells]
        if not all(0 < place <= MAX_COLSPAN for place in places):
            places = [0] * len(cells)
        width = 0
        for place, cell in sorted(zip(places, cells, strict=True), key=lambda pair: pair[0]):
            # Empty cells fill the columns that `aria-colindex` skips.
            html_row.extend(Element("td") for _ in range(width + 1, place))
            html_cell = _to_html_cell(cell, hidden)
            html_row.append(html_cell)
            originals[html_cell] = cell
            width = place + max(_number_in(cell, "aria-colspan") - 1, 0)
    return html_table, originals


def _to_html_cell(cell: Element, hidden: set[Element]) -> Element:
    html_cell, scope = copy(cell), _SCOPES.get((cell.attr("role") or "").lower())
    html_cell.tag = "th" if scope else "td"
    if scope:
        html_cell.attrs["scope"] = scope
    for span in ("colspan", "rowspan"):
        if value := cell.attr(f"aria-{span}"):
            html_cell.attrs[span] = value
    # The copy is outside the page, so the page's style sheets do not reach it.
    if hidden:
        for original, copied in zip(cell.select("*"), html_cell.select("*"), strict=True):
            if original in hidden:
                copied.attrs["style"] = "display: none"
        if cell in hidden and style_of(cell).is_removed:
            html_cell.attrs["style"] = "display: none"
    return html_cell


def _number_in(element: Element, attribute: str) -> int:
    """Return the whole number in an attribute, or 0 if the attribute is missing or invalid."""
    text = (element.attr(attribute) or "").strip()
    return int(text) if text.isdecimal() and len(text) <= _MAX_INDEX_DIGITS else 0
