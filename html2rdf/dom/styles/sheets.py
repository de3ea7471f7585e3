"""Splits a style sheet into the rules that apply on a desktop screen and may change some text.

turbohtml's own style sheets skip `@media` and `@layer`, and its cascade tries every rule on every
element. A page may have thousands of rules and need a dozen. So a sheet is only cut into blocks
here. A block is read when one of its triggers (see `subjects`) is seen in a page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from turbohtml.query import Matcher, SelectorSyntaxError

from html2rdf.dom.styles import media
from html2rdf.dom.styles.properties import (
    Declarations,
    Style,
    may_matter,
    may_strike,
    potential_style,
    read_declarations,
)
from html2rdf.dom.styles.subjects import (
    ids_in,
    needs_only_keys,
    specificity_of,
    split_selectors,
    subject_of,
    triggers_in,
)
from html2rdf.errors import PageError
from html2rdf.lazy_regex import lazy_regex

MAX_RULES = 100_000
"""The most selectors that a page's sheets may have, in the rules that can change some text."""
_LONGEST_SELECTOR = 1000
_MAX_CHARACTERS_FROM_NESTING = 5_000_000
_DEEPEST_NESTING = 10_000
UNLAYERED = 1_000_000
"""The layer of the rules outside any `@layer`, which win over all the rules inside one."""

