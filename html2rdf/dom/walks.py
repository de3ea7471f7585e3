"""Searches that go from node to node in one direction, and cache their results for the page.

Without the cache, a search from every row of a table would take quadratic time.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from turbohtml import Node

from html2rdf.dom.tree import Finder, InTree, Tree

Move = Callable[[Any], Node | None]
"""A function that returns the next node in one direction, such as the next sibling, or None."""
_MAX_UNCACHED_STEPS = 8


class Walk:
    """A search that repeats `move` from a start node, and finds the nodes that pass `accepts`.

    For example, a walk can find the following siblings that are `h2` elements. The start node
    itself is never a match.
    """

    def __init__(self, move: Move, accepts: Callable[[Node, Tree], bool]) -> None:
        self.move = move
        self.accepts = accepts

    def nearest(self, start: Node, tree: Tree) -> Node | None:
        """Return the first matching node that the walk reaches from `start`, or None."""
        known_results = tree.memo.get(self, ())
        passed = []
        node = self.move(start)
        while node is not None and node not in known_results and not self.accepts(node, tree):
            passed.append(node)
            node = self.move(node)
        if node in known_results:
            node = known_results[node]
        if len(passed) > _MAX_UNCACHED_STEPS:
            tree.memo.setdefault(self, {}).update(dict.fromkeys(passed, node))
        return node

    def nearest_first(self, start: Node, tree: Tree) -> Iterator[Node]:
        """Yield all matching nodes that the walk reaches from `start`, the nearest first."""
        node: Node | None = start
        while node is not None and (node := self.nearest(node, tree)) is not None:
            yield node

    def farthest_first(self, start: Node, tree: Tree) -> Iterator[Node]:
        """Yield all matching nodes that the walk reaches from `start`, the farthest first."""
        matches, count = self._matches_ahead(start, tree)
        return islice(matches, count)

    def count(self, start: Node, tree: Tree) -> int:
        """Return the number of matching nodes that the walk reaches from `start`."""
        _, count = self._matches_ahead(start, tree)
        return count

    def _matches_ahead(self, start: Node, tree: Tree) -> tuple[list[Node], int]:
        """Return a list and a number n. The first n items are the matches that follow `start`.

        The farthest match comes first. Walks from other start nodes share the list, so it can
        have more than n items.
        """
        known: dict[Node, tuple[list[Node], int]] = tree.memo.setdefault((self, "ahead"), {})
        new_matches, matches = list[Node](), list[Node]()
        for node in self.nearest_first(start, tree):
            if node in known:
                matches, count = known[node]
                if not new_matches:
                    return matches, count
                break
            new_matches.append(node)
        for node in reversed(new_matches):
            matches.append(node)
            known[node] = matches, len(matches)
        return matches, len(matches)


def search_above(find: Finder) -> Finder:
    """Return a search that gives, for each element, the last match of `find` that starts before it.

    `find` runs once on the whole page. From a section or a line, the search starts at the place in
    the page that the copy was made from.
    """
    walk = Walk(node_before, lambda node, tree: node in tree.memo[search_above, find])

    def search(elements: list[Any], context: InTree) -> list[Any]:
        tree = context.tree
        if (search_above, find) not in tree.memo:
            tree.memo[search_above, find] = set(find([tree.root], context))
        matches = (walk.nearest(tree.original(element), tree) for element in elements)
        return [match for match in dict.fromkeys(matches) if match is not None]

    return search


def node_before(node: Node) -> Node | None:
    """Return the node that starts just before a node in the page, which may be its parent."""
    before = node.previous_sibling
    return node.parent if before is None else last_within(before)


def last_within(node: Node) -> Node:
    """Return the last descendant of a node in document order, or the node if it has none."""
    while len(node):
        node = node[-1]
    return node
