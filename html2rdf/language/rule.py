"""The `Rule` class, which holds the keys of one pipeline rule while they become actions."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Operation
from html2rdf.errors import Position, did_you_mean, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.reader import PipelineReader

_BOOLEAN_KEYS = [
    name
    for name, key in keys.VALUE_RULE_KEYS.items()
    if isinstance(key, Key) and key.shape is Shape.BOOLEAN
]


class RulePlace(NamedTuple):
    """Describes where a rule is nested in the pipeline: the facts about the rules around it."""

    path: tuple[str, ...] = ()
    """The keys that lead from the top of the pipeline to the rule, for use in messages."""
    below_each: bool = False
    """Whether the rule runs once per match of an outer `each` or `rows`, and not once per page."""
    in_cell: bool = False
    """Whether the rule runs on a table cell. The hidden text of a cell is left out of values."""
    is_alternative: bool = False
    """Whether the rule is inside an entry of a `first_of` list."""
    outer_templates: tuple[str, ...] = ()
    """The names of the templates that the enclosing rules use."""

    def child(self, name: str) -> "RulePlace":
        """Return the place of a rule that is nested one level deeper, under the key `name`."""
        return self._replace(path=(*self.path, name))


class KeyLayer(NamedTuple):
    """The keys that a rule gets from one source: either the rule itself, or one template."""

    template: str
    """The name of the template that the keys come from, or "" for the rule's own keys."""
    entries: dict[str, Node]


class Rule:
    """One rule of a pipeline, such as `{select: .price, as: decimal}`, ready to become actions.

    A rule that is only a text means `{select: text}`. A rule with `use` also gets the keys of the
    named template.
    """

    def __init__(
        self, reader: PipelineReader, templates: Mapping[str, Node], node: Node, place: RulePlace
    ) -> None:
        self.reader, self.templates = reader, templates
        self.position = node.position
        self.place = place
        self.keys: dict[str, Node] = {}
        """All the keys of the rule. The rule's own keys override those from its templates."""
        self.layers: list[KeyLayer] = []
        """The rule's keys grouped by source: first its own, then those of each template it uses."""
        self._collect_keys(node)
        # `key: false` means the same as leaving the key out.
        for name in _BOOLEAN_KEYS:
            if name in self.keys and not self.read_value(name):
                del self.keys[name]

    def _collect_keys(self, node: Node) -> None:
        """Gather the keys of the rule, then follow `use` from template to template for more."""
        name = ""
        while True:
            entries = node.value if isinstance(node.value, dict) else {"select": node}
            self.layers.append(KeyLayer(name, entries))
            self.keys = entries | self.keys
            if "use" not in entries:
                return
            name = self.reader.read_value("use", _definition_of("use"), entries["use"])
            if name not in self.templates:
                if name:
                    remedy = did_you_mean(name, self.templates) or "; add it under `templates:`"
                    self.add_fault(f"there is no template {quoted(name)}{remedy}", "use")
                return
            if any(layer.template == name for layer in self.layers):
                message = f"the template {quoted(name)} uses itself outside `properties`"
                self.add_fault(message, "use")
                return
            node = self.templates[name]

    def has_any(self, names: Collection[str]) -> bool:
        """Return whether the rule has at least one of the named keys."""
        return any(name in self.keys for name in names)

    def keys_among(self, names: Collection[str]) -> list[str]:
        """Return each name in `names` that is a key of the rule, in the order of `names`."""
        return [name for name in names if name in self.keys]

    def restrict_keys(self, allowed: Collection[str], label: str) -> None:
        """Report and remove any key of the rule that is not allowed. `label` names the rule."""
        self.keys = self.reader.read_mapping(Node(self.keys, self.position), label, allowed)

    def nested_rule(self, node: Node, place: RulePlace | None = None) -> "Rule":
        """Return a `Rule` for a node that is written inside this rule."""
        used = tuple(layer.template for layer in self.layers if layer.template)
        place = (place or self.place)._replace(outer_templates=self.place.outer_templates + used)
        return Rule(self.reader, self.templates, node, place)

    def add_fault(self, message: str, key: str = "") -> None:
        """Record a mistake at the line of one of the rule's keys, or else at the rule's line."""
        self.reader.add_fault(self._position_of(key), message)

    def read_value(self, name: str) -> Any:
        """Return the checked value of one of the rule's keys, or None if the value is invalid."""
        return self.reader.read_value(name, _definition_of(name), self.keys[name])

    def make_step(
        self, type_name: str, given: Mapping[str, Any] | None = None, **rule_keys: str
    ) -> Action:
        """Create an action of the named type from some of this rule's keys.

        `make_step("XPath", data="xpath")` creates an XPath action whose `data` is the value of the
        rule's `xpath` key. `given` holds further keys for the action, with their final values.
        """
        written = {
            action_key: (rule_key, self.keys[rule_key])
            for action_key, rule_key in rule_keys.items()
            if rule_key in self.keys
        }
        first_key = next((rule_key for rule_key, _ in written.values()), "")
        return self.reader.make_action(
            type_name, written, self._position_of(first_key), given=given, rule=self.place.path
        )

    def step_for(self, operation: Operation, given: Mapping[str, Any] | None = None) -> Action:
        """Create an action of the given operation from all the rule's keys that belong to it."""
        return self.make_step(operation.name, given, **operation.rule_names)

    def _position_of(self, key: str) -> Position:
        return self.keys[key].position if key in self.keys else self.position


def _definition_of(name: str) -> Key:
    key = keys.VALUE_RULE_KEYS[name]
    assert isinstance(key, Key)
    return key
