"""JSON-LD blocks to triples.

pyoxigraph's parser would not do: it rewrites `2.50`, drops a link that holds a space or a text
with a malformed language without a word, and knows no contexts but inline ones.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from html2rdf.embedded.contexts import LINK, TEXT, Context, Term
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.links import is_link
from html2rdf.embedded.schemaorg import is_member
from html2rdf.errors import Misfit
from html2rdf.scripts import json_text, read_json
from html2rdf.terms import RDF, RDF_TYPE, XSD, literal

_NIL = f"<{RDF}nil>"
_MAPS = ("@language", "@index", "@id", "@type")
_NO_TERM = Term(None)
_READ_ELSEWHERE = {"@context", "@id", "@type", "@index", "@language", "@direction"}


def extract(harvest: Harvest) -> None:
    blocks = []
    for script in harvest.document.select('script[type*="ld+json" i]'):
        media_type = (script.attr("type") or "").partition(";")[0].strip().lower()
        text = script.text.strip()
        if text and media_type == "application/ld+json":
            try:
                blocks.append(read_json(text, entities=True))
            except Misfit as misfit:
                harvest.report(str(misfit), text)
    if blocks:
        _Reader(harvest).read(blocks)


class _Reader:
    """Names each node as it is met and describes it later, so depth costs no recursion."""

    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest
        self.mint = harvest.mint
        self.labelled: dict[str, str] = {}
        self.later: deque[Callable[[], None]] = deque()

    def read(self, blocks: list[Any]) -> None:
        context = Context(self.harvest, self.harvest.base)
        for node in _members(blocks):
            if node and type(node) is dict and not any(map(_stands_alone, node)):
                self.harvest.report("has no @context, so its keys name nothing", json_text(node))
            else:
                self.read_graph(node, context)
            while self.later:
                self.later.popleft()()

    def read_graph(self, nodes: Any, context: Context) -> None:
        for node in _members(nodes):
            if type(node) is dict:
                self.read_object(node, _NO_TERM, context)
            else:
                self.harvest.report("is not a JSON-LD node", json_text(node))

    def describe(self, subject: str, node: dict[str, Any], context: Context) -> None:
        for key, value in node.items():
            term = context.term(key)
            if term.iri is None or term.iri in _READ_ELSEWHERE:
                continue
            if not term.iri.startswith("@"):
                self.add_property(subject, term, value, context)
            elif term.iri in ("@graph", "@included"):
                self.read_graph(value, context)
            elif term.iri == "@nest" and all(type(part) is dict for part in _members(value)):
                for part in _members(value):
                    self.later.append(partial(self.describe, subject, part, context))
            elif term.iri == "@reverse" and type(value) is dict:
                for name, sources in value.items():
                    term = context.term(name)
                    self.add_property(
                        subject, term._replace(reverse=not term.reverse), sources, context
                    )
            else:
                self.harvest.report("is not a JSON-LD keyword that can stand here", key)

    def add_property(self, subject: str, term: Term, value: Any, context: Context) -> None:
        predicate = term.iri and self.harvest.name(term.iri)
        if not predicate:
            return
        for target in self.read_values(value, term, context):
            if target and not term.reverse:
                self.harvest.add(subject, predicate, target)
            elif target and target[0] == '"':
                self.harvest.report("is a text, so a reverse property cannot start from it", target)
            elif target:
                self.harvest.add(target, predicate, subject)

    def read_values(self, value: Any, term: Term, context: Context) -> list[str | None]:
        if term.coercion == "@json":
            return [_json_literal(value)]
        if term.containers and value is not None:
            if "@list" in term.containers and not (type(value) is dict and "@list" in value):
                return [self.read_list(value, term, context)]
            for container in _MAPS:
                if container in term.containers and type(value) is dict:
                    return list(self.read_map(value, container, term, context))
        if type(value) is str:
            return [self.read_value(value, term, context)]
        return [self.read_value(member, term, context) for member in _members(value)]

    def read_map(
        self, entries: dict[str, Any], container: str, term: Term, context: Context
    ) -> Iterator[str | None]:
        for key, members in entries.items():
            is_keyed = context.term(key).iri != "@none"
            if container == "@language":
                term = term._replace(language=key if is_keyed else "")
            for member in _members(members):
                if is_keyed and container == "@type" and type(member) is str:
                    member = {"@id": member}
                if is_keyed and type(member) is dict and "@value" not in member:
                    if container == "@type":
                        member = member | {"@type": [key, member.get("@type")]}
                    elif container == "@id":
                        member = {"@id": key} | member
                    elif term.index_key:
                        member = member | {term.index_key: [key, member.get(term.index_key)]}
                yield self.read_value(member, term, context)

    def read_list(self, members: Any, term: Term, context: Context) -> str:
        members = members if type(members) is list else [members]
        members = [member for member in members if member is not None]
        if not members:
            return _NIL
        head = self.mint()

        def link_cells() -> None:
            targets = (self.read_value(member, term, context) for member in members)
            cell = None
            for target in filter(None, targets):
                previous, cell = cell, self.mint() if cell else head
                if previous:
                    self.harvest.add(previous, f"<{RDF}rest>", cell)
                self.harvest.add(cell, f"<{RDF}first>", target)
            self.harvest.add(cell or head, f"<{RDF}rest>", _NIL)

        self.later.append(link_cells)
        return head

    def read_value(self, value: Any, term: Term, context: Context) -> str | None:
        if type(value) is dict:
            return self.read_object(value, term, context)
        if type(value) is list:
            return self.read_list(value, term, context)
        coercion = term.coercion
        if type(value) is str:
            if coercion in (LINK, "@id", "@vocab"):
                link = value.strip()
                if not link and coercion == LINK:
                    return None
                if coercion == "@vocab" or (coercion == "@id" and " " not in link) or is_link(link):
                    return self.identify(link, context, vocabulary=coercion == "@vocab")
            elif coercion is None and context.is_schema and is_member(value):
                return self.harvest.name(value)
        if coercion in (LINK, TEXT, "@id", "@vocab"):
            coercion = None
        language = context.language if term.language is None else term.language
        return self.literal(value, coercion, language)

    def read_object(self, node: dict[str, Any], term: Term, context: Context) -> str | None:
        try:
            if context.outer and "@value" not in node and list(node) != ["@id"]:
                context = context.outer
            for local in term.scoped:
                context = context.extended(local)
            if "@context" in node:
                context = context.extended(node["@context"])
            keywords = _keywords(node, context)
            types = list(_members(keywords.get("@type")))
            own = context
            for name in sorted(name for name in types if type(name) is str):
                for local in context.term(name).scoped:
                    own = own.extended(local, propagate=False)
        except Misfit as misfit:
            self.harvest.report(str(misfit), json_text(node))
            return None
        if own is not context:
            keywords = _keywords(node, own)
        if "@list" in keywords:
            return self.read_list(keywords["@list"], term._replace(scoped=()), context)
        if "@value" in keywords and len(keywords) == len(node):
            return self.read_value_object(keywords, types, context)
        if (
            term is _NO_TERM
            and keywords.keys() <= {"@context", "@graph"}
            and len(keywords) == len(node)
        ):
            self.later.append(partial(self.read_graph, keywords.get("@graph"), own))
            return None
        identifier = keywords.get("@id")
        subject = None
        if type(identifier) is str:
            subject = self.identify(identifier, own, vocabulary=False)
        elif identifier is not None:
            self.harvest.report("is not a text, so it cannot be an @id", json_text(identifier))
        subject = subject or self.mint()
        for name in types:
            if node_type := self.read_type(name, context):
                self.harvest.add(subject, RDF_TYPE, node_type)
        self.later.append(partial(self.describe, subject, node, own))
        return subject

    def read_type(self, name: Any, context: Context) -> str | None:
        if type(name) is not str:
            self.harvest.report("is not a text, so it cannot be a @type", json_text(name))
            return None
        if name.startswith(("_:", "#")) and not context.vocabulary:
            return self.identify(name, context, vocabulary=False)
        iri = name.strip() and context.term(name.strip()).iri
        return self.harvest.name(iri) if iri else None

    def read_value_object(
        self, keywords: dict[str, Any], types: list[Any], context: Context
    ) -> str | None:
        value, language = keywords["@value"], keywords.get("@language")
        datatype = context.term(json_text(types[0])).iri if types else None
        if datatype == "@json":
            return _json_literal(value)
        if isinstance(value, (dict, list)) or len(types) > 1:
            self.harvest.report("is not one text, number or boolean", json_text(keywords))
            return None
        if value is None:
            return None
        return self.literal(value, datatype, None if language is None else json_text(language))

    def literal(self, value: Any, datatype: str | None, language: str | None) -> str | None:
        if datatype:
            return self.harvest.typed(json_text(value), datatype)
        if type(value) is str:
            return self.harvest.text(value, language)
        kind = "boolean" if type(value) is bool else "integer" if type(value) is int else "double"
        return literal(json_text(value), XSD + kind)

    def identify(self, text: str, context: Context, *, vocabulary: bool) -> str | None:
        if not text.startswith("_:"):
            return self.harvest.link(context.expand(text, vocabulary=vocabulary), context.base)
        if text not in self.labelled:
            self.labelled[text] = self.mint()
        return self.labelled[text]


def _stands_alone(key: str) -> bool:
    return key in ("@context", "@graph") or ":" in key


def _keywords(node: dict[str, Any], context: Context) -> dict[str, Any]:
    """Give a node's entries whose keys are keywords or their aliases, by keyword."""
    keywords: dict[str, Any] = {}
    for key, value in node.items():
        keyword = context.term(key).iri
        if keyword and keyword[0] == "@":
            if keyword == "@type" and keyword in keywords:
                keywords[keyword] = [keywords[keyword], value]
            elif key == keyword or keyword not in keywords:
                keywords[keyword] = value
    return keywords


def _members(value: Any) -> Iterator[Any]:
    """Flatten arrays and sets, and leave out nulls."""
    pending = [value]
    while pending:
        member = pending.pop()
        if type(member) is list:
            pending += reversed(member)
        elif type(member) is dict and "@set" in member:
            pending.append(member["@set"])
        elif member is not None:
            yield member


def _json_literal(value: Any) -> str:
    # An array around the value makes a string keep its quotes.
    return literal(json_text([value])[1:-1], RDF + "JSON")
