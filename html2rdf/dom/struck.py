"""Matches whose only number is struck out or hidden.

A rule for old prices finds nothing else, and is right to. But `.amount` finds the old price along
with the new one. So such a match is doubted only if others like it show their numbers plainly.
"""

import re

from turbohtml import Element, Node

from html2rdf.dom.drawn import is_hidden
from html2rdf.dom.tree import Tree

STRIKES = "del,s,strike,[style*=line-through i]"
STRUCK = f"{STRIKES},[class*=line-through i],[class*=strike i]"
_STRUCK_OR_HIDDEN = f"{STRUCK},[hidden],[style]"
_HAS_DIGIT = re.compile(r"\d").search
_MOST_LIKENESSES = 100


def ends_with_only_number(text: str, part: Element) -> bool:
    """Whether the part is all of the text but for a label before it, as in `Was <s>$40</s>`."""
    end = part.text.strip()
    return bool(end) and text.endswith(end) and not _HAS_DIGIT(text.removesuffix(end))


def voided_among_others(match: Node, tree: Tree) -> Element | None:
    """What strikes out or hides the match's number, if its like elsewhere have a plain one."""
    if type(match) is not Element or (holder := _voided_by(match)) is None:
        return None
    has_plain: dict[str, bool] = tree.memo.setdefault(voided_among_others, {})
    likeness = _likeness(match)
    # Each likeness takes a search of the page.
    if likeness not in has_plain and len(has_plain) < _MOST_LIKENESSES:
        others = (other for other in tree.root.select(likeness) if _HAS_DIGIT(other.text))
        has_plain[likeness] = any(_voided_by(other) is None for other in others)
    return holder if has_plain.get(likeness) else None


def _voided_by(match: Element) -> Element | None:
    """A match that is itself hidden still counts, as the panel of another tab does."""
    if around := match.closest(STRIKES):
        return around
    parts = [e for e in match.select(_STRUCK_OR_HIDDEN) if e.matches(STRUCK) or is_hidden(e)]
    text = match.text.strip() if parts else ""
    # Only the last few can end the text.
    return next((part for part in parts[-10:] if ends_with_only_number(text, part)), None)


def _likeness(element: Element, levels: int = 2) -> str:
    """A selector for the elements that a rule for this one would hardly leave out."""
    for name in ("class", "id"):
        if value := element.attr(name):
            escaped = "".join(f"\\{ord(character):06x}" for character in value)
            return f'[{name}="{escaped}"]'
    own = element.tag if element.tag.isalnum() else "*"
    if own == "td":
        own += f":nth-child({1 + sum(type(n) is Element for n in element.previous_siblings)})"
    parent = element.parent
    return f"{_likeness(parent, levels - 1)}>{own}" if levels and type(parent) is Element else own
