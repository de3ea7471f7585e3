"""Where each triple came from: its rule, its element and its raw text."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from html2rdf.dom import Tree
from html2rdf.dom.places import ElementPaths, enclosing
from html2rdf.embedded import JSON_LD
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind, element_of
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.terms import literal, split_literal

_MARKUP_OF = {
    "json-ld": JSON_LD,
    "microdata": "[itemscope], [itemprop], [itemprop-reverse]",
    "rdfa": "[property], [typeof], [rel], [rev], [vocab]",
    "opengraph": 'meta[property*=":"], meta[name*=":"]',
}

_WRITE_TRIPLES = (Writes.VALUES, Writes.RESOURCE, Writes.CLASS, Writes.EMBEDDED)
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Origin(NamedTuple):
    action: Action
    element: Any
    """In the page itself, never in a copy. For a page that was put aside, its path."""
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
        def noting(item: Item, context: Context) -> Any:
            run, tree = context.run, context.tree
            if run is not self._run:
                # The page before is forgotten here, since it may have failed midway.
                self._run, self._tree, self._origins = run, tree, {}
            graph, sheet = run.graph, context.at(context.position)
            run.graph = ExtractedGraph()
            sheet.resource = run.graph.open_subject(context.subject)
            try:
                result = function(item, sheet)
            finally:
                written, run.graph = run.graph, graph
                source_of = _sources(action, kind, item, context)
                for subject, statements in written.by_subject().items():
                    graph.open_subject(subject).update(statements)
                    for statement in statements:
                        element, raw = source_of(subject, statement.partition(" ")[2])
                        element = element if type(element) is str else tree.original(element)
                        self._origins.setdefault((subject, statement), Origin(action, element, raw))
            if isinstance(result, Context):
                result.resource = graph.open_subject(result.subject)
            return result

        return noting if action.operation.writes in _WRITE_TRIPLES else function

    def origin(self, subject: str, statement: str) -> Origin:
        """Of a triple of the latest page. Where several rules give it, the first counts."""
        if (subject, statement) not in self._origins:
            # A list is closed once the page is done, and its end goes with its last member.
            assert self._run
            statement = next(iter(self._run.graph.by_subject()[subject]))
        return self._origins[subject, statement]

    def settle(self, run: Extraction) -> None:
        """Leave the origins with the page, in a form that needs no tree."""
        if run is self._run and self._tree:
            path_of = ElementPaths(self._tree.root)
            for (subject, statement), (action, element, raw) in self._origins.items():
                path = element if type(element) is str else path_of(element)
                run.origins.setdefault((subject, statement), (action.label, path, raw))
        self._run, self._tree, self._origins = None, None, {}

    def json_lines(self, run: Extraction) -> bytes:
        """A line for each triple that is still in the graph."""
        self.settle(run)
        lines = []
        for subject, statements in run.graph.by_subject().items():
            for statement in statements:
                origin = run.origins.get((subject, statement))
                rule, path, raw = origin or run.origins[subject, next(iter(statements))]
                predicate, _, value = statement.partition(" ")
                entry = {
                    "subject": subject,
                    "predicate": predicate,
                    "object": value,
                    "page": run.iri,
                    "source": run.page.label,
                    "rule": rule,
                    "element": path,
                    "raw": raw,
                }
                # Half a character becomes the escape that JSON has for it.
                lines.append(f"{_to_json(entry)}\n".encode("utf-8", "backslashreplace"))
        return b"".join(lines)


def _sources(
    action: Action, kind: Kind, item: Item, context: Context
) -> Callable[[str, str], tuple[Any, str | None]]:
    """Gives the element and the raw text of a triple that an action wrote, by its two ends."""
    element = element_of(item, kind, context)
    if action.operation.writes is Writes.EMBEDDED:
        root = context.tree.root
        holder = enclosing(root.select(_MARKUP_OF[action.options["data"]]) or [root])
        return lambda _, value: (holder, split_literal(value)[0] if value[0] == '"' else None)
    if action.operation.writes is not Writes.VALUES:
        return lambda *_: (element, None)
    values = {v[0] if kind is Kind.TERMS else literal(v[0]): v[1:3] for v in reversed(item)}
    return lambda subject, value: values.get(value) or values.get(subject) or (element, None)
