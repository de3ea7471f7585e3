"""Processes JSON-LD contexts, which map the keys and type names of a block to IRIs."""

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

LINK_COERCION = "link"
"""The type coercion for schema.org properties that hold links, such as `url` and `image`.

A string value becomes an IRI, as with `@id`, unless it does not look like a link.
"""
TEXT_COERCION = "@none"
"""The type coercion for schema.org properties such as `name`, whose strings stay text."""

_KEYWORDS = """base container context direction graph id import included index json language list
nest none prefix propagate protected reverse set type value version vocab"""
_IS_KEYWORD = frozenset(f"@{word}" for word in _KEYWORDS.split()).__contains__
_LOOKS_LIKE_KEYWORD = re.compile("@[A-Za-z]+").fullmatch
_NAMESPACE_ENDINGS = tuple(":/?#[]@")
_HAS_SCHEME = re.compile("[A-Za-z][A-Za-z0-9+.-]*:|_:").match


class TermDefinition(NamedTuple):
    """The meaning that a JSON-LD context gives to one key: its IRI, and how to read its values."""

    iri: str | None
    """The IRI or keyword that the key stands for, or `None` if the context disables the key."""
    coercion: str | None = None
    """The `@type` of the definition, which says how values are read: `@id`, a datatype, etc."""
    containers: tuple[str, ...] = ()
    language: str | None = None
    """The language of the key's strings: `None` for the context's default, or "" for none."""
    reverse: bool = False
    is_prefix: bool = False
    scoped: tuple[Any, ...] = ()
    """The context that applies within the key's values, in a tuple of one, or else `()`.

    A tuple is used because `None` is a valid context.
    """
    index_key: str | None = None
    """The property that the keys of an index map become values of, if the definition has one."""
    key: str = ""


