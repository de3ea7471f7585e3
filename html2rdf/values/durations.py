"""Reads durations as people write them, such as `1 hr 30 mins`."""

import re
from decimal import Decimal

from html2rdf.errors import InvalidValue
from html2rdf.values.affixes import is_negative
from html2rdf.values.characters import simplify_text
from html2rdf.values.number_styles import number_style
from html2rdf.values.numbers import number_reader
from html2rdf.values.unit_labels import compound_measure_parts, ends_after_unit, label_at_start

_MAX_TEXT_LENGTH = 80
# The letter of each unit in an xsd:duration, before and after its `T`.
_DATE_LETTERS = {"year": "Y", "month": "M", "d": "D"}
_TIME_LETTERS = {"h": "H", "min": "M", "s": "S"}
_UNIT_NAMES = {*_DATE_LETTERS, *_TIME_LETTERS, "week"}
_FIRST_NUMBER = re.compile(r"((?:\D*[^\d.,])?)([0-9]{1,9}(?:[.,][0-9]{1,6})?) ?(.*)").fullmatch
# From the largest unit down, the next smaller unit and how many of those it has. A month has none.
_SMALLER_UNITS = {
    "year": ("month", 12),
    "week": ("d", 7),
    "d": ("h", 24),
    "h": ("min", 60),
    "min": ("s", 60),
}
_FRACTIONS = {"½": "5", "¼": "25", "¾": "75", "1/2": "5", "1/4": "25", "3/4": "75"}
_FRACTION = re.compile(r"(?<![0-9.,/])(?:([0-9]+)(?: |(?![0-9])))?([½¼¾]|1/[24]|3/4)(?![0-9])")


def written_duration(text: str, tag: str | None) -> str | None:
    """Convert a written duration to the form of xsd:duration: `1 hr 30 mins` becomes `PT1H30M`.

    Returns `None` unless the text consists of numbers with units of time. A fraction is carried
    into smaller units: `1.5 hours` becomes `PT1H30M`.
    """
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    style = number_style(tag)
    text = _FRACTION.sub(
        lambda found: f"{found[1] or 0}{style.decimal_marks[0]}{_FRACTIONS[found[2]]}",
        simplify_text(text),
    )
    first_number = _FIRST_NUMBER(text)
    if not first_number:
        return None
    before, first_digits, after = first_number.groups()
    label = label_at_start(after, tag)
    parts = compound_measure_parts(text, tag) or [
        (first_digits, unit)
        for unit in label.units
        if unit.name in _UNIT_NAMES and ends_after_unit(label, tag)
    ]
    if not parts or any(unit.name not in _UNIT_NAMES for _, unit in parts):
        return None
    amounts = _whole_amounts({unit.name: _amount(digits, tag) for digits, unit in parts})
    date_part = _format_amounts(amounts, _DATE_LETTERS)
    time_part = _format_amounts(amounts, _TIME_LETTERS)
    sign = "-" if is_negative(before, "", style) else ""
    return f"{sign}P{date_part}T{time_part}" if time_part else f"{sign}P{date_part}"


def _amount(digits: str, tag: str | None) -> Decimal:
    if digits.isdigit():
        return Decimal(digits)
    return Decimal(number_reader("decimal", tag, machine=False)(digits).split('"')[1])


def _whole_amounts(amounts: dict[str, Decimal]) -> dict[str, Decimal]:
    """Carry weeks and fractions into smaller units, since XSD has a fraction only for seconds."""
    for name, (smaller, count) in _SMALLER_UNITS.items():
        amount = amounts.get(name, Decimal())
        if carried := amount if name == "week" else amount % 1:
            amounts[smaller] = amounts.get(smaller, Decimal()) + carried * count
            amounts[name] -= carried
            if not amounts[name]:
                del amounts[name]
    if amounts.get("month", 0) % 1:
        raise InvalidValue("has a part of a month, which has no fixed length; use `as: decimal`")
    return amounts if amounts.keys() != {"week"} else {"d": Decimal()}


def _format_amounts(amounts: dict[str, Decimal], letters: dict[str, str]) -> str:
    """Write each amount of time with the letter of its unit, as in `1H30M`."""
    return "".join(
        f"{amounts[name].normalize():f}{letter}"
        for name, letter in letters.items()
        if name in amounts
    )
