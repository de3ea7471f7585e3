"""Finding data tables, and tables or lists of labels with their values."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from html2rdf.authoring.suggest.draft import Rule
from html2rdf.authoring.suggest.names import label_of, predicate_for
from html2rdf.authoring.suggest.outline import Outline
from html2rdf.authoring.suggest.records import Records
from html2rdf.authoring.suggest.selectors import Area, group_selector, spread
from html2rdf.authoring.suggest.trial import Keys
from html2rdf.dom import Element, Node
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.columns import columns_under
from html2rdf.dom.tables.grid import read_grid
from html2rdf.dom.tables.headers import find_head, is_figure
from html2rdf.dom.tables.labels import header_key, label_index
from html2rdf.dom.text import visible_text
from html2rdf.errors import Misfit

MOST_TABLES = 5
MOST_COLUMNS = 40
MOST_LABELS = 40
_FOOTNOTE = "sup:has(a)"


class Heading(NamedTuple):
    key: str | int | list[str]
    """What `column` calls it."""
    words: str
    place: int


class DataTable(NamedTuple):
    area: Area
    table: Table
    headings: list[Heading]


def data_tables(outline: Outline) -> list[list[DataTable]]:
    """Those with the same headers together, the largest first."""
    alike: dict[tuple[str, ...], list[DataTable]] = {}
    for page in outline.pages:
        for element in page.find("table"):
            is_content = element in outline.kind_of and element not in outline.furniture
            if is_content and (found := _data_table(element, page)):
                alike.setdefault(tuple(h.words for h in found.headings), []).append(found)
    return sorted(alike.values(), key=lambda tables: -sum(len(t.table.rows) for t in tables))


def rows_of(tables: Sequence[DataTable]) -> Records | None:
    selector = group_selector([table.area for table in tables])
    rows = [Area(row, table.area.tree) for table in tables for row in table.table.rows]
    return Records({"rows": selector}, rows) if selector else None


def column_rules(tables: Sequence[DataTable]) -> Iterator[Rule]:
    lines = spread([line for table in tables for line in table.table.cells], 500)
    link: Rule | None = None
    for key, words, place in tables[0].headings[:MOST_COLUMNS]:
        cells = [cell for line in lines if place < len(line) and (cell := line[place]) is not None]
        rule = Rule(predicate_for(words), {"column": key} | _without_footnotes(cells))
        yield rule
        links = [cell.select("a[href]:not([href^='#'])") for cell in cells]
        if not link and place < 2 and all(len(found) == 1 for found in links):
            is_alone = all(len(cell.select("a")) == 1 for cell in cells)
            keys = {"column": key, "select": "a" if is_alone else 'a:not([href^="#"])'}
            name = "schema:url" if rule.name == "schema:name" else predicate_for(f"{words} page")
            link = Rule(name, keys | {"attribute": "href"})
    yield from [link] if link else []


def label_rules(outline: Outline, taken: set[Node]) -> list[Rule]:
    """For the labels that a page has once. Adds their tables and lists to `taken`."""
    rules: dict[str, Rule] = {}
    for page in outline.pages:
        blocks = {
            block: _labelled(block, outline)
            for block in page.find("table, dl")
            if block in outline.kind_of and block not in taken and block not in outline.furniture
        }
        uses = Counter(header_key(label) for pairs in blocks.values() for label, _ in pairs)
        for block, pairs in blocks.items():
            pairs = [pair for pair in pairs if uses[header_key(pair[0])] == 1]
            # Many more than that are a glossary, whose terms are data.
            if not 2 <= len(pairs) <= MOST_LABELS * 2 or len(pairs) * 2 < len(blocks[block]):
                continue
            taken.update([block, *block.select("*")])
            for label, value in pairs:
                if value in values_beside(label, page):
                    keys = {"label": bare_label(label)} | _without_footnotes([value])
                    rules.setdefault(header_key(label), Rule(predicate_for(label), keys))
    return list(rules.values())[:MOST_LABELS]


def bare_label(label: str) -> str:
    return label.lstrip("• ").rstrip(":： ") or label


def values_beside(label: str, area: Area) -> list[Element]:
    indexes: dict[Node, Mapping[str, list[Element]]] = area.tree.memo.setdefault(values_beside, {})
    if area.node not in indexes:
        indexes[area.node] = {}
        with suppress(Misfit):
            indexes[area.node] = label_index(area.node)
    return indexes[area.node].get(header_key(label), [])


def _labelled(block: Element, outline: Outline) -> list[tuple[str, Element]]:
    pairs = []
    values = [] if block.select_one("table table table") else block.select("dd, td")
    for value in values:
        if value.closest("table, dl") is not block or not outline.size[value]:
            continue
        label = label_of(value)
        if label is None and value.tag == "td" and value.parent is not None:
            cells = value.parent.select("td, th") if len(value.parent) < 8 else []
            is_second = len(cells) == 2 and cells[1] is value and len(values) <= MOST_LABELS
            label = visible_text(cells[0]) if is_second else None
        if label and len(label) <= 60 and not is_figure(label) and any(map(str.isalpha, label)):
            pairs.append((label, value))
    return pairs


def _without_footnotes(cells: Sequence[Element]) -> Keys:
    return {"exclude": _FOOTNOTE} if any(cell.select_one(_FOOTNOTE) for cell in cells) else {}


def _data_table(element: Element, page: Area) -> DataTable | None:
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
    except Misfit:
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
    except Misfit:
        return False


def _plain_header(lines: Sequence[Sequence[Element | None]]) -> list[str]:
    """A first row of `td` is a header if it is bold, or has words above a column of figures."""
    texts = [[visible_text(cell) if cell else "" for cell in line] for line in lines[:6]]
    if len(texts) < 3 or not all(text and not is_figure(text) for text in texts[0]):
        return []
    bold = [all(cell and cell.select_one("b, strong") for cell in line) for line in lines[:2]]
    has_figures = any(all(map(is_figure, below)) for below in zip(*texts[1:], strict=False))
    return texts[0] if bold == [True, False] or (has_figures and len(texts[0]) > 2) else []
