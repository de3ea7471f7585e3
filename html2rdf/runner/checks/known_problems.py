"""Recognising the problems that an earlier report already has (`--known-problems`)."""

import re

from html2rdf.errors import Problem
from html2rdf.options import Location
from html2rdf.runner.checks.baselines import not_a_report, read_report

_POSITION = re.compile(r" \([^()]*:\d+\)")
"""A place in the pipeline, as in `schema:price (shop.yaml:18)`. It moves when lines are added."""


class KnownProblems:
    """The problems in an earlier report. One is known if its page, rule and text are the same."""

    def __init__(self, path: Location) -> None:
        report = read_report(path)
        try:
            listed = [*report["problems"], *report.get("known", ())]
            self._known = {_identity(Problem(**problem)) for problem in listed}
        except (LookupError, TypeError):
            raise not_a_report(path) from None

    def split(self, problems: list[Problem]) -> tuple[list[Problem], list[Problem]]:
        """Return the known problems and the new ones, each in their order."""
        known: list[Problem] = []
        new: list[Problem] = []
        for problem in problems:
            (known if _identity(problem) in self._known else new).append(problem)
        return known, new


def _identity(problem: Problem) -> tuple[str, str, str]:
    """Return a problem's page, its rule, and the text at fault or else the cause."""
    # The advice after the semicolon may differ between versions, and with or without a state.
    cause = _POSITION.sub("", problem.message.partition("; ")[0])
    text = cause if problem.raw is None else problem.raw
    return problem.page, _POSITION.sub("", problem.rule or ""), text
