"""Finds the few rules and elements of a page that are worth a test, so that the cascade is quick.

Every answer here may hold too much, but never too little. No Python code runs for each element.
"""

from collections.abc import Iterable, Set
from functools import cached_property
from itertools import chain, compress, repeat
from operator import attrgetter, not_
from typing import Any, cast

from turbohtml import Element, Node
from turbohtml.query import Matcher

from html2rdf.dom.styles.frameworks import built_in_css
from html2rdf.dom.styles.properties import (
    Effect,
    changes_block_text,
    changes_inline_text,
    read_attribute,
)
from html2rdf.dom.styles.sheets import MAX_RULES, StyleRule, StyleSheet, too_many_rules
from html2rdf.dom.styles.subjects import ANY_ELEMENT, NO_TRIGGER, names_of
from html2rdf.dom.text import BLOCKS

BUILT_IN_SHEET = 0
"""The number of the built-in sheet in an index: it comes before the sheets of the page."""
_COMMON_TAGS = ("td", "tr", "a", "span", "div", "li", "p", "b", "img", "br", "i", "th", "dt", "dd")
_LONGEST_SELECTOR_LIST = 5000
_MAX_RULES_TRIED_AT_ONCE = 3000
_MAX_CACHED_CHARACTERS = 12_000_000
_CHARACTERS_PER_ENTRY = 30
"""What an entry in the cache, or a rule in an index, counts for toward the size of the cache."""
_tag = attrgetter("tag")


class RuleIndex:
    """The rules of all the sheets of a page, by key. Pages with the same sheets share one index.

    It starts with only the rules that need no class or id. `add_rules_for` adds the others.
    """

    def __init__(self, sheets: tuple[StyleSheet, ...]) -> None:
        may_be_too_large = sum(sheet.max_size for sheet in sheets) > MAX_RULES
        if may_be_too_large and sum(sheet.size for sheet in sheets) > MAX_RULES:
            raise too_many_rules()
        self.rules: dict[str, list[tuple[int, StyleRule]]] = {}
        """The rules under each key, each with the number of its sheet."""
        self._with_effect: dict[str, dict[Effect, list[StyleRule]]] = {}
        self._sheets = sheets
        self._unseen_triggers = set[str]().union(*(sheet.triggers for sheet in sheets))
        self.add_rules_for([NO_TRIGGER])

    def add_rules_for(self, names: Iterable[str]) -> None:
        """Add the rules that can match once an element or an ancestor has some classes and ids."""
        if not (triggers := self._unseen_triggers.intersection(names)):
            return
        for number, sheet in enumerate(self._sheets):
            for trigger in sheet.triggers.keys() & triggers:
                for rule in sheet.rules_with(trigger):
                    self.rules.setdefault(rule.key, []).append((number, rule))
                    for effect, rules in self._with_effect.get(rule.key, {}).items():
                        if effect(rule.potential):
                            rules.append(rule)
        self._unseen_triggers -= triggers

    def with_effect(self, keys: Iterable[str], effect: Effect) -> list[StyleRule]:
        """Return the rules under some keys that can have an effect on an element's text.

        The others can only undo that effect, so they need no test unless one of these matches.
        """
        found = []
        for key in filter(self.rules.__contains__, keys):
            by_effect = self._with_effect.setdefault(key, {})
            if effect not in by_effect:
                by_effect[effect] = [rule for _, rule in self.rules[key] if effect(rule.potential)]
            found += by_effect[effect]
        return found

    def affected_among(self, elements: list[Any], effect: Effect, names: set[str]) -> list[Element]:
        """Return the elements of a list to which a rule or their `style` may give an effect.

        `names` has at least the classes and ids of the elements and their ancestors, and must have
        been given to `add_rules_for`. An element may be in the result twice.
        """
        if not elements:
            return []
        styles = _values(elements, "style")
        with_effect = {text for text in set(styles) if text and effect(read_attribute(text)[1])}
        found = list(compress(elements, map(with_effect.__contains__, styles)))
        tags = map(str.lower, set(map(_tag, elements)))
        rules = self.with_effect([ANY_ELEMENT, *tags, *names_of_all(elements)], effect)
        if len(rules) > _MAX_RULES_TRIED_AT_ONCE:
            return elements
        selector = ",".join({rule.quick_selector for rule in rules if rule.names <= names})
        if len(selector) > _LONGEST_SELECTOR_LIST:
            return elements
        return found + Matcher(selector).filter(elements) if selector else found

    def styled_among(self, elements: list[Any], names: set[str]) -> list[Element]:
        """Return the elements of a list whose text a rule or their `style` may change."""
        are_blocks = list(map(BLOCKS.__contains__, map(_tag, elements)))
        blocks, inline = compress(elements, are_blocks), compress(elements, map(not_, are_blocks))
        found = self.affected_among(list(blocks), changes_block_text, names)
        return found + self.affected_among(list(inline), changes_inline_text, names)

    def uncommon_in_page(self, root: Node) -> list[Element]:
        """Return a page's elements, except those whose tag and attributes surely give no style.

        This is the quickest way to go through a long table or list. An element may be in the result
        more than once.
        """
        classes = set(cast(list[str], root.xpath(".//@class")))
        ids = filter(None, _values(root.select("[id]"), "id"))
        names = {*names_of(" ".join(classes)), *map("#".__add__, ids)}
        self.add_rules_for(names)

        def has_rules(keys: Iterable[str], effect: Effect) -> bool:
            return any(rule.names <= names for rule in self.with_effect(keys, effect))

        plain = [tag for tag in _COMMON_TAGS if not has_rules((ANY_ELEMENT, tag), effect_on(tag))]
        other_tags = f":not({','.join(plain)})" if plain else ANY_ELEMENT
        found = root.select(f"[style],[hidden],[popover],{other_tags}")
        keys = {key for key in names & self.rules.keys() if has_rules([key], changes_inline_text)}
        styled_classes = {text for text in classes if not keys.isdisjoint(names_of(text))}
        styled_ids = {key[1:] for key in keys if key.startswith("#")}
        for attribute, styled in (("class", styled_classes), ("id", styled_ids)):
            holders = root.select(f"[{attribute}]") if styled else []
            found += compress(holders, map(styled.__contains__, _values(holders, attribute)))
        return found


