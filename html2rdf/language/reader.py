"""Reads values and actions from a parsed pipeline, and collects every mistake that it meets."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Operation
from html2rdf.engine.settings import Settings
from html2rdf.errors import Fault, InvalidValue, PipelineError, Position, did_you_mean, quoted
from html2rdf.language.key_values import read_key_value
from html2rdf.language.nodes import Node
from html2rdf.language.yaml_mistakes import advice_on_unknown_key
from html2rdf.operations import OPERATIONS

_MAX_ACTIONS = 20_000
"""The most actions that a pipeline may have. Nested templates can double the count per level."""

WIRING_KEYS = {
    "name": Key(Shape.TEXT, "The items that it runs on: `webPage`, or an `output`.", required=True),
    "type": Key(Shape.TEXT, "What it does, in any letter case.", required=True),
    "output": Key(Shape.TEXT, "The name to send its items to."),
}
"""The keys that every entry of `actions` can have: its input (`name`), `type` and `output`."""
STEP_KEYS = {"type": WIRING_KEYS["type"]}
"""The keys that every entry of `steps` has. Steps run in order, so they name no input or output."""
TYPE_NAMES = {name.lower(): name for name in OPERATIONS} | {"subject_class": "Class"}
"""Maps each accepted spelling of an action's `type`, in lower case, to the operation's name."""

WrittenKeys: TypeAlias = Mapping[str, tuple[str, Node]]
"""Maps each key of an action to the key that the user wrote for it, and to the unread value.

