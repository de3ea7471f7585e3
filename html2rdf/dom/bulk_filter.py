"""Tests many nodes against a CSS selector in one call, several times faster than a Python loop."""

from collections.abc import Callable
from typing import Any

from turbohtml.query import Matcher


def bulk_filter(css: str) -> Callable[[list[Any]], list[Any]]:
    """Return a function that takes a list of nodes and returns the nodes that match `css`.

    If any node is not an element, the function returns the whole list. That is safe, because
    callers use the filter to find the nodes for which a fast path must not be taken.
    """
    matches = Matcher(css).filter

    def filter_nodes(nodes: list[Any]) -> list[Any]:
        try:
            return matches(nodes)
        except TypeError:
            return nodes

    return filter_nodes
