"""Whether some examples are from repeated records, and from which."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Records, spread
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.learner import Learnt, is_whole_list, learn
from html2rdf.authoring.learning.likeness import UNLIKE, unlikeness
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline, spaced
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.records import CLEAR_WEIGHT, weight_of
from html2rdf.authoring.learning.tables import data_table
from html2rdf.authoring.learning.trial import records_by
from html2rdf.authoring.learning.wanted import Wanted, folded
from html2rdf.dom import Node


class Field(NamedTuple):
    lesson: FieldExamples
    rules: list[Learnt]


def in_records(fields: Mapping[str, Field]) -> dict[str, Field]:
    """Of some fields that were learnt for whole pages, those that belong to repeated records."""
    lists = [name for name, field in fields.items() if _is_a_whole_list(field)]
    loose = {
        name: field
        for name, field in fields.items()
        if not _is_the_pages_own(field) and (name not in lists or len(lists) > 1)
    }
    found = {name: spots for name, field in loose.items() if (spots := _first_spots(field.lesson))}
    if not found:
        return {}
    pages = next(iter(fields.values())).lesson.records.areas
    shown = dict.fromkeys(page.tree for field in loose.values() for page in field.lesson.shown)
    outline = Outline(list(shown))
    best: dict[str, Field] = {}
    for records, home in record_choices(found, outline):
        if len(pages) > len(shown):
            # The pages that have no examples have such records too.
            records = records_by(records, [page.tree for page in pages])
        inner = {name: _within(records, home, loose[name].lesson) for name in found}
        made = {name: field for name, field in inner.items() if _is_a_field(field, loose[name])}
        if len(made) > len(best) and _are_records(made, fields, outline):
            best = made
        if len(best) == len(found):
            break
    return best


def _is_the_pages_own(field: Field) -> bool:
    """Whether the page has the value once, as a heading, metadata, by a label, or as others do."""
    if not field.rules or field.rules[0].extra or _goes_by_place(field.rules[0]):
        return False
    rule = field.rules[0]
    is_whole = not rule.keys.keys() & {"match", "split"}
    is_head = rule.candidate.spot.element.closest("h1, head") is not None
    page, table = rule.given[0][0], rule.candidate.spot.element.closest("table")
    is_in_column = table is not None and data_table(table, page) is not None
    has_label = "label" in rule.keys and (
        any(rule.elsewhere) or (rule.candidate.cost < 3 and not is_in_column)
    )
    is_once_on_each = bool(rule.elsewhere) and all(len(row) == 1 for row in rule.elsewhere)
    return "json" in rule.keys or has_label or (is_whole and (is_head or is_once_on_each))


def _is_a_whole_list(field: Field) -> bool:
    given = sum(len(rule.given) for rule in field.rules)
    extra = sum(len(rule.extra) for rule in field.rules)
    is_plain = not any(map(_goes_by_place, field.rules))
    if is_plain and field.rules and is_whole_list(field.rules[0], field.lesson):
        return given > len(field.lesson.shown)
    return is_plain and given > max(len(field.lesson.shown), extra * 2)


def _goes_by_place(rule: Learnt) -> bool:
    return "index" in rule.keys or "[0]" in rule.keys.get("json", "") or goes_by_position(rule.keys)


def _first_spots(lesson: FieldExamples) -> list[Occurrence]:
    page, values = next(iter(lesson.shown.items()))
    spots = [spot for spot in lesson.spots(values[0], page) if spot.element.tag != "script"]
    return [spot for spot in spots if spot.cost <= spots[0].cost + 2.2]


def _within(records: Records, home: Area, lesson: FieldExamples) -> Field:
    """Learn a field again, with each example in the record that holds it."""
    owners = {node: area for area in records.areas for node in _members(area)}
    home = owners.get(_members(home)[0], home)
    shown: dict[Area, list[Wanted]] = {}
    for page, values in lesson.shown.items():
        for value in values:
            spots = lesson.spots(value, page)
            lineages = (
                (s.element, *s.element.ancestors) for s in spots if s.cost < spots[0].cost + 3
            )
            holders = [owners[node] for nodes in lineages for node in nodes if node in owners]
            if holders:
                shown.setdefault(home if home in holders else holders[0], []).append(value)
    inner = FieldExamples(lesson.name, shown, records, own_words=lesson.own_words)
    return Field(inner, learn(inner))


def _members(record: Area) -> list[Node]:
    return record.tree.sections.get(record.node, [record.node])


def _is_a_field(inner: Field, whole: Field) -> bool:
    """Rows of labels and values repeat too, but each is of another field."""
    examples = [value.text for values in whole.lesson.shown.values() for value in values]
    if not inner.rules or sum(len(rule.given) for rule in inner.rules) * 2 <= len(examples):
        return False
    rule = inner.rules[0]
    # From the top of the page, one record's value is harder to reach than from the record.
    if whole.rules and rule.candidate.cost > whole.rules[0].candidate.cost + 0.5:
        return False
    (home, value), spot = rule.given[0], rule.candidate.spot
    others = [area for area, row in zip(inner.lesson.others, rule.elsewhere, strict=True) if row]
    start = next(
        (t for t in spot.element.descendants if value.key[:4] in folded(t.text)), spot.element
    )
    label = label_before(start, value.key, home) if "column" not in rule.keys else None
    if label and spaced(label.text) not in inner.lesson.own_words and others:
        holders = [area for area in others if folded(label.text) in folded(area.node.text)]
        on_this_page = [area for area in holders if area.tree is home.tree]
        is_label = label.cost < 2 or holders or spaced(label.text) in spaced(inner.lesson.name)
        if is_label and not on_this_page:
            return False
    return _share_alike(inner, UNLIKE) >= 0.7


def _share_alike(field: Field, limit: float) -> float:
    """Of the other records that have values, those with like ones, and about as many."""
    rule = field.rules[0]
    examples = [value.text for _, value in rule.given]
    most = 50 if rule.candidate.widens else 3 * max(map(len, field.lesson.shown.values())) - 1
    rows = spread([row for row in rule.elsewhere if row], 50)
    return fmean([len(r) <= most and unlikeness(r[0], examples) < limit for r in rows] or [1])


def _are_records(made: Mapping[str, Field], fields: Mapping[str, Field], outline: Outline) -> bool:
    records = next(iter(made.values())).lesson.records
    pages = len({tree for _, tree in records.areas})
    hits = max(field.rules[0].result.hits for field in made.values())
    # The rows and columns of a page's layout repeat too, but only one of them has the values.
    if hits <= pages or hits * 2 < len(records.areas):
        return False
    members = {node for area in records.areas for node in _members(area)}
    likeliest = [
        fields[name].rules[0].candidate.spot.element for name in made if fields[name].rules
    ]
    is_inside = any(not members.isdisjoint((e, *e.ancestors)) for e in likeliest) or not likeliest
    if not is_inside or len(made) > 1:
        return is_inside
    # One value makes a record only of a plain list, or of one whose members are plainly records.
    [field] = made.values()
    listed = [area for area in records.areas if area.node in outline.kind_of]
    is_clear = "rows" in records.keys or (listed and weight_of(listed, outline) >= CLEAR_WEIGHT)
    is_uniform = _share_alike(field, UNLIKE / 2) >= 0.85
    return bool(is_clear and is_uniform if len(fields) > 1 else is_clear or is_uniform)
