"""Running one action, or a line of them, over a batch of items.

Python's calls cost more than the parser's work, so items travel in batches: two parallel lists, of
items and of their contexts. An item that has become empty keeps its place, for an action that wants
empty items. Small pages share batches, but a page's own items are cut into batches as if it ran
alone, so that its result never depends on its neighbours.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from typing import Any, NamedTuple, TypeAlias

from html2rdf.engine.batches import Paged, Pages, TextColumn, page_by_page, pages_in
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, BatchFunction, Function, Halted, Placed, each_item
from html2rdf.engine.model import Action
from html2rdf.engine.sheets import Sheet, own_contexts
from html2rdf.engine.tallies import Tally
from html2rdf.errors import InvalidValue

BATCH_SIZE = 256
"""Large enough to share the cost of calls, and small enough to stay in the processor's cache."""

Receiver: TypeAlias = Callable[[list[Any], list[Context]], None]


class Line(NamedTuple):
    """Actions that follow one another with no branch, and where their items go."""

    searching: Sequence[BatchFunction]
    """Up to the last that searches."""
    rest: Sequence[BatchFunction]
    tally: Tally | None
    send: Receiver | None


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
            except InvalidValue:
                return item_by_item(items, contexts)
        wanted = [type(i) is not Halted for i in items] if wants_empty else list(map(bool, items))
        if True not in wanted:
            return items
        given = iter(run(list(compress(items, wanted)), list(compress(contexts, wanted)), True))
        return [next(given) if runs else item for item, runs in zip(items, wanted, strict=True)]

    if not (isinstance(function, Batched) and (with_sheet := function.with_sheet)):
        return run
    return lambda items, contexts: with_sheet(items, contexts) or run(items, own_contexts(contexts))


def in_line(functions: Sequence[BatchFunction]) -> BatchFunction:
    def line(items: list[Any], contexts: list[Context]) -> list[Any]:
        for function in functions:
            items = function(items, contexts)
        return items

    return line


def running(lines: list[Line]) -> Receiver:
    """Send each batch down each of some lines in turn."""

    def receive(items: Any, contexts: list[Context]) -> None:
        pages = None
        for searching, rest, tally, send in lines:
            current: Any = items
            partly_empty = []
            for function in searching:
                current = function(current, contexts)
                if type(current) is not TextColumn and not all(current):
                    partly_empty.append(current)
            for function in rest:
                current = function(current, contexts)
            if tally:
                pages = pages or pages_in(contexts)
                _count(tally.place, pages, items, partly_empty, current)
            if send:
                send(current, contexts)

    return receive


def _count(at: int, pages: Pages, items: Any, partly_empty: list[Any], last: Any) -> None:
    """For each page: the items that passed each search with something, and the final values."""
    is_whole = type(items) is TextColumn or all(items)
    sizes = last.sizes if type(last) is TextColumn else list(map(len, last))
    if is_whole and not partly_empty:
        for run, part in pages:
            run.counts[at] += (found := part.stop - part.start)
            run.counts[at + 2] += sum(sizes[part]) if sizes else found
        return
    for run, part in pages:
        tried = sum(map(bool, items[part]))
        found = min([tried, *(sum(map(bool, results[part])) for results in partly_empty)])
        run.counts[at] += found
        run.counts[at + 1] += tried - found
        run.counts[at + 2] += sum(sizes[part]) if sizes else part.stop - part.start


def counting_embedded(function: BatchFunction, tally: Tally) -> BatchFunction:
    def add_embedded(items: list[Any], contexts: list[Context]) -> list[Any]:
        before, counts = contexts[0].size(), contexts[0].run.counts
        items = function(items, contexts)
        added = contexts[0].size() - before
        counts[tally.place] += added > 0
        counts[tally.place + 1] += added == 0 and any(items)
        counts[tally.place + 2] += added
        return items

    return page_by_page(add_embedded)


def entering(function: BatchFunction, send: Receiver | None) -> Receiver:
    """Send each item on in the context that the function gives for it."""

    def enter(items: list[Any], contexts: list[Context]) -> None:
        inner = function(items, contexts)
        if not all(inner):
            items, inner = list(compress(items, inner)), list(filter(None, inner))
        if send and inner:
            send(items, inner)
        if type(inner) is Sheet:
            inner.close()

    return enter


def spreading(send: Receiver, batch_size: int, *, numbers: bool) -> Receiver:
    """Send each member of each item on as an item. With `numbers`, its context has its position."""

    def spread(items: Any, contexts: list[Context]) -> None:
        sizes = items.sizes if type(items) is TextColumn else list(map(len, items))
        is_spread = not numbers and (not sizes or sizes.count(1) == len(sizes))
        if is_spread and (len(items) <= batch_size or _longest_page(contexts) <= batch_size):
            send(items, contexts)
            return
        sizes, contexts = sizes or [1] * len(items), own_contexts(contexts)
        members = chain.from_iterable(items)
        places = map(_places, items, contexts) if numbers else map(repeat, contexts, sizes)
        where = chain.from_iterable(places)
        for pages in _batches(pages_in(contexts), sizes, batch_size):
            inner = Paged(islice(where, size := pages[-1][1].stop))
            inner.pages = pages
            send([[member] for member in islice(members, size)], inner)

    return spread


def _batches(pages: Pages, sizes: list[int], batch_size: int) -> Iterator[Pages]:
    """For the members of some items. A batch never has more than `batch_size` of one page."""
    batch: Pages = []
    for run, part in pages:
        left = sum(sizes[part])
        while left:
            start, size = batch[-1][1].stop if batch else 0, min(left, batch_size)
            batch.append((run, slice(start, start + size)))
            if (left := left - size) or start + size > 4 * BATCH_SIZE:
                yield batch
                batch = []
    if batch:
        yield batch


def _longest_page(contexts: list[Context]) -> int:
    return max(int(part.stop - part.start) for _, part in pages_in(contexts))


def _places(item: list[Any], outer: Context) -> Iterator[Context]:
    for at in range(len(item)):
        inner = outer.at(at + 1)
        if type(item) is Placed:
            inner.variables = {**outer.variables, **item.variables[at]}
        yield inner
