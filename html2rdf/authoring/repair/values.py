"""Checking whether a value rule still gives its former values, and learning a new rule if not.

The former, or "known", values are those of the last good run. A rule is checked in each "area": a
whole page, or one record that `each` or `rows` finds, such as a product in a list.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.doubts import BY_POSITION, describe_rival
from html2rdf.authoring.learning.example_values import ExampleValue, canonical_text
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.learner import LearntRule, learn
from html2rdf.authoring.learning.outline import is_in_boilerplate, to_words
from html2rdf.authoring.learning.surroundings import FORMER_VALUE_WORDS, is_marked
from html2rdf.authoring.learning.trial import TrialResult, try_rules
from html2rdf.authoring.learning.weights import Dissimilarity
from html2rdf.authoring.repair import weights
from html2rdf.authoring.repair.other_fields import (
    FieldMove,
    OtherField,
    why_another_field,
)
from html2rdf.authoring.repair.replacements import (
    Replacement,
    field_examples,
    fixed_keys,
    learn_replacements,
    repairable_keys,
)
from html2rdf.authoring.repair.variants import ValuesByArea, extra_values
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.errors import quoted

_VALUES_ARE_GONE = "the known values are nowhere in the pages"
_TOO_FEW_REGAINED = "no other rule gives enough of the known values"
_MARKED_AS_FORMER = "the known values are now marked as former ones"
_MAY_BE_CHANCE = "so few and short values may be found by chance"
_LONGEST_QUOTE = 40

# These limits keep the work small on large pages.
_KNOWN_VALUES_COMPARED_PER_AREA = 3
_NEW_VALUES_COMPARED_PER_AREA = 5


class RuleVerdict(NamedTuple):
    """The outcome of checking one rule: a replacement, a fault, or neither if the rule works."""

    rule: Keys | None = None
    """All the keys of the repaired rule, or None if the rule was not repaired."""
    fault: str = ""
    """What is wrong with a rule that could not be repaired, such as "finds nothing"."""
    evidence: str = ""
    """What speaks for the repaired rule, such as "gives the examples"."""
    doubt: str = ""
    """A reason why the user should check the repaired rule. It is empty if there is none."""
    may_be_right: bool = False
    """Whether an unrepaired rule may still be right: perhaps only the site's data has changed."""


class ValueInIri(ExampleValue):
    """A former value that is a resource's IRI, or a part of one. Only its exact spelling counts."""

    def is_given_by(self, value: object) -> bool:
        """Return whether a value that a rule produced would make the same IRI."""
        return unquote(str(value)) == unquote(self.given_as) or (
            not isinstance(value, str) and super().is_given_by(value)
        )


def known_values_on(matching_pages: int, known_pages: int) -> str:
    """Return the `evidence` for a rule that gives the last good run's values on some pages."""
    noun = "page" if known_pages == 1 else "pages"
    return f"gives the known values on {matching_pages} of {known_pages} {noun}"


@dataclass
class _Comparison:
    """The pages or list records, grouped by how a rule's values compare with the last good run."""

    same: set[Area] = field(default_factory=set)
    similar: set[Area] = field(default_factory=set)
    """The pages or list records where a rule gives new values that look like its former values."""
    dissimilar: set[Area] = field(default_factory=set)
    empty: set[Area] = field(default_factory=set)
    """The pages or list records where a rule used to give values, and gives none today."""
    invented: set[Area] = field(default_factory=set)
    """The pages or list records that used to have no value, and where a rule gives one today."""

    @property
    def failing(self) -> set[Area]:
        """The pages or list records where a rule gives nothing, or nothing like its old values."""
        return self.empty | self.dissimilar

    @property
    def plausible(self) -> set[Area]:
        """The pages or list records where a rule gives its old values, or values like them."""
        return self.same | self.similar


