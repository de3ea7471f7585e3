"""N-Triples and N-Quads. Terms are already in this syntax, so a subject costs one `join`."""

from collections.abc import Iterable, Iterator

from html2rdf.formats.triples import Batch, TripleWriter


class NTriplesWriter(TripleWriter):
    def texts(self, batches: Iterable[Batch], graph_name: str) -> Iterator[str]:
        return (_lines(batch, " .\n") for batch in batches)


class NQuadsWriter(TripleWriter):
    def texts(self, batches: Iterable[Batch], graph_name: str) -> Iterator[str]:
        return (_lines(batch, f" {graph_name} .\n") for batch in batches)


def _lines(batch: Batch, end: str) -> str:
    return "".join(
        [f"{subject} {f'{end}{subject} '.join(statements)}{end}" for subject, statements in batch]
    )
