"""Choosing the reader for a datatype."""

from collections.abc import Callable
from functools import lru_cache, partial

from html2rdf.terms import XSD, literal
from html2rdf.values.dates import TEMPORAL_TYPES, temporal_reader
from html2rdf.values.lexical import LEXICAL_TYPES, lexical_reader
from html2rdf.values.locales import language_tag
from html2rdf.values.numbers import NUMERIC_TYPES, number_reader

DATATYPE_NAMES = {
    name: XSD + name for name in ("string", *NUMERIC_TYPES, *TEMPORAL_TYPES, *LEXICAL_TYPES)
}
_NAMES = {datatype: name for name, datatype in DATATYPE_NAMES.items()}


def is_numeric(datatype: str) -> bool:
    return _NAMES.get(datatype) in NUMERIC_TYPES


def is_temporal(datatype: str) -> bool:
    """Whether a datatype is a date or a time, to which `format` applies."""
    return _NAMES.get(datatype) in TEMPORAL_TYPES


def reader(
    datatype: str, locale: str | None, machine: bool, format: str | None
) -> Callable[[str], str]:
    """Give a function that turns a text into an N-Triples literal, or raises `Misfit`.

    `locale` may be any `lang` of a page. With `machine`, numbers ignore it.
    `format` must have passed `format_fault`.
    """
    return _reader(datatype, language_tag(locale) if locale else None, machine, format)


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
        return lexical_reader(name)
    return partial(literal, datatype=datatype)
