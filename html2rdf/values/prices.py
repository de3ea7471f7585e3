"""The currency that a price is in."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from html2rdf.errors import InvalidValue, quoted
from html2rdf.values.characters import simplified
from html2rdf.values.currencies import is_coin, is_money
from html2rdf.values.labels import NUMBER, Label, label_beside, label_starting
from html2rdf.values.units import Unit

_LONGEST_TEXT = 200
_MAY_BE_A_WORD = re.compile(
    r"[A-Za-z]{1,2}|ALL|TOP|TRY|CUP|PEN|MAD|BOB|GEL|SOS|AMD|PHP|MOP|BAM|pounds?|cents?"
).fullmatch


def currency_code(text: str, tag: str | None) -> str:
    """The ISO 4217 code of the currency beside a text's numbers or, failing that, in its words."""
    if len(text) > _LONGEST_TEXT:
        raise InvalidValue("is a long text, not a price; pick the price out with `match`")
    return _currency_code(re.sub(NUMBER, "0", simplified(text)), tag)


@lru_cache(maxsize=1024)
def _currency_code(shape: str, tag: str | None) -> str:
    found = [label_beside(before, after, tag) for before, after in pairwise(shape.split("0"))]
    if not any(is_money(unit) for label in found for unit in label.units):
        found = _among_words(shape, tag)
    choices = {label.text: codes for label in found if (codes := _codes(label.units))}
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


def _among_words(text: str, tag: str | None) -> list[Label]:
    found, end = [], 0
    for word in re.finditer(r"(?<![^\W\d])\S|[^\w\s]", text):
        label = label_starting(text[word.start() :], tag)
        # Among other words, `R` and `ALL` are more likely no currency.
        is_clear = label.text == text.rstrip(".") or not _MAY_BE_A_WORD(label.text)
        if word.start() >= end and label.units and is_clear:
            found.append(label)
            end = word.start() + len(label.text)
    return found


def _codes(units: Iterable[Unit]) -> list[str]:
    coins_last = sorted(filter(is_money, units), key=is_coin)
    kept = [unit for unit in coins_last if is_coin(unit) == is_coin(coins_last[0])]
    return list(dict.fromkeys(unit.dimension.partition("/")[0] for unit in kept))
