"""Finds the currency of a price."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from html2rdf.errors import InvalidValue, quoted
from html2rdf.values.characters import simplify_text
from html2rdf.values.currencies import is_coin, is_money_unit
from html2rdf.values.unit_labels import NUMBER_PATTERN, UnitLabel, label_at_start, label_beside
from html2rdf.values.units import Unit

_MAX_TEXT_LENGTH = 200
_MAY_BE_A_WORD = re.compile(
    r"[A-Za-z]{1,2}|ALL|TOP|TRY|CUP|PEN|MAD|BOB|GEL|SOS|AMD|PHP|MOP|BAM|pounds?|cents?"
).fullmatch


def currency_code(text: str, tag: str | None) -> str:
    """Return the ISO 4217 code of the currency in a text: `£5.00` is in `GBP`.

    A currency beside a number is preferred to one among the other words. Raises `InvalidValue` if
    there is no currency, or if it is ambiguous.
    """
    if len(text) > _MAX_TEXT_LENGTH:
        raise InvalidValue("is a long text, not a price; pick the price out with `match`")
    return _currency_of_shape(re.sub(NUMBER_PATTERN, "0", simplify_text(text)), tag)


@lru_cache(maxsize=1024)
def _currency_of_shape(shape: str, tag: str | None) -> str:
    """Return the currency code of a price in which each number has been replaced by `0`.

    `£5` and `£7.50` both arrive as `£0`, so they use one entry of this function's cache.
    """
    labels = [label_beside(before, after, tag) for before, after in pairwise(shape.split("0"))]
    if not any(is_money_unit(unit) for label in labels for unit in label.units):
        labels = _labels_among_words(shape, tag)
    choices = {label.text: codes for label in labels if (codes := _currency_codes(label.units))}
    if not choices:
        raise InvalidValue(
            "shows no currency; if all prices are in one, give its code with `value`"
        )
    sign, codes = next(iter(choices.items()))
    codes = [code for code in codes if all(code in others for others in choices.values())]
    if not codes:
        raise InvalidValue("shows several currencies; pick one price out with `match`")
    if len(codes) > 1:
        language = (tag or "en").partition("-")[0]
        raise InvalidValue(
            f"has {quoted(sign)}, which several currencies share; name the region, "
            f"such as `locale: {language}-{codes[0][:2]}` for {codes[0]}"
        )
    if len(codes[0]) != 3:
        raise InvalidValue(
            f"has the sign {quoted(sign)}, whose code is not known; `replace` it with one"
        )
    return codes[0]


def _labels_among_words(text: str, tag: str | None) -> list[UnitLabel]:
    """Return the units and currencies that are named anywhere in a text."""
    found, end = [], 0
    for word in re.finditer(r"(?<![^\W\d])\S|[^\w\s]", text):
        label = label_at_start(text[word.start() :], tag)
        # Among other words, `R` and `ALL` are more likely no currency.
        is_clear = label.text == text.rstrip(".") or not _MAY_BE_A_WORD(label.text)
        if word.start() >= end and label.units and is_clear:
            found.append(label)
            end = word.start() + len(label.text)
    return found


def _currency_codes(units: Iterable[Unit]) -> list[str]:
    """Return the distinct currency codes, such as `EUR`, of the units of money among `units`.

    Coins such as the cent count only if all the units of money are coins.
    """
    coins_last = sorted(filter(is_money_unit, units), key=is_coin)
    kept = [unit for unit in coins_last if is_coin(unit) == is_coin(coins_last[0])]
    return list(dict.fromkeys(unit.dimension.partition("/")[0] for unit in kept))
