"""Finds the unit that a caption gives to bare numbers, as `Height (ft)` does.

A caption is the header of a column, or the label before a value.
"""

import re
from functools import lru_cache

from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.affixes import is_magnitude
from html2rdf.values.characters import MAX_CAPTION_LENGTH, simplify_text, words_in
from html2rdf.values.currencies import is_money_unit
from html2rdf.values.unit_labels import NUMBER_PATTERN, UnitLabel, label_beside, surroundings
from html2rdf.values.units import Unit

_BRACKET = lazy_regex(r"[(\[]([^()\[\]]+)[)\]]")
_IN = lazy_regex(r"(?i)^(?:in|en|em|i|w|v|в) (?=\S)")
_AFTER_IN = lazy_regex(r"(?i)(?:^|, |\b(?:in|en|em|i|w|v|в) )(?=\S)")
# In `Price per kg` and `Fat in 100 g`, the unit is not that of the number.
_IS_DIVISOR = re.compile(r"(?i)(?:\b(?:per|pro|par|por|je|a|each|за|на)|[0-9]|/) ?$").search
_THOUSANDS = re.compile(r"(?<![0-9,.])(?:1[,. ]?)?000s?\b|\b10\^?[369]\b").search
_SCALED_MONEY = re.compile(r"(?:[$€£¥]|\b[A-Z]{3}) ?[kKmMB]\b|\b[kKmMT] ?(?:[$€£¥]|EUR|USD)").search
_SCALED_CAPTION = re.compile(
    r"(?:[$€£¥] ?[kKmMB]|\b(?:USD|EUR|GBP) ?[kKmMB]|\b[kKmMT] ?(?:[$€£¥]|EUR|USD)"
    r"|['$€£¥] ?000s?|(?:\bin|,) (?:1[,. ]?)?000s)\.?$"
).search
# Outside brackets, these are more often words or names: `Grand total`, `Bill amount`.
_DOUBTFUL_MAGNITUDES = frozenset({"grand", "bill", "mill", "cr", "lac", "mia", "hundred", "dozen"})
_BEFORE_MAGNITUDE = re.compile(r"(?:(?i:\b(?:in|en|em|i|w|v|в))|[,:/$€£¥]|\b[A-Z]{3}) ?$").search
_PER_AT_END = re.compile(r"(?i)\b(?:per|pro|par|por|je|за|на) (?:\S+ )?$").search
# After one of these words, a slash gives the unit: `Mass/g`. After others it may mean "per".
_QUANTITY = lazy_regex(
    r"(?i)\b(?:mass|weight|length|height|width|depth|distance|diameter|radius|thickness|altitude"
    r"|elevation|area|volume|time|duration|temperature|pressure|energy|power|speed|frequency)$"
)
# Units that are not converted, since most have several sizes.
_OTHER_UNITS = {
    "length": "league chains rods hands cubit parsec light-year lightyear ly au",
    "mass": "ton carat ct grain dram quintal hundredweight cwt slug",
    "volume": "barrel bbl bushel peck gallon gal pint quart cup acre-feet",
    "area": "ares rood dunam",
    "energy": "btu therm erg ev toe",
    "pressure": "torr psi",
}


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
        if has_magnitude(inner) if is_sure else _states_magnitude(f", {inner}", tag, is_sure=False):
            return UnitLabel(inner)
        label = label_beside("", _IN.sub("", inner.strip()), tag)
        # `(m above sea level)` has a unit, but `(A to Z)` and `(in stock)` have none.
        is_whole = not label.rest.strip(".")
        if label.units and (
            _fits(label, wanted) or (is_sure and is_whole and _clashes(label, wanted))
        ):
            labels.append(label)
        elif is_sure and _ends_in_other_unit(inner, wanted, tag):
            return UnitLabel(inner)
        elif is_sure and "time" not in wanted.dimension:
            # `(approx. ft)` and `(net, kg)` end in their unit.
            last = _unit_at_end(inner, wanted, tag, is_sure=True)
            if last and _fits(last, wanted):
                labels.append(last)
    outside = _BRACKET.sub("", caption).strip(" ,")
    if _states_magnitude(outside, tag, is_sure=is_sure):
        return UnitLabel(outside)
    if last := _unit_at_end(outside, wanted, tag, is_sure=is_sure):
        if any(map(is_magnitude, words_in(outside.casefold()))):
            return UnitLabel(outside)
        labels.append(last)
    elif last := _unit_after_slash(outside, wanted, tag, is_sure=is_sure):
        labels.append(last)
    elif is_sure:
        *name, ending = re.split(", | in ", outside)
        if name and _ends_in_other_unit(ending, wanted, tag):
            return UnitLabel(ending)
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


