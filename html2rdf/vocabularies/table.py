"""The table of terms: the built-in vocabularies, with a user's own added."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from html2rdf.reachability import reachable
from html2rdf.terms import BUILT_IN_PREFIXES, RDF, XSD, Triple
from html2rdf.vocabularies.definitions import (
    HTTP_SCHEMA,
    RDFS,
    SCHEMA,
    Term,
    TermKind,
    ValueKind,
    canonical,
    defined_namespaces,
    defined_terms,
    split_iri,
)
from html2rdf.vocabularies.typos import intended_name

_FOAF = BUILT_IN_PREFIXES["foaf"]
_PREFIX_OF = {namespace: prefix for prefix, namespace in BUILT_IN_PREFIXES.items()}
_OPEN_ENDED_PROPERTIES = {RDF: r"_[1-9][0-9]*", SCHEMA: r"[a-z]\w*-(?:input|output)"}
"""The properties that a vocabulary defines by a pattern, such as `rdf:_1` and `query-input`."""
_SCHEMA_VALUES: dict[ValueKind, str] = {
    "link": "URL",
    "text": "Text CssSelectorType XPathType PronounceableText Distance Energy Mass Quantity",
    "date": "Date",
    "dateTime": "DateTime",
    "time": "Time",
    "duration": "Duration",
    "integer": "Integer",
    "decimal": "Number Float",
    "boolean": "Boolean",
}
_XSD_VALUES: dict[ValueKind, str] = {
    "link": "anyURI",
    "date": "date gYear gYearMonth",
    "dateTime": "dateTime dateTimeStamp",
    "time": "time",
    "duration": "duration dayTimeDuration yearMonthDuration",
    "integer": "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger"
    " negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte",
    "decimal": "decimal double float",
    "boolean": "boolean",
}
_VALUE_KIND_OF_RANGE: dict[str, ValueKind] = {
    namespace + name: kind
    for namespace, names_by_kind in ((SCHEMA, _SCHEMA_VALUES), (XSD, _XSD_VALUES))
    for kind, names in names_by_kind.items()
    for name in names.split()
} | {RDFS + "Literal": "text", _FOAF + "Document": "link", _FOAF + "Image": "link"}


@dataclass(frozen=True)
class TermTable:
    """The terms of the built-in vocabularies, and any terms of the user's own.

    Each method takes whole IRIs without angle brackets. schema.org may be written with `http` or
    `https`, and the IRIs in an answer are written as in the question.
    """

    own_terms: tuple[Term, ...] = ()
    own_namespaces: frozenset[str] = frozenset()
    """The namespaces for which the user's vocabularies list all the terms."""

    def with_vocabulary(self, triples: Iterable[Triple]) -> "TermTable":
        """Return a table that also has the terms that these triples, of N-Triples terms, define."""
        triples = list(triples)
        terms = defined_terms(triples)
        namespaces = defined_namespaces(triples, terms)
        return TermTable((*self.own_terms, *terms), self.own_namespaces | namespaces)

    def covers(self, iri: str) -> bool:
        """Return whether an IRI is in a namespace whose terms the table lists."""
        namespace, name = split_iri(canonical(iri))
        return bool(name) and (namespace in _PREFIX_OF or namespace in self.own_namespaces)

    def term(self, iri: str) -> Term | None:
        """Return the term with this IRI, or None if the table has no such term."""
        namespace, name = split_iri(canonical(iri))
        if term := self._terms_by_name(namespace).get(name):
            return _spelled_like(iri, term)
        pattern = _OPEN_ENDED_PROPERTIES.get(namespace)
        return Term(iri, "property") if pattern and re.fullmatch(pattern, name) else None

    def terms_in(self, namespace: str) -> list[Term]:
        """Return every term of a namespace, sorted by name."""
        terms = self._terms_by_name(canonical(namespace))
        return [_spelled_like(namespace, terms[name]) for name in sorted(terms)]

    def close_term(self, iri: str, kinds: Collection[TermKind] | None = None) -> Term | None:
        """Return the term of the same namespace for which an IRI looks like a typo, or None.

        If `kinds` is given, only terms of those kinds are considered.
        """
        namespace, name = split_iri(canonical(iri))
        terms = self._terms_by_name(namespace)
        current_first = sorted(terms, key=lambda known: terms[known].superseded_by is not None)
        names = [known for known in current_first if kinds is None or terms[known].kind in kinds]
        intended = intended_name(name, names)
        return _spelled_like(iri, terms[intended]) if intended else None

    def superclasses(self, iri: str) -> set[str]:
        """Return a class and all of its superclasses."""
        return {_spell_like(iri, name) for name in reachable([iri], self._parents)}

    def _parents(self, iri: str) -> Iterable[str]:
        term = self.term(iri)
        return term.parents if term and term.kind == "class" else ()

    def subclasses(self, iri: str) -> set[str]:
        """Return a class and all of its subclasses. An unknown class has only itself."""
        children: dict[str, set[str]] = {}
        for namespace in (*_PREFIX_OF, *self._own_by_namespace):
            for term in self._terms_by_name(namespace).values():
                if term.kind == "class":
                    for parent in term.parents:
                        children.setdefault(parent, set()).add(term.iri)
        found = reachable([canonical(iri)], lambda parent: children.get(parent, ()))
        return {_spell_like(iri, name) for name in found}

    def value_kinds(self, iri: str) -> frozenset[ValueKind]:
        """Return the kinds of value that a property takes, or none if they are not known."""
        term = self.term(canonical(iri))
        return frozenset(map(self._value_kind, term.ranges if term else ()))

    def _value_kind(self, range_iri: str) -> ValueKind:
        """Return the kind of value that a class or datatype stands for."""
        if range_iri in _VALUE_KIND_OF_RANGE:
            return _VALUE_KIND_OF_RANGE[range_iri]
        term = self.term(range_iri)
        return "text" if term and term.kind == "datatype" else "resource"

    def _terms_by_name(self, namespace: str) -> Mapping[str, Term]:
        """Return the terms of a namespace, each under its name."""
        if namespace in self._own_by_namespace:
            return self._own_by_namespace[namespace]
        return _built_in_terms(namespace) if namespace in _PREFIX_OF else {}

    @cached_property
    def _own_by_namespace(self) -> dict[str, dict[str, Term]]:
        """The terms of each namespace that the user's vocabularies add to, by name."""
        namespaces: dict[str, dict[str, Term]] = {}
        for term in self.own_terms:
            namespace, name = split_iri(term.iri)
            if namespace not in namespaces:
                is_built_in = namespace in _PREFIX_OF
                namespaces[namespace] = dict(_built_in_terms(namespace)) if is_built_in else {}
            terms = namespaces[namespace]
            terms[name] = _merged(terms[name], term) if name in terms else term
        return namespaces


