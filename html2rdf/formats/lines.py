"""N-Triples and N-Quads. Terms are already in this syntax, so a subject costs one `join`."""

from collections.abc import Iterable, Iterator
from itertools import chain

from html2rdf.formats.triples import Batch, TripleWriter


class NTriplesWriter(TripleWriter):
    def texts(self, batches: Iterable[Batch], graph_name: str) -> Iterator[str]:
        return _lines(batches, " .\n")


class NQuadsWriter(TripleWriter):
    def texts(self, batches: Iterable[Batch], graph_name: str) -> Iterator[str]:
        return _lines(batches, f" {graph_name} .\n")


def _lines(batches: Iterable[Batch], end: str) -> Iterator[str]:
    # One text for each subject: in a longer one, a single wide character would widen all the rest.
    return chain.from_iterable(
        [f"{subject} {f'{end}{subject} '.join(statements)}{end}" for subject, statements in batch]
        for batch in batches
    )
