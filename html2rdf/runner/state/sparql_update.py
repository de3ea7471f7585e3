"""Writing the changes of a run as one SPARQL Update request that real parsers accept.

Parsers recurse over the operations of a request, and over the triples of a `GRAPH` block. So the
changes of many graphs share one operation, and operations and blocks both have a largest size.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

from html2rdf.runner.state.changes import GraphDifference, graph_differences
from html2rdf.runner.state.result_store import ResultStore

_TRIPLES_PER_OPERATION = 5_000
"""rdflib fails at about 80 operations, so a lower number would limit the size of a change."""
_BYTES_PER_OPERATION = 2_000_000
_TRIPLES_PER_BLOCK = 1_000
"""Virtuoso refuses 6,000 triples in one `GRAPH` block."""
_GRAPHS_PER_CLEARING = 2_000
"""Virtuoso refuses 5,000 values in one `VALUES` block."""

_BLANK_NODE = re.compile(rb"^(\S+ \S+ )?_:(\S+)", re.M)
_ESCAPE = re.compile(rb"\\\\([uU])?|\\u([0-9A-F]{4})")

_NO_CHANGE = b"INSERT DATA { }"
"""An operation that does nothing. rdflib refuses a request that has no operation."""
_CLEAR = b"""DELETE { GRAPH ?g { ?s ?p ?o } } WHERE { VALUES ?g {
%s
} GRAPH ?g { ?s ?p ?o } }"""
_REPLACE_PLACEHOLDERS = b"""\
INSERT { GRAPH <%(work)s> { ?iri <%(work)s:node> [] } }
WHERE { GRAPH <%(work)s> { ?iri <%(work)s:graph> ?g } } ;
DELETE { GRAPH ?g { ?iri ?p ?o } } INSERT { GRAPH ?g { ?node ?p ?o } }
WHERE { GRAPH <%(work)s> { ?iri <%(work)s:graph> ?g ; <%(work)s:node> ?node }
  GRAPH ?g { ?iri ?p ?o } } ;
DELETE { GRAPH ?g { ?s ?p ?iri } } INSERT { GRAPH ?g { ?s ?p ?node } }
WHERE { GRAPH <%(work)s> { ?iri <%(work)s:graph> ?g ; <%(work)s:node> ?node }
  GRAPH ?g { ?s ?p ?iri } } ;
