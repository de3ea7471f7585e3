"""Numbers that a text shows but its page does not: joined by markup, struck out or hidden.

The text of `19<sup>99</sup>` is 1999. So the digits about to be typed are traced back to the
page, and pass if they stand there somewhere as they are read.
"""

import re
import unicodedata
from collections.abc import Container, Iterator, Set
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.drawn import (
    HIDING_CLASSES,
    MAY_BE_HIDDEN,
    is_hidden,
    not_plainly_drawn,
    seems_hidden,
)
from html2rdf.dom.text import BLOCKS, drawn_text, is_data, normalize, text_of, visible_text
from html2rdf.dom.tree import Tree

_STRUCK = "del,s,strike,[style*=line-through i],[class*=line-through i],[class*=strike i]"
_FOOTNOTE = "sup:has(a[href*='#']),a[href*='#']>sup,[role=doc-noteref]"
_FORMULA = "mfrac,mmultiscripts,mover,mroot,msqrt,msub,msubsup,msup,munder,munderover"
_REVERSED = "bdo[dir=rtl i],[style*=bidi-override i][style*=rtl i]"
_DOUBTFUL = ",".join([_STRUCK, _FOOTNOTE, _FORMULA, _REVERSED, HIDING_CLASSES])
_REARRANGED = f"{_FORMULA},{_REVERSED}"
_UNUSUAL = f"sup,sub,{_DOUBTFUL},{MAY_BE_HIDDEN}"
_FOR_SCREEN_READERS = re.compile(r"sr-only|screen-?reader|visually-?hidden|off-?screen", re.I)
_TELLING_CLASS = re.compile(r"strike|line-through|hid|none|sortkey", re.I)
_EMPHASIS = frozenset({"b", "bdi", "em", "i", "nobr", "strong", "u", "wbr"})
_THIN_MARGIN = re.compile(r"(?:margin|padding)-(?:left|inline-start)\s*:\s*0?\.[0-3]\d*em")
_DIGITS = re.compile(r"(\d+)")


class Flaw(NamedTuple):
    cause: str
    """It reads on from the text, as a problem's message does."""
    remedy: str
    """In the keys of a value rule."""


class _Run(NamedTuple):
    """Digits within one text node."""

    digits: str
    holders: tuple[Element, ...]
    """The elements around it, outermost first, below the one that is read."""
    gap: str
    """The text since the run before."""
    crossed: list[Element]
    """The elements that begin or end in that gap."""


def digit_flaw(
    element: Node, text: str, raw: str, tree: Tree | None = None, decimal_mark: str | None = "."
) -> Flaw | None:
    """What is wrong with the digits of `text`, which was cleaned from the element's text `raw`.

    `decimal_mark` is the locale's, and None for a date, whose parts may stand apart.
    """
    if tree is None:
        return None if _is_plain(element) else _Trace(element).flaw(text, raw, decimal_mark)
    if element is tree.root and not _is_text_of(raw, element):
        return None
    # Many values may be cut from one long text.
    last = tree.memo.get(_Trace)
    if last is None or last[0] is not element:
        last = tree.memo[_Trace] = element, None if _is_plain(element) else _Trace(element)
    trace: _Trace | None = last[1]
    return trace.flaw(text, raw, decimal_mark) if trace else None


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


def _is_plain(element: Node) -> bool:
    """The usual markup: one text in some wrappers, or one number beside its sign or label."""
    texts = list(element.stripped_strings)
    if len(texts) < 2:
        return element.select_one(_REARRANGED) is None
    return element.select_one(_UNUSUAL) is None and sum(map(bool, map(_DIGITS.search, texts))) < 2


def _is_text_of(raw: str, root: Node) -> bool:
    """A template or a feed's cell has the root for its element, though it was not read there."""
    texts = (n.data for n in root.descendants if type(n) is Text and not is_data(n.parent))
    first_word = next((words[0] for text in texts if (words := text.split(None, 1))), "")
    return first_word in raw and raw in (text_of(root), visible_text(root))


