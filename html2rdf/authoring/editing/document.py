"""Reading the rules of a pipeline's text, through its templates, aliases and merge keys."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from html2rdf.authoring.editing.syntax import (
    Address,
    SyntaxTree,
    YamlCollection,
    YamlEntry,
    YamlList,
    YamlMapping,
    YamlNode,
    YamlScalar,
    entries_of,
)
from html2rdf.errors import InvalidValue
from html2rdf.language.includes import pipeline_parts
from html2rdf.language.keys import RESOURCE_ONLY_KEYS, SETTING_KEYS
from html2rdf.language.nodes import decode_pipeline, nodes_from_yaml
from html2rdf.language.reader import PipelineReader
from html2rdf.language.template_uses import recursive_templates

RulePath: TypeAlias = tuple[str | int, ...]
"""The keys and list indexes that lead to a rule, such as `("properties", "schema:name", 0)`.

A rule's path may use the keys of the rule's templates as if they were the rule's own. The empty
path stands for the top of the pipeline, which is the rule for the page itself.
"""

_KEYS_WITH_NAMED_RULES = ("properties", "let")
_SMALL_INTEGER = re.compile(r"0|-?[1-9]\d{0,2}")


class PipelineDocument:
    """A pipeline's YAML text, with methods that read its rules. A document never changes.

    The text must be a valid pipeline, or a pipeline that has no rules yet. `file` is its path,
    from which included files are found. Those give keys to rules, but have no addresses: other
    pipelines may share them, so they are never edited.
    """

    def __init__(self, source: str | SyntaxTree, file: str = "") -> None:
        self.file = file
        self.tree = SyntaxTree(source) if isinstance(source, str) else source
        self.text = self.tree.text

    def keys(self, path: RulePath) -> dict[str, Any]:
        """Return a rule's keys and values as plain data, including those of its templates."""
        entries = self.included_entries(path) | self.entries(path)
        return {key: _plain_data(entry.value) for key, entry in entries.items() if key != "use"}

    def included_entries(self, path: RulePath) -> dict[str, YamlEntry]:
        """Return the YAML entry for each key that a rule takes from a template of another file."""
        entries: dict[str, YamlEntry] = {}
        layer = self.tree.entries(self.layers(path)[-1])
        while "use" in layer:
            template = self.declared("templates")[str(_plain_data(layer["use"].value))]
            layer = entries_of(template.value) or {"select": template}
            entries = layer | entries
        return entries

    def declared(self, key: str) -> dict[str, YamlEntry]:
        """Return the entries under a top-level key, such as `prefixes`, with the included ones."""
        return {
            name: entry
            for tree in (*self._included_trees, self.tree)
            if key in tree.entries(())
            for name, entry in tree.entries((key,)).items()
        }

    def members(self, path: RulePath) -> list[RulePath]:
        """Return the paths of the rules under a key whose value is one rule or a list of rules."""
        node = self.tree.node(self.address(path))
        if isinstance(node, YamlList):
            return [(*path, index) for index in range(len(node.written))]
        return [path]

    def names(self, path: RulePath, key: str) -> list[str]:
        """Return a rule's predicates, if `key` is "properties", or its variables, if it is "let".

        Those of the templates that the rule uses are included.
        """
        layers = reversed(self.layers(path))
        return list(dict.fromkeys(name for layer in layers for name in self.names_in(layer, key)))

    def included_properties(self, path: RulePath) -> dict[str, Any]:
        """Return, as plain data, the `properties` that a rule takes from another file."""
        entry = self.included_entries(path).get("properties")
        return _plain_data(entry.value) if entry and entries_of(entry.value) else {}

    def makes_resources(self, path: RulePath) -> bool:
        """Return whether the rule at `path` makes resources, and not values."""
        return not RESOURCE_ONLY_KEYS.keys().isdisjoint(self.keys(path))

    def line(self, path: RulePath) -> int:
        """Return the number of the line on which a rule starts, or on which its name is written."""
        entry = self.tree.entry(self.address(path))
        is_named = len(path) > 1 and path[-2] in _KEYS_WITH_NAMED_RULES
        return entry.key.line if is_named and entry.key else entry.value.resolved.line

    def offset(self, path: RulePath) -> int:
        """Return where a rule starts in the text. Two paths to the same rule have equal offsets."""
        return self.tree.entry(self.address(path)).value.resolved.start

    def resource_rules_named(self, names: Sequence[str]) -> list[RulePath]:
        """Return the paths of the resource rules that a chain of nested predicates leads to.

        `names` is that chain, as in `Action.rule`. A predicate may have a list of rules, so there
        may be several results. They are in the same order as their actions in the compiled
        pipeline.
        """
        rules = self._resource_rules_below([[()]], names)
        # The names of a rule inside a recursive template start with the template's name.
        if len(names) > 1 and names[0] in self._recursive_templates:
            rules += self._resource_rules_below([[("templates", names[0])]], names[1:])
        return rules

    def value_rules_named(self, names: Sequence[str]) -> list[RulePath]:
        """Return the paths of the value rules that a chain of nested predicates leads to."""
        *outer, name = names
        owners: list[RulePath] = self.resource_rules_named(outer) if outer else [()]
        if len(outer) == 1 and outer[0] in self._recursive_templates:
            owners.append(("templates", outer[0]))
        rules: list[RulePath] = []
        for owner in owners:
            own, *templates = self.layers(owner)
            layers = [own, *(each for each in templates if not self.is_recursive_template(each))]
            if any(name in self.names_in(layer, "properties") for layer in layers):
                rules += self.members((*owner, "properties", name))
        return [rule for rule in rules if not self.makes_resources(rule)]

    def address(self, path: RulePath) -> Address:
        """Return the YAML keys and indexes that lead to the place where a rule is written.

        The result differs from `path` if the rule is inherited from a template.
        """
        address: Address = ()
        steps = iter(path)
        for step in steps:
            if isinstance(step, int):
                address = (*address, step)
            elif step == "templates":
                address = (step, next(steps))
            elif step in _KEYS_WITH_NAMED_RULES:
                name, layers = next(steps), self._layers_at(address)
                holders = (layer for layer in layers if name in self.names_in(layer, step))
                address = (*next(holders), step, name)
            else:
                layers = self._layers_at(address)
                holders = (layer for layer in layers if step in self.tree.entries(layer))
                address = (*next(holders), step)
        return address

    def layers(self, path: RulePath) -> list[Address]:
        """Return the YAML address of a rule, then of the template that it uses, and so on."""
        return self._layers_at(self.address(path))

    def entries(self, path: RulePath) -> dict[str, YamlEntry]:
        """Return the YAML entry for each key of a rule, including the keys of its templates.

        A rule that is only a selector has one entry, under `select`.
        """
        entries: dict[str, YamlEntry] = {}
        for layer in reversed(self.layers(path)):
            if not layer or isinstance(self.tree.node(layer), YamlMapping):
                entries |= self.tree.entries(layer)
            else:
                entries["select"] = self.tree.entry(layer)._replace(key=None)
        return entries

    def names_in(self, layer: Address, key: str) -> list[str]:
        """Return the keys of the mapping under `key`, such as `properties`, in a rule or template.

        Keys that are inherited from another template are left out.
        """
        return list(self.tree.entries((*layer, key))) if key in self.tree.entries(layer) else []

    def is_recursive_template(self, layer: Address) -> bool:
        """Return whether an address is that of a template which uses itself in a nested rule."""
        is_template = len(layer) == 2 and layer[0] == "templates"
        return is_template and layer[1] in self._recursive_templates

    @cached_property
    def _recursive_templates(self) -> set[str]:
        if not self.names_in((), "templates"):
            return set()
        return recursive_templates(nodes_from_yaml(self.text, "", []).value["templates"].value)

    @cached_property
    def _included_trees(self) -> list[SyntaxTree]:
        if "include" not in self.tree.entries(()):
            return []
        entries = nodes_from_yaml(self.text, self.file, []).value
        parts = pipeline_parts(PipelineReader([]), entries, self.file)
        texts = [decode_pipeline(Path(part.file.path).read_bytes()) for part in parts if part.file]
        return [SyntaxTree(text.removeprefix("\ufeff")) for text in texts]

    def _layers_at(self, address: Address) -> list[Address]:
        layers = [address]
        while use := self.tree.entries(layers[-1]).get("use"):
            name = str(_plain_data(use.value))
            if name not in self.names_in((), "templates"):
                break
            layers.append(("templates", name))
        return layers

    def _resource_rules_below(
        self, owners: list[list[Address]], names: Sequence[str]
    ) -> list[RulePath]:
        """Return the resource rules that a chain of nested predicates, `names`, leads to.

        The chain starts at each rule in `owners`, which is given as a list of the YAML addresses of
        the rule and of its templates.
        """
        rules: list[RulePath] = []
        for name in names:
            rules = [rule for layers in owners for rule in self._resource_rules_in(layers, name)]
            owners = [
                [layer for layer in self.layers(rule) if not self.is_recursive_template(layer)]
                for rule in rules
            ]
        return rules

    def _resource_rules_in(self, layers: list[Address], name: str) -> Iterator[RulePath]:
        """Yield the resource rules that a rule and its templates have for the predicate `name`.

        A predicate in the rule hides the same predicate in a template. The name "resources" also
        yields the rules under that key, which add up over the templates.
        """
        for layer in layers:
            if name in self.names_in(layer, "properties"):
                yield from filter(self.makes_resources, self.members((*layer, "properties", name)))
                break
        if name == "resources":
            for layer in reversed(layers):
                if name in self.tree.entries(layer):
                    yield from self.members((*layer, name))


def has_rules(text: str) -> bool:
    """Return whether a pipeline's text has more than comments, settings, prefixes and empty keys.

    A text without rules is not a valid pipeline, but adding the first rule makes it valid. A text
    that is not valid YAML counts as having rules.
    """
    try:
        entries = SyntaxTree(text).entries(())
    except InvalidValue:
        return True
    for key, entry in entries.items():
        if key in ("prefixes", "include", "vocabularies", "static", *SETTING_KEYS):
            continue
        node = entry.value.resolved
        if isinstance(node, YamlScalar) and node.text:
            return True
        if isinstance(node, YamlCollection) and node.written:
            return True
    return False


def _plain_data(written: YamlNode) -> Any:
    """Return a node's value as dicts, lists, texts and small integers."""
    node = written.resolved
    if isinstance(node, YamlMapping):
        return {key: _plain_data(entry.value) for key, entry in node.entries.items()}
    if isinstance(node, YamlList):
        return [_plain_data(entry.value) for entry in node.written]
    assert isinstance(node, YamlScalar)
    # A bare number may be a column's position, whereas a number in quotes is a header's text.
    return int(node.text) if node.is_bare and _SMALL_INTEGER.fullmatch(node.text) else node.text
