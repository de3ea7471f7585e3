"""Writing each page to a triple store, as a named graph."""

import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from hashlib import blake2b

from html2rdf.errors import Problem
from html2rdf.options import Options
from html2rdf.report import Report, RunError
from html2rdf.runner.job import Result
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.sinks.store_client import StoreClient

REQUESTS_IN_FLIGHT = 4
MOST_REJECTIONS_IN_A_ROW = 50
"""After so many, the fault is the store's and not the pages'."""

_Graph = tuple[str, str, bytes]
"""Its IRI, its page's label, and its N-Triples."""


class StoreSink:
    def __init__(self, options: Options, report: Report, stack: ExitStack) -> None:
        self._report = report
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

    def write(self, results: Sequence[Result]) -> None:
        graphs = [(one.iri, one.label, one.ntriples) for one in results if one.iri]
        if self._spool:
            pickle.dump(graphs, self._spool)
        else:
            self._send(graphs)

    def finish(self) -> None:
        for graphs in self._spooled():
            self._send(graphs)
        if not self._replaced:
            raise RunError(f"{self._client.name} rejected every page")

    def _spooled(self) -> Iterator[list[_Graph]]:
        if self._spool:
            end = self._spool.tell()
            self._spool.seek(0)
            while self._spool.tell() < end:
                yield pickle.load(self._spool)

    def _send(self, graphs: list[_Graph]) -> None:
        by_name: dict[str, list[_Graph]] = {}
        for graph in graphs:
            by_name.setdefault(graph[0], []).append(graph)
        for rejections in self._threads.map(self._send_in_turn, by_name.values()):
            self._report.problems += rejections
            self._rejected_in_a_row = self._rejected_in_a_row + 1 if rejections else 0
            if rejections and self._fail_fast:
                raise RunError("stopped at the first page that the store rejected; it keeps others")
            if self._rejected_in_a_row == MOST_REJECTIONS_IN_A_ROW:
                raise RunError(
                    f"{self._client.name} rejected {self._rejected_in_a_row} pages in a row"
                )

    def _send_in_turn(self, graphs: list[_Graph]) -> list[Problem]:
        """Pages with one IRI, such as captures, share its graph, as they do in N-Quads."""
        name = blake2b(graphs[0][0].encode(), digest_size=12).digest()
        rejections = []
        for iri, label, triples in graphs:
            if answer := self._client.send(iri, triples, replace=name not in self._replaced):
                rejections.append(Problem(label, f"was rejected by the store: {answer}"))
            else:
                self._replaced.add(name)
        return rejections
