"""Finds the values that a script assigns to a JavaScript variable, such as `window.state`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.model import Json, Variable
from html2rdf.scripts.nextjs import FLIGHT_VARIABLE, component_props

_GLOBAL_OBJECTS = ("window", "self", "globalThis")
_PLAIN_START = re.compile(r"(\w+(?:\.\w+)*)(?:\[[^|&]*)?").fullmatch


def read_variable(script_text: str, name: str) -> list[Json]:
    """Return the literal values that a script assigns to the variable `name`, in order."""
    return literals_of(find_variable(script_text, name), name)


def find_variable(script_text: str, name: str) -> Variable:
    """Return the literals that a script assigns to the variable `name`, and its other changes."""
    path = _path_of(name)
    if path[-1] not in script_text:
        return Variable([], [])
    if is_flight_variable(name):
        try:
            return Variable(component_props(script_text), [])
        except InvalidValue as error:
            return Variable([], [], error)
    from html2rdf.scripts.assignments import assignments_in

    return assignments_in(script_text, _target_pattern(path))


def is_flight_variable(name: str) -> bool:
    """Return whether a variable is that of Next.js flight data, which many scripts fill together.

    Its values are the props of the page's components.
    """
    *owner, last = _path_of(name)
    return last == FLIGHT_VARIABLE and all(key in _GLOBAL_OBJECTS for key in owner)


def literals_of(variable: Variable, name: str) -> list[Json]:
    """Return the literal values that were assigned to a JavaScript variable.

    Raises `InvalidValue` if the variable was assigned only code, as in `x = x || {}`.
    """
    if variable.failure and not variable.literals:
        raise InvalidValue(f"gives {quoted(name)} a value that {variable.failure}")
    return variable.literals


def is_stale(scripts: Iterable[Variable], expression: str) -> bool:
    """Return whether scripts change a variable after assigning a literal to it.

    The literal may then be out of date. Only changes to a part that the JMESPath `expression` may
    read are counted.
    """
    plain = _PLAIN_START(expression.strip())
    wanted = plain[1].split(".") if plain else []
    has_literal = False
    for script in scripts:
        for keys, literals_before in script.changes:
            overlaps = all(key == step for key, step in zip(keys, wanted, strict=False))
            if overlaps and (has_literal or literals_before):
                return True
        has_literal = has_literal or bool(script.literals)
    return False


@lru_cache
def _path_of(name: str) -> tuple[str, ...]:
    """Split a variable name into its keys: `var a.b["c"]` becomes `("a", "b", "c")`."""
    bare = re.sub(r"^\s*(?:var|let|const)\s+", "", name)
    steps = re.findall(r"""["']([^"']*)["']|([^\s.\[\]=]+)""", bare)
    return tuple(key or word for key, word in steps) or (name,)


@lru_cache
def _target_pattern(path: tuple[str, ...]) -> str:
    """Return a regular expression for the ways in which JavaScript can spell a variable's path."""
    first, *rest = map(re.escape, path)
    global_object = f"(?:{'|'.join(_GLOBAL_OBJECTS)})"
    # `x` may be a global or not, but `window.x` is never a local `x`.
    head = (
        global_object
        if first in _GLOBAL_OBJECTS
        else f"(?:{first}|{global_object}{_accessor_pattern(first)})"
    )
    return head + "".join(map(_accessor_pattern, rest))


def _accessor_pattern(key: str) -> str:
    """Return a regular expression for access to a property, as `.key` or `["key"]`."""
    return rf"""\s*+(?:\.\s*+{key}|\[\s*+(?:"{key}"|'{key}'|`{key}`|(?=[0-9]){key})\s*+\])"""