def check_value_rule(
    name: str,
    rule: Keys,
    known: ValuesByArea,
    records: Records,
    others: Sequence[OtherField],
    *,
    shares_values: bool = False,
) -> list[RuleVerdict]:
    """Check whether a value rule still gives the values of the last good run, and repair it if not.

    `known` has those values, and `others` has the resource's other value rules. `shares_values`
    says that later rules for the same predicate may have given some of `known`. The result has the
    possible repairs, the best first, or else one verdict that describes the fault, if any.
    """
    [result] = try_rules([rule], records)
    if shares_values:
        known = _own_values(name, rule, result, known, records)
    filled = {area for area, values in known.items() if values}
    if not result.is_valid:
        [found] = try_rules([repairable_keys(rule)], records)
        if found.is_valid:
            # The rule's values depend on more than its page, so only its search can be checked.
            return [RuleVerdict(fault="finds nothing" if filled and not found.hits else "")]
    before = _compare(result, known, records)
    if len(before.same) >= len(filled) * weights.MIN_SAME_TO_KEEP and not before.failing:
        return [RuleVerdict()]
    may_be_right = _may_still_be_right(rule, result, before, filled, others)
    repairs: list[tuple[int, RuleVerdict]] = []
    objections, other_field = [], ""
    for choices in _replacements(name, rule, known, records, before):
        for replacement in choices:
            [new_result] = try_rules([replacement.rule], records)
            after = _compare(new_result, known, records)
            objection = _objection(rule, replacement, before, after, known)
            if not objection and may_be_right:
                objection = "the known values are elsewhere in the pages, and may be former ones"
            if objection:
                objections.append(objection)
                break  # The next choices are only for when the best one reads another field.
            other_field = _as_another_field(rule, replacement, before, known, records, others)
            if not other_field:
                pages = (len({area.tree for area in areas}) for areas in (after.same, filled))
                extra = extra_values(new_result, known, records)
                doubt = _doubt_about(replacement.learnt, extra)
                verdict = RuleVerdict(replacement.rule, "", known_values_on(*pages), doubt)
                repairs.append((len(after.same), verdict))
                break
        if other_field and not repairs:
            # Any other way to the known values would read that same field.
            break
    if repairs:
        return [verdict for _, verdict in sorted(repairs, key=lambda repair: -repair[0])]
    given = _values_by_area(result, records)
    objection = other_field or next(iter(objections), _VALUES_ARE_GONE)
    return [_unrepaired_verdict(before, given, known, objection)]


def check_repaired_rule(
    name: str, rule: Keys, known: ValuesByArea, records: Records, others: Sequence[OtherField]
) -> list[RuleVerdict]:
    """Check a rule that was just repaired, in the places where it still finds nothing.

    Those places may have a second new layout. The arguments and the result are as for
    `check_value_rule`.
    """
    now = _compare(try_rules([rule], records)[0], known, records)
    changed = now.similar | now.dissimilar
    known = {area: values for area, values in known.items() if area not in changed}
    return check_value_rule(name, rule, known, records, others)


def replacements_for_examples(
    name: str, rule: Keys, wanted: ValuesByArea, records: Records, *, keeps_old: bool
) -> list[RuleVerdict]:
    """Return the repairs with which a value rule gives the user's examples, the best first.

    `keeps_old` says that the rule still finds values on other pages, which it must go on reading.
    """
    verdicts, searched = [], records
    if keeps_old:
        given = _values_by_area(try_rules([rule], records)[0], records)
        searched = records._replace(areas=[a for a in given if a in wanted or not given[a]])
    for best, *_ in learn_replacements(
        name, rule, wanted, searched, is_fallback=keeps_old, is_complete=False
    ):
        given = _values_by_area(try_rules([best.rule], records)[0], records)
        if all(any(map(v.is_given_by, given[area])) for area in wanted for v in wanted[area]):
            doubt = _doubt_about(best.learnt)
            verdicts.append(RuleVerdict(best.rule, evidence="gives the examples", doubt=doubt))
    return verdicts


def _as_another_field(
    rule: Keys,
    replacement: Replacement,
    before: _Comparison,
    known: ValuesByArea,
    records: Records,
    others: Sequence[OtherField],
) -> str:
    """Return an objection if a new rule seems to read another field, or else ""."""
    _, learnt, examples = replacement
    alone = _compare(try_rules([learnt.keys], records)[0], known, records)
    right_in_both = list(alone.same & before.same)
    # Where the old rule gives new values too, the data has changed. A fallback for another layout
    # may find anything where the old rule works, so that counts only if it finds known values too.
    different = alone.similar - (before.similar if right_in_both else before.plausible)
    regained = alone.same - before.same
    move = FieldMove(examples.name, rule, learnt, regained, bool(different), right_in_both)
    if not (reason := why_another_field(move, others)):
        return ""
    new = flow_yaml(short_form(repairable_keys(learnt.keys)))
    return f"{new} seems to be another field: {reason}; if it is the same, give an --example"


