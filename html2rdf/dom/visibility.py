"""Decides which elements a browser would show, from tags and attributes alone.

Style sheets are not read, but `style` attributes are.
"""

import re
from collections.abc import Container, Iterable
from copy import copy
from itertools import repeat
from typing import Any

from turbohtml import Element, Node

from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.lazy_regex import lazy_regex

_SHADOW_ROOT = "template:is([shadowrootmode=open i],[shadowrootmode=closed i])"
INERT_TEMPLATE = f"template:not({_SHADOW_ROOT})"
"""A CSS selector for the `template` elements that a browser never shows: all but shadow roots."""

# The content of these is a tooltip, a definition, or a fallback for browsers that lack a feature.
_NEVER_SHOWN = frozenset(
    """annotation annotation-xml audio canvas datalist iframe meter mphantom noembed noframes
    noscript progress rp video""".split()  # noqa: SIM905
)
_NOT_SHOWN_IN_SVG = frozenset({"defs", "desc", "metadata", "symbol", "title"})
_HIDING_ATTRIBUTES = "[hidden],[popover],[style*=none i],[style*=hidden i],[style*=collapse i]"
MAY_BE_HIDDEN = ",".join(
    [*sorted(_NEVER_SHOWN | _NOT_SHOWN_IN_SVG), "dialog,object,template", _HIDING_ATTRIBUTES]
)
"""A CSS selector that matches every hidden element, and some others. `is_hidden` then decides."""
UNCOMMON_MARKUP = "[style],[hidden],[popover],:not(span,a,b,i,div,p,strong,em,small,time,br,img)"
"""A CSS selector for elements with an uncommon tag, or with an attribute that could hide them.

It is a fast first test: it matches all that `MAY_BE_HIDDEN` matches, and more, in half the time.
"""
ARIA_CELL = "[role=cell i],[role=gridcell i],[role=rowheader i],[role=columnheader i]"
"""A CSS selector for the elements whose ARIA role makes them a cell of a table."""
_with_uncommon_markup = bulk_filter(f":has({UNCOMMON_MARKUP})")
_other_than_cells = bulk_filter(":not(td,th)")
_DATA_EVEN_IF_HIDDEN = f"td,th,{ARIA_CELL},body,html"
_DECIDES_VISIBILITY = f"{_DATA_EVEN_IF_HIDDEN},dd,{MAY_BE_HIDDEN}"
_DECLARATION = lazy_regex(r"(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!)?")
_STYLE_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)

HIDING_CLASSES = ".hidden,.hide,.d-none,.is-hidden,.ng-hide,.sortkey"
"""A CSS selector for the well-known classes that style sheets use to hide an element."""
MAY_TAKE_NO_ROOM = f"[hidden],[style*=none i],{HIDING_CLASSES}"
"""A CSS selector for the elements that may be hidden without leaving a gap in the layout."""
# As in `hidden md:block` and `d-none d-lg-cell`.
_SHOWN_ON_WIDE_SCREENS = "[class*=':'],[class*=d-sm-],[class*=d-md-],[class*=d-lg-],[class*=d-xl-]"
# With more matches than this, one search for a `template` is faster than a check of each match.
_FEW_MATCHES = 16


def is_hidden(node: Node) -> bool:
    """Return whether an element's own tag or attributes hide it. Its ancestors are not checked."""
    if type(node) is not Element:
        return False
    tag = node.tag
    if tag in _NEVER_SHOWN or (tag in _NOT_SHOWN_IN_SVG and node.closest("svg") is not None):
        return True
    if tag == "template":
        return not node.matches(_SHADOW_ROOT)
    style = _inline_style(node)
    if style.get("visibility") in ("hidden", "collapse"):
        return True
    if "display" in style:
        return style["display"] == "none"
    return node.matches("[hidden],[popover],dialog:not([open]),object[data]")


def seems_hidden(element: Element) -> bool:
    """Return whether an element is hidden, or has a class that usually hides, such as `d-none`.

    A class is only a hint: it is reason enough to doubt a value, but not to drop a text.
    """
    if element.matches(HIDING_CLASSES) and not element.matches(_SHOWN_ON_WIDE_SCREENS):
        return True
    return is_hidden(element)


