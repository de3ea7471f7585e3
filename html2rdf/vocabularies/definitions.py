"""What a vocabulary says about one term, and reading that from RDFS, OWL or schema.org triples."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from html2rdf.terms import BUILT_IN_PREFIXES, RDF, Triple

TermKind: TypeAlias = Literal["class", "property", "datatype", "individual"]
"""What a term is. An individual is a fixed value, such as the enumeration member `InStock`."""
ValueKind: TypeAlias = Literal[
    "link", "resource", "text", "date", "dateTime", "time", "duration", "integer", "decimal",
    "boolean",
]  # fmt: skip
"""A kind of value that a property takes: a link is a URL, and a resource is a class's instance."""
Role: TypeAlias = Literal["predicate", "class", "datatype", "value"]
"""The job for which a pipeline or a graph uses a term."""

KINDS_FOR_ROLE: dict[Role, tuple[TermKind, ...]] = {
    "predicate": ("property",),
    # Some enumeration members of schema.org, such as `Dermatology`, are classes too.
    "class": ("class", "datatype", "individual"),
    # The datatypes of schema.org, such as `Date`, are classes.
    "datatype": ("datatype", "class", "individual"),
    "value": ("individual", "class", "datatype", "property"),
}
"""The kinds of term that can do each job."""
KIND_IN_WORDS: dict[TermKind, str] = {
    "class": "a class",
    "property": "a property",
    "datatype": "a datatype",
    "individual": "a value",
}
"""What a message calls each kind of term."""

SCHEMA = BUILT_IN_PREFIXES["schema"]
"""The namespace IRI of schema.org, with `https`."""
HTTP_SCHEMA = "http://schema.org/"
"""The older namespace IRI of schema.org, which has the same terms."""
RDFS = BUILT_IN_PREFIXES["rdfs"]
"""The namespace IRI of RDF Schema."""
OWL = BUILT_IN_PREFIXES["owl"]
"""The namespace IRI of OWL."""

_PROPERTY_TYPES = {RDF + "Property"} | {
    f"{OWL}{name}Property"
    for name in (
        "Object", "Datatype", "Annotation", "Ontology", "Deprecated", "Functional",
        "InverseFunctional", "Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive",
    )
}  # fmt: skip
_CLASS_TYPES = {RDFS + "Class", OWL + "Class", OWL + "DeprecatedClass"}
_RANGE_PREDICATES = (
    RDFS + "range",
    SCHEMA + "rangeIncludes",
    "http://purl.org/dc/dcam/rangeIncludes",
)
_PROPERTY_PREDICATES = {
    *_RANGE_PREDICATES,
    RDFS + "domain",
    RDFS + "subPropertyOf",
    OWL + "inverseOf",
    OWL + "equivalentProperty",
    SCHEMA + "domainIncludes",
}
"""The predicates whose subject is a property, even if the vocabulary does not give it a type."""
_CLASS_PREDICATES = {RDFS + "subClassOf", OWL + "equivalentClass"}
"""The predicates whose subject is a class, even if the vocabulary does not give it a type."""


class Term(NamedTuple):
    """One term of a vocabulary. Each IRI is written in full, without angle brackets."""

    iri: str
    kind: TermKind
    parents: tuple[str, ...] = ()
    """The direct superclasses of a class, or the classes of an individual."""
    ranges: tuple[str, ...] = ()
    """The classes and datatypes of a property's values."""
    superseded_by: str | None = None
    """The term that the vocabulary now recommends in place of this one."""

    @property
    def name(self) -> str:
        """The part of the IRI that follows the namespace, such as `Recipe`."""
        return split_iri(self.iri)[1]


def split_iri(iri: str) -> tuple[str, str]:
    """Return the namespace of an IRI, which ends at its last `#`, `/` or `:`, and the name."""
    end = max(map(iri.rfind, "#/:")) + 1
    return iri[:end], iri[end:]


def canonical(iri: str) -> str:
    """Return an IRI as the table stores it, which is with `https` for schema.org."""
    return SCHEMA + iri.removeprefix(HTTP_SCHEMA) if iri.startswith(HTTP_SCHEMA) else iri


def defined_terms(triples: Iterable[Triple]) -> list[Term]:
    """Return the terms that a vocabulary defines, sorted by IRI, given its N-Triples terms.

    Every IRI that is a subject is a term, except for the vocabulary's own IRI.
    """
    subjects: dict[str, dict[str, list[str]]] = {}
    for subject, predicate, value in triples:
        if subject.startswith("<"):
            statements = subjects.setdefault(canonical(subject[1:-1]), defaultdict(list))
            values = statements[canonical(predicate[1:-1])]
            if value.startswith("<"):
                values.append(canonical(value[1:-1]))
    return [
        _term(iri, statements)
        for iri, statements in sorted(subjects.items())
        if split_iri(iri)[1] and OWL + "Ontology" not in statements.get(RDF + "type", ())
    ]


def defined_namespaces(triples: Iterable[Triple], terms: Iterable[Term]) -> set[str]:
    """Return the namespaces that a vocabulary defines, given its triples and its terms.

    Ontologies often declare the few terms that they borrow. So if the IRI of an `owl:Ontology`
    is the start of some of the namespaces, only those count.
    """
    namespaces = {split_iri(term.iri)[0] for term in terms}
    declaration = (f"<{RDF}type>", f"<{OWL}Ontology>")
    ontologies = tuple(s[1:-1] for s, p, o in triples if (p, o) == declaration)
    return {namespace for namespace in namespaces if namespace.startswith(ontologies)} or namespaces


def _term(iri: str, statements: dict[str, list[str]]) -> Term:
    """Return the term that a subject's statements define, given the IRIs under each predicate."""

    def objects(*predicates: str) -> tuple[str, ...]:
        return tuple(sorted({value for key in predicates for value in statements.get(key, ())}))

    types = objects(RDF + "type")
    successor = next(iter(objects(SCHEMA + "supersededBy")), None)
    if RDFS + "Datatype" in types:
        return Term(iri, "datatype", superseded_by=successor)
    if _PROPERTY_TYPES.intersection(types) or _PROPERTY_PREDICATES.intersection(statements):
        ranges = objects(*_RANGE_PREDICATES)
        if not ranges and OWL + "ObjectProperty" in types:
            ranges = (OWL + "Thing",)
        return Term(iri, "property", ranges=ranges, superseded_by=successor)
    if _CLASS_TYPES.intersection(types) or _CLASS_PREDICATES.intersection(statements):
        return Term(iri, "class", objects(RDFS + "subClassOf"), superseded_by=successor)
    return Term(iri, "individual", types, superseded_by=successor)
