"""One rule as written, with the keys of its templates, and the place where it stands."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Operation
from html2rdf.errors import Position, did_you_mean, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.reader import Reader

_SWITCHES = [
    name
    for name, key in keys.VALUE_RULE_KEYS.items()
    if isinstance(key, Key) and key.shape is Shape.BOOLEAN
]


class Place(NamedTuple):
    """Where a rule stands."""

    path: tuple[str, ...] = ()
    below_each: bool = False
    in_cell: bool = False
    """The current element is a table's cell, whose hidden text is no value."""
    is_alternative: bool = False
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


def _key(name: str) -> Key:
    key = keys.VALUE_RULE_KEYS[name]
    assert isinstance(key, Key)
    return key
