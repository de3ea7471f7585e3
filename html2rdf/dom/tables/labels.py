"""Finds values by the label next to them, in tables such as infoboxes and in `dl` lists."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from turbohtml import Element, Node

from html2rdf.dom.tables import aria, read_table
from html2rdf.dom.tables.grid import ROW_GROUPS, GridRow, distinct_cells, read_grid
from html2rdf.dom.tables.header_names import header_name
from html2rdf.dom.tables.headers import TableRow, is_empty, is_textless, starts_with_number
from html2rdf.dom.tree import GROUP
from html2rdf.dom.visibility import ARIA_CELL, is_hidden, select_live

_COLONS = (":", "：")

_Pair = tuple[Element, list[Element]]


def label_index(element: Node) -> Mapping[str, list[Element]]:
    """Return a map from each label in an element's tables and `dl` lists to its value elements.

    Labels are normalized by `header_key`, and values are in document order.
    Raise InvalidValue if spans make a table's grid too large.
    """
    by_label: dict[Element, list[Element]] = {}
    for label, values in _pairs(element):
        by_label.setdefault(label, []).extend(values)
    exact: dict[str, list[Element]] = {}
    unmarked: dict[str, list[Element]] = {}
    for label, values in by_label.items():
        # A cell that holds a table is page layout.
        if values and label.select_one("table, dl") is None:
            name = header_name(label)
            for key in name.keys:
                (exact if key == name.key else unmarked).setdefault(key, []).extend(values)
    order = {value: place for place, value in enumerate(element.select(f"td,th,dd,{ARIA_CELL}"))}
    return {
        key: sorted(set(values), key=order.__getitem__) if len(values) > 1 else values
        for key, values in (unmarked | exact).items()
    }


def _pairs(element: Node) -> Iterator[_Pair]:
    """Yield each label element in the tables and `dl` lists of an element, with its values."""
    parts = select_live(element, f"table,{aria.ARIA_TABLE}:has({aria.ARIA_ROW})")
    if isinstance(element, Element) and (
        element.tag in ("table", *ROW_GROUPS) or aria.is_aria_table(element)
    ):
        parts.append(element)
    elif isinstance(element, Element) and element.tag == "tr":
        yield from _pairs_in_lone_row(element)
    elif isinstance(element, Element) and element.tag == GROUP:
        # A section or a fragment may hold rows without their table.
        for row in element.select(":scope > tr, :scope > tbody > tr"):
            yield from _pairs_in_lone_row(row)
    for part in parts:
        for cells in _label_and_value_cells(read_table(part, ()).cells):
            yield from _pairs_in_row(cells)
    yield from terms_and_descriptions(element)


def _pairs_in_lone_row(element: Element) -> Iterator[_Pair]:
    row = TableRow(read_grid(element), 0)
    if not row.in_thead and not row.is_all_th:
        yield from _pairs_in_row(_without_hidden(row.cells))


def _without_hidden(cells: list[Element]) -> list[Element]:
    """Return a table row's cells without its hidden values, such as sort keys.

    A hidden value is kept if its label is hidden too.
    """
    hidden = set(filter(is_hidden, cells))
    if len(cells) <= 2:
        # A label's only value is dropped only if its own attributes hide it, not for a class.
        hidden = {cell for cell in hidden if cell.matches("[hidden],[style]")}
    if not hidden:
        return cells
    kept, is_label_hidden = [], hidden.issuperset(cells)
    for place, cell in enumerate(cells):
        if _is_heading(cell) or (place == 0 and len(cells) == 2):
            is_label_hidden = cell in hidden
        elif cell in hidden and not is_label_hidden:
            continue
        kept.append(cell)
    return kept


def _is_heading(cell: Element) -> bool:
    return cell.matches("th,[role=rowheader i],[role=columnheader i]")


def _label_and_value_cells(lines: list[GridRow]) -> list[list[Element]]:
    """Return the cells of each table row, without the parts that are neither label nor value.

    Those are a header row that is written with `td`, and a blank column between label and value.
    """
    rows = [_without_hidden(distinct_cells(line)) for line in lines]
    if len(rows) < 2:
        return rows
    if all(len(cells) == 3 and is_empty(cells[1]) for cells in rows):
        rows = [cells[::2] for cells in rows]
    return rows[1:] if _heads_columns(rows[0], rows[1]) else rows


def _heads_columns(first: list[Element], second: list[Element]) -> bool:
    """Return whether a table's first row, of `td` cells, is a header, judging by the second row."""
    if any(_is_heading(cell) or _ends_in_colon(cell) for cell in first):
        return False
    if all(map(_is_bold, first)) and not all(map(_is_bold, second)):
        return True
    # An odd number of cells cannot be label-value pairs, so words above numbers are a header.
    return (
        len(first) % 2 == 1
        and not any(is_textless(cell) or starts_with_number(cell.text) for cell in first)
        and any(starts_with_number(cell.text) for cell in second)
    )


def _pairs_in_row(cells: list[Element]) -> Iterator[_Pair]:
    """Yield each label cell in a table row, with the cells that hold its values.

    A `th` labels every `td` up to the next `th`. Cells that all have the same tag form pairs.
    """
    cells = [cell for cell in cells if cell.text.strip() not in _COLONS]
    runs = [list(run) for _, run in groupby(cells, _is_heading)]
    if len(runs) == 1 or (len(cells) == 2 and not _is_heading(cells[0])):
        yield from _alternating_pairs(cells)
        return
    if runs and not _is_heading(runs[0][0]):
        yield from _alternating_pairs(runs.pop(0))
    for labels, values in zip(runs[::2], runs[1::2], strict=False):
        for label in labels:
            yield label, values


def _alternating_pairs(cells: list[Element]) -> Iterator[_Pair]:
    """Read a row's cells as label, value, label, value, and yield each label with its value."""
    place = 0
    while place + 1 < len(cells):
        label, value = cells[place : place + 2]
        if is_textless(label) or (_ends_in_colon(value) and place + 2 < len(cells)):
            place += 1
            continue
        yield label, [value]
        # A first cell that spans rows, followed by whole pairs, is the heading of those pairs.
        is_group = place == 0 and len(cells) % 2 == 1 and label.attr("rowspan") not in (None, "1")
        place += 1 if is_group else 2


def terms_and_descriptions(element: Node) -> Iterator[_Pair]:
    """Yield each `dt` element inside an element, with the list of its `dd` elements."""
    # Lists can nest, so each list has its own current terms, and their descriptions so far.
    groups: dict[Element | None, tuple[list[Element], list[Element]]] = {}
    pairs: list[_Pair] = []
    for item in select_live(element, "dt, dd"):
        terms, values = groups.setdefault(item.closest("dl"), ([], []))
        if item.tag == "dd":
            values.append(item)
            continue
        if values or (terms and terms[-1].parent != item.parent):
            terms, values = groups[item.closest("dl")] = [], []
        terms.append(item)
        pairs.append((item, values))
    yield from pairs


def _ends_in_colon(cell: Element) -> bool:
    return cell.text.rstrip().endswith(_COLONS)


def _is_bold(cell: Element) -> bool:
    bold = cell.select_one("b, strong")
    return bold is not None and bold.text.strip() == cell.text.strip()
