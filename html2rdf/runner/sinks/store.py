"""Writing each page to a triple store, as a named graph."""

import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from html2rdf.errors import Problem
from html2rdf.formats import Vocabulary, Writer
from html2rdf.formats.lines import NTriplesWriter
from html2rdf.formats.writer import Extracted
from html2rdf.options import Options
from html2rdf.report import Report, RunError
from html2rdf.runner.job import Batch
from html2rdf.runner.sinks.output import Sink, temporary_file
from html2rdf.runner.sinks.store_client import StoreClient

REQUESTS_IN_FLIGHT = 4
MOST_REJECTIONS_IN_A_ROW = 50
"""After so many, the fault is the store's and not the pages'."""


class _Graph(NamedTuple):
    iri: str
    label: str
    triples: bytes


class StoreWriter(Writer):
    """Packs a page's graph for the store together with its share of the document, if any."""

    def __init__(self, vocabulary: Vocabulary, document: Writer | None) -> None:
        super().__init__(vocabulary)
        self.document = document
        self._lines = NTriplesWriter(vocabulary)

    def page(self, extracted: Extracted) -> bytes:
        # The store's first, so that it keeps what only the document's format cannot hold.
        graph = _Graph(extracted.iri, extracted.page.label, self._lines.page(extracted))
        return pickle.dumps((graph, self.document.page(extracted) if self.document else b""))

    def unpack(self, batch: Batch) -> tuple[list[_Graph], Batch]:
        """Gives the graphs, and the batch as the document's writer would have made it."""
        graphs, chunks, outcomes, at = [], [], [], 0
        for outcome in batch.outcomes:
            chunk = b""
            if outcome.length:
                graph, chunk = pickle.loads(batch.data[at : at + outcome.length])
                graphs.append(graph)
                at += outcome.length
            chunks.append(chunk)
            outcomes.append(outcome._replace(length=len(chunk)))
        data = self.document.separator.join(filter(None, chunks)) if self.document else b""
        return graphs, replace(batch, data=data, outcomes=outcomes)


class StoreSink:
    """Sends the graphs, and passes the rest of each batch on to the document's sinks."""

    def __init__(
        self,
        writer: StoreWriter,
        documents: Sequence[Sink],
        options: Options,
        report: Report,
        stack: ExitStack,
    ) -> None:
        self._writer, self._documents, self._report = writer, documents, report
        self._fail_fast = options.fail_fast
        self._client = stack.enter_context(closing(StoreClient(options)))
        self._threads = stack.enter_context(ThreadPoolExecutor(REQUESTS_IN_FLIGHT))
        stack.callback(self._client.stop)
        self._replaced: set[bytes] = set()
        """Digests of the names of the graphs that this run has written."""
        self._rejected_in_a_row = 0
        self._spool = None
        if options.baseline or options.fail_fast:
            self._client.check()
            self._spool = temporary_file(stack)

    def write(self, batch: Batch) -> None:
        graphs, rest = self._writer.unpack(batch)
        for document in self._documents:
            document.write(rest)
        if self._spool:
            pickle.dump(graphs, self._spool)
        else:
            self._send(graphs, batch.problems)

    def finish(self) -> None:
        # A document is not in its place until the run ends, so it can fail first and harmlessly.
        for document in self._documents:
            document.finish()
        for graphs in self._spooled():
            self._send(graphs, self._report.problems)
        if not self._replaced:
            raise RunError(f"{self._client.name} rejected every page")

    def _spooled(self) -> Iterator[list[_Graph]]:
        if self._spool:
            end = self._spool.tell()
            self._spool.seek(0)
            while self._spool.tell() < end:
                yield pickle.load(self._spool)

    def _send(self, graphs: list[_Graph], problems: list[Problem]) -> None:
        by_name: dict[str, list[_Graph]] = {}
        for graph in graphs:
            by_name.setdefault(graph.iri, []).append(graph)
        for rejections in self._threads.map(self._send_in_turn, by_name.values()):
            problems += rejections
            self._rejected_in_a_row = self._rejected_in_a_row + 1 if rejections else 0
            if rejections and self._fail_fast:
                raise RunError("stopped at the first page that the store rejected; it keeps others")
            if self._rejected_in_a_row == MOST_REJECTIONS_IN_A_ROW:
                raise RunError(
                    f"{self._client.name} rejected {self._rejected_in_a_row} pages in a row"
                )

    def _send_in_turn(self, graphs: list[_Graph]) -> list[Problem]:
        """Pages with one IRI, such as captures, share its graph, as they do in N-Quads."""
        name = blake2b(graphs[0].iri.encode(), digest_size=12).digest()
        rejections = []
        for iri, label, triples in graphs:
            if answer := self._client.send(iri, triples, replace=name not in self._replaced):
                rejections.append(Problem(label, f"was rejected by the store: {answer}"))
            else:
                self._replaced.add(name)
        return rejections
