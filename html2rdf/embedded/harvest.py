"""The page that is being read, and the making of valid terms for it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from html2rdf import iris
from html2rdf.dom import Element, Node, language_of
from html2rdf.dom.text import text_of
from html2rdf.embedded.schemaorg import respelt
from html2rdf.errors import InvalidValue, printable
from html2rdf.scripts import Json
from html2rdf.terms import RDF, PageGraph, literal
from html2rdf.values import language_tag

_LONGEST_NUMBER = 200
_NAMES_A_NUMBER = re.compile(r"(?:[Pp]rice|[Vv]alue|[Cc]ount|Rating|[Aa]mount)(?!\S)").search
_NAMES_A_TEXT = re.compile(
    r"name|headline|description|phone|fax|code|sku|isbn|gtin|mpn", re.I
).search
_LONG_WORDS = re.compile(r"[^\W\d_]{4,}").findall


@dataclass
class Harvest:
    """The reading of one page. A term that cannot be made is reported, and is `None`."""

    document: Node
    iri: str
    base: str
    """What links resolve against: the page's IRI, or its `<base>`."""
    graph: PageGraph
    mint: Callable[[], str]
    """Gives the term of a new resource that has no IRI."""
    on_problem: Callable[[str, str | None], None]
    """Takes a message and the raw text that it is about."""
    warn: Callable[[str], None]
    schema: str
    """The namespace that every spelling of schema.org becomes."""
    contexts: Mapping[str, Json]
    """JSON-LD contexts, by URL."""

    def __post_init__(self) -> None:
        self._reported: set[tuple[str, str | None]] = set()
        self._tags: dict[str | None, str | None] = {None: None, "": None}

    def add(self, subject: str, predicate: str, value: str) -> None:
        self.graph.setdefault(subject, {})[f"{predicate} {value}"] = None

    def report(self, message: str, raw: str | None = None) -> None:
        """Report a problem once, however often the page repeats it."""
        if (message, raw) not in self._reported:
            self._reported.add((message, raw))
            self.on_problem(message, raw)

    def link(self, link: str) -> str | None:
        """Make the term of an HTML link, as a browser would follow it."""
        term = self._resolved(iris.resolve, self.base, link)
        # The W3C's tests leave a site's address without the slash that a browser adds.
        is_site = term == f"<{link}/>" and link.count("/") == 2
        return f"<{link}>" if is_site else term and f"<{iris.without_session(term[1:-1])}>"

    def reference(self, reference: str, base: str) -> str | None:
        """Make the term of a name in JSON-LD or RDFa, which is not normalised."""
        return self._resolved(iris.resolve_reference, base, reference)

    def _resolved(self, resolve: Callable[[str, str], str], base: str, text: str) -> str | None:
        try:
            return f"<{respelt(resolve(base, text), self.schema)}>"
        except InvalidValue as misfit:
            self.report(str(misfit), text)
            return None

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

    def content_of(self, element: Element, properties: str) -> str | None:
        """The text of an element. A number that only markup makes of its digits is reported."""
        text = text_of(element)
        if len(text) > _LONGEST_NUMBER or element.select_one("*") is None:
            return text
        # A long word makes it a sentence, unless that is its unit, as in `12 pages`.
        is_short = len(_LONG_WORDS(text)) <= (1 if text[:1].isdecimal() else 0)
        reads_as_number = is_short and any(map(str.isdecimal, text))
        if _NAMES_A_NUMBER(properties) or (reads_as_number and not _NAMES_A_TEXT(properties)):
            from html2rdf.dom.digits import digit_flaw

            if flaw := digit_flaw(element, text, text):
                self.report(f"{flaw.cause}; read {printable(properties)} with a rule", text)
                return None
        return text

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
        return f"<{iris.encoded(respelt(iri, schema))}>"
    except InvalidValue:
        return None
