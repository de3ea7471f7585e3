"""The difference between the last good run and this one, as RDF Patch or SPARQL Update."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from html2rdf.runner.state.shelf import Part, Shelf

_HAS_BLANK_NODE = re.compile(rb"^(?:\S+ \S+ )?_:", re.M).search
_ESCAPE = re.compile(rb"\\\\([uU])?|\\u([0-9A-F]{4})")
_PIECE_BYTES = 1 << 18


class _Difference(NamedTuple):
    graph: bytes
    deleted: bytes
    added: Iterable[bytes]
    """N-Triples, in pieces."""
    rows: list[int]
    """Those that make up the graph now."""


def changes_in(shelf: Shelf, path: str) -> Iterator[bytes]:
    is_update = path.lower().removesuffix(".gz").endswith(".ru")
    pending = bytearray()
    for piece in _update(shelf) if is_update else _patch(shelf):
        pending += piece
        if len(pending) >= _PIECE_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending)


def _patch(shelf: Shelf) -> Iterator[bytes]:
    yield b"TX .\n"
    for graph, deleted, added, _ in _differences(shelf):
        if deleted:
            yield _rows(b"D ", deleted, graph)
        for ntriples in added:
            yield _rows(b"A ", ntriples, graph)
    yield b"TC .\n"


def _rows(mark: bytes, ntriples: bytes, graph: bytes) -> bytes:
    return (mark + ntriples.replace(b" .\n", b" %s .\n%s" % (graph, mark)))[: -len(mark)]


def _update(shelf: Shelf) -> Iterator[bytes]:
    """One request, whose operations are joined by semicolons."""
    separator = b""
    for difference in _differences(shelf):
        for head, pieces in _operations(difference, shelf):
            yield separator + head
            if pieces is not None:
                yield b" { GRAPH %s {\n" % difference.graph
                yield from map(_for_sparql, pieces)
                yield b"} }"
            separator = b" ;\n"
    yield b"\n"


def _operations(
    difference: _Difference, shelf: Shelf
) -> Iterator[tuple[bytes, Iterable[bytes] | None]]:
    graph, deleted, added, rows = difference
    # An update cannot name a blank node that is in the store, so such a graph is replaced whole.
    # That goes for a new one too, so that an update that is applied twice does no harm.
    is_listed = isinstance(added, list)
    pieces = [deleted, *added] if is_listed else map(shelf.ntriples, rows)
    if any(map(_HAS_BLANK_NODE, pieces)):
        yield b"DROP SILENT GRAPH " + graph, None
        deleted, added = b"", map(shelf.ntriples, rows) if rows else []
    if deleted:
        yield b"DELETE DATA", [deleted]
    if added:
        yield b"INSERT DATA", added


def _for_sparql(ntriples: bytes) -> bytes:
    """SPARQL 1.1 replaces code point escapes before it parses, even after an escaped backslash.

    They are written in the long form, since rdflib reads up to eight digits of the short one.
    """

    def escaped(found: re.Match[bytes]) -> bytes:
        if found[1]:
            return rb"\\\U%08X" % ord(found[1])
        return rb"\U0000" + found[2] if found[2] else found[0]

    return _ESCAPE.sub(escaped, ntriples)


def _differences(shelf: Shelf) -> Iterator[_Difference]:
    for name, group in groupby(shelf.parts_of_touched_graphs(), attrgetter("graph")):
        graph, parts = f"<{name}>".encode(), list(group)
        rows = [part.id for part in parts if part.remains]
        if any(part.was for part in parts):
            deleted, added = _compared(parts, shelf)
            yield _Difference(graph, deleted, [added] if added else [], rows)
        else:
            yield _Difference(graph, b"", map(shelf.ntriples, rows), rows)


def _compared(parts: list[Part], shelf: Shelf) -> tuple[bytes, bytes]:
    """The triples that a graph has lost and gained. Only those of changed pages are held."""

    def lines(*, was: bool, remains: bool) -> Iterator[bytes]:
        for part in parts:
            if (part.was, part.remains) == (was, remains):
                yield from shelf.ntriples(part.id).splitlines(keepends=True)

    old = dict.fromkeys(lines(was=True, remains=False))
    new = dict.fromkeys(lines(was=False, remains=True))
    common = old.keys() & new.keys()
    common.update(line for line in lines(was=True, remains=True) if line in old or line in new)
    return (
        b"".join(line for line in old if line not in common),
        b"".join(line for line in new if line not in common),
    )
