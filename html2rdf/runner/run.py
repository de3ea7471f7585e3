"""One run, from its inputs to its report."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import TypeAlias

from html2rdf.dom.parsing import encoding_label
from html2rdf.errors import PageError, UsageError
from html2rdf.options import Location, Options
from html2rdf.page import Page
from html2rdf.pipeline.link import Program
from html2rdf.report import Matches, Report, RunError
from html2rdf.runner.job import Batch, Job, Processor, page_iri
from html2rdf.runner.output import Sink, failing_on_write_errors, opened
from html2rdf.runner.pool import Pool
from html2rdf.sources import Inputs, Needs, Supply, open_inputs

Progress: TypeAlias = Callable[[int, int | None], None]
"""Hears how many pages are done, and how many there are if that is known."""
SinkOpener: TypeAlias = Callable[[ExitStack], Sink]


def run_job(
    job: Job, inputs: Inputs, sinks: Sequence[SinkOpener], progress: Progress | None = None
) -> Report:
    """Raises `UsageError` if the call is wrong, and `RunError` if the run fails."""
    return reported(job.options, lambda report: _run(job, inputs, sinks, progress, report))


def reported(options: Options, work: Callable[[Report], None]) -> Report:
    """Have the work fill in a report, and write that out even if the work fails."""
    report, started = Report(), time.perf_counter()
    if options.encoding:
        encoding_label(options.encoding)
    failure = None
    with failing_on_write_errors(), ExitStack() as reporting:
        report_stream = options.report and reporting.enter_context(opened(options.report))
        try:
            with failing_on_write_errors():
                work(report)
        except RunError as error:
            failure, error.report = error, report
            # A failed run must not become the baseline of the next.
            if _same_file(options.report, options.baseline):
                raise
        finally:
            report.warnings = list(dict.fromkeys(report.warnings))
            report.seconds = time.perf_counter() - started
        if report_stream:
            report_stream.write(json.dumps(report.as_json(), indent=1).encode() + b"\n")
    if failure:
        raise failure
    return report


def _run(
    job: Job,
    inputs: Inputs,
    openers: Sequence[SinkOpener],
    progress: Progress | None,
    report: Report,
) -> None:
    options, process = job.options, Processor(job)
    check_drift = drift_check_of(options)
    with ExitStack() as stack:
        supply = stack.enter_context(closing(open_inputs(inputs, options, needs_of(job))))
        sinks = [opener(stack) for opener in openers]
        if options.store:
            from html2rdf.runner.store import StoreSink, StoreWriter

            assert isinstance(job.writer, StoreWriter)
            sinks = [StoreSink(job.writer, sinks, options, report, stack)]
        provenance = options.provenance and stack.enter_context(opened(options.provenance))
        for batch in _batches(supply, stack.enter_context(closing(Pool(process)))):
            for sink in sinks if not (options.fail_fast and batch.problems) else ():
                sink.write(batch)
            add_batch(report, batch)
            stop_if_failing_fast(report, options)
            if provenance:
                provenance.writelines(batch.provenance)
            if progress:
                progress(report.pages, supply.total)
        report.warnings += supply.warnings
        conclude(report, job)
        check_drift(report)
        for sink in sinks:
            sink.finish()


def _batches(supply: Supply, pool: Pool) -> Iterator[Batch]:
    for wave in supply.waves():
        for batch in pool.run(wave):
            for outcome in batch.outcomes:
                if outcome.iri and outcome.links:
                    supply.found(outcome.iri, outcome.links)
            yield batch


def add_batch(report: Report, batch: Batch) -> None:
    report.pages += len(batch.outcomes)
    report.failed_pages += sum(outcome.iri is None for outcome in batch.outcomes)
    report.triples += sum(outcome.triples for outcome in batch.outcomes)
    add_findings(report, batch)


def add_findings(report: Report, found: Batch | Report) -> None:
    report.problems += found.problems
    report.warnings += found.warnings
    for name, (label, hits, misses) in found.rules.items():
        so_far = report.rules.get(name, Matches(label))
        report.rules[name] = Matches(label, so_far.hits + hits, so_far.misses + misses)


def stop_if_failing_fast(report: Report, options: Options) -> None:
    if options.fail_fast and report.problems:
        raise RunError("stopped at the first problem, as --fail-fast asks")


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
        # The last page of a listing has no link to follow.
        rules = [tally for tally in program.tallies if tally.actions[-1].type != "Follow"]
        return all(tally.hits or not tally.misses for tally in rules)

    return Needs(job.model.uses("Follow"), is_ready)


def drift_check_of(options: Options) -> Callable[[Report], None]:
    if not options.baseline:
        return lambda _: None
    from html2rdf.runner.drift import drift_check

    return drift_check(options.baseline)


def _same_file(first: Location | None, second: Location | None) -> bool:
    return bool(first and second and os.path.realpath(first) == os.path.realpath(second))
