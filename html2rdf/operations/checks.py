"""The operations Required and Single, which check how many values a rule has found."""

from collections.abc import Hashable
from functools import partial
from typing import Any
from zlib import crc32

from html2rdf.dom.text import text_of
from html2rdf.engine.batches import TextColumn, page_by_page
from html2rdf.engine.claims import Claims
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import (
    REFUSED,
    Batched,
    BatchFunction,
    Function,
    Item,
    Kind,
    each_item,
    has_value,
)
from html2rdf.engine.model import Action
from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.engine.operation import VALUES, Flow, Stage, Writes, operation
from html2rdf.engine.records import plain_value
from html2rdf.engine.setup import Setup
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue, quoted
from html2rdf.terms import escape_each, literal, split_literal

_LONGEST_DESCRIPTION = 60
_LONGEST_VALUE_SHOWN = 40
_VALUES_SHOWN = 3
_LONGEST_CLAIM = 200


class _Property:
    """The values of one property that Single has let through on a page, by subject and language."""

    def __init__(self, rule: str, *, is_typed: bool) -> None:
        self.rule, self.is_typed = rule, is_typed
        self.values: dict[str, str] = {}
        """The one value of each subject whose values have not differed."""
        self._items: dict[str, list[tuple[Item, Context]]] = {}
        self._columns: list[tuple[list[str], TextColumn, list[Context]]] = []

    def key_of(self, subject: str, value: str) -> str:
        """Return a subject, followed by the value's language if it has one."""
        has_language = self.is_typed and value[-1] not in '">'
        return f"{subject} {value.rpartition('@')[2]}" if has_language else subject

    def accept_column(self, column: TextColumn, contexts: list[Context]) -> bool:
        """Take a whole column at once, if each value is the first of its subject. Else say no."""
        keys = [context.subject for context in contexts]
        if column.sizes or self._items or not all(keys):
            return False
        if self.is_typed and any(text[-1] not in '">' for text in column.texts):
            keys = list(map(self.key_of, keys, column.texts))
        new = dict(zip(keys, column.texts, strict=True))
        if len(new) < len(keys) or not self.values.keys().isdisjoint(new):
            return False
        self.values |= new
        self._columns.append((keys, column, contexts))
        return True

    def accept(self, key: str, item: Item, context: Context) -> list[tuple[Item, Context]]:
        """Return the items of a subject so far, or this item if it is the first.

        The caller empties the list once two values have differed, so later ones are refused too.
        """
        while self._columns:
            keys, column, contexts = self._columns.pop()
            for earlier_key, earlier, its_context in zip(keys, column, contexts, strict=True):
                self._items[earlier_key] = [(earlier, its_context)]
        if key not in self._items:
            self._items[key], self.values[key] = [(item, context)], item[0][0]
        return self._items[key]


class _Properties(dict[str, _Property]):
    """The properties that Single has checked on one page, by group."""


class _Links(dict[str, Claims]):
    """The links to named resources that the rules with `each` and `single` made on one page."""


_checking = partial(operation, stage=Stage.CHECK, keeps_item=True, sees_resource=True)


