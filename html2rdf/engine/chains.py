"""Running one action, or a chain of consecutive actions, on a batch of items.

Python's function calls cost more than the parser's work, so items travel in batches. A batch is two
parallel lists: the items and their contexts. An item that has become empty keeps its place in the
batch, since a later action such as Default may want it.

Small pages share batches. But the items of one page are split into batches just as if the page ran
alone, so that a page's result never depends on the pages beside it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from typing import Any, NamedTuple, TypeAlias

from html2rdf.engine.batches import PagedContexts, PageSlices, TextColumn, page_by_page, pages_in
from html2rdf.engine.context import Context
from html2rdf.engine.items import (
    Batched,
    BatchFunction,
    Function,
    HaltedItem,
    ItemWithVariables,
    each_item,
)
from html2rdf.engine.match_counters import MatchCounter
from html2rdf.engine.model import Action
from html2rdf.engine.sheets import Sheet, row_contexts
from html2rdf.errors import InvalidValue

BATCH_SIZE = 256
"""The most items of one page in a batch.

It is large enough to spread the cost of calls, and small enough to stay in the processor's cache.
"""
_FULL_SHARED_BATCH = 4 * BATCH_SIZE
"""Once a batch has more items than this, the items of no further page are added to it."""

Receiver: TypeAlias = Callable[[list[Any], list[Context]], None]
"""A function that takes a batch of items and their contexts, and runs the next actions on it."""


class ActionChain(NamedTuple):
    """The functions of consecutive actions with no branch between them, ready to run on a batch."""

    searching: Sequence[BatchFunction]
    """The functions of a chain's actions, up to and including the last that searches the page.

    An item that becomes empty in one of these functions counts as a miss.
    """
    rest: Sequence[BatchFunction]
    """The functions of the actions that follow the last search in a chain."""
    counter: MatchCounter | None
    """The counter of the chain's hits and misses, or None if no action in the chain searches."""
    send: Receiver | None
    """The receiver of the chain's results, or None if no further action reads them."""


def as_item_function(function: Function | Batched) -> Function:
    """Return an action's function in the form that takes one item, even if it takes batches."""
    if isinstance(function, Batched):
        return lambda item, context: function.function([item], [context])[0]
    return function


def as_batch_function(
    action: Action, function: Function | Batched, keep_empty: bool
) -> BatchFunction:
    """Return an action's function in the form that takes a batch, and skips empty items.

    An empty item keeps its place in the batch. The action gets it only under `keep_empty` or if the
    operation wants empty items, and never gets a `HaltedItem`.
    """
    wants_empty = keep_empty or action.operation.wants_empty
    item_by_item = each_item(as_item_function(function), action.label)
    on_all = function.function if isinstance(function, Batched) else item_by_item

    def run(items: Any, contexts: list[Context], all_wanted: bool = False) -> Any:
        if all_wanted or type(items) is TextColumn or all(items):
            try:
                return on_all(items, contexts)
            except InvalidValue:
                return item_by_item(items, contexts)
        if wants_empty:
            wanted = [type(item) is not HaltedItem for item in items]
        else:
            wanted = list(map(bool, items))
        if True not in wanted:
            return items
        results = iter(run(list(compress(items, wanted)), list(compress(contexts, wanted)), True))
        # Put each result back in its item's place, between the items that were skipped.
        return [
            next(results) if is_wanted else item
            for item, is_wanted in zip(items, wanted, strict=True)
        ]

    if not (isinstance(function, Batched) and (with_sheet := function.with_sheet)):
        return run
    return lambda items, contexts: with_sheet(items, contexts) or run(items, row_contexts(contexts))


def compose(functions: Sequence[BatchFunction]) -> BatchFunction:
    """Combine batch functions into one function, which passes the items through each in turn."""

    def run_all(items: list[Any], contexts: list[Context]) -> list[Any]:
        for function in functions:
            items = function(items, contexts)
        return items

    return run_all


def chain_receiver(chains: list[ActionChain]) -> Receiver:
    """Return a receiver that runs each of the chains on every batch, and counts their matches."""

    def receive(items: Any, contexts: list[Context]) -> None:
        pages = None
        for searching, rest, counter, send in chains:
            current: Any = items
            partly_empty = []
            for function in searching:
                current = function(current, contexts)
                if type(current) is not TextColumn and not all(current):
                    partly_empty.append(current)
            for function in rest:
                current = function(current, contexts)
            if counter:
                pages = pages or pages_in(contexts)
                _count(counter.offset, pages, items, partly_empty, current)
            if send:
                send(current, contexts)

    return receive


