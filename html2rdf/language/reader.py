"""Reading mappings against their keys, and gathering every fault on the way."""

from collections.abc import Collection, Mapping
from typing import Any

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Operation
from html2rdf.engine.settings import Settings
from html2rdf.errors import Fault, InvalidValue, PipelineError, Position, did_you_mean, quoted
from html2rdf.language.nodes import Node
from html2rdf.language.shapes import read_value
from html2rdf.language.slips import advice_on_key
from html2rdf.operations import OPERATIONS

MOST_ACTIONS = 20_000
"""Templates that use others twice over can double the count at each level."""

WIRING_KEYS = {
    "name": Key(Shape.TEXT, "The items that it runs on: `webPage`, or an `output`.", required=True),
    "type": Key(Shape.TEXT, "What it does, in any letter case.", required=True),
    "output": Key(Shape.TEXT, "The name to send its items to."),
}
TYPE_NAMES = {name.lower(): name for name in OPERATIONS} | {"subject_class": "Class"}


class Reader:
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        self.warnings: list[Fault] = []
        self.settings = Settings()
        self._actions_made = 0

    def fault(self, position: Position, message: str) -> None:
        self.faults.append(Fault(position, message))

    def mapping(
        self, node: Node, what: str, keys: Collection[str] | None = None
    ) -> dict[str, Node]:
        """A mapping's entries, without those that are not among its `keys`."""
        if not isinstance(node.value, dict):
            hint = f"; its keys are {', '.join(keys)}" if keys else ""
            if node.is_bare and node.value and not keys:
                hint = "; write each key with a colon and a space after it"
            self.fault(node.position, f"{what} must be a mapping of keys to values{hint}")
            return {}
        if keys is None:
            return node.value
        for name, entry in node.value.items():
            if name not in keys:
                remedy = did_you_mean(name, keys) or f"; its keys are {', '.join(keys)}"
                if advice := advice_on_key(name, keys, has_value=entry.value is not None):
                    remedy = f"; {advice}"
                self.fault(entry.position, f"{what} has no key {quoted(name)}{remedy}")
        return {name: entry for name, entry in node.value.items() if name in keys}

    def sequence(self, node: Node, what: str) -> list[Node]:
        if isinstance(node.value, list) and node.value:
            return node.value
        self.fault(node.position, f"{what} must be a list, with at least one entry")
        return []

    def value(self, name: str, key: Key, node: Node) -> Any:
        """The value of a key, or None after a fault."""
        if key.shape is Shape.STEPS:
            return self._steps(node, f"`{name}`")
        if key.shape is Shape.ALTERNATIVES:
            return tuple(self._steps(n, "an alternative") for n in self.sequence(node, f"`{name}`"))
        try:
            return read_value(key, node, self.settings)
        except InvalidValue as misfit:
            self.fault(node.position, f"`{name}` {misfit}")
            return None

    def action(
        self,
        type_name: str,
        nodes: Mapping[str, tuple[str, Node]],
        position: Position,
        *,
        given: Mapping[str, Any] | None = None,
        rule: tuple[str, ...] = (),
    ) -> Action:
        """Make an action. `nodes` has, for each of its keys, the name it was written under."""
        self._actions_made += 1
        if self._actions_made > MOST_ACTIONS:
            raise PipelineError(
                [Fault(position, f"the pipeline has over {MOST_ACTIONS:,} actions")]
            )
        operation, faults_before = OPERATIONS[type_name], len(self.faults)
        keys = operation.keys
        options = {key: self.value(name, keys[key], node) for key, (name, node) in nodes.items()}
        options |= given or {}
        for name, key in keys.items():
            if key.required and name not in options:
                self.fault(position, f"{type_name} needs `{name}`. {key.summary}")
        if len(self.faults) == faults_before and (clash := operation.fault(options)):
            self.fault(position, f"{'the rule' if rule else type_name} {clash}")
        if len(self.faults) > faults_before:
            kept = {"data": options.get("data")} if "data" in keys else {}
            return Action(operation, kept, position, rule=rule, is_broken=True)
        return Action(operation, options, position, rule=rule)

    def written_action(self, node: Node, *, wired: bool = True) -> tuple[Action, str, str | None]:
        """An entry of `actions` with its name and output, or an entry of `steps`."""
        entries = self.mapping(node, "an action")
        wiring: dict[str, Any] = {}
        for name, key in WIRING_KEYS.items() if wired else [("type", WIRING_KEYS["type"])]:
            if name in entries and (key.required or entries[name].value):
                wiring[name] = self.value(name, key, entries[name])
            elif key.required and isinstance(node.value, dict):
                self.fault(node.position, f"an action needs `{name}`. {key.summary}")
        written = wiring.get("type")
        action = Action(Operation("?"), {}, node.position, is_broken=True)
        if type_name := TYPE_NAMES.get((written or "").lower()):
            keys = OPERATIONS[type_name].keys
            # LinkedPipes leaves `data` empty on the types that do not use it.
            is_needed = "data" in keys and keys["data"].required
            if "data" in entries and not entries["data"].value and not is_needed:
                node = node._replace(value={k: v for k, v in entries.items() if k != "data"})
            known = self.mapping(node, type_name, [*(WIRING_KEYS if wired else ["type"]), *keys])
            nodes = {name: (name, entry) for name, entry in known.items() if name in keys}
            action = self.action(type_name, nodes, node.position)
        elif written:
            remedy = did_you_mean(written, OPERATIONS) or f"; use {', '.join(OPERATIONS)}"
            self.fault(
                entries["type"].position, f"there is no action type {quoted(written)}{remedy}"
            )
        return action, wiring.get("name") or "", wiring.get("output")

    def _steps(self, node: Node, what: str) -> tuple[Action, ...]:
        return tuple(self.written_action(n, wired=False)[0] for n in self.sequence(node, what))
