"""One pass over some pages: which elements are of a kind, and which are the site's furniture."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.marks import STYLING_COST, class_marks
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.drawn import is_hidden
from html2rdf.dom.text import own_text
from html2rdf.dom.tree import child_elements

NO_CONTENT = frozenset(
    {"head", "script", "style", "noscript", "template", "svg", "math", "select", "iframe"}
)
_FURNITURE_TAGS = {"nav", "dialog", "menu"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "menu", "menubar", "dialog", "search"}
_NEVER_CONTENT = re.compile(
    r"\b(?:breadcrumbs?|pagination|pager|cookies?|consent|share|sharing|social|sidebar|modal|"
    r"\w*dialog|newsletter|ads?|advert\w*|navbox|toc|related|recommend\w*|trending|popular)\b"
)
_LINK_HOLDERS = re.compile(r"\b(?:\w*nav|navbar|navigation|\w*menu|dropdown|masthead|header)\b")


class Outline:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self.pages = [Area(tree.root, tree) for tree in trees]
        self.kinds: list[list[Area]] = []
        """Elements that have the same tag and main class, under parents of one kind."""
        self.kind_of: dict[Node, list[Area]] = {}
        self.own: dict[Node, str] = {}
        """Each element's text, without that of its children."""
        self.size: Counter[Node] = Counter()
        """The length of all the text in each element."""
        self.linked: Counter[Node] = Counter()
        self.furniture: set[Node] = set()
        self._sort_into_kinds()
        self._measure()
        self._find_furniture()

    def _sort_into_kinds(self) -> None:
        pending = [self.pages]
        for parents in pending:
            children = [
                (child, tree, _main_classes(child.attr("class") or ""))
                for parent, tree in parents
                for child in child_elements(parent)
                if child.tag not in NO_CONTENT
            ]
            uses = Counter((child.tag, name) for child, _, names in children for name in names)
            kinds: dict[tuple[str, str], list[Area]] = {}
            for child, tree, names in children:
                tag = child.tag
                # The class that most of its peers share, so that `sale product` is a `product`.
                main = max([(uses[tag, name], name) for name in names], default=(0, ""))[1]
                self.kind_of[child] = kind = kinds.setdefault((tag, main), [])
                kind.append(Area(child, tree))
            pending += kinds.values()
        self.kinds = pending[1:]

    def _measure(self) -> None:
        size, linked = self.size, self.linked
        for node in reversed(self.kind_of):
            assert isinstance(node, Element) and node.parent is not None
            self.own[node] = text = own_text(node)
            size[node] += len(text)
            if node.tag == "a":
                linked[node] = size[node]
            size[node.parent] += size[node]
            linked[node.parent] += linked[node]

    def _find_furniture(self) -> None:
        for kind in self.kinds:
            for node, tree in kind:
                assert isinstance(node, Element)
                if node.parent in self.furniture or self._is_furniture(node, tree):
                    self.furniture.add(node)

    def _is_furniture(self, element: Element, tree: Tree) -> bool:
        tag, size = element.tag, self.size[element]
        if tag in _FURNITURE_TAGS or element.attr("role") in _FURNITURE_ROLES or is_hidden(element):
            return True
        if not _is_named_as_furniture(element, is_mostly_links=self.linked[element] > size * 0.6):
            return False
        return size * 3 < self.size[tree.root] * 2 or tag == "footer"


def is_in_furniture(element: Element) -> bool:
    """A guess for one element, where an outline of the whole page would take too long."""
    is_link = element.closest("a") is not None
    around = (node for node in (element, *element.ancestors) if type(node) is Element)
    return any(
        above.tag in _FURNITURE_TAGS or _is_named_as_furniture(above, is_mostly_links=is_link)
        for above in around
    )


def _is_named_as_furniture(element: Element, *, is_mostly_links: bool) -> bool:
    tag = element.tag
    names = spaced(f"{tag} {element.attr('class') or ''} {element.attr('id') or ''}")
    if "footer" in names or tag == "aside" or _NEVER_CONTENT.search(names):
        suspect = tag != "article"
    else:
        suspect = is_mostly_links and _LINK_HOLDERS.search(names) is not None
    # A wrapper of everything may be called `has-sidebar`.
    return suspect and tag not in ("html", "body") and not element.select_one("main, h1")


@lru_cache(maxsize=4096)
def spaced(name: str) -> str:
    """The words of a name, in lower case: `productCard__old-price` has four."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


@lru_cache(maxsize=4096)
def _main_classes(classes: str) -> tuple[str, ...]:
    return tuple(mark.css for mark in class_marks(classes) if mark.cost < STYLING_COST)
