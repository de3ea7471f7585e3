"""Measuring how different a value from another page looks from the example values."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from html2rdf.authoring.learning.weights import Dissimilarity

_MAX_EXAMPLES_COMPARED = 20
_MAX_CHARACTERS_COMPARED = 200


class _Features(NamedTuple):
    """The properties of a text that are compared to tell whether two values look alike."""

    shape: str
    """The text with `a` for each run of words and `9` for each number: `12.5 kg` is `9 a`."""
    digit_fraction: float
    log_length: float
    symbols: frozenset[str]


def dissimilarity(value: object, examples: Sequence[str], *, by_length: bool = True) -> float:
    """Return how different a value looks from the most similar example, from 0 (alike) to 1.

    Without `by_length`, only the kinds of characters count.
    """
    return min(
        _distance(_features(str(value)), _features(example), by_length=by_length)
        for example in examples[:_MAX_EXAMPLES_COMPARED]
    )


@lru_cache(maxsize=4096)
def _features(text: str) -> _Features:
    start = text[:_MAX_CHARACTERS_COMPARED]
    digits, letters = sum(map(str.isdigit, start)), sum(map(str.isalpha, start))
    return _Features(
        shape=re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", start)),
        digit_fraction=digits / max(1, digits + letters),
        log_length=log(len(text) + Dissimilarity.LENGTH_PADDING),
        symbols=frozenset(re.findall(r"[$€£%@/]|:$", start)),
    )


def _distance(first: _Features, second: _Features, *, by_length: bool) -> float:
    excess = max(0, abs(first.log_length - second.log_length) - Dissimilarity.FREE_LOG_LENGTH)
    for_length = (
        Dissimilarity.LENGTH * min(1, excess / Dissimilarity.FULL_LOG_LENGTH) if by_length else 0
    )
    if first.shape == second.shape:
        return for_length
    digits = abs(first.digit_fraction - second.digit_fraction)
    if bool(first.digit_fraction) != bool(second.digit_fraction):
        digits += Dissimilarity.DIGITS_IN_ONLY_ONE
    distance = Dissimilarity.OTHER_SHAPE + Dissimilarity.DIGITS * digits + for_length
    if first.symbols != second.symbols:
        distance += Dissimilarity.OTHER_SYMBOLS
    return min(1, distance)
