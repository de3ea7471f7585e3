"""Extracts the (key, answer) pairs of a lookup table from an RDF graph, such as a thesaurus."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted

_LABELS = ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel", "rdfs:label")
"""The predicates that an RDF lookup searches if the pipeline gives the lookup no `key`."""


class LookupPredicates(NamedTuple):
    """The full IRIs of the predicates from which an RDF lookup takes its keys and its answers."""

    keys: tuple[str, ...]
    """The predicates whose objects are searched. If empty, the usual label predicates are used."""
    value: str | None
    """The predicate whose object is the answer. If None, the answer is the subject itself."""


def expand_predicates(options: Mapping[str, Any], settings: Settings) -> LookupPredicates:
    """Expand the prefixed names under a lookup's `key` and `value` to full IRIs."""

    def expand(name: str) -> str:
        try:
            return settings.expand(name)
        except InvalidValue as error:
            raise InvalidValue(f"is RDF, and its predicate {quoted(name)} {error}") from None

    keys = tuple(map(expand, options.get("key", ())))
    value = options.get("value")
    return LookupPredicates(keys, expand(value) if value else None)


def graph_pairs(
    graph: Any, predicates: LookupPredicates, language: str | None
) -> list[tuple[str, str]]:
    """Return the (key, answer) pairs in an rdflib graph. An answer that is an IRI is a `URIRef`.

    Raises `InvalidValue` if the graph has no pairs, or cannot be used as a lookup.
    """
    from rdflib import URIRef

    labels = list(map(Settings().expand, _LABELS))
    for predicate in filter(None, [*predicates.keys, predicates.value]):
        # A vocabulary may well lack alternative labels, but any other missing predicate is a typo.
        if predicate not in labels and not _subjects_and_objects(graph, predicate, language):
            raise InvalidValue(f"has no triple with the predicate <{predicate}>")
    subject_keys = [
        (subject, str(key))
        for predicate in predicates.keys or labels
        for subject, key in _subjects_and_objects(graph, predicate, language)
    ]
    pairs = _pair_with_answers(graph, subject_keys, predicates.value, language)
    if not pairs:
        wanted = "such a `key`" if predicates.keys else "a label; give a `key`"
        raise InvalidValue(f"has no resource with {wanted}")
    if any(type(answer) is URIRef and answer.startswith("file:") for _, answer in pairs):
        raise InvalidValue("names resources by relative IRIs; give it a base, as with @base")
    return pairs


def _pair_with_answers(
    graph: Any, subject_keys: list[tuple[Any, str]], predicate: str | None, language: str | None
) -> list[tuple[str, str]]:
    """Turn (subject, key) pairs into (key, answer) pairs.

    The answers are the subject's values for `predicate`, or the subject's IRI if that is None.
    """
    from rdflib import URIRef

    if not predicate:
        return [(key, subject) for subject, key in subject_keys if type(subject) is URIRef]
    answers = defaultdict(list)
    for subject, answer in _subjects_and_objects(graph, predicate, language):
        answers[subject].append(answer)
    return [(key, answer) for subject, key in subject_keys for answer in answers[subject]]


def _subjects_and_objects(
    graph: Any, predicate: str, language: str | None
) -> list[tuple[Any, str]]:
    """Return the (subject, object) pairs of a predicate, from a graph or all graphs of a dataset.

    Objects that are blank nodes, empty texts or texts in another language are left out.
    """
    from rdflib import Literal, URIRef

    pattern = None, URIRef(predicate), None
    found = graph.quads((*pattern, None)) if hasattr(graph, "quads") else graph.triples(pattern)
    return [
        (subject, term if type(term) is URIRef else str(term).strip())
        for subject, _, term, *_ in found
        if type(term) is URIRef or (isinstance(term, Literal) and term.strip())
        if _matches_language(term, language)
    ]


def _matches_language(term: Any, language: str | None) -> bool:
    """Return whether an RDF term fits a language: `en-GB` fits `en`. Untagged terms always fit."""
    tag = getattr(term, "language", None)
    return not (language and tag) or f"{tag}-".lower().startswith(f"{language}-".lower())
