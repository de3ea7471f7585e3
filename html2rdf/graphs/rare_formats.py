"""Streaming readers for the formats that html2rdf writes and pyoxigraph cannot read.

rdflib's parsers are not used, since they rewrite literals and hold the whole file.
"""

import json
from collections.abc import Callable, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PATCH_ROWS_WITHOUT_TRIPLES = (b"H", b"TX", b"TC", b"PA", b"PD", b"")


def _trix(source: IO[bytes]) -> Iterator[Quad]:
    graph = Element("graph")
    for event, element in iterparse(source, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start" and tag == "graph":
            graph = element
        elif event == "end" and tag == "triple":
            try:
                subject, predicate, value = map(_trix_term, element)
                yield Quad(subject, predicate, value)
            except TypeError:
                raise ValueError("a triple has a literal as its subject or predicate") from None
            graph.clear()


def _trix_term(element: Element) -> Any:
    tag, text = element.tag.rpartition("}")[2], element.text or ""
    if tag == "uri":
        return NamedNode(text.strip())
    if tag == "id":
        return BlankNode(text.strip())
    return _literal(text, element.get("datatype"), element.get(_XML_LANG))


def _hextuples(source: IO[bytes]) -> Iterator[Quad]:
    for number, line in enumerate(_lines(source), 1):
        if not line.strip():
            continue
        try:
            subject, predicate, text, datatype, language, _ = json.loads(line)
            is_resource = datatype in ("globalId", "localId")
            value = _resource(text) if is_resource else _literal(text, datatype, language)
            yield Quad(_resource(subject), NamedNode(predicate), value)
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"line {number}: {error}") from None


def _patch(source: IO[bytes]) -> Iterator[Quad]:
    is_open = False
    for number, line in enumerate(_lines(source), 1):
        code, _, quad = line.strip().partition(b" ")
        if code == b"A":
            try:
                yield from parse(quad, RdfFormat.N_QUADS)
            except SyntaxError:
                raise ValueError(f"line {number} does not add a valid triple") from None
        elif code in (b"TX", b"TC"):
            is_open = code == b"TX"
        elif code not in _PATCH_ROWS_WITHOUT_TRIPLES and not code.startswith(b"#"):
            raise ValueError(
                f"line {number} does not add a triple, so this is not a whole graph; "
                "give the run's output"
            )
    if is_open:
        raise ValueError("it ends before its last transaction does")


def _lines(source: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := source.read():
        *lines, rest = (rest + block).split(b"\n")
        yield from lines
    yield rest


def _resource(name: str) -> NamedNode | BlankNode:
    return BlankNode(name[2:]) if name.startswith("_:") else NamedNode(name)


def _literal(text: str, datatype: str | None, language: str | None) -> Literal:
    if language:
        return Literal(text, language=language)
    return Literal(text, datatype=NamedNode(datatype)) if datatype else Literal(text)


RARE_FORMATS: dict[str, Callable[[IO[bytes]], Iterator[Quad]]] = {
    "TriX": _trix,
    "HexTuples": _hextuples,
    "RDF Patch": _patch,
}
"""The reader of each format. The `read()` of its source gives one block at a time."""
