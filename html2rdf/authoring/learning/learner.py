"""Choosing the best of a field's candidate rules, by running them on the pages.

A good rule produces the examples exactly, and is simple and robust. On the other pages, its
values look like the examples and agree with the values of the other candidates.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp, inf
from statistics import fmean

from html2rdf.authoring.learning.areas import Area, Keys, evenly_spaced
from html2rdf.authoring.learning.candidates import Candidate, FieldExamples, candidates_for
from html2rdf.authoring.learning.cuts import shape_pattern
from html2rdf.authoring.learning.datatypes import with_day_and_month_swapped, without_type_keys
from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.example_values import DATES, ExampleValue, canonical_text
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.trial import TrialResult, try_rules
from html2rdf.authoring.learning.weights import Dissimilarity, RuleCost
from html2rdf.dom.text import text_of

_MAX_CANDIDATES_RUN = 70
_FIND_KEYS = {"column", "label", "inline", "select", "lines"}
_CUT_KEYS = {"match", "split", "part", "all"}
_CANDIDATES_RUN_FIRST = 4
_WORDS_COMPARED = 2
_MAX_LOOSENED_IN_RECORDS = 2
_MAX_OTHER_TEXTS_CONVERTED = 3
_MAX_RULES = 6
_MAX_OTHER_AREAS = 50
_MAX_EXTRA_VALUES_COMPARED = 20
_MAX_VALUES_COMPARED_PER_AREA = 10


@dataclass
class LearntRule:
    """A candidate rule that has been run on the pages, with its values and its cost."""

    candidate: Candidate
    result: TrialResult
    cost: float
    given: list[tuple[Area, ExampleValue]]
    """The example values that the rule produces, each with its page or record."""
    extra: list[object]
    """The values, other than the examples, that the rule produces where examples were given."""
    elsewhere: list[list[object]]
    """The values that the rule produces in each page or record that has no examples."""
    rivals: Sequence["LearntRule"] = ()
    """The other candidate rules that produce the same example values, the best first."""
    doubts: Sequence[str] = ()
    """Messages about choices that were left open, for the user to check."""

    @property
    def keys(self) -> Keys:
        """The rule as the mapping to write into a pipeline, such as `{"select": "h1"}`."""
        return self.candidate.keys


def learn(examples: FieldExamples, most: int = _MAX_RULES) -> list[LearntRule]:
    """Return up to `most` rules that together produce as many of a field's examples as possible.

    Most fields need one rule. Each further rule is for examples that the earlier rules miss.
    """
    rules: list[LearntRule] = []
    remaining = examples
    while len(rules) < most and (best := _best_rule(remaining, examples)):
        rules.append(best)
        if is_whole_list(best, remaining):
            break
        given = set(best.given)
        missed = {
            area: [value for value in values if (area, value) not in given]
            for area, values in remaining.shown.items()
        }
        remaining = replace(remaining, shown={a: values for a, values in missed.items() if values})
    return rules


def rule_from(candidate: Candidate, examples: FieldExamples) -> LearntRule:
    """Run one proposed rule, and compare its values with a field's examples."""
    [result] = try_rules([candidate.keys], examples.records)
    return _compare_with_examples(candidate, result, examples)


def is_whole_list(rule: LearntRule, examples: FieldExamples) -> bool:
    """Return whether a rule seems to produce the whole list of examples, some in other spellings.

    That is so if it produces several examples, and about one other value for each that it misses.
    """
    missed = _count_examples(examples) - len(rule.given)
    mismatch = abs(len(rule.extra) - missed)
    return len(rule.given) > 1 and mismatch * RuleCost.WHOLE_LIST_TOLERANCE_DIVISOR <= missed


def merge_rules(rules: Sequence[LearntRule]) -> Keys | None:
    """Merge rules that differ only in `select` into one rule with a list of selectors, or None."""
    shared, *others = (
        {key: value for key, value in rule.keys.items() if key != "select"} for rule in rules
    )
    if any(keys != shared for keys in others) or shared.keys() & {"index", "slice", "label"}:
        return None
    selectors = [rule.keys.get("select") for rule in rules]
    return {"select": ", ".join(map(str, selectors)), **shared} if all(selectors) else None


def fallback_for(rule: LearntRule, examples: FieldExamples) -> LearntRule | None:
    """Return a second rule to use on the pages where `rule` finds nothing, or None."""
    for rival in rule.rivals:
        if rival.extra or rival.cost > rule.cost + RuleCost.FALLBACK_MARGIN:
            continue
        if _fills_gaps(rival, rule, examples) or _is_a_second_source(rival, rule, examples):
            return rival
    return None


