"""Reads the items of a page's JSON-LD and microdata as JSON objects, for `each: {embedded: …}`.

Both syntaxes are first read as triples, which settles contexts, aliases and references. The
triples are then gathered into one object for each subject.
"""

import re
from collections.abc import Callable, Mapping
from itertools import count, groupby
from typing import Any, NamedTuple

from html2rdf.dom import Element, Tree
from html2rdf.embedded import jsonld, microdata
from html2rdf.embedded.harvest import Harvest
from html2rdf.errors import InvalidValue
from html2rdf.scripts import Json, read_json
from html2rdf.scripts.linked import IriText, LinkedObject, ProseText, ReadBudget
from html2rdf.terms import RDF, RDF_FIRST, RDF_NIL, RDF_REST, RDF_TYPE, XSD, Triple, split_literal

_JSON_DATATYPES = {f"^^<{XSD}{name}>" for name in ("integer", "double", "boolean")}
_JSON_DATATYPES.add(f"^^<{RDF}JSON>")


class PageItems(NamedTuple):
    """The embedded items of one page, and what could not be read."""

    items: list[tuple[list[str], LinkedObject]]
    """The IRIs of each item's classes, and the item. JSON-LD comes before microdata."""
    problems: list[tuple[str, str | None]]
    """The message for each block or value that was left out, and its text."""


def read_items(
    tree: Tree, schema: str, contexts: Mapping[str, Json], takes_items: Callable[[str], bool]
) -> PageItems:
    """Return the items of a page that have a class. `schema` and `contexts` are as in `Harvest`.

    `takes_items` tells, by a property's IRI, whether its links refer to items. If not, as for
    `url`, a link stays a text even if an item has that address as its `@id`.
    """
    problems: list[tuple[str, str | None]] = []
    numbers = count()
    harvest = _ItemHarvest(
        document=tree.root,
        iri=tree.iri,
        base=tree.base,
        graph={},
        mint=lambda: f"_:{next(numbers)}",
        on_problem=lambda message, raw: problems.append((message, raw)),
        warn=lambda message: problems.append((message, None)),
        schema=schema,
        contexts=contexts,
    )
    jsonld.extract(harvest)
    microdata.extract(harvest)
    return PageItems(_ItemBuilder(harvest, takes_items).items(), problems)


def short_name(iri: str) -> str:
    """Return the last part of a class's or property's IRI, such as `name`."""
    return re.split(r"[/#:]", iri)[-1] or iri


class _ItemHarvest(Harvest):
    """A harvest that keeps its triples in order, with repeats, and notes the visible texts."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.triples: list[Triple] = []
        self.visible_texts: set[str | None] = set()

    def add(self, subject: str, predicate: str, value: str) -> None:
        self.triples.append((subject, predicate, value))

    def content_of(self, element: Element, properties: str) -> str | None:
        text = super().content_of(element, properties)
        self.visible_texts.add(text)
        return text


class _ItemBuilder:
    """Gathers the triples of one page into a `LinkedObject` for each subject."""

    def __init__(self, harvest: _ItemHarvest, takes_items: Callable[[str], bool]) -> None:
        self._harvest, self._takes_items = harvest, takes_items
        self._graph = _values_by_subject(harvest.triples)
        self._budget = ReadBudget()
        self._objects = {subject: LinkedObject(self._budget) for subject in self._graph}
        self._used_cells: set[str] = set()

    def items(self) -> list[tuple[list[str], LinkedObject]]:
        """Fill in every object, and return the classes and the object of each that has a class."""
        items = []
        for subject, properties in self._graph.items():
            item = self._objects[subject]
            if subject[0] == "<":
                item["@id"] = subject[1:-1]
            classes = [term[1:-1] for term in properties.get(RDF_TYPE, ()) if term[0] == "<"]
            if classes:
                item["@type"] = _one_or_list([*dict.fromkeys(map(short_name, classes))])
                items.append((classes, item))
            self._add_properties(item, properties)
            for key in item:
                self._budget.allow(item[key])
        return items

    def _add_properties(self, item: LinkedObject, properties: Mapping[str, list[str]]) -> None:
        """Add each property under its short name. If two share one, schema.org's gets it."""
        schema = f"<{self._harvest.schema}"
        for predicate in sorted(properties, key=lambda term: not term.startswith(schema)):
            if predicate == RDF_TYPE:
                continue
            iri = predicate[1:-1]
            follows = self._takes_items(iri)
            terms = [member for term in properties[predicate] for member in self._members(term)]
            if values := [self._value(term, follows=follows) for term in terms]:
                item[iri if short_name(iri) in item else short_name(iri)] = _one_or_list(values)

    def _members(self, term: str) -> list[str]:
        """Return the members of the `rdf:List` that starts at a term, or else the term alone."""
        if term != RDF_NIL and RDF_FIRST not in self._graph.get(term, ()):
            return [term]
        members = []
        # Each cell is read once, so a list that loops or is shared cannot multiply.
        while RDF_FIRST in (cell := self._graph.get(term, {})) and term not in self._used_cells:
            self._used_cells.add(term)
            members += cell[RDF_FIRST]
            term = cell.get(RDF_REST, [RDF_NIL])[0]
        return members

    def _value(self, term: str, *, follows: bool) -> Any:
        """Return a term as a JSON value. With `follows`, an IRI gives the item that it names."""
        if term[0] == "_":
            return self._objects.get(term, {})
        if term[0] == "<":
            return self._objects[term] if follows and term in self._objects else IriText(term[1:-1])
        text, suffix = split_literal(term)
        if suffix in _JSON_DATATYPES:
            try:
                return read_json(text, entities=False)
            except InvalidValue:
                return text
        return ProseText(text) if text in self._harvest.visible_texts else text


def _values_by_subject(triples: list[Triple]) -> dict[str, dict[str, list[str]]]:
    """Return the values of each subject's predicates, in order.

    A list keeps its repeats, as a recipe may need salt twice. A value that is only stated again,
    alone or in a second description of the item, counts once.
    """
    graph: dict[str, dict[str, list[str]]] = {}
    seen: dict[tuple[str, str], set[str]] = {}
    for (subject, predicate), statements in groupby(triples, key=lambda triple: triple[:2]):
        values = [value for _, _, value in statements]
        if len(set(values)) == 1:
            del values[1:]
        earlier = seen.setdefault((subject, predicate), set())
        stored = graph.setdefault(subject, {}).setdefault(predicate, [])
        stored += [value for value in values if value not in earlier]
        earlier.update(values)
    return graph


def _one_or_list(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
