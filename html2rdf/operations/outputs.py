"""Operations that write to a page's result: its values, and the name of its graph."""

from typing import Any

from html2rdf.engine.batches import values_and_owners
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, VALUES, Writes, operation
from html2rdf.engine.records import field_writer
from html2rdf.engine.setup import Setup
from html2rdf.engine.sheets import Sheet, SheetColumn, column_values
from html2rdf.errors import InvalidValue, PageError
from html2rdf.operations.links import LINK_KEYS, link_writer
from html2rdf.operations.templates import iri_template
from html2rdf.terms import escape_each, literal


@operation(
    "Graph",
    keys={
        "data": Key(
            Shape.IRI_TEMPLATE, "A template for the graph's IRI, with `{variables}`.", required=True
        )
    },
    title="graph",
    writes=Writes.GRAPH,
    keeps_item=True,
)
def _graph(action: Action, kind: Kind, setup: Setup) -> Function:
    """Names the graph that holds the page's triples in N-Quads, TriG and stores. The item goes on
    unchanged.
    """
    fill = iri_template(action.options["data"], setup.settings)

    def name_graph(item: Item, context: Context) -> Item:
        try:
            iri = fill(context)
        except InvalidValue as error:
            # The page must fail: under a fallback name, it could replace another graph.
            raise PageError(f"its graph ({action.position}) has no name: {error}") from None
        if context.run.graph_iri not in (None, iri):
            raise PageError(f"its graph ({action.position}) has two names; a page has one graph")
        context.run.graph_iri = iri
        return item

    return (lambda item, _: item) if setup.makes_records else name_graph


@operation(
    "Output",
    keys={"data": Key(Shape.NAME, "The predicate.", required=True), **LINK_KEYS},
    takes=lambda options: VALUES - TEXTS if "inverse" in options else VALUES,
    writes=Writes.VALUES,
    keeps_item=True,
)
def _output(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Writes each text or typed value as a property of the current resource."""
    if setup.makes_records:
        return field_writer(action, kind)
    if any(map(action.options.get, LINK_KEYS)):
        return _linked_output(action, kind, setup)
    head = f"<{setup.settings.expand(action.options['data'])}> "
    opening = f'{head}"'

    def write_terms(items: Any, contexts: list[Context]) -> Any:
        for term, owner in zip(*values_and_owners(items, contexts), strict=True):
            owner.resource[head + term] = None
        return items

    def write_strings(items: Any, contexts: list[Context]) -> Any:
        texts, owners = values_and_owners(items, contexts)
        for text, owner in zip(escape_each(texts), owners, strict=True):
            owner.resource[f'{opening}{text}"'] = None
        return items

    def into_sheet(items: Any, sheet: list[Context]) -> Any:
        if type(sheet) is not Sheet or not (cells := column_values(items)):
            return None
        values, filled = cells
        if kind is Kind.TERMS:
            column = SheetColumn(head, values, "", filled)
        else:
            column = SheetColumn(opening, escape_each(values), '"', filled)
        return items if sheet.add_column(head, column) else None

    return Batched(write_terms if kind is Kind.TERMS else write_strings, into_sheet)


def _linked_output(action: Action, kind: Kind, setup: Setup) -> Function:
    """Return the function of an Output action that has a `list` or `inverse` key."""
    link = link_writer(action, setup)

    def output(values: Item, context: Context) -> Item:
        terms = [value[0] if kind is Kind.TERMS else literal(value[0]) for value in values]
        for term in terms:
            link(context, term, terms)
        return values

    return output
