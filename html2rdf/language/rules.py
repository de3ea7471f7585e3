"""Lowering nested rules to wired actions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from html2rdf.engine.graphs import reachable
from html2rdf.engine.model import START, Action
from html2rdf.engine.operation import Stage
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.reader import Reader
from html2rdf.language.shapes import BOOLEANS
from html2rdf.language.value_rules import (
    Place,
    Rule,
    alternatives_of,
    selection_steps,
    stage_steps,
    value_steps,
    when_steps,
)


class Lowering:
    def __init__(self, reader: Reader, templates: Mapping[str, Node], names: Iterable[str]) -> None:
        self.reader = reader
        self.templates = templates
        self.actions: list[Action] = []
        self._taken = {START, *names}
        self._next_number: dict[str, int] = {}
        self._recursive = _recursive_templates(templates)
        self._bodies: dict[str, str] = {}
        """The name at which each recursive template's properties wait."""

    def page(self, top: Node) -> str:
        """Lower the keys of the page's own resource. Gives the name that carries it."""
        entries = top.value
        page = Rule(self.reader, self.templates, top, Place())
        steps = when_steps(page) + self._variables(page)
        if "iri" in entries:
            steps.append(self._named(page, "Identify", {}))
        start = self._wire(START, steps, "page")
        if "graph" in entries:
            step = page.step("Graph", data="graph")
            # If it can, it comes before `when`, so that a page that is left out empties its graph.
            self._wire(start if step.reads_variables else START, [step], ends=True)
        for step in self._classes(page, "root_class"):
            self._wire(start, [step], ends=True)
        if "source_info" in entries:
            self._source_info(page, start)
        if "properties" in entries:
            self._properties(entries["properties"].value, page, start, Place())
            self.reader.mapping(entries["properties"], "`properties`")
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

    def _properties(self, entries: object, owner: Rule, source: str, place: Place) -> None:
        for predicate, node in entries.items() if isinstance(entries, dict) else ():
            name = {"data": ("properties", Node(predicate, node.position))}
            for member in _one_or_more(node):
                rule = owner.inner(member, place.at(predicate))
                if rule.has(keys.RESOURCE_ONLY_KEYS):
                    self._resource(rule, name, source)
                else:
                    output = self.reader.action(
                        "Output", name, member.position, rule=rule.place.path
                    )
                    self._wire(source, [*value_steps(rule), output], predicate, ends=True)

    def _resource(self, rule: Rule, name: Mapping[str, tuple[str, Node]], source: str) -> None:
        for stray in rule.has(("select", "xpath")):
            rule.fault(f"a rule that makes resources finds them with `each`, not `{stray}`", stray)
            del rule.keys[stray]
        rule.restrict(keys.RESOURCE_RULE_KEYS, "a rule that makes resources")
        steps = when_steps(rule) + self._members(rule)
        repeats = bool(rule.has(("each", "rows")))
        below_each = repeats or (rule.place.below_each and "from" not in rule.keys)
        rule.place = place = rule.place._replace(below_each=below_each)
        steps += self._variables(rule)
        steps.append(self._named(rule, "Subject", name))
        steps += self._classes(rule, "class")
        own: dict[str, Node] = {}
        shared: list[tuple[str, Node]] = []
        for template, entries in reversed(rule.layers):
            if "properties" not in entries:
                continue
            found = self.reader.mapping(entries["properties"], "`properties`")
            if template in self._recursive:
                shared.append((template, entries["properties"]))
            else:
                own |= found
        hint = place.path[-1]
        if len(shared) == 1 and not own:
            self._wire(source, steps, hint, last=self._body(*shared[0], rule))
            return
        resource = self._wire(source, steps, hint, ends=not own and not shared)
        self._properties(own, rule, resource, place)
        for template, node in shared:
            self._wire(resource, [rule.step("When")], last=self._body(template, node, rule))

    def _body(self, template: str, properties: Node, rule: Rule) -> str:
        """Every use of a recursive template leads into one copy of its properties."""
        if template not in self._bodies:
            self._bodies[template] = name = self._fresh(template)
            self._properties(properties.value, rule, name, Place((template,), below_each=True))
        return self._bodies[template]

    def _members(self, rule: Rule) -> list[Action]:
        """The steps that give one item for each resource."""
        ways = rule.has(("each", "rows"))
        if len(ways) > 1:
            rule.fault("a rule cannot have both `each` and `rows`; nest one in the other", "rows")
        for name in rule.has(
            ["until"] * ("each" not in ways) + [*keys.PICK, *keys.CHECK] * (not ways)
        ):
            rule.fault(f"`{name}` needs `each`", name)
        if not ways:
            return selection_steps(rule)
        finder = rule.inner(rule.keys[ways[0]])
        if "from" in rule.keys:
            finder.keys["from"] = rule.keys["from"]
        steps = _each_steps(finder, skips_own=ways[0] == "each" and rule.place.below_each)
        if ways[0] == "rows":
            steps.append(finder.step("Rows"))
        steps += stage_steps(rule, Stage.PICK)
        if "until" in rule.keys:
            steps.append(rule.step("Until", data="until"))
        return [*steps, *stage_steps(rule, Stage.CHECK), rule.step("Unlist")]

    def _variables(self, rule: Rule) -> list[Action]:
        nodes: dict[str, Node] = {}
        for _, entries in reversed(rule.layers):
            nodes |= self.reader.mapping(entries["let"], "`let`") if "let" in entries else {}
        lets = []
        for name, node in nodes.items():
            inner = rule.inner(node, rule.place.at(f"{{{name}}}"))
            written = {"data": ("let", Node(name, node.position))}
            given = {"steps": tuple(value_steps(inner))}
            path = inner.place.path
            lets.append(self.reader.action("Let", written, node.position, given=given, rule=path))
        return lets

    def _named(self, rule: Rule, type_name: str, nodes: Mapping[str, tuple[str, Node]]) -> Action:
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


