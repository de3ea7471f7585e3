"""The keys and answers of a lookup that is an RDF graph, such as a thesaurus."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted

_LABELS = ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel", "rdfs:label")
"""The keys of a lookup that names none."""

Predicates: TypeAlias = tuple[tuple[str, ...], str | None]
"""The IRIs of `key`, and that of `value`."""


def predicates_in(written: Mapping[str, Any], settings: Settings) -> Predicates:
    def expand(name: str) -> str:
        try:
            return settings.expand(name)
        except InvalidValue as misfit:
            raise InvalidValue(f"is RDF, and its predicate {quoted(name)} {misfit}") from None

    value = written.get("value")
    return tuple(map(expand, written.get("key", ()))), value and expand(value)


def graph_pairs(
    graph: Any, keys: Sequence[str], value: str | None, language: str | None
) -> list[tuple[str, str]]:
    """Each key with each of its answers. An answer that is an IRI is a `URIRef`."""
    from rdflib import URIRef

    labels = [*map(Settings().expand, _LABELS)]
    for predicate in filter(None, [*keys, value]):
        # A vocabulary may well lack alternative labels, but any other absence is a slip.
        if predicate not in labels and not _objects(graph, predicate, language):
            raise InvalidValue(f"has no triple with the predicate <{predicate}>")
    named = [(s, str(key)) for each in keys or labels for s, key in _objects(graph, each, language)]
    if value:
        answers = defaultdict(list)
        for subject, answer in _objects(graph, value, language):
            answers[subject].append(answer)
        pairs = [(key, answer) for subject, key in named for answer in answers[subject]]
    else:
        pairs = [(key, subject) for subject, key in named if type(subject) is URIRef]
    if not pairs:
        raise InvalidValue(
            f"has no resource with {'such a `key`' if keys else 'a label; give a `key`'}"
        )
    if any(type(answer) is URIRef and answer.startswith("file:") for _, answer in pairs):
        raise InvalidValue("names resources by relative IRIs; give it a base, as with @base")
    return pairs


def _objects(graph: Any, predicate: str, language: str | None) -> list[tuple[Any, str]]:
    """Each subject with each IRI or text that it has, in any graph of a dataset."""
    from rdflib import Literal, URIRef

    pattern = None, URIRef(predicate), None
    found = graph.quads((*pattern, None)) if hasattr(graph, "quads") else graph.triples(pattern)
    return [
        (subject, term if type(term) is URIRef else str(term).strip())
        for subject, _, term, *_ in found
        if type(term) is URIRef or (isinstance(term, Literal) and term.strip())
        if _is_in(language, term)
    ]


def _is_in(language: str | None, term: Any) -> bool:
    tag = getattr(term, "language", None)
    return not (language and tag) or f"{tag}-".lower().startswith(f"{language}-".lower())
