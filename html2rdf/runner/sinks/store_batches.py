"""Writing and examining many small graphs with one SPARQL request, in the stores that we know.

The Graph Store Protocol takes a request for each graph, and always works. So this module only
offers a short cut: whatever it declines, or the store refuses, is then done graph by graph.

Pages are untrusted, and SPARQL parsers do not read all N-Triples as N-Triples parsers do. So a
graph goes into a request only if all its terms are "plain": they match the patterns below.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from html2rdf.runner.sinks.store_connection import StoreConnection, StoreResponse
from html2rdf.terms import XSD

FEWEST_GRAPHS = 20
"""For fewer graphs than this, a request for each is quick enough."""
GRAPHS_PER_QUERY = 500
_GRAPHS_PER_UPDATE = 200
"""Virtuoso refuses a request with 1,000 operations."""
_TRIPLES_PER_UPDATE = 2_000
_BYTES_PER_UPDATE = 1_000_000
_SMALL_GRAPH_TRIPLES = 200
"""A larger graph is quicker in a request of its own, since N-Triples is quicker to parse."""
_SMALL_GRAPH_BYTES = 100_000
_MOST_FAILURES = 3
"""After this many failed requests, the short cut is no longer tried."""

# Virtuoso gives some schemes, such as `bif:`, a meaning. Resolving an IRI removes `/./` and `/../`.
_IRI = rb'<(?:https?|urn|mailto|tel|file)(?![^>]*[/:]\.\.?[/?#>]):[^\x00-\x20<>"{}|^`\\]*+>'
_BLANK_NODE = rb"_:\w++"
# SPARQL replaces `\u` and its digits before it parses, even after an escaped backslash.
_TEXT = rb'"(?:[^\x00-\x08\x0a-\x1f"\\]++|\\["nrt]|\\\\(?![uU]))*+"'
_LANGUAGE = rb"@[a-zA-Z]++(?:-[a-zA-Z0-9]++)*+"
_NODE = rb"(?:%s|%s)" % (_IRI, _BLANK_NODE)
_IS_PLAIN_IRI = re.compile(_IRI).fullmatch
_LABEL_START = re.compile(rb"^_:|(?<=> )_:(?=\w++ \.$)", re.M)


class _Product(NamedTuple):
    """A kind of store whose SPARQL services are known to hold the data of its Graph Store."""

    server: str
    """The start of its `Server` header."""
    graph_store: str
    """The last segment of the path of its Graph Store service. The next two take its place."""
    query: str
    update: str
    node: bytes
    """The pattern of the subjects that it accepts in `INSERT DATA`."""
    typed_values: dict[bytes, bytes]
    """Patterns for the XSD datatypes and quoted values that it stores just as from N-Triples."""


_OXIGRAPH = _Product("Oxigraph/", "store", "query", "update", _NODE, {rb"\w++": _TEXT})
_VIRTUOSO = _Product(
    "Virtuoso/",
    "sparql-graph-crud-auth",
    "sparql-auth",
    "sparql-auth",
    # It refuses blank nodes there, and `INSERT` with `WHERE` fails on those of several graphs.
    _IRI,
    # It changes other values on this way: the double "1.0E3" would become a decimal.
    {
        b"(?:string|anyURI)": _TEXT,
        b"boolean": rb'"(?:true|false)"',
        b"integer": rb'"-?\d{1,18}"',
        b"decimal": rb'"-?\d{1,9}(?:\.\d{1,6})?"',
        b"gYear": rb'"\d{4}"',
        b"date": rb'"\d{4}-\d\d-\d\d"',
        b"dateTime": rb'"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)?"',
    },
)


class NewGraph(NamedTuple):
    """The whole new content of a named graph. A graph with no triples is deleted."""

    iri: str
    ntriples: bytes


class BatchService:
    """The SPARQL query and update services of a store. Several threads may use them at once."""

    def __init__(self, connection: StoreConnection, product: _Product) -> None:
        self._connection, self._product = connection, product
        self._failures = 0
        self._is_plain = _plain_triples(product).fullmatch

    def in_batches(self, graphs: Iterable[NewGraph]) -> Iterator[list[NewGraph]]:
        """Divide the small, plain graphs into batches for `replace`. Leave out all others."""
        batch: list[NewGraph] = []
        triples = size = 0
        for graph in graphs:
            lines = graph.ntriples.count(b"\n")
            if lines > _SMALL_GRAPH_TRIPLES or len(graph.ntriples) > _SMALL_GRAPH_BYTES:
                continue
            if not (_IS_PLAIN_IRI(_term(graph.iri)) and self._is_plain(graph.ntriples)):
                continue
            batch.append(graph)
            triples, size = triples + lines, size + len(graph.ntriples)
            is_full = triples >= _TRIPLES_PER_UPDATE or size >= _BYTES_PER_UPDATE
            if is_full or len(batch) == _GRAPHS_PER_UPDATE:
                yield batch
                batch, triples, size = [], 0, 0
        if batch:
            yield batch

    def replace(self, graphs: Sequence[NewGraph]) -> bool:
        """Replace one of the batches that `in_batches` gave. Return whether that surely worked.

        After a failure, any of the graphs may be unchanged, empty or incomplete.
        """
        operations, blocks = [], []
        for number, (iri, ntriples) in enumerate(graphs):
            term = _term(iri)
            operations.append(b"DROP SILENT GRAPH " + term)
            if b"_:" in ntriples:
                # In one request, the same label in two graphs would be the same blank node.
                ntriples = _LABEL_START.sub(b"_:g%d_" % number, ntriples)
            if ntriples:
                blocks.append(b"GRAPH %s {\n%s}\n" % (term, ntriples))
        if blocks:
            operations.append(b"INSERT DATA {\n%s}" % b"".join(blocks))
        headers = {"Content-Type": "application/sparql-update", "Accept": "*/*"}
        return bool(self._post(self._product.update, headers, b" ;\n".join(operations)))

    def with_other_predicates(self, graphs: list[str], predicates: Collection[str]) -> list[str]:
        """Return those of some graphs that may have a predicate other than these N-Triples terms.

        If the store gives no clear answer, that is all of them.
        """
        asked = {graph for graph in graphs if _IS_PLAIN_IRI(_term(graph))}
        if not asked:
            return graphs
        known = list(filter(_IS_PLAIN_IRI, (_term(term[1:-1]) for term in sorted(predicates))))
        query = b"SELECT DISTINCT ?g { VALUES ?g { %s } GRAPH ?g { ?s ?p ?o } %s }" % (
            b" ".join(map(_term, sorted(asked))),
            b"FILTER (?p NOT IN (%s))" % b", ".join(known) if known else b"",
        )
        headers = {
            # Virtuoso 7.2 never answers a request of the type `application/sparql-query`.
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept": "application/sparql-results+json",
        }
        response = self._post(self._product.query, headers, urlencode({"query": query}).encode())
        found = _graphs_in(response.body) if response else None
        if found is None or not found <= asked:
            return graphs
        return [graph for graph in graphs if graph in found or graph not in asked]

    def _post(self, service: str, headers: dict[str, str], body: bytes) -> StoreResponse | None:
        """Send a request, and return the response only if it is a success from the store itself."""
        if self._failures >= _MOST_FAILURES:
            return None
        response = self._connection.try_service(service, headers, body)
        if response and response.is_success and response.server.startswith(self._product.server):
            return response
        self._failures += 1
        return None


def find_batch_service(connection: StoreConnection, server: str) -> BatchService | None:
    """Return the SPARQL services of a store with this `Server` header, or None if it is unknown."""
    for product in (_OXIGRAPH, _VIRTUOSO):
        if server.startswith(product.server) and connection.service == product.graph_store:
            return BatchService(connection, product)
    return None


def _plain_triples(product: _Product) -> re.Pattern[bytes]:
    """Return the pattern of the N-Triples that may stand in a SPARQL update to a kind of store."""
    values = [product.node, rb"%s(?:%s)?" % (_TEXT, _LANGUAGE)]
    for datatype, text in product.typed_values.items():
        values.append(rb"%s\^\^<%s%s>" % (text, re.escape(XSD.encode()), datatype))
    return re.compile(rb"(?:%s %s (?:%s) \.\n)*+" % (product.node, _IRI, b"|".join(values)))


def _term(iri: str) -> bytes:
    return b"<%s>" % iri.encode(errors="backslashreplace")


def _graphs_in(results: str) -> set[str] | None:
    """Return the values of `?g` in a query's JSON results, or None if the text is not that."""
    try:
        return {row["g"]["value"] for row in json.loads(results)["results"]["bindings"]}
    except (ValueError, LookupError, TypeError):
        return None