_COMMENT_OR_STRING = lazy_regex(
    r"""/\*(?:[^*]*+(?:\*(?!/)[^*]*+)*+)(?:\*/)?|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
    r"|\\['\"{}]|<!--|<!\[CDATA\[[^\]]*+(?:\](?!\]>)[^\]]*+)*+(?:\]\]>)?",
    re.S,
)
# Nobody points at the page, and the text of `::before` is not in it. A script defines a custom
# element, so a rule for `:not(:defined)` holds only while the page is loading.
_NEVER_MATCHES = lazy_regex(r":(?:(?:hover|focus|active|before|after|:)[\w-]*$|defined)")
_LOOKS_AROUND = lazy_regex(r"~(?!=)|:(?:nth-|has\()|-of-type")
_LAYER_ORDER = lazy_regex("@layer([^;]*)")
_AT_RULE = lazy_regex(r"@([\w-]*)(.*)", re.S)


class StyleRule:
    """One selector of a style sheet with its declarations, which are read only when needed."""

    def __init__(self, selector: str, block: str, layer: int, position: int) -> None:
        self.selector = selector
        self.layer = layer
        self.position = position
        self._block = block
        subject = subject_of(selector)
        self.key = subject.key
        """A tag, class or id that a matching element must have itself (see `subjects`)."""
        self.names = subject.names
        """The classes and ids that a matching element and its ancestors must have."""

    @cached_property
    def declarations(self) -> Declarations:
        """The rule's declarations that may change the text of an element."""
        return read_declarations(self._block)

    @cached_property
    def potential(self) -> Style:
        """All that the rule could do to an element, if no other rule overrides it."""
        return potential_style(self.declarations)

    @cached_property
    def specificity(self) -> tuple[int, int, int]:
        """The selector's weight in the cascade: its numbers of ids, of classes and of tags."""
        return specificity_of(self.selector)

    @cached_property
    def is_valid(self) -> bool:
        """Whether the selector can be run. A browser too skips a selector that it does not know."""
        return _is_valid(self.selector)

    @cached_property
    def needs_only_keys(self) -> bool:
        """Whether the rule matches either all or none of the elements that have one `Lineage`."""
        return needs_only_keys(self.selector)

    @cached_property
    def looks_around(self) -> bool:
        """Whether testing one element may take a walk through all its siblings or descendants."""
        return _LOOKS_AROUND.search(self.selector) is not None


class StyleSheet:
    """The rules of one style sheet that apply on a desktop screen and may change some text."""

    def __init__(self, css: str) -> None:
        blocks = _blocks(_without_comments(css))
        self._blocks = [(head, block, layer) for head, block, layer in blocks if may_matter(block)]
        self._rules: dict[str, list[StyleRule]] = {}
        self._split_lists: dict[int, dict[str, list[str]]] = {}
        self._selector_lists = [selectors for selectors, _, _ in self._blocks]
        self.max_size = len(self._blocks) + "".join(self._selector_lists).count(",")
        """A number that is at least the number of rules, and is known without reading them."""

    @cached_property
    def triggers(self) -> dict[str, list[int]]:
        """The positions of the blocks, under each trigger that their selectors may have."""
        positions = defaultdict(list)
        # One search serves all blocks: each takes one trigger, and one more for each comma.
        triggers = triggers_in(",".join(self._selector_lists))
        start = 0
        for position, selectors in enumerate(self._selector_lists):
            positions[triggers[start]].append(position)
            start += 1
            if "," in selectors:
                end = start + selectors.count(",")
                for trigger in triggers[start:end]:
                    positions[trigger].append(position)
                start = end
        return dict(positions)

    @cached_property
    def ids(self) -> set[str]:
        """The ids that the selectors name. Any other id makes no difference to a style."""
        return ids_in(",".join(self._selector_lists))

    def rules_with(self, trigger: str) -> list[StyleRule]:
        """Return the rules that have a trigger."""
        if trigger not in self._rules:
            self._rules[trigger] = [
                StyleRule(selector, *self._blocks[position][1:], position)
                for position in dict.fromkeys(self.triggers[trigger])
                for selector in self._selectors_by_trigger(position).get(trigger, ())
            ]
        return self._rules[trigger]

    @cached_property
    def size(self) -> int:
        """The number of rules. This takes far longer to find than `max_size`."""
        return sum(len(self._selectors_at(position)) for position in range(len(self._blocks)))

    @cached_property
    def striking_keys(self) -> set[str]:
        """The keys of the rules that strike out text."""
        return {
            subject_of(selector).key
            for position, (_, block, _) in enumerate(self._blocks)
            if may_strike(block)
            for selector in self._selectors_at(position)
        }

    def _selectors_by_trigger(self, position: int) -> dict[str, list[str]]:
        """Return the selectors of a block by their trigger. A long list is split only once."""
        if position not in self._split_lists:
            found = self._split_lists[position] = {}
            for selector in self._selectors_at(position):
                found.setdefault(triggers_in(selector)[-1], []).append(selector)
        return self._split_lists[position]

    def _selectors_at(self, position: int) -> list[str]:
        """Return the selectors of a block, without those that surely change no text."""
        return [
            selector
            for selector in map(str.strip, split_selectors(self._selector_lists[position]))
            if len(selector) <= _LONGEST_SELECTOR and not _NEVER_MATCHES.search(selector)
        ]


class _Scope(NamedTuple):
    """What the open blocks around a place in a style sheet mean for the rules at that place."""

    applies: bool = True
    selectors: str = ""
    layer: int = UNLAYERED


_SKIPPED = _Scope(applies=False)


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
    # To find single characters is several times faster than a search with the expression.
    starts = [found - 1 for found in _positions(css, "*") if found and css[found - 1] == "/"]
    for character in "\"'\\<":
        starts += _positions(css, character)
    parts, copied, end = [], 0, 0
    for start in sorted(starts):
        if start >= end and (found := _COMMENT_OR_STRING.match(css, start)):
            text, end = found[0], found.end()
            is_comment = text[0] in "/<"
            if is_comment or "{" in text or "}" in text:
                parts.append(css[copied:start])
                parts.append("" if is_comment else text.replace("{", "").replace("}", ""))
                copied = end
    return "".join([*parts, css[copied:]]) if parts else css


def _positions(text: str, character: str) -> Iterator[int]:
    position = -1
    while (position := text.find(character, position + 1)) >= 0:
        yield position


def _blocks(css: str) -> Iterator[tuple[str, str, int]]:
    """Yield the selectors, the declarations and the layer of each rule that applies, in order."""
    scopes = [_Scope()]
    applies, outer_selectors, layer = scopes[-1]
    layers: dict[str, int] = {}
    copied = 0
    for piece in css.split("}"):
        head, brace, block = piece.rpartition("{")
        if brace and not (outer_selectors or "@" in head or "{" in head):
            # A plain rule, as nearly all are.
            if applies:
                yield head, block, layer
            continue
        scope = scopes[-1]
        for opening in head.split("{") if brace else ():
            before, _, prelude = opening.rpartition(";")
            if scope.selectors:
                # A nested rule repeats the selectors around it, so they can grow exponentially.
                copied += len(scope.selectors) * (1 + prelude.count("&") + prelude.count(","))
            if copied > _MAX_CHARACTERS_FROM_NESTING or len(scopes) > _DEEPEST_NESTING:
                raise too_many_rules()
            if scope.applies and scope.selectors:
                yield scope.selectors, before, scope.layer
            # A statement such as `@layer base, utilities;` sets the order of the layers.
            for names in _LAYER_ORDER.findall(before) if before else ():
                for name in names.split(","):
                    layers.setdefault(name.strip(), len(layers))
            scope = _enter(scope, prelude.strip(), layers)
            scopes.append(scope)
        if scope.applies and scope.selectors:
            yield scope.selectors, block, scope.layer
        if len(scopes) > 1:
            scopes.pop()
        applies, outer_selectors, layer = scopes[-1]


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
            return _SKIPPED if is_for_old_browsers else outer
        return outer if name == "media" and media.holds(condition) else _SKIPPED
    if not outer.selectors:
        return _Scope(selectors=prelude, layer=outer.layer)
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
