"""The last good output: what it said of each page."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from typing import TypeAlias

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.sources.compression import DAMAGE, unpacked
from html2rdf.terms import RDF, Triple

Digest: TypeAlias = dict[str, int]
"""For each predicate of a page, a number that changes with its values."""

# rdflib would rewrite the literals, and takes a minute for a million lines.
_NODE = r"<[^>]*>|_:[^\s<]*[^\s<.]"
_QUAD = re.compile(
    rf'\s*({_NODE})\s*(<[^>]*>)\s*({_NODE}|"(?:[^"\\]++|\\.)*+"(?:@[\w-]+|\^\^<[^>]*>)?)'
    rf"\s*({_NODE})?\s*\.\s*(?:#.*)?\s*"
).fullmatch
_ESCAPE = re.compile(r"\\(?:u(\w{4})|U(\w{8})|(.))")
_CONTROLS = dict(zip("tbnrf", "\t\b\n\r\f", strict=True))
_REMEDY = "give the output of `html2rdf run -o known.nq` from before the change"


class PageFacts:
    """The triples of one page, as N-Triples terms."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.about: dict[str, dict[str, list[str]]] = {}
        for subject, predicate, value in triples:
            self.about.setdefault(subject, {}).setdefault(predicate[1:-1], []).append(value)

    def objects(self, subject: str, predicate: str) -> list[str]:
        """With the members of a list in place of the list."""
        found = []
        for value in self.about.get(subject, {}).get(predicate, ()):
            cells: dict[str, None] = {}
            while RDF + "first" in self.about.get(value, ()) and value not in cells:
                cells[value] = None
                found += self.about[value][RDF + "first"]
                value = self.about[value].get(RDF + "rest", [""])[0]
            found += [value] * (not cells)
        return found


class Known:
    """It is read twice, so that only the pages to be studied are ever held whole."""

    def __init__(self, quads: Callable[[], Iterator[tuple[str, Triple]]]) -> None:
        self._quads = quads
        self.digests: dict[str, Digest] = {}
        """By the name of each graph."""
        self._graph_of: dict[str, str] = {}
        for name, triple in quads():
            if name not in self.digests:
                # A page is the first subject of its graph, whatever that is called.
                self._graph_of.setdefault(triple[0][1:-1], name)
            add_to(self.digests.setdefault(name, {}), triple)

    def graph_of(self, *names: str | None) -> str | None:
        found = (name if name in self.digests else self._graph_of.get(name or "") for name in names)
        return next(filter(None, found), None)

    def facts(self, names: Collection[str]) -> dict[str, PageFacts]:
        triples: dict[str, list[Triple]] = {name: [] for name in names}
        for name, triple in self._quads():
            if name in triples:
                triples[name].append(triple)
        return {name: PageFacts(some) for name, some in triples.items()}


def add_to(digest: Digest, triple: Triple) -> None:
    _, predicate, value = triple
    is_unnamed = value[0] == "_" or "#h2r-" in value
    digest[predicate] = digest.get(predicate, 0) + (1 if is_unnamed else hash(value))


def text_of_term(term: str) -> str:
    text = term[1:].rpartition('"')[0] if term[0] == '"' else term.strip("<>")
    return _ESCAPE.sub(
        lambda found: _CONTROLS.get(found[3], found[3]) or chr(int(found[1] or found[2], 16)), text
    )


def known_in_state(folder: Location) -> Known:
    from html2rdf.runner.state.state import last_good_pages

    def quads() -> Iterator[tuple[str, Triple]]:
        for iri, ntriples in last_good_pages(folder):
            for found in filter(None, map(_QUAD, ntriples.decode().split("\n"))):
                yield iri, (found[1], found[2], found[3])

    return Known(quads)


def known_in_file(location: Location) -> Known:
    """Raises `UsageError` unless it is N-Quads or TriG with named graphs."""
    path = os.fspath(location)
    converted: list[str] = []

    def quads() -> Iterator[tuple[str, Triple]]:
        for number, line in enumerate(converted or _lines(path), 1):
            if found := _QUAD(line):
                if found[4]:
                    yield found[4][1:-1], (found[1], found[2], found[3])
            elif line.strip() and not line.lstrip().startswith("#"):
                raise UsageError(f"{printable(path)}:{number}: is not N-Quads; {_REMEDY}")

    first = next((line for line in _lines(path) if line.strip()[:1] not in ("", "#")), "")
    if not first or not _QUAD(first):
        converted = _from_trig(path)
    if not (known := Known(quads)).digests:
        raise UsageError(f"{printable(path)}: has no named graphs to tell its pages by; {_REMEDY}")
    return known


def _lines(path: str) -> Iterator[str]:
    try:
        with unpacked(path) as stream:
            first = stream.readline().removeprefix(b"\xef\xbb\xbf")
            yield from (line.decode() for line in chain([first], stream))
    except (*DAMAGE, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UsageError(f"{printable(path)}: cannot be read: {reason}") from None


def _from_trig(path: str) -> list[str]:
    from rdflib import Dataset

    text = "".join(_lines(path))
    try:
        quads: str = Dataset().parse(data=text, format="trig").serialize(format="nquads")
    except Exception:  # rdflib's parsers have no common error.
        raise UsageError(f"{printable(path)}: is neither N-Quads nor TriG; {_REMEDY}") from None
    return quads.split("\n")
