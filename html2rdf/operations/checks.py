"""Checking that a rule has a value, or only one over all the records that share an IRI."""

from collections.abc import Hashable
from functools import partial

from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import (
    REFUSED,
    Function,
    Item,
    Kind,
    has_value,
)
from html2rdf.engine.model import Action
from html2rdf.engine.operation import VALUES, Flow, Stage, Writes, operation
from html2rdf.engine.records import plain_value
from html2rdf.engine.setup import Setup
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue, quoted
from html2rdf.terms import literal


class _Passed(dict[Hashable, dict[str, list[tuple[Item, Context]]]]):
    """For each property, by subject: the items that went on. None are left once two differed."""


_checking = partial(operation, stage=Stage.CHECK, keeps_item=True, sees_resource=True)


@_checking("Required", rule_key="required", wants_empty=True)
def _required(action: Action, kind: Kind, setup: Setup) -> Function:
    """No value is a problem. The item goes on."""

    def required(item: Item, context: Context) -> Item:
        if has_value(item, kind):
            return item
        where = f" in {glimpse(context.made_from)}" if context.made_from else ""
        raise InvalidValue(f"is required, but has no value{where}")

    return required


def glimpse(item: Item) -> str:
    """Enough of an item for a reader to find it in the page."""
    if item and isinstance(item[0], tuple):
        return quoted(str(item[0][0]), 60)
    return quoted(text_of(item[0]) or item[0].html, 60) if item else "an empty list"


@_checking("Single", rule_key="single", several=False)
def _single(action: Action, kind: Kind, setup: Setup) -> Function:
    """Several different values are a problem, and none goes on."""
    outputs = [a for a in setup.wiring.after(action) if a.operation.writes is Writes.VALUES]
    if not action.output or not outputs or not _may_share_iris(setup.wiring):
        return lambda item, _: item if len(item) < 2 else only_member(item, kind)
    key = _property(action, outputs[0], setup)

    def single(item: Item, context: Context) -> Item:
        # A copy, since it is emptied if a later record disagrees before it has been written.
        item = only_member(item, kind)[:]
        if not item or not context.subject:
            return item
        subjects = context.run.state(_Passed).setdefault(key, {})
        passed = subjects.setdefault(context.subject, [(item, context)])
        if not passed:
            return REFUSED
        (first,), holder = passed[0]
        if holder.made_from is context.made_from:
            return item
        if _by_value(item[0][0], kind) == _by_value(first[0], kind):
            # One spelling stands for both, or the resource would have two literals.
            passed.append(([first], context))
            return passed[-1][0]
        while passed:
            earlier, holder = passed.pop()
            earlier.clear()
            for output in outputs:
                _retract(
                    first[0] if kind is Kind.TERMS else literal(first[0]), holder, output, setup
                )
        raise InvalidValue(
            f"has two values for {context.subject} ({quoted(first[2], 40)}, "
            f"{quoted(item[0][2], 40)}), from records that share that IRI; "
            "give each its own `iri`, or drop `single`"
        )

    return single


def only_member(item: Item, kind: Kind) -> Item:
    if len(item) < 2:
        return item
    if kind not in VALUES:
        raise InvalidValue(f"has {len(item)} matches where one is wanted; choose with `index`")
    distinct = list({_by_value(member[0], kind): member[2] for member in item}.values())
    if len(distinct) > 1:
        shown = ", ".join(quoted(raw, 40) for raw in distinct[:3])
        raise InvalidValue(
            f"has {len(distinct)} values where one is wanted ({shown}); choose with `index`"
        )
    return item[:1]


def _by_value(text: str, kind: Kind) -> Hashable:
    if kind is not Kind.TERMS or text[0] != '"' or text[-1] != ">":
        return text
    from html2rdf.values.comparing import value_of

    return value_of(text)


def _may_share_iris(wiring: Wiring) -> bool:
    return any(a.has_identity for actions in wiring.consumers.values() for a in actions)


def _property(action: Action, output: Action, setup: Setup) -> Hashable:
    """The predicate, so that the rules of two kinds of record agree. In a list, the one rule."""
    wiring, name, passed = setup.wiring, action.name, set()
    while len(before := wiring.producers[name]) == 1 and name not in passed:
        if before[0].operation.flow is Flow.ENTER:
            break
        passed.add(name)
        name = before[0].name
    predicate = output.options["data"]
    return action if wiring.fields(name).get(predicate) else predicate


def _retract(term: str, context: Context, output: Action, setup: Setup) -> None:
    """Take back a value that may have been written."""
    name = output.options["data"]
    if setup.makes_records:
        held, value = context.resource[name], plain_value(term)
        context.resource[name] = [v for v in held if v != value] if type(held) is list else None
        return
    expand = setup.settings.expand
    context.resource.pop(f"<{expand(name)}> {term}", None)
    if inverse := output.options.get("inverse"):
        context.run.graph.by_subject().get(term, {}).pop(
            f"<{expand(inverse)}> {context.subject}", None
        )
