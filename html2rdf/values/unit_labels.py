"""Finds the label of a number: the unit or currency that is written beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import simplify_text
from html2rdf.values.currencies import currencies_for_label, is_money_unit, narrow_to_region
from html2rdf.values.locales import PLAIN_ENGLISH, region_of
from html2rdf.values.units import UNITS, Unit, local_measures, measures_for_label, regional_unit

_MAX_LABEL_LENGTH = 32
_MAX_OCCURRENCES = 20
NUMBER_PATTERN = re.compile(r"[.,]?[0-9]+(?:[., '٫٬][0-9]+)*(?:[eE][-+−]?[0-9]+)?")
"""A regular expression for a number in any locale, with its separators and exponent."""
_NO_CENTS = lazy_regex(r"^(?:[.,:] ?[-–—−]{1,2}|/-|[-+*])? ?")
_PER = re.compile(r"\.? ?(?:/|(?:per|an?|pro|par|por|al|za|за|в) ) ?").match
# Few units stand before their number. Others would be ordinary words: `Day 5`, `in 2020`.
_LEADING_MEASURES = frozenset({"%", "mg", "g", "kg", "mm", "cm", "km", "ml", "cl", "m²"})
# Takes the two characters around a position. Chinese, Japanese and Korean may break anywhere.
_IS_WITHIN_WORD = re.compile(r"[^\W\d_\u2e80-\ud7ff]{2}|.[²³]").fullmatch
# One unit serves all of `1-2 hours` and `10 x 20 cm`.
_FURTHER_NUMBERS = lazy_regex(r"^(?: ?(?:[-–—x×]|to|bis|à|a) ?[0-9][0-9.,]*)+")
_IN_BRACKETS = lazy_regex(r" ?\(([^()]+)\)")
_SECOND_SYMBOL = lazy_regex(r"\.?[ ·⋅-]([A-Za-z]{1,8})\.?")
_MODIFIERS = frozenset({"sq", "squared", "cubed", "cu", "troy", "nautical", "fl", "fluid"})
# After a measure these mean height, width, length, depth, minimum or "within", and no unit.
_SIDES = frozenset({*"hwldHWLDABC", "min", "in"})
_PART = lazy_regex(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?) ?([^0-9]{0,40})")


class UnitLabel(NamedTuple):
    """The unit or currency that is written beside a number, such as `kg` or `$`.

    For a number without one, `text` and `units` are empty.
    """

    text: str = ""
    units: tuple[Unit, ...] = ()
    """The units that the label may mean: `pound` is both a mass and a currency."""
    rest: str = ""
    """The text after the label, or after the number if the label stands before the number."""


@lru_cache(maxsize=2048)
def label_beside(before: str, after: str, tag: str | None) -> UnitLabel:
    """Return the unit or currency of a number, given the texts before and after its digits.

    Both texts must have been through `simplify_text`. A rate such as `$5 per kg` is one label.
    """
    leading, trailing = label_at_end(before, tag), label_at_start(_NO_CENTS.sub("", after), tag)
    if not trailing.units and (bracket := _IN_BRACKETS.match(after)):
        inner = label_at_start(bracket[1], tag)
        trailing = trailing if inner.rest else inner._replace(rest=after)
    label = trailing
    # If both sides have a label, the leading one counts only if it is a currency.
    if leading.units and (not trailing.units or is_money_unit(leading.units[0])):
        label = leading._replace(rest=after)
        if trailing.units and all(
            is_money_unit(unit) and unit.size == 1 for unit in trailing.units
        ):
            label = _combine_currencies(before, trailing)
    return _extend_to_rate(_extend_to_product(label, tag), tag)


def _extend_to_product(label: UnitLabel, tag: str | None) -> UnitLabel:
    """Extend a unit label over a second symbol that changes the unit, as in `lb ft` or `m sq`.

    `oz. troy` is the unit `troy oz`. Any other result is a unit that converts to no other.
    """
    found = _SECOND_SYMBOL.fullmatch(label.rest)
    if not found or not label.units or any(map(is_money_unit, label.units)):
        return label
    others = measures_for_label(found[1], tag)
    is_factor = others and set(others).isdisjoint(label.units) and found[1] not in _SIDES
    is_modifier = found[1].lower() in _MODIFIERS
    if not (is_factor or is_modifier):
        return label
    name = f"{label.text} {found[1]}"
    if is_modifier and (units := _units_for_label(f"{found[1]} {label.text}", tag)):
        return UnitLabel(name, units)
    return UnitLabel(name, (Unit(name, name),))


def _extend_to_rate(label: UnitLabel, tag: str | None) -> UnitLabel:
    """Extend a unit label over a following `/kg` or `per hour`, if there is one."""
    if label.units and (per := _PER(label.rest)):
        divisor = label_at_start(label.rest[per.end() :], tag)
        rates = [
            unit.per(measure)
            for unit in label.units
            for measure in divisor.units
            if not is_money_unit(measure)
        ]
        if rates:
            return UnitLabel(f"{label.text}/{divisor.text}", tuple(rates), divisor.rest)
    return label


def _combine_currencies(before: str, trailing: UnitLabel) -> UnitLabel:
    """Return the currency that the labels on both sides of a number have in common.

    In `$5 CAD`, the code decides what `$` means, whatever the page's region is.
    """
    leading = label_at_end(before, None)
    if not (both := tuple(unit for unit in leading.units if unit in trailing.units)):
        raise InvalidValue("names two currencies; remove one with `replace`")
    return trailing._replace(units=both)


def label_at_start(text: str, tag: str | None) -> UnitLabel:
    """Return the longest unit or currency that a text starts with, or an empty label."""
    ends = [
        end
        for end in range(min(len(text), _MAX_LABEL_LENGTH), 0, -1)
        if not _IS_WITHIN_WORD(text[end - 1 : end + 1])
    ]
    if re.match(r"in [a-z]{2}", text):
        # The `in` of `5 in stock` is not an inch.
        return UnitLabel(rest=text)
    for end in ends:
        if units := _units_for_label(text[:end], tag):
            return UnitLabel(text[:end], units, text[end:])
    if tag and tag not in PLAIN_ENGLISH and text[:1].isalpha():
        for end in ends:
            word = text[:end].casefold()
            # CLDR does not list every case ending, so the word is tried without its last letters.
            stems = [
                text[:end],
                word,
                *(word[:-n] for n in (1, 2) if len(word) - n > 3 and word.isalpha()),
            ]
            if unit := next(filter(None, map(local_measures(tag).get, stems)), None):
                return UnitLabel(text[:end], (regional_unit(unit, region_of(tag)),), text[end:])
    return UnitLabel(rest=text)


def label_at_end(text: str, tag: str | None) -> UnitLabel:
    """Return the longest unit or currency that a text ends with, or an empty label.

    Only labels that may stand before a number count, such as `$` and `kg`.
    """
    text = text.rstrip(" .:)-−+")
    for start in range(max(0, len(text) - _MAX_LABEL_LENGTH), len(text)):
        if not (start and _IS_WITHIN_WORD(text[start - 1 : start + 1])):
            label = text[start:]
            if units := tuple(
                unit for unit in _units_for_label(label, tag) if _may_precede_number(unit, label)
            ):
                return UnitLabel(label, units)
    return UnitLabel()


def _may_precede_number(unit: Unit, label: str) -> bool:
    """Return whether a unit, spelt as `label`, may stand before its number.

    Of the coin labels, only `¢` may, since `p. 5` means page 5 and `c. 5` means about 5.
    """
    if is_money_unit(unit):
        return unit.size == 1 or label in ("¢", "￠")
    return unit.name in _LEADING_MEASURES


def _units_for_label(label: str, tag: str | None) -> tuple[Unit, ...]:
    """Return the units and currencies that a label may mean in the region of a language tag."""
    region = region_of(tag)
    measures = tuple(regional_unit(unit, region) for unit in measures_for_label(label, tag))
    return narrow_to_region(measures + currencies_for_label(label), label, region)


@lru_cache(maxsize=16)
def label_in(text: str, raw: str, tag: str | None) -> UnitLabel:
    """Return the unit or currency beside the first number in a text.

    If no unit is there, the same number is looked up in `raw`, the text before a rule cleaned it.
    """
    text = simplify_text(text)
    if not (number := NUMBER_PATTERN.search(text)):
        return UnitLabel()
    label = label_beside(text[: number.start()], text[number.end() :], tag)
    if label.units or text == raw:
        return label
    raw_label = None
    for before, after in surroundings(number[0], raw):
        candidate = label_beside(before, after, tag)
        if raw_label and raw_label.units != candidate.units:
            raise InvalidValue(
                "stands in the text with different units; let `match` keep the unit too"
            )
        raw_label = candidate
    return raw_label._replace(rest=label.rest) if raw_label and raw_label.units else label


def surroundings(number: str, raw: str) -> Iterator[tuple[str, str]]:
    """Yield the text before and the text after a number, for its first few occurrences in `raw`."""
    raw, starts = _numbers_in(raw)
    for start in starts.get(number.lstrip(".,").partition(" ")[0], ())[:_MAX_OCCURRENCES]:
        end = start + len(number.lstrip(".,"))
        after = _FURTHER_NUMBERS.sub("", raw[end : end + 2 * _MAX_LABEL_LENGTH])
        # Without the other numbers' digits, most of these texts repeat, so they hit the cache.
        before = re.split("[0-9]", raw[max(0, start - _MAX_LABEL_LENGTH) : start])[-1]
        yield before, re.split(r"(?<![^\W\d])[0-9]|[014-9]", after)[0].rstrip()


@lru_cache(maxsize=1)
def _numbers_in(raw: str) -> tuple[str, dict[str, list[int]]]:
    """Return a simplified text, and the positions at which each number in it starts.

    The result is cached, because a rule may cut many numbers from one long text.
    """
    raw, starts = simplify_text(raw), defaultdict(list)
    for found in re.finditer(r"[0-9]+(?:[.,'][0-9]+)*", raw):
        starts[found[0]].append(found.start())
    return raw, starts


def compound_measure_parts(text: str, tag: str | None) -> list[tuple[str, Unit]]:
    """Split a measure such as `1 h 30 min` or `5 ft 3 in` into (digits, unit) pairs.

    Returns an empty list unless the text has two to four parts, each in a smaller unit.
    """
    found = list(_PART.finditer(text))
    if not 1 < len(found) < 5 or any(a.end() != b.start() for a, b in pairwise(found)):
        return []
    labels = [label_at_start(part[2].strip(), tag) for part in found]
    if found[-1].end() < len(text) or not all(ends_after_unit(label, tag) for label in labels):
        return []
    for first in labels[0].units:
        units = [first]
        for label in labels[1:]:
            # After hours, a bare number or `m` means minutes: `1 h 30`, `1h 30m`.
            is_minutes = units[-1].name == "h" and label.text in ("", "m")
            choices = (UNITS["min"],) if is_minutes else label.units
            units += [unit for unit in choices if _divides(unit, units[-1])][:1]
        if len(units) == len(found):
            return [(part[1], unit) for part, unit in zip(found, units, strict=True)]
    return []


def ends_after_unit(label: UnitLabel, tag: str | None) -> bool:
    """Return whether a text ends after its unit, apart from words that add nothing.

    The word "and" may follow, or the same unit again: recipes write `3 hours hrs` for screen
    readers.
    """
    rest = label.rest.strip(" .,")
    again = label_at_start(rest, tag)
    is_repeat = set(again.units) & set(label.units) and not again.rest
    return rest in ("", "and", "und", "et", "y", "e") or bool(is_repeat)


def _divides(part: Unit, whole: Unit) -> bool:
    """Return whether the unit `whole` is a whole multiple of the smaller unit `part`.

    An hour is 60 minutes, so `1 h 30 min` is a sum. But `1 kg 2.2 lb` is one weight given twice.
    """
    ratio = whole.size / part.size
    return part.dimension == whole.dimension and ratio > 1 and ratio.denominator == 1
