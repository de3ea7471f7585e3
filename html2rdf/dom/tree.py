"""A parsed page, and the three kinds of root node that a rule can start from.

- A document is a whole page.
- A fragment is markup parsed from a text in the page, or from a cell of a CSV-like input.
- A section is a copy of a heading and of the siblings after it.

A fragment or a section is held by a group: a wrapper element that we add, which is not attached to
the page. So a section can be read like any element, and has no siblings. The ancestors of a section
are the ancestors of its heading: code that looks upward must use `Tree.lineage` or `Tree.original`.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Protocol, TypeVar, cast
from weakref import WeakValueDictionary

from turbohtml import Document, Element, Node, Range

from html2rdf import iris
from html2rdf.dom.decoding import declared_encoding, encode_query
from html2rdf.dom.styles.cascade import PageStyles
from html2rdf.dom.text import PREFORMATTED_SELECTOR
from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.patterns import SlowPatterns

GROUP = "_group"
"""The tag of the wrapper element that we add around a section or a fragment of a page.

No HTML page can contain this tag, since a tag must begin with a letter.
"""
_Fact = TypeVar("_Fact")
_NODES_IN_SMALL_ELEMENT = 30
_MIN_SECTIONS_FOR_BULK_COPY = 8
_DECLARES_LANGUAGE = r"[lang],[xml\:lang]"
_OTHER_SCHEME = lazy_regex(r"(?i)(?!(?:https?|file|ftp):)[a-z][a-z0-9+.-]*:")
_DISABLED_CLASS = lazy_regex(r"(?i)(?!not-)[\w-]*disabled")
# A node cannot hold data of ours, so this leads from the top node of a page back to its Tree.
_trees: "WeakValueDictionary[Node, Tree]" = WeakValueDictionary()


class Tree:
    """The parsed tree of one page, with the data that is computed only once for that page."""

    def __init__(self, root: Node, iri: str, encoding: str | None = None) -> None:
        """`encoding` is the page's character encoding, if a source outside the page named it."""
        self.root = root
        self.iri = iri
        self._given_encoding = encoding
        self.memo: dict[Any, Any] = {}
        """A cache that lasts as long as the page. Every entry can be computed again if lost."""
        self.slow_patterns: SlowPatterns = set()
        self.sections: dict[Node, list[Node]] = {}
        """Maps each section (a wrapper around copied siblings) to the nodes that were copied."""
        self.text_node_copies: dict[object, dict[Node, Node]] = {}
        """Each `:matchText` selector searches its own copy of the page. For each of these
        selectors, this maps the page's elements to their copies."""
        self.fragments: dict[Node, Node] = {}
        """Maps each fragment that was parsed from a text in the page to the node with that text."""
        _trees[root] = self

    @staticmethod
    def of(node: Node) -> "Tree":
        """Return the Tree of the page that a node is in, or that its section was copied from.

        A node that belongs to no page, such as a copy, gets a Tree of its own.
        """
        top = node.closest(GROUP) or [node, *node.ancestors][-1]
        if (tree := _trees.get(top)) is None:
            pages = filter(None, (reference() for reference in _trees.valuerefs()))
            holders = (page for page in pages if top in page.sections or top in page.fragments)
            tree = _trees[top] = next(holders, None) or _tree_for_loose(top)
        return tree

    def once_if_large(self, compute: "Callable[[Any, Tree], _Fact]", element: Node) -> _Fact:
        """Return `compute(element, tree)`, and remember the result if the element is large.

        Many values may be cut from one long text, and each asks the same about its element.
        """
        if (compute, element) in self.memo:
            return cast(_Fact, self.memo[compute, element])
        fact = compute(element, self)
        if next(islice(element.descendants, _NODES_IN_SMALL_ELEMENT, None), None) is not None:
            self.memo[compute, element] = fact
        return fact

    @cached_property
    def styles(self) -> PageStyles:
        """The styles of the page's own elements. For an element of a group, see `styles_for`."""
        return PageStyles(self.root)

    def styles_for(self, element: Element) -> tuple[PageStyles, Element]:
        """Return the styles that apply to an element, and the element to look up in them.

        A copy in a section is drawn as its original is. A fragment has styles of its own.
        """
        while self.has_groups and (group := element.closest(GROUP)):
            if group in self.fragments:
                return self.memo.setdefault((PageStyles, group), PageStyles(group)), element
            if group not in self.sections or element == group:
                break
            element = cast(Element, self._copied_from(element, group))
        return self.styles, element

    @property
    def has_groups(self) -> bool:
        """Whether any section has been copied from this page, or any fragment parsed from it."""
        return bool(self.sections or self.fragments)

    def section_from(self, head: Element, stops: Container[Node]) -> Element:
        """Copy a heading and its next siblings into a new wrapper element, and return the wrapper.

        The copy ends before the first sibling that is in `stops`.
        """
        return self.section_of(head, siblings_until(head, stops))

    def section_of(self, head: Element, members: list[Node]) -> Element:
        """Return a new wrapper element with the attributes of `head` and copies of `members`."""
        section = share_memory_with(head, self._new_group(head))
        section.extend(map(copy, members))
        return self._register_section(section, members)

    def sections_of(self, runs: list[list[Any]]) -> list[Element]:
        """Copy each list of adjacent siblings into a new wrapper element, and return the wrappers.

        Each list starts with a heading. This is faster than calling `section_of` for each list.
        """
        if len(runs) < _MIN_SECTIONS_FOR_BULK_COPY:
            return [self.section_of(members[0], members) for members in runs]
        # A Range copies many siblings in one call. But it numbers the parent's children again
        # whenever the tree or the parent changes. So all copies are made first, parent by parent.
        by_parent: dict[Node, list[int]] = {}
        for index, members in enumerate(runs):
            by_parent.setdefault(members[0].parent, []).append(index)
        copies = {}
        for parent, indexes in by_parent.items():
            span = Range(parent)
            for index in indexes:
                span.select_node(runs[index][0])
                span.set_end_after(runs[index][-1])
                copies[index] = span.clone_contents()
        sections = []
        for index, members in enumerate(runs):
            section = copies[index][0].wrap_siblings(self._new_group(members[0])).extract()
            sections.append(self._register_section(section, members))
        return sections

    def _new_group(self, head: Element) -> Element:
        """Return an empty wrapper element for the section that starts at the heading `head`.

        The wrapper has the heading's attributes, such as its `id`, but the language of the
        heading's parent.
        """
        attributes = {name: head.attr(name) for name in head.attrs if name != "xml:lang"}
        attributes["lang"] = self.language_of(head.parent or head) or ""
        return Element(GROUP, attributes)

    def _register_section(self, section: Element, members: list[Node]) -> Element:
        if (members[0].parent or section).closest(PREFORMATTED_SELECTOR):
            # The copy must keep its white space, as the original does.
            share_memory_with(section, Element("pre")).append(section)
        self.sections[section] = members
        return section

    def adopt(self, fragment: Element, holder: Node) -> Element:
        """Register a fragment that was parsed from a text of the node `holder`, and return it.

        The fragment then counts as a child of `holder`, and inherits its language.
        """
        if fragment.select_one(_DECLARES_LANGUAGE):
            self.language_of = language_of
        fragment.attrs["lang"] = self.language_of(holder) or ""
        self.fragments[share_memory_with(holder, fragment)] = holder
        return fragment

    def lineage(self, node: Node | None) -> Iterator[Node]:
        """Yield a node and then its ancestors, nearest first.

        From a copied section or a parsed fragment, the walk continues in the page itself.
        """
        while node is not None:
            yield node
            if members := self.sections.get(node):
                node = members[0].parent
            else:
                node = self.fragments.get(node) or node.parent

    def original(self, node: Node) -> Node:
        """Return the node of the page that `node` was copied from, or `node` if it is no copy.

        A section's wrapper maps to its heading. Every node of a parsed fragment maps to the node
        whose text was parsed.
        """
        while self.has_groups and (group := node.closest(GROUP)):
            if group in self.fragments:
                node = self.fragments[group]
                continue
            if group not in self.sections:
                break
            node = self._copied_from(node, group)
        return node

    def element_in_page(self, node: Node) -> Node:
        """Return the page's element that a matched node stands for, to show or name its place.

        This differs from `original` for a copied line that starts with a text, which maps to the
        element around that text.
        """
        node = self.original(node)
        return node if type(node) is Element else node.parent or node

    def _copied_from(self, node: Node, section: Element) -> Node:
        if (Tree.original, section) not in self.memo:
            self.memo[Tree.original, section] = _originals_by_copy(section, self.sections[section])
        originals: dict[Node, Node] = self.memo[Tree.original, section]
        return originals[node]

    @cached_property
    def base(self) -> str:
        """The base IRI for the page's relative links: its `<base href>`, or else its own IRI."""
        bases = self.root.select("base[href]")
        if declared := next((e for e in bases if not e.closest("template,svg,math")), None):
            with suppress(InvalidValue):
                base = iris.resolve(self.iri, declared.attr("href") or "")
                if not base.lower().startswith(("data:", "javascript:")):
                    return base
        return self.iri

    @cached_property
    def resolve(self) -> Callable[[str], str]:
        """A function that turns a link of this page into an absolute IRI."""
        return iris.resolver(self.base)

    @cached_property
    def legacy_encoding(self) -> str | None:
        """The page's character encoding, such as `windows-1251`. None if it is one of Unicode's."""
        parsed_as = getattr(self.root, "encoding", None)
        name = parsed_as or self._given_encoding or declared_encoding(self.root)
        return None if not name or name.upper().startswith("UTF") else name

    def as_browser_sends(self, link: str, holder: Node | None) -> str:
        """Return a link with its query in the page's encoding, if an attribute of `holder` has it.

        Any other link, such as one from JSON or one that has been resolved, is returned as it is.
        """
        if link.isascii() or "?" not in link or not (encoding := self.legacy_encoding):
            return link
        address, hash_sign, fragment = link.strip().partition("#")
        path, _, query = address.partition("?")
        if not query or type(holder) is not Element or _OTHER_SCHEME.match(path):
            return link
        if not any(query in (holder.attr(name) or "") for name in holder.attrs):
            return link
        return f"{path}?{encode_query(query, encoding)}{hash_sign}{fragment}"

    def link_target(self, link: str, holder: Node | None) -> str:
        """Return the IRI of the page that a link in `holder` leads to, without any tracking."""
        return iris.without_tracking(self.resolve(self.as_browser_sends(link, holder)))

    @cached_property
    def language_of(self) -> Callable[[Node], str | None]:
        """A function that returns the language tag of a node of this page, or None.

        Most pages declare at most one language, and then the function does not search at all.
        """
        top = top_element(self.root)
        if top is not None and top.select_one(_DECLARES_LANGUAGE):
            return language_of
        language = language_of(self.root)
        return lambda _: language