def rules_for_other_dates(rule: LearntRule, examples: FieldExamples) -> list[Keys]:
    """Return rules for the records that spell their date in another way than the example does.

    The result is empty unless `rule` cuts a date out of each record by the shape of that date.
    """
    keys, shape = rule.keys, shape_pattern(rule.candidate.occurrence.text)
    if not examples.records.keys or keys.get("as") != "date" or keys.get("match") != shape:
        return []
    shapes = dict.fromkeys(
        shape_pattern(date[0])
        for area, row in zip(examples.records.areas, rule.result.rows, strict=True)
        if not row
        for element in area.found(keys)
        if (date := DATES.search(text_of(element)))
    )
    shapes.pop(shape, None)
    rules = [without_type_keys(keys) | {"match": other, "as": "date"} for other in shapes]
    tried = zip(rules, try_rules(rules, examples.records), strict=True)
    return [other for other, result in tried if result.fits and result.values]


def _fills_gaps(rival: LearntRule, rule: LearntRule, examples: FieldExamples) -> bool:
    """Return whether `rival` has plausible values where `rule` has none, and agrees elsewhere."""
    added = []
    for ours, theirs in zip(rule.elsewhere, rival.elsewhere, strict=True):
        if not ours:
            added += theirs
        elif theirs and canonical_texts(ours) != canonical_texts(theirs):
            return False
    texts = _example_texts(examples)
    return bool(added) and all(dissimilarity(value, texts) < Dissimilarity.CLOSE for value in added)


def _is_a_second_source(rival: LearntRule, rule: LearntRule, examples: FieldExamples) -> bool:
    """Return whether one of two rules reads visible text and the other metadata, on a single page.

    One page cannot show which of the two the next page will lack, so both are kept. A field that
    is the page's heading needs no second rule, since every page has a heading.
    """
    if len(examples.records.areas) > 1 or "heading" in examples.stems or "index" in rival.keys:
        return False
    return _reads_metadata(rule) != _reads_metadata(rival) and examples.is_named([str(rival.keys)])


def _reads_metadata(rule: LearntRule) -> bool:
    return "json" in rule.keys or "attribute" in rule.keys


def _best_rule(remaining: FieldExamples, examples: FieldExamples) -> LearntRule | None:
    """Return the best rule for the `remaining` part of a field's `examples`, or None."""
    candidates = candidates_for(remaining)[:_MAX_CANDIDATES_RUN] if remaining.shown else []
    if remaining.records.keys:
        # Running a rule on a long list is slow, and seldom lowers its cost. So the likeliest rules
        # run first, and the others only if they could still come near the best.
        rules = _rated_rules(candidates[:_CANDIDATES_RUN_FIRST], remaining, examples)
        limit = min((rule.cost for rule in rules), default=inf) + RuleCost.STILL_IN_REACH
        later = [other for other in candidates[_CANDIDATES_RUN_FIRST:] if other.cost < limit]
        rules += _rated_rules(later, remaining, examples)
    elif rules := _rated_rules(candidates, remaining, examples):
        _add_disagreement_costs(rules)
    if not rules:
        return None
    best, *others = sorted(rules, key=lambda rule: rule.cost)
    if remaining is not examples and best.extra:
        return None
    best.rivals = [rule for rule in others if rule.given == best.given]
    return best


def _rated_rules(
    candidates: list[Candidate], remaining: FieldExamples, examples: FieldExamples
) -> list[LearntRule]:
    """Run some candidate rules, and return those that give some example, with their costs."""
    rules = [rule for rule in _run_candidates(candidates, remaining) if rule.given]
    texts = _example_texts(examples)
    for rule in rules:
        if remaining is not examples:
            # An example that an earlier rule produces too is no unwanted value.
            known = canonical_texts(texts)
            rule.extra = [value for value in rule.extra if canonical_text(str(value)) not in known]
        rule.cost += rule.candidate.cost + _cost_of_extra_values(rule, remaining, texts)
        rule.cost += _cost_in_other_areas(rule, examples, texts)
    if remaining.records.keys:
        _add_costs_of_cuts(rules, remaining)
    return rules


