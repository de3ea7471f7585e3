"""Detects numbers that are in an element's text, but that a reader of the page would not see.

The text of `19<sup>99</sup>` is 1999. Digits may also be struck out or hidden. So before a text
becomes a number or a date, its digits are traced back to the markup. The text is accepted if its
digits appear, somewhere in the element, just as they were read.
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
from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.dom.digit_runs import DIGITS, DigitRun, digit_runs_in, may_look_separate
from html2rdf.dom.struck import (
    SEEMS_STRUCK,
    ends_with_only_number,
    find_suspicious_strike,
    may_be_struck,
    seems_struck,
)
from html2rdf.dom.styles.properties import Style, hides
from html2rdf.dom.text import is_data, text_of
from html2rdf.dom.tree import Tree
from html2rdf.dom.visibility import is_hidden, styles_in_each, styles_inside
from html2rdf.dom.visible_text import Layout, visible_text

_FOOTNOTE = "sup:has(a[href*='#']),a[href*='#']>sup,[role=doc-noteref]"
_FORMULA = "mfrac,mmultiscripts,mover,mroot,msqrt,msub,msubsup,msup,munder,munderover"
_REVERSED = "bdo[dir=rtl i]"
_SUSPICIOUS = ",".join([SEEMS_STRUCK, _FOOTNOTE, _FORMULA, _REVERSED])
_REARRANGED = f"{_FORMULA},{_REVERSED}"
_SUSPICIOUS_OR_RAISED = f"sup,sub,{_SUSPICIOUS}"
# A fast first test, which matches too much.
_with_uncommon_markup = bulk_filter(
    ":has([class*=line-through i],[class*=strike i],[role],:not(span,a,b,i,div,p,strong,em,time))"
)
# In texts joined by \0: digits on each side of a tag, with no letter or decimal mark between.
_MAY_JOIN = re.compile(r"\d[^\w.,\0]*+\0[^\w.,]*+\d").search
_STARTS_NUMBER = re.compile(r"[^\d.,]*+\d").match

# These limits bound the time that a very long text can take.
_MAX_DIGITS = 100
_MAX_OCCURRENCES = 200
_MAX_CHARACTERS_SEARCHED = 10_000
_MAX_CHARACTERS_SEARCHED_FOR_CURRENCY = 200


class Flaw(NamedTuple):
    """A reason why the digits of a text cannot be trusted, with advice on how to fix the rule."""

    cause: str
    """The part of an error message that says why a number is wrong, such as "joins 19 and 99"."""
    remedy: str
    """The advice for the pipeline's author, such as "leave that part out with `exclude: del`"."""


def digit_flaw(
    element: Node, text: str, raw: str, tree: Tree | None = None, decimal_mark: str | None = "."
) -> Flaw | None:
    """Return a Flaw if the digits of `text` are not what a reader sees in `element`, or else None.

    `raw` is the element's text before a rule cleaned it to `text`. `decimal_mark` is the locale's
    decimal mark. It is None for a date, whose parts may be separate.
    """
    if tree and element is tree.root and not _is_text_of_page(raw, tree):
        return None
    trace = tree.once_if_large(_trace_of, element) if tree else _trace_of(element, None)
    return trace.flaw(text, raw, decimal_mark) if trace else None


def struck_number_flaw(element: Node, tree: Tree) -> Flaw | None:
    """Return a Flaw if an element's only number is struck out or hidden, or else None.

    There is a flaw only if similar elements on the page show their numbers normally.
    """
    if (holder := find_suspicious_strike(element, tree)) is None:
        return None
    cause = f"is {'hidden' if is_hidden(holder) else 'struck out'}, unlike others of its kind"
    if any(ancestor == element for ancestor in holder.ancestors):
        return Flaw(cause, remedies.for_part(holder))
    return Flaw(cause, remedies.for_struck_match(element, holder))


def is_worth_tracing(element: Node, tree: Tree) -> bool:
    """Return whether markup could make an element's number differ from what a reader sees.

    That is possible if the element has a child element, or is struck out.
    """
    return bool(element.select_one("*") is not None or element.closest(may_be_struck(tree)))


def indexes_worth_tracing(elements: list[Any], tree: Tree) -> list[int]:
    """Return the indexes of the elements whose numbers could be joined, struck out or hidden.

    This is a fast first test for a whole list: no Python code runs for each element.
    """
    if any(map(Node.closest, elements, repeat(may_be_struck(tree)))):
        return list(range(len(elements)))
    indexes = list(compress(count(), map(Node.select_one, elements, repeat("*"))))
    with_children = list(dict.fromkeys(map(elements.__getitem__, indexes)))
    if len(with_children) < len(indexes):
        return indexes  # Many values from one element share its trace.
    texts = ",".join(map("\0".join, map(attrgetter("strings"), with_children)))
    if _MAY_JOIN(texts):
        return indexes
    uncommon = _with_uncommon_markup(with_children)
    if any(map(Node.select_one, uncommon, repeat(_SUSPICIOUS_OR_RAISED))):
        return indexes
    styles = styles_in_each(with_children, tree).values()
    return indexes if any(map(_hides_or_strikes, styles)) else []


