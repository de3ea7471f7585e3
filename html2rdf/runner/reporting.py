"""Filling in a run's report, and writing the file of `--report`."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeAlias

from html2rdf.errors import OUT_OF_MEMORY, Problem
from html2rdf.options import Location, Options
from html2rdf.report import Report, RunError
from html2rdf.runner.sinks.output import open_output, temporary_file, using_temporary_files

OnProblem: TypeAlias = Callable[[Problem], object]
"""A callback that gets each problem of a run as soon as the problem is found."""


class Reporter:
    """Builds a run's report. With `on_problem`, problems are passed on and not kept in memory."""

    def __init__(self, options: Options, on_problem: OnProblem | None, stack: ExitStack) -> None:
        self.report = Report()
        self._fail_fast, self._on_problem = options.fail_fast, on_problem
        self._started = time.perf_counter()
        self._stack = stack
        self._file = stack.enter_context(open_output(options.report)) if options.report else None
        self._problem_file = temporary_file(stack) if options.report else None
        self._passed_on = 0

    def add(self, part: Report) -> None:
        """Add the report on some more pages, and pass on their problems."""
        self.report.add(part)
        self.pass_on()

    def pass_on(self) -> None:
        """Pass on the problems found so far. With `--fail-fast`, any raises `RunError`."""
        if self._fail_fast and self.report.problems:
            raise RunError("stopped at the first problem, as --fail-fast asks")
        self._drain()

    def finish(self, *, save: bool = True) -> None:
        """Complete the report and save its file. A run does this before it replaces its output."""
        self.report.warnings = list(dict.fromkeys(self.report.warnings))
        self.report.seconds = time.perf_counter() - self._started
        self._drain()
        problem_file, self._problem_file = self._problem_file, None
        if save and self._file and problem_file:
            with self._stack.pop_all(), using_temporary_files():
                summary = json.dumps(self.report.summary_as_json(), indent=1).removesuffix("\n}")
                self._file.write(f'{summary},\n "problems": ['.encode())
                problem_file.seek(len(","))
                while piece := problem_file.read(1 << 20):
                    self._file.write(piece)
                self._file.write(b"\n ]\n}\n")

    def _drain(self) -> None:
        problems = self.report.problems[self._passed_on :]
        if self._on_problem:
            self.report.problems.clear()
            for problem in problems:
                self._on_problem(problem)
        self._passed_on = len(self.report.problems)
        # If the write fails, the attribute stays None, so no incomplete report is saved.
        problem_file, self._problem_file = self._problem_file, None
        if problem_file:
            lines = (f",\n  {json.dumps(problem._asdict())}" for problem in problems)
            with using_temporary_files():
                problem_file.write("".join(lines).encode())
        self._problem_file = problem_file


@contextmanager
def reporting(options: Options, on_problem: OnProblem | None) -> Iterator[Reporter]:
    """Report on the run inside the block. If it fails, its `RunError` gets the report."""
    with ExitStack() as stack:
        reporter = Reporter(options, on_problem, stack)
        try:
            yield reporter
        except (RunError, MemoryError) as error:
            failure = error if isinstance(error, RunError) else RunError(OUT_OF_MEMORY)
            failure.report = reporter.report
            # A failed run must not become the baseline of the next.
            with suppress(RunError):
                reporter.finish(save=not _same_file(options.report, options.baseline))
            raise failure from error.__cause__


def _same_file(first: Location | None, second: Location | None) -> bool:
    return bool(first and second and os.path.realpath(first) == os.path.realpath(second))
