"""Chooses the reader for a datatype: the function that turns a text into a typed literal."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from html2rdf.terms import XSD, literal
from html2rdf.values.characters import DIGIT_RUN
from html2rdf.values.dates import TEMPORAL_TYPES, TYPES_WITH_TIME, temporal_reader
from html2rdf.values.lexical import LEXICAL_TYPES, lexical_reader
from html2rdf.values.locales import language_tag
from html2rdf.values.numbers import NUMERIC_TYPES, number_reader

if TYPE_CHECKING:
    from html2rdf.values.unit_labels import UnitLabel

ANY_UNIT = "any"
"""The value of a rule's `unit` that accepts numbers in any unit, and converts none."""
OWN_CURRENCY = "currency"
"""The value of a rule's `unit` that keeps each price in the currency that its text shows."""

DATATYPE_NAMES = {
    name: XSD + name for name in ("string", *NUMERIC_TYPES, *TEMPORAL_TYPES, *LEXICAL_TYPES)
}
"""The IRI of each supported XSD datatype, by its short name, such as `decimal`."""
_MAX_CACHED_LENGTH = 200
_NAMES = {datatype: name for name, datatype in DATATYPE_NAMES.items()}


def is_numeric(datatype: str) -> bool:
    """Return whether a datatype IRI is one of XSD's number types."""
    return _NAMES.get(datatype) in NUMERIC_TYPES


def is_temporal(datatype: str) -> bool:
    """Return whether a datatype IRI is one of XSD's date or time types, which take a `format`."""
    return _NAMES.get(datatype) in TEMPORAL_TYPES


def has_time_of_day(datatype: str) -> bool:
    """Return whether a datatype IRI is one of XSD's types that hold a time, and so a time zone."""
    return _NAMES.get(datatype) in TYPES_WITH_TIME


def literal_reader(
    datatype: str,
    locale: str | None,
    machine: bool,
    format: str | None,
    timezone: str | None = None,
    range_end: str | None = None,
    header_zone: str | None = None,
) -> Callable[[str], str]:
    """Return a function that turns a text into an N-Triples literal, or raises `InvalidValue`.

    `locale` may be any `lang` attribute of a page, even a malformed one. With `machine`, numbers
    are read in the form `1234.5` whatever the locale. `format` is a strptime format for dates, and
    must have passed `format_fault`. `timezone` is the IANA zone of times that have none.
    `range_end` is the end to read from a range of dates or times: "start" or "end". `header_zone`
    is the zone that the texts' header states, which comes before `timezone`.
    """
    tag = language_tag(locale) if locale else None
    return _cached_reader(datatype, tag, machine, format, timezone, range_end, header_zone)


def unit_reader(
    datatype: str, locale: str | None, machine: bool, unit: str, caption: "UnitLabel | None" = None
) -> Callable[[str, str], str]:
    """Return a function that converts a number with a unit (`1.5 kg`) to a literal in `unit`.

    The function takes the text and its raw form, which may still have a unit that cleaning removed.
    `caption` is the unit that a header or label gives to a bare number.
    """
    from html2rdf.values.quantities import quantity_reader

    wanted = None if unit.lower() == OWN_CURRENCY else unit
    return quantity_reader(_NAMES[datatype], language_tag(locale or ""), machine, wanted, caption)


def unit_shown(text: str, raw: str, locale: str | None) -> str:
    """Return the name of the unit or currency beside the number in a text, or "" if it has none.

    `raw` is the text before a rule cleaned it, which may still have the unit.
    """
    if len(raw) > _MAX_CACHED_LENGTH:
        return _cached_unit_key.__wrapped__(text, raw, locale)
    # Numbers are replaced by 0, so that texts which differ only in their digits hit the cache.
    # If the raw text differs, the number that was picked from it is replaced by 1.
    if text == raw:
        raw_shape = text_shape = DIGIT_RUN.sub("0", text)
    else:
        digits = "".join(DIGIT_RUN.findall(text)[:1]).rstrip(".,")
        raw_shape = DIGIT_RUN.sub(
            lambda found: "1" if found[0].rstrip(".,") == digits else "0", raw
        )
        text_shape = "1" if text == digits else DIGIT_RUN.sub("1", text)
    return _cached_unit_key(text_shape, raw_shape, locale)


def units_shown(texts: list[str], locale: str | None) -> Iterator[tuple[str, int, str]]:
    """Yield the units that stand beside the numbers in some texts, as (unit, count, example text).

    Texts that differ only in their digits are counted together. So a unit is yielded once for each
    way in which it is written.
    """
    # One substitution over the joined texts is faster, but fails if a text holds the separator.
    shapes = DIGIT_RUN.sub("0", "\0".join(texts)).split("\0")
    if len(shapes) != len(texts):
        shapes = [DIGIT_RUN.sub("0", text) for text in texts]
    for shape, count in Counter(shapes).items():
        if unit := _cached_unit_key(shape, shape, locale):
            yield unit, count, texts[shapes.index(shape)]


@lru_cache(maxsize=1024)
def _cached_unit_key(text: str, raw: str, locale: str | None) -> str:
    from html2rdf.values.mixing import unit_key

    return unit_key(text, raw, language_tag(locale or ""))


@lru_cache(maxsize=512)
def _cached_reader(
    datatype: str,
    tag: str | None,
    machine: bool,
    format: str | None,
    timezone: str | None,
    range_end: str | None,
    header_zone: str | None,
) -> Callable[[str], str]:
    name = _NAMES.get(datatype, "")
    if name in NUMERIC_TYPES:
        return number_reader(name, tag, machine)
    if name in TEMPORAL_TYPES:
        return temporal_reader(name, tag, format, timezone, range_end, header_zone)
    if name in LEXICAL_TYPES:
        return lexical_reader(name, tag)
    return partial(literal, datatype=datatype)
