"""N-Triples and N-Quads. Terms are already in this syntax, so a subject costs one `join`."""

from collections.abc import Iterable, Iterator
from itertools import chain

from html2rdf.formats.controls import escape_commands
from html2rdf.formats.triples import Chunk, TripleWriter
from html2rdf.formats.writer import Extracted


class _LineWriter(TripleWriter):
    def page(self, extracted: Extracted) -> bytes:
        return escape_commands(super().page(extracted))


class NTriplesWriter(_LineWriter):
    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        return _lines(chunks, " .\n")


class NQuadsWriter(_LineWriter):
    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        return _lines(chunks, f" {graph_name} .\n")


def as_quads(ntriples: bytes, graph_iri: str) -> bytes:
    """What `NQuadsWriter` gives for a page, from what `NTriplesWriter` gave."""
    return ntriples.replace(b" .\n", f" <{graph_iri}> .\n".encode())


def _lines(chunks: Iterable[Chunk], end: str) -> Iterator[str]:
    # One string for each subject, since one emoji makes Python use four bytes for each character.
    return chain.from_iterable(
        [f"{subject} {f'{end}{subject} '.join(statements)}{end}" for subject, statements in chunk]
        for chunk in chunks
    )
