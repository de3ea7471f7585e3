"""Going through a pipeline's rules, from the page down, and repairing the broken ones."""

from collections.abc import Mapping, Sequence

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.learning.example_values import ExampleValue, canonical_text
from html2rdf.authoring.learning.trial import records_by, try_rules
from html2rdf.authoring.repair import weights
from html2rdf.authoring.repair.known import KnownOutput
from html2rdf.authoring.repair.known_values import KnownValues
from html2rdf.authoring.repair.links import check_follow_rules
from html2rdf.authoring.repair.other_fields import OtherField
from html2rdf.authoring.repair.replacements import FINDING_KEYS
from html2rdf.authoring.repair.resources import (
    Pairing,
    find_records_again,
    locate_resources,
    pages_with_lost_alternative,
    pages_with_lost_records,
    pair_records,
)
from html2rdf.authoring.repair.revision import Revision
from html2rdf.authoring.repair.rules import RECORD_KEYS, RuleReader, trees_of, whole_page
from html2rdf.authoring.repair.sampling import StudiedPage
from html2rdf.authoring.repair.values import (
    RuleVerdict,
    ValueInIri,
    check_repaired_rule,
    check_value_rule,
    known_values_on,
)
from html2rdf.authoring.repair.variants import ValuesByArea
from html2rdf.dom import Tree
from html2rdf.engine.settings import Settings
from html2rdf.language import keys as language

_MOST_NEW_LAYOUTS = 4

_Subjects = Mapping[Area, str]
"""The RDF subject that each page, or each record in a page's list, had in the last good run."""
_TextsByArea = Mapping[Area, Sequence[str]]
"""The values or subjects that each page, or each record in a page's list, used to give."""


