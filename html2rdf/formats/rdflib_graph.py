"""Turning a page's triples into rdflib objects, without changing the text of any literal."""

import logging
from collections.abc import Callable, Mapping
from functools import lru_cache

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.store import Store
from rdflib.term import Identifier

from html2rdf.formats.triples import CACHE_SIZE
from html2rdf.terms import XSD, PageGraph, split_literal

_TERM_LOG = logging.getLogger("rdflib.term")
_BOOLEAN = f"^^<{XSD}boolean>"


def new_graph(prefixes: Mapping[str, str], store: Store | str = "default") -> Graph:
    """Return an empty rdflib graph in which the given prefixes are bound."""
    graph = Graph(store, bind_namespaces="core")
    # In reverse, so that the first of two prefixes for one namespace is the one that stays.
    for name, iri in reversed(list(prefixes.items())):
        graph.bind(name, iri, replace=True)
    return graph


def add_page(graph: Graph, page_graph: PageGraph) -> None:
    """Add a page's triples to an rdflib graph. Valid typed literals get their Python values."""

    # rdflib logs a traceback for each ill-typed literal that a page's embedded data holds.
    def is_worth_logging(record: logging.LogRecord) -> bool:
        return not record.exc_info

    _TERM_LOG.addFilter(is_worth_logging)
    try:
        add_triples(graph, page_graph, _literal_with_value)
    finally:
        _TERM_LOG.removeFilter(is_worth_logging)


def add_triples(
    graph: Graph, page_graph: PageGraph, make_literal: Callable[[str], Literal]
) -> None:
    """Add a page's triples to an rdflib graph, using `make_literal` to convert each literal."""
    # Make one object for each term. rdflib compares terms in slow Python code, and a dictionary
    # skips that comparison for identical objects.
    terms: dict[str, Identifier] = {}
    add = graph.store.add
    for subject, statements in page_graph.items():
        node = terms.get(subject) or terms.setdefault(subject, resource_node(subject))
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            term = terms.get(value)
            if term is None:
                term = terms[value] = (
                    make_literal(value) if value[0] == '"' else resource_node(value)
                )
            add((node, _vocabulary_term(predicate), term), graph, False)


def resource_node(term: str) -> URIRef | BNode:
    """Return the rdflib node for an IRI or a blank node in N-Triples syntax."""
    # The constructors would only check again what is known to be valid.
    return str.__new__(URIRef, term[1:-1]) if term[0] == "<" else str.__new__(BNode, term[2:])


def bare_literal(term: str) -> Literal:
    """Return the rdflib literal for an N-Triples literal, without letting rdflib interpret it.

    The Python value of the result is its text, whatever its datatype.
    """
    text, suffix = split_literal(term)
    if suffix[:1] != "^":
        return Literal(text, suffix[1:], normalize=False)
    # Given a datatype, the constructor reads the text. Pickle's protocol only sets the datatype.
    literal = Literal(text, normalize=False)
    literal.__setstate__((None, {"language": None, "datatype": _vocabulary_term(suffix[2:])}))
    return literal


def _literal_with_value(term: str) -> Literal:
    """Return the rdflib literal for an N-Triples literal, with a Python value such as an `int`.

    If rdflib would change the text or misread the value, the literal is left uninterpreted.
    """
    if term[-1] != ">":
        return bare_literal(term)
    text, suffix = split_literal(term)
    # rdflib would call an ill-typed boolean false, and it rewrites the spaces of an `xsd:token`.
    if suffix == _BOOLEAN and text not in ("true", "false", "1", "0"):
        return bare_literal(term)
    literal = Literal(text, datatype=_vocabulary_term(suffix[2:]), normalize=False)
    return literal if str(literal) == text else bare_literal(term)


@lru_cache(CACHE_SIZE)
def _vocabulary_term(term: str) -> URIRef:
    """Return the rdflib IRI for a predicate or a datatype. It is cached, since these repeat."""
    return URIRef(term[1:-1])
