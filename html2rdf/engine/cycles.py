"""Gates, which make every cycle end and give each element to its nearest resource.

A gate lets an element through once for each page. It also queues the element's work, so that a
cycle of any length needs no deeper a stack than one round.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.engine.graphs import reachable, some_cycle
from html2rdf.engine.items import Item, Kind
from html2rdf.engine.lines import Receiver
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import PageError

MOST_JSON_VALUES = 1_000_000
"""JMESPath can build new objects for ever, so a cycle over JSON needs a bound."""


class _Rounds:
    """What the gates know of one page."""

    def __init__(self) -> None:
        self.visits: dict[Hashable, dict[Any, Any]] = defaultdict(dict)
        self.passed = Counter[tuple[object, int]]()
        """How many items each gate has let through under each resource."""
        self.queue: list[tuple[Callable[..., None], Item, Context]] | None = None
        """The work that gates have put off, while the outermost one runs."""
        self.busy: set[Receiver] = set()


def place_gates(wiring: Wiring) -> dict[Action | str, Hashable]:
    """Where the gates stand (after an action, or at a name), and which set of visits each has."""
    gates: dict[Action | str, Hashable] = {}
    edges = {n: [a.output or "" for a in actions] for n, actions in wiring.consumers.items() if n}
    while cycle := some_cycle(edges):
        ahead = reachable(cycle, lambda name: [a.output or "" for a in wiring.consumers[name]])
        behind = reachable(cycle, lambda name: [a.name for a in wiring.producers[name]])
        members = [name for name in ahead if name in behind and name]
        gates |= dict.fromkeys(_finders_of_subjects(members, wiring), tuple(members))
        edges = {name: after for name, after in edges.items() if name not in members}
    # What is left goes round without making a resource of a newly found element.
    while cycle := some_cycle(
        {
            name: [a.output or "" for a in actions if a not in gates]
            for name, actions in wiring.consumers.items()
            if name and name not in gates
        }
    ):
        unlisted = [n for n in cycle if any(map(_spreads, wiring.producers[n]))]
        entered = [n for n in cycle if any(a.name not in cycle for a in wiring.producers[n])]
        name = (unlisted or entered or cycle)[0]
        gates[name] = name
    return gates


def _spreads(action: Action) -> bool:
    return action.operation.flow is Flow.SPREAD


def _finders_of_subjects(members: list[str], wiring: Wiring) -> list[Action]:
    """The actions that find what a resource in the cycle, or on the way into it, is made from."""

    def before(action: Action) -> list[Action]:
        return wiring.producers[action.name] if action.operation.keeps_item else []

    arriving = reachable([action for name in members for action in wiring.producers[name]], before)
    subjects = [action for action in arriving if action.operation.writes is Writes.RESOURCE]
    return [a for a in reachable(subjects, before) if not a.operation.keeps_item]


def gate(send: Receiver, kind: Kind, visits: Hashable, *, numbers: bool) -> Receiver:
    """With `numbers`, positions count only what passes."""
    if kind in (Kind.TEXTS, Kind.TERMS):
        return _once_at_a_time(send)

    def admit(item: Item, context: Context) -> None:
        tree, rounds = context.tree, context.run.state(_Rounds)
        seen = rounds.visits[visits]
        fresh = []
        for member in item:
            key = (
                tree.original(member) if kind is Kind.ELEMENTS else _json_identity(member[0], seen)
            )
            if key not in seen:
                seen[key] = member
                fresh.append(member)
        if fresh and numbers:
            counter = (admit, id(context.resource))
            rounds.passed[counter] += 1
            context = context.at(rounds.passed[counter])
        if fresh:
            send([fresh], [context])

    def enqueue(items: list[Any], contexts: list[Context]) -> None:
        rounds = contexts[0].run.state(_Rounds)
        is_outermost = rounds.queue is None
        queue = rounds.queue = [] if rounds.queue is None else rounds.queue
        queue += [(admit, item, c) for item, c in zip(items, contexts, strict=True) if item]
        if not is_outermost:
            return
        stack = queue[:0]
        while queue or stack:
            stack += reversed(queue)
            queue.clear()
            function, item, context = stack.pop()
            function(item, context)
        rounds.queue = None

    return enqueue


def _json_identity(value: object, seen: dict[Any, Any]) -> int:
    if len(seen) > MOST_JSON_VALUES:
        raise PageError(
            f"a cycle passed {MOST_JSON_VALUES:,} JSON values; make each round go deeper"
        )
    # Equal scalars may be one object, yet each is a value of its own.
    return id(value) if isinstance(value, dict | list) else -len(seen) - 1


def _once_at_a_time(send: Receiver) -> Receiver:
    def guard(items: list[Any], contexts: list[Context]) -> None:
        busy = contexts[0].run.state(_Rounds).busy
        if send not in busy:
            busy.add(send)
            send(items, contexts)
            busy.remove(send)

    return guard
