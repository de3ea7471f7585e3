"""Deciding whether the user's examples come from repeated records, and finding those records.

Each field is first learnt for whole pages. This module learns the field again inside each likely
list of records, such as product cards, and keeps the list that suits the most fields.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Records, evenly_spaced
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.example_values import ExampleValue, fold_case_and_space
from html2rdf.authoring.learning.finders import depends_on_position
from html2rdf.authoring.learning.headings import learn_from_headings
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.learner import LearntRule, is_whole_list, learn
from html2rdf.authoring.learning.likeness import Form, form_of
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline, to_words
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.records import record_score
from html2rdf.authoring.learning.tables import data_table, heading_of
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.learning.weights import Dissimilarity, RecordScore
from html2rdf.authoring.suggest.thresholds import (
    LIKELY_LABEL_COST,
    LIST_EXAMPLES_PER_EXTRA,
    MAX_LIST_VALUES,
    MIN_RECORDS_WITH_OWN_VALUE,
    MIN_SIMILAR_RECORDS,
    MIN_UNIFORM_RECORDS,
    PAGE_LABEL_RULE_COST,
    RECORD_OWNER_COST_MARGIN,
    RECORD_RULE_COST_MARGIN,
    RECORD_SEARCH_COST_MARGIN,
    RECORDS_SAMPLED_FOR_LIKENESS,
    TOO_MANY_VALUES_FACTOR,
    UNIFORM_UNLIKENESS,
    VALUE_START_LENGTH,
)


class LearntField(NamedTuple):
    """One field's examples, and the rules that were learnt from those examples."""

    examples: FieldExamples
    rules: list[LearntRule]
    """The rules that together find the examples, the main rule first. The list may be empty."""
    outside: Sequence[tuple[Area, ExampleValue]] = ()
    """For a field of records, the examples that no record holds, each with its page."""

    @property
    def found_count(self) -> int:
        """The number of the field's example values that its rules find."""
        return sum(len(rule.given) for rule in self.rules)


def learn_in_records(fields: Mapping[str, LearntField], *, is_list: bool) -> dict[str, LearntField]:
    """Return the fields that belong to repeated records, each learnt again within the records.

    `fields` were learnt for whole pages. `is_list` says that the user gave several records of one
    page. The result is empty if no list of records suits the fields.
    """
    candidates = fields if is_list else _possible_record_fields(fields)
    occurrences = {
        name: likely
        for name, field in candidates.items()
        if (likely := _likely_occurrences(field.examples))
    }
    if not occurrences:
        return {}
    pages = next(iter(fields.values())).examples.records.areas
    example_trees = dict.fromkeys(
        page.tree for field in candidates.values() for page in field.examples.shown
    )
    outline = Outline(list(example_trees))
    best: dict[str, LearntField] = {}
    doubtful: dict[str, LearntField] = {}
    for records, home in record_choices(occurrences, outline):
        start = home.nodes[0]
        if is_list:
            records = _with_other_lists(records, fields, outline)
        if len(pages) > len(example_trees):
            # The pages that have no examples have such records too.
            records = records_by(records, [page.tree for page in pages])
        home = next((area for area in records.areas if area.nodes[0] is start), home)
        relearnt = _learn_in(records, home, fields, outline)
        if len(relearnt) <= len(best):
            continue
        if not _is_a_list(relearnt, occurrences.keys(), fields, outline):
            doubtful = max(doubtful, relearnt, key=len)
            continue
        best = relearnt
        # A field that stands before the list is the page's. Any other may fit another list.
        left_over = [occurrences[name] for name in occurrences.keys() - best.keys()]
        if all(any(outline.is_before(o.start, start) for o in found) for found in left_over):
            break
    return max(best, doubtful, key=len) if is_list else best


def _with_other_lists(
    records: Records, fields: Mapping[str, LearntField], outline: Outline
) -> Records:
    """Add the records of a second list to some records, if some examples are from that list."""
    holders = _records_by_example(records, fields)
    outside = {
        name: occurrences
        for name, (examples, *_) in fields.items()
        for page, values in examples.shown.items()
        for value in values
        if holders[name] and value not in holders[name]
        if (occurrences := examples.occurrences(value, page))
    }
    choice = next(record_choices(outside, outline), None) if len(outside) > 1 else None
    if choice is None or choice.records.keys.keys() != records.keys.keys():
        return records
    pairs = {key: (ours, choice.records.keys[key]) for key, ours in records.keys.items()}
    if "where" in pairs or not all(isinstance(css, str) for pair in pairs.values() for css in pair):
        return records
    keys = {key: ", ".join(dict.fromkeys(pair)) for key, pair in pairs.items()}
    return records_by(Records(keys, []), [page.tree for page in outline.pages])


