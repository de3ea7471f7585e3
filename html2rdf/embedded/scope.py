"""The page that is being read, and the making of valid terms for it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Protocol

from html2rdf import iris
from html2rdf.dom import Document, Element, language_of
from html2rdf.embedded.schemaorg import respelt
from html2rdf.errors import Misfit
from html2rdf.scripts import Json
from html2rdf.terms import RDF, PageGraph, literal
from html2rdf.values import language_tag


class Scope(Protocol):
    """One page in a run."""

    @property
    def document(self) -> Document: ...

    @property
    def iri(self) -> str: ...

    @property
    def base(self) -> str:
        """What links resolve against: the page's IRI, or its `<base>`."""

    @property
    def graph(self) -> PageGraph: ...

    def mint(self) -> str:
        """Give a fresh node term."""

    def report(self, message: str, raw: str | None = None) -> None:
        """Record a problem. The message reads on from the raw text."""

    def warn(self, message: str) -> None: ...


class Writer:
    """Makes terms and adds triples. A term that cannot be made is reported, and is `None`."""

    def __init__(self, scope: Scope, schema: str, contexts: Mapping[str, Json]) -> None:
        self.scope = scope
        self.schema = schema
        self.contexts = contexts
        self._graph = scope.graph
        self._reported: set[tuple[str, str | None]] = set()
        self._tags: dict[str | None, str | None] = {None: None, "": None}

    def add(self, subject: str, predicate: str, value: str) -> None:
        self._graph.setdefault(subject, {})[f"{predicate} {value}"] = None

    def report(self, message: str, raw: str | None = None) -> None:
        """Report a problem once, however often the page repeats it."""
        if (message, raw) not in self._reported:
            self._reported.add((message, raw))
            self.scope.report(message, raw)

    def link(self, link: str, base: str | None = None) -> str | None:
        try:
            iri = iris.resolve(self.scope.base if base is None else base, link)
        except Misfit as misfit:
            self.report(str(misfit), link)
            return None
        return f"<{respelt(iri, self.schema)}>"

    def name(self, iri: str) -> str | None:
        """Make the term of a class, property or datatype, which must be absolute."""
        term = _name_term(iri, self.schema)
        if term is None:
            self.report("is not an absolute IRI, so it names no class, property or datatype", iri)
        return term

    def text(self, text: str, language: str | None) -> str:
        if language not in self._tags:
            self._tags[language] = language_tag(language or "")
            if not self._tags[language]:
                self.report("is not a language tag; its texts are written without one", language)
        return literal(text, language=self._tags[language])

    def text_in(self, element: Element, text: str) -> str:
        return self.text(text, language_of(element))

    def typed(self, text: str, datatype: str) -> str | None:
        if datatype in (RDF + "langString", RDF + "dirLangString"):
            self.report("has the datatype of tagged text, but no language", text)
            return None
        term = self.name(datatype)
        return term and literal(text, term[1:-1])


@lru_cache(maxsize=4096)
def _name_term(iri: str, schema: str) -> str | None:
    try:
        return f"<{iris.resolve('', respelt(iri, schema), tidy=False)}>"
    except Misfit:
        return None
