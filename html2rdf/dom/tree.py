"""A parsed page, and the kinds of root that a rule can start from.

- A document is a whole page.
- A fragment is the markup in a feed's cell, or in a text of the page, held by a group.
- A section is a heading and the siblings after it, as copies held by a group. So it reads as any
  element does, with nothing beside it. Its ancestors are those of its heading: whatever looks
  upward goes through `Tree.lineage` or `Tree.original`.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import takewhile
from typing import Any, Protocol

from turbohtml import Document, Element, Node, Range

from html2rdf import iris
from html2rdf.dom.drawn import lies_hidden
from html2rdf.dom.text import KEEPS_SPACE_SELECTOR
from html2rdf.errors import InvalidValue
from html2rdf.patterns import SlowPatterns

GROUP = "_group"
"""The tag of an element that we add to hold a section or a fragment. No page can spell it."""
_MANY_SECTIONS = 8


class Tree:
    """One page's tree, with everything that is worked out once for the page."""

    def __init__(self, root: Node, iri: str) -> None:
        self.root = root
        self.iri = iri
        self.memo: dict[Any, Any] = {}
        """A cache, for results that could be worked out again."""
        self.slow_patterns: SlowPatterns = set()
        self.sections: dict[Node, list[Node]] = {}
        """For each section, the nodes that it holds copies of."""
        self.text_node_copies: dict[object, dict[Node, Node]] = {}
        """For each `:matchText` selector, the twins of the elements in its copy of the page."""
        self.fragments: dict[Node, Node] = {}
        """For each fragment that was parsed from a text of the page, the node that held it."""

    @property
    def has_groups(self) -> bool:
        return bool(self.sections or self.fragments)

    def section_from(self, head: Element, stops: Container[Node]) -> Element:
        return self.section_of(head, siblings_until(head, stops))

    def section_of(self, head: Element, members: list[Node]) -> Element:
        """A section of some siblings, which has the attributes of `head`."""
        section = in_memory_of(head, self._group_for(head))
        section.extend(map(copy, members))
        return self._noted(section, members)

    def sections_of(self, runs: list[list[Any]]) -> list[Element]:
        """`section_of` each unbroken run of siblings, which begins with its heading."""
        if len(runs) < _MANY_SECTIONS:
            return [self.section_of(members[0], members) for members in runs]
        # A range copies a run at once, but numbers its parent's children again after any change
        # to the tree or of parent. So all are copied first, parent by parent.
        by_parent: dict[Node, list[int]] = {}
        for at, members in enumerate(runs):
            by_parent.setdefault(members[0].parent, []).append(at)
        copies = {}
        for parent, places in by_parent.items():
            span = Range(parent)
            for at in places:
                span.select_node(runs[at][0])
                span.set_end_after(runs[at][-1])
                copies[at] = span.clone_contents()
        return [
            self._noted(copies[at][0].wrap_siblings(self._group_for(members[0])).extract(), members)
            for at, members in enumerate(runs)
        ]

    def _group_for(self, head: Element) -> Element:
        """The heading's attributes name the section; the language is that of the surroundings."""
        attributes = {name: head.attr(name) for name in head.attrs if name != "xml:lang"}
        attributes["lang"] = self.language_of(head.parent or head) or ""
        return Element(GROUP, attributes)

    def _noted(self, section: Element, members: list[Node]) -> Element:
        if (members[0].parent or section).closest(KEEPS_SPACE_SELECTOR):
            in_memory_of(section, Element("pre")).append(section)
        self.sections[section] = members
        return section

    def adopt(self, fragment: Element, holder: Node) -> Element:
        """Make a group part of the page, below the node whose text it was parsed from."""
        if fragment.select_one(_DECLARES_LANGUAGE):
            self.language_of = language_of
        fragment.attrs["lang"] = self.language_of(holder) or ""
        self.fragments[in_memory_of(holder, fragment)] = holder
        return fragment

    def lineage(self, node: Node | None) -> Iterator[Node]:
        """The node and its ancestors, nearest first."""
        while node is not None:
            yield node
            if members := self.sections.get(node):
                node = members[0].parent
            else:
                node = self.fragments.get(node) or node.parent

    def hides(self, match: Node) -> bool:
        """Whether the match is hidden. A fragment is shown, whatever held its markup."""
        lineage = takewhile(lambda node: node not in self.fragments, self.lineage(match))
        return lies_hidden(node for node in lineage if node not in self.sections)

    def original(self, node: Node) -> Node:
        """The page's own node for one that may be a copy.

        A section stands for its heading, and all of a parsed fragment for its holder.
        """
        while self.has_groups and (top := node.closest(GROUP)):
            if top in self.fragments:
                node = self.fragments[top]
                continue
            if top not in self.sections:
                break
            if (Tree.original, top) not in self.memo:
                members = self.sections[top]
                twins = self.memo[Tree.original, top] = {top: members[0]}
                for twin, member in zip(top, members, strict=True):
                    twins[twin] = member
                    twins.update(zip(twin.iter_elements(), member.iter_elements(), strict=True))
            node = self.memo[Tree.original, top][node]
        return node

    @cached_property
    def base(self) -> str:
        bases = self.root.select("base[href]")
        if declared := next((e for e in bases if not e.closest("template,svg,math")), None):
            with suppress(InvalidValue):
                base = iris.resolve(self.iri, declared.attr("href") or "")
                if not base.lower().startswith(("data:", "javascript:")):
                    return base
        return self.iri

    @cached_property
    def resolve(self) -> Callable[[str], str]:
        return iris.resolver(self.base)

    @cached_property
    def language_of(self) -> Callable[[Node], str | None]:
        """`language_of`, at no cost on the usual page, which has one language or none."""
        top = top_element(self.root)
        if top is not None and top.select_one(_DECLARES_LANGUAGE):
            return language_of
        language = language_of(self.root)
        return lambda _: language


class InTree(Protocol):
    @property
    def tree(self) -> Tree: ...


Finder = Callable[[list[Any], InTree], list[Any]]
"""Gives what a selector or an XPath finds from each of some elements, each match once."""

_DECLARES_LANGUAGE = r"[lang],[xml\:lang]"


def in_memory_of(node: Node, new: Element) -> Element:
    """Move a new element beside the node's tree. Only then can XPath go from one to the other."""
    Range(node).clone_contents().append(new)
    return new.extract()


def siblings_until(head: Node, stops: Container[Node]) -> list[Node]:
    members = [head]
    for sibling in head.next_siblings:
        if sibling in stops:
            break
        members.append(sibling)
    return members


def top_element(root: Node) -> Element | None:
    """The `html` element of a document. Any other root is an element itself."""
    top = root.root if isinstance(root, Document) else root
    return top if isinstance(top, Element) else None


def language_of(node: Node) -> str | None:
    """The nearest `lang` or `xml:lang`, as written."""
    if holder := (top_element(node) or node).closest(_DECLARES_LANGUAGE):
        return holder.attr("xml:lang") or holder.attr("lang") or None
    return None


def attribute_of(node: Node, name: str) -> str | None:
    """An element's attribute. A document answers for its `html` element."""
    return element.attr(name) if (element := top_element(node)) else None


def child_elements(node: Node) -> list[Element]:
    return [child for child in node if type(child) is Element]


def later_elements(node: Node) -> Iterator[Element]:
    return (sibling for sibling in node.next_siblings if type(sibling) is Element)
