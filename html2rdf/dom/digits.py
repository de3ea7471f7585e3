"""Numbers that a text shows but its page does not: joined by markup, struck out or hidden.

The text of `19<sup>99</sup>` is 1999. So the digits about to be typed are traced back to the
page, and pass if they stand there somewhere as they are read.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, compress, count, islice, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom import digit_remedies as remedies
from html2rdf.dom.digit_runs import DIGITS, Run, runs_in, stand_apart
from html2rdf.dom.drawn import (
    HIDING_CLASSES,
    MAY_BE_HIDDEN,
    NOT_EVERYDAY,
    is_hidden,
    not_plainly_drawn,
    seems_hidden,
)
from html2rdf.dom.struck import STRIKES, STRUCK, ends_with_only_number, voided_among_others
from html2rdf.dom.text import is_data, text_of, visible_text
from html2rdf.dom.tree import Tree

_FOOTNOTE = "sup:has(a[href*='#']),a[href*='#']>sup,[role=doc-noteref]"
_FORMULA = "mfrac,mmultiscripts,mover,mroot,msqrt,msub,msubsup,msup,munder,munderover"
_REVERSED = "bdo[dir=rtl i]"
_DOUBTFUL = ",".join([STRUCK, _FOOTNOTE, _FORMULA, _REVERSED, HIDING_CLASSES])
_REARRANGED = f"{_FORMULA},{_REVERSED}"
_UNUSUAL = f"{_DOUBTFUL},{MAY_BE_HIDDEN}"
_UNUSUAL_OR_RAISED = f"sup,sub,{_UNUSUAL}"
# Shorter selectors, which match more: for an element with several texts, and with one.
_MAY_BE_UNUSUAL = f"{NOT_EVERYDAY},[class],[role]"
_MAY_VOID_ONE_TEXT = f"{NOT_EVERYDAY},[class*=line-through i],[class*=strike i]"
# In texts joined by \0: digits on each side of a tag, with no letter or decimal mark between.
_MAY_JOIN = re.compile(r"\d[^\w.,\0]*+\0[^\w.,]*+\d").search
_STARTS_NUMBER = re.compile(r"[^\d.,]*+\d").match
_MOST_DIGITS, _MOST_PLACES = 100, 200


class Flaw(NamedTuple):
    cause: str
    """A problem's message, which follows the quoted text."""
    remedy: str
    """In the keys of a value rule."""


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


def voided_flaw(element: Node, tree: Tree) -> Flaw | None:
    """For a match whose only number is struck out or hidden, unlike those of others like it."""
    if (holder := voided_among_others(element, tree)) is None:
        return None
    cause = f"is {'hidden' if is_hidden(holder) else 'struck out'}, unlike others of its kind"
    if any(above == element for above in holder.ancestors):
        return Flaw(cause, remedies.for_part(holder))
    return Flaw(cause, remedies.for_struck_match(element, holder))


def is_worth_tracing(element: Node) -> bool:
    return bool(element.select_one("*") is not None or element.closest(STRIKES))


def worth_tracing(elements: list[Any]) -> list[int]:
    """The indexes of those that could have a flaw. It runs no Python for each element."""
    if any(map(Node.closest, elements, repeat(STRIKES))):
        return list(range(len(elements)))
    places = list(compress(count(), map(Node.select_one, elements, repeat("*"))))
    marked = list(map(elements.__getitem__, places))
    texts = ",".join(map("\0".join, map(attrgetter("strings"), marked)))
    is_split = "\0" in texts
    if is_split and _MAY_JOIN(texts):
        return places
    # A short selector first, since each of its alternatives is tried on each element.
    quick = _MAY_BE_UNUSUAL if is_split else _MAY_VOID_ONE_TEXT
    is_unusual = any(map(Node.select_one, marked, repeat(quick))) and any(
        map(Node.select_one, marked, repeat(_UNUSUAL_OR_RAISED))
    )
    return places if is_unusual else []


