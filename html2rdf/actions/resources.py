"""Actions that make resources and say things of them, as triples or as records."""

from collections.abc import Callable, Mapping
from typing import Any

from html2rdf.actions.context import Context
from html2rdf.actions.control import glimpse, only_member
from html2rdf.actions.conversion import resolve_link
from html2rdf.actions.definition import (
    VALUES,
    Flow,
    Function,
    Item,
    Key,
    Kind,
    Setup,
    Shape,
    action_type,
)
from html2rdf.actions.model import Action
from html2rdf.actions.records import field_writer, put, record_maker
from html2rdf.actions.templates import as_variable, iri_template
from html2rdf.errors import Misfit
from html2rdf.terms import RDF_TYPE, escape

_IDENTITY = {
    "iri": Key(Shape.IRI_TEMPLATE, "A template for its IRI, with `{variables}`."),
    "steps": Key(Shape.STEPS, "Actions, with no names, that give its IRI."),
}


def _identity_fault(options: Mapping[str, Any]) -> str | None:
    return "cannot have both `iri` and `steps`" if options.keys() >= _IDENTITY.keys() else None


@action_type(
    "Subject",
    keys={"data": Key(Shape.NAME, "The predicate that links to it."), **_IDENTITY},
    flow=Flow.ENTER,
    keeps_item=True,
    has_effect=True,
    fault=_identity_fault,
)
def _subject(action: Action, kind: Kind, setup: Setup) -> Function:
    """A new resource, linked from the current one. The item goes on."""
    predicate = action.options.get("data", setup.settings.default_predicate)
    identify = _identifier(action, kind, setup)
    if setup.makes_records:
        new_record = record_maker(setup.fields(action))

        def nested_record(item: Item, outer: Context) -> Context:
            record, term = new_record(), ""
            if identify:
                term = identify(item, outer)
                record["@id"] = term[1:-1]
            put(outer.resource, predicate, record)
            return Context(
                outer.run, outer.tree, term, record, item, outer.position, outer.variables
            )

        return nested_record
    head = f"<{setup.settings.expand(predicate)}> "

    def subject(item: Item, outer: Context) -> Context:
        run = outer.run
        term = identify(item, outer) if identify else run.mint()
        outer.resource[head + term] = None
        statements = run.graph.setdefault(term, {})
        return Context(run, outer.tree, term, statements, item, outer.position, outer.variables)

    return subject


@action_type(
    "Identify",
    keys=_IDENTITY,
    flow=Flow.ENTER,
    keeps_item=True,
    fault=lambda options: _identity_fault(options) if options else "needs `iri` or `steps`",
)
def _identify(action: Action, kind: Kind, setup: Setup) -> Function:
    """An IRI for the current resource in all that follows, such as the page's. The item goes on."""
    identify, makes_records = _identifier(action, kind, setup), setup.makes_records
    assert identify

    def rename(item: Item, outer: Context) -> Context:
        inner = outer.at(outer.position)
        inner.subject = identify(item, outer)
        if makes_records:
            put(inner.resource, "@id", inner.subject[1:-1])
        else:
            inner.resource = outer.run.graph.setdefault(inner.subject, {})
        return inner

    return rename


def _identifier(action: Action, kind: Kind, setup: Setup) -> Callable[[Item, Context], str] | None:
    if "iri" in action.options:
        fill = iri_template(action.options["iri"], setup.settings)
        return lambda _, context: f"<{fill(context)}>"
    if "steps" not in action.options:
        return None
    chain, gives = setup.chain(action.options["steps"], kind)

    def from_steps(item: Item, context: Context) -> str:
        found = chain(item, context)
        links = as_variable(only_member(found, gives), typed=gives is Kind.TERMS)
        if not links:
            raise Misfit(f"`iri` has no value for {glimpse(item)}, so that resource is left out")
        link, is_iri, _ = links[0]
        return f"<{link if is_iri else resolve_link(link, context)}>"

    return from_steps


@action_type(
    "Class",
    keys={"data": Key(Shape.NAME, "The class.", required=True)},
    keeps_item=True,
    has_effect=True,
)
def _class(action: Action, kind: Kind, setup: Setup) -> Function:
    """An `rdf:type` on the current resource. The item goes on."""
    name = action.options["data"]
    if setup.makes_records:

        def type_field(item: Item, context: Context) -> Item:
            put(context.resource, "@type", name)
            return item

        return type_field
    statement = f"{RDF_TYPE} <{setup.settings.expand(name)}>"

    def type_triple(item: Item, context: Context) -> Item:
        context.resource[statement] = None
        return item

    return type_triple


@action_type(
    "Output",
    keys={"data": Key(Shape.NAME, "The predicate.", required=True)},
    takes=VALUES,
    keeps_item=True,
    has_effect=True,
)
def _output(action: Action, kind: Kind, setup: Setup) -> Function:
    """Each text or typed value, under a predicate of the current resource."""
    if setup.makes_records:
        return field_writer(action.options["data"], kind)
    head = f"<{setup.settings.expand(action.options['data'])}> "

    def terms(values: Item, context: Context) -> Item:
        for value in values:
            context.resource[head + value[0]] = None
        return values

    def strings(texts: Item, context: Context) -> Item:
        for text, _, _, _ in texts:
            if '"' in text or "\\" in text or "\n" in text or "\r" in text:
                text = escape(text)
            context.resource[f'{head}"{text}"'] = None
        return texts

    return terms if kind is Kind.TERMS else strings
