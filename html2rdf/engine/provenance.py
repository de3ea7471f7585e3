"""Provenance: recording the rule, the element and the raw text that each triple came from."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from html2rdf.dom import Tree
from html2rdf.dom.positions import ElementPaths, common_ancestor
from html2rdf.embedded import JSON_LD
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind, element_of
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.terms import literal, split_literal

_SELECTOR_BY_SYNTAX = {
    "json-ld": JSON_LD,
    "microdata": "[itemscope], [itemprop], [itemprop-reverse]",
    "rdfa": "[property], [typeof], [rel], [rev], [vocab]",
    "opengraph": 'meta[property*=":"], meta[name*=":"]',
}

_WRITE_TRIPLES = (Writes.VALUES, Writes.RESOURCE, Writes.CLASS, Writes.EMBEDDED)
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class TripleOrigin(NamedTuple):
    """The source of one triple: the action that wrote it, its element and its raw text."""

    action: Action
    element: Any
    """The element that the triple came from. It is in the page itself, never in a copied section.

    For a page that was stored without its tree and resumed later, this is the element's path
    instead.
    """
    raw: str | None


class Provenance:
    """A tracer that records where each triple of the latest page came from.

    Each action first writes to an empty temporary graph, which is then copied to the real graph. So
    the tracer records exactly what the action wrote, without knowing how any triple is made.
    """

    def __init__(self) -> None:
        self._run: Extraction | None = None
        self._tree: Tree | None = None
        self._origins: dict[tuple[str, str], TripleOrigin] = {}

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        def recording(item: Item, context: Context) -> Any:
            run, tree = context.run, context.tree
            if run is not self._run:
                # The previous page may have failed midway, and so left its origins behind.
                self._run, self._tree, self._origins = run, tree, {}
            graph, temporary = run.graph, context.with_position(context.position)
            run.graph = ExtractedGraph()
            temporary.resource = run.graph.open_subject(context.subject)
            try:
                result = function(item, temporary)
            finally:
                written, run.graph = run.graph, graph
                source_of = _source_finder(action, kind, item, context)
                for subject, statements in written.by_subject().items():
                    graph.open_subject(subject).update(statements)
                    for statement in statements:
                        element, raw = source_of(subject, statement.partition(" ")[2])
                        element = element if type(element) is str else tree.element_in_page(element)
                        self._origins.setdefault(
                            (subject, statement), TripleOrigin(action, element, raw)
                        )
            if isinstance(result, Context):
                result.resource = graph.open_subject(result.subject)
            return result

        return recording if action.operation.writes in _WRITE_TRIPLES else function

    def origin(self, subject: str, statement: str) -> TripleOrigin:
        """Return the origin of a triple of the latest page, from the first rule that wrote it."""
        if (subject, statement) not in self._origins:
            # No action writes the `rdf:nil` that ends a list. It gets the last member's origin.
            assert self._run
            statement = next(iter(self._run.graph.by_subject()[subject]))
        return self._origins[subject, statement]

    def store_origins(self, run: Extraction) -> None:
        """Copy the recorded origins into a page's extraction, and reset this tracer.

        Elements are replaced by their paths, so that the page's tree is not needed any more.
        """
        if run is self._run and self._tree:
            path_of = ElementPaths(self._tree.root)
            for (subject, statement), (action, element, raw) in self._origins.items():
                path = element if type(element) is str else path_of(element)
                run.origins.setdefault((subject, statement), (action.label, path, raw))
        self._run, self._tree, self._origins = None, None, {}

    def json_lines(self, run: Extraction) -> bytes:
        """Return JSON Lines with the origin of each triple that is still in a page's graph."""
        self.store_origins(run)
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
                # A lone surrogate becomes a backslash escape, which is valid JSON.
                lines.append(f"{_to_json(entry)}\n".encode("utf-8", "backslashreplace"))
        return b"".join(lines)


def _source_finder(
    action: Action, kind: Kind, item: Item, context: Context
) -> Callable[[str, str], tuple[Any, str | None]]:
    """Return a function that finds the element and raw text behind a triple that an action wrote.

    The function takes the triple's subject and object.
    """
    element = element_of(item, kind, context)
    if action.operation.writes is Writes.EMBEDDED:
        root = context.tree.root
        holder = common_ancestor(root.select(_SELECTOR_BY_SYNTAX[action.options["data"]]) or [root])
        return lambda _, value: (holder, split_literal(value)[0] if value[0] == '"' else None)
    if action.operation.writes is not Writes.VALUES:
        return lambda *_: (element, None)
    # In reverse, so that the first of several equal values wins.
    sources = {
        value if kind is Kind.TERMS else literal(value): (value_element, raw)
        for value, value_element, raw, _ in reversed(item)
    }
    # In the triple of an inverse predicate, the value is the subject.
    return lambda subject, value: sources.get(value) or sources.get(subject) or (element, None)
