"""What travels between actions, and what becomes of a value that does not fit.

An item is a list, and "nothing" is an empty one. A plain `[]` found nothing, so a `default` may
fill it. A `Halted` one skips every further action.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from html2rdf.engine.context import Context
from html2rdf.errors import InvalidValue, quoted


class Kind(Enum):
    """What an item is a list of. All but elements are tuples shaped like `texts.Text`."""

    ELEMENTS = "elements"
    JSON = "JSON values"
    TEXTS = "texts"
    TERMS = "typed values"


class Halted(list[Any]):
    pass


REFUSED = Halted()
"""Its values were reported as problems."""
EXCLUDED = Halted()
"""A condition does not hold for it."""


class Placed(list[Any]):
    """A list to be spread, whose members each bring variables of their own."""

    variables: list[dict[str, Any]]


Item: TypeAlias = list[Any]
Function: TypeAlias = Callable[[Item, Context], Any]
"""What an action does to an item. It may raise `InvalidValue`, which refuses the item."""
BatchFunction: TypeAlias = Callable[[list[Item], list[Context]], list[Any]]
"""The same for a batch: a result for each of some items, given their contexts."""


class Batched(NamedTuple):
    """For the actions that run most often. If it raises, it is tried again item by item."""

    function: BatchFunction
    with_sheet: Callable[[Any, Any], Any] | None = None
    """Tried first, on the whole batch: makes a `Sheet` or writes to one. None if it cannot."""


def each_item(function: Function, rule: str) -> BatchFunction:
    def run(items: list[Item], contexts: list[Context]) -> list[Any]:
        results = []
        for item, context in zip(items, contexts, strict=True):
            try:
                results.append(function(item, context))
            except InvalidValue as misfit:
                results.append(refuse(misfit, None, rule, context))
        return results

    return run


def each_member(change: Callable[[Any, Context], Iterable[Any]], rule: str) -> Batched:
    """Put any number of members in the place of each. One that does not fit is left out."""

    def run(items: list[Item], contexts: list[Context]) -> list[Item]:
        results = []
        for item, context in zip(items, contexts, strict=True):
            changed: Item = []
            if_empty = changed
            for member in item:
                try:
                    changed += change(member, context)
                except InvalidValue as misfit:
                    text, _, raw, _ = member
                    if raw and text != raw and isinstance(text, str):
                        misfit = InvalidValue(f"gives {quoted(text)}, which {misfit}")
                    if_empty = refuse(misfit, raw, rule, context)
            results.append(changed or if_empty)
        return results

    return Batched(run)


def refuse(misfit: InvalidValue, raw: str | None, rule: str, context: Context) -> Item:
    context.run.report(str(misfit), raw, rule)
    return REFUSED


def has_value(item: Item, kind: Kind) -> bool:
    """Under `keep_empty`, a list may hold nothing but empty texts."""
    return bool(item) and (kind is not Kind.TEXTS or bool(item[0][0]) or any(t[0] for t in item))


def element_of(item: Item, kind: Kind, context: Context) -> Any:
    """The element that an item starts with or came from."""
    if not item:
        return context.tree.root
    return item[0] if kind is Kind.ELEMENTS else item[0][1]
