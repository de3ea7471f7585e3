"""The problems of a run as the studio shows them: all of them, with their lines and elements."""

from collections import defaultdict
from typing import Any

from html2rdf.dom import Node
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.errors import InvalidValue, printable, quoted
from html2rdf.report import Observation, Report
from html2rdf.runner.checks.observations import judge_observations
from html2rdf.studio.page_view import JsonObject, PageView


def problems_view(run: Extraction, model: Model) -> list[JsonObject]:
    """Return each problem of a run on one page, with its rule's line, raw text and message."""
    lines = _line_by_label(model)
    return [
        {
            "line": lines.get(problem.rule or "", 0),
            "raw": None if problem.raw is None else f"{quoted(problem.raw)} ",
            "pageText": problem.raw if "did you mean" in problem.message else None,
            "message": printable(problem.message),
        }
        for problem in run.problems
    ]


def verdict_view(observations: list[Observation], model: Model) -> list[JsonObject]:
    """Return the problems and warnings that only all pages together show, such as mixed units."""
    report, lines = Report(), _line_by_label(model)
    report.add_observations(observations)
    judge_observations(report)
    problems = [
        {
            "kind": "problem",
            "line": lines.get(problem.rule or "", 0),
            "message": printable(problem.message),
        }
        for problem in report.problems
    ]
    return problems + [{"kind": "warning", "line": 0, "message": text} for text in report.warnings]


def _line_by_label(model: Model) -> dict[str, int]:
    return {action.label: action.position.own_line for action in with_steps(model.actions)}


class ProblemTracer:
    """An engine tracer that records the elements at which problems arise.

    The run itself reports a problem only once, however many elements have it.
    """

    def __init__(self) -> None:
        self._by_raw: dict[tuple[str | None, str], dict[Node, None]] = defaultdict(dict)
        self._by_message: dict[tuple[str | None, str], dict[Node, None]] = defaultdict(dict)

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        label = action.label

        def elements(item: Item, context: Context) -> dict[Node, None]:
            """Return the elements of an item's values, or those of the resource if it is empty."""
            members = item or context.made_from
            # A member is an element, or a tuple of a value, its element and its raw text.
            found = (member[1] if type(member) is tuple else member for member in members)
            return dict.fromkeys(map(context.tree.element_in_page, found))

        def record_places(item: Item, context: Context) -> Any:
            problems = context.run.problems
            count_before = len(problems)
            if kind is not Kind.ELEMENTS:
                for member in item:
                    raw_text = member[2]
                    self._by_raw[label, raw_text].update(elements([member], context))
            try:
                return function(item, context)
            except InvalidValue as error:
                self._by_message[label, str(error)].update(elements(item, context))
                raise
            finally:
                # The innermost step returns first, and knows the place best.
                for problem in problems[count_before:]:
                    self._by_message.setdefault(
                        (problem.rule, problem.message), elements(item, context)
                    )

        return record_places

    def origins(self, run: Extraction, model: Model, view: PageView) -> list[JsonObject]:
        """Return the elements and the rule's line for each problem of a run, in the run's order."""
        origins = []
        for problem, shown in zip(run.problems, problems_view(run, model), strict=True):
            by_raw = problem.raw and self._by_raw.get((problem.rule, problem.raw))
            elements = by_raw or self._by_message.get((problem.rule, problem.message), {})
            origins.append(view.origin(list(elements), shown["line"], problem.raw))
        return origins
