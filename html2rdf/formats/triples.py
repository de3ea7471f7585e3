"""The base class of the RDF writers, and helpers for triples that a format cannot hold.

The formats are written straight from the page's graph. Passing N-Triples through pyoxigraph is
slower, holds the page in memory twice, and writes control characters into XML, which no parser then
accepts.
"""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from itertools import islice
from operator import itemgetter
from typing import TypeAlias

from html2rdf.formats.writer import PageData, Writer
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import PageGraph, Statements, split_literal

SubjectChunk: TypeAlias = list[tuple[str, Statements]]
"""A part of a page's graph: a list of subjects, each with its statements (at least one)."""
WritabilityCheck: TypeAlias = Callable[[str, str], str | None]
"""A function that returns why a format cannot hold a predicate and its object, or else None."""

CACHE_SIZE = 2048
"""The number of predicates, classes or datatypes whose formatted text a writer caches."""
_CHUNK_SIZE = 256
"""The number of subjects that a writer formats at a time."""
_CONTROL = lazy_regex("[\x00-\x1f\x7f-\x9f]")
_SURROGATE = lazy_regex("[\ud800-\udfff]")


class Unwritable(Exception):
    """Raised by a writer when a page has a triple that the output format cannot hold."""


class TripleWriter(Writer):
    """The base class of the writers of RDF formats. A subclass implements `format_chunks`.

    It first tries to write the whole page. Only if that fails does it check each triple, report and
    remove the unwritable triples, and try again.
    """

    def __reduce__(self) -> tuple[object, ...]:
        # A writer's caches cannot be pickled, so a worker builds the writer again.
        return type(self), (self.vocabulary,)

    def encode(self, data: PageData) -> bytes:
        try:
            return self._encode_graph(data)
        except (Unwritable, UnicodeEncodeError):
            drop_unwritable(data, self.why_unwritable)
            return self._encode_graph(data)

    def format_chunks(self, chunks: Iterable[SubjectChunk], graph_name: str) -> Iterator[str]:
        """Yield the text of one page in this format, piece by piece. The page is never empty.

        Raise `Unwritable` on meeting a triple that the format cannot hold.
        """
        raise NotImplementedError

    def why_unwritable(self, predicate: str, value: str) -> str | None:
        """Return why the format cannot hold a predicate with this object, or None if it can."""
        return surrogate_problem(value)

    def _encode_graph(self, data: PageData) -> bytes:
        """Return a page's triples in this format as UTF-8, without checking them first."""
        # Only a chunk is ever held as text, and `getvalue` hands the buffer over without a copy.
        buffer = BytesIO()
        if any(data.graph.by_subject().values()):
            name = f"<{data.graph_iri or data.iri}>"
            buffer.writelines(
                map(
                    str.encode,
                    self.format_chunks(_split_into_chunks(data.graph.by_subject()), name),
                )
            )
        return buffer.getvalue()


def escape_controls(literal: str) -> str:
    """Replace each control character in a text with an escape that Turtle and JSON both read."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04X}", literal.replace("\t", "\\t"))


def surrogate_problem(value: str) -> str | None:
    """Return an error message if a text has a lone surrogate, which UTF-8 cannot hold, or None."""
    if found := _SURROGATE.search(value):
        return f"U+{ord(found[0]):04X} is half of a character; remove it with `replace`"
    return None


def drop_unwritable(data: PageData, why_unwritable: WritabilityCheck) -> None:
    """Remove from a page's graph each triple that a format cannot hold, and report it."""
    for statements in data.graph.by_subject().values():
        for statement in list(statements):
            predicate, _, value = statement.partition(" ")
            if reason := why_unwritable(predicate, value):
                del statements[statement]
                raw = split_literal(value)[0] if value[0] == '"' else value.strip("<>")
                data.report(f"cannot be written as a value of {predicate}: {reason}", raw)


def _split_into_chunks(graph: PageGraph) -> Iterator[SubjectChunk]:
    """Yield the subjects of a graph with their statements, in lists of limited length."""
    with_statements = filter(itemgetter(1), graph.items())
    while chunk := list(islice(with_statements, _CHUNK_SIZE)):
        yield chunk
