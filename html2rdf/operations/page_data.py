"""Operations that read the structured data in a page: JSON in scripts, and embedded RDF."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from html2rdf.dom import Element, Node
from html2rdf.dom.visibility import select_live
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.lost_characters import report_lost_characters_in
from html2rdf.engine.lost_scripts import warn_of_lost_scripts
from html2rdf.engine.model import Action
from html2rdf.engine.naming import rule_id_of
from html2rdf.engine.operation import MissDiagnosis, Stage, Writes, always, operation
from html2rdf.engine.records import graph_as_records
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup
from html2rdf.engine.written_values import record_embedded_values
from html2rdf.errors import InvalidValue, quoted
from html2rdf.terms import PageGraph

EMBEDDED_KINDS = ("json-ld", "microdata", "rdfa", "opengraph")
"""The syntaxes of embedded data that the Embedded operation can read."""
_LAST_WORD_OF_STRING = re.compile(r"""(?<=["'/#:;])(\w+)(?=["'&\\])""").findall


class _JsonLdText(str):
    """A text marked as a JSON-LD block, so that the HTML entities in its strings are decoded."""


def _has_json_ld_type(element: Node) -> bool:
    return type(element) is Element and "ld+json" in (element.attr("type") or "").lower()


@operation(
    "JSON",
    stage=Stage.READ,
    rule_key="json",
    hint=MissDiagnosis.JSON,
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
    is_pure=always,
)
def _json(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Reads JSON from scripts, texts or other JSON values, and gives the values as one list."""
    from html2rdf.scripts import json_in_string, json_path, literals_of

    variable = action.options.get("variable")
    path = json_path(action.options["data"]) if "data" in action.options else lambda value: value
    parse = _json_parser(variable)

    def json(member: Any, context: Context) -> Iterator[Any]:
        source, element, _, _ = member
        found: Any = [source] if kind is Kind.JSON else parse(source, element, context)
        if isinstance(found, InvalidValue):
            raise InvalidValue(*found.args)
        if variable and kind is not Kind.JSON:
            found = literals_of(found, variable)
        for value in found:
            result = path(value)
            if result is None and kind is Kind.JSON and (inner := json_in_string(value)):
                result = path(inner)
            members = result if isinstance(result, list) else [result]
            yield from ((m, element, None, "data") for m in members if m is not None)

    read = each_member(json, action.label)
    if kind is not Kind.ELEMENTS:
        return read
    scripts_in = _script_finder(action, parse)
    return Batched(
        lambda items, contexts: read.function(list(map(scripts_in, items, contexts)), contexts)
    )


def _json_parser(variable: str | None) -> Callable[[str, Any, Context], Any]:
    """Return a function that parses a text as JSON, or finds a JavaScript variable in the text.

    For JSON, the function returns a list of at most one value. Results are cached on the page, so
    that rules share the work. For the same reason an `InvalidValue` is returned, not raised.
    """
    from html2rdf.scripts import find_variable, read_json_ld, read_page_json

    def parse(text: str, element: Any, context: Context) -> Any:
        memo, key = context.tree.memo, (read_page_json, variable, element, text)
        if key not in memo:
            try:
                if variable:
                    memo[key] = find_variable(text, variable)
                elif not text.strip():
                    memo[key] = []
                elif type(text) is _JsonLdText or _has_json_ld_type(element):
                    memo[key] = [read_json_ld(text)]
                else:
                    holder = element if type(element) is Element else None
                    memo[key] = [read_page_json(text, holder)]
            except InvalidValue as error:
                memo[key] = error
        return memo[key]

    return parse


def _script_finder(action: Action, parse: Callable[[str, Any, Context], Any]) -> Function:
    """Return a function that replaces elements with the texts in which to look for JSON.

    These are the scripts inside each element if the action reads a variable, and otherwise the
    JSON-LD blocks. If an element has none, its own text is used.
    """
    from html2rdf.embedded.blocks import flight_script, json_ld_blocks
    from html2rdf.scripts import is_flight_variable, is_stale

    variable, expression = action.options.get("variable"), action.options.get("data", "")

    is_flight = bool(variable and is_flight_variable(variable))

    def texts_in(element: Node) -> list[tuple[str, Element]]:
        if is_flight:
            return flight_script(element)
        if variable:
            found = [(script.text.strip(), script) for script in select_live(element, "script")]
        else:
            found = [(_JsonLdText(text), script) for text, script in json_ld_blocks(element)]
        if not found and type(element) is Element:
            return [(element.text.strip(), element)]
        return found

    def scripts_in(elements: Item, context: Context) -> Item:
        memo, texts = context.tree.memo, []
        if is_flight and elements:
            elements = [context.tree.root]  # No one script holds the whole of the data.
        for element in elements:
            # Keep one string object for each script, so that Python hashes the script only once.
            if (key := (_JsonLdText, bool(variable), is_flight, element)) not in memo:
                memo[key] = [(text, holder, text, "data") for text, holder in texts_in(element)]
            texts += memo[key]
        if context.run.page.lacks_scripts and (variable or not texts):
            warn_of_lost_scripts(action, context)
        if variable:
            found = (parse(text, script, context) for text, script, _, _ in texts)
            if is_stale(found, expression):
                context.run.warn(
                    f"{action.label}: a script changes {quoted(variable)} after the literal that "
                    "is read, and no code is run; check the value against the page"
                )
        return texts

    return scripts_in


@operation(
    "Items",
    stage=Stage.FIND,
    rule_key="embedded",
    keys={
        "data": Key(
            Shape.NAME,
            "A class. Finds its items, and those of its subclasses, in JSON-LD and microdata.",
            required=True,
        )
    },
    hint="the page's JSON-LD and microdata have no item of this class",
    gives=Kind.JSON,
    several=True,
    searches=True,
    is_pure=always,
)
def _items(action: Action, kind: Kind, setup: Setup) -> Function:
    """Finds the items of a class or its subclasses in the page's JSON-LD and microdata, as JSON."""
    from html2rdf.embedded.items import read_items, short_name

    settings = setup.settings
    schema, classes = settings.expand("schema:"), _with_subclasses(action.options["data"], settings)
    names = set(map(short_name, classes))

    def find(context: Context) -> Item:
        run, tree = context.run, context.tree
        if read_items not in tree.memo:
            tree.memo[read_items] = read_items(tree, schema, settings.contexts, takes_items)
        page = tree.memo[read_items]
        found = [item for types, item in page.items if not classes.isdisjoint(types)]
        if run.page.lacks_scripts and not found:
            warn_of_lost_scripts(action, context)
        for message, raw in page.problems:
            # A fault in other data must not fail the page, but a block that names the class may
            # hide a whole item.
            if raw and not names.isdisjoint(_LAST_WORD_OF_STRING(raw)):
                run.report(message, raw, action.label)
            elif found:
                run.warn(f"{action.label}: {quoted(raw) if raw else 'a value'} {message}")
        return [(item, tree.root, None, "data") for item in found]

    def items(_: Item, context: Context) -> Item:
        if find not in context.tree.memo:
            context.tree.memo[find] = find(context)
        return list(context.tree.memo[find])

    return items


@lru_cache(maxsize=4096)
def takes_items(property_iri: str) -> bool:
    """Return whether a property's values may be items, and not only links, texts or numbers."""
    from html2rdf.vocabularies import BUILT_IN_TERMS

    kinds = BUILT_IN_TERMS.value_kinds(property_iri)
    return not kinds or "resource" in kinds


def _with_subclasses(name: str, settings: Settings) -> set[str]:
    """Return the IRIs of a class and its subclasses. A plain name is schema.org's by default."""
    from html2rdf.embedded.schemaorg import normalise_schema_iri

    iri = settings.expand(name if ":" in name or settings.vocab else f"schema:{name}")
    return {
        normalise_schema_iri(each, settings.expand("schema:"))
        for each in settings.terms.subclasses(iri)
    }


@operation(
    "Embedded",
    keys={"data": Key(Shape.CHOICE, "The syntax to read.", required=True, choices=EMBEDDED_KINDS)},
    title="embedded",
    hint="the page carries no data in this syntax, or none that is new",
    writes=Writes.EMBEDDED,
    keeps_item=True,
    prefixes=lambda _: ["schema", "xsd"],
)
def _embedded(action: Action, kind: Kind, setup: Setup) -> Function:
    """Adds the triples that are embedded in the page in one syntax, such as JSON-LD. The item goes
    on unchanged.
    """
    from html2rdf.embedded import Harvest, extractor

    settings, makes_records = setup.settings, setup.makes_records
    extract, number = extractor(action.options["data"]), setup.writer_number(action)
    rule_id, schema = rule_id_of(action.options["data"]), settings.expand("schema:")

    def embedded(item: Item, context: Context) -> Item:
        run, tree = context.run, context.tree
        if run.page.lacks_scripts and action.options["data"] == "json-ld":
            warn_of_lost_scripts(action, context)
        graph: PageGraph = {}
        report = partial(run.report, rule=action.label)
        extract(
            Harvest(
                document=tree.root,
                iri=tree.iri,
                base=tree.base,
                graph=graph,
                mint=lambda: run.namer.mint(rule_id, f"<{run.iri}>")[0],
                on_problem=report,
                warn=lambda message: run.warn(f"{action.label}: {message}"),
                schema=schema,
                contexts=settings.contexts,
            )
        )
        report_lost_characters_in(graph, report)
        record_embedded_values(graph, number, run)
        if makes_records:
            context.resource["@graph"] += graph_as_records(graph)
        else:
            for subject, statements in graph.items():
                run.graph.open_subject(subject).update(statements)
        return item

    return embedded
