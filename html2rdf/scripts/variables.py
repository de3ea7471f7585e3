"""Finding what a script assigns to a variable."""

import re
from collections.abc import Iterable
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.model import Json, Variable

_GLOBAL_OBJECTS = ("window", "self", "globalThis")
_PLAIN_START = re.compile(r"(\w+(?:\.\w+)*)(?:\[[^|&]*)?").fullmatch


def read_variable(script_text: str, name: str) -> list[Json]:
    """Give the literals assigned to a variable, in order."""
    return literals_of(find_variable(script_text, name), name)


def find_variable(script_text: str, name: str) -> Variable:
    path = _path_of(name)
    if path[-1] not in script_text:
        return Variable([], [])
    from html2rdf.scripts.assignments import assignments_in

    return assignments_in(script_text, _target_pattern(path))


def literals_of(variable: Variable, name: str) -> list[Json]:
    """Assignments of code, such as `x = x || {}`, are a `InvalidValue` only if there is no literal."""
    if variable.failure and not variable.literals:
        raise InvalidValue(f"gives {quoted(name)} a value that {variable.failure}")
    return variable.literals


def is_stale(scripts: Iterable[Variable], expression: str) -> bool:
    """Whether code after a literal changes a part that the JMESPath expression may read."""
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
    bare = re.sub(r"^\s*(?:var|let|const)\s+", "", name)
    steps = re.findall(r"""["']([^"']*)["']|([^\s.\[\]=]+)""", bare)
    return tuple(key or word for key, word in steps) or (name,)


@lru_cache
def _target_pattern(path: tuple[str, ...]) -> str:
    first, *rest = map(re.escape, path)
    global_object = f"(?:{'|'.join(_GLOBAL_OBJECTS)})"
    # `x` may be a global or not, but `window.x` is never a local `x`.
    head = (
        global_object if first in _GLOBAL_OBJECTS else f"(?:{first}|{global_object}{_step(first)})"
    )
    return head + "".join(map(_step, rest))


def _step(key: str) -> str:
    return rf"""\s*+(?:\.\s*+{key}|\[\s*+(?:"{key}"|'{key}'|`{key}`|(?=[0-9]){key})\s*+\])"""
