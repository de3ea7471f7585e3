"""The part of a page's graph that the studio draws, with each triple's origin."""

from copy import copy

from html2rdf.engine.context import Extraction
from html2rdf.engine.provenance import Provenance
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.formats import Vocabulary
from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.turtle import TurtleWriter
from html2rdf.studio.page_view import JsonObject, PageView, truncate_for_display
from html2rdf.terms import RDF_TYPE, PageGraph, split_literal, triples

MOST_TRIPLES = 600
"""The largest number of a page's triples that the studio draws."""
_MOST_VALUES = 100
"""The most values that are drawn for one predicate of one subject.

The limit leaves room for the triples about the members of a long list.
"""


def result_view(run: Extraction, vocabulary: Vocabulary) -> JsonObject:
    """Return a page's first triples, as data and as lines of Turtle, and the number of all."""
    drawn = copy(run)
    graph = _drawn_part(run.graph.by_subject())
    drawn.graph = ExtractedGraph(graph)
    writer, prefixes = TurtleWriter(vocabulary), Prefixes(vocabulary.prefixes)
    body = writer.page(drawn).decode()
    shown = [_triple_view(*triple, prefixes) for triple in triples(graph)]
    # Below its subject, each triple has a line of its own, and `graph` is in their order.
    numbers = iter(range(len(shown)))
    turtle = [
        [truncate_for_display(line), next(numbers) if line.startswith(" ") else None]
        for line in (writer.header.decode() + body).split("\n")
    ]
    return {"triples": shown, "turtle": turtle, "total": run.graph.triple_count()}


def origins_view(run: Extraction, provenance: Provenance, view: PageView) -> list[JsonObject]:
    """Return the element, rule line and raw text that each drawn triple came from, in order."""
    return [
        view.origin([element], action.position.own_line, raw)
        for subject, statements in _drawn_part(run.graph.by_subject()).items()
        for action, element, raw in (
            provenance.origin(subject, statement) for statement in statements
        )
    ]


def _triple_view(subject: str, predicate: str, value: str, prefixes: Prefixes) -> JsonObject:
    return {
        "subject": _prefixed_name(subject, prefixes),
        "predicate": "a" if predicate == RDF_TYPE else _prefixed_name(predicate, prefixes),
        **value_view(value, prefixes),
    }


def value_view(value: str, prefixes: Prefixes) -> JsonObject:
    """Return an N-Triples term as the studio shows it: its text, and any datatype or language."""
    text, suffix = split_literal(value) if value[0] == '"' else (None, "")
    return {
        "object": _prefixed_name(value, prefixes) if text is None else truncate_for_display(text),
        "isLiteral": text is not None,
        "suffix": _prefixed_name(suffix[2:], prefixes) if suffix.startswith("^^") else suffix,
    }


def _drawn_part(graph: PageGraph) -> PageGraph:
    """Return as much of a page's graph as the studio draws, within the limits on triples."""
    part: PageGraph = {}
    room = MOST_TRIPLES
    for subject, statements in graph.items():
        by_predicate: dict[str, list[str]] = {}
        for statement in statements:
            by_predicate.setdefault(statement[: statement.index(" ")], []).append(statement)
        kept = [statement for group in by_predicate.values() for statement in group[:_MOST_VALUES]]
        kept = kept[:room]
        part[subject] = dict.fromkeys(kept)
        room -= len(kept)
        if not room:
            break
    return part


def _prefixed_name(term: str, prefixes: Prefixes) -> str:
    """Return an IRI term in its short form, such as `schema:name`, if a prefix fits it."""
    return prefixes.name(term) or term
