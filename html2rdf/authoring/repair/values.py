"""Whether a value rule still gives the known values, and which finding keys do if it does not."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records, spread
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.doubts import BY_POSITION, rival_of
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.learner import Learnt, joined, learn
from html2rdf.authoring.learning.likeness import UNLIKE, unlikeness
from html2rdf.authoring.learning.occurrences import contents_of
from html2rdf.authoring.learning.outline import is_in_furniture, spaced
from html2rdf.authoring.learning.surroundings import FORMER, is_marked
from html2rdf.authoring.learning.trial import TrialResult, texts_as_records, try_rules
from html2rdf.authoring.learning.wanted import Wanted, core
from html2rdf.authoring.yaml_text import shortest
from html2rdf.dom.text import text_of
from html2rdf.errors import quoted
from html2rdf.language import keys as language

FINDING = ("select", "xpath", "label", "inline", "column", "first_of", "lines", "index", "slice")
READING = ("attribute", "json", "variable", "text", "exclude")
_CASES_SHOWN = 24
_MAKE_UP_VALUES = {"then", "count", "join"}

Cases = Mapping[Area, Sequence[Wanted]]
"""What each area gave in the last good run."""


class Verdict(NamedTuple):
    rule: Keys | None = None
    """The whole rule, if it was mended."""
    fault: str = ""
    """Why it is left, if it no longer gives the known values."""
    pages: tuple[int, int] = (0, 0)
    """On how many pages it gives them again, and how many had any."""
    doubt: str = ""
    may_be_right: bool = False
    """It gives like values, and the known ones are gone, so they may really have changed."""


class _Score(NamedTuple):
    """The areas with known values, by what a rule gives there."""

    same: set[Area]
    changed: set[Area]
    """Other values that look like the known ones."""
    unlike: set[Area]
    none: set[Area]
    invented: set[Area]
    """Areas that had no value, and have one now."""


def judge(
    name: str,
    rule: Keys,
    cases: Cases,
    records: Records,
    of_other_rules: Collection[str],
    *,
    in_part: bool = False,
) -> Verdict:
    """`of_other_rules` has the `core` of the known values of the rules beside this one.

    With `in_part`, later rules may have given some of the values.
    """
    [result] = try_rules([rule], records)
    if in_part:
        cases = _own_share(name, rule, result, cases, records)
    had = {area for area, values in cases.items() if values}
    finding = {key: rule[key] for key in (*FINDING, *READING) if key in rule}
    if not result.is_valid and (found := try_rules([finding], records)[0]).is_valid:
        # Its values depend on more than its page, so only its finding can be checked.
        return Verdict(fault="finds nothing" * (bool(had) and not found.hits))
    before = _score(result, cases, records)
    if len(before.same) * 2 >= len(had) and not before.none and not before.unlike:
        return Verdict()
    refusal = "the known values are nowhere in the pages"
    for new, learnt, lesson in _options(name, rule, cases, records, before):
        after = _score(try_rules([new], records)[0], cases, records)
        refusal = _refusal(rule, before, after, learnt, lesson, cases) or _as_good(
            rule, result, before, had, of_other_rules
        )
        if not refusal:
            pages = {area.tree for area in after.same}, {area.tree for area in had}
            doubt = rival_of(learnt) or BY_POSITION * goes_by_position(learnt.keys)
            return Verdict(new, pages=(len(pages[0]), len(pages[1])), doubt=doubt)
    # A few values may come and go.
    if before.same and len(before.none | before.unlike) <= len(before.same | before.changed):
        return Verdict()
    if len(before.none) >= len(before.changed | before.unlike):
        return Verdict(fault=f"finds nothing{' on most pages' * bool(before.same)}, and {refusal}")
    rows = dict(zip(records.areas, result.rows, strict=True))
    area = next(area for area in cases if area in before.changed | before.unlike)
    now, then = quoted(str(rows[area][0]), 40), quoted(cases[area][0].text, 40)
    is_like = not before.none and not before.unlike and "nowhere" in refusal
    return Verdict(fault=f"gives {now} for {then}, and {refusal}", may_be_right=is_like)


def _own_share(name: str, rule: Keys, result: TrialResult, cases: Cases, records: Records) -> Cases:
    """The known values that a rule still gives or, if none, that the best other one would."""
    rest = {key: value for key, value in rule.items() if key not in (*FINDING, *READING)}
    share: Cases = {}
    for again in (False, True):
        rows = dict(zip(records.areas, result.rows, strict=True))
        share = {a: [v for v in cases[a] if any(map(v.is_given_by, rows[a]))] for a in cases}
        if any(share.values()) or again:
            break
        nothing = _Score(set(), set(), set(), set(), set())
        if parts := learn(_lesson(name, cases, records, rest, nothing), 1):
            result = parts[0].result
    return share if any(share.values()) else cases


def _score(result: TrialResult, cases: Cases, records: Records) -> _Score:
    score = _Score(set(), set(), set(), set(), set())
    examples = [value.text for values in cases.values() for value in values[:3]]
    for area, row in zip(records.areas, result.rows, strict=True):
        if not (wanted := cases.get(area)):
            score.invented.update([area] * (bool(row) and wanted is not None))
            continue
        values = list(dict.fromkeys(row))
        hits = sum(any(map(value.is_given_by, values)) for value in wanted)
        if not values:
            score.none.add(area)
        elif hits * 4 > len(wanted) + len(values) and len(values) < len(wanted) * 2:
            score.same.add(area)
        elif len(values) < max(len(wanted) * 2, 2 + (not hits)) and all(
            unlikeness(value, [v.text for v in wanted] + examples) < UNLIKE for value in values[:5]
        ):
            score.changed.add(area)
        else:
            score.unlike.add(area)
    return score


def _options(
    name: str, rule: Keys, cases: Cases, records: Records, before: _Score
) -> list[tuple[Keys, Learnt, FieldExamples]]:
    """One rule for all the pages; then, for a site with two layouts, the old one and a new one."""
    options: list[tuple[Keys, Learnt, FieldExamples]] = []
    old = {key: rule[key] for key in (*FINDING, *READING) if key in rule}
    rest = {key: value for key, value in rule.items() if key not in old}
    broken = {area: cases[area] for area in cases if area in before.none}
    for some in [cases, broken] if before.same and broken else [cases]:
        for own in _own_keys_of_alternatives(rule):
            soft = {key: rule[key] for key in ("text", "exclude") if key in rule}
            lesson = _lesson(name, some, records, soft | rest | own, before)
            if not (parts := learn(lesson, 6 if any(len(v) > 1 for v in some.values()) else 1)):
                continue
            # A part that holds a value or two has found them by chance.
            parts = [p for p in parts if p is parts[0] or len(p.given) * 2 >= len(lesson.shown)]
            keys = (len(parts) > 1 and joined(parts)) or parts[0].keys
            new = {key: value for key, value in keys.items() if key not in rest}
            if "first_of" in rule:
                new = rule | {"first_of": [shortest(new), *rule["first_of"]]}
            elif some is broken:
                new = {"first_of": [shortest(old), shortest(new)]} | rest
            options.append((new | rest, parts[0], lesson))
    return options


def _own_keys_of_alternatives(rule: Keys) -> list[Keys]:
    cleaning = language.CLEAN | language.TYPE
    some = [one for one in rule.get("first_of", ()) if isinstance(one, dict)]
    own = [{key: value for key, value in one.items() if key in cleaning} for one in some]
    return list({repr(keys): keys for keys in [*own, {}]}.values())


def _lesson(name: str, cases: Cases, records: Records, kept: Keys, before: _Score) -> FieldExamples:
    lost = [area for area in cases if cases[area] and area not in before.same]
    rest = [area for area in cases if area not in lost]
    areas = [*spread(lost, _CASES_SHOWN * 2 // 3), *spread(rest, _CASES_SHOWN // 3)]
    lesson = FieldExamples(name, {area: list(cases[area][:30]) for area in areas}, records, kept)
    values = [(area, value) for area in areas for value in lesson.shown[area]]
    rewrites = kept.keys() & (language.CLEAN | language.TYPE) and not kept.keys() & _MAKE_UP_VALUES
    if rewrites and sum(not lesson.spots(value, area) for area, value in values) * 3 > len(values):
        for area in [area for area in areas if lesson.shown[area]][: 24 if records.keys else 6]:
            _trace_back(lesson, area, kept)
    return lesson


def _trace_back(lesson: FieldExamples, area: Area, kept: Keys) -> None:
    """Where a rule rewrites its text, the value is where a text stands that it rewrites so."""
    contents = contents_of(area)
    holders = {above for node in contents.nodes for above in list(node.ancestors)[:2]}
    texts = [text_of(holder) for holder in holders if len(holder.text) < 600]
    texts += [value for _, _, value in contents.attributes if len(value) < 300]
    texts = sorted(set(texts) - {""})
    rule = {key: value for key, value in kept.items() if key in language.CLEAN | language.TYPE}
    holding = texts_as_records(texts, None, area.tree)
    top = {key: value for key, value in lesson.records.outer[0].items() if key != "when"}
    [result] = try_rules(
        [{"select": "p", **rule}], holding._replace(outer=(top,), file=lesson.records.file)
    )
    for value in lesson.shown[area]:
        sources = [
            t for t, row in zip(texts, result.rows, strict=True) if any(map(value.is_given_by, row))
        ]
        spots = [
            spot
            for text in sorted(sources, key=len)[:4]
            for spot in lesson.spots(Wanted(text, may_be_number=False), area)
            if spot.is_whole
        ]
        lesson.located[area, value.text] = sorted(spots, key=lambda spot: spot.cost)


def _refusal(
    old: Keys, before: _Score, after: _Score, learnt: Learnt, lesson: FieldExamples, cases: Cases
) -> str:
    """Why the evidence for a new rule is too thin. A wrong repair is worse than none."""
    had = sum(map(bool, cases.values()))
    spot, gained = learnt.candidate.spot, after.same - before.same
    if before.same - after.same or not gained or len(after.same) * 3 < had:
        return "no other rule gives enough of the known values"
    if len(after.none | after.unlike) * 3 > had:
        return "the likeliest rule fails on too many pages"
    if len(after.invented) > max(1, (len(cases) - had) / 2):
        return "the likeliest rule gives values where there were none"
    if is_marked(spot, FORMER) and not FORMER.search(spaced(f"{lesson.name} {old}")):
        return "the known values are now marked as former ones"
    regained = {value.key for area in gained for value in cases[area]}
    is_named = lesson.is_named([str(learnt.keys)])
    is_telling = sum(map(len, regained)) >= 8 or len(regained) > 2
    if len(regained) == 1:
        # One value may as well be the site's name, or an entry of its menu.
        is_content = lesson.records.keys or not (
            spot.reading.keys() & {"attribute", "json"} or is_in_furniture(spot.element)
        )
        is_telling = len(after.same) == had and len(min(regained)) >= (5 if is_content else 40)
    return "" if is_telling or is_named else "so few and short values may be found by chance"


def _as_good(
    rule: Keys, result: TrialResult, before: _Score, had: set[Area], of_other_rules: Collection[str]
) -> str:
    """A rule that names its element, and gives like values everywhere, may be right after all."""
    is_named = "label" in rule or "column" in rule or re.search(r"[.#\[]", rule.get("select", ""))
    is_another = (
        sum(core(str(value)) in of_other_rules for value in result.values) * 2 > result.hits
    )
    if (
        not is_named
        or goes_by_position(rule)
        or is_another
        or len(before.same | before.changed) < len(had)
    ):
        return ""
    return "the known values are elsewhere in the pages, where they may be former ones"
