"""Repairing rules from values that the user gives, for pages whose known values are gone."""

from collections.abc import Iterator, Mapping, Sequence

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.authoring.learning.areas import Area, Records, pages_of
from html2rdf.authoring.learning.candidates import FieldExamples
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.trial import try_rules
from html2rdf.authoring.repair.other_fields import local_name
from html2rdf.authoring.repair.resources import (
    KnownResource,
    LocatedValue,
    areas_holding,
    record_rules_around,
    with_old_rule,
)
from html2rdf.authoring.repair.revision import Revision
from html2rdf.authoring.repair.rules import RECORD_KEYS, RuleReader, trees_of, whole_page
from html2rdf.authoring.repair.values import RuleVerdict, replacements_for_examples
from html2rdf.authoring.suggest.examples import assign_to_pages, describe_absence
from html2rdf.authoring.suggest.given_examples import Example
from html2rdf.dom import Tree
from html2rdf.engine.settings import Settings
from html2rdf.errors import UsageError, did_you_mean, printable, quoted
from html2rdf.language import keys as language

_MOST_RECORD_RULES_TRIED = 6


class ExampleRepairer:
    """Finds the rules that the user's examples name, and repairs those that do not give them."""

    def __init__(self, revision: Revision, settings: Settings, trees: Sequence[Tree]) -> None:
        self._revision, self._settings, self._trees = revision, settings, trees
        self._rules = RuleReader(revision)
        self._fields: dict[RulePath, FieldExamples] = {}

    def repair(self, examples: Sequence[Example], tree_by_name: Mapping[str, Tree]) -> None:
        """Repair the rules. Raises `UsageError` if an example fits no rule or is in no page."""
        by_name: dict[str, list[Example]] = {}
        for example in dict.fromkeys(examples):
            by_name.setdefault(example.name, []).append(example)
        for name, field in assign_to_pages(by_name, pages_of(self._trees), tree_by_name).items():
            self._fields[self._rule_named(by_name[name][0])] = field
        self._repair_contents((), self._rules.pages(self._trees))

    def _rule_named(self, example: Example) -> RulePath:
        """Return the path of the value rule that an example is for."""
        names = dict(_value_rule_names(self._revision.document, (), ()))
        wanted = _local_names(example.name)
        matches = [path for path in names if _local_names(names[path])[-len(wanted) :] == wanted]
        exact = [path for path in matches if f"/{names[path]}".endswith(f"/{example.name}")]
        matches = exact or matches
        whole = [path for path in matches if names[path] == example.name.removeprefix("/")]
        if example.name.startswith("/"):
            matches = whole
        if len(matches) > 1:
            matches = [path for path in matches if self._finds_nothing(path)] or matches
        full_names = list(dict.fromkeys(names[path] for path in matches))
        start = f"{example.origin} {quoted(example.name)}"
        if not matches:
            known = list(dict.fromkeys(names.values()))
            last_steps = [name.rpartition("/")[2] for name in known]
            remedy = did_you_mean(example.name, last_steps) or f"; it has {', '.join(known)}"
            raise UsageError(printable(f"{start} is no value rule of the pipeline{remedy}"))
        if len(full_names) > 1:
            choices = " or ".join(f"/{name}" for name in full_names)
            raise UsageError(printable(f"{start} names several rules; write {choices}"))
        return matches[0]

    def _finds_nothing(self, path: RulePath) -> bool:
        """Return whether the value rule at `path` gives no value on any of the pages."""
        records = self._rules.pages(self._trees)
        owner: RulePath = ()
        while inner := [rule for rule in self._rules.resource_rules(owner) if _is_in(path, rule)]:
            owner = inner[0]
            records = self._rules.records(owner, records)
        return not try_rules([self._rules.trial_keys(path)], records)[0].hits

    def _repair_contents(self, owner: RulePath, records: Records) -> None:
        """Repair the rules with examples inside the rule at `owner`, which finds `records`."""
        inner_rules = self._rules.resource_rules(owner)
        for path in self._fields:
            if _is_in(path, owner) and not any(_is_in(path, inner) for inner in inner_rules):
                self._repair_value_rule(path, records)
        for inner in inner_rules:
            if any(_is_in(path, inner) for path in self._fields):
                self._repair_contents(inner, self._repair_records(inner, records))
            if not owner:
                self._revision.commit()

    def _repair_records(self, path: RulePath, parents: Records) -> Records:
        """Repair a rule's `each` or `rows` unless it finds the examples. Return its records."""
        old = self._rules.records(path, parents)
        values = [
            (inner, page.tree, LocatedValue(1, places))
            for inner, field in self._fields.items()
            if _is_in(inner, path) and not self._rules.reads_outside_record(inner)
            for page, shown in field.shown.items()
            for value in shown
            if (places := field.occurrences(value, page))
        ]
        located = [value for _, _, value in values]
        if not old.keys.keys() & {"each", "rows"} or not located:
            return old
        self._revision.confirmed.add(path)
        if _holds_all(old, located):
            return old
        # The first example of each field on one page is taken to be from one record.
        _, home_tree, _ = values[0]
        first = {inner: value for inner, tree, value in reversed(values) if tree is home_tree}
        home = KnownResource("", home_tree, list(first.values()))
        searched = map(whole_page, parents.areas) if "from" in old.keys else parents.areas
        with_old_records = trees_of(old)
        is_misread = home_tree in with_old_records
        broken = [
            a for a in dict.fromkeys(searched) if is_misread or a.tree not in with_old_records
        ]
        choices = [
            records
            for records in record_rules_around(old, broken, [home])
            if _holds_all(records, located)
        ]
        choices.sort(key=lambda records: self._rank(path, records, home), reverse=True)
        rules = [records.keys for records in choices[:_MOST_RECORD_RULES_TRIED]]
        if is_misread:
            self._distrust(path)
        elif with_old_records:
            rules = with_old_rule(old, rules) + rules
        verdicts = [RuleVerdict(rule, evidence="finds the examples") for rule in rules]
        fault = RuleVerdict(fault="does not find the examples, and no other rule does")
        self._revision.apply(path, verdicts or [fault], RECORD_KEYS)
        return self._rules.records(path, parents)

    def _rank(
        self, path: RulePath, records: Records, home: KnownResource
    ) -> tuple[bool, bool, int]:
        """Return a sort key for a new `each` or `rows` rule, which is greater for a better rule."""
        holders = [set(areas_holding(records, value.occurrences)) for value in home.values]
        is_a_list = len(records.areas) > len(trees_of(records))
        working = self._rules.count_working_rules(path, records)
        return bool(set.intersection(*holders)), is_a_list, working

    def _repair_value_rule(self, path: RulePath, records: Records) -> None:
        field, rule = self._fields[path], self._rules.trial_keys(path)
        self._revision.confirmed.add(path)
        if rule.pop("from", None):
            records = self._rules.pages(self._trees)
        [result] = try_rules([rule], records)
        rows = dict(zip(records.areas, result.rows, strict=True))
        wanted: dict[Area, list[ExampleValue]] = {}
        for page, values in field.shown.items():
            on_page = [area for area in records.areas if area.tree is page.tree]
            for value in values:
                giving = [area for area in on_page if any(map(value.is_given_by, rows[area]))]
                if "above" in rule and not giving:
                    giving = _records_after(field, value, page, on_page)
                holders = giving or self._holders(field, value, page, records)
                if not holders:
                    fault = f"reads no record that has the example {quoted(value.text)}"
                    self._rules.apply(path, [RuleVerdict(fault=fault)])
                    return
                wanted.setdefault(holders[0], []).append(value)
        missed = {
            area: value
            for area, values in wanted.items()
            for value in values
            if not any(map(value.is_given_by, rows[area]))
        }
        if not missed:
            return
        is_misread = any(rows[area] for area in missed)
        if is_misread:
            self._distrust(path)
        keeps_old = bool(result.hits) and not is_misread
        verdicts = []
        if not rule.keys() & language.FIND_TEXTS.keys():
            verdicts = replacements_for_examples(
                field.name, rule, wanted, records, keeps_old=keeps_old
            )
        if not verdicts:
            area, value = next(iter(missed.items()))
            _require_in_page(field, value, whole_page(area))
            fault = f"does not give the example {quoted(value.text)}, and no other rule does"
            verdicts = [RuleVerdict(fault=fault)]
        self._rules.apply(path, verdicts)

    def _holders(
        self, field: FieldExamples, value: ExampleValue, page: Area, records: Records
    ) -> list[Area]:
        """Return the records of a page that an example may be from, the likeliest first."""
        on_page = [area for area in records.areas if area.tree is page.tree]
        if len(on_page) == 1:
            return on_page
        _require_in_page(field, value, page)
        holders = areas_holding(records, field.occurrences(value, page))
        # A value that many records have is from the record that has the other examples too.
        fellows = [
            areas_holding(records, other.occurrences(fellow, page))
            for other in self._fields.values()
            for fellow in other.shown.get(page, ())
        ]
        return sorted(holders, key=lambda area: -sum(area in areas for areas in fellows))

    def _distrust(self, path: RulePath) -> None:
        """Tell the check that the values of the rule at `path`, and of those in it, are wrong."""
        inner = [rule for rule, _ in _value_rule_names(self._revision.document, (), ())]
        for rule in (path, *(rule for rule in inner if _is_in(rule, path))):
            if "properties" in rule[-3:-1]:
                name = next(step for step in reversed(rule) if isinstance(step, str))
                self._revision.check.misread.add(f"<{self._settings.expand(name)}>")


