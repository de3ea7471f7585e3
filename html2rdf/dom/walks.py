"""Walks along a page that remember where they ended, so that one from every row stays linear."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from turbohtml import Node

from html2rdf.dom.tree import Tree

Move = Callable[[Any], Node | None]
_SHORT = 8


class Walk:
    """The nodes that a test accepts, on the way that a move takes."""

    def __init__(self, move: Move, accepts: Callable[[Node, Tree], bool]) -> None:
        self.move = move
        self.accepts = accepts

    def nearest(self, start: Node, tree: Tree) -> Node | None:
        ends = tree.memo.get(self, ())
        passed = []
        node = self.move(start)
        while node is not None and node not in ends and not self.accepts(node, tree):
            passed.append(node)
            node = self.move(node)
        if node in ends:
            node = ends[node]
        if len(passed) > _SHORT:
            tree.memo.setdefault(self, {}).update(dict.fromkeys(passed, node))
        return node

    def each(self, start: Node, tree: Tree) -> Iterator[Node]:
        node: Node | None = start
        while node is not None and (node := self.nearest(node, tree)) is not None:
            yield node

    def farthest_first(self, start: Node, tree: Tree) -> Iterator[Node]:
        return islice(*self._ahead(start, tree))

    def count(self, start: Node, tree: Tree) -> int:
        return self._ahead(start, tree)[1]

    def _ahead(self, start: Node, tree: Tree) -> tuple[list[Node], int]:
        """A list that begins with the nodes ahead, farthest first, and how many those are.

        All who walk one way share the list.
        """
        known: dict[Node, tuple[list[Node], int]] = tree.memo.setdefault((self, "ahead"), {})
        passed, line = list[Node](), list[Node]()
        for node in self.each(start, tree):
            if node in known:
                line, count = known[node]
                if not passed:
                    return line, count
                break
            passed.append(node)
        for node in reversed(passed):
            line.append(node)
            known[node] = line, len(line)
        return line, len(line)
