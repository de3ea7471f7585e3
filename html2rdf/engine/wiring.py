"""How actions connect, and what travels between them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from html2rdf.engine.definition import ACTION_TYPES, Flow, Kind
from html2rdf.engine.graphs import reachable
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps

_OWN_FIELDS = {"Class": "@type", "Identify": "@id", "Embedded": "@graph"}


class Wiring:
    def __init__(self, model: Model) -> None:
        self.settings = model.settings
        self.consumers: dict[str | None, list[Action]] = defaultdict(list)
        self.producers: dict[str | None, list[Action]] = defaultdict(list)
        for action in model.actions:
            self.consumers[action.name].append(action)
            if action.output:
                self.producers[action.output].append(action)

    def after(self, action: Action) -> list[Action]:
        return self.consumers[action.output]

    def gives(self, action: Action, kind: Kind) -> Kind | None:
        """What an action makes of a kind of item; None if it cannot take it, or is broken."""
        definition = ACTION_TYPES.get(action.type)
        if definition is None or kind not in definition.kinds_taken(action):
            return None
        if "alternatives" in action.options:
            kinds = {self.steps_give(steps, kind) for steps in nested_steps(action)}
            return kinds.pop() if len(kinds) == 1 else None
        gives = definition.gives
        return gives(action, self.settings) if callable(gives) else gives or kind

    def steps_give(self, steps: Sequence[Action], kind: Kind | None) -> Kind | None:
        for step in steps:
            kind = kind and self.gives(step, kind)
        return kind

    def arrivals(self) -> list[tuple[Action, Kind]]:
        """Each action, with each kind of item that can reach it."""

        def onward(arrival: tuple[Action, Kind]) -> list[tuple[Action, Kind]]:
            kind = self.gives(*arrival)
            return [(action, kind) for action in self.after(arrival[0])] if kind else []

        return list(reachable([(a, Kind.ELEMENTS) for a in self.consumers[START]], onward))

    def downstream(self, action: Action, short_of: str) -> list[Action]:
        found = reachable(self.after(action), lambda a: [] if a.type == short_of else self.after(a))
        return with_steps(tuple(found))

    def fields(self, name: str | None) -> dict[str, bool]:
        """The fields of the record whose items go to a name, and whether each is a list."""
        ways = Counter[str]()
        for field, is_list in self._field_writers(name):
            ways[field] += 1 + is_list
        return {field: count > 1 for field, count in ways.items()}

    def interleaves(self, name: str | None) -> bool:
        """Whether two ways from a name write one field, whose order a batch would then change."""
        fields = [field for field, _ in self._field_writers(name)]
        return len(set(fields)) < len(fields)

    def _field_writers(self, name: str | None) -> Iterator[tuple[str, bool]]:
        for action, repeats, several in self._ways_from(name):
            if action.type == "Subject":
                yield action.options.get("data", self.settings.default_predicate), repeats
            elif action.type == "Output":
                yield action.options["data"], repeats or several
            elif action.type in _OWN_FIELDS:
                yield _OWN_FIELDS[action.type], repeats or action.type == "Embedded"

    def _ways_from(self, name: str | None) -> Iterator[tuple[Action, bool, bool]]:
        """Depth first: each action, whether it can run many times, and on several values."""
        pending = [(action, False, False) for action in reversed(self.consumers[name])]
        seen: set[tuple[Action, bool, bool]] = set()
        while pending:
            action, repeats, several = way = pending.pop()
            if way in seen:
                pending += [] if repeats else [(action, True, several)]
                continue
            seen.add(way)
            yield way
            if action.type == "Subject":
                continue
            several = _several_after(action, several)
            if ACTION_TYPES[action.type].flow is Flow.SPREAD:
                repeats, several = repeats or several, False
            pending += [(after, repeats, several) for after in reversed(self.after(action))]


def _several_after(action: Action, several: bool) -> bool:
    if "alternatives" in action.options:
        return any(_several_after_steps(steps, several) for steps in nested_steps(action))
    stated = ACTION_TYPES[action.type].several
    stated = stated(action) if callable(stated) else stated
    return several if stated is None else stated


def _several_after_steps(steps: Sequence[Action], several: bool) -> bool:
    for step in steps:
        several = _several_after(step, several)
    return several