DROP SILENT GRAPH <%(work)s>"""

_GraphTriples: TypeAlias = tuple[bytes, bytes]
"""The IRI of a graph, and one or more lines of N-Triples that belong to it."""


def sparql_update(results: ResultStore) -> Iterator[bytes]:
    """Yield, in pieces, the request that turns the last good run's dataset into this run's."""
    operations = _Update(results).operations()
    yield next(operations, _NO_CHANGE)
    for operation in operations:
        yield b" ;\n" + operation
    yield b"\n"


class _Update:
    """The operations of one request.

    An update cannot name a blank node that is in the store, so a graph whose change involves one
    is cleared and inserted whole. A blank node's label cannot be shared by two operations either,
    and Virtuoso refuses it in `INSERT DATA`. So each is inserted as a placeholder IRI, which is
    listed in a work graph. The last operations replace all placeholders, and drop the work graph.
    """

    def __init__(self, results: ResultStore) -> None:
        self._results = results
        # Random, so that no page can give an IRI that would be taken for a placeholder.
        self._work_graph = b"urn:html2rdf:" + os.urandom(8).hex().encode()
        self._replaced_graphs: dict[bytes, int] = {}
        """The graphs that are cleared and inserted whole. Each has a number of its own."""

    def operations(self) -> Iterator[bytes]:
        """Yield the text of each operation."""
        # All deletions come first, since a store may take "2.50" and "2.5" for the same decimal.
        yield from _data_operations(b"DELETE DATA", self._deletions())
        if self._replaced_graphs:
            # The work graph is not empty if an earlier try of this request stopped midway.
            graphs = [b"<%s>" % graph for graph in (self._work_graph, *self._replaced_graphs)]
            for start in range(0, len(graphs), _GRAPHS_PER_CLEARING):
                yield _CLEAR % b"\n".join(graphs[start : start + _GRAPHS_PER_CLEARING])
        yield from _data_operations(b"INSERT DATA", self._insertions())
        if self._replaced_graphs:
            yield _REPLACE_PLACEHOLDERS % {b"work": self._work_graph}

    def _deletions(self) -> Iterator[_GraphTriples]:
        """Yield the lost triples, and note the graphs that must be replaced whole instead."""
        for difference in graph_differences(self._results):
            graph = difference.graph_iri.encode()
            # A new graph is cleared too, so that an update that is applied twice does no harm.
            if _involves_blank_node(difference):
                self._replaced_graphs[graph] = len(self._replaced_graphs)
            else:
                yield graph, difference.lost

    def _insertions(self) -> Iterator[_GraphTriples]:
        for difference in graph_differences(self._results):
            graph = difference.graph_iri.encode()
            if graph in self._replaced_graphs:
                for row_id in difference.row_ids:
                    yield from self._with_placeholders(graph, self._results.ntriples(row_id))
            else:
                for ntriples in difference.gained:
                    yield graph, ntriples

    def _with_placeholders(self, graph: bytes, ntriples: bytes) -> Iterator[_GraphTriples]:
        """Yield a page's triples with IRIs for blank nodes, and the triples that list the IRIs."""
        listing: dict[bytes, bytes] = {}

        def placeholder(found: re.Match[bytes]) -> bytes:
            iri = b"<%s:%d:%s>" % (self._work_graph, self._replaced_graphs[graph], found[2])
            listing[iri] = b"%s <%s:graph> <%s> .\n" % (iri, self._work_graph, graph)
            return (found[1] or b"") + iri

        # Each pass replaces one term of a line, and the subject and object may both be blank.
        for _ in range(2):
            ntriples = _BLANK_NODE.sub(placeholder, ntriples)
        yield graph, ntriples
        yield self._work_graph, b"".join(listing.values())


def _involves_blank_node(difference: GraphDifference) -> bool:
    return bool(_BLANK_NODE.search(difference.lost)) or any(
        map(_BLANK_NODE.search, difference.gained)
    )


def _data_operations(keyword: bytes, pieces: Iterable[_GraphTriples]) -> Iterator[bytes]:
    """Yield as few `INSERT DATA` or `DELETE DATA` operations as the limits on size allow."""
    batch: list[_GraphTriples] = []
    size = 0
    for graph, ntriples in pieces:
        for line in ntriples.splitlines(keepends=True):
            batch.append((graph, line))
            size += len(line)
            if len(batch) == _TRIPLES_PER_OPERATION or size >= _BYTES_PER_OPERATION:
                yield _data_operation(keyword, batch)
                batch, size = [], 0
    if batch:
        yield _data_operation(keyword, batch)


def _data_operation(keyword: bytes, batch: list[_GraphTriples]) -> bytes:
    blocks = []
    for graph, group in groupby(batch, itemgetter(0)):
        lines = [line for _, line in group]
        for start in range(0, len(lines), _TRIPLES_PER_BLOCK):
            triples = b"".join(lines[start : start + _TRIPLES_PER_BLOCK])
            blocks.append(b"GRAPH <%s> {\n%s}\n" % (graph, triples))
    return b"%s {\n%s}" % (keyword, _with_sparql_escapes(b"".join(blocks)))


def _with_sparql_escapes(ntriples: bytes) -> bytes:
    """Rewrite the escapes in N-Triples so that a SPARQL parser reads the same texts.

    SPARQL 1.1 replaces code point escapes before it parses, even after an escaped backslash.
    They are written in the long form, since rdflib reads up to eight digits of the short one.
    A tab is escaped, since rdflib turns a raw one into spaces.
    """

    def escaped(found: re.Match[bytes]) -> bytes:
        if found[1]:
            return rb"\\\U%08X" % ord(found[1])
        return rb"\U0000" + found[2] if found[2] else found[0]

    return _ESCAPE.sub(escaped, ntriples).replace(b"\t", rb"\t")
