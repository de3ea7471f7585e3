"""Reporting values that contain U+FFFD, which a decoder puts in place of bytes it cannot read.

Such a value is a problem. It is still written, since the rest of its text may be right.
"""

from collections.abc import Callable
from typing import Any

from html2rdf.engine.context import Extraction
from html2rdf.errors import Problem
from html2rdf.terms import PageGraph, split_literal

_LOST = "\ufffd"
_LOST_IN_IRI = "%EF%BF%BD"
_CHARACTERS_SHOWN_ON_EACH_SIDE = 30
_MESSAGE = (
    "has \ufffd in place of a character that could not be decoded; "
    "name the page's encoding with --encoding or, if the page itself is damaged, use `replace`"
)


def may_have_lost_characters(text: str) -> bool:
    """Return whether a text has U+FFFD in it, as a character or as the escapes in an IRI."""
    return _LOST in text or ("%" in text and _LOST_IN_IRI in text)


def report_lost_characters(items: Any, rule: str, run: Extraction) -> None:
    """Report each value with U+FFFD in it, among the items that a rule is about to write."""
    for item in items:
        for value, _, raw, _ in item:
            if excerpt := _damaged_part(value, raw or ""):
                run.report(_MESSAGE, excerpt, rule)


def report_lost_characters_in(graph: PageGraph, report: Callable[[str, str], None]) -> None:
    """Report each literal of a graph that has U+FFFD in it. `report` takes a message and a text."""
    for statements in graph.values():
        for statement in statements:
            if _LOST in statement:
                report(_MESSAGE, _excerpt(split_literal(statement.partition(" ")[2])[0]))


def without_lost_characters(problems: list[Problem]) -> list[Problem]:
    """Return the problems that are not about a lost character, for which no rule is to blame."""
    return [problem for problem in problems if problem.message != _MESSAGE]


def _damaged_part(value: str, raw: str) -> str | None:
    """Return the text around a value's lost character, or None if the value has lost none."""
    if _LOST in value:
        return _excerpt(raw if _LOST in raw else value)
    # A link that the page itself spells with these escapes still leads where it should.
    if _LOST_IN_IRI in value and _LOST in raw:
        return _excerpt(raw)
    return None


def _excerpt(text: str) -> str:
    """Return the text around the first lost character, which may be far into a long value."""
    position = text.find(_LOST)
    start = max(0, position - _CHARACTERS_SHOWN_ON_EACH_SIDE)
    return text[start : position + 1 + _CHARACTERS_SHOWN_ON_EACH_SIDE]
