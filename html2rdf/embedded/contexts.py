"""JSON-LD contexts: what the keys and types of a block stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from html2rdf import iris
from html2rdf.embedded import schemaorg
from html2rdf.embedded.harvest import Harvest
from html2rdf.errors import Misfit, quoted
from html2rdf.scripts import json_text
from html2rdf.terms import RDF

LINK = "link"
"""The coercion of schema.org's link-valued properties: `@id`, unless the text is no link."""
TEXT = "@none"


class Term(NamedTuple):
    iri: str | None
    """An IRI or a keyword, or `None` for a key that the context switches off."""
    coercion: str | None = None
    containers: tuple[str, ...] = ()
    language: str | None = None
    """The empty string where the term cancels the context's language."""
    reverse: bool = False
    is_prefix: bool = False
    scoped: tuple[Any, ...] = ()
    index_key: str | None = None


@dataclass
class Context:
    harvest: Harvest
    base: str
    vocabulary: str | None = None
    language: str | None = None
    terms: dict[str, Term] = field(default_factory=dict)
    is_schema: bool = False
    outer: "Context | None" = None
    """What nested nodes go back to, if this context does not reach them."""
    _keys: dict[str, Term] = field(default_factory=dict, init=False)
    _extended: dict[tuple[object, bool], "Context"] = field(default_factory=dict, init=False)

    def term(self, key: str) -> Term:
        """Give a key's definition. Where it has none, the IRI may be left relative."""
        term = self._keys.get(key)
        if term is None:
            term = self._keys[key] = self.terms.get(key) or Term(self.expand(key, vocabulary=True))
        return term

    def expand(self, text: str, *, vocabulary: bool) -> str:
        if vocabulary and (term := self.terms.get(text)) and term.iri:
            return term.iri
        prefix, colon, rest = text.partition(":")
        if colon and prefix:
            term = self.terms.get(prefix)
            if term and term.iri and term.is_prefix and not rest.startswith("//"):
                return term.iri + rest
        elif vocabulary and self.vocabulary and not text.startswith("@"):
            return self.vocabulary + text
        return text

    def extended(self, local: Any, *, propagate: bool = True) -> "Context":
        """Apply the value of an `@context` key."""
        # The page's blocks outlive its contexts, so an object's identity is a safe key.
        key = (local if isinstance(local, str) else id(local), propagate)
        if key not in self._extended:
            context = replace(self, terms=self.terms.copy())
            if isinstance(local, Mapping):
                propagate = local.get("@propagate", propagate)
            if not propagate:
                context.outer = self.outer or self
            try:
                context._apply(local, ())
            except RecursionError:
                raise Misfit("has a context whose terms depend on each other too deeply") from None
            self._extended[key] = context
        return self._extended[key]

    def _apply(self, local: Any, loading: tuple[str, ...]) -> None:
        if isinstance(local, (list, tuple)):
            for part in local:
                self._apply(part, loading)
        elif local is None:
            self.base, self.terms, self.is_schema = self.harvest.base, {}, False
            self.vocabulary = self.language = None
        elif isinstance(local, str):
            self._load(local.strip(), loading)
        elif isinstance(local, Mapping):
            self._read(local, loading)
        else:
            raise _malformed("@context", local)

    def _load(self, url: str, loading: tuple[str, ...]) -> None:
        supplied = self.harvest.contexts
        if url not in supplied:
            if schemaorg.is_context(url):
                self.terms |= _schema_terms(self.harvest.schema)
                self.vocabulary, self.is_schema = self.harvest.schema, True
                return
            url = self._resolve(url, loading[-1] if loading else self.harvest.base)
        if url not in supplied:
            raise Misfit(
                f"needs the context {quoted(url)}, and none is ever fetched; "
                "put a copy of it under `contexts:` in the pipeline"
            )
        if url in loading:
            raise Misfit(f"needs the context {quoted(url)}, which includes itself")
        document = supplied[url]
        if isinstance(document, Mapping):
            document = document.get("@context", document)
        self._apply(document, (*loading, url))

    def _read(self, local: Mapping[str, Any], loading: tuple[str, ...]) -> None:
        if url := _setting(local, "@import"):
            self._load(url, loading)
        if "@base" in local and not loading:
            base = _setting(local, "@base")
            self.base = "" if base is None else self._resolve(base, self.base)
        if "@language" in local:
            self.language = _setting(local, "@language")
        pending = {key: local[key] for key in local if not str(key).startswith("@")}
        if "@vocab" in local:
            vocabulary = _setting(local, "@vocab")
            if vocabulary is not None:
                vocabulary = self._respelt(vocabulary)
                if ":" in vocabulary:
                    self._define(vocabulary.partition(":")[0], pending)
                vocabulary = self._resolve(self.expand(vocabulary, vocabulary=True), self.base)
            self.vocabulary, self.is_schema = vocabulary, self.is_schema and bool(vocabulary)
        for key in list(pending):
            self._define(key, pending)

    def _define(self, key: str, pending: dict[str, Any]) -> None:
        """Define a term that is still pending, after the terms that it is spelt with."""
        if key not in pending:
            return
        given = pending.pop(key)
        definition = {"@id": given} if given is None or isinstance(given, str) else given
        if not isinstance(key, str) or not isinstance(definition, Mapping):
            raise _malformed(str(key), given)
        self.terms.pop(key, None)

        def expand(text: str | None) -> str | None:
            if text is None:
                return None
            self._define(text, pending)
            self._define(text.partition(":")[0], pending)
            return self.expand(self._respelt(text), vocabulary=True)

        reverse = _setting(definition, "@reverse")
        iri = expand(reverse or (_setting(definition, "@id") if "@id" in definition else key))
        containers = definition.get("@container") or []
        is_prefix = isinstance(given, str) and (iri or "").endswith(tuple(":/?#[]@"))
        self.terms[key] = Term(
            iri,
            coercion=expand(_setting(definition, "@type")),
            containers=tuple(containers) if isinstance(containers, list) else (containers,),
            language=_setting(definition, "@language")
            or ("" if "@language" in definition else None),
            reverse=bool(reverse),
            is_prefix=is_prefix or definition.get("@prefix") is True,
            scoped=(definition["@context"],) if "@context" in definition else (),
            index_key=_setting(definition, "@index"),
        )

    def _respelt(self, iri: str) -> str:
        return schemaorg.respelt(iri, self.harvest.schema)

    def _resolve(self, link: str, base: str) -> str:
        try:
            return iris.resolve(base, link)
        except Misfit as misfit:
            raise Misfit(f"has {quoted(link)} in its context, which {misfit}") from None


def _setting(holder: Mapping[str, Any], key: str) -> str | None:
    value = holder.get(key)
    if value is None or isinstance(value, str):
        return value
    raise _malformed(key, value)


def _malformed(key: str, value: Any) -> Misfit:
    return Misfit(
        f"has a malformed context: {quoted(key)} cannot be {quoted(json_text(value), 40)}"
    )


@cache
def _schema_terms(namespace: str) -> dict[str, Term]:
    prefixes = schemaorg.PREFIXES | {"schema": namespace}
    return {
        "id": Term("@id"),
        "type": Term("@type"),
        "HTML": Term(RDF + "HTML"),
        **{prefix: Term(iri, is_prefix=True) for prefix, iri in prefixes.items()},
        **{name: Term(namespace + name, LINK) for name in schemaorg.LINK_VALUED},
        **{name: Term(namespace + name, TEXT) for name in schemaorg.PROSE_VALUED},
    }