def _each_steps(rule: Rule, *, skips_own: bool) -> list[Action]:
    rule.restrict(keys.EACH_KEYS, "`each`")
    if "first_of" in rule.keys:
        chains = [tuple(_each_steps(other, skips_own=skips_own)) for other in alternatives_of(rule)]
        first_of = rule.step("FirstOf", {"alternatives": tuple(chains)})
        picks = stage_steps(rule, Stage.PICK)
        return [rule.step("Page")] * ("from" in rule.keys) + [first_of, *picks]
    if "attribute" in rule.keys and not rule.has(keys.READ_JSON):
        rule.fault("under `each`, `attribute` needs `json`", "attribute")
    steps = selection_steps(rule)
    if not steps:
        rule.fault("`each` needs something to find, such as `select`")
    found = [at for at, s in enumerate(steps) if s.operation.rule_key in ("select", "xpath")]
    if skips_own and found and not rule.has(keys.READ_JSON):
        steps.insert(found[-1] + 1, rule.step("Others"))
    return steps


def _link_steps(rule: Rule) -> list[Action]:
    """A value rule that gives links. A bare selector means the `href` of its matches."""
    if "as" not in rule.keys:
        rule.keys["as"] = Node("iri", rule.position)
    if rule.keys.keys() - {"when", "from", "index", "slice", "use"} == {
        "select",
        "as",
    } and "::" not in str(rule.keys["select"].value):
        rule.keys["attribute"] = Node("href", rule.position)
    return value_steps(rule)


def _one_or_more(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return node.value if isinstance(node.value, list) else [node]


def templates_used(node: Node) -> set[str]:
    used, pending = set(), [node]
    while pending:
        value = pending.pop().value
        if isinstance(value, dict):
            if "use" in value and isinstance(value["use"].value, str):
                used.add(value["use"].value)
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)
    return used


def _recursive_templates(templates: Mapping[str, Node]) -> set[str]:
    uses = {name: templates_used(node) & templates.keys() for name, node in templates.items()}
    return {name for name in templates if name in reachable(uses[name], uses.__getitem__)}
