"""Drafting a pipeline whose rules find the example values that the user gave."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from html2rdf.authoring.learning.areas import Area, Keys, Records, pages_of
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.datatypes import (
    is_money_field,
    is_non_numeric_field,
    with_day_and_month_swapped,
    with_types,
    without_type_keys,
)
from html2rdf.authoring.learning.doubts import doubts_about
from html2rdf.authoring.learning.example_values import ExampleValue, in_machine_form
from html2rdf.authoring.learning.learner import (
    LearntRule,
    fallback_for,
    is_whole_list,
    learn,
    merge_rules,
    rules_for_other_dates,
)
from html2rdf.authoring.learning.names import predicate_named
from html2rdf.authoring.learning.occurrences import searchable_contents
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.sublists import describe_sublists
from html2rdf.authoring.learning.trial import sample_comment, try_rules
from html2rdf.authoring.learning.unread import describe_unread
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule
from html2rdf.authoring.suggest.example_records import (
    LearntField,
    has_one_value_per_record,
    learn_in_records,
)
from html2rdf.authoring.suggest.given_examples import Example
from html2rdf.authoring.suggest.lists import rule_for_records
from html2rdf.authoring.suggest.thresholds import (
    ABSENT_COST,
    DATA_PHRASE_LENGTHS,
    DATA_PHRASES_PER_FIELD,
    MAX_FIRST_PAGE_COST,
    MAX_PRESENT_COST,
)
from html2rdf.authoring.yaml_text import short_form
from html2rdf.dom import Tree
from html2rdf.errors import UsageError, did_you_mean, printable, quoted

# These limits shape only the messages about missed examples, and no rule.
_MAX_MISSES_REPORTED = 3
_MAX_CHANCE_MATCH_LENGTH = 8
_MAX_TYPO_LENGTH_DIFFERENCE = 7
_MAX_TYPO_LENGTH = 200
_MAX_TYPO_CANDIDATES = 5000


def draft_from_examples(
    trees: Sequence[Tree], examples: Sequence[Example], tree_by_name: Mapping[str, Tree]
) -> DraftPipeline:
    """Return a draft pipeline with rules for each field that has examples.

    `tree_by_name` has the parsed page for each page name that the examples use. Raises
    `UsageError` if the rules for some field do not find most of that field's examples.
    """
    by_field: dict[str, list[Example]] = {}
    for example in dict.fromkeys(examples):
        by_field.setdefault(example.name, []).append(example)
    assigned = assign_to_pages(by_field, pages_of(trees), tree_by_name)
    fields = {name: LearntField(values, learn(values)) for name, values in assigned.items()}
    in_records = learn_in_records(fields, is_list=_show_several_records(examples))
    fields |= in_records

    def miss_messages(names: Sequence[str]) -> list[str]:
        return [text for name in names for text in _describe_misses(fields[name], by_field[name])]

    if failed := [name for name, field in fields.items() if _has_failed(field)]:
        raise UsageError("\n".join(miss_messages(failed)))
    rules_by_field = {name: _draft_rules(field) for name, field in fields.items()}
    rules = [rule for name in fields if name not in in_records for rule in rules_by_field[name]]
    if in_records:
        records = next(iter(in_records.values())).examples.records
        record_rules = [rule for name in in_records for rule in rules_by_field[name]]
        rules.append(rule_for_records(records, record_rules))
        headings_read = [rule.keys["above"] for rule in record_rules if "above" in rule.keys]
        if sublists := describe_sublists(records, headings_read):
            rules[-1].doubts.append(sublists)
    return DraftPipeline(rules=rules, warnings=miss_messages(list(fields)))


def _show_several_records(examples: Sequence[Example]) -> bool:
    """Return whether two rows of an examples file each fill in all of several fields of one page.

    Rows that add more values of one field, such as a second author, leave the other cells empty
    or repeat them.
    """
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for example in examples:
        rows.setdefault((example.page, example.origin), {})[example.name] = example.value
    first_rows: dict[str, dict[str, str]] = {}
    for (page, _), row in rows.items():
        first = first_rows.setdefault(page, row)
        differences = sum(value != first.get(name, value) for name, value in row.items())
        if page and row.keys() == first.keys() and differences > 1:
            return True
    return False


def assign_to_pages(
    by_field: Mapping[str, Sequence[Example]], pages: Records, tree_by_name: Mapping[str, Tree]
) -> dict[str, FieldExamples]:
    """Decide which page each example comes from, and return each field's examples by page.

    Examples that name no page are all assigned to the same page, as far as that page has them.
    """
    phrases = _data_phrases(by_field)
    fields = {name: FieldExamples(name, {}, pages, own_words=phrases) for name in by_field}
    values = {
        example: ExampleValue(example.value, may_be_number=not is_non_numeric_field(name))
        for name, examples in by_field.items()
        for example in examples
    }

    def cost(example: Example, page: Area) -> float:
        occurrences = fields[example.name].occurrences(values[example], page)
        return min(occurrences[0].cost, MAX_PRESENT_COST) if occurrences else ABSENT_COST

    def first_page_with(example: Example, candidates: Sequence[Area]) -> Area | None:
        return next((page for page in candidates if cost(example, page) < ABSENT_COST), None)

    without_page = [example for example in values if not example.page]
    ranked = list(pages.areas)
    if len(ranked) > 1 and any(cost(e, ranked[0]) > MAX_FIRST_PAGE_COST for e in without_page):
        ranked.sort(key=lambda page: sum(cost(example, page) for example in without_page))
    for example in values:
        candidates = pages_of([tree_by_name[example.page]]).areas if example.page else ranked
        page = first_page_with(example, candidates)
        # A spreadsheet may have changed the spelling of a number or a date.
        if page is None and (respelt := in_machine_form(values[example].text)):
            values[example] = ExampleValue(respelt, given_as=example.value)
            page = first_page_with(example, candidates)
        on_page = fields[example.name].shown.setdefault(page or candidates[0], [])
        if all(values[example].key != other.key for other in on_page):
            on_page.append(values[example])
    return fields


def _data_phrases(by_field: Mapping[str, Sequence[Example]]) -> list[str]:
    """Return some example values as lower-case words. They are data, so no rule may hold them."""
    phrases = [
        to_words(example.value)
        for examples in by_field.values()
        for example in examples[:DATA_PHRASES_PER_FIELD]
    ]
    return [phrase for phrase in phrases if len(phrase) in DATA_PHRASE_LENGTHS]


def _missed_values(field: LearntField) -> list[tuple[Area, ExampleValue]]:
    """Return each example value that none of a field's rules finds, with its page or record."""
    found = {pair for rule in field.rules for pair in rule.given}
    shown = [(area, value) for area, values in field.examples.shown.items() for value in values]
    return [pair for pair in (*shown, *field.outside) if pair not in found]


