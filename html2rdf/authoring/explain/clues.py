"""What a page holds that may explain a miss."""

import re
from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from html2rdf.dom import Element, Node
from html2rdf.dom.places import ElementPaths
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import Item, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.settings import Settings

_LONGEST_NAME = 100
_MOST_NAMES_COMPARED = 3000
_LITTLE_TEXT = 200
_APP_ROOTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [data-reactroot]"
_PROGRAMS = 'script:not([type]), script[type*="javascript" i], script[type="module" i]'


class Clues:
    """Each is worked out when first needed, and serves any pipeline on the same tree."""

    def __init__(self, root: Node, *, is_rendered: bool = False) -> None:
        self.root = root
        self.is_rendered = is_rendered
        self.path_of = ElementPaths(root)
        self._similar: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def _names(self) -> dict[str, dict[str, None]]:
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for element in self.root.iter_elements():
            names["tag"][element.tag] = None
            for name, value in element.attrs.items():
                names["attribute"][name] = None
                for text in value if isinstance(value, list) else [value or ""]:
                    names[f"@{name}"][text] = None
        return names

    def similar(self, word: str, among: str) -> list[str]:
        """Among the page's `tag` or `attribute` names, or the values of one, such as `@class`."""
        if (word, among) not in self._similar:
            self._similar[word, among] = similar(word, self._names.get(among, ()))
        return self._similar[word, among]

    def has(self, word: str, among: str) -> bool:
        return word in self._names.get(among, ())

    @cached_property
    def scripts(self) -> list[tuple[Element, str]]:
        return [(script, script.text) for script in self.root.select("script")]

    @cached_property
    def text(self) -> str:
        return text_of(self.root.select_one("body") or self.root)

    def script_with(self, word: str) -> Element | None:
        if len(word) < 3:
            return None
        whole_word = re.compile(rf"{re.escape(word)}(?<![\w-].{{{len(word)}}})(?![\w-])", re.S)
        return next((script for script, text in self.scripts if whole_word.search(text)), None)

    @cached_property
    def may_be_unfinished(self) -> bool:
        """Whether a browser could still change the page."""
        return not self.is_rendered and self.root.select_one(_PROGRAMS) is not None

    @cached_property
    def is_shell(self) -> bool:
        """Whether scripts seem to build all of the content."""
        if not self.may_be_unfinished:
            return False
        return any(not text_of(mount) for mount in self.root.select(_APP_ROOTS)) or (
            len(self.text) < _LITTLE_TEXT and len(self.root.select("body :not(script)")) < 12
        )


def similar(word: str, known: Collection[str]) -> list[str]:
    """The nearest names, and then those that hold the word, as generated class names do."""
    folded = word.casefold()
    names = {name.casefold(): name for name in known if 0 < len(name) <= _LONGEST_NAME}
    letters = set(folded)
    near = [
        name
        for name in names
        if 2 * abs(len(name) - len(folded)) <= len(folded) + 2 and len(letters ^ set(name)) <= 6
    ]
    close = get_close_matches(folded, near[:_MOST_NAMES_COMPARED], n=3, cutoff=0.7)
    close += [name for name in near if sorted(name) == sorted(folded)][:1]
    holding = sorted((name for name in names if len(folded) > 2 and folded in name), key=len)
    return [names[name] for name in dict.fromkeys(close + holding[:3]) if names[name] != word]


class Miss(NamedTuple):
    """An action, and some of the items of one page for which it gave nothing."""

    action: Action
    kind: Kind
    calls: list[tuple[Item, Context]]
    settings: Settings
    clues: Clues

    @property
    def context(self) -> Context:
        return self.calls[0][1]

    @property
    def members(self) -> list[Any]:
        members = [member for item, _ in self.calls for member in item]
        return list(dict.fromkeys(members)) if self.kind is Kind.ELEMENTS else members

    @property
    def is_from_page(self) -> bool:
        return self.members == [self.clues.root]
