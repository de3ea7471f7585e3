"""Where each triple came from: its rule, its element and its raw text."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from html2rdf.dom import Node, Tree
from html2rdf.dom.places import ElementPaths, enclosing
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind, element_of
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.terms import PageGraph, split_literal

_MARKUP_OF = {
    "json-ld": 'script[type*="ld+json" i]',
    "microdata": "[itemscope], [itemprop], [itemprop-reverse]",
    "rdfa": "[property], [typeof], [rel], [rev], [vocab]",
    "opengraph": 'meta[property*=":"], meta[name*=":"]',
}

_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Origin(NamedTuple):
    action: Action
    element: Node
    """In the page itself, never in a section's copy."""
    raw: str | None


class Provenance:
    """A tracer that knows the origins of the latest page's triples.

    An action writes to a blank sheet, which is then copied to the real graph. So what is noted is
    what the action wrote, and nothing here repeats how a triple is made.
    """

    def __init__(self) -> None:
        self._run: Extraction | None = None
        self._tree: Tree | None = None
        self._origins: dict[tuple[str, str], Origin] = {}

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        def of_values(values: Item, context: Context) -> Item:
            for value in values:
                self._note(function, [value], context, action, value[1], value[2])
            return values

        def of_item(item: Item, context: Context) -> Any:
            element = element_of(item, kind, context)
            return self._note(function, item, context, action, element, None)

        def of_page(item: Item, context: Context) -> Any:
            return self._note_embedded(lambda: function(item, context), context, action)

        wrappers: dict[Writes | None, Function] = {
            Writes.VALUES: of_values,
            Writes.RESOURCE: of_item,
            Writes.CLASS: of_item,
            Writes.EMBEDDED: of_page,
        }
        return wrappers.get(action.operation.writes, function)

    def origin(self, subject: str, statement: str) -> Origin:
        """Of a triple of the latest page. Where several rules give it, the first counts."""
        return self._origins[subject, statement]

    def json_lines(self, run: Extraction) -> bytes:
        """A line for each triple that is still in the graph."""
        if run is not self._run or not self._tree:
            return b""
        path_of, lines = ElementPaths(self._tree.root), []
        for subject, statements in run.graph.items():
            for statement in statements:
                action, element, raw = self._origins[subject, statement]
                predicate, _, value = statement.partition(" ")
                entry = {
                    "subject": subject,
                    "predicate": predicate,
                    "object": value,
                    "page": run.iri,
                    "source": run.page.label,
                    "rule": action.label,
                    "element": path_of(element),
                    "raw": raw,
                }
                # Half a character becomes the escape that JSON has for it.
                lines.append(f"{_to_json(entry)}\n".encode("utf-8", "backslashreplace"))
        self._run, self._tree, self._origins = None, None, {}
        return b"".join(lines)

    def _begin(self, context: Context) -> None:
        """Forget the page before, which may have failed midway."""
        self._run, self._tree, self._origins = context.run, context.tree, {}

    def _note(
        self,
        function: Function,
        item: Item,
        context: Context,
        action: Action,
        element: Node,
        raw: str | None,
    ) -> Any:
        if context.run is not self._run:
            self._begin(context)
        sheet = context.at(context.position)
        sheet.resource = {}
        result = function(item, sheet)
        origin = Origin(action, context.tree.original(element), raw)
        for statement in sheet.resource:
            context.resource[statement] = None
            self._origins.setdefault((context.subject, statement), origin)
        return result

    def _note_embedded(self, extract: Callable[[], Any], context: Context, action: Action) -> Any:
        run, root = context.run, context.tree.root
        if run is not self._run:
            self._begin(context)
        sheet: PageGraph = {}
        graph, run.graph = run.graph, sheet
        try:
            return extract()
        finally:
            run.graph = graph
            holder = enclosing(root.select(_MARKUP_OF[action.options["data"]]) or [root])
            for subject, statements in sheet.items():
                graph.setdefault(subject, {}).update(statements)
                for statement in statements:
                    value = statement.partition(" ")[2]
                    raw = split_literal(value)[0] if value[0] == '"' else None
                    self._origins.setdefault((subject, statement), Origin(action, holder, raw))