class _Trace:
    """The runs of digits in an element, for each way in which a rule may have read it."""

    def __init__(self, element: Node) -> None:
        self.element = element
        hidden = {inner for inner in not_plainly_drawn(element) if is_hidden(inner)}
        suspects = hidden.union(element.select(_DOUBTFUL))
        self.causes = {inner: cause for inner in suspects if (cause := self._cause(inner))}
        skips = {frozenset(self.causes), frozenset(hidden & self.causes.keys()), frozenset()}
        self.readings = [_runs(element, skip) for skip in sorted(skips, key=len, reverse=True)]
        self.starts: dict[str, list[tuple[list[_Run], int]]] = {}
        for runs in self.readings:
            for at, run in enumerate(runs):
                self.starts.setdefault(run.digits, []).append((runs, at))
        self._flaws: dict[tuple[str, str | None], Flaw | None] = {}

    def flaw(self, text: str, raw: str, decimal_mark: str | None) -> Flaw | None:
        if (text, decimal_mark) not in self._flaws:
            parts, flaw = _DIGITS.split(text), None
            gaps = dict(zip(accumulate(map(len, parts[1::2])), parts[2:-1:2], strict=False))
            for runs in self._sources("".join(parts[1::2])):
                found = self._doubt(runs) or self._joint(runs, gaps, raw, decimal_mark)
                flaw = found and (flaw or found)
                if not found:
                    break
            self._flaws[text, decimal_mark] = flaw
        return self._flaws[text, decimal_mark]

    def _sources(self, digits: str) -> Iterator[list[_Run]]:
        """Each series of whole runs that spells the digits."""
        for length in range(min(len(digits), 100), 0, -1):
            for runs, start in self.starts.get(digits[:length], ()):
                end, spelt = start, 0
                while end < len(runs) and digits.startswith(runs[end].digits, spelt):
                    spelt, end = spelt + len(runs[end].digits), end + 1
                if spelt == len(digits):
                    yield runs[start:end]

    def _cause(self, inner: Element) -> str | None:
        if inner.matches(_FORMULA):
            return "are part of a formula"
        if inner.matches(_REVERSED):
            return "are drawn in reverse"
        if inner.matches(_FOOTNOTE):
            cause = "mark a footnote"
        elif seems_hidden(inner):
            cause = "are hidden"
        elif inner.matches(_STRUCK):
            cause = "are struck out"
        else:
            return None
        # A rule that selects nothing but an old price means the old price.
        return None if inner.text.strip() == self._whole_text else cause

    @cached_property
    def _whole_text(self) -> str:
        return self.element.text.strip()

    def _doubt(self, runs: list[_Run]) -> Flaw | None:
        for run in runs:
            for holder in filter(self.causes.__contains__, run.holders):
                way = "text: visible" if is_hidden(holder) else f"exclude: {_selector(holder)}"
                remedy = f"leave them out with `{way}`, or select that part to read it"
                if holder.matches(f"{_FORMULA},{_REVERSED}"):
                    remedy = "keep it as text, or as markup with `html: inner`"
                return Flaw(f"has digits ({run.digits}) that {self.causes[holder]}", remedy)
        raised = [holder for holder in runs[0].holders if holder.tag in ("sup", "sub")]
        if raised and len(self.readings[-1]) == 1 and raised[0].text.strip() != self._whole_text:
            cause = f"has digits only in <{raised[0].tag}>, as a footnote or an exponent does"
            return Flaw(cause, "if they are the value, select that part")
        return None

    def _joint(
        self, runs: list[_Run], gaps: dict[int, str], raw: str, decimal_mark: str | None
    ) -> Flaw | None:
        """The first place where the text makes one number of what the markup sets apart."""
        is_price = any(map(_is_currency_sign, raw[:200]))
        ends = accumulate(len(run.digits) for run in runs)
        for left, right, end in zip(runs, runs[1:], ends, strict=False):
            gap = _plain_gap(right.gap) or " " * (f"{left.digits} {right.digits}" in raw)
            # A rule that has changed the gap has said what it means.
            if _plain_gap(gaps.get(end, "")) != gap or (gap and not decimal_mark):
                continue
            may_be_cents = bool(decimal_mark) and len(right.digits) == 2 and right is runs[-1]
            may_be_cents = may_be_cents and (left is runs[0] or left.gap != decimal_mark)
            is_cents = may_be_cents and is_price and (not gap.strip() or _is_currency_sign(gap))
            is_joined = not gap or (gap == " " and len(right.digits) == 3)
            if (is_joined or is_cents) and _stand_apart(left, right, may_be_cents):
                cause = f"joins {left.digits} and {right.digits}, which the markup sets apart"
                mark = decimal_mark if may_be_cents else None
                return Flaw(cause, self._remedy(left, right, mark, is_cents))
        return None

    def _remedy(self, left: _Run, right: _Run, mark: str | None, is_cents: bool) -> str:
        for holder in (*left.holders, *right.holders):
            is_copy = holder.attr("aria-hidden") == "true" or _is_for_screen_readers(holder)
            if is_copy and holder.text.strip() != self._whole_text:
                return f"leave out the copy with `exclude: {_selector(holder)}`"
        sign = right.gap.strip()
        gap = f" ?{re.escape(sign)} ?" if sign else " "
        decimals = rf"`text: spaced, replace: ['(\d){gap}(\d\d)\b', '\1{mark}\2']`"
        if is_cents:
            return f"to read {right.digits} as its decimals, add {decimals}"
        remedies = [f"if {right.digits} is its decimals, add {decimals}"] if mark else []
        remedies.append(r"if they are one number, add `text: spaced, replace: [' ', '']`")
        for run, other in ((right, left), (left, right)):
            own = [holder for holder in run.holders if holder not in other.holders]
            if own and not any(
                node.matches(_selector(own[0]).strip('"'))
                for node in (self.element, *other.holders)
            ):
                remedies.append(f"to leave out {run.digits}, add `exclude: {_selector(own[0])}`")
                return "; ".join(remedies)
        return "; ".join(["select one, or pick it out with `match`", *remedies])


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


