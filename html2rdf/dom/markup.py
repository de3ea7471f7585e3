"""The markup of an element, as parsed."""

from collections.abc import Set
from copy import copy

from turbohtml import Element, Node

from html2rdf.dom.tree import GROUP


def markup_of(node: Node, *, outer: bool, skip: Set[Node] = frozenset()) -> str:
    if skip:
        original, node = node, copy(node)
        pairs = zip(original.iter_elements(), node.iter_elements(), strict=True)
        for unwanted in [twin for element, twin in pairs if element in skip]:
            unwanted.extract()
    if outer and not (type(node) is Element and node.tag == GROUP):
        return node.html
    return node.inner_html
