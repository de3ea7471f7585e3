"""Translates ("lowers") the nested rules of a pipeline into a flat list of connected actions.

Actions connect by name: an action reads the items that are sent to its `name`, and sends its
results to its `output`. A "step" is an action that has not been given these names.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace

from html2rdf.engine.model import START, Action, with_steps
from html2rdf.engine.operation import Stage
from html2rdf.language import keys
from html2rdf.language.each_rules import each_steps
from html2rdf.language.key_values import BOOLEANS
from html2rdf.language.link_rules import with_links_as_iris
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.language.reader import PipelineReader, WrittenKeys
from html2rdf.language.rule import KeyLayer, Rule, RulePlace
from html2rdf.language.template_uses import recursive_templates
from html2rdf.language.value_rules import filter_steps, lets_read_by, value_steps, when_steps
from html2rdf.operations.links import LINK_KEYS

_BODY_KEYS = {"properties", "resources"}
"""The keys that make up the body of a resource rule, by holding the rules nested in it."""


class RuleLowering:
    """Translates the nested rules of one pipeline into the flat list `actions`."""

    def __init__(
        self, reader: PipelineReader, templates: Mapping[str, Node], used_names: Iterable[str]
    ) -> None:
        self.reader = reader
        self.templates = templates
        self.actions: list[Action] = []
        self._used_names = {START, *used_names}
        self._last_suffix: dict[str, int] = {}
        self._recursive_templates = recursive_templates(templates)
        self._body_inputs: dict[str, str] = {}
        """For each recursive template, the input name of the actions made from its nested rules."""

    def lower_page(self, top: Node) -> str:
        """Create the actions for the top-level keys of a pipeline and for all the rules in them.

        Returns the name that carries the page after its `when`, `let` and `iri` have applied.
        """
        entries = top.value
        page = Rule(self.reader, self.templates, top, RulePlace())
        lets = self._let_steps(page)
        conditions = when_steps(page) + filter_steps(page, lets)
        steps = conditions + lets
        if "iri" in entries:
            steps.append(self._resource_step(page, "Identify", {}))
        start = self._connect(START, steps + self._known_as_steps(page), "page")
        if "graph" in entries:
            step = page.make_step("Graph", data="graph")
            # If possible this runs before `when`, so that an excluded page still empties its graph.
            self._connect(start if step.reads_variables else START, [step], ends=True)
        for step in self._class_steps(page, "root_class"):
            self._connect(start, [step], ends=True)
        if "source_info" in entries:
            self._lower_source_info(page, start)
        self._lower_body([KeyLayer("", entries)], page, start, RulePlace())
        for node in one_or_more(entries.get("embedded")):
            step = self.reader.make_action("Embedded", {"data": ("embedded", node)}, node.position)
            self._connect(start, [step], ends=True)
        for node in one_or_more(entries.get("follow")):
            rule = page.nested_rule(node, RulePlace(("follow",)))
            steps = [*_link_steps(rule), rule.make_step("Follow")]
            if conditions:
                # A listing that the conditions exclude still leads to the pages that they include.
                self._connect(START, lets_read_by(steps, lets) + steps, "follow", ends=True)
            else:
                self._connect(start, steps, "follow", ends=True)
        return start

    def _lower_source_info(self, page: Rule, start: str) -> None:
        """Create the actions for `source_info`, whose value is a boolean or a predicate."""
        boolean = BOOLEANS.get(str(page.keys["source_info"].value).lower())
        if boolean is False:
            return
        if boolean:
            output = page.make_step("Output", {"data": "dc:source"})
        else:
            output = page.make_step("Output", data="source_info")
        self._connect(start, [page.make_step("Source"), output], "source", ends=True)

    def _lower_body(
        self, layers: Sequence[KeyLayer], parent: Rule, source: str, place: RulePlace
    ) -> None:
        """Create the actions for the `properties` and `resources` of a rule and its templates."""
        for predicate, rules in self._merge_mappings(layers, "properties").items():
            predicate_key = {"data": ("properties", Node(predicate, rules.position))}
            for node in one_or_more(rules):
                rule = parent.nested_rule(node, place.child(predicate))
                if rule.has_any(keys.RESOURCE_ONLY_KEYS):
                    self._lower_resource_rule(rule, "Subject", predicate_key, source)
                else:
                    steps = self._property_steps(rule, predicate_key)
                    self._connect(source, steps, predicate, ends=True)
        for layer in layers:
            for node in one_or_more(layer.entries.get("resources")):
                rule = parent.nested_rule(node, place.child("resources"))
                if rule.keys.pop("list", None):
                    rule.add_fault(
                        "`list` needs a predicate to hang from; move the rule to `properties`"
                    )
                self._lower_resource_rule(rule, "Resource", {}, source)

    def _merge_mappings(self, layers: Iterable[KeyLayer], key: str) -> dict[str, Node]:
        """Merge the mappings that a rule and its templates have under one key. Later layers win."""
        merged: dict[str, Node] = {}
        for layer in layers:
            if key in layer.entries:
                merged |= self.reader.read_mapping(layer.entries[key], f"`{key}`")
        return merged

    def _property_steps(self, rule: Rule, predicate_key: WrittenKeys) -> list[Action]:
        """Return the steps that extract the values of a rule and write them under a predicate."""
        _, predicate = predicate_key["data"]
        steps = with_links_as_iris(rule, predicate.value, value_steps(rule, LINK_KEYS))
        if "inverse" in rule.keys and not _may_produce_iris(rule, steps):
            rule.add_fault(
                "`inverse` links back from IRIs, and a literal cannot; add `as: iri`", "inverse"
            )
            del rule.keys["inverse"]
        written = {**predicate_key, **_written_link_keys(rule)}
        output = self.reader.make_action("Output", written, rule.position, rule=rule.place.path)
        return [*steps, output]

    def _lower_resource_rule(
        self, rule: Rule, type_name: str, predicate_key: WrittenKeys, source: str
    ) -> None:
        """Create the actions for a rule that makes resources, and for the rules nested in it."""
        _remove_misplaced_keys(rule)
        has_matches, has_cells = rule.has_any(("each", "rows")), "cells" in rule.keys
        finder = copy(rule)  # Its `each` starts from the place around the rule.
        if has_matches or "from" in rule.keys:
            rule.place = rule.place._replace(below_each=has_matches, in_cell=has_cells)
        lets = self._let_steps(rule)
        filters = filter_steps(rule, lets, members=has_matches and not has_cells)
        steps = when_steps(rule) + each_steps(finder, filters) + lets
        written = {**predicate_key, **_written_link_keys(rule)}
        steps.append(self._resource_step(rule, type_name, written))
        steps += self._class_steps(rule, "class") + self._known_as_steps(rule)

        bodies = [layer for layer in reversed(rule.layers) if layer.entries.keys() & _BODY_KEYS]
        inline = [layer for layer in bodies if layer.template not in self._recursive_templates]
        shared = [layer for layer in bodies if layer.template in self._recursive_templates]
        name_hint = rule.place.path[-1]
        if len(shared) == 1 and not inline:
            self._connect(source, steps, name_hint, target=self._shared_body(shared[0], rule))
            return
        resource = self._connect(source, steps, name_hint, ends=not bodies)
        self._lower_body(inline, rule, resource, rule.place)
        for layer in shared:
            # A When with no condition only passes each item on to another name.
            self._connect(resource, [rule.make_step("When")], target=self._shared_body(layer, rule))

    def _shared_body(self, layer: KeyLayer, rule: Rule) -> str:
        """Return the input name of the actions for the rules nested in a recursive template.

        The actions are created once and shared by every use, because copying them would never end.
        """
        template = layer.template
        if template not in self._body_inputs:
            self._body_inputs[template] = name = self._unique_name(template)
            self._lower_body([layer], rule, name, RulePlace((template,), below_each=True))
        return self._body_inputs[template]

    def _let_steps(self, rule: Rule) -> list[Action]:
        """Return one Let step for each variable under a rule's `let` key."""
        variables = self._merge_mappings(reversed(rule.layers), "let")
        return [
            self._named_value_step(rule, "Let", "let", name, node, f"{{{name}}}")
            for name, node in variables.items()
        ]

    def _known_as_steps(self, rule: Rule) -> list[Action]:
        """Return one KnownAs step for each value rule under a rule's `known_as` key."""
        lookups = self._merge_mappings(reversed(rule.layers), "known_as")
        return [
            self._named_value_step(rule, "KnownAs", "known_as", name, node, f"known_as {name}")
            for name, value_rules in lookups.items()
            for node in one_or_more(value_rules)
        ]

    def _named_value_step(
        self, rule: Rule, type_name: str, key: str, name: str, node: Node, label: str
    ) -> Action:
        """Return a Let or KnownAs step that runs the value rule `node` and names the result."""
        value_rule = rule.nested_rule(node, rule.place.child(label))
        written = {"data": (key, Node(name, node.position))}
        given = {"steps": tuple(value_steps(value_rule))}
        return self.reader.make_action(
            type_name, written, node.position, given=given, rule=value_rule.place.path
        )

    def _resource_step(self, rule: Rule, type_name: str, written: WrittenKeys) -> Action:
        """Return the step that creates or names a resource, using the rule's `iri` if it has one.

        The value of `iri` is either an IRI template, or a value rule that extracts a link.
        """
        iri = rule.keys.get("iri")
        given = {}
        if iri and isinstance(iri.value, dict):
            given["steps"] = tuple(_link_steps(rule.nested_rule(iri)))
        elif iri:
            written = {**written, "iri": ("iri", iri)}
        position = iri.position if iri else rule.position
        path = rule.place.path or ("iri",)
        return self.reader.make_action(type_name, written, position, given=given, rule=path)

    def _class_steps(self, rule: Rule, key: str) -> list[Action]:
        """Return one Class step for each RDF class that the rule lists under the given key."""
        path = rule.place.path
        return [
            self.reader.make_action("Class", {"data": (key, node)}, node.position, rule=path)
            for node in one_or_more(rule.keys.get(key))
        ]

    def _connect(
        self,
        source: str,
        steps: Sequence[Action],
        name_hint: str = "",
        *,
        ends: bool = False,
        target: str = "",
    ) -> str:
        """Add steps to `actions` as a chain that reads from `source`, and return its output name.

        New names are based on `name_hint`. The last step sends its items to `target` if that is
        given, and has no output if `ends` is true.
        """
        for number, step in enumerate(steps, 1):
            is_last = number == len(steps)
            output = target if is_last and target else self._unique_name(name_hint)
            action = replace(step, name=source, output=None if is_last and ends else output)
            self.actions.append(action)
            source = output
        return source

    def _unique_name(self, hint: str) -> str:
        """Return an unused name for an output: `schema:price` gives `price`, and then `price.2`."""
        stem = re.split(r"[:/#]", hint.rstrip(">/#"))[-1] or "item"
        name = stem
        while name in self._used_names:
            self._last_suffix[stem] = self._last_suffix.get(stem, 1) + 1
            name = f"{stem}.{self._last_suffix[stem]}"
        self._used_names.add(name)
        return name


