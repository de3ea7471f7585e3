"""Finding the unit or currency that is written beside a number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import simplified
from html2rdf.values.currencies import currencies_spelt, is_money, narrowed
from html2rdf.values.locales import PLAIN_ENGLISH, region_of
from html2rdf.values.units import UNITS, Unit, in_region, local_measures, measures_spelt

_LONGEST_LABEL = 32
_MOST_PLACES = 20
NUMBER = re.compile(r"[.,]?[0-9]+(?:[., '٫٬][0-9]+)*(?:[eE][-+−]?[0-9]+)?")
_NO_CENTS = lazy_regex(r"^(?:[.,:] ?[-–—−]{1,2}|/-|[-+*])? ?")
_PER = re.compile(r"\.? ?(?:/|(?:per|an?|pro|par|por|al|za|за|в) ) ?").match
# Few units stand before their number. Others would be labels there: `Day 5`, `in 2020`.
_LEADING_MEASURES = frozenset({"%", "mg", "g", "kg", "mm", "cm", "km", "ml", "cl", "m²"})
_WORD_GOES_ON = re.compile(r"[^\W\d_\u2e80-\ud7ff]{2}|.[²³]").fullmatch
# One unit serves all of `1-2 hours` and `10 x 20 cm`.
_FURTHER_NUMBERS = lazy_regex(r"^(?: ?(?:[-–—x×]|to|bis|à|a) ?[0-9][0-9.,]*)+")
_PART = lazy_regex(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?) ?([^0-9]{0,40})")


class Label(NamedTuple):
    text: str = ""
    units: tuple[Unit, ...] = ()
    """What it may stand for. A pound is a mass or a currency."""
    rest: str = ""
    """What follows it, or follows the number if it stands before."""


@lru_cache(maxsize=2048)
def label_beside(before: str, after: str, tag: str | None) -> Label:
    """Read the simplified texts on each side of a number."""
    leading, trailing = label_ending(before, tag), label_starting(_NO_CENTS.sub("", after), tag)
    label = trailing
    if leading.units and not (trailing.units and not is_money(leading.units[0])):
        label = leading._replace(rest=after)
        if all(is_money(unit) and unit.size == 1 for unit in trailing.units) and trailing.units:
            label = _agreed(before, trailing)
    if label.units and (per := _PER(label.rest)):
        measure = label_starting(label.rest[per.end() :], tag)
        if rates := [a.per(b) for a in label.units for b in measure.units if not is_money(b)]:
            return Label(f"{label.text}/{measure.text}", tuple(rates), measure.rest)
    return label


def _agreed(before: str, trailing: Label) -> Label:
    """In `$5 CAD`, the code settles the sign, whatever the page's region."""
    leading = label_ending(before, None)
    if not (both := tuple(unit for unit in leading.units if unit in trailing.units)):
        raise InvalidValue("names two currencies; remove one with `replace`")
    return trailing._replace(units=both)


def label_starting(text: str, tag: str | None) -> Label:
    """The longest unit that a text starts with."""
    ends = [
        end
        for end in range(min(len(text), _LONGEST_LABEL), 0, -1)
        if not _WORD_GOES_ON(text[end - 1 : end + 1])
    ]
    if re.match(r"in [a-z]{2}", text):
        # As in `5 in stock`.
        return Label(rest=text)
    for end in ends:
        if units := _units(text[:end], tag):
            return Label(text[:end], units, text[end:])
    if tag and tag not in PLAIN_ENGLISH and text[:1].isalpha():
        for end in ends:
            word = text[:end].casefold()
            # CLDR does not list every case ending.
            stems = [word, *(word[:-n] for n in (1, 2) if len(word) - n > 3 and word.isalpha())]
            if unit := next(filter(None, map(local_measures(tag).get, stems)), None):
                return Label(text[:end], (in_region(unit, region_of(tag)),), text[end:])
    return Label(rest=text)


def label_ending(text: str, tag: str | None) -> Label:
    """The longest currency, or unit that may lead its number, that a text ends with."""
    text = text.rstrip(" .:)-−+")
    for start in range(max(0, len(text) - _LONGEST_LABEL), len(text)):
        if not (start and _WORD_GOES_ON(text[start - 1 : start + 1])):
            label = text[start:]
            if units := tuple(unit for unit in _units(label, tag) if _may_lead(unit, label)):
                return Label(label, units)
    return Label()


