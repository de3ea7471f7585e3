"""Lowering a value rule to a line of steps: find, pick, read, clean, type and check."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from html2rdf.dom.xpath import compile_xpath
from html2rdf.engine.definition import Key
from html2rdf.engine.model import Action
from html2rdf.errors import Position, did_you_mean, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.reader import Reader

_FINDERS = {
    "select": "Query",
    "xpath": "XPath",
    "label": "Label",
    "value": "Value",
    "template": "Template",
    "cell": "Cell",
}
_GIVE_TEXTS = ("value", "template", "cell", "position", "first_of")
_SWITCHES = ("position", "all", "count", "required", "single")


class Place(NamedTuple):
    """Where a rule stands."""

    path: tuple[str, ...] = ()
    below_each: bool = False
    using: tuple[str, ...] = ()
    """The templates that are being lowered around it."""

    def at(self, name: str) -> "Place":
        return self._replace(path=(*self.path, name))


class Rule:
    """One rule's keys, with those of its template, and the steps that they become."""

    def __init__(self, reader: Reader, templates: Mapping[str, Node], node: Node, place: Place):
        self.reader, self.templates = reader, templates
        self.position = node.position
        self.place = place
        self.keys: dict[str, Node] = {}
        self.layers: list[tuple[str, dict[str, Node]]] = []
        """Its own keys, then those of each template that it uses, by the template's name."""
        self._take_keys(node)
        for name in _SWITCHES:
            if name in self.keys and not self.value(name):
                del self.keys[name]

    def _take_keys(self, node: Node) -> None:
        name = ""
        while True:
            entries = node.value if isinstance(node.value, dict) else {"select": node}
            self.layers.append((name, entries))
            self.keys = entries | self.keys
            if "use" not in entries:
                return
            name = self.reader.value("use", _key("use"), entries["use"])
            if name in self.templates and all(name != used for used, _ in self.layers):
                node = self.templates[name]
                continue
            if name in self.templates:
                self.fault(f"the template {quoted(name)} uses itself outside `properties`", "use")
            elif name:
                remedy = did_you_mean(name, self.templates) or "; add it under `templates:`"
                self.fault(f"there is no template {quoted(name)}{remedy}", "use")
            return

    def restrict(self, allowed: Collection[str], what: str) -> None:
        self.keys = self.reader.mapping(Node(self.keys, self.position), what, allowed)

    def inner(self, node: Node, place: Place | None = None) -> "Rule":
        used = tuple(name for name, _ in self.layers if name)
        place = (place or self.place)._replace(using=self.place.using + used)
        return Rule(self.reader, self.templates, node, place)

    def fault(self, message: str, key: str = "") -> None:
        self.reader.fault(self._position_of(key), message)

    def value(self, name: str) -> Any:
        return self.reader.value(name, _key(name), self.keys[name])

    def step(
        self, type_name: str, given: Mapping[str, Any] | None = None, **sources: str
    ) -> Action:
        """An action whose keys, the arguments' names, take the values of this rule's keys."""
        nodes = {key: (name, self.keys[name]) for key, name in sources.items() if name in self.keys}
        position = self._position_of(next((name for name, _ in nodes.values()), ""))
        return self.reader.action(type_name, nodes, position, given=given, rule=self.place.path)

    def has(self, names: Collection[str]) -> list[str]:
        return [name for name in names if name in self.keys]

    def _position_of(self, key: str) -> Position:
        return self.keys[key].position if key in self.keys else self.position


def value_steps(rule: Rule) -> list[Action]:
    rule.restrict(keys.VALUE_RULE_KEYS, "a value rule")
    if "first_of" in rule.keys:
        steps = when_steps(rule) + _from_steps(rule) + _alternatives(rule) + pick_steps(rule)
        steps += _json_steps(rule) + [rule.step("Read")] * bool(rule.has(keys.READ_JSON))
    else:
        steps = when_steps(rule) + selection_steps(rule) + _read_steps(rule)
    steps += _clean_steps(rule)
    if rule.has(keys.TYPE):
        steps.append(rule.step("Convert", None, **{name: name for name in keys.TYPE}))
    elif not rule.has(keys.CLEAN) and (datatype := _own_datatype(rule)):
        steps.append(rule.step("Convert", {"as": datatype}))
    return steps + check_steps(rule)


