"""The connections between a pipeline's actions, and what can be worked out from them.

An action reads items from a name (its `name`) and sends its results to a name (its `output`). These
names connect the actions into a directed graph.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from html2rdf.engine.items import Kind
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps
from html2rdf.engine.naming import rule_id_of
from html2rdf.engine.operation import Flow, Writes
from html2rdf.reachability import reachable
from html2rdf.terms import RDF


class Wiring:
    """The graph of a pipeline's actions, connected by the names that they read and write."""

    def __init__(self, model: Model) -> None:
        self.settings, self._actions = model.settings, model.actions
        self.consumers: dict[str | None, list[Action]] = defaultdict(list)
        """The actions that read from each name."""
        self.producers: dict[str | None, list[Action]] = defaultdict(list)
        """The actions that send their results to each name."""
        for action in model.actions:
            self.consumers[action.name].append(action)
            if action.output:
                self.producers[action.output].append(action)

    def after(self, action: Action) -> list[Action]:
        """Return the actions that read the output of an action."""
        return self.consumers[action.output]

    def chain_to(self, last: Action) -> list[Action]:
        """Return the consecutive actions that compute the input of `last`, and `last` itself.

        The list goes back no further than a point where paths join, or an action that writes,
        splits a list or changes the context.
        """
        chain = [last]
        while len(before := self.producers[chain[0].name]) == 1 and before[0] not in chain:
            if before[0].operation.flow in (Flow.ENTER, Flow.SPREAD) or before[0].operation.writes:
                break
            chain.insert(0, before[0])
        return chain

    def gives(self, action: Action, kind: Kind) -> Kind | None:
        """Return the kind of item that an action produces from a given kind.

        Returns None if the action is broken, cannot take that kind, or has alternatives that
        disagree.
        """
        if action.is_broken or kind not in action.takes:
            return None
        if "alternatives" in action.options:
            kinds = {self.steps_give(steps, kind) for steps in nested_steps(action)}
            return kinds.pop() if len(kinds) == 1 else None
        gives = action.operation.gives
        if callable(gives):
            return gives(action.options, self.settings)
        return gives or kind

    def steps_give(self, steps: Sequence[Action], kind: Kind | None) -> Kind | None:
        """Return the kind of item that consecutive steps produce, or None if a step cannot run."""
        for step in steps:
            kind = kind and self.gives(step, kind)
        return kind

    def arrivals(self) -> list[tuple[Action, Kind]]:
        """Return every pair of an action and a kind of item that can reach that action."""

        def onward(arrival: tuple[Action, Kind]) -> list[tuple[Action, Kind]]:
            kind = self.gives(*arrival)
            return [(action, kind) for action in self.after(arrival[0])] if kind else []

        return list(reachable([(a, Kind.ELEMENTS) for a in self.consumers[START]], onward))

    def dependents(self, provider: Action) -> list[Action]:
        """Return the later actions that need what `provider` sets up, such as Columns after Rows.

        The search stops at the next action that provides the same thing.
        """
        provided = provider.operation.provides
        found = reachable(
            self.after(provider),
            lambda a: [] if a.operation.provides == provided else self.after(a),
        )
        return [a for a in with_steps(tuple(found)) if provided in (a.operation.needs or ())]

    @cached_property
    def alternative_steps(self) -> dict[Action, list[Action]]:
        """For each step inside a FirstOf action, the steps of all that action's alternatives."""
        choices = [a.options.get("alternatives", ()) for a in with_steps(self._actions)]
        groups = [[step for steps in choice for step in steps] for choice in choices]
        return {step: group for group in groups for step in group}

    @cached_property
    def rule_ids(self) -> dict[Action, str]:
        """A short, stable id for each action that makes resources or `rdf:List`s.

        The id is part of the names that are generated for those resources. It depends on predicates
        and classes, so editing a selector renames nothing.
        """
        ids: dict[Action, str] = {}
        parents: list[tuple[str | None, str]] = [(START, "")]
        for name, parent_id in parents:
            occurrences = Counter[object]()
            lists = [a for a in self._writers(name, Writes.VALUES) if a.options.get("list")]
            for maker in [*self._writers(name, Writes.RESOURCE), *lists]:
                if maker not in ids:
                    traits = self._traits_of(maker)
                    occurrences[traits] += 1
                    ids[maker] = rule_id_of(parent_id, traits, occurrences[traits])
                    parents.append((maker.output, ids[maker]))
        return ids

    def _traits_of(self, maker: Action) -> tuple[str, ...]:
        """Return the names that tell an action that makes resources apart from its siblings.

        These are its predicate and classes or, if it has neither, the predicates of its resources'
        values.
        """
        values = self._writers(maker.output, Writes.VALUES)
        traits = self._iris_of(maker, *self._writers(maker.output, Writes.CLASS))
        for writer in values:
            if self._iris_of(writer) == [RDF + "type"]:
                for step in self.chain_to(writer):
                    traits += step.operation.constants(step.options)
        traits = traits or self._iris_of(*values)
        if "inverse" in maker.options and not maker.written_name(self.settings):
            traits.append("^" + self.settings.expand(maker.options["inverse"]))
        return tuple(sorted(traits))

    def _iris_of(self, *writers: Action) -> list[str]:
        """Return the IRIs of the predicates and classes that some actions write."""
        names = filter(None, (action.written_name(self.settings) for action in writers))
        return list(map(self.settings.expand, names))

    def _writers(self, name: str | None, writes: Writes) -> dict[Action, None]:
        """Return the actions after a name that write one type of data for the same resource."""
        return {a: None for a, _, _ in self._paths_from(name) if a.operation.writes is writes}

    def fields(self, name: str | None) -> dict[str, bool]:
        """Return the record fields that the actions after a name write, and whether each is a list.

        A field is a list if one action can write several values to it, or if several write to it.
        """
        fields: dict[str, bool] = {}
        for field, is_list in self._field_writers(name):
            fields[field] = is_list or field in fields
        return fields

    def interleaves(self, name: str | None) -> bool:
        """Return whether two paths of actions after a name write to the same field.

        The items must then be sent one at a time, since a batch would change the order of the
        values.
        """
        fields = [field for field, _ in self._field_writers(name)]
        return len(set(fields)) < len(fields)

    def _field_writers(self, name: str | None) -> Iterator[tuple[str, bool]]:
        """Yield each record field written after a name, and whether it may get many values."""
        for action, repeats, several in self._paths_from(name):
            if field := action.field(self.settings):
                writes = action.operation.writes
                is_list = action.options.get("list") or writes is Writes.EMBEDDED
                yield field, bool(repeats or is_list or (several and writes is Writes.VALUES))

    def _paths_from(self, name: str | None) -> Iterator[tuple[Action, bool, bool]]:
        """Yield the actions after a name, depth first, without going into new resources.

        Each action comes with two flags: whether it can run many times for one resource, and
        whether its item can have several members.
        """
        pending = [(action, False, False) for action in reversed(self.consumers[name])]
        seen: set[tuple[Action, bool, bool]] = set()
        while pending:
            visit = pending.pop()
            action, repeats, several = visit
            if visit in seen:
                # An action that is reached twice can run many times.
                if not repeats:
                    pending.append((action, True, several))
                continue
            seen.add(visit)
            yield visit
            if action.operation.writes is Writes.RESOURCE:
                continue
            several = _several_after(action, several)
            if action.operation.flow is Flow.SPREAD:
                repeats, several = repeats or several, False
            pending += [(after, repeats, several) for after in reversed(self.after(action))]


def _several_after(action: Action, several: bool) -> bool:
    """Return whether an action's result can have several members, given whether its input can."""
    if "alternatives" in action.options:
        return any(_several_after_steps(steps, several) for steps in nested_steps(action))
    stated = action.operation.several
    stated = stated(action.options) if callable(stated) else stated
    return several if stated is None else stated


def _several_after_steps(steps: Sequence[Action], several: bool) -> bool:
    for step in steps:
        several = _several_after(step, several)
    return several
