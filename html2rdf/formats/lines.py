"""N-Triples and N-Quads. Terms are already in this syntax."""

from io import BytesIO

from html2rdf.formats.controls import escape_commands
from html2rdf.formats.triples import TripleWriter
from html2rdf.formats.writer import Extracted

_MOST_PIECES = 4096


class NTriplesWriter(TripleWriter):
    def _encode(self, extracted: Extracted) -> bytes:
        buffer, pieces, sheet_lines = BytesIO(), [], extracted.sheet_lines
        for subject, said in extracted.graph.items():
            # Each piece is encoded by itself, since one wide character would widen a longer text.
            start = f"{subject} ".encode()
            for one in said:
                pieces.append(start)
                pieces.append(one.encode())
                pieces.append(b" .\n")
            if subject in sheet_lines or len(pieces) > _MOST_PIECES:
                buffer.write(b"".join(pieces))
                buffer.write(sheet_lines.get(subject, b""))
                pieces.clear()
        buffer.write(b"".join(pieces))
        return escape_commands(buffer.getvalue())


class NQuadsWriter(NTriplesWriter):
    def page(self, extracted: Extracted) -> bytes:
        return as_quads(super().page(extracted), extracted.graph_iri or extracted.iri)


def as_quads(ntriples: bytes, graph_iri: str) -> bytes:
    return ntriples.replace(b" .\n", f" <{graph_iri}> .\n".encode())
