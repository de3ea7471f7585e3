"""Compares typed literals by their value rather than their spelling."""

from collections.abc import Hashable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from html2rdf.terms import XSD, split_literal
from html2rdf.values.readers import is_numeric


def comparison_key(term: str) -> Hashable:
    """Return a key that is equal for two N-Triples literals with the same value.

    `28.2` and `28.20` get equal keys, and so does one instant in two time zones. A term that is no
    number or date-time is its own key.
    """
    text, suffix = split_literal(term)
    datatype = suffix[3:-1]  # The IRI within `^^<...>`.
    with suppress(ValueError, ArithmeticError):
        if is_numeric(datatype) and (number := Decimal(text)).is_finite():
            return number
        if datatype in (XSD + "dateTime", XSD + "dateTimeStamp"):
            return datetime.fromisoformat(text)
    return term
