"""One object of a JSON-LD block: which context holds for it, and what its keys stand for."""

from dataclasses import dataclass
from typing import Any

from html2rdf.embedded.contexts import Context, Term, members_of
from html2rdf.scripts import json_text


@dataclass(slots=True)
class Node:
    """The entries of an object, and of those that it nests with `@nest`."""

    context: Context
    keywords: dict[str, Any]
    """By the keyword itself, whichever alias was written."""
    types: list[tuple[Any, Context]]
    properties: list[tuple[Term, Any, Context]]

    @property
    def is_graph(self) -> bool:
        others = self.keywords.keys() - {"@context", "@id", "@index"}
        return others == {"@graph"} and not (self.types or self.properties)


def sorted_out(entries: dict[str, Any], term: Term, context: Context, keeps_context: bool) -> Node:
    """Read an object that is the value of `term`. Raises `InvalidValue` for a faulty context."""
    if context.outer and not keeps_context:
        meanings = [context.term(key).iri for key in entries]
        if "@value" not in meanings and meanings != ["@id"]:
            context = context.outer
    if term.scoped:
        context = context.within(term)
    if "@context" in entries:
        context = context.extended(entries["@context"])
    own = _with_type_scopes(entries, context) if context.has_scopes else context
    node = Node(own, {}, [], [])
    # A type's own context does not say what the type's name means.
    parts = [(entries, own, context)]
    for part, of_keys, of_types in parts:
        for key, value in part.items():
            meaning = of_keys.term(key)
            if not (iri := meaning.iri):
                continue
            if iri[0] != "@":
                node.properties.append((meaning, value, of_keys))
            elif iri == "@type":
                for name in [value] if type(value) is str else members_of(value, of_keys):
                    node.types.append((name, of_types))
            elif iri == "@nest" and all(type(one) is dict for one in members_of(value, of_keys)):
                inner = of_keys.within(meaning)
                parts += [(one, inner, inner) for one in members_of(value, of_keys)]
            elif iri in node.keywords:
                _add_again(node, iri, key, value)
            else:
                node.keywords[iri] = value
    return node


def _with_type_scopes(entries: dict[str, Any], context: Context) -> Context:
    own = context
    for key in sorted(key for key in entries if context.term(key).iri == "@type"):
        for name in sorted(n for n in members_of(entries[key], context) if type(n) is str):
            own = own.within(context.term(name), propagate=False)
    return own


def _add_again(node: Node, keyword: str, key: str, value: Any) -> None:
    """A keyword is written twice, through an alias. The keyword's own spelling wins."""
    held = node.keywords[keyword]
    if keyword in ("@graph", "@included"):
        node.keywords[keyword] = [held, value]
    elif held is None or value is None or held == value:
        node.keywords[keyword] = value if held is None else held
    else:
        node.keywords[keyword], lost = (value, held) if key == keyword else (held, value)
        node.context.harvest.report(f"is a second {keyword}, and was left out", json_text(lost))
