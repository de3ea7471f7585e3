"""Choosing among a field's candidate rules, by running them on the pages.

A rule is the better the more exactly it gives the examples, the more its values elsewhere look
like them and agree with those of its rivals, and the simpler and more robust it is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp
from statistics import fmean

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.candidates import Candidate, FieldExamples, candidates_for
from html2rdf.authoring.learning.datatypes import untyped
from html2rdf.authoring.learning.likeness import UNLIKE, unlikeness
from html2rdf.authoring.learning.trial import TrialResult, try_rules
from html2rdf.authoring.learning.wanted import Wanted, core

_MOST_TRIED = 70
_MOST_RULES = 6


@dataclass
class Learnt:
    """A rule, and how it did."""

    candidate: Candidate
    result: TrialResult
    cost: float
    given: list[tuple[Area, Wanted]]
    """The examples that it gives."""
    extra: list[object]
    """What else it gives where there are examples."""
    elsewhere: list[list[object]]
    """What it gives in each of the other areas."""
    rivals: Sequence["Learnt"] = ()
    """The other rules that give the same examples, the best first."""

    @property
    def keys(self) -> Keys:
        return self.candidate.keys


def learn(lesson: FieldExamples, most: int = _MOST_RULES) -> list[Learnt]:
    """Rules that together give as many of the examples as can be. Most fields need one."""
    rules: list[Learnt] = []
    rest = lesson
    while len(rules) < most and (best := _best(rest, lesson)):
        rules.append(best)
        if is_whole_list(best, rest):
            break
        given = set(best.given)
        shown = {a: [v for v in some if (a, v) not in given] for a, some in rest.shown.items()}
        rest = replace(rest, shown={area: some for area, some in shown.items() if some})
    return rules


def is_whole_list(rule: Learnt, lesson: FieldExamples) -> bool:
    """Whether it has about one other value for each example that it misses: another spelling."""
    missed = sum(map(len, lesson.shown.values())) - len(rule.given)
    return len(rule.given) > 1 and abs(len(rule.extra) - missed) * 3 <= missed


def joined(rules: Sequence[Learnt]) -> Keys | None:
    """One rule for several that differ only in their selectors."""
    rest = [{key: value for key, value in rule.keys.items() if key != "select"} for rule in rules]
    if any(keys != rest[0] for keys in rest) or rest[0].keys() & {"index", "slice", "label"}:
        return None
    selectors = [rule.keys.get("select") for rule in rules]
    return {"select": ", ".join(map(str, selectors)), **rest[0]} if all(selectors) else None


def fallback_for(rule: Learnt, lesson: FieldExamples) -> Learnt | None:
    """A rival that has like values where the rule has none, and else agrees with it."""
    examples = _texts(lesson)
    for rival in rule.rivals:
        pairs = list(zip(rule.elsewhere, rival.elsewhere, strict=True))
        added = [value for ours, theirs in pairs if not ours for value in theirs]
        agrees = all(
            comparable(ours) == comparable(theirs) for ours, theirs in pairs if ours and theirs
        )
        is_like = all(unlikeness(value, examples) < UNLIKE / 2 for value in added)
        if rival.extra or rival.cost > rule.cost + 2:
            continue
        if (added and agrees and is_like) or _is_a_second_source(rival, rule, lesson):
            return rival
    return None


def _is_a_second_source(rival: Learnt, rule: Learnt, lesson: FieldExamples) -> bool:
    """One page cannot show which parts the next will lack. Every page has a heading, though."""
    if len(lesson.records.areas) > 1 or "heading" in lesson.stems or "index" in rival.keys:
        return False
    is_data = ["json" in each.keys or "attribute" in each.keys for each in (rule, rival)]
    return is_data[0] != is_data[1] and lesson.is_named([str(rival.keys)])


def judged(candidate: Candidate, result: TrialResult, lesson: FieldExamples) -> Learnt:
    """How a rule does on the examples. Its cost is that of its faults there."""
    rows = dict(zip(lesson.records.areas, result.rows, strict=True))
    given: list[tuple[Area, Wanted]] = []
    extra: list[object] = []
    inexact = repeated = 0
    for area, wanted in lesson.shown.items():
        values = list(dict.fromkeys(rows[area]))
        hits = [[v for v in values if example.is_given_by(v)] for example in wanted]
        given += [(area, example) for example, some in zip(wanted, hits, strict=True) if some]
        inexact += sum(
            _is_inexact(e, some[0]) for e, some in zip(wanted, hits, strict=True) if some
        )
        matched = {value for some in hits for value in some}
        extra += [value for value in values if value not in matched]
        repeated += len(rows[area]) > max(len(values), len(wanted))
    total = sum(map(len, lesson.shown.values()))
    # Of two texts that differ only in case or spacing, the example's own is better.
    respelt = sum(e.text not in rows[area] and not e.is_number for area, e in given)
    cost = (
        0.7 * respelt / total
        + 16 * (1 - len(given) / total)
        + 2.5 * inexact / total
        + 0.5 * bool(repeated)
    )
    elsewhere = [rows[area] for area in lesson.others]
    return Learnt(candidate, result, cost + 2.5 * (not result.fits), given, extra, elsewhere)


def _best(lesson: FieldExamples, whole: FieldExamples) -> Learnt | None:
    candidates = candidates_for(lesson)[:_MOST_TRIED] if lesson.shown else []
    results = try_rules([candidate.keys for candidate in candidates], lesson.records)
    # Another area's value may not be of the example's type.
    looser = [
        candidate._replace(cost=candidate.cost + extra, keys=keys)
        for candidate, result in zip(candidates, results, strict=True)
        if not result.fits and lesson.kept is None
        for extra, keys in _looser(candidate.keys)
    ]
    results += try_rules([candidate.keys for candidate in looser], lesson.records)
    tried = [judged(*pair, lesson) for pair in zip(candidates + looser, results, strict=True)]
    tried = [rule for rule in tried if rule.given]
    examples = _texts(whole)
    for rule in tried:
        rule.extra = [
            v for v in rule.extra if lesson is whole or core(str(v)) not in comparable(examples)
        ]
        rule.cost += rule.candidate.cost + _for_extras(rule, lesson, examples)
        rule.cost += _for_other_areas(rule, whole, examples)
    if not lesson.records.keys:
        _weigh_agreement(tried)
    tried.sort(key=lambda rule: rule.cost)
    if not tried or (lesson is not whole and tried[0].extra):
        return None
    tried[0].rivals = [rule for rule in tried[1:] if rule.given == tried[0].given]
    return tried[0]


def _looser(keys: Keys) -> Iterator[tuple[float, Keys]]:
    if keys.get("as") == "integer":
        yield 0.1, keys | {"as": "decimal"}
    if "as" in keys:
        yield 2, untyped(keys)


def _is_inexact(example: Wanted, value: object) -> bool:
    """Whether one of the two has punctuation at an end where the other has none."""
    text = str(value)
    ends = ((text[at], example.text[at]) for at in (0, -1))
    return any(ours.isalnum() != theirs.isalnum() for ours, theirs in ends)


def _for_extras(rule: Learnt, lesson: FieldExamples, examples: Sequence[str]) -> float:
    if rule.candidate.widens:
        return -1.5
    total = sum(map(len, lesson.shown.values()))
    # In place of an example that it misses, a rule may give another spelling or a newer value.
    surplus = len(rule.extra) - (total - len(rule.given))
    if surplus <= 0:
        return 0
    if all(len(some) < 2 for some in lesson.shown.values()):
        return 9 * min(1, 2 * surplus / len(lesson.shown))
    unlike = fmean(unlikeness(value, examples) for value in rule.extra[:20])
    return 2.5 + 4 * surplus / (surplus + total) + 8 * unlike


def _for_other_areas(rule: Learnt, lesson: FieldExamples, examples: Sequence[str]) -> float:
    rows = dict(zip(lesson.records.areas, rule.result.rows, strict=True))
    others = [rows[area] for area in lesson.others[:50]]
    if not others:
        return 0
    most = max(map(len, lesson.shown.values()))
    costs = [
        5 * fmean(unlikeness(value, examples) for value in row[:10])
        + min(2, max(0, len(comparable(row)) / most - 2) / 2) * (not rule.candidate.widens)
        if row
        else 4
        for row in others
    ]
    # Places that agree on the example and differ elsewhere are not all the field's.
    has_repeats = any(len(rows[area]) > len(comparable(rows[area])) for area in lesson.shown)
    costs = [
        cost + 2 * (has_repeats and len(comparable(row)) > most)
        for cost, row in zip(costs, others, strict=True)
    ]
    # What is the same everywhere is the template's, though it may be the field's value too.
    is_constant = all(comparable(row) <= comparable(examples) for row in others)
    # A label that no other area has is more likely this one's data.
    is_unproven = "label" in rule.keys and not any(others)
    return fmean(costs) + 0.8 * is_constant + 3 * is_unproven


def _weigh_agreement(rules: Sequence[Learnt]) -> None:
    """Places that hold the field agree on other pages. Those that held it by chance do not."""
    if not rules:
        return
    least = min(rule.cost for rule in rules)
    for page in range(len(rules[0].elsewhere)):
        answers = [frozenset(comparable(rule.elsewhere[page])) for rule in rules]
        voters: dict[object, tuple[float, frozenset[str]]] = {}
        for rule, answer in zip(rules, answers, strict=True):
            place = rule.candidate.spot.element, rule.keys.get("attribute")
            if answer and rule.cost < voters.get(place, (1e9,))[0]:
                voters[place] = rule.cost, answer
        votes = dict.fromkeys(answers, 0.0)
        for cost, answer in voters.values():
            votes[answer] += exp((least - cost) / 3)
        for rule, answer in zip(rules, answers, strict=True):
            share = votes[answer] / max(votes.values()) if answer else 1
            rule.cost += 2 * (1 - share) / len(rule.elsewhere)


def _texts(lesson: FieldExamples) -> list[str]:
    return [value.text for values in lesson.shown.values() for value in values]


def comparable(values: Sequence[object]) -> set[str]:
    return {f"{v:g}" if isinstance(v, float) else core(str(v)) for v in values}
