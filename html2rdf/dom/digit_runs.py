"""Finds the runs of digits in an element, and the markup that lies between them."""

import re
from collections.abc import Container, Iterator
from itertools import chain, islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.styles.properties import PLAIN
from html2rdf.dom.text import BLOCKS, is_data, normalize
from html2rdf.dom.visibility import style_of

DIGITS = re.compile(r"(\d+)")
"""A pattern for one or more digits. Its `split` returns the digits too, at the odd indexes."""
_EMPHASIS = frozenset({"b", "bdi", "em", "i", "nobr", "strong", "u", "wbr"})
_THIN_MARGIN = re.compile(r"(?:margin|padding)-(?:left|inline-start)\s*:\s*0?\.[0-3]\d*em")


class DigitRun(NamedTuple):
    """An unbroken series of digits in one text node: `19<sup>99</sup>` has two runs."""

    digits: str
    holders: tuple[Element, ...]
    """The elements around these digits, outermost first, inside the element that is being read."""
    gap: str
    """The text between the previous run of digits and this run."""
    crossed: list[Element]
    """The elements that start or end between the previous run of digits and this run."""


def _texts_and_tags(
    top: Node, skip: Container[Node]
) -> Iterator[tuple[str | Element, list[Element]]]:
    """Yield the content of `top` in order: each text, and each element at its start and its end.

    Each text or element comes with the list of elements that are open at that point. A space is
    also yielded after the start and after the end of a block element, such as `p`.
    """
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
            if node.tag in BLOCKS:
                yield " ", holders


def digit_runs_in(top: Node, skip: Container[Node]) -> list[DigitRun]:
    """Return the runs of digits in a node, in order, except those inside the elements in `skip`."""
    runs: list[DigitRun] = []
    gap: list[str] = []
    crossed: list[Element] = []
    for piece, holders in _texts_and_tags(top, skip):
        if isinstance(piece, Element):
            crossed.append(piece)
            continue
        parts = DIGITS.split(piece)
        for before, digits in zip(parts[::2], parts[1::2], strict=False):
            runs.append(DigitRun(digits, tuple(holders), "".join(gap) + before, crossed))
            gap, crossed = [], []
        gap.append(parts[-1])
    return runs


def may_look_separate(left: DigitRun, right: DigitRun, may_be_cents: bool) -> bool:
    """Return whether a style sheet could well show two adjacent runs of digits as separate numbers.

    That is so for `19<sup>99</sup>`, but not for `1<b>234</b>`, where the tag is only emphasis.
    """
    closed = [holder for holder in left.holders if holder not in right.holders]
    opened = [holder for holder in right.holders if holder not in left.holders]
    if opened and not right.gap and _THIN_MARGIN.search(opened[0].attr("style") or ""):
        # The margin stands for the thin space between groups of digits.
        return len(opened) > 1 or opened[0].tag != "span" or (may_be_cents and not closed)
    if closed and opened:
        return not _are_counter_digits(closed[0], opened[0])
    between = [e for e in right.crossed if not right.gap or e.tag in BLOCKS]
    return any(_may_separate(element, may_be_cents) for element in (*closed, *opened, *between))


def _are_counter_digits(left: Element, right: Element) -> bool:
    """Return whether two elements are among three or more alike, which each hold one digit.

    Visitor counters are written that way: `<span>4</span><span>0</span><span>2</span>`. Only two
    such digits could as well be a score, or one value in two forms.
    """

    def is_alike(other: Element) -> bool:
        has_one_digit = len(text := other.text.strip()) == 1 and text.isdecimal()
        return has_one_digit and other.tag == left.tag and other.attrs.copy() == left.attrs.copy()

    if left.tag not in ("span", "b", "i") or not (is_alike(left) and is_alike(right)):
        return False
    nearby = chain(islice(left.previous_siblings, 3), islice(right.next_siblings, 3))
    return any(is_alike(node) for node in nearby if type(node) is Element)


def _may_separate(element: Element, may_be_cents: bool) -> bool:
    """Return whether the tag of an element between two digits may show them as separate numbers."""
    if element.tag in ("mark", "wbr"):
        return False
    is_emphasis = element.tag in _EMPHASIS and not element.attrs and style_of(element) is PLAIN
    return may_be_cents or not is_emphasis


def spaced_text(element: Node, skip: Container[Node]) -> str:
    """Return an element's text, with a space between digits that are separated only by a tag.

    `19<sup>99</sup>` becomes `19 99`. The descendants in `skip` are left out.
    """
    parts, is_after_tag = [""], False
    for piece, _ in _texts_and_tags(element, skip):
        if isinstance(piece, Element):
            is_after_tag = is_after_tag or piece.tag != "wbr"
        elif piece:
            if is_after_tag and (parts[-1][-1:] + piece[0]).isdecimal():
                parts.append(" ")
            parts.append(piece)
            is_after_tag = False
    return normalize("".join(parts))
