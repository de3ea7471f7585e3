"""The difference between the last good run and this one, for each graph and as an RDF Patch."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from html2rdf.runner.state.result_store import GraphRow, ResultStore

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


def rdf_patch(results: ResultStore, patch_id: str, previous_id: str | None) -> Iterator[bytes]:
    """Yield, in pieces, the RDF Patch that turns the last good run's dataset into this run's."""
    return _in_large_pieces(_patch_rows(results, patch_id, previous_id))


def last_good_quads(results: ResultStore) -> Iterator[bytes]:
    """Yield the last good run's dataset as N-Quads, in pieces."""
    return _in_large_pieces(
        _quad_rows(b"", ntriples, results.result(id).graph_iri)
        for id, _ in results.old_rows()
        if (ntriples := results.ntriples(id))
    )


def _patch_rows(results: ResultStore, patch_id: str, previous_id: str | None) -> Iterator[bytes]:
    yield f"H id <{patch_id}> .\n".encode()
    if previous_id:
        yield f"H prev <{previous_id}> .\n".encode()
    yield b"TX .\n"
    for difference in graph_differences(results):
        if difference.lost:
            yield _quad_rows(b"D ", difference.lost, difference.graph_iri)
        for ntriples in difference.gained:
            yield _quad_rows(b"A ", ntriples, difference.graph_iri)
    yield b"TC .\n"


def _quad_rows(mark: bytes, ntriples: bytes, graph_iri: str | None) -> bytes:
    """Put a mark before each line of N-Triples, and the name of a graph after its triple."""
    line_end = f" <{graph_iri}> .\n".encode()
    return (mark + ntriples.replace(b" .\n", line_end + mark)).removesuffix(mark)


def _in_large_pieces(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Join small pieces, since each write to an output has a fixed cost."""
    pending = bytearray()
    for piece in pieces:
        pending += piece
        if len(pending) >= _PIECE_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending)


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
