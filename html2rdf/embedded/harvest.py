"""The state that all extractors of embedded data use: the page, its graph, and term building."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from html2rdf import iris
from html2rdf.dom import Element, Node, language_of
from html2rdf.dom.text import text_of
from html2rdf.embedded.schemaorg import normalise_schema_iri
from html2rdf.errors import InvalidValue, printable
from html2rdf.scripts import Json
from html2rdf.terms import RDF, PageGraph, literal
from html2rdf.values import language_tag

_MAX_NUMBER_LENGTH = 200
_NAMES_A_NUMBER = re.compile(r"(?:[Pp]rice|[Vv]alue|[Cc]ount|Rating|[Aa]mount)(?!\S)").search
_NAMES_A_TEXT = re.compile(
    r"name|headline|description|phone|fax|code|sku|isbn|gtin|mpn", re.I
).search
_LONG_WORDS = re.compile(r"[^\W\d_]{4,}").findall


@dataclass
class Harvest:
    """The extraction of embedded data from one page: its input, its output graph and its settings.

    Its methods build N-Triples terms. If a term would be invalid, they report a problem and return
    `None`.
    """

    document: Node
    iri: str
    base: str
    """The IRI that relative links are resolved against: the page's IRI, or its `<base>`."""
    graph: PageGraph
    mint: Callable[[], str]
    """A function that returns a new term for a resource that has no IRI of its own."""
    on_problem: Callable[[str, str | None], None]
    """A function that is called for each problem, with a message and the text that caused it."""
    warn: Callable[[str], None]
    schema: str
    """The namespace that replaces every spelling of schema.org, such as `https://schema.org/`."""
    contexts: Mapping[str, Json]
    """The JSON-LD context documents that the pipeline supplies, by their URLs."""

    def __post_init__(self) -> None:
        self._reported: set[tuple[str, str | None]] = set()
        self._tags: dict[str | None, str | None] = {None: None, "": None}

    def add(self, subject: str, predicate: str, value: str) -> None:
        """Add a triple of N-Triples terms to the page's graph."""
        self.graph.setdefault(subject, {})[f"{predicate} {value}"] = None

    def report(self, message: str, raw: str | None = None) -> None:
        """Report a problem once, however often the page repeats it."""
        if (message, raw) not in self._reported:
            self._reported.add((message, raw))
            self.on_problem(message, raw)

    def link_term(self, link: str) -> str | None:
        """Return the IRI term for an HTML link, resolved as in a browser, without a session ID."""
        term = self._resolved_term(iris.resolve, self.base, link)
        # The W3C's tests leave a site's address without the slash that a browser adds.
        if term == f"<{link}/>" and link.count("/") == 2:
            return f"<{link}>"
        return f"<{iris.without_tracking(term[1:-1])}>" if term else None

    def reference_term(self, reference: str, base: str) -> str | None:
        """Return the IRI term for a JSON-LD or RDFa reference, resolved but not normalised."""
        return self._resolved_term(iris.resolve_reference, base, reference)

    def _resolved_term(
        self, resolve: Callable[[str, str], str], base: str, text: str
    ) -> str | None:
        try:
            return f"<{normalise_schema_iri(resolve(base, text), self.schema)}>"
        except InvalidValue as error:
            self.report(str(error), text)
            return None

    def vocabulary_term(self, iri: str) -> str | None:
        """Return the IRI term for a class, property or datatype. A relative IRI is reported."""
        term = _name_term(iri, self.schema)
        if term is None:
            self.report("is not an absolute IRI, so it names no class, property or datatype", iri)
        return term

    def text_literal(self, text: str, language: str | None) -> str:
        """Return a text literal with a language tag. A malformed tag is reported and left out."""
        if language not in self._tags:
            self._tags[language] = language_tag(language or "")
            if not self._tags[language]:
                self.report("is not a language tag; its texts are written without one", language)
        return literal(text, language=self._tags[language])

    def content_of(self, element: Element, properties: str) -> str | None:
        """Return the text of an element, as the value of the given property names.

        If markup makes a number misleading, as in `19<sup>99</sup>`, report that and return `None`.
        """
        text = text_of(element)
        if len(text) > _MAX_NUMBER_LENGTH or element.select_one("*") is None:
            return text
        # A long word makes the text a sentence, unless the word is a unit, as in `12 pages`.
        is_short = len(_LONG_WORDS(text)) <= (1 if text[:1].isdecimal() else 0)
        reads_as_number = is_short and any(map(str.isdecimal, text))
        if _NAMES_A_NUMBER(properties) or (reads_as_number and not _NAMES_A_TEXT(properties)):
            from html2rdf.dom.digits import digit_flaw

            if flaw := digit_flaw(element, text, text):
                self.report(f"{flaw.cause}; read {printable(properties)} with a rule", text)
                return None
        return text

    def text_literal_in(self, element: Element, text: str) -> str:
        """Return a text literal that is tagged with the language of an element."""
        return self.text_literal(text, language_of(element))

    def typed_literal(self, text: str, datatype: str) -> str | None:
        """Return a literal with the given datatype IRI, or `None` if that datatype is unusable."""
        if datatype in (RDF + "langString", RDF + "dirLangString"):
            self.report("has the datatype of tagged text, but no language", text)
            return None
        term = self.vocabulary_term(datatype)
        return literal(text, term[1:-1]) if term else None


@lru_cache(maxsize=4096)
def _name_term(iri: str, schema: str) -> str | None:
    try:
        return f"<{iris.encode_iri(normalise_schema_iri(iri, schema))}>"
    except InvalidValue:
        return None
