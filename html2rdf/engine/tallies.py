"""Match counts by rule, for warnings, reports and drift."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from html2rdf.engine.model import Action
from html2rdf.engine.operation import Flow, Writes
from html2rdf.report import Matches


@dataclass
class Tally:
    """How often a line of actions found something, and how often it did not."""

    actions: Sequence[Action]
    hits: int = 0
    misses: int = 0

    @cached_property
    def search(self) -> Action:
        return next(action for action in self.actions if action.operation.searches)

    @property
    def is_condition(self) -> bool:
        return self.search.operation.flow is Flow.FILTER

    @property
    def may_miss(self) -> bool:
        """The last page of a listing has no link to follow, and a condition may never hold."""
        return self.is_condition or self.actions[-1].operation.writes is Writes.LINKS

    @cached_property
    def name(self) -> str:
        """It holds no line number and no selector, so it survives the fixing of either."""
        search = self.search
        if not search.rule:
            return f"{search.name} -> {search.output}"
        return " / ".join(search.rule) + " (when)" * self.is_condition

    @cached_property
    def label(self) -> str:
        search = self.search
        data = search.options.get("data")
        if self.is_condition:
            data = f"when {', '.join(search.options.values())}"
        elif not search.rule:
            return f"{search.position}: {search.summary}"
        name = search.rule[-1] if search.rule else "the page"
        return f"{search.position}: {name}" + (f" ({data})" if data else "")


def take_matches(tallies: Iterable[Tally]) -> dict[str, Matches]:
    """The counts since they were last taken."""
    matches: dict[str, Matches] = {}
    for tally in tallies:
        name, number = tally.name, 1
        while name in matches:
            number += 1
            name = f"{tally.name} #{number}"
        matches[name] = Matches(tally.label, tally.hits, tally.misses)
        tally.hits = tally.misses = 0
    return matches
