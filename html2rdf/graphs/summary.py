"""What `describe` finds out about a graph, as plain data.

Classes, predicates and datatypes are whole IRIs. Subjects and values are N-Triples terms.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from html2rdf.terms import Triple

FindingKind: TypeAlias = Literal["unknown term", "misused term", "dangling link", "several names"]
"""The kinds of likely mistake that `describe` looks for."""
NO_CLASS = "(no class)"
"""The name that is shown for the resources that have no class."""


@dataclass
class Link:
    """The values of a property that are resources of one class."""

    target: str | None
    """The class of those resources, or None if they are described but have no class."""
    triples: int


@dataclass
class PropertySummary:
    """How the resources of one class use one predicate."""

    iri: str
    resources: int
    """The number of the class's resources that have the property."""
    share: float
    """The same number as a part of the class, from 0 to 1."""
    triples: int = 0
    distinct_values: int = 0
    iris: int = 0
    """The number of values that are IRIs."""
    blank_nodes: int = 0
    """The number of values that are blank nodes."""
    datatypes: dict[str, int] = field(default_factory=dict)
    """The number of literals of each datatype. Text with a language is an `rdf:langString`."""
    languages: dict[str, int] = field(default_factory=dict)
    """The number of literals in each language."""
    links: list[Link] = field(default_factory=list)
    common_values: dict[str, int] = field(default_factory=dict)
    """The few most frequent values, each with the number of resources that have it."""


@dataclass
class ClassSummary:
    """The resources of one class. A resource with several classes counts in each of them."""

    iri: str | None
    """The class, or None for the resources that have no class."""
    resources: int
    properties: list[PropertySummary] = field(default_factory=list)
    """The properties apart from `rdf:type`, the most widely used first."""


@dataclass
class Finding:
    """A likely mistake in a graph."""

    kind: FindingKind
    term: str
    """The IRI of the term that is unknown or misused, or else of the predicate."""
    count: int
    """The number of triples with the mistake. For several names, the number of resources."""
    message: str
    examples: list[Triple] = field(default_factory=list)


@dataclass
class Summary:
    """The counts and findings for a whole graph."""

    name: str
    """The name of the file, without its folder."""
    triples: int
    """The number of distinct triples."""
    resources: int
    """The number of distinct subjects."""
    classes: list[ClassSummary] = field(repr=False)
    """The classes, the largest first. The resources without a class come last."""
    predicates: dict[str, int] = field(repr=False)
    """The number of triples with each predicate."""
    findings: list[Finding] = field(repr=False)
    prefixes: dict[str, str] = field(repr=False)
    """The prefixes that the file declares."""
