"""The Turtle and TriG formats, with one block of text for each subject."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.triples import CACHE_SIZE, SubjectChunk, TripleWriter, escape_controls
from html2rdf.formats.writer import Vocabulary
from html2rdf.terms import RDF_TYPE


class TurtleWriter(TripleWriter):
    """Writes Turtle, grouping the objects of each predicate and shortening IRIs by prefixes."""

    escapes_controls_itself = True

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self._prefixes = prefixes = Prefixes(vocabulary.prefixes)
        self._shorten = lru_cache(CACHE_SIZE)(lambda term: prefixes.name(term) or term)
        self.header = "".join(
            f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.declared.items()
        ).encode()

    def format_chunks(self, chunks: Iterable[SubjectChunk], graph_name: str) -> Iterator[str]:
        return (self._format_subjects(chunk, "\n") for chunk in chunks)

    def _format_subjects(self, chunk: SubjectChunk, newline: str) -> str:
        """Return the Turtle for the subjects in a chunk. `newline` includes any indentation."""
        shorten, term_starts = self._shorten, self._prefixes.term_starts
        next_predicate, next_object = f" ;{newline}    ", f" ,{newline}        "
        blocks = []
        # This loop runs for each triple, so it avoids calls. Most predicates have one object, and
        # their text is made at once. Only a predicate that occurs again gets a list, in `repeated`.
        for subject, statements in chunk:
            by_predicate: dict[str, str] = {}
            repeated: dict[str, list[str]] = {}
            for statement in statements:
                predicate, _, value = statement.partition(" ")
                if value[0] == '"':
                    if not value.isprintable():
                        # Turtle goes to terminals, which would obey a page's control codes.
                        value = escape_controls(value)
                    if value[-1] == ">":
                        # Numbers stay in quotes: rdflib would read a bare 007 or +5 as 7 or 5.
                        text, _, datatype = value.rpartition("^^")
                        value = f"{text}^^{shorten(datatype)}"
                elif value.startswith(term_starts):
                    value = shorten(value)
                if predicate not in by_predicate:
                    verb = "a" if predicate == RDF_TYPE else shorten(predicate)
                    by_predicate[predicate] = f"{verb} {value}"
                elif predicate in repeated:
                    repeated[predicate].append(value)
                else:
                    repeated[predicate] = [by_predicate[predicate], value]
            for predicate, objects in repeated.items():
                by_predicate[predicate] = next_object.join(objects)
            if subject.startswith(term_starts):
                subject = shorten(subject)
            body = next_predicate.join(by_predicate.values())
            blocks.append(f"{newline}{subject}{newline}    {body} .\n")
        return "".join(blocks)


class TrigWriter(TurtleWriter):
    """Writes TriG, which is Turtle with each page's triples inside a named graph."""

    def format_chunks(self, chunks: Iterable[SubjectChunk], graph_name: str) -> Iterator[str]:
        yield f"\n{graph_name} {{"
        for chunk in chunks:
            yield self._format_subjects(chunk, "\n    ")
        yield "}\n"
