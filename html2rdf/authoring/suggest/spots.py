"""Finding an example's value in a page: as a text, an attribute, or a part of either."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from html2rdf.authoring.suggest.datatypes import DAY_FORMATS, LINK_ATTRIBUTES, NUMBER
from html2rdf.authoring.suggest.marks import PLAIN_NAME, marks_of
from html2rdf.authoring.suggest.outline import NO_CONTENT, Outline
from html2rdf.authoring.suggest.selectors import Area
from html2rdf.authoring.suggest.trial import Keys
from html2rdf.dom import Element
from html2rdf.dom.text import normalize, own_text, text_of
from html2rdf.errors import Misfit
from html2rdf.terms import XSD, split_literal
from html2rdf.values import reader

_MOST_AROUND = 300
_MACHINE_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", re.ASCII)
_ISO_DATE = re.compile(r"(\d{4})-\d\d-\d\d(T.+)?", re.ASCII)
_NUMBERS = re.compile(rf"(?:(?<![\w-])[-−])?{NUMBER}")
# It takes all of `1 200` or `3-5`, since a part of those would be a wrong value.
_ANY_NUMBER = r"(-?\d(?:[-.,\s]?\d)*)"
_DATES = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[-./]\d\d?[-./]\d{4}|"
    r"\d\d?\w{0,2}\.? \w+\.?,? \d{4}|[^\W\d]+\.? \d\d?\w{0,2},? \d{4}"
)
_QUOTES = str.maketrans("‘’“”–—", "''\"\"--")


class Spot(NamedTuple):
    """A place that holds the value."""

    cost: float
    element: Element
    reading: Keys
    """The read keys that give `text`."""
    text: str
    span: tuple[int, int]
    """Where the value is in the text."""
    typed: Keys
    """The type keys that turn that part into the example, if it is spelt another way."""


class Wanted:
    """The value of an example."""

    def __init__(self, value: str) -> None:
        self.text = normalize(value)
        self._folded = _folded(self.text)
        self._is_number = _MACHINE_NUMBER.fullmatch(self.text) is not None
        self._date = _ISO_DATE.fullmatch(self.text)
        self._digits = re.sub(r"\D", "", self.text).strip("0")
        edges = (r"(?<![^\W_])" * self.text[0].isalnum(), r"(?![^\W_])" * self.text[-1].isalnum())
        # Scripts that put no spaces between words have no edges to look for.
        edges = edges if max(self.text) < "\u0e00" else ("", "")
        self._inside = re.compile(re.escape(self.text).join(edges))

    def is_given_by(self, value: object) -> bool:
        if self._is_number and isinstance(value, int | float) and type(value) is not bool:
            return Decimal(str(value)) == Decimal(self.text)
        return _folded(str(value)) == self._folded

    def spots(self, area: Area, outline: Outline) -> list[Spot]:
        spots = []
        for element in area.find("*"):
            extra = 2 * (element in outline.furniture or element not in outline.kind_of)
            for cost, reading, text in self._texts(element, outline):
                for fit, span, typed in self._places(text, element, area, reading):
                    # A part is better cut from the text that it stands in than from all around it.
                    is_borrowed = not reading and text[slice(*span)] not in own_text(element)
                    cost += 1.2 * (is_borrowed and span != (0, len(text)))
                    cost += fit + extra + marks_of(element)[0].cost / 10 + len(text) / 2000
                    spots.append(Spot(cost, element, reading, text, span, typed))
                    break
        return spots

    def _texts(self, element: Element, outline: Outline) -> Iterator[tuple[float, Keys, str]]:
        if element.tag not in NO_CONTENT:
            own = outline.own.get(element) or own_text(element)
            whole = None
            if max(outline.size[element], len(own)) <= len(self.text) + _MOST_AROUND:
                yield 0, {}, (whole := text_of(element))
            if own and own != whole:
                yield 0.5, {"text": "own"}, own
        for name in element.attrs:
            if name != "style" and PLAIN_NAME.fullmatch(name):
                cost = 0.2 if name == "datetime" else 1 + (name in ("class", "id", "alt"))
                yield cost, {"attribute": name}, element.attr(name) or ""

    def _places(
        self, text: str, element: Element, area: Area, reading: Keys
    ) -> Iterator[tuple[float, tuple[int, int], Keys]]:
        whole = 0, len(text)
        if text == self.text:
            yield 0, whole, {}
        if reading.get("attribute") in LINK_ATTRIBUTES and "://" in self.text:
            with suppress(Misfit):
                if area.tree.resolve(text) == self.text:
                    yield 0, whole, {"as": "iri"}
        if len(text) <= len(self.text) * 2 + 20 and _folded(text) == self._folded:
            yield 0.8, whole, {}
        if self._is_number and self._digits in re.sub(r"\D", "", text):
            yield from self._numbers(text, area.tree.language_of(element), reading)
        elif self._date and self._date[1] in text:
            yield from self._dates(text, area.tree.language_of(element))
        if not self._is_number and (inside := self._inside.search(text)):
            yield 2, inside.span(), {}

    def _numbers(
        self, text: str, language: str | None, reading: Keys
    ) -> Iterator[tuple[float, tuple[int, int], Keys]]:
        datatype = "decimal" if "." in self.text else "integer"
        is_data, numbers = "attribute" in reading, list(_NUMBERS.finditer(text))
        # `Room 7` is less likely to be the 7 than `7 €` is.
        fit = 1.5 if text[:1].isalpha() and ":" not in text else 0.3
        choices = [(fit, (0, len(text)))] * (len(numbers) == 1 and len(text) < 25 and not is_data)
        for cost, (start, end) in choices + [(2, number.span()) for number in numbers]:
            for locale in (None, "en", "de", "fr"):
                read = _read("decimal", text[start:end], locale or language, is_data and not locale)
                if read is not None and Decimal(read) == Decimal(self.text):
                    typed = {"as": datatype} | ({"locale": locale} if locale else {})
                    yield cost + bool(locale and language), (start, end), typed

    def _dates(
        self, text: str, language: str | None
    ) -> Iterator[tuple[float, tuple[int, int], Keys]]:
        datatype = "dateTime" if "T" in self.text else "date"
        parts = [(2.0, found.span()) for found in _DATES.finditer(text)]
        for cost, (start, end) in [(0.3, (0, len(text))), *parts]:
            for layout in (None, *DAY_FORMATS):
                if _read(datatype, text[start:end], language, False, layout) == self.text:
                    yield (
                        cost,
                        (start, end),
                        {"as": datatype} | ({"format": layout} if layout else {}),
                    )


def likeliest(spots: list[Spot]) -> list[Spot]:
    """In order, and without those so much worse than the best that they are a coincidence."""
    spots = sorted(spots, key=lambda spot: round(spot.cost, 1))
    return [spot for spot in spots if spot.cost <= spots[0].cost + 2.2]


def cuts(spot: Spot) -> list[Keys]:
    """Clean keys that may give the value's part of the text, the most particular first."""
    start, end = spot.span
    before, value, after = spot.text[:start], spot.text[start:end], spot.text[end:]
    if not before and not after:
        return [{}]
    left = re.search(r"(?:[^\W\d]+[^\w\s]?|[^\w\s])\s*$|\s+$", before[-40:])
    right = re.match(r"\s*(?:[^\W\d]+|[^\w\s])|\s+", after)
    lead, tail = (_literal(edge[0]) if edge else "" for edge in (left, right))
    patterns = []
    if _NUMBERS.fullmatch(value) and spot.typed:
        number = _ANY_NUMBER
        # Without its `s`, the word fits `1 review` too.
        tail = tail.removesuffix("s") if tail[-3:].isalpha() else tail
        sides = [f"{number}{tail}"] * bool(tail.strip()) + [f"{lead}{number}"] * bool(lead.strip())
        sides.sort(key=lambda side: not re.search(r"[^\W\d]{2}|[$€£%]", side))
        patterns = [*sides, f"{lead}{number}{tail}", number if not before else f"{number}\\D*$"]
    elif spot.typed:
        patterns = [re.sub(r"\d+|[^\W\d]+|.", _shape, value)]
    opening = lead if before else "^"
    patterns += [f"{opening}(.+?){tail}", f"{opening}(.+?)(?:{tail}|$)"] if after else []
    patterns += [f"{lead}(.+)", f".*{lead}(.+)"] if not after else []
    choices: list[Keys] = [{"match": pattern} for pattern in patterns]
    for separator in dict.fromkeys(
        edge.strip()[side] for edge, side in ((before, -1), (after, 0)) if edge.strip()
    ):
        if not separator.isalnum():
            choices.append({"split": separator, "part": before.count(separator)})
    return choices


def _literal(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def _shape(token: re.Match[str]) -> str:
    if token[0].isdigit():
        return r"\d{4}" if len(token[0]) == 4 else r"\d+"
    return r"\w+" if token[0].isalpha() else _literal(token[0])


def _read(
    datatype: str, text: str, locale: str | None, machine: bool, layout: str | None = None
) -> str | None:
    try:
        return split_literal(reader(XSD + datatype, locale, machine, layout)(text))[0]
    except Misfit:
        return None


def _folded(text: str) -> str:
    """Without what a person does not copy faithfully: case, spacing and the shape of quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_QUOTES)
    return " ".join(text.casefold().split())
