"""Reads the text of an element as a browser draws it: what `text: visible` gives."""

import re
from collections.abc import Callable, Iterator, Set
from copy import copy
from itertools import compress, repeat
from operator import not_
from typing import Any

from turbohtml import Element, Node, Text

from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.dom.styles.properties import Style
from html2rdf.dom.text import BLOCKS, PREFORMATTED_SELECTOR, text_of, text_without, texts_of
from html2rdf.dom.tree import GROUP, Tree, child_elements
from html2rdf.dom.visibility import (
    ARIA_CELL,
    elements_with_styled_text,
    hidden_parts,
    is_hidden_in_page,
    style_of,
    styles_inside,
)
from html2rdf.lazy_regex import lazy_regex

Reader = Callable[[Node, Set[Node]], str]
"""A function that returns the text of a node, without the descendants in the given set."""

# The space, and characters without width, such as the marks of writing direction.
_INVISIBLE = " \u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_NOTHING: frozenset[Node] = frozenset()
_HAS_WORD = re.compile(r"\w").search
_CELL = f"td,th,dd,{ARIA_CELL}"
_PICTURE = "img,svg,:is(i[class],[class*=icon i],[class*=fa-]):empty"
_with_other_content = bulk_filter(f":is({_CELL}):has(*),:has(template)")
# This marks the edge of a box in a text. Unicode reserves the character for such internal use.
_EDGE = "\ufdd0"
_EDGES = lazy_regex(f" ?{_EDGE}[{_EDGE} ]*")
# Shops put each part of a price in its own box, but `$`, `19` and `.99` are still one word.
_EDGE_IN_NUMBER = lazy_regex(
    rf"{_EDGE}(?:(?<=\d.){_EDGE}*(?=[.,]{_EDGE}*\d|%)|(?<=(?<=\d|{_EDGE})[.,].){_EDGE}*(?=\d)"
    rf"|(?<=[-−+$£¥€₹].){_EDGE}*(?=\d))"
)


def visible_text(element: Node, skip: Set[Node] = _NOTHING) -> str:
    """Return the text that a browser draws in an element, without the descendants in `skip`.

    `<p>a <b hidden>b</b></p>` has the visible text `a`. The element itself counts as shown.
    """
    return read_visible(element, skip, _remaining_text)


def visible_value(match: Node, skip: Set[Node], tree: Tree, read: Reader | None = None) -> str:
    """Return the visible text of an element that a rule has matched, or "" if it is hidden.

    A table cell with no text has the value of its picture or form field: `<img alt=Yes>` is `Yes`.
    """
    if is_hidden_in_page(match, tree):
        return ""
    text = read_visible(match, skip, read or _remaining_text)
    if not text and type(match) is Element and match.matches(_CELL):
        return " ".join(_descriptions(match, skip))
    return text


def visible_values(matches: list[Any], tree: Tree) -> list[str]:
    """Return the `visible_value` of each element of one page, but faster for a long list."""
    if tree.has_groups or set(map(type, matches)) != {Element}:
        return [visible_value(match, _NOTHING, tree) for match in matches]
    texts = texts_of(matches)
    if not "".join(texts).isascii():
        texts = list(map(str.strip, texts, repeat(_INVISIBLE)))
    if all(texts):
        styled = elements_with_styled_text(matches, tree)
    else:
        # No style adds to an empty text, as that of a link around a picture.
        styled = elements_with_styled_text(list(compress(matches, texts)), tree)
        styled.update(_with_other_content(list(compress(matches, map(not_, texts)))))
    if not styled:
        return texts
    return [
        visible_value(match, _NOTHING, tree) if match in styled else text
        for match, text in zip(matches, texts, strict=True)
    ]


def shows_only_a_picture(match: Node) -> bool:
    """Return whether a table cell without a visible value has a picture or an icon in it."""
    if type(match) is not Element or not match.matches(_CELL):
        return False
    return any(not is_hidden_in_page(each, Tree.of(match)) for each in match.select(_PICTURE))


def read_visible(element: Node, skip: Set[Node], read: Reader) -> str:
    """Return the text that the function `read` finds in the visible parts of an element.

    `read` is called with the element, or with a copy that is arranged as a browser draws it.
    """
    layout = Layout(element)
    text = layout.read(read, skip | layout.hidden | layout.spoken)
    if layout.spoken and not _HAS_WORD(text):
        # Only symbols are drawn, such as stars, and the text for screen readers explains them.
        symbols = element.select("[aria-hidden=true]")
        text = layout.read(read, {*skip, *layout.hidden, *symbols}) or text
    if not text and layout.fallbacks:
        # The text that a script would write is missing, so `noscript` is better than nothing.
        return layout.read(read, skip | (layout.hidden - layout.fallbacks))
    return text


