"""Choosing the reader for a datatype."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from html2rdf.terms import XSD, literal
from html2rdf.values.characters import FIGURES
from html2rdf.values.dates import TEMPORAL_TYPES, temporal_reader
from html2rdf.values.lexical import LEXICAL_TYPES, lexical_reader
from html2rdf.values.locales import language_tag
from html2rdf.values.numbers import NUMERIC_TYPES, number_reader

ANY_UNIT = "any"
OWN_CURRENCY = "currency"
"""As a unit: whichever currency each text shows."""

DATATYPE_NAMES = {
    name: XSD + name for name in ("string", *NUMERIC_TYPES, *TEMPORAL_TYPES, *LEXICAL_TYPES)
}
_LONGEST_SHAPE = 200
_NAMES = {datatype: name for name, datatype in DATATYPE_NAMES.items()}


def is_numeric(datatype: str) -> bool:
    return _NAMES.get(datatype) in NUMERIC_TYPES


def is_temporal(datatype: str) -> bool:
    """Whether a datatype is a date or a time, to which `format` applies."""
    return _NAMES.get(datatype) in TEMPORAL_TYPES


def reader(
    datatype: str, locale: str | None, machine: bool, format: str | None
) -> Callable[[str], str]:
    """Give a function that turns a text into an N-Triples literal, or raises `InvalidValue`.

    `locale` may be any `lang` of a page. With `machine`, numbers ignore it.
    `format` must have passed `format_fault`.
    """
    return _reader(datatype, language_tag(locale) if locale else None, machine, format)


def unit_reader(
    datatype: str, locale: str | None, machine: bool, unit: str
) -> Callable[[str, str], str]:
    """`reader` for a number in a unit.

    The function takes the text and its raw form, which may still have a unit that cleaning removed.
    """
    from html2rdf.values.quantities import quantity_reader

    wanted = None if unit.lower() == OWN_CURRENCY else unit
    return quantity_reader(_NAMES[datatype], language_tag(locale or ""), machine, wanted)


def unit_shown(text: str, raw: str, locale: str | None) -> str:
    """Name the known unit or currency beside a number, if there is one."""
    if len(raw) > _LONGEST_SHAPE:
        return _unit_shown.__wrapped__(text, raw, locale)
    # Texts that differ only in their digits are looked at once. A 1 marks the number itself.
    if text == raw:
        shape = own = FIGURES.sub("0", text)
    else:
        digits = "".join(FIGURES.findall(text)[:1]).rstrip(".,")
        shape = FIGURES.sub(lambda found: "1" if found[0].rstrip(".,") == digits else "0", raw)
        own = "1" if text == digits else FIGURES.sub("1", text)
    return _unit_shown(own, shape, locale)


def units_shown(texts: list[str], locale: str | None) -> Iterator[tuple[str, int, str]]:
    """The units among some texts, each with a count and its first text."""
    shapes = FIGURES.sub("0", "\0".join(texts)).split("\0")
    if len(shapes) != len(texts):
        shapes = [FIGURES.sub("0", text) for text in texts]
    for shape, times in Counter(shapes).items():
        if unit := _unit_shown(shape, shape, locale):
            yield unit, times, texts[shapes.index(shape)]


@lru_cache(maxsize=1024)
def _unit_shown(text: str, raw: str, locale: str | None) -> str:
    from html2rdf.values.mixing import unit_key

    return unit_key(text, raw, language_tag(locale or ""))


@lru_cache(maxsize=512)
def _reader(
    datatype: str, tag: str | None, machine: bool, format: str | None
) -> Callable[[str], str]:
    name = _NAMES.get(datatype, "")
    if name in NUMERIC_TYPES:
        return number_reader(name, tag, machine)
    if name in TEMPORAL_TYPES:
        return temporal_reader(name, tag, format)
    if name in LEXICAL_TYPES:
        return lexical_reader(name, tag)
    return partial(literal, datatype=datatype)
