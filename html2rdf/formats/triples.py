"""What the RDF formats share: a page is written in chunks, without what cannot be written.

The formats are written straight from the page's graph. Passing N-Triples through pyoxigraph is
slower, holds the page twice, and writes control characters into XML that no parser then reads.
"""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from itertools import islice
from operator import itemgetter
from typing import TypeAlias

from html2rdf.formats.writer import PageData, Writer
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import PageGraph, Statements, split_literal

Chunk: TypeAlias = list[tuple[str, Statements]]
"""Some subjects, each with at least one statement."""
Obstacle: TypeAlias = Callable[[str, str], str | None]
"""Says why a predicate and its object cannot be written, if they cannot."""

CACHE_SIZE = 2048
"""How many predicates, classes or datatypes a writer remembers the spelling of."""
_CHUNK_SIZE = 256
_CONTROL = lazy_regex("[\x00-\x1f\x7f-\x9f]")
_SURROGATE = lazy_regex("[\ud800-\udfff]")


class Unwritable(Exception):
    """Some triple of the page is beyond the format."""


class TripleWriter(Writer):
    """Writes the whole page at once, and checks each triple only if that fails."""

    def __reduce__(self) -> tuple[object, ...]:
        # Caches do not pickle, and a worker can make its own.
        return type(self), (self.vocabulary,)

    def encode(self, data: PageData) -> bytes:
        try:
            return self._encode_graph(data)
        except (Unwritable, UnicodeEncodeError):
            drop_unwritable(data, self.obstacle)
            return self._encode_graph(data)

    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        """Give the text of a page that has triples, piece by piece, or raise `Unwritable`."""
        raise NotImplementedError

    def obstacle(self, predicate: str, value: str) -> str | None:
        return surrogate_obstacle(value)

    def _encode_graph(self, data: PageData) -> bytes:
        # Only a chunk is ever held as text, and `getvalue` hands the buffer over without a copy.
        buffer = BytesIO()
        if any(data.graph.by_subject().values()):
            name = f"<{data.graph_iri or data.iri}>"
            buffer.writelines(map(str.encode, self.texts(_chunks(data.graph.by_subject()), name)))
        return buffer.getvalue()


def escape_controls(literal: str) -> str:
    """Escape control characters in the way that Turtle and JSON share."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04X}", literal.replace("\t", "\\t"))


def surrogate_obstacle(value: str) -> str | None:
    if found := _SURROGATE.search(value):
        return f"U+{ord(found[0]):04X} is half of a character; remove it with `replace`"
    return None


def drop_unwritable(data: PageData, obstacle: Obstacle) -> None:
    for statements in data.graph.by_subject().values():
        for statement in list(statements):
            predicate, _, value = statement.partition(" ")
            if reason := obstacle(predicate, value):
                del statements[statement]
                raw = split_literal(value)[0] if value[0] == '"' else value.strip("<>")
                data.report(f"cannot be written as a value of {predicate}: {reason}", raw)


def _chunks(graph: PageGraph) -> Iterator[Chunk]:
    described = filter(itemgetter(1), graph.items())
    while chunk := list(islice(described, _CHUNK_SIZE)):
        yield chunk
