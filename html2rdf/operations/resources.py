"""Operations that create resources and give them IRIs and classes, as triples or as records."""

from functools import partial
from typing import Any

from html2rdf.engine.batches import ParentGroups, parents_in
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, BatchFunction, Function, Item, Kind, each_item
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ActionOptions, Flow, Writes, operation
from html2rdf.engine.records import add_to_field, record_maker
from html2rdf.engine.setup import Setup
from html2rdf.engine.sheets import Sheet, SheetColumn, can_form_sheet
from html2rdf.engine.written_values import watching_iris
from html2rdf.errors import InvalidValue
from html2rdf.operations.checks import claiming_links, describe_item, only_member
from html2rdf.operations.link_terms import resolve_link
from html2rdf.operations.links import LINK_KEYS, link_writer
from html2rdf.operations.slugs import note_slugs_in_iri
from html2rdf.operations.templates import iri_template, variable_values
from html2rdf.terms import RDF_TYPE

_IDENTITY = {
    "iri": Key(Shape.IRI_TEMPLATE, "A template for the resource's IRI, with `{variables}`."),
    "steps": Key(
        Shape.STEPS, "The actions that give the resource's IRI, without `name` or `output`."
    ),
}


def _identity_fault(options: ActionOptions) -> str | None:
    return "cannot have both `iri` and `steps`" if options.keys() >= _IDENTITY.keys() else None


_making = partial(
    operation, flow=Flow.ENTER, writes=Writes.RESOURCE, keeps_item=True, fault=_identity_fault
)


