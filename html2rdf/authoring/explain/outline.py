"""A traced pipeline as rows of a tree, in the terms that it was written in."""

from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.authoring.explain.trace import SAMPLES, Activity, Trace
from html2rdf.authoring.explain.wording import action_title, clipped, rule_step_title
from html2rdf.engine.model import START, Action, nested_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Problem, printable, quoted

_PROBLEMS_SHOWN = 3
_MAKES = (Writes.RESOURCE, Writes.VALUES, Writes.LINKS)


@dataclass
class Row:
    depth: int
    line: int
    title: str
    is_rule: bool = False
    taken: int | None = None
    """None for a row that stands for no step."""
    given: int | None = None
    samples: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _Visit(NamedTuple):
    action: Action
    depth: int


def outline(trace: Trace, *, names_pages: bool = False) -> list[Row]:
    """`names_pages` makes notes and problems say which page they are about."""
    return _Outliner(trace, names_pages).walk()


class _Outliner:
    def __init__(self, trace: Trace, names_pages: bool) -> None:
        self.activities = trace.activities
        self.wiring = Wiring(trace.model)
        self.names_pages = names_pages
        self.rows: list[Row] = []

    def walk(self) -> list[Row]:
        """Depth first, with each name drawn once, so that cycles and joins end."""
        drawn = {START}
        pending = [_Visit(action, 0) for action in reversed(self.wiring.consumers[START])]
        while pending:
            action, depth = pending.pop()
            last = self.add_rule(action, depth) if action.rule else self.add_action(action, depth)
            # Neither the bridge into a template nor the page's `let` and `iri` adds a level.
            depth += not (_is_bridge(action) or (action.rule and _is_the_pages_own(action)))
            following = self.wiring.after(last)
            if last.output in drawn and following:
                line = following[0].position.line
                name = following[0].rule[0] if following[0].rule else last.output
                self.rows.append(Row(depth, line, f"↻ on to {clipped(name)}, as above"))
            elif last.output:
                drawn.add(last.output)
                pending += [_Visit(after, depth) for after in reversed(following)]
        return self.rows

    def add_action(self, action: Action, depth: int) -> Action:
        self.add_step(action, depth, action_title(action))
        return action

    def add_rule(self, first: Action, depth: int) -> Action:
        """Draw the line of actions that one rule became. Gives the last."""
        if _is_bridge(first):
            return first
        if _is_the_pages_own(first):
            self.add_step(first, depth, rule_step_title(first))
            return first
        line = self.line_from(first)
        maker = next((a for a in line if a.operation.writes in _MAKES), line[-1])
        made = self.activities[maker]
        is_named = maker.has_identity
        start = min(a.position.line for a in line) if is_named else maker.position.line
        taken, title = self.activities[first].calls, clipped(maker.rule[-1])
        self.rows.append(Row(depth, start, title, True, taken, made.given, _samples(made)))
        spreads = any(action.operation.flow is Flow.SPREAD for action in line)
        finder_key = "rows" if any(a.operation.provides for a in line) else "each" * spreads
        for action in line:
            activity, operation = self.activities[action], action.operation
            only_spreads = operation.flow is Flow.SPREAD and not operation.searches
            is_silent = only_spreads or (action is maker and not is_named)
            is_unasked = not operation.searches and operation.title.startswith("(")
            if is_silent or (is_unasked and activity.given == activity.taken):
                self.rows[-1].problems += self.problems(activity)
                continue
            title = rule_step_title(action, finder_key * (operation.rule_key == "select"))
            self.add_step(action, depth + 1, title)
        return line[-1]

    def line_from(self, first: Action) -> list[Action]:
        """The actions of the rule that starts here."""
        line = [first]
        while len(after := self.wiring.after(line[-1])) == 1:
            following = after[0]
            is_joined = len(self.wiring.producers[following.name]) > 1
            if _owner(following) != _owner(first) or is_joined or _is_bridge(following):
                break
            line.append(following)
        return line

    def add_step(self, action: Action, depth: int, title: str) -> None:
        activity = self.activities[action]
        row = Row(depth, action.position.line, title, False, activity.taken, activity.given)
        row.samples, row.notes = _samples(activity), self.notes(activity)
        row.problems = self.problems(activity)
        self.rows.append(row)
        chains = nested_steps(action)
        for number, steps in enumerate(chains, 1):
            inner = depth + 1
            if "alternatives" in action.options:
                self.rows.append(Row(inner, steps[0].position.line, f"alternative {number}"))
                inner += 1
            for step in steps:
                self.add_step(step, inner, (rule_step_title if step.rule else action_title)(step))

    def notes(self, activity: Activity) -> list[str]:
        if activity.blank_pages and self.names_pages:
            page = printable(activity.first_blank_page)
            share = f"{activity.blank_pages:,} of {activity.pages:,} pages"
            return [f"nothing on {share}, such as {page}", *activity.reasons]
        if activity.blank_pages or not activity.misses or activity.problems:
            return activity.reasons
        example = f", such as in {activity.first_miss}" if activity.first_miss else ""
        return [f"nothing for {activity.misses:,} of {activity.calls:,}{example}"]

    def problems(self, activity: Activity) -> list[str]:
        shown = [self.problem(problem) for problem in activity.problems[:_PROBLEMS_SHOWN]]
        more = len(activity.problems) - len(shown)
        return shown + [f"and {more:,} more"] * (more > 0)

    def problem(self, problem: Problem) -> str:
        page = f"{problem.page}: " if self.names_pages else ""
        raw = "" if problem.raw is None else f"{quoted(problem.raw)} "
        return printable(f"{page}{raw}{problem.message}")


def _samples(activity: Activity) -> list[str]:
    return list(activity.samples)[:SAMPLES]


def _owner(action: Action) -> tuple[str, ...]:
    return (
        action.rule[:-1] if "steps" in action.options and not action.has_identity else action.rule
    )


def _is_the_pages_own(action: Action) -> bool:
    return action.operation.writes is Writes.IDENTITY or not _owner(action)


def _is_bridge(action: Action) -> bool:
    return action.operation.flow is Flow.FILTER and not action.options and bool(action.rule)
