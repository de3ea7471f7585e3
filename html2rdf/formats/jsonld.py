"""The JSON-LD format: one document, with a context of prefixes and a node for each subject."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.triples import CACHE_SIZE, SubjectChunk, TripleWriter, escape_controls
from html2rdf.formats.writer import Vocabulary
from html2rdf.terms import RDF_TYPE, Statements


class JsonLdWriter(TripleWriter):
    """Writes flat JSON-LD, in which IRIs are shortened by the pipeline's prefixes."""

    escapes_controls_itself = True
    separator = b",\n"
    footer = b"\n  ]\n}\n"

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        context = jsonld_context(vocabulary.prefixes)
        self._compact = _NodeFormatter(context, "")
        self._expanded = _NodeFormatter({}, '"@context": null,\n      ')
        context_json = json.dumps(context, indent=2, ensure_ascii=False).replace("\n", "\n  ")
        self.header = f'{{\n  "@context": {context_json},\n  "@graph": [\n'.encode()

    def format_chunks(self, chunks: Iterable[SubjectChunk], graph_name: str) -> Iterator[str]:
        compact = self._compact.format_node
        for index, chunk in enumerate(chunks):
            # The empty first item puts a comma between this chunk and the one before.
            nodes = [""] if index else []
            for subject, statements in chunk:
                try:
                    nodes.append(compact(subject, statements))
                except _SchemeIsPrefix:
                    nodes.append(self._expanded.format_node(subject, statements))
            yield ",\n".join(nodes)


def jsonld_context(prefixes: Mapping[str, str]) -> dict[str, str]:
    """Return the prefixes that are safe to use as a JSON-LD `@context`.

    JSON-LD 1.0 and 1.1 must both expand the prefix, and its name must not be the scheme of any
    namespace, such as `http`.
    """
    schemes = {iri.partition(":")[0] for iri in prefixes.values()}
    return {
        name: iri
        for name, iri in Prefixes(prefixes).declared.items()
        if name and name not in schemes and iri.endswith(("/", "#", ":", "?"))
    }


class _SchemeIsPrefix(Exception):
    """Raised for an IRI whose scheme is also a prefix in the JSON-LD context.

    With a prefix `geo`, a parser would expand the IRI `geo:48,16` to a different IRI.
    """


class _NodeFormatter:
    """Formats subjects as JSON-LD node objects, using the prefixes of one context."""

    def __init__(self, context: Mapping[str, str], preamble: str) -> None:
        self._prefixes = Prefixes(context)
        self._ambiguous_starts = tuple(f"<{name}:" for name in context)
        self._needs_shortening = self._prefixes.term_starts + self._ambiguous_starts
        self._opening = f'    {{\n      {preamble}"@id": "'
        self._cached_shorten = lru_cache(CACHE_SIZE)(self._shorten)

    def format_node(self, subject: str, statements: Statements) -> str:
        """Return the JSON-LD node object for a subject and its statements, as indented text."""
        shorten, needs_shortening = self._cached_shorten, self._needs_shortening
        # This loop runs for each triple, so it avoids calls. Most keys have one value, and their
        # JSON is made at once. Only a key that occurs again gets a list, in `repeated`.
        members: dict[str, str] = {}
        repeated: dict[str, list[str]] = {}
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            if value[0] == '"':
                # An N-Triples string is valid JSON once its control characters are escaped.
                if not value.isprintable():
                    value = escape_controls(value)
                if value[-1] == ">":
                    text, _, datatype = value.rpartition("^^")
                    value = f'{{"@value": {text}, "@type": "{shorten(datatype)}"}}'
                elif value[-1] != '"':
                    text, _, language = value.rpartition("@")
                    value = f'{{"@value": {text}, "@language": "{language}"}}'
                key = shorten(predicate)
            elif value[0] == "_":
                key, value = shorten(predicate), f'{{"@id": "{value}"}}'
            elif predicate == RDF_TYPE:
                key, value = "@type", f'"{shorten(value)}"'
            else:
                iri = shorten(value) if value.startswith(needs_shortening) else value[1:-1]
                key, value = shorten(predicate), f'{{"@id": "{iri}"}}'
            if key not in members:
                members[key] = f'"{key}": {value}'
            elif key in repeated:
                repeated[key].append(value)
            else:
                repeated[key] = [members[key].partition(" ")[2], value]
        for key, objects in repeated.items():
            values = ",\n        ".join(objects)
            members[key] = f'"{key}": [\n        {values}\n      ]'
        name = shorten(subject) if subject.startswith(needs_shortening) else subject.strip("<>")
        body = ",\n      ".join(members.values())
        return f'{self._opening}{name}",\n      {body}\n    }}'

    def _shorten(self, term: str) -> str:
        """Return an `<iri>` term as a prefixed name if possible, and otherwise as the bare IRI.

        Raise `_SchemeIsPrefix` if a parser would mistake the bare IRI for a prefixed name.
        """
        if name := self._prefixes.name(term):
            return name
        if term.startswith(self._ambiguous_starts):
            raise _SchemeIsPrefix
        return term[1:-1]
