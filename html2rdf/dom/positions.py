"""Describes where elements and texts are in their page: XPaths, common ancestors and parents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from turbohtml import Element, Node, Text

from html2rdf.dom.tree import child_elements

_IS_XPATH_NAME = re.compile(r"[a-z][a-z0-9_-]*").fullmatch


class ElementPaths:
    """A callable that returns the XPath of any element of one tree, such as `/html/body/p[2]`.

    Paths are cached, so the children of each parent are numbered only once.
    """

    def __init__(self, root: Node) -> None:
        self._steps: dict[Node, str] = {}
        # A fragment has no document above it, so its paths are relative.
        self._paths = {root: "." if type(root) is Element else ""}

    def __call__(self, element: Node) -> str:
        without_path = []
        while element not in self._paths and (parent := element.parent) is not None:
            if element not in self._steps:
                self._number_children(parent)
            without_path.append(element)
            element = parent
        path = self._paths.get(element, "")
        for inner in reversed(without_path):
            path = self._paths[inner] = f"{path}/{self._steps[inner]}"
        return path or "/"

    def _number_children(self, parent: Node) -> None:
        children = child_elements(parent)
        totals, seen = Counter(child.tag for child in children), Counter[str]()
        for position, child in enumerate(children, 1):
            tag = child.tag
            seen[tag] += 1
            if not _IS_XPATH_NAME(tag):
                self._steps[child] = f"*[{position}]"
            else:
                self._steps[child] = f"{tag}[{seen[tag]}]" if totals[tag] > 1 else tag


def common_ancestor(nodes: Sequence[Node]) -> Node:
    """Return the smallest node that is or contains all `nodes`, which are in document order."""
    around_last = {nodes[-1], *nodes[-1].ancestors}
    return next(node for node in (nodes[0], *nodes[0].ancestors) if node in around_last)


def contents_with_parents(root: Node) -> Iterator[tuple[Node | None, Element | str]]:
    """Yield each element and text inside `root` in document order, as (parent, element or text)."""
    for node in root.descendants:
        if type(node) is Element:
            yield node.parent, node
        elif isinstance(node, Text):
            yield node.parent, node.data