def _hides_or_strikes(style: Style) -> bool:
    return hides(style) or style.is_icon or style.is_struck


def _is_plain(element: Node) -> bool:
    """Return whether an element's markup is too simple to distort a number.

    That is so for one text inside some wrappers, and for one number next to its sign or label.
    """
    texts = "\0".join(element.stripped_strings)
    if "\0" not in texts:
        return element.select_one(_REARRANGED) is None
    if _MAY_JOIN(texts) or any(map(_hides_or_strikes, styles_inside(element).values())):
        return False
    if element.select_one(_SUSPICIOUS_OR_RAISED) is None:
        return True
    # Digits in `sup` or `sub` need a trace, as they may be the only digits. Decimals do not.
    return element.select_one(_SUSPICIOUS) is None and not any(
        _STARTS_NUMBER(raised.text) for raised in element.select("sup,sub")
    )


def _trace_of(element: Node, _: Tree | None) -> "_Trace | None":
    return None if _is_plain(element) else _Trace(element)


def _is_text_of_page(raw: str, tree: Tree) -> bool:
    """Return whether `raw` is the whole text of the page's root node.

    A value that came from a `template` key, or from a cell of a CSV input, has the root as its
    element, although it was not read from the root's text.
    """
    root = tree.root
    texts = (n.data for n in root.descendants if type(n) is Text and not is_data(n.parent))
    first_word = next((words[0] for text in texts if (words := text.split(None, 1))), "")
    return first_word in raw and raw in tree.once_if_large(_whole_texts, root)


def _whole_texts(root: Node, _: Tree) -> tuple[str, str]:
    return text_of(root), visible_text(root)


