"""How actions connect, and what travels between them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from html2rdf.engine.graphs import reachable
from html2rdf.engine.items import Kind
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps
from html2rdf.engine.naming import mark_of
from html2rdf.engine.operation import Flow, Writes
from html2rdf.terms import RDF


class Wiring:
    def __init__(self, model: Model) -> None:
        self.settings, self._actions = model.settings, model.actions
        self.consumers: dict[str | None, list[Action]] = defaultdict(list)
        self.producers: dict[str | None, list[Action]] = defaultdict(list)
        for action in model.actions:
            self.consumers[action.name].append(action)
            if action.output:
                self.producers[action.output].append(action)

    def after(self, action: Action) -> list[Action]:
        return self.consumers[action.output]

    def line_to(self, last: Action) -> list[Action]:
        """The actions that make a value for this one, from the item that its resource has."""
        line = [last]
        while len(before := self.producers[line[0].name]) == 1 and before[0] not in line:
            if before[0].operation.flow in (Flow.ENTER, Flow.SPREAD) or before[0].operation.writes:
                break
            line.insert(0, before[0])
        return line

    def gives(self, action: Action, kind: Kind) -> Kind | None:
        """What an action makes of a kind of item; None if it cannot take it, or is broken."""
        if action.is_broken or kind not in action.takes:
            return None
        if "alternatives" in action.options:
            kinds = {self.steps_give(steps, kind) for steps in nested_steps(action)}
            return kinds.pop() if len(kinds) == 1 else None
        gives = action.operation.gives
        return gives(action.options, self.settings) if callable(gives) else gives or kind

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

    def dependents(self, provider: Action) -> list[Action]:
        """The actions that need what this one provides, up to the next to provide the same."""
        what = provider.operation.provides
        found = reachable(
            self.after(provider), lambda a: [] if a.operation.provides == what else self.after(a)
        )
        return [a for a in with_steps(tuple(found)) if what in (a.operation.needs or ())]

    @cached_property
    def rivals(self) -> dict[Action, list[Action]]:
        """For each step of an alternative, the steps of all the alternatives."""
        choices = [a.options.get("alternatives", ()) for a in with_steps(self._actions)]
        groups = [[step for steps in choice for step in steps] for choice in choices]
        return {step: group for group in groups for step in group}

    @cached_property
    def marks(self) -> dict[Action, str]:
        """For each maker of resources or lists, the part of their names that stands for it."""
        marks: dict[Action, str] = {}
        parents: list[tuple[str | None, str]] = [(START, "")]
        for name, outer in parents:
            alike = Counter[object]()
            lists = [a for a in self._writers(name, Writes.VALUES) if a.options.get("list")]
            for maker in [*self._writers(name, Writes.RESOURCE), *lists]:
                if maker not in marks:
                    traits = self._traits_of(maker)
                    alike[traits] += 1
                    marks[maker] = mark_of(outer, traits, alike[traits])
                    parents.append((maker.output, marks[maker]))
        return marks

    def _traits_of(self, maker: Action) -> tuple[str, ...]:
        """Its predicate and classes or, with neither, the predicates of its values."""
        values = self._writers(maker.output, Writes.VALUES)
        traits = self._iris_of(maker, *self._writers(maker.output, Writes.CLASS))
        for writer in values:
            if self._iris_of(writer) == [RDF + "type"]:
                for step in self.line_to(writer):
                    traits += step.operation.constants(step.options)
        traits = traits or self._iris_of(*values)
        if "inverse" in maker.options and not maker.written_name(self.settings):
            traits.append("^" + self.settings.expand(maker.options["inverse"]))
        return tuple(sorted(traits))

    def _iris_of(self, *writers: Action) -> list[str]:
        names = filter(None, (action.written_name(self.settings) for action in writers))
        return list(map(self.settings.expand, names))

    def _writers(self, name: str | None, what: Writes) -> dict[Action, None]:
        return {a: None for a, _, _ in self._ways_from(name) if a.operation.writes is what}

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
            if field := action.field(self.settings):
                writes = action.operation.writes
                is_list = action.options.get("list") or writes is Writes.EMBEDDED
                yield field, bool(repeats or is_list or (several and writes is Writes.VALUES))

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
            if action.operation.writes is Writes.RESOURCE:
                continue
            several = _several_after(action, several)
            if action.operation.flow is Flow.SPREAD:
                repeats, several = repeats or several, False
            pending += [(after, repeats, several) for after in reversed(self.after(action))]


def _several_after(action: Action, several: bool) -> bool:
    if "alternatives" in action.options:
        return any(_several_after_steps(steps, several) for steps in nested_steps(action))
    stated = action.operation.several
    stated = stated(action.options) if callable(stated) else stated
    return several if stated is None else stated


def _several_after_steps(steps: Sequence[Action], several: bool) -> bool:
    for step in steps:
        several = _several_after(step, several)
    return several
