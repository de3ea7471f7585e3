"""Running one action, or a line of them, over a batch of items.

Python's calls cost more than the parser's work, so items travel in batches: two parallel lists, of
items and of their contexts, all from one page. An item that has become empty keeps its place, for
an action that handles empty items; one that was stopped is None.
"""

from collections.abc import Callable, Sequence
from itertools import chain, compress, islice, repeat
from typing import Any, TypeAlias

from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.definition import ACTION_TYPES, Batched, Flow, Function, OnEmpty, Stage
from html2rdf.engine.model import Action
from html2rdf.engine.tallies import Tally
from html2rdf.errors import Misfit

BATCH_SIZE = 256
"""Large enough to share the cost of calls, and small enough to stay in the processor's cache."""

Step: TypeAlias = Callable[[list[Any], list[Context]], None]


def one_at_a_time(function: Function | Batched) -> Function:
    if isinstance(function, Batched):
        return lambda item, context: function.stage([item], [context])[0]
    return function


def stage_of(action: Action, function: Function | Batched, *, keep_empty: bool) -> Stage:
    """The action on the items that it wants. A `Misfit` is reported, and stops its item."""
    definition, single = ACTION_TYPES[action.type], one_at_a_time(function)
    wants_empty = keep_empty or definition.on_empty is OnEmpty.HANDLE

    def item_by_item(items: list[Any], contexts: list[Context]) -> list[Any]:
        results = []
        for at, item in enumerate(items):
            try:
                results.append(single(item, contexts[at]))
            except Misfit as misfit:
                contexts[at].run.report(str(misfit), None, action.label)
                results.append(None)
        return results

    run = function.stage if isinstance(function, Batched) else item_by_item

    def stage(items: Any, contexts: list[Context], all_wanted: bool = False) -> Any:
        if all_wanted or type(items) is TextColumn or all(items):
            try:
                return run(items, contexts)
            except Misfit:
                return item_by_item(items, contexts)
        wanted = [item is not None for item in items] if wants_empty else list(map(bool, items))
        if True not in wanted:
            return items
        given = iter(stage(list(compress(items, wanted)), list(compress(contexts, wanted)), True))
        return [next(given) if runs else item for item, runs in zip(items, wanted, strict=True)]

    if definition.on_empty is OnEmpty.STOP and definition.flow is Flow.TRANSFORM:
        return lambda items, contexts: [result or None for result in stage(items, contexts)]
    return stage


def in_line(stages: Sequence[Stage]) -> Stage:
    def line(items: list[Any], contexts: list[Context]) -> list[Any]:
        for stage in stages:
            items = stage(items, contexts)
        return items

    return line


def counting(stages: Sequence[Stage], tally: Tally) -> Stage:
    """A line that counts the items that come out of every stage with something, and the rest."""

    def line(items: Any, contexts: list[Context]) -> Any:
        tried = found = len(items) if all(items) else sum(map(bool, items))
        for stage in stages:
            items = stage(items, contexts)
            if type(items) is not TextColumn and not all(items):
                found = min(found, sum(map(bool, items)))
        tally.hits += found
        tally.misses += tried - found
        return items

    return line


def entering(stage: Stage, send: Step | None) -> Step:
    """Send each item on in the context that the stage gives for it."""

    def enter(items: list[Any], contexts: list[Context]) -> None:
        inner = stage(items, contexts)
        if not all(inner):
            items, inner = list(compress(items, inner)), list(filter(None, inner))
        if send and inner:
            send(items, inner)

    return enter


def spreading(send: Step, batch_size: int, *, numbers: bool) -> Step:
    """Send each member of each item on as an item. With `numbers`, its context has its position."""

    def spread(items: Any, contexts: list[Context]) -> None:
        is_spread = type(items) is TextColumn or (all(items) and max(map(len, items)) == 1)
        if is_spread and not numbers and len(items) <= batch_size:
            send(items, contexts)
            return
        sizes = [len(item) if item else 0 for item in items]
        members = chain.from_iterable(filter(None, items))
        if numbers:
            places = (
                c.at(n + 1) for c, size in zip(contexts, sizes, strict=True) for n in range(size)
            )
        where = places if numbers else chain.from_iterable(map(repeat, contexts, sizes))
        while batch := [[member] for member in islice(members, batch_size)]:
            send(batch, list(islice(where, batch_size)))

    return spread