class Repairer:
    """Checks each rule of a pipeline against the last good output, and repairs the broken rules.

    The repaired text and the messages are collected in `revision`.
    """

    def __init__(
        self, revision: Revision, settings: Settings, pages: Sequence[StudiedPage]
    ) -> None:
        self.revision = revision
        self.lookup_predicates: set[str] = set()
        """The predicates, as `<IRI>`, whose values may come from other pages through a lookup."""
        self._settings, self._rules = settings, RuleReader(revision)
        self._known = KnownValues(self._document, settings, pages)
        self._trees = [page.tree for page in pages]
        # The paths of the resource rules whose records are all new since the last good run.
        self._renewed: set[RulePath] = set()

    @property
    def _document(self) -> PipelineDocument:
        """The pipeline's text with the repairs that were made so far."""
        return self.revision.document

    def repair(self, known_output: KnownOutput) -> None:
        """Check and repair all the rules: those of the page, the nested ones, and then `follow`."""
        top = self._document.keys(())
        pages = self._rules.pages(self._trees)
        subjects = {
            page: subject
            for page in pages.areas
            if (subject := self._known.page_subject(page.tree))
        }
        if not subjects and "when" in top and not self._known.is_empty:
            self._leave(("when",), "holds on none of the known pages")
        self._repair_contents((), pages, subjects, ())
        if "follow" in top and not self._known.is_empty:
            self._repair_follow(self._rules.pages(self._trees, with_when=False), known_output)

    def _repair_follow(self, pages: Records, known_output: KnownOutput) -> None:
        paths = self._document.members(("follow",))
        rules = list(map(self._rules.trial_keys, paths))
        # A page's kind is its set of predicates. The "" keeps an empty set from being false.
        kinds = {tree.iri: frozenset([""]) for tree in self._trees}
        kinds |= {name: frozenset([*digest, ""]) for name, digest in known_output.digests.items()}
        verdicts = check_follow_rules(
            rules, pages, lambda url: kinds.get(known_output.graph_of(url) or url)
        )
        for path, verdict in zip(paths, verdicts, strict=True):
            self._rules.apply(path, [verdict])
        self.revision.commit()

    def _repair_contents(
        self, path: RulePath, records: Records, subjects: _Subjects, enclosing: tuple[int, ...]
    ) -> None:
        """Repair the variables, IRI, properties and nested resources of the rule at `path`.

        `enclosing` has the offsets in the text of this rule and of the resource rules around it.
        """
        written = self._document.entries(path)  # Keys from an included file cannot be edited.
        keys = {key: value for key, value in self._document.keys(path).items() if key in written}
        for name in self._document.names(path, "let"):
            texts = {
                area: values
                for area, subject in subjects.items()
                if (values := self._known.variable(path, name, area.tree, subject))
            }
            is_in_iri = isinstance(keys.get("iri"), str) and f"{{{name}}}" in keys["iri"]
            self._repair_value_rules([(*path, "let", name)], texts, records, is_in_iri=is_in_iri)
        self._check_known_as(path, keys.get("known_as", {}), records)
        if isinstance(keys.get("iri"), dict):
            links = {area: [subject[1:-1]] for area, subject in subjects.items()}
            self._repair_value_rules([(*path, "iri")], links, records, is_in_iri=True)
        self._repair_properties(path, records, subjects)
        is_top = not path
        if is_top:
            self.revision.commit()
        claimed: set[tuple[Tree, str]] = set()
        for inner in self._rules.resource_rules(path):
            offset = self._document.offset(inner)
            # Below a template that uses itself, the same rules come again.
            if offset not in enclosing:
                self._repair_resource_rule(inner, records, subjects, (*enclosing, offset), claimed)
            if is_top:
                self.revision.commit()

    def _check_known_as(self, path: RulePath, known_as: Keys, records: Records) -> None:
        """Report each `known_as` rule that finds nothing.

        These rules cannot be repaired, since the last good output does not show what they found.
        """
        for name, written in known_as.items():
            members = written if isinstance(written, list) else [written]
            rules = [rule if isinstance(rule, dict) else {"select": rule} for rule in members]
            if not any(result.hits or not result.is_valid for result in try_rules(rules, records)):
                fault = f"finds nothing for {name}, and the output cannot tell what it found"
                self._leave((*path, "known_as"), fault)

    def _repair_properties(self, path: RulePath, records: Records, subjects: _Subjects) -> None:
        """Repair the value rules under the `properties` of the rule at `path`."""
        known_by_name = {
            name: {
                area: self._known.values(name, area.tree, subject)
                for area, subject in subjects.items()
            }
            for name in self._document.names(path, "properties")
        }
        fields = [
            self._as_other_field(name, rule, known, records)
            for name, known in known_by_name.items()
            if any(known.values())
            for rule in self._rules.value_rules(path, name)
        ]
        for name, known in known_by_name.items():
            paths = self._rules.value_rules(path, name)
            for rule in map(self._document.keys, paths):
                if "lookup" in rule:
                    for predicate in (name, rule.get("inverse", name)):
                        self.lookup_predicates.add(f"<{self._settings.expand(predicate)}>")
            others = [field for field in fields if field.name != name]
            self._repair_value_rules(paths, known, records, others)

    def _as_other_field(
        self, name: str, path: RulePath, known: _TextsByArea, records: Records
    ) -> OtherField:
        """Describe the value rule at `path`, for judging the repairs of the rules beside it."""
        rule = self._rules.trial_keys(path)
        [result] = try_rules([rule], records)
        still_right = {
            area
            for area, row in zip(records.areas, result.rows, strict=True)
            if row and any(ExampleValue(text).is_given_by(row[0]) for text in known.get(area, ()))
        }
        texts = {canonical_text(text) for texts in known.values() for text in texts}
        return OtherField(name, rule, texts, still_right)

    def _repair_value_rules(
        self,
        paths: Sequence[RulePath],
        known: _TextsByArea,
        records: Records,
        others: Sequence[OtherField] = (),
        *,
        is_in_iri: bool = False,
    ) -> None:
        """Repair the value rules at `paths`, which together gave the values in `known`.

        `others` has the resource's other value rules. `is_in_iri` says that the values are the
        resource's IRI, or a part of it.
        """
        kind = ValueInIri if is_in_iri else ExampleValue
        values = {area: [kind(text) for text in known[area] if text.strip()] for area in known}
        for index, path in enumerate(paths):
            # The rules are read again each time, since the earlier ones may have been repaired.
            rules = list(map(self._rules.trial_keys, paths))
            rule = rules.pop(index)
            if rule.keys() & language.FIND_TEXTS.keys() or path in self.revision.confirmed:
                continue
            name = next(step for step in reversed(path) if isinstance(step, str))
            if not any(known.values()):
                self._check_without_known_values(path, rule, records)
                continue
            wanted, searched = _values_not_given(values, rules, records), records
            if rule.pop("from", None):
                searched = self._rules.pages(self._trees)
                wanted = {whole_page(area): values for area, values in wanted.items()}
            verdicts = check_value_rule(
                name, rule, wanted, searched, others, shares_values=index < len(paths) - 1
            )
            for _ in range(_MOST_NEW_LAYOUTS):
                if not self._rules.apply(path, verdicts) or index < len(paths) - 1:
                    break
                rule = _without(self._rules.trial_keys(path), "from")
                verdicts = check_repaired_rule(name, rule, wanted, searched, others)

    def _check_without_known_values(self, path: RulePath, rule: Keys, records: Records) -> None:
        """Report a value rule that finds nothing, if no known values can say whether it is broken.

        That is so if the rule's records are all new, and in a repair from examples alone.
        """
        owners = [path[:length] for length in range(len(path))]
        if self._known.is_empty or any(owner in self._renewed for owner in owners):
            [result] = try_rules([rule], records)
            if result.is_valid and not result.hits and not _finds_data(records.keys):
                self._leave(path, "finds nothing; give an --example of its value")

    def _repair_resource_rule(
        self,
        path: RulePath,
        parents: Records,
        parent_subjects: _Subjects,
        enclosing: tuple[int, ...],
        claimed: set[tuple[Tree, str]],
    ) -> None:
        """Repair the resource rule at `path`, and then the rules inside it.

        `claimed` has a (page, subject) pair for each resource of the last good run that an earlier
        rule with the same parent has made. This rule's resources are added to `claimed`.
        """
        records = self._rules.records(path, parents)
        own = records.keys
        known = {
            area: [
                subject
                for subject in self._known.resources(path, area.tree, parent)
                if (area.tree, subject) not in claimed
            ]
            for area, parent in parent_subjects.items()
        }
        if path in self.revision.confirmed:
            resources = locate_resources(self._identifying_texts(path, known))
            present = [resource for resource in resources if resource.is_present]
            subjects = pair_records(records, present).subjects
            if not subjects:
                self._renewed.add(path)
        elif not any(known.values()):
            if not (self._known.is_empty or path[:-2] in self._renewed):
                return
            subjects = {}
            self._renewed.add(path)
            if not records.areas and not _finds_data(own):
                self._leave(path, "finds nothing; give an --example of a value in it")
                return
        elif "each" in own or "rows" in own:
            records, subjects, _ = self._repair_records(path, records, parents, known)
        else:
            if "from" in own:
                known = {whole_page(area): found for area, found in known.items()}
            subjects = {area: known[area][0] for area in records.areas if known.get(area)}
            if not subjects:
                self._leave(path, "has a condition that holds on none of the known pages")
        claimed.update((area.tree, subject) for area, subject in subjects.items())
        if subjects or path in self._renewed:
            repairs_before = len(self.revision.repaired)
            self._repair_contents(path, records, subjects, enclosing)
            if len(self.revision.repaired) > repairs_before:
                self._check_unless(path, parents, sum(map(len, known.values())))

    def _check_unless(self, path: RulePath, parents: Records, known_count: int) -> None:
        """Report an `unless` that leaves nothing out, in records that are more than they were.

        A condition cannot be repaired, since the last good output does not show what it found.
        """
        if "unless" in self._document.keys(path):
            kept = self._rules.records(path, parents)
            found = records_by(kept._replace(keys=_without(kept.keys, "unless")), trees_of(parents))
            if len(found.areas) == len(kept.areas) > known_count:
                fault = f"leaves nothing out, and {len(kept.areas):,} records are kept"
                self._leave((*path, "unless"), f"{fault} where there were {known_count:,}")

    def _repair_records(
        self, path: RulePath, records: Records, parents: Records, known: _TextsByArea
    ) -> Pairing:
        """Repair a rule's `each` or `rows` if needed, and pair the elements found with resources.

        The resources are those of the last good run. `known` has their subjects, for each page or
        element that the parent rule reads.
        """
        texts = self._identifying_texts(path, known)
        resources, known_count = locate_resources(texts), sum(map(len, texts.values()))
        before = pair_records(records, resources)
        count = sum(area.tree in texts for area in records.areas)
        most_records = known_count * weights.MAX_GROWTH + weights.EXTRA_RECORDS
        lost_pages = pages_with_lost_records(before, resources)
        is_whole = not lost_pages and not pages_with_lost_alternative(before, resources)
        if before.coverage > weights.GOOD_COVERAGE and count <= most_records and is_whole:
            return before
        if _finds_data(records.keys):
            # No rule can be learnt for such records. The last check reports those that are gone.
            return before
        if records.keys.keys() & language.FILTER_KEYS:
            unfiltered = self._rules.records(path, parents, is_filtered=False)
            everything = pair_records(unfiltered, resources)
            is_found = everything.coverage > weights.GOOD_COVERAGE
            if is_found and not pages_with_lost_records(everything, resources):
                if before.coverage < weights.BROKEN_COVERAGE:
                    fault = "has a condition that leaves out the known records"
                    self._leave(path, fault, may_be_right=count > 0)
                return before
        searched = map(whole_page, parents.areas) if "from" in records.keys else parents.areas
        known_parents = [area for area in dict.fromkeys(searched) if area.tree in texts]
        rule_count = len(self._rules.inner_rules(path)) or 1
        choices = find_records_again(
            before,
            known_parents,
            resources,
            known_count,
            lambda records: self._rules.count_working_rules(path, records) / rule_count,
        )
        verdicts = [
            _records_verdict(after, known_count, known_pages=len(texts))
            for after in choices
            if _is_improvement(before, after, count, known_count)
            or pages_with_lost_records(after, resources) < lost_pages
        ]
        if verdicts:
            if not self.revision.apply(path, verdicts, RECORD_KEYS):
                return before
            before = pair_records(self._rules.records(path, parents), resources)
            lost_pages = pages_with_lost_records(before, resources)
        if before.coverage < weights.BROKEN_COVERAGE:
            fault = "finds other records" if count else "finds nothing"
            may_be_right = count > 0 and self._properties_find_values(path, records)
            fault += ", and no other rule finds the known ones"
            if not count:
                fault += "; give an --example of a value in today's list"
            self._leave(path, fault, may_be_right)
        elif lost_pages := lost_pages or pages_with_lost_alternative(before, resources):
            page = min(tree.iri for tree in lost_pages)
            self._leave(path, f"misses the known records of <{page}>, though they are still there")
        return before

    def _identifying_texts(
        self, path: RulePath, known: _TextsByArea
    ) -> dict[Tree, dict[str, list[str]]]:
        """Return the texts to search for to find each former resource, by page and by subject."""
        texts: dict[Tree, dict[str, list[str]]] = {}
        for area, subjects in known.items():
            for subject in subjects:
                own_texts = self._known.identifying_texts(path, area.tree, subject)
                texts.setdefault(area.tree, {})[subject] = list(own_texts)
        return texts

    def _properties_find_values(self, path: RulePath, records: Records) -> bool:
        """Return whether every value rule inside a resource rule finds at least one value.

        The rules are tried on `records`, the elements that the resource rule finds. A rule that
        cannot be tried alone counts as finding a value.
        """
        results = try_rules(self._rules.inner_rules(path), records)
        return all(result.hits or not result.is_valid for result in results)

    def _leave(self, path: RulePath, fault: str, may_be_right: bool = False) -> None:
        """Report a broken rule that cannot be repaired."""
        self.revision.apply(path, [RuleVerdict(fault=fault, may_be_right=may_be_right)])


