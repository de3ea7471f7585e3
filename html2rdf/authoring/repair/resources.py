"""Finding the resources of the last good run in the changed pages, to repair `each` and `rows`.

A "record" is an element that `each` or `rows` finds, such as one product in a list. Each resource
is paired with the record that holds its values.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records, even_sample
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.occurrences import Occurrence, occurrences_in_markup
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.repair import weights
from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.tree import child_elements
from html2rdf.errors import PipelineError

# These limits keep the work small on long lists.
_RESOURCES_SOUGHT = 60
_FEWEST_RESOURCES_PER_PAGE = 6
_VALUES_SOUGHT = 8
_RESOURCES_TO_LEARN_FROM = 4
_ANCESTORS_TRIED = 2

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
    values: Sequence[LocatedValue]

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
        for subject in even_sample(list(by_subject), sample_size):
            rarest_first = sorted(dict.fromkeys(by_subject[subject]), key=frequency.__getitem__)
            values = []
            for text in rarest_first[:_VALUES_SOUGHT]:
                if text.strip() and (
                    occurrences := occurrences_in_markup(ExampleValue(text), page)
                ):
                    weight = min(1, len(text) / weights.FULL_WEIGHT_LENGTH) / frequency[text]
                    values.append(LocatedValue(weight, occurrences))
            resources.append(KnownResource(subject, values))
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


def find_records_again(
    old: Records, parents: Sequence[Area], resources: Sequence[KnownResource], known_count: int
) -> Pairing | None:
    """Find a new `each` or `rows` rule that selects the resources of the last good run again.

    The rule's elements must hold the values of those resources, and should be about as many as the
    resources. Returns the pairing for the best rule, or None if no rule is good enough.
    """
    trees = list(dict.fromkeys(parent.tree for parent in parents))
    kept = {key: old.keys[key] for key in ("when", "from") if key in old.keys}
    candidates = list({repr(keys): keys for keys in _candidate_keys(parents, resources)}.values())
    if picks := {key: old.keys[key] for key in ("index", "slice") if key in old.keys}:
        candidates = [keys | picks for keys in candidates] + candidates
    best, best_score = None, 0.0
    for order, keys in enumerate(candidates):
        if "rows" in keys and "cells" in old.keys:
            keys["cells"] = old.keys["cells"]
        try:
            pairing = pair_records(records_by(old._replace(keys=keys | kept), trees), resources)
        except PipelineError:
            continue
        count = len(pairing.records.areas)
        score = pairing.coverage
        score += weights.COUNT_WEIGHT * min(count, known_count) / max(count, known_count)
        if keys.keys() & {"rows", "until"} == old.keys.keys() & {"rows", "until"}:
            score += weights.SAME_KEYS_WEIGHT
        score -= order * weights.ORDER_WEIGHT
        if (
            score > best_score
            and pairing.coverage > weights.MIN_NEW_COVERAGE
            and count <= known_count * weights.MAX_NEW_GROWTH
        ):
            best, best_score = pairing, score
    return best


def _weight_inside_records(
    records: Records, resources: Sequence[KnownResource]
) -> dict[tuple[int, Area], float]:
    """Score each pair of a former resource and an element that `each` or `rows` finds today.

    The score is the total weight of the resource's values that are inside the element. The keys are
    (index of the resource, element).
    """
    records_at: dict[Node, list[Area]] = {}
    for area in records.areas:
        for node in area.tree.sections.get(area.node, [area.node]):
            # A section holds copies of the page's nodes.
            page_node = area.tree.original(node) if node.closest(GROUP) else node
            records_at.setdefault(page_node, []).append(area)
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
            if isinstance(node, Element) and (selector := group_selector(outline.kind_of[node])):
                yield {"each": selector}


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