def _unit_after_slash(
    text: str, wanted: Unit, tag: str | None, *, is_sure: bool
) -> UnitLabel | None:
    """Return the unit of `Mass/g`. For `Protein/kg`, which may be a rate, it has no `units`."""
    name, _, rest = (part.strip() for part in text.partition("/"))
    label = label_beside("", rest, tag)
    if not name or label.rest.strip(".") or not _fits(label, wanted):
        return None
    # `Hours/week` and `Time/day` are always rates.
    if label.units[0].name in ("d", "week", "month", "year"):
        return None
    if _QUANTITY.search(name) or is_money_unit(wanted) or wanted in label.units:
        return label
    return UnitLabel(text) if is_sure else None


def _ends_in_other_unit(text: str, wanted: Unit, tag: str | None) -> bool:
    """Return whether a text ends in a unit that is not converted: `leagues`, `Roman miles`."""
    before, _, word = text.strip(" .").rpartition(" ")
    if _IS_DIVISOR(before) or _PER_AT_END(f"{before} ") or before.endswith("the"):
        return False
    others = _OTHER_UNITS.get(wanted.dimension, "").split()
    if word.casefold() in others or word.casefold().removesuffix("s") in others:
        return True
    # A short word may be no unit, and `last year` or `business days` is no other unit.
    if len(word) <= 2 or "time" in wanted.dimension:
        return False
    label = label_beside("", word, tag)
    return not label.rest and _fits(label, wanted) and wanted not in label.units


def _states_magnitude(text: str, tag: str | None, *, is_sure: bool) -> bool:
    """Return whether a caption multiplies its numbers: `Sales in millions`, `Sales $m`.

    `Cases per million` and names such as `Thousand Oaks` do not.
    """
    if (scaled := _SCALED_CAPTION(text)) and not _PER_AT_END(text[: scaled.start()]):
        return True
    for word in re.finditer(r"[^\W\d]+", text):
        before, after = text[: word.start()], text[word.end() :].strip(" .")
        name = word[0].casefold()
        if not is_magnitude(name) or name in _DOUBTFUL_MAGNITUDES or _PER_AT_END(before):
            continue
        unit = label_beside("", after, tag)
        is_last = not unit.rest or after.startswith("of ")
        if (_BEFORE_MAGNITUDE(before) and (is_last or name.endswith("s"))) or (is_last and is_sure):
            return True
    return False


def _fits(label: UnitLabel, wanted: Unit) -> bool:
    return any(unit.dimension == wanted.dimension for unit in label.units)


def _clashes(label: UnitLabel, wanted: Unit) -> bool:
    """Return whether a label that does not convert to `wanted` is still the number's unit.

    That is not so for `Temperature (min)`, a footnote such as `[m]`, or `Price (kg)`.
    """
    if is_money_unit(wanted):
        return any(map(is_money_unit, label.units))
    return label.text.casefold() != "min" and not (len(label.text) == 1 and label.text.isalpha())


def has_magnitude(text: str) -> bool:
    """Return whether a bracket in a caption multiplies the numbers: `1000 t`, `$m`, `millions`."""
    if re.match(r"(?i)(?:per|pro|par|por|je)\b|/", text):
        return False
    has_word = any(map(is_magnitude, words_in(text.casefold())))
    return has_word or bool(_THOUSANDS(text) or _SCALED_MONEY(text))
