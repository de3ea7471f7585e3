"""Proposing many rules for a field, each with a cost that says how plausible it is."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.cuts import cuts
from html2rdf.authoring.learning.data_spots import spots_in_json_ld, spots_in_scripts
from html2rdf.authoring.learning.datatypes import is_money
from html2rdf.authoring.learning.finders import Evidence, Finder, best_finders
from html2rdf.authoring.learning.marks import tag_of
from html2rdf.authoring.learning.names import words_like
from html2rdf.authoring.learning.occurrences import FINDER_WEIGHT, Occurrence, occurrences_in_markup
from html2rdf.authoring.learning.outline import spaced
from html2rdf.authoring.learning.records import is_listed, slot_of
from html2rdf.authoring.learning.surroundings import cost_by_words, speaks_of
from html2rdf.authoring.learning.wanted import Wanted
from html2rdf.dom import Element, Node
from html2rdf.dom.drawn import is_hidden

_SPOTS_WEIGHED = 40
_SPOTS_TRIED = 9
_CUTS_TRIED = 4
_NEVER_CUT = {"as", "locale", "format", "lang", "when"}


@dataclass
class FieldExamples:
    """What is known of one field."""

    name: str
    shown: dict[Area, list[Wanted]]
    """The values that some areas should give."""
    records: Records
    """All the areas."""
    kept: Keys | None = None
    """The clean and type keys, if the rule has its own and only its finding is to be learnt."""
    own_words: Collection[str] = ()
    """Words of this page's data, which a rule should not hold."""
    located: dict[tuple[Area, str], list[Occurrence]] = field(default_factory=dict)

    @cached_property
    def others(self) -> list[Area]:
        return [area for area in self.records.areas if area not in self.shown]

    @cached_property
    def stems(self) -> list[str]:
        return words_like(self.name)

    def spots(self, value: Wanted, area: Area) -> list[Occurrence]:
        """The places that hold a value, the likeliest first."""
        if (area, value.text) not in self.located:
            spots = occurrences_in_markup(value, area) + spots_in_json_ld(value, area)
            spots = self._weighed(spots, area)
            if not spots or spots[0].cost > 2:
                spots += self._weighed(list(spots_in_scripts(value, area)), area)
            self.located[area, value.text] = sorted(spots, key=lambda spot: spot.cost)
        return self.located[area, value.text]

    def _weighed(self, spots: list[Occurrence], area: Area) -> list[Occurrence]:
        spots.sort(key=lambda spot: spot.cost)
        likely = [
            s._replace(cost=s.cost + cost_by_words(s, area, self.name))
            for s in spots[:_SPOTS_WEIGHED]
        ]
        rest = [spot._replace(cost=spot.cost + 2) for spot in spots[_SPOTS_WEIGHED:]]
        return sorted(likely + rest, key=lambda spot: spot.cost)

    def is_named(self, names: Sequence[str]) -> bool:
        return speaks_of(self.name, names)


class Candidate(NamedTuple):
    cost: float
    keys: Keys
    spot: Occurrence
    widens: bool = False
    """It is meant to give more than was shown: all of a list, for one of its members."""


def candidates_for(lesson: FieldExamples) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    good: list[float] = []
    for spot, home in _seeds(lesson):
        # Once a few places have rules that do well, a much less likely one is not worth a search.
        if len(good) > 1 and spot.cost > sorted(good)[1] + 1 and not spot.is_found:
            continue
        several, finders = len(lesson.shown[home]) > 1, list(_finders(spot, home, lesson))
        if finders and not spot.is_found and spot.is_whole:
            good.append(spot.cost + finders[0][0].cost * FINDER_WEIGHT)
        for finder, widens in finders:
            for extra, rest in _endings(spot, lesson, several=several):
                keys = finder.keys | spot.reading | rest
                # Another example is no label, though it may stand before this one.
                if spaced(keys.get("label", "")) in lesson.own_words:
                    continue
                if _would_be_hidden(keys, spot.element):
                    keys["text"] = "all"
                cost = spot.cost + (finder.cost - finder.penalty) * FINDER_WEIGHT + extra
                if repr(keys) not in found or cost < found[repr(keys)].cost:
                    found[repr(keys)] = Candidate(cost, keys, spot, widens)
    return sorted(found.values(), key=lambda candidate: candidate.cost)


def _would_be_hidden(keys: Keys, element: Element) -> bool:
    """A cell gives only its visible text, but an example may be from a tab that is closed."""
    is_plain_cell = keys.keys() & {"label", "column"} and not keys.keys() & {"text", "attribute"}
    return bool(is_plain_cell) and any(map(is_hidden, (element, *element.ancestors)))


