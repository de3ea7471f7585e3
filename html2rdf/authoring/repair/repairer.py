"""Going through a pipeline's rules, from the page down, and repairing the broken ones."""

from collections.abc import Iterable, Mapping, Sequence

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.authoring.learning.areas import Area, Keys, Records, pages_of
from html2rdf.authoring.learning.example_values import ExampleValue, canonical_text
from html2rdf.authoring.learning.trial import records_by, try_rules
from html2rdf.authoring.repair import weights
from html2rdf.authoring.repair.known import KnownOutput
from html2rdf.authoring.repair.known_values import KnownValues
from html2rdf.authoring.repair.links import check_follow_rules
from html2rdf.authoring.repair.resources import (
    Pairing,
    find_records_again,
    locate_resources,
    pair_records,
)
from html2rdf.authoring.repair.revision import Revision
from html2rdf.authoring.repair.sampling import StudiedPage
from html2rdf.authoring.repair.values import (
    FINDING_KEYS,
    REPAIRABLE_KEYS,
    RuleVerdict,
    ValuesByArea,
    check_value_rule,
)
from html2rdf.dom import Tree
from html2rdf.engine.model import Model
from html2rdf.language import keys as language

_TOP_KEYS_IN_TRIALS = (
    "include",
    "prefixes",
    "locale",
    "timezone",
    "dialect",
    "keep_empty",
    "lookups",
    "when",
)
_RECORD_KEYS = ("each", "rows", "until", "index", "slice")
_KEYS_NOT_IN_TRIALS = ("required", "single", "inverse", "list")

_Subjects = Mapping[Area, str]
"""The RDF subject that each page, or each record in a page's list, had in the last good run."""
_TextsByArea = Mapping[Area, Sequence[str]]
"""The values or subjects that each page, or each record in a page's list, used to give."""


