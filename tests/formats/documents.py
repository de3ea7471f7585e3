"""Writing pages as a run does, and reading the result back with two independent parsers."""

from dataclasses import dataclass, field
from io import BytesIO
from unittest.mock import patch

import pyoxigraph as ox
import rdflib

from html2rdf import terms
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.formats import Vocabulary, writer_for

EX = "http://example.org/ns#"
PREFIXES = {"ex": EX, "xsd": terms.XSD}
STREAMED = ["nt", "ttl", "nq", "trig", "jsonld", "rdfxml"]
RDFLIB_ONLY = ["n3", "longturtle", "pretty-xml", "trix", "hext", "patch"]
WRITERS = [(name, False) for name in STREAMED] + [(name, True) for name in STREAMED + RDFLIB_ONLY]
WITH_GRAPHS = {"nq", "trig", "trix", "hext", "patch"}

OXIGRAPH_FORMATS = {
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "ttl": ox.RdfFormat.TURTLE,
    "longturtle": ox.RdfFormat.TURTLE,
    "n3": ox.RdfFormat.N3,
    "trig": ox.RdfFormat.TRIG,
    "jsonld": ox.RdfFormat.JSON_LD,
    "rdfxml": ox.RdfFormat.RDF_XML,
    "pretty-xml": ox.RdfFormat.RDF_XML,
}
RDFLIB_PARSERS = {
    "nq": "nquads",
    "longturtle": "ttl",
    "jsonld": "json-ld",
    "rdfxml": "xml",
    "pretty-xml": "xml",
}


@dataclass
class Result:
    iri: str
    graph: ExtractedGraph
    problems: list = field(default_factory=list)
    graph_iri: str | None = None

    def report(self, message, raw=None):
        self.problems.append((message, raw))


def page_of(triples, iri="http://example.org/page"):
    graph = {"<urn:x:undescribed>": {}}
    for subject, predicate, value in triples:
        graph.setdefault(subject, {})[f"{predicate} {value}"] = None
    return Result(iri, ExtractedGraph(graph))


def write(name, pages, prefixes=PREFIXES, through_rdflib=False):
    writer = writer_for(name, Vocabulary(prefixes), through_rdflib)
    body = writer.separator.join(filter(None, map(writer.page, pages)))
    document = writer.header + body + writer.footer
    return b"".join(writer.rewrite(BytesIO(document))) if writer.rewrite else document


def assert_reads_back(name, document, pages):
    expected = canonical(
        (*triple, f"<{page.iri}>" if name in WITH_GRAPHS else "")
        for page in pages
        for triple in terms.triples(page.graph.by_subject())
    )
    if name in OXIGRAPH_FORMATS:
        assert canonical(read_with_oxigraph(name, document)) == expected, document.decode()
    assert canonical(read_with_rdflib(name, document)) == expected, document.decode()


def read_with_oxigraph(name, document):
    for *triple, graph in ox.parse(document, OXIGRAPH_FORMATS[name]):
        yield *map(str, triple), str(graph) if name in WITH_GRAPHS else ""


def read_with_rdflib(name, document):
    graph = rdflib.Dataset() if name in WITH_GRAPHS else rdflib.Graph()
    with patch.object(rdflib, "NORMALIZE_LITERALS", False):
        graph.parse(data=document, format=RDFLIB_PARSERS.get(name, name))
    for row in graph:
        yield *map(text_of, row[:3]), text_of(row[3]) if name in WITH_GRAPHS else ""


def text_of(term):
    if isinstance(term, rdflib.Literal):
        return terms.literal(str(term), term.datatype and str(term.datatype), term.language)
    return term.n3()


def canonical(quads):
    """Return the quads in a canonical form that does not depend on blank node labels."""
    text = "".join(f"{' '.join(quad)} .\n" for quad in quads)
    dataset = ox.Dataset(ox.parse(text, ox.RdfFormat.N_QUADS))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.RDFC_1_0)
    return sorted(map(str, dataset))
