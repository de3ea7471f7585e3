"""Writing values, as triples or as the fields of a record."""

from typing import Any

from html2rdf.engine.batches import values_and_owners
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, VALUES, Writes, operation
from html2rdf.engine.records import field_writer
from html2rdf.engine.setup import Setup
from html2rdf.engine.sheets import Column, Sheet, cells_of
from html2rdf.operations.links import LINK_KEYS, linker
from html2rdf.terms import escape_each, literal


@operation(
    "Output",
    keys={"data": Key(Shape.NAME, "The predicate.", required=True), **LINK_KEYS},
    takes=lambda options: VALUES - TEXTS if "inverse" in options else VALUES,
    writes=Writes.VALUES,
    keeps_item=True,
)
def _output(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Each text or typed value, under a predicate of the current resource."""
    if setup.makes_records:
        return field_writer(action, kind)
    if any(map(action.options.get, LINK_KEYS)):
        return _linked_output(action, kind, setup)
    head = f"<{setup.settings.expand(action.options['data'])}> "
    opening = f'{head}"'

    def terms(items: Any, contexts: list[Context]) -> Any:
        for term, owner in zip(*values_and_owners(items, contexts), strict=True):
            owner.resource[head + term] = None
        return items

    def strings(items: Any, contexts: list[Context]) -> Any:
        texts, owners = values_and_owners(items, contexts)
        for text, owner in zip(escape_each(texts), owners, strict=True):
            owner.resource[f'{opening}{text}"'] = None
        return items

    def into_sheet(items: Any, sheet: list[Context]) -> Any:
        if type(sheet) is not Sheet or not (cells := cells_of(items)):
            return None
        values, filled = cells
        if kind is Kind.TERMS:
            column = Column(head, values, "", filled)
        else:
            column = Column(opening, escape_each(values), '"', filled)
        return items if sheet.take(head, column) else None

    return Batched(terms if kind is Kind.TERMS else strings, into_sheet)


def _linked_output(action: Action, kind: Kind, setup: Setup) -> Function:
    link = linker(action, setup)

    def output(values: Item, context: Context) -> Item:
        terms = [value[0] if kind is Kind.TERMS else literal(value[0]) for value in values]
        for term in terms:
            link(context, term, terms)
        return values

    return output
