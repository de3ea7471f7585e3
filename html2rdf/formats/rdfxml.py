"""The RDF/XML format, with one `rdf:Description` element for each subject."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from html2rdf.formats import xml_syntax
from html2rdf.formats.triples import CACHE_SIZE, SubjectChunk, TripleWriter, Unwritable
from html2rdf.formats.writer import Vocabulary
from html2rdf.terms import split_literal

_CONTROL = re.compile("[\r\x7f-\x9f]")


class RdfXmlWriter(TripleWriter):
    """Writes RDF/XML. A triple that XML cannot hold is reported and left out."""

    escapes_controls_itself = True
    footer = b"</rdf:RDF>\n"

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        prefixes = xml_syntax.xml_prefixes(vocabulary.prefixes)
        self._by_namespace = {iri: name for name, iri in reversed(prefixes.items())}
        self._tags = lru_cache(CACHE_SIZE)(self._make_tags)
        declarations = "".join(
            f'\n    xmlns:{name}="{_escape(iri)}"' for name, iri in prefixes.items()
        )
        self.header = f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'.encode()

    def format_chunks(self, chunks: Iterable[SubjectChunk], graph_name: str) -> Iterator[str]:
        return map(self._format_descriptions, chunks)

    def why_unwritable(self, predicate: str, value: str) -> str | None:
        return xml_syntax.name_problem(predicate[1:-1]) or xml_syntax.text_problem(value)

    def _format_descriptions(self, chunk: SubjectChunk) -> str:
        """Return an `rdf:Description` element for each subject in a chunk, as one text."""
        tags = self._tags
        lines = []
        # This loop runs for each triple, so it avoids calls. A blank node's label gets a `b` before
        # it, since a label may start with a digit and an `rdf:nodeID` may not.
        for subject, statements in chunk:
            if subject[0] == "<":
                iri = subject[1:-1].replace("&", "&amp;")
                lines.append(f'  <rdf:Description rdf:about="{iri}">\n')
            else:
                lines.append(f'  <rdf:Description rdf:nodeID="b{subject[2:]}">\n')
            for statement in statements:
                predicate, _, value = statement.partition(" ")
                opening, closing = tags(predicate)
                if value[0] == '"':
                    text, _, suffix = value[1:].rpartition('"')
                    if "\\" in text or not text.isprintable():
                        text = _escape_unusual_text(value)
                    elif "&" in text or "<" in text or ">" in text:
                        text = _escape(text)
                    lines.append(
                        f"{opening}{suffix and _literal_attribute(suffix)}>{text}{closing}"
                    )
                elif value[0] == "<":
                    iri = value[1:-1].replace("&", "&amp;")
                    lines.append(f'{opening} rdf:resource="{iri}"/>\n')
                else:
                    lines.append(f'{opening} rdf:nodeID="b{value[2:]}"/>\n')
            lines.append("  </rdf:Description>\n")
        return "".join(lines)

    def _make_tags(self, predicate: str) -> tuple[str, str]:
        """Return the start tag, without its `>`, and the end tag of a predicate's XML element.

        Raise `Unwritable` if the predicate cannot be the name of an element.
        """
        iri = predicate[1:-1]
        parts = xml_syntax.split_name(iri)
        if parts is None or xml_syntax.name_problem(iri):
            raise Unwritable
        namespace, name = parts
        if prefix := self._by_namespace.get(namespace):
            return f"    <{prefix}:{name}", f"</{prefix}:{name}>\n"
        return f'    <{name} xmlns="{_escape(namespace)}"', f"</{name}>\n"


@lru_cache(CACHE_SIZE)
def _literal_attribute(suffix: str) -> str:
    """Return the XML attribute for a literal's language or datatype: `xml:lang="en"` for `@en`."""
    if suffix[0] == "@":
        return f' xml:lang="{suffix[1:]}"'
    return f' rdf:datatype="{_escape(suffix[3:-1])}"'


def _escape_unusual_text(literal: str) -> str:
    """Return XML text for an N-Triples literal that has backslashes or unprintable characters.

    Raise `Unwritable` if XML cannot hold one of the characters.
    """
    if xml_syntax.text_problem(literal):
        raise Unwritable
    # A parser turns a bare carriage return into a line feed, and a terminal obeys the others.
    return _CONTROL.sub(lambda found: f"&#{ord(found[0])};", _escape(split_literal(literal)[0]))


def _escape(text: str) -> str:
    """Replace `&`, `<` and `>` in a text with their XML entities."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
