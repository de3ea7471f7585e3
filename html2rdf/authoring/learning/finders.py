"""Ranking the ways for a rule to find given elements: by selector, label, column or position."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, evenly_spaced
from html2rdf.authoring.learning.element_selectors import (
    RatedSelector,
    class_selectors,
    element_selectors,
    tag_of,
)
from html2rdf.authoring.learning.labels import label_before, paired_label
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.selectors import (
    selectors_by_content,
    selectors_by_heading,
    selectors_by_own_label,
    selectors_excluding,
    selectors_for,
)
from html2rdf.authoring.learning.tables import cells_of, heading_of
from html2rdf.authoring.learning.weights import FinderCost, FinderPenalty, SelectorCost
from html2rdf.dom import Element, Node
from html2rdf.dom.tree import child_elements

_MAX_WAYS_TO_SAME_ELEMENTS = 8
_MAX_OTHER_AREAS = 30
_MAX_ELEMENTS_SPLIT_INTO_LINES = 4
_MAX_INNER_SELECTORS = 3
_GROUP_MEMBERS_TRIED = 2
_TEXTS_BACK_TO_LABEL = 2
_SAME_LOOK = {"b": "b, strong", "strong": "b, strong", "i": "i, em", "em": "i, em"}


class RatedFinder(NamedTuple):
    """The rule keys that find an element, such as `select` and `index`, with their cost."""

    cost: float
    keys: Keys
    penalty: float = 0
    """The part of the cost that is for missing wanted elements or finding unwanted ones."""


@dataclass
class Evidence:
    """The elements that a rule must find, and the other facts that guide the search for a rule."""

    shown: Mapping[Area, Sequence[Collection[Node]]]
    """For each page or record, one collection for each wanted value: the nodes that hold it.

    Finding any node of a collection is enough. The collection is empty if the value was not found.
    """
    others: Sequence[Area] = ()
    """More pages or records that the rule should work on, whose right values are not known."""
    accepts: Callable[[set[Node]], bool] = lambda _: True
    """A test that a rule must pass, given all nodes that it finds where the examples are."""
    is_harmless: Callable[[Element], bool] | None = None
    """A test for elements that a rule may find without penalty, although nobody asked for them."""
    own_words: Collection[str] = ()
    """Phrases from the example values. They differ from page to page, so a selector avoids them."""
    stems: Collection[str] = ()
    """Word stems of the field's name, used to recognise a heading above the wanted element."""
    in_rows: bool = False
    """Whether the records are rows of a table, so that a rule may use `column`."""
    in_lines: bool = False
    """Whether the wanted value is one line of an element, so that a rule must use `lines`."""
    max_tries: int = 100
    """How many rules the search tries before it skips to the selectors that use positions."""
    for_records: bool = False
    """Whether the rule must be a plain CSS selector, as the value of `each` must."""
    conditions: Sequence[tuple[float, str]] = ()
    """Endings such as `:has(a)` that may narrow a selector, each with the cost that it adds."""


def best_finders(
    element: Element, home: Area, evidence: Evidence, most: int = 1
) -> list[RatedFinder]:
    """Return up to `most` ways for a rule to find an element in `home`, the cheapest first.

    Each cost includes a penalty for the wanted elements it misses and the unwanted ones it finds.
    """
    order = count()  # This breaks ties in the queue.
    queue = [(cost, next(order), keys) for cost, keys, _ in _proposals(element, home, evidence)]
    heapify(queue)
    tried: set[str] = set()
    ways_to: Counter[tuple[Node, ...]] = Counter()
    best: list[RatedFinder] = []
    while queue:
        cost, _, keys = heappop(queue)
        if best and cost >= _cost_limit(best, most):
            break
        is_positional = cost >= SelectorCost.POSITION
        if repr(keys) in tried or (len(tried) > evidence.max_tries and not is_positional):
            continue
        tried.add(repr(keys))
        if evidence.in_lines and _finds_too_many_to_split(keys, home):
            continue
        found = home.found(keys)
        # More ways to the same elements here seldom differ elsewhere, unless by their positions.
        outcome = tuple(found)
        ways_to[outcome] += 1
        if ways_to[outcome] > _MAX_WAYS_TO_SAME_ELEMENTS and (best or not is_positional):
            continue
        if (penalty := _penalty(keys, element, home, found, evidence)) is not None:
            best.append(RatedFinder(cost + penalty, keys, penalty))
            best.sort(key=lambda finder: finder.cost)
            del best[most:]
        for extra, narrower, _ in _narrowings(keys, found, home, evidence):
            heappush(queue, (cost + extra, next(order), narrower))
        if ways_to[outcome] == 1:
            for extra, narrower, _ in _with_conditions(keys, found, home, evidence):
                heappush(queue, (cost + extra, next(order), narrower))
    return best


