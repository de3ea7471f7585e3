"""The part of a page's graph that the studio draws, with each triple's origin."""

from copy import copy
from typing import Any

from html2rdf.engine.context import Extraction
from html2rdf.engine.provenance import Provenance
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.formats import Vocabulary
from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.turtle import TurtleWriter
from html2rdf.studio.page_view import PageView, shortened
from html2rdf.terms import RDF_TYPE, PageGraph, split_literal, triples

MOST_TRIPLES = 600
MOST_VALUES = 100
"""Of one predicate of one subject, so that a long list leaves room for what it lists."""


def result_view(run: Extraction, vocabulary: Vocabulary) -> dict[str, Any]:
    drawn = copy(run)
    graph = _drawn_part(run.graph.by_subject())
    drawn.graph = ExtractedGraph(graph)
    writer, prefixes = TurtleWriter(vocabulary), Prefixes(vocabulary.prefixes)
    body = writer.page(drawn).decode()
    shown = [_triple_view(*triple, prefixes) for triple in triples(graph)]
    # Below its subject, each triple has a line of its own, and `graph` is in their order.
    numbers = iter(range(len(shown)))
    turtle = [
        [shortened(line), next(numbers) if line.startswith(" ") else None]
        for line in (writer.header.decode() + body).split("\n")
    ]
    return {"triples": shown, "turtle": turtle, "total": run.graph.triple_count()}


def origins_view(run: Extraction, provenance: Provenance, view: PageView) -> list[dict[str, Any]]:
    """For each triple of `result_view`, in the same order."""
    return [
        view.origin([element], action.position.line, raw)
        for subject, statements in _drawn_part(run.graph.by_subject()).items()
        for action, element, raw in (provenance.origin(subject, s) for s in statements)
    ]


def _triple_view(subject: str, predicate: str, value: str, prefixes: Prefixes) -> dict[str, Any]:
    return {
        "subject": _short(subject, prefixes),
        "predicate": "a" if predicate == RDF_TYPE else _short(predicate, prefixes),
        **value_view(value, prefixes),
    }


def value_view(value: str, prefixes: Prefixes) -> dict[str, Any]:
    text, suffix = split_literal(value) if value[0] == '"' else (None, "")
    return {
        "object": _short(value, prefixes) if text is None else shortened(text),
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
