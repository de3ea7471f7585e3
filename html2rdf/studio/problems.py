"""A run's problems: every one of them, each with its line and its elements."""

from collections import defaultdict
from typing import Any

from html2rdf.dom import Node
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.errors import InvalidValue, printable, quoted
from html2rdf.report import Observation, Report
from html2rdf.runner.checks.observations import judge_observations
from html2rdf.studio.page_view import PageView


def problems_view(run: Extraction, model: Model) -> list[dict[str, Any]]:
    lines = _lines(model)
    return [
        {
            "line": lines.get(problem.rule or "", 0),
            "raw": None if problem.raw is None else f"{quoted(problem.raw)} ",
            "message": printable(problem.message),
        }
        for problem in run.problems
    ]


def verdict_view(observations: list[Observation], model: Model) -> list[dict[str, Any]]:
    """What only all the pages together show, such as a rule that mixes units."""
    report, lines = Report(), _lines(model)
    report.add_observations(observations)
    judge_observations(report)
    return [
        *(
            {"kind": "problem", "line": lines.get(p.rule or "", 0), "message": printable(p.message)}
            for p in report.problems
        ),
        *({"kind": "warning", "line": 0, "message": text} for text in report.warnings),
    ]


def _lines(model: Model) -> dict[str, int]:
    return {action.label: action.position.line for action in with_steps(model.actions)}


class ProblemPlaces:
    """A tracer that notes where problems arise. A run reports each once, however often it does."""

    def __init__(self) -> None:
        self._by_raw: dict[tuple[str | None, str], dict[Node, None]] = defaultdict(dict)
        self._by_message: dict[tuple[str | None, str], dict[Node, None]] = defaultdict(dict)

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        label = action.label

        def elements(item: Item, context: Context) -> dict[Node, None]:
            """With no item, as for `required`, the place is the resource's."""
            members = item or context.made_from
            found = (member[1] if type(member) is tuple else member for member in members)
            return dict.fromkeys(map(context.tree.original, found))

        def noting(item: Item, context: Context) -> Any:
            problems = context.run.problems
            known = len(problems)
            for member in item if kind is not Kind.ELEMENTS else ():
                self._by_raw[label, member[2]].update(elements([member], context))
            try:
                return function(item, context)
            except InvalidValue as misfit:
                self._by_message[label, str(misfit)].update(elements(item, context))
                raise
            finally:
                # The innermost step returns first, and knows the place best.
                for problem in problems[known:]:
                    self._by_message.setdefault(
                        (problem.rule, problem.message), elements(item, context)
                    )

        return noting

    def origins(self, run: Extraction, model: Model, view: PageView) -> list[dict[str, Any]]:
        """For each problem of `problems_view`, in the same order."""
        origins = []
        for problem, shown in zip(run.problems, problems_view(run, model), strict=True):
            by_raw = problem.raw and self._by_raw.get((problem.rule, problem.raw))
            elements = by_raw or self._by_message.get((problem.rule, problem.message), {})
            origins.append(view.origin(list(elements), shown["line"], problem.raw))
        return origins
