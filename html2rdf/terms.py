"""RDF terms, held as their N-Triples text: `<iri>`, `_:label` or `"literal"`.

Strings are far faster than term objects to hash, compare, join and send between processes.
"""

import re
import sys
from collections.abc import Iterator
from itertools import repeat
from typing import TypeAlias

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
"""The namespace IRI of the RDF vocabulary."""
XSD = "http://www.w3.org/2001/XMLSchema#"
"""The namespace IRI of the XML Schema datatypes."""
RDF_TYPE = f"<{RDF}type>"
"""The predicate `rdf:type`, as an N-Triples term."""
RDF_FIRST, RDF_REST, RDF_NIL = f"<{RDF}first>", f"<{RDF}rest>", f"<{RDF}nil>"
"""The terms of an RDF list: a cell's value, its link to the next cell, and the empty list."""

BUILT_IN_PREFIXES = {
    "rdf": RDF,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": XSD,
    "owl": "http://www.w3.org/2002/07/owl#",
    "schema": "https://schema.org/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "dcat": "http://www.w3.org/ns/dcat#",
}
"""The prefixes that a pipeline can use without declaring them, with their namespace IRIs."""

Triple: TypeAlias = tuple[str, str, str]
"""A subject, a predicate and an object, each as an N-Triples term."""
Statements: TypeAlias = dict[str, None]
"""The statements about one subject, as an ordered set. Each is a `predicate object` text."""
PageGraph: TypeAlias = dict[str, Statements]
"""The triples of one page: a mapping from each subject to the statements about it."""

_ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"))
_ESCAPED = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|(.))")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def escape(text: str) -> str:
    """Return a text with the backslashes, quotes and line breaks escaped for N-Triples."""
    for character, escaped in _ESCAPES:
        if character in text:
            text = text.replace(character, escaped)
    return text


def escape_each(texts: list[str]) -> list[str]:
    """Escape each text in a list for use in an N-Triples literal.

    Few texts need escaping, and one search of all the texts is quicker than a search of each.
    """
    joined = "".join(texts)
    for character, escaped in _ESCAPES:
        if character in joined:
            texts = list(map(str.replace, texts, repeat(character), repeat(escaped)))
    return texts


def unescape(text: str) -> str:
    """Return N-Triples text with each escape replaced by the character that it stands for."""
    return _ESCAPED.sub(_escaped_character, text)


def _escaped_character(found: re.Match[str]) -> str:
    if found[3]:
        return _CONTROLS.get(found[3], found[3])
    return chr(min(int(found[1] or found[2], 16), sys.maxunicode))


def literal(text: str, datatype: str | None = None, language: str | None = None) -> str:
    """Return the N-Triples term for a literal, such as `"chat"@fr`.

    A language takes priority over a datatype, and the datatype `xsd:string` is not written.
    """
    if language:
        return f'"{escape(text)}"@{language}'
    if datatype and datatype != XSD + "string":
        return f'"{escape(text)}"^^<{datatype}>'
    return f'"{escape(text)}"'


def split_literal(term: str) -> tuple[str, str]:
    """Return the unescaped text of a literal, and its suffix: "", `@language` or `^^<datatype>`."""
    text, _, suffix = term[1:].rpartition('"')
    return unescape(text) if "\\" in text else text, suffix


def triples(graph: PageGraph) -> Iterator[Triple]:
    """Yield the subject, predicate and object of each triple in a page's graph."""
    for subject, statements in graph.items():
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            yield subject, predicate, value


def graph_of(ntriples: bytes) -> PageGraph:
    """Parse N-Triples that html2rdf has written into a graph.

    This is not a general parser: it expects one space between terms, and keeps each term as
    written.
    """
    graph: PageGraph = {}
    for line in ntriples.splitlines():
        subject, _, statement = line[: -len(" .")].decode().partition(" ")
        graph.setdefault(subject, {})[statement] = None
    return graph
