"""Builds JSON values from formats in which a value may refer to another, as frameworks write them.

A reference becomes a Python reference, so decoding takes linear time. The result may hold cycles,
or stand for far more data than the page has. `bounded` makes such a value safe to read.
"""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from math import inf
from typing import Any

from html2rdf.scripts.linked import ReadBudget, SharedArray, SharedObject, cost_of
from html2rdf.scripts.model import Code, Json, json_text

_BASE_BUDGET = 1_000_000
"""What may be read from one decoded value, however small it is, in the unit of `ReadBudget`."""


def unpack(packed: Any, decode: Callable[[Any], Any]) -> Json:
    """Decode a packed value and everything in it, in order and without recursion.

    `decode` decodes one level: it returns a scalar, or a new object or array whose members are
    still packed. For two references to one value, it must return the same object or array.
    """
    root: list[Json] = [packed]
    # The objects and arrays being decoded, from the outermost, each with its remaining entries.
    stack: list[tuple[Any, Any]] = [(root, enumerate(root))]
    seen = set()
    while stack:
        container, entries = stack[-1]
        for key, member in entries:
            value = container[key] = decode(member)
            if (type(value) is dict or type(value) is list) and id(value) not in seen:
                seen.add(id(value))
                stack.append(
                    (value, iter(value.items()) if type(value) is dict else enumerate(value))
                )
                break
        else:
            stack.pop()
    return root[0]


def bounded(value: Json) -> Json:
    """Return a value with references in a form that no JMESPath expression can read without end.

    Most values are returned as they are. One that has a cycle, or that would be too large if each
    reference were a copy, is rebuilt from objects and arrays that count what is read from them.
    """
    if type(value) is not dict and type(value) is not list:
        return value
    budget = ReadBudget(_BASE_BUDGET, "the data in one of its scripts refers to itself")
    containers, sizes = _measure(value, budget)
    if budget.covers(sizes[id(value)]):
        return value
    copies: dict[int, Any] = {}
    for container in containers:
        shared_type = SharedObject if type(container) is dict else SharedArray
        copies[id(container)] = shared_type(budget, has_cycle=sizes[id(container)] == inf)
    for container in containers:
        copy = copies[id(container)]
        if type(container) is dict:
            copy.update({key: copies.get(id(member), member) for key, member in container.items()})
        else:
            copy.extend(copies.get(id(member), member) for member in container)
    root: Json = copies[id(value)]
    return root


def _measure(root: Any, budget: ReadBudget) -> tuple[list[Any], dict[int, float]]:
    """Return the objects and arrays in a value, and by `id` the cost of reading each in full.

    The cost is infinite for those that reach a cycle. Each distinct member raises the budget.
    """
    containers: list[Any] = []
    sizes: dict[int, float] = {}
    texts: set[str] = set()
    pending = [(root, False)]
    while pending:
        container, has_measured_members = pending.pop()
        members = container.values() if type(container) is dict else container
        if has_measured_members:
            size = sum(sizes.get(id(member)) or cost_of(member) for member in members)
            if type(container) is dict:
                size += sum(map(len, container))
            # The cap keeps a huge size from overflowing to infinity, which stands for a cycle.
            sizes[id(container)] = size if size == inf else min(size + 1, 2**62)
        elif id(container) not in sizes:
            # A member that leads back here finds this size, as the real one is not known yet.
            sizes[id(container)] = inf
            containers.append(container)
            pending.append((container, True))
            pending += [(m, False) for m in members if type(m) is dict or type(m) is list]
            new_texts = {member for member in members if type(member) is str} - texts
            texts |= new_texts
            budget.allow([None] * len(members) + list(new_texts))
    return containers, sizes


def map_as_object(entries: Iterable[tuple[Json, Any]]) -> dict[str, Any] | Code:
    """Return the (key, value) entries of a JavaScript `Map` as an object, with its keys as texts.

    If a key is no scalar, or two keys have the same text, the result cannot be read.
    """
    members = {}
    for key, value in entries:
        if isinstance(key, dict | list | Code) or json_text(key) in members:
            return Code("Map", kind="the JavaScript type")
        members[json_text(key)] = value
    return members


def date_text(milliseconds: int) -> str:
    """Return a JavaScript time as the ISO 8601 text that `JSON.stringify` would write."""
    moment = datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)
    return moment.isoformat(timespec="milliseconds") + "Z"
