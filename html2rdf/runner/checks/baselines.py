"""The counts of earlier good runs, with which a run is compared."""

import json
from collections.abc import Sequence
from operator import sub
from pathlib import Path
from typing import Any, NamedTuple, Self

from html2rdf.errors import UsageError
from html2rdf.options import Location, Options
from html2rdf.report import REPORT_FORMAT, Matches, Report

_RUNS_REMEMBERED = 7
_NOT_A_REPORT = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)


class RunCounts(NamedTuple):
    """The numbers of pages and values in the dataset that one run wrote."""

    pages: int
    rules: dict[str, Matches]
    counts_values: bool
    """False for a report of release 0.1.0, in which rules have only hits and misses."""

    @classmethod
    def from_report(cls, report: Any) -> Self:
        """Read the counts from a report's JSON."""
        kept = report.get("changes", {}).get("kept", 0)
        rules = {
            name: Matches("", int(rule["hits"]), int(rule["misses"]), int(rule.get("values", 0)))
            for name, rule in report["rules"].items()
        }
        counts_values = all("values" in rule for rule in report["rules"].values())
        pages = int(report["pages"]) - int(report["failed_pages"]) + kept
        if "unreached" in report:
            unreached = cls.from_report(report["unreached"])
            pages -= unreached.pages
            for name, rule in unreached.rules.items():
                rules[name] = Matches("", *map(sub, rules[name][1:], rule[1:]))
        return cls(pages, rules, counts_values)


class Baseline(NamedTuple):
    """One or more earlier runs, the oldest first, and the name that messages give them."""

    name: str
    runs: Sequence[RunCounts]
    judges_links: bool = True
    """False for a state, which knows for each page where its lost links lead."""
    base: str | None = None
    """The `--base` of the run that wrote a report, if the report has it."""


class History:
    """The last few good runs of a dataset, as a state or a cluster's folder remembers them."""

    def __init__(self, stored: list[Any]) -> None:
        """`stored` is the result of an earlier `with_run`, or a list of reports as JSON."""
        self._runs = stored
        self.last: dict[str, Any] = stored[-1] if stored else {}
        """The summary of the last good run, as JSON. It is empty if there was none."""

    def baselines(self) -> list[Baseline]:
        """Return these runs as one baseline, in a list that is empty if there are no runs."""
        name = "the last good run" if len(self._runs) == 1 else "the last good runs"
        runs = list(map(RunCounts.from_report, self._runs))
        return [Baseline(name, runs, judges_links=False)] if runs else []

    def with_run(
        self, report: Report, options: Options, unreached: Report | None = None
    ) -> list[Any]:
        """Return the history to store after a good run. A run with `--force` starts it afresh.

        `unreached` covers the pages that were kept though the run did not reach them. They may have
        moved, and so be in the run twice, which must not raise the level for later runs.
        """
        counted = ("pages", "failed_pages", "empty_pages", "changes", "rules")
        summary = {key: value for key, value in report.summary_as_json().items() if key in counted}
        summary |= {"base": options.base, "repeated_values": report.repeated_values()}
        if unreached and unreached.pages:
            rules = {name: rule._asdict() for name, rule in unreached.rules.items()}
            summary["unreached"] = {"pages": unreached.pages, "failed_pages": 0, "rules": rules}
        return [summary] if options.force else [*self._runs, summary][-_RUNS_REMEMBERED:]


def read_baseline(path: Location) -> Baseline:
    """Read the report that `--baseline` names. Raises `UsageError` if it cannot be used."""
    try:
        report = read_report(path)
        return Baseline(str(path), [RunCounts.from_report(report)], base=report.get("base"))
    except _NOT_A_REPORT:
        raise not_a_report(path) from None


def read_report(path: Location) -> Any:
    """Return the JSON of a file that `--report` wrote, or raise `UsageError`."""
    try:
        report = json.loads(Path(path).read_bytes())
        if report["format"] > REPORT_FORMAT:
            raise UsageError(f"{path}: is the report of a later html2rdf; upgrade to read it")
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except _NOT_A_REPORT:
        raise not_a_report(path) from None
    return report


def not_a_report(path: Location) -> UsageError:
    """Return the error for a file that should be a report, but is not."""
    return UsageError(f"{path}: is not a report; make one with --report")