def _require_in_page(field: FieldExamples, value: ExampleValue, page: Area) -> None:
    """Raise `UsageError` if an example value is nowhere in its page."""
    if not field.occurrences(value, page):
        reason = describe_absence(value, [page])
        raise UsageError(f"the example {printable(field.name)}={quoted(value.given_as)} {reason}")


def _records_after(
    field: FieldExamples, value: ExampleValue, page: Area, records: Sequence[Area]
) -> list[Area]:
    """Return the records of a page that stand after an example value, such as a heading's."""
    _require_in_page(field, value, page)
    start, outline = field.occurrences(value, page)[0].start, Outline([page.tree])
    return [record for record in records if outline.is_before(start, record.nodes[0])]


def _holds_all(records: Records, values: Sequence[LocatedValue]) -> bool:
    return all(areas_holding(records, value.occurrences) for value in values)


def _is_in(path: RulePath, owner: RulePath) -> bool:
    return path[: len(owner)] == owner


def _local_names(name: str) -> list[str]:
    """Return the steps of a rule's name without prefixes: `ex:item/ex:name` has `item`, `name`."""
    return [local_name(step).casefold() for step in name.strip("/").split("/")]


def _value_rule_names(
    document: PipelineDocument, owner: RulePath, enclosing: tuple[int, ...]
) -> Iterator[tuple[RulePath, str]]:
    """Yield the path and full name, such as `schema:hasPart/schema:name`, of each value rule.

    `enclosing` has the offsets in the text of the resource rules around `owner`, and of `owner`.
    """
    entries = document.entries(owner)
    for name in document.names(owner, "let"):
        yield (*owner, "let", name), name
    if "iri" in entries and isinstance(document.keys(owner)["iri"], dict):
        yield (*owner, "iri"), "iri"
    places = {name: (*owner, "properties", name) for name in document.names(owner, "properties")}
    if "resources" in entries:
        places["resources"] = (*owner, "resources")
    for name, place in places.items():
        for path in document.members(place):
            if not document.makes_resources(path):
                yield path, name
            # Below a template that uses itself, the same rules come again.
            elif (offset := document.offset(path)) not in enclosing:
                for inner, inner_name in _value_rule_names(document, path, (*enclosing, offset)):
                    yield inner, f"{name}/{inner_name}"
