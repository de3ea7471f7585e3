"""Turtle and TriG: one block for each subject, with the objects of a predicate together."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.triples import CACHE_SIZE, Chunk, TripleWriter, escape_controls
from html2rdf.formats.writer import Vocabulary
from html2rdf.terms import RDF_TYPE


class TurtleWriter(TripleWriter):
    escapes_controls_itself = True

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self._prefixes = prefixes = Prefixes(vocabulary.prefixes)
        self._short = lru_cache(CACHE_SIZE)(lambda term: prefixes.name(term) or term)
        self.header = "".join(
            f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.declared.items()
        ).encode()

    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        return (self._blocks(chunk, "\n") for chunk in chunks)

    def _blocks(self, chunk: Chunk, newline: str) -> str:
        short, starts = self._short, self._prefixes.starts
        next_predicate, next_object = f" ;{newline}    ", f" ,{newline}        "
        blocks = []
        for subject, statements in chunk:
            firsts: dict[str, str] = {}
            groups: dict[str, list[str]] = {}
            for statement in statements:
                predicate, _, value = statement.partition(" ")
                if value[0] == '"':
                    if not value.isprintable():
                        # Turtle goes to terminals, which would obey a page's control codes.
                        value = escape_controls(value)
                    if value[-1] == ">":
                        # Numbers stay in quotes: rdflib would read a bare 007 or +5 as 7 or 5.
                        text, _, datatype = value.rpartition("^^")
                        value = f"{text}^^{short(datatype)}"
                elif value.startswith(starts):
                    value = short(value)
                if predicate not in firsts:
                    verb = "a" if predicate == RDF_TYPE else short(predicate)
                    firsts[predicate] = f"{verb} {value}"
                elif predicate in groups:
                    groups[predicate].append(value)
                else:
                    groups[predicate] = [firsts[predicate], value]
            for predicate, group in groups.items():
                firsts[predicate] = next_object.join(group)
            if subject.startswith(starts):
                subject = short(subject)
            body = next_predicate.join(firsts.values())
            blocks.append(f"{newline}{subject}{newline}    {body} .\n")
        return "".join(blocks)


class TrigWriter(TurtleWriter):
    def texts(self, chunks: Iterable[Chunk], graph_name: str) -> Iterator[str]:
        yield f"\n{graph_name} {{"
        for chunk in chunks:
            yield self._blocks(chunk, "\n    ")
        yield "}\n"
