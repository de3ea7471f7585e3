"""Rules for the tables of data in a page."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Keys, spread
from html2rdf.authoring.learning.names import predicate_for
from html2rdf.authoring.learning.tables import MOST_COLUMNS, DataTable
from html2rdf.authoring.suggest.draft import Rule
from html2rdf.dom import Element

MOST_TABLES = 5
_FOOTNOTE = "sup:has(a)"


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
