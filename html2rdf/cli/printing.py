"""Printing for the commands: results on standard output, and messages on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from html2rdf.cli.streams import say as say
from html2rdf.errors import Problem, counted
from html2rdf.report import Report
from html2rdf.runner.execution import Progress
from html2rdf.runner.sinks.output import open_output

_MAX_PROBLEMS_PER_RULE = 8
"""The largest number of problems that the terminal shows for one rule."""
_MAX_RULE_CHANGES = 10
_MAX_WARNINGS = 50
"""The largest number of warnings that the terminal shows for one run."""


def write_text(text: str) -> None:
    """Write a text to standard output as UTF-8, whatever the encoding of the terminal or locale."""
    with open_output(sys.stdout.buffer, may_close=True) as stream:
        stream.write(text.encode("utf-8", "replace"))


class ProblemDigest:
    """Counts the problems of a run, and keeps a few for each rule to show on the terminal."""

    def __init__(self) -> None:
        self.counts: Counter[str | None] = Counter()
        self._different: dict[str | None, dict[tuple[str | None, str], Problem]] = {}
        self._earliest: dict[str | None, list[Problem]] = {}

    def add(self, problem: Problem) -> None:
        """Count a problem, and keep it if its rule does not have enough examples yet."""
        rule = problem.rule
        self.counts[rule] += 1
        different = self._different.setdefault(rule, {})
        if len(different) < _MAX_PROBLEMS_PER_RULE:
            different.setdefault((problem.raw, problem.message), problem)
        if self.counts[rule] <= _MAX_PROBLEMS_PER_RULE:
            self._earliest.setdefault(rule, []).append(problem)

    def print(self) -> None:
        """Print a few problems for each rule, and the number of problems that are left out.

        Problems with different values come before repeats of the same value.
        """
        for rule, count in self.counts.items():
            kept = dict.fromkeys([*self._different[rule].values(), *self._earliest[rule]])
            shown = list(kept)[:_MAX_PROBLEMS_PER_RULE]
            for problem in shown:
                say(str(problem))
            if more := count - len(shown):
                of_rule = f" for {rule}" if rule else ""
                say(f"… and {more:,} more{of_rule}; --report FILE lists them all")


def print_problems(problems: Iterable[Problem]) -> None:
    """Print problems on standard error, but only a few for each rule."""
    digest = ProblemDigest()
    for problem in problems:
        digest.add(problem)
    digest.print()


def print_report(report: Report, problems: ProblemDigest) -> None:
    """Print the problems and the first warnings of a run on standard error."""
    problems.print()
    for warning in report.warnings[:_MAX_WARNINGS]:
        say(f"warning: {warning}")
    if (more := len(report.warnings) - _MAX_WARNINGS) > 0:
        say(f"… and {counted(more, 'more warning')}; --report FILE lists them all")


def summary_line(report: Report, problems: int) -> str:
    """Return the last line that a run prints: `3 pages, 40 triples, no problems, 0.12 s`."""
    page_counts = {"failed": report.failed_pages, "from the cache": report.cached_pages}
    page_notes = ", ".join(f"{count:,} {kind}" for kind, count in page_counts.items() if count)
    change_notes = ", ".join(f"{count:,} {kind}" for kind, count in report.changes.items())
    pages = counted(report.pages, "page")
    if details := "; ".join(filter(None, [page_notes, change_notes])):
        pages += f" ({details})"
    parts = [pages]
    if report.triples:
        parts.append(counted(report.triples, "triple"))
    noun = "new problem" if report.known_problems else "problem"
    parts.append(counted(problems, noun) if problems else f"no {noun}s")
    if report.known_problems:
        parts.append(f"{report.known_problems:,} known")
    return f"{', '.join(parts)}, {report.seconds:.2f} s"


def rule_changes_line(report: Report) -> str:
    """Return a line with the rules that have lost or gained most, such as `schema:price -12`."""
    changes = sorted(report.rule_changes.items(), key=lambda item: (item[1] > 0, -abs(item[1])))
    shown = ", ".join(f"{name} {change:+,}" for name, change in changes[:_MAX_RULE_CHANGES])
    more = len(changes) - _MAX_RULE_CHANGES
    rest = f" and {more:,} more; --report FILE lists them all" if more > 0 else ""
    return f"values since the last good run: {shown}{rest}"


@contextmanager
def progress_bar(*, wanted: bool) -> Iterator[Progress | None]:
    """Yield a callback that draws a progress bar, or None if no bar should be drawn.

    The bar needs standard error to be a terminal. It appears only if there are pages still to come.
    """
    bar: Any = None

    def show(done: int, total: int | None) -> None:
        nonlocal bar
        if bar is None and done != total:
            from tqdm import tqdm

            bar = tqdm(total=total, initial=done, unit=" pages", leave=False)
        if bar is not None:
            bar.update(done - bar.n)

    try:
        yield show if wanted and sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.close()
