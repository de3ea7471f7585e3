"""Tells which elements a CSS selector could match, without running the selector.

The subject of a selector is the element that it matches: `b.price` in `.card > b.price`. A key is
one thing that an element has: its tag (`b`), a class (`.price`) or its id (`#total`).

A name is a class or an id. The trigger of a selector is one name that the subject or an ancestor
must have: `.card` in `.card > b`. A rule need not be read until its trigger is seen in a page.
"""

import re
from typing import NamedTuple

from turbohtml.query import escape_identifier

from html2rdf.dom.names import CSS_ESCAPE, unescape_css
from html2rdf.lazy_regex import lazy_regex

ANY_ELEMENT = "*"
"""The key of a selector whose subject has no tag, class or id. Every element has this key."""
NO_TRIGGER = ""
"""The trigger of a selector with no name, or of one that is too unusual to tell quickly."""

_NAME = rf"(?:[\w-]|[^\0-\x7f]|{CSS_ESCAPE})++"
_TOKEN = lazy_regex(rf"""[.#:]?{_NAME}|"[^"]*+"|'[^']*+'|\s*+[>+~,]\s*+|\s++|.""", re.S)
_ID = lazy_regex(rf"#({_NAME})", re.S)
_ABOUT_KEYS = lazy_regex(
    rf"""{CSS_ESCAPE}|:(?:is|not|where)\(|\[class[*^$~]?=(?:"[^"]*"|[\w-]+)\]"""
)
_BEYOND_KEYS = lazy_regex(r"[\[:+~|]")
# Any bracket, but for one that is plainly closed before the next comma; or an escaped comma.
_MAY_ENCLOSE_COMMA = lazy_regex(r"""[(\[](?!(?:[^,()\[\]\\"']++|"[^,"\\]*+")*+[)\]])|\\,""")
# The last class or id before a comma. It counts only if what follows shows that the name is
# complete, is outside any brackets, and is not a sibling's.
_SIMPLE_NAME = r"(?<!\\.)(?:[\w-]++|\\[^\w,\s\\])++"
_AFTER_TRIGGER = r"""(?:[\w\s:>*-]++|\([\w\s.#:+-]*+\)|\[[\w=*^$~|-]++(?:"[^",\\]*+")?\])*+"""
_TRIGGER = lazy_regex(
    rf"(?:[^,]*([.#]{_SIMPLE_NAME}){_AFTER_TRIGGER}|[^,]*+),",
    re.ASCII,
)
_WEIGHS_AS_ITS_ARGUMENT = (":is", ":not", ":has")


class Subject(NamedTuple):
    """What an element must have, if a selector is to match it."""

    key: str
    """One key of the element itself: a class or an id if possible, since those are rarer."""
    names: frozenset[str]
    """The classes and ids that the element and its ancestors must have between them."""


def split_selectors(selectors: str) -> list[str]:
    """Split a list of selectors at its commas, except those inside brackets."""
    if "," not in selectors or not _MAY_ENCLOSE_COMMA.search(selectors):
        return selectors.split(",")
    parts: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(selectors):
        if token in ("(", "["):
            depth += 1
        elif token in (")", "]"):
            depth -= 1
        if not depth and token.strip() == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return list(map("".join, parts))


def triggers_in(selectors: str) -> list[str]:
    """Return a trigger for each part of a text between its commas, in one quick search.

    If a selector has commas inside brackets, its last part gives the trigger of the selector.
    """
    triggers: list[str] = _TRIGGER.findall(selectors + ",")
    return ",".join(triggers).replace("\\", "").split(",") if "\\" in selectors else triggers


def ids_in(selectors: str) -> set[str]:
    """Return at least the ids that a list of selectors names, without their `#`."""
    return {unescape_css(name) for name in set(_ID.findall(selectors))}


def needs_only_keys(selector: str) -> bool:
    """Return whether the keys of an element and of its ancestors decide if a selector matches."""
    return not _BEYOND_KEYS.search(_ABOUT_KEYS.sub("", selector))


def names_of(classes: str | None, element_id: str | None = None) -> list[str]:
    """Return the keys for a `class` attribute and an `id` attribute: `.card` and `#first`."""
    names = ["." + name for name in classes.split()] if classes else []
    return [*names, "#" + element_id] if element_id else names


def selector_for(key: str) -> str:
    """Return a CSS selector for the elements that have a key."""
    if key == ANY_ELEMENT:
        return key
    prefix = key[0] if key[0] in ".#" else ""
    return prefix + escape_identifier(key.removeprefix(prefix) or "_")


def subject_of(selector: str) -> Subject:
    """Return what an element must have to match a selector. Whatever is in brackets is ignored."""
    above: list[str] = []
    own: list[str] = []
    tag, depth = ANY_ELEMENT, 0
    for token in _TOKEN.findall(selector):
        first = token[0]
        if first in "([":
            depth += 1
        elif first in ")]":
            depth -= 1
        elif depth or first == ":":
            continue
        elif first in ".#":
            own.append(unescape_css(token) if "\\" in token else token)
        elif first.isalpha():
            tag = token.lower()
        elif (combinator := token.strip()) in ("", ">", "+", "~"):
            # Before `+` or `~` stands a sibling, which is no ancestor.
            if combinator in ("", ">"):
                above += own
            own, tag = [], ANY_ELEMENT
    return Subject(own[-1] if own else tag, frozenset(above + own))


def specificity_of(selector: str) -> tuple[int, int, int]:
    """Return a selector's weight in the cascade: its numbers of ids, of classes and of tags."""
    # For the whole selector and each open bracket: what precedes the bracket, and the three counts
    # of each alternative in it.
    levels: list[tuple[str, list[list[int]]]] = [("", [[0, 0, 0]])]
    tokens = _TOKEN.findall(selector)
    for previous, token in zip(["", *tokens], tokens, strict=False):
        alternatives = levels[-1][1]
        if token in ("(", "["):
            levels.append((previous.lower() if token == "(" else token, [[0, 0, 0]]))
        elif token in (")", "]") and len(levels) > 1:
            opener, _ = levels.pop()
            if opener in _WEIGHS_AS_ITS_ARGUMENT:
                counts = levels[-1][1][-1]
                counts[:] = map(sum, zip(counts, max(alternatives), strict=True))
            elif opener == "[":
                levels[-1][1][-1][1] += 1
        elif token.strip() == ",":
            alternatives.append([0, 0, 0])
        elif token[0] == "#":
            alternatives[-1][0] += 1
        elif token[0] in ".:" and token.lower() not in (":where", *_WEIGHS_AS_ITS_ARGUMENT):
            alternatives[-1][1] += 1
        elif token[0].isalpha():
            alternatives[-1][2] += 1
    ids, classes, tags = levels[0][1][0]
    return ids, classes, tags
