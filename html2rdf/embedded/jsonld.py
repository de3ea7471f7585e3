"""JSON-LD blocks to triples, by the rules of JSON-LD 1.1.

pyoxigraph's parser would not do. It gives up a whole block at one bad key and drops others without
a word, and with the passes that keep `2.50` and mend links it is slower than this.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from html2rdf.embedded.blocks import json_ld_blocks
from html2rdf.embedded.contexts import LINK, TEXT, Context, Term, members_of
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.nodes import Node, sorted_out
from html2rdf.embedded.schemaorg import is_member
from html2rdf.errors import InvalidValue
from html2rdf.links import goes_nowhere, is_link
from html2rdf.scripts import json_text, read_json
from html2rdf.terms import RDF, RDF_TYPE, XSD, literal

_Target: TypeAlias = str | None
"""The term of a value, or `None` if it is null or has been reported."""

_NIL = f"<{RDF}nil>"
_MAPS = ("@language", "@index", "@id", "@type")
_NO_TERM = Term(None)
_WITHOUT_TRIPLES = frozenset({"@context", "@index", "@language", "@direction"})


def extract(harvest: Harvest) -> None:
    blocks = []
    for text, _ in json_ld_blocks(harvest.document):
        try:
            blocks.append(read_json(text, entities=True) if text else None)
        except InvalidValue as misfit:
            harvest.report(str(misfit), text)
    if blocks:
        _Reader(harvest).read(blocks)


class _Reader:
    """Names each node as it is met and describes it later, so depth costs no recursion."""

    def __init__(self, harvest: Harvest) -> None:
        self.harvest, self.add, self.report = harvest, harvest.add, harvest.report
        self.labelled: dict[str, str] = {}
        self.later: deque[Callable[[], None]] = deque()

    def read(self, blocks: list[Any]) -> None:
        context = Context(self.harvest, self.harvest.base)
        for member in members_of(blocks, context):
            if type(member) is dict and _lacks_context(member):
                self.report("has no @context, so its keys name nothing", json_text(member))
            else:
                self.read_graph(member, context)
            while self.later:
                self.later.popleft()()

    def read_graph(self, members: Any, context: Context) -> None:
        for member in members_of(members, context):
            node = self.node_of(member, _NO_TERM, context) if type(member) is dict else None
            if node and not ("@value" in node.keywords or "@list" in node.keywords):
                self.read_node(node)
            elif node or type(member) is not dict:
                self.report("is not a JSON-LD node", json_text(member))

    def node_of(
        self, entries: Any, term: Term, context: Context, keeps: bool = False
    ) -> Node | None:
        try:
            return sorted_out(entries, term, context, keeps)
        except InvalidValue as misfit:
            self.report(str(misfit), json_text(entries))
            return None

    def read_node(self, node: Node, named: _Target = None) -> str:
        identifier = node.keywords.get("@id")
        if type(identifier) is str:
            named = self.identify(identifier, node.context)
        elif identifier is not None:
            self.report("is not a text, so it cannot be an @id", json_text(identifier))
        subject = named or self.harvest.mint()
        for name, context in node.types:
            self.add_type(subject, name, context)
        self.later.append(partial(self.describe, subject, node))
        return subject

    def add_type(self, subject: str, name: Any, context: Context) -> None:
        if type(name) is not str:
            self.report("is not a text, so it cannot be a @type", json_text(name))
        elif iri := context.type_iri(name):
            term = self.identify(iri, context) if iri[:2] == "_:" else self.harvest.name(iri)
            if term:
                self.add(subject, RDF_TYPE, term)

    def describe(self, subject: str, node: Node) -> None:
        for term, value, context in node.properties:
            self.add_property(subject, term, value, context)
        for keyword, value in node.keywords.items():
            if keyword in ("@graph", "@included"):
                self.read_graph(value, node.context)
            elif keyword == "@reverse" and type(value) is dict:
                if reverse := self.node_of(value, _NO_TERM, node.context):
                    for term, sources, context in reverse.properties:
                        inverse = term._replace(reverse=not term.reverse)
                        self.add_property(subject, inverse, sources, context)
                    self.refuse_keywords(*reverse.keywords, *["@type"] * len(reverse.types))
            elif keyword != "@id":
                self.refuse_keywords(keyword)

    def refuse_keywords(self, *keywords: str) -> None:
        for keyword in keywords:
            if keyword not in _WITHOUT_TRIPLES:
                self.report("is not a JSON-LD keyword that can stand here", keyword)

    def add_property(self, subject: str, term: Term, value: Any, context: Context) -> None:
        if not (predicate := self.harvest.name(term.iri or "")):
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

    def read_values(self, value: Any, term: Term, context: Context) -> list[_Target]:
        if term.coercion == "@json":
            return [_json_literal(value)]
        if (containers := term.containers) and value is not None:
            if "@list" in containers and not context.finds("@list", value):
                return [self.read_list(value, term, context)]
            if maps := [container for container in _MAPS if container in containers]:
                if type(value) is dict:
                    return list(self.read_map(value, maps[0], term, context))
            elif "@graph" in containers:
                # Named graphs are merged into the page's, so only the graph's name shows.
                targets = (self.read_value(m, term, context) for m in members_of(value, context))
                return [self.harvest.mint() for target in targets if target]
        return [self.read_value(member, term, context) for member in members_of(value, context)]

    def read_map(self, entries: Any, kind: str, term: Term, context: Context) -> Iterator[_Target]:
        if kind == "@type" and not term.coercion:
            term = term._replace(coercion="@id")
        for key, members in entries.items():
            is_keyed = context.term(key).iri != "@none"
            if kind == "@language":
                term = term._replace(language=key if is_keyed else "")
            inner = context.outer or context if kind in ("@id", "@type") else context
            if kind == "@type":
                inner = self.context_within(inner.term(key), inner, key) or inner
            for member in members_of(members, inner):
                named = self.identify(key, context) if is_keyed and kind == "@id" else None
                target = self.read_entry(member, term, inner, named)
                yield target
                if not (target and is_keyed and (kind == "@type" or term.index_key)):
                    continue
                if target[0] == '"':
                    self.report(f"is a text, so its key {json_text([key])[1:-1]} is lost", target)
                elif term.index_key:
                    self.add_property(target, context.term(term.index_key), key, context)
                else:
                    self.add_type(target, key, context)

    def read_entry(self, member: Any, term: Term, context: Context, named: _Target) -> _Target:
        """Read one value of a map. `named` is its key, if the keys are ids."""
        if type(member) is not dict:
            return self.read_value(member, term, context)
        if not (node := self.node_of(member, term, context, keeps=True)):
            return None
        if "@graph" in term.containers and not node.is_graph:
            return self.read_object(node, term) and (named or self.harvest.mint())
        return self.read_object(node, term, named)

    def read_list(self, members: Any, term: Term, context: Context) -> str:
        members = members if type(members) is list else [members]
        members = [member for member in members if member not in (None, {"@value": None})]
        if not members:
            return _NIL
        head = self.harvest.mint()

        def link_cells() -> None:
            targets = (self.read_value(member, term, context) for member in members)
            cell = None
            for target in filter(None, targets):
                previous, cell = cell, self.harvest.mint() if cell else head
                if previous:
                    self.add(previous, f"<{RDF}rest>", cell)
                self.add(cell, f"<{RDF}first>", target)
            self.add(cell or head, f"<{RDF}rest>", _NIL)

        self.later.append(link_cells)
        return head

    def read_value(self, value: Any, term: Term, context: Context) -> _Target:
        if type(value) is dict:
            node = self.node_of(value, term, context)
            return self.read_object(node, term) if node else None
        if type(value) is list:
            return self.read_list(value, term, context)
        if term.scoped:
            if not (inner := self.context_within(term, context, value)):
                return None
            if inner.terms.get(term.key) is not context.terms.get(term.key):
                term = inner.term(term.key)
            context = inner
        coercion = term.coercion
        if type(value) is str:
            if coercion in (LINK, "@id", "@vocab"):
                link = value.strip()
                if coercion == LINK and (not link or goes_nowhere(link)):
                    return None
                if coercion == "@vocab" or (coercion == "@id" and " " not in link) or is_link(link):
                    return self.identify(link, context, vocabulary=coercion == "@vocab")
            elif coercion is None and context.is_schema and is_member(value):
                return self.harvest.name(value)
        if coercion in (LINK, TEXT, "@id", "@vocab"):
            coercion = None
        language = context.language if term.language is None else term.language
        return self.literal(value, coercion, language)

    def context_within(self, term: Term, context: Context, value: Any) -> Context | None:
        try:
            return context.within(term)
        except InvalidValue as misfit:
            self.report(str(misfit), json_text(value))
            return None

    def read_object(self, node: Node, term: Term, named: _Target = None) -> _Target:
        keywords = node.keywords
        if not node.properties and "@id" not in keywords:
            if "@value" in keywords:
                self.refuse_keywords(*(key for key in keywords if key != "@value"))
                return self.read_value_object(node)
            if "@list" in keywords:
                self.refuse_keywords(*(key for key in keywords if key != "@list"))
                return self.read_list(keywords["@list"], term._replace(scoped=()), node.context)
            if keywords.keys() == {"@language"} and not node.types:
                return None
        return self.read_node(node, named)

    def read_value_object(self, node: Node) -> _Target:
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
        if datatype:
            return self.harvest.typed(json_text(value), datatype)
        if type(value) is str:
            return self.harvest.text(value, language)
        kind = "boolean" if type(value) is bool else "integer" if type(value) is int else "double"
        return literal(json_text(value), XSD + kind)

    def identify(self, text: str, context: Context, *, vocabulary: bool = False) -> _Target:
        if not text.startswith("_:"):
            return self.harvest.reference(context.expand(text, vocabulary=vocabulary), context.base)
        if text not in self.labelled:
            self.labelled[text] = self.harvest.mint()
        return self.labelled[text]


def _lacks_context(entries: dict[str, Any]) -> bool:
    stands_alone = any(key in ("@context", "@graph") or ":" in key for key in entries)
    return not stands_alone and not all(key.startswith("@") for key in entries)


def _json_literal(value: Any) -> str:
    # An array around the value makes a string keep its quotes.
    return literal(json_text([value], sort_keys=True)[1:-1], RDF + "JSON")
