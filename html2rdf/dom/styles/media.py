"""Decides whether a media query holds on a desktop screen, with a mouse and default settings."""

import operator
import re
from functools import lru_cache

from html2rdf.lazy_regex import lazy_regex

_SCREEN_WIDTH = 1280
_SCREEN_HEIGHT = 720
_MEASURES = {
    "width": _SCREEN_WIDTH,
    "height": _SCREEN_HEIGHT,
    "aspect-ratio": _SCREEN_WIDTH / _SCREEN_HEIGHT,
    "resolution": 1,
    "pixel-ratio": 1,
    "color": 8,
}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "scripting": "enabled",
    "display-mode": "browser",
}
_UNITS = {"": 1, "px": 1, "em": 16, "rem": 16, "pt": 4 / 3, "dppx": 1, "x": 1, "dpi": 1 / 96}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_INNERMOST_BRACKETS = lazy_regex(r"\(([^()]*)\)")
_QUANTITY = lazy_regex(r"(\d++\.?\d*+|\.\d+)([a-z]*)(?:\s*/\s*([1-9]\d*))?")
_LONGEST_QUERY = 2000
_DEEPEST_BRACKETS = 5


def holds(queries: str) -> bool:
    """Return whether any of a list of media queries holds, as `print, (min-width: 40em)` does.

    An empty list holds. A feature that we do not know is false.
    """
    return len(queries) <= _LONGEST_QUERY and _holds(queries)


@lru_cache(maxsize=1024)
def _holds(queries: str) -> bool:
    text = queries.lower()
    for _ in range(_DEEPEST_BRACKETS):
        text = _INNERMOST_BRACKETS.sub(_as_media_type, text)
    return not text.strip() or any(map(_condition_holds, text.split(",")))


def _as_media_type(brackets: re.Match[str]) -> str:
    """Replace a feature or a condition in brackets with `all` if it holds, or else with `none`."""
    return " all " if _feature_holds(brackets[1]) or _condition_holds(brackets[1]) else " none "


def _condition_holds(condition: str) -> bool:
    words = [word for word in condition.split() if word != "only"]
    is_negated = words[:1] == ["not"]
    alternatives = " ".join(words[1:] if is_negated else words).split(" or ")
    is_true = any({"all", "screen"}.issuperset(terms.split(" and ")) for terms in alternatives)
    return is_true != is_negated


def _feature_holds(feature: str) -> bool:
    """Return whether a test such as `min-width: 40em` or `400px < width <= 900px` holds."""
    name, colon, value = map(str.strip, feature.partition(":"))
    if name in _KEYWORDS:
        return _KEYWORDS[name] == value if colon else not _KEYWORDS[name].startswith("no")
    if colon:
        bound, name = re.findall(r"(?:-webkit-)?(min-|max-|)(.*)", name)[0] if name else ("", "")
        feature = name + {"min-": ">=", "max-": "<=", "": "="}[bound] + value
    parts = re.split("([<>]=?|=)", feature)
    numbers = [number for part in parts[::2] if (number := _number(part.strip())) is not None]
    return len(numbers) == len(parts[::2]) and all(
        _COMPARISONS[sign](left, right)
        for left, sign, right in zip(numbers, parts[1::2], numbers[1:], strict=False)
    )


def _number(text: str) -> float | None:
    """Return the value of a measure of the screen, or of a length or ratio. None if unknown."""
    quantity = _QUANTITY.fullmatch(text)
    if quantity and quantity[2] in _UNITS:
        return float(quantity[1]) * _UNITS[quantity[2]] / float(quantity[3] or 1)
    return _MEASURES.get(text.removeprefix("device-"))
