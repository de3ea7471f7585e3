"""One row of the table of pages by rules."""

from typing import Any

from html2rdf.authoring.explain import Trace
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.errors import printable, quoted

_COUNTED = (Writes.VALUES, Writes.RESOURCE, Writes.LINKS, Writes.EMBEDDED)


def columns_view(model: Model) -> list[dict[str, Any]]:
    return [
        {
            "title": last.rule[-1] if last.rule else last.summary,
            "line": min(a.position.line for a in (*before, last) if a.rule == last.rule)
            if last.rule
            else last.position.line,
        }
        for *before, last in _rules(model)
    ]


def tally_view(trace: Trace) -> list[dict[str, Any]]:
    """A cell for each of `columns_view`."""
    cells = []
    for actions in _rules(trace.model):
        activities = {action: trace.activities[action] for action in with_steps(actions)}
        problems = [problem for each in activities.values() for problem in each.problems]
        raw = f"{quoted(problems[0].raw)} " if problems and problems[0].raw else ""
        conditions = [activities[a] for a in actions if a.operation.flow is Flow.FILTER]
        cells.append(
            {
                "count": activities[actions[-1]].given,
                "samples": list(activities[actions[-1]].samples),
                "isReached": any(each.calls for each in activities.values())
                and all(condition.given for condition in conditions),
                "problems": len(problems),
                "firstProblem": printable(raw + problems[0].message) if problems else "",
            }
        )
    return cells


def _rules(model: Model) -> list[tuple[Action, ...]]:
    """Each action that writes, after the actions that lead up to it."""
    rules, line = [], []
    for action in model.actions:
        if action.operation.writes is not Writes.CLASS:
            line.append(action)
        if action.operation.writes in _COUNTED:
            rules.append(tuple(line))
            line = []
    return rules
