"""Proposing rules for the elements that a user clicks on in the studio."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.datatypes import type_keys_for
from html2rdf.authoring.learning.doubts import BY_POSITION
from html2rdf.authoring.learning.finders import (
    Evidence,
    RatedFinder,
    best_finders,
    goes_by_position,
)
from html2rdf.authoring.learning.names import predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline, to_words
from html2rdf.authoring.learning.records import record_score, repeats_on_a_page
from html2rdf.authoring.learning.tables import heading_of
from html2rdf.authoring.learning.trial import texts_as_records, try_rules
from html2rdf.authoring.learning.weights import RecordScore
from html2rdf.dom import Element, Node, Tree

_MAX_RULES = 3
_MAX_CLICKS_SEARCHED_FROM = 3
_LONGEST_DATA_PHRASE = 80
_SHORTEST_DATA_PHRASE = 4

_ElementsByArea = dict[Area, list[Element]]


class PointedRule(NamedTuple):
    """A rule that is proposed for clicked elements, with the elements that it finds."""

    keys: Keys
    """The rule keys that find the elements. It is empty if the element is the record itself."""
    matches: list[Element]
    """All the elements that the rule finds in the page, over all of the page's records."""
    doubt: str
    """A warning that the rule may fail on other pages, or "" if there is none."""


class Pointer:
    """Proposes rules, predicates and datatypes for the elements that a user clicks on in one page.

    `others` are more pages of the same site, which help to tell the site's template from data.
    """

    def __init__(self, tree: Tree, others: Sequence[Tree] = ()) -> None:
        self._tree = tree
        self.others = [Area(other.root, other) for other in others]

    def rules_for(
        self,
        homes: Sequence[Node],
        wanted: Sequence[Element],
        unwanted: Sequence[Element] = (),
        *,
        alike: bool,
        rows: bool = False,
    ) -> list[PointedRule]:
        """Return rules that find all `wanted` elements and no `unwanted` one, the best first.

        The rules are applied to each of `homes`: the page's root, or some records (table rows, if
        `rows` is true). With `alike`, a rule also finds all similar elements. Without it, a rule
        finds only the wanted elements, and their counterparts in the other records.
        """
        areas = {home: Area(home, self._tree) for home in homes}
        clicked = _clicks_by_area(areas, wanted, unwanted)
        if not wanted or sum(map(len, clicked.values())) < len(wanted):
            return []
        shown = clicked
        if alike:
            shown = {a: self._with_similar(found, unwanted, a) for a, found in clicked.items()}
        required = set(wanted)

        def accepts(found: set[Node]) -> bool:
            if alike:
                return required <= found and found.isdisjoint(unwanted)
            return required == found

        if self._tree.root in areas:
            others = self.others
        else:
            others = [area for area in areas.values() if area not in clicked]
        evidence = Evidence(
            {area: [[element] for element in elements] for area, elements in shown.items()},
            others,
            accepts,
            own_words=_data_phrases(wanted),
            in_rows=rows,
        )
        finders = _single_finders(clicked, evidence) or _selector_list(clicked, shown, evidence)
        return [self._apply(finder.keys, list(areas.values())) for finder in finders]

    def rule_with(self, keys: Keys, homes: Sequence[Node]) -> PointedRule:
        """Return the rule that has the given keys, with the elements that it finds in `homes`."""
        return self._apply(keys, [Area(home, self._tree) for home in homes])

    def similar_to(self, element: Element) -> list[Element]:
        """Return an element and all those of the page with the same tag, main class and place."""
        return self._with_similar([element], [], Area(self._tree.root, self._tree))

    def name_for(self, element: Element, attribute: str | None, home: Node) -> str:
        """Propose a predicate for an element's text or `attribute`, in the record `home`."""
        area = Area(home, self._tree)
        if getattr(home, "tag", "") == "tr" and (column := heading_of(element, area)):
            heading, _ = column
            suffix = {"href": " page", "src": " image"}.get(attribute or "", "")
            return predicate_for(heading.words + suffix)
        return predicate_of(element, area, attribute)

    def type_for(self, name: str, keys: Keys, texts: Sequence[str]) -> Keys:
        """Return the type keys to add to a rule that produces `texts`, or {} if no type fits."""
        return type_keys_for(name, keys, texts, self._tree)

    def misfits(self, type_keys: Keys, texts: Sequence[str]) -> list[str]:
        """Return the distinct texts that give no value under type keys such as `{"as": "date"}`."""
        distinct = list(dict.fromkeys(texts))
        records = texts_as_records(distinct, None, self._tree)
        [result] = try_rules([{"select": "p", **type_keys}], records)
        return [text for text, values in zip(distinct, result.rows, strict=True) if not values]

    def record_around(self, element: Element) -> Element | None:
        """Return the nearest repeated record, such as a product card, at or above an element."""
        for node in (element, *element.ancestors):
            group = self.outline.kind_of.get(node, [])
            if (
                type(node) is Element
                and repeats_on_a_page(group)
                and record_score(group, self.outline) > RecordScore.MIN_PICKED
            ):
                return node
        return None

    @cached_property
    def outline(self) -> Outline:
        """The index of the page's elements."""
        return Outline([self._tree])

    def _with_similar(
        self, elements: Sequence[Element], unwanted: Sequence[Element], home: Area
    ) -> list[Element]:
        """Return some elements and all similar ones in a page or record, except the `unwanted`."""
        is_page = home.node is self._tree.root
        outline = self.outline if is_page else Outline([Tree(home.node, self._tree.iri)])
        similar = [node for element in elements for node, _ in outline.kind_of.get(element, [])]
        distinct = dict.fromkeys([*elements, *similar])
        return [node for node in distinct if isinstance(node, Element) and node not in unwanted]

    def _apply(self, keys: Keys, areas: Sequence[Area]) -> PointedRule:
        nodes = (node for area in areas for node in area.original_nodes(area.found(keys), keys))
        holders = dict.fromkeys(n if isinstance(n, Element) else n.parent for n in nodes)
        doubt = BY_POSITION if goes_by_position(keys) else ""
        return PointedRule(keys, [node for node in holders if isinstance(node, Element)], doubt)


