"""Counting how often each rule matches, for warnings, reports and the detection of drift."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.settings import Settings
from html2rdf.engine.wiring import Wiring
from html2rdf.reachability import reachable

COUNTS_PER_COUNTER = 3
"""The number of entries that each counter has in a page's counts: hits, misses and values."""

_DATA = (Writes.VALUES, Writes.RESOURCE, Writes.EMBEDDED)
_EMBEDDED = "(embedded) "


def is_embedded(rule_name: str) -> bool:
    """Return whether a rule name in a report stands for embedded data, such as JSON-LD."""
    return rule_name.startswith(_EMBEDDED)


@dataclass(eq=False, repr=False)
class MatchCounter:
    """A chain of actions, usually one rule, whose hits, misses and values are counted on each page.

    The numbers themselves are in each page's `Extraction.counts`. The counted values may also be
    resources or embedded triples.
    """

    actions: Sequence[Action]
    offset: int
    """The index in a page's list of counts at which this counter's three numbers start."""

    def counts_in(self, counts: Sequence[int]) -> Sequence[int]:
        """Return this counter's hits, misses and values from a page's list of counts."""
        return counts[self.offset : self.offset + COUNTS_PER_COUNTER]

    @cached_property
    def search(self) -> Action:
        """The first of the counted actions that searches the page, or else the first action."""
        return next(
            (action for action in self.actions if action.operation.searches), self.actions[0]
        )

    @property
    def is_condition(self) -> bool:
        """Whether the counted actions are a condition: `when`, `where` or `unless`."""
        return self.search.operation.flow is Flow.FILTER

    @property
    def may_miss(self) -> bool:
        """Whether it is normal for the counted rule to find nothing.

        That is so for links to follow (a last page has none), for conditions and for embedded data.
        """
        writes = self.actions[-1].operation.writes
        return self.is_condition or writes in (Writes.LINKS, Writes.EMBEDDED)

    def finds_data(self, wiring: Wiring) -> bool:
        """Return whether the counted rule finds page content that is then written as output."""
        is_constant = self.search.values_of(Shape.TEMPLATE) and not self.search.reads_variables
        onward = reachable(self.actions, wiring.after)
        is_written = any(action.operation.writes in _DATA for action in onward)
        return is_written and not self.is_condition and not is_constant

    @cached_property
    def name(self) -> str:
        """The name of the counted rule in reports, such as `schema:offers / schema:price`.

        The name has no line number and no selector, so it stays the same when either is edited.
        """
        search = self.search
        if search.operation.writes is Writes.EMBEDDED:
            return f"{_EMBEDDED}{search.options['data']}"
        if not search.rule:
            return f"{search.name} -> {search.output}"
        if search.tests_values:
            return f"{' / '.join(search.rule[:-1])} ({search.rule[-1]})".lstrip()
        path = " / ".join(search.rule)
        return f"{path} (when)" if self.is_condition else path

    @cached_property
    def label(self) -> str:
        """The counted rule as messages describe it: `shop.yaml:18: schema:price (.price)`."""
        search = self.search
        data = search.options.get("data")
        if search.rule and search.tests_values:
            *outer, key = search.rule
            return f"{search.position}: {outer[-1] if outer else 'the page'} (after `{key}`)"
        if self.is_condition and not search.tests_values:
            data = f"when {', '.join(search.options.values())}"
        elif not search.rule:
            return f"{search.position}: {search.summary}"
        name = search.rule[-1] if search.rule else "the page"
        return f"{search.position}: {name}" + (f" ({data})" if data else "")


def labels_of(counters: Iterable[MatchCounter]) -> dict[str, str]:
    """Return the label of each counter, by name. A repeated name gets a number, such as ` #2`."""
    labels: dict[str, str] = {}
    for counter in counters:
        name, number = counter.name, 1
        while name in labels:
            number += 1
            name = f"{counter.name} #{number}"
        labels[name] = counter.label
    return labels


def searches_before_lookups(
    counters: Sequence[MatchCounter], wiring: Wiring, settings: Settings
) -> dict[str, str]:
    """Return the two names of each rule that is counted twice, such as `{"p #2": "p"}`.

    A `known_as` lookup runs in a second pass, so it is counted apart from its rule's search of the
    page. Each key is the name of such a lookup, and its value is the name of that search.
    """
    names = dict(zip(counters, labels_of(counters), strict=True))
    pairs = {}
    for lookup in (counter for counter in counters if counter.search.waits(settings)):
        searches = [
            counter
            for counter in counters
            if counter is not lookup
            and counter.name == lookup.name
            and lookup.search in reachable(counter.actions, wiring.after)
        ]
        if len(searches) == 1:
            pairs[names[lookup]] = names[searches[0]]
    return pairs
