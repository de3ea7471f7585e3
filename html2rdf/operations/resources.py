"""Making resources, and giving them names and classes, as triples or as records."""

from functools import partial

from html2rdf.engine.batches import Parents, parents_in
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, BatchFunction, Function, Item, Kind, each_item
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ActionOptions, Flow, Writes, operation
from html2rdf.engine.records import put, record_maker
from html2rdf.engine.setup import Setup
from html2rdf.engine.sheets import Column, Sheet, suit_sheet
from html2rdf.errors import InvalidValue
from html2rdf.operations.checks import glimpse, only_member
from html2rdf.operations.link_terms import resolve_link
from html2rdf.operations.links import LINK_KEYS, linker
from html2rdf.operations.templates import as_variable, iri_template
from html2rdf.terms import RDF_TYPE

_IDENTITY = {
    "iri": Key(Shape.IRI_TEMPLATE, "A template for its IRI, with `{variables}`."),
    "steps": Key(Shape.STEPS, "Actions, with no names, that give its IRI."),
}


def _identity_fault(options: ActionOptions) -> str | None:
    return "cannot have both `iri` and `steps`" if options.keys() >= _IDENTITY.keys() else None


_making = partial(
    operation, flow=Flow.ENTER, writes=Writes.RESOURCE, keeps_item=True, fault=_identity_fault
)


@_making(
    "Subject",
    keys={"data": Key(Shape.NAME, "The predicate that links to it."), **_IDENTITY, **LINK_KEYS},
)
def _subject(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """A new resource, linked from the current one. The item goes on."""
    return _maker(action, kind, setup)


@_making("Resource", keys={**_IDENTITY, "inverse": LINK_KEYS["inverse"]})
def _resource(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """A new resource that the current one does not link to. The item goes on."""
    return _maker(action, kind, setup)


def _maker(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    identify = _identifier(action, kind, setup)
    if setup.makes_records:
        return _nested_record(action, identify, setup)
    link, mark = linker(action, setup), setup.wiring.marks[action]
    predicate = action.written_name(setup.settings)
    is_plain = predicate and not any(map(action.options.get, LINK_KEYS))
    head = f"<{setup.settings.expand(predicate)}> " if predicate and is_plain else ""

    def subject(items: list[Item], contexts: list[Context]) -> list[Context | None]:
        terms = identify(items, contexts) if identify else minted(parents_in(contexts))
        return enter(items, contexts, terms)

    def minted(parents: Parents) -> list[str]:
        terms = []
        for run, parent, count in parents:
            terms += run.names.mint(mark, parent, count)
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
            said = run.graph.open_subject(term)
            results.append(
                Context(run, outer.tree, term, said, item, outer.position, outer.variables)
            )
        return results

    def as_sheet(items: list[Item], contexts: list[Context]) -> Sheet | None:
        if not (all(items) and suit_sheet(contexts, parents := parents_in(contexts))):
            return None
        terms = minted(parents)
        return Sheet(contexts, head, terms, partial(enter, items, contexts, terms))

    fits_sheet = head and not identify and setup.fits_sheet(action)
    return Batched(subject, as_sheet if fits_sheet else None)


def _nested_record(action: Action, identify: BatchFunction | None, setup: Setup) -> Function:
    field, back = action.field(setup.settings) or "", action.options.get("inverse")
    fields = ({"@id": False} if identify else {}) | setup.wiring.fields(action.output)
    new_record = record_maker(fields | ({back: back in fields} if back else {}))

    def nested_record(item: Item, outer: Context) -> Context | None:
        record, term = new_record(), ""
        if identify:
            if not (term := identify([item], [outer])[0]):
                return None
            record["@id"] = term[1:-1]
        put(outer.resource, field, record)
        if back and outer.subject:
            put(record, back, outer.subject[1:-1])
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
    """An IRI for the current resource in all that follows, such as the page's. The item goes on."""
    identify, makes_records = _identifier(action, kind, setup), setup.makes_records
    assert identify

    def rename(item: Item, outer: Context) -> Context | None:
        inner = outer.at(outer.position)
        inner.subject = identify([item], [outer])[0]
        if not inner.subject:
            return None
        if makes_records:
            put(inner.resource, "@id", inner.subject[1:-1])
        else:
            inner.resource = outer.run.graph.open_subject(inner.subject)
        return inner

    return rename


def _identifier(action: Action, kind: Kind, setup: Setup) -> BatchFunction | None:
    """Gives each item's IRI as a term, or refuses it."""
    if "iri" in action.options:
        fill = iri_template(action.options["iri"], setup.settings)
        return each_item(lambda _, context: f"<{fill(context)}>", action.label)
    if "steps" not in action.options:
        return None
    chain, gives = setup.chain(action.options["steps"], kind)

    def link_in(pair: list[Item], context: Context) -> str:
        item, found = pair
        links = as_variable(only_member(found, gives), typed=gives is Kind.TERMS)
        if not links:
            raise InvalidValue(
                f"`iri` has no value for {glimpse(item)}, so that resource is left out"
            )
        link, is_iri, _ = links[0]
        return f"<{link if is_iri else resolve_link(link, context)}>"

    links_in = each_item(link_in, action.label)
    return lambda items, c: links_in(list(map(list, zip(items, chain(items, c), strict=True))), c)


@operation(
    "Class",
    keys={"data": Key(Shape.NAME, "The class.", required=True)},
    title="class",
    writes=Writes.CLASS,
    keeps_item=True,
)
def _class(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """An `rdf:type` on the current resource. The item goes on."""
    name = action.options["data"]
    if setup.makes_records:

        def type_field(item: Item, context: Context) -> Item:
            put(context.resource, "@type", name)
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
        return items if sheet.take(f"{RDF_TYPE} ", Column(statement, [""] * len(items))) else None

    return Batched(type_triple, into_sheet)
