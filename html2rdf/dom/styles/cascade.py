"""Finds the style rules that match an element of a page, and the declarations that win."""

from functools import cached_property
from itertools import chain, compress, filterfalse, repeat
from operator import attrgetter
from typing import Any, cast

from turbohtml import Element, Node

from html2rdf.dom.bulk_filter import bulk_filter
from html2rdf.dom.styles import media
from html2rdf.dom.styles.frameworks import STRIKING_CLASSES
from html2rdf.dom.styles.index import (
    BUILT_IN_SHEET,
    SHEET_CACHE,
    RuleIndex,
    effect_on,
    names_of_all,
    with_ancestors,
)
from html2rdf.dom.styles.properties import (
    PLAIN,
    Effect,
    Style,
    hides,
    may_strike,
    read_attribute,
    sets_font_size,
    style_from,
)
from html2rdf.dom.styles.sheets import UNLAYERED, StyleRule, too_many_rules
from html2rdf.dom.styles.subjects import ANY_ELEMENT, keys_of, names_of, selector_for

_FEW_ELEMENTS = 3
"""Up to this many elements are styled one by one, with no first test for all of them."""
_LONG_LIST = 100
"""Only lists of at least this many elements can lead to a search of the whole page."""
_MAX_KEYS_IN_SELECTOR = 100
# A step is one rule that is considered, or one character of a selector that is run.
_MAX_STEPS = 3_000_000
_MAX_STEPS_PER_ELEMENT = 1000
_STEPS_TO_SEARCH_PAGE = 60
"""What a search of the whole page costs, for each character of its selector."""

SHADOW_ROOT = "template:is([shadowrootmode=open i],[shadowrootmode=closed i])"
"""A CSS selector for the `template` elements that are drawn, in place of their siblings."""
# A browser's own sheet removes these. Their content is a tooltip, a definition, or a fallback for
# browsers that lack a feature, so no rule of the page can show it.
_NEVER_SHOWN = frozenset(
    """annotation annotation-xml audio canvas datalist iframe meter mphantom noembed noframes
    noscript progress rp video""".split()  # noqa: SIM905
)
_NEVER_SHOWN_IN_CONTEXT = {
    **dict.fromkeys(["defs", "desc", "metadata", "symbol", "title"], "svg *"),
    "template": f":not({SHADOW_ROOT})",
    "object": "[data]",
}
_REMOVED_BY_DEFAULT = "[hidden],[popover],dialog:not([open])"
_SPECIAL_TAGS = _NEVER_SHOWN.union(_NEVER_SHOWN_IN_CONTEXT, ["select"])
_removed_by_default = bulk_filter(_REMOVED_BY_DEFAULT)
_REMOVED = Style(is_removed=True)
_NO_NAMES: frozenset[str] = frozenset()


