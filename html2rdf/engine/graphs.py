"""The two graph walks that the checker and the linker share."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> dict[T, None]:
    """The starts and all that they lead to, as an ordered set."""
    order = list(seen := dict.fromkeys(starts))
    for node in order:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen[neighbour] = None
                order.append(neighbour)
    return seen


def some_cycle(edges: Mapping[T, Iterable[T]]) -> list[T]:
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        return list(error.args[1][1:])
    return []
