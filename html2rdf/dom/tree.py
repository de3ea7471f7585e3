"""A parsed page, and what its elements inherit."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, Protocol

from turbohtml import Document, Element, Node

from html2rdf import iris
from html2rdf.dom.text import MAY_BE_HIDDEN
from html2rdf.errors import Misfit

GROUP = "_group"
"""The tag of an element that we add to hold a section or a fragment. No page can spell it."""


class Tree:
    """One page's tree, with everything that is worked out once for the page."""

    def __init__(self, root: Node, iri: str) -> None:
        self.root = root
        self.iri = iri
        self.memo: dict[Any, Any] = {}
        self.sections: dict[Node, list[Node]] = {}
        """For each section, the nodes that it holds copies of."""

    @cached_property
    def base(self) -> str:
        if declared := self.root.select_one("base[href]"):
            with suppress(Misfit):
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
        top = self.root.root if isinstance(self.root, Document) else self.root
        if top is not None and top.select_one(_DECLARES_LANGUAGE):
            return language_of
        language = language_of(self.root)
        return lambda _: language

    @cached_property
    def hides_nothing(self) -> bool:
        return self.root.select_one(MAY_BE_HIDDEN) is None

    @cached_property
    def has_raised_text(self) -> bool:
        return bool(self.root.select_one("sup") or self.root.select_one("sub"))


class InTree(Protocol):
    @property
    def tree(self) -> Tree: ...


Finder = Callable[[list[Any], InTree], list[Any]]
"""Gives what a selector or an XPath finds from each of some elements, each match once."""

_DECLARES_LANGUAGE = r"[lang],[xml\:lang]"


def language_of(node: Node) -> str | None:
    """The nearest `lang` or `xml:lang`, as written."""
    start = node.root if isinstance(node, Document) else node
    if start is not None and (holder := start.closest(_DECLARES_LANGUAGE)):
        return holder.attr("xml:lang") or holder.attr("lang") or None
    return None


def attribute_of(node: Node, name: str) -> str | None:
    """An element's attribute. A document answers for its `html` element."""
    element = node.root if isinstance(node, Document) else node
    return element.attr(name) if isinstance(element, Element) else None


def child_elements(node: Node) -> list[Element]:
    return [child for child in node if type(child) is Element]


def later_elements(node: Node) -> Iterator[Element]:
    return (sibling for sibling in node.next_siblings if type(sibling) is Element)
