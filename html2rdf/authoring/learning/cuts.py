"""Proposing `match` and `split` keys that cut a value out of a longer text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.example_values import DATES, SIGNED_NUMBER
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.weights import CutCost

ANY_NUMBER = r"(-?\d(?:[-.,\s]?\d)*)"
"""A `match` for a number. It takes all of `1 200` or `3-5`, since a part would be a wrong value."""
# What delimits a value on its left: a label, one word or sign, or space.
_LEAD = re.compile(r"\b(?:[^\W\d]+ ?)?[^\W\d]+\s?[:：]\s*$|(?:\b[^\W\d]+[^\w\s]?|[^\w\s])\s*$|\s+$")
# What delimits a value on its right: one word or sign, or space.
_TAIL = re.compile(r"\s*(?:[^\W\d]+|[^\w\s])|\s+")
_WORDS_AFTER_SIGN = re.compile(r"\s*[^\w\s]+\s*[^\W\d]+")
_SEPARATOR = re.compile(r" [-–—/] |[,;|·•>»/]|: ")
# The last number before a value, and the few characters between the two.
_NUMBER_BEFORE = re.compile(r"(\d+)(\D{1,10})$")
_CODE_AFTER = re.compile(r"(\W+)(\w*\d+(?:[-/:.]\w+)+)")
_DASH_BESIDE_SPACE = re.compile(r"(?<= )[-–—]|[-–—](?= )")
# A few words after a value, which end the text or stand before a year.
_REMARK_AFTER = re.compile(r"(\D{1,20}?[^\d\s])(?:$|(,? )(?:19|20)\d\d\b)")
_LONGEST_MARK = 4
_LONGEST_SEPARATOR = 3
_LONGEST_LEAD = 40
_SHORTEST_PLURAL = 3
_YEAR_DIGITS = 4
_SHORTEST_LONG_NUMBER = 5


def cuts_for(occurrence: Occurrence, *, several: bool) -> list[tuple[float, Keys]]:
    """Return `match` or `split` keys that cut a value out of its text, with costs, cheapest first.

    `several` says that the text may hold more values of the same field, as `Ann, Bo` does.
    """
    start, end = occurrence.span
    text = occurrence.text
    before, value, after = text[:start], text[start:end], text[end:]
    if not before and not after:
        return [(0, {})]
    cuts: list[tuple[float, Keys]] = [
        (cost, {"match": pattern}) for cost, pattern in _patterns(occurrence, before, value, after)
    ]
    cuts += _splits(before, after, several=several)
    if several and (pattern := _digit_groups_pattern(value)):
        cuts.append((CutCost.MATCH_ALL, {"match": pattern, "all": True}))
    return sorted(cuts, key=lambda cut: cut[0])


def with_any_dash(cut: Keys) -> Keys:
    """Return a cut whose `match` accepts a hyphen or a dash wherever it has one beside a space."""
    if "match" not in cut:
        return cut
    return cut | {"match": _DASH_BESIDE_SPACE.sub("[-–—]", cut["match"])}


def _splits(before: str, after: str, *, several: bool) -> Iterator[tuple[float, Keys]]:
    """Yield `split` keys, with costs, for the separators directly before and after a value."""
    left = _SEPARATOR.findall(before[-_LONGEST_SEPARATOR:])[-1:]
    right = _SEPARATOR.findall(after[:_LONGEST_SEPARATOR])[:1]
    for separator in dict.fromkeys(left + right):
        if several:
            yield CutCost.SPLIT_ALL, {"split": separator}
        parts_before, parts_after = before.count(separator), after.count(separator)
        skipping = CutCost.PER_PART_BEFORE * min(parts_before, CutCost.MAX_PARTS_COUNTED)
        yield CutCost.PART_FROM_START + skipping, {"split": separator, "part": parts_before}
        if parts_before:
            skipping = CutCost.PER_PART_AFTER * min(parts_after, CutCost.MAX_PARTS_COUNTED)
            yield CutCost.PART_FROM_END + skipping, {"split": separator, "part": -1 - parts_after}


def _patterns(
    occurrence: Occurrence, before: str, value: str, after: str
) -> Iterator[tuple[float, str]]:
    """Yield regular expressions, with costs, that extract a value from the text around it."""
    left, right = _LEAD.search(before[-_LONGEST_LEAD:]), _TAIL.match(after)
    lead = _escape(left[0]) if left else ""
    tail = _escape(right[0]) if right else ""
    if SIGNED_NUMBER.fullmatch(value) and occurrence.type_keys:
        yield from _number_patterns(lead, tail, is_at_start=not before)
        return
    if occurrence.type_keys:
        yield 0, _date_pattern(value)
    elif pattern := _digit_groups_pattern(value):
        yield CutCost.DIGIT_GROUPS, pattern
    elif re.fullmatch(r"\S*\d\S*", value) and not value.isdigit():
        yield CutCost.SAME_SHAPE, shape_pattern(value)
    if " " not in occurrence.text and re.fullmatch(r"\W\w+\W?", before[-1:] + value + after[:1]):
        # In a URL, the words around an id differ from page to page, and only the signs stay.
        is_near_end = len(after) <= CutCost.LONGEST_URL_ENDING
        end = f"{_escape(after)}$" if is_near_end else _escape(after[0])
        yield 0, rf".*{_escape(before[-1:])}(\w+){end}"
    yield from _delimiter_patterns(before, value, after, lead, tail)
    if not occurrence.type_keys:
        yield from _patterns_beside_data(before, after, lead, tail)


def _patterns_beside_data(
    before: str, after: str, lead: str, tail: str
) -> Iterator[tuple[float, str]]:
    """Yield patterns, with costs, for a text beside a number, a code, or words that others lack.

    In `May 3, 2024, Cedar, LLC v. Dale` no sign alone shows where the name starts. The year does.
    """
    ending = f"(.+?)(?:{tail}|$)" if tail.strip() else "(.+)"
    if code := _CODE_AFTER.match(after):
        ending = f"(.+?)(?:{_escape(code[1])}{shape_pattern(code[2])}|$)"
        yield _delimiter_cost(lead) + CutCost.UP_TO_CODE, (lead if before else "^") + ending
    if remark := _REMARK_AFTER.match(after):
        end = rf"{remark[2]}\d{{4}}" if remark[2] else "$"
        pattern = f"{lead if before else '^'}(.+?)(?:{_escape(remark[1])})?{end}"
        yield _delimiter_cost(lead) + CutCost.OPTIONAL_REMARK, pattern
    if number := _NUMBER_BEFORE.search(before):
        digits = r"\d{4}" if re.fullmatch(r"(?:19|20)\d\d", number[1]) else r"\d"
        yield _delimiter_cost(tail) + CutCost.AFTER_NUMBER, digits + _escape(number[2]) + ending
    elif 0 < len(before) <= _LONGEST_MARK and not before[-1].isalnum():
        yield _delimiter_cost(tail) + CutCost.OPTIONAL_MARK, f"^(?:{_escape(before)})?{ending}"


def _number_patterns(lead: str, tail: str, *, is_at_start: bool) -> Iterator[tuple[float, str]]:
    """Yield patterns, with costs, for a number that stands between `lead` and `tail`."""
    # Without its `s`, the word fits `1 review` too.
    unit = tail.removesuffix("s") if tail[-_SHORTEST_PLURAL:].isalpha() else tail
    for side, pattern in ((unit, f"{ANY_NUMBER}{unit}"), (lead, f"{lead}{ANY_NUMBER}")):
        if re.search(r"[^\W\d]{2}|[$€£%]", side):
            yield 0, pattern
        elif side.strip():
            yield CutCost.NUMBER_BESIDE_PUNCTUATION, pattern
    yield CutCost.NUMBER_BETWEEN_BOTH_SIDES, f"{lead}{ANY_NUMBER}{unit}"
    yield CutCost.FIRST_OR_LAST_NUMBER, ANY_NUMBER if is_at_start else rf"{ANY_NUMBER}\D*$"


def _delimiter_patterns(
    before: str, value: str, after: str, lead: str, tail: str
) -> Iterator[tuple[float, str]]:
    """Yield patterns, with costs, that take any text between the delimiters `lead` and `tail`."""
    lead_cost, tail_cost = _delimiter_cost(lead), _delimiter_cost(tail)
    if not after:
        yield lead_cost, f"{lead}(.+)"
        yield lead_cost + CutCost.AFTER_LAST_DELIMITER, f".*{lead}(.+)"
        return
    if lead.strip() and re.fullmatch(r"[\w-]+", value):
        yield lead_cost + CutCost.ONE_WORD, rf"{lead}([\w-]+)"
        yield lead_cost + CutCost.ONE_WORD_AFTER_LAST_DELIMITER, rf".*{lead}([\w-]+)"
    if not before and after[0].isspace() and " " not in value:
        # A code is one word on every page. A name may be two on the next.
        is_code = re.search(r"\d", value)
        yield CutCost.FIRST_WORD_WITH_DIGIT if is_code else CutCost.FIRST_WORD, r"^(\S+)"
    opening = lead if before else "^"
    digits = r"\d{4}" if re.match(r"\W*(?:19|20)\d\d\b", after) else r"\d"
    if tail.strip():
        yield lead_cost + tail_cost + CutCost.UP_TO_DELIMITER_OR_END, f"{opening}(.+?)(?:{tail}|$)"
    if re.match(r"\W+\d", after) and tail.strip():
        # The sign alone may also stand inside other values, as the comma does in `Cedar, LLC`.
        before_digit = _escape(re.split(r"\d", after)[0]) + digits
        yield lead_cost + CutCost.UP_TO_SIGN_AND_DIGIT, f"{opening}(.+?)(?:{before_digit}|$)"
    if tail.strip() and re.match(r"\s*\W", after) and after.count(after.strip()[0]) == 1:
        yield lead_cost + CutCost.UP_TO_LAST_DELIMITER, f"{opening}(.+){tail}"
    if (words := _WORDS_AFTER_SIGN.match(after)) and tail.strip():
        yield lead_cost + CutCost.UP_TO_SIGN_AND_WORD, f"{opening}(.+?)(?:{_escape(words[0])}|$)"
    if space := re.match(r"(\s*)\d", after):
        yield lead_cost + CutCost.UP_TO_DIGIT, rf"{opening}(.+?){space[1]}{digits}"
    yield lead_cost + tail_cost + CutCost.UP_TO_DELIMITER, f"{opening}(.+?){tail}"


def _delimiter_cost(delimiter: str) -> float:
    """Return the cost of relying on the text beside a value to be the same on other pages.

    A word may be this page's data, whereas punctuation and labels belong to the site's template.
    """
    is_word = re.search(r"\w\W?\s*$(?<!:)(?<!: )", delimiter)
    return CutCost.WORD_AS_DELIMITER if is_word else 0


def _digit_groups_pattern(value: str) -> str:
    r"""Return a pattern for a value that is three or more groups of digits, or else "".

    The phone number `555-123-4567` becomes `\d{3}-\d{3}-\d{4}`.
    """
    if not re.fullmatch(r"\W?\d+(?:\W{1,2}\d+){2,}", value):
        return ""
    tokens = re.findall(r"\d+|\D", value)
    return "".join(
        rf"\d{{{len(token)}}}" if token.isdigit() else _escape(token) for token in tokens
    )


def _escape(text: str) -> str:
    """Escape a text for a regular expression. Unlike `re.escape`, it leaves spaces and `-` bare."""
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


@lru_cache(maxsize=256)
def shape_pattern(value: str) -> str:
    r"""Return a pattern for values of the same shape as a date or a code.

    `A14-0427` becomes `[A-Z]+\d+-\d+`. If the text holds a date, the pattern is for that date.
    """
    if date := DATES.search(value):
        return _date_pattern(date[0])
    return re.sub(r"\d+(?:[.,]\d+)*|[^\W\d]+|.", _code_token_pattern, value)


def _code_token_pattern(token: re.Match[str]) -> str:
    text = token[0]
    if text.isdigit() and len(text) >= _SHORTEST_LONG_NUMBER:
        return rf"\d{{{_SHORTEST_LONG_NUMBER},}}"
    if text[0].isdigit():
        return r"\d+" if text.isdigit() else r"[\d.,]+"
    if text.isalpha():
        return "[A-Z]+" if text.isascii() and text.isupper() else r"\w+"
    return _escape(text)


def _date_pattern(date: str) -> str:
    """Return a pattern for a date that fits other dates too: `May 3, 2020` and `Jan. 1st 2021`."""
    if re.fullmatch(r"[^\W\d]+\.? \d\d?\w{0,2}[ ,]+\d{4}", date):
        return r"\w+\.? \d+\w*[, ]+\d{4}"
    if re.fullmatch(r"\d\d?\w{0,2}\.? [^\W\d]+\.?,? \d{4}", date):
        return r"\d+\S* \S+ \d{4}"
    return re.sub(r"\d+|[^\W\d]+|.", _date_token_pattern, date)


def _date_token_pattern(token: re.Match[str]) -> str:
    """Return a pattern for one number, word or sign of a date, which fits other dates too."""
    text = token[0]
    if text.isdigit():
        return r"\d{4}" if len(text) == _YEAR_DIGITS else r"\d+"
    return r"\w+" if text.isalpha() else _escape(text)