The rule `select: h1` becomes a Query action with `{"data": ("select", node)}`. Error messages can
then say `select`.
"""


class PipelineReader:
    """Reads and checks the parts of a parsed pipeline.

    After a mistake, a method adds a `Fault` to `faults` and returns a placeholder instead of
    raising, so that the user sees all the mistakes at once.
    """

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        self.warnings: list[Fault] = []
        self.settings = Settings()
        self._action_count = 0

    def add_fault(self, position: Position, message: str) -> None:
        """Record a mistake at a position in the pipeline."""
        self.faults.append(Fault(position, message))

    def read_mapping(
        self, node: Node, label: str, keys: Collection[str] | None = None
    ) -> dict[str, Node]:
        """Return the entries of a node that must be a mapping. Messages call the node `label`.

        If `keys` is given, every other key is reported as a mistake and left out.
        """
        if not isinstance(node.value, dict):
            hint = ""
            if keys:
                hint = f"; its keys are {', '.join(keys)}"
            elif node.is_unquoted and node.value:
                hint = "; write each key with a colon and a space after it"
            self.add_fault(node.position, f"{label} must be a mapping of keys to values{hint}")
            return {}
        if keys is None:
            return node.value
        for name, entry in node.value.items():
            if name not in keys:
                remedy = did_you_mean(name, keys) or f"; its keys are {', '.join(keys)}"
                if advice := advice_on_unknown_key(name, keys, has_value=entry.value is not None):
                    remedy = f"; {advice}"
                self.add_fault(entry.position, f"{label} has no key {quoted(name)}{remedy}")
        return {name: entry for name, entry in node.value.items() if name in keys}

    def read_list(self, node: Node, label: str) -> list[Node]:
        """Return the items of a node that must be a non-empty list. Messages call it `label`."""
        if isinstance(node.value, list) and node.value:
            return node.value
        self.add_fault(node.position, f"{label} must be a list, with at least one entry")
        return []

    def read_value(self, name: str, key: Key, node: Node) -> Any:
        """Return the checked value of a pipeline key. Report a bad value and return None."""
        if key.shape is Shape.STEPS:
            return self._read_steps(node, f"`{name}`")
        if key.shape is Shape.ALTERNATIVES:
            alternatives = self.read_list(node, f"`{name}`")
            return tuple(self._read_steps(steps, "an alternative") for steps in alternatives)
        try:
            return read_key_value(key, node, self.settings)
        except InvalidValue as error:
            self.add_fault(node.position, f"`{name}` {error}")
            return None

    def make_action(
        self,
        type_name: str,
        written: WrittenKeys,
        position: Position,
        *,
        given: Mapping[str, Any] | None = None,
        rule: tuple[str, ...] | None = (),
    ) -> Action:
        """Create an action of the named type. If it has a mistake, it is marked `is_broken`.

        The values in `written` come from the user and are checked here. The values in `given` are
        used as they are. `rule` is the path of the rule that the action comes from: empty for a
        top-level key, and None for an action that the user wrote.
        """
        self._action_count += 1
        if self._action_count > _MAX_ACTIONS:
            message = f"the pipeline has over {_MAX_ACTIONS:,} steps"
            raise PipelineError([Fault(position, message)])
        operation = OPERATIONS[type_name]
        rule_key, subject, path = None, type_name, rule or ()
        if rule is not None:
            rule_key = next((name for name, _ in written.values()), operation.rule_key)
            subject = "the rule"
        faults_before = len(self.faults)
        options = {
            name: self.read_value(written_name, operation.keys[name], node)
            for name, (written_name, node) in written.items()
        }
        options |= given or {}
        for name, key in operation.keys.items():
            if key.required and name not in options:
                self.add_fault(position, f"{subject} needs `{name}`. {key.summary}")
        if len(self.faults) == faults_before and (conflict := operation.fault(options)):
            self.add_fault(position, f"{subject} {conflict}")
        if len(self.faults) > faults_before:
            # `data` may declare a variable or a lookup, whose uses must not be reported as well.
            kept = {"data": options.get("data")} if "data" in operation.keys else {}
            return Action(operation, kept, position, rule=path, is_broken=True, rule_key=rule_key)
        return Action(operation, options, position, rule=path, rule_key=rule_key)

    def read_action(self, node: Node, common_keys: Mapping[str, Key] = WIRING_KEYS) -> Action:
        """Read one entry of a pipeline's `actions` list, or of `steps` if given `STEP_KEYS`."""
        entries = self.read_mapping(node, "an action")
        common: dict[str, Any] = {}
        for name, key in common_keys.items():
            if name in entries and (key.required or entries[name].value):
                common[name] = self.read_value(name, key, entries[name])
            elif key.required and isinstance(node.value, dict):
                self.add_fault(node.position, f"an action needs `{name}`. {key.summary}")
        written_type = common.get("type") or ""
        if type_name := TYPE_NAMES.get(written_type.lower()):
            action = self._read_action_of_type(type_name, node, common_keys)
        else:
            if written_type:
                remedy = did_you_mean(written_type, OPERATIONS) or f"; use {', '.join(OPERATIONS)}"
                message = f"there is no action type {quoted(written_type)}{remedy}"
                self.add_fault(entries["type"].position, message)
            action = Action(Operation("?"), {}, node.position, is_broken=True)
        return replace(action, name=common.get("name") or "", output=common.get("output"))

    def _read_action_of_type(
        self, type_name: str, node: Node, common_keys: Collection[str]
    ) -> Action:
        """Create an action from the keys that belong to its type, and report any unknown key."""
        own_keys = OPERATIONS[type_name].keys
        entries = dict(node.value)
        # LinkedPipes leaves `data` empty on the types that do not use it.
        needs_data = "data" in own_keys and own_keys["data"].required
        if "data" in entries and not entries["data"].value and not needs_data:
            del entries["data"]
        known = self.read_mapping(
            node._replace(value=entries), type_name, [*common_keys, *own_keys]
        )
        written = {name: (name, entry) for name, entry in known.items() if name in own_keys}
        return self.make_action(type_name, written, node.position, rule=None)

    def _read_steps(self, node: Node, label: str) -> tuple[Action, ...]:
        return tuple(self.read_action(step, STEP_KEYS) for step in self.read_list(node, label))