@_making(
    "Subject",
    keys={
        "data": Key(Shape.NAME, "The predicate that links to the new resource."),
        **_IDENTITY,
        **LINK_KEYS,
    },
)
def _subject(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Creates a resource, links the current resource to it, and makes it the current resource. The
    item goes on unchanged.
    """
    return _resource_maker(action, kind, setup)


@_making("Resource", keys={**_IDENTITY, "inverse": LINK_KEYS["inverse"]})
def _resource(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Creates a resource that the current resource does not link to, and makes it the current
    resource. The item goes on unchanged.
    """
    return _resource_maker(action, kind, setup)


def _resource_maker(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Return the function that creates a resource for each item, and returns the new contexts."""
    if identify := _iri_finder(action, kind, setup):
        identify = watching_iris(
            claiming_links(identify, action, setup), setup.writer_number(action)
        )
    if setup.makes_records:
        return _nested_record(action, identify, setup)
    link, rule_id = link_writer(action, setup), setup.wiring.rule_ids[action]
    predicate = action.written_name(setup.settings)
    is_plain = predicate and not any(map(action.options.get, LINK_KEYS))
    # With a plain predicate the link is written directly, which saves a call for each resource.
    head = f"<{setup.settings.expand(predicate)}> " if predicate and is_plain else ""

    def make_resources(items: list[Item], contexts: list[Context]) -> list[Context | None]:
        terms = identify(items, contexts) if identify else mint_terms(parents_in(contexts))
        return enter(items, contexts, terms)

    def mint_terms(parents: ParentGroups) -> list[str]:
        terms = []
        for run, parent, count in parents:
            terms += run.namer.mint(rule_id, parent, count)
        return terms

    def enter(items: list[Item], contexts: list[Context], terms: list[str]) -> list[Context | None]:
        results: list[Context | None] = []
        for item, outer, term in zip(items, contexts, terms, strict=True):
            if not term:
                results.append(None)
                continue
            if head:
                outer.resource[head + term] = None
            else:
                link(outer, term, outer.made_from)
            run = outer.run
            if outer.made_from:
                run.parts.setdefault(outer.subject, []).append(term)
            statements = run.graph.open_subject(term)
            results.append(
                Context(run, outer.tree, term, statements, item, outer.position, outer.variables)
            )
        return results

    def as_sheet(items: list[Item], contexts: list[Context]) -> Sheet | None:
        if not all(items):
            return None
        parents = parents_in(contexts)
        if not can_form_sheet(contexts, parents):
            return None
        terms = mint_terms(parents)
        return Sheet(contexts, head, terms, partial(enter, items, contexts, terms))

    fits_sheet = head and not identify and setup.fits_sheet(action)
    return Batched(make_resources, as_sheet if fits_sheet else None)


def _nested_record(action: Action, identify: BatchFunction | None, setup: Setup) -> Function:
    """Return the function that adds a nested record for an item, and returns the new context."""
    field, inverse = action.field(setup.settings) or "", action.options.get("inverse")
    fields = {"@id": False} if identify else {}
    fields |= setup.wiring.fields(action.output)
    if inverse:
        # The field must be a list if another rule writes to it too.
        fields[inverse] = inverse in fields
    new_record = record_maker(fields)

    def nested_record(item: Item, outer: Context) -> Context | None:
        record, term = new_record(), ""
        if identify:
            if not (term := identify([item], [outer])[0]):
                return None
            record["@id"] = term[1:-1]
        add_to_field(outer.resource, field, record)
        if inverse and outer.subject:
            add_to_field(record, inverse, outer.subject[1:-1])
        return Context(outer.run, outer.tree, term, record, item, outer.position, outer.variables)

    return nested_record


@operation(
    "Identify",
    keys=_IDENTITY,
    flow=Flow.ENTER,
    writes=Writes.IDENTITY,
    keeps_item=True,
    fault=lambda options: _identity_fault(options) if options else "needs `iri` or `steps`",
)
def _identify(action: Action, kind: Kind, setup: Setup) -> Function:
    """Sets the IRI of the current resource, such as the page's own, for all the actions that
    follow. The item goes on unchanged.
    """
    identify, makes_records = _iri_finder(action, kind, setup), setup.makes_records
    assert identify

    def rename(item: Item, outer: Context) -> Context | None:
        inner = outer.with_position(outer.position)
        inner.subject = identify([item], [outer])[0]
        if not inner.subject:
            return None
        if makes_records:
            add_to_field(inner.resource, "@id", inner.subject[1:-1])
        else:
            inner.resource = outer.run.graph.open_subject(inner.subject)
        return inner

    return rename


def _iri_finder(action: Action, kind: Kind, setup: Setup) -> BatchFunction | None:
    """Return a batch function that computes the IRI term of each item's resource.

    An item without a valid IRI is reported, and gets an empty result. Returns None instead of a
    function if the action has neither `iri` nor `steps`.
    """
    if "iri" in action.options:
        fill = iri_template(action.options["iri"], setup.settings)
        return each_item(lambda _, context: f"<{fill(context)}>", action.label)
    if "steps" not in action.options:
        return None
    chain, gives = setup.chain(action.options["steps"], kind)

    def link_in(pair: list[Item], context: Context) -> str:
        item, found = pair
        links = variable_values(only_member(found, gives), typed=gives is Kind.TERMS)
        if not links:
            raise InvalidValue(
                f"`iri` has no value for {describe_item(item)}, so that resource is left out"
            )
        link, is_iri, _ = links[0]
        iri = link if is_iri else resolve_link(link, context)
        if context.run.slugs:
            note_slugs_in_iri(iri, [link], context.run)
        return f"<{iri}>"

    links_in = each_item(link_in, action.label)

    def find_iris(items: list[Item], contexts: list[Context]) -> list[Any]:
        pairs = zip(items, chain(items, contexts), strict=True)
        return links_in(list(map(list, pairs)), contexts)

    return find_iris


@operation(
    "Class",
    keys={"data": Key(Shape.NAME, "The class.", required=True)},
    title="class",
    writes=Writes.CLASS,
    keeps_item=True,
)
def _class(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Gives the current resource a class, as an `rdf:type`. The item goes on unchanged."""
    name = action.options["data"]
    if setup.makes_records:

        def type_field(item: Item, context: Context) -> Item:
            add_to_field(context.resource, "@type", name)
            return item

        return type_field
    statement = f"{RDF_TYPE} <{setup.settings.expand(name)}>"

    def type_triple(items: list[Item], contexts: list[Context]) -> list[Item]:
        for context in contexts:
            context.resource[statement] = None
        return items

    def into_sheet(items: list[Item], sheet: list[Context]) -> list[Item] | None:
        if type(sheet) is not Sheet or not all(items):
            return None
        return (
            items
            if sheet.add_column(f"{RDF_TYPE} ", SheetColumn(statement, [""] * len(items)))
            else None
        )

    return Batched(type_triple, into_sheet)