class InTree(Protocol):
    """Any object that has a parsed page in its `tree` attribute, such as the engine's context."""

    @property
    def tree(self) -> Tree:
        """The parsed page that is being read."""


Finder = Callable[[list[Any], InTree], list[Any]]
"""A compiled selector or XPath: a function that searches from each element of a list.

The function returns all the matches in one list, in which no element is repeated.
"""


@lru_cache(maxsize=1)
def _tree_for_loose(top: Node) -> Tree:
    """Return a Tree for a node outside any page. The cache keeps it alive for the next question."""
    return Tree(top, "")


def _originals_by_copy(section: Element, members: list[Node]) -> dict[Node, Node]:
    originals: dict[Node, Node] = {section: members[0]}
    for copied, member in zip(section, members, strict=True):
        originals[copied] = member
        originals.update(zip(copied.iter_elements(), member.iter_elements(), strict=True))
    return originals


def share_memory_with(node: Node, new: Element) -> Element:
    """Move the element `new` into the memory of the tree that `node` is in, and return `new`.

    The element is not attached to that tree. But only after the move can one XPath reach both.
    """
    Range(node).clone_contents().append(new)
    return new.extract()


def siblings_until(head: Node, stops: Container[Node]) -> list[Node]:
    """Return `head` and its next siblings, ending before the first sibling that is in `stops`."""
    members = [head]
    for sibling in head.next_siblings:
        if sibling in stops:
            break
        members.append(sibling)
    return members


