"""Reads durations as people write them, such as `1 hr 30 mins`."""

import re

from html2rdf.values.affixes import is_negative
from html2rdf.values.characters import simplify_text
from html2rdf.values.number_styles import number_style
from html2rdf.values.unit_labels import compound_measure_parts, ends_after_unit, label_at_start

_MAX_TEXT_LENGTH = 80
# The letter of each unit in an xsd:duration, before and after its `T`.
_DATE_LETTERS = {"year": "Y", "month": "M", "d": "D"}
_TIME_LETTERS = {"h": "H", "min": "M", "s": "S"}
_UNIT_NAMES = {*_DATE_LETTERS, *_TIME_LETTERS, "week"}
_FIRST_NUMBER = re.compile(r"((?:\D*[^\d.,])?)([0-9]{1,9}) ?(.*)").fullmatch


def written_duration(text: str, tag: str | None) -> str | None:
    """Convert a written duration to the form of xsd:duration: `1 hr 30 mins` becomes `PT1H30M`.

    Returns `None` unless the text consists of whole numbers with units of time.
    """
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    text = simplify_text(text)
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
    if not parts or not all(
        digits.isdigit() and unit.name in _UNIT_NAMES for digits, unit in parts
    ):
        return None
    amounts = {unit.name: int(digits) for digits, unit in parts}
    if "week" in amounts:
        amounts["d"] = amounts.get("d", 0) + 7 * amounts["week"]
    date_part = _format_amounts(amounts, _DATE_LETTERS)
    time_part = _format_amounts(amounts, _TIME_LETTERS)
    sign = "-" if is_negative(before, "", number_style(tag)) else ""
    return f"{sign}P{date_part}T{time_part}" if time_part else f"{sign}P{date_part}"


def _format_amounts(amounts: dict[str, int], letters: dict[str, str]) -> str:
    """Write each amount of time with the letter of its unit, as in `1H30M`."""
    return "".join(
        f"{amounts[name]}{letter}" for name, letter in letters.items() if name in amounts
    )
