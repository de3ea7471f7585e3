"""Finding what a script assigns to a variable."""

import re
from functools import lru_cache

from html2rdf.errors import Misfit, quoted
from html2rdf.scripts.model import Json

_GLOBAL_OBJECTS = ("window", "self", "globalThis")


def read_variable(script_text: str, name: str) -> list[Json]:
    """Give the literals assigned to a variable, in order.

    Assignments of code, such as `x = x || {}`, are a `Misfit` only if there is no literal at all.
    """
    path = _path_of(name)
    if path[-1] not in script_text:
        return []
    from html2rdf.scripts.assignments import assigned_literals

    try:
        return assigned_literals(script_text, _target_pattern(path))
    except Misfit as misfit:
        raise Misfit(f"gives {quoted(name)} a value that {misfit}") from None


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
