"""Durations as people write them, such as `1 hr 30 mins`."""

import re

from html2rdf.values.affixes import is_negative
from html2rdf.values.characters import simplified
from html2rdf.values.labels import label_starting, says_no_more, summed_parts
from html2rdf.values.number_styles import number_style

_LONGEST_TEXT = 80
_DAYS, _CLOCK = {"year": "Y", "month": "M", "d": "D"}, {"h": "H", "min": "M", "s": "S"}
_NAMES = {*_DAYS, *_CLOCK, "week"}
_FIRST_NUMBER = re.compile(r"((?:\D*[^\d.,])?)([0-9]{1,9}) ?(.*)").fullmatch


def written_duration(text: str, tag: str | None) -> str | None:
    """Give the lexical form of an xsd:duration, if the text is whole amounts of time."""
    if len(text) > _LONGEST_TEXT or not (first := _FIRST_NUMBER(text := simplified(text))):
        return None
    label = label_starting(first[3], tag)
    parts = summed_parts(text, tag) or [
        (first[2], unit) for unit in label.units if unit.name in _NAMES and says_no_more(label, tag)
    ]
    if not parts or not all(digits.isdigit() and unit.name in _NAMES for digits, unit in parts):
        return None
    amounts = {unit.name: int(digits) for digits, unit in parts}
    if "week" in amounts:
        amounts["d"] = amounts.get("d", 0) + 7 * amounts["week"]
    days, clock = (
        "".join(f"{amounts[name]}{letter}" for name, letter in half.items() if name in amounts)
        for half in (_DAYS, _CLOCK)
    )
    sign = "-" * is_negative(first[1], "", number_style(tag))
    return f"{sign}P{days}{clock and 'T'}{clock}"
