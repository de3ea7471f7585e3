"""Describes how each locale writes numbers: `1,234.5` in English is `1.234,5` in German."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from html2rdf.values.characters import simplify_text, words_in
from html2rdf.values.locales import PLAIN_ENGLISH, babel_locale

if TYPE_CHECKING:
    from babel import Locale

# No locale uses these as a decimal mark, so they may group digits in any.
_NEUTRAL_GROUP_MARKS = " '٬"


class NumberStyle(NamedTuple):
    """The way that one locale writes numbers: its decimal marks and thousands separators."""

    name: str
    """The name of the number style in error messages, such as "locale de"."""
    decimal_marks: str
    group_marks: str
    groups_in_pairs: bool = False
    """Whether digits above the thousands are grouped in twos, as in India: `12,34,567`."""
    magnitudes_before: frozenset[str] = frozenset()
    """The locale's words for thousand, million and so on that stand before the digits."""
    magnitudes_after: frozenset[str] = frozenset()
    """The locale's words for thousand, million and so on that stand after the digits."""
    also_english: bool = False
    """Whether pages write `1,234.5` too, as English pages do in a region with a decimal comma."""


MACHINE_STYLE = NumberStyle("machine form", ".", "")
"""The style of numbers written for programs: a decimal point and no grouping (`1234.5`)."""
DEFAULT_STYLE = NumberStyle("locale en", ".٫", "," + _NEUTRAL_GROUP_MARKS)
"""The number style for a text whose locale is missing or unknown.

It is English, except that an ambiguous number such as `1,234` is refused.
"""


@lru_cache(maxsize=256)
def number_style(tag: str | None) -> NumberStyle:
    """Return the way that a locale writes numbers, or `DEFAULT_STYLE` for an unknown locale."""
    if tag in PLAIN_ENGLISH:
        return DEFAULT_STYLE._replace(name=f"locale {tag}")
    locale = babel_locale(tag) if tag else None
    if locale is None:
        return DEFAULT_STYLE
    symbols = locale.number_symbols["latn"]
    decimal_marks = symbols["decimal"] + symbols.get("currencyDecimal", "") + "٫"
    group_marks = symbols["group"] + symbols.get("currencyGroup", "") + _NEUTRAL_GROUP_MARKS
    patterns = (locale.decimal_formats[None], locale.currency_formats["standard"])
    return NumberStyle(
        f"locale {tag}",
        decimal_marks,
        group_marks,
        any(pattern.grouping == (3, 2) for pattern in patterns),
        *_magnitudes(locale),
        also_english=locale.language == "en" and symbols["decimal"] == ",",
    )


def groups_with_commas(tag: str | None) -> bool:
    """Return whether a locale separates thousands with commas, as in `1,234`."""
    return "," in number_style(tag).group_marks


def _magnitudes(locale: "Locale") -> tuple[frozenset[str], frozenset[str]]:
    """Return a locale's words for thousand, million and so on, from its compact formats.

    The first set has the words that stand before the digits, and the second those that follow.
    """
    before: set[str] = set()
    after: set[str] = set()
    for formats in (locale.compact_decimal_formats, locale.compact_currency_formats):
        for by_plural in formats.values():
            for by_size in by_plural.values():
                for pattern in by_size.values():
                    head, digits, tail = pattern.pattern.partition(";")[0].partition("0")
                    if digits:
                        before.update(_first_word(head))
                        after.update(_first_word(tail))
    return frozenset(before), frozenset(after)


def _first_word(pattern: str) -> list[str]:
    """Return a list of the first word in a number pattern, or an empty list if it has none.

    An abbreviation keeps its dot: `0 Mio'.'` has the word `Mio.`.
    """
    text = simplify_text(pattern).replace("'", "").replace("0", "")
    return [f"{word}." if f"{word}." in text else word for word in words_in(text)[:1]]
