"""Items, the data that travels between actions, and the handling of invalid values in them.

An item is a list of members of one kind, such as elements or texts. An empty item means "no value".
A plain `[]` says that nothing was found, so a `default` may fill it. A `HaltedItem` is empty too,
but skips every further action.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from html2rdf.engine.context import Context
from html2rdf.errors import InvalidValue, quoted


class Kind(Enum):
    """The type of the members of an item.

    An element is a DOM node. Every other member is a tuple like `texts.Text`: a value, its element,
    its raw text and its form.
    """

    ELEMENTS = "elements"
    JSON = "JSON values"
    TEXTS = "texts"
    TERMS = "typed values"


class HaltedItem(list[Any]):
    """An empty item that skips every further action, so that even a `default` does not fill it."""


REFUSED = HaltedItem()
"""The empty item that replaces an item whose values were invalid and have been reported."""
EXCLUDED = HaltedItem()
"""The empty item that replaces an item for which a condition, such as `when`, fails."""


class ItemWithVariables(list[Any]):
    """An item whose members will each go on as a separate item, with extra variables."""

    variables: list[dict[str, Any]]
    """The variables to add to the context of each member, in the order of the members."""


Item: TypeAlias = list[Any]
"""The unit of data that an action takes and returns: a list of members of one `Kind`."""
Function: TypeAlias = Callable[[Item, Context], Any]
"""The function that runs an action on one item and its context.

It may raise `InvalidValue`. The error is then reported as a problem, and the item is dropped.
"""
BatchFunction: TypeAlias = Callable[[list[Item], list[Context]], list[Any]]
"""The function that runs an action on a list of items and their contexts.

It returns one result for each item.
"""


class Batched(NamedTuple):
    """A wrapper that marks an action's function as taking a whole batch of items at once.

    The busiest actions use this for speed. If the function raises `InvalidValue`, the engine calls
    it again with one item at a time.
    """

    function: BatchFunction
    with_sheet: Callable[[Any, Any], Any] | None = None
    """An optional faster function, which creates a `Sheet` of resources or writes to one.

    It is tried first, on the whole batch. If it returns None, the ordinary function runs instead.
    """


def each_item(function: Function, rule: str) -> BatchFunction:
    """Turn a function of one item into a function of a batch.

    If the function raises `InvalidValue`, the error is reported under `rule` and that item is
    refused.
    """

    def run(items: list[Item], contexts: list[Context]) -> list[Any]:
        results = []
        for item, context in zip(items, contexts, strict=True):
            try:
                results.append(function(item, context))
            except InvalidValue as error:
                results.append(refuse(error, None, rule, context))
        return results

    return run


def each_member(change: Callable[[Any, Context], Iterable[Any]], rule: str) -> Batched:
    """Return a batch function that replaces each member of each item with the results of `change`.

    If `change` raises `InvalidValue`, the error is reported under `rule` and that member is left
    out.
    """

    def run(items: list[Item], contexts: list[Context]) -> list[Item]:
        results = []
        for item, context in zip(items, contexts, strict=True):
            changed: Item = []
            if_empty = changed  # It becomes REFUSED after an error, so that no default applies.
            for member in item:
                try:
                    changed += change(member, context)
                except InvalidValue as error:
                    text, _, raw, _ = member
                    if raw and text != raw and isinstance(text, str):
                        error = InvalidValue(f"gives {quoted(text)}, which {error}")
                    if_empty = refuse(error, raw, rule, context)
            results.append(changed or if_empty)
        return results

    return Batched(run)


def refuse(error: InvalidValue, raw: str | None, rule: str, context: Context) -> Item:
    """Report an invalid value as a problem of the page, and return the empty item `REFUSED`."""
    context.run.report(str(error), raw, rule)
    return REFUSED


def has_value(item: Item, kind: Kind) -> bool:
    """Return whether an item has a member that is not an empty text.

    Under the `keep_empty` setting, an item may hold nothing but empty texts.
    """
    return bool(item) and (kind is not Kind.TEXTS or bool(item[0][0]) or any(t[0] for t in item))


def element_of(item: Item, kind: Kind, context: Context) -> Any:
    """Return an item's first element, or the element that its first value was read from.

    For an empty item, this returns the root of the page.
    """
    if not item:
        return context.tree.root
    return item[0] if kind is Kind.ELEMENTS else item[0][1]
