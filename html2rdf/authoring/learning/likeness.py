"""How much a value on another page looks like the examples."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

UNLIKE = 0.45
"""From here on, a value is more likely of another field."""


class _Looks(NamedTuple):
    shape: str
    digits: float
    length: float
    signs: frozenset[str]


def unlikeness(value: object, examples: Sequence[str]) -> float:
    """From 0, for the same shape, to 1."""
    return min(_distance(_looks(str(value)), _looks(example)) for example in examples[:20])


@lru_cache(maxsize=4096)
def _looks(text: str) -> _Looks:
    start = text[:200]
    digits, letters = sum(map(str.isdigit, start)), sum(map(str.isalpha, start))
    shape = re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", start))
    signs = frozenset(re.findall(r"[$€£%@/]|:$", start))
    return _Looks(shape, digits / max(1, digits + letters), log(len(text) + 3), signs)


def _distance(one: _Looks, other: _Looks) -> float:
    length = min(1, max(0, abs(one.length - other.length) - 0.4) / 1.5)
    if one.shape == other.shape:
        return 0.45 * length
    digits = abs(one.digits - other.digits) + 0.2 * (bool(one.digits) != bool(other.digits))
    return min(1, 0.08 + 0.8 * digits + 0.45 * length + 0.15 * (one.signs != other.signs))
