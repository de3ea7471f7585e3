"""Turning the trace of a run into the rows of a tree that follows the pipeline as it was written.

The engine runs only actions. Actions that came from one rule are grouped under that rule again.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.authoring.explain.trace import MAX_SAMPLES, Activity, Trace
from html2rdf.authoring.explain.wording import action_title, rule_step_title, shorten
from html2rdf.engine.model import START, Action, first_position, nested_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Position, Problem, printable, quoted

_MAX_PROBLEMS_SHOWN = 3
_RULE_OUTPUTS = (Writes.RESOURCE, Writes.VALUES, Writes.LINKS)


@dataclass
class OutlineRow:
    """One row of the tree that `explain` shows: a rule or a step, with its counts and values."""

    depth: int
    """The row's level in the tree. The top level is 0."""
    line: int
    """The line number of the rule or step in the pipeline file, or 0 if it is in another file."""
    title: str
    is_rule: bool = False
    """Whether the row stands for a whole rule. The rule's steps follow as deeper rows."""
    taken: int | None = None
    """The number of inputs that the step got, or None for a row that is only a caption."""
    given: int | None = None
    """The number of results that the step produced, or None for a row that is only a caption."""
    samples: list[str] = field(default_factory=list)
    """The step's first few results, formatted for display."""
    notes: list[str] = field(default_factory=list)
    """Messages that say where and why the step found nothing."""
    problems: list[str] = field(default_factory=list)
    """Messages about the values that the step rejected."""


class _Visit(NamedTuple):
    """An action that still needs a row in the outline, with the depth of that row."""

    action: Action
    depth: int


def outline_rows(trace: Trace, *, show_pages: bool = False) -> list[OutlineRow]:
    """Return a row for each rule and step of a traced pipeline, in the order of a printed tree.

    With `show_pages`, notes and problems say which page they are about.
    """
    return _OutlineBuilder(trace, show_pages).build()


