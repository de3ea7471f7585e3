"""Writing each page to a triple store, as a named graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from hashlib import blake2b
from itertools import compress, islice, tee
from typing import NamedTuple, TypeVar

from html2rdf.errors import Problem, printable
from html2rdf.report import Report, RunError, suspect_run
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import FinalOutcome, results_in
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.sinks.store_batches import FEWEST_GRAPHS, GRAPHS_PER_QUERY, NewGraph
from html2rdf.runner.sinks.store_client import StoreClient, StoredGraph
from html2rdf.runner.sinks.store_ownership import NewTriples, Ownership, even_sample, predicates_of
from html2rdf.runner.spool import Spool

_REQUESTS_IN_FLIGHT = 4
_MOST_REJECTIONS_IN_A_ROW = 50
"""After this many rejected graphs the run fails, since the fault must be the store's."""
_READS_AT_ONCE = 1_000
_BYTES_READ_FOR_PREDICATES = 256_000
_MOST_DOUBTS = 500
"""The search for another pipeline's graphs ends after this many candidates, to bound memory."""
_PREDICATES_SHOWN = 3

_Result = TypeVar("_Result")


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
        self._ownership = Ownership(job.model)
        self.client = stack.enter_context(closing(StoreClient(options)))
        self._threads = stack.enter_context(ThreadPoolExecutor(_REQUESTS_IN_FLIGHT))
        stack.callback(self.client.stop)
        self._replaced: set[bytes] = set()
        """Digests of the names of the graphs that this run has written."""
        self._rejected_in_a_row = 0
        self.client.check()

    def check_ownership(
        self, graphs: Iterable[str], new_triples: NewTriples, *, may_sample: bool = False
    ) -> None:
        """Raise `RunError` if another pipeline wrote any of these graphs. No data is changed.

        With `may_sample`, only a sample is read of the graphs that no query could rule out.
        """
        graphs = self._not_ruled_out(graphs, new_triples)
        names, to_read = tee(even_sample(graphs) if may_sample else graphs)
        found = self._read(
            to_read,
            lambda graph: self._ownership.doubt_about(graph.lines),
            _BYTES_READ_FOR_PREDICATES,
        )
        doubtful = ((name, doubt) for name, doubt in zip(names, found, strict=True) if doubt)
        doubts = dict(islice(doubtful, _MOST_DOUBTS))
        if doubts and (foreign := self._ownership.foreign_graphs(doubts, new_triples)):
            graph, predicates = next(iter(foreign.items()))
            shown = printable(", ".join(sorted(predicates)[:_PREDICATES_SHOWN]))
            raise suspect_run(
                f"it would replace graphs in {self.client.name} that another pipeline wrote, or an "
                f"earlier version of this one (at least {len(foreign)}): "
                f"<{printable(graph)}> has {shown}, which this pipeline does not write; to keep "
                'both, give this pipeline graphs of its own, as with `graph: "{page}#mine"`'
            )

    def digests(
        self, graphs: Iterable[str], digest: Callable[[Iterable[bytes]], bytes], max_bytes: int
    ) -> Iterator[bytes | None]:
        """Yield a digest of the lines of each graph in the store.

        The digest is None if the graph is missing, and empty if the graph cannot be read whole.
        """
        return self._read(
            graphs, lambda graph: digest(graph.lines) if graph.is_whole else b"", max_bytes
        )

    def send(self, uploads: Sequence[Upload]) -> set[str]:
        """Send uploads. Return the graphs that the store rejected, and report each of them."""
        by_graph: dict[str, list[Upload]] = {}
        for upload in uploads:
            by_graph.setdefault(upload.graph, []).append(upload)
        for graph in self._replace_in_batches(by_graph):
            del by_graph[graph]
            self._replaced.add(_digest(graph))
            self._rejected_in_a_row = 0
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

    def _not_ruled_out(self, graphs: Iterable[str], new_triples: NewTriples) -> Iterator[str]:
        """Yield the graphs, apart from those that a query shows to have only our own predicates."""
        service, names = self.client.batches, iter(graphs)
        named, given = self._ownership.named, None
        while some := list(dict.fromkeys(islice(names, GRAPHS_PER_QUERY))):
            if service and len(some) >= FEWEST_GRAPHS:
                some = service.with_other_predicates(some, given or named)
                if some and given is None:
                    # This reads the whole run, so it waits until the rules' predicates fall short.
                    given = named | predicates_of(new_triples)
                    some = service.with_other_predicates(some, given)
            yield from some

    def _replace_in_batches(self, by_graph: dict[str, list[Upload]]) -> list[str]:
        """Replace many graphs with few requests if the store allows. Return the graphs done."""
        service = self.client.batches
        if not service or len(by_graph) < FEWEST_GRAPHS:
            return []
        batches = list(
            service.in_batches(
                NewGraph(graph, uploads[0].ntriples or b"")
                for graph, uploads in by_graph.items()
                if len(uploads) == 1 and _digest(graph) not in self._replaced
            )
        )
        if not (batches and self.client.can_replace_batches):
            return []
        done = compress(batches, self._threads.map(service.replace, batches))
        return [graph.iri for batch in done for graph in batch]

    def _read(
        self, graphs: Iterable[str], examine: Callable[[StoredGraph], _Result], max_bytes: int
    ) -> Iterator[_Result | None]:
        """Yield the result of `examine` for each graph, or None for a graph that is missing."""

        def read(name: str) -> _Result | None:
            with self.client.reading(name, max_bytes) as graph:
                return examine(graph) if graph else None

        names = iter(graphs)
        while some := list(islice(names, _READS_AT_ONCE)):
            yield from self._threads.map(read, some)

    def _send_in_turn(self, uploads: list[Upload]) -> list[Problem]:
        name = _digest(uploads[0].graph)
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
    """Holds the pages in a temporary file, and sends them to a store once the run has passed."""

    def __init__(self, store: Store, stack: ExitStack) -> None:
        self._store = store
        self._held: Spool[list[Upload]] = Spool(temporary_file(stack))

    def write(self, outcomes: Sequence[FinalOutcome]) -> None:
        self._held.append(
            [
                Upload(result.graph_iri, result.label, result.ntriples)
                for result in results_in(outcomes)
                if result.graph_iri
            ]
        )

    def check(self) -> None:
        """Raise `RunError` if `finish` would replace graphs that another pipeline wrote."""

        def new_triples() -> Iterator[tuple[str, bytes]]:
            for uploads in self._held:
                for upload in uploads:
                    yield upload.graph, upload.ntriples or b""

        # Without a state no graph is known to be ours, and reading each would double every run's
        # requests.
        graphs = (graph for graph, _ in new_triples())
        self._store.check_ownership(graphs, new_triples, may_sample=True)

    def finish(self) -> None:
        for uploads in self._held:
            self._store.send(uploads)
        if self._store.rejected_all:
            raise RunError(f"{self._store.client.name} rejected every page")
        self._store.end_graphs()


def _digest(graph: str) -> bytes:
    return blake2b(graph.encode(), digest_size=12).digest()
