"""Assignments in JavaScript, told apart from comparisons, comments and strings."""

import re
from functools import lru_cache

from html2rdf.errors import Misfit
from html2rdf.scripts.literals import GAP, INERT, not_literal, read_literal
from html2rdf.scripts.model import Json

_EQUALS = rf"{GAP}(?:\|\||\?\?)?=(?![=>]){GAP}"
# What leaves a value as it is: `a = b = VALUE`, `(VALUE)` and `Object.freeze(VALUE)`.
_LEAD = re.compile(
    rf"""(?:[\w$.]++(?:\[["'][\w$-]*+["']\])?{_EQUALS})*+((?:(?:Object\.freeze)?\(\s*+)*+)"""
).match
# A line break ends a statement, unless the next line goes on with an operator.
_END = (
    rf"{GAP}(?:[;,)}}\]]|-->|\Z)"
    rf"|(?:[ \t]|/\*.*?\*/|//[^\n\r]*+)*+[\n\r]{GAP}(?:\+\+|--|(?![-+*/%.?&|^<>=`]))"
)
_MAX_FAILURES = 25


def assigned_literals(script: str, target: str) -> list[Json]:
    """Give the literals assigned to what the pattern `target` matches."""
    search = _scanner(target).search
    values: list[Json] = []
    failures: list[Misfit] = []
    place = 0
    while token := search(script, place):
        place = token.end()
        if token["target"]:
            try:
                value, place = _read_whole_value(script, place)
                values.append(value)
            except Misfit as misfit:
                # A failed read may have scanned to the script's end, so their number is bounded.
                failures.append(misfit)
                if len(failures) > _MAX_FAILURES:
                    raise failures[0] from None
    if failures and not values:
        raise failures[0]
    return values


@lru_cache
def _scanner(target: str) -> re.Pattern[str]:
    # A name after a dot is some other object's property, even across a line break.
    return re.compile(rf"{INERT}|(?P<target>{target}{_EQUALS})|[\w$]++|[.#]\s*+[\w$]*+")


def _read_whole_value(script: str, start: int) -> tuple[Json, int]:
    lead = _LEAD(script, start)
    assert lead
    value, end = read_literal(script, lead.end())
    # An object or array is truthy, so `{...} || other` is the object.
    fallback = r"\s*\|\||" if isinstance(value, (dict, list)) else ""
    ending = re.compile(rf"(?:\s*+\)){{{lead[1].count('(')}}}(?:{fallback}{_END})")
    if not ending.match(script, end):
        raise not_literal(script, start)
    return value, end
