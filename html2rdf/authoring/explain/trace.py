"""A tracer that counts what goes in and out of each action."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from html2rdf.authoring.explain.clues import Clues, Miss
from html2rdf.authoring.explain.reasons import reasons
from html2rdf.authoring.explain.wording import member_text, term_text
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue, Problem
from html2rdf.formats.prefixes import Prefixes
from html2rdf.operations.checks import glimpse

SAMPLES = 3
_ITEMS_SAMPLED = 20
_MISSES_STUDIED = 30
_UNSAMPLED = (Writes.CLASS, Writes.EMBEDDED, Writes.KEYS, Writes.GRAPH)


@dataclass
class Activity:
    """What one action did, over all pages."""

    calls: int = 0
    taken: int = 0
    given: int = 0
    samples: dict[str, None] = field(default_factory=dict)
    misses: int = 0
    """The calls that gave nothing, with no problem to say why."""
    first_miss: str = ""
    problems: list[Problem] = field(default_factory=list)
    pages: int = 0
    blank_pages: int = 0
    """The pages on which every call gave nothing."""
    first_blank_page: str = ""
    reasons: list[str] = field(default_factory=list)
    """Why it gave nothing on that page."""


@dataclass
class _OnPage:
    kind: Kind
    given: int = 0
    missed: list[tuple[Item, Context]] = field(default_factory=list)


class Trace:
    """Call `end_page` after each page, so that no tree is held beyond its turn."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.activities: dict[Action, Activity] = defaultdict(Activity)
        self._wiring = Wiring(model)
        self._prefixes = Prefixes(vocabulary_of(model).prefixes)
        self._on_page: dict[Action, _OnPage] = {}
        self._claimed: set[Problem] = set()

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        activity, on_page = self.activities[action], self._on_page
        enters = action.operation.flow is Flow.ENTER
        adds_triples = action.operation.writes is Writes.EMBEDDED

        def traced(item: Item, context: Context) -> Any:
            page = on_page.get(action) or on_page.setdefault(action, _OnPage(kind))
            problems = context.run.problems
            known = len(problems)
            size = context.size() if adds_triples else 0
            activity.calls += 1
            activity.taken += 1 if enters else len(item)
            try:
                result = function(item, context)
            except InvalidValue as misfit:
                self._claim(activity, [Problem(context.run.page.label, str(misfit), action.label)])
                raise
            if len(problems) > known:
                self._claim(activity, problems[known:])
            given = int(bool(result)) if enters else len(result)
            if given := context.size() - size if adds_triples else given:
                activity.given += given
                page.given += given
                hits = activity.calls - activity.misses
                if len(activity.samples) < SAMPLES and hits <= _ITEMS_SAMPLED:
                    activity.samples |= dict.fromkeys(self._samples(action, kind, result))
            elif len(problems) == known:
                activity.misses += 1
                if activity.misses == 1 and context.made_from:
                    activity.first_miss = glimpse(context.made_from)
                if item and len(page.missed) < _MISSES_STUDIED:
                    page.missed.append((item, context))
            return result

        return traced

    def end_page(self, clues: Clues) -> None:
        """Also after a page is resumed. The actions that waited then have their turn."""
        for action, page in self._on_page.items():
            activity = self.activities[action]
            activity.pages += 1
            if page.given or not page.missed:
                continue
            activity.blank_pages += 1
            if activity.blank_pages == 1:
                miss = Miss(action, page.kind, page.missed, self.model.settings, clues)
                activity.first_blank_page = miss.context.run.page.label
                activity.reasons = [] if activity.problems else reasons(miss)
        self._on_page.clear()
        self._claimed.clear()

    def _claim(self, activity: Activity, problems: list[Problem]) -> None:
        """A problem belongs to the innermost step, which is the first to return."""
        activity.problems += [problem for problem in problems if problem not in self._claimed]
        self._claimed.update(problems)

    def _samples(self, action: Action, kind: Kind, result: Any) -> list[str]:
        operation = action.operation
        if action.has_identity:
            return [term_text(result.subject, self._prefixes)]
        if operation.flow in (Flow.ENTER, Flow.FILTER) or operation.writes in _UNSAMPLED:
            return []
        gives = self._wiring.gives(action, kind) or kind
        return [member_text(member, gives, self._prefixes) for member in result[:SAMPLES]]
