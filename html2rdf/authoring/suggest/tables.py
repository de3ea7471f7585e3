"""Proposing rules for the columns of a page's data tables."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Keys, evenly_spaced
from html2rdf.authoring.learning.names import predicate_for
from html2rdf.authoring.learning.tables import MOST_COLUMNS, DataTable
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.thresholds import LINK_COLUMNS, ROWS_SAMPLED
from html2rdf.dom import Element

_FOOTNOTE = "sup:has(a)"


def column_rules(tables: Sequence[DataTable]) -> Iterator[DraftRule]:
    """Yield a rule for each column of some tables that have the same headers.

    If one of the first columns has one link in every row, a last rule reads that link.
    """
    rows = evenly_spaced([row for table in tables for row in table.table.cells], ROWS_SAMPLED)
    link_rule: DraftRule | None = None
    for key, header, index in tables[0].headings[:MOST_COLUMNS]:
        cells = [cell for row in rows if index < len(row) and (cell := row[index]) is not None]
        rule = DraftRule(predicate_for(header), {"column": key} | exclude_footnotes(cells))
        yield rule
        if not link_rule and index < LINK_COLUMNS and (selector := _link_selector(cells)):
            name = "schema:url" if rule.name == "schema:name" else predicate_for(f"{header} page")
            link_rule = DraftRule(name, {"column": key, "select": selector, "attribute": "href"})
    if link_rule:
        yield link_rule


def _link_selector(cells: Sequence[Element]) -> str | None:
    """Return a selector for each cell's link, or None unless each has one link to another page."""
    if any(len(cell.select("a[href]:not([href^='#'])")) != 1 for cell in cells):
        return None
    return "a" if all(len(cell.select("a")) == 1 for cell in cells) else 'a:not([href^="#"])'


def exclude_footnotes(cells: Sequence[Element]) -> Keys:
    """Return an `exclude` key for footnote marks, or no keys if none of the cells has a mark."""
    return {"exclude": _FOOTNOTE} if any(cell.select_one(_FOOTNOTE) for cell in cells) else {}
