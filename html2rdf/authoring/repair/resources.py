"""Finding the resources of the last good run in the changed pages, to repair `each` and `rows`.

A "record" is an element that `each` or `rows` finds, such as one product in a list. Each resource
is paired with the record that holds its values.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records, evenly_spaced
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.occurrences import Occurrence, occurrences_in_markup
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.repair import weights
from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.samples import first_with_class
from html2rdf.dom.selectors.syntax import classes_in_alternatives
from html2rdf.dom.tree import child_elements
from html2rdf.errors import PipelineError

# These limits keep the work small on long lists.
_RESOURCES_SOUGHT = 60
_FEWEST_RESOURCES_PER_PAGE = 6
_VALUES_SOUGHT = 8
_RESOURCES_TO_LEARN_FROM = 4
_ANCESTORS_TRIED = 6
_CLASSES_TRIED = 2
_FINALISTS = 16

_PLAIN_CLASS = re.compile(r"[A-Za-z_][\w-]*")
_KEYS_KEPT = ("when", "from", "where", "unless", "let")

_SCORE_DIGITS = 3
"""The decimal places to which pairing scores are compared, so that rounding errors break no tie."""


class LocatedValue(NamedTuple):
    """One value of a resource from the last good run, with its places in today's page."""

    weight: float
    """How well a value identifies its resource: less if it is short, or other resources have it."""
    occurrences: Sequence[Occurrence]


class KnownResource(NamedTuple):
    """A resource of the last good run, with those of its values that are still in the page."""

    subject: str
    tree: Tree
    values: Sequence[LocatedValue]
    is_present: bool = True
    """Whether so many of the resource's values are in the page that it is surely still there."""

    @property
    def weight(self) -> float:
        """The sum of the weights of the resource's values that were found in the page."""
        return sum(value.weight for value in self.values)


class Pairing(NamedTuple):
    """The elements that `each` or `rows` finds, matched with the resources of the last good run."""

    records: Records
    subjects: dict[Area, str]
    """Maps each element that `each` or `rows` found to its subject in the last good run, if any."""
    coverage: float
    """How well an `each` or `rows` rule finds the resources of the last good run, from 0 to 1.

    This is the weighted fraction of their values that lie inside the element paired with their
    resource. Only values that are still in the page count.
    """