class PageStyles:
    """The styles of one page. Each element's style is computed when it is first asked for."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._styles: dict[Element, Style] = {}
        self._is_hiding: dict[Element, bool] = {}
        self._lineage_names: dict[Node | None, frozenset[str]] = {None: _NO_NAMES}
        self._seen_elements: set[Node] = set()
        self._seen_names: set[str] = set()
        self._matches_in_page: dict[str, set[Element]] = {}
        self._suspects: set[Node] | None = None
        self._steps = 0
        self._elements_asked = 0
        self.has_nothing_struck = False
        """True once a search of the whole page has shown that no style strikes out any text."""

    def style_of(self, element: Element) -> Style:
        """Return how an element is drawn. Raise PageError if the page's styles exceed a limit."""
        if (style := self._styles.get(element)) is None:
            style = self._styles[element] = self._compute(element)
        return style

    def styles_among(self, elements: list[Any]) -> dict[Element, Style]:
        """Return the style of each element of a list whose style is not `PLAIN`, in order."""
        elements = self.narrow(elements)
        unknown = list(filterfalse(self._styles.__contains__, elements))
        if len(unknown) > _FEW_ELEMENTS:
            suspects = self._may_be_styled(unknown)
            self._styles.update(dict.fromkeys(set(unknown).difference(suspects), PLAIN))
        styles = zip(elements, map(self.style_of, elements), strict=True)
        return {element: style for element, style in styles if style is not PLAIN}

    def hiding_among(self, elements: list[Any]) -> set[Element]:
        """Return the elements of a list whose own style hides them.

        This is faster than `styles_among`, since far fewer rules hide elements than arrange them.
        """
        elements = self.narrow(elements)
        if unknown := list(filterfalse(self._is_hiding.__contains__, elements)):
            affected = self._index.affected_among(unknown, hides, self._names_around(unknown))
            suspects = [*_special_among(unknown), *affected]
            found = {element: hides(self.style_of(element)) for element in suspects}
            self._is_hiding.update(dict.fromkeys(unknown, False) | found)
        return set(filter(self._is_hiding.__getitem__, elements))

    def narrow(self, elements: list[Any]) -> list[Any]:
        """Return a list without some elements that have no style, nor any descendant with one.

        The whole page is searched once for such elements, but only if much of it is being read.
        """
        if self._suspects is None:
            if len(elements) < _LONG_LIST:
                return elements
            self._elements_asked += len(elements)
            if self._elements_asked < self._page_size / 2:
                return elements
            styled = self._may_be_styled(self._index.uncommon_in_page(self._root))
            self._suspects = with_ancestors(styled)
            self.has_nothing_struck = not any(
                map(Element.matches, styled, repeat(self.may_be_struck))
            )
        return list(filter(self._suspects.__contains__, elements)) if self._suspects else []

    def is_made_visible(self, element: Element) -> bool:
        """Return whether an element has `visibility: visible`, whatever its parent has."""
        return self._winning_values(element).get("visibility") == "visible"

    def may_set_font_size(self, element: Element) -> bool:
        """Return whether an element may have a font size of its own, whatever its parent has."""
        if element.attr("class") and self._links_sheets:
            # `font-size: 0` often only removes the spaces between children that have their own.
            return True
        return sets_font_size(self._winning_values(element))

    def striking_selector(self, element: Element) -> str | None:
        """Return the selector of a rule that strikes out an element, or None if no rule does."""
        rules = self._matching_rules(element)
        return next((rule.selector for rule in rules if rule.potential.is_struck), None)

    @cached_property
    def may_be_struck(self) -> str:
        """A CSS selector that matches each element of the page whose style strikes it out.

        It matches some other elements too, but is quick to run.
        """
        sheets = [SHEET_CACHE.sheet(css) for css in self._texts if may_strike(css)]
        keys = set(chain.from_iterable(sheet.striking_keys for sheet in sheets))
        if len(keys) > _MAX_KEYS_IN_SELECTOR:
            return ANY_ELEMENT
        return ",".join(["[style*=line-through i]", STRIKING_CLASSES, *map(selector_for, keys)])

    @cached_property
    def _texts(self) -> list[str]:
        """The text of each `style` element that applies to the page on a desktop screen."""
        return [
            style.text
            for style in self._root.select("style")
            if (style.attr("type") or "text/css").lower() == "text/css"
            and media.holds(style.attr("media") or "")
            and style.closest("template,noscript") is None
        ]

    @cached_property
    def _index(self) -> RuleIndex:
        return SHEET_CACHE.index(self._texts)

    @cached_property
    def _links_sheets(self) -> bool:
        return self._root.select_one("link[rel~=stylesheet i]") is not None

    @cached_property
    def _page_size(self) -> int:
        return int(cast(float, self._root.xpath("count(.//*)")))

    def _may_be_styled(self, elements: list[Any]) -> list[Element]:
        """Return the elements of a list whose style may not be `PLAIN`, some of them twice."""
        styled = self._index.styled_among(elements, self._names_around(elements))
        return [*_special_among(elements), *styled]

    def _names_around(self, elements: list[Any]) -> set[str]:
        """Return at least the classes and ids of some elements and their ancestors.

        The rules that need these names are added to the index.
        """
        if unseen := with_ancestors(elements, self._seen_elements):
            names = names_of_all(list(unseen))
            self._index.add_rules_for(names)
            self._seen_elements |= unseen
            self._seen_names |= names
        return self._seen_names

    def _compute(self, element: Element) -> Style:
        tag = element.tag
        effect = effect_on(tag)
        if not self._has_effect(element, effect):
            return PLAIN
        context = _NEVER_SHOWN_IN_CONTEXT.get(tag)
        if tag in _NEVER_SHOWN or (context and element.matches(context)):
            return _REMOVED
        if tag == "template":
            # A browser makes a shadow root of it, so no rule matches it.
            return Style(selects_children=True)
        style = style_from(self._winning_values(element))
        if tag == "select":
            return style._replace(selects_children=True)
        return style if effect(style) else PLAIN

    def _has_effect(self, element: Element, effect: Effect) -> bool:
        """Return whether anything gives an element an effect, which another rule may still undo."""
        if element.tag in _SPECIAL_TAGS or element.matches(_REMOVED_BY_DEFAULT):
            return True
        if (inline := element.attr("style")) and effect(read_attribute(inline)[1]):
            return True
        names = self._names_in_lineage(element)
        rules = self._index.with_effect(keys_of(element), effect)
        self._spend(len(rules))
        return any(self._matches(rule, element) for rule in rules if rule.names <= names)

    def _winning_values(self, element: Element) -> dict[str, str]:
        """Return the value of each property of an element, as the cascade decides it."""
        blocks = [rule.declarations for rule in self._matching_rules(element)]
        if inline := element.attr("style"):
            blocks.append(read_attribute(inline)[0])
        values = {"display": "none"} if element.matches(_REMOVED_BY_DEFAULT) else {}
        for normal, _ in blocks:
            values |= normal
        for _, important in blocks:
            values |= important
        return values

    def _matching_rules(self, element: Element) -> list[StyleRule]:
        """Return the rules that match an element, from the weakest to the strongest."""
        names = self._names_in_lineage(element)
        found = []
        for key in keys_of(element):
            rules = self._index.rules.get(key, ())
            self._spend(len(rules))
            matching = [
                (sheet, rule)
                for sheet, rule in rules
                if rule.names <= names and any(rule.declarations) and self._matches(rule, element)
            ]
            found += _without_stand_ins(matching) if len(matching) > 1 else matching
        return [rule for _, rule in sorted(found, key=_rank)]

    def _matches(self, rule: StyleRule, element: Element) -> bool:
        selector = rule.selector
        if not rule.is_valid:
            return False
        if not rule.looks_around:
            self._spend(len(selector))
            return element.matches(selector)
        # From each row of a table, such a selector would take quadratic time.
        if selector not in self._matches_in_page:
            self._spend(len(selector) * _STEPS_TO_SEARCH_PAGE)
            self._matches_in_page[selector] = set(self._root.select(selector))
        return element in self._matches_in_page[selector]

    def _names_in_lineage(self, element: Element) -> frozenset[str]:
        """Return the classes and ids of an element and of its ancestors, and index their rules."""
        known = self._lineage_names
        unknown, node = list[Node](), element
        while node not in known:
            unknown.append(node)
            node = node.parent  # type: ignore[assignment]
        names = known[node]
        for inner in reversed(unknown):
            own = names_of(inner.attr("class"), inner.attr("id")) if type(inner) is Element else []
            if not names.issuperset(own):
                names = names.union(own)
                self._spend(len(names))
                self._index.add_rules_for(own)
            known[inner] = names
        return names

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS + _MAX_STEPS_PER_ELEMENT * len(self._lineage_names):
            raise too_many_rules()


def _rank(numbered: tuple[int, StyleRule]) -> tuple[object, ...]:
    """Return the place in the cascade of a rule, given with the number of its sheet."""
    sheet, rule = numbered
    return rule.layer, rule.specificity, sheet, rule.position, rule.selector


def _without_stand_ins(rules: list[tuple[int, StyleRule]]) -> list[tuple[int, StyleRule]]:
    """Return the rules of one key, without the built-in ones if a layer of the page defines it.

    Tailwind 4 has its classes in a layer, so their built-in copies would win over all of them.
    """
    layered = (rule for _, rule in rules if rule.layer != UNLAYERED)
    if any(rule.selector == selector_for(rule.key) for rule in layered):
        return [(sheet, rule) for sheet, rule in rules if sheet != BUILT_IN_SHEET]
    return rules


def _special_among(elements: list[Any]) -> list[Element]:
    """Return the elements of a list that a browser may hide or arrange with no rule of the page."""
    has_special_tag = map(_SPECIAL_TAGS.__contains__, map(attrgetter("tag"), elements))
    return [*compress(elements, has_special_tag), *_removed_by_default(elements)]
