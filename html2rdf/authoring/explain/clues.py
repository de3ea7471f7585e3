"""Facts about a page that may explain why a step of a pipeline found nothing there."""

import re
from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from html2rdf.dom import Element, Node
from html2rdf.dom.positions import ElementPaths
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import Item, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.settings import Settings

# A shorter word occurs by chance in too many scripts and names.
_MIN_WORD_LENGTH = 3
_MAX_NAME_LENGTH = 100
_MAX_NAMES_COMPARED = 3000
_MAX_DIFFERENT_LETTERS = 6
_MIN_SIMILARITY = 0.7
_MAX_SUGGESTIONS = 3
# A page with less text and fewer elements than these is nearly empty.
_LITTLE_TEXT = 200
_FEW_ELEMENTS = 12
_APP_ROOTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [data-reactroot]"
_JAVASCRIPT = 'script:not([type]), script[type*="javascript" i], script[type="module" i]'


class Clues:
    """Facts about one parsed page that help to explain a miss, such as the page's class names.

    Each fact is computed when it is first needed, and does not depend on the pipeline.
    """

    def __init__(self, root: Node, *, is_rendered: bool = False) -> None:
        self.root = root
        self.is_rendered = is_rendered
        """Whether a browser has already run the page's scripts."""
        self.path_of = ElementPaths(root)
        """A function that returns a selector for the position of an element in the page."""
        self._similar: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def _names(self) -> dict[str, dict[str, None]]:
        """The names that the page's markup uses, by category: `tag`, `attribute` or `@class`.

        Each attribute has a category such as `@class`, which holds that attribute's values.
        """
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for element in self.root.iter_elements():
            names["tag"][element.tag] = None
            for name, value in element.attrs.items():
                names["attribute"][name] = None
                for text in value if isinstance(value, list) else [value or ""]:
                    names[f"@{name}"][text] = None
        return names

    def names_like(self, word: str, category: str) -> list[str]:
        """Return the names in the page's markup that are spelt like a word.

        `category` is `tag`, `attribute`, or, for an attribute's values, a name such as `@class`.
        """
        if (word, category) not in self._similar:
            self._similar[word, category] = similar_names(word, self._names.get(category, ()))
        return self._similar[word, category]

    def has_name(self, name: str, category: str) -> bool:
        """Return whether the page's markup uses a name: `("price", "@class")` tests for a class."""
        return name in self._names.get(category, ())

    @cached_property
    def scripts(self) -> list[tuple[Element, str]]:
        """Each `script` element of the page, with its source text."""
        return [(script, script.text) for script in self.root.select("script")]

    @cached_property
    def text(self) -> str:
        """The text of the page's body, without the code of its scripts."""
        return text_of(self.root.select_one("body") or self.root)

    def script_with(self, word: str) -> Element | None:
        """Return the page's first script that contains `word` as a whole word, or None."""
        if len(word) < _MIN_WORD_LENGTH:
            return None
        # The word comes before the look-behind, since a search for a literal start is quick.
        whole_word = re.compile(rf"{re.escape(word)}(?<![\w-].{{{len(word)}}})(?![\w-])", re.S)
        return next((script for script, text in self.scripts if whole_word.search(text)), None)

    @cached_property
    def has_unrun_scripts(self) -> bool:
        """Whether the page has JavaScript that has not run, so a browser could still change it."""
        return not self.is_rendered and self.root.select_one(_JAVASCRIPT) is not None

    @cached_property
    def is_built_by_scripts(self) -> bool:
        """Whether the page seems to have no content until a browser runs its scripts."""
        if not self.has_unrun_scripts:
            return False
        if any(not text_of(app_root) for app_root in self.root.select(_APP_ROOTS)):
            return True
        return (
            len(self.text) < _LITTLE_TEXT
            and len(self.root.select("body :not(script)")) < _FEW_ELEMENTS
        )


def similar_names(word: str, known: Collection[str]) -> list[str]:
    """Return the known names that a word may stand for, ignoring case. The closest come first.

    After the near spellings come names that contain the word, as `Card_price__x8` has `price`.
    """
    lower = word.casefold()
    names = {name.casefold(): name for name in known if 0 < len(name) <= _MAX_NAME_LENGTH}
    letters = set(lower)
    # difflib is slow, so only names of a similar length and with similar letters are compared.
    max_length_difference = len(lower) // 2 + 1
    candidates = [
        name
        for name in names
        if abs(len(name) - len(lower)) <= max_length_difference
        and len(letters ^ set(name)) <= _MAX_DIFFERENT_LETTERS
    ]
    close = get_close_matches(
        lower, candidates[:_MAX_NAMES_COMPARED], n=_MAX_SUGGESTIONS, cutoff=_MIN_SIMILARITY
    )
    anagrams = [name for name in candidates if sorted(name) == sorted(lower)]
    containing = []
    if len(lower) >= _MIN_WORD_LENGTH:
        containing = sorted((name for name in names if lower in name), key=len)
    best = dict.fromkeys(close + anagrams[:1] + containing[:_MAX_SUGGESTIONS])
    return [names[name] for name in best if names[name] != word]


class Miss(NamedTuple):
    """An action that found nothing on a page, with the inputs that the action got there."""

    action: Action
    kind: Kind
    """The kind of input that the action got, such as elements or texts."""
    calls: list[tuple[Item, Context]]
    """The input item and the context of each of the first calls that found nothing."""
    settings: Settings
    clues: Clues

    @property
    def context(self) -> Context:
        """The context of the first call that found nothing."""
        _, context = self.calls[0]
        return context

    @property
    def members(self) -> list[Any]:
        """All the elements or values that the action got as input. No element is listed twice."""
        members = [member for item, _ in self.calls for member in item]
        return list(dict.fromkeys(members)) if self.kind is Kind.ELEMENTS else members

    @property
    def is_from_page(self) -> bool:
        """Whether the action searched the whole page, rather than some elements in the page."""
        return self.members == [self.clues.root]
