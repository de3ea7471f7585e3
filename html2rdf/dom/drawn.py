"""What a browser draws, as far as the markup tells. Style sheets are not read."""

import re
from collections.abc import Container, Iterable
from copy import copy
from itertools import repeat
from typing import Any

from turbohtml import Element, Node

from html2rdf.dom.sieves import sieve
from html2rdf.lazy_regex import lazy_regex

_SHADOW_ROOT = "template:is([shadowrootmode=open i],[shadowrootmode=closed i])"
INERT = f"template:not({_SHADOW_ROOT})"

# Tooltips, definitions, and the fallback for browsers that lack a feature.
_NEVER_DRAWN = frozenset(
    """annotation annotation-xml audio canvas datalist iframe meter mphantom noembed noframes
    noscript progress rp video""".split()  # noqa: SIM905
)
_NOT_DRAWN_IN_SVG = frozenset({"defs", "desc", "metadata", "symbol", "title"})
_HIDING_ATTRIBUTES = "[hidden],[popover],[style*=none i],[style*=hidden i],[style*=collapse i]"
MAY_BE_HIDDEN = ",".join(
    [*sorted(_NEVER_DRAWN | _NOT_DRAWN_IN_SVG), "dialog,object,template", _HIDING_ATTRIBUTES]
)
NOT_EVERYDAY = "[style],[hidden],[popover],:not(span,a,b,i,div,p,strong,em,small,time,br,img)"
"""Matches all that `MAY_BE_HIDDEN` does, and more, at half the cost."""
ARIA_CELL = "[role=cell i],[role=gridcell i],[role=rowheader i],[role=columnheader i]"
_holding_the_unusual = sieve(f":has({NOT_EVERYDAY})")
_other_than_cells = sieve(":not(td,th)")
_STILL_DATA = f"td,th,{ARIA_CELL},body,html"
_HIDING_OR_BOUND = f"{_STILL_DATA},dd,{MAY_BE_HIDDEN}"
_DECLARATION = lazy_regex(r"(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!)?")
_STYLE_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)

HIDING_CLASSES = ".hidden,.hide,.d-none,.is-hidden,.ng-hide,.sortkey"
MAY_TAKE_NO_ROOM = f"[hidden],[style*=none i],{HIDING_CLASSES}"
# As in `hidden md:block` and `d-none d-lg-cell`.
_SHOWN_ON_WIDE_SCREENS = "[class*=':'],[class*=d-sm-],[class*=d-md-],[class*=d-lg-],[class*=d-xl-]"


def is_hidden(node: Node) -> bool:
    """Whether the element's own tag or attributes keep its content from being drawn."""
    if type(node) is not Element:
        return False
    tag = node.tag
    if tag in _NEVER_DRAWN or (tag in _NOT_DRAWN_IN_SVG and node.closest("svg") is not None):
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
    """`is_hidden`, or so by a well-known class. Enough to doubt a value, not to drop a text."""
    if element.matches(HIDING_CLASSES) and not element.matches(_SHOWN_ON_WIDE_SCREENS):
        return True
    return is_hidden(element)


def takes_no_room(element: Element) -> bool:
    """`seems_hidden`, except that `visibility: hidden` leaves a gap."""
    style = _inline_style(element)
    return style.get("display") == "none" or ("visibility" not in style and seems_hidden(element))


def not_plainly_drawn(top: Node) -> list[Element]:
    """The hidden elements and the shadow roots below a node."""
    return [e for e in top.select(MAY_BE_HIDDEN) if e.tag == "template" or is_hidden(e)]


def lies_hidden(lineage: Iterable[Node]) -> bool:
    """Whether a match is hidden, given it and those of its ancestors that count.

    A hidden column or table is still data to a rule that names it. So is a hidden `body`, and a
    page that stands in `noscript`.
    """
    for node in lineage:
        if type(node) is Element and node.matches(_HIDING_OR_BOUND):
            if node.matches(_STILL_DATA):
                return False
            if node.tag != "noscript" and is_hidden(node):
                return True
            if node.tag == "dd":
                return False
    return False


def are_plainly_drawn(elements: list[Any]) -> bool:
    """A quick test, with no Python run for each, that nothing in or around them is hidden."""
    if any(map(Node.select_one, _holding_the_unusual(elements), repeat(MAY_BE_HIDDEN))):
        return False
    if not _other_than_cells(elements):
        return True
    nearest = filter(None, map(Node.closest, elements, repeat(_HIDING_OR_BOUND)))
    return all(map(Node.matches, nearest, repeat(_STILL_DATA)))


def select_live(top: Node, selector: str) -> list[Element]:
    """`select`, without the placeholders that a `template` holds for a script to fill in."""
    found = top.select(selector)
    if not found or (len(found) > 16 and top.select_one("template") is None):
        return found
    around = top.closest(INERT)
    return [match for match in found if match.closest(INERT) == around]


def composed(top: Node, skip: Container[Node]) -> tuple[Node, set[Node]]:
    """A copy in which each shadow root has replaced its host's children, and the twins to skip."""
    twin = copy(top)
    pairs = zip(top.iter_elements(), twin.iter_elements(), strict=True)
    skipped: set[Node] = {copied for element, copied in pairs if element in skip}
    # Outermost first, so that a slot is filled before an inner host passes it on.
    for shadow in twin.select(_SHADOW_ROOT):
        if (host := shadow.parent) is None:
            continue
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
        if shadow not in skipped:
            shadow.unwrap()
    return twin, skipped


def _inline_style(element: Element) -> dict[str, str]:
    """The `display` and `visibility` in force: the last of each, unless one is `!important`."""
    if not (style := element.attr("style")):
        return {}
    declarations = _DECLARATION.findall(_STYLE_COMMENT.sub("", style.lower()))
    return {name: value for name, value, _ in sorted(declarations, key=lambda found: found[2])}
