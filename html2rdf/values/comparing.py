"""Telling whether two typed literals are spellings of one value."""

from collections.abc import Hashable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from html2rdf.terms import XSD, split_literal
from html2rdf.values.readers import is_numeric


def value_of(term: str) -> Hashable:
    """Equal for `28.2` and `28.20`, and for one instant in two zones."""
    text, suffix = split_literal(term)
    datatype = suffix[3:-1]
    with suppress(ValueError, ArithmeticError):
        if is_numeric(datatype) and (number := Decimal(text)).is_finite():
            return number
        if datatype in (XSD + "dateTime", XSD + "dateTimeStamp"):
            return datetime.fromisoformat(text)
    return term
