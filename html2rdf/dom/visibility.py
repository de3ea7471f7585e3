"""Decides which parts of a page a browser would show, by the styles that `styles` computes.

A style belongs to one element. This module adds what an element's ancestors and descendants mean.
"""

from itertools import chain, repeat, takewhile
from typing import Any

from turbohtml import Element, Node, Text

from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.dom.styles.cascade import SHADOW_ROOT
from html2rdf.dom.styles.properties import PLAIN, Style
from html2rdf.dom.tree import Tree

INERT_TEMPLATE = f"template:not({SHADOW_ROOT})"
"""A CSS selector for the `template` elements that a browser never shows: all but shadow roots."""
ARIA_CELL = "[role=cell i],[role=gridcell i],[role=rowheader i],[role=columnheader i]"
"""A CSS selector for the elements whose ARIA role makes them a cell of a table."""
_DATA_EVEN_IF_HIDDEN = f"td,th,{ARIA_CELL},body,html"
_with_children = bulk_filter(":has(>*)")
_other_than_cells = bulk_filter(":not(td,th)")
# With more matches than this, one search for a `template` is faster than a check of each match.
_FEW_MATCHES = 16


def style_of(element: Element) -> Style:
    """Return how an element is drawn, by its own styles. It may be a copy, such as in a section."""
    styles, original = Tree.of(element).styles_for(element)
    return styles.style_of(original)


def styles_among(elements: list[Any], tree: Tree) -> dict[Element, Style]:
    """Return the style of each of the elements of a page whose style is not `PLAIN`, in order."""
    if not tree.has_groups:
        return tree.styles.styles_among(elements)
    styles = (page.style_of(original) for page, original in map(tree.styles_for, elements))
    return {e: style for e, style in zip(elements, styles, strict=True) if style is not PLAIN}


def styles_in_each(tops: list[Any], tree: Tree) -> dict[Element, Style]:
    """Return the style of each descendant of some elements whose style is not `PLAIN`."""
    tops = tops if tree.has_groups else tree.styles.narrow(tops)
    return styles_among(list(chain.from_iterable(map(Node.select, tops, repeat("*")))), tree)


def styles_inside(top: Node) -> dict[Element, Style]:
    """Return the style of each descendant of a node whose style is not `PLAIN`, in order."""
    inner = top.select("*")
    return styles_among(inner, Tree.of(top)) if inner else {}


def is_hidden(node: Node) -> bool:
    """Return whether an element's own styles hide all its text. Its ancestors are not checked.

    `html` and `body` are never hidden: a page hides them only until its scripts have run.
    """
    if type(node) is not Element or node.tag in ("html", "body"):
        return False
    return hidden_parts(node, style_of(node)) == [node]


def hidden_parts(element: Element, style: Style) -> list[Node]:
    """Return the nodes that an element's style hides: none, the element, or some texts inside it.

    A descendant can undo `visibility: hidden` and `font-size: 0`, and is then shown.
    """
    if style.is_removed or style.is_icon:
        return [element]
    if not (style.is_invisible or style.has_no_size):
        return []
    if element.select_one("*") is None:
        return [element]
    tree = Tree.of(element)
    if (hidden_parts, element, style) not in tree.memo:
        texts, pending, shows_some = list[Node](), list(element), False
        while pending:
            node = pending.pop()
            if type(node) is Text and node.data.strip():
                texts.append(node)
            elif type(node) is Element and _undoes(node, style, tree):
                shows_some = True
            else:
                pending += node
        tree.memo[hidden_parts, element, style] = texts if shows_some else [element]
    parts: list[Node] = tree.memo[hidden_parts, element, style]
    return parts


def _undoes(inner: Element, outer: Style, tree: Tree) -> bool:
    """Return whether an element is shown in spite of an ancestor's `visibility` or `font-size`."""
    styles, original = tree.styles_for(inner)
    if outer.is_invisible and not styles.is_made_visible(original):
        return False
    return not outer.has_no_size or styles.may_set_font_size(original)


def is_hidden_in_page(match: Node, tree: Tree) -> bool:
    """Return whether a matched node is hidden, by its own styles or by an ancestor's.

    Table cells, `body` and everything around them are not checked, nor is anything around a `dd`: a
    rule that names a hidden column or table wants its data. In the same way, a rule can name a
    `noscript`, an icon, a text for screen readers, or markup that was parsed from a hidden text.
    """
    if type(match) is Element and not tree.has_groups:
        # Nearly always nothing hides the match, or `display: none` does with no cell in between.
        if (hider := tree.styles.hider_of(match)) is None:
            return False
        limit = match.closest(f"{_DATA_EVEN_IF_HIDDEN},dd")
        is_removed = tree.styles.style_of(hider).is_removed and hider.tag != "noscript"
        if is_removed and (limit is None or tree.styles.hider_of(limit) is None):
            return True
    lineage: list[Element] = []
    for node in takewhile(lambda node: node not in tree.fragments, tree.lineage(match)):
        if type(node) is Element and node not in tree.sections:
            if node.matches(_DATA_EVEN_IF_HIDDEN):
                break
            lineage.append(node)
            if node.tag == "dd":
                break
    for level, (styles, original) in enumerate(map(tree.styles_for, lineage)):
        style = styles.style_of(original)
        if style.is_removed and original.tag != "noscript":
            return True
        if (style.is_invisible or style.has_no_size) and not (
            any(_undoes(inner, style, tree) for inner in lineage[:level])
            or (type(match) is Element and hidden_parts(match, style) != [match])
        ):
            return True
    return False


def removed_cells(part: Element, cells: list[Any]) -> set[Element]:
    """Return those cells of a table or a row that take no room, as with `display: none`."""
    styles = styles_among(cells, Tree.of(part))
    return {cell for cell, style in styles.items() if style.is_removed}


def elements_with_styled_text(elements: list[Any], tree: Tree) -> set[Node]:
    """Return the elements of a list whose visible text may differ from their whole text.

    This is a fast first test for a long list of the page's own elements, which are no copies.
    """
    styles = tree.styles
    parents = _with_children(styles.narrow(elements))
    descendants = list(map(Node.select, parents, repeat("*")))
    # The style of an element with one child cannot separate any words.
    containers = [parent for parent in parents if len(parent) > 1]
    styled = styles.styles_among([*containers, *chain.from_iterable(descendants)]).keys()
    found: set[Node] = set(styles.hidden_among(_other_than_cells(elements)))
    for parent, inner in zip(parents, descendants, strict=True) if styled else ():
        if parent in styled or not styled.isdisjoint(inner):
            found.add(parent)
    return found


def select_live(top: Node, selector: str) -> list[Element]:
    """Return the descendants of `top` that match a CSS selector, except inside `template` elements.

    A template holds only placeholders for a script to fill in. Shadow roots are searched.
    """
    found = top.select(selector)
    if not found or (len(found) > _FEW_MATCHES and top.select_one("template") is None):
        return found
    around = top.closest(INERT_TEMPLATE)
    return [match for match in found if match.closest(INERT_TEMPLATE) == around]
