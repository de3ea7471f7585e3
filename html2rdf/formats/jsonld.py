"""JSON-LD: one document, with the prefixes as its context and a flat node for each subject."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.triples import CACHE_SIZE, Chunk, TripleWriter, escape_controls
from html2rdf.formats.writer import Vocabulary
from html2rdf.terms import RDF_TYPE, Statements


class JsonLdWriter(TripleWriter):
    escapes_controls_itself = True
    separator = b",\n"
    footer = b"\n  ]\n}\n"

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        context = context_of(vocabulary.prefixes)
        self._compact = _Nodes(context, "")
        self._expanded = _Nodes({}, '"@context": null,\n      ')
        shown = json.dumps(context, indent=2, ensure_ascii=False).replace("\n", "\n  ")
        self.header = f'{{\n  "@context": {shown},\n  "@graph": [\n'.encode()

    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        compact = self._compact.node
        for index, chunk in enumerate(chunks):
            nodes = [""] if index else []
            for subject, statements in chunk:
                try:
                    nodes.append(compact(subject, statements))
                except _SchemeIsPrefix:
                    nodes.append(self._expanded.node(subject, statements))
            yield ",\n".join(nodes)


def context_of(prefixes: Mapping[str, str]) -> dict[str, str]:
    """Keep the prefixes that JSON-LD 1.0 and 1.1 both expand, and that change no namespace."""
    schemes = {iri.partition(":")[0] for iri in prefixes.values()}
    return {
        name: iri
        for name, iri in Prefixes(prefixes).declared.items()
        if name and name not in schemes and iri.endswith(("/", "#", ":", "?"))
    }


class _SchemeIsPrefix(Exception):
    """Under a context with the prefix `geo`, the IRI `geo:48,16` would be read as another."""


class _Nodes:
    """Writes node objects under one context."""

    def __init__(self, context: Mapping[str, str], preamble: str) -> None:
        self._prefixes = Prefixes(context)
        self._clashes = tuple(f"<{name}:" for name in context)
        self._special = self._prefixes.starts + self._clashes
        self._opening = f'    {{\n      {preamble}"@id": "'
        self._short = lru_cache(CACHE_SIZE)(self._shorten)

    def node(self, subject: str, statements: Statements) -> str:
        short, special = self._short, self._special
        firsts: dict[str, str] = {}
        groups: dict[str, list[str]] = {}
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            if value[0] == '"':
                # An N-Triples string is valid JSON once its control characters are escaped.
                if not value.isprintable():
                    value = escape_controls(value)
                if value[-1] == ">":
                    text, _, datatype = value.rpartition("^^")
                    value = f'{{"@value": {text}, "@type": "{short(datatype)}"}}'
                elif value[-1] != '"':
                    text, _, language = value.rpartition("@")
                    value = f'{{"@value": {text}, "@language": "{language}"}}'
                key = short(predicate)
            elif value[0] == "_":
                key, value = short(predicate), f'{{"@id": "{value}"}}'
            elif predicate == RDF_TYPE:
                key, value = "@type", f'"{short(value)}"'
            else:
                iri = short(value) if value.startswith(special) else value[1:-1]
                key, value = short(predicate), f'{{"@id": "{iri}"}}'
            if key not in firsts:
                firsts[key] = f'"{key}": {value}'
            elif key in groups:
                groups[key].append(value)
            else:
                groups[key] = [firsts[key].partition(" ")[2], value]
        for key, group in groups.items():
            values = ",\n        ".join(group)
            firsts[key] = f'"{key}": [\n        {values}\n      ]'
        name = short(subject) if subject.startswith(special) else subject.strip("<>")
        members = ",\n      ".join(firsts.values())
        return f'{self._opening}{name}",\n      {members}\n    }}'

    def _shorten(self, term: str) -> str:
        if name := self._prefixes.name(term):
            return name
        if term.startswith(self._clashes):
            raise _SchemeIsPrefix
        return term[1:-1]
