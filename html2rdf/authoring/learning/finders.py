"""Ranking the ways to find some elements: by selector, by label, by column and by position."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, spread
from html2rdf.authoring.learning.labels import label_before, paired_label
from html2rdf.authoring.learning.marks import Mark, class_marks, marks_of, tag_of
from html2rdf.authoring.learning.outline import spaced
from html2rdf.authoring.learning.selectors import (
    POSITION_COST,
    by_content,
    by_heading,
    by_own_label,
    selectors_for,
    without,
)
from html2rdf.authoring.learning.tables import heading_of
from html2rdf.dom import Element, Node
from html2rdf.dom.tree import child_elements

_WAYS_TO_ONE_OUTCOME = 8
_AREAS_TRIED = 30
_MOST_WITH_LINES = 4


class Finder(NamedTuple):
    cost: float
    keys: Keys
    penalty: float = 0
    """The part of the cost that is for what it finds."""


@dataclass
class Evidence:
    shown: Mapping[Area, Sequence[Collection[Node]]]
    """For each value that an area should give, the elements that hold it. There may be none."""
    others: Sequence[Area] = ()
    """Areas of the same kind, of which nothing is known."""
    accepts: Callable[[set[Node]], bool] = lambda _: True
    """A condition on all that is found in the areas shown."""
    is_harmless: Callable[[Element], bool] | None = None
    """Whether an element that was not shown may be found too."""
    own_words: Collection[str] = ()
    """Words of this page's data, which a selector should not hold."""
    stems: Collection[str] = ()
    """Words by which a heading may speak of the field."""
    in_rows: bool = False
    in_lines: bool = False
    patience: int = 100
    """How many candidates to try before those that go by position."""
    for_records: bool = False
    """Only selectors will do, as under `each`."""


def best_finders(element: Element, home: Area, evidence: Evidence, most: int = 1) -> list[Finder]:
    """The cheapest ways to the element, counting what each misses and what else it finds."""
    order, tried, outcomes = count(), set[str](), Counter[tuple[Node, ...]]()
    queue = [(cost, next(order), keys) for cost, keys, _ in _candidates(element, home, evidence)]
    heapify(queue)
    best: list[Finder] = []
    while queue:
        cost, _, keys = heappop(queue)
        if best and cost >= min(best[0].cost + 2, best[-1].cost if len(best) == most else 1e9):
            break
        if repr(keys) in tried or (len(tried) > evidence.patience and cost < POSITION_COST):
            continue
        tried.add(repr(keys))
        if evidence.in_lines and len(home.found(keys | {"lines": False})) > _MOST_WITH_LINES:
            continue
        found = home.found(keys)
        # More ways to the same elements here seldom differ elsewhere, unless by their positions.
        outcomes[outcome := tuple(found)] += 1
        if outcomes[outcome] > _WAYS_TO_ONE_OUTCOME and (best or cost < POSITION_COST):
            continue
        if (penalty := _penalty(keys, element, home, found, evidence)) is not None:
            best = sorted([*best, Finder(cost + penalty, keys, penalty)], key=lambda f: f.cost)
            del best[most:]
        for extra, narrower, _ in _narrowed(keys, found, home, evidence):
            heappush(queue, (cost + extra, next(order), narrower))
    return best


def finder_of(
    wanted: Sequence[Element], home: Area, areas: Sequence[Area], *, in_rows: bool = False
) -> Keys | None:
    """Finds just `wanted` in `home`, and as often as can be their like in the other areas."""
    others = [area for area in areas if area != home]
    evidence = Evidence({home: [[e] for e in wanted]}, others, set(wanted).__eq__, in_rows=in_rows)
    return next((finder.keys for finder in best_finders(wanted[0], home, evidence)), None)


def group_selector(
    members: Sequence[Area], is_harmless: Callable[[Element], bool] | None = None
) -> str | None:
    """Matches most of the members from the tops of their pages, and as little else as can be."""
    shown: dict[Area, list[list[Node]]] = {}
    for node, tree in members:
        shown.setdefault(Area(tree.root, tree), []).append([node])
    nodes = {node for node, _ in members}
    evidence = Evidence(shown, is_harmless=is_harmless, for_records=True)
    evidence.accepts = lambda found: len(nodes & found) * 2 > len(nodes)
    finders = [
        finder
        for node, tree in spread(members, 2)
        if isinstance(node, Element)
        for finder in best_finders(node, Area(tree.root, tree), evidence)
    ]
    return min(finders, key=lambda finder: finder.cost).keys["select"] if finders else None


def goes_by_position(keys: Keys) -> bool:
    return ":nth-" in keys.get("select", "") or "slice" in keys or bool(keys.get("index"))


def _candidates(element: Element, home: Area, evidence: Evidence) -> list[Finder]:
    marks = [] if element is home.node else selectors_for(element, home.node)
    found = [Finder(0.5, {})] * (element is home.node)
    if evidence.for_records:
        marks += by_content(element)
    elif marks:
        found += _by_cell(element, home, evidence)
        found += _by_inline_label(element, home, evidence)
        marks += [*by_own_label(element), *by_heading(element, home.node, evidence.stems)]
    for cost, css, _ in marks:
        is_own = any(f" {words} " in f" {spaced(css)} " for words in evidence.own_words)
        found.append(Finder(cost + 5 * is_own, {"select": css}))
    lines = {"lines": True} if evidence.in_lines else {}
    return [Finder(cost, keys | lines) for cost, keys, _ in found]


