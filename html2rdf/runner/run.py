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
    options, report, started = job.options, Report(), time.perf_counter()
    if options.encoding:
        encoding_label(options.encoding)
    failure = None
    with failing_on_write_errors(), ExitStack() as reporting:
        report_stream = options.report and reporting.enter_context(opened(options.report))
        try:
            with failing_on_write_errors():
                _run(job, inputs, sinks, progress, report)
        except RunError as error:
            failure, error.report = error, report
            # A failed run must not become the baseline of the next.
            if _same_file(options.report, options.baseline):
                raise
        finally:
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
    check_drift = _drift_check(options)
    with ExitStack() as stack:
        supply = stack.enter_context(closing(open_inputs(inputs, options, needs_of(job))))
        sinks = [opener(stack) for opener in openers]
        provenance = options.provenance and stack.enter_context(opened(options.provenance))
        for batch in _batches(supply, stack.enter_context(closing(Pool(process)))):
            for sink in sinks if not (options.fail_fast and batch.problems) else ():
                sink.write(batch)
            add_batch(report, batch)
            if options.fail_fast and report.problems:
                raise RunError("stopped at the first problem, as --fail-fast asks")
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
    report.problems += batch.problems
    report.warnings += [warning for warning in batch.warnings if warning not in report.warnings]
    for name, (label, hits, misses) in batch.rules.items():
        so_far = report.rules.get(name, Matches(label))
        report.rules[name] = Matches(label, so_far.hits + hits, so_far.misses + misses)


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


def _drift_check(options: Options) -> Callable[[Report], None]:
    if not options.baseline:
        return lambda _: None
    from html2rdf.runner.drift import drift_check

    return drift_check(options.baseline)


def _same_file(first: Location | None, second: Location | None) -> bool:
    return bool(first and second and os.path.realpath(first) == os.path.realpath(second))
