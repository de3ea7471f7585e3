"""Naming the graph that a page's triples go to."""

from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, PageError
from html2rdf.operations.templates import iri_template


@operation(
    "Graph",
    keys={"data": Key(Shape.IRI_TEMPLATE, "A template for its IRI, with `{variables}`.", True)},
    title="graph",
    writes=Writes.GRAPH,
    keeps_item=True,
)
def _graph(action: Action, kind: Kind, setup: Setup) -> Function:
    """The name of the whole page's graph in N-Quads, TriG and stores. The item goes on."""
    fill = iri_template(action.options["data"], setup.settings)

    def name_graph(item: Item, context: Context) -> Item:
        try:
            iri = fill(context)
        except InvalidValue as misfit:
            # Under any other name, its triples could replace a graph that is not theirs.
            raise PageError(f"its graph ({action.position}) has no name: {misfit}") from None
        if context.run.graph_iri not in (None, iri):
            raise PageError(f"its graph ({action.position}) has two names; a page has one graph")
        context.run.graph_iri = iri
        return item

    return (lambda item, _: item) if setup.makes_records else name_graph