def _by_cell(element: Element, home: Area, evidence: Evidence) -> Iterator[Finder]:
    if evidence.in_rows and (under := heading_of(element, home)):
        yield from _within(0.3, {"column": under[0].key}, under[1], element)
    elif (cell := element.closest("td, dd")) and home.node in set(cell.ancestors):
        before = next((n for n in cell.previous_siblings if type(n) is Element), cell)
        is_clear = before.tag != "td" or before.text.rstrip().endswith(":")
        # In a long row of plain cells, the one before is only another column.
        is_pair = is_clear or len(child_elements(cell.parent or cell)) <= 4
        if is_pair and (label := paired_label(cell)):
            cost = 0.8 if is_clear else 1.8 if evidence.others else 2.8
            yield from _within(cost, {"label": label}, cell, element)


def _by_inline_label(element: Element, home: Area, evidence: Evidence) -> Iterator[Finder]:
    if label := label_before(element, "", home, reach=2):
        is_proven = evidence.others or len(evidence.shown) > 1
        cost = label.cost + (0 if is_proven else label.if_unproven)
        keys = {"label": label.text, "inline": True}
        if element in home.found(keys) and element.tag != "a":
            yield Finder(cost, keys)
        else:
            yield from _within(cost - 0.3, keys, None, element)


def _within(cost: float, keys: Keys, cell: Element | None, element: Element) -> Iterator[Finder]:
    if cell is element:
        yield Finder(cost, keys)
        return
    for mark in [*marks_of(element)[:3], Mark(1.2, tag_of(element))]:
        yield Finder(cost + 0.2 + mark.cost / 4, keys | {"select": mark.css})


def _penalty(
    keys: Keys, element: Element, home: Area, at_home: list[Element], evidence: Evidence
) -> float | None:
    values = lost = strays = 0
    everything: set[Node] = set()
    for area, holders in evidence.shown.items():
        found = at_home if area == home else area.found(keys)
        nodes = set(area.meant_by(found, keys))
        located = [some for some in holders if some]
        values += len(located)
        lost += sum(nodes.isdisjoint(some) for some in located)
        extra = nodes.difference(*located)
        if evidence.is_harmless:
            extra = {n for n in extra if not (type(n) is Element and evidence.is_harmless(n))}
        # A value that was not located may be in one of these, spelt another way.
        strays += max(0, len(extra) - len(holders) + len(located))
        everything |= nodes
    if lost == values or not evidence.accepts(everything):
        return None
    penalty = 8 * bool(lost) + 6 * bool(strays) + 40 * (lost / values + strays / len(everything))
    others = spread(evidence.others, _AREAS_TRIED)
    is_single = all(len(holders) < 2 for holders in evidence.shown.values())
    # A page may well have two authors where the example had one. A record seldom has two names.
    for_none, for_several = (3, 1.5) if home.node is home.tree.root else (6, 8)
    elsewhere = [area.found(keys) for area in others]
    # A label that no other area has is more likely this one's data.
    penalty += 6 * bool("label" in keys and others and not any(elsewhere))
    for found in elsewhere:
        is_unlike = found and "select" in keys and not _are_alike(element, found[0], keys)
        cost = (
            for_none * (not found)
            + for_several * (is_single and len(found) > 1)
            + 6 * bool(is_unlike)
        )
        penalty += cost / len(others)
    return penalty


def _narrowed(keys: Keys, found: list[Element], home: Area, evidence: Evidence) -> list[Finder]:
    """Where keys find more than was shown, the ways to keep just that, and what they add."""
    holders = evidence.shown.get(home, ())
    if len(found) < 2 or keys.keys() & {"index", "slice"}:
        return []
    nodes, meant = home.meant_by(found, keys), set[Node]().union(*holders)
    places = [at for at, node in enumerate(nodes) if node in meant]
    if not places:
        return []
    crowd, first = min(3, len(found) / 6), places[0]
    narrowed = []
    if len(holders) == 1 and not evidence.for_records:
        cost = 4.5 + min(first, 10) / 4 if first else 0 if len(places) == len(found) else 1.5
        narrowed.append(Finder(cost + crowd, keys | {"index": first}))
        if first and places[-1] == len(found) - 1:
            narrowed.append(Finder(4.5 + crowd, keys | {"index": -1}))
    elif len(found) > len(places) == places[-1] - first + 1 and not evidence.for_records:
        narrowed.append(Finder(5.5 + crowd, keys | {"slice": [first, places[-1] + 1]}))
    strays = [e for e, node in zip(found, nodes, strict=True) if node not in meant]
    if strays and len(holders) > 1 and keys.keys() == {"select"} and ":not" not in keys["select"]:
        for cost, css, _ in without(Mark(0, keys["select"]), strays[0]):
            narrowed.append(Finder(cost, {"select": css}))
    return narrowed


def _are_alike(first: Element, other: Element, keys: Keys) -> bool:
    ours, theirs = ({m.css for m in class_marks(e.attr("class") or "")} for e in (first, other))
    is_same = bool(ours & theirs) or (first.tag == other.tag and not (ours and theirs))
    # Only a vague selector can meet another kind of element by chance.
    return is_same or "lines" in keys or keys["select"].endswith("]")
