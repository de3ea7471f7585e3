"""Detects a matched element whose only number is struck out or hidden, such as an old price.

A rule for old prices matches only struck prices, and that is correct. But `.amount` may match the
old price along with the new one. So a struck number is reported only if similar elements on the
page have numbers that are not struck out or hidden.
"""

import re

from turbohtml import Element, Node

from html2rdf.dom.tree import Tree
from html2rdf.dom.visibility import is_hidden, style_of, styles_inside

_STRIKING_TAGS = "del,s,strike"
SEEMS_STRUCK = f"{_STRIKING_TAGS},[class*=line-through i],[class*=strike i]"
"""A CSS selector for the elements whose tag strikes out their text, or whose class suggests so."""
_HAS_DIGIT = re.compile(r"\d").search
_MAX_SEARCHES_PER_PAGE = 100
_LAST_PARTS_CHECKED = 10


def may_be_struck(tree: Tree) -> str:
    """Return a CSS selector for all the struck-out elements of a page, and for some others."""
    # This selector is run for every typed value, so a shorter one saves time on a long table.
    if tree.styles.has_nothing_struck and not tree.fragments:
        return _STRIKING_TAGS
    return f"{_STRIKING_TAGS},{tree.styles.may_be_struck}"


def seems_struck(element: Element) -> bool:
    """Return whether an element's tag or style strikes it out, or its class suggests so."""
    return element.matches(SEEMS_STRUCK) or style_of(element).is_struck


def striking_rule(element: Element) -> str | None:
    """Return the selector of the style rule that strikes out an element, or None if none does."""
    styles, original = Tree.of(element).styles_for(element)
    return styles.striking_selector(original)


def ends_with_only_number(text: str, part: Element) -> bool:
    """Return whether `text` ends with the text of the element `part`, and has no digit before that.

    This holds for the `s` element in `Was <s>$40</s>`.
    """
    end = part.text.strip()
    return bool(end) and text.endswith(end) and not _HAS_DIGIT(text.removesuffix(end))


def find_suspicious_strike(match: Node, tree: Tree) -> Element | None:
    """Return the element that strikes out or hides the only number of a matched element.

    Return None if the number is shown normally, or if no similar element of the page shows its
    number normally either.
    """
    if type(match) is not Element:
        return None
    if (holder := tree.once_if_large(_striking_or_hiding_element, match)) is None:
        return None
    has_normal_number: dict[str, bool] = tree.memo.setdefault(find_suspicious_strike, {})
    similar = _selector_for_similar(match)
    # Each new selector costs a search of the whole page.
    if similar not in has_normal_number and len(has_normal_number) < _MAX_SEARCHES_PER_PAGE:
        others = (other for other in tree.root.select(similar) if _HAS_DIGIT(other.text))
        has_normal_number[similar] = any(
            _striking_or_hiding_element(e, tree) is None for e in others
        )
    return holder if has_normal_number.get(similar) else None


def _striking_or_hiding_element(match: Element, tree: Tree) -> Element | None:
    """Return the element in or around `match` that strikes out or hides its only number, or None.

    If all of `match` is hidden, its number is still valid: it may be on a tab that is not open.
    """
    selector = may_be_struck(tree)
    around = match.closest(selector)
    while around is not None:
        if around.matches(_STRIKING_TAGS) or style_of(around).is_struck:
            return around
        around = around.parent.closest(selector) if around.parent else None
    suspects = {*match.select(SEEMS_STRUCK), *styles_inside(match)}
    inside = filter(suspects.__contains__, match.select("*")) if suspects else ()
    parts = [part for part in inside if seems_struck(part) or is_hidden(part)]
    text = match.text.strip() if parts else ""
    # Only the last few parts can end the text.
    last_parts = parts[-_LAST_PARTS_CHECKED:]
    return next((part for part in last_parts if ends_with_only_number(text, part)), None)


def _selector_for_similar(element: Element, levels: int = 2) -> str:
    """Return a selector for the elements that a rule for `element` would probably match too.

    The selector names the element's class or id, or else its tag and up to `levels` ancestors.
    """
    for name in ("class", "id"):
        if value := element.attr(name):
            escaped = "".join(f"\\{ord(character):06x}" for character in value)
            return f'[{name}="{escaped}"]'
    own = element.tag if element.tag.isalnum() else "*"
    if own == "td":
        own += f":nth-child({1 + sum(type(n) is Element for n in element.previous_siblings)})"
    parent = element.parent
    if levels and type(parent) is Element:
        return f"{_selector_for_similar(parent, levels - 1)}>{own}"
    return own
