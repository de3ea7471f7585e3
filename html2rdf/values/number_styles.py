"""How each locale writes numbers."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from html2rdf.values.characters import simplified, words_in
from html2rdf.values.locales import PLAIN_ENGLISH, babel_locale

if TYPE_CHECKING:
    from babel import Locale

# No locale uses these as a decimal mark, so they may group digits in any.
_NEUTRAL_GROUP_MARKS = " '٬"


class NumberStyle(NamedTuple):
    name: str
    decimal_marks: str
    group_marks: str
    groups_in_pairs: bool = False
    """As in India: 12,34,567."""
    magnitudes_before: frozenset[str] = frozenset()
    magnitudes_after: frozenset[str] = frozenset()


MACHINE = NumberStyle("machine form", ".", "")
UNDECLARED = NumberStyle("locale en", ".٫", "," + _NEUTRAL_GROUP_MARKS)


@lru_cache(maxsize=256)
def number_style(tag: str | None) -> NumberStyle:
    if tag in PLAIN_ENGLISH:
        return UNDECLARED._replace(name=f"locale {tag}")
    locale = babel_locale(tag) if tag else None
    if locale is None:
        return UNDECLARED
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
    )


def groups_with_commas(tag: str | None) -> bool:
    return "," in number_style(tag).group_marks


def _magnitudes(locale: "Locale") -> tuple[frozenset[str], frozenset[str]]:
    """Give the words that the locale's compact formats put before and after the digits."""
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
    """Give the first word, if there is one, with the dot that abbreviates it."""
    text = simplified(pattern).replace("'", "").replace("0", "")
    return [f"{word}." if f"{word}." in text else word for word in words_in(text)[:1]]