def _is_plain(element: Node) -> bool:
    """The usual markup: one text in some wrappers, or one number beside its sign or label."""
    texts = "\0".join(element.stripped_strings)
    if "\0" not in texts:
        return element.select_one(_REARRANGED) is None
    if _MAY_JOIN(texts):
        return False
    if element.select_one(_UNUSUAL_OR_RAISED) is None:
        return True
    # Raised digits may be the only ones, unless they are decimals.
    return element.select_one(_UNUSUAL) is None and not any(
        _STARTS_NUMBER(raised.text) for raised in element.select("sup,sub")
    )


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
        self.signs = {sign: e for e in self.causes if (sign := e.text.strip()) in ("-", "−")}
        skips = {frozenset(self.causes), frozenset(hidden & self.causes.keys()), frozenset()}
        # Without all that is doubtful, without what is hidden, and whole.
        self.readings = [runs_in(element, skip) for skip in sorted(skips, key=len, reverse=True)]
        self.starts: dict[str, list[tuple[list[Run], int]]] = {}
        for runs in self.readings:
            for at, run in enumerate(runs):
                self.starts.setdefault(run.digits, []).append((runs, at))
        self._flaws: dict[tuple[str, str | None], Flaw | None] = {}

    def flaw(self, text: str, raw: str, decimal_mark: str | None) -> Flaw | None:
        if decimal_mark and (flaw := self._unseen_minus(text, raw)):
            return flaw
        if (text, decimal_mark) not in self._flaws:
            parts, flaw = DIGITS.split(text), None
            # What the text has after its first so many digits.
            gaps = dict(zip(accumulate(map(len, parts[1::2])), parts[2:-1:2], strict=False))
            digits = "".join(parts[1::2])
            if len(digits) > _MOST_DIGITS:
                cause = f"has over {_MOST_DIGITS} digits, amid markup"
                return Flaw(cause, "pick the number out with `match`")
            for runs in islice(self._sources(digits), _MOST_PLACES):
                found = self._doubt(runs) or self._joint(runs, gaps, raw[:10_000], decimal_mark)
                flaw = found and (flaw or found)
                if not found:
                    break
            self._flaws[text, decimal_mark] = flaw
        return self._flaws[text, decimal_mark]

    def _unseen_minus(self, text: str, raw: str) -> Flaw | None:
        """Tables pad a positive number with a hidden minus, to line it up with the others."""
        for sign, part in self.signs.items():
            if sign in text and raw.count(sign) == self._whole_text.count(sign):
                return Flaw("has a minus that is hidden or struck out", remedies.for_part(part))
        return None

    def _sources(self, digits: str) -> Iterator[list[Run]]:
        """Each series of whole runs that spells the digits."""
        for length in range(len(digits), 0, -1):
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
        # A match with no other number is left to `voided_flaw`.
        if inner.text.strip() == self._whole_text:
            return None
        if inner.matches(_FOOTNOTE):
            return "mark a footnote"
        if seems_hidden(inner):
            return "are hidden"
        if inner.matches(STRUCK) and not ends_with_only_number(self._whole_text, inner):
            return "are struck out"
        return None

    @cached_property
    def _whole_text(self) -> str:
        return self.element.text.strip()

    def _doubt(self, runs: list[Run]) -> Flaw | None:
        for run in runs:
            for holder in filter(self.causes.__contains__, run.holders):
                remedy = remedies.for_part(holder)
                if holder.matches(_REARRANGED):
                    remedy = "keep it as text, or as markup with `html: inner`"
                return Flaw(f"has digits ({run.digits}) that {self.causes[holder]}", remedy)
        raised = [holder for holder in runs[0].holders if holder.tag in ("sup", "sub")]
        is_alone = raised and len(self.readings[-1]) == 1 and _STARTS_NUMBER(raised[0].text)
        if is_alone and raised[0].text.strip() != self._whole_text:
            cause = f"has digits only in <{raised[0].tag}>, as a footnote or an exponent does"
            return Flaw(cause, "if they are the value, select that part")
        return None

    def _joint(
        self, runs: list[Run], gaps: dict[int, str], raw: str, decimal_mark: str | None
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
            # The sign may stand for the decimal mark, as in `19€99`, but not in `$40$30`.
            is_mark = not gap.strip() or (_is_currency_sign(gap) and raw[:200].count(gap) == 1)
            is_cents = may_be_cents and is_price and is_mark
            is_joined = not gap or (gap == " " and len(right.digits) == 3)
            if (is_joined or is_cents) and stand_apart(left, right, may_be_cents):
                cause = f"joins {left.digits} and {right.digits}, which the markup sets apart"
                if not decimal_mark:
                    return Flaw(cause, remedies.for_joined_date(self.element, left, right))
                mark = decimal_mark if may_be_cents else None
                remedy = remedies.for_joined_number(self.element, left, right, mark, is_cents)
                return Flaw(cause, remedy)
        return None


def _is_currency_sign(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def _plain_gap(gap: str) -> str:
    gap = "".join(character for character in gap if unicodedata.category(character) != "Cf")
    return " " if gap.isspace() else gap.strip()
