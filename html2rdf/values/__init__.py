"""Turns the texts of pages into typed literals: numbers, dates and the other XSD datatypes."""

from html2rdf.values.date_formats import format_fault
from html2rdf.values.locales import is_known_locale, language_tag
from html2rdf.values.number_styles import groups_with_commas
from html2rdf.values.numbers import NUMERIC_TYPES
from html2rdf.values.readers import (
    ANY_UNIT,
    DATATYPE_NAMES,
    OWN_CURRENCY,
    has_time_of_day,
    is_numeric,
    is_temporal,
    literal_reader,
    unit_reader,
    unit_shown,
    units_shown,
)

__all__ = [
    "ANY_UNIT",
    "DATATYPE_NAMES",
    "NUMERIC_TYPES",
    "OWN_CURRENCY",
    "format_fault",
    "groups_with_commas",
    "has_time_of_day",
    "is_known_locale",
    "is_numeric",
    "is_temporal",
    "language_tag",
    "literal_reader",
    "unit_reader",
    "unit_shown",
    "units_shown",
]
