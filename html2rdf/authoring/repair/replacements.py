"""Learning the rules that might replace a broken value rule, from the values that it should give.

A new rule finds and reads its element in a new way. It keeps the old rule's other keys, such as
`match` and `as`.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records, evenly_spaced, pages_of
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.headings import learn_from_headings
from html2rdf.authoring.learning.learner import LearntRule, learn, merge_rules, rule_from
from html2rdf.authoring.learning.occurrences import searchable_contents
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.trial import texts_as_records, try_rules
from html2rdf.authoring.repair import weights
from html2rdf.authoring.repair.other_fields import reads_same_place
from html2rdf.authoring.repair.variants import ValuesByArea, more_exact_variant
from html2rdf.authoring.yaml_text import short_form
from html2rdf.dom.text import text_of
from html2rdf.language import keys as language

FINDING_KEYS = (
    "select",
    "xpath",
    "above",
    "label",
    "inline",
    "column",
    "first_of",
    "paragraphs",
    "lines",
    "index",
    "slice",
)
"""The rule keys that say which elements a value comes from."""
REPAIRABLE_KEYS = (*FINDING_KEYS, "attribute", "json", "variable", "text", "exclude")
"""The keys of a value rule that a repair may change: those that find an element or read from it."""

_CLEAN_AND_TYPE_KEYS = language.CLEAN | language.TYPE
_KEYS_THAT_COMPUTE_VALUES = {"then", "count", "join"}

# These limits keep the work small on large pages.
_BROKEN_AREAS_SHOWN = 16
_OTHER_AREAS_SHOWN = 8
_VALUES_SHOWN_PER_AREA = 30
_MOST_RULES_FOR_A_LIST = 6
_RIVAL_RULES_TRIED = 3
_RECORDS_TRACED = 24
_PAGES_TRACED = 6
_ANCESTORS_TRACED = 2
_SOURCE_TEXTS_PER_VALUE = 4
_TOO_LONG_TEXT = 600
_TOO_LONG_ATTRIBUTE = 300


class Replacement(NamedTuple):
    """A rule that might replace a broken rule, with the examples that it was learnt from."""

    rule: Keys
    learnt: LearntRule
    examples: FieldExamples


def learn_replacements(
    name: str,
    rule: Keys,
    wanted: ValuesByArea,
    records: Records,
    *,
    still_right: Collection[Area] = (),
    is_fallback: bool = False,
    is_complete: bool = True,
) -> Iterator[list[Replacement]]:
    """Yield new rules that give the `wanted` values, each in a list with its rivals after it.

    A rival reads the same values in another place. `still_right` has the pages or records where the
    old `rule` works. With `is_fallback`, the result is a `first_of` that tries the old rule first.
    `is_complete` says that `wanted` has all the values of its pages or records, and not a few.
    """
    for kept in _kept_keys(rule):
        examples = field_examples(name, wanted, records, kept, still_right=still_right)
        known = wanted if is_complete else {}
        yield from _learnt_replacements(rule, examples, known, is_fallback=is_fallback)


def _learnt_replacements(
    rule: Keys, examples: FieldExamples, known: ValuesByArea, *, is_fallback: bool
) -> Iterator[list[Replacement]]:
    """Learn a new rule for some examples, and yield a list of it and its rivals, if there is one.

    With `is_fallback`, the new rule is only for the places where the old `rule` finds nothing.
    """
    old, fixed = repairable_keys(rule), fixed_keys(rule)

    def replacement(keys: Keys, learnt: LearntRule) -> Replacement:
        new = {key: value for key, value in keys.items() if key not in fixed}
        if "first_of" in rule:
            members = list(rule["first_of"])
            members.insert(len(members) if is_fallback else 0, short_form(new))
            new = rule | {"first_of": members}
        elif is_fallback:
            new = {"first_of": [short_form(old), short_form(new)]}
        return Replacement(new | fixed, learnt, examples)

    is_list = any(len(values) > 1 for values in examples.shown.values())
    learnt = _learn_heading_rule(examples) if "above" in rule else []
    if learnt := learnt or learn(examples, _MOST_RULES_FOR_A_LIST if is_list else 1):
        keys = _combined_keys(learnt, examples)
        variant = more_exact_variant(old, keys, learnt[0], examples, known)
        best = replacement(variant.keys, variant) if variant else replacement(keys, learnt[0])
        rivals = [rival for rival in learnt[0].rivals if not reads_same_place(rival, learnt[0])]
        del rivals[_RIVAL_RULES_TRIED:]
        yield [best, *(replacement(rival.keys, rival) for rival in rivals)]


def _learn_heading_rule(examples: FieldExamples) -> list[LearntRule]:
    """Learn an `above` rule from the first record with an example, as a list of at most one."""
    home = next((area for area, values in examples.shown.items() if values), None)
    if home is None or not examples.records.keys:
        return []
    shown = {Area(home.tree.root, home.tree): examples.shown[home][:1]}
    trees = list(dict.fromkeys(area.tree for area in examples.records.areas))
    in_page = FieldExamples(examples.name, shown, pages_of(trees))
    found = learn_from_headings(in_page, examples.records, home, Outline(trees))
    if found is None:
        return []
    _, learnt = found
    keys = repairable_keys(learnt.keys) | (examples.kept or {})
    return [rule_from(learnt.candidate._replace(keys=keys), examples)]


def _kept_keys(rule: Keys) -> list[Keys]:
    """Return the sets of keys of which a rule's replacement must have one, such as its `match`."""
    kept = {key: rule[key] for key in ("text", "exclude") if key in rule} | fixed_keys(rule)
    return [kept | cleaning for cleaning in _cleaning_keys_of_alternatives(rule)]


