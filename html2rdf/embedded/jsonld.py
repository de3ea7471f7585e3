"""Converts JSON-LD blocks to triples, by the rules of JSON-LD 1.1.

pyoxigraph's parser is not used. It rejects a whole block for one bad key and drops other keys
silently. With the extra passes that keep `2.50` and repair links, it is also slower.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from html2rdf.embedded.blocks import json_ld_blocks
from html2rdf.embedded.contexts import (
    LINK_COERCION,
    TEXT_COERCION,
    JsonLdContext,
    TermDefinition,
    members_of,
)
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.json_objects import JsonLdObject, parse_object
from html2rdf.embedded.schemaorg import is_schema_member
from html2rdf.errors import InvalidValue
from html2rdf.links import goes_nowhere, is_link
from html2rdf.scripts import json_text, read_json_ld
from html2rdf.terms import RDF, RDF_FIRST, RDF_NIL, RDF_REST, RDF_TYPE, XSD, literal

_Target: TypeAlias = str | None
"""The N-Triples term for a JSON-LD value, or `None` if the value is null or invalid."""

_MAP_CONTAINERS = ("@language", "@index", "@id", "@type")
_NO_TERM = TermDefinition(None)
_WITHOUT_TRIPLES = frozenset({"@context", "@index", "@language", "@direction"})


def extract(harvest: Harvest) -> None:
    """Add the triples of all JSON-LD blocks of a page to its graph."""
    blocks = []
    for text, _ in json_ld_blocks(harvest.document):
        try:
            blocks.append(read_json_ld(text) if text else None)
        except InvalidValue as error:
            harvest.report(str(error), text)
    if blocks:
        _Reader(harvest).read(blocks)


class _Reader:
    """The converter from the parsed JSON-LD blocks of one page to triples.

    A node gets its subject term when it is met, and its properties are read later from a queue.
    Deep nesting therefore needs no recursion.
    """

    def __init__(self, harvest: Harvest) -> None:
        self.harvest, self.add, self.report = harvest, harvest.add, harvest.report
        self.blank_nodes: dict[str, str] = {}
        self.deferred: deque[Callable[[], None]] = deque()

    def read(self, blocks: list[Any]) -> None:
        """Add the triples of parsed JSON-LD blocks to the page's graph."""
        context = JsonLdContext(self.harvest, self.harvest.base)
        for member in members_of(blocks, context):
            if type(member) is dict and _lacks_context(member):
                self.report("has no @context, so its keys name nothing", json_text(member))
            else:
                self.read_graph(member, context)
            while self.deferred:
                self.deferred.popleft()()

    def read_graph(self, members: Any, context: JsonLdContext) -> None:
        """Read the node objects at the top of a block, or under `@graph` or `@included`."""
        for member in members_of(members, context):
            node = self.parse_or_report(member, _NO_TERM, context) if type(member) is dict else None
            if node and not ("@value" in node.keywords or "@list" in node.keywords):
                self.read_node(node)
            elif node or type(member) is not dict:
                self.report("is not a JSON-LD node", json_text(member))

    def parse_or_report(
        self,
        entries: Any,
        term: TermDefinition,
        context: JsonLdContext,
        keeps_context: bool = False,
    ) -> JsonLdObject | None:
        """Parse a JSON-LD object. If its context is faulty, report that and return `None`."""
        try:
            return parse_object(entries, term, context, keeps_context)
        except InvalidValue as error:
            self.report(str(error), json_text(entries))
            return None

    def read_node(self, node: JsonLdObject, map_id: _Target = None) -> str:
        """Return the subject term of a node object, add its types, and queue its properties.

        `map_id` is the term to use if the node has no `@id`: its key in an id map.
        """
        identifier, subject = node.keywords.get("@id"), map_id
        if type(identifier) is str:
            subject = self.identify(identifier, node.context)
        elif identifier is not None:
            self.report("is not a text, so it cannot be an @id", json_text(identifier))
        subject = subject or self.harvest.mint()
        for name, context in node.types:
            self.add_type(subject, name, context)
        self.deferred.append(partial(self.describe, subject, node))
        return subject

    def add_type(self, subject: str, name: Any, context: JsonLdContext) -> None:
        """Add the `rdf:type` triple for one value of `@type`."""
        if type(name) is not str:
            self.report("is not a text, so it cannot be a @type", json_text(name))
        elif iri := context.type_iri(name):
            if iri[:2] == "_:":
                term = self.identify(iri, context)
            else:
                term = self.harvest.vocabulary_term(iri)
            if term:
                self.add(subject, RDF_TYPE, term)

    def describe(self, subject: str, node: JsonLdObject) -> None:
        """Add the triples for a node's properties, its reverse properties and its nested graphs."""
        for term, value, context in node.properties:
            self.add_property(subject, term, value, context)
        for keyword, value in node.keywords.items():
            if keyword in ("@graph", "@included"):
                self.read_graph(value, node.context)
            elif keyword == "@reverse" and type(value) is dict:
                if reverse := self.parse_or_report(value, _NO_TERM, node.context):
                    for term, sources, context in reverse.properties:
                        inverse = term._replace(reverse=not term.reverse)
                        self.add_property(subject, inverse, sources, context)
                    self.report_keywords(*reverse.keywords)
                    if reverse.types:
                        self.report_keywords("@type")
            elif keyword != "@id":
                self.report_keywords(keyword)

    def report_keywords(self, *keywords: str) -> None:
        """Report JSON-LD keywords as misplaced, except those that never produce triples."""
        for keyword in keywords:
            if keyword not in _WITHOUT_TRIPLES:
                self.report("is not a JSON-LD keyword that can stand here", keyword)

    def add_property(
        self, subject: str, term: TermDefinition, value: Any, context: JsonLdContext
    ) -> None:
        """Add a triple for each value of one property of a subject."""
        if not (predicate := self.harvest.vocabulary_term(term.iri or "")):
            return
        if type(value) is str and not term.containers and term.coercion != "@json":
            targets = [self.read_value(value, term, context)]
        else:
            targets = self.read_values(value, term, context)
        for target in targets:
            if target and not term.reverse:
                self.add(subject, predicate, target)
            elif target and target[0] == '"':
                self.report("is a text, so a reverse property cannot start from it", target)
            elif target:
                self.add(target, predicate, subject)

    def read_values(
        self, value: Any, term: TermDefinition, context: JsonLdContext
    ) -> list[_Target]:
        """Return the terms for all values of a property, as its `@container` setting directs."""
        if term.coercion == "@json":
            return [_json_literal(value)]
        if (containers := term.containers) and value is not None:
            if "@list" in containers and not context.has_keyword("@list", value):
                return [self.read_list(value, term, context)]
            if maps := [container for container in _MAP_CONTAINERS if container in containers]:
                if type(value) is dict:
                    return list(self.read_map(value, maps[0], term, context))
            elif "@graph" in containers:
                # Named graphs are merged into the page's, so only the graph's name shows.
                targets = (
                    self.read_value(member, term, context) for member in members_of(value, context)
                )
                return [self.harvest.mint() for target in targets if target]
        return [self.read_value(member, term, context) for member in members_of(value, context)]

    def read_map(
        self, entries: Any, kind: str, term: TermDefinition, context: JsonLdContext
    ) -> Iterator[_Target]:
        """Yield the terms for the values of a language, index, id or type map.

        `kind` is the container keyword, such as `@language`. It says what the map's keys mean.
        """
        if kind == "@type" and not term.coercion:
            term = term._replace(coercion="@id")
        for key, members in entries.items():
            is_keyed = context.term(key).iri != "@none"
            if kind == "@language":
                term = term._replace(language=key if is_keyed else "")
            inner = self.map_context(kind, key, context)
            for member in members_of(members, inner):
                map_id = self.identify(key, context) if is_keyed and kind == "@id" else None
                target = self.read_map_value(member, term, inner, map_id)
                yield target
                if target and is_keyed and (kind == "@type" or term.index_key):
                    self.add_map_key(target, key, term, context)

    def map_context(self, kind: str, key: str, context: JsonLdContext) -> JsonLdContext:
        """Return the context for the values under one key of a JSON-LD map."""
        if kind in ("@id", "@type") and context.outer:
            context = context.outer
        if kind == "@type":
            return self.scoped_context(context.term(key), context, key) or context
        return context

    def add_map_key(
        self, target: str, key: str, term: TermDefinition, context: JsonLdContext
    ) -> None:
        """Add the triple that a map's key states about a value: its type or its index property."""
        if target[0] == '"':
            self.report(f"is a text, so its key {json_text([key])[1:-1]} is lost", target)
        elif term.index_key:
            self.add_property(target, context.term(term.index_key), key, context)
        else:
            self.add_type(target, key, context)

    def read_map_value(
        self, member: Any, term: TermDefinition, context: JsonLdContext, map_id: _Target
    ) -> _Target:
        """Return the term for one value of a JSON-LD map. `map_id` is its key in an id map."""
        if type(member) is not dict:
            return self.read_value(member, term, context)
        if not (node := self.parse_or_report(member, term, context, keeps_context=True)):
            return None
        if "@graph" in term.containers and not node.is_graph:
            # The value is wrapped in a graph of its own, and the property points to that graph.
            if not self.read_object(node, term):
                return None
            return map_id or self.harvest.mint()
        return self.read_object(node, term, map_id)

    def read_list(self, members: Any, term: TermDefinition, context: JsonLdContext) -> str:
        """Return the head of a new RDF list of the members, and queue the triples of its cells."""
        members = members if isinstance(members, list) else [members]
        members = [member for member in members if member not in (None, {"@value": None})]
        if not members:
            return RDF_NIL
        head = self.harvest.mint()

        def link_cells() -> None:
            targets = (self.read_value(member, term, context) for member in members)
            cell = None
            for target in filter(None, targets):
                previous = cell
                cell = self.harvest.mint() if previous else head
                if previous:
                    self.add(previous, RDF_REST, cell)
                self.add(cell, RDF_FIRST, target)
            self.add(cell or head, RDF_REST, RDF_NIL)

        self.deferred.append(link_cells)
        return head

    def read_value(self, value: Any, term: TermDefinition, context: JsonLdContext) -> _Target:
        """Return the term for one JSON-LD value: an object, a nested list, or a scalar.

        A string becomes an IRI if the definition of its key says so, and a literal otherwise.
        """
        if type(value) is dict:
            node = self.parse_or_report(value, term, context)
            return self.read_object(node, term) if node else None
        if isinstance(value, list):
            return self.read_list(value, term, context)
        if term.scoped:
            if not (inner := self.scoped_context(term, context, value)):
                return None
            # The scoped context may redefine the very term that it belongs to.
            if inner.terms.get(term.key) is not context.terms.get(term.key):
                term = inner.term(term.key)
            context = inner
        coercion = term.coercion
        if type(value) is str:
            if coercion in (LINK_COERCION, "@id", "@vocab"):
                link = value.strip()
                if coercion == LINK_COERCION and (not link or goes_nowhere(link)):
                    return None
                if coercion == "@vocab" or (coercion == "@id" and " " not in link) or is_link(link):
                    return self.identify(link, context, vocabulary=coercion == "@vocab")
            elif coercion is None and context.is_schema and is_schema_member(value):
                return self.harvest.vocabulary_term(value)
        if coercion in (LINK_COERCION, TEXT_COERCION, "@id", "@vocab"):
            coercion = None
        language = context.language if term.language is None else term.language
        return self.literal(value, coercion, language)

    def scoped_context(
        self, term: TermDefinition, context: JsonLdContext, value: Any
    ) -> JsonLdContext | None:
        """Return the context for a term's values, or report that it is faulty and return `None`."""
        try:
            return context.with_scope_of(term)
        except InvalidValue as error:
            self.report(str(error), json_text(value))
            return None

    def read_object(
        self, node: JsonLdObject, term: TermDefinition, map_id: _Target = None
    ) -> _Target:
        """Return the term for a parsed JSON-LD object: a value object, a list object or a node."""
        keywords = node.keywords
        if not node.properties and "@id" not in keywords:
            if "@value" in keywords:
                self.report_keywords(*(key for key in keywords if key != "@value"))
                return self.read_value_object(node)
            if "@list" in keywords:
                self.report_keywords(*(key for key in keywords if key != "@list"))
                return self.read_list(keywords["@list"], term._replace(scoped=()), node.context)
            if keywords.keys() == {"@language"} and not node.types:
                return None
        return self.read_node(node, map_id)

    def read_value_object(self, node: JsonLdObject) -> _Target:
        """Return the literal for an object with `@value`, or `None` if it is null or invalid."""
        value, language = node.keywords["@value"], node.keywords.get("@language")
        datatypes = [context.type_iri(json_text(name)) for name, context in node.types]
        if datatypes == ["@json"]:
            return _json_literal(value)
        if isinstance(value, (dict, list)) or len(datatypes) > 1:
            self.report("is not one text, number or boolean of one type", json_text(value))
            return None
        if value is None:
            return None
        language = None if language is None else json_text(language)
        return self.literal(value, datatypes[0] if datatypes else None, language)

    def literal(self, value: Any, datatype: str | None, language: str | None) -> _Target:
        """Return the literal for a JSON string, number or boolean. Numbers keep their digits."""
        if datatype:
            return self.harvest.typed_literal(json_text(value), datatype)
        if type(value) is str:
            return self.harvest.text_literal(value, language)
        if type(value) is bool:
            kind = "boolean"
        elif type(value) is int:
            kind = "integer"
        else:
            kind = "double"
        return literal(json_text(value), XSD + kind)

    def identify(self, text: str, context: JsonLdContext, *, vocabulary: bool = False) -> _Target:
        """Return the term for a node identifier: an IRI, or a blank node label such as `_:b0`."""
        if not text.startswith("_:"):
            return self.harvest.reference_term(
                context.expand(text, vocabulary=vocabulary), context.base
            )
        if text not in self.blank_nodes:
            self.blank_nodes[text] = self.harvest.mint()
        return self.blank_nodes[text]


def _lacks_context(entries: dict[str, Any]) -> bool:
    """Return whether a top-level JSON-LD object has plain keys but no context to define them."""
    stands_alone = any(key in ("@context", "@graph") or ":" in key for key in entries)
    return not stands_alone and not all(key.startswith("@") for key in entries)


def _json_literal(value: Any) -> str:
    """Return a JSON value as an `rdf:JSON` literal, with its keys sorted."""
    # An array around the value makes a string keep its quotes.
    return literal(json_text([value], sort_keys=True)[1:-1], RDF + "JSON")
