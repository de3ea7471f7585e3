"""Running one action, or a line of them, over a batch of items.

Python's calls cost more than the parser's work, so items travel in batches: two parallel lists, of
items and of their contexts, all from one page. An item that has become empty keeps its place, for
an action that wants empty items.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from typing import Any, TypeAlias

from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, BatchFunction, Function, Halted, Placed, each_item
from html2rdf.engine.model import Action
from html2rdf.engine.tallies import Tally
from html2rdf.errors import Misfit

BATCH_SIZE = 256
"""Large enough to share the cost of calls, and small enough to stay in the processor's cache."""

Receiver: TypeAlias = Callable[[list[Any], list[Context]], None]


def one_at_a_time(function: Function | Batched) -> Function:
    if isinstance(function, Batched):
        return lambda item, context: function.function([item], [context])[0]
    return function


def on_wanted_items(
    action: Action, function: Function | Batched, keep_empty: bool
) -> BatchFunction:
    wants_empty = keep_empty or action.operation.wants_empty
    item_by_item = each_item(one_at_a_time(function), action.label)
    on_all = function.function if isinstance(function, Batched) else item_by_item

    def run(items: Any, contexts: list[Context], all_wanted: bool = False) -> Any:
        if all_wanted or type(items) is TextColumn or all(items):
            try:
                return on_all(items, contexts)
            except Misfit:
                return item_by_item(items, contexts)
        wanted = [type(i) is not Halted for i in items] if wants_empty else list(map(bool, items))
        if True not in wanted:
            return items
        given = iter(run(list(compress(items, wanted)), list(compress(contexts, wanted)), True))
        return [next(given) if runs else item for item, runs in zip(items, wanted, strict=True)]

    return run


def in_line(functions: Sequence[BatchFunction]) -> BatchFunction:
    def line(items: list[Any], contexts: list[Context]) -> list[Any]:
        for function in functions:
            items = function(items, contexts)
        return items

    return line


def counting(
    searching: Sequence[BatchFunction], rest: Sequence[BatchFunction], tally: Tally
) -> BatchFunction:
    """A line that counts the items that pass each search with something, and the final values."""

    def line(items: Any, contexts: list[Context]) -> Any:
        tried = found = len(items) if all(items) else sum(map(bool, items))
        for function in searching:
            items = function(items, contexts)
            if type(items) is not TextColumn and not all(items):
                found = min(found, sum(map(bool, items)))
        for function in rest:
            items = function(items, contexts)
        tally.hits += found
        tally.misses += tried - found
        tally.values += len(items.texts) if type(items) is TextColumn else sum(map(len, items))
        return items

    return line


def counting_embedded(function: BatchFunction, tally: Tally) -> BatchFunction:
    def add_embedded(items: list[Any], contexts: list[Context]) -> list[Any]:
        before = contexts[0].size()
        items = function(items, contexts)
        added = contexts[0].size() - before
        tally.hits += added > 0
        tally.misses += added == 0 and any(items)
        tally.values += added
        return items

    return add_embedded


def entering(function: BatchFunction, send: Receiver | None) -> Receiver:
    """Send each item on in the context that the function gives for it."""

    def enter(items: list[Any], contexts: list[Context]) -> None:
        inner = function(items, contexts)
        if not all(inner):
            items, inner = list(compress(items, inner)), list(filter(None, inner))
        if send and inner:
            send(items, inner)

    return enter


def spreading(send: Receiver, batch_size: int, *, numbers: bool) -> Receiver:
    """Send each member of each item on as an item. With `numbers`, its context has its position."""

    def spread(items: Any, contexts: list[Context]) -> None:
        if type(items) is TextColumn:
            is_spread = not items.sizes
        else:
            is_spread = all(items) and max(map(len, items)) == 1
        if is_spread and not numbers and len(items) <= batch_size:
            send(items, contexts)
            return
        sizes, members = list(map(len, items)), chain.from_iterable(items)
        places = map(_places, items, contexts) if numbers else map(repeat, contexts, sizes)
        where = chain.from_iterable(places)
        while batch := [[member] for member in islice(members, batch_size)]:
            send(batch, list(islice(where, batch_size)))

    return spread


def _places(item: list[Any], outer: Context) -> Iterator[Context]:
    for at in range(len(item)):
        inner = outer.at(at + 1)
        if type(item) is Placed:
            inner.variables = {**outer.variables, **item.variables[at]}
        yield inner
