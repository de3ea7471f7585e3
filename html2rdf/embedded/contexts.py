"""JSON-LD contexts: what the keys and types of a block stand for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from html2rdf import iris
from html2rdf.embedded import schemaorg
from html2rdf.embedded.harvest import Harvest
from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts import json_text
from html2rdf.terms import RDF

LINK = "link"
"""The coercion of schema.org's link-valued properties: `@id`, unless the text is no link."""
TEXT = "@none"

_KEYWORDS = """base container context direction graph id import included index json language list
nest none prefix propagate protected reverse set type value version vocab"""
_IS_KEYWORD = frozenset(f"@{word}" for word in _KEYWORDS.split()).__contains__
_LOOKS_LIKE_KEYWORD = re.compile("@[A-Za-z]+").fullmatch
_HAS_SCHEME = re.compile("[A-Za-z][A-Za-z0-9+.-]*:|_:").match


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
    """The context that holds within its values, if it has one."""
    index_key: str | None = None
    key: str = ""


@dataclass
class Context:
    harvest: Harvest
    base: str
    vocabulary: str | None = None
    language: str | None = None
    terms: dict[str, Term] = field(default_factory=dict)
    is_schema: bool = False
    has_scopes: bool = False
    set_keys: tuple[str, ...] = ("@set",)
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

    def type_iri(self, name: str) -> str | None:
        """A bare word such as `Product` stays relative unless an `@base` was meant for it."""
        iri = (name := name.strip()) and self.term(name).iri
        if not iri or iri[0] == "@" or _HAS_SCHEME(iri):
            return iri
        if self.base != self.harvest.base or iri[0] in "#./?":
            with suppress(InvalidValue):
                return iris.resolve_reference(self.base, iri)
        return iri

    def finds(self, keyword: str, value: Any) -> bool:
        return type(value) is dict and any(self.term(key).iri == keyword for key in value)

    def within(self, term: Term, *, propagate: bool = True) -> "Context":
        return self.extended(term.scoped[0], propagate=propagate) if term.scoped else self

    def extended(self, local: Any, *, propagate: bool = True) -> "Context":
        """Apply the value of an `@context` key."""
        # The page's blocks outlive its contexts, so an object's identity is a safe key.
        key = (local if isinstance(local, str) else id(local), propagate)
        if key not in self._extended:
            context = replace(self, terms=self.terms.copy())
            if isinstance(local, Mapping):
                propagate = local.get("@propagate", propagate)
            try:
                context._apply(local, ())
            except RecursionError:
                raise InvalidValue(
                    "has a context whose terms depend on each other too deeply"
                ) from None
            if not propagate:
                context.outer = self.outer or self
            self._extended[key] = context
        return self._extended[key]

    def _apply(self, local: Any, loading: tuple[str, ...]) -> None:
        if isinstance(local, (list, tuple)):
            for part in local:
                self._apply(part, loading)
        elif local is None:
            self.base, self.terms, self.is_schema = self.harvest.base, {}, False
            self.vocabulary = self.language = self.outer = None
        elif isinstance(local, str):
            self._load(local.strip(), loading)
        elif isinstance(local, Mapping):
            self._read(local, loading)
        else:
            raise _malformed("@context", local)

    def _load(self, url: str, loading: tuple[str, ...], importer: Any = None) -> None:
        """`importer` is the context that names this one under `@import`, and overrules it."""
        supplied = self.harvest.contexts
        if url not in supplied:
            if schemaorg.is_context(url):
                self.terms |= _schema_terms(self.harvest.schema)
                self.vocabulary, self.is_schema = self.harvest.schema, True
                return self._read(importer or {}, loading)
            url = self._resolve(url, loading[-1] if loading else self.harvest.base)
        if url not in supplied:
            raise InvalidValue(
                f"needs the context {quoted(url)}, and none is ever fetched; "
                "put a copy of it under `contexts:` in the pipeline"
            )
        if url in loading:
            raise InvalidValue(f"needs the context {quoted(url)}, which includes itself")
        document = supplied[url]
        if isinstance(document, Mapping):
            document = document.get("@context", document)
        if importer is not None:
            if not isinstance(document, Mapping):
                raise _malformed("@import", document)
            document = {**document, **importer}
        return self._apply(document, (*loading, url))

    def _read(self, local: Mapping[str, Any], loading: tuple[str, ...]) -> None:
        if url := _setting(local, "@import"):
            self._load(url, loading, {key: local[key] for key in local if key != "@import"})
            return
        if "@base" in local and not loading:
            base = _setting(local, "@base")
            self.base = "" if base is None else self._resolve(base, self.base)
        if "@language" in local:
            self.language = _setting(local, "@language")
        pending = {key: local[key] for key in local if not _LOOKS_LIKE_KEYWORD(str(key))}
        if "@vocab" in local:
            vocabulary = _setting(local, "@vocab")
            if vocabulary is not None:
                vocabulary = self._respelt(vocabulary)
                if ":" in vocabulary:
                    self._define(vocabulary.partition(":")[0], pending)
                vocabulary = self._resolve(self.expand(vocabulary, vocabulary=True), self.base)
            self.vocabulary, self.is_schema = vocabulary, self.is_schema and bool(vocabulary)
        if loading:
            pending = {key: self._anchored(given, loading[-1]) for key, given in pending.items()}
        for key in list(pending):
            self._define(key, pending)

    def _anchored(self, given: Any, url: str) -> Any:
        """Resolve the links of a term's own context against the document that defines the term."""
        if not isinstance(given, Mapping) or not isinstance(given.get("@context"), str | list):
            return given
        parts = [given["@context"]] if isinstance(given["@context"], str) else given["@context"]
        resolved = [self._resolve(part, url) if isinstance(part, str) else part for part in parts]
        return {**given, "@context": resolved}

    def _define(self, key: str, pending: dict[str, Any]) -> None:
        """Define a term that is still pending, after the terms that it is spelt with."""
        if key not in pending:
            return
        given = pending.pop(key)
        definition = {"@id": given} if given is None or isinstance(given, str) else given
        if not isinstance(key, str) or not isinstance(definition, Mapping):
            raise _malformed(str(key), given)
        reverse = _setting(definition, "@reverse")
        target = reverse or (_setting(definition, "@id") if "@id" in definition else key)
        if target and _LOOKS_LIKE_KEYWORD(target) and not _IS_KEYWORD(target):
            return  # The standard keeps such names for its later versions.
        self.terms.pop(key, None)

        def expand(text: str | None) -> str | None:
            if text is None:
                return None
            self._define(text, pending)
            prefix, colon, rest = text.partition(":")
            self._define(prefix, pending)
            if text == key and colon and (namespace := self.terms.get(prefix, Term(None)).iri):
                return namespace + rest
            if text[:1] == "@" and not _LOOKS_LIKE_KEYWORD(text):
                return (self.vocabulary or "") + text
            return self.expand(self._respelt(text), vocabulary=True)

        iri = expand(target)
        self.has_scopes = self.has_scopes or "@context" in definition
        self.set_keys += (key,) * (iri == "@set")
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
            key=key,
        )

    def _respelt(self, iri: str) -> str:
        return schemaorg.respelt(iri, self.harvest.schema)

    def _resolve(self, link: str, base: str) -> str:
        """An IRI that is whole stays as it is, with its dot segments."""
        link = link.strip()
        try:
            return iris.encoded(link) if _HAS_SCHEME(link) else iris.resolve_reference(base, link)
        except InvalidValue as misfit:
            raise InvalidValue(f"has {quoted(link)} in its context, which {misfit}") from None


def members_of(value: Any, context: Context) -> Iterator[Any]:
    """Flatten arrays and sets, and leave out nulls."""
    pending = [value]
    while pending:
        member = pending.pop()
        if type(member) is list:
            pending += reversed(member)
        elif type(member) is dict and len(member) - ("@index" in member) == 1:
            inner = [member[key] for key in context.set_keys if key in member]
            pending += inner
            if not inner:
                yield member
        elif member is not None:
            yield member


def _setting(holder: Mapping[str, Any], key: str) -> str | None:
    value = holder.get(key)
    if value is None or isinstance(value, str):
        return value
    raise _malformed(key, value)


def _malformed(key: str, value: Any) -> InvalidValue:
    return InvalidValue(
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