def _may_lead(unit: Unit, label: str) -> bool:
    """A coin may only as a sign, since `p. 5` and `c. 5` are a page and a guess."""
    if is_money(unit):
        return unit.size == 1 or label in ("¢", "￠")
    return unit.name in _LEADING_MEASURES


def _units(label: str, tag: str | None) -> tuple[Unit, ...]:
    region = region_of(tag)
    measures = tuple(in_region(unit, region) for unit in measures_spelt(label))
    return narrowed(measures + currencies_spelt(label), label, region)


@lru_cache(maxsize=16)
def label_in(text: str, raw: str, tag: str | None) -> Label:
    """The label of the number in a text. If cleaning took it away, the raw text still has it."""
    text = simplified(text)
    if not (number := NUMBER.search(text)):
        return Label()
    label = label_beside(text[: number.start()], text[number.end() :], tag)
    if label.units or text == raw:
        return label
    near = None
    for before, after in _surroundings(number[0], raw):
        other = label_beside(before, after, tag)
        if near and near.units != other.units:
            raise InvalidValue(
                "stands in the text with different units; let `match` keep the unit too"
            )
        near = other
    return near._replace(rest=label.rest) if near and near.units else label


def _surroundings(number: str, raw: str) -> Iterator[tuple[str, str]]:
    """The texts on each side of the first places where a number stands in a raw text."""
    raw, starts = _numbers_in(raw)
    for start in starts.get(number.lstrip(".,").partition(" ")[0], ())[:_MOST_PLACES]:
        end = start + len(number.lstrip(".,"))
        after = _FURTHER_NUMBERS.sub("", raw[end : end + 2 * _LONGEST_LABEL])
        # Without the other numbers' digits, most of these texts repeat, and are looked at once.
        before = re.split("[0-9]", raw[max(0, start - _LONGEST_LABEL) : start])[-1]
        yield before, re.split(r"(?<![^\W\d])[0-9]|[014-9]", after)[0].rstrip()


@lru_cache(maxsize=1)
def _numbers_in(raw: str) -> tuple[str, dict[str, list[int]]]:
    """Many numbers may be cut from one long text, so it is searched once."""
    raw, starts = simplified(raw), defaultdict(list)
    for found in re.finditer(r"[0-9]+(?:[.,'][0-9]+)*", raw):
        starts[found[0]].append(found.start())
    return raw, starts


def summed_parts(text: str, tag: str | None) -> list[tuple[str, Unit]]:
    """The digits and units of a measure in parts, such as `1 h 30 min`; else nothing."""
    found = list(_PART.finditer(text))
    if not 1 < len(found) < 5 or any(a.end() != b.start() for a, b in pairwise(found)):
        return []
    labels = [label_starting(part[2].strip(), tag) for part in found]
    if found[-1].end() < len(text) or not all(says_no_more(label, tag) for label in labels):
        return []
    for first in labels[0].units:
        units = [first]
        for label in labels[1:]:
            # After hours come minutes, in `1 h 30` and `1h 30m` too.
            is_minutes = units[-1].name == "h" and label.text in ("", "m")
            choices = (UNITS["min"],) if is_minutes else label.units
            units += [unit for unit in choices if _divides(unit, units[-1])][:1]
        if len(units) == len(found):
            return [(part[1], unit) for part, unit in zip(found, units, strict=True)]
    return []


def says_no_more(label: Label, tag: str | None) -> bool:
    """Recipes repeat a unit for screen readers, as in `3 hours hrs`."""
    rest = label.rest.strip(" .,")
    again = label_starting(rest, tag)
    is_repeat = set(again.units) & set(label.units) and not again.rest
    return rest in ("", "and", "und", "et", "y", "e") or bool(is_repeat)


def _divides(part: Unit, whole: Unit) -> bool:
    """`1 kg 2.2 lb` is one weight given twice, and no sum."""
    ratio = whole.size / part.size
    return part.dimension == whole.dimension and ratio > 1 and ratio.denominator == 1