def _own_datatype(rule: Rule) -> str:
    if "value" in rule.keys:
        return rule.keys["value"].datatype
    return "integer" if "position" in rule.keys else ""


def when_steps(rule: Rule) -> list[Action]:
    if "when" not in rule.keys:
        return []
    node = rule.keys["when"]
    entries = rule.reader.mapping(node, "`when`", ("url", "select"))
    nodes = {name: (name, entry) for name, entry in entries.items()}
    return [rule.reader.action("When", nodes, node.position, rule=rule.place.path)]


def selection_steps(rule: Rule) -> list[Action]:
    """Find and pick, and read JSON. With nothing to find, the JSON values are what is picked."""
    found, json = _find_steps(rule), _json_steps(rule)
    if json and rule.has(keys.READ_ELEMENTS):
        json.insert(0, rule.step("Read", None, **{name: name for name in keys.READ_ELEMENTS}))
    column_picks = "column" in rule.keys and not rule.has(("slice", "xpath"))
    picked = [] if column_picks else pick_steps(rule)
    steps = found + picked + json if found else json + picked
    return _from_steps(rule) + steps


def pick_steps(rule: Rule) -> list[Action]:
    return [rule.step("Pick", index="index", slice="slice")] if rule.has(keys.PICK) else []


def check_steps(rule: Rule) -> list[Action]:
    return [rule.step(name.title()) for name in rule.has(keys.CHECK)]


def _from_steps(rule: Rule) -> list[Action]:
    return [rule.step("Page")] if "from" in rule.keys and rule.value("from") else []


def _find_steps(rule: Rule) -> list[Action]:
    names = rule.has([name for name in keys.FIND if name != "from"])
    outer = [name for name in names if name in ("column", "label")]
    inner = [name for name in names if name not in outer]
    # `select` and `xpath` can look inside what `column` or `label` finds.
    if len(outer) > 1 or len(inner) > 1 or (outer and inner and inner[0] in _GIVE_TEXTS):
        rule.fault(f"a rule cannot have both `{names[0]}` and `{names[1]}`; keep one", names[1])
        return [rule.step("Page")]
    steps = []
    for name in outer + inner:
        if name == "column":
            index = "" if "xpath" in names else "index"
            steps.append(rule.step("Column", data=name, select="select", index=index))
        elif name == "position":
            steps.append(rule.step("Position"))
        elif name in _FINDERS and not (name == "select" and "column" in names):
            steps.append(rule.step(_FINDERS[name], data=name))
    if steps and steps[-1].type == "XPath" and rule.place.below_each and "from" not in rule.keys:
        expression = steps[-1].options["data"]
        if compile_xpath(expression).is_absolute:
            rule.fault(
                f"{quoted(expression)} searches the whole page for every resource; "
                "start it with .// to search within the resource, or add `from: page`",
                "xpath",
            )
    return steps


def _json_steps(rule: Rule) -> list[Action]:
    return [rule.step("JSON", data="json", variable="variable")] if rule.has(keys.READ_JSON) else []


def _read_steps(rule: Rule) -> list[Action]:
    if "apply_to_elements" in rule.keys:
        if len(reads := rule.has(keys.READ)) > 1:
            rule.fault(f"a rule cannot have both `{reads[0]}` and `apply_to_elements`; keep one")
        typed = not rule.has(keys.CLEAN | keys.TYPE)
        return [rule.step("Apply", {"elements": True, "typed": typed}, data="apply_to_elements")]
    if rule.has(keys.READ_JSON):
        return [rule.step("Read")]
    if rule.has(keys.READ_ELEMENTS):
        in_cell = rule.has(("column", "label")) and not rule.has(("text", "attribute", "html"))
        given = {"text": "visible"} if in_cell else None
        return [rule.step("Read", given, **{name: name for name in keys.READ_ELEMENTS})]
    # An image has no text, but it counts.
    if rule.has(_GIVE_TEXTS) or rule.has(keys.CLEAN)[:1] == ["count"]:
        return []
    in_cell = rule.has(("column", "label")) and "xpath" not in rule.keys
    return [rule.step("Read", {"text": "visible"} if in_cell else None)]


