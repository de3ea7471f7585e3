"""Actions for the data that a page already carries: JSON, and embedded RDF."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from html2rdf.dom import Element, Node
from html2rdf.dom.drawn import select_live
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.lost_characters import report_lost_characters_in
from html2rdf.engine.model import Action
from html2rdf.engine.naming import mark_of
from html2rdf.engine.operation import Stage, Study, Writes, operation
from html2rdf.engine.records import graph_as_records
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, quoted
from html2rdf.terms import PageGraph

EMBEDDED_KINDS = ("json-ld", "microdata", "rdfa", "opengraph")


class _Block(str):
    """The text of a JSON-LD block, in whose strings entities are decoded."""


def _has_json_ld_type(element: Node) -> bool:
    return type(element) is Element and "ld+json" in (element.attr("type") or "").lower()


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
    from html2rdf.embedded.blocks import json_ld_blocks
    from html2rdf.scripts import find_variable, is_stale, json_path, literals_of, read_json

    variable, expression = action.options.get("variable"), action.options.get("data", "")
    path = json_path(expression) if "data" in action.options else lambda value: value

    def parsed(text: str, element: Any, context: Context) -> Any:
        """Rules share the work. Gives a variable, a list of at most one value, or the error."""
        memo, key = context.tree.memo, (read_json, variable, element, text)
        if key not in memo:
            try:
                if variable:
                    memo[key] = find_variable(text, variable)
                else:
                    is_json_ld = type(text) is _Block or _has_json_ld_type(element)
                    memo[key] = [read_json(text, is_json_ld)] if text.strip() else []
            except InvalidValue as misfit:
                memo[key] = misfit
        return memo[key]

    def json(member: Any, context: Context) -> Iterator[Any]:
        source, element, _, _ = member
        found: Any = [source] if kind is Kind.JSON else parsed(source, element, context)
        if isinstance(found, InvalidValue):
            raise InvalidValue(*found.args)
        for value in literals_of(found, variable) if variable and kind is not Kind.JSON else found:
            result = path(value)
            members = result if isinstance(result, list) else [result]
            yield from ((m, element, None, "data") for m in members if m is not None)

    def texts_in(element: Node) -> list[tuple[str, Element]]:
        if variable:
            found = [(script.text.strip(), script) for script in select_live(element, "script")]
        else:
            found = [(_Block(text), script) for text, script in json_ld_blocks(element)]
        return found or ([(element.text.strip(), element)] if type(element) is Element else [])

    def scripts_in(elements: Item, context: Context) -> Item:
        memo, texts = context.tree.memo, []
        for element in elements:
            # One string for each script, so that its hash is worked out once.
            if (key := (_Block, bool(variable), element)) not in memo:
                memo[key] = [(text, holder, text, "data") for text, holder in texts_in(element)]
            texts += memo[key]
        if variable and is_stale((parsed(t[0], t[1], context) for t in texts), expression):
            context.run.warn(
                f"{action.label}: a script changes {quoted(variable)} after the literal that is "
                "read, and no code is run; check the value against the page"
            )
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
        graph: PageGraph = {}
        report = partial(run.report, rule=action.label)
        extract(
            Harvest(
                document=tree.root,
                iri=tree.iri,
                base=tree.base,
                graph=graph,
                mint=lambda: run.names.mint(mark, f"<{run.iri}>")[0],
                on_problem=report,
                warn=lambda message: run.warn(f"{action.label}: {message}"),
                schema=schema,
                contexts=settings.contexts,
            )
        )
        report_lost_characters_in(graph, report)
        if makes_records:
            context.resource["@graph"] += graph_as_records(graph)
        else:
            for subject, statements in graph.items():
                run.graph.open_subject(subject).update(statements)
        return item

    return embedded