@_checking("Required", rule_key="required", wants_empty=True)
def _required(action: Action, kind: Kind, setup: Setup) -> Function:
    """Reports a problem if there is no value."""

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
def _single(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Allows at most one value. Several different values are a problem, and are all left out."""
    outputs = [a for a in setup.wiring.after(action) if a.operation.writes is Writes.VALUES]
    if not action.output or not outputs or not _may_share_iris(setup.wiring):
        return lambda item, _: item if len(item) < 2 else only_member(item, kind)
    group, is_typed = _group_of(action, outputs[0], setup), kind is Kind.TERMS

    def property_in(run: Extraction) -> _Property:
        properties = run.state(_Properties)
        if group not in properties:
            properties[group] = _Property(action.label, is_typed=is_typed)
        return properties[group]

    def single(item: Item, context: Context) -> Item:
        """Allow one value for a property, over all the records of a page that share an IRI."""
        # Copy the item: it is emptied if a later record disagrees before it has been written.
        item = only_member(item, kind)[:]
        if not item or not context.subject:
            return item
        so_far = property_in(context.run)
        key = so_far.key_of(context.subject, item[0][0])
        accepted = so_far.accept(key, item, context)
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
        del so_far.values[key]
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

    one_by_one = each_item(single, action.label)

    def check_batch(items: Any, contexts: list[Context]) -> Any:
        is_column = type(items) is TextColumn
        if is_column and property_in(contexts[0].run).accept_column(items, contexts):
            return items
        return one_by_one(items, contexts)

    return Batched(page_by_page(check_batch))


def claiming_links(identify: BatchFunction, action: Action, setup: Setup) -> BatchFunction:
    """Wrap the function that names a rule's resources, so that its `single` holds across pages."""
    single = _single_before(action, setup.wiring)
    if not single or "data" not in action.options:
        return identify
    group = _group_of(single, action, setup)

    def identify_and_claim(items: list[Item], contexts: list[Context]) -> list[Any]:
        terms = identify(items, contexts)
        for term, context in zip(terms, contexts, strict=True):
            subject = context.subject
            if term and subject.startswith("<") and RESERVED_FRAGMENT not in subject:
                empty = Claims("single", group, single.label, [], [])
                claims = context.run.state(_Links).setdefault(group, empty)
                claims.subjects.append(subject)
                claims.values.append(term)
        return terms

    return identify_and_claim


def _single_before(action: Action, wiring: Wiring) -> Action | None:
    """Return the Single action of the rule whose resources this action makes, if there is one."""
    step = action
    while action.rule and len(before := wiring.producers[step.name]) == 1:
        step = before[0]
        if step.operation.flow is Flow.ENTER:
            break
        if step.operation.rule_key == "single" and step.rule == action.rule:
            return step
    return None


def single_claims(run: Extraction) -> list[Claims]:
    """Return the `single` values of a page's named resources, to be compared with other pages."""
    claims = list(run.state(_Links).values())
    for group, found in run.state(_Properties).items():
        named = found.values
        # A resource without an `iri` is named after its page, so no other page can describe it.
        if RESERVED_FRAGMENT in "".join(named) or run.is_blank:
            named = {s: v for s, v in named.items() if s[0] == "<" and RESERVED_FRAGMENT not in s}
        if values := list(named.values()):
            if not found.is_typed:
                values = [f'"{text}"' for text in escape_each(values)]
            if max(map(len, values)) > _LONGEST_CLAIM:
                values = list(map(_shortened, values))
            claims.append(Claims("single", group, found.rule, list(named), values))
    return claims


def _shortened(term: str) -> str:
    """Return a short stand-in for a long literal, which differs whenever the literal does."""
    if len(term) <= _LONGEST_CLAIM or term[0] != '"':
        return term
    checksum = crc32(term.encode("utf-8", "surrogatepass"))
    return literal(f"{split_literal(term)[0][:_LONGEST_DESCRIPTION]} {checksum}")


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
    return term_key(text) if kind is Kind.TERMS else text


def term_key(term: str) -> Hashable:
    """Return the key by which a term is compared: a typed literal's value, or else the term."""
    if term[0] != '"' or term[-1] != ">":
        return term
    from html2rdf.values import comparing

    return comparing.comparison_key(term)


def _may_share_iris(wiring: Wiring) -> bool:
    """Return whether the pipeline sets any resource's IRI, so that two records may share it."""
    return any(a.has_identity for actions in wiring.consumers.values() for a in actions)


def _group_of(action: Action, output: Action, setup: Setup) -> str:
    """Return the name under which a Single action compares values across records with one IRI.

    The name is normally the predicate, so that rules for different kinds of record must agree. If
    the resource can have several values for the predicate, it names the action, which is then
    checked alone.
    """
    wiring, name, visited = setup.wiring, action.name, set()
    while len(before := wiring.producers[name]) == 1 and name not in visited:
        if before[0].operation.flow is Flow.ENTER:
            break
        visited.add(name)
        name = before[0].name
    predicate: str = output.options["data"]
    return f"{action.name} {action.output}" if wiring.fields(name).get(predicate) else predicate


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
