"""Extracting a run's pages on this machine, from files or from a crawl."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from html2rdf.engine.link import Program
from html2rdf.errors import PageError
from html2rdf.page import Page
from html2rdf.report import Report
from html2rdf.runner.checks.baselines import History
from html2rdf.runner.execution import Execution, Progress, TakeTriples
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import (
    Extracted,
    FinalOutcome,
    Kept,
    Outcome,
    Pending,
    report_of,
    results_in,
)
from html2rdf.runner.page_values import ValueFinder
from html2rdf.runner.pages import page_iri
from html2rdf.runner.pool import Pool
from html2rdf.runner.processor import Processor
from html2rdf.runner.sinks.documents import ProvenanceSink, Sink
from html2rdf.runner.sinks.output import (
    holds_data,
    open_output,
    remove_leftover_files,
    using_temporary_files,
)
from html2rdf.runner.static import static_report, static_result
from html2rdf.sources import Inputs, Needs, open_inputs

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import StoreSink
    from html2rdf.runner.state.state import State


class MainOutput(NamedTuple):
    """The place where a run's documents go: a file, a stream, or a result in memory."""

    open_sink: Callable[[ExitStack], Sink]
    path: str | None = None


@contextmanager
def executing_locally(
    inputs: Inputs, output: MainOutput | None, processor: Processor, report: Report
) -> Iterator[Execution]:
    """Open a run's state, inputs and outputs. When the block ends well, they are all replaced."""
    options = processor.job.options
    # The stack is left in reverse order, so the files are in place before the state is committed.
    with ExitStack() as stack:
        state = None
        if options.state:
            from html2rdf.runner.state.state import using_state

            state = stack.enter_context(using_state(options.state, processor, report))
            # The state's lock shows that no other run is writing these files.
            for path in filter(None, (output and output.path, options.changes, options.provenance)):
                remove_leftover_files(path)
        yield _LocalExecution(inputs, output, processor, report, state, stack)


class _LocalExecution:
    """The `Execution` of a run on this machine. Pages stream from the inputs to the sinks."""

    def __init__(
        self,
        inputs: Inputs,
        output: MainOutput | None,
        processor: Processor,
        report: Report,
        state: "State | None",
        stack: ExitStack,
    ) -> None:
        self._job, self._rules = processor.job, processor.rules
        self._report, self._state, self._stack = report, state, stack
        options, needs = self._job.options, needs_of(self._job)
        self.history = state.history if state else History([])
        self.last_output = output.path if output and holds_data(output.path) else None
        self.replaces_data = bool(self.last_output or options.store or (state and state.holds_data))
        self.cut_short: str | None = None
        self._pages_read = 0
        self._static = static_result(self._job)
        if state:
            needs = needs._replace(stamp_of=state.matcher.stamp_of, iri_of=state.matcher.iri_of)
        self._supply = stack.enter_context(closing(open_inputs(inputs, options, needs)))
        self._store_sink: StoreSink | None = None
        self._sinks = self._open_sinks(output)
        self._pool = stack.enter_context(closing(Pool(processor)))

    def _open_sinks(self, output: MainOutput | None) -> list[Sink]:
        """Open the outputs. The store is last, so a file that fails to close leaves it as is."""
        options, stack = self._job.options, self._stack
        sinks = [output.open_sink(stack)] if output else []
        if options.provenance:
            sinks.append(ProvenanceSink(stack.enter_context(open_output(options.provenance))))
        if options.dry_run:
            sinks.clear()  # They were opened only to see that they can be.
        store = None
        if options.store:
            from html2rdf.runner.sinks.store import Store, StoreSink

            store = Store(self._job, self._report, stack)
            if not self._state:
                self._store_sink = StoreSink(store, stack)
                sinks.append(self._store_sink)
        if self._state:
            self._state.open_outputs(store, stack)
        return sinks

    def extract(
        self, progress: Progress | None, take_triples: TakeTriples | None
    ) -> Iterator[Report]:
        for outcomes in self._final_outcomes(progress):
            yield report_of(outcomes, self._rules)
            self._write(outcomes, take_triples)
        if self._static:
            yield static_report(self._static)
            self._write([self._static], take_triples)
        self._report.warnings += self._supply.warnings
        self._report.cached_pages = self._supply.from_cache
        self.cut_short = self._supply.cut_short

    def _write(self, outcomes: Sequence[FinalOutcome], take_triples: TakeTriples | None) -> None:
        if take_triples:
            for result in results_in(outcomes):
                take_triples(result.label, result.ntriples)
        with using_temporary_files():
            for sink in self._sinks:
                sink.write(outcomes)

    def check_destination(self) -> None:
        if self._store_sink:
            self._store_sink.check()
        if self._state:
            self._state.check_store()

    def finish(self) -> None:
        with using_temporary_files():
            for sink in self._sinks:
                sink.finish()
            if self._state:
                self._state.finish()

    def _final_outcomes(self, progress: Progress | None) -> Iterator[list[FinalOutcome]]:
        """Yield the outcome of every page, in chunks, once the state and the lookups are done."""
        on_read = partial(self._on_read, progress)
        if self._state:
            return self._state.final_outcomes(self._supply, self._pool, on_read, self._stack)
        chunks = self._read_pages(on_read)
        if self._job.model.links_pages:
            from html2rdf.runner.linking import link_pages

            chunks = link_pages(chunks, self._job, self._stack)
        # Only a state asks whether a page is `Unchanged`, and no page is `Pending` after linking.
        return cast(Iterator[list[FinalOutcome]], chunks)

    def _read_pages(self, on_read: Callable[[list[Outcome]], None]) -> Iterator[list[Outcome]]:
        for outcomes in self._supply.process(self._pool.run):
            on_read(outcomes)
            yield outcomes
        self._pool.close()

    def _on_read(self, progress: Progress | None, outcomes: Sequence[Outcome | Kept]) -> None:
        """Pass the links of some pages that were just read to the crawl, and show progress."""
        if self._job.model.follows_links:
            for outcome in outcomes:
                page = outcome.last_good if isinstance(outcome, Kept) else outcome
                if isinstance(page, Extracted | Pending) and page.links:
                    self._supply.found(page.iri, page.links)
        self._pages_read += len(outcomes)
        if progress:
            progress(self._pages_read, self._supply.total)


def needs_of(job: Job) -> Needs:
    """Return what a job's pipeline asks of the sources, such as when a rendered page is ready."""

    def is_ready(page: Page) -> bool:
        program = Program(job.model, records=job.records)
        try:
            counts = program.run(page, page_iri(page, job.options.base)).counts
        except PageError:
            return False
        rules = [counter.counts_in(counts) for counter in program.counters if not counter.may_miss]
        is_blank = bool(counts) and not any(
            counter.counts_in(counts)[0] for counter in program.counters
        )
        return not is_blank and all(hits or not misses for hits, misses, _ in rules)

    settings = job.model.settings
    return Needs(
        job.model.follows_links,
        is_ready,
        accept=settings.accept,
        paging=settings.paging,
        browse=settings.browse,
        values_of=ValueFinder(job).values_of,
    )
