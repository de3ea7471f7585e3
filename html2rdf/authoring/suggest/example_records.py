"""Deciding whether the user's examples come from repeated records, and finding those records.

Each field is first learnt for whole pages. This module learns the field again inside each likely
list of records, such as product cards, and keeps the list that suits the most fields.
"""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Records, even_sample
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.example_values import ExampleValue, fold_case_and_space
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.learner import LearntRule, is_whole_list, learn
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline, to_words
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.records import record_score
from html2rdf.authoring.learning.tables import data_table
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.learning.weights import Dissimilarity, RecordScore
from html2rdf.authoring.suggest.thresholds import (
    LIKELY_LABEL_COST,
    LIST_EXAMPLES_PER_EXTRA,
    MAX_LIST_VALUES,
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
from html2rdf.dom import Node


class LearntField(NamedTuple):
    """One field's examples, and the rules that were learnt from those examples."""

    examples: FieldExamples
    rules: list[LearntRule]
    """The rules that together find the examples, the main rule first. The list may be empty."""

    @property
    def found_count(self) -> int:
        """The number of the field's example values that its rules find."""
        return sum(len(rule.given) for rule in self.rules)


def learn_in_records(fields: Mapping[str, LearntField]) -> dict[str, LearntField]:
    """Return the fields that belong to repeated records, each learnt again within the records.

    `fields` were learnt for whole pages. The result is empty if no list of records suits them.
    """
    candidates = _possible_record_fields(fields)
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
    for records, example_record in record_choices(occurrences, outline):
        if len(pages) > len(example_trees):
            # The pages that have no examples have such records too.
            records = records_by(records, [page.tree for page in pages])
        relearnt = {
            name: _relearn(candidates[name].examples, records, example_record)
            for name in occurrences
        }
        accepted = {
            name: field
            for name, field in relearnt.items()
            if _is_record_field(field, candidates[name])
        }
        if len(accepted) > len(best) and _are_real_records(accepted, fields, outline):
            best = accepted
        if len(best) == len(occurrences):
            break
    return best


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
    if not field.rules or field.rules[0].extra or _depends_on_position(field.rules[0]):
        return False
    rule = field.rules[0]
    element = rule.candidate.occurrence.element
    page, _ = rule.given[0]
    table = element.closest("table")
    is_in_column = table is not None and data_table(table, page) is not None
    has_label = "label" in rule.keys and (
        any(rule.elsewhere) or (rule.candidate.cost < PAGE_LABEL_RULE_COST and not is_in_column)
    )
    if "json" in rule.keys or has_label:
        return True
    reads_whole_text = not rule.keys.keys() & {"match", "split"}
    is_heading_or_metadata = element.closest("h1, head") is not None
    is_once_per_page = bool(rule.elsewhere) and all(len(values) == 1 for values in rule.elsewhere)
    return reads_whole_text and (is_heading_or_metadata or is_once_per_page)


def _is_complete_list(field: LearntField) -> bool:
    """Return whether a field's examples are nearly all the items of a list, such as ingredients."""
    if any(map(_depends_on_position, field.rules)):
        return False
    page_count = len(field.examples.shown)
    if field.rules and is_whole_list(field.rules[0], field.examples):
        return field.found_count > page_count
    extra_count = sum(len(rule.extra) for rule in field.rules)
    return field.found_count > max(page_count, extra_count * LIST_EXAMPLES_PER_EXTRA)


def _depends_on_position(rule: LearntRule) -> bool:
    """Return whether a rule picks its value by position, as `index: 0` or `:nth-child` does."""
    return "index" in rule.keys or "[0]" in rule.keys.get("json", "") or goes_by_position(rule.keys)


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


def _relearn(examples: FieldExamples, records: Records, example_record: Area) -> LearntField:
    """Learn a field again for some records, with each example tied to the record that holds it.

    If several records hold an example's value, `example_record` is preferred.
    """
    record_by_node = {node: record for record in records.areas for node in _top_nodes(record)}
    example_record = record_by_node.get(_top_nodes(example_record)[0], example_record)
    values_by_record: dict[Area, list[ExampleValue]] = {}
    for page, values in examples.shown.items():
        for value in values:
            occurrences = examples.occurrences(value, page)
            holders = [
                record_by_node[node]
                for occurrence in occurrences
                if occurrence.cost < occurrences[0].cost + RECORD_OWNER_COST_MARGIN
                for node in (occurrence.element, *occurrence.element.ancestors)
                if node in record_by_node
            ]
            if holders:
                record = example_record if example_record in holders else holders[0]
                values_by_record.setdefault(record, []).append(value)
    by_record = FieldExamples(
        examples.name, values_by_record, records, own_words=examples.own_words
    )
    return LearntField(by_record, learn(by_record))


def _top_nodes(record: Area) -> list[Node]:
    """Return the page nodes that form a record: one element, or the siblings of a section."""
    return record.tree.sections.get(record.node, [record.node])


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
    if in_page.rules and cost > in_page.rules[0].candidate.cost + RECORD_RULE_COST_MARGIN:
        return False
    if _has_unique_label(in_records):
        return False
    return _similar_fraction(in_records, Dissimilarity.OTHER_FIELD) >= MIN_SIMILAR_RECORDS


def _has_unique_label(field: LearntField) -> bool:
    """Return whether a field's first example has a label that no other record on its page has.

    Rows of labels and values repeat as records do, but each of those rows is a different field.
    """
    examples, rule = field.examples, field.rules[0]
    if "column" in rule.keys:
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


def _similar_fraction(field: LearntField, unlikeness_limit: float) -> float:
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
    rows = even_sample(
        [values for values in rule.elsewhere if values], RECORDS_SAMPLED_FOR_LIKENESS
    )
    if not rows:
        return 1
    return fmean(
        len(values) <= max_values and dissimilarity(values[0], example_texts) < unlikeness_limit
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
        in_page[name].rules[0].candidate.occurrence.element
        for name in in_records
        if in_page[name].rules
    ]
    record_nodes = {node for record in records.areas for node in _top_nodes(record)}
    if likeliest and all(record_nodes.isdisjoint((e, *e.ancestors)) for e in likeliest):
        return False
    if len(in_records) > 1:
        return True
    # A single field is weak evidence. It needs markup that clearly shows records, or uniform
    # values; and it needs both if the user's other fields lie outside these elements.
    [field] = in_records.values()
    has_record_markup = _has_record_markup(records, outline)
    is_uniform = _similar_fraction(field, UNIFORM_UNLIKENESS) >= MIN_UNIFORM_RECORDS
    if len(in_page) > 1:
        return has_record_markup and is_uniform
    return has_record_markup or is_uniform


def _has_record_markup(records: Records, outline: Outline) -> bool:
    """Return whether the markup alone shows that some elements are records, as table rows are."""
    if "rows" in records.keys:
        return True
    in_outline = [record for record in records.areas if record.node in outline.kind_of]
    return bool(in_outline) and record_score(in_outline, outline) >= RecordScore.CLEAR
