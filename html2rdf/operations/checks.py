"""The operations Required and Single, which check how many values a rule has found."""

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

_LONGEST_DESCRIPTION = 60
_LONGEST_VALUE_SHOWN = 40
_VALUES_SHOWN = 3


class _AcceptedValues(dict[Hashable, dict[str, list[tuple[Item, Context]]]]):
    """The items that Single has let through on one page, by property and then by subject.

    A subject's list is emptied once two of its values have differed, so later values are refused
    too.
    """


_checking = partial(operation, stage=Stage.CHECK, keeps_item=True, sees_resource=True)


@_checking("Required", rule_key="required", wants_empty=True)
def _required(action: Action, kind: Kind, setup: Setup) -> Function:
    """Reports a problem if there is no value. Otherwise the item goes on unchanged."""

    def required(item: Item, context: Context) -> Item:
        if has_value(item, kind):
            return item
        where = f" in {describe_item(context.made_from)}" if context.made_from else ""
        raise InvalidValue(f"is required, but has no value{where}")

    return required


def describe_item(item: Item) -> str:
    """Return a short quotation of an item's first member, by which a user can find it in a page."""
    if not item:
        return "an empty list"
    first = item[0]
    text = str(first[0]) if isinstance(first, tuple) else text_of(first) or first.html
    return quoted(text, _LONGEST_DESCRIPTION)


@_checking("Single", rule_key="single", several=False)
def _single(action: Action, kind: Kind, setup: Setup) -> Function:
    """Allows at most one value. Several different values are a problem, and are all left out."""
    outputs = [a for a in setup.wiring.after(action) if a.operation.writes is Writes.VALUES]
    if not action.output or not outputs or not _may_share_iris(setup.wiring):
        return lambda item, _: item if len(item) < 2 else only_member(item, kind)
    key = _property_key(action, outputs[0], setup)

    def single(item: Item, context: Context) -> Item:
        """Allow one value for a property, over all the records of a page that share an IRI."""
        # Copy the item: it is emptied if a later record disagrees before it has been written.
        item = only_member(item, kind)[:]
        if not item or not context.subject:
            return item
        subjects = context.run.state(_AcceptedValues).setdefault(key, {})
        accepted = subjects.setdefault(context.subject, [(item, context)])
        if not accepted:
            return REFUSED
        (first,), earlier_context = accepted[0]
        if earlier_context.made_from is context.made_from:
            return item
        if _comparison_key(item[0][0], kind) == _comparison_key(first[0], kind):
            # Use the first spelling of the value again, or the resource would get two literals.
            accepted.append(([first], context))
            return accepted[-1][0]
        term = first[0] if kind is Kind.TERMS else literal(first[0])
        while accepted:
            earlier, earlier_context = accepted.pop()
            earlier.clear()
            for output in outputs:
                _retract(term, earlier_context, output, setup)
        raise InvalidValue(
            f"has two values for {context.subject} ({quoted(first[2], _LONGEST_VALUE_SHOWN)}, "
            f"{quoted(item[0][2], _LONGEST_VALUE_SHOWN)}), from records that share that IRI; "
            "give each its own `iri`, or drop `single`"
        )

    return single


def only_member(item: Item, kind: Kind) -> Item:
    """Reduce an item to one member, or raise `InvalidValue` if its members are not all equal.

    Typed values are compared by value, so `1.0` equals `1.00`. Several elements are always an
    error.
    """
    if len(item) < 2:
        return item
    if kind not in VALUES:
        raise InvalidValue(f"has {len(item)} matches where one is wanted; choose with `index`")
    distinct = list({_comparison_key(member[0], kind): member[2] for member in item}.values())
    if len(distinct) > 1:
        shown = ", ".join(quoted(raw, _LONGEST_VALUE_SHOWN) for raw in distinct[:_VALUES_SHOWN])
        raise InvalidValue(
            f"has {len(distinct)} values where one is wanted ({shown}); choose with `index`"
        )
    return item[:1]


def _comparison_key(text: str, kind: Kind) -> Hashable:
    """Return the key by which a value is compared: a typed literal's value, or else the text."""
    if kind is not Kind.TERMS or text[0] != '"' or text[-1] != ">":
        return text
    from html2rdf.values.comparing import comparison_key

    return comparison_key(text)


def _may_share_iris(wiring: Wiring) -> bool:
    """Return whether the pipeline sets any resource's IRI, so that two records may share it."""
    return any(a.has_identity for actions in wiring.consumers.values() for a in actions)


def _property_key(action: Action, output: Action, setup: Setup) -> Hashable:
    """Return the key under which a Single action compares values across records with one IRI.

    The key is normally the predicate, so that rules for different kinds of record must agree. If
    the resource can have several values for the predicate, the key is the action, which is then
    checked alone.
    """
    wiring, name, visited = setup.wiring, action.name, set()
    while len(before := wiring.producers[name]) == 1 and name not in visited:
        if before[0].operation.flow is Flow.ENTER:
            break
        visited.add(name)
        name = before[0].name
    predicate = output.options["data"]
    return action if wiring.fields(name).get(predicate) else predicate


def _retract(term: str, context: Context, output: Action, setup: Setup) -> None:
    """Remove a value from a resource's triples or record, if the value has been written already."""
    name = output.options["data"]
    if setup.makes_records:
        current, value = context.resource[name], plain_value(term)
        is_list = type(current) is list
        context.resource[name] = [other for other in current if other != value] if is_list else None
        return
    expand = setup.settings.expand
    context.resource.pop(f"<{expand(name)}> {term}", None)
    if inverse := output.options.get("inverse"):
        context.run.graph.by_subject().get(term, {}).pop(
            f"<{expand(inverse)}> {context.subject}", None
        )