def _clicks_by_area(
    areas: dict[Node, Area], wanted: Sequence[Element], unwanted: Sequence[Element]
) -> _ElementsByArea:
    """Group the wanted elements by their record. A record with only unwanted elements gets []."""
    clicked: _ElementsByArea = {}
    for element in (*wanted, *unwanted):
        home = next((areas[node] for node in (element, *element.ancestors) if node in areas), None)
        if home is not None:
            elements = clicked.setdefault(home, [])
            if element in wanted:
                elements.append(element)
    return clicked


def _data_phrases(elements: Sequence[Element]) -> list[str]:
    """Return the first words of each element's text, which a selector should not depend on."""
    phrases = (to_words(element.text[:_LONGEST_DATA_PHRASE]) for element in elements)
    return [phrase for phrase in phrases if len(phrase) >= _SHORTEST_DATA_PHRASE]


def _single_finders(clicked: _ElementsByArea, evidence: Evidence) -> list[RatedFinder]:
    """Return the best ways to find all clicked elements with one selector, label or column."""
    clicks = [(element, home) for home, elements in clicked.items() for element in elements]
    finders = [
        finder
        for element, home in clicks[:_MAX_CLICKS_SEARCHED_FROM]
        for finder in best_finders(element, home, evidence, _MAX_RULES)
    ]
    finders.sort(key=lambda finder: finder.cost)
    distinct = {repr(finder.keys): finder for finder in finders}
    return list(distinct.values())[:_MAX_RULES]


def _selector_list(
    clicked: _ElementsByArea, shown: _ElementsByArea, evidence: Evidence
) -> list[RatedFinder]:
    """Return a rule with a list of selectors, like `h1, .price`, that finds all clicked elements.

    The rule finds nothing outside `shown`. The result is [] if there is no such rule.
    """
    allowed: set[Node] = {element for elements in shown.values() for element in elements}
    selectors: list[str] = []
    for home, elements in clicked.items():
        for element in elements:
            if any(element in home.find(selector) for selector in selectors):
                continue
            selector = _selector_within(allowed, element, home, evidence)
            if selector is None:
                return []
            selectors.append(selector)
    return [RatedFinder(0, {"select": ", ".join(selectors)})]


def _selector_within(
    allowed: set[Node], element: Element, home: Area, evidence: Evidence
) -> str | None:
    """Return the best selector that matches an element and only `allowed` nodes, or None."""
    alone = replace(evidence, for_records=True)
    alone.accepts = lambda found: element in found and found <= allowed
    finders = best_finders(element, home, alone)
    return finders[0].keys.get("select") if finders else None
