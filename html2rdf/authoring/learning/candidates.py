"""Proposing many rules for a field, each with a cost that says how implausible it is."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.cuts import cuts_for, with_any_dash
from html2rdf.authoring.learning.data_occurrences import (
    occurrences_in_json_ld,
    occurrences_in_scripts,
)
from html2rdf.authoring.learning.datatypes import TYPE_KEYS, is_money_field
from html2rdf.authoring.learning.element_selectors import tag_of
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.finders import Evidence, RatedFinder, best_finders
from html2rdf.authoring.learning.names import stems_of
from html2rdf.authoring.learning.occurrences import Occurrence, occurrences_in_markup
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.records import is_listed, slot_of
from html2rdf.authoring.learning.surroundings import context_cost, mentions_field
from html2rdf.authoring.learning.weights import CandidateCost, ContextCost, CutCost, OccurrenceCost
from html2rdf.dom import Element, Node
from html2rdf.dom.visibility import is_hidden

_MAX_CONTEXTS_EXAMINED = 40
_MAX_SEEDS_WITH_SEARCH = 9
_MAX_SEEDS_WITHOUT_SEARCH = 18
_MAX_SIMILAR_SEEDS = 2
_MAX_SIMILAR_SEEDS_FOR_ONE_VALUE = 3
_MAX_FINDERS_TRIED = 40
_MAX_FINDERS_KEPT = 3
_MAX_CUTS = 4
_MAX_CUTS_IN_RECORDS = 8
_KEYS_THAT_DO_NOT_CUT = {*TYPE_KEYS, "lang", "when"}
_by_cost = attrgetter("cost")


@dataclass
class FieldExamples:
    """The example values of one field, such as `price`, and the pages to learn its rule from."""

    name: str
    shown: dict[Area, list[ExampleValue]]
    """The example values that the rule must produce, for each page or record that has some."""
    records: Records
    """All the pages or records that the rule will run on, with or without examples."""
    kept: Keys | None = None
    """The cleaning and type keys of an existing rule, which the new rule must keep.

    It is None when the whole rule is to be learnt, and not only how it finds its element.
    """
    own_words: Collection[str] = ()
    """Phrases from the example values. They differ from page to page, so a rule avoids them."""
    located: dict[tuple[Area, str], list[Occurrence]] = field(default_factory=dict)
    """A cache of where each value occurs, by the page or record and the value's text."""

    @cached_property
    def others(self) -> list[Area]:
        """The pages or records that have no example values."""
        return [area for area in self.records.areas if area not in self.shown]

    @cached_property
    def stems(self) -> list[str]:
        """The word stems that markup may use for this field: `phone` and `tel` for `telephone`."""
        return stems_of(self.name)

    @cached_property
    def has_mixed_dashes(self) -> bool:
        """Whether the records use several kinds of dash between words, as typed lists often do."""
        text = " ".join(area.node.text for area in self.records.areas)
        return len(set(re.findall(r"\s([-–—])", text))) > 1

    @property
    def lacks_date_order(self) -> bool:
        """Whether the examples are dates whose day equals their month, as in `2019-04-04`."""
        texts = [value.text for values in self.shown.values() for value in values]
        return all(re.match(r"\d{4}-(\d\d)-\1", text) for text in texts)

    def occurrences(self, value: ExampleValue, area: Area) -> list[Occurrence]:
        """Return the places in a page or record that hold a value, the likeliest source first."""
        if (area, value.text) not in self.located:
            found = occurrences_in_markup(value, area) + occurrences_in_json_ld(value, area)
            found = self._with_context_costs(found, area)
            if not found or found[0].cost > OccurrenceCost.SEARCH_SCRIPTS_ABOVE:
                found += self._with_context_costs(list(occurrences_in_scripts(value, area)), area)
            self.located[area, value.text] = sorted(found, key=_by_cost)
        return self.located[area, value.text]

    def _with_context_costs(self, occurrences: list[Occurrence], area: Area) -> list[Occurrence]:
        weighted = []
        for rank, occurrence in enumerate(sorted(occurrences, key=_by_cost)):
            if rank < _MAX_CONTEXTS_EXAMINED:
                extra = context_cost(occurrence, area, self.name)
            else:
                extra = ContextCost.NOT_EXAMINED
            weighted.append(occurrence._replace(cost=occurrence.cost + extra))
        return sorted(weighted, key=_by_cost)

    def is_named(self, names: Sequence[str]) -> bool:
        """Return whether any of the given names contains this field's name or a synonym of it."""
        return mentions_field(self.name, names)


class Candidate(NamedTuple):
    """A proposed rule that has not been run yet, with the occurrence that it was derived from."""

    cost: float
    keys: Keys
    occurrence: Occurrence
    widens: bool = False
    """Whether the rule is meant to return a whole list, although the example is only one member."""


class _Seed(NamedTuple):
    """An occurrence of an example value that rules will be proposed for."""

    cost: float
    occurrence: Occurrence
    home: Area


