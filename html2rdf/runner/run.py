"""The driver of every run, whether it is on one machine or on a cluster."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

from html2rdf.report import Report
from html2rdf.runner.checks.drift import read_baseline
from html2rdf.runner.checks.suspect import judge_run
from html2rdf.runner.execution import Execution, Progress
from html2rdf.runner.job import Job
from html2rdf.runner.processor import Processor
from html2rdf.runner.reporting import OnProblem, reporting

StartExecution: TypeAlias = Callable[[Processor, Report], AbstractContextManager[Execution]]
"""A function that opens a run's inputs and outputs. It may add warnings to the run's report."""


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
    with reporting(options, on_problem) as reporter:
        report, processor = reporter.report, Processor(job)
        baselines = [read_baseline(options.baseline)] if options.baseline else []
        validator = None
        if options.output_shapes:
            from html2rdf.runner.checks.shacl import OutputValidator

            validator = OutputValidator(options.output_shapes, job.model.settings)
        with start(processor, report) as execution:
            for part in execution.extract(progress, validator.add if validator else None):
                reporter.add(part)
            judge_run(
                report,
                job,
                [*baselines, *execution.baselines],
                replaces_data=execution.replaces_data,
                cut_short=execution.cut_short,
            )
            if validator:
                reporter.add(validator.report())
            reporter.pass_on()
            if not options.force:
                execution.check_destination()
            execution.finish()
            reporter.finish()
    return report
