"""Output through rdflib: pages travel as N-Quads, and the whole run is serialized at its end."""

from typing import IO

from html2rdf.formats import xml_syntax
from html2rdf.formats.lines import NQuadsWriter
from html2rdf.formats.triples import drop_unwritable, surrogate_obstacle
from html2rdf.formats.writer import PageData, Vocabulary
from html2rdf.terms import PageGraph

_RDF_XML = ("xml", "pretty-xml")


class RdflibWriter(NQuadsWriter):
    def __init__(self, vocabulary: Vocabulary, serializer: str) -> None:
        super().__init__(vocabulary)
        self._serializer = serializer
        self.rewrite = self._serialize

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.vocabulary, self._serializer)

    def encode(self, data: PageData) -> bytes:
        # rdflib meets the triples when their pages are gone, too late for a report.
        drop_unwritable(data, self.obstacle)
        return super().encode(data)

    def obstacle(self, predicate: str, value: str) -> str | None:
        if self._serializer in _RDF_XML:
            datatype = value.rpartition('"')[2] if value[0] == '"' else ""
            if "&" in predicate or "&" in datatype:
                return "rdflib does not escape the & in this IRI; use --format rdfxml alone"
            return xml_syntax.name_obstacle(predicate[1:-1]) or xml_syntax.text_obstacle(value)
        if self._serializer == "trix":
            return xml_syntax.text_obstacle(value)
        return surrogate_obstacle(value)

    def _serialize(self, quads: IO[bytes]) -> list[bytes]:
        # Only here, since workers have no need of rdflib.
        from html2rdf.formats.rdflib_serializers import serialize

        return [serialize(self._serializer, _graphs(quads.read()), self.vocabulary.prefixes)]


def _graphs(quads: bytes) -> dict[str, PageGraph]:
    """Read our own N-Quads back, by graph name. rdflib's parser would rewrite the literals."""
    graphs: dict[str, PageGraph] = {}
    for line in quads.splitlines():
        subject, _, rest = line.decode().removesuffix(" .").partition(" ")
        statement, _, name = rest.rpartition(" ")
        graphs.setdefault(name, {}).setdefault(subject, {})[statement] = None
    return graphs
