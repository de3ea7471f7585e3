"""Choosing a short, robust selector, by trying candidates with the production matcher."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple, TypeVar

from html2rdf.authoring.suggest.marks import HEADINGS, Mark, class_marks, marks_of, tag_of
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.selectors import compile_selector
from html2rdf.dom.text import text_of

T = TypeVar("T")

POSITION_COST = 7.0
_MOST_CANDIDATES = 120
_DEEPEST_PATH = 60
_RECORDS_TRIED = 30


class Area(NamedTuple):
    """Where a rule looks: a record, or a whole page."""

    node: Node
    tree: Tree

    def find(self, selector: str) -> list[Element]:
        return compile_selector(selector)([self.node], self)


def spread(members: Sequence[T], most: int) -> Sequence[T]:
    """A sample from all along a sequence."""
    if len(members) <= most:
        return members
    return [members[step * (len(members) - 1) // (most - 1)] for step in range(most)]


def field_selector(wanted: Sequence[Element], home: Area, areas: Sequence[Area]) -> str | None:
    """Matches just `wanted` in `home`, and as often as can be their like in the other areas."""
    first, others = wanted[0], spread(areas, _RECORDS_TRIED)

    def penalty(selector: str) -> float | None:
        if home.find(selector) != list(wanted):
            return None
        found = [area.find(selector) for area in others]
        missing = sum(not matches for matches in found)
        several = sum(len(matches) > 1 for matches in found) if len(wanted) == 1 else 0
        unlike = sum(not _are_alike(first, matches[0]) for matches in found if matches)
        return (2 * missing + 8 * several + 8 * unlike) / len(others)

    return _cheapest(_candidates(first, home.node), penalty)


def group_selector(
    members: Sequence[Area], is_harmless: Callable[[Element], bool] = lambda _: False
) -> str | None:
    """Matches the members from the tops of their pages, and as little else as can be."""
    wanted = {member.node for member in members}
    pages = [Area(tree.root, tree) for tree in dict.fromkeys(member.tree for member in members)]

    def penalty(selector: str) -> float | None:
        found = [element for page in pages for element in page.find(selector)]
        hits = len(wanted.intersection(found))
        if hits * 2 <= len(wanted):
            return None
        strays = sum(element not in wanted and not is_harmless(element) for element in found)
        lost = len(wanted) - hits
        return 6 * bool(strays) + 8 * bool(lost) + 40 * (strays / len(found) + lost / len(wanted))

    candidates = []
    for node, tree in spread(members, 2):
        assert isinstance(node, Element)
        candidates += _candidates(node, tree.root)
        candidates += _by_content(node)
    return _cheapest(candidates, penalty)


def _cheapest(candidates: Collection[Mark], penalty: Callable[[str], float | None]) -> str | None:
    ranked = sorted(set(candidates))
    robust = [mark for mark in ranked if mark.cost < POSITION_COST]
    best, least = None, float("inf")
    for cost, selector, _ in robust[:_MOST_CANDIDATES] + ranked[len(robust) :]:
        if cost >= least:
            break
        if (extra := penalty(selector)) is not None and cost + extra < least:
            best, least = selector, cost + extra
    return best


def _are_alike(first: Element, other: Element) -> bool:
    ours, theirs = ({m.css for m in class_marks(e.attr("class") or "")} for e in (first, other))
    return bool(ours & theirs) or (first.tag == other.tag and not (ours and theirs))


def _candidates(element: Element, top: Node) -> list[Mark]:
    own = marks_of(element)
    above = [a for a in takewhile(lambda a: a is not top, element.ancestors) if type(a) is Element]
    found = list(own)
    ends = dict.fromkeys([*own[:3], *(mark for mark in own if mark.css == tag_of(element))])
    for height, ancestor in enumerate(above[:12]):
        for mark in marks_of(ancestor)[:3]:
            for end in ends:
                cost = mark.cost + min(end.cost, 1.8) + end.cost / 10 + height / 8
                cost += 2 * (end.cost >= 4)
                found.append(Mark(cost, f"{mark.css} {end.css}"))
                if height < 3:
                    between = "".join(f" > {tag_of(a)}" for a in reversed(above[:height]))
                    found.append(Mark(cost + 0.3 + height / 2, f"{mark.css}{between} > {end.css}"))
    if not above and type(top) is Element:
        found += [Mark(end.cost + 0.8, f"> {end.css}") for end in ends]
    return [*found, *_by_neighbours(element, own[0]), *_by_position(element, above, top)]


def _by_neighbours(element: Element, own: Mark) -> Iterator[Mark]:
    before = element_before(element)
    if before is not None:
        if label := label_in(before, whole=True):
            yield Mark(2.3, f"{tag_of(before)}:containsOwn({label}) + {tag_of(element)}")
        yield Mark(marks_of(before)[0].cost + 3.4, f"{marks_of(before)[0].css} + {own.css}")
    if element.tag not in (*HEADINGS, "title") and (label := label_in(element, whole=False)):
        yield Mark(2.3, f"{own.css}:contains({label})")
    for sibling in islice((n for n in (element.parent or ()) if type(n) is Element), 8):
        for mark in class_marks(sibling.attr("class") or "") if sibling is not element else ():
            yield Mark(own.cost + mark.cost + 0.5, f"{own.css}:not({mark.css})")


def element_before(element: Element) -> Element | None:
    return next((node for node in element.previous_siblings if type(node) is Element), None)


def label_in(element: Element, *, whole: bool) -> str | None:
    """The `Size:` that a text is, or starts with, if it is safe to put in a selector."""
    label, colon, rest = text_of(element).partition(":")
    is_label = colon and len(label) < 30 and label.replace(" ", "").isalpha()
    return f"{label}:" if is_label and (not rest if whole else rest[:1] == " ") else None


def _by_content(element: Element) -> Iterator[Mark]:
    own = marks_of(element)[0]
    for inner in islice(element.iter_elements(), 6):
        mark, lead = marks_of(inner)[0], "> " * (inner.parent is element)
        yield Mark(min(own.cost + mark.cost + 1.5, 6.9), f"{own.css}:has({lead}{mark.css})")


def _by_position(element: Element, above: Sequence[Element], top: Node) -> Iterator[Mark]:
    """Paths from ever higher ancestors. The last step is also tried with no position."""
    paths = {_placed(element): 0.0, marks_of(element)[0].css: 0.1}
    yield Mark(POSITION_COST, _placed(element))
    for height, ancestor in enumerate(above[:_DEEPEST_PATH]):
        mark = marks_of(ancestor)[0]
        for path, extra in paths.items() if height < 8 or mark.css[0] == "#" else ():
            cost = POSITION_COST + extra + height + mark.cost / 4
            yield Mark(cost, f"{mark.css} > {path}")
        paths = {f"{_placed(ancestor)} > {path}": extra for path, extra in paths.items()}
    if len(above) <= _DEEPEST_PATH:
        for path, extra in paths.items():
            lead = "> " * (type(top) is Element)
            yield Mark(POSITION_COST + extra + len(above) + 0.5, lead + path)


def _placed(element: Element) -> str:
    tag = tag_of(element)
    peers = [n for n in element.parent or () if type(n) is Element and tag in (n.tag, "*")]
    if len(peers) < 2:
        return tag
    return f"{tag}:nth-{'child' if tag == '*' else 'of-type'}({peers.index(element) + 1})"
