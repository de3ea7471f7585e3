"""Proposing the rule keys, such as `each` or `rows`, that select the records of a list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.cuts import shape_pattern
from html2rdf.authoring.learning.element_selectors import (
    element_selectors,
    tag_of,
)
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.likeness import (
    Form,
    Lookalikes,
    RecordProfile,
    Run,
    lookalikes_of,
    selector_for_lookalikes,
)
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.runs import OccurrencesByField, Repetition, ranked_repetitions
from html2rdf.authoring.learning.tables import DataTable, data_table, headed_table, is_data_row
from html2rdf.authoring.learning.trial import records_by
from html2rdf.dom import Element, Tree
from html2rdf.dom.lines import has_text
from html2rdf.dom.tree import child_elements, siblings_until

_MAX_CHOICES = 4


class RecordChoice(NamedTuple):
    """One guess at the list of records that the example values were taken from."""

    records: Records
    home: Area
    """The one record that holds the example values, or most of them."""


def record_choices(found: OccurrencesByField, outline: Outline) -> Iterator[RecordChoice]:
    """Yield the lists of records that the example values may be from, the likeliest first."""
    for repetition in ranked_repetitions(found, outline)[:_MAX_CHOICES]:
        if records := _records_of(repetition, outline):
            run = set(repetition.profile.run)
            homes = (record for record in records.areas if not run.isdisjoint(record.nodes))
            if home := next(homes, None):
                yield RecordChoice(records, home)


def records_like(
    group: Sequence[Area], outline: Outline, *, with_siblings: bool = False
) -> Records | None:
    """Return a group of similar elements as records, or None if no selector finds the group.

    Similar elements elsewhere may be records too. With `with_siblings`, each record runs on from
    its element to the next, as a section does from its heading.
    """
    first, tree = group[0]
    start = RecordProfile([first], {}, tree)
    similar = {node for node, _ in lookalikes_of(start, outline).members} - outline.boilerplate
    stops = {node for node, _ in group}
    runs: list[tuple[Run, Tree]] = [
        (siblings_until(node, stops) if with_siblings else [node], page) for node, page in group
    ]
    profile = RecordProfile(max((run for run, page in runs if page is tree), key=len), {}, tree)
    repetition = Repetition(profile, runs, Lookalikes(list(group), similar), start)
    return _records_of(repetition, outline, may_be_rows=False)


def _records_of(
    repetition: Repetition, outline: Outline, *, may_be_rows: bool = True
) -> Records | None:
    """Return some repeated runs as the records of a rule, or None if no selector finds them."""
    starts, first = repetition.starts, repetition.start_profile.run[0]
    assert isinstance(first, Element)
    if may_be_rows and repetition.is_element and (rows := _whole_tables(starts, outline)):
        return rows
    if (selector := selector_for_lookalikes(starts, repetition.start_profile)) is None:
        return None
    found = [Area(node, page.tree) for page in outline.pages for node in page.find(selector)]
    if repetition.split_key:
        return _lines_of(selector, repetition, outline)
    if repetition.is_element:
        are_rows = may_be_rows and len(child_elements(first)) > 1 and all(map(is_data_row, found))
        return Records({"rows" if are_rows else "each": selector}, found)
    keys = {"each": selector, "until": _end_of_run(selector, repetition)}
    return records_by(Records(keys, []), [page.tree for page in outline.pages])


def _end_of_run(selector: str, repetition: Repetition) -> str:
    """Return a simple selector that matches the start of the next record, and little sooner."""
    first = repetition.profile.run[0]
    assert isinstance(first, Element)
    plain = [css for _, css, _ in element_selectors(first)]
    conditions = [css for _, css in sorted(repetition.start_profile.conditions())]
    starts = {start for start, _ in repetition.starts.members}
    parents = {
        Area(start.parent, tree) for start, tree in repetition.starts.members if start.parent
    }
    # The last record of a group runs on to the end, over things that belong to no record.
    inner = {
        node
        for run, _ in repetition.runs
        if run[-1].next_sibling is not None or run[0] is first
        for node in run[1:]
    }
    last_value = max(map(repetition.profile.run.index, repetition.profile.holders), default=0)
    needed = set(repetition.profile.run[1 : last_value + 1])
    choices = [first.tag, *plain, *(first.tag + condition for condition in conditions)]
    stops = {css: {node for parent in parents for node in parent.find(css)} for css in choices}
    usable = [css for css in choices if starts <= stops[css] and needed.isdisjoint(stops[css])]
    return min(usable, key=lambda css: len(inner & stops[css]), default=selector)


def _lines_of(selector: str, repetition: Repetition, outline: Outline) -> Records:
    """Return the lines or paragraphs of some elements as records, with a `where` if needed."""
    traits = repetition.profile.traits.values()
    filters: list[Keys | str] = [
        tag_of(node) for node in repetition.profile.run if type(node) is Element and has_text(node)
    ]
    filters += [
        {"match": shape_pattern(trait.value)}
        for trait in traits
        if trait.form in (Form.DATE, Form.CODE) and not trait.attribute
    ]
    filters.append({"text": "own"})
    keys: Keys = {"each": {"select": selector, repetition.split_key: True}}
    trees = [page.tree for page in outline.pages]
    wanted = {node for run, _ in repetition.runs for node in run}

    def mistakes(records: Records) -> int:
        right = sum(not wanted.isdisjoint(record.nodes) for record in records.areas)
        return len(records.areas) + len(repetition.runs) - 2 * right

    choices = [keys, *(keys | {"where": where} for where in filters)]
    return min((records_by(Records(choice, []), trees) for choice in choices), key=mistakes)


def _whole_tables(rows: Lookalikes, outline: Outline) -> Records | None:
    """Return all rows of the data tables around some rows, unless a layout row is among them."""
    members = {node for node, _ in rows.members}
    if any(getattr(node, "tag", "") != "tr" for node in members):
        return None
    elements = dict.fromkeys((node.closest("table"), tree) for node, tree in rows.members)
    tables = [headed_table(e, Area(tree.root, tree)) if e else None for e, tree in elements]
    if not all(tables):
        return None
    readable = [table for table in tables if table]
    widths = {len(child_elements(row)) for row in members}
    others = [row for table in readable for row in table.table.rows if row not in members]
    if any(len(child_elements(row)) not in widths for row in others):
        return None
    return rows_of(readable) if len(others) <= len(members) else None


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
