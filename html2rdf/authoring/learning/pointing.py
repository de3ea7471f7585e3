"""Rules for elements that somebody pointed at."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.datatypes import type_of
from html2rdf.authoring.learning.doubts import BY_POSITION
from html2rdf.authoring.learning.finders import Evidence, Finder, best_finders, goes_by_position
from html2rdf.authoring.learning.names import predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline, spaced
from html2rdf.authoring.learning.records import repeats, weight_of
from html2rdf.authoring.learning.tables import heading_of
from html2rdf.dom import Element, Node, Tree

_MOST_RULES = 3


class Pointed(NamedTuple):
    keys: Keys
    """The find and pick keys. There are none for a home itself."""
    matches: list[Element]
    """What they find from all the homes."""
    doubt: str


class Pointer:
    """For one page. `others` are more pages of its site, which tell the template from data."""

    def __init__(self, tree: Tree, others: Sequence[Tree] = ()) -> None:
        self._tree = tree
        self._others = [Area(other.root, other) for other in others]

    def rules_for(
        self,
        homes: Sequence[Node],
        wanted: Sequence[Element],
        unwanted: Sequence[Element] = (),
        *,
        alike: bool,
        rows: bool = False,
    ) -> list[Pointed]:
        """Keys that find all of `wanted` and none of `unwanted`, the best first.

        `homes` is the page's root, or the records of a rule; with `rows`, those of a table.
        With `alike` the keys find all like them too, and else only their like in the other homes.
        """
        areas = {home: Area(home, self._tree) for home in homes}
        clicked: dict[Area, list[Element]] = {}
        for element in (*wanted, *unwanted):
            home = next((areas[n] for n in (element, *element.ancestors) if n in areas), None)
            if home is not None:
                clicked.setdefault(home, []).extend([element] * (element in wanted))
        if sum(map(len, clicked.values())) < len(wanted) or not wanted:
            return []
        others = [area for area in areas.values() if area not in clicked]
        shown = {
            home: self._like(some, unwanted, home) if alike else some
            for home, some in clicked.items()
        }
        musts, is_page = set(wanted), self._tree.root in areas
        evidence = Evidence(
            {home: [[element] for element in some] for home, some in shown.items()},
            self._others if is_page else others,
            lambda found: (
                musts <= found and found.isdisjoint(unwanted) if alike else musts == found
            ),
            own_words=[words for e in wanted if len(words := spaced(e.text[:80])) > 3],
            in_rows=rows,
        )
        finders = _from_each(clicked, evidence) or _joined(clicked, shown, evidence)
        return [self._found(finder.keys, list(areas.values())) for finder in finders]

    def name_for(self, element: Element, attribute: str | None, home: Node) -> str:
        area = Area(home, self._tree)
        if getattr(home, "tag", "") == "tr" and (under := heading_of(element, area)):
            part = {"href": " page", "src": " image"}.get(attribute or "", "")
            return predicate_for(under[0].words + part)
        return predicate_of(element, area, attribute)

    def type_for(self, name: str, keys: Keys, texts: Sequence[str]) -> Keys:
        """The type keys to add to a rule that gives these texts: none, unless all of them fit."""
        return type_of(name, keys, texts, self._tree)

    def record_around(self, element: Element) -> Element | None:
        """The repeated record that an element is, or stands in."""
        for node in (element, *element.ancestors):
            kind = self._outline.kind_of.get(node, [])
            if type(node) is Element and repeats(kind) and weight_of(kind, self._outline) > 1:
                return node
        return None

    @cached_property
    def _outline(self) -> Outline:
        return Outline([self._tree])

    def _like(
        self, some: Sequence[Element], unwanted: Sequence[Element], home: Area
    ) -> list[Element]:
        is_page = home.node is self._tree.root
        outline = self._outline if is_page else Outline([Tree(home.node, self._tree.iri)])
        kin = [node for e in some for node, _ in outline.kind_of.get(e, [])]
        like = dict.fromkeys([*some, *kin])
        return [e for e in like if isinstance(e, Element) and e not in unwanted]

    def _found(self, keys: Keys, areas: Sequence[Area]) -> Pointed:
        nodes = (node for area in areas for node in area.meant_by(area.found(keys), keys))
        matches = [n if isinstance(n, Element) else n.parent for n in nodes]
        doubt = BY_POSITION if goes_by_position(keys) else ""
        return Pointed(keys, [e for e in dict.fromkeys(matches) if isinstance(e, Element)], doubt)


def _from_each(clicked: dict[Area, list[Element]], evidence: Evidence) -> list[Finder]:
    seeds = [(element, home) for home, some in clicked.items() for element in some][:3]
    finders = [f for seed in seeds for f in best_finders(*seed, evidence, _MOST_RULES)]
    distinct = {repr(finder.keys): finder for finder in sorted(finders, key=lambda f: f.cost)}
    return list(distinct.values())[:_MOST_RULES]


def _joined(
    clicked: dict[Area, list[Element]],
    shown: dict[Area, list[Element]],
    evidence: Evidence,
) -> list[Finder]:
    """A list of selectors, for elements that no one selector finds."""
    selectors: list[str] = []
    for home, some in clicked.items():
        for element in some:
            if any(element in home.find(selector) for selector in selectors):
                continue
            allowed = {e for like in shown.values() for e in like}
            alone = replace(evidence, for_records=True)
            alone.accepts = lambda found, e=element, a=allowed: e in found and found <= a  # type: ignore[misc]
            finders = best_finders(element, home, alone)
            if not finders or "select" not in finders[0].keys:
                return []
            selectors.append(finders[0].keys["select"])
    return [Finder(0, {"select": ", ".join(selectors)})]