class _Trace:
    """An index of the digits in one element, which finds the markup that a number was read from."""

    def __init__(self, element: Node) -> None:
        self.element = element
        layout = Layout(element)
        suspects = dict.fromkeys([*styles_inside(element), *element.select(_SUSPICIOUS)])
        self.causes = {inner: cause for inner in suspects if (cause := self._cause(inner))}
        self.minus_signs = {sign: e for e in self.causes if (sign := e.text.strip()) in ("-", "−")}
        # A rule may have read the element without its suspicious parts, as it is drawn,
        # or whole. The whole reading comes last.
        skips = {frozenset(self.causes), frozenset(layout.hidden | layout.spoken), frozenset()}
        self.readings = [
            digit_runs_in(element, skip) for skip in sorted(skips, key=len, reverse=True)
        ]
        self.runs_by_digits: dict[str, list[tuple[list[DigitRun], int]]] = {}
        for runs in self.readings:
            for index, run in enumerate(runs):
                self.runs_by_digits.setdefault(run.digits, []).append((runs, index))
        self._flaws: dict[tuple[str, str | None], Flaw | None] = {}

    def flaw(self, text: str, raw: str, decimal_mark: str | None) -> Flaw | None:
        """Return why a number that was read from this element cannot be trusted, or None.

        The digits of `text` are trusted if they appear at least once without being joined by
        markup, hidden or struck out.
        """
        if decimal_mark and (flaw := self._hidden_minus_flaw(text, raw)):
            return flaw
        if (text, decimal_mark) not in self._flaws:
            self._flaws[text, decimal_mark] = self._find_flaw(text, raw, decimal_mark)
        return self._flaws[text, decimal_mark]

    def _find_flaw(self, text: str, raw: str, decimal_mark: str | None) -> Flaw | None:
        parts = DIGITS.split(text)
        numbers, separators = parts[1::2], parts[2:-1:2]
        digits = "".join(numbers)
        if len(digits) > _MAX_DIGITS:
            cause = f"has over {_MAX_DIGITS} digits, amid markup"
            return Flaw(cause, "pick the number out with `match`")
        # Each separator, by the count of digits before it: `1,234.5` has `{1: ",", 4: "."}`.
        gaps = dict(zip(accumulate(map(len, numbers)), separators, strict=False))
        raw = raw[:_MAX_CHARACTERS_SEARCHED]
        first_flaw = None
        for runs in islice(self._occurrences(digits), _MAX_OCCURRENCES):
            flaw = self._holder_flaw(runs) or self._joining_flaw(runs, gaps, raw, decimal_mark)
            if flaw is None:
                return None
            first_flaw = first_flaw or flaw
        return first_flaw

    def _hidden_minus_flaw(self, text: str, raw: str) -> Flaw | None:
        """Return a Flaw if `text` has a minus sign that is hidden or struck out on the page.

        Some tables put a hidden minus before a positive number, to align it with the others.
        """
        for sign, part in self.minus_signs.items():
            if sign in text and raw.count(sign) == self._whole_text.count(sign):
                return Flaw("has a minus that is hidden or struck out", remedies.for_part(part))
        return None

    def _occurrences(self, digits: str) -> Iterator[list[DigitRun]]:
        """Yield each series of consecutive runs of digits that together are exactly `digits`."""
        for length in range(len(digits), 0, -1):
            for runs, start in self.runs_by_digits.get(digits[:length], ()):
                end, matched = start, 0
                while end < len(runs) and digits.startswith(runs[end].digits, matched):
                    matched += len(runs[end].digits)
                    end += 1
                if matched == len(digits):
                    yield runs[start:end]

    def _cause(self, inner: Element) -> str | None:
        """Return why the digits in an element are not trusted, such as "are hidden", or None."""
        if inner.matches(_FORMULA):
            return "are part of a formula"
        if inner.matches(_REVERSED):
            return "are drawn in reverse"
        # An element with no other number is left to `struck_number_flaw`.
        if inner.text.strip() == self._whole_text:
            return None
        if inner.matches(_FOOTNOTE):
            return "mark a footnote"
        if is_hidden(inner):
            return "are hidden"
        if seems_struck(inner) and not ends_with_only_number(self._whole_text, inner):
            return "are struck out"
        return None

    @cached_property
    def _whole_text(self) -> str:
        return self.element.text.strip()

    def _holder_flaw(self, runs: list[DigitRun]) -> Flaw | None:
        """Return a Flaw if any of the digits are in a suspicious element, such as a footnote."""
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

    def _joining_flaw(
        self, runs: list[DigitRun], gaps: dict[int, str], raw: str, decimal_mark: str | None
    ) -> Flaw | None:
        """Return a Flaw if the text joins two runs of digits that the markup separates."""
        raw_start = raw[:_MAX_CHARACTERS_SEARCHED_FOR_CURRENCY]
        is_price = any(map(_is_currency_sign, raw_start))
        ends = accumulate(len(run.digits) for run in runs)
        for left, right, end in zip(runs, runs[1:], ends, strict=False):
            gap = _normalize_gap(right.gap)
            if not gap and f"{left.digits} {right.digits}" in raw:
                gap = " "
            # If the rule has changed the gap, its author has decided what the gap means.
            if _normalize_gap(gaps.get(end, "")) != gap or (gap and not decimal_mark):
                continue
            may_be_cents = _may_be_cents(left, right, runs, decimal_mark)
            is_cents = may_be_cents and is_price and _may_replace_decimal_mark(gap, raw_start)
            # A space before three digits reads as a separator of thousands.
            is_joined = not gap or (gap == " " and len(right.digits) == 3)
            if (is_joined or is_cents) and may_look_separate(left, right, may_be_cents):
                cause = f"joins {left.digits} and {right.digits}, which the markup sets apart"
                if not decimal_mark:
                    return Flaw(cause, remedies.for_joined_date(self.element, left, right))
                mark = decimal_mark if may_be_cents else None
                remedy = remedies.for_joined_number(self.element, left, right, mark, is_cents)
                return Flaw(cause, remedy)
        return None


def _may_be_cents(
    left: DigitRun, right: DigitRun, runs: list[DigitRun], decimal_mark: str | None
) -> bool:
    """Return whether the digits `right` may be the cents of a price, like 99 in `19<sup>99</sup>`.

    They must be two digits at the end of a number that has no decimals yet.
    """
    if not decimal_mark or len(right.digits) != 2 or right is not runs[-1]:
        return False
    return left is runs[0] or left.gap != decimal_mark


def _may_replace_decimal_mark(gap: str, price: str) -> bool:
    """Return whether the text between two numbers of a price may stand for the decimal mark.

    An empty text or a space may, and so may the price's only currency sign: in `19€99`, but not in
    `$40$30`.
    """
    return not gap.strip() or (_is_currency_sign(gap) and price.count(gap) == 1)


def _is_currency_sign(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def _normalize_gap(gap: str) -> str:
    """Trim the text between two numbers, and drop its invisible characters.

    If only white space is left, return one space.
    """
    gap = "".join(character for character in gap if unicodedata.category(character) != "Cf")
    return " " if gap.isspace() else gap.strip()
