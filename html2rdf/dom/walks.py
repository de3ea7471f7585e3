"""Walks along a page that remember where they ended, so that one from every row stays linear."""

from collections.abc import Callable, Iterator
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

    def count(self, start: Node, tree: Tree) -> int:
        counts: dict[Node, int] = tree.memo.setdefault((self, "counts"), {})
        passed, total = [], 0
        for node in self.each(start, tree):
            if node in counts:
                total = counts[node]
                break
            passed.append(node)
        if len(passed) > _SHORT:
            counts.update((node, n) for n, node in enumerate(reversed(passed), total + 1))
        return total + len(passed)
