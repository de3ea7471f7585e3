"""An example value that a rule must produce, and the other ways in which a page may spell it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.datatypes import DAY_FORMATS, UNSIGNED_NUMBER
from html2rdf.authoring.learning.weights import SpellingCost
from html2rdf.dom.text import normalize
from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, split_literal
from html2rdf.values import literal_reader

SIGNED_NUMBER = re.compile(rf"(?:(?<![\w-])[-−])?{UNSIGNED_NUMBER}")
"""A pattern for a number in any locale, with its minus sign if it has one: `-1,249.00`."""

_MACHINE_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?", re.ASCII)
_ISO_DATE = re.compile(
    r"(?=.{4}-\d\d-\d\d)(?P<year>\d{4})-0?(?P<month>\d\d?)-0?(?P<day>\d\d?)(?P<time>T.+)?", re.ASCII
)
DATES = re.compile(
    r"(?<!\d)(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])(?:\d\d?|[^\W\d]{3})\2(?:\d{4}|\d\d)|"
    r"\d\d?\w{0,2}\.? (?:de |of )?[^\W\d]+\.?,? (?:de )?\d{4}|"
    r"\b[^\W\d]+\.? ?\d\d?[^\W\d]{0,2}(?: ?, ?| )\d{4})(?!\d)"
)
"""A pattern for a whole date in one of the common forms: `3 May 2020`, `5/3/20`, `2020-05-03`."""
_SHORT_YEAR_FORMATS = (*(layout.replace("%Y", "%y") for layout in DAY_FORMATS), "%d-%b-%y")
_TO_KEYBOARD_CHARACTERS = str.maketrans("‘’“”–—⁄", "''\"\"--/", "\u200b\u200e\u200f\xad\ufeff")
_END_PUNCTUATION = ":,;|.>"
# Thai is the first script in Unicode that puts no spaces between words.
_FIRST_UNSPACED_LETTER = "\u0e00"
# A text that is longer than twice the example, plus this, is not compared with it as a whole.
_MAX_EXTRA_LENGTH = 40
_LONGEST_DATE = 24


class TextMatch(NamedTuple):
    """The part of a text that spells an example value, with a cost for how inexact it is."""

    cost: float
    span: tuple[int, int]
    type_keys: Keys
    """The rule keys, such as `{"as": "date"}`, that convert the page's spelling to the example."""