def _unrepaired_verdict(
    before: _Comparison, given: Mapping[Area, list[object]], known: ValuesByArea, objection: str
) -> RuleVerdict:
    """Return the verdict on a rule whose values have changed, and that has no safe replacement.

    `objection` says why no replacement was accepted. If the rule still gives some of its old
    values, fails on at most half of the pages, and no new rule finds the values that it lost, the
    verdict is that it works.
    """
    # A few values may come and go.
    are_gone = objection in (_VALUES_ARE_GONE, _TOO_FEW_REGAINED, _MAY_BE_CHANCE, _MARKED_AS_FORMER)
    mostly_works = before.same and len(before.failing) <= len(before.plausible)
    if mostly_works and are_gone and not _lost_a_whole_list(before):
        return RuleVerdict()
    different = before.similar | before.dissimilar
    if len(before.empty) >= len(different):
        fault = "finds nothing in some places" if before.same else "finds nothing"
        remedy = "; give an --example of today's value" if objection == _VALUES_ARE_GONE else ""
        return RuleVerdict(fault=f"{fault}, and {objection}{remedy}")
    area = next(area for area in known if area in different)
    new_value = quoted(str(given[area][0]), _LONGEST_QUOTE)
    old_value = quoted(known[area][0].text, _LONGEST_QUOTE)
    return RuleVerdict(
        fault=f"gives {new_value} for {old_value}, and {objection}",
        may_be_right=not before.failing and objection == _VALUES_ARE_GONE,
    )


def _lost_a_whole_list(comparison: _Comparison) -> bool:
    """Return whether a rule has lost its values in all the records of a page, as a column's are."""
    with_values = {area.tree for area in comparison.plausible | comparison.dissimilar}
    lost = Counter(area.tree for area in comparison.empty if area.tree not in with_values)
    return max(lost.values(), default=0) >= weights.MIN_LOST_LIST


def _own_values(
    name: str, rule: Keys, result: TrialResult, known: ValuesByArea, records: Records
) -> ValuesByArea:
    """Guess which of a predicate's former values came from one rule, if it has several rules.

    They are the former values that the rule still gives. If there are none, they are those that the
    best new rule would give. If there are none of those either, all the values are returned.
    """

    def given_by(trial: TrialResult) -> ValuesByArea:
        given = _values_by_area(trial, records)
        return {
            area: [value for value in values if any(map(value.is_given_by, given[area]))]
            for area, values in known.items()
        }

    own = given_by(result)
    if not any(own.values()):
        examples = field_examples(name, known, records, fixed_keys(rule), still_right=())
        if learnt := learn(examples, 1):
            own = given_by(learnt[0].result)
    return own if any(own.values()) else known


def _compare(result: TrialResult, known: ValuesByArea, records: Records) -> _Comparison:
    """Compare the values that a rule gives today with those of the last good run, place by place.

    Each place is a page, or one record in a page's list.
    """
    comparison = _Comparison()
    samples = [
        value.text
        for values in known.values()
        for value in values[:_KNOWN_VALUES_COMPARED_PER_AREA]
    ]
    for area, row in zip(records.areas, result.rows, strict=True):
        wanted = known.get(area)
        if not wanted:
            if row and wanted is not None:
                comparison.invented.add(area)
            continue
        values = list(dict.fromkeys(row))
        hits = sum(any(map(value.is_given_by, values)) for value in wanted)
        overlaps = hits > (len(wanted) + len(values)) / 2 * weights.MIN_OVERLAP
        is_too_many = len(values) >= len(wanted) * weights.TOO_MANY_VALUES
        # Two values in the place of one are a plausible change, unless the old value is among them.
        is_new_pair = len(values) == 2 and not hits
        if not values:
            comparison.empty.add(area)
        elif overlaps and not is_too_many:
            comparison.same.add(area)
        elif (is_new_pair or not is_too_many) and _look_like(values, wanted, samples):
            comparison.similar.add(area)
        else:
            comparison.dissimilar.add(area)
    return comparison


def _look_like(values: list[object], wanted: Sequence[ExampleValue], samples: list[str]) -> bool:
    """Return whether each of a rule's first few new values resembles its former values.

    `wanted` has the former values from the same place, and `samples` has some from every place.
    """
    texts = [value.text for value in wanted] + samples
    return all(
        dissimilarity(value, texts) < Dissimilarity.OTHER_FIELD
        for value in values[:_NEW_VALUES_COMPARED_PER_AREA]
    )


def _replacements(
    name: str, rule: Keys, known: ValuesByArea, records: Records, before: _Comparison
) -> Iterator[list[Replacement]]:
    """Yield the ways to replace a broken rule, in order of preference, each with a few choices.

    If the rule still works in some places, the site has two layouts. Then the preferred way is a
    `first_of` with the old rule, and a new rule for where the old rule finds nothing. The other
    way is one new rule for all the pages.
    """
    broken = {area: values for area, values in known.items() if area in before.empty}
    if before.same and broken:
        found = before.plausible | before.dissimilar | before.invented
        without_value = records._replace(areas=[a for a in records.areas if a not in found])
        yield from learn_replacements(name, rule, broken, without_value, is_fallback=True)
    yield from learn_replacements(name, rule, known, records, still_right=before.same)


