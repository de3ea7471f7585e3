"""Learning a field that a page states once for a group of records, in a heading above them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.learner import LearntRule, learn, rule_from
from html2rdf.authoring.learning.likeness import (
    Lookalikes,
    RecordProfile,
    lookalikes_of,
    selector_for_lookalikes,
)
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.weights import Likeness
from html2rdf.dom import Element, Node
from html2rdf.dom.lines import ends_a_line
from html2rdf.dom.tree import attribute_of

_MAX_OCCURRENCES_TRIED = 2


def learn_from_headings(
    in_page: FieldExamples, records: Records, home: Area, outline: Outline
) -> tuple[FieldExamples, LearntRule] | None:
    """Learn an `above` rule for a field whose first example stands before the record `home`.

    `in_page` has the field's examples for whole pages. The result has them for records instead.
    It is None unless the records stand under several such headings.
    """
    page, values = next(iter(in_page.shown.items()))
    if page.tree is not home.tree:
        return None
    for heading, occurrence in _possible_headings(
        in_page.occurrences(values[0], page), home, outline
    ):
        profile = RecordProfile([heading], {in_page.name: occurrence}, home.tree)
        lookalikes = _true_headings(
            records, lookalikes_of(profile, outline, is_heading=True), heading
        )
        if (selector := selector_for_lookalikes(lookalikes, profile)) is None:
            continue
        above: Keys = {"above": selector}
        used = {record: record.found(above) for record in records.areas}
        headings = {Area(found[0], record.tree) for record, found in used.items() if found}
        if used[home] != [heading] or len(headings) <= len({tree for _, tree in headings}):
            continue
        # A selector that finds other things too would give their records a wrong value.
        known = lookalikes.doubtful.union(node for node, _ in lookalikes.members)
        on_page = [node for node, tree in headings if tree is home.tree]
        if sum(node in known for node in on_page) < len(on_page) * Likeness.MIN_TRUE_HEADINGS:
            continue
        if learnt := _learn_under(above, in_page, records, home):
            return learnt
    return None


def _possible_headings(
    occurrences: list[Occurrence], home: Area, outline: Outline
) -> Iterator[tuple[Element, Occurrence]]:
    """Yield the blocks before a record that hold an example, the nearest first."""
    first = home.nodes[0]
    around_record = set(first.ancestors)
    by_block: dict[Element, Occurrence] = {}
    for occurrence in occurrences:
        element = occurrence.element
        if element not in outline.kind_of or not outline.is_before(occurrence.start, first):
            continue
        lineage = [n for n in (occurrence.start, *occurrence.start.ancestors) if type(n) is Element]
        apart = list(takewhile(lambda node: node not in around_record, lineage)) or [element]
        block = next(filter(ends_a_line, apart), apart[-1])
        by_block.setdefault(block, occurrence)
    nearest = sorted(by_block, key=outline.position_of, reverse=True)
    for block in nearest[:_MAX_OCCURRENCES_TRIED]:
        yield block, by_block[block]


def _true_headings(records: Records, lookalikes: Lookalikes, heading: Element) -> Lookalikes:
    """Leave out the elements that resemble a heading, but are in a record or lack its class.

    A run of siblings may reach over the next heading, so only its first node counts as the record.
    """
    starts = {record.nodes[0] for record in records.areas}
    classes = set((heading.attr("class") or "").split())

    def is_heading(node: Node) -> bool:
        if classes and classes.isdisjoint((attribute_of(node, "class") or "").split()):
            return False
        return node is heading or starts.isdisjoint((node, *node.ancestors))

    members = [member for member in lookalikes.members if is_heading(member.node)]
    return Lookalikes(members, set(filter(is_heading, lookalikes.doubtful)))


def _learn_under(
    above: Keys, in_page: FieldExamples, records: Records, home: Area
) -> tuple[FieldExamples, LearntRule] | None:
    """Learn how to read a field from the headings that `above` finds, and try that on records."""
    first_records: dict[Area, Area] = {}
    for record in (home, *records.areas):
        for heading in record.found(above):
            first_records.setdefault(Area(heading, record.tree), record)
    trees = dict.fromkeys(record.tree for record in records.areas)
    areas = [Area(n, t) for t in trees for n in Area(t.root, t).find(above["above"])]
    headings = Records({"each": above["above"]}, areas)
    in_headings = FieldExamples(in_page.name, {}, headings, own_words=in_page.own_words)
    shown: dict[Area, list[ExampleValue]] = {}
    for page, values in in_page.shown.items():
        for value in values:
            holders = (h for h in first_records if h.tree is page.tree)
            if holder := next((h for h in holders if in_headings.occurrences(value, h)), None):
                in_headings.shown.setdefault(holder, []).append(value)
                shown.setdefault(first_records[holder], []).append(value)
    rules = [rule for best in learn(in_headings, most=1) for rule in (best, *best.rivals)]
    # A rule has only one key that says where to look.
    rule = next((rule for rule in rules if "label" not in rule.keys), None)
    if rule is None:
        return None
    in_records = replace(in_headings, shown=shown, records=records, located={})
    learnt = rule_from(rule.candidate._replace(keys=above | rule.keys), in_records)
    return (in_records, learnt) if learnt.given else None
