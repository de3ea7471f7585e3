"""Linking a model into closures, once, to run on many pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from html2rdf.dom import Node, Tree
from html2rdf.dom.decoding import misreading
from html2rdf.dom.parsing import parse
from html2rdf.engine import lines
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.cycles import gate, place_gates
from html2rdf.engine.graphs import reachable
from html2rdf.engine.items import BatchFunction, Function, Kind
from html2rdf.engine.lines import Receiver
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.model import START, Action, Model, with_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.records import record_maker
from html2rdf.engine.sightings import Sightings
from html2rdf.engine.tallies import Tally
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, Misfit, PipelineError, quoted
from html2rdf.page import Page

Tracer: TypeAlias = Callable[[Action, Kind, Function], Function]
"""Wraps what an action does to one item, given the kind of item that it takes."""

_Line: TypeAlias = tuple[list[BatchFunction], Receiver | None]
"""Actions that follow one another with no branch, and where their items go."""


class Program:
    """A linked pipeline. It counts matches as it runs, so it serves one thread."""

    def __init__(self, model: Model, *, records: bool = False, tracer: Tracer | None = None):
        if not records and (faults := plain_name_faults(model)):
            raise PipelineError(faults)
        self.settings = model.settings
        self.makes_records = records
        self.tallies: list[Tally] = []
        self._tracer = tracer
        self.wiring = Wiring(model)
        self._gates = place_gates(self.wiring)
        self._has_positions = any(a.operation.reads_position for a in with_steps(model.actions))
        self._receivers: dict[tuple[str, Kind], Receiver] = {}
        self._unlinked: list[tuple[list[_Line], str, Kind]] = []
        self._waiting_lines: list[Receiver] = []
        self._new_record = record_maker(self.wiring.fields(START)) if records else None
        self._start = self._receiver(START, Kind.ELEMENTS)
        for branches, name, kind in self._unlinked:
            branches.extend(self._branch(action, kind) for action in self.wiring.consumers[name])

    def run(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """Raises `PageError` if the page cannot be read. `root` is its tree, if already parsed."""
        run = Extraction(page, iri, blank=self.settings.subjects == "blank")
        tree = Tree(parse(page, self.settings.parser) if root is None else root, iri)
        if isinstance(page.markup, bytes) and (
            sign := misreading(page.markup, page.encoding, tree.root)
        ):
            run.state(Sightings).note("decoding", "", sign, "")
        resource: dict[str, Any]
        if self._new_record:
            resource = run.record = self._new_record()
        else:
            resource = run.graph[f"<{iri}>"] = {}
        if self._start:
            self._start([[tree.root]], [Context(run, tree, f"<{iri}>", resource, [], 1, {})])
        run.finish()
        return run

    def resume(self, run: Extraction, known: Mapping[str, Lookup]) -> None:
        """Finish a page that waits, with the keys that all the pages have declared."""
        run.known, waiting, run.waiting = known, run.waiting, []
        for number, items, contexts in waiting:
            self._waiting_lines[number](items, contexts)
        run.finish()

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[BatchFunction, Kind]:
        linked, gives = self._link(steps, kind)
        return lines.in_line(linked), gives

    def _link(self, actions: Sequence[Action], kind: Kind) -> tuple[list[BatchFunction], Kind]:
        """Link actions that follow one another, and say what the last one gives."""
        linked = []
        for action in actions:
            function = action.operation.link(action, kind, self)
            if self._tracer:
                function = self._tracer(action, kind, lines.one_at_a_time(function))
            linked.append(lines.on_wanted_items(action, function, self.settings.keep_empty))
            gives = self.wiring.gives(action, kind)
            assert gives
            kind = gives
        return linked, kind

    def _receiver(self, name: str | None, kind: Kind) -> Receiver | None:
        if not name or not self.wiring.consumers[name]:
            return None
        if (name, kind) not in self._receivers:
            # The lines are filled in later, so that a cycle or a long pipeline cannot recur here.
            branches: list[_Line] = []
            self._unlinked.append((branches, name, kind))
            receive = _running(branches)
            if name in self._gates:
                receive = gate(receive, kind, self._gates[name], numbers=False)
            self._receivers[name, kind] = receive
        return self._receivers[name, kind]

    def _branch(self, first: Action, kind: Kind) -> _Line:
        if not first.waits(self.settings):
            return self._line(first, kind)
        number, ahead = len(self._waiting_lines), reachable([first], self.wiring.after)
        self._waiting_lines.append(_running([self._line(first, kind)]))
        wants_empty = any(action.operation.wants_empty for action in ahead)

        def wait(items: list[Any], contexts: list[Context]) -> None:
            if wants_empty or any(items):
                contexts[0].run.waiting.append((number, items, contexts))

        return [], wait

    def _line(self, first: Action, kind: Kind) -> _Line:
        actions = [first]
        while self._continues(actions[-1]):
            actions += self.wiring.after(actions[-1])
        linked, kind = self._link(actions, kind)
        last = actions[-1]
        flow = last.operation.flow
        numbers = flow is Flow.SPREAD and bool(self._has_positions or last.operation.provides)
        send = self._receiver(last.output, kind)
        if send and last in self._gates:
            send = gate(send, kind, self._gates[last], numbers=numbers)
        if flow is Flow.ENTER:
            send = lines.entering(linked.pop(), send)
        elif send and flow is Flow.SPREAD:
            size = 1 if self.wiring.interleaves(last.output) else lines.BATCH_SIZE
            send = lines.spreading(send, size, numbers=numbers)
        for at, action in enumerate(actions):
            if action.operation.writes is Writes.EMBEDDED:
                self.tallies.append(Tally([action]))
                linked[at] = lines.counting_embedded(linked[at], self.tallies[-1])
        searches = [at for at, action in enumerate(actions, 1) if action.operation.searches]
        if searches:
            self.tallies.append(Tally(actions))
            searching, rest = linked[: searches[-1]], linked[searches[-1] :]
            linked = [lines.counting(searching, rest, self.tallies[-1])]
        return linked, send

    def _continues(self, action: Action) -> bool:
        return (
            action.operation.flow is Flow.TRANSFORM
            and len(self.wiring.after(action)) == len(self.wiring.producers[action.output]) == 1
            and action not in self._gates
            and action.output not in self._gates
            and not self.wiring.after(action)[0].waits(self.settings)
        )


def plain_name_faults(model: Model) -> list[Fault]:
    """Why a pipeline that gives records cannot give RDF."""
    faults = []
    for action in model.actions:
        for name in action.written_names(model.settings):
            try:
                model.settings.expand(name)
            except Misfit as misfit:
                faults.append(
                    Fault(action.position, f"{quoted(name)} {misfit}, or use --format json")
                )
    return sorted(set(faults))


def _running(branches: list[_Line]) -> Receiver:
    def receive(items: list[Any], contexts: list[Context]) -> None:
        for line, send in branches:
            current = items
            for function in line:
                current = function(current, contexts)
            if send:
                send(current, contexts)

    return receive
