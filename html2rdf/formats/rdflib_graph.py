"""A page's triples as rdflib's objects, with every lexical form as it was written."""

import logging
from collections.abc import Callable, Mapping
from functools import lru_cache

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.term import Identifier

from html2rdf.formats.triples import CACHE_SIZE
from html2rdf.terms import XSD, PageGraph, split_literal

_TERM_LOG = logging.getLogger("rdflib.term")
_BOOLEAN = f"^^<{XSD}boolean>"


def new_graph(prefixes: Mapping[str, str]) -> Graph:
    graph = Graph(bind_namespaces="core")
    # In reverse, so that the first of two prefixes for one namespace is the one that stays.
    for name, iri in reversed(list(prefixes.items())):
        graph.bind(name, iri, replace=True)
    return graph


def add_page(graph: Graph, page_graph: PageGraph) -> None:
    """Add a page's triples. Literals have their Python values, where their text has one."""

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
    # One object for each term: rdflib compares in Python, which identical objects skip.
    terms: dict[str, Identifier] = {}
    add = graph.store.add
    for subject, statements in page_graph.items():
        node = terms.get(subject) or terms.setdefault(subject, resource(subject))
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            term = terms.get(value)
            if term is None:
                term = terms[value] = make_literal(value) if value[0] == '"' else resource(value)
            add((node, _vocabulary_term(predicate), term), graph, False)


def resource(term: str) -> URIRef | BNode:
    # The constructors would only check again what is known to be valid.
    return str.__new__(URIRef, term[1:-1]) if term[0] == "<" else str.__new__(BNode, term[2:])


def bare_literal(term: str) -> Literal:
    """Make a literal that rdflib does not interpret: its value is its text, whatever its type."""
    text, suffix = split_literal(term)
    if suffix[:1] != "^":
        return Literal(text, suffix[1:], normalize=False)
    # Given a datatype, the constructor reads the text. Pickle's protocol only sets the datatype.
    literal = Literal(text, normalize=False)
    literal.__setstate__((None, {"language": None, "datatype": _vocabulary_term(suffix[2:])}))
    return literal


def _literal_with_value(term: str) -> Literal:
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
    return URIRef(term[1:-1])
