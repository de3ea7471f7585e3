"""The sideways axes as walks, and the predicates that pick a few nodes of them."""

import re
from collections.abc import Iterator
from operator import attrgetter

from turbohtml import Node

from html2rdf.dom.tree import Tree
from html2rdf.dom.walks import Move, Walk
from html2rdf.dom.xpath.syntax import Token

_PLACE = re.compile(r"(?:position=)?(?:([1-9][0-9]{0,8})|last(?:-([0-9]{1,9}))?)")
_LEADING = re.compile(r"position<(=?)([1-9][0-9]{0,8})")


def on_axis(
    axis: str, walk: Walk, node: Node, tree: Tree, *, nearest_first: bool
) -> Iterator[Node]:
    start = _last_within(node) if axis == "following" else node
    found = walk.each(start, tree) if nearest_first else walk.farthest_first(start, tree)
    if axis != "preceding":
        return found
    ancestors = set(node.ancestors)
    return (earlier for earlier in found if earlier not in ancestors)


def place_in(predicate: Token) -> int | None:
    """The index that `[2]`, `[position() = 2]` or `[last()]` picks: 1, 1 and -1."""
    if found := _PLACE.fullmatch(_plain_test(predicate)):
        return int(found[1]) - 1 if found[1] else -1 - int(found[2] or 0)
    return None


def leading_in(predicate: Token) -> int | None:
    """How many nodes `[position() < 3]` or `[position() <= 2]` keeps: 2."""
    found = _LEADING.fullmatch(_plain_test(predicate))
    return int(found[2]) - (not found[1]) if found else None


def _plain_test(predicate: Token) -> str:
    if predicate.kind != "predicate" or any(t.kind == "name" or t.inner for t in predicate.inner):
        return ""
    return "".join(token.text for token in predicate.inner)


def _last_within(node: Node) -> Node:
    while len(node):
        node = node[-1]
    return node


def _earlier(node: Node) -> Node | None:
    sibling = node.previous_sibling
    return node.parent if sibling is None else _last_within(sibling)


def _later(node: Node) -> Node | None:
    if (child := next(iter(node), None)) is not None:
        return child
    above: Node | None = node
    while above is not None and above.next_sibling is None:
        above = above.parent
    return None if above is None else above.next_sibling


MOVES: dict[str, Move] = {
    "following-sibling": attrgetter("next_sibling"),
    "preceding-sibling": attrgetter("previous_sibling"),
    "following": _later,
    "preceding": _earlier,
}