class _SheetCache:
    """The sheets that were read last, since the pages of a site mostly have the same sheets."""

    def __init__(self) -> None:
        self._sheets: dict[str, StyleSheet] = {}
        self._indexes: dict[tuple[StyleSheet, ...], RuleIndex] = {}
        self._characters = 0

    def sheet(self, css: str) -> StyleSheet:
        """Return the rules in the text of a style sheet."""
        if (sheet := self._sheets.get(css)) is None:
            self._make_room(len(css))
            sheet = self._sheets[css] = StyleSheet(css)
        return sheet

    def index(self, texts: list[str]) -> RuleIndex:
        """Return the index of the built-in sheet followed by the sheets with the given texts."""
        # A sheet that is repeated, as in each item of a list, counts only in its last place.
        own = reversed(dict.fromkeys(map(self.sheet, reversed(texts))))
        sheets = (self._built_in, *(sheet for sheet in own if sheet.max_size))
        if (index := self._indexes.get(sheets)) is None:
            self._make_room(_CHARACTERS_PER_ENTRY * sum(sheet.max_size for sheet in sheets))
            index = self._indexes[sheets] = RuleIndex(sheets)
        return index

    def clear(self) -> None:
        """Forget the sheets of all pages."""
        self._sheets, self._indexes, self._characters = {}, {}, 0

    @cached_property
    def _built_in(self) -> StyleSheet:
        return StyleSheet(built_in_css())

    def _make_room(self, characters: int) -> None:
        if self._characters > _MAX_CACHED_CHARACTERS:
            self.clear()
        self._characters += characters + _CHARACTERS_PER_ENTRY


SHEET_CACHE = _SheetCache()
"""The style sheets that this process has read."""


def effect_on(tag: str) -> Effect:
    """Return the test of whether a style changes the text of an element with a tag."""
    return changes_block_text if tag in BLOCKS else changes_inline_text


def with_ancestors(elements: Iterable[Node], known: Set[Node] = frozenset()) -> set[Node]:
    """Return some elements together with all the elements around them, except the `known` ones.

    The ancestors of a known element must be known too.
    """
    level, found = set(elements) - known, set[Node]()
    while level:
        found |= level
        parents = set(map(attrgetter("parent"), level)) - found - known
        level = {node for node in parents if type(node) is Element}
    return found


def _values(elements: list[Any], attribute: str) -> list[str | None]:
    return list(map(Element.attr, elements, repeat(attribute)))


def names_of_all(elements: list[Any]) -> set[str]:
    """Return the keys for all the classes and ids that some elements have."""
    classes = set(" ".join(filter(None, set(_values(elements, "class")))).split())
    ids = filter(None, _values(elements, "id"))
    return set(chain(map(".".__add__, classes), map("#".__add__, ids)))
