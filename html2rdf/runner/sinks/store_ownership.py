"""Telling whether graphs in a triple store were written by another pipeline.

The evidence is a predicate that this pipeline does not write. A pipeline that copies `embedded`
data can write any predicate, so there a graph must also have nothing in common with its
replacement. A Python function gives only values, and so makes no difference.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from html2rdf.engine.model import Model, with_steps
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue
from html2rdf.runner.sinks.store_contents import stored_triples
from html2rdf.terms import RDF_FIRST, RDF_REST, RDF_TYPE

_LARGEST_SAMPLE = 500
_PREDICATE = re.compile(rb"^\S+ (\S+)", re.M)

NewTriples: TypeAlias = Callable[[], Iterable[tuple[str, bytes]]]
"""A function that yields the graph name and the N-Triples of every page of a run."""


class Doubt(NamedTuple):
    """The facts about a stored graph that has predicates which no rule of the pipeline names."""

    predicates: set[str]
    """The predicates that no rule names."""
    properties: set[int]
    """The result of `_properties` for the graph. Empty unless the pipeline has `embedded`."""


class Ownership:
    """Judges stored graphs by what one pipeline can write."""

    def __init__(self, model: Model) -> None:
        self.named = _named_predicates(model)
        """The predicates that the rules can write, as N-Triples terms."""
        self._copies_embedded = any(
            action.operation.writes is Writes.EMBEDDED for action in with_steps(model.actions)
        )

    def doubt_about(self, lines: Iterable[bytes]) -> Doubt | None:
        """Examine the N-Triples of a stored graph. Return None if the rules explain all of them."""
        lines = list(lines)
        predicates = _predicates(lines) - self.named
        if not predicates:
            return None
        return Doubt(predicates, _properties(lines) if self._copies_embedded else set())

    def foreign_graphs(
        self, doubts: Mapping[str, Doubt], new_triples: NewTriples
    ) -> dict[str, set[str]]:
        """Return the doubtful graphs that are another pipeline's, with the predicates that show it.

        A predicate that any page of this run gives is no evidence.
        """
        unexplained = set[str]().union(*(doubt.predicates for doubt in doubts.values()))
        replaced, recognised = set(), set()
        for graph, ntriples in new_triples():
            if not unexplained:
                break
            lines = ntriples.splitlines()
            unexplained -= _predicates(lines)
            if self._copies_embedded and graph in doubts and (properties := _properties(lines)):
                replaced.add(graph)
                if properties & doubts[graph].properties:
                    recognised.add(graph)
        # A page that has lost all its embedded data leaves nothing to compare its old graph with.
        suspects = replaced - recognised if self._copies_embedded else doubts.keys()
        return {
            graph: predicates
            for graph, doubt in doubts.items()
            if graph in suspects and (predicates := doubt.predicates & unexplained)
        }


def predicates_of(new_triples: NewTriples) -> set[str]:
    """Return the predicates that the pages of a run give, as N-Triples terms."""
    predicates: set[bytes] = set()
    for _, ntriples in new_triples():
        predicates.update(_PREDICATE.findall(ntriples))
    return {predicate.decode() for predicate in predicates}


def even_sample(graphs: Iterable[str]) -> list[str]:
    """Return all distinct names, or if they are too many, a sample taken at even steps."""
    sample: dict[str, None] = {}
    step = 1
    for number, graph in enumerate(graphs):
        if number % step == 0:
            sample[graph] = None
            if len(sample) > _LARGEST_SAMPLE:
                sample, step = dict.fromkeys(list(sample)[::2]), step * 2
    return list(sample)


def _named_predicates(model: Model) -> set[str]:
    """Return the predicates that a pipeline's rules can write, whatever the pages contain."""
    predicates = set()
    for action in with_steps(model.actions):
        if action.operation.writes is Writes.CLASS:
            predicates.add(RDF_TYPE)
            continue
        if action.options.get("list"):
            predicates |= {RDF_FIRST, RDF_REST}
        for name in action.written_names(model.settings):
            with suppress(InvalidValue):
                predicates.add(f"<{model.settings.expand(name)}>")
    return predicates


def _predicates(lines: Iterable[bytes]) -> set[str]:
    return {predicate for _, predicate, _ in stored_triples(lines)}


def _properties(lines: Iterable[bytes]) -> set[int]:
    """Return a hash of each pair of a subject and a predicate, apart from `rdf:type`."""
    return {hash(triple[:2]) for triple in stored_triples(lines) if triple[1] != RDF_TYPE}
