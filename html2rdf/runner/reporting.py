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
from html2rdf.runner.checks.known_problems import KnownProblems
from html2rdf.runner.sinks.output import open_output, temporary_file, using_temporary_files

OnProblem: TypeAlias = Callable[[Problem], object]
"""A callback that gets each problem of a run as soon as the problem is found."""


class Reporter:
    """Builds a run's report. With `on_problem`, problems are passed on and not kept in memory."""

    def __init__(self, options: Options, on_problem: OnProblem | None, stack: ExitStack) -> None:
        self.report = Report(base=options.base)
        self._fail_fast, self._on_problem = options.fail_fast, on_problem
        self._known = KnownProblems(options.known_problems) if options.known_problems else None
        self._started = time.perf_counter()
        self._stack = stack
        earlier_reports = options.baseline, options.known_problems
        self._is_read_next = any(_same_file(options.report, path) for path in earlier_reports)
        path = None if options.dry_run and self._is_read_next else options.report
        self._file = _ReportFile(path, stack) if path else None
        self._passed_on = 0

    def add(self, part: Report) -> None:
        """Add the report on some more pages, and pass on their problems."""
        self.report.add(part)
        self.pass_on()

    def pass_on(self) -> None:
        """Pass on the problems found so far. With `--fail-fast`, a new one raises `RunError`."""
        self._set_known_problems_aside()
        if self._fail_fast and self.report.problems:
            raise RunError("stopped at the first problem, as --fail-fast asks")
        self._drain()

    def finish(self, *, is_good_run: bool = True) -> None:
        """Complete the report and save its file. A run does this before it replaces its output.

        Only a good run replaces a report that the next run reads, such as its baseline.
        """
        self.report.warnings = list(dict.fromkeys(self.report.warnings))
        self.report.seconds = time.perf_counter() - self._started
        self._set_known_problems_aside()
        self._drain()
        file, self._file = self._file, None
        if file and file.is_whole and (is_good_run or not self._is_read_next):
            with self._stack.pop_all():
                file.write(self.report)

    def _set_known_problems_aside(self) -> None:
        if not self._known:
            return
        known, new = self._known.split(self.report.problems[self._passed_on :])
        self.report.problems[self._passed_on :] = new
        self.report.known_problems += len(known)
        if self._file:
            self._file.add("known", known)

    def _drain(self) -> None:
        problems = self.report.problems[self._passed_on :]
        if self._on_problem:
            self.report.problems.clear()
            for problem in problems:
                self._on_problem(problem)
        self._passed_on = len(self.report.problems)
        if self._file:
            self._file.add("problems", problems)


class _ReportFile:
    """The file of `--report`. Its lists of problems wait in temporary files, to save memory."""

    def __init__(self, path: Location, stack: ExitStack) -> None:
        self._output, self._stack = stack.enter_context(open_output(path)), stack
        self._lists = {"problems": temporary_file(stack)}
        self.is_whole = True
        """False if a problem could not be stored, so that the report must not be saved."""

    def add(self, key: str, problems: list[Problem]) -> None:
        """Append problems to the list that has this key in the report."""
        if not problems or not self.is_whole:
            return
        if key not in self._lists:
            self._lists[key] = temporary_file(self._stack)
        lines = (f",\n  {json.dumps(problem._asdict())}" for problem in problems)
        self.is_whole = False
        with using_temporary_files():
            self._lists[key].write("".join(lines).encode())
        self.is_whole = True

    def write(self, report: Report) -> None:
        """Write the report's summary, and after it the lists of problems."""
        summary = json.dumps(report.summary_as_json(), indent=1).removesuffix("\n}")
        self._output.write(summary.encode())
        with using_temporary_files():
            for key, file in self._lists.items():
                self._output.write(f',\n "{key}": ['.encode())
                file.seek(len(","))
                while piece := file.read(1 << 20):
                    self._output.write(piece)
                self._output.write(b"\n ]")
        self._output.write(b"\n}\n")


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
            with suppress(RunError):
                reporter.finish(is_good_run=False)
            raise failure from error.__cause__


def _same_file(first: Location | None, second: Location | None) -> bool:
    return bool(first and second and os.path.realpath(first) == os.path.realpath(second))
