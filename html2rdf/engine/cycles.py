"""Gates, which make every cycle end and give each element to its nearest resource.

A gate lets an element through once for each page. It also queues the element's work, so that a
cycle of any length needs no deeper a stack than one round.
"""

from collections.abc import Hashable
from typing import Any

from html2rdf.dom.sections import original
from html2rdf.engine.context import Context
from html2rdf.engine.definition import ACTION_TYPES, Item, Kind
from html2rdf.engine.graphs import reachable, some_cycle
from html2rdf.engine.model import Action
from html2rdf.engine.stages import Step
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import PageError

MOST_JSON_VALUES = 1_000_000
"""JMESPath can build new objects for ever, so a cycle over JSON needs a bound."""

_QUEUE = "the work that gates have put off"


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
        unlisted = [n for n in cycle if any(a.type == "Unlist" for a in wiring.producers[n])]
        entered = [n for n in cycle if any(a.name not in cycle for a in wiring.producers[n])]
        name = (unlisted or entered or cycle)[0]
        gates[name] = name
    return gates


def _finders_of_subjects(members: list[str], wiring: Wiring) -> list[Action]:
    """The actions that find what a resource in the cycle, or on the way into it, is made from."""

    def before(action: Action) -> list[Action]:
        return wiring.producers[action.name] if ACTION_TYPES[action.type].keeps_item else []

    arriving = reachable([action for name in members for action in wiring.producers[name]], before)
    subjects = [action for action in arriving if action.type == "Subject"]
    return [a for a in reachable(subjects, before) if not ACTION_TYPES[a.type].keeps_item]


def gate(send: Step, kind: Kind, visits: Hashable, *, numbers: bool) -> Step:
    """With `numbers`, positions count only what passes."""
    if kind in (Kind.TEXTS, Kind.TERMS):
        return _once_at_a_time(send)

    def admit(item: Item, context: Context) -> None:
        tree = context.tree
        seen: dict[Any, Any] = tree.memo.setdefault((gate, visits), {})
        fresh = []
        for member in item:
            key = (
                original(member, tree) if kind is Kind.ELEMENTS else _json_identity(member[0], seen)
            )
            if key not in seen:
                seen[key] = member
                fresh.append(member)
        if fresh and numbers:
            counter = (admit, id(context.resource))
            tree.memo[counter] = tree.memo.get(counter, 0) + 1
            context = context.at(tree.memo[counter])
        if fresh:
            send([fresh], [context])

    def enqueue(items: list[Any], contexts: list[Context]) -> None:
        memo = contexts[0].tree.memo
        work = [(admit, item, c) for item, c in zip(items, contexts, strict=True) if item]
        if _QUEUE in memo:
            memo[_QUEUE] += work
            return
        queued = memo[_QUEUE] = []
        stack = work[::-1]
        while stack:
            step, item, context = stack.pop()
            step(item, context)
            stack += reversed(queued)
            queued.clear()
        del memo[_QUEUE]

    return enqueue


def _json_identity(value: object, seen: dict[Any, Any]) -> int:
    if len(seen) > MOST_JSON_VALUES:
        raise PageError(
            f"a cycle passed {MOST_JSON_VALUES:,} JSON values; make each round go deeper"
        )
    # Equal scalars may be one object, yet each is a value of its own.
    return id(value) if isinstance(value, dict | list) else -len(seen) - 1


def _once_at_a_time(send: Step) -> Step:
    def guard(items: list[Any], contexts: list[Context]) -> None:
        memo = contexts[0].tree.memo
        if guard not in memo:
            memo[guard] = None
            send(items, contexts)
            del memo[guard]

    return guard