def _count(offset: int, pages: PageSlices, items: Any, partly_empty: list[Any], last: Any) -> None:
    """Add the hits, misses and values of one batch to the match counts of each of its pages.

    `items` entered a chain of actions, and `last` came out. `partly_empty` holds the results of the
    searches that left some items empty. A hit is an item that no search left empty.
    """
    # The hits are at `offset` in a page's counts, the misses at + 1, and the values at + 2.
    has_no_empty_item = type(items) is TextColumn or all(items)
    sizes = last.sizes if type(last) is TextColumn else list(map(len, last))
    if has_no_empty_item and not partly_empty:
        for run, part in pages:
            found = part.stop - part.start
            run.counts[offset] += found
            run.counts[offset + 2] += sum(sizes[part]) if sizes else found
        return
    for run, part in pages:
        tried = sum(map(bool, items[part]))
        found = min([tried, *(sum(map(bool, results[part])) for results in partly_empty)])
        run.counts[offset] += found
        run.counts[offset + 1] += tried - found
        run.counts[offset + 2] += sum(sizes[part]) if sizes else part.stop - part.start


def with_embedded_count(function: BatchFunction, counter: MatchCounter) -> BatchFunction:
    """Wrap an action that reads embedded RDF, so that it counts the triples that it adds.

    A call that adds any triples is a hit, and a call that adds none is a miss.
    """
    hits, misses, values = counter.offset, counter.offset + 1, counter.offset + 2

    def add_embedded(items: list[Any], contexts: list[Context]) -> list[Any]:
        before, counts = contexts[0].size(), contexts[0].run.counts
        items = function(items, contexts)
        added = contexts[0].size() - before
        if added > 0:
            counts[hits] += 1
        elif added == 0 and any(items):
            counts[misses] += 1
        counts[values] += added
        return items

    return page_by_page(add_embedded)


def entering_receiver(function: BatchFunction, send: Receiver | None) -> Receiver:
    """Return a receiver that sends each item on with the new context that `function` returns.

    An item for which the function returns no context is dropped.
    """

    def enter(items: list[Any], contexts: list[Context]) -> None:
        inner = function(items, contexts)
        if not all(inner):
            items, inner = list(compress(items, inner)), list(filter(None, inner))
        if send and inner:
            send(items, inner)
        if type(inner) is Sheet:
            inner.close()

    return enter


def spreading_receiver(send: Receiver, batch_size: int, *, sets_positions: bool) -> Receiver:
    """Return a receiver that sends each member of each item on as a separate item.

    So `[[a, b], [c]]` becomes `[[a], [b], [c]]`. With `sets_positions`, the context of each new
    item holds the member's position in its list, from 1.
    """

    def spread(items: Any, contexts: list[Context]) -> None:
        sizes = items.sizes if type(items) is TextColumn else list(map(len, items))
        is_spread = not sets_positions and (not sizes or sizes.count(1) == len(sizes))
        if is_spread and (
            len(items) <= batch_size or _most_items_of_a_page(contexts) <= batch_size
        ):
            send(items, contexts)
            return
        sizes, contexts = sizes or [1] * len(items), row_contexts(contexts)
        members = chain.from_iterable(items)
        if sets_positions:
            member_contexts = chain.from_iterable(map(_member_contexts, items, contexts))
        else:
            member_contexts = chain.from_iterable(map(repeat, contexts, sizes))
        for pages in _plan_batches(pages_in(contexts), sizes, batch_size):
            size = pages[-1][1].stop
            inner = PagedContexts(islice(member_contexts, size))
            inner.pages = pages
            send([[member] for member in islice(members, size)], inner)

    return spread


def _plan_batches(pages: PageSlices, sizes: list[int], batch_size: int) -> Iterator[PageSlices]:
    """Divide the members of some items into batches, and yield the pages and slices of each batch.

    `sizes` is the number of members in each item. A batch has at most `batch_size` of one page.
    """
    batch: PageSlices = []
    for run, part in pages:
        remaining = sum(sizes[part])
        while remaining:
            start = batch[-1][1].stop if batch else 0
            size = min(remaining, batch_size)
            batch.append((run, slice(start, start + size)))
            remaining -= size
            if remaining or start + size > _FULL_SHARED_BATCH:
                yield batch
                batch = []
    if batch:
        yield batch


def _most_items_of_a_page(contexts: list[Context]) -> int:
    return max(int(part.stop - part.start) for _, part in pages_in(contexts))


def _member_contexts(item: list[Any], outer: Context) -> Iterator[Context]:
    """Yield a context for each member of an item, with the member's position and variables."""
    for index in range(len(item)):
        inner = outer.with_position(index + 1)
        if type(item) is ItemWithVariables:
            inner.variables = {**outer.variables, **item.variables[index]}
        yield inner
