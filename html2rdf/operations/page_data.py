"""Actions for the data that a page already carries: JSON, and embedded RDF."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from html2rdf.dom import Element
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.naming import mark_of
from html2rdf.engine.operation import Stage, Study, Writes, operation
from html2rdf.engine.records import graph_as_records
from html2rdf.engine.setup import Setup
from html2rdf.errors import Misfit
from html2rdf.terms import PageGraph

EMBEDDED_KINDS = ("json-ld", "microdata", "rdfa", "opengraph")

_JSON_LD = 'script[type*="ld+json" i]'
_IS_JSON_LD = re.compile(r"ld\+json", re.I).search


@operation(
    "JSON",
    stage=Stage.READ,
    rule_key="json",
    hint=Study.JSON,
    keys={
        "data": Key(
            Shape.JMESPATH, "A JMESPath expression. An array gives a value for each member."
        ),
        "variable": Key(Shape.TEXT, "A JavaScript variable to read, such as `window.state`."),
    },
    takes=frozenset({Kind.ELEMENTS, Kind.TEXTS, Kind.JSON}),
    gives=Kind.JSON,
    several=True,
    searches=True,
)
def _json(action: Action, kind: Kind, setup: Setup) -> Batched:
    """One list of JSON values, from scripts, texts or other JSON values."""
    from html2rdf.scripts import json_path, read_json, read_variable

    variable = action.options.get("variable")
    path = json_path(action.options["data"]) if "data" in action.options else lambda value: value

    def as_json(text: str, element: Any) -> list[Any]:
        media_type = element.attr("type") if type(element) is Element else None
        return [read_json(text, bool(_IS_JSON_LD(media_type or "")))] if text.strip() else []

    def parsed(text: str, element: Any, context: Context) -> list[Any]:
        memo = context.tree.memo
        key = (read_json, variable, element, text)
        if key not in memo:
            try:
                memo[key] = read_variable(text, variable) if variable else as_json(text, element)
            except Misfit as misfit:
                memo[key] = misfit
        if isinstance(memo[key], Misfit):
            raise Misfit(*memo[key].args)
        return memo[key]  # type: ignore[no-any-return]

    def json(member: Any, context: Context) -> Iterator[Any]:
        source, element, _, _ = member
        for value in [source] if kind is Kind.JSON else parsed(source, element, context):
            result = path(value)
            members = result if isinstance(result, list) else [result]
            yield from ((m, element, None, "data") for m in members if m is not None)

    def scripts_in(elements: Item, context: Context) -> Item:
        memo, texts = context.tree.memo, []
        for element in elements:
            scripts = element.select("script" if variable else _JSON_LD)
            for holder in scripts or ([element] if type(element) is Element else []):
                # One string for each script, so that its hash is worked out once.
                if (_JSON_LD, holder) not in memo:
                    memo[_JSON_LD, holder] = holder.text.strip()
                texts.append((memo[_JSON_LD, holder], holder, memo[_JSON_LD, holder], "data"))
        return texts

    read = each_member(json, action.label)
    if kind is not Kind.ELEMENTS:
        return read
    return Batched(lambda items, c: read.function(list(map(scripts_in, items, c)), c))


@operation(
    "Embedded",
    keys={"data": Key(Shape.CHOICE, "The syntax to read.", True, EMBEDDED_KINDS)},
    title="embedded",
    hint="the page carries no data in this syntax, or none that is new",
    writes=Writes.EMBEDDED,
    keeps_item=True,
    prefixes=lambda _: ["schema", "xsd"],
)
def _embedded(action: Action, kind: Kind, setup: Setup) -> Function:
    """The triples that the page carries in one syntax. The item goes on."""
    from html2rdf.embedded import Harvest, extractor

    settings, makes_records = setup.settings, setup.makes_records
    extract = extractor(action.options["data"])
    mark, schema = mark_of(action.options["data"]), settings.expand("schema:")

    def embedded(item: Item, context: Context) -> Item:
        run, tree = context.run, context.tree
        graph: PageGraph = {} if makes_records else run.graph
        extract(
            Harvest(
                document=tree.root,
                iri=tree.iri,
                base=tree.base,
                graph=graph,
                mint=lambda: run.names.mint(mark, [f"<{run.iri}>"])[0],
                on_problem=partial(run.report, rule=action.label),
                warn=lambda message: run.warn(f"{action.label}: {message}"),
                schema=schema,
                contexts=settings.contexts,
            )
        )
        if makes_records:
            context.resource["@graph"] += graph_as_records(graph)
        return item

    return embedded