def _seeds(lesson: FieldExamples) -> list[tuple[Occurrence, Area]]:
    """The spots to start from. Those whose like holds the other values too come first."""
    located = [(area, lesson.spots(v, area)) for area, some in lesson.shown.items() for v in some]
    if lesson.kept is not None and not lesson.kept.keys() - _NEVER_CUT:
        located = [(area, [s for s in spots if s.is_whole]) for area, spots in located]
    located = [(area, spots) for area, spots in located if spots]
    support = Counter(kind for _, spots in located for kind in set(map(_kind_of, spots)))
    seeds: dict[object, list[tuple[float, Occurrence, Area]]] = {}
    for area, spots in located:
        for spot in spots:
            alike = seeds.setdefault(kind := _kind_of(spot), [])
            if len(alike) < (2 if len(located) > 1 else 3):
                rarity = 6 * (1 - support[kind] / len(located)) + 0.7 * len(alike)
                alike.append((spot.cost + rarity, spot, area))
    ranked = sorted((seed for some in seeds.values() for seed in some), key=lambda seed: seed[0])
    ranked = [seed for seed in ranked if seed[0] < ranked[0][0] + 6]
    # A place that needs no search costs little to try.
    ready = [(spot, area) for _, spot, area in ranked if spot.is_found]
    rest = [(spot, area) for _, spot, area in ranked if not spot.is_found]
    return ready[: _SPOTS_TRIED * 2] + rest[:_SPOTS_TRIED]


def _kind_of(spot: Occurrence) -> object:
    if spot.is_found:
        return repr(spot.reading)
    return repr(spot.reading), spot.line is None, slot_of(spot.element, None)


def _finders(spot: Occurrence, home: Area, lesson: FieldExamples) -> Iterator[tuple[Finder, bool]]:
    if spot.is_found:
        is_proven = len(lesson.records.areas) > 1 or lesson.is_named(
            [spot.reading.get("label", "")]
        )
        yield Finder(0 if is_proven else spot.if_unproven, {}), False
        return
    shown = {
        area: [_holders(lesson.spots(value, area), spot) for value in values]
        for area, values in lesson.shown.items()
    }
    evidence = Evidence(
        shown, lesson.others, own_words=lesson.own_words, stems=lesson.stems, patience=40
    )
    evidence.in_rows, evidence.in_lines = "rows" in lesson.records.keys, spot.line is not None
    finders = best_finders(spot.element, home, evidence, 3)
    yield from ((finder, False) for finder in finders)
    if len(shown[home]) > 1 and (not finders or finders[0].cost > 3):
        # The values may be in places that have nothing in common.
        alone = replace(evidence, shown={home: [[spot.line or spot.element]]})
        yield from ((f, False) for f in best_finders(spot.element, home, alone))
    is_plural = re.search("[^s]s$", lesson.name) is not None
    may_widen = lesson.kept is None and (is_plural or lesson.records.keys) and not spot.line
    if may_widen and len(peers := _peers(spot.element, home)) > len(shown[home]):
        whole = replace(evidence, shown={home: [[peer] for peer in peers]})
        yield from ((finder, True) for finder in best_finders(spot.element, home, whole))


def _holders(spots: Sequence[Occurrence], like: Occurrence) -> set[Node]:
    return {
        spot.line or spot.element
        for spot in spots
        if spot.reading == like.reading and (spot.line is None) == (like.line is None)
    }


def _peers(element: Element, home: Area) -> list[Element]:
    """The members of the list that an element is in, unless labels tell them apart."""
    item = element.parent if getattr(element.parent, "tag", "") == "li" else element
    if home.node in (element, item) or not is_listed(element) or item is None or not item.parent:
        return []
    slot = slot_of(element, home.node)
    peers = [e for e in item.parent.select(tag_of(element)) if slot_of(e, home.node) == slot]
    return [] if any(":" in peer.text for peer in peers) else peers


def _endings(spot: Occurrence, lesson: FieldExamples, *, several: bool) -> list[tuple[float, Keys]]:
    """The clean and type keys to try."""
    if lesson.kept is not None:
        return _kept_endings(spot, lesson.kept)
    typed = spot.typed
    # Another value may have a fraction where the example has none.
    if typed.get("as") == "integer" and is_money(lesson.name):
        typed = typed | {"as": "decimal"}
    return [(cost, cut | typed) for cost, cut in cuts(spot, several=several)[:_CUTS_TRIED]]


def _kept_endings(spot: Occurrence, kept: Keys) -> list[tuple[float, Keys]]:
    """A rule's own way of reading a text stays, if the value is still a text and it helps."""
    rest = {key: value for key, value in kept.items() if key not in ("text", "exclude")}
    reads_otherwise = spot.reading.keys() & {"attribute", "json", "text"}
    if spot.reading.get("match") not in (None, kept.get("match")) or (
        reads_otherwise and "html" in kept
    ):
        return []
    return [(0, rest)] if reads_otherwise or rest == kept else [(0, kept), (0.5, rest)]
