"""The studio's table of pages by rules, which shows what each rule gives on each page."""

from html2rdf.authoring.explain import Trace
from html2rdf.engine.model import Action, Model, first_position, with_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.errors import printable, quoted
from html2rdf.studio.page_view import JsonObject

_COUNTED = (Writes.VALUES, Writes.RESOURCE, Writes.LINKS, Writes.EMBEDDED)


def columns_view(model: Model) -> list[JsonObject]:
    """Return the title and line of each rule, as the columns of the table of pages by rules."""
    return [_column(actions) for actions in _actions_by_rule(model)]


def tally_view(trace: Trace) -> list[JsonObject]:
    """Return one page's row in the table of pages by rules: a cell for each rule."""
    return [_cell(actions, trace) for actions in _actions_by_rule(trace.model)]


def _column(actions: tuple[Action, ...]) -> JsonObject:
    """Return the title and the first line of the rule that consists of `actions`."""
    writer = actions[-1]
    if not writer.rule:
        return {"title": writer.summary, "line": writer.position.own_line}
    line = first_position(action for action in actions if action.rule == writer.rule).own_line
    return {"title": writer.rule[-1], "line": line}


def _cell(actions: tuple[Action, ...], trace: Trace) -> JsonObject:
    """Return the count, sample values and problems that one rule's actions gave on a page."""
    activities = {action: trace.activities[action] for action in with_steps(actions)}
    problems = [problem for activity in activities.values() for problem in activity.problems]
    first_problem = ""
    if problems:
        raw = f"{quoted(problems[0].raw)} " if problems[0].raw else ""
        first_problem = printable(raw + problems[0].message)
    conditions = [activities[action] for action in actions if action.operation.flow is Flow.FILTER]
    was_called = any(activity.calls for activity in activities.values())
    written = activities[actions[-1]]
    return {
        "count": written.given,
        "samples": list(written.samples),
        "isReached": was_called and all(condition.given for condition in conditions),
        "problems": len(problems),
        "firstProblem": first_problem,
    }


def _actions_by_rule(model: Model) -> list[tuple[Action, ...]]:
    """Split a model's actions into groups, each ending with an action that writes output."""
    groups, group = [], []
    for action in model.actions:
        if action.operation.writes is not Writes.CLASS:
            group.append(action)
        if action.operation.writes in _COUNTED:
            groups.append(tuple(group))
            group = []
    return groups