def _runs(top: Node, skip: Container[Node]) -> list[_Run]:
    runs: list[_Run] = []
    gap: list[str] = []
    crossed: list[Element] = []
    for piece, holders in _pieces(top, skip):
        if isinstance(piece, Element):
            crossed.append(piece)
            continue
        parts = _DIGITS.split(piece)
        for before, digits in zip(parts[::2], parts[1::2], strict=False):
            runs.append(_Run(digits, tuple(holders), "".join(gap) + before, crossed))
            gap, crossed = [], []
        gap.append(parts[-1])
    return runs


def _is_currency_sign(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def _plain_gap(gap: str) -> str:
    gap = "".join(character for character in gap if unicodedata.category(character) != "Cf")
    return " " if gap.isspace() else gap.strip()


def _stand_apart(left: _Run, right: _Run, may_be_cents: bool) -> bool:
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


def _is_for_screen_readers(element: Element) -> bool:
    return _FOR_SCREEN_READERS.search(element.attr("class") or "") is not None


def _selector(element: Element) -> str:
    """A short selector for the element and its like, as YAML needs it written."""
    if element.tag in ("del", "s", "strike", "sup", "sub", "small"):
        return element.tag
    for mark in ("[aria-hidden=true]", "[style*=line-through]", "[role=doc-noteref]"):
        if element.matches(mark):
            return f'"{mark}"'
    names = re.findall(r"(?<!\S)[A-Za-z][\w-]*(?!\S)", element.attr("class") or "")
    telling = [n for n in names if _FOR_SCREEN_READERS.search(n) or _TELLING_CLASS.search(n)]
    return f".{(telling or names)[0]}" if names else element.tag
