"""Tables made of ARIA roles, read through a stand-in made of HTML's own tags."""

from copy import copy

from turbohtml import Element, Node

from html2rdf.dom.drawn import ARIA_CELL, select_live
from html2rdf.dom.tables.grid import MAX_COLSPAN

TABLE = ":is([role=table i],[role=grid i],[role=treegrid i]):not(table)"
ROW = "[role=row i]:not(tr)"
ROW_GROUP = "[role=rowgroup i]"
_CELL = f":is({ARIA_CELL}):not(template)"
_SCOPES = {"columnheader": "col", "rowheader": "row"}


def is_aria_table(node: Node) -> bool:
    """A widget with such a role may only wrap real tables, and then those are read."""
    return node.matches(TABLE) and node.select_one(ROW) is not None


def stand_in(table: Element) -> tuple[Element, dict[Element, Element]]:
    """An HTML table of copies, and the page's own row or cell for each."""
    # A grid with pinned columns has each row in several pieces, which share a row index.
    pieces: dict[Element | int, list[Element]] = {}
    for row in select_live(table, ROW):
        if row.closest(TABLE) == table:
            pieces.setdefault(_index(row, "aria-rowindex") or row, []).append(row)
    html, own = Element("table"), {}
    for rows in pieces.values():
        html.append(line := Element("tr"))
        own[line] = rows[0]
        cells = [c for row in rows for c in select_live(row, _CELL) if c.closest(ROW) == row]
        places = [_index(cell, "aria-colindex") for cell in cells]
        if not all(0 < place <= MAX_COLSPAN for place in places):
            places = [0] * len(cells)
        width = 0
        for place, cell in sorted(zip(places, cells, strict=True), key=lambda pair: pair[0]):
            line.extend(Element("td") for _ in range(width + 1, place))
            line.append(twin := _as_html(cell))
            own[twin] = cell
            width = place + max(_index(cell, "aria-colspan") - 1, 0)
    return html, own


def _as_html(cell: Element) -> Element:
    twin, scope = copy(cell), _SCOPES.get((cell.attr("role") or "").lower())
    twin.tag = "th" if scope else "td"
    if scope:
        twin.attrs["scope"] = scope
    for span in ("colspan", "rowspan"):
        if value := cell.attr(f"aria-{span}"):
            twin.attrs[span] = value
    return twin


def _index(element: Element, attribute: str) -> int:
    text = (element.attr(attribute) or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else 0