class Repairer:
    """Checks each rule of a pipeline against the last good output, and repairs the broken rules.

    The repaired text and the messages are collected in `revision`.
    """

    def __init__(self, text: str, file: str, model: Model, pages: Sequence[StudiedPage]) -> None:
        self.revision = Revision(PipelineDocument(text, file), file)
        self.lookup_predicates: set[str] = set()
        """The predicates, as `<IRI>`, whose values may come from other pages through a lookup."""
        self._file, self._settings = file, model.settings
        self._known = KnownValues(self._document, model.settings, pages)
        self._trees = [page.tree for page in pages]

    @property
    def _document(self) -> PipelineDocument:
        """The pipeline's text with the repairs that were made so far."""
        return self.revision.document

    def repair(self, known_output: KnownOutput) -> None:
        """Check and repair all the rules: those of the page, the nested ones, and then `follow`."""
        top = self._document.keys(())
        settings = {key: top[key] for key in _TOP_KEYS_IN_TRIALS if key in top}
        pages = records_by(self._pages_under(settings), self._trees)
        subjects = {
            page: subject
            for page in pages.areas
            if (subject := self._known.page_subject(page.tree))
        }
        if not subjects and "when" in top:
            self._apply(("when",), RuleVerdict(fault="holds on none of the known pages"))
        self._repair_contents((), pages, subjects, ())
        if "follow" in top:
            without_when = {key: value for key, value in settings.items() if key != "when"}
            self._repair_follow(self._pages_under(without_when), known_output)

    def _pages_under(self, top_keys: Keys) -> Records:
        """Return the sampled pages, ready for trying out rules on them.

        `top_keys` has the pipeline's top-level keys that apply in those trials, such as `locale`.
        """
        return pages_of(self._trees)._replace(outer=(top_keys,), file=self._file)

    def _repair_follow(self, pages: Records, known_output: KnownOutput) -> None:
        paths = self._document.members(("follow",))
        rules = [_as_link_rule(self._document.keys(path)) for path in paths]
        # A page's kind is its set of predicates. The "" keeps an empty set from being false.
        kinds = {tree.iri: frozenset([""]) for tree in self._trees}
        kinds |= {name: frozenset([*digest, ""]) for name, digest in known_output.digests.items()}
        verdicts = check_follow_rules(
            rules, pages, lambda url: kinds.get(known_output.graph_of(url) or url)
        )
        for path, verdict in zip(paths, verdicts, strict=True):
            self._apply(path, verdict, is_link=True)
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
            self._repair_value_rules([(*path, "let", name)], texts, records, set())
        self._check_known_as(path, keys.get("known_as", {}), records)
        if isinstance(keys.get("iri"), dict):
            links = {area: [subject[1:-1]] for area, subject in subjects.items()}
            self._repair_value_rules([(*path, "iri")], links, records, set(), is_link=True)
        self._repair_properties(path, records, subjects)
        is_top = not path
        if is_top:
            self.revision.commit()
        claimed: set[tuple[Tree, str]] = set()
        for inner in self._known.resource_rules(path):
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
                self._apply((*path, "known_as"), RuleVerdict(fault=fault))

    def _repair_properties(self, path: RulePath, records: Records, subjects: _Subjects) -> None:
        """Repair the value rules under the `properties` of the rule at `path`."""
        known_by_name = {
            name: {
                area: self._known.values(name, area.tree, subject)
                for area, subject in subjects.items()
            }
            for name in self._document.names(path, "properties")
        }
        for name, known in known_by_name.items():
            paths = self._document.members((*path, "properties", name))
            for rule in map(self._document.keys, paths):
                if "lookup" in rule:
                    for predicate in (name, rule.get("inverse", name)):
                        self.lookup_predicates.add(f"<{self._settings.expand(predicate)}>")
            other_fields = {
                canonical_text(text)
                for other_name, by_area in known_by_name.items()
                if other_name != name
                for texts in by_area.values()
                for text in texts
            }
            self._repair_value_rules(self._value_rules_among(paths), known, records, other_fields)

    def _repair_value_rules(
        self,
        paths: Sequence[RulePath],
        known: _TextsByArea,
        records: Records,
        other_fields: set[str],
        *,
        is_link: bool = False,
    ) -> None:
        """Repair the value rules at `paths`, which together gave the values in `known`.

        `other_fields` has the normalised values of the resource's other predicates in the last good
        run.
        """
        for index, path in enumerate(paths):
            # The rules are read again each time, since the earlier ones may have been repaired.
            rules = [_trial_keys(self._document.keys(other), is_link=is_link) for other in paths]
            rule = rules.pop(index)
            if rule.keys() & language.FIND_TEXTS.keys() or not any(known.values()):
                continue
            wanted, searched = _values_not_given(known, rules, records), records
            if rule.pop("from", None):
                searched = records_by(self._pages_under(records.outer[0]), self._trees)
                wanted = {_whole_page(area): values for area, values in wanted.items()}
            name = next(step for step in reversed(path) if isinstance(step, str))
            verdict = check_value_rule(
                name, rule, wanted, searched, other_fields, shares_values=index < len(paths) - 1
            )
            self._apply(path, verdict, is_link=is_link)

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
        keys = self._document.keys(path)
        wanted = [*_RECORD_KEYS, "when", "from", "cells"]
        if keys.keys() & language.FILTER_KEYS:
            wanted += [*language.FILTER_KEYS, "let"]
        own = {key: keys[key] for key in wanted if key in keys}
        rule = Records(own, [], (*parents.outer, parents.keys), self._file)
        records = records_by(rule, _trees_of(parents))
        known = {
            area: [
                subject
                for subject in self._known.resources(path, area.tree, parent)
                if (area.tree, subject) not in claimed
            ]
            for area, parent in parent_subjects.items()
        }
        if not any(known.values()):
            return
        if "each" in own or "rows" in own:
            records, subjects, _ = self._repair_records(path, records, parents, known)
        else:
            if "from" in own:
                known = {_whole_page(area): found for area, found in known.items()}
            subjects = {area: known[area][0] for area in records.areas if known.get(area)}
            if not subjects:
                fault = "has a condition that holds on none of the known pages"
                self._apply(path, RuleVerdict(fault=fault))
        claimed.update((area.tree, subject) for area, subject in subjects.items())
        if subjects:
            self._repair_contents(path, records, subjects, enclosing)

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
        if before.coverage > weights.GOOD_COVERAGE and count <= most_records:
            return before
        each = records.keys.get("each")
        if isinstance(each, dict) and each.keys() - {*FINDING_KEYS, "from"}:
            # The records are JSON values or texts, for which no rule can be learnt.
            if not try_rules([each], parents)[0].hits:
                self._apply(path, RuleVerdict(fault="finds nothing"))
            return before
        searched = map(_whole_page, parents.areas) if "from" in records.keys else parents.areas
        known_parents = [area for area in dict.fromkeys(searched) if area.tree in texts]
        after = find_records_again(records, known_parents, resources, known_count)
        if after and _is_improvement(before, after, count, known_count):
            verdict = _records_verdict(after, known_count, known_pages=len(texts))
            if self.revision.apply(path, verdict, _RECORD_KEYS):
                return pair_records(records_by(after.records, _trees_of(parents)), resources)
        if before.coverage < weights.BROKEN_COVERAGE:
            fault = "finds other records" if count else "finds nothing"
            fault += ", and no other rule finds the known ones"
            may_be_right = count > 0 and self._properties_find_values(path, records)
            self._apply(path, RuleVerdict(fault=fault, may_be_right=may_be_right))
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
        paths = [
            member
            for name in self._document.names(path, "properties")
            for member in self._document.members((*path, "properties", name))
        ]
        rules = [_trial_keys(self._document.keys(rule)) for rule in self._value_rules_among(paths)]
        return all(result.hits or not result.is_valid for result in try_rules(rules, records))

    def _value_rules_among(self, paths: Iterable[RulePath]) -> list[RulePath]:
        return [path for path in paths if not self._document.makes_resources(path)]

    def _apply(self, path: RulePath, verdict: RuleVerdict, *, is_link: bool = False) -> None:
        """Write a value rule's repair into the YAML, or report a rule that cannot be repaired.

        A rule for links that left `attribute: href` implicit does not get that key.
        """
        is_short_link = is_link and "attribute" not in self._document.keys(path)
        if is_short_link and verdict.rule and verdict.rule.get("attribute") == "href":
            short = {key: value for key, value in verdict.rule.items() if key != "attribute"}
            if _as_link_rule(short) == verdict.rule:
                verdict = verdict._replace(rule=short)
        self.revision.apply(path, verdict, REPAIRABLE_KEYS)


