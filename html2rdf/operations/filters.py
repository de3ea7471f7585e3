"""The operations Where and Unless, which keep or drop an item by the values that it has."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, islice

from html2rdf.engine.context import Context
from html2rdf.engine.items import EXCLUDED, REFUSED, Batched, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action, nested_steps
from html2rdf.engine.operation import Flow, always, operation
from html2rdf.engine.setup import Setup
from html2rdf.terms import XSD, literal

_FALSE = literal("false", XSD + "boolean")
_ZERO = literal("0", XSD + "integer")


class LeftOut(dict[Action, bool]):
    """The Where and Unless actions that have left something out of one page.

    The value is true if the page said so: the condition found its element, and judged what that
    holds. It is false if the element is merely missing, as it would also be in an error page.
    """


_filter = partial(
    operation,
    keys={
        "steps": Key(
            Shape.STEPS,
            "The actions that look for a value, without `name` or `output`. Let may come first.",
            required=True,
        ),
        "members": Key(Shape.BOOLEAN, "Tests each member of the list by itself.", in_rules=False),
    },
    flow=Flow.FILTER,
    searches=True,
    keeps_item=True,
)


@_filter("Where", title="where", hint="its rule gives no value", is_pure=always)
def _where(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Lets the item go on only if the steps give a value for it."""
    return _filter_function(action, kind, setup, wants_value=True)


@_filter("Unless", title="unless", hint="its rule always gives a value", is_pure=always)
def _unless(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Lets the item go on only if the steps give no value for it."""
    return _filter_function(action, kind, setup, wants_value=False)


def _filter_function(action: Action, kind: Kind, setup: Setup, *, wants_value: bool) -> Batched:
    """Return a batch function that keeps what has a value, or what has none."""
    steps = list(action.options["steps"])
    lets = []
    while steps[0].operation.flow is Flow.ENTER:
        lets.append(setup.chain([steps.pop(0)], kind)[0])
    find, found_kind = setup.chain(steps[:1], kind)
    read, gives = setup.chain(steps[1:], found_kind)
    searches = steps[0].operation.searches
    non_values = {"", *_negative_answers(steps, gives)}

    def test(items: list[Item], contexts: list[Context]) -> list[bool | None]:
        """Return whether each item stays, or None if its value was reported as invalid."""
        for let in lets:
            contexts = let(items, contexts)
        found = find(items, contexts)
        has_found = [searches and bool(item) for item in found]
        verdicts: list[bool | None] = []
        for index, values in enumerate(read(found, contexts)):
            stays = any(member[0] not in non_values for member in values) == wants_value
            verdicts.append(None if values is REFUSED else stays)
            if verdicts[-1] is False:
                left_out = contexts[index].run.state(LeftOut)
                left_out[action] = left_out.get(action) or has_found[index] or not wants_value
        return verdicts

    def filter_items(items: list[Item], contexts: list[Context]) -> list[Item]:
        verdicts = test(items, contexts)
        return [item if stays else EXCLUDED for item, stays in zip(items, verdicts, strict=True)]

    def filter_members(items: list[Item], contexts: list[Context]) -> list[Item]:
        members = [[member] for item in items for member in item]
        member_contexts = [
            context.with_position(index + 1)
            for item, context in zip(items, contexts, strict=True)
            for index in range(len(item))
        ]
        verdicts = iter(test(members, member_contexts) if members else ())
        results = []
        for item in items:
            own = list(islice(verdicts, len(item)))
            # A plain empty list lets `required` report that no member is left.
            results.append(list(compress(item, own)) or (REFUSED if None in own else []))
        return results

    return Batched(filter_members if action.options.get("members") else filter_items)


def _negative_answers(steps: Sequence[Action], gives: Kind) -> set[str]:
    """Return the results by which some steps say "no": a boolean false, or a count of 0.

    The same words in a page's text are values like any other.
    """
    names = [step.operation.name for step in steps]
    answers = {_FALSE} if gives is Kind.TERMS else set()
    if names[-2:] == ["JSON", "Read"]:
        answers.add("false")
    if names[-1] == "Count" or names[-2:] == ["Count", "Convert"]:
        answers |= {"0", _ZERO}
    for alternative in nested_steps(steps[-1]):
        answers |= _negative_answers(alternative, gives)
    return answers
