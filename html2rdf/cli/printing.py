"""What a run says on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from html2rdf.cli.streams import say as say
from html2rdf.errors import Problem
from html2rdf.report import Report
from html2rdf.runner.execution import Progress
from html2rdf.runner.sinks.output import opened

SHOWN_FOR_EACH_RULE = 8
SHOWN_WARNINGS = 50


def write_text(text: str) -> None:
    """Results are UTF-8, whatever the terminal or the locale claims."""
    with opened(sys.stdout.buffer, may_close=True) as stream:
        stream.write(text.encode("utf-8", "replace"))


class ProblemDigest:
    """What the terminal shows of any number of problems: a few for each rule."""

    def __init__(self) -> None:
        self.counts: Counter[str | None] = Counter()
        self._different: dict[str | None, dict[tuple[str | None, str], Problem]] = {}
        self._earliest: dict[str | None, list[Problem]] = {}

    def add(self, problem: Problem) -> None:
        rule = problem.rule
        self.counts[rule] += 1
        if len(different := self._different.setdefault(rule, {})) < SHOWN_FOR_EACH_RULE:
            different.setdefault((problem.raw, problem.message), problem)
        if self.counts[rule] <= SHOWN_FOR_EACH_RULE:
            self._earliest.setdefault(rule, []).append(problem)

    def print(self) -> None:
        """Different values come before repeats of one."""
        for rule, count in self.counts.items():
            kept = dict.fromkeys([*self._different[rule].values(), *self._earliest[rule]])
            shown = list(kept)[:SHOWN_FOR_EACH_RULE]
            for problem in shown:
                say(str(problem))
            if more := count - len(shown):
                of_rule = f" for {rule}" if rule else ""
                say(f"… and {more:,} more{of_rule}; --report FILE lists them all")


def print_problems(problems: Iterable[Problem]) -> None:
    digest = ProblemDigest()
    for problem in problems:
        digest.add(problem)
    digest.print()


def print_report(report: Report, problems: ProblemDigest) -> None:
    problems.print()
    for warning in report.warnings[:SHOWN_WARNINGS]:
        say(f"warning: {warning}")
    if (more := len(report.warnings) - SHOWN_WARNINGS) > 0:
        say(f"… and {counted(more, 'more warning')}; --report FILE lists them all")


def summary(report: Report, problems: int) -> str:
    kinds = {"failed": report.failed_pages, "from the cache": report.cached_pages}
    told = [f"{count:,} {kind}" for kind, count in kinds.items() if count]
    told = [", ".join(told), ", ".join(f"{n:,} {kind}" for kind, n in report.changes.items())]
    details = "; ".join(filter(None, told))
    parts = [counted(report.pages, "page") + (f" ({details})" if details else "")]
    parts += [counted(report.triples, "triple")] * bool(report.triples)
    parts.append(counted(problems, "problem") if problems else "no problems")
    return f"{', '.join(parts)}, {report.seconds:.2f} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bar(*, wanted: bool) -> Iterator[Progress | None]:
    """On a terminal, and only once there is more to come."""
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