def _run_candidates(candidates: list[Candidate], examples: FieldExamples) -> list[LearntRule]:
    """Run some rules and variants of them, and compare their values with a field's examples."""
    candidates = [c for c in candidates if not _converts_other_texts(c, examples)] or candidates
    results = try_rules([candidate.keys for candidate in candidates], examples.records)
    # The value on another page may not be of the example's type.
    failing = [
        candidate for candidate, result in zip(candidates, results, strict=True) if not result.fits
    ]
    if examples.records.keys or not examples.others:
        # A type that fails on hundreds of records, or matches in one page, is slow to try.
        failing = failing[:_MAX_LOOSENED_IN_RECORDS]
    looser = [
        candidate._replace(cost=candidate.cost + extra, keys=keys)
        for candidate in failing
        if examples.kept is None
        for extra, keys in _looser_types(candidate, examples)
    ]
    looser += [
        candidate._replace(cost=candidate.cost + RuleCost.FIRST_OF_SEVERAL, keys=keys)
        for candidate, result in zip(candidates, results, strict=True)
        if _has_one_value_per_record(candidate, examples) and max(map(len, result.rows)) > 1
        for keys in [_with_first_match_only(candidate.keys)]
    ]
    results += try_rules([candidate.keys for candidate in looser], examples.records)
    return [
        _compare_with_examples(candidate, result, examples)
        for candidate, result in zip(candidates + looser, results, strict=True)
    ]


def _converts_other_texts(candidate: Candidate, examples: FieldExamples) -> bool:
    """Return whether a rule would try to read many texts as dates, where one date is wanted.

    Such a rule is wrong, and it is slow to run, since each text that is no date takes long.
    """
    keys = candidate.keys
    if keys.get("as") != "date" or "match" in keys or examples.kept is not None:
        return False
    return any(
        len(area.found(keys)) > len(values) + _MAX_OTHER_TEXTS_CONVERTED
        for area, values in examples.shown.items()
        if keys.keys() & {"lines", "split"} and "json" not in keys
    )


def _has_one_value_per_record(candidate: Candidate, examples: FieldExamples) -> bool:
    """Return whether a rule is for a record's date or link, of which the user gave just one.

    A record's further dates and links, such as its "Minutes" beside its "Agenda", are other fields.
    """
    is_single = all(len(values) == 1 for values in examples.shown.values()) and not candidate.widens
    is_date_or_link = candidate.keys.get("as") in ("date", "dateTime", "iri")
    is_learnt_for_records = bool(examples.records.keys) and examples.kept is None
    return is_single and is_date_or_link and is_learnt_for_records


def _with_first_match_only(keys: Keys) -> Keys:
    finding = {key: value for key, value in keys.items() if key in _FIND_KEYS}
    return finding | {"index": 0} | keys


def _looser_types(candidate: Candidate, examples: FieldExamples) -> Iterator[tuple[float, Keys]]:
    """Yield variants of a rule whose type fits more values, each with the cost that it adds."""
    keys = candidate.keys
    swapped = with_day_and_month_swapped(keys) if examples.lacks_date_order else None
    if swapped:
        yield 0, swapped
    if keys.get("as") in ("date", "dateTime") and "range" not in keys:
        end = "end" if "end" in to_words(examples.name).split() else "start"
        yield RuleCost.END_OF_RANGE, keys | {"range": end}
    if (
        keys.get("as") == "date"
        and not keys.keys() & {"match", "range"}
        and DATES.search(candidate.occurrence.text)
    ):
        # Other dates may have a remark beside them, such as "cancelled".
        cut = {"match": shape_pattern(candidate.occurrence.text)}
        for typed in filter(None, (keys, swapped)):
            yield RuleCost.DATE_CUT_OUT, without_type_keys(typed) | cut | typed
    if keys.get("as") == "integer":
        yield RuleCost.DECIMAL_FOR_INTEGER, keys | {"as": "decimal"}
    if "as" in keys:
        yield RuleCost.TYPE_DROPPED, without_type_keys(keys)


