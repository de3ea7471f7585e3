"""The triples that a pipeline makes of one page."""

from io import BytesIO
from typing import NamedTuple

from html2rdf.terms import PageGraph, Statements, graph_of


class EncodedList(NamedTuple):
    """The resources of a list on a page, with their triples already encoded as N-Triples."""

    parent: str
    """The resource that links to every member of the list."""
    link: str
    """The predicate of those links, followed by a space."""
    members: list[str]
    ntriples: bytes
    """The triples whose subjects are the members. The parent's links are not among them."""
    triple_count: int
    """The number of lines in `ntriples`."""

    def joined_links(self) -> str:
        """Return the parent's links as one text, which is written like a single statement."""
        return self.link + f" .\n{self.parent} {self.link}".join(self.members)


class ExtractedGraph:
    """The triples that a pipeline has made of one page, in the order in which they are written.

    For speed, long lists may be held as finished N-Triples. That is hidden in this class:
    `by_subject`, `triple_count` and `ntriples` each cover the whole graph.
    """

    __slots__ = ("_encoded", "_subjects")

    def __init__(self, subjects: PageGraph | None = None) -> None:
        self._subjects: PageGraph = {} if subjects is None else subjects
        self._encoded: dict[str, EncodedList] = {}
        """The encoded lists, by first member. That member holds the list's place in `_subjects`."""

    def by_subject(self) -> PageGraph:
        """Return all the statements of each subject. Changing the result changes this graph."""
        if self._encoded:
            self._decode_lists()
        return self._subjects

    def triple_count(self) -> int:
        """Return the number of triples in the graph."""
        count = sum(map(len, self._subjects.values()))
        for encoded in self._encoded.values():
            # The joined links have been counted as one statement.
            count += encoded.triple_count + len(encoded.members) - 1
        return count

    def ntriples(self) -> bytes:
        """Return the graph as N-Triples. Raises `UnicodeEncodeError` for a lone surrogate."""
        buffer, encoded = BytesIO(), self._encoded
        for subject, statements in self._subjects.items():
            if statements:
                # Each piece is encoded by itself, as one wide character would widen a longer text.
                start = f"{subject} ".encode()
                lines = (b" .\n" + start).join(map(str.encode, statements))
                buffer.writelines((start, lines, b" .\n"))
            if subject in encoded:
                buffer.write(encoded[subject].ntriples)
        return buffer.getvalue()

    def open_subject(self, subject: str) -> Statements:
        """Return the set in which to add or remove a subject's statements, and create it if needed.

        The set is for writing. To read the graph, use `by_subject`.
        """
        return self._subjects.setdefault(subject, {})

    def remove_subject(self, subject: str) -> None:
        """Remove a subject and the statements that were added through `open_subject`."""
        del self._subjects[subject]

    def add_encoded_list(self, encoded: EncodedList) -> None:
        """Add a list's triples, and the links from its parent to its members."""
        self.open_subject(encoded.parent)[encoded.joined_links()] = None
        self.open_subject(encoded.members[0])
        self._encoded[encoded.members[0]] = encoded

    def order_depth_first(self, parts: dict[str, list[str]]) -> None:
        """Move the parts of each resource right behind that resource. This empties `parts`."""
        unordered, self._subjects = self._subjects, {}
        pending = list(reversed(unordered))
        while pending:
            subject = pending.pop()
            if subject in unordered:
                self._subjects[subject] = unordered[subject]
            pending += reversed(parts.pop(subject, ()))

    def _decode_lists(self) -> None:
        """Turn the encoded lists into ordinary statements, and keep the order of the triples."""
        # Both levels are changed in place, since running actions may still write to them.
        before = self._subjects.copy()
        self._subjects.clear()
        for subject, statements in before.items():
            self._subjects[subject] = statements
            if encoded := self._encoded.pop(subject, None):
                _split_joined_links(before[encoded.parent], encoded)
                decoded = graph_of(encoded.ntriples)
                for member in encoded.members:
                    self._subjects[member] = before.get(member, {})
                    self._subjects[member].update(decoded.get(member, {}))


def _split_joined_links(statements: Statements, encoded: EncodedList) -> None:
    joined_links, before = encoded.joined_links(), list(statements)
    statements.clear()
    for statement in before:
        if statement == joined_links:
            statements.update(dict.fromkeys(encoded.link + member for member in encoded.members))
        else:
            statements[statement] = None