class ExampleValue:
    """An example value that a rule must produce, which can find itself in a page's texts.

    A page may spell it differently: the example `1249.5` is found in `1.249,50 €`.
    """

    def __init__(self, value: str, *, may_be_number: bool = True, given_as: str = "") -> None:
        self.text = normalize(value)
        self.given_as = given_as or value
        """The example exactly as the user wrote it, for use in messages."""
        self.key = canonical_text(self.text)
        """The example in a form for comparing, without case, spaces or punctuation at its ends."""
        self.is_number = may_be_number and _MACHINE_NUMBER.fullmatch(self.text) is not None
        self.is_link = re.match(r"[a-z][a-z+.-]*:\S+$", self.text) is not None
        self._date = _ISO_DATE.fullmatch(self.text)
        self._has_word_boundaries = max(self.key, default="") < _FIRST_UNSPACED_LETTER

    def is_given_by(self, value: object) -> bool:
        """Return whether a value that a rule produced equals this example, apart from spelling."""
        if self.is_number and isinstance(value, int | float) and type(value) is not bool:
            return Decimal(getattr(value, "text", str(value))) == Decimal(self.text)
        if self._date and self._date["time"]:
            return str(value).replace("Z", "+00:00") == self.text.replace("Z", "+00:00")
        return canonical_text(str(value)) == self.key

    @property
    def is_date(self) -> bool:
        """Whether the example is a date in ISO form, which a page may spell in many ways."""
        return self._date is not None

    def matches_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the spans that may hold this example, in a text without case and spaces.

        This is a quick first filter. For a date, such a span is a mention of its year.
        """
        if self.is_number:
            digits = self.text.lstrip("-").partition(".")[0]
            yield from (found.span() for found in re.finditer("[.,']?".join(digits), text))
            return
        start = -1
        while self.key and (start := text.find(self.key, start + 1)) >= 0:
            yield start, start + len(self.key)
        if self._date:
            yield from _year_spans(text, *self._date.group("year", "month", "day"))

    def best_match(self, text: str, language: str | None, *, is_data: bool) -> TextMatch | None:
        """Return the part of a text that most likely spells this example, or None.

        `is_data` says that the text is for machines, as an attribute is, so numbers have no locale.
        """
        whole = 0, len(text)
        if text == self.text:
            return TextMatch(0, whole, {})
        if len(text) <= len(self.text) * 2 + _MAX_EXTRA_LENGTH and canonical_text(text) == self.key:
            return TextMatch(SpellingCost.OTHER_CASE_OR_SPACING, whole, {})
        if self.is_number:
            return next(self._number_matches(text, language, is_data), None)
        has_year = self._date and self._date["year"][2:] in text
        if has_year and (date := next(self._date_matches(text, language), None)):
            return date
        span = next(self._word_spans(text), None)
        return TextMatch(SpellingCost.PART_OF_TEXT, span, {}) if span else None

    def _word_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the spans of a text that spell this example as whole words, in any case."""
        if self.key not in fold_case_and_space(text):
            return
        letters = list(map(_fold_letter, text))
        # Folding may drop a character or expand it, so each folded one keeps its original offset.
        offsets = [offset for offset, letter in enumerate(letters) for _ in letter]
        folded_text, position = "".join(letters), -1
        while (position := folded_text.find(self.key, position + 1)) >= 0:
            start, end = offsets[position], offsets[position + len(self.key) - 1] + 1
            if self._has_word_boundaries and (_cuts_a_word(text, start) or _cuts_a_word(text, end)):
                continue
            # The key lacks the example's final full stop.
            if self.text.endswith(".") and text.startswith(".", end):
                end += 1
            yield start, end

    def _number_matches(
        self, text: str, language: str | None, is_data: bool
    ) -> Iterator[TextMatch]:
        """Yield the parts of a text that are this example's number, in any common locale."""
        numbers = list(SIGNED_NUMBER.finditer(text))
        digits = re.sub(r"\D", "", self.text).strip("0")
        # So many digits with no mark between them may be a code, which keeps its zeros.
        may_be_code = len(self.text) >= SpellingCost.SHORTEST_CODE and self.text.isdigit()
        is_short_and_single = len(numbers) == 1 and len(text) < SpellingCost.SHORT_NUMBER_TEXT
        for number in numbers:
            written, (start, end) = number[0], number.span()
            if digits not in re.sub(r"\D", "", written) or _is_in_a_word(text, start, end):
                continue
            if is_data and written != self.text and text[max(start - 1, 0) : start].isalpha():
                continue
            if may_be_code and written == self.text:
                yield TextMatch(SpellingCost.DIGITS_AS_TEXT, (start, end), {})
            if is_short_and_single and (not is_data or written == text):
                cost = _whole_number_cost(text, start)
                yield from self._conversions(text, (0, len(text)), cost, language, is_data)
            cost = SpellingCost.PART_OF_TEXT
            yield from self._conversions(text, (start, end), cost, language, is_data)

    def _conversions(
        self, text: str, span: tuple[int, int], cost: float, language: str | None, is_data: bool
    ) -> Iterator[TextMatch]:
        """Yield a match for each locale in which a span of a text equals this example's number."""
        datatype = "decimal" if "." in self.text else "integer"
        part = text[slice(*span)]
        if self._equals_number(_convert("decimal", part, language, is_data=is_data)):
            yield TextMatch(cost, span, {"as": datatype})
        if language:
            cost += SpellingCost.OTHER_LOCALE
        for locale in ("en", "de", "fr"):
            if self._equals_number(_convert("decimal", part, locale)):
                yield TextMatch(cost, span, {"as": datatype, "locale": locale})

    def _equals_number(self, number: str | None) -> bool:
        return number is not None and Decimal(number) == Decimal(self.text)

    def _date_matches(self, text: str, language: str | None) -> Iterator[TextMatch]:
        """Yield the parts of a text that are this example's date, in any common format."""
        datatype = "dateTime" if "T" in self.text else "date"
        parts = [(SpellingCost.PART_OF_TEXT, found.span()) for found in DATES.finditer(text)]
        for cost, span in [(SpellingCost.WHOLE_DATE, (0, len(text))), *parts]:
            part = text[slice(*span)]
            for layout in self._layouts_for(part):
                if _convert(datatype, part, language, layout=layout) == self.text:
                    keys = {"as": datatype, "format": layout} if layout else {"as": datatype}
                    yield TextMatch(cost, span, keys)
            if span == (0, len(text)):
                yield from self._range_matches(datatype, text, language)

    def _layouts_for(self, text: str) -> Sequence[str | None]:
        """Return the formats in which a text may spell this date. None stands for no `format`."""
        year = self.text[:4]
        if year not in text:
            return _SHORT_YEAR_FORMATS if year[2:] in text else ()
        # An ISO date is read under any `format`, so it is no sign of one.
        return (None,) if f"{year}-{self.text[5:10]}" in text else (*DAY_FORMATS, None)

    def _range_matches(self, datatype: str, text: str, language: str | None) -> Iterator[TextMatch]:
        """Yield a match if a text is a range, such as `3–5 May 2020`, with this date at one end."""
        for end in ("start", "end"):
            if _convert(datatype, text, language, range_end=end) == self.text:
                yield TextMatch(
                    SpellingCost.WHOLE_DATE, (0, len(text)), {"as": datatype, "range": end}
                )


