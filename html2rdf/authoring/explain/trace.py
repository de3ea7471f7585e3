"""Recording how many inputs and results each action of a pipeline has during a run."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from html2rdf.authoring.explain.clues import Clues, Miss
from html2rdf.authoring.explain.reasons import miss_reasons
from html2rdf.authoring.explain.wording import describe_result, describe_term
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue, Problem
from html2rdf.formats.prefixes import Prefixes
from html2rdf.operations.checks import describe_item

MAX_SAMPLES = 3
"""The number of an action's results that `explain` shows as examples."""
_MAX_CALLS_SAMPLED = 20
_MAX_MISSES_STUDIED = 30
_NEVER_SAMPLED = (Writes.CLASS, Writes.EMBEDDED, Writes.KEYS, Writes.GRAPH)


@dataclass
class Activity:
    """The counts, sample results and problems of one action, summed over all pages of a run."""

    calls: int = 0
    """The number of times that the action ran."""
    taken: int = 0
    """The number of elements or values that the action got as input."""
    given: int = 0
    """The number of elements, values or triples that the action produced."""
    samples: dict[str, None] = field(default_factory=dict)
    """The action's first distinct results, formatted for display. The dict is an ordered set."""
    misses: int = 0
    """The number of calls that produced nothing, and reported no problem."""
    first_miss: str = ""
    """A short description of the record in which the action first produced nothing."""
    problems: list[Problem] = field(default_factory=list)
    pages: int = 0
    """The number of pages on which the action ran."""
    blank_pages: int = 0
    """The number of pages on which the action got input but produced nothing at all."""
    first_blank_page: str = ""
    """The name of the first page on which the action produced nothing at all."""
    reasons: list[str] = field(default_factory=list)
    """Messages that say why the action produced nothing, on the first page where it did so."""


@dataclass
class _PageActivity:
    """The results of one action on the page that is being run."""

    kind: Kind
    """The kind of input that the action gets, such as elements or texts."""
    given: int = 0
    """The number of results that the action has produced on this page."""
    missed_calls: list[tuple[Item, Context]] = field(default_factory=list)
    """The input item and the context of each of the first calls that produced nothing."""


class Trace:
    """A record of what each action of a pipeline did. Pass it to `Program` as the `tracer`.

    Call `end_page` after each page, so that the trace does not keep the page's tree in memory.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.activities: dict[Action, Activity] = defaultdict(Activity)
        self._wiring = Wiring(model)
        self._prefixes = Prefixes(vocabulary_of(model).prefixes)
        self._page_activities: dict[Action, _PageActivity] = {}
        self._recorded_problems: set[Problem] = set()

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        """Wrap the function that runs an action, so that each call is recorded in this trace."""
        activity, page_activities = self.activities[action], self._page_activities
        # An action that enters a resource returns one new context, not a list of results.
        enters_resource = action.operation.flow is Flow.ENTER
        adds_triples = action.operation.writes is Writes.EMBEDDED

        # This runs for every item of every action, so it is kept as one function.
        def traced(item: Item, context: Context) -> Any:
            page = page_activities.get(action)
            if page is None:
                page = page_activities[action] = _PageActivity(kind)
            problems = context.run.problems
            problems_before = len(problems)
            triples_before = context.size() if adds_triples else 0
            activity.calls += 1
            activity.taken += 1 if enters_resource else len(item)
            try:
                result = function(item, context)
            except InvalidValue as error:
                problem = Problem(context.run.page.label, str(error), action.label)
                self._record_problems(activity, [problem])
                raise
            if len(problems) > problems_before:
                self._record_problems(activity, problems[problems_before:])
            if adds_triples:
                count = context.size() - triples_before
            elif enters_resource:
                count = 1 if result else 0
            else:
                count = len(result)
            if count:
                activity.given += count
                page.given += count
                hits = activity.calls - activity.misses
                if len(activity.samples) < MAX_SAMPLES and hits <= _MAX_CALLS_SAMPLED:
                    activity.samples |= dict.fromkeys(self._samples(action, kind, result))
            elif len(problems) == problems_before:
                activity.misses += 1
                if activity.misses == 1 and context.made_from:
                    activity.first_miss = describe_item(context.made_from)
                if item and len(page.missed_calls) < _MAX_MISSES_STUDIED:
                    page.missed_calls.append((item, context))
            return result

        return traced

    def end_page(self, clues: Clues) -> None:
        """Finish the trace of one page, and work out why any action found nothing on that page.

        Call this also after resuming a page that waited for other pages, since more actions ran.
        """
        for action, page in self._page_activities.items():
            activity = self.activities[action]
            activity.pages += 1
            if page.given or not page.missed_calls:
                continue
            activity.blank_pages += 1
            if activity.blank_pages == 1:
                miss = Miss(action, page.kind, page.missed_calls, self.model.settings, clues)
                activity.first_blank_page = miss.context.run.page.label
                activity.reasons = [] if activity.problems else miss_reasons(miss)
        self._page_activities.clear()
        self._recorded_problems.clear()

    def _record_problems(self, activity: Activity, problems: list[Problem]) -> None:
        """Add problems to an action's record, except those that another action already has.

        Thus a problem belongs to the innermost of nested steps, which is the first to return.
        """
        activity.problems += [
            problem for problem in problems if problem not in self._recorded_problems
        ]
        self._recorded_problems.update(problems)

    def _samples(self, action: Action, kind: Kind, result: Any) -> list[str]:
        """Return the first few results of one call of an action, formatted for display."""
        operation = action.operation
        if action.has_identity:
            return [describe_term(result.subject, self._prefixes)]
        if operation.flow in (Flow.ENTER, Flow.FILTER) or operation.writes in _NEVER_SAMPLED:
            return []
        result_kind = self._wiring.gives(action, kind) or kind
        return [
            describe_result(member, result_kind, self._prefixes) for member in result[:MAX_SAMPLES]
        ]
