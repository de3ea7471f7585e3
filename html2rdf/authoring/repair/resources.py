"""Pairing the known resources with a page's records, and finding the records again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records, spread
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.occurrences import Occurrence, occurrences_in_markup
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.learning.wanted import Wanted
from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.tree import child_elements
from html2rdf.errors import PipelineError

_RESOURCES_SOUGHT = 60
_VALUES_SOUGHT = 8


class Resource(NamedTuple):
    """A resource of the last good run, and where its values are now."""

    page: Tree
    subject: str
    values: Sequence[tuple[float, Sequence[Occurrence]]]
    """Each that was located, with a weight that is the lower the more resources share it."""


class Pairing(NamedTuple):
    records: Records
    subjects: dict[Area, str]
    share: float
    """How much of the values that were located is in the records of their own resources."""


def locate(texts: Mapping[Tree, Mapping[str, Sequence[str]]]) -> list[Resource]:
    """Given the values of each resource of each page. Of many resources, it takes a sample."""
    resources = []
    for tree, by_subject in texts.items():
        page, shared = (
            Area(tree.root, tree),
            Counter(t for some in by_subject.values() for t in set(some)),
        )
        for subject in spread(list(by_subject), max(6, _RESOURCES_SOUGHT // len(texts))):
            own = sorted(dict.fromkeys(by_subject[subject]), key=shared.__getitem__)[
                :_VALUES_SOUGHT
            ]
            spots = [
                (text, occurrences_in_markup(Wanted(text), page)) for text in own if text.strip()
            ]
            # A short value is in many places by chance.
            values = [(min(1, len(t) / 6) / shared[t], some) for t, some in spots if some]
            resources.append(Resource(tree, subject, values))
    return resources


def paired(records: Records, resources: Sequence[Resource]) -> Pairing:
    owners: dict[Node, list[Area]] = {}
    for area in records.areas:
        for node in area.tree.sections.get(area.node, [area.node]):
            owners.setdefault(area.tree.original(node) if node.closest(GROUP) else node, []).append(
                area
            )
    scores: Counter[tuple[int, Area]] = Counter()
    for number, resource in enumerate(resources):
        for weight, spots in resource.values:
            holders = {a for s in spots for n in _lineage(s) for a in owners.get(n, ())}
            scores.update(dict.fromkeys(((number, area) for area in holders), weight))
    subjects: dict[Area, str] = {}
    placed: dict[int, float] = {}
    # Of two records that hold the values, the inner one is meant.
    order = {area: at for at, area in enumerate(records.areas)}
    for number, area in sorted(
        scores, key=lambda p: (-round(scores[p], 3), len(p[1].node.text), order[p[1]])
    ):
        whole = sum(weight for weight, _ in resources[number].values)
        if area not in subjects and number not in placed and scores[number, area] * 2 >= whole:
            subjects[area], placed[number] = resources[number].subject, scores[number, area]
    total = sum(weight for resource in resources for weight, _ in resource.values)
    return Pairing(records, subjects, sum(placed.values()) / total if total else 0)


def found_again(
    old: Records, parents: Sequence[Area], resources: Sequence[Resource], count: int
) -> Pairing | None:
    """The `each` or `rows` whose records hold the resources best, and are about as many."""
    trees = list(dict.fromkeys(parent.tree for parent in parents))
    kept = {key: old.keys[key] for key in ("when", "from") if key in old.keys}
    best, most = None, 0.0
    choices = list({repr(keys): keys for keys in _choices(parents, resources)}.values())
    if picks := {key: old.keys[key] for key in ("index", "slice") if key in old.keys}:
        choices = [keys | picks for keys in choices] + choices
    for order, keys in enumerate(choices):
        if "rows" in keys and "cells" in old.keys:
            keys["cells"] = old.keys["cells"]
        try:
            pairing = paired(records_by(old._replace(keys=keys | kept), trees), resources)
        except PipelineError:
            continue
        sizes = sorted([count, len(pairing.records.areas)])
        is_same_way = keys.keys() & {"rows", "until"} == old.keys.keys() & {"rows", "until"}
        merit = pairing.share + 0.3 * sizes[0] / sizes[1] + 0.02 * is_same_way - order / 1000
        if merit > most and pairing.share > 0.6 and len(pairing.records.areas) <= count * 3:
            best, most = pairing, merit
    return best


def _choices(parents: Sequence[Area], resources: Sequence[Resource]) -> Iterator[Keys]:
    roots = {parent.node: Tree(parent.node, parent.tree.iri) for parent in parents}
    outline = Outline(list(roots.values()))
    richest = sorted(resources, key=lambda r: -sum(weight for weight, _ in r.values))
    for resource in richest[:4]:
        found = {
            str(at): inside
            for at, (_, spots) in enumerate(resource.values)
            if (
                inside := sorted(
                    (s for s in spots if s.element in outline.kind_of), key=lambda s: s.cost
                )
            )
        }
        if not found:
            continue
        for choice in record_choices(found, outline):
            yield choice.records.keys
            # Records may take turns in their classes, as striped rows do.
            home = choice.home.node
            if type(home) is Element and home.parent in outline.kind_of:
                lists = outline.kind_of[home.parent]
                peers = [
                    Area(e, tree)
                    for top, tree in lists
                    for e in child_elements(top)
                    if e.tag == home.tag
                ]
                if selector := group_selector(peers):
                    yield {"each": selector}
        # A page may have only one such record.
        holders = set.intersection(
            *({n for s in spots for n in _lineage(s)} for spots in found.values())
        )
        for holder in sorted(holders & outline.kind_of.keys(), key=lambda n: outline.size[n])[:2]:
            if isinstance(holder, Element) and (
                selector := group_selector(outline.kind_of[holder])
            ):
                yield {"each": selector}


def _lineage(spot: Occurrence) -> list[Node]:
    return [spot.element, *spot.element.ancestors]