def _values_not_given(known: _TextsByArea, rules: Sequence[Keys], records: Records) -> ValuesByArea:
    """Return the values of the last good run that none of `rules` gives today.

    The values are grouped by the page, or the record in a page's list, that they came from.
    """
    wanted = {
        area: [ExampleValue(text) for text in texts if text.strip()]
        for area, texts in known.items()
    }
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
    return RuleVerdict(
        pairing.records.keys, matching_pages=matching_pages, known_pages=known_pages, doubt=doubt
    )


def _whole_page(area: Area) -> Area:
    return Area(area.tree.root, area.tree)


def _trees_of(records: Records) -> list[Tree]:
    return list(dict.fromkeys(area.tree for area in records.areas))


def _trial_keys(keys: Keys, *, is_link: bool = False) -> Keys:
    """Return the keys with which to try out a value rule, to see which values it finds.

    The keys `required`, `single`, `inverse` and `list` are left out.
    """
    if is_link:
        keys = _as_link_rule(keys)
    return {key: value for key, value in keys.items() if key not in _KEYS_NOT_IN_TRIALS}


def _as_link_rule(keys: Keys) -> Keys:
    """Return a rule from under `iri` or `follow` with its implied keys spelled out.

    Such a rule gives IRIs, and a selector alone means the `href` of the selected elements.
    """
    rule = {"as": "iri"} | keys
    only_selects = keys.keys() - {"when", "from", "index", "slice", "as"} == {"select"}
    if only_selects and "::" not in keys["select"]:
        rule["attribute"] = "href"
    return rule
