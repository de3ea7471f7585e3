"""Sections: a heading and the siblings after it, held as one element.

A section holds copies, so that selectors, XPath, text and markup all read it as they read any
element, and the page stays whole for other rules.
"""

from collections.abc import Container
from copy import copy

from turbohtml import Element, Node

from html2rdf.dom.tree import GROUP, Tree


def section_from(head: Element, stops: Container[Node], tree: Tree) -> Element:
    members: list[Node] = [head]
    for sibling in head.next_siblings:
        if sibling in stops:
            break
        members.append(sibling)
    # The heading's attributes name the section; the language is that of the surroundings.
    attributes = {name: head.attr(name) for name in head.attrs if name != "xml:lang"}
    attributes["lang"] = tree.language_of(head.parent or head) or ""
    section = Element(GROUP, attributes)
    # A new element has a block of memory to itself. Passing through one holder makes them share.
    tree.memo.setdefault(section_from, Element(GROUP)).append(section)
    section.extract().extend(map(copy, members))
    tree.sections[section] = members
    return section


def original(node: Node, tree: Tree) -> Node:
    """The page's own node for one that may be a copy. A section stands for its heading."""
    while tree.sections:
        top = node.closest(GROUP)
        if top not in tree.sections or top is None:
            break
        key = (original, top)
        if key not in tree.memo:
            members = tree.sections[top]
            twins = tree.memo[key] = {top: members[0]}
            for twin, member in zip(top, members, strict=True):
                twins[twin] = member
                twins.update(zip(twin.iter_elements(), member.iter_elements(), strict=True))
        node = tree.memo[key][node]
    return node
