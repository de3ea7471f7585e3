"""Lowering nested rules to wired actions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from html2rdf.engine.model import START, Action, with_steps
from html2rdf.engine.operation import Stage
from html2rdf.language import keys
from html2rdf.language.member_rules import member_steps
from html2rdf.language.nodes import Node
from html2rdf.language.reader import Reader
from html2rdf.language.rule import Place, Rule
from html2rdf.language.shapes import BOOLEANS
from html2rdf.language.template_uses import recursive_templates
from html2rdf.language.value_rules import (
    value_steps,
    when_steps,
)
from html2rdf.operations.links import LINK_KEYS

_CONTENTS = {"properties", "resources"}

_Written = Mapping[str, tuple[str, Node]]
"""An action's keys, each with the name that it was written under."""


class Lowering:
    def __init__(self, reader: Reader, templates: Mapping[str, Node], names: Iterable[str]) -> None:
        self.reader = reader
        self.templates = templates
        self.actions: list[Action] = []
        self._taken = {START, *names}
        self._next_number: dict[str, int] = {}
        self._recursive = recursive_templates(templates)
        self._bodies: dict[str, str] = {}
        """The name at which each recursive template's properties wait."""

    def page(self, top: Node) -> str:
        """Lower the keys of the page's own resource. Gives the name that carries it."""
        entries = top.value
        page = Rule(self.reader, self.templates, top, Place())
        steps = when_steps(page) + self._variables(page)
        if "iri" in entries:
            steps.append(self._named(page, "Identify", {}))
        start = self._wire(START, steps + self._keys(page), "page")
        if "graph" in entries:
            step = page.step("Graph", data="graph")
            # If it can, it comes before `when`, so that a page that is left out empties its graph.
            self._wire(start if step.reads_variables else START, [step], ends=True)
        for step in self._classes(page, "root_class"):
            self._wire(start, [step], ends=True)
        if "source_info" in entries:
            self._source_info(page, start)
        self._contents([entries], page, start, Place())
        for node in _one_or_more(entries.get("embedded")):
            step = self.reader.action("Embedded", {"data": ("embedded", node)}, node.position)
            self._wire(start, [step], ends=True)
        for node in _one_or_more(entries.get("follow")):
            rule = page.inner(node, Place(("follow",)))
            self._wire(start, [*_link_steps(rule), rule.step("Follow")], "follow", ends=True)
        return start

    def _source_info(self, page: Rule, start: str) -> None:
        switch = BOOLEANS.get(str(page.keys["source_info"].value).lower())
        if switch is False:
            return
        if switch:
            output = page.step("Output", {"data": "dc:source"})
        else:
            output = page.step("Output", data="source_info")
        self._wire(start, [page.step("Source"), output], "source", ends=True)

    def _contents(
        self, layers: Sequence[Mapping[str, Node]], owner: Rule, source: str, place: Place
    ) -> None:
        """Lower the `properties` and `resources` of a rule and of its templates."""
        for predicate, node in self._merged(layers, "properties").items():
            name = {"data": ("properties", Node(predicate, node.position))}
            for member in _one_or_more(node):
                rule = owner.inner(member, place.at(predicate))
                if rule.has(keys.RESOURCE_ONLY_KEYS):
                    self._resource(rule, "Subject", name, source)
                else:
                    self._wire(source, self._value(rule, name), predicate, ends=True)
        for member in (node for layer in layers for node in _one_or_more(layer.get("resources"))):
            rule = owner.inner(member, place.at("resources"))
            if rule.keys.pop("list", None):
                rule.fault("`list` needs a predicate to hang from; move the rule to `properties`")
            self._resource(rule, "Resource", {}, source)

    def _merged(self, layers: Iterable[Mapping[str, Node]], key: str) -> dict[str, Node]:
        mappings = (self.reader.mapping(layer[key], f"`{key}`") for layer in layers if key in layer)
        return {name: node for mapping in mappings for name, node in mapping.items()}

    def _value(self, rule: Rule, name: _Written) -> list[Action]:
        steps = value_steps(rule, LINK_KEYS)
        kinds = [
            step.options.get("as", "").lower()
            for step in with_steps(tuple(steps))
            if step.operation.stage is Stage.TYPE
        ]
        may_be_iris = {"iri", ""} & set(kinds) or rule.has(("apply", "apply_to_elements"))
        if "inverse" in rule.keys and not may_be_iris:
            rule.fault(
                "`inverse` links back from IRIs, and a literal cannot; add `as: iri`", "inverse"
            )
            del rule.keys["inverse"]
        nodes = {**name, **_link_keys(rule)}
        return [*steps, self.reader.action("Output", nodes, rule.position, rule=rule.place.path)]

    def _resource(self, rule: Rule, type_name: str, name: _Written, source: str) -> None:
        for stray in rule.has(("select", "xpath")):
            rule.fault(f"a rule that makes resources finds them with `each`, not `{stray}`", stray)
            del rule.keys[stray]
        if "each" in rule.keys:
            for stray in rule.has(keys.EACH_KEYS):
                if stray not in keys.RESOURCE_RULE_KEYS:
                    example = f"each: {{select: …, {stray}: …}}"
                    rule.fault(f"`{stray}` goes under `each`, as in `{example}`", stray)
                    del rule.keys[stray]
        rule.restrict(keys.RESOURCE_RULE_KEYS, "a rule that makes resources")
        steps, place = when_steps(rule) + member_steps(rule), rule.place
        if rule.has(("each", "rows", "from")):
            repeats = bool(rule.has(("each", "rows")))
            rule.place = place = place._replace(below_each=repeats, in_cell="cells" in rule.keys)
        steps += self._variables(rule)
        steps.append(self._named(rule, type_name, {**name, **_link_keys(rule)}))
        steps += self._classes(rule, "class") + self._keys(rule)
        layers = [(n, layer) for n, layer in reversed(rule.layers) if layer.keys() & _CONTENTS]
        own = [layer for template, layer in layers if template not in self._recursive]
        shared = [(template, layer) for template, layer in layers if template in self._recursive]
        hint = place.path[-1]
        if len(shared) == 1 and not own:
            self._wire(source, steps, hint, last=self._body(*shared[0], rule))
            return
        resource = self._wire(source, steps, hint, ends=not layers)
        self._contents(own, rule, resource, place)
        for template, layer in shared:
            self._wire(resource, [rule.step("When")], last=self._body(template, layer, rule))

    def _body(self, template: str, layer: Mapping[str, Node], rule: Rule) -> str:
        """Every use of a recursive template leads into one copy of its contents."""
        if template not in self._bodies:
            self._bodies[template] = name = self._fresh(template)
            self._contents([layer], rule, name, Place((template,), below_each=True))
        return self._bodies[template]

    def _variables(self, rule: Rule) -> list[Action]:
        nodes = self._merged((layer for _, layer in reversed(rule.layers)), "let")
        return [
            self._with_steps(rule, "Let", "let", name, node, f"{{{name}}}")
            for name, node in nodes.items()
        ]

    def _keys(self, rule: Rule) -> list[Action]:
        nodes = self._merged((layer for _, layer in reversed(rule.layers)), "known_as")
        return [
            self._with_steps(rule, "KnownAs", "known_as", name, one, f"known_as {name}")
            for name, node in nodes.items()
            for one in _one_or_more(node)
        ]

    def _with_steps(
        self, rule: Rule, type_name: str, key: str, name: str, node: Node, title: str
    ) -> Action:
        """An action that gives a name to what a value rule finds."""
        inner = rule.inner(node, rule.place.at(title))
        written = {"data": (key, Node(name, node.position))}
        given = {"steps": tuple(value_steps(inner))}
        return self.reader.action(
            type_name, written, node.position, given=given, rule=inner.place.path
        )

    def _named(self, rule: Rule, type_name: str, nodes: _Written) -> Action:
        node, given = rule.keys.get("iri"), {}
        if node and isinstance(node.value, dict):
            given["steps"] = tuple(_link_steps(rule.inner(node)))
        elif node:
            nodes = {**nodes, "iri": ("iri", node)}
        path = rule.place.path or ("iri",)
        return self.reader.action(type_name, nodes, (node or rule).position, given=given, rule=path)

    def _classes(self, rule: Rule, key: str) -> list[Action]:
        return [
            self.reader.action("Class", {"data": (key, node)}, node.position, rule=rule.place.path)
            for node in _one_or_more(rule.keys.get(key))
        ]

    def _wire(
        self,
        source: str,
        steps: Sequence[Action],
        hint: str = "",
        *,
        ends: bool = False,
        last: str = "",
    ) -> str:
        """Send `source` through the steps. Gives the name that the last one sends to."""
        for number, step in enumerate(steps, 1):
            output = last if last and number == len(steps) else self._fresh(hint)
            has_output = not ends or number < len(steps)
            self.actions.append(replace(step, name=source, output=output if has_output else None))
            source = output
        return source

    def _fresh(self, hint: str) -> str:
        stem = re.split(r"[:/#]", hint.rstrip(">/#"))[-1] or "item"
        name = stem
        while name in self._taken:
            self._next_number[stem] = self._next_number.get(stem, 1) + 1
            name = f"{stem}.{self._next_number[stem]}"
        self._taken.add(name)
        return name


def _link_keys(rule: Rule) -> _Written:
    return {name: (name, rule.keys[name]) for name in rule.has(LINK_KEYS)}


def _link_steps(rule: Rule) -> list[Action]:
    """A value rule that gives links. A bare selector means the `href` of its matches."""
    if "as" not in rule.keys:
        rule.keys["as"] = Node("iri", rule.position)
    others = rule.keys.keys() - {"as", "when", "from", "index", "slice", "use", "missing"}
    if others == {"select"} and "::" not in str(rule.keys["select"].value):
        rule.keys["attribute"] = Node("href", rule.position)
    return value_steps(rule)


def _one_or_more(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return node.value if isinstance(node.value, list) else [node]
