"""What XML can hold: which characters, and which IRIs as the names of elements."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pyexpat import ExpatError, ParserCreate

from html2rdf.formats.triples import CACHE_SIZE, surrogate_obstacle
from html2rdf.terms import RDF, split_literal

_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"

_RESERVED_NAMESPACES = (XML_NAMESPACE, "http://www.w3.org/2000/xmlns/")
_SYNTAX_NAMES = (
    "RDF Description ID about parseType resource nodeID datatype li aboutEach aboutEachPrefix bagID"
)
_SYNTAX_IRIS = frozenset(RDF + name for name in _SYNTAX_NAMES.split())
_REMEDY = "or choose a format such as ttl"


def xml_prefixes(prefixes: Mapping[str, str]) -> dict[str, str]:
    """Keep the prefixes that XML can declare. `rdf` comes first, with its usual meaning."""
    return {"rdf": RDF} | {
        name: iri
        for name, iri in prefixes.items()
        if name != "rdf"
        and not name.lower().startswith("xml")
        and split_name(f"/{name}") == ("/", name)
        and iri not in _RESERVED_NAMESPACES
    }


@lru_cache(CACHE_SIZE)
def split_name(iri: str) -> tuple[str, str] | None:
    """Split an IRI into a namespace and the longest XML name that ends it."""
    start = len(iri)
    for index in reversed(range(len(iri))):
        if not _is_name(f"a{iri[index]}a"):
            break
        if _is_name(iri[index]) and iri[:index] not in _RESERVED_NAMESPACES:
            start = index
    return (iri[:start], iri[start:]) if start < len(iri) else None


def name_obstacle(iri: str) -> str | None:
    if iri in _SYNTAX_IRIS:
        return f"RDF/XML keeps that name for its own syntax; use another predicate, {_REMEDY}"
    if split_name(iri) is None:
        return f"RDF/XML needs a predicate that ends in an XML name; rename it, {_REMEDY}"
    return None


def text_obstacle(value: str) -> str | None:
    if found := _FORBIDDEN_CHARACTER.search(split_literal(value)[0] if "\\" in value else value):
        return f"XML cannot hold U+{ord(found[0]):04X}; remove it with `replace`, {_REMEDY}"
    return surrogate_obstacle(value)


@lru_cache(CACHE_SIZE)
def _is_name(text: str) -> bool:
    # Expat, which rdflib reads with, has the older and narrower of XML's two sets of letters.
    try:
        ParserCreate().Parse(f"<{text}/>", True)
    except ExpatError:
        return False
    return ":" not in text
