"""Rules for the tables of data in a page."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Area, Keys, Records, spread
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.names import predicate_for
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.tables import MOST_COLUMNS, DataTable, data_table
from html2rdf.authoring.suggest.draft import Rule
from html2rdf.dom import Element

MOST_TABLES = 5
_FOOTNOTE = "sup:has(a)"


def data_tables(outline: Outline) -> list[list[DataTable]]:
    """Those with the same headers together, the largest first."""
    alike: dict[tuple[str, ...], list[DataTable]] = {}
    for page in outline.pages:
        for element in page.find("table"):
            is_content = element in outline.kind_of and element not in outline.furniture
            if is_content and (found := data_table(element, page)):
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
        rule = Rule(predicate_for(words), {"column": key} | without_footnotes(cells))
        yield rule
        links = [cell.select("a[href]:not([href^='#'])") for cell in cells]
        if not link and place < 2 and all(len(found) == 1 for found in links):
            is_alone = all(len(cell.select("a")) == 1 for cell in cells)
            keys = {"column": key, "select": "a" if is_alone else 'a:not([href^="#"])'}
            name = "schema:url" if rule.name == "schema:name" else predicate_for(f"{words} page")
            link = Rule(name, keys | {"attribute": "href"})
    yield from [link] if link else []


def without_footnotes(cells: Sequence[Element]) -> Keys:
    return {"exclude": _FOOTNOTE} if any(cell.select_one(_FOOTNOTE) for cell in cells) else {}
