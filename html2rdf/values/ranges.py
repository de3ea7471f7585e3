"""Splits a range such as `2-3 kg` into its two ends, and gives each end what the two share."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import simplify_text

RANGE_ENDS = ("start", "end")
"""The values of a rule's `range`."""
USE_RANGE = "pick one end with `range: start` or `range: end`"
"""The advice for a range that a rule without `range` has met."""

_MAX_TEXT_LENGTH = 200
# Dates arrive here without accents, and numbers with them.
_TO = (
    "up to|to|until|till?|through|thru|bis zum|bis|jusqu'au|jusqu'[aà]|a las?|[aà]s?|au|al|alle|"
    "at[eé]|hasta el|hasta|tot en met|tot|t/m|do|a[zž]|до|по"
)
_SEPARATOR = rf"(?i) ?(?:--?|[–—−‒~〜至到]|から|(?<![^\W\d])(?:{_TO})(?![^\W\d]|\.)) ?"
_RANGE_SEPARATOR = lazy_regex(_SEPARATOR)
_BETWEEN = "between|zwischen|entre|tra|fra|tussen|mellan|mellom|mellem|mi[eę]dzy|между"
_AND = lazy_regex(rf"(?i)\b(?:{_BETWEEN}) (.+?) (?:and|und|et|y|e|en|och|og|a|и) ")
_FROM = lazy_regex(
    r"(?i)(?<![^\W\d])(?:from|von|vom|ab|de las?|de|du|del|desde el|desde|das?|dal|dalle|van|"
    r"fr[aå]n?|od|от|с)(?: (?=[\W\d])| ?$)|^(?:from|von|vom|de|du|del|desde|da|dal|van|od|от|с) "
)
_NUMBER = lazy_regex(r"(?:(?<!\w)[.,])?[0-9]+(?:[., '][0-9]+)*([eE][-+−]?[0-9]+)?")
# The digit of a unit such as `m2` is no second number.
_FURTHER_DIGIT = lazy_regex(r"(?<![^\W\d])[0-9]|[014-9]")


def range_splits(text: str) -> Iterator[tuple[str, str]]:
    """Yield the texts before and after each dash, or word such as "to", that may join a range.

    `2020-05 to 2020-06` has three such places, and the caller decides which one gives two values.
    """
    text = _AND.sub(r"\1 – ", text).removesuffix("まで")
    for separator in _RANGE_SEPARATOR.finditer(text):
        left, right = text[: separator.start()], text[separator.end() :]
        if left and right:
            yield left, right


def without_from(text: str) -> str:
    """Remove the word that opens a range, such as "from", from the text before its first number."""
    return _FROM.sub("", text).strip()


def number_range_end(text: str, end: str, read: Callable[[str], str]) -> str:
    """Return the text of one end of a range of numbers: the start of `2-3 kg` is `2 kg`.

    `end` is "start" or "end", and `read` turns the text of one number into a literal. A single
    number is returned as it is. Raises `InvalidValue` for any other text.
    """
    try:
        read(text)
    except InvalidValue as error:
        failure = error
    else:
        return text
    if len(text) > _MAX_TEXT_LENGTH:
        raise failure
    for left, right in range_splits(simplify_text(text)):
        first, second = _NUMBER.search(left), _NUMBER.search(right)
        # The dash of `10,-` stands for no cents.
        if first and second and not left.endswith((",", ".")):
            try:
                return _number_ends(first, second, read)[RANGE_ENDS.index(end)]
            except InvalidValue as error:
                failure = error
    if USE_RANGE in str(failure):
        raise InvalidValue("is not a range of two numbers; pick the range out with `match`")
    raise failure


def _number_ends(
    first: re.Match[str], second: re.Match[str], read: Callable[[str], str]
) -> tuple[str, str]:
    """Return the texts of both ends of a range, given the first number on each side of its dash.

    Raises `InvalidValue` unless `read` accepts both.
    """
    before, after = first.string[: first.start()], first.string[first.end() :]
    before = _FROM.sub("", before)
    end_before, end_after = second.string[: second.start()], second.string[second.end() :]
    is_signed = (before + end_before).endswith(("-", "−")) or before.endswith(("-", "−"))
    has_one_unit = not after or not end_after or after == end_after
    if not after:
        if _FURTHER_DIGIT.search(end_after):
            raise InvalidValue("holds more than two numbers; pick the range out with `match`")
        # `1-2e6` is what `replace` makes of `1-2 million`.
        after = end_after if first[1] else (second[1] or "") + end_after
    elif not end_after and not end_before:
        end_after = after
    if not end_before:
        # A currency is shared, but a sign is not: `-$5 to 10`.
        end_before = re.sub("[-−–+]", "", before)
    ends = before + first[0] + after, end_before + second[0] + end_after
    least, most = (read(text).split('"')[1] for text in ends)
    is_comparable = has_one_unit and not is_signed and "P" not in least  # `P` marks a duration.
    if is_comparable and Decimal(most) < Decimal(least):
        raise InvalidValue(
            "falls from its first number to its second, so it may be a score or shortened; "
            "write both ends in full with `replace`, or pick one number out with `match`"
        )
    return ends
