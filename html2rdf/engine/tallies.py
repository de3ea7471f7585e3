"""Match counts by rule, for warnings, reports and drift."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from html2rdf.engine.graphs import reachable
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.wiring import Wiring

_DATA = (Writes.VALUES, Writes.RESOURCE, Writes.EMBEDDED)
_EMBEDDED = "(embedded) "


def is_embedded(rule_name: str) -> bool:
    return rule_name.startswith(_EMBEDDED)


@dataclass(eq=False, repr=False)
class Tally:
    """A line of actions for which each page counts the hits, the misses and the values.

    The values may also be resources or embedded triples.
    """

    actions: Sequence[Action]
    place: int
    """Where those three stand in a page's counts."""

    def counts_in(self, counts: Sequence[int]) -> Sequence[int]:
        return counts[self.place : self.place + 3]

    @cached_property
    def search(self) -> Action:
        return next((one for one in self.actions if one.operation.searches), self.actions[0])

    @property
    def is_condition(self) -> bool:
        return self.search.operation.flow is Flow.FILTER

    @property
    def may_miss(self) -> bool:
        """A last page has no link to follow, and a condition or embedded data may be absent."""
        writes = self.actions[-1].operation.writes
        return self.is_condition or writes in (Writes.LINKS, Writes.EMBEDDED)

    def finds_data(self, wiring: Wiring) -> bool:
        """Whether what it counts is from the page's content, and goes on to be written."""
        is_constant = self.search.values_of(Shape.TEMPLATE) and not self.search.reads_variables
        onward = reachable(self.actions, wiring.after)
        is_written = any(action.operation.writes in _DATA for action in onward)
        return is_written and not self.is_condition and not is_constant

    @cached_property
    def name(self) -> str:
        """It holds no line number and no selector, so it survives the fixing of either."""
        search = self.search
        if search.operation.writes is Writes.EMBEDDED:
            return f"{_EMBEDDED}{search.options['data']}"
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


def labels_of(tallies: Iterable[Tally]) -> dict[str, str]:
    """The label of each rule, by a name that no other has."""
    labels: dict[str, str] = {}
    for tally in tallies:
        name, number = tally.name, 1
        while name in labels:
            number += 1
            name = f"{tally.name} #{number}"
        labels[name] = tally.label
    return labels