def locate_resources(texts: Mapping[Tree, Mapping[str, Sequence[str]]]) -> list[KnownResource]:
    """Search today's pages for the values of the resources that the last good run made.

    If there are many resources, a sample is searched for. `texts` has the values by page, and then
    by the resource's subject.
    """
    resources = []
    for tree, by_subject in texts.items():
        page = Area(tree.root, tree)
        frequency = Counter(text for own in by_subject.values() for text in set(own))
        sample_size = max(_FEWEST_RESOURCES_PER_PAGE, _RESOURCES_SOUGHT // len(texts))
        for subject in evenly_spaced(list(by_subject), sample_size):
            rarest_first = sorted(dict.fromkeys(by_subject[subject]), key=frequency.__getitem__)
            values = []
            for text in rarest_first[:_VALUES_SOUGHT]:
                if text.strip() and (
                    occurrences := occurrences_in_markup(ExampleValue(text), page)
                ):
                    weight = min(1, len(text) / weights.FULL_WEIGHT_LENGTH) / frequency[text]
                    values.append(LocatedValue(weight, occurrences))
            sought = min(len(rarest_first), _VALUES_SOUGHT)
            is_present = len(values) >= sought * weights.MIN_VALUES_PRESENT and (
                sum(value.weight for value in values) >= weights.MIN_WEIGHT_PRESENT
            )
            resources.append(KnownResource(subject, tree, values, is_present))
    return resources


def pair_records(records: Records, resources: Sequence[KnownResource]) -> Pairing:
    """Match the resources of the last good run, one to one, with the elements that a rule finds.

    Each resource gets the element that holds most of its values, if an element holds enough.
    """
    scores = _weight_inside_records(records, resources)
    position = {area: index for index, area in enumerate(records.areas)}

    def rank(pair: tuple[int, Area]) -> tuple[float, int, int]:
        _, area = pair
        # Of two records that hold the same values, the inner one is meant.
        return -round(scores[pair], _SCORE_DIGITS), len(area.node.text), position[area]

    subjects: dict[Area, str] = {}
    paired_weights: dict[int, float] = {}
    for number, area in sorted(scores, key=rank):
        resource, score = resources[number], scores[number, area]
        is_free = area not in subjects and number not in paired_weights
        if is_free and score >= resource.weight * weights.MIN_WEIGHT_IN_RECORD:
            subjects[area], paired_weights[number] = resource.subject, score
    total = sum(value.weight for resource in resources for value in resource.values)
    return Pairing(records, subjects, sum(paired_weights.values()) / total if total else 0)


def pages_with_lost_records(pairing: Pairing, resources: Sequence[KnownResource]) -> set[Tree]:
    """Return the pages where most known resources are still there, but are in no record."""
    sought = Counter(resource.tree for resource in resources)
    lost = Counter(resource.tree for resource in _missed(pairing, resources))
    return {tree for tree, count in lost.items() if count > sought[tree] * weights.MAX_LOST_IN_PAGE}


def pages_with_lost_alternative(pairing: Pairing, resources: Sequence[KnownResource]) -> set[Tree]:
    """Return the pages that lack a class of `each: .new, .old`, and have resources in no record."""
    each = pairing.records.keys.get("each")
    names = classes_in_alternatives(each) if isinstance(each, str) else ()
    trees = {resource.tree for resource in _missed(pairing, resources)}
    return {tree for tree in trees if any(first_with_class(n, tree.root) is None for n in names)}


def _missed(pairing: Pairing, resources: Sequence[KnownResource]) -> list[KnownResource]:
    """Return the known resources that are still in their page, but are in no record."""
    paired = {(area.tree, subject) for area, subject in pairing.subjects.items()}
    return [r for r in resources if r.is_present and (r.tree, r.subject) not in paired]


def find_records_again(
    before: Pairing,
    parents: Sequence[Area],
    resources: Sequence[KnownResource],
    known_count: int,
    fraction_working: Callable[[Records], float],
) -> list[Pairing]:
    """Find new `each` or `rows` rules that select the resources of the last good run again.

    A rule's elements must hold the values of those resources, and should be about as many as the
    resources. `fraction_working` says how many of the inner rules find values in given records.
    Returns the pairings for the best few rules, the best first.
    """
    old, trees = before.records, list(dict.fromkeys(parent.tree for parent in parents))
    choices: list[Records] = []
    if before.subjects:
        # The site has two layouts, so the old rule stays, beside a new one for what it misses.
        missed = _missed(before, resources)
        broken = [parent for parent in parents if parent.tree in {r.tree for r in missed}]
        added = record_rules_around(old, broken, missed) if missed else ()
        choices += _valid_records(old, with_old_rule(old, [new.keys for new in added]), trees)
    keeping_old = len(choices)
    choices += record_rules_around(old, parents, resources)
    scored = []
    for order, records in enumerate(choices):
        pairing, count = pair_records(records, resources), len(records.areas)
        if pairing.coverage <= weights.MIN_NEW_COVERAGE or _adds_another_list(before, pairing):
            continue
        score = pairing.coverage - order * weights.ORDER_WEIGHT
        score += weights.COUNT_WEIGHT * min(count, known_count) / max(count, known_count)
        if records.keys.keys() & {"rows", "until"} == old.keys.keys() & {"rows", "until"}:
            score += weights.SAME_KEYS_WEIGHT
        if order < keeping_old:
            score += weights.KEEPS_OLD_RULE_WEIGHT
        if count <= known_count * weights.MAX_NEW_GROWTH:
            scored.append((score, pairing))
    scored.sort(key=lambda pair: -pair[0])
    finalists, old_areas = [], set(old.areas)
    for score, pairing in scored[:_FINALISTS]:
        added_areas = [area for area in pairing.records.areas if area not in old_areas]
        working = (
            fraction_working(pairing.records._replace(areas=added_areas)) if added_areas else 1
        )
        finalists.append((score + weights.WORKING_RULES_WEIGHT * working, pairing))
    return [pairing for _, pairing in sorted(finalists, key=lambda pair: -pair[0])]


def _adds_another_list(before: Pairing, after: Pairing) -> bool:
    """Return whether a new rule adds a second list to a page on which the old rule still works.

    Known records in such a list have moved, as from "Open" to "Past", and are rightly left out.
    """
    kept = before.subjects.keys() & after.subjects.keys()
    pages, lists = {area.tree for area in kept}, {area.nodes[0].parent for area in kept}
    added = after.subjects.keys() - before.records.areas
    return any(area.tree in pages and area.nodes[0].parent not in lists for area in added)


def record_rules_around(
    old: Records, parents: Sequence[Area], resources: Sequence[KnownResource]
) -> list[Records]:
    """Return the records of each `each` or `rows` rule that might find some resources.

    The rules are learnt inside `parents`, and keep the other keys of the `old` rule.
    """
    candidates = list({repr(keys): keys for keys in _candidate_keys(parents, resources)}.values())
    if picks := {key: old.keys[key] for key in ("index", "slice") if key in old.keys}:
        candidates = [keys | picks for keys in candidates] + candidates
    kept = {key: old.keys[key] for key in _KEYS_KEPT if key in old.keys}
    for keys in candidates:
        if "rows" in keys and "cells" in old.keys:
            keys["cells"] = old.keys["cells"]
    trees = list(dict.fromkeys(parent.tree for parent in parents))
    return list(_valid_records(old, [keys | kept for keys in candidates], trees))


def with_old_rule(old: Records, new_rules: Sequence[Keys]) -> list[Keys]:
    """Return rules that find the records of both an old `each` or `rows` rule and a new one.

    First come lists of two selectors, and then `first_of` rules. A new selector that also matches
    the old rule's records is a loose one, such as `div`, so it may only be a fallback.
    """
    trees, old_areas = list(dict.fromkeys(area.tree for area in old.areas)), set(old.areas)
    lists, fallbacks = [], []
    for new in _valid_records(old, new_rules, trees):
        if old.keys.keys() != new.keys.keys():
            continue
        pairs = {key: [old.keys[key], new.keys[key]] for key in old.keys}
        different = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
        if not different or different.keys() - {"each", "rows", "until"}:
            continue
        are_selectors = all(isinstance(rule, str) for pair in different.values() for rule in pair)
        if are_selectors and old_areas.isdisjoint(new.areas):
            lists.append(old.keys | {key: ", ".join(pair) for key, pair in different.items()})
        if "until" not in different:
            fallbacks.append(old.keys | {key: {"first_of": different[key]} for key in different})
    return lists + fallbacks


def areas_holding(records: Records, occurrences: Sequence[Occurrence]) -> list[Area]:
    """Return the records that hold any of a value's occurrences, in the occurrences' order."""
    records_at = _records_by_node(records)
    nodes = (node for place in occurrences for node in (place.start, *place.start.ancestors))
    return list(dict.fromkeys(area for node in nodes for area in records_at.get(node, ())))


def _valid_records(old: Records, rules: Sequence[Keys], trees: Sequence[Tree]) -> Iterator[Records]:
    """Yield the records that each valid rule finds, if the rule takes the place of `old`."""
    for keys in rules:
        with suppress(PipelineError):
            yield records_by(old._replace(keys=keys), trees)


def _records_by_node(records: Records) -> dict[Node, list[Area]]:
    """Return the records that each node of the pages is, or is a top-level part of."""
    records_at: dict[Node, list[Area]] = {}
    for area in records.areas:
        for node in area.tree.sections.get(area.node, [area.node]):
            # A section holds copies of the page's nodes.
            page_node = area.tree.original(node) if node.closest(GROUP) else node
            records_at.setdefault(page_node, []).append(area)
    return records_at


def _weight_inside_records(
    records: Records, resources: Sequence[KnownResource]
) -> dict[tuple[int, Area], float]:
    """Score each pair of a former resource and an element that `each` or `rows` finds today.

    The score is the total weight of the resource's values that are inside the element. The keys are
    (index of the resource, element).
    """
    records_at = _records_by_node(records)
    scores: dict[tuple[int, Area], float] = {}
    for number, resource in enumerate(resources):
        for weight, occurrences in resource.values:
            nodes = _nodes_around(occurrences)
            for area in {area for node in nodes for area in records_at.get(node, ())}:
                scores[number, area] = scores.get((number, area), 0) + weight
    return scores


def _candidate_keys(parents: Sequence[Area], resources: Sequence[KnownResource]) -> Iterator[Keys]:
    """Yield the `each` and `rows` keys that might replace those of a broken resource rule.

    They select the elements around the values of a few resources of the last good run: the
    resources whose values were found best in today's page.
    """
    roots = {parent.node: Tree(parent.node, parent.tree.iri) for parent in parents}
    outline = Outline(list(roots.values()))
    best_located = sorted(resources, key=lambda resource: -resource.weight)
    for resource in best_located[:_RESOURCES_TO_LEARN_FROM]:
        by_value = {}
        for index, value in enumerate(resource.values):
            inside = [place for place in value.occurrences if place.element in outline.kind_of]
            if inside:
                by_value[str(index)] = sorted(inside, key=lambda place: place.cost)
        if not by_value:
            continue
        for choice in record_choices(by_value, outline):
            yield choice.records.keys
            # The records of one list may alternate between classes, as striped rows do.
            if selector := _selector_for_siblings(choice.home.node, outline):
                yield {"each": selector}
        # A page may have only one such record, so the smallest elements around it are tried too.
        common = set.intersection(*map(_nodes_around, by_value.values())) & outline.kind_of.keys()
        for node in sorted(common, key=lambda node: outline.size[node])[:_ANCESTORS_TRIED]:
            if not isinstance(node, Element):
                continue
            if selector := group_selector(outline.kind_of[node]):
                yield {"each": selector}
            # The old class may simply have been renamed, to a name that looks like mere styling.
            classes = filter(_PLAIN_CLASS.fullmatch, (node.attr("class") or "").split())
            yield from ({"each": f"{node.tag}.{name}"} for name in islice(classes, _CLASSES_TRIED))


def _selector_for_siblings(record: Node, outline: Outline) -> str | None:
    """Return a selector for an element and its siblings of the same tag, whatever their classes.

    The selector also covers the children with that tag of elements like the element's parent.
    Returns None if no selector is found.
    """
    if type(record) is not Element or record.parent not in outline.kind_of:
        return None
    siblings = [
        Area(child, tree)
        for parent, tree in outline.kind_of[record.parent]
        for child in child_elements(parent)
        if child.tag == record.tag
    ]
    return group_selector(siblings)


def _nodes_around(occurrences: Sequence[Occurrence]) -> set[Node]:
    """Return the elements in which a value occurs, and all their ancestors."""
    return {node for place in occurrences for node in (place.element, *place.element.ancestors)}