def top_element(root: Node) -> Element | None:
    """Return the `html` element of a document, an element itself, or None for any other node."""
    top = root.root if isinstance(root, Document) else root
    return top if isinstance(top, Element) else None


def language_of(node: Node) -> str | None:
    """Return the `xml:lang` or `lang` of a node or of its nearest ancestor with one, as written."""
    if holder := (top_element(node) or node).closest(_DECLARES_LANGUAGE):
        return holder.attr("xml:lang") or holder.attr("lang") or None
    return None


def attribute_of(node: Node, name: str) -> str | None:
    """Return the value of an element's attribute. For a document, read its `html` element."""
    return element.attr(name) if (element := top_element(node)) else None


def child_elements(node: Node) -> list[Element]:
    """Return the children of a node that are elements, without its texts and comments."""
    return [child for child in node if type(child) is Element]


def later_elements(node: Node) -> Iterator[Element]:
    """Yield the sibling elements that come after a node, nearest first."""
    return (sibling for sibling in node.next_siblings if type(sibling) is Element)


def is_disabled(control: object) -> bool:
    """Return whether a link or a button is marked as switched off, like "Next" on a last page.

    The marks are the attributes `disabled` and `aria-disabled`, and a class such as `disabled`,
    `is-disabled` or `aspNetDisabled`. They count on the element, and on its wrapper.
    """
    if type(control) is not Element:
        return False
    parent = control.parent
    is_wrapped = type(parent) is Element and sum(type(child) is Element for child in parent) == 1
    return any(
        element.attr("disabled") is not None
        or (element.attr("aria-disabled") or "").lower() == "true"
        or any(map(_DISABLED_CLASS.fullmatch, (element.attr("class") or "").split()))
        for element in (control, parent if is_wrapped else None)
        if type(element) is Element
    )