def _is_a_list(
    in_records: Mapping[str, LearntField],
    candidates: Collection[str],
    in_page: Mapping[str, LearntField],
    outline: Outline,
) -> bool:
    """Return whether enough fields clearly work within some records to show that they are a list.

    Only the `candidates` count. The list then keeps its other fields too, however odd their values.
    """
    clear = {
        name: field
        for name, field in in_records.items()
        if name in candidates and _is_record_field(field, in_page[name])
    }
    # Among the facts of a page about one thing, a single field may repeat by chance.
    is_chance = len(clear) == 1 and len(in_page) > len(in_records) > 1
    return bool(clear) and not is_chance and _are_real_records(clear, in_page, outline)


def _learn_in(
    records: Records, home: Area, fields: Mapping[str, LearntField], outline: Outline
) -> dict[str, LearntField]:
    """Learn each field that the records have, in themselves or in a heading above them."""
    holders = _records_by_example(records, fields)
    # A value such as a date is in many records. The user meant the one with the other examples.
    votes = Counter(
        record for by_value in holders.values() for record in set(chain(*by_value.values()))
    )
    relearnt = {}
    for name, in_page in fields.items():
        shown: dict[Area, list[ExampleValue]] = {}
        for value, found in holders[name].items():
            record = home if home in found else max(found, key=votes.__getitem__)
            shown.setdefault(record, []).append(value)
        examples = FieldExamples(name, shown, records, own_words=in_page.examples.own_words)
        field = LearntField(examples, _without_overlap(learn(examples), examples))
        hits = field.rules[0].result.hits if field.rules and home in shown else 0
        if hits <= len(records.areas) * MIN_RECORDS_WITH_OWN_VALUE:
            inherited = learn_from_headings(in_page.examples, records, home, outline)
            if inherited and len(inherited[1].given) >= field.found_count:
                field = LearntField(inherited[0], [inherited[1]])
        if _is_repeated(field, in_page):
            placed = set(chain(*field.examples.shown.values()))
            given = [(page, v) for page, values in in_page.examples.shown.items() for v in values]
            relearnt[name] = field._replace(outside=[p for p in given if p[1] not in placed])
    return relearnt


def has_one_value_per_record(examples: FieldExamples) -> bool:
    """Return whether a field is learnt for records, and no record has several examples of it."""
    return bool(examples.records.keys) and all(len(v) == 1 for v in examples.shown.values())


def _without_overlap(rules: list[LearntRule], examples: FieldExamples) -> list[LearntRule]:
    """Return a field's rules, without those that would give a record a second value.

    If each record has one value, a further rule is only for records where the first finds nothing.
    """
    if len(rules) <= 1 or not has_one_value_per_record(examples):
        return rules
    rows = dict(zip(examples.records.areas, rules[0].result.rows, strict=True))
    return [rules[0], *(r for r in rules[1:] if not any(rows[area] for area, _ in r.given))]


def _records_by_example(
    records: Records, fields: Mapping[str, LearntField]
) -> dict[str, dict[ExampleValue, list[Area]]]:
    """Return, for each field and each of its examples, the records that hold that example."""
    record_by_node = {node: record for record in records.areas for node in record.nodes}
    holders: dict[str, dict[ExampleValue, list[Area]]] = {name: {} for name in fields}
    for name, (examples, *_) in fields.items():
        for page, values in examples.shown.items():
            for value in values:
                occurrences = examples.occurrences(value, page)
                found = [
                    record_by_node[node]
                    for occurrence in occurrences
                    if occurrence.cost < occurrences[0].cost + RECORD_OWNER_COST_MARGIN
                    for node in (occurrence.start, *occurrence.start.ancestors)
                    if node in record_by_node
                ]
                if found:
                    holders[name][value] = found
    return holders


