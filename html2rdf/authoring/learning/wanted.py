"""The value of an example, and the ways in which a page may spell it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.datatypes import DAY_FORMATS, NUMBER
from html2rdf.dom.text import normalize
from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, split_literal
from html2rdf.values import reader

NUMBERS = re.compile(rf"(?:(?<![\w-])[-−])?{NUMBER}")

_MACHINE_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?", re.ASCII)
_ISO_DATE = re.compile(r"(\d{4})-\d\d-\d\d(T.+)?", re.ASCII)
_DATES = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[-./]\d\d?[-./]\d{4}|"
    r"\d\d?\w{0,2}\.? \w+\.?,? \d{4}|[^\W\d]+\.? \d\d?\w{0,2},? \d{4}"
)
_TYPED = str.maketrans("‘’“”–—⁄", "''\"\"--/", "\u200b\u200e\u200f\xad\ufeff")
_AT_THE_ENDS = ":,;|.>"


class Place(NamedTuple):
    """Where a text has the value."""

    cost: float
    span: tuple[int, int]
    typed: Keys
    """The type keys that turn that part into the example, if it is spelt another way."""


class Wanted:
    def __init__(self, value: str, *, may_be_number: bool = True, given_as: str = "") -> None:
        self.text, self.given_as = normalize(value), given_as or value
        self.key = core(self.text)
        self.is_number = may_be_number and _MACHINE_NUMBER.fullmatch(self.text) is not None
        self.is_link = re.match(r"[a-z][a-z+.-]*:\S+$", self.text) is not None
        self._date = _ISO_DATE.fullmatch(self.text)
        # Scripts that put no spaces between words have no edges to look for.
        self._has_edges = max(self.key, default="") < "\u0e00"

    def is_given_by(self, value: object) -> bool:
        if self.is_number and isinstance(value, int | float) and type(value) is not bool:
            return Decimal(getattr(value, "text", str(value))) == Decimal(self.text)
        if self._date and self._date[2]:
            return str(value).replace("Z", "+00:00") == self.text.replace("Z", "+00:00")
        return core(str(value)) == self.key

    def matches_in(self, text: str) -> Iterator[tuple[int, int]]:
        """The spans of a `folded` text that may be the value. `place_in` says which are."""
        if self.is_number:
            digits = self.text.lstrip("-").partition(".")[0]
            yield from (found.span() for found in re.finditer("[.,']?".join(digits), text))
            return
        for probe in [self.key, *([self._date[1]] if self._date else [])]:
            start = -1
            while probe and (start := text.find(probe, start + 1)) >= 0:
                yield start, start + len(probe)

    def place_in(self, text: str, language: str | None, *, is_data: bool) -> Place | None:
        """The likeliest. `is_data` says that numbers are in machine form, as in an attribute."""
        whole = 0, len(text)
        if text == self.text:
            return Place(0, whole, {})
        if len(text) <= len(self.text) * 2 + 40 and core(text) == self.key:
            return Place(0.2, whole, {})
        if self.is_number:
            return next(self._numbers(text, language, is_data), None)
        if (
            self._date
            and self._date[1] in text
            and (date := next(self._dates(text, language), None))
        ):
            return date
        return next((Place(2, span, {}) for span in self._spans(text)), None)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self.key not in folded(text):
            return
        letters = list(map(_folded_letter, text))
        origins = [at for at, letter in enumerate(letters) for _ in letter]
        flat, at = "".join(letters), -1
        while (at := flat.find(self.key, at + 1)) >= 0:
            start, end = origins[at], origins[at + len(self.key) - 1] + 1
            edges = text[max(start - 1, 0) : start + 1] * bool(start), text[end - 1 : end + 1]
            if not self._has_edges or not any(len(e) == 2 and e.isalnum() for e in edges):
                yield start, end + (text[end : end + 1] == self.text[-1] == ".")

    def _numbers(self, text: str, language: str | None, is_data: bool) -> Iterator[Place]:
        datatype = "decimal" if "." in self.text else "integer"
        numbers, digits = list(NUMBERS.finditer(text)), re.sub(r"\D", "", self.text).strip("0")
        for number in numbers:
            start, end = number.span()
            if digits not in re.sub(r"\D", "", number[0]) or _is_in_a_word(text, start, end):
                continue
            if is_data and number[0] != self.text and text[max(start - 1, 0) : start].isalpha():
                continue
            is_alone = len(numbers) == 1 and len(text) < 25 and (not is_data or number[0] == text)
            # `Room 7` is less likely to be the 7 than `7 €` is.
            cost = 1.5 if text[:1].isalpha() and ":" not in text and start > 4 else 0.3
            choices = [(cost, (0, len(text)))] * is_alone + [(2, (start, end))]
            if number[0] == self.text and len(self.text) > 4 and self.text.isdigit():
                # So many digits with no mark between them may be a name, which keeps its zeros.
                yield Place(1.5, (start, end), {})
            for cost, span in choices:
                for locale in (None, "en", "de", "fr"):
                    machine = is_data and not locale
                    read = _read("decimal", text[slice(*span)], locale or language, machine)
                    if read is not None and Decimal(read) == Decimal(self.text):
                        typed = {"as": datatype} | ({"locale": locale} if locale else {})
                        yield Place(cost + 0.5 * bool(locale and language), span, typed)

    def _dates(self, text: str, language: str | None) -> Iterator[Place]:
        datatype = "dateTime" if "T" in self.text else "date"
        parts = [(2.0, found.span()) for found in _DATES.finditer(text)]
        for cost, span in [(0.3, (0, len(text))), *parts]:
            for layout in (*DAY_FORMATS, None):
                if _read(datatype, text[slice(*span)], language, False, layout) == self.text:
                    yield Place(
                        cost, span, {"as": datatype} | ({"format": layout} if layout else {})
                    )


def in_machine_form(text: str) -> str | None:
    """The number or the date that a spreadsheet may have written so, if it can be only one."""
    if re.fullmatch(r"-?\d(?:\.\d+)?E[-+]\d\d?", text):
        return f"{Decimal(text):f}"
    if re.fullmatch(r"-?\d[\d.,'’ ]*", text):
        numbers = {_read("decimal", text, locale, False) for locale in ("en", "de")} - {None}
        if len(numbers) == 1:
            return numbers.pop()
    dates = {_read("date", text, "en", False, layout) for layout in (None, *DAY_FORMATS)} - {None}
    return dates.pop() if len(dates) == 1 and _ISO_DATE.fullmatch(min(map(str, dates))) else None


def folded(text: str) -> str:
    """Without what a person does not copy faithfully: case, spacing and the shape of quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPED)
    return "".join(text.casefold().split())


@lru_cache(maxsize=8192)
def core(text: str) -> str:
    """`folded`, and without the punctuation that a selection may take in at its ends."""
    key = folded(unescape(text) if ";" in text else text)
    return key.strip(_AT_THE_ENDS) or key if not re.match(r"[.,]\d", key) else key


_folded_letter = lru_cache(maxsize=4096)(folded)


def _is_in_a_word(text: str, start: int, end: int) -> bool:
    """`5` is not in `a5f`, but it is in `5kg` and in `R5`."""
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    return (before + after).isascii() and before.isalpha() and after.isalpha()


def _read(
    datatype: str, text: str, locale: str | None, machine: bool, layout: str | None = None
) -> str | None:
    with suppress(InvalidValue):
        return split_literal(reader(XSD + datatype, locale, machine, layout)(text))[0]
    return None
