"""One run, from its inputs to its report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, TypeAlias

from html2rdf.engine.link import Program
from html2rdf.errors import PageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.report import Report
from html2rdf.runner.checks.drift import Baseline, read_baseline
from html2rdf.runner.checks.suspect import judge
from html2rdf.runner.job import Job
from html2rdf.runner.pages import page_iri
from html2rdf.runner.pool import Pool
from html2rdf.runner.processor import Processor
from html2rdf.runner.reporting import OnProblem, reporting
from html2rdf.runner.results import Result, report_of
from html2rdf.runner.sinks.documents import ProvenanceSink, Sink
from html2rdf.runner.sinks.output import holds_data, opened, remove_drafts, using_temporary_files
from html2rdf.sources import Inputs, Needs, Supply, open_inputs

if TYPE_CHECKING:
    from html2rdf.runner.checks.shacl import OutputValidator
    from html2rdf.runner.state.state import State

Progress: TypeAlias = Callable[[int, int | None], None]
"""Hears how many pages are done, and how many there are if that is known."""
SinkOpener: TypeAlias = Callable[[ExitStack], Sink]


def run_job(
    job: Job,
    inputs: Inputs,
    openers: Sequence[SinkOpener],
    progress: Progress | None = None,
    on_problem: OnProblem | None = None,
    output_path: str | None = None,
) -> Report:
    """Raises `UsageError` if the call is wrong, and `RunError` if the run fails."""
    options = job.options
    with reporting(options, on_problem) as reporter, ExitStack() as outer:
        process, report, baselines = Processor(job), reporter.report, baselines_of(options)
        needs, validator, state = needs_of(job), output_validator(options), None
        if options.state:
            from html2rdf.runner.state.state import using_state

            state = outer.enter_context(using_state(options.state, job, report))
            matcher = state.recall.matcher
            needs = needs._replace(stamp_of=matcher.stamp_of, iri_of=matcher.iri_of)
            baselines += state.baselines
            for path in filter(None, (output_path, options.changes, options.provenance)):
                remove_drafts(path)
        replaces_data = bool(
            holds_data(output_path) or options.store or (state and state.holds_data)
        )
        # Leaving this block puts the files in their places. Only then is a state committed.
        with ExitStack() as stack:
            supply = stack.enter_context(closing(open_inputs(inputs, options, needs)))
            sinks = _open_sinks(job, openers, state, report, stack)
            extracted = _extracted(supply, stack.enter_context(closing(Pool(process))), state)
            if progress:
                extracted = _counted(extracted, progress, supply)
            if job.model.links_pages:
                from html2rdf.runner.linking import linked

                extracted = linked(extracted, job, state.recall if state else None, stack)
            for results in extracted:
                reporter.add(report_of(results, process.rules))
                if validator:
                    validator.add(results)
                with using_temporary_files():
                    for sink in sinks:
                        sink.write(results)
            report.warnings += supply.warnings
            report.cached_pages = supply.from_cache
            if state:
                state.end_pages()
            judge(report, job, baselines, replaces_data=replaces_data, cut_short=supply.cut_short)
            if validator:
                reporter.add(validator.report())
            reporter.pass_on()
            with using_temporary_files():
                for sink in sinks:
                    sink.finish()
            reporter.finish()
    return report


def _open_sinks(
    job: Job, openers: Sequence[SinkOpener], state: "State | None", report: Report, stack: ExitStack
) -> list[Sink]:
    """The store comes last, since a file that fails as it is finished has replaced nothing."""
    sinks = [opener(stack) for opener in openers]
    if job.options.provenance:
        sinks.append(ProvenanceSink(stack.enter_context(opened(job.options.provenance))))
    store = None
    if job.options.store:
        from html2rdf.runner.sinks.store import Store, StoreSink

        store = Store(job.options, report, stack)
        if not state:
            sinks.append(StoreSink(job, store, stack))
    return [*sinks, state.open(store, stack)] if state else sinks


def _extracted(supply: Supply, pool: Pool, state: "State | None") -> Iterator[list[Result]]:
    for wave in supply.levels():
        for results in state.recall.run(wave, pool.run) if state else pool.run(wave):
            for result in results:
                if result.iri and result.links:
                    supply.found(result.iri, result.links)
            yield results
    if state:
        yield from state.recall.unreached(supply.withheld)
    pool.close()


def _counted(
    extracted: Iterator[list[Result]], progress: Progress, supply: Supply
) -> Iterator[list[Result]]:
    done = 0
    for results in extracted:
        yield results
        progress(done := done + len(results), supply.total)


def needs_of(job: Job) -> Needs:
    def is_ready(page: Page) -> bool:
        program = Program(job.model, records=job.records)
        try:
            counts = program.run(page, page_iri(page, job.options.base)).counts
        except PageError:
            return False
        rules = [tally.counts_in(counts) for tally in program.tallies if not tally.may_miss]
        is_blank = bool(counts) and not any(tally.counts_in(counts)[0] for tally in program.tallies)
        return not is_blank and all(hits or not misses for hits, misses, _ in rules)

    return Needs(job.model.follows_links, is_ready)


def output_validator(options: Options) -> "OutputValidator | None":
    if not options.output_shapes:
        return None
    from html2rdf.runner.checks.shacl import OutputValidator

    return OutputValidator(options.output_shapes)


def baselines_of(options: Options) -> list[Baseline]:
    return [read_baseline(options.baseline)] if options.baseline else []