def _is_repeated(in_records: LearntField, in_page: LearntField) -> bool:
    """Return whether a field's rules for records give most of its examples, and belong there.

    A field that only the example record has belongs there too, unless it describes the page.
    """
    example_count = sum(map(len, in_page.examples.shown.values()))
    if not in_records.rules or in_records.found_count * 2 < example_count:
        return False
    return any(in_records.rules[0].elsewhere) or not _belongs_to_page(in_page)


def _possible_record_fields(fields: Mapping[str, LearntField]) -> dict[str, LearntField]:
    """Return the fields that may belong to records rather than to the page as a whole.

    A field whose examples are a complete list belongs to the page, unless there are several such
    fields: then the lists may be the columns of one set of records.
    """
    lists = [name for name, field in fields.items() if _is_complete_list(field)]
    return {
        name: field
        for name, field in fields.items()
        if not _belongs_to_page(field) and (name not in lists or len(lists) > 1)
    }


def _belongs_to_page(field: LearntField) -> bool:
    """Return whether a field clearly describes the whole page, and not one record in the page.

    That is so for JSON data, a labelled value, the heading, metadata, and a value that each of
    the other pages has exactly once.
    """
    if not field.rules or field.rules[0].extra or depends_on_position(field.rules[0].keys):
        return False
    rule = field.rules[0]
    element = rule.candidate.occurrence.element
    page, _ = rule.given[0]
    table = element.closest("table")
    is_in_column = table is not None and data_table(table, page) is not None
    reads_whole_text = not rule.keys.keys() & {"match", "split"}
    # A label that also needs a selector is often only some text near the value.
    is_plain_pair = reads_whole_text and not is_in_column and "select" not in rule.keys
    has_label = "label" in rule.keys and (
        any(rule.elsewhere) or (rule.candidate.cost < PAGE_LABEL_RULE_COST and is_plain_pair)
    )
    if "json" in rule.keys or has_label:
        return True
    is_heading_or_metadata = element.closest("h1, head") is not None
    is_once_per_page = bool(rule.elsewhere) and all(len(values) == 1 for values in rule.elsewhere)
    return reads_whole_text and (is_heading_or_metadata or is_once_per_page)


def _is_complete_list(field: LearntField) -> bool:
    """Return whether a field's examples are nearly all the items of a list, such as ingredients."""
    if any(depends_on_position(rule.keys) for rule in field.rules):
        return False
    page_count = len(field.examples.shown)
    if field.rules and is_whole_list(field.rules[0], field.examples):
        return field.found_count > page_count
    extra_count = sum(len(rule.extra) for rule in field.rules)
    return field.found_count > max(page_count, extra_count * LIST_EXAMPLES_PER_EXTRA)


def _likely_occurrences(examples: FieldExamples) -> list[Occurrence]:
    """Return the likeliest places, outside scripts, that hold a field's first example value."""
    page, values = next(iter(examples.shown.items()))
    in_markup = [
        occurrence
        for occurrence in examples.occurrences(values[0], page)
        if occurrence.element.tag != "script"
    ]
    return [
        occurrence
        for occurrence in in_markup
        if occurrence.cost <= in_markup[0].cost + RECORD_SEARCH_COST_MARGIN
    ]


def _is_record_field(in_records: LearntField, in_page: LearntField) -> bool:
    """Return whether a field works as a field that each record has.

    The two arguments are the same field, learnt within the records and learnt for whole pages.
    """
    example_count = sum(map(len, in_page.examples.shown.values()))
    finds_most_examples = in_records.found_count * 2 > example_count
    if not in_records.rules or not finds_most_examples:
        return False
    # A record's value should be easier to reach from the record than from the top of the page.
    cost = in_records.rules[0].candidate.cost
    for rule in in_page.rules[:1]:
        # On one page, a cut may take the first of many values, and a label may be a record's data.
        is_unconfirmed = rule.keys.keys() & {"match", "label"} and not rule.elsewhere
        is_exact = not (rule.extra or depends_on_position(rule.keys) or is_unconfirmed)
        if is_exact and cost > rule.candidate.cost + RECORD_RULE_COST_MARGIN:
            return False
    if _has_unique_label(in_records):
        return False
    # One example does not show how short or long the titles of a list may be.
    return (
        _similar_fraction(in_records, Dissimilarity.OTHER_FIELD, by_length=False)
        >= MIN_SIMILAR_RECORDS
    )


