"""N-Triples and N-Quads. Terms are already in this syntax."""

from collections.abc import Iterable, Iterator

from html2rdf.formats.controls import escape_commands
from html2rdf.formats.triples import Chunk, TripleWriter
from html2rdf.formats.writer import Extracted


class _LineWriter(TripleWriter):
    def page(self, extracted: Extracted) -> bytes:
        return escape_commands(super().page(extracted))


class NTriplesWriter(_LineWriter):
    def pieces(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[bytes]:
        return _lines(chunks, " .\n")


class NQuadsWriter(_LineWriter):
    def pieces(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[bytes]:
        return _lines(chunks, f" {graph_name} .\n")


def as_quads(ntriples: bytes, graph_iri: str) -> bytes:
    """What `NQuadsWriter` gives for a page, from what `NTriplesWriter` gave."""
    return ntriples.replace(b" .\n", f" <{graph_iri}> .\n".encode())


def _lines(chunks: Iterable[Chunk], end: str) -> Iterator[bytes]:
    # Each line is encoded by itself, since one wide character would widen all of a longer text.
    for chunk in chunks:
        yield b"".join(
            [f"{subject} {one}{end}".encode() for subject, said in chunk for one in said]
        )