def _cost_limit(best: Sequence[RatedFinder], most: int) -> float:
    """Return the cost from which a rule is not worth trying, given the best rules so far."""
    limit = best[0].cost + FinderCost.SEARCH_MARGIN
    return min(limit, best[-1].cost) if len(best) == most else limit


def _finds_too_many_to_split(keys: Keys, home: Area) -> bool:
    """Return whether a rule with `lines` finds so many elements that trying it would be slow."""
    return len(home.found(keys | {"lines": False})) > _MAX_ELEMENTS_SPLIT_INTO_LINES


def finder_of(
    wanted: Sequence[Element], home: Area, areas: Sequence[Area], *, in_rows: bool = False
) -> Keys | None:
    """Return the best rule keys that find exactly the `wanted` elements in `home`, or None.

    Keys that also find similar elements in the other pages or records are preferred.
    """
    others = [area for area in areas if area != home]
    shown = {home: [[element] for element in wanted]}
    evidence = Evidence(shown, others, accepts=set(wanted).__eq__, in_rows=in_rows)
    finders = best_finders(wanted[0], home, evidence)
    return finders[0].keys if finders else None


def group_selector(
    members: Sequence[Area],
    is_harmless: Callable[[Element], bool] | None = None,
    conditions: Sequence[tuple[float, str]] = (),
) -> str | None:
    """Return a CSS selector that matches most of the given elements and little else, or None.

    The selector is applied to whole pages. It may freely match elements that pass `is_harmless`.
    It may end in one of the `conditions`, which are as in `Evidence`.
    """
    shown: dict[Area, list[list[Node]]] = {}
    for node, tree in members:
        shown.setdefault(Area(tree.root, tree), []).append([node])
    nodes = {node for node, _ in members}
    evidence = Evidence(shown, is_harmless=is_harmless, for_records=True, conditions=conditions)
    evidence.accepts = lambda found: len(nodes & found) > len(nodes) / 2
    finders = [
        finder
        for node, tree in evenly_spaced(members, _GROUP_MEMBERS_TRIED)
        if isinstance(node, Element)
        for finder in best_finders(node, Area(tree.root, tree), evidence)
    ]
    return min(finders, key=lambda finder: finder.cost).keys["select"] if finders else None


def goes_by_position(keys: Keys) -> bool:
    """Return whether a rule counts elements: by `:nth-`, `slice`, or an `index` other than 0."""
    return ":nth-" in keys.get("select", "") or "slice" in keys or bool(keys.get("index"))


def depends_on_position(keys: Keys) -> bool:
    """Return whether a rule picks its value by position in any way, even as the first match."""
    return "index" in keys or "[0]" in keys.get("json", "") or goes_by_position(keys)


def _proposals(element: Element, home: Area, evidence: Evidence) -> list[RatedFinder]:
    """Return many untested ways for a rule to find an element. They may find others too."""
    finders, selectors = [], []
    if element is home.node:
        finders.append(RatedFinder(FinderCost.RECORD_ITSELF, {}))
    else:
        selectors = selectors_for(element, home.node)
    if evidence.for_records:
        selectors += selectors_by_content(element)
    elif selectors:
        finders += _by_cell(element, home, evidence)
        finders += _by_inline_label(element, home, evidence)
        selectors += selectors_by_own_label(element)
        selectors += selectors_by_heading(element, home.node, evidence.stems)
    for cost, css, _ in selectors:
        if css in _SAME_LOOK and home.node is not home.tree.root:
            finders.append(RatedFinder(cost + FinderCost.SAME_LOOK, {"select": _SAME_LOOK[css]}))
        if any(f" {words} " in f" {to_words(css)} " for words in evidence.own_words):
            cost += FinderCost.DATA_IN_SELECTOR
        finders.append(RatedFinder(cost, {"select": css}))
    lines = {"lines": True} if evidence.in_lines else {}
    return [RatedFinder(cost, keys | lines) for cost, keys, _ in finders]