@dataclass
class JsonLdContext:
    """The active context of JSON-LD: the term definitions and defaults at one place in a block."""

    harvest: Harvest
    base: str
    vocabulary: str | None = None
    language: str | None = None
    terms: dict[str, TermDefinition] = field(default_factory=dict)
    is_schema: bool = False
    """Whether schema.org's context has been applied."""
    has_scopes: bool = False
    """Whether any term has had a scoped context. If none has, the search for them is skipped."""
    set_keys: tuple[str, ...] = ("@set",)
    """The keyword `@set` and its aliases."""
    outer: "JsonLdContext | None" = None
    """The context that nested objects return to, if this one does not propagate to them."""
    _keys: dict[str, TermDefinition] = field(default_factory=dict, init=False)
    _extended: dict[tuple[object, bool], "JsonLdContext"] = field(default_factory=dict, init=False)

    def term(self, key: str) -> TermDefinition:
        """Return the definition of a JSON-LD key.

        A key that the context does not define is expanded, and its IRI may then be relative.
        """
        term = self._keys.get(key)
        if term is None:
            term = self._keys[key] = self.terms.get(key) or TermDefinition(
                self.expand(key, vocabulary=True)
            )
        return term

    def expand(self, text: str, *, vocabulary: bool) -> str:
        """Expand a compact IRI such as `schema:name`, or return the text if it cannot be expanded.

        With `vocabulary`, defined terms and the default vocabulary (`@vocab`) apply too.
        """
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
        """Return the IRI for a value of `@type`.

        An undefined bare word such as `Product` stays relative, unless the context sets `@base`.
        """
        name = name.strip()
        iri = self.term(name).iri if name else ""
        if not iri or iri[0] == "@" or _HAS_SCHEME(iri):
            return iri
        if self.base != self.harvest.base or iri[0] in "#./?":
            with suppress(InvalidValue):
                return iris.resolve_reference(self.base, iri)
        return iri

    def has_keyword(self, keyword: str, value: Any) -> bool:
        """Return whether a value is a JSON object with the given keyword, or an alias, as a key."""
        return type(value) is dict and any(self.term(key).iri == keyword for key in value)

    def with_scope_of(self, term: TermDefinition, *, propagate: bool = True) -> "JsonLdContext":
        """Return this context extended by a term's scoped context, if the term has one."""
        return self.with_local(term.scoped[0], propagate=propagate) if term.scoped else self

    def with_local(self, local: Any, *, propagate: bool = True) -> "JsonLdContext":
        """Return a copy of this context with the value of an `@context` key applied to it.

        Unless `propagate` is true, the new definitions do not reach nested objects.
        """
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
        """Change this context in place by a value of `@context`: a list, null, URL or object.

        `loading` holds the URLs of the context documents being applied, to detect a cycle.
        """
        if isinstance(local, (list, tuple)):
            for part in local:
                self._apply(part, loading)
        elif local is None:
            self.base, self.terms, self.is_schema = self.harvest.base, {}, False
            self.vocabulary = self.language = self.outer = None
        elif isinstance(local, str):
            self._apply_url(local.strip(), loading)
        elif isinstance(local, Mapping):
            self._apply_object(local, loading)
        else:
            raise _malformed("@context", local)

    def _apply_url(self, url: str, loading: tuple[str, ...], importer: Any = None) -> None:
        """Apply the context at a URL, which must be schema.org's or one that the pipeline supplies.

        `importer` is the context object that names the URL under `@import`. Its entries win.
        """
        supplied = self.harvest.contexts
        if url not in supplied:
            if schemaorg.is_schema_context(url):
                self.terms |= _schema_terms(self.harvest.schema)
                self.vocabulary, self.is_schema = self.harvest.schema, True
                return self._apply_object(importer or {}, loading)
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

    def _apply_object(self, local: Mapping[str, Any], loading: tuple[str, ...]) -> None:
        """Apply the settings (`@base`, `@language`, `@vocab`) and the terms of a context object."""
        if url := _string_entry(local, "@import"):
            self._apply_url(url, loading, {key: local[key] for key in local if key != "@import"})
            return
        if "@base" in local and not loading:
            base = _string_entry(local, "@base")
            self.base = "" if base is None else self._resolve(base, self.base)
        if "@language" in local:
            self.language = _string_entry(local, "@language")
        pending = {key: local[key] for key in local if not _LOOKS_LIKE_KEYWORD(str(key))}
        if "@vocab" in local:
            self._set_vocabulary(_string_entry(local, "@vocab"), pending)
        if loading:
            pending = {
                key: self._resolve_scoped_urls(given, loading[-1]) for key, given in pending.items()
            }
        for key in list(pending):
            self._define(key, pending)

    def _set_vocabulary(self, vocabulary: str | None, pending: dict[str, Any]) -> None:
        """Set the default vocabulary (`@vocab`), which may use a prefix that is still pending."""
        if vocabulary is not None:
            vocabulary = self._normalise(vocabulary)
            if ":" in vocabulary:
                self._define(vocabulary.partition(":")[0], pending)
            vocabulary = self._resolve(self.expand(vocabulary, vocabulary=True), self.base)
        self.vocabulary = vocabulary
        if not vocabulary:
            self.is_schema = False

    def _resolve_scoped_urls(self, given: Any, url: str) -> Any:
        """Return a term definition with the URLs in its scoped `@context` made absolute.

        They are resolved against `url`, the address of the document that defines the term.
        """
        if not isinstance(given, Mapping) or not isinstance(given.get("@context"), str | list):
            return given
        parts = [given["@context"]] if isinstance(given["@context"], str) else given["@context"]
        resolved = [self._resolve(part, url) if isinstance(part, str) else part for part in parts]
        return {**given, "@context": resolved}

    def _define(self, key: str, pending: dict[str, Any]) -> None:
        """Define the term `key`, if it is among the `pending` entries of a context object.

        Any pending term or prefix that the definition uses is defined first.
        """
        if key not in pending:
            return
        given = pending.pop(key)
        definition = {"@id": given} if given is None or isinstance(given, str) else given
        if not isinstance(key, str) or not isinstance(definition, Mapping):
            raise _malformed(str(key), given)
        reverse = _string_entry(definition, "@reverse")
        target = reverse or (_string_entry(definition, "@id") if "@id" in definition else key)
        if target and _LOOKS_LIKE_KEYWORD(target) and not _IS_KEYWORD(target):
            return  # The standard reserves such names for its later versions.
        self.terms.pop(key, None)

        iri = self._expand_in_definition(target, key, pending)
        if "@context" in definition:
            self.has_scopes = True
        if iri == "@set":
            self.set_keys += (key,)
        is_prefix = isinstance(given, str) and (iri or "").endswith(_NAMESPACE_ENDINGS)
        self.terms[key] = TermDefinition(
            iri,
            coercion=self._expand_in_definition(_string_entry(definition, "@type"), key, pending),
            containers=_containers_of(definition),
            language=_language_of(definition),
            reverse=bool(reverse),
            is_prefix=is_prefix or definition.get("@prefix") is True,
            scoped=(definition["@context"],) if "@context" in definition else (),
            index_key=_string_entry(definition, "@index"),
            key=key,
        )

    def _expand_in_definition(
        self, text: str | None, key: str, pending: dict[str, Any]
    ) -> str | None:
        """Expand an IRI in the definition of the term `key`, defining the terms it uses first."""
        if text is None:
            return None
        self._define(text, pending)
        prefix, colon, rest = text.partition(":")
        self._define(prefix, pending)
        if text == key and colon:
            prefix_term = self.terms.get(prefix)
            if prefix_term and prefix_term.iri:
                return prefix_term.iri + rest
        if text[:1] == "@" and not _LOOKS_LIKE_KEYWORD(text):
            return (self.vocabulary or "") + text
        return self.expand(self._normalise(text), vocabulary=True)

    def _normalise(self, iri: str) -> str:
        return schemaorg.normalise_schema_iri(iri, self.harvest.schema)

    def _resolve(self, link: str, base: str) -> str:
        """Resolve a link in a context against `base`. An absolute IRI keeps its dot segments."""
        link = link.strip()
        try:
            return (
                iris.encode_iri(link) if _HAS_SCHEME(link) else iris.resolve_reference(base, link)
            )
        except InvalidValue as error:
            raise InvalidValue(f"has {quoted(link)} in its context, which {error}") from None


