"""A page's triples as rdflib's objects, with every lexical form as it was written."""

import logging
from collections.abc import Callable, Mapping
from functools import lru_cache

from rdflib import XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Identifier

from html2rdf.formats.triples import CACHE_SIZE
from html2rdf.terms import PageGraph, split_literal

_TERM_LOG = logging.getLogger("rdflib.term")
_BOOLEAN = XSD.boolean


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
        return record.funcName != "_castLexicalToPython"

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
    """Make a literal without reading its text: a typed one has no Python value.

    The constructor is slower, and rewrites an `xsd:token` whatever it is told.
    """
    text, suffix = split_literal(term)
    literal = str.__new__(Literal, text)
    literal._ill_typed = None
    if suffix[:1] == "^":
        literal._datatype = _vocabulary_term(suffix[2:])
        literal._language = literal._value = None
    else:
        literal._datatype, literal._language, literal._value = None, suffix[1:] or None, text
    return literal


def _literal_with_value(term: str) -> Literal:
    literal = bare_literal(term)
    if literal._datatype is None:
        return literal
    text = str(literal)
    if text not in ("true", "false", "1", "0") and literal._datatype == _BOOLEAN:
        literal._ill_typed = True  # rdflib would warn, and call it false.
    else:
        read = Literal(text, datatype=literal._datatype, normalize=False)
        literal._value, literal._ill_typed = read.value, read.ill_typed
    return literal


@lru_cache(CACHE_SIZE)
def _vocabulary_term(term: str) -> URIRef:
    return URIRef(term[1:-1])