def _by_cell(element: Element, home: Area, evidence: Evidence) -> Iterator[RatedFinder]:
    """Yield ways to find an element by its table column, or by the label in the cell before it."""
    if evidence.in_rows:
        if column := heading_of(element, home):
            heading, container = column
            yield from _within(FinderCost.COLUMN, {"column": heading.key}, container, element)
        lineage = {element, *element.ancestors}
        for position, cell in enumerate(cells_of(home.node, home.tree)):
            if cell is not None and cell in lineage:
                yield from _within(FinderCost.COLUMN_POSITION, {"column": position}, cell, element)
                break
        if column:
            return
    cell = element.closest("td, dd")
    if not cell or home.node not in set(cell.ancestors):
        return
    before = next((node for node in cell.previous_siblings if type(node) is Element), cell)
    if before.tag != "td" or before.text.rstrip().endswith(":"):
        cost = FinderCost.CLEAR_CELL_LABEL
    elif len(child_elements(cell.parent or cell)) > FinderCost.MAX_CELLS_IN_LABEL_ROW:
        # In a long row of plain cells, the one before is only another column.
        return
    elif evidence.others:
        cost = FinderCost.PLAIN_CELL_LABEL
    else:
        cost = FinderCost.UNCONFIRMED_CELL_LABEL
    if label := paired_label(cell):
        yield from _within(cost, {"label": label}, cell, element)


def _by_inline_label(element: Element, home: Area, evidence: Evidence) -> Iterator[RatedFinder]:
    """Yield ways to find an element by a label in the text before it, such as `Year:`."""
    if label := label_before(element, "", home, reach=_TEXTS_BACK_TO_LABEL):
        is_confirmed = evidence.others or len(evidence.shown) > 1
        cost = label.cost if is_confirmed else label.cost + label.unconfirmed_cost
        keys = {"label": label.text, "inline": True}
        if element in home.found(keys) and element.tag != "a":
            yield RatedFinder(cost, keys)
        else:
            yield from _within(cost - FinderCost.INLINE_LABEL_DISCOUNT, keys, None, element)


def _within(
    cost: float, keys: Keys, cell: Element | None, element: Element
) -> Iterator[RatedFinder]:
    """Yield the keys that find a cell, with a `select` added if the wanted element is inside it."""
    if cell is element:
        yield RatedFinder(cost, keys)
        return
    by_tag = RatedSelector(FinderCost.INNER_TAG, tag_of(element))
    for selector in [*element_selectors(element)[:_MAX_INNER_SELECTORS], by_tag]:
        selector_cost = selector.cost / FinderCost.INNER_SELECTOR_COST_PER_POINT
        total = cost + FinderCost.INNER_SELECT + selector_cost
        yield RatedFinder(total, keys | {"select": selector.css})


def _penalty(
    keys: Keys, element: Element, home: Area, found_at_home: list[Element], evidence: Evidence
) -> float | None:
    """Return the cost of a rule's mistakes on all the pages, or None if the rule is unusable."""
    penalty = _penalty_on_examples(keys, home, found_at_home, evidence)
    if penalty is None:
        return None
    others = evenly_spaced(evidence.others, _MAX_OTHER_AREAS)
    elsewhere = [area.found(keys) for area in others]
    # A label that no other page or record has is more likely data.
    if "label" in keys and others and not any(elsewhere):
        penalty += FinderPenalty.LABEL_NOWHERE_ELSE
    if home.node is home.tree.root:
        for_none, for_several = FinderPenalty.NONE_IN_PAGE, FinderPenalty.SEVERAL_IN_PAGE
    else:
        for_none, for_several = FinderPenalty.NONE_IN_RECORD, FinderPenalty.SEVERAL_IN_RECORD
    expects_one = all(len(values) <= 1 for values in evidence.shown.values())
    # A class that no other record has, such as `first`, does not say what kind of element this is.
    is_one_of_a_kind = home.node is not home.tree.root and not any(
        found and _are_alike(element, found[0], keys) for found in elsewhere if "select" in keys
    )
    for found in elsewhere:
        cost = 0.0 if found else for_none
        if expects_one and len(found) > 1:
            cost += for_several
        if found and "select" in keys and not _are_alike(element, found[0], keys):
            if is_one_of_a_kind and found[0].tag == element.tag and len(others) > 2:
                cost += FinderPenalty.OTHER_CLASS_ONLY
            else:
                cost += FinderPenalty.OTHER_KIND_OF_ELEMENT
        penalty += cost / len(others)
    return penalty


def _penalty_on_examples(
    keys: Keys, home: Area, found_at_home: list[Element], evidence: Evidence
) -> float | None:
    """Return the cost of the wanted elements that a rule misses and the unwanted ones it finds.

    The result is None if the rule finds no wanted element, or `evidence.accepts` refuses it.
    """
    wanted = missed = unwanted = 0
    all_found: set[Node] = set()
    for area, holders_by_value in evidence.shown.items():
        found = found_at_home if area == home else area.found(keys)
        nodes = set(area.original_nodes(found, keys))
        located = [holders for holders in holders_by_value if holders]
        wanted += len(located)
        missed += sum(nodes.isdisjoint(holders) for holders in located)
        extra = nodes.difference(*located)
        if evidence.is_harmless:
            extra = {n for n in extra if not (type(n) is Element and evidence.is_harmless(n))}
        # A value that was not located may be in one of the extra nodes, spelt another way.
        not_located = len(holders_by_value) - len(located)
        unwanted += max(0, len(extra) - not_located)
        all_found |= nodes
    if missed == wanted or not evidence.accepts(all_found):
        return None
    penalty = FinderPenalty.ANY_MISSED if missed else 0.0
    if unwanted:
        penalty += FinderPenalty.ANY_UNWANTED
    return penalty + FinderPenalty.ERROR_RATE * (missed / wanted + unwanted / len(all_found))


