"""Writing each page to a triple store, as a named graph."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from hashlib import blake2b
from typing import NamedTuple

from html2rdf.errors import Problem
from html2rdf.report import Report, RunError
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import FinalOutcome, results_in
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.sinks.store_client import StoreClient
from html2rdf.runner.spool import Spool

_REQUESTS_IN_FLIGHT = 4
_MOST_REJECTIONS_IN_A_ROW = 50
"""After this many rejected graphs the run fails, since the fault must be the store's."""


class Upload(NamedTuple):
    """Some triples to send to a named graph, with the label of the page that they came from."""

    graph: str
    label: str
    ntriples: bytes | None
    """The triples to send, or None to delete the graph."""


class Store:
    """The triple store of `--store`, to which several graphs are sent at the same time.

    The first upload to a graph replaces its content, and later uploads in the run add to it.
    """

    def __init__(self, job: Job, report: Report, stack: ExitStack) -> None:
        options = job.options
        self._report, self._fail_fast = report, options.fail_fast
        self.client = stack.enter_context(closing(StoreClient(options)))
        self._threads = stack.enter_context(ThreadPoolExecutor(_REQUESTS_IN_FLIGHT))
        stack.callback(self.client.stop)
        self._replaced: set[bytes] = set()
        """Digests of the names of the graphs that this run has written."""
        self._rejected_in_a_row = 0
        self.client.check()

    def send(self, uploads: Sequence[Upload]) -> set[str]:
        """Send uploads. Return the graphs that the store rejected, and report each of them."""
        by_graph: dict[str, list[Upload]] = {}
        for upload in uploads:
            by_graph.setdefault(upload.graph, []).append(upload)
        rejected = set()
        answers = self._threads.map(self._send_in_turn, by_graph.values())
        for graph, rejections in zip(by_graph, answers, strict=True):
            self._rejected_in_a_row = self._rejected_in_a_row + 1 if rejections else 0
            if not rejections:
                continue
            rejected.add(graph)
            self._report.problems += rejections
            if self._fail_fast:
                raise RunError("stopped at the first page that the store rejected; it keeps others")
            if self._rejected_in_a_row == _MOST_REJECTIONS_IN_A_ROW:
                raise RunError(
                    f"{self.client.name} rejected {self._rejected_in_a_row} pages in a row"
                )
        return rejected

    def end_graphs(self) -> None:
        """Mark the graphs so far as complete, and check that the store itself still answers."""
        self._replaced.clear()
        self.client.check()

    @property
    def rejected_all(self) -> bool:
        """True if the store has rejected every upload so far."""
        return bool(self._rejected_in_a_row and not self._replaced)

    def _send_in_turn(self, uploads: list[Upload]) -> list[Problem]:
        name = blake2b(uploads[0].graph.encode(), digest_size=12).digest()
        rejections = []
        for graph, label, ntriples in uploads:
            if ntriples is None:
                answer = self.client.delete(graph)
            else:
                answer = self.client.send(graph, ntriples, replace=name not in self._replaced)
            if answer:
                rejections.append(Problem(label, f"was rejected by the store: {answer}"))
            else:
                self._replaced.add(name)
        return rejections


class StoreSink:
    """Sends pages to a store as they finish, but holds back those that could erase good data."""

    def __init__(self, job: Job, store: Store, stack: ExitStack) -> None:
        self._store = store
        self._held: Spool[list[Upload]] = Spool(temporary_file(stack))
        # Pages may share a graph that the pipeline names, and the first would replace it.
        self._holds_all = job.options.baseline or job.options.fail_fast or job.model.names_graphs

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        now: list[Upload] = []
        later: list[Upload] = []
        for result in results_in(outcomes):
            if result.graph_iri:
                is_safe = result.findings.has_values and not self._holds_all
                (now if is_safe else later).append(
                    Upload(result.graph_iri, result.label, result.ntriples)
                )
        if later:
            self._held.append(later)
        self._store.send(now)

    def check(self) -> None:
        """Raise `RunError` if `finish` would replace graphs that another pipeline wrote."""

    def finish(self) -> None:
        for uploads in self._held:
            self._store.send(uploads)
        if self._store.rejected_all:
            raise RunError(f"{self._store.client.name} rejected every page")
        self._store.end_graphs()
