"""Gates, which stop a pipeline whose actions form a cycle from running for ever.

A gate is a check on the cycle that lets each element through only once for each page. So every
cycle ends, and an element belongs only to the nearest resource that finds it. A gate also queues
its work instead of recursing, so the stack does not grow with the number of rounds.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from html2rdf.engine.chains import Receiver
from html2rdf.engine.context import Context
from html2rdf.engine.items import Item, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import PageError
from html2rdf.reachability import find_cycle, reachable

MOST_JSON_VALUES = 1_000_000
"""The most JSON values that may pass through a cycle of actions on one page.

JMESPath can build new objects for ever, so remembering the visited values does not end such a
cycle.
"""


class _GateState:
    """The state that all the gates on a pipeline's cycles share while they work on one page."""

    def __init__(self) -> None:
        self.visits: dict[Hashable, dict[Any, Any]] = defaultdict(dict)
        """The elements or JSON values that have passed, for each group of gates."""
        self.passed = Counter[tuple[object, int]]()
        """The number of items that each gate has let through under each resource."""
        self.queue: list[tuple[Callable[..., None], Item, Context]] | None = None
        """The work that inner gates leave for the outermost gate. None while no gate runs."""
        self.busy: set[Receiver] = set()
        """The receivers of texts that are running, and so must not be entered again."""


def place_gates(wiring: Wiring) -> dict[Action | str, Hashable]:
    """Choose where to put gates, so that every cycle of actions has at least one.

    A key of the result is an action (the gate follows it) or a name (the gate comes before the
    actions that read it). Gates with equal values share one set of visited elements.
    """
    gates = _gates_before_resources(wiring)
    # The cycles that remain go round without making a resource from a newly found element.
    while cycle := find_cycle(_edges_without_gates(wiring, gates)):
        name = _name_to_gate(cycle, wiring)
        gates[name] = name
    return gates


def _gates_before_resources(wiring: Wiring) -> dict[Action | str, Hashable]:
    """Put a gate after each action that finds the elements from which a cycle makes resources."""
    gates: dict[Action | str, Hashable] = {}
    edges = _edges_without_gates(wiring, {})
    while cycle := find_cycle(edges):
        ahead = reachable(cycle, lambda name: [a.output or "" for a in wiring.consumers[name]])
        behind = reachable(cycle, lambda name: [a.name for a in wiring.producers[name]])
        # Cycles that overlap are treated as one: a strongly connected component.
        component = [name for name in ahead if name in behind and name]
        gates |= dict.fromkeys(_finders_of_subjects(component, wiring), tuple(component))
        edges = {name: after for name, after in edges.items() if name not in component}
    return gates


def _edges_without_gates(
    wiring: Wiring, gates: dict[Action | str, Hashable]
) -> dict[str, list[str]]:
    """Map each name in a pipeline to the names that its items reach next without passing a gate."""
    return {
        name: [action.output or "" for action in actions if action not in gates]
        for name, actions in wiring.consumers.items()
        if name and name not in gates
    }


def _name_to_gate(cycle: list[str], wiring: Wiring) -> str:
    """Choose the name in a cycle at which to put a gate.

    The best name gets the members of a list one by one. The next best is an entry to the cycle.
    """
    after_spread = [name for name in cycle if any(map(_spreads, wiring.producers[name]))]
    entries = [name for name in cycle if any(a.name not in cycle for a in wiring.producers[name])]
    return (after_spread or entries or cycle)[0]


def _spreads(action: Action) -> bool:
    return action.operation.flow is Flow.SPREAD


def _finders_of_subjects(cycle: list[str], wiring: Wiring) -> list[Action]:
    """Return the actions that find the items from which resources are made in a cycle.

    Resources that are made on the way into the cycle count too.
    """

    def before(action: Action) -> list[Action]:
        return wiring.producers[action.name] if action.operation.keeps_item else []

    arriving = reachable([action for name in cycle for action in wiring.producers[name]], before)
    subjects = [action for action in arriving if action.operation.writes is Writes.RESOURCE]
    return [a for a in reachable(subjects, before) if not a.operation.keeps_item]


def gate(send: Receiver, kind: Kind, visits: Hashable, *, sets_positions: bool) -> Receiver:
    """Wrap a receiver on a cycle so that each element or JSON value reaches it only once per page.

    Gates with the same `visits` share their set of visited values. With `sets_positions`, each item
    that passes is numbered, and items that were stopped do not count.
    """
    if kind in (Kind.TEXTS, Kind.TERMS):
        return _once_at_a_time(send)

    def admit(item: Item, context: Context) -> None:
        tree, state = context.tree, context.run.state(_GateState)
        seen = state.visits[visits]
        unseen = []
        for member in item:
            if kind is Kind.ELEMENTS:
                key: Hashable = tree.original(member)
            else:
                key = _json_identity(member[0], seen)
            if key not in seen:
                seen[key] = member
                unseen.append(member)
        if unseen and sets_positions:
            counter = (admit, id(context.resource))
            state.passed[counter] += 1
            context = context.with_position(state.passed[counter])
        if unseen:
            send([unseen], [context])

    def enqueue(items: list[Any], contexts: list[Context]) -> None:
        state = contexts[0].run.state(_GateState)
        is_outermost = state.queue is None
        queue = state.queue = [] if state.queue is None else state.queue
        queue += [
            (admit, item, item_context)
            for item, item_context in zip(items, contexts, strict=True)
            if item
        ]
        if not is_outermost:
            return
        # Depth first, as recursion would be: the newest work runs before older work.
        stack: list[tuple[Callable[..., None], Item, Context]] = []
        while queue or stack:
            stack += reversed(queue)
            queue.clear()
            function, item, context = stack.pop()
            function(item, context)
        state.queue = None

    return enqueue


def _json_identity(value: object, seen: dict[Any, Any]) -> int:
    """Return the key by which a JSON value is recognised if it comes round a cycle again.

    Raises `PageError` if too many values have passed already.
    """
    if len(seen) > MOST_JSON_VALUES:
        raise PageError(
            f"a cycle passed {MOST_JSON_VALUES:,} JSON values; make each round go deeper"
        )
    # Equal scalars may be the same Python object, so each gets a new key instead of its `id`.
    return id(value) if isinstance(value, dict | list) else -len(seen) - 1


def _once_at_a_time(send: Receiver) -> Receiver:
    """Wrap a receiver so that it ignores items that come back to it while it is still running."""

    def guard(items: list[Any], contexts: list[Context]) -> None:
        busy = contexts[0].run.state(_GateState).busy
        if send not in busy:
            busy.add(send)
            send(items, contexts)
            busy.remove(send)

    return guard
