"""Actions for the data that a page already carries: JSON, and embedded RDF."""

import re
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from html2rdf.dom import Element
from html2rdf.engine.context import Context
from html2rdf.engine.definition import Function, Item, Key, Kind, Setup, Shape, action_type
from html2rdf.engine.model import Action
from html2rdf.engine.records import graph_as_records
from html2rdf.errors import Misfit
from html2rdf.terms import PageGraph

EMBEDDED_KINDS = ("json-ld", "microdata", "rdfa", "opengraph")

_JSON_LD = 'script[type*="ld+json" i]'
_IS_JSON_LD = re.compile(r"ld\+json", re.I).search


@action_type(
    "JSON",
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
def _json(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list of JSON values, from scripts, texts or other JSON values."""
    from html2rdf.scripts import json_path, read_json, read_variable

    variable = action.options.get("variable")
    path = json_path(action.options["data"]) if "data" in action.options else lambda value: value

    def parsed(text: str, element: Any, context: Context) -> list[Any]:
        memo = context.tree.memo
        key = (read_json, variable, element, text)
        if key not in memo:
            memo[key] = []
            if variable:
                memo[key] = read_variable(text, variable)
            elif text.strip():
                media_type = element.attr("type") if type(element) is Element else None
                memo[key] = [read_json(text, bool(_IS_JSON_LD(media_type or "")))]
        return memo[key]  # type: ignore[no-any-return]

    def sources(item: Item, context: Context) -> Iterator[tuple[Any, Any]]:
        if kind is not Kind.ELEMENTS:
            yield from (member[:2] for member in item)
            return
        memo = context.tree.memo
        for element in item:
            scripts = element.select("script" if variable else _JSON_LD)
            for holder in scripts or ([element] if type(element) is Element else []):
                # One string for each script, so that its hash is worked out once.
                if (_JSON_LD, holder) not in memo:
                    memo[_JSON_LD, holder] = holder.text
                yield memo[_JSON_LD, holder], holder

    def json(item: Item, context: Context) -> Item:
        found = []
        for source, element in sources(item, context):
            try:
                for value in [source] if kind is Kind.JSON else parsed(source, element, context):
                    result = path(value)
                    members = result if isinstance(result, list) else [result]
                    found += [(m, element, "", "data") for m in members if m is not None]
            except Misfit as misfit:
                raw = source.strip() if isinstance(source, str) else None
                context.run.report(str(misfit), raw, action.label)
        return found

    return json


@action_type(
    "Embedded",
    keys={"data": Key(Shape.CHOICE, "The syntax to read.", True, EMBEDDED_KINDS)},
    keeps_item=True,
    has_effect=True,
)
def _embedded(action: Action, kind: Kind, setup: Setup) -> Function:
    """The triples that the page carries in one syntax. The item goes on."""
    from html2rdf.embedded import extractor

    settings, makes_records = setup.settings, setup.makes_records
    extract = extractor(action.options["data"], settings.expand("schema:"), settings.contexts)

    def embedded(item: Item, context: Context) -> Item:
        run, tree = context.run, context.tree
        graph: PageGraph = {} if makes_records else run.graph
        report = partial(run.report, rule=action.label)
        extract(
            SimpleNamespace(
                document=tree.root,
                iri=tree.iri,
                base=tree.base,
                graph=graph,
                mint=run.mint,
                report=report,
                warn=lambda message: run.warn(f"{action.label}: {message}"),
            )
        )
        if makes_records:
            context.resource["@graph"] += graph_as_records(graph)
        return item

    return embedded
