"""One run, from its inputs to its report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import TypeAlias

from html2rdf.engine.link import Program
from html2rdf.errors import PageError, UsageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.report import Report, RunError
from html2rdf.runner.job import Job, Processor, Results
from html2rdf.runner.pages import page_iri
from html2rdf.runner.pool import Pool
from html2rdf.runner.reporting import OnProblem, Reporter, reporting
from html2rdf.runner.sinks.output import Sink, opened, using_temporary_files
from html2rdf.sources import Inputs, Needs, Supply, open_inputs

Progress: TypeAlias = Callable[[int, int | None], None]
"""Hears how many pages are done, and how many there are if that is known."""
SinkOpener: TypeAlias = Callable[[ExitStack], Sink]


def run_job(
    job: Job,
    inputs: Inputs,
    sinks: Sequence[SinkOpener],
    progress: Progress | None = None,
    on_problem: OnProblem | None = None,
) -> Report:
    """Raises `UsageError` if the call is wrong, and `RunError` if the run fails."""
    with reporting(job.options, on_problem) as reporter:
        _run(job, inputs, sinks, progress, reporter)
    return reporter.report


def _run(
    job: Job,
    inputs: Inputs,
    openers: Sequence[SinkOpener],
    progress: Progress | None,
    reporter: Reporter,
) -> None:
    options, process, report = job.options, Processor(job), reporter.report
    check_drift = drift_check_of(options)
    with ExitStack() as stack:
        supply = stack.enter_context(closing(open_inputs(inputs, options, needs_of(job))))
        sinks = [opener(stack) for opener in openers]
        if options.store:
            from html2rdf.runner.sinks.store import StoreSink

            # Last, since a document that fails as it is finished has replaced nothing yet.
            sinks.append(StoreSink(options, report, stack))
        provenance = stack.enter_context(opened(options.provenance)) if options.provenance else None
        for results, part in _extracted(supply, stack.enter_context(closing(Pool(process)))):
            reporter.add(part)
            with using_temporary_files():
                for sink in sinks:
                    sink.write(results)
            if provenance:
                provenance.write(b"".join(result.provenance for result in results))
            if progress:
                progress(report.pages, supply.total)
        report.warnings += supply.warnings
        conclude(report, job)
        check_drift(report)
        if provenance:
            provenance.finish()
        with using_temporary_files():
            for sink in sinks:
                sink.finish()
        reporter.finish()


def _extracted(supply: Supply, pool: Pool) -> Iterator[Results]:
    for wave in supply.waves():
        for results, report in pool.run(wave):
            for result in results:
                if result.iri and result.links:
                    supply.found(result.iri, result.links)
            yield results, report


def conclude(report: Report, job: Job) -> None:
    """Add the warnings that need the whole run, and fail one that gave nothing."""
    if not report.pages:
        raise UsageError("the inputs hold no pages")
    if report.failed_pages == report.pages:
        raise RunError("every page failed")
    report.warnings += map(str, job.model.warnings)
    unmatched = [rule for rule in report.rules.values() if rule.misses and not rule.hits]
    report.warnings += [f"{rule.label} matched nothing" for rule in unmatched]


def needs_of(job: Job) -> Needs:
    def is_ready(page: Page) -> bool:
        program = Program(job.model, records=job.records)
        try:
            program.run(page, page_iri(page, job.options.base))
        except PageError:
            return False
        rules = [tally for tally in program.tallies if not tally.may_miss]
        is_blank = bool(program.tallies) and not any(tally.hits for tally in program.tallies)
        return not is_blank and all(tally.hits or not tally.misses for tally in rules)

    return Needs(job.model.follows_links, is_ready)


def drift_check_of(options: Options) -> Callable[[Report], None]:
    if not options.baseline:
        return lambda _: None
    from html2rdf.runner.checks.drift import drift_check

    return drift_check(options.baseline)
