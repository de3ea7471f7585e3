"""An overview of some pages: which elements are similar, and which are boilerplate like menus."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.element_selectors import class_selectors
from html2rdf.authoring.learning.weights import BoilerplateThreshold, SelectorCost
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.text import own_text
from html2rdf.dom.tree import child_elements
from html2rdf.dom.visibility import is_hidden

_NO_CONTENT = frozenset(
    {"head", "script", "style", "noscript", "template", "svg", "math", "select", "iframe"}
)
_BOILERPLATE_TAGS = {"nav", "dialog", "menu"}
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "menu", "menubar", "dialog", "search"}
_BOILERPLATE_NAMES = re.compile(
    r"\b(?:breadcrumbs?|pagination|pager|cookies?|consent|share|sharing|social|sidebar|modal|"
    r"\w*dialog|newsletter|ads?|advert\w*|navbox|toc|related|recommend\w*|trending|popular)\b"
)
_MENU_NAMES = re.compile(r"\b(?:\w*nav|navbar|navigation|\w*menu|dropdown|masthead|header)\b")


class Outline:
    """An index of some pages' elements: groups of similar ones, text lengths, and boilerplate."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.pages = [Area(tree.root, tree) for tree in trees]
        self.kinds: list[list[Area]] = []
        """Groups of similar elements: same tag, same main class, and parents from one group."""
        self.kind_of: dict[Node, list[Area]] = {}
        """For each element, the group of similar elements that it belongs to."""
        self.own: dict[Node, str] = {}
        """For each element, its own text, without the text of its child elements."""
        self.size: Counter[Node] = Counter()
        """For each element, the length of all the text inside it."""
        self._link_size: Counter[Node] = Counter()
        self.boilerplate: set[Node] = set()
        """The elements that are not the page's content: menus, footers, adverts, hidden parts."""
        self._group_elements()
        self._measure_texts()
        self._find_boilerplate()

    @cached_property
    def kinds_by_tag(self) -> dict[str, list[list[Area]]]:
        """The groups of similar elements, by their tag."""
        by_tag: dict[str, list[list[Area]]] = {}
        for group in self.kinds:
            by_tag.setdefault(getattr(group[0].node, "tag", ""), []).append(group)
        return by_tag

    def tree_of(self, node: Node) -> Tree:
        """Return the page that a node is in."""
        lineage = {node, *node.ancestors}
        return next((tree for root, tree in self.pages if root in lineage), self.pages[0].tree)

    def position_of(self, node: Node) -> int:
        """Return a number that is higher the later a node starts in the pages."""
        return self._positions.get(node, 0)

    def is_before(self, node: Node, other: Node) -> bool:
        """Return whether a node starts before another."""
        return self.position_of(node) < self.position_of(other)

    @cached_property
    def _positions(self) -> dict[Node, int]:
        nodes = (node for root, _ in self.pages for node in root.descendants)
        return {node: position for position, node in enumerate(nodes)}

    def _group_elements(self) -> None:
        pending = [self.pages]
        for parents in pending:
            children = [
                (child, tree, content_classes(child.attr("class") or ""))
                for parent, tree in parents
                for child in child_elements(parent)
                if child.tag not in _NO_CONTENT
            ]
            uses = Counter((child.tag, name) for child, _, names in children for name in names)
            groups: dict[tuple[str, str], list[Area]] = {}
            for child, tree, names in children:
                tag = child.tag
                # The main class is the most used one, so that `sale product` is a `product`.
                _, main = max([(uses[tag, name], name) for name in names], default=(0, ""))
                self.kind_of[child] = group = groups.setdefault((tag, main), [])
                group.append(Area(child, tree))
            pending += groups.values()
        self.kinds = pending[1:]

    def _measure_texts(self) -> None:
        size, link_size = self.size, self._link_size
        # In reverse, every element comes before its parent.
        for node in reversed(self.kind_of):
            assert isinstance(node, Element) and node.parent is not None
            self.own[node] = text = own_text(node)
            size[node] += len(text)
            if node.tag == "a":
                link_size[node] = size[node]
            size[node.parent] += size[node]
            link_size[node.parent] += link_size[node]

    def _find_boilerplate(self) -> None:
        for group in self.kinds:
            for node, tree in group:
                assert isinstance(node, Element)
                if node.parent in self.boilerplate or self._is_boilerplate(node, tree):
                    self.boilerplate.add(node)

    def _is_boilerplate(self, element: Element, tree: Tree) -> bool:
        tag, size = element.tag, self.size[element]
        if tag in _BOILERPLATE_TAGS or element.attr("role") in _BOILERPLATE_ROLES:
            return True
        if is_hidden(element):
            return True
        is_mostly_links = self._link_size[element] > size * BoilerplateThreshold.MOSTLY_LINKS
        if not _has_boilerplate_name(element, is_mostly_links=is_mostly_links):
            return False
        largest = self.size[tree.root] * BoilerplateThreshold.MAX_PAGE_FRACTION
        return size < largest or tag == "footer"


def is_in_boilerplate(element: Element) -> bool:
    """Guess whether an element is inside boilerplate, such as a menu, a footer or a sidebar.

    This looks only at the element's ancestors, so it is much quicker than building an `Outline`.
    """
    is_link = element.closest("a") is not None
    lineage = (node for node in (element, *element.ancestors) if type(node) is Element)
    return any(
        above.tag in _BOILERPLATE_TAGS or _has_boilerplate_name(above, is_mostly_links=is_link)
        for above in lineage
    )


def _has_boilerplate_name(element: Element, *, is_mostly_links: bool) -> bool:
    """Return whether an element's tag, class or id marks it as a menu, footer, advert or such."""
    tag = element.tag
    names = to_words(f"{tag} {element.attr('class') or ''} {element.attr('id') or ''}")
    if "footer" in names or tag == "aside" or _BOILERPLATE_NAMES.search(names):
        is_suspect = tag != "article"
    else:
        is_suspect = is_mostly_links and _MENU_NAMES.search(names) is not None
    # A wrapper of everything may be called `has-sidebar`.
    return is_suspect and tag not in ("html", "body") and not element.select_one("main, h1")


@lru_cache(maxsize=4096)
def to_words(name: str) -> str:
    """Return a name as lower-case words: `productCard__old-price` is `product card old price`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


@lru_cache(maxsize=4096)
def content_classes(classes: str) -> tuple[str, ...]:
    """Return selectors for the names in a `class` attribute that describe content, not styling."""
    return tuple(
        css for cost, css, _ in class_selectors(classes) if cost < SelectorCost.STYLING_CLASS
    )
