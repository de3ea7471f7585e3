"""Finds the unit that a caption gives to bare numbers, as `Height (ft)` does.

A caption is the header of a column, or the label before a value.
"""

import re
from functools import lru_cache

from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.affixes import is_magnitude
from html2rdf.values.characters import simplify_text, words_in
from html2rdf.values.currencies import is_money_unit
from html2rdf.values.unit_labels import NUMBER_PATTERN, UnitLabel, label_beside, surroundings
from html2rdf.values.units import Unit

MAX_CAPTION_LENGTH = 120
"""The length above which a text is not taken as a header or label."""

_BRACKET = lazy_regex(r"[(\[]([^()\[\]]+)[)\]]")
_IN = lazy_regex(r"(?i)^(?:in|en|em|i|w|v|в) (?=\S)")
_AFTER_IN = lazy_regex(r"(?i)(?:^|, | / |\b(?:in|en|em|i|w|v|в) )(?=\S)")
# In `Price per kg` and `Fat in 100 g`, the unit is not that of the number.
_IS_DIVISOR = re.compile(r"(?i)(?:\b(?:per|pro|par|por|je|a|each|за|на)|[0-9]|\S/) ?$").search
_THOUSANDS = re.compile(r"(?<![0-9,.])(?:1[,. ]?)?000s?\b|\b10\^?[369]\b").search
_SCALED_MONEY = re.compile(r"(?:[$€£¥]|\b[A-Z]{3}) ?[kKmMB]\b|\b[kKmMT] ?(?:[$€£¥]|EUR|USD)").search


@lru_cache(maxsize=2048)
def caption_unit(caption: str, wanted: Unit, tag: str | None, is_sure: bool) -> UnitLabel | None:
    """Return the unit that a caption states for a number that is wanted in `wanted`, or `None`.

    The result has no `units` if the caption states several, or a magnitude such as `$ million`.
    `is_sure` says that the text is a header or label. Any other text may be a name such as
    `Ford (GB)`, so its unit counts only if it converts to `wanted`.
    """
    if len(caption) > MAX_CAPTION_LENGTH:
        return None
    caption = simplify_text(caption).rstrip(" :*=")
    labels = []
    for inner in _BRACKET.findall(caption):
        if is_sure and _has_magnitude(inner):
            return UnitLabel(inner)
        label = label_beside("", _IN.sub("", inner.strip()), tag)
        # `(m above sea level)` has a unit, but `(A to Z)` and `(in stock)` have none.
        is_whole = not label.rest.strip(".")
        if label.units and (
            _fits(label, wanted) or (is_sure and is_whole and _clashes(label, wanted))
        ):
            labels.append(label)
    outside = _BRACKET.sub("", caption).strip(" ,")
    if last := _unit_at_end(outside, wanted, tag, is_sure=is_sure):
        if any(map(is_magnitude, words_in(outside.casefold()))):
            return UnitLabel(outside)
        labels.append(last)
    # In `Height m (ft)`, either unit may be the number's.
    fitting = [label for label in labels if _fits(label, wanted)] or labels[:1]
    if len({label.units for label in fitting}) > 1:
        return UnitLabel(caption)
    return fitting[0]._replace(rest="") if fitting else None


def caption_before(text: str, raw: str, wanted: Unit, tag: str | None) -> UnitLabel | None:
    """Return the unit of a label in a number's own text, as in `Height (ft): 1,000`, or `None`.

    `raw` is the text before a rule cleaned it to `text`.
    """
    if number := NUMBER_PATTERN.search(text):
        for before, _ in surroundings(number[0], raw):
            if before.rstrip().endswith((":", ")", "]", "=")):
                return caption_unit(before, wanted, tag, True)
    return None


def _unit_at_end(text: str, wanted: Unit, tag: str | None, *, is_sure: bool) -> UnitLabel | None:
    """Return the unit that ends a caption without brackets: `Height in feet`, `Height, ft`."""
    marked = {found.end() for found in _AFTER_IN.finditer(text)}
    for start in sorted(marked | {space.end() for space in re.finditer(" ", text)}):
        label = label_beside("", text[start:], tag)
        if not label.units or label.rest.strip(".") or _IS_DIVISOR(text[:start]):
            continue
        if start in marked:
            if _fits(label, wanted) or (is_sure and start and _clashes(label, wanted)):
                return label
        # A last word may be just a word: `Check in`, `Size L`, `Hours last week`.
        elif is_sure and label.text not in ("in", "week", "day", "month", "year", "hour", "pound"):
            is_letter = len(label.text) == 1 and label.text.isupper()
            is_other_money = is_money_unit(wanted) and label.units[0].size == 1
            if not is_letter and (
                _fits(label, wanted) or (is_other_money and is_money_unit(label.units[0]))
            ):
                return label
    return None


def _fits(label: UnitLabel, wanted: Unit) -> bool:
    return any(unit.dimension == wanted.dimension for unit in label.units)


def _clashes(label: UnitLabel, wanted: Unit) -> bool:
    """Return whether a label that does not convert to `wanted` is still the number's unit.

    That is not so for `Temperature (min)`, a footnote such as `[m]`, or `Price (kg)`.
    """
    if is_money_unit(wanted):
        return any(map(is_money_unit, label.units))
    return label.text.casefold() != "min" and not (len(label.text) == 1 and label.text.isalpha())


def _has_magnitude(text: str) -> bool:
    """Return whether a bracket in a caption multiplies the numbers: `1000 t`, `$m`, `millions`."""
    if re.match(r"(?i)(?:per|pro|par|por|je)\b|/", text):
        return False
    has_word = any(map(is_magnitude, words_in(text.casefold())))
    return has_word or bool(_THOUSANDS(text) or _SCALED_MONEY(text))
