"""Finds the style rules that match an element of a page, and the declarations that win."""

from functools import cached_property
from itertools import chain, filterfalse, repeat
from sys import intern
from typing import Any, cast

from turbohtml import Element, Node

from html2rdf.dom.styles import media
from html2rdf.dom.styles.frameworks import STRIKING_CLASSES
from html2rdf.dom.styles.index import (
    BUILT_IN_SHEET,
    SHEET_CACHE,
    STYLED_BY_ATTRIBUTE,
    Lineage,
    RuleIndex,
    effect_on,
    with_ancestors,
)
from html2rdf.dom.styles.properties import (
    PLAIN,
    Style,
    hides,
    may_strike,
    read_attribute,
    sets_font_size,
    style_from,
)
from html2rdf.dom.styles.sheets import UNLAYERED, StyleRule, too_many_rules
from html2rdf.dom.styles.subjects import ANY_ELEMENT, names_of, selector_for

_LONG_LIST = 100
"""Only lists of at least this many elements can lead to a search of the whole page."""
_SHARE_READ_BEFORE_SEARCH = 1 / 32
"""Once this share of a page's elements has been read in long lists, the whole page is searched."""
_MAX_SHARE_STYLED = 1 / 8
"""If more than this share of the elements may have a style, that search is of no use."""
_LONGEST_TEST = 5000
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
_SPECIAL_TAGS = _NEVER_SHOWN.union(_NEVER_SHOWN_IN_CONTEXT, ["select", "dialog"])
_REMOVED = Style(is_removed=True)
_NEVER_HIDDEN = ("html", "body")
_ENTRIES_PER_LINEAGE = 10