def _has_unique_label(field: LearntField) -> bool:
    """Return whether a field's first example has a label that no other record on its page has.

    Rows of labels and values repeat as records do, but each of those rows is a different field.
    """
    examples, rule = field.examples, field.rules[0]
    if rule.keys.keys() & {"column", "above"}:
        return False
    record, value = rule.given[0]
    element = rule.candidate.occurrence.element
    value_start = value.key[:VALUE_START_LENGTH]
    start = next(
        (node for node in element.descendants if value_start in fold_case_and_space(node.text)),
        element,
    )
    label = label_before(start, value.key, record)
    others = [area for area, values in zip(examples.others, rule.elsewhere, strict=True) if values]
    if not label or to_words(label.text) in examples.own_words or not others:
        return False
    with_label = [
        area
        for area in others
        if fold_case_and_space(label.text) in fold_case_and_space(area.node.text)
    ]
    is_real_label = (
        label.cost < LIKELY_LABEL_COST
        or bool(with_label)
        or to_words(label.text) in to_words(examples.name)
    )
    return is_real_label and not any(area.tree is record.tree for area in with_label)


def _similar_fraction(field: LearntField, unlikeness_limit: float, *, by_length: bool) -> float:
    """Return the fraction of other records whose values resemble a field's examples.

    The values must be similar in form and in number. Records with no value are not counted, and
    the result is 1 if no other record has a value.
    """
    rule = field.rules[0]
    example_texts = [value.text for _, value in rule.given]
    if rule.candidate.widens:
        max_values = MAX_LIST_VALUES
    else:
        max_values = TOO_MANY_VALUES_FACTOR * max(map(len, field.examples.shown.values())) - 1
    rows = evenly_spaced(
        [values for values in rule.elsewhere if values], RECORDS_SAMPLED_FOR_LIKENESS
    )
    if not rows:
        return 1
    return fmean(
        len(values) <= max_values
        and dissimilarity(values[0], example_texts, by_length=by_length) < unlikeness_limit
        for values in rows
    )


def _are_real_records(
    in_records: Mapping[str, LearntField], in_page: Mapping[str, LearntField], outline: Outline
) -> bool:
    """Return whether some repeated elements are records of data, and not just page layout.

    `in_records` has the fields that work within those elements. `in_page` has all the fields, as
    they were learnt for whole pages.
    """
    records = next(iter(in_records.values())).examples.records
    page_count = len({record.tree for record in records.areas})
    hits = max(field.rules[0].result.hits for field in in_records.values())
    # The rows and columns of a page's layout repeat too, but only one of them has the values.
    if hits <= page_count or hits * 2 < len(records.areas):
        return False
    likeliest = [
        in_page[name].rules[0].candidate.occurrence.start
        for name in in_records
        if in_page[name].rules
    ]
    record_nodes = {node for record in records.areas for node in record.nodes}
    if likeliest and all(record_nodes.isdisjoint((e, *e.ancestors)) for e in likeliest):
        return False
    own = [field for field in in_records.values() if "above" not in field.rules[0].keys]
    shared = [field.rules[0] for field in in_records.values() if "above" in field.rules[0].keys]
    if len(own) != 1:
        return bool(own)
    if any(form_of(rule.candidate.occurrence) is Form.DATE for rule in shared):
        return True
    # A single field is weak evidence. It needs markup that clearly shows records, or uniform
    # values; and it needs both if the user's other fields lie outside these elements.
    [field] = own
    has_record_markup = _has_record_markup(field, outline)
    is_uniform = _similar_fraction(field, UNIFORM_UNLIKENESS, by_length=True) >= MIN_UNIFORM_RECORDS
    if len(in_page) > 1:
        return has_record_markup and is_uniform
    return has_record_markup or is_uniform


def _has_record_markup(field: LearntField, outline: Outline) -> bool:
    """Return whether the markup alone shows that a field is in records, as a header row does."""
    records = field.examples.records
    if "rows" in records.keys and heading_of(
        field.rules[0].candidate.occurrence.element, field.rules[0].given[0][0]
    ):
        return True
    in_outline = [record for record in records.areas if record.node in outline.kind_of]
    return bool(in_outline) and record_score(in_outline, outline) >= RecordScore.CLEAR
