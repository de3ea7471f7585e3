"""The part of a page's graph that the studio draws, with each triple's origin."""

from types import SimpleNamespace
from typing import Any, cast

from html2rdf.engine.context import Extraction
from html2rdf.engine.provenance import Provenance
from html2rdf.formats import Vocabulary
from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.turtle import TurtleWriter
from html2rdf.studio.page_view import PageView
from html2rdf.terms import RDF_TYPE, PageGraph, split_literal, triples

MOST_TRIPLES = 600
MOST_VALUES = 100
"""Of one predicate of one subject, so that a long list leaves room for what it lists."""
_LONGEST_TEXT = 400


def result_view(run: Extraction, vocabulary: Vocabulary) -> dict[str, Any]:
    graph = _drawn_part(run.graph)
    writer, prefixes = TurtleWriter(vocabulary), Prefixes(vocabulary.prefixes)
    drawn = SimpleNamespace(page=run.page, iri=run.iri, graph=graph, report=run.report)
    body = writer.page(cast(Any, drawn)).decode()
    shown = [_triple_view(*triple, prefixes) for triple in triples(graph)]
    # Below its subject, each triple has a line of its own, and `graph` is in their order.
    numbers = iter(range(len(shown)))
    turtle = [
        [_clipped(line), next(numbers) if line.startswith(" ") else None]
        for line in (writer.header.decode() + body).split("\n")
    ]
    return {"triples": shown, "turtle": turtle, "total": sum(map(len, run.graph.values()))}


def origins_view(run: Extraction, provenance: Provenance, view: PageView) -> list[dict[str, Any]]:
    """For each triple of `result_view`, in the same order."""
    return [
        {
            "element": view.numbers.get(element),
            "path": view.clues.path_of(element),
            "line": action.position.line,
            "raw": raw and _clipped(raw),
        }
        for subject, statements in _drawn_part(run.graph).items()
        for action, element, raw in (provenance.origin(subject, s) for s in statements)
    ]


def _triple_view(subject: str, predicate: str, value: str, prefixes: Prefixes) -> dict[str, Any]:
    text, suffix = split_literal(value) if value[0] == '"' else (None, "")
    return {
        "subject": _short(subject, prefixes),
        "predicate": "a" if predicate == RDF_TYPE else _short(predicate, prefixes),
        "object": _short(value, prefixes) if text is None else _clipped(text),
        "isLiteral": text is not None,
        "suffix": _short(suffix[2:], prefixes) if suffix.startswith("^^") else suffix,
    }


def _drawn_part(graph: PageGraph) -> PageGraph:
    part: PageGraph = {}
    room = MOST_TRIPLES
    for subject, statements in graph.items():
        by_predicate: dict[str, list[str]] = {}
        for statement in statements:
            by_predicate.setdefault(statement[: statement.index(" ")], []).append(statement)
        kept = [s for group in by_predicate.values() for s in group[:MOST_VALUES]][:room]
        part[subject] = dict.fromkeys(kept)
        room -= len(kept)
        if not room:
            break
    return part


def _short(term: str, prefixes: Prefixes) -> str:
    return prefixes.name(term) or term


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
