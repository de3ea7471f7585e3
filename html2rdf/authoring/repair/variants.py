"""Choosing, among the rules that read one place, the rule that gives the known values most exactly.

The learner sees only a sample of the known values, and knows nothing of the old rule. So it may
replace `dt code.literal` with `code`, where `dt code.keyword` would give just what the old one did.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from html2rdf.authoring.learning.areas import Area, Keys, Records, evenly_spaced
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.element_selectors import element_selectors
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.finders import depends_on_position
from html2rdf.authoring.learning.learner import LearntRule, rule_from
from html2rdf.authoring.learning.trial import TrialResult, try_rules
from html2rdf.authoring.repair.other_fields import reads_same_place
from html2rdf.dom import Element

ValuesByArea = Mapping[Area, Sequence[ExampleValue]]
"""The values that a rule gave in the last good run, for each page or record in a page's list."""

# A class, an id or a tag name in a selector, but not the name of a pseudo-class or an attribute.
_NAME = re.compile(r"""[.#][\w-]+|(?<![\w:\[="'-])[a-zA-Z][\w-]*""")
_ANCESTORS_TRIED = 5
_VALUES_TRACED = 8
_PLACES_PER_VALUE = 3
_MOST_EDITS = 60


def more_exact_variant(
    old: Keys, new: Keys, learnt: LearntRule, examples: FieldExamples, known: ValuesByArea
) -> LearntRule | None:
    """Return a rule that differs less from the `known` values than the rule `new` does, or None.

    It is the `old` rule with one name of its selector changed, or a rival of `learnt` that reads
    the same place. A rival that counts elements is not taken: it would drop newly added values.
    """
    records = examples.records
    [result] = try_rules([new], records)
    if not (errors := _count_errors(result, known, records)):
        return None
    edits = islice(_edited_rules(old, _names_around(learnt, examples)), _MOST_EDITS)
    variants = [
        rule_from(learnt.candidate._replace(keys=keys | (examples.kept or {})), examples)
        for keys in edits
    ]
    variants += [
        rival
        for rival in learnt.rivals
        if reads_same_place(rival, learnt) and not depends_on_position(rival.keys)
    ]
    variants = [v for v in variants if v.result.fits and set(v.given) >= set(learnt.given)]
    best = min(variants, key=lambda v: _count_errors(v.result, known, records), default=None)
    if best is None or _count_errors(best.result, known, records) >= errors:
        return None
    rivals = [
        rival
        for rival in learnt.rivals
        if rival.result.rows == best.result.rows or not reads_same_place(rival, learnt)
    ]
    return replace(best, cost=learnt.cost, rivals=rivals)


def extra_values(result: TrialResult, known: ValuesByArea, records: Records) -> list[object]:
    """Return the values that a rule gives in addition, where it gives all the known ones."""
    extra = []
    for area, row in zip(records.areas, result.rows, strict=True):
        if known.get(area):
            missed, unknown = _differences(row, known[area])
            if not missed:
                extra += unknown
    return extra


def _count_errors(result: TrialResult, known: ValuesByArea, records: Records) -> int:
    """Return the number of known values that a rule misses, plus that of its other values."""
    count = 0
    for area, row in zip(records.areas, result.rows, strict=True):
        if area in known:
            missed, unknown = _differences(row, known[area])
            count += len(missed) + len(unknown)
    return count


def _differences(
    row: Sequence[object], wanted: Sequence[ExampleValue]
) -> tuple[list[ExampleValue], list[object]]:
    """Return the `wanted` values that are not in a rule's `row`, and the row's other values."""
    # Equal texts are paired first, so that a long list is not compared pair by pair.
    given, texts = set(map(str, row)), {value.given_as for value in wanted}
    missed = [v for v in wanted if v.given_as not in given and not any(map(v.is_given_by, row))]
    others = [value for value in dict.fromkeys(row) if str(value) not in texts]
    return missed, [value for value in others if not any(v.is_given_by(value) for v in wanted)]


def _names_around(learnt: LearntRule, examples: FieldExamples) -> list[str]:
    """Return the tags, classes and ids of the elements around some known values, as selectors.

    The names that are around most of the values come first.
    """
    counts = Counter[str]()
    for area, value in evenly_spaced(learnt.given, _VALUES_TRACED):
        names = dict.fromkeys(
            css
            for place in examples.occurrences(value, area)[:_PLACES_PER_VALUE]
            for node in (place.element, *islice(place.element.ancestors, _ANCESTORS_TRIED))
            if isinstance(node, Element)
            for _, css, _ in element_selectors(node)
        )
        counts.update(filter(_NAME.fullmatch, names))
    return [name for name, _ in counts.most_common()]


def _edited_rules(old: Keys, names: Sequence[str]) -> Iterator[Keys]:
    """Yield the old rule with one name in its selector replaced by one of the `names`.

    A tag is replaced with a tag, and a class or an id with a class or an id.
    """
    selector = old.get("select", "")
    for name in names:
        for part in reversed(list(_NAME.finditer(selector))):
            if name != part[0] and name[0].isalpha() == part[0][0].isalpha():
                yield old | {"select": selector[: part.start()] + name + selector[part.end() :]}
