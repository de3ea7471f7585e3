"""Running an action only once for many rows that have reached the same item.

With `from: page` or `xpath: ..`, every row of a list reads the same large element. Doing that work
again for each row would take quadratic time.
"""

from collections.abc import Callable, Sequence
from itertools import chain, dropwhile
from operator import eq, is_
from typing import Any

from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.items import BatchFunction, Item, Kind
from html2rdf.engine.model import Action, nested_steps, with_steps
from html2rdf.engine.operation import Flow
from html2rdf.engine.wiring import Wiring
from html2rdf.reachability import reachable


def actions_with_repeated_items(actions: Sequence[Action], wiring: Wiring) -> set[Action]:
    """Return the actions that may get or give the same item for many rows of one page."""
    after_lists = chain.from_iterable(
        wiring.after(action) for action in actions if action.operation.flow is Flow.SPREAD
    )
    in_rows = list(reachable(after_lists, wiring.after))
    found = list(reachable(filter(_leaves_item, in_rows), wiring.after))
    # A condition on the members of a list runs its steps for each row too.
    in_rows += [action for action in with_steps(tuple(actions)) if action.options.get("members")]
    for steps in chain.from_iterable(map(nested_steps, with_steps(tuple(in_rows)))):
        found += dropwhile(lambda step: not _leaves_item(step), steps)
    return set(with_steps(tuple(found)))


def sharing_results(
    function: BatchFunction, action: Action, kind: Kind, wiring: Wiring
) -> BatchFunction:
    """Wrap the function of an action that may get repeated items, so that it repeats no work."""
    if _is_pure(action):
        function = _once_for_each_item(function, kind)
    elif "alternatives" not in action.options:
        return function
    return function if all(map(_is_pure, wiring.after(action))) else _copying_results(function)


def _leaves_item(action: Action) -> bool:
    if "alternatives" in action.options:
        return any(map(_leaves_item, chain.from_iterable(nested_steps(action))))
    return action.operation.leaves_item(action.options)


def _is_pure(action: Action) -> bool:
    return all(step.operation.is_pure(step.options) for step in with_steps((action,)))


def _once_for_each_item(function: BatchFunction, kind: Kind) -> BatchFunction:
    """Wrap a batch function, so that an item gets the result of an equal item just before it."""
    # Values are compared by identity: a text may be long, and JSON's 1 would equal its `true`.
    is_same = eq if kind is Kind.ELEMENTS else is_

    def run(items: Any, contexts: list[Context]) -> Any:
        if _has_no_repeats(items, is_same):
            return function(items, contexts)
        # An entry is a list of an item and its result. Each page remembers its latest entry.
        entries, new_entries, new_contexts = [], [], []
        for item, context in zip(items, contexts, strict=True):
            entry = context.tree.memo.get(run) if item else None
            if entry is None or not (entry[0] is item or is_same(entry[0], item)):
                entry = [item, None]
                new_entries.append(entry)
                new_contexts.append(context)
                if item:
                    context.tree.memo[run] = entry
            entries.append(entry)
        if new_entries:
            results = function([item for item, _ in new_entries], new_contexts)
            for entry, result in zip(new_entries, results, strict=True):
                entry[1] = result
        return [result for _, result in entries]

    return run


def _has_no_repeats(items: Any, is_same: Callable[[Item, Item], bool]) -> bool:
    """Return whether a batch shows that its rows differ. A batch of one row cannot show that."""
    if type(items) is TextColumn:
        return True
    filled = list(filter(None, items))
    return len(filled) > 1 and not any(map(is_same, filled, filled[1:]))


def _copying_results(function: BatchFunction) -> BatchFunction:
    """Wrap a batch function, so that each row gets a list of its own.

    An `rdf:List` and `single` tell one row from another by the identity of its item.
    """

    def run(items: list[Item], contexts: list[Context]) -> Any:
        results: Any = function(items, contexts)
        if type(results) is TextColumn:
            return results
        return [item.copy() if type(item) is list else item for item in results]

    return run
