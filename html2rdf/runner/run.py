"""The driver of every run, whether it is on one machine or on a cluster."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import TypeAlias

from html2rdf.report import Report
from html2rdf.runner.checks.baselines import read_baseline
from html2rdf.runner.checks.clashes import ClashFinder
from html2rdf.runner.checks.suspect import judge_run
from html2rdf.runner.execution import Execution, Progress, TakeTriples
from html2rdf.runner.job import Job
from html2rdf.runner.processor import Processor
from html2rdf.runner.reporting import OnProblem, reporting

StartExecution: TypeAlias = Callable[[Processor, Report], AbstractContextManager[Execution]]
"""A function that opens a run's inputs and outputs. It may add warnings to the run's report."""


class _DryRunEnds(Exception):
    """Leaves an execution as a failure would, so that its staged outputs replace nothing."""


def run_job(
    job: Job,
    start: StartExecution,
    progress: Progress | None = None,
    on_problem: OnProblem | None = None,
) -> Report:
    """Extract every page, judge the run as a whole, and replace the outputs only if it passes.

    Raises `UsageError` if the call is wrong, and `RunError` if the run fails.
    """
    options = job.options
    with reporting(options, on_problem) as reporter, ExitStack() as stack:
        report, processor = reporter.report, Processor(job)
        baseline = read_baseline(options.baseline) if options.baseline else None
        validator = preview = None
        if options.output_shapes:
            from html2rdf.runner.checks.shacl import OutputValidator

            validator = OutputValidator(options.output_shapes, job.model.settings)
        if job.previews_output:
            from html2rdf.runner.preview import Preview

            preview = Preview(stack)
        elif options.dry_run and not (options.state or job.records):
            report.warnings.append("the changes to a store can be shown only with --state")
        clashes = ClashFinder(stack)
        take_triples = _to_each([taker.add for taker in (validator, preview) if taker])
        with suppress(_DryRunEnds), start(processor, report) as execution:
            for part in execution.extract(progress, take_triples):
                reporter.add(part)
                if part.claims:
                    clashes.add(part.claims)
            report.problems += clashes.problems()
            # Before the judgement, since the changes of a suspect run are the ones to look at.
            if preview:
                preview.compare(execution.last_output, report)
            judge_run(report, job, execution, baseline)
            if validator:
                reporter.add(validator.report())
            reporter.pass_on()
            if not options.force:
                execution.check_destination()
            if options.dry_run:
                reporter.finish()
                raise _DryRunEnds
            execution.finish()
            reporter.finish()
    return report


def _to_each(takers: list[TakeTriples]) -> TakeTriples | None:
    """Return a function that passes a page's triples to each taker, or None if there is none."""

    def take_triples(label: str, ntriples: bytes) -> None:
        for take in takers:
            take(label, ntriples)

    return take_triples if takers else None
