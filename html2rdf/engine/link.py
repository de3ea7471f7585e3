"""Linking a model into closures, once, to run on many pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from html2rdf.dom import Node, Tree
from html2rdf.dom.parsing import parse
from html2rdf.engine import lines
from html2rdf.engine.batches import pages_in
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.cycles import gate, place_gates
from html2rdf.engine.graphs import reachable
from html2rdf.engine.items import BatchFunction, Function, Kind
from html2rdf.engine.lines import Line, Receiver
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.lost_characters import reporting_lost_characters
from html2rdf.engine.model import START, Action, Model, with_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.records import record_maker
from html2rdf.engine.tallies import Tally
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, InvalidValue, PipelineError, quoted
from html2rdf.page import Page

Tracer: TypeAlias = Callable[[Action, Kind, Function], Function]
"""Wraps what an action does to one item, given the kind of item that it takes."""


class Program:
    """A linked pipeline."""

    def __init__(
        self,
        model: Model,
        *,
        records: bool = False,
        tracer: Tracer | None = None,
        sheets: bool = False,
    ):
        """`sheets` changes no result. It is faster if the graphs are only wanted as N-Triples."""
        if not records and (faults := plain_name_faults(model)):
            raise PipelineError(faults)
        self.settings = model.settings
        self.makes_records = records
        self.tallies: list[Tally] = []
        self._tracer = tracer
        self.wiring = Wiring(model)
        self._gates = place_gates(self.wiring)
        self.takes_several_pages = not (tracer or self._gates or model.runs_python)
        """Tracers and gates follow one page, and a user's function must never run twice."""
        self._makes_sheets = sheets and not (tracer or self._gates or model.links_pages)
        self._has_positions = any(a.operation.reads_position for a in with_steps(model.actions))
        self._receivers: dict[tuple[str, Kind], Receiver] = {}
        self._unlinked: list[tuple[list[Line], str, Kind]] = []
        self._waiting_lines: list[Receiver] = []
        self._new_record = record_maker(self.wiring.fields(START)) if records else None
        self._start = self._receiver(START, Kind.ELEMENTS)
        for branches, name, kind in self._unlinked:
            branches.extend(self._branch(action, kind) for action in self.wiring.consumers[name])

    def run(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """Raises `PageError` if the page cannot be read. `root` is its tree, if already parsed."""
        self.extract([run := self.parsed(page, iri, root)])
        return run

    def parsed(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """A page that is ready for `extract`."""
        run = Extraction(page, iri, blank=self.settings.subjects == "blank")
        run.counts = [0, 0, 0] * len(self.tallies)
        run.tree = Tree(parse(page, self.settings.parser) if root is None else root, iri)
        return run

    def extract(self, runs: list[Extraction]) -> None:
        """Run the actions on some pages together. If this raises, all are left half done."""
        contexts = list(map(self._first_context, runs))
        if self._start and contexts:
            self._start([[context.tree.root] for context in contexts], contexts)
        for run in runs:
            run.finish()

    def _first_context(self, run: Extraction) -> Context:
        # A large tree is freed before the page is written.
        tree, run.tree, subject = run.tree, None, f"<{run.iri}>"
        assert tree
        resource: dict[str, Any]
        if self._new_record:
            resource = run.record = self._new_record()
        else:
            resource = run.graph.open_subject(subject)
        return Context(run, tree, subject, resource, [], 1, {})

    def resume(self, run: Extraction, known: Mapping[str, Lookup]) -> None:
        """Finish a page that waits, with the keys that all the pages have declared."""
        run.counts = run.counts or [0, 0, 0] * len(self.tallies)
        run.known, waiting, run.waiting = known, run.waiting, []
        for number, items, contexts in waiting:
            self._waiting_lines[number](items, contexts)
        run.finish()

    def fits_sheet(self, maker: Action) -> bool:
        onward = reachable(self.wiring.after(maker), self.wiring.after)
        return self._makes_sheets and all(map(_works_on_sheet, with_steps(tuple(onward))))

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
            if action.operation.writes is Writes.VALUES:
                linked[-1] = reporting_lost_characters(linked[-1], action.label)
            gives = self.wiring.gives(action, kind)
            assert gives
            kind = gives
        return linked, kind

    def _receiver(self, name: str | None, kind: Kind) -> Receiver | None:
        if not name or not self.wiring.consumers[name]:
            return None
        if (name, kind) not in self._receivers:
            # The lines are filled in later, so that a cycle or a long pipeline cannot recur here.
            branches: list[Line] = []
            self._unlinked.append((branches, name, kind))
            receive = lines.running(branches)
            if name in self._gates:
                receive = gate(receive, kind, self._gates[name], numbers=False)
            self._receivers[name, kind] = receive
        return self._receivers[name, kind]

    def _branch(self, first: Action, kind: Kind) -> Line:
        if not first.waits(self.settings):
            return self._line(first, kind)
        number, ahead = len(self._waiting_lines), reachable([first], self.wiring.after)
        self._waiting_lines.append(lines.running([self._line(first, kind)]))
        wants_empty = any(action.operation.wants_empty for action in ahead)

        def wait(items: list[Any], contexts: list[Context]) -> None:
            for run, part in pages_in(contexts):
                if wants_empty or any(items[part]):
                    run.waiting.append((number, items[part], contexts[part]))

        return Line((), (), None, wait)

    def _line(self, first: Action, kind: Kind) -> Line:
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
                linked[at] = lines.counting_embedded(linked[at], self._tally([action]))
        end = max((at for at, one in enumerate(actions, 1) if one.operation.searches), default=0)
        return Line(linked[:end], linked[end:], self._tally(actions) if end else None, send)

    def _tally(self, actions: Sequence[Action]) -> Tally:
        self.tallies.append(Tally(actions, 3 * len(self.tallies)))
        return self.tallies[-1]

    def _continues(self, action: Action) -> bool:
        return (
            action.operation.flow is Flow.TRANSFORM
            and len(self.wiring.after(action)) == len(self.wiring.producers[action.output]) == 1
            and action not in self._gates
            and action.output not in self._gates
            and not self.wiring.after(action)[0].waits(self.settings)
        )


def _works_on_sheet(action: Action) -> bool:
    operation = action.operation
    if operation.writes:
        return operation.writes in (Writes.VALUES, Writes.CLASS) and len(action.options) == 1
    return operation.flow is not Flow.ENTER and not operation.sees_resource


def plain_name_faults(model: Model) -> list[Fault]:
    """Why a pipeline that gives records cannot give RDF."""
    faults = []
    for action in model.actions:
        for name in action.written_names(model.settings):
            try:
                model.settings.expand(name)
            except InvalidValue as misfit:
                faults.append(
                    Fault(action.position, f"{quoted(name)} {misfit}, or use --format json")
                )
    return sorted(set(faults))
