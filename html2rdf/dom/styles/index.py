"""Finds the few rules and elements of a page that are worth a test, so that the cascade is quick.

Every answer here may hold too much, but never too little.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import Any, cast

from turbohtml import Element, Node

from html2rdf.dom.styles.frameworks import built_in_css
from html2rdf.dom.styles.properties import (
    Effect,
    Style,
    changes_block_text,
    changes_inline_text,
)
from html2rdf.dom.styles.sheets import MAX_RULES, StyleRule, StyleSheet, too_many_rules
from html2rdf.dom.styles.subjects import ANY_ELEMENT, NO_TRIGGER, names_of
from html2rdf.dom.text import BLOCKS

BUILT_IN_SHEET = 0
"""The number of the built-in sheet in an index: it comes before the sheets of the page."""
STYLED_BY_ATTRIBUTE = "[style],[hidden],[popover]"
"""A CSS selector for the elements that may have a style without any rule."""
_COMMON_TAGS = ("td", "tr", "a", "span", "div", "li", "p", "b", "img", "br", "i", "th", "dt", "dd")
_MAX_CACHED_CHARACTERS = 12_000_000
_CHARACTERS_PER_ENTRY = 30
"""What an entry in the cache, or a rule in an index, counts for toward the size of the cache."""


class Lineage:
    """The tags, classes and ids of an element and of its ancestors, and the rules that they allow.

    The items of a list have one lineage, and so do the same parts of a site's pages. So the rules
    are chosen once for all of them.
    """

    __slots__ = ("children", "keys", "may_hide", "names", "rules", "styles", "suspects", "test")

    def __init__(self, keys: list[str], names: frozenset[str]) -> None:
        self.keys = keys
        """The keys of the element itself."""
        self.names = names
        """The classes and ids of the element and its ancestors."""
        self.children: dict[tuple[str, str | None, str | None], Lineage] = {}
        """The lineage of a child, by its tag, its `class` and its `id`."""
        self.suspects: list[StyleRule] = []
        """The rules that may match and have an effect. The others can only undo an effect."""
        self.may_hide = False
        """Whether the tag or one of those rules may hide the element."""
        self.test = STYLED_BY_ATTRIBUTE
        """A quick CSS selector that matches at least those of the elements that have a style."""
        self.rules: list[tuple[int, StyleRule]] | None = None
        """All the rules that may match, each with the number of its sheet, once they are needed."""
        self.styles: dict[object, Style] = {}
        """The style for each combination of matching rules and attributes that has been met."""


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
        self.ids = set[str]().union(*(sheet.ids for sheet in sheets))
        """The ids that the rules name."""
        self.top = Lineage([], frozenset())
        """The lineage above the root element."""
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

    def uncommon_in_page(self, root: Node, at_most: float) -> list[Element] | None:
        """Return a page's elements, except those whose tag and attributes surely give no style.

        This is the quickest way to go through a long table or list. An element may be in the result
        more than once. The result is None if there are more than `at_most` such elements.
        """
        # On most pages other than lists, this quick test already finds too many.
        uncommon_tags = f":not({','.join(_COMMON_TAGS)})"
        found = root.select(f"{STYLED_BY_ATTRIBUTE},{uncommon_tags}")
        if len(found) > at_most:
            return None
        classes = set(cast(list[str], root.xpath(".//@class")))
        ids = self.ids.intersection(_values(root.select("[id]"), "id")) if self.ids else ()
        names = {*names_of(" ".join(classes)), *map("#".__add__, ids)}
        self.add_rules_for(names)

        def has_rules(keys: Iterable[str], effect: Effect) -> bool:
            return any(rule.names <= names for rule in self.with_effect(keys, effect))

        if tags := [tag for tag in _COMMON_TAGS if has_rules((ANY_ELEMENT, tag), effect_on(tag))]:
            found += root.select(",".join(tags))
        keys = {key for key in names & self.rules.keys() if has_rules([key], changes_inline_text)}
        styled_classes = {text for text in classes if not keys.isdisjoint(names_of(text))}
        styled_ids = {key[1:] for key in keys if key.startswith("#")}
        for attribute, styled in (("class", styled_classes), ("id", styled_ids)):
            holders = root.select(f"[{attribute}]") if styled else []
            found += compress(holders, map(styled.__contains__, _values(holders, attribute)))
        return found if len(found) <= at_most else None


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
        if self._characters > _MAX_CACHED_CHARACTERS:
            self.clear()
        # A sheet that is repeated, as in each item of a list, counts only in its last place.
        own = reversed(dict.fromkeys(map(self.sheet, reversed(texts))))
        sheets = (self._built_in, *(sheet for sheet in own if sheet.max_size))
        if (index := self._indexes.get(sheets)) is None:
            self._make_room(_CHARACTERS_PER_ENTRY * sum(sheet.max_size for sheet in sheets))
            index = self._indexes[sheets] = RuleIndex(sheets)
        return index

    def count_entries(self, number: int) -> None:
        """Count entries that were added to an index, so that the cache stays within its size."""
        self._characters += _CHARACTERS_PER_ENTRY * number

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


def with_ancestors(elements: Iterable[Node]) -> set[Node]:
    """Return some elements together with all the elements around them."""
    level, found = set(elements), set[Node]()
    while level:
        found |= level
        parents = set(map(attrgetter("parent"), level)) - found
        level = {node for node in parents if type(node) is Element}
    return found


def _values(elements: list[Any], attribute: str) -> list[str | None]:
    return list(map(Element.attr, elements, repeat(attribute)))
