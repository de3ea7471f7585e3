"""The difference between the last good run and this one, as RDF Patch or SPARQL Update."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from html2rdf.runner.state.result_store import GraphRow, ResultStore

_HAS_BLANK_NODE = re.compile(rb"^(?:\S+ \S+ )?_:", re.M).search
_ESCAPE = re.compile(rb"\\\\([uU])?|\\u([0-9A-F]{4})")
_PIECE_BYTES = 1 << 18


class GraphDifference(NamedTuple):
    """The triples that one named graph has lost and gained since the last good run."""

    graph_iri: str
    lost: bytes
    """The lost triples, as N-Triples."""
    gained: Iterable[bytes]
    """The gained triples, as pieces of N-Triples that each hold whole lines.

    The pieces of a new graph are read from the state one page at a time, and only once. A triple
    that several of its pages give is in each of their pieces.
    """
    row_ids: list[int]
    """The ids of the stored pages that make up the graph after this run."""


def encode_changes(results: ResultStore, path: str) -> Iterator[bytes]:
    """Yield the content of the file of `--changes`, in the format that its name asks for."""
    is_update = path.lower().removesuffix(".gz").endswith(".ru")
    pending = bytearray()
    for piece in _update(results) if is_update else _patch(results):
        pending += piece
        if len(pending) >= _PIECE_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending)


def _patch(results: ResultStore) -> Iterator[bytes]:
    yield b"TX .\n"
    for graph_iri, deleted, added, _ in graph_differences(results):
        graph = f"<{graph_iri}>".encode()
        if deleted:
            yield _rows(b"D ", deleted, graph)
        for ntriples in added:
            yield _rows(b"A ", ntriples, graph)
    yield b"TC .\n"


def _rows(mark: bytes, ntriples: bytes, graph: bytes) -> bytes:
    return (mark + ntriples.replace(b" .\n", b" %s .\n%s" % (graph, mark)))[: -len(mark)]


def _update(results: ResultStore) -> Iterator[bytes]:
    """Yield the changes as one SPARQL Update request."""
    separator = b""
    for difference in graph_differences(results):
        for head, pieces in _operations(difference, results):
            yield separator + head
            if pieces is not None:
                yield b" { GRAPH %s {\n" % f"<{difference.graph_iri}>".encode()
                yield from map(_for_sparql, pieces)
                yield b"} }"
            separator = b" ;\n"
    yield b"\n"


def _operations(
    difference: GraphDifference, results: ResultStore
) -> Iterator[tuple[bytes, Iterable[bytes] | None]]:
    graph_iri, deleted, added, rows = difference
    graph = f"<{graph_iri}>".encode()
    # An update cannot name a blank node that is in the store, so such a graph is replaced whole.
    # That goes for a new one too, so that an update that is applied twice does no harm.
    is_listed = isinstance(added, list)
    pieces = [deleted, *added] if is_listed else map(results.ntriples, rows)
    if any(map(_HAS_BLANK_NODE, pieces)):
        yield b"DROP SILENT GRAPH " + graph, None
        deleted, added = b"", map(results.ntriples, rows) if rows else []
    if deleted:
        yield b"DELETE DATA", [deleted]
    if added:
        yield b"INSERT DATA", added


def _for_sparql(ntriples: bytes) -> bytes:
    """Rewrite the escapes in N-Triples so that a SPARQL parser reads the same texts.

    SPARQL 1.1 replaces code point escapes before it parses, even after an escaped backslash.
    They are written in the long form, since rdflib reads up to eight digits of the short one.
    """

    def escaped(found: re.Match[bytes]) -> bytes:
        if found[1]:
            return rb"\\\U%08X" % ord(found[1])
        return rb"\U0000" + found[2] if found[2] else found[0]

    return _ESCAPE.sub(escaped, ntriples)


def graph_differences(results: ResultStore) -> Iterator[GraphDifference]:
    """Yield each named graph whose triples differ from the last good run's, sorted by name.

    Call this after `ResultStore.retire`, and before `ResultStore.delete_retired`.
    """
    for graph_iri, group in groupby(results.rows_of_changed_graphs(), attrgetter("graph_iri")):
        parts = list(group)
        row_ids = [part.id for part in parts if part.remains]
        if not any(part.is_old for part in parts):
            yield GraphDifference(graph_iri, b"", map(results.ntriples, row_ids), row_ids)
            continue
        lost, gained = _compared(parts, results)
        if lost or gained:
            yield GraphDifference(graph_iri, lost, [gained] if gained else [], row_ids)


def _compared(parts: list[GraphRow], results: ResultStore) -> tuple[bytes, bytes]:
    """Return the triples that a graph has lost and gained. Only changed pages take memory."""

    def lines(*, was: bool, remains: bool) -> Iterator[bytes]:
        for part in parts:
            if (part.is_old, part.remains) == (was, remains):
                yield from results.ntriples(part.id).splitlines(keepends=True)

    old = dict.fromkeys(lines(was=True, remains=False))
    new = dict.fromkeys(lines(was=False, remains=True))
    common = old.keys() & new.keys()
    common.update(line for line in lines(was=True, remains=True) if line in old or line in new)
    return (
        b"".join(line for line in old if line not in common),
        b"".join(line for line in new if line not in common),
    )
