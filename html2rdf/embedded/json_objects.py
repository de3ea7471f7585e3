"""Parses one object of a JSON-LD block: finds its context, and sorts its keys by their meaning."""

from dataclasses import dataclass
from typing import Any

from html2rdf.embedded.contexts import JsonLdContext, TermDefinition, members_of
from html2rdf.scripts import json_text


@dataclass(slots=True)
class JsonLdObject:
    """A JSON-LD object whose entries are sorted into keywords, types and properties.

    The entries of objects under `@nest` are included.
    """

    context: JsonLdContext
    keywords: dict[str, Any]
    """The values of keywords such as `@id`, under the keyword even if an alias was written."""
    types: list[tuple[Any, JsonLdContext]]
    """Each value of `@type`, with the context that expands it."""
    properties: list[tuple[TermDefinition, Any, JsonLdContext]]
    """Each property as (definition of its key, value, context for the value)."""

    @property
    def is_graph(self) -> bool:
        """Whether this is a graph object: it has `@graph`, and no types or properties."""
        others = self.keywords.keys() - {"@context", "@id", "@index"}
        return others == {"@graph"} and not (self.types or self.properties)


def parse_object(
    entries: dict[str, Any], term: TermDefinition, context: JsonLdContext, keeps_context: bool
) -> JsonLdObject:
    """Sort the entries of a JSON-LD object into keywords, types and properties.

    `term` defines the key that the object is a value of. With `keeps_context`, even a context that
    does not propagate applies to the object. A faulty context raises `InvalidValue`.
    """
    # This runs for every object of a block, so its steps are not separate functions.
    if context.outer and not keeps_context:
        # A context that does not propagate still applies to value objects and bare references.
        meanings = [context.term(key).iri for key in entries]
        if "@value" not in meanings and meanings != ["@id"]:
            context = context.outer
    if term.scoped:
        context = context.with_scope_of(term)
    if "@context" in entries:
        context = context.with_local(entries["@context"])
    own_context = _with_type_scopes(entries, context) if context.has_scopes else context
    node = JsonLdObject(own_context, {}, [], [])
    # Keys and type names have separate contexts, since a type's scoped context does not apply to
    # the name of the type. Objects under `@nest` are appended to this list as they are met.
    parts = [(entries, own_context, context)]
    for part, key_context, type_context in parts:
        for key, value in part.items():
            definition = key_context.term(key)
            if not (iri := definition.iri):
                continue
            if iri[0] != "@":
                node.properties.append((definition, value, key_context))
            elif iri == "@type":
                for name in [value] if type(value) is str else members_of(value, key_context):
                    node.types.append((name, type_context))
            elif iri == "@nest" and _holds_only_objects(value, key_context):
                inner = key_context.with_scope_of(definition)
                parts += [(nested, inner, inner) for nested in members_of(value, key_context)]
            elif iri in node.keywords:
                _merge_repeated_keyword(node, iri, key, value)
            else:
                node.keywords[iri] = value
    return node


def _holds_only_objects(value: Any, context: JsonLdContext) -> bool:
    return all(type(member) is dict for member in members_of(value, context))


def _with_type_scopes(entries: dict[str, Any], context: JsonLdContext) -> JsonLdContext:
    """Return a context extended by the scoped contexts of an object's types, in sorted order."""
    extended = context
    for key in sorted(key for key in entries if context.term(key).iri == "@type"):
        names = (name for name in members_of(entries[key], context) if type(name) is str)
        for name in sorted(names):
            extended = extended.with_scope_of(context.term(name), propagate=False)
    return extended


def _merge_repeated_keyword(node: JsonLdObject, keyword: str, key: str, value: Any) -> None:
    """Store the second value of a keyword that an object has twice, as with `id` and `@id`.

    Graphs are merged. If other values differ, the one under the keyword itself wins over the one
    under an alias, and the loss is reported.
    """
    earlier = node.keywords[keyword]
    if keyword in ("@graph", "@included"):
        node.keywords[keyword] = [earlier, value]
    elif earlier is None or value is None or earlier == value:
        node.keywords[keyword] = value if earlier is None else earlier
    else:
        node.keywords[keyword], lost = (value, earlier) if key == keyword else (earlier, value)
        node.context.harvest.report(f"is a second {keyword}, and was left out", json_text(lost))