def _clean_steps(rule: Rule) -> list[Action]:
    has = rule.keys.__contains__
    for name, needs in (("all", ["match"]), ("part", ["split", "match"])):
        if has(name) and not rule.has(needs):
            rule.fault(f"`{name}` needs `{'` or `'.join(needs)}`", name)
    steps = [rule.step("Replace", data="replace")] if has("replace") else []
    if has("split"):
        steps.append(rule.step("Split", data="split", match="match", all="all", part="part"))
    elif has("match"):
        steps.append(rule.step("Match", data="match", all="all", part="part"))
    if has("truncate"):
        steps.append(rule.step("Truncate", data="truncate"))
    if has("map"):
        steps.append(rule.step("Map", data="map", default="default"))
    if has("then"):
        steps.append(rule.step("Value", data="then"))
    if has("join"):
        steps.append(rule.step("Join", data="join"))
    if has("count"):
        steps.append(rule.step("Count"))
    if has("default"):
        steps.append(rule.step("Default", data="default"))
    if has("apply"):
        steps.append(rule.step("Apply", {"typed": not rule.has(keys.TYPE)}, data="apply"))
    return steps


def alternatives_of(rule: Rule) -> list[Rule]:
    if clash := rule.has([name for name in keys.FIND if name not in ("first_of", "from")]):
        rule.fault(f"a rule cannot have both `first_of` and `{clash[0]}`; move it inside", clash[0])
    if any(name in rule.place.using for name, entries in rule.layers if "first_of" in entries):
        rule.fault("a template cannot be one of its own alternatives", "first_of")
        return []
    place = rule.place._replace(below_each=rule.place.below_each and "from" not in rule.keys)
    nodes = rule.reader.sequence(rule.keys["first_of"], "`first_of`")
    return [rule.inner(node, place) for node in nodes]


def _alternatives(rule: Rule) -> list[Action]:
    """The rule's own read keys, and its type keys if need be, serve each alternative."""
    alternatives = alternatives_of(rule)
    shared = {name: rule.keys.pop(name) for name in rule.has(keys.READ_ELEMENTS)}
    typed: dict[str, Node] = {}
    if any(alternative.has(keys.TYPE) for alternative in alternatives):
        if clean := [name for name in rule.has(keys.CLEAN) if name != "default"]:
            rule.fault(f"`{clean[0]}` needs texts, but an alternative has a type; move it inside")
        typed = {name: rule.keys.pop(name) for name in rule.has(keys.TYPE)}
        if "default" in rule.keys:
            default = rule.keys.pop("default")
            alternatives.append(rule.inner(Node({"value": default}, default.position)))
    chains = []
    for alternative in alternatives:
        if not alternative.has(keys.READ) and not alternative.has(_GIVE_TEXTS[:-1]):
            alternative.keys = shared | alternative.keys
        alternative.keys = typed | alternative.keys
        chains.append(value_steps(alternative))
    # All must give one kind, and a string is a typed value too.
    if typed or any(step.type == "Convert" for chain in chains for step in chain):
        for chain in chains:
            if not any(step.type == "Convert" or step.options.get("typed") for step in chain):
                chain.append(rule.step("Convert", {"as": "string"}))
    return [rule.step("FirstOf", {"alternatives": tuple(map(tuple, chains))})]


def _key(name: str) -> Key:
    key = keys.VALUE_RULE_KEYS[name]
    assert isinstance(key, Key)
    return key