def _compare_with_examples(
    candidate: Candidate, result: TrialResult, examples: FieldExamples
) -> LearntRule:
    """Work out which examples a rule produced, and the cost of the ones it missed or misspelt."""
    rows = dict(zip(examples.records.areas, result.rows, strict=True))
    given: list[tuple[Area, ExampleValue]] = []
    extra: list[object] = []
    other_punctuation = other_case = 0
    has_repeats = False
    for area, wanted in examples.shown.items():
        values = list(dict.fromkeys(rows[area]))
        matched = set()
        for example in wanted:
            if hits := [value for value in values if example.is_given_by(value)]:
                given.append((area, example))
                matched.update(hits)
                other_punctuation += _differs_at_an_end(example.text, str(hits[0]))
                # Of two texts that differ only in case or spacing, the example's own is better.
                other_case += example.text not in rows[area] and not example.is_number
        extra += [value for value in values if value not in matched]
        has_repeats |= len(rows[area]) > max(len(values), len(wanted))
    total = _count_examples(examples)
    cost = (
        RuleCost.OTHER_CASE_OR_SPACING * other_case / total
        + RuleCost.MISSED * (1 - len(given) / total)
        + RuleCost.OTHER_PUNCTUATION * other_punctuation / total
    )
    if has_repeats:
        cost += RuleCost.REPEATS_A_VALUE
    if not result.fits:
        cost += RuleCost.HAS_PROBLEMS
    elsewhere = [rows[area] for area in examples.others]
    return LearntRule(candidate, result, cost, given, extra, elsewhere)


def _differs_at_an_end(example: str, text: str) -> bool:
    """Return whether only one of two texts starts with punctuation, or only one ends with it."""
    return any(text[end].isalnum() != example[end].isalnum() for end in (0, -1))


def _cost_of_extra_values(rule: LearntRule, examples: FieldExamples, texts: Sequence[str]) -> float:
    """Return the cost of the unwanted values that a rule produces beside the examples."""
    if rule.candidate.widens:
        return RuleCost.WHOLE_LIST
    total = _count_examples(examples)
    # In place of an example that it misses, a rule may give another spelling or a newer value.
    surplus = len(rule.extra) - (total - len(rule.given))
    if surplus <= 0:
        return 0
    if all(len(values) <= 1 for values in examples.shown.values()):
        rate = RuleCost.EXTRA_RATE_FACTOR * surplus / len(examples.shown)
        return RuleCost.EXTRA_FOR_SINGLE_VALUE * min(1, rate)
    compared = rule.extra[:_MAX_EXTRA_VALUES_COMPARED]
    return (
        RuleCost.EXTRA_IN_LIST
        + RuleCost.EXTRA_FRACTION * surplus / (surplus + total)
        + RuleCost.EXTRA_DISSIMILARITY * fmean(dissimilarity(value, texts) for value in compared)
    )


def _cost_in_other_areas(rule: LearntRule, examples: FieldExamples, texts: Sequence[str]) -> float:
    """Return the cost of a rule's missing or odd values in the pages or records with no example."""
    rows = dict(zip(examples.records.areas, rule.result.rows, strict=True))
    other_rows = [rows[area] for area in evenly_spaced(examples.others, _MAX_OTHER_AREAS)]
    if not other_rows:
        return 0
    expected = max(map(len, examples.shown.values()))
    has_repeats = any(len(rows[area]) > len(canonical_texts(rows[area])) for area in examples.shown)
    costs = []
    for row in other_rows:
        cost = _cost_of_values(row, texts, expected, may_be_more=rule.candidate.widens)
        if not row and examples.records.keys:
            cost = RuleCost.NO_VALUE_IN_RECORD
        elif len(set(row)) > 1 and _has_one_value_per_record(rule.candidate, examples):
            cost += RuleCost.SEVERAL_IN_RECORD
        # Elements that agree on the example and differ elsewhere do not all hold this field.
        if has_repeats and len(canonical_texts(row)) > expected:
            cost += RuleCost.PLACES_DIFFER
        costs.append(cost)
    total = fmean(costs)
    # A text that is the same everywhere is the template's, though it may be the field's value too.
    if all(canonical_texts(row) <= canonical_texts(texts) for row in other_rows):
        total += RuleCost.SAME_EVERYWHERE
    # A label that no other page or record has is more likely data.
    if "label" in rule.keys and not any(other_rows):
        total += RuleCost.LABEL_NOWHERE_ELSE
    return total


def _cost_of_values(
    values: Sequence[object], texts: Sequence[str], expected: int, *, may_be_more: bool
) -> float:
    """Return a cost for one page's values being absent, unlike the example `texts`, or too many."""
    if not values:
        return RuleCost.NO_VALUE
    compared = values[:_MAX_VALUES_COMPARED_PER_AREA]
    cost = RuleCost.DISSIMILARITY * fmean(dissimilarity(value, texts) for value in compared)
    if not may_be_more:
        excess = max(0, len(canonical_texts(values)) / expected - RuleCost.FREE_MULTIPLE)
        cost += min(RuleCost.TOO_MANY_CAP, excess / RuleCost.MULTIPLES_PER_POINT)
    return cost