def _combined_keys(learnt: Sequence[LearntRule], examples: FieldExamples) -> Keys:
    """Join several learnt rules into one rule, or return the first if they cannot be joined."""
    best, *others = learnt
    fewest_examples = len(examples.shown) * weights.MIN_EXAMPLES_OF_EXTRA_RULE
    others = [other for other in others if len(other.given) >= fewest_examples]
    combined = merge_rules([best, *others]) if others else None
    return combined or best.keys


def _cleaning_keys_of_alternatives(rule: Keys) -> list[Keys]:
    """Return the keys that clean or convert values (`match`, `as`) in each branch of a `first_of`.

    The result has each distinct mapping of those keys once, and always includes an empty mapping.
    """
    key_sets = [
        {key: value for key, value in alternative.items() if key in _CLEAN_AND_TYPE_KEYS}
        for alternative in rule.get("first_of", ())
        if isinstance(alternative, dict)
    ]
    return list({repr(keys): keys for keys in [*key_sets, {}]}.values())


def field_examples(
    name: str, known: ValuesByArea, records: Records, kept: Keys, *, still_right: Collection[Area]
) -> FieldExamples:
    """Return a sample of a rule's former values, as the examples from which to learn a new rule.

    Most of the examples come from the pages, or records in a list, where the old rule is broken.
    `still_right` has those where it works. `kept` has the keys that a new rule must keep.
    """
    broken = [area for area in known if known[area] and area not in still_right]
    others = [area for area in known if area not in broken]
    areas = [
        *evenly_spaced(broken, _BROKEN_AREAS_SHOWN),
        *evenly_spaced(others, _OTHER_AREAS_SHOWN),
    ]
    shown = {area: list(known[area][:_VALUES_SHOWN_PER_AREA]) for area in areas}
    examples = FieldExamples(name, shown, records, kept)
    if kept.keys() & _CLEAN_AND_TYPE_KEYS and not kept.keys() & _KEYS_THAT_COMPUTE_VALUES:
        is_unlocated = [
            not examples.occurrences(value, area) for area in areas for value in shown[area]
        ]
        if sum(is_unlocated) > len(is_unlocated) * weights.MAX_UNLOCATED:
            most_areas = _RECORDS_TRACED if records.keys else _PAGES_TRACED
            for area in [area for area in areas if shown[area]][:most_areas]:
                _locate_source_texts(examples, area, kept)
    return examples


def _locate_source_texts(examples: FieldExamples, area: Area, kept: Keys) -> None:
    """Find the texts in a page that a rule cleans into its example values, and note their places.

    With `match: No. (.+)`, the value `7` is located at the text `No. 7`. The rule's keys that clean
    and convert values are run on each short text and attribute in `area`. The places are stored in
    `examples.located`.
    """
    texts = _short_texts_in(area)
    cleaning = {key: value for key, value in kept.items() if key in _CLEAN_AND_TYPE_KEYS}
    top_keys = {key: value for key, value in examples.records.outer[0].items() if key != "when"}
    paragraphs = texts_as_records(texts, None, area.tree)
    paragraphs = paragraphs._replace(outer=(top_keys,), file=examples.records.file)
    [result] = try_rules([{"select": "p", **cleaning}], paragraphs)
    for value in examples.shown[area]:
        sources = [
            text
            for text, row in zip(texts, result.rows, strict=True)
            if any(map(value.is_given_by, row))
        ]
        occurrences = [
            occurrence
            for text in sorted(sources, key=len)[:_SOURCE_TEXTS_PER_VALUE]
            for occurrence in examples.occurrences(ExampleValue(text, may_be_number=False), area)
            if occurrence.is_whole
        ]
        occurrences.sort(key=lambda occurrence: occurrence.cost)
        examples.located[area, value.text] = occurrences


def _short_texts_in(area: Area) -> list[str]:
    """Return the distinct short texts of the elements and attributes in a page or a part of it."""
    contents = searchable_contents(area)
    elements = {
        ancestor for node in contents.nodes for ancestor in list(node.ancestors)[:_ANCESTORS_TRACED]
    }
    texts = [text_of(element) for element in elements if len(element.text) < _TOO_LONG_TEXT]
    texts += [value for _, _, value in contents.attributes if len(value) < _TOO_LONG_ATTRIBUTE]
    return sorted(set(texts) - {""})


def repairable_keys(rule: Keys) -> Keys:
    """Return the keys of a rule that a repair may change, such as `select` and `attribute`."""
    return {key: rule[key] for key in REPAIRABLE_KEYS if key in rule}


def fixed_keys(rule: Keys) -> Keys:
    """Return the keys of a rule that a repair never changes, such as `match` and `as`."""
    return {key: value for key, value in rule.items() if key not in REPAIRABLE_KEYS}
