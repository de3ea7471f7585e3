"""What a run says on standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from html2rdf.errors import Problem, printable
from html2rdf.report import Report
from html2rdf.runner.output import opened
from html2rdf.runner.run import Progress

SHOWN_FOR_EACH_RULE = 8
SHOWN_WARNINGS = 50


def say(line: str) -> None:
    print(printable(line), file=sys.stderr)


def write_text(text: str) -> None:
    """Results are UTF-8, whatever the terminal or the locale claims."""
    with opened(sys.stdout.buffer) as stream:
        stream.write(text.encode("utf-8", "replace"))


def print_problems(problems: Sequence[Problem]) -> None:
    """Grouped by rule, and capped. Different values come before repeats of one."""
    groups: dict[str | None, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.rule, []).append(problem)
    for rule, group in groups.items():
        firsts: dict[tuple[str | None, str], Problem] = {}
        for problem in group:
            firsts.setdefault((problem.raw, problem.message), problem)
        shown = list(dict.fromkeys([*firsts.values(), *group[:SHOWN_FOR_EACH_RULE]]))
        for problem in shown[:SHOWN_FOR_EACH_RULE]:
            say(str(problem))
        if (more := len(group) - len(shown[:SHOWN_FOR_EACH_RULE])) > 0:
            say(
                f"… and {more:,} more{f' for {rule}' if rule else ''}; --report FILE lists them all"
            )


def print_report(report: Report) -> None:
    print_problems(report.problems)
    for warning in report.warnings[:SHOWN_WARNINGS]:
        say(f"warning: {warning}")
    if (more := len(report.warnings) - SHOWN_WARNINGS) > 0:
        say(f"… and {counted(more, 'more warning')}; --report FILE lists them all")


def summary(report: Report) -> str:
    parts = [
        counted(report.pages, "page")
        + (f" ({report.failed_pages:,} failed)" if report.failed_pages else "")
    ]
    parts += [counted(report.triples, "triple")] * bool(report.triples)
    parts.append(counted(len(report.problems), "problem") if report.problems else "no problems")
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