def _has_failed(field: LearntField) -> bool:
    """Return whether a field's rules miss too many of its examples to be worth suggesting."""
    if field.rules and is_whole_list(field.rules[0], field.examples):
        return False
    if not field.rules:
        return True
    missed, found = len(_missed_values(field)), field.found_count
    # Half of the examples are enough, unless that half is one value that nothing else confirms.
    is_confirmed = found > 1 or (field.examples.records.keys and field.rules[0].result.hits > 1)
    return missed > found or (missed == found and not is_confirmed)


def _describe_misses(field: LearntField, examples: Sequence[Example]) -> Iterator[str]:
    """Yield a message for each of the first few example values that a field's rules miss."""
    trees = dict.fromkeys(area.tree for area in field.examples.records.areas)
    pages = [Area(tree.root, tree) for tree in trees]
    for area, value in _missed_values(field)[:_MAX_MISSES_REPORTED]:
        example = next(example for example in examples if example.value == value.given_as)
        is_in_text = (
            len(value.key) > _MAX_CHANCE_MATCH_LENGTH
            and value.key in searchable_contents(area).text
        )
        if is_in_text or field.examples.occurrences(value, area):
            reason = "is in the page, but no rule gives it; give the whole text of one element"
        else:
            reason = describe_absence(value, [area] if example.page else pages)
        yield f"{example.origin} {printable(example.name)}: {quoted(example.value)} {reason}"


def describe_absence(value: ExampleValue, pages: Sequence[Area]) -> str:
    """Return the end of a message that says that a value is not in the pages, and what to do."""
    if any(value.text in script.text for page in pages for script in page.find("script")):
        return "is only in a script's code; if the script shows it, add --browser"
    candidates = [
        text
        for page in pages
        for text in page.node.stripped_strings
        if abs(len(text) - len(value.text)) <= _MAX_TYPO_LENGTH_DIFFERENCE
    ]
    where = "the page" if len(pages) == 1 else f"the first {len(pages)} pages"
    remedy = did_you_mean(value.text[:_MAX_TYPO_LENGTH], candidates[:_MAX_TYPO_CANDIDATES])
    return f"is in no text or attribute of {where}{remedy or '; copy it as the page shows it'}"


def _draft_rules(field: LearntField) -> list[DraftRule]:
    """Return the rules to write for one field, with their datatypes and comments."""
    examples = field.examples
    rule_keys, doubts = _combine_rules(field)
    results = try_rules([_as_text(keys) for keys in rule_keys], examples.records)
    texts = [value for result in results for value in result.values]
    if unread := describe_unread(field.rules[0], texts, examples.records):
        doubts[0].append(unread)
    has_value = [any(rows) for rows in zip(*(result.rows for result in results), strict=True)]
    if examples.records.keys and (gaps := has_value.count(False)) > len(has_value) / 2:
        doubts[0].append(f"{gaps:,} of the {len(has_value):,} records have no value")
    return [
        DraftRule(
            predicate_named(examples.name),
            _with_datatype(keys, result.values, examples),
            sample_comment(result, examples.records),
            doubts=rule_doubts,
        )
        for keys, result, rule_doubts in zip(rule_keys, results, doubts, strict=True)
    ]


