"""The runs of digits in an element, and the markup between them."""

import re
from collections.abc import Container, Iterator, Set
from typing import NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.text import BLOCKS, drawn_text, is_data, normalize

DIGITS = re.compile(r"(\d+)")
_EMPHASIS = frozenset({"b", "bdi", "em", "i", "nobr", "strong", "u", "wbr"})
_THIN_MARGIN = re.compile(r"(?:margin|padding)-(?:left|inline-start)\s*:\s*0?\.[0-3]\d*em")


class Run(NamedTuple):
    """Digits within one text node."""

    digits: str
    holders: tuple[Element, ...]
    """The elements around it, outermost first, below the one that is read."""
    gap: str
    """The text since the run before."""
    crossed: list[Element]
    """The elements that begin or end in that gap."""


def _pieces(top: Node, skip: Container[Node]) -> Iterator[tuple[str | Element, list[Element]]]:
    """Each text, and each element where it begins and ends, with the elements open around it."""
    holders: list[Element] = []
    pending = [iter(top)]
    while pending:
        node = next(pending[-1], None)
        if type(node) is Text:
            yield node.data, holders
            continue
        if node is None:
            pending.pop()
            node = holders.pop() if holders else None
        elif type(node) is Element and node not in skip and not is_data(node):
            pending.append(iter(node))
            holders.append(node)
        if type(node) is Element:
            yield node, holders
            yield " " * (node.tag in BLOCKS), holders


def runs_in(top: Node, skip: Container[Node]) -> list[Run]:
    runs: list[Run] = []
    gap: list[str] = []
    crossed: list[Element] = []
    for piece, holders in _pieces(top, skip):
        if isinstance(piece, Element):
            crossed.append(piece)
            continue
        parts = DIGITS.split(piece)
        for before, digits in zip(parts[::2], parts[1::2], strict=False):
            runs.append(Run(digits, tuple(holders), "".join(gap) + before, crossed))
            gap, crossed = [], []
        gap.append(parts[-1])
    return runs


def stand_apart(left: Run, right: Run, may_be_cents: bool) -> bool:
    """Whether a style sheet could well draw the two runs as two things."""
    closed = [holder for holder in left.holders if holder not in right.holders]
    opened = [holder for holder in right.holders if holder not in left.holders]
    if opened and not right.gap and _THIN_MARGIN.search(opened[0].attr("style") or ""):
        # The margin stands for the thin space between groups of digits.
        return len(opened) > 1 or opened[0].tag != "span" or (may_be_cents and not closed)
    if closed and opened:
        # A counter gives each digit a box of its own.
        boxes = [(holder.tag, holder.attrs.copy()) for holder in (closed[0], opened[0])]
        is_counter = boxes[0] == boxes[1] and opened[0].tag in ("span", "b", "i")
        return not (is_counter and len(left.digits + right.digits) == 2)
    between = [e for e in right.crossed if not right.gap or e.tag in BLOCKS]
    return any(
        element.tag not in ("mark", "wbr")
        and (may_be_cents or element.tag not in _EMPHASIS or len(element.attrs) > 0)
        for element in (*closed, *opened, *between)
    )


def spaced_text(element: Node, skip: Set[Node]) -> str:
    """The visible text, with a space wherever markup alone parts two digits."""
    return drawn_text(element, skip, _spaced)


def _spaced(element: Node, skip: Container[Node]) -> str:
    parts, is_parted = [""], False
    for piece, _ in _pieces(element, skip):
        if isinstance(piece, Element):
            is_parted = is_parted or piece.tag != "wbr"
        elif piece:
            parts.append(" " * (is_parted and (parts[-1][-1:] + piece[0]).isdecimal()) + piece)
            is_parted = False
    return normalize("".join(parts))
