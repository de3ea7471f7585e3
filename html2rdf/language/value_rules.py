"""Lowering a value rule to a line of steps: find, pick, read, clean, type and check."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from html2rdf.dom.xpath import compile_xpath
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, Operation, Stage
from html2rdf.errors import Position, did_you_mean, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.reader import Reader
from html2rdf.operations import OPERATIONS

_SWITCHES = [
    name
    for name, key in keys.VALUE_RULE_KEYS.items()
    if isinstance(key, Key) and key.shape is Shape.BOOLEAN
]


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

    def lowered(self, operation: Operation, given: Mapping[str, Any] | None = None) -> Action:
        """An action with each of the operation's keys that this rule has."""
        return self.step(operation.name, given, **operation.rule_names)

    def has(self, names: Collection[str]) -> list[str]:
        return [name for name in names if name in self.keys]

    def _position_of(self, key: str) -> Position:
        return self.keys[key].position if key in self.keys else self.position


def value_steps(rule: Rule) -> list[Action]:
    rule.restrict(keys.VALUE_RULE_KEYS, "a value rule")
    if "first_of" in rule.keys:
        steps = when_steps(rule) + _from_steps(rule) + _alternatives(rule)
        steps += stage_steps(rule, Stage.PICK) + _json_steps(rule)
        steps += [rule.step("Read")] * bool(rule.has(keys.READ_JSON))
    else:
        steps = when_steps(rule) + selection_steps(rule) + _read_steps(rule)
    steps += stage_steps(rule, Stage.CLEAN) + stage_steps(rule, Stage.TYPE)
    if not rule.has(keys.CLEAN | keys.TYPE) and (datatype := _own_datatype(rule)):
        steps.append(rule.step("Convert", {"as": datatype}))
    return steps + stage_steps(rule, Stage.CHECK)


def stage_steps(rule: Rule, stage: Stage) -> list[Action]:
    """The steps that the rule's keys ask for. A key that none of them takes is a fault."""
    steps, operations = [], keys.operations_of(stage)
    asking = set(rule.has(keys.VALUE_RULE_STAGES[stage]))
    unused = asking.copy()
    for operation in operations:
        names = {operation.rule_key, *operation.rule_names.values()}
        if asking & ({operation.rule_key} if operation.rule_key else names):
            given = {"typed": not rule.has(keys.TYPE)} if "typed" in operation.keys else None
            steps.append(rule.lowered(operation, given))
            asking -= set(operation.absorbs)
            unused -= names
    for name in sorted(unused):
        owners = [each.rule_key for each in operations if name in each.rule_names]
        rule.fault(f"`{name}` needs `{'` or `'.join(owners)}`", name)
    return steps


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
        json.insert(0, rule.lowered(OPERATIONS["Read"]))
    column_picks = "column" in rule.keys and not rule.has(("slice", "xpath"))
    picked = [] if column_picks else stage_steps(rule, Stage.PICK)
    steps = found + picked + json if found else json + picked
    return _from_steps(rule) + steps


def _from_steps(rule: Rule) -> list[Action]:
    return [rule.step("Page")] if "from" in rule.keys and rule.value("from") else []


def _find_steps(rule: Rule) -> list[Action]:
    asked = [each for each in keys.operations_of(Stage.FIND) if each.rule_key in rule.keys]
    asked.sort(key=lambda operation: not operation.finds_cells)
    names = [operation.rule_key for operation in asked]
    # `select` and `xpath` can look inside what `column` or `label` finds.
    is_inside = len(asked) == 2 and asked[0].finds_cells and not asked[1].finds_cells
    if len(asked) > 1 and (not is_inside or names[1] in keys.FIND_TEXTS):
        rule.fault(f"a rule cannot have both `{names[0]}` and `{names[1]}`; keep one", names[1])
        return [rule.step("Page")]
    if names == ["column", "xpath"]:
        # `index` picks among what the XPath finds.
        steps = [rule.step("Column", data="column"), rule.lowered(asked[1])]
    else:
        steps = [rule.lowered(each) for each in asked if each.rule_key not in asked[0].absorbs]
    if (
        "xpath" in names
        and not steps[-1].is_broken
        and rule.place.below_each
        and "from" not in rule.keys
    ):
        expression = steps[-1].options["data"]
        if compile_xpath(expression).is_absolute:
            rule.fault(
                f"{quoted(expression)} searches the whole page for every resource; "
                "start it with .// to search within the resource, or add `from: page`",
                "xpath",
            )
    return steps


def _json_steps(rule: Rule) -> list[Action]:
    return [rule.lowered(OPERATIONS["JSON"])] if rule.has(keys.READ_JSON) else []


def _read_steps(rule: Rule) -> list[Action]:
    if "apply_to_elements" in rule.keys:
        if len(reads := rule.has(keys.READ)) > 1:
            rule.fault(f"a rule cannot have both `{reads[0]}` and `apply_to_elements`; keep one")
        typed = not rule.has(keys.CLEAN | keys.TYPE)
        return [rule.step("Apply", {"elements": True, "typed": typed}, data="apply_to_elements")]
    if rule.has(keys.READ_JSON):
        return [rule.step("Read")]
    has_read_keys = rule.has(keys.READ_ELEMENTS)
    cleaning = [each for each in keys.operations_of(Stage.CLEAN) if each.rule_key in rule.keys]
    # An image has no text, but it counts.
    takes_elements = cleaning and cleaning[0].takes is ANY_KIND
    if not has_read_keys and (rule.has(keys.FIND_TEXTS) or takes_elements):
        return []
    ways = ("text", "attribute", "html") if has_read_keys else ("xpath",)
    in_cell = rule.has(keys.FIND_CELLS) and not rule.has(ways)
    return [rule.lowered(OPERATIONS["Read"], {"text": "visible"} if in_cell else None)]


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
        if not alternative.has(keys.READ) and not alternative.has(keys.FIND_TEXTS):
            alternative.keys = shared | alternative.keys
        alternative.keys = typed | alternative.keys
        chains.append(value_steps(alternative))
    # All must give one kind, and a string is a typed value too.
    if typed or any(step.operation.stage is Stage.TYPE for chain in chains for step in chain):
        for chain in chains:
            if not any(s.operation.stage is Stage.TYPE or s.options.get("typed") for s in chain):
                chain.append(rule.step("Convert", {"as": "string"}))
    return [rule.step("FirstOf", {"alternatives": tuple(map(tuple, chains))})]


def _key(name: str) -> Key:
    key = keys.VALUE_RULE_KEYS[name]
    assert isinstance(key, Key)
    return key