def _finds_data(rule: Keys) -> bool:
    """Return whether the records of a resource rule are JSON values or texts, and not elements."""
    each = rule.get("each")
    return isinstance(each, dict) and bool(each.keys() - {*FINDING_KEYS, "from"})


def _without(keys: Keys, unwanted: str) -> Keys:
    return {key: value for key, value in keys.items() if key != unwanted}


def _values_not_given(known: ValuesByArea, rules: Sequence[Keys], records: Records) -> ValuesByArea:
    """Return the values of the last good run that none of `rules` gives today.

    The values are grouped by the page, or the record in a page's list, that they came from.
    """
    wanted = dict(known)
    for result in try_rules(rules, records):
        for area, row in zip(records.areas, result.rows, strict=True):
            if area in wanted:
                wanted[area] = [v for v in wanted[area] if not any(map(v.is_given_by, row))]
    # Where these rules give every known value, another rule may have given some too, or none.
    return {area: values for area, values in wanted.items() if values or not known[area]}


def _is_improvement(before: Pairing, after: Pairing, old_count: int, known_count: int) -> bool:
    """Return whether a new `each` or `rows` rule is clearly better than the old rule.

    It is better if its elements hold clearly more of the last good run's values. It is also better
    if they hold no fewer, and their number is much nearer to the number in that run.
    """
    if after.coverage > before.coverage + weights.MIN_COVERAGE_GAIN:
        return True
    old_surplus, new_error = old_count - known_count, abs(len(after.records.areas) - known_count)
    return new_error < old_surplus * weights.MAX_SURPLUS_KEPT and after.coverage >= before.coverage


def _records_verdict(pairing: Pairing, known_count: int, *, known_pages: int) -> RuleVerdict:
    """Return the verdict that repairs a resource rule with the new `each` or `rows` in `pairing`.

    The verdict asks the user to check the rule if the number of resources has changed much.
    """
    count, doubt = len(pairing.records.areas), ""
    if abs(count - known_count) > known_count * weights.MAX_COUNT_CHANGE:
        doubt = f"it finds {count:,} where there were {known_count:,}"
    matching_pages = len({area.tree for area in pairing.subjects})
    evidence = known_values_on(matching_pages, known_pages)
    return RuleVerdict(pairing.records.keys, evidence=evidence, doubt=doubt)