class PageStyles:
    """The styles of one page. Each element's style is computed when it is first asked for."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._styles: dict[Element, Style] = {}
        self._lineages: dict[Node | None, Lineage] = {}
        """The lineage of each element that has been visited, as have its ancestors."""
        self._candidates: set[Node] = set()
        """The visited elements whose style may not be `PLAIN`."""
        self._hiders: dict[Node | None, Element] = {}
        """For each visited element that may be hidden, the outermost element whose style hides."""
        self._matches_in_page: dict[str, set[Element]] = {}
        self._suspects: set[Node] | None = None
        self._steps = 0
        self._elements_asked = 0
        self._is_searched = False
        self.has_nothing_struck = False
        """True once a search of the whole page has shown that no style strikes out any text."""

    def style_of(self, element: Element) -> Style:
        """Return how an element is drawn. Raise PageError if the page's styles exceed a limit."""
        if element not in self._lineages:
            self._visit([element])
        if element not in self._candidates:
            return PLAIN
        if (style := self._styles.get(element)) is None:
            style = self._styles[element] = self._compute(element)
        return style

    def styles_among(self, elements: list[Any]) -> dict[Element, Style]:
        """Return the style of each element of a list whose style is not `PLAIN`, in order."""
        self._visit(elements := self.narrow(elements))
        candidates = list(filter(self._candidates.__contains__, elements))
        styles = zip(candidates, map(self.style_of, candidates), strict=True)
        return {element: style for element, style in styles if style is not PLAIN}

    def hidden_among(self, elements: list[Any]) -> list[Element]:
        """Return the elements of a list that have a style that hides, or an ancestor with one.

        The styles of `html` and `body` do not count.
        """
        if self._suspects is None:
            self._visit(elements)
        return list(filter(self._hiders.__contains__, elements)) if self._hiders else []

    def hider_of(self, element: Element) -> Element | None:
        """Return the outermost of an element and its ancestors that has a style that hides."""
        if self._suspects is None and element not in self._lineages:
            self._visit([element])
        return self._hiders.get(element)

    def narrow(self, elements: list[Any]) -> list[Any]:
        """Return a list without some elements that have no style, nor any descendant with one.

        The whole page is searched once for such elements, but only if much of it is being read.
        """
        if not self._is_searched and len(elements) >= _LONG_LIST:
            self._elements_asked += len(elements)
            if self._elements_asked >= self._page_size * _SHARE_READ_BEFORE_SEARCH:
                self._search_page()
        if self._suspects is None:
            return elements
        return list(filter(self._suspects.__contains__, elements)) if self._suspects else []

    def _search_page(self) -> None:
        """Find all the elements that may have a style, unless there are many."""
        self._is_searched = True
        uncommon = self._index.uncommon_in_page(self._root, self._page_size * _MAX_SHARE_STYLED)
        if uncommon is None:
            return
        self._visit(uncommon)
        styled = list(filter(self._candidates.__contains__, uncommon))
        self._suspects = with_ancestors(styled)
        self.has_nothing_struck = not any(map(Element.matches, styled, repeat(self.may_be_struck)))
        for hider in set(self._hiders.values()):
            self._hiders.update(dict.fromkeys(hider.select("*"), hider))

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

    def _visit(self, elements: list[Any]) -> None:
        """Find the lineage of some elements and their ancestors, and whether they may be hidden."""
        # This is one loop with few calls, since it runs for every element that is read.
        lineages, hiders = self._lineages, self._hiders
        for node in filterfalse(lineages.__contains__, elements):
            path, parent = [node], node.parent
            while (lineage := lineages.get(parent)) is None:
                if type(parent) is not Element:
                    lineage = self._index.top
                    break
                path.append(parent)
                parent = parent.parent
            hider, ids = hiders.get(parent), self._index.ids
            for element in reversed(path):
                name = element.attr("id") if ids else None
                step = element.tag, element.attr("class"), name if name in ids else None
                lineage = lineage.children.get(step) or self._new_lineage(lineage, step, element)
                lineages[element] = lineage
                if element.matches(lineage.test):
                    self._candidates.add(element)
                    if hider is None and self._hides(element, lineage):
                        hider = element
                if hider is not None:
                    hiders[element] = hider

    def _hides(self, element: Element, lineage: Lineage) -> bool:
        if not (lineage.may_hide or element.matches(STYLED_BY_ATTRIBUTE)):
            return False
        return hides(self.style_of(element)) and element.tag not in _NEVER_HIDDEN

    def _new_lineage(
        self, parent: Lineage, step: tuple[str, str | None, str | None], element: Element
    ) -> Lineage:
        """Return the lineage of the first element that has a tag, `class` and `id` in a parent."""
        tag, own, names = step[0], names_of(*step[1:]), parent.names
        if not names.issuperset(own):
            names = names.union(own)
            self._spend(len(names))
            self._index.add_rules_for(own)
        SHEET_CACHE.count_entries(_ENTRIES_PER_LINEAGE + len(names) // 4)
        lineage = Lineage([ANY_ELEMENT, tag.lower(), *own], names)
        if rules := self._index.with_effect(lineage.keys, effect_on(tag)):
            self._spend(len(rules))
            lineage.suspects = [r for r in rules if r.names <= names and self._fits(r, element)]
        if tag in _SPECIAL_TAGS:
            lineage.test, lineage.may_hide = ANY_ELEMENT, True
        elif lineage.suspects:
            lineage.test = _test_for(lineage.suspects)
            lineage.may_hide = any(hides(rule.potential) for rule in lineage.suspects)
            SHEET_CACHE.count_entries(len(lineage.suspects))
        parent.children[step] = lineage
        return lineage

    def _fits(self, rule: StyleRule, element: Element) -> bool:
        """Return whether a rule may match the elements that have the lineage of one element."""
        return self._matches(rule, element) if rule.needs_only_keys else rule.is_valid

    def _compute(self, element: Element) -> Style:
        tag, lineage = element.tag, self._lineages[element]
        effect, inline = effect_on(tag), element.attr("style")
        is_removed = element.matches(_REMOVED_BY_DEFAULT)
        if tag in _SPECIAL_TAGS:
            context = _NEVER_SHOWN_IN_CONTEXT.get(tag)
            if tag in _NEVER_SHOWN or (context and element.matches(context)):
                return _REMOVED
            if tag == "template":
                # A browser makes a shadow root of it, so no rule matches it.
                return Style(selects_children=True)
        elif not (is_removed or (inline and effect(read_attribute(inline)[1]))):
            for rule in lineage.suspects:
                if rule.needs_only_keys or self._matches(rule, element):
                    break
            else:
                return PLAIN
        key = inline, is_removed, *self._unranked_rules(element)
        if (style := lineage.styles.get(key)) is None:
            style = style_from(self._winning_values(element))
            if tag == "select":
                style = style._replace(selects_children=True)
            style = lineage.styles[key] = style if effect(style) else PLAIN
            SHEET_CACHE.count_entries(len(key) + len(inline or "") // 10)
        return style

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
        found = self._unranked_rules(element)
        if any(rule.layer != UNLAYERED for _, rule in found):
            found = _without_stand_ins(found)
        return [rule for _, rule in sorted(found, key=_rank)]

    def _unranked_rules(self, element: Element) -> list[tuple[int, StyleRule]]:
        """Return the rules that match an element, each with the number of its sheet."""
        if element not in self._lineages:
            self._visit([element])
        lineage = self._lineages[element]
        if lineage.rules is None:
            rules = [each for key in lineage.keys for each in self._index.rules.get(key, ())]
            self._spend(len(rules))
            lineage.rules = [
                (sheet, rule)
                for sheet, rule in rules
                if rule.names <= lineage.names and any(rule.declarations)
                if self._fits(rule, element)
            ]
            SHEET_CACHE.count_entries(len(lineage.rules))
        return [
            each
            for each in lineage.rules
            if each[1].needs_only_keys or self._matches(each[1], element)
        ]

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

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS + _MAX_STEPS_PER_ELEMENT * len(self._lineages):
            raise too_many_rules()


def _test_for(rules: list[StyleRule]) -> str:
    """Return a quick selector for at least the elements that an attribute or some rules style."""
    if any(rule.needs_only_keys or rule.looks_around for rule in rules):
        return ANY_ELEMENT
    test = ",".join([STYLED_BY_ATTRIBUTE, *(rule.selector for rule in rules)])
    return intern(test) if len(test) <= _LONGEST_TEST else ANY_ELEMENT


def _rank(numbered: tuple[int, StyleRule]) -> tuple[object, ...]:
    """Return the place in the cascade of a rule, given with the number of its sheet."""
    sheet, rule = numbered
    return rule.layer, rule.specificity, sheet, rule.position, rule.selector


def _without_stand_ins(rules: list[tuple[int, StyleRule]]) -> list[tuple[int, StyleRule]]:
    """Return some rules without the built-in ones for a key that a layer of the page defines.

    Tailwind 4 has its classes in a layer, so their built-in copies would win over all of them.
    """
    layered = (rule for _, rule in rules if rule.layer != UNLAYERED)
    defined = {rule.key for rule in layered if rule.selector == selector_for(rule.key)}
    return [(n, rule) for n, rule in rules if n != BUILT_IN_SHEET or rule.key not in defined]
