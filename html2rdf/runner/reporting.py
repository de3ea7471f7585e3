"""Filling in a run's report, and writing it out."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeAlias

from html2rdf.errors import OUT_OF_MEMORY, Problem
from html2rdf.options import Location, Options
from html2rdf.report import Report, RunError
from html2rdf.runner.sinks.output import opened, temporary_file, using_temporary_files

OnProblem: TypeAlias = Callable[[Problem], object]


class Reporter:
    """Passes problems on as they come, so that with `on_problem` none stays in memory."""

    def __init__(self, options: Options, on_problem: OnProblem | None, stack: ExitStack) -> None:
        self.report = Report()
        self._fail_fast, self._on_problem = options.fail_fast, on_problem
        self._started = time.perf_counter()
        self._stack = stack
        self._file = stack.enter_context(opened(options.report)) if options.report else None
        self._listed = temporary_file(stack) if options.report else None
        self._passed_on = 0

    def add(self, part: Report) -> None:
        self.report.add(part)
        self.pass_on()

    def pass_on(self) -> None:
        """Hand over the problems so far, or stop at them."""
        if self._fail_fast and self.report.problems:
            raise RunError("stopped at the first problem, as --fail-fast asks")
        self._drain()

    def finish(self, *, save: bool = True) -> None:
        """Complete the report and its file. A run does so before it replaces its output."""
        self.report.warnings = list(dict.fromkeys(self.report.warnings))
        self.report.seconds = time.perf_counter() - self._started
        self._drain()
        listed, self._listed = self._listed, None
        if save and self._file and listed:
            with self._stack.pop_all(), using_temporary_files():
                summary = json.dumps(self.report.summary_as_json(), indent=1).removesuffix("\n}")
                self._file.write(f'{summary},\n "problems": ['.encode())
                listed.seek(len(","))
                while piece := listed.read(1 << 20):
                    self._file.write(piece)
                self._file.write(b"\n ]\n}\n")

    def _drain(self) -> None:
        problems = self.report.problems[self._passed_on :]
        if self._on_problem:
            self.report.problems.clear()
            for problem in problems:
                self._on_problem(problem)
        self._passed_on = len(self.report.problems)
        # If the write fails, `_listed` stays None, and no report with missing problems is saved.
        listed, self._listed = self._listed, None
        if listed:
            lines = (f",\n  {json.dumps(problem._asdict())}" for problem in problems)
            with using_temporary_files():
                listed.write("".join(lines).encode())
        self._listed = listed


@contextmanager
def reporting(options: Options, on_problem: OnProblem | None) -> Iterator[Reporter]:
    """If the run fails, its error gets the report so far, and the report's file is written."""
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
