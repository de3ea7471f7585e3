"""The writer for the formats that rdflib serializes, such as TriX and N3."""

from typing import IO

from html2rdf.formats import xml_syntax
from html2rdf.formats.lines import NQuadsWriter
from html2rdf.formats.triples import drop_unwritable, surrogate_problem
from html2rdf.formats.writer import PageData, Vocabulary
from html2rdf.terms import PageGraph

_RDF_XML = ("xml", "pretty-xml")


class RdflibWriter(NQuadsWriter):
    """Encodes each page as N-Quads, and has rdflib convert the whole output when the run ends."""

    def __init__(self, vocabulary: Vocabulary, serializer: str) -> None:
        super().__init__(vocabulary)
        self._serializer = serializer
        self.rewrite = self._serialize

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.vocabulary, self._serializer)

    def encode(self, data: PageData) -> bytes:
        # Check here, since rdflib sees the triples only at the end, too late to blame a page.
        drop_unwritable(data, self.why_unwritable)
        return super().encode(data)

    def why_unwritable(self, predicate: str, value: str) -> str | None:
        if self._serializer in _RDF_XML:
            datatype = value.rpartition('"')[2] if value[0] == '"' else ""
            if "&" in predicate or "&" in datatype:
                return "rdflib does not escape the & in this IRI; use --format rdfxml alone"
            return xml_syntax.name_problem(predicate[1:-1]) or xml_syntax.text_problem(value)
        if self._serializer == "trix":
            return xml_syntax.text_problem(value)
        return surrogate_problem(value)

    def _serialize(self, quads: IO[bytes]) -> list[bytes]:
        """Convert the N-Quads of the whole run to the final format, and return the document."""
        # Imported here, since the workers do not need rdflib.
        from html2rdf.formats.rdflib_serializers import serialize

        return [serialize(self._serializer, _parse_quads(quads.read()), self.vocabulary.prefixes)]


def _parse_quads(quads: bytes) -> dict[str, PageGraph]:
    """Parse N-Quads that html2rdf wrote, and return the triples of each graph by its name.

    rdflib's parser is not used, since it would rewrite the literals.
    """
    graphs: dict[str, PageGraph] = {}
    for line in quads.splitlines():
        subject, _, rest = line.decode().removesuffix(" .").partition(" ")
        statement, _, name = rest.rpartition(" ")
        graphs.setdefault(name, {}).setdefault(subject, {})[statement] = None
    return graphs
