"""Assignments in JavaScript, told apart from comparisons, comments and strings."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from html2rdf.errors import InvalidValue
from html2rdf.scripts.literals import GAP, INERT, not_literal, read_literal
from html2rdf.scripts.model import Change, Json, Variable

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
_STEP = r"\s*+(?:\.\s*+[\w$]++|\[[^\[\]\n]{1,200}+\])"
_KEYS = re.compile(r"""\.\s*([\w$]+)|\[(?:\s*["']([^"']*)["']\s*|[^\]]*)\]""").findall
_MUTATOR = r"\s*+\.\s*+(?:push|unshift|splice|pop|shift|sort|reverse|fill)\s*+\("
_UPDATE = r"(?:\+\+|--|(?:[-+*/%]|\|\||&&|\?\?)?=(?![=>]))"
_CHANGER = r"(?:delete\s++|(?:\+\+|--)(?!>)[ ]*+|(?:Object\.assign|(?:\$|jQuery)\.extend)\(\s*+)"
_MAX_FAILURES = 25


def assignments_in(script: str, target: str) -> Variable:
    """Find what the script does to the variable that the pattern `target` matches."""
    search = _scanner(target).search
    found = Variable([], [])
    failures: list[InvalidValue] = []
    place = 0
    while token := search(script, place):
        place = token.end()
        if token["target"]:
            try:
                value, place = _read_whole_value(script, place)
                found.literals.append(value)
            except InvalidValue as misfit:
                # A failed read may have scanned to the script's end, so their number is bounded.
                failures.append(misfit)
                if len(failures) > _MAX_FAILURES:
                    return Variable([], [], failures[0])
                if token["is_default"] is None and not _keeps_value(target)(script, place):
                    found.changes.append(Change((), len(found.literals)))
        elif token["change"]:
            steps = _KEYS(token["steps"] or token["whole_steps"] or "")
            keys = takewhile(bool, (name or key for name, key in steps))
            found.changes.append(Change(tuple(keys), len(found.literals)))
    return found._replace(failure=failures[0]) if failures else found


@lru_cache
def _scanner(target: str) -> re.Pattern[str]:
    assignment = rf"{target}(?P<is_default>(?={GAP}[|?]))?{_EQUALS}"
    change = (
        rf"{target}(?P<steps>(?:(?!{_MUTATOR}){_STEP})*+)(?:{_MUTATOR}|\s*+{_UPDATE})"
        rf"|{_CHANGER}{target}(?![\w$])(?P<whole_steps>(?:{_STEP})*+)"
    )
    # A name after a dot is some other object's property, even across a line break.
    return re.compile(
        rf"{INERT}|(?P<target>{assignment})|(?P<change>{change})|[\w$]++|[.#]\s*+[\w$]*+"
    )


@lru_cache
def _keeps_value(target: str) -> Callable[[str, int], object]:
    return re.compile(rf"\(?\s*+(?:window\.)?{target}\s*+(?:\|\||\?\?)").match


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