def candidates_for(examples: FieldExamples) -> list[Candidate]:
    """Return the rules that may produce a field's example values, the most plausible first."""
    by_keys: dict[str, Candidate] = {}
    costs_so_far: list[float] = []
    for _, occurrence, home in _seeds(examples):
        needs_search = not occurrence.is_found
        # Once two places have rules that do well, a much less likely one is not worth a search.
        if needs_search and len(costs_so_far) > 1:
            second_best = sorted(costs_so_far)[1]
            if occurrence.cost > second_best + CandidateCost.SEARCH_MARGIN:
                continue
        finders = list(_finders(occurrence, home, examples))
        if finders and needs_search and occurrence.is_whole:
            best, _ = finders[0]
            costs_so_far.append(occurrence.cost + best.cost * CandidateCost.FINDER_WEIGHT)
        for candidate in _complete_rules(occurrence, home, finders, examples):
            key = repr(candidate.keys)
            if key not in by_keys or candidate.cost < by_keys[key].cost:
                by_keys[key] = candidate
    return sorted(by_keys.values(), key=_by_cost)


def _complete_rules(
    occurrence: Occurrence,
    home: Area,
    finders: Sequence[tuple[RatedFinder, bool]],
    examples: FieldExamples,
) -> Iterator[Candidate]:
    """Yield a rule for each pair of a way to find an element and a way to clean its text."""
    several = len(examples.shown[home]) > 1
    for finder, widens in finders:
        finder_cost = (finder.cost - finder.penalty) * CandidateCost.FINDER_WEIGHT
        for cleaning_cost, cleaning in _cleanings(occurrence, examples, several=several):
            keys = finder.keys | occurrence.reading | cleaning
            # Another example is no label, though it may stand before this one.
            if to_words(keys.get("label", "")) in examples.own_words:
                continue
            if _would_be_hidden(keys, occurrence.element):
                keys["text"] = "all"
            yield Candidate(occurrence.cost + finder_cost + cleaning_cost, keys, occurrence, widens)


def _would_be_hidden(keys: Keys, element: Element) -> bool:
    """Return whether a rule would miss an element's text because the element is hidden.

    `label` and `column` read only visible text, but an example may be from a tab that is closed.
    """
    is_plain_cell = keys.keys() & {"label", "column"} and not keys.keys() & {"text", "attribute"}
    return bool(is_plain_cell) and any(map(is_hidden, (element, *element.ancestors)))


def _seeds(examples: FieldExamples) -> list[_Seed]:
    """Choose the occurrences of the example values that are worth proposing rules for."""
    ranked = _ranked_seeds(_occurrences_by_value(examples))
    likely = [
        seed for seed in ranked if seed.cost < ranked[0].cost + CandidateCost.OCCURRENCE_MARGIN
    ]
    # A place that needs no search for a selector costs little to try.
    without_search = [seed for seed in likely if seed.occurrence.is_found]
    with_search = [seed for seed in likely if not seed.occurrence.is_found]
    return without_search[:_MAX_SEEDS_WITHOUT_SEARCH] + with_search[:_MAX_SEEDS_WITH_SEARCH]


def _occurrences_by_value(examples: FieldExamples) -> list[tuple[Area, list[Occurrence]]]:
    """Return the usable occurrences of each example value that has any, with its page or record."""
    needs_whole_text = examples.kept is not None and examples.kept.keys() <= _KEYS_THAT_DO_NOT_CUT
    located = []
    for area, values in examples.shown.items():
        for value in values:
            occurrences = examples.occurrences(value, area)
            if needs_whole_text:
                occurrences = [occurrence for occurrence in occurrences if occurrence.is_whole]
            if occurrences:
                located.append((area, occurrences))
    return located


def _ranked_seeds(located: Sequence[tuple[Area, list[Occurrence]]]) -> list[_Seed]:
    """Rank occurrences, preferring those whose kind of place also holds the other examples."""
    support = Counter(
        kind for _, occurrences in located for kind in set(map(_kind_of_place, occurrences))
    )
    most = _MAX_SIMILAR_SEEDS if len(located) > 1 else _MAX_SIMILAR_SEEDS_FOR_ONE_VALUE
    by_kind: dict[object, list[_Seed]] = {}
    for area, occurrences in located:
        for occurrence in occurrences:
            kind = _kind_of_place(occurrence)
            similar = by_kind.setdefault(kind, [])
            if len(similar) < most:
                extra = CandidateCost.UNSUPPORTED * (1 - support[kind] / len(located))
                extra += CandidateCost.PER_SIMILAR_OCCURRENCE * len(similar)
                similar.append(_Seed(occurrence.cost + extra, occurrence, area))
    return sorted((seed for seeds in by_kind.values() for seed in seeds), key=_by_cost)


def _kind_of_place(occurrence: Occurrence) -> object:
    """Return a key that is equal for occurrences that one rule could probably read."""
    if occurrence.is_found:
        return repr(occurrence.reading)
    return repr(occurrence.reading), occurrence.line is None, slot_of(occurrence.element, None)


