"""The N-Triples and N-Quads formats, in which each triple is one line."""

from html2rdf.formats.triples import TripleWriter
from html2rdf.formats.writer import PageData


class NTriplesWriter(TripleWriter):
    """Writes N-Triples. A graph's terms are already in this syntax."""

    def _encode_graph(self, data: PageData) -> bytes:
        return data.graph.ntriples()


class NQuadsWriter(NTriplesWriter):
    """Writes N-Quads, with a named graph for each page."""

    def encode(self, data: PageData) -> bytes:
        return as_quads(super().encode(data), data.graph_iri or data.iri)


def as_quads(ntriples: bytes, graph_iri: str) -> bytes:
    """Turn N-Triples into N-Quads by adding a graph's name to each line."""
    return ntriples.replace(b" .\n", f" <{graph_iri}> .\n".encode())
