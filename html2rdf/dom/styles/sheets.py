"""Splits a style sheet into the rules that apply on a desktop screen and may change some text.

turbohtml's own style sheets skip `@media` and `@layer`, and its cascade tries every rule on every
element. A page may have thousands of rules and need a dozen. So rules are only filed under a key
here, and a rule is read in full when an element with that key is drawn.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from turbohtml.query import Matcher, SelectorSyntaxError

from html2rdf.dom.styles import media
from html2rdf.dom.styles.properties import (
    Declarations,
    Style,
    may_matter,
    potential_style,
    read_declarations,
)
from html2rdf.dom.styles.subjects import (
    key_of,
    selector_for,
    specificity_of,
    split_selectors,
    subject_of,
)
from html2rdf.errors import PageError
from html2rdf.lazy_regex import lazy_regex

MAX_RULES = 100_000
"""The most selectors that a page's sheets may have, in the rules that can change some text."""
_LONGEST_SELECTOR = 1000
_MAX_CHARACTERS_FROM_NESTING = 5_000_000
_DEEPEST_NESTING = 10_000
_UNLAYERED = 1_000_000
"""The layer of the rules outside any `@layer`, which win over all the rules inside one."""

# Each alternative starts with a plain character, which lets the search skip ahead quickly.
_COMMENT_OR_STRING = lazy_regex(
    r"""/\*(?:[^*]*+(?:\*(?!/)[^*]*+)*+)(?:\*/)?|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
    r"|\\['\"{}]|<!--|<!\[CDATA\[[^\]]*+(?:\](?!\]>)[^\]]*+)*+(?:\]\]>)?",
    re.S,
)
# Nobody points at the page, and the text of `::before` is not in it. A script defines a custom
# element, so a rule for `:not(:defined)` holds only while the page is loading.
_NEVER_MATCHES = lazy_regex(r":(?:(?:hover|focus|active|before|after|:)[\w-]*$|defined)")
_LOOKS_AROUND = lazy_regex(r"~(?!=)|:(?:nth-|has\()|-of-type")
_AT_RULE = lazy_regex(r"@([\w-]*)(.*)", re.S)


class Rule:
    """One selector of a style sheet with its declarations. Both are read only when needed."""

    def __init__(self, selector: str, block: str, layer: int, position: int) -> None:
        self.selector = selector
        self.layer = layer
        self.position = position
        self._block = block

    @cached_property
    def declarations(self) -> Declarations:
        """The rule's declarations that may change the text of an element."""
        return read_declarations(self._block)

    @cached_property
    def potential(self) -> Style:
        """All that the rule could do to an element, if no other rule overrides it."""
        return potential_style(self.declarations)

    @cached_property
    def names(self) -> frozenset[str]:
        """The classes and ids that a matching element and its ancestors must have."""
        return subject_of(self.selector).names

    @cached_property
    def specificity(self) -> tuple[int, int, int]:
        """The selector's weight in the cascade: its numbers of ids, of classes and of tags."""
        return specificity_of(self.selector)

    @cached_property
    def is_valid(self) -> bool:
        """Whether the selector can be run. A browser too skips a selector that it does not know."""
        return _is_valid(self.selector)

    @cached_property
    def quick_selector(self) -> str:
        """A selector that matches at least the same elements, and is quick to test on each."""
        if self.is_valid and not self.looks_around:
            return self.selector
        return selector_for(key_of(self.selector)) if self.is_valid else ":not(*)"

    @cached_property
    def looks_around(self) -> bool:
        """Whether testing one element may take a walk through all its siblings or descendants."""
        return _LOOKS_AROUND.search(self.selector) is not None


class Sheet:
    """The rules of one style sheet that apply on a desktop screen and may change some text."""

    def __init__(self, css: str) -> None:
        self.rules: dict[str, list[Rule]] = {}
        """The rules, by a key that an element must have to match them (see `subjects`)."""
        self.striking_keys: set[str] = set()
        """The keys of the rules that strike out text."""
        self.size = 0
        """The number of rules."""
        for position, (selectors, block, layer) in enumerate(_blocks(_without_comments(css))):
            if not may_matter(block):
                continue
            strikes = "line-through" in block.lower()
            for selector in map(str.strip, split_selectors(selectors)):
                if len(selector) <= _LONGEST_SELECTOR and not _NEVER_MATCHES.search(selector):
                    self.size += 1
                    if self.size > MAX_RULES:
                        raise too_many_rules()
                    key = key_of(selector)
                    self.rules.setdefault(key, []).append(Rule(selector, block, layer, position))
                    if strikes:
                        self.striking_keys.add(key)


class _Scope(NamedTuple):
    """What the open blocks around a place in a style sheet mean for the rules at that place."""

    applies: bool = True
    selectors: str = ""
    layer: int = _UNLAYERED


def too_many_rules() -> PageError:
    """Return the error for a page whose style sheets would take too long to apply."""
    return PageError(
        "has too many style rules to tell what is visible; "
        "read its values with `select`, and without `text: visible` or `as`"
    )


def _without_comments(css: str) -> str:
    """Remove a sheet's comments, and the braces in its strings: each brace then marks a block.

    In HTML, a browser finds no rules in a `CDATA` section, so that is removed too.
    """

    def replace(found: re.Match[str]) -> str:
        return "" if found[0][0] in "/<" else found[0].replace("{", "").replace("}", "")

    return _COMMENT_OR_STRING.sub(replace, css)


def _blocks(css: str) -> Iterator[tuple[str, str, int]]:
    """Yield the selectors, the declarations and the layer of each rule that applies, in order."""
    scopes = [_Scope()]
    layers: dict[str, int] = {}
    copied = 0
    for piece in css.split("}"):
        head, brace, block = piece.rpartition("{")
        scope = scopes[-1]
        if brace and not (scope.selectors or "@" in head or "{" in head):
            # A plain rule, as nearly all are.
            if scope.applies:
                yield head, block, scope.layer
            continue
        for opening in head.split("{") if brace else ():
            before, _, prelude = opening.rpartition(";")
            # A nested rule repeats the selectors around it, so their size can grow exponentially.
            copied += len(scope.selectors) * (1 + prelude.count("&") + prelude.count(","))
            if copied > _MAX_CHARACTERS_FROM_NESTING or len(scopes) > _DEEPEST_NESTING:
                raise too_many_rules()
            if scope.applies and scope.selectors:
                yield scope.selectors, before, scope.layer
            # A statement such as `@layer base, utilities;` sets the order of the layers.
            for names in re.findall("@layer([^;]*)", before):
                for name in names.split(","):
                    layers.setdefault(name.strip(), len(layers))
            scope = _enter(scope, prelude.strip(), layers)
            scopes.append(scope)
        if scope.applies and scope.selectors:
            yield scope.selectors, block, scope.layer
        if len(scopes) > 1:
            scopes.pop()


def _enter(outer: _Scope, prelude: str, layers: dict[str, int]) -> _Scope:
    """Return the scope inside a block, given the text before its brace, such as `@media print`."""
    if not outer.applies:
        return outer
    if at_rule := _AT_RULE.match(prelude):
        name, condition = at_rule[1].lower(), at_rule[2].strip()
        if name == "layer":
            return outer._replace(layer=layers.setdefault(condition, len(layers)))
        if name == "supports":
            is_for_old_browsers = condition.startswith("not") or "(-m" in condition
            return outer._replace(applies=not is_for_old_browsers)
        return outer._replace(applies=name == "media" and media.holds(condition))
    if not outer.selectors:
        return outer._replace(selectors=prelude)
    parent = f":is({outer.selectors})" if "," in outer.selectors else outer.selectors
    nested = (inner if "&" in inner else f"& {inner}" for inner in split_selectors(prelude))
    return outer._replace(selectors=",".join(nested).replace("&", parent))


@lru_cache(maxsize=1024)
def _is_valid(selector: str) -> bool:
    try:
        Matcher(selector)
    except (SelectorSyntaxError, ValueError, RecursionError):
        return False
    return True
