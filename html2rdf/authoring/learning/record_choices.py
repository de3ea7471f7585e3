"""Proposing the records that example values belong to: rows, repeated elements or sections."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.element_selectors import author_names
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import record_score, records_of, repeats_on_a_page
from html2rdf.authoring.learning.sections import SECTION_HEADS, sections_of
from html2rdf.authoring.learning.tables import DataTable, data_table
from html2rdf.authoring.learning.weights import ContainerCost, RecordScore
from html2rdf.dom import Element, Node

_MAX_ANCESTORS_SCORED = 20
_MAX_ANCESTORS_PROPOSED = 3

_OccurrencesByField = dict[str, list[Occurrence]]
"""For each field's name, the occurrences of its first example value, the likeliest first."""


class RecordChoice(NamedTuple):
    """One guess at the list of records that the example values were taken from."""

    records: Records
    home: Area
    """The one record that holds the example values, or most of them."""


def record_choices(found: _OccurrencesByField, outline: Outline) -> Iterator[RecordChoice]:
    """Yield the lists of records that the example values may be from, the likeliest first."""
    tables = data_tables(outline)
    for container in _smallest_containers(found, outline):
        yield from _repeated_elements(container, outline, tables, RecordScore.MIN_WITH_EXAMPLES)
        yield from _sections(container, found, outline)
    # The examples may be from different records, or only one of them from any.
    if len(found) > 1:
        for occurrences in found.values():
            element = occurrences[0].element
            yield from _repeated_elements(element, outline, tables, RecordScore.CLEAR)


def _smallest_containers(found: _OccurrencesByField, outline: Outline) -> list[Node]:
    """Return the best small element that holds all the examples, then all but one, and so on."""
    costs: dict[Node, dict[str, float]] = {}
    for name, occurrences in found.items():
        for occurrence in occurrences:
            for node in (occurrence.element, *occurrence.element.ancestors):
                if name in costs.setdefault(node, {}):
                    break
                costs[node][name] = occurrence.cost

    def cost_of(node: Node) -> float:
        for_size = log10(outline.size[node] + ContainerCost.PADDING) / ContainerCost.LOG_DIVISOR
        return round(sum(costs[node].values()) + for_size, 1)

    containers = []
    # One example alone is enough only if there is no other.
    fewest = min(len(found), 2)
    for count in reversed(range(fewest, len(found) + 1)):
        if nodes := [node for node, by_field in costs.items() if len(by_field) == count]:
            containers.append(min(nodes, key=cost_of))
    return containers


def _repeated_elements(
    inner: Node, outline: Outline, tables: Sequence[Sequence[DataTable]], min_score: float
) -> Iterator[RecordChoice]:
    """Yield the lists of table rows or similar elements in which one record contains `inner`."""
    lineage = [node for node in (inner, *inner.ancestors) if node in outline.kind_of]
    yield from _table_rows(lineage, tables)
    scores = {node: _score_as_record(node, outline) for node in lineage[:_MAX_ANCESTORS_SCORED]}
    for node in sorted(scores, key=lambda node: -scores[node])[:_MAX_ANCESTORS_PROPOSED]:
        group = outline.kind_of[node]
        if node not in outline.boilerplate:
            group = [member for member in group if member.node not in outline.boilerplate]
        if scores[node] >= min_score and (records := records_of(group, outline)):
            yield from (RecordChoice(records, area) for area in records.areas if area.node is node)


def _table_rows(
    nodes: Sequence[Node], tables: Sequence[Sequence[DataTable]]
) -> Iterator[RecordChoice]:
    """Yield the rows of each group of data tables that has one of the given nodes as a row."""
    rows = {node for node in nodes if isinstance(node, Element) and node.tag == "tr"}
    for group in tables:
        homes = [Area(row, t.area.tree) for t in group for row in t.table.rows if row in rows]
        if homes and (records := rows_of(group)):
            yield RecordChoice(records, homes[0])


def _score_as_record(node: Node, outline: Outline) -> float:
    """Return how much an element that holds an example looks like a record. Higher is better.

    Since the user chose the example, even an item in a list of plain texts scores above 0.
    """
    assert isinstance(node, Element)
    group = outline.kind_of[node]
    # An element that holds the page's only main heading is part of the layout.
    if node.select_one("h1") and not all(other.select_one("h1") for other, _ in group[:2]):
        return 0
    if not repeats_on_a_page(group):
        return 0
    if score := record_score(group, outline):
        return score
    is_item = node.tag in ("li", "tr", "article") or author_names(node)
    return RecordScore.ITEM_WITH_EXAMPLE if is_item else 0


def _sections(
    container: Node, found: _OccurrencesByField, outline: Outline
) -> Iterator[RecordChoice]:
    """Yield records that are runs of siblings, such as a heading and its text, or two rows."""
    children = set()
    for occurrences in found.values():
        for occurrence in occurrences:
            lineage: list[Node] = [occurrence.element, *occurrence.element.ancestors]
            if container in lineage:
                children.add(lineage[max(lineage.index(container) - 1, 0)])
                break
    head = next((child for child in container if child in children), None)
    groups = {id(outline.kind_of.get(child)) for child in children}
    if head is None or len(groups) == 1:
        head = container.closest(",".join(SECTION_HEADS))
    if head is None:
        return
    heads = outline.kind_of.get(head, [])
    if records := sections_of(heads):
        position = [node for node, _ in heads].index(head)
        yield RecordChoice(records, records.areas[position])


def data_tables(outline: Outline) -> list[list[DataTable]]:
    """Return the pages' data tables, grouped by their headers, the group with most rows first."""
    by_headers: dict[tuple[str, ...], list[DataTable]] = {}
    for page in outline.pages:
        for element in page.find("table"):
            is_content = element in outline.kind_of and element not in outline.boilerplate
            if is_content and (table := data_table(element, page)):
                headers = tuple(heading.words for heading in table.headings)
                by_headers.setdefault(headers, []).append(table)
    return sorted(by_headers.values(), key=lambda tables: -sum(len(t.table.rows) for t in tables))


def rows_of(tables: Sequence[DataTable]) -> Records | None:
    """Return the rows of some tables as records, or None if no selector finds those tables."""
    selector = group_selector([table.area for table in tables])
    rows = [Area(row, table.area.tree) for table in tables for row in table.table.rows]
    return Records({"rows": selector}, rows) if selector else None
