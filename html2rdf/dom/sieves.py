"""Testing many nodes against a selector in one native call, which is several times as quick."""

from collections.abc import Callable
from typing import Any

from turbohtml.query import Matcher


def sieve(css: str) -> Callable[[list[Any]], list[Any]]:
    """Gives the nodes that a short cut must leave out: the matches, or all if one is no element."""
    matches = Matcher(css).filter

    def left_out(nodes: list[Any]) -> list[Any]:
        try:
            return matches(nodes)
        except TypeError:
            return nodes

    return left_out
