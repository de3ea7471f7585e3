"""Reading the rules of a pipeline under repair, in the form in which they are tried on pages."""

from collections.abc import Sequence

from html2rdf.authoring.editing import RulePath
from html2rdf.authoring.learning.areas import Area, Keys, Records, pages_of
from html2rdf.authoring.learning.trial import records_by, try_rules
from html2rdf.authoring.repair.known_values import resource_rules_in
from html2rdf.authoring.repair.replacements import REPAIRABLE_KEYS
from html2rdf.authoring.repair.revision import Revision
from html2rdf.authoring.repair.values import RuleVerdict
from html2rdf.dom import Tree
from html2rdf.language import keys as language

RECORD_KEYS = ("each", "rows", "until", "index", "slice")
"""The keys of a resource rule that a repair may change: those that find its records."""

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
_KEYS_NOT_IN_TRIALS = ("required", "single", "inverse", "list")
_BEFORE_A_NAME = [("properties",), ("let",)]


class RuleReader:
    """Reads rules from the text of a `Revision`, with the repairs that were made so far."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    def pages(self, trees: Sequence[Tree], *, with_when: bool = True) -> Records:
        """Return the pages on which the pipeline's top-level `when` holds, or all the pages."""
        top = self._revision.document.keys(())
        settings = {key: top[key] for key in _TOP_KEYS_IN_TRIALS if key in top}
        if not with_when:
            settings.pop("when", None)
        pages = pages_of(trees)._replace(outer=(settings,), file=self._revision.file)
        return records_by(pages, trees) if with_when else pages

    def records(self, path: RulePath, parents: Records, *, is_filtered: bool = True) -> Records:
        """Return the records that the resource rule at `path` finds inside its parent's records.

        Without `is_filtered`, the rule's `where` and `unless` are ignored.
        """
        keys = self._revision.document.keys(path)
        wanted = [*RECORD_KEYS, "when", "from", "cells"]
        if is_filtered and keys.keys() & language.FILTER_KEYS:
            wanted += [*language.FILTER_KEYS, "let"]
        own = {key: keys[key] for key in wanted if key in keys}
        rule = Records(own, [], (*parents.outer, parents.keys), self._revision.file)
        return records_by(rule, trees_of(parents))

    def resource_rules(self, path: RulePath) -> list[RulePath]:
        """Return the paths of the resource rules that are nested directly in the rule at `path`."""
        return resource_rules_in(self._revision.document, path)

    def value_rules(self, path: RulePath, name: str) -> list[RulePath]:
        """Return the paths of the value rules that the rule at `path` has for one predicate."""
        document = self._revision.document
        members = document.members((*path, "properties", name))
        return [member for member in members if not document.makes_resources(member)]

    def inner_rules(self, path: RulePath) -> list[Keys]:
        """Return the keys with which to try each variable and value rule of a resource rule."""
        document = self._revision.document
        paths = [(*path, "let", name) for name in document.names(path, "let")]
        for name in document.names(path, "properties"):
            paths += self.value_rules(path, name)
        return list(map(self.trial_keys, paths))

    def count_working_rules(self, path: RulePath, records: Records) -> int:
        """Return how many of a resource rule's `inner_rules` find a value in some of `records`."""
        return sum(bool(result.hits) for result in try_rules(self.inner_rules(path), records))

    def trial_keys(self, path: RulePath) -> Keys:
        """Return the keys with which to try the value rule at `path`, to see what it finds.

        The keys `required`, `single`, `inverse` and `list` are left out.
        """
        keys = self._revision.document.keys(path)
        if _is_link(path):
            keys = _as_link_rule(keys)
        return {key: value for key, value in keys.items() if key not in _KEYS_NOT_IN_TRIALS}

    def reads_outside_record(self, path: RulePath) -> bool:
        """Return whether the value rule at `path` looks beyond its record, as `above` does."""
        return bool(self._revision.document.keys(path).keys() & {"above", "from"})

    def apply(self, path: RulePath, verdicts: Sequence[RuleVerdict]) -> bool:
        """Write the first safe repair of a value rule into the YAML, or report the rule's fault.

        A rule for links that left `attribute: href` implicit does not get that key. Returns whether
        the rule was rewritten.
        """
        if _is_link(path) and "attribute" not in self._revision.document.keys(path):
            verdicts = list(map(_without_implied_attribute, verdicts))
        return self._revision.apply(path, verdicts, REPAIRABLE_KEYS)


def whole_page(area: Area) -> Area:
    """Return the page that a record is in."""
    return Area(area.tree.root, area.tree)


def trees_of(records: Records) -> list[Tree]:
    """Return the pages that have some of the records, in order."""
    return list(dict.fromkeys(area.tree for area in records.areas))


def _is_link(path: RulePath) -> bool:
    """Return whether a path is that of a rule under `follow` or `iri`."""
    return path[0] == "follow" or (path[-1] == "iri" and path[-2:-1] not in _BEFORE_A_NAME)


def _without_implied_attribute(verdict: RuleVerdict) -> RuleVerdict:
    if verdict.rule and verdict.rule.get("attribute") == "href":
        short = {key: value for key, value in verdict.rule.items() if key != "attribute"}
        if _as_link_rule(short) == verdict.rule:
            return verdict._replace(rule=short)
    return verdict


def _as_link_rule(keys: Keys) -> Keys:
    """Return a rule from under `iri` or `follow` with its implied keys spelled out.

    Such a rule gives IRIs, and a selector alone means the `href` of the selected elements.
    """
    rule = {"as": "iri"} | keys
    only_selects = keys.keys() - {"when", "from", "index", "slice", "as"} == {"select"}
    if only_selects and "::" not in keys["select"]:
        rule["attribute"] = "href"
    return rule