def _objection(
    old_rule: Keys,
    replacement: Replacement,
    before: _Comparison,
    after: _Comparison,
    known: ValuesByArea,
) -> str:
    """Return why a new rule should not replace a broken rule, or "" if there is enough evidence.

    The checks are strict, because a wrong repair is worse than none.
    """
    _, learnt, examples = replacement
    filled = sum(map(bool, known.values()))
    gained = after.same - before.same
    if not gained or len(after.same) < filled * weights.MIN_REGAINED:
        return _TOO_FEW_REGAINED
    if len(after.failing) > filled * weights.MAX_FAILING:
        return "the likeliest rule fails on too many pages"
    is_in_iri = any(isinstance(value, ValueInIri) for values in known.values() for value in values)
    if is_in_iri and (after.similar | after.dissimilar) - before.similar:
        return "the likeliest rule would give some resources other IRIs"
    invented, unfilled = len(after.invented), len(known) - filled
    if invented > 1 and invented > unfilled * weights.MAX_INVENTED:
        return "the likeliest rule gives values where there were none"
    asks_for_former = FORMER_VALUE_WORDS.search(to_words(f"{examples.name} {old_rule}"))
    if is_marked(learnt.candidate.occurrence, FORMER_VALUE_WORDS) and not asks_for_former:
        return _MARKED_AS_FORMER
    regained = {value.key for area in gained for value in known[area]}
    is_everywhere = len(after.same) == filled
    if _rule_out_chance(regained, replacement, is_everywhere=is_everywhere):
        return ""
    is_named_after_field = examples.is_named([str(learnt.keys)])
    return "" if is_named_after_field else _MAY_BE_CHANCE


def _rule_out_chance(regained: set[str], replacement: Replacement, *, is_everywhere: bool) -> bool:
    """Return whether a new rule finds so many or such long former values that it is no accident.

    `regained` has the values that the new rule finds again. `is_everywhere` says that the new rule
    is right in every page, or record in a list, that had values.
    """
    length = sum(map(len, regained))
    if len(regained) != 1:
        return length >= weights.MIN_TELLING_LENGTH or len(regained) >= weights.MIN_TELLING_COUNT
    # A single value may as well be the site's name, or an entry of its menu.
    occurrence = replacement.learnt.candidate.occurrence
    is_content = replacement.examples.records.keys or not (
        occurrence.reading.keys() & {"attribute", "json"} or is_in_boilerplate(occurrence.element)
    )
    if is_content:
        return is_everywhere and length >= weights.MIN_LONE_VALUE_LENGTH
    return is_everywhere and length >= weights.MIN_LONE_VALUE_LENGTH_OUTSIDE_CONTENT


def _may_still_be_right(
    rule: Keys,
    result: TrialResult,
    before: _Comparison,
    filled: set[Area],
    others: Sequence[OtherField],
) -> bool:
    """Return whether a rule may be right, although its former values are elsewhere in the pages.

    For example, the old price may still be shown beside the new price. The rule may be right if it
    finds its element by a class, id, attribute, label or column header, and if its values
    everywhere look like its former values and are not mostly those of another predicate.
    """
    is_named = "label" in rule or "column" in rule or re.search(r"[.#\[]", rule.get("select", ""))
    if not is_named or goes_by_position(rule) or len(before.plausible) < len(filled):
        return False
    other_fields = {text for other in others for text in other.known}
    of_other_fields = sum(canonical_text(str(value)) in other_fields for value in result.values)
    return of_other_fields <= result.hits * weights.MIN_OTHER_FIELD


def _doubt_about(learnt: LearntRule, extra: Sequence[object] = ()) -> str:
    """Return a reason why the user should check a learnt rule, or "" if there is none.

    `extra` has the values that the rule gives beside the known ones.
    """
    if extra:
        more = f" and {len(extra) - 1:,} more" if len(extra) > 1 else ""
        return f"beside the known values it gives {quoted(str(extra[0]), _LONGEST_QUOTE)}{more}"
    if rival := describe_rival(learnt):
        return rival
    return BY_POSITION if goes_by_position(learnt.keys) else ""


def _values_by_area(result: TrialResult, records: Records) -> dict[Area, list[object]]:
    return dict(zip(records.areas, result.rows, strict=True))