BUILT_IN_TERMS = TermTable()
"""The table of the built-in vocabularies alone."""


@cache
def _built_in_terms(namespace: str) -> dict[str, Term]:
    """Read the terms of a built-in vocabulary from its file.

    In the file, an IRI in the vocabulary's own namespace is written as its name alone.
    """

    def whole(name: str) -> str:
        return name if ":" in name else namespace + name

    path = Path(__file__).with_name("data") / f"{_PREFIX_OF[namespace]}.json"
    return {
        name: Term(
            namespace + name,
            entry["kind"],
            tuple(map(whole, entry.get("parents", ()))),
            tuple(map(whole, entry.get("ranges", ()))),
            whole(entry["superseded_by"]) if "superseded_by" in entry else None,
        )
        for name, entry in json.loads(path.read_bytes()).items()
    }


def _merged(first: Term, second: Term) -> Term:
    """Return one term from two definitions of it, such as a built-in one and the user's."""
    if first.kind != second.kind:
        # A file that only mentions a class or property, say to label it, reads as an individual.
        return first if second.kind == "individual" else second
    return first._replace(
        parents=tuple(dict.fromkeys(first.parents + second.parents)),
        ranges=tuple(dict.fromkeys(first.ranges + second.ranges)),
        superseded_by=first.superseded_by or second.superseded_by,
    )


def _spell_like(example: str, iri: str) -> str:
    """Return an IRI with `http` for schema.org, if the example is written that way."""
    if example.startswith(HTTP_SCHEMA) and iri.startswith(SCHEMA):
        return HTTP_SCHEMA + iri.removeprefix(SCHEMA)
    return iri


def _spelled_like(example: str, term: Term) -> Term:
    """Return a term with `http` in all of its schema.org IRIs, if the example has that."""
    if not example.startswith(HTTP_SCHEMA):
        return term
    return Term(
        _spell_like(example, term.iri),
        term.kind,
        tuple(_spell_like(example, parent) for parent in term.parents),
        tuple(_spell_like(example, range_iri) for range_iri in term.ranges),
        term.superseded_by and _spell_like(example, term.superseded_by),
    )
