"""The settings of a whole pipeline, and the expansion of prefixed names to IRIs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from html2rdf import iris
from html2rdf.engine.lookups import Lookup
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.page import HTML_ONLY, Accept
from html2rdf.sources.navigation import BrowseStep, Paging
from html2rdf.terms import BUILT_IN_PREFIXES, graph_of, triples
from html2rdf.vocabularies import BUILT_IN_TERMS, TermTable

# Any other word before a colon is more likely a misspelt prefix than a scheme.
_SCHEMES = re.compile(r"[^:/]+://|(?:urn|mailto|tag|tel|did|doi|info|geo|ark|data|file):", re.I)


class VocabularyFile(NamedTuple):
    """One file under a pipeline's `vocabularies`, with its content."""

    path: str
    """The file's path from the pipeline's folder."""
    ntriples: bytes


@dataclass(frozen=True)
class Settings:
    """The values of a pipeline's top-level keys that apply to every action, such as `prefixes`."""

    prefixes: Mapping[str, str] = field(default_factory=dict)
    vocab: str | None = None
    default_predicate: str = "dcterms:hasPart"
    keep_empty: bool = False
    subjects: str = "iri"
    locale: str | None = None
    timezone: str | None = None
    dialect: str = "jsoup"
    parser: str | None = None
    accept: Accept = HTML_ONLY
    paging: Paging | None = None
    browse: tuple[BrowseStep, ...] = ()
    contexts: Mapping[str, Any] = field(default_factory=dict)
    lookups: Mapping[str, Lookup] = field(default_factory=dict)
    vocabularies: tuple[VocabularyFile, ...] = ()
    static: bytes = b""
    """The triples of all the files under `static`, as sorted N-Triples without repeats."""
    static_paths: tuple[str, ...] = field(default=(), repr=False)
    """The path of each file under `static`, from the pipeline's folder."""
    files: tuple[str, ...] = field(default=(), repr=False)
    """The absolute path of every file that the pipeline names, directly or through `include`.

    It is left out of `repr`, and so of the fingerprint, because a project's folder may move.
    """

    @property
    def terms(self) -> TermTable:
        """The terms of the built-in vocabularies, and of the files under `vocabularies`."""
        return _term_table(self.vocabularies)

    @property
    def rdf_lookup_files(self) -> list[str]:
        """The absolute path of each RDF file under `lookups`."""
        tables = self.lookups.values()
        return sorted({table.path for table in tables if table.path and table.is_rdf_file})

    def namespace(self, prefix: str) -> str | None:
        """Return the namespace IRI of a declared or built-in prefix, or None if it is unknown."""
        return self.prefixes.get(prefix) or BUILT_IN_PREFIXES.get(prefix)

    def expand(self, name: str) -> str:
        """Return the IRI for a prefixed name, a whole IRI or, if `vocab` is set, a plain name.

        Raises `InvalidValue` if the name does not expand to a valid, absolute IRI.
        """
        prefix, colon, local = name.partition(":")
        if name.startswith("<") and name.endswith(">"):
            iri = name[1:-1]
        elif not colon:
            if self.vocab is None:
                raise InvalidValue(
                    "is a plain name, and RDF needs an IRI; add a prefix, or set `vocab:`"
                )
            iri = self.vocab + iris.encode_segment(name)
        elif (namespace := self.namespace(prefix)) and not local.startswith("//"):
            iri = namespace + local
        elif _SCHEMES.match(name):
            iri = name
        else:
            remedy = did_you_mean(prefix, [*self.prefixes, *BUILT_IN_PREFIXES])
            remedy = remedy or "; declare it under `prefixes:`, or put a whole IRI in <>"
            raise InvalidValue(f"has the unknown prefix {quoted(prefix)}{remedy}")
        if not iris.is_absolute_iri(iri):
            raise InvalidValue("is not a valid, absolute IRI; percent-encode spaces and the like")
        return iri

    def expand_link(self, link: str) -> str:
        """Expand a link written in a pipeline, such as `ex:a`. A relative link is unchanged."""
        if re.match(r"<.*>$|[A-Za-z][\w.+-]*:|:", link):
            return self.expand(link)
        return link


@lru_cache(maxsize=8)
def _term_table(vocabularies: tuple[VocabularyFile, ...]) -> TermTable:
    """Return the table of built-in terms, with those of some vocabulary files added."""
    table = BUILT_IN_TERMS
    for file in vocabularies:
        table = table.with_vocabulary(triples(graph_of(file.ntriples)))
    return table
