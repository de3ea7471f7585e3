"""RDF terms, held as their N-Triples text: `<iri>`, `_:label` or `"literal"`.

Strings hash, compare, join and cross between processes far faster than term objects do.
"""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import TypeAlias

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
XSD = "http://www.w3.org/2001/XMLSchema#"
RDF_TYPE = f"<{RDF}type>"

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

Triple: TypeAlias = tuple[str, str, str]
Statements: TypeAlias = dict[str, None]
"""What is said of one subject: an ordered set of `predicate object` texts."""
PageGraph: TypeAlias = dict[str, Statements]
"""The triples of one page, by subject."""

_ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"))
_ESCAPED = re.compile(r"\\(?:u(.{4})|(.))")
_UNESCAPED = {"n": "\n", "r": "\r", '"': '"', "\\": "\\"}


def escape(text: str) -> str:
    for character, escaped in _ESCAPES:
        if character in text:
            text = text.replace(character, escaped)
    return text


def escape_each(texts: list[str]) -> list[str]:
    """Few texts need it, and one look at them all is quicker than a look at each."""
    joined = "".join(texts)
    for character, escaped in _ESCAPES:
        if character in joined:
            texts = list(map(str.replace, texts, repeat(character), repeat(escaped)))
    return texts


def literal(text: str, datatype: str | None = None, language: str | None = None) -> str:
    if language:
        return f'"{escape(text)}"@{language}'
    if datatype and datatype != XSD + "string":
        return f'"{escape(text)}"^^<{datatype}>'
    return f'"{escape(text)}"'


def split_literal(term: str) -> tuple[str, str]:
    """Give a literal's text and its suffix: nothing, `@language` or `^^<datatype>`."""
    text, _, suffix = term[1:].rpartition('"')
    if "\\" in text:
        text = _ESCAPED.sub(lambda found: _UNESCAPED.get(found[2]) or chr(int(found[1], 16)), text)
    return text, suffix


def triples(graph: PageGraph) -> Iterator[Triple]:
    for subject, statements in graph.items():
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            yield subject, predicate, value


def graph_of(ntriples: bytes) -> PageGraph:
    """Only for our own N-Triples, whose terms are as a page's graph holds them."""
    graph: PageGraph = {}
    for line in ntriples.splitlines():
        subject, _, statement = line[: -len(" .")].decode().partition(" ")
        graph.setdefault(subject, {})[statement] = None
    return graph
