"""Clean keys that take a value out of a longer text."""

import re
from collections.abc import Iterator

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.wanted import NUMBERS

# It takes all of `1 200` or `3-5`, since a part of those would be a wrong value.
_ANY_NUMBER = r"(-?\d(?:[-.,\s]?\d)*)"
_LEAD = re.compile(r"\b(?:[^\W\d]+ ?)?[^\W\d]+\s?[:：]\s*$|(?:\b[^\W\d]+[^\w\s]?|[^\w\s])\s*$|\s+$")
_TAIL = re.compile(r"\s*(?:[^\W\d]+|[^\w\s])|\s+")
_SEPARATOR = re.compile(r" [-–—/] |[,;|·•>»/]|: ")


def cuts(spot: Occurrence, *, several: bool) -> list[tuple[float, Keys]]:
    """Each with a cost. With `several`, the text may hold more values of the field."""
    start, end = spot.span
    before, value, after = spot.text[:start], spot.text[start:end], spot.text[end:]
    if not before and not after:
        return [(0, {})]
    found: list[tuple[float, Keys]] = [
        (cost, {"match": pattern}) for cost, pattern in _patterns(spot, before, value, after)
    ]
    edges = [*_SEPARATOR.findall(before[-3:])[-1:], *_SEPARATOR.findall(after[:3])[:1]]
    for separator in dict.fromkeys(edges):
        if several:
            found.append((-1, {"split": separator}))
        first, last = before.count(separator), after.count(separator)
        found.append((0.3 + 0.3 * min(first, 2), {"split": separator, "part": first}))
        if first:
            found.append((0.5 + 0.4 * min(last, 2), {"split": separator, "part": -1 - last}))
    if several and (shape := _shape(value)):
        found.append((-0.5, {"match": shape, "all": True}))
    return sorted(found, key=lambda pair: pair[0])


def _patterns(spot: Occurrence, before: str, value: str, after: str) -> Iterator[tuple[float, str]]:
    left, right = _LEAD.search(before[-40:]), _TAIL.match(after)
    lead, tail = (_literal(edge[0]) if edge else "" for edge in (left, right))
    # A word beside the value may be this page's own. Punctuation and labels are the template's.
    lead_cost, tail_cost = (
        0.8 * bool(re.search(r"\w\W?\s*$(?<!:)(?<!: )", e)) for e in (lead, tail)
    )
    if NUMBERS.fullmatch(value) and spot.typed:
        # Without its `s`, the word fits `1 review` too.
        unit = tail.removesuffix("s") if tail[-3:].isalpha() else tail
        for side, pattern in ((unit, f"{_ANY_NUMBER}{unit}"), (lead, f"{lead}{_ANY_NUMBER}")):
            if side.strip():
                yield 0.3 * (not re.search(r"[^\W\d]{2}|[$€£%]", side)), pattern
        yield 0.4, f"{lead}{_ANY_NUMBER}{unit}"
        yield 0.5, _ANY_NUMBER if not before else f"{_ANY_NUMBER}\\D*$"
        return
    if spot.typed:
        yield 0, re.sub(r"\d+|[^\W\d]+|.", _shape_of_token, value)
    elif shape := _shape(value):
        yield 0.4, shape
    if " " not in spot.text and re.fullmatch(r"\W\w+\W?", before[-1:] + value + after[:1]):
        # In an address, the words around an id are the page's own, and only the signs stay.
        end = _literal(after[0]) if len(after) > 6 else f"{_literal(after)}$"
        yield 0, rf".*{_literal(before[-1:])}(\w+){end}"
    opening = lead if before else "^"
    if not after:
        yield lead_cost, f"{lead}(.+)"
        yield lead_cost + 0.2, f".*{lead}(.+)"
        return
    if lead.strip() and re.fullmatch(r"[\w-]+", value):
        yield lead_cost + 0.2, rf"{lead}([\w-]+)"
        yield lead_cost + 0.4, rf".*{lead}([\w-]+)"
    if not before and after[0].isspace() and " " not in value:
        # A code is one word on every page. A name may be two on the next.
        yield 0.2 if re.search(r"\d", value) else 1, r"^(\S+)"
    if tail.strip():
        yield lead_cost + tail_cost + 0.1, f"{opening}(.+?)(?:{tail}|$)"
    if number := re.match(r"\s*\d", after):
        yield lead_cost + 0.5, rf"{opening}(.+?){number[0][:-1]}\d"
    yield lead_cost + tail_cost + 1, f"{opening}(.+?){tail}"


def _shape(value: str) -> str:
    """A pattern for a value such as a phone number, which its digits and signs give away."""
    if not re.fullmatch(r"\W?\d+(?:\W{1,2}\d+){2,}", value):
        return ""
    return re.sub(
        r"\d+|.", lambda t: rf"\d{{{len(t[0])}}}" if t[0].isdigit() else _literal(t[0]), value
    )


def _literal(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def _shape_of_token(token: re.Match[str]) -> str:
    if token[0].isdigit():
        return r"\d{4}" if len(token[0]) == 4 else r"\d+"
    return r"\w+" if token[0].isalpha() else _literal(token[0])