def _as_text(keys: Keys) -> Keys:
    """Return a rule without the keys that convert its text, also in its `first_of` alternatives."""
    if "first_of" not in keys:
        return without_type_keys(keys)
    rules = keys["first_of"]
    return {"first_of": [_as_text(rule) if isinstance(rule, dict) else rule for rule in rules]}


def _without_guessed_order(rule: LearntRule, examples: FieldExamples) -> LearntRule:
    """Return a date rule without its `format`, if the other order of day and month fits as well.

    The example `04/04/2019` does not show the order. Another value may, as `25/04/2019` does.
    """
    swapped_keys = with_day_and_month_swapped(rule.keys)
    if swapped_keys is None or not examples.lacks_date_order:
        return rule
    plain_keys = {key: value for key, value in rule.keys.items() if key != "format"}
    swapped, plain = try_rules([swapped_keys, plain_keys], examples.records)
    if len(swapped.values) < len(rule.result.values):
        return rule
    # With no `format`, a run reports each date whose order is unclear.
    keys = plain_keys if plain.fits else without_type_keys(plain_keys)
    formats = " or ".join(f'`format: "{k["format"]}"`' for k in (rule.keys, swapped_keys))
    remedy = f"add {formats}" if plain.fits else f"add `as: {rule.keys['as']}` with {formats}"
    doubt = f"no value shows whether the day or the month comes first; {remedy}"
    return replace(rule, candidate=rule.candidate._replace(keys=keys), doubts=[doubt])


def _combine_rules(field: LearntField) -> tuple[list[Keys], list[list[str]]]:
    """Return the keys of each rule to write for a field, and the doubts about each of those rules.

    A single rule for whole pages may gain a fallback rule. Several rules become one if they
    are for different records, or differ only in their selectors.
    """
    examples = field.examples
    rules = [_without_guessed_order(rule, examples) for rule in field.rules]
    doubts = [list(doubts_about(rule, examples)) for rule in rules]
    if missed := _missed_values(field):
        _, first_missed = missed[0]
        more = f" and {len(missed) - 1:,} more of the examples" if len(missed) > 1 else ""
        doubts[0].insert(0, f"it does not give {quoted(first_missed.text, 40)}{more}")
    is_single_page_rule = len(rules) == 1 and not examples.records.keys
    if is_single_page_rule and (fallback := fallback_for(rules[0], examples)):
        fallback = _without_guessed_order(fallback, examples)
        doubts[0] += [*fallback.doubts, "the second rule is for pages that lack the first"]
        return [{"first_of": [short_form(rules[0].keys), short_form(fallback.keys)]}], doubts
    if len(rules) == 1 and (others := rules_for_other_dates(rules[0], examples)):
        return [{"first_of": [rules[0].keys, *others]}], doubts
    all_doubts = list(dict.fromkeys(doubt for rule_doubts in doubts for doubt in rule_doubts))
    if len(rules) > 1 and has_one_value_per_record(examples):
        return [{"first_of": [short_form(rule.keys) for rule in rules]}], [all_doubts]
    if len(rules) > 1 and (merged := merge_rules(rules)):
        return [merged], [all_doubts]
    return [rule.keys for rule in rules], doubts


def _with_datatype(keys: Keys, texts: Sequence[object], examples: FieldExamples) -> Keys:
    """Return a rule's keys, with a datatype added if all the texts that the rule finds fit one.

    Other values may show a datatype that the example does not: `49,90 €` is a decimal. For the
    same reason, a rule with `as: integer` is checked again.
    """
    has_final_type = keys.get("as", "integer") != "integer"
    has_typed_alternative = any(
        isinstance(rule, dict) and "as" in rule for rule in keys.get("first_of", ())
    )
    if has_final_type or has_typed_alternative:
        return keys
    has_evidence = len(set(texts)) > 1 or is_money_field(examples.name) or "attribute" in keys
    are_numbers_or_dates = all(
        value.is_number or re.match(r"\d{4}-", value.text)
        for values in examples.shown.values()
        for value in values
    )
    if not has_evidence and not are_numbers_or_dates:
        return keys
    [typed_keys] = with_types([(examples.name, without_type_keys(keys))], examples.records)
    keeps_the_value = "as" in typed_keys and typed_keys.get("match") == keys.get("match")
    return typed_keys if keeps_the_value else keys