def _year_spans(text: str, year: str, month: str, day: str) -> list[tuple[int, int]]:
    """Return the mentions of a date's year in a text without spaces, with four digits or two.

    A list may have hundreds of dates in one year, so mentions with the right day are preferred.
    """
    day_before = re.compile(rf"{day}\D{{1,16}}(?:\d\d?\D)?$")
    day_after = re.compile(rf"\D(?:\d\d?\D|\D{{3,12}})0?{day}")
    spans = [found.span() for found in re.finditer(year, text)]
    with_day = [
        (start, end)
        for start, end in spans
        if day_before.search(text, max(0, start - _LONGEST_DATE), start)
        or day_after.match(text, end)
    ]
    short = rf"(?:{month}[-./]0?{day}|{day}[-./](?:0?{month}|[a-z]{{3}}))[-./]({year[2:]})"
    return (with_day or spans) + [found.span(1) for found in re.finditer(short, text)]


def _whole_number_cost(text: str, start: int) -> float:
    """Return the cost of reading a whole text as its number: more for `Room 7` than for `7 €`."""
    follows_word = text[:1].isalpha() and start > SpellingCost.LONGEST_CURRENCY_PREFIX
    if follows_word and ":" not in text:
        return SpellingCost.NUMBER_AFTER_WORD
    return SpellingCost.WHOLE_NUMBER


def in_machine_form(text: str) -> str | None:
    """Return a number or date from a spreadsheet in standard form: `9,99` becomes `9.99`.

    The result is None if the text is neither, or is ambiguous, as `03/04/2020` is.
    """
    if re.fullmatch(r"-?\d(?:\.\d+)?E[-+]\d\d?", text):
        return f"{Decimal(text):f}"
    if re.fullmatch(r"-?\d[\d.,'’ ]*", text):
        numbers = {_convert("decimal", text, locale) for locale in ("en", "de")} - {None}
        if len(numbers) == 1:
            return numbers.pop()
    dates = {_convert("date", text, "en", layout=layout) for layout in (None, *DAY_FORMATS)}
    dates.discard(None)
    if len(dates) != 1:
        return None
    date = str(dates.pop())
    return date if _ISO_DATE.fullmatch(date) else None


def fold_case_and_space(text: str) -> str:
    """Return a text in lower case, with no whitespace, and with plain quotes and dashes.

    People do not copy those details faithfully, so texts are compared in this form.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TO_KEYBOARD_CHARACTERS)
    return "".join(text.casefold().split())


@lru_cache(maxsize=8192)
def canonical_text(text: str) -> str:
    """Return a form of a text for comparing values: `Low Tide:` becomes `lowtide`.

    It has no case or whitespace, nor the punctuation that a person may copy at the text's ends.
    """
    key = fold_case_and_space(unescape(text) if ";" in text else text)
    # The point of `.5` is a part of the value.
    if re.match(r"[.,]\d", key):
        return key
    return key.strip(_END_PUNCTUATION) or key


_fold_letter = lru_cache(maxsize=4096)(fold_case_and_space)


def _cuts_a_word(text: str, offset: int) -> bool:
    """Return whether an offset in a text lies between two letters or digits."""
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()


def _is_in_a_word(text: str, start: int, end: int) -> bool:
    """Return whether a span has ASCII letters on both sides, like `5` in `a5f` but not in `5kg`."""
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    return (before + after).isascii() and before.isalpha() and after.isalpha()


def _convert(
    datatype: str,
    text: str,
    locale: str | None,
    *,
    is_data: bool = False,
    layout: str | None = None,
    range_end: str | None = None,
) -> str | None:
    """Return a text in the standard form of an XSD datatype, or None if it is not of that type."""
    with suppress(InvalidValue):
        read = literal_reader(XSD + datatype, locale, is_data, layout, range_end=range_end)
        return split_literal(read(text))[0]
    return None