def _finders(
    occurrence: Occurrence, home: Area, examples: FieldExamples
) -> Iterator[tuple[RatedFinder, bool]]:
    """Yield ways to find an occurrence's element, each with whether it finds a whole list."""
    if occurrence.is_found:
        label = occurrence.reading.get("label", "")
        is_confirmed = len(examples.records.areas) > 1 or examples.is_named([label])
        yield RatedFinder(0 if is_confirmed else occurrence.unconfirmed_cost, {}), False
        return
    element, evidence = occurrence.element, _evidence_for(occurrence, examples)
    finders = best_finders(element, home, evidence, _MAX_FINDERS_KEPT)
    has_good_finder = finders and finders[0].cost <= CandidateCost.TRY_VALUES_APART_ABOVE
    if len(examples.shown[home]) > 1 and not has_good_finder:
        # The values may be in places that have nothing in common.
        alone = replace(evidence, shown={home: [[occurrence.line or element]]})
        finders += best_finders(element, home, alone)
    for finder in finders:
        yield finder, False
    if _may_be_a_list(examples) and not occurrence.line:
        members = _list_members(element, home)
        if len(members) > len(examples.shown[home]):
            whole_list = replace(evidence, shown={home: [[member] for member in members]})
            for finder in best_finders(element, home, whole_list):
                yield finder, True


def _may_be_a_list(examples: FieldExamples) -> bool:
    """Return whether a field may have more values than its examples, as a field `tags` may."""
    is_plural = re.search("[^s]s$", examples.name) is not None
    is_link = any(value.is_link for values in examples.shown.values() for value in values)
    return examples.kept is None and (is_plural or (bool(examples.records.keys) and not is_link))


def _evidence_for(occurrence: Occurrence, examples: FieldExamples) -> Evidence:
    """Collect the elements that a rule must find, and the other facts for the selector search.

    The rule reads every element in one way. So if this occurrence is in a `content` attribute,
    only elements that have an example value in that attribute count.
    """
    shown = {
        area: [_nodes_read_alike(examples.occurrences(value, area), occurrence) for value in values]
        for area, values in examples.shown.items()
    }
    return Evidence(
        shown,
        examples.others,
        own_words=examples.own_words,
        stems=examples.stems,
        in_rows="rows" in examples.records.keys,
        in_lines=occurrence.line is not None,
        max_tries=_MAX_FINDERS_TRIED,
    )


def _nodes_read_alike(occurrences: Sequence[Occurrence], model: Occurrence) -> set[Node]:
    """Return the nodes of the occurrences whose text is read with the same keys as `model`."""
    return {
        other.line or other.element
        for other in occurrences
        if other.reading == model.reading and (other.line is None) == (model.line is None)
    }


def _list_members(element: Element, home: Area) -> list[Element]:
    """Return all members of the list that an element is in, such as the links in a list of tags.

    The result is empty if a member has a colon, since labelled items are different fields.
    """
    item = element.parent if getattr(element.parent, "tag", "") == "li" else element
    if home.node in (element, item) or not is_listed(element) or item is None or not item.parent:
        return []
    slot = slot_of(element, home.node)
    members = [e for e in item.parent.select(tag_of(element)) if slot_of(e, home.node) == slot]
    return [] if any(":" in member.text for member in members) else members


def _cleanings(
    occurrence: Occurrence, examples: FieldExamples, *, several: bool
) -> list[tuple[float, Keys]]:
    """Return sets of keys that cut and convert an occurrence's text, each with its cost."""
    if examples.kept is not None:
        return _kept_cleanings(occurrence, examples.kept)
    type_keys = occurrence.type_keys
    # Another value may have a fraction where the example has none.
    if type_keys.get("as") == "integer" and is_money_field(examples.name):
        type_keys = type_keys | {"as": "decimal"}
    most = _MAX_CUTS_IN_RECORDS if examples.records.keys else _MAX_CUTS
    cuts = cuts_for(occurrence, several=several)[:most]
    if examples.records.keys and examples.has_mixed_dashes:
        variants = [(cost + CutCost.ANY_DASH, cut, with_any_dash(cut)) for cost, cut in cuts]
        cuts += [(cost, wider) for cost, cut, wider in variants if wider != cut]
    return [(cost, cut | type_keys) for cost, cut in cuts]


def _kept_cleanings(occurrence: Occurrence, kept: Keys) -> list[tuple[float, Keys]]:
    """Return the variants of an existing rule's cleaning keys that suit an occurrence, with costs.

    The rule's `text` and `exclude` keys stay only if the value is still an element's text.
    """
    without_text_keys = {k: value for k, value in kept.items() if k not in ("text", "exclude")}
    has_own_reading = occurrence.reading.keys() & {"attribute", "json", "text"}
    needs_other_match = occurrence.reading.get("match") not in (None, kept.get("match"))
    if needs_other_match or (has_own_reading and "html" in kept):
        return []
    if has_own_reading or without_text_keys == kept:
        return [(0, without_text_keys)]
    return [(0, kept), (CandidateCost.DROPS_TEXT_KEYS, without_text_keys)]
