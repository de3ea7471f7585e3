"""Reading the last good output of a pipeline, from N-Quads, TriG or a `--state` folder."""

import os
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from typing import TypeAlias

from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.sources.compression import READ_ERRORS, open_decompressed
from html2rdf.terms import RDF, Triple

PredicateDigest: TypeAlias = dict[str, int]
"""For each predicate in the triples of one page, a hash that changes when its values change."""
UNNAMED = "_:"
"""The term that stands for any blank node or generated IRI, when triples are compared."""

# rdflib would rewrite the literals, and takes a minute for a million lines.
_IRI_OR_BLANK = r"<[^>]*>|_:[^\s<]*[^\s<.]"
_match_quad = re.compile(
    rf"\s*(?P<subject>{_IRI_OR_BLANK})\s*(?P<predicate><[^>]*>)"
    rf'\s*(?P<object>{_IRI_OR_BLANK}|"(?:[^"\\]++|\\.)*+"(?:@[\w-]+|\^\^<[^>]*>)?)'
    rf"\s*(?P<graph>{_IRI_OR_BLANK})?\s*\.\s*(?:#.*)?\s*"
).fullmatch
_ESCAPE = re.compile(r"\\(?:u(\w{4})|U(\w{8})|(.))")
_CONTROLS = dict(zip("tbnrf", "\t\b\n\r\f", strict=True))
_REMEDY = "give the output of `html2rdf run -o known.nq` from before the change"


class PageTriples:
    """The triples that one page gave, as N-Triples terms, indexed by subject and predicate."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.by_subject: dict[str, dict[str, list[str]]] = {}
        """The objects of the triples, by subject term and then by predicate IRI without `<>`."""
        for subject, predicate, value in triples:
            self.by_subject.setdefault(subject, {}).setdefault(predicate[1:-1], []).append(value)

    def objects(self, subject: str, predicate: str) -> list[str]:
        """Return the objects for a subject and predicate, with RDF lists expanded to members."""
        found = []
        for value in self.by_subject.get(subject, {}).get(predicate, ()):
            cells: set[str] = set()
            while RDF + "first" in self.by_subject.get(value, ()) and value not in cells:
                cells.add(value)
                found += self.by_subject[value][RDF + "first"]
                value = self.by_subject[value].get(RDF + "rest", [""])[0]
            if not cells:
                found.append(value)
        return found


class KnownOutput:
    """The output of a pipeline's last good run, with one named graph for each page.

    The output is read twice: first to hash the values of each page, and then to load the triples of
    only the pages on which rules are checked. So large N-Quads are never held in memory.
    """

    def __init__(self, quads: Callable[[], Iterator[tuple[str, Triple]]]) -> None:
        self._quads = quads
        self.digests: dict[str, PredicateDigest] = {}
        """A hash of each predicate's values on each page, by the name of the page's graph."""
        self._hashes: dict[str, array[int]] = {}
        self._graph_by_first_subject: dict[str, str] = {}
        for name, triple in quads():
            if name not in self.digests:
                # A page is the first subject of its graph, whatever the graph is called.
                subject, _, _ = triple
                self._graph_by_first_subject.setdefault(subject[1:-1], name)
                self.digests[name], self._hashes[name] = {}, array("q")
            comparable = without_generated_names(triple)
            _add_to_digest(self.digests[name], comparable)
            self._hashes[name].append(hash(comparable))

    def triple_counts(self, name: str) -> Counter[int]:
        """Count the triples of one page's graph, by `hash(without_generated_names(triple))`."""
        return Counter(self._hashes.get(name, ()))

    def graph_of(self, *iris: str | None) -> str | None:
        """Return the name of a page's graph in the last good output, or None if it has no graph.

        Each of `iris` is tried in turn, as the name of a graph and as the IRI of a page.
        """
        for iri in iris:
            name = iri if iri in self.digests else self._graph_by_first_subject.get(iri or "")
            if name:
                return name
        return None

    def read_triples(self, names: Collection[str]) -> dict[str, PageTriples]:
        """Read the output again, and return the triples of the graphs with the given names."""
        triples: dict[str, list[Triple]] = {name: [] for name in names}
        for name, triple in self._quads():
            if name in triples:
                triples[name].append(triple)
        return {name: PageTriples(graph) for name, graph in triples.items()}