def takes_no_room(element: Element) -> bool:
    """Return whether an element seems to be hidden in a way that leaves no gap in the layout.

    `display: none` leaves no gap, but `visibility: hidden` does.
    """
    style = _inline_style(element)
    return style.get("display") == "none" or ("visibility" not in style and seems_hidden(element))


def hidden_and_shadow_roots(top: Node) -> list[Element]:
    """Return the descendants of a node that are hidden, or are the `template` of a shadow root."""
    return [e for e in top.select(MAY_BE_HIDDEN) if e.tag == "template" or is_hidden(e)]


def is_hidden_in_context(lineage: Iterable[Node]) -> bool:
    """Return whether a node or an ancestor is hidden, given the node and then its ancestors.

    Table cells, `body` and everything around them are not checked, nor is anything around a `dd`: a
    rule that names a hidden column or table wants its data. `noscript` does not count as hidden.
    """
    for node in lineage:
        if type(node) is Element and node.matches(_DECIDES_VISIBILITY):
            if node.matches(_DATA_EVEN_IF_HIDDEN):
                return False
            if node.tag != "noscript" and is_hidden(node):
                return True
            if node.tag == "dd":
                return False
    return False


def are_surely_visible(elements: list[Any]) -> bool:
    """Return True if it is certain that nothing in or around the elements is hidden.

    False only means that something may be hidden. No Python code runs for each element.
    """
    if any(map(Node.select_one, _with_uncommon_markup(elements), repeat(MAY_BE_HIDDEN))):
        return False
    if not _other_than_cells(elements):
        return True
    nearest = filter(None, map(Node.closest, elements, repeat(_DECIDES_VISIBILITY)))
    return all(map(Node.matches, nearest, repeat(_DATA_EVEN_IF_HIDDEN)))


def select_live(top: Node, selector: str) -> list[Element]:
    """Return the descendants of `top` that match a CSS selector, except inside `template` elements.

    A template holds only placeholders for a script to fill in. Shadow roots are searched.
    """
    found = top.select(selector)
    if not found or (len(found) > _FEW_MATCHES and top.select_one("template") is None):
        return found
    around = top.closest(INERT_TEMPLATE)
    return [match for match in found if match.closest(INERT_TEMPLATE) == around]


def flatten_shadow_roots(top: Node, skip: Container[Node]) -> tuple[Node, set[Node]]:
    """Copy a node, and replace the children of each shadow host with its shadow root's content.

    Slots are filled as in a browser. Return the copy, and the copies of the elements in `skip`.
    """
    top_copy = copy(top)
    pairs = zip(top.iter_elements(), top_copy.iter_elements(), strict=True)
    skipped: set[Node] = {copied for element, copied in pairs if element in skip}
    # The outermost comes first, so that a slot is filled before an inner host passes it on.
    for shadow in top_copy.select(_SHADOW_ROOT):
        if (host := shadow.parent) is None:
            continue
        _fill_slots(shadow, host)
        if shadow not in skipped:
            shadow.unwrap()
    return top_copy, skipped


def _fill_slots(shadow: Element, host: Node) -> None:
    """Move a shadow host's children into its shadow root's slots. Drop any child with no slot."""
    by_slot: dict[str, list[Node]] = {}
    for child in list(host):
        if child != shadow:
            name = child.attr("slot") if type(child) is Element else None
            by_slot.setdefault(name or "", []).append(child.extract())
    for slot in shadow.select("slot"):
        if slot.closest("template") == shadow:
            if assigned := by_slot.pop(slot.attr("name") or "", None):
                slot.clear()
                slot.extend(assigned)
            slot.tag = "span"


def _inline_style(element: Element) -> dict[str, str]:
    """Return the values of `display` and `visibility` in an element's `style` attribute.

    If a property is repeated, its last value wins, unless an earlier value is `!important`.
    """
    if not (style := element.attr("style")):
        return {}
    declarations = _DECLARATION.findall(_STYLE_COMMENT.sub("", style.lower()))
    # The third group is the `!`, so this sorts the important declarations to the end.
    return {name: value for name, value, _ in sorted(declarations, key=lambda groups: groups[2])}
