"""The limits of XML: which characters it can hold, and which IRIs can be names of elements."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pyexpat import ExpatError, ParserCreate

from html2rdf.formats.triples import CACHE_SIZE, surrogate_problem
from html2rdf.terms import RDF, split_literal

_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
"""The namespace of the built-in `xml:` prefix, as in `xml:lang`."""

_RESERVED_NAMESPACES = (XML_NAMESPACE, "http://www.w3.org/2000/xmlns/")
_SYNTAX_NAMES = (
    "RDF Description ID about parseType resource nodeID datatype li aboutEach aboutEachPrefix bagID"
)
_SYNTAX_IRIS = frozenset(RDF + name for name in _SYNTAX_NAMES.split())
"""The IRIs that RDF/XML reserves for its own syntax, and that cannot be used as predicates."""
_REMEDY = "or choose a format such as ttl"


def xml_prefixes(prefixes: Mapping[str, str]) -> dict[str, str]:
    """Return the prefixes that XML can declare. `rdf` comes first, with its usual namespace."""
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
    """Split an IRI into a namespace and the longest XML name at its end, or return None.

    `http://schema.org/name` becomes `("http://schema.org/", "name")`.
    """
    start = len(iri)
    for index in reversed(range(len(iri))):
        if not _is_name(f"a{iri[index]}a"):
            break
        if _is_name(iri[index]) and iri[:index] not in _RESERVED_NAMESPACES:
            start = index
    return (iri[:start], iri[start:]) if start < len(iri) else None


def name_problem(iri: str) -> str | None:
    """Return why an IRI cannot be a predicate in RDF/XML, or None if it can."""
    if iri in _SYNTAX_IRIS:
        return f"RDF/XML keeps that name for its own syntax; use another predicate, {_REMEDY}"
    if split_name(iri) is None:
        return f"RDF/XML needs a predicate that ends in an XML name; rename it, {_REMEDY}"
    return None


def text_problem(value: str) -> str | None:
    """Return why XML cannot hold the characters of an N-Triples term, or None if it can."""
    if found := _FORBIDDEN_CHARACTER.search(split_literal(value)[0] if "\\" in value else value):
        return f"XML cannot hold U+{ord(found[0]):04X}; remove it with `replace`, {_REMEDY}"
    return surrogate_problem(value)


@lru_cache(CACHE_SIZE)
def _is_name(text: str) -> bool:
    """Return True if a text is a valid XML name that has no colon."""
    # Ask Expat, which rdflib parses with. It allows fewer letters than newer editions of XML do.
    try:
        ParserCreate().Parse(f"<{text}/>", True)
    except ExpatError:
        return False
    return ":" not in text