def _add_costs_of_cuts(rules: Sequence[LearntRule], examples: FieldExamples) -> None:
    """Raise the cost of each rule that cuts other records' texts in another place than it should.

    What a good cut leaves behind looks alike in all records. If the example loses `, 2021 S.D. 69`,
    then losing `, LLC v. Dale, 2021 S.D. 70` is a sign of damage.
    """
    cutting = [r for r in rules if r.keys.keys() & _CUT_KEYS and "as" not in r.keys]
    uncut = [{k: v for k, v in rule.keys.items() if k not in _CUT_KEYS} for rule in cutting]
    distinct = {repr(keys): keys for keys in uncut}
    results = dict(zip(distinct, try_rules(list(distinct.values()), examples.records), strict=True))
    for rule, keys in zip(cutting, uncut, strict=True):
        rows = zip(examples.records.areas, results[repr(keys)].rows, rule.result.rows, strict=True)
        ends = {
            area: str(whole[0]).partition(str(cut[0]))[::2]
            for area, whole, cut in rows
            if len(whole) == len(cut) == 1
        }
        models = [ends.pop(area) for area in examples.shown if area in ends]
        if models and ends:
            sides = zip(zip(*models, strict=True), zip(*ends.values(), strict=True), strict=True)
            rule.cost += sum(_cost_of_remainders(*side) for side in sides)


def _cost_of_remainders(models: Sequence[str], remainders: Sequence[str]) -> float:
    """Return a cost for how unlike the `models` the texts are that a cut leaves on one side."""
    model_words, *first_words = (
        re.sub("[–—]", "-", text).split()[:_WORDS_COMPARED] for text in (models[0], *remainders)
    )
    is_template = first_words.count(model_words) > len(remainders) / 2
    # If most texts lose nothing, the example's remainder is a remark, and no part of every record.
    is_remark = all(models) and remainders.count("") >= len(remainders) / 2
    costs = []
    for text, words in zip(remainders, first_words, strict=True):
        if not text:
            costs.append(_cost_of_no_remainder(models))
        elif (is_template or is_remark) and words != model_words:
            costs.append(RuleCost.UNLIKE_REMAINDER)
        else:
            costs.append(RuleCost.UNLIKE_REMAINDER * dissimilarity(text, models))
    return fmean(costs)


def _cost_of_no_remainder(models: Sequence[str]) -> float:
    """Return the cost of a cut that takes nothing off a text, by what it takes off the examples."""
    length = min(map(len, models))
    if length > RuleCost.LONGEST_REMARK:
        return RuleCost.NO_LONG_REMAINDER
    return RuleCost.NO_REMAINDER if length else 0


def _add_disagreement_costs(rules: Sequence[LearntRule]) -> None:
    """Raise the cost of each rule whose values on other pages differ from those of most rules.

    Elements that really hold a field agree on every page. Those that held it by chance do not.
    """
    lowest_cost = min(rule.cost for rule in rules)
    pages = len(rules[0].elsewhere)
    for page in range(pages):
        answers = [frozenset(canonical_texts(rule.elsewhere[page])) for rule in rules]
        # Each element or attribute votes once, through the best rule that reads it.
        voters: dict[object, tuple[LearntRule, frozenset[str]]] = {}
        for rule, answer in zip(rules, answers, strict=True):
            place = rule.candidate.occurrence.element, rule.keys.get("attribute")
            if answer and (place not in voters or rule.cost < voters[place][0].cost):
                voters[place] = rule, answer
        votes = dict.fromkeys(answers, 0.0)
        for voter, answer in voters.values():
            votes[answer] += exp((lowest_cost - voter.cost) / RuleCost.VOTE_DECAY)
        for rule, answer in zip(rules, answers, strict=True):
            if answer:
                support = votes[answer] / max(votes.values())
                rule.cost += RuleCost.DISAGREEMENT * (1 - support) / pages


def _count_examples(examples: FieldExamples) -> int:
    return sum(map(len, examples.shown.values()))


def _example_texts(examples: FieldExamples) -> list[str]:
    return [value.text for values in examples.shown.values() for value in values]


def canonical_texts(values: Sequence[object]) -> set[str]:
    """Return the distinct values as texts that ignore case, spacing and punctuation at the ends."""
    return {
        f"{value:g}" if isinstance(value, float) else canonical_text(str(value)) for value in values
    }