class Layout:
    """What the styles of a page do to the text inside one element."""

    def __init__(self, top: Node) -> None:
        self._top = top
        self.hidden: set[Node] = set()
        """The descendants that are not drawn. Most are elements, but some may be text nodes."""
        self.spoken: set[Node] = set()
        """The descendants that are only for screen readers."""
        self.fallbacks: set[Node] = set()
        """The `noscript` elements, which are among the hidden descendants."""
        self._boxes: set[Node] = set()
        self._shadow_roots: list[Element] = []
        if type(top) is Element and top.tag != GROUP and top.select_one("*") is not None:
            style = style_of(top)
            self.hidden.update(part for part in hidden_parts(top, style) if part != top)
            self._arrange_children(top, style)
        for inner, style in styles_inside(top).items():
            self.hidden.update(hidden_parts(inner, style))
            if inner.tag == "noscript":
                self.fallbacks.add(inner)
            if style.is_off_screen:
                self.spoken.add(inner)
            elif _is_box(inner, style):
                self._boxes.add(inner)
            self._arrange_children(inner, style)

    def _arrange_children(self, element: Element, style: Style) -> None:
        if style.separates_children:
            self._boxes.update(c for c in child_elements(element) if c.tag not in BLOCKS)
        if style.selects_children and element.tag == "select":
            self.hidden.update(_other_options(element))
        elif style.selects_children and element != self._top:
            self._shadow_roots.append(element)

    def read(self, read: Reader, left_out: Set[Node]) -> str:
        """Return the text that the function `read` finds, without the descendants in `left_out`."""
        boxes = self._boxes - left_out
        if not (boxes or self._shadow_roots or Text in map(type, left_out)):
            return read(self._top, left_out).strip(_INVISIBLE)
        text = read(*self._drawn_copy(boxes, left_out))
        if boxes:
            text = _EDGES.sub(" ", _EDGE_IN_NUMBER.sub("", text))
        return text.strip(_INVISIBLE)

    def _drawn_copy(self, boxes: Set[Node], left_out: Set[Node]) -> tuple[Node, set[Node]]:
        """Copy the element, mark the edges of its boxes, and draw its shadow roots.

        Return the copy, and the copies of the nodes in `left_out`.
        """
        top = copy(self._top)
        if self._top.closest(PREFORMATTED_SELECTOR):
            Element("pre").append(top)
        copies = dict(zip(self._top.descendants, top.descendants, strict=True))
        for node in left_out & copies.keys():
            if type(node) is Text:
                copies[node].extract()
        # The outermost comes first, so that a slot is filled before an inner host passes it on.
        for shadow in self._shadow_roots:
            _draw_shadow_root(copies[shadow], is_left_out=shadow in left_out)
        for box in boxes:
            if copies[box].parent is not None:
                copies[box].insert_before(Text(_EDGE))
                copies[box].insert_after(Text(_EDGE))
        return top, {copies[node] for node in left_out & copies.keys()}


def _remaining_text(node: Node, left_out: Set[Node]) -> str:
    return text_without(node, left_out) if left_out else text_of(node)


def _is_box(element: Element, style: Style) -> bool:
    """Return whether the style of an inline element separates it from the words around it."""
    if element.tag in BLOCKS:
        return False
    if style.floats:
        # The large first letter of a paragraph floats too, and belongs to its word.
        text = element.text.strip()
        return not (len(text) == 1 and text.isupper())
    return style.is_block


def _other_options(menu: Element) -> list[Element]:
    """Return the options that a closed drop-down does not show. A list box shows all of them."""
    if menu.matches("[multiple],[size]:not([size='1'],[size='0'],[size=''])"):
        return []
    options = menu.select("option")
    chosen = menu.select("option[selected]")[-1:] or menu.select("option:not([disabled])")[:1]
    return [option for option in options if option not in chosen]


def _descriptions(cell: Element, skip: Set[Node]) -> Iterator[str]:
    """Yield a text for each picture, icon and form field that is drawn in an element."""
    pending = child_elements(cell)[::-1]
    while pending:
        element = pending.pop()
        style = style_of(element)
        if element in skip or (hidden_parts(element, style) and not style.is_icon):
            continue
        if description := " ".join(_description(element, style).split()):
            yield description
        else:
            pending += child_elements(element)[::-1]


def _description(element: Element, style: Style) -> str:
    if element.matches("input:is([type=checkbox i],[type=radio i])"):
        return "true" if "checked" in element.attrs else "false"
    if element.tag == "input" and not element.matches("[type=image i]"):
        return (
            ""
            if element.matches("[type=hidden i],[type=password i]")
            else element.attr("value") or ""
        )
    if element.tag == "svg" and (title := element.select_one("title")):
        return title.text
    if element.tag in ("img", "svg", "input") or style.is_icon or element.select_one("*") is None:
        labels = filter(None, map(element.attr, ("alt", "aria-label", "title")))
        return next(labels, element.text if style.is_icon else "")
    return ""


def _draw_shadow_root(shadow: Node, *, is_left_out: bool) -> None:
    """Replace the children of a shadow root's host with the root's content, and fill its slots."""
    if (host := shadow.parent) is None:
        return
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
    if not is_left_out:
        shadow.unwrap()