def without_generated_names(triple: Triple) -> Triple:
    """Return a triple with `UNNAMED` for each blank node, and each IRI that html2rdf generated.

    Those names hold positions, so they change when a list gains a record before the others.
    """
    subject, predicate, value = triple
    if subject[0] == "_" or RESERVED_FRAGMENT in subject:
        subject = UNNAMED
    if value[0] == "_" or (value[0] == "<" and RESERVED_FRAGMENT in value):
        value = UNNAMED
    return subject, predicate, value


def digest_of(triples: Iterable[Triple]) -> PredicateDigest:
    """Return a hash of each predicate's triples. Their order and generated names do not matter."""
    digest: PredicateDigest = {}
    for triple in triples:
        _add_to_digest(digest, without_generated_names(triple))
    return digest


def _add_to_digest(digest: PredicateDigest, triple: Triple) -> None:
    _, predicate, _ = triple
    digest[predicate] = digest.get(predicate, 0) + hash(triple)


def text_of_term(term: str) -> str:
    """Return the unescaped text of an N-Triples literal or IRI: `"5"^^<…>` becomes `5`."""
    text = term[1:].rpartition('"')[0] if term[0] == '"' else term.strip("<>")
    return _ESCAPE.sub(_unescape, text)


def _unescape(escape: re.Match[str]) -> str:
    short_code, long_code, letter = escape.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(short_code or long_code, 16))


def known_in_state(folder: Location) -> KnownOutput:
    """Return the last good output that is stored in the `--state` folder of earlier runs."""
    from html2rdf.runner.state.state import last_good_pages

    def quads() -> Iterator[tuple[str, Triple]]:
        for iri, ntriples in last_good_pages(folder):
            for quad in filter(None, map(_match_quad, ntriples.decode().split("\n"))):
                yield iri, (quad["subject"], quad["predicate"], quad["object"])

    return KnownOutput(quads)


def known_in_file(location: Location) -> KnownOutput:
    """Return the last good output that is stored in a file, which may be compressed.

    Raises `UsageError` unless the file is N-Quads or TriG with named graphs.
    """
    path = os.fspath(location)
    converted: list[str] = []

    def quads() -> Iterator[tuple[str, Triple]]:
        for number, line in enumerate(converted or _lines(path), 1):
            if quad := _match_quad(line):
                if quad["graph"]:
                    yield quad["graph"][1:-1], (quad["subject"], quad["predicate"], quad["object"])
            elif line.strip() and not line.lstrip().startswith("#"):
                raise UsageError(f"{printable(path)}:{number}: is not N-Quads; {_REMEDY}")

    first = next((line for line in _lines(path) if line.strip()[:1] not in ("", "#")), "")
    if not first or not _match_quad(first):
        converted = _from_trig(path)
    if not (known := KnownOutput(quads)).digests:
        raise UsageError(f"{printable(path)}: has no named graphs to tell its pages by; {_REMEDY}")
    return known


def _lines(path: str) -> Iterator[str]:
    try:
        with open_decompressed(path) as stream:
            first = stream.readline().removeprefix(b"\xef\xbb\xbf")
            yield from (line.decode() for line in chain([first], stream))
    except (*READ_ERRORS, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UsageError(f"{printable(path)}: cannot be read: {reason}") from None


def _from_trig(path: str) -> list[str]:
    """Convert a TriG file to lines of N-Quads."""
    from rdflib import Dataset

    text = "".join(_lines(path))
    try:
        quads: str = Dataset().parse(data=text, format="trig").serialize(format="nquads")
    except Exception:  # rdflib's parsers have no common error.
        raise UsageError(f"{printable(path)}: is neither N-Quads nor TriG; {_REMEDY}") from None
    return quads.split("\n")
