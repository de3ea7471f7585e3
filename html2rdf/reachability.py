"""Finds the nodes that can be reached in a directed graph, and its cycles."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def reachable(
    starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]
) -> dict[_Node, None]:
    """Return the start nodes and every node reachable from them, as a breadth-first ordered set."""
    order = list(seen := dict.fromkeys(starts))
    for node in order:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen[neighbour] = None
                order.append(neighbour)
    return seen


def find_cycle(edges: Mapping[_Node, Iterable[_Node]]) -> list[_Node]:
    """Return the nodes of one cycle in a directed graph, or an empty list if there is no cycle."""
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        return list(error.args[1][1:])
    return []