def _narrowings(
    keys: Keys, found: list[Element], home: Area, evidence: Evidence
) -> list[RatedFinder]:
    """Return narrower variants of a rule that finds too much, each with the cost that it adds.

    A variant has an `index`, a `slice` or a `:not()` that drops the unwanted elements.
    """
    if len(found) <= 1 or keys.keys() & {"index", "slice"}:
        return []
    holders_by_value = evidence.shown.get(home, ())
    nodes, wanted = home.original_nodes(found, keys), set[Node]().union(*holders_by_value)
    positions = [position for position, node in enumerate(nodes) if node in wanted]
    if not positions:
        return []
    variants: list[RatedFinder] = []
    if not evidence.for_records:
        variants += _by_position(keys, positions, len(found), is_single=len(holders_by_value) == 1)
    unwanted = [element for element, node in zip(found, nodes, strict=True) if node not in wanted]
    is_plain_selector = keys.keys() == {"select"} and ":not" not in keys["select"]
    if unwanted and len(holders_by_value) > 1 and is_plain_selector:
        for cost, css, _ in selectors_excluding(keys["select"], unwanted[0]):
            variants.append(RatedFinder(cost, {"select": css}))
    return variants


def _with_conditions(
    keys: Keys, found: list[Element], home: Area, evidence: Evidence
) -> Iterator[RatedFinder]:
    """Yield a selector with each condition that drops some of its unwanted elements, and no other.

    The costs are those that the conditions add.
    """
    if not evidence.conditions or keys["select"].endswith((")", "]")):
        return
    wanted = set[Node]().union(*evidence.shown[home]).intersection(found)
    if not wanted or len(wanted) == len(found):
        return
    tag = tag_of(next(element for element in found if element in wanted))
    outcomes = {frozenset(found)}
    for cost, condition in sorted(evidence.conditions):
        if (_with_conditions, tag, condition) not in home.tree.memo:
            home.tree.memo[_with_conditions, tag, condition] = frozenset(home.find(tag + condition))
        kept = home.tree.memo[_with_conditions, tag, condition].intersection(found)
        if kept not in outcomes and len(wanted & kept) > len(wanted) / 2:
            outcomes.add(kept)
            yield RatedFinder(cost, {"select": keys["select"] + condition})


def _by_position(
    keys: Keys, positions: Sequence[int], total: int, *, is_single: bool
) -> Iterator[RatedFinder]:
    """Yield a rule with an `index` or `slice` that keeps `positions` of its `total` matches."""
    count_cost = min(FinderCost.MATCHES_CAP, total / FinderCost.MATCHES_PER_POINT)
    first, last = positions[0], positions[-1]
    if not is_single:
        are_adjacent = len(positions) == last - first + 1
        if are_adjacent and len(positions) < total:
            yield RatedFinder(FinderCost.SLICE + count_cost, keys | {"slice": [first, last + 1]})
    elif first == 0:
        cost = 0 if len(positions) == total else FinderCost.FIRST_MATCH
        yield RatedFinder(cost + count_cost, keys | {"index": 0})
    else:
        skipped = min(first, FinderCost.MAX_SKIPPED_MATCHES)
        cost = FinderCost.LATER_MATCH + skipped / FinderCost.SKIPPED_MATCHES_PER_POINT
        yield RatedFinder(cost + count_cost, keys | {"index": first})
        if last == total - 1:
            yield RatedFinder(FinderCost.LAST_MATCH + count_cost, keys | {"index": -1})


def _are_alike(example: Element, other: Element, keys: Keys) -> bool:
    """Return whether an element that a rule found elsewhere is of the same kind as the example."""
    ours = {selector.css for selector in class_selectors(example.attr("class") or "")}
    theirs = {selector.css for selector in class_selectors(other.attr("class") or "")}
    looks_same = _SAME_LOOK.get(example.tag, example.tag) == _SAME_LOOK.get(other.tag, other.tag)
    is_same = bool(ours & theirs) or (looks_same and not (ours and theirs))
    # Only a vague selector can meet another kind of element by chance.
    return is_same or "lines" in keys or keys["select"].endswith("]")
