"""The records that some values may be from: rows, repeated elements, or sections."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.marks import author_names
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import CLEAR_WEIGHT, records_of, repeats, weight_of
from html2rdf.authoring.learning.sections import SECTION_HEADS, sections_of
from html2rdf.authoring.learning.tables import DataTable, data_table
from html2rdf.dom import Element, Node

Found = dict[str, list[Occurrence]]
"""For each example's name, the places that hold its first value, the likeliest first."""


class Choice(NamedTuple):
    records: Records
    home: Area
    """The record that holds the examples, or the most of them."""


def record_choices(found: Found, outline: Outline) -> Iterator[Choice]:
    """The likeliest first."""
    tables = data_tables(outline)
    for holder in _tightest_holders(found, outline):
        yield from _around(holder, outline, tables, 0.001)
        yield from _sections(holder, found, outline)
    # The examples may be from different records, or only one of them from any.
    for spots in found.values() if len(found) > 1 else ():
        yield from _around(spots[0].element, outline, tables, CLEAR_WEIGHT)


def _tightest_holders(found: Found, outline: Outline) -> list[Node]:
    """The smallest element that holds every example, then the best that holds all but some."""
    costs: dict[Node, dict[str, float]] = {}
    for name, spots in found.items():
        for spot in spots:
            for node in (spot.element, *spot.element.ancestors):
                if name in costs.setdefault(node, {}):
                    break
                costs[node][name] = spot.cost
    holders = []
    for count in range(len(found), min(len(found), 2) - 1, -1):
        some = [node for node, held in costs.items() if len(held) == count]
        some.sort(key=lambda n: round(sum(costs[n].values()) + log10(outline.size[n] + 9) / 2, 1))
        holders += some[:1]
    return holders


def _around(
    holder: Node, outline: Outline, tables: Sequence[Sequence[DataTable]], least_weight: float
) -> Iterator[Choice]:
    line = [node for node in (holder, *holder.ancestors) if node in outline.kind_of]
    rows = {node for node in line if isinstance(node, Element) and node.tag == "tr"}
    for alike in tables:
        homes = [Area(row, t.area.tree) for t in alike for row in t.table.rows if row in rows]
        if homes and (records := rows_of(alike)):
            yield Choice(records, homes[0])
    weights = {node: _weight(node, outline) for node in line[:20]}
    for node in sorted(weights, key=lambda node: -weights[node])[:3]:
        kind = outline.kind_of[node]
        if node not in outline.furniture:
            kind = [member for member in kind if member.node not in outline.furniture]
        if weights[node] >= least_weight and (records := records_of(kind, outline)):
            yield from (Choice(records, area) for area in records.areas if area.node is node)


def _weight(node: Node, outline: Outline) -> float:
    """The user points at it, so even a list of bare texts will do."""
    assert isinstance(node, Element)
    kind = outline.kind_of[node]
    # What holds the page's one heading is its layout.
    if node.select_one("h1") and not all(other.select_one("h1") for other, _ in kind[:2]):
        return 0
    is_item = node.tag in ("li", "tr", "article") or bool(author_names(node))
    return (weight_of(kind, outline) or 0.01 * is_item) if repeats(kind) else 0


def _sections(holder: Node, found: Found, outline: Outline) -> Iterator[Choice]:
    """Records that are a run of siblings, such as a heading and its text, or two table rows."""
    holders = set()
    for spots in found.values():
        for spot in spots:
            line: list[Node] = [spot.element, *spot.element.ancestors]
            if holder in line:
                holders.add(line[max(line.index(holder) - 1, 0)])
                break
    head = next((child for child in holder if child in holders), None)
    kinds = {id(outline.kind_of.get(child)) for child in holders}
    if head is None or len(kinds) == 1:
        head = holder.closest(",".join(SECTION_HEADS))
    if head is not None and (records := sections_of(heads := outline.kind_of.get(head, []))):
        yield Choice(records, records.areas[[node for node, _ in heads].index(head)])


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
