"""Linking a model into closures, once, to run on many pages.

Actions in a line are fused into one chain, and each name becomes one function that runs its chains.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from html2rdf.actions import ACTION_TYPES
from html2rdf.actions.context import Context, Extraction
from html2rdf.actions.definition import Flow, Function, Item, Kind, OnEmpty
from html2rdf.actions.model import START, Action, Model
from html2rdf.actions.records import record_maker
from html2rdf.dom import Node, Tree
from html2rdf.dom.parsing import parse
from html2rdf.errors import Misfit, PipelineError
from html2rdf.page import Page
from html2rdf.pipeline.check import plain_name_faults
from html2rdf.pipeline.cycles import Step, gate, place_gates
from html2rdf.pipeline.graphs import reachable
from html2rdf.pipeline.tallies import Tally
from html2rdf.pipeline.wiring import Wiring

Tracer: TypeAlias = Callable[[Action, Kind, Function], Function]
"""Wraps the function of an action, given the kind of item that it takes."""


class _Chain(NamedTuple):
    functions: list[Function]
    enter: Function | None
    send: Step | None
    tally: Tally
    stages: dict[Function, "_Stage"]


class _Stage(NamedTuple):
    """What is needed only when a function gives nothing, or raises."""

    action: Action
    on_empty: Step | None
    is_miss: bool


class Program:
    """A linked pipeline. It counts matches as it runs, so it serves one thread."""

    def __init__(self, model: Model, *, records: bool = False, tracer: Tracer | None = None):
        if not records and (faults := plain_name_faults(model)):
            raise PipelineError(faults)
        self.settings = model.settings
        self.makes_records = records
        self.tallies: list[Tally] = []
        self._tracer = tracer
        self._wiring = Wiring(model)
        self._gates = place_gates(self._wiring)
        self._has_positions = model.uses("Position")
        self._functions: dict[tuple[Action, Kind], Function] = {}
        self._receivers: dict[tuple[str, Kind, bool], Step] = {}
        self._unlinked: list[tuple[list[Any], list[Action], Kind, bool]] = []
        self._new_record = record_maker(self._wiring.fields(START)) if records else None
        self._start = self._receiver(START, Kind.ELEMENTS)
        for chains, actions, kind, counted in self._unlinked:
            # Plain tuples unpack faster than named ones.
            chains.extend(tuple(self._chain(action, kind, counted)) for action in actions)

    def run(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """Raises `PageError` if the page cannot be read. `root` is its tree, if already parsed."""
        run = Extraction(page, iri, blank=self.settings.subjects == "blank")
        tree = Tree(parse(page, self.settings.parser) if root is None else root, iri)
        resource: dict[str, Any]
        if self._new_record:
            resource = run.record = self._new_record()
        else:
            resource = run.graph[f"<{iri}>"] = {}
        if self._start:
            self._start([tree.root], Context(run, tree, f"<{iri}>", resource, [], 1, {}))
        return run

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[Function, Kind]:
        stages = []
        for step in steps:
            stages.append((self._function(step, kind), ACTION_TYPES[step.type].on_empty, step))
            kind = self._gives(step, kind)

        def run_steps(item: Item, context: Context) -> Item:
            for function, on_empty, step in stages:
                if item or on_empty is OnEmpty.HANDLE:
                    try:
                        item = function(item, context)
                    except Misfit as misfit:
                        context.run.report(str(misfit), None, step.label)
                        return []
                    if not item and on_empty is OnEmpty.STOP:
                        break
            return item

        return run_steps, kind

    def downstream(self, action: Action, short_of: str) -> list[Action]:
        return self._wiring.downstream(action, short_of)

    def fields(self, action: Action) -> dict[str, bool]:
        named = {"@id": False} if action.options.keys() & {"iri", "steps"} else {}
        return named | self._wiring.fields(action.output)

    def _gives(self, action: Action, kind: Kind) -> Kind:
        gives = self._wiring.gives(action, kind)
        assert gives
        return gives

    def _function(self, action: Action, kind: Kind) -> Function:
        if (action, kind) not in self._functions:
            function = ACTION_TYPES[action.type].link(action, kind, self)
            self._functions[action, kind] = (
                self._tracer(action, kind, function) if self._tracer else function
            )
        return self._functions[action, kind]

    def _receiver(self, name: str | None, kind: Kind, *, counted: bool = True) -> Step | None:
        actions = self._wiring.consumers[name]
        if not name or not actions:
            return None
        if (name, kind, counted) not in self._receivers:
            receive = self._step_for(actions, kind, counted)
            if name in self._gates:
                receive = gate(receive, kind, self._gates[name], numbers=False)
            self._receivers[name, kind, counted] = receive
        return self._receivers[name, kind, counted]

    def _step_for(self, actions: list[Action], kind: Kind, counted: bool) -> Step:
        # The chains are filled in later, so that neither a cycle nor a long line recurs here.
        chains: list[Any] = []
        self._unlinked.append((chains, actions, kind, counted))
        return _run_chains(chains)

    def _chain(self, action: Action, kind: Kind, counted: bool) -> _Chain:
        line = [(action, kind)]
        while following := self._fusable_after(*line[-1], line):
            line.append(following)
        last, last_kind = line[-1]
        flow = ACTION_TYPES[last.type].flow
        searching = [at for at, (a, _) in enumerate(line) if ACTION_TYPES[a.type].searches]
        stages = {
            self._function(a, k): _Stage(a, self._on_empty(a, k), at <= max(searching, default=-1))
            for at, (a, k) in enumerate(line)
        }
        functions = list(stages)
        enter = functions.pop() if flow is Flow.ENTER else None
        tally = Tally([a for a, _ in line])
        if counted and searching:
            self.tallies.append(tally)
        gives = self._gives(last, last_kind)
        send = self._receiver(last.output, gives)
        numbers = self._has_positions and flow is Flow.SPREAD
        if send and last in self._gates:
            send = gate(send, gives, self._gates[last], numbers=numbers)
        if send and flow is Flow.SPREAD:
            send = _spread_numbered(send) if numbers else _spread(send)
        return _Chain(functions, enter, send, tally, stages)

    def _fusable_after(
        self, action: Action, kind: Kind, line: list[tuple[Action, Kind]]
    ) -> tuple[Action, Kind] | None:
        after = self._wiring.after(action)
        if (
            ACTION_TYPES[action.type].flow is not Flow.TRANSFORM
            or len(after) != 1
            or len(self._wiring.producers[action.output]) != 1
            or action in self._gates
            or action.output in self._gates
            # A tally ends before a default can hide a miss, and starts after a condition.
            or ACTION_TYPES[after[0].type].on_empty is OnEmpty.HANDLE
            or ACTION_TYPES[action.type].on_empty is OnEmpty.STOP
        ):
            return None
        following = (after[0], self._gives(action, kind))
        # Equal selectors share one function, and a chain tells its stages apart by function.
        is_repeat = any(self._function(*following) is self._function(*stage) for stage in line)
        return None if is_repeat else following

    def _on_empty(self, action: Action, kind: Kind) -> Step | None:
        """Where an empty result goes: everywhere, or only to the actions that ask for it."""
        if not _passes_empty(action, OnEmpty.HANDLE) or action in self._gates:
            return None
        kind = self._gives(action, kind)
        if self.settings.keep_empty and ACTION_TYPES[action.type].flow is Flow.TRANSFORM:
            return self._receiver(action.output, kind, counted=False)

        def onward(arrival: tuple[Action, Kind]) -> list[tuple[Action, Kind]]:
            if not _passes_empty(arrival[0]):
                return []
            return [(a, self._gives(*arrival)) for a in self._wiring.after(arrival[0])]

        steps = [
            self._handler(a, k)
            for a, k in reachable([(a, kind) for a in self._wiring.after(action)], onward)
            if ACTION_TYPES[a.type].on_empty is OnEmpty.HANDLE
        ]
        return _each_of(steps) if steps else None

    def _handler(self, action: Action, kind: Kind) -> Step:
        key = (f"{id(action)} on an empty item", kind, False)
        if key not in self._receivers:
            self._receivers[key] = self._step_for([action], kind, counted=False)
        return self._receivers[key]


def _passes_empty(action: Action, also: OnEmpty = OnEmpty.PASS) -> bool:
    definition = ACTION_TYPES[action.type]
    return definition.on_empty in (OnEmpty.PASS, also) and definition.flow is not Flow.ENTER


def _run_chains(chains: list[Any]) -> Step:
    def receive(item: Item, context: Context) -> None:
        for functions, enter, send, tally, stages in chains:
            current = item
            try:
                for function in functions:
                    current = function(current, context)
                    if not current:
                        _, on_empty, is_miss = stages[function]
                        tally.misses += is_miss
                        tally.hits += not is_miss
                        if on_empty:
                            on_empty(current, context)
                        break
                else:
                    tally.hits += 1
                    if enter:
                        function = enter
                        inner = enter(current, context)
                        if send:
                            send(current, inner)
                    elif send:
                        send(current, context)
            except Misfit as misfit:
                context.run.report(str(misfit), None, stages[function].action.label)

    return receive


def _each_of(steps: list[Step]) -> Step:
    def each(item: Item, context: Context) -> None:
        for step in steps:
            step(item, context)

    return each


def _spread(send: Step) -> Step:
    def spread(item: Item, context: Context) -> None:
        for member in item:
            send([member], context)

    return spread


def _spread_numbered(send: Step) -> Step:
    def spread(item: Item, context: Context) -> None:
        for position, member in enumerate(item, 1):
            send([member], context.at(position))

    return spread
