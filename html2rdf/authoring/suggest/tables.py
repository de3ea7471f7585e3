"""Proposing rules for the data tables of some pages."""

import re
from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Keys, Records, evenly_spaced
from html2rdf.authoring.learning.datatypes import type_keys_for
from html2rdf.authoring.learning.names import is_document_link, predicate_for
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import data_tables, rows_of
from html2rdf.authoring.learning.tables import MOST_COLUMNS, DataTable, Heading
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.thresholds import (
    MAX_LINK_COLUMNS,
    MIN_YEAR_COLUMNS,
    RARE_ONE_IN,
    ROWS_SAMPLED,
)
from html2rdf.dom import Element
from html2rdf.dom.tables.grid import GridRow
from html2rdf.dom.text import text_of
from html2rdf.dom.visible_text import visible_text

_FOOTNOTE = "sup:has(a)"
# A footnote's mark, or a hint of several words such as `(click to sort)`.
_HEADER_NOTE = re.compile(r"\[\w{1,3}\]|(?<=.)\((?:[^\s()]+ ){2,}[^\s()]+\)")
_YEAR = r"^[12]\d{3}$"
_LINK = 'a[href]:not([href^="#"], [href^="javascript:"])'


def table_groups(outline: Outline) -> list[list[DataTable]]:
    """Return the data tables in groups that can share their rules, the largest group first.

    The tables of a group have the same headers, apart from any years among them.
    """
    groups: dict[tuple[object, ...], list[DataTable]] = {}
    for tables in data_tables(outline):
        headings = tables[0].headings
        if has_year_columns(tables[0]):
            headings = [heading for heading in headings if not re.match(_YEAR, heading.words)]
        key = (has_year_columns(tables[0]), *(heading.words for heading in headings))
        groups.setdefault(key, []).extend(tables)
    return list(groups.values())


def has_year_columns(table: DataTable) -> bool:
    """Return whether a table has a column for each of several years. Such headers are data."""
    years = [heading for heading in table.headings if re.match(_YEAR, heading.words)]
    return len(years) >= MIN_YEAR_COLUMNS


def rows_of_only(tables: Sequence[DataTable], outline: Outline) -> Records | None:
    """Return the rows of some tables, with a selector that finds no table with other headers."""
    if (rows := rows_of(tables)) is None:
        return None
    wanted = {table.area.node for table in tables}

    def finds(selector: str) -> set[Element]:
        return {found for page in outline.pages for found in page.find(selector)}

    selector = rows.keys["rows"]
    is_by_position = re.search(r":nth-| [+~] ", selector)
    if finds(selector) <= wanted and not is_by_position:
        return rows
    headers = [key for key, _, _ in tables[0].headings if isinstance(key, str)]
    for header in filter(re.compile(r"\w[\w /.-]*").fullmatch, headers):
        for start in ("table",) if is_by_position else (selector, "table"):
            by_header = f"{start}:has(> * > tr > :is(th, td):matches(^{re.escape(header)}$))"
            for narrower in (f"{start}:has(th:contains({header}))", by_header):
                if finds(narrower) == wanted:
                    return rows._replace(keys={"rows": narrower})
    return rows


def column_rules(tables: Sequence[DataTable]) -> Iterator[DraftRule]:
    """Yield a rule for each column of some tables with the same headers, then for their links."""
    rows = evenly_spaced([row for table in tables for row in table.table.cells], ROWS_SAMPLED)
    link_rules = []
    for key, header, place in _headings_over_values(tables[0], rows)[:MOST_COLUMNS]:
        if has_year_columns(tables[0]) and re.match(_YEAR, header):
            continue
        cells = _cells_at(place, rows)
        header = _HEADER_NOTE.sub("", header)
        rule = DraftRule(predicate_for(header), {"column": key} | _reading_keys(cells))
        yield rule
        if selector := _link_selector(cells):
            links = [link for cell in cells for link in cell.select(selector)]
            is_own = rule.name == "schema:name" or all(map(is_document_link, links))
            name = "schema:url" if is_own else predicate_for(f"{header} page")
            link_rules.append(
                DraftRule(name, {"column": key, "select": selector, "attribute": "href"})
            )
    yield from link_rules[:MAX_LINK_COLUMNS]


def year_cells_rule(
    tables: Sequence[DataTable], rows: Records, row_rules: list[DraftRule]
) -> DraftRule:
    """Return a rule that makes an observation of each cell under a year, in some tables."""
    cells = [
        cell
        for table in tables
        for heading in table.headings
        if re.match(_YEAR, heading.words)
        for cell in _cells_at(heading.place, table.table.cells)
        if text_of(cell)
    ]
    texts = [visible_text(cell) for cell in evenly_spaced(cells, ROWS_SAMPLED)]
    value_keys = {"text": "visible"} | exclude_footnotes(cells)
    value_keys |= type_keys_for("value", {}, texts, tables[0].area.tree) if texts else {}
    rules = [
        *row_rules,
        DraftRule("schema:observationDate", {"header": -1, "as": "gYear"}),
        DraftRule("schema:value", value_keys),
    ]
    keys = rows.keys | {"cells": _YEAR, "class": "schema:Observation"}
    return DraftRule("schema:hasPart", keys, f"{len(cells):,} cells", rules)


def _cells_at(place: int, rows: Sequence[GridRow]) -> list[Element]:
    return [cell for row in rows if place < len(row) and (cell := row[place]) is not None]


def _headings_over_values(table: DataTable, rows: Sequence[GridRow]) -> list[Heading]:
    """Return the headings of the columns that hold values, and not only spacing or signs.

    Financial tables put `$`, the number and `)` in three cells, under one header or none.
    """

    def value_count(place: int) -> int:
        return sum(any(map(str.isalnum, cell.text)) for cell in _cells_at(place, rows))

    headings = list(table.headings)
    if headings[0].place > 0:
        headings.insert(0, Heading(0, "label", 0))
    ends = [heading.place for heading in headings[1:]] + [max(map(len, rows))]
    kept = []
    for heading, end in zip(headings, ends, strict=True):
        key, words, place = heading
        if isinstance(key, int) and place < end:
            key = place = max(range(place, end), key=value_count)
        cells = _cells_at(place, rows)
        is_brackets = all(text_of(cell) in ("", "(", ")", "$", "%") for cell in cells)
        if not is_brackets or any(cell.select_one("a") for cell in cells):
            kept.append(Heading(key, words, place))
    return kept


def _link_selector(cells: Sequence[Element]) -> str | None:
    """Return a selector for the links in a column, or None if few cells link to another page."""
    counts = [len(cell.select(_LINK)) for cell in cells]
    linked = [count for count in counts if count]
    # A cell with a long text may have any number of links, which are no field.
    if not linked or len(linked) * RARE_ONE_IN < len(cells) or linked.count(1) * 2 < len(linked):
        return None
    return "a" if counts == [len(cell.select("a")) for cell in cells] else _LINK


def _reading_keys(cells: Sequence[Element]) -> Keys:
    """Return the keys that leave out a column's footnote marks and its hidden sort keys."""
    has_hidden_text = any(visible_text(cell) not in (text_of(cell), "") for cell in cells)
    return ({"text": "visible"} if has_hidden_text else {}) | exclude_footnotes(cells)


def exclude_footnotes(cells: Sequence[Element]) -> Keys:
    """Return an `exclude` key for footnote marks, or no keys if none of the cells has a mark."""
    return {"exclude": _FOOTNOTE} if any(cell.select_one(_FOOTNOTE) for cell in cells) else {}