def _remove_misplaced_keys(rule: Rule) -> None:
    """Report and remove the keys that do not belong in a rule that makes resources."""
    for name in rule.keys_among(("select", "xpath")):
        rule.add_fault(f"a rule that makes resources finds them with `each`, not `{name}`", name)
        del rule.keys[name]
    if "each" in rule.keys:
        for name in rule.keys_among(keys.EACH_KEYS):
            if name not in keys.RESOURCE_RULE_KEYS:
                example = f"each: {{select: …, {name}: …}}"
                rule.add_fault(f"`{name}` goes under `each`, as in `{example}`", name)
                del rule.keys[name]
    rule.restrict_keys(keys.RESOURCE_RULE_KEYS, "a rule that makes resources")


def _may_produce_iris(rule: Rule, steps: Sequence[Action]) -> bool:
    """Return whether a value rule can produce IRIs, and not only literals."""
    # A conversion with no `as` may produce either.
    return rule.has_any(("apply", "apply_to_elements")) or any(
        step.options.get("as", "").lower() in ("iri", "")
        for step in with_steps(tuple(steps))
        if step.operation.stage is Stage.TYPE
    )


def _written_link_keys(rule: Rule) -> WrittenKeys:
    """Return the rule's keys that say how its results link to their subject, such as `inverse`."""
    return {name: (name, rule.keys[name]) for name in rule.keys_among(LINK_KEYS)}


def _link_steps(rule: Rule) -> list[Action]:
    """Return the steps of a value rule that must produce links, as under `follow` or `iri`.

    A rule that has only a selector reads the `href` of each element that it matches.
    """
    if "as" not in rule.keys:
        rule.keys["as"] = Node("iri", rule.position)
    other_keys = rule.keys.keys() - {"as", "from", "index", "slice", "missing", *keys.ANY_RULE}
    if other_keys == {"select"} and "::" not in str(rule.keys["select"].value):
        rule.keys["attribute"] = Node("href", rule.position)
    return value_steps(rule)
