"""Finds the assignments to a variable in JavaScript source, without running it.

Comparisons, comments and strings are not mistaken for assignments.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from html2rdf.errors import InvalidValue
from html2rdf.scripts.literals import GAP_PATTERN, NON_CODE_PATTERN, not_literal_error
from html2rdf.scripts.model import Json, Variable, VariableChange
from html2rdf.scripts.serialized import read_serialized

_EQUALS = rf"{GAP_PATTERN}(?:\|\||\?\?)?=(?![=>]){GAP_PATTERN}"
# Code that leaves a value unchanged: `a = b = VALUE`, `(VALUE)` and `Object.freeze(VALUE)`.
_LEAD = re.compile(
    rf"""(?:[\w$.]++(?:\[["'][\w$-]*+["']\])?{_EQUALS})*+"""
    r"((?:(?:Object\.freeze)?\(\s*+(?!function\b))*+)"
).match
# A line break ends a statement, unless the next line goes on with an operator.
_END = (
    rf"{GAP_PATTERN}(?:[;,)}}\]]|-->|\Z)"
    rf"|(?:[ \t]|/\*.*?\*/|//[^\n\r]*+)*+[\n\r]{GAP_PATTERN}(?:\+\+|--|(?![-+*/%.?&|^<>=`]))"
)
_ACCESSOR = r"\s*+(?:\.\s*+[\w$]++|\[[^\[\]\n]{1,200}+\])"
_KEYS = re.compile(r"""\.\s*([\w$]+)|\[(?:\s*["']([^"']*)["']\s*|[^\]]*)\]""").findall
_MUTATOR = r"\s*+\.\s*+(?:push|unshift|splice|pop|shift|sort|reverse|fill)\s*+\("
_UPDATE = r"(?:\+\+|--|(?:[-+*/%]|\|\||&&|\?\?)?=(?![=>]))"
_CHANGING_PREFIX = (
    r"(?:delete\s++|(?:\+\+|--)(?!>)[ ]*+|(?:Object\.assign|(?:\$|jQuery)\.extend)\(\s*+)"
)
# SvelteKit once assigned a page's data to the variable `data`. Now it is an option of its start-up.
_SVELTEKIT_DATA = r"node_ids:\s*+\[[\d,\s]*+\],\s*+data:\s*+"
_MAX_FAILURES = 25


def assignments_in(script: str, target: str) -> Variable:
    """Return the literals that a script assigns to a variable, and the other changes it makes.

    `target` is a regular expression for the name of the variable.
    """
    search = _scanner(target).search
    variable = Variable([], [])
    failures: list[InvalidValue] = []
    position = 0
    while token := search(script, position):
        position = token.end()
        if token["target"]:
            try:
                value, position = _read_assigned_value(script, position)
                variable.literals.append(value)
            except InvalidValue as error:
                # Each failed read may scan to the script's end, so only a few are allowed.
                failures.append(error)
                if len(failures) > _MAX_FAILURES:
                    return Variable([], [], failures[0])
                # `x ||= f()` and `x = x || f()` keep the value that `x` already has.
                is_default = token["is_default"] is not None
                if not is_default and not _self_default_matcher(target)(script, position):
                    variable.changes.append(VariableChange((), len(variable.literals)))
        elif token["change"]:
            steps = _KEYS(token["steps"] or token["whole_steps"] or "")
            keys = takewhile(bool, (name or key for name, key in steps))
            variable.changes.append(VariableChange(tuple(keys), len(variable.literals)))
    return variable._replace(failure=failures[0]) if failures else variable


@lru_cache
def _scanner(target: str) -> re.Pattern[str]:
    """Return a regular expression that splits a script into tokens.

    Its group `target` matches an assignment to the variable, and `change` any other change to it.
    """
    assignment = rf"{target}(?P<is_default>(?={GAP_PATTERN}[|?]))?{_EQUALS}"
    if re.fullmatch(target, "data"):
        assignment += f"|{_SVELTEKIT_DATA}"
    change = (
        rf"{target}(?P<steps>(?:(?!{_MUTATOR}){_ACCESSOR})*+)(?:{_MUTATOR}|\s*+{_UPDATE})"
        rf"|{_CHANGING_PREFIX}{target}(?![\w$])(?P<whole_steps>(?:{_ACCESSOR})*+)"
    )
    # A name after a dot is some other object's property, even across a line break.
    return re.compile(
        rf"{NON_CODE_PATTERN}|(?P<target>{assignment})|(?P<change>{change})|[\w$]++|[.#]\s*+[\w$]*+"
    )


@lru_cache
def _self_default_matcher(target: str) -> Callable[[str, int], object]:
    """Return a matcher for the `x ||` of `x = x || {}`, where `target` is the pattern for `x`."""
    return re.compile(rf"\(?\s*+(?:window\.)?{target}\s*+(?:\|\||\?\?)").match


def _read_assigned_value(script: str, start: int) -> tuple[Json, int]:
    """Read the right side of an assignment, and return its value and its end position.

    Raises `InvalidValue` unless the whole right side is one literal: `1 + n` is not read as 1.
    """
    lead = _LEAD(script, start)
    assert lead
    value, end = read_serialized(script, lead.end())
    # An object or array is truthy, so `{...} || other` is the object.
    fallback = r"\s*\|\||" if isinstance(value, (dict, list)) else ""
    ending = re.compile(rf"(?:\s*+\)){{{lead[1].count('(')}}}(?:{fallback}{_END})")
    if not ending.match(script, end):
        raise not_literal_error(script, start)
    return value, end