class _OutlineBuilder:
    """Walks through the actions of a traced pipeline, and collects a row for each rule and step."""

    def __init__(self, trace: Trace, show_pages: bool) -> None:
        self.activities = trace.activities
        self.wiring = Wiring(trace.model)
        self.show_pages = show_pages
        self.rows: list[OutlineRow] = []

    def build(self) -> list[OutlineRow]:
        """Return the outline's rows, depth first.

        If several paths lead to an action, as in a recursive template, it is shown only once.
        """
        visited_outputs = {START}
        pending = [_Visit(action, 0) for action in reversed(self.wiring.consumers[START])]
        while pending:
            action, depth = pending.pop()
            last = action
            if not action.is_generated:
                self._add_step(action, depth, action_title(action))
                depth += 1
            elif _enters_template(action):
                pass  # The user wrote no such step, so it gets no row and no level.
            elif not action.rule:
                self._add_step(action, depth, _top_level_title(action))
                depth += 1
            elif _is_page_setting(action):
                self._add_step(action, depth, rule_step_title(action))
            else:
                last = self._add_rule(action, depth)
                depth += 1
            following = self.wiring.after(last)
            if last.output in visited_outputs and following:
                line = following[0].position.own_line
                name = following[0].rule[0] if following[0].rule else last.output
                self.rows.append(OutlineRow(depth, line, f"↻ on to {shorten(name)}, as above"))
            elif last.output:
                visited_outputs.add(last.output)
                pending += [_Visit(next_action, depth) for next_action in reversed(following)]
        return self.rows

    def _add_rule(self, first: Action, depth: int) -> Action:
        """Add rows for the rule that starts with an action, and return the rule's last action."""
        actions = self._rule_actions(first)
        writer = next((a for a in actions if a.operation.writes in _RULE_OUTPUTS), actions[-1])
        position = first_position(actions) if writer.has_identity else writer.position
        self.rows.append(
            OutlineRow(
                depth,
                position.own_line,
                _with_file(shorten(writer.rule[-1]), position),
                is_rule=True,
                taken=self.activities[first].calls,
                given=self.activities[writer].given,
                samples=_samples(self.activities[writer]),
            )
        )
        select_key = _select_key(actions)
        for action in actions:
            if self._is_worth_a_row(action, writer):
                key = select_key if action.operation.rule_key == "select" else ""
                self._add_step(action, depth + 1, rule_step_title(action, key))
            else:
                self.rows[-1].problems += self._problem_messages(self.activities[action])
        return actions[-1]

    def _is_worth_a_row(self, action: Action, writer: Action) -> bool:
        """Return whether one of a rule's actions tells the user more than the rule's row does.

        `writer` is the action that writes the rule's output.
        """
        operation, activity = action.operation, self.activities[action]
        if action is writer and not writer.has_identity:
            return False
        if operation.searches:
            return True
        if operation.flow is Flow.SPREAD:
            return False
        # A title in brackets marks a step that the user did not write, such as "(data rows)".
        is_implicit = operation.title.startswith("(")
        return not is_implicit or activity.given != activity.taken

    def _rule_actions(self, first: Action) -> list[Action]:
        """Return the actions that one rule was compiled to, given the first of those actions."""
        actions = [first]
        while len(following := self.wiring.after(actions[-1])) == 1:
            [action] = following
            has_other_inputs = len(self.wiring.producers[action.name]) > 1
            if (
                _rule_path(action) != _rule_path(first)
                or has_other_inputs
                or _enters_template(action)
            ):
                break
            actions.append(action)
        return actions

    def _add_step(self, action: Action, depth: int, title: str) -> None:
        """Add a row for one action, and deeper rows for any steps that are nested in the action."""
        activity = self.activities[action]
        self.rows.append(
            OutlineRow(
                depth,
                action.position.own_line,
                _with_file(title, action.position),
                taken=activity.taken,
                given=activity.given,
                samples=_samples(activity),
                notes=self._notes(activity),
                problems=self._problem_messages(activity),
            )
        )
        for number, steps in enumerate(nested_steps(action), 1):
            step_depth = depth + 1
            if "alternatives" in action.options:
                line = steps[0].position.own_line
                self.rows.append(OutlineRow(step_depth, line, f"alternative {number}"))
                step_depth += 1
            for step in steps:
                step_title = rule_step_title(step) if step.is_generated else action_title(step)
                self._add_step(step, step_depth, step_title)

    def _notes(self, activity: Activity) -> list[str]:
        """Return messages that say how often an action found nothing, and why."""
        if activity.blank_pages and self.show_pages:
            page = printable(activity.first_blank_page)
            pages = f"{activity.blank_pages:,} of {activity.pages:,} pages"
            return [f"nothing on {pages}, such as {page}", *activity.reasons]
        if activity.blank_pages or not activity.misses or activity.problems:
            return activity.reasons
        example = f", such as in {activity.first_miss}" if activity.first_miss else ""
        return [f"nothing for {activity.misses:,} of {activity.calls:,}{example}"]

    def _problem_messages(self, activity: Activity) -> list[str]:
        """Return messages for an action's first few problems, and a count of the other problems."""
        messages = [self._format(problem) for problem in activity.problems[:_MAX_PROBLEMS_SHOWN]]
        if hidden := len(activity.problems) - len(messages):
            messages.append(f"and {hidden:,} more")
        return messages

    def _format(self, problem: Problem) -> str:
        """Return a problem as one line: its page if pages are shown, its value, and its message."""
        page = f"{problem.page}: " if self.show_pages else ""
        raw = "" if problem.raw is None else f"{quoted(problem.raw)} "
        return printable(f"{page}{raw}{problem.message}")


def _with_file(title: str, position: Position) -> str:
    """Add the file and line to the title of a rule or step that comes from an included file."""
    return f"{title} ({printable(str(position))})" if position.is_included else title


def _samples(activity: Activity) -> list[str]:
    """Return the first few distinct results of an action, formatted for display."""
    return list(activity.samples)[:MAX_SAMPLES]


def _select_key(actions: list[Action]) -> str:
    """Return the key that held a rule's selector: `rows`, `each`, or an empty text for `select`."""
    if any(action.operation.provides for action in actions):
        return "rows"
    if any(action.operation.flow is Flow.SPREAD for action in actions):
        return "each"
    return ""


def _rule_path(action: Action) -> tuple[str, ...]:
    """Return the predicates that lead to the rule that an action belongs to.

    The action of a `let` variable or of `known_as` belongs to the rule around it.
    """
    is_part_of_outer_rule = "steps" in action.options and not action.has_identity
    return action.rule[:-1] if is_part_of_outer_rule else action.rule


def _top_level_title(action: Action) -> str:
    """Return the title of a step of a top-level key that is no rule, such as `root_class`."""
    if action.operation.writes is Writes.VALUES:
        return str(action.options["data"])
    key = action.rule_key if "data" in action.options else None
    return rule_step_title(action, key or "")


def _is_page_setting(action: Action) -> bool:
    """Return whether an action comes from a top-level key of the pipeline, such as `let`."""
    return action.operation.writes is Writes.IDENTITY or not _rule_path(action)


def _enters_template(action: Action) -> bool:
    """Return whether an action only passes its input on to a template, for the key `use`."""
    return action.operation.flow is Flow.FILTER and not action.options and bool(action.rule)