def members_of(value: Any, context: JsonLdContext) -> Iterator[Any]:
    """Yield the single values within a JSON-LD value, flattening arrays and `@set` objects.

    Nulls are left out.
    """
    pending = [value]
    while pending:
        member = pending.pop()
        if isinstance(member, list):
            pending += reversed(member)
        elif type(member) is dict and len(member) == (2 if "@index" in member else 1):
            inner = [member[key] for key in context.set_keys if key in member]
            pending += inner
            if not inner:
                yield member
        elif member is not None:
            yield member


def _containers_of(definition: Mapping[str, Any]) -> tuple[str, ...]:
    containers = definition.get("@container") or []
    return tuple(containers) if isinstance(containers, list) else (containers,)


def _language_of(definition: Mapping[str, Any]) -> str | None:
    """Return the `@language` of a term definition: "" if it is null, and `None` if it is absent."""
    if "@language" not in definition:
        return None
    return _string_entry(definition, "@language") or ""


def _string_entry(holder: Mapping[str, Any], key: str) -> str | None:
    """Return the string under a key of a context, or `None`. Other types raise `InvalidValue`."""
    value = holder.get(key)
    if value is None or isinstance(value, str):
        return value
    raise _malformed(key, value)


def _malformed(key: str, value: Any) -> InvalidValue:
    return InvalidValue(
        f"has a malformed context: {quoted(key)} cannot be {quoted(json_text(value), 40)}"
    )


@cache
def _schema_terms(namespace: str) -> dict[str, TermDefinition]:
    """Return the built-in term definitions of schema.org's context, which is never fetched."""
    prefixes = schemaorg.SCHEMA_PREFIXES | {"schema": namespace}
    link_valued = schemaorg.link_valued_names()
    return {
        "id": TermDefinition("@id"),
        "type": TermDefinition("@type"),
        "HTML": TermDefinition(RDF + "HTML"),
        **{prefix: TermDefinition(iri, is_prefix=True) for prefix, iri in prefixes.items()},
        **{name: TermDefinition(namespace + name, LINK_COERCION) for name in link_valued},
        **{
            name: TermDefinition(namespace + name, TEXT_COERCION) for name in schemaorg.PROSE_VALUED
        },
    }
