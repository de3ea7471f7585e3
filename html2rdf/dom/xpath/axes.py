"""Walks along XPath's sideways axes, and reads positional predicates such as `[1]`.

The sideways axes are `following`, `preceding`, `following-sibling` and `preceding-sibling`.
"""

import re
from collections.abc import Iterator
from operator import attrgetter

from turbohtml import Node

from html2rdf.dom.tree import Tree
from html2rdf.dom.walks import Move, Walk, last_within, node_before
from html2rdf.dom.xpath.syntax import Token

_ONE_POSITION = re.compile(r"(?:position=)?(?:([1-9][0-9]{0,8})|last(?:-([0-9]{1,9}))?)")
_FIRST_POSITIONS = re.compile(r"position<(=?)([1-9][0-9]{0,8})")


def nodes_on_axis(
    axis: str, walk: Walk, node: Node, tree: Tree, *, nearest_first: bool
) -> Iterator[Node]:
    """Yield the nodes that `walk` accepts on an XPath axis of `node`, such as `following`.

    As XPath requires, `following` skips the node's descendants, and `preceding` its ancestors.
    """
    start = last_within(node) if axis == "following" else node
    found = walk.nearest_first(start, tree) if nearest_first else walk.farthest_first(start, tree)
    if axis != "preceding":
        return found
    ancestors = set(node.ancestors)
    return (earlier for earlier in found if earlier not in ancestors)


def count_on_axis(axis: str, walk: Walk, node: Node, tree: Tree) -> int:
    """Return the number of nodes that `nodes_on_axis` yields, without visiting each again."""
    count = walk.count(last_within(node) if axis == "following" else node, tree)
    if axis == "preceding":
        count -= sum(walk.accepts(ancestor, tree) for ancestor in node.ancestors)
    return count


def picked_index(predicate: Token) -> int | None:
    """Return the Python index of the one node that an XPath predicate picks by position, or None.

    `[2]` and `[position() = 2]` return 1, and `[last()]` returns -1.
    """
    if found := _ONE_POSITION.fullmatch(_compact_source(predicate)):
        position, before_last = found.groups()
        return int(position) - 1 if position else -1 - int(before_last or 0)
    return None


def picked_count(predicate: Token) -> int | None:
    """Return how many nodes an XPath predicate keeps from the start of a list, or None.

    `[position() < 3]` and `[position() <= 2]` both return 2. Other forms return None.
    """
    if found := _FIRST_POSITIONS.fullmatch(_compact_source(predicate)):
        or_equal, bound = found.groups()
        return int(bound) if or_equal else int(bound) - 1
    return None


def _compact_source(predicate: Token) -> str:
    """Return a predicate without spaces or brackets: `[position() < 3]` becomes `position<3`.

    Return "" for any other token, and for a predicate with an element name or nested content.
    """
    if predicate.kind != "predicate" or any(t.kind == "name" or t.inner for t in predicate.inner):
        return ""
    return "".join(token.text for token in predicate.inner)


def _next_in_document(node: Node) -> Node | None:
    if (child := next(iter(node), None)) is not None:
        return child
    ancestor: Node | None = node
    while ancestor is not None and ancestor.next_sibling is None:
        ancestor = ancestor.parent
    return None if ancestor is None else ancestor.next_sibling


AXIS_MOVES: dict[str, Move] = {
    "following-sibling": attrgetter("next_sibling"),
    "preceding-sibling": attrgetter("previous_sibling"),
    "following": _next_in_document,
    "preceding": node_before,
}
"""Maps each `following` or `preceding` axis of XPath to a function that takes one step along it."""
