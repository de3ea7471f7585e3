"""Linking: turning a pipeline's model into Python functions once, to run on many pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from html2rdf.dom import Node, Tree
from html2rdf.dom.parsing import is_json_page, parse
from html2rdf.engine import chains
from html2rdf.engine.batches import pages_in
from html2rdf.engine.chains import ActionChain, Receiver
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.cycles import gate, place_gates
from html2rdf.engine.items import BatchFunction, Function, Kind
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.lost_scripts import warn_of_script_selectors
from html2rdf.engine.match_counters import COUNTS_PER_COUNTER, MatchCounter
from html2rdf.engine.model import START, Action, Model, with_steps
from html2rdf.engine.operation import Flow, Writes
from html2rdf.engine.records import record_maker
from html2rdf.engine.repeated_items import actions_with_repeated_items, sharing_results
from html2rdf.engine.wiring import Wiring
from html2rdf.engine.written_values import TakeBatch, watching_values
from html2rdf.errors import Fault, InvalidValue, PageError, PipelineError, quoted
from html2rdf.page import Page
from html2rdf.reachability import reachable

_Result = TypeVar("_Result")

Tracer: TypeAlias = Callable[[Action, Kind, Function], Function]
"""A hook for watching a run. It returns a wrapper around the function of an action.

It is called with the action, the kind of item that the action takes, and the action's function.
"""


class Program:
    """A pipeline that is ready to run on pages: each of its actions has become a function."""

    def __init__(
        self,
        model: Model,
        *,
        records: bool = False,
        tracer: Tracer | None = None,
        sheets: bool = False,
        keeps_samples: bool = False,
    ):
        """Link a model. With `records`, the program makes nested records instead of triples.

        `sheets` changes no result, but is faster if the graphs are only wanted as N-Triples.
        `keeps_samples` fills `Extraction.samples`, which holds on to the page's tree.
        """
        if not records and (faults := plain_name_faults(model)):
            raise PipelineError(faults)
        self._model = model
        self.settings = model.settings
        self.makes_records = records
        self.counters: list[MatchCounter] = []
        """The match counters of the pipeline's rules, in the order of each page's `counts`."""
        self.writers: dict[Action, int] = {}
        """The actions whose values are recorded in `Extraction.written`, with their numbers."""
        self._tracer, self._keeps_samples = tracer, keeps_samples
        self.wiring = Wiring(model)
        self._gates = place_gates(self.wiring)
        self.takes_several_pages = not (tracer or self._gates or model.runs_python)
        """Whether `extract` may be given several pages at once.

        It may not with a tracer or a cycle, which both follow one page. Nor may it with a user's
        Python function, which would run twice if one page failed and the others were run again.
        """
        self._makes_sheets = sheets and not (tracer or self._gates or model.links_pages)
        self._has_positions = any(a.operation.reads_position for a in with_steps(model.actions))
        self._with_repeated_items = (
            set() if tracer else actions_with_repeated_items(model.actions, self.wiring)
        )
        self._receivers: dict[tuple[str, Kind], Receiver] = {}
        self._unlinked: list[tuple[list[ActionChain], str, Kind]] = []
        self._waiting_chains: list[Receiver] = []
        self._new_record = record_maker(self.wiring.fields(START)) if records else None
        self._start = self._receiver(START, Kind.ELEMENTS)
        # Linking a branch may add to `_unlinked`, and this loop goes on until all are linked.
        for branches, name, kind in self._unlinked:
            branches.extend(
                self._link_branch(action, kind) for action in self.wiring.consumers[name]
            )

    def run(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """Run the pipeline on one page, and return the results.

        Pass `root` if the page is already parsed. Raises `PageError` if the page cannot be read.
        """
        run = self.prepare(page, iri, root)
        self.extract([run])
        return run

    def prepare(self, page: Page, iri: str, root: Node | None = None) -> Extraction:
        """Parse a page, unless `root` is given, and return an empty extraction for `extract`."""
        run = Extraction(page, iri, blank=self.settings.subjects == "blank")
        run.counts = self._zero_counts()
        if root is None:
            root = parse(page, self.settings.parser, self.settings.accept)
        if is_json_page(page, self.settings.accept):
            _require_valid_json(root.text)
        run.tree = Tree(root, iri, page.encoding)
        return run

    def extract(self, runs: list[Extraction]) -> None:
        """Run the actions on several parsed pages together, and fill in their extractions.

        If this raises an exception, all of the extractions are left incomplete.
        """
        contexts = list(map(self._first_context, runs))
        if self._start and contexts:
            self._start([[context.tree.root] for context in contexts], contexts)
        for run in runs:
            run.finish()

    def _zero_counts(self) -> list[int]:
        return [0] * (COUNTS_PER_COUNTER * len(self.counters))

    def _first_context(self, run: Extraction) -> Context:
        """Return the context in which a page starts. Its current resource is the page itself."""
        # Only the contexts keep the tree, so that a large tree is freed before the page is written.
        tree, run.tree = run.tree, None
        assert tree
        subject = f"<{run.iri}>"
        resource: dict[str, Any]
        if self._new_record:
            resource = run.record = self._new_record()
        else:
            resource = run.graph.open_subject(subject)
        context = Context(run, tree, subject, resource, [], 1, {})
        if run.page.lacks_scripts:
            warn_of_script_selectors(self._model, context)
        return context

    def resume(self, run: Extraction, known: Mapping[str, Lookup]) -> None:
        """Finish a page that was paused at a lookup across pages.

        `known` holds the lookups that were built from the keys of all the pages, by name.
        """
        run.counts = run.counts or self._zero_counts()
        run.declared_lookups = known
        waiting, run.waiting = run.waiting, []
        for number, items, contexts in waiting:
            self._waiting_chains[number](items, contexts)
        run.finish()

    def fits_sheet(self, maker: Action) -> bool:
        """Return whether the resources that an action makes may be held as rows of a `Sheet`."""
        onward = reachable(self.wiring.after(maker), self.wiring.after)
        return self._makes_sheets and all(map(_works_on_sheet, with_steps(tuple(onward))))

    def writer_number(self, action: Action) -> int:
        """Return the number under which an action's values are recorded in `Extraction.written`."""
        return self.writers.setdefault(action, len(self.writers))

    def _watched(
        self, function: TakeBatch[_Result], action: Action, rule: str | None
    ) -> TakeBatch[_Result]:
        number = self.writer_number(action)
        return watching_values(function, number, rule, keeps_samples=self._keeps_samples)

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[BatchFunction, Kind]:
        """Link consecutive steps into one batch function. Also return the kind of its results."""
        linked, gives = self._link_actions(steps, kind)
        return chains.compose(linked), gives

    def _link_actions(
        self, actions: Sequence[Action], kind: Kind
    ) -> tuple[list[BatchFunction], Kind]:
        """Return a batch function for each action in a sequence, and the final kind of item."""
        linked = []
        for action in actions:
            function = action.operation.link(action, kind, self)
            if self._tracer:
                function = self._tracer(action, kind, chains.as_item_function(function))
            linked.append(chains.as_batch_function(action, function, self.settings.keep_empty))
            if action in self._with_repeated_items:
                linked[-1] = sharing_results(linked[-1], action, kind, self.wiring)
            if action.operation.writes is Writes.VALUES:
                linked[-1] = self._watched(linked[-1], action, action.label)
            gives = self.wiring.gives(action, kind)
            assert gives
            kind = gives
        return linked, kind

    def _receiver(self, name: str | None, kind: Kind) -> Receiver | None:
        """Return the function that takes the items sent to a name, or None if none is needed."""
        if not name or not self.wiring.consumers[name]:
            return None
        if (name, kind) not in self._receivers:
            # The chains are linked later, so that a cycle or a long pipeline causes no recursion.
            branches: list[ActionChain] = []
            self._unlinked.append((branches, name, kind))
            receive = chains.chain_receiver(branches)
            if name in self._gates:
                receive = gate(receive, kind, self._gates[name], sets_positions=False)
            self._receivers[name, kind] = receive
        return self._receivers[name, kind]

    def _link_branch(self, first: Action, kind: Kind) -> ActionChain:
        """Link the chain of actions that starts with `first`.

        If that action needs the lookup keys of all pages, the returned chain only stores its
        batches in the extraction. `resume` runs the real chain on them later.
        """
        if not first.waits(self.settings):
            return self._link_chain(first, kind)
        number, ahead = len(self._waiting_chains), reachable([first], self.wiring.after)
        self._waiting_chains.append(chains.chain_receiver([self._link_chain(first, kind)]))
        wants_empty = any(action.operation.wants_empty for action in ahead)

        def wait(items: list[Any], contexts: list[Context]) -> None:
            for run, part in pages_in(contexts):
                if wants_empty or any(items[part]):
                    run.waiting.append((number, items[part], contexts[part]))

        # The texts that are looked up stand for the rule's values until the page is finished.
        return ActionChain((), (), None, self._watched(wait, first, None))

    def _link_chain(self, first: Action, kind: Kind) -> ActionChain:
        """Link an action and the actions that follow it, up to the next branch, into one chain."""
        actions = [first]
        while self._continues(actions[-1]):
            actions += self.wiring.after(actions[-1])
        linked, kind = self._link_actions(actions, kind)
        last = actions[-1]
        send = self._receiver_after(last, kind)
        if last.operation.flow is Flow.ENTER:
            send = chains.entering_receiver(linked.pop(), send)
        searches_end = 0
        for index, action in enumerate(actions):
            if action.operation.writes is Writes.EMBEDDED:
                linked[index] = chains.with_embedded_count(
                    linked[index], self._new_counter([action])
                )
            if action.operation.searches:
                searches_end = index + 1
        counter = self._new_counter(actions) if searches_end else None
        return ActionChain(linked[:searches_end], linked[searches_end:], counter, send)

    def _receiver_after(self, action: Action, kind: Kind) -> Receiver | None:
        """Return the function that passes an action's results on, or None if no action reads them.

        The function splits lists into separate items, and guards a cycle, where that is needed.
        """
        send = self._receiver(action.output, kind)
        if not send:
            return None
        spreads = action.operation.flow is Flow.SPREAD
        sets_positions = spreads and bool(self._has_positions or action.operation.provides)
        if action in self._gates:
            send = gate(send, kind, self._gates[action], sets_positions=sets_positions)
        if spreads:
            size = 1 if self.wiring.interleaves(action.output) else chains.BATCH_SIZE
            send = chains.spreading_receiver(send, size, sets_positions=sets_positions)
        return send

    def _new_counter(self, actions: Sequence[Action]) -> MatchCounter:
        self.counters.append(MatchCounter(actions, COUNTS_PER_COUNTER * len(self.counters)))
        return self.counters[-1]

    def _continues(self, action: Action) -> bool:
        """Return whether exactly one action follows this action, and can be in the same chain."""
        return (
            action.operation.flow is Flow.TRANSFORM
            and len(self.wiring.after(action)) == len(self.wiring.producers[action.output]) == 1
            and action not in self._gates
            and action.output not in self._gates
            and not self.wiring.after(action)[0].waits(self.settings)
            # What a condition on values leaves out is no miss of the search before it.
            and not self.wiring.after(action)[0].tests_values
        )


def _works_on_sheet(action: Action) -> bool:
    """Return whether an action can run while its resources are stored by column, in a `Sheet`."""
    operation = action.operation
    if operation.writes:
        return operation.writes in (Writes.VALUES, Writes.CLASS) and len(action.options) == 1
    return operation.flow is not Flow.ENTER and not operation.sees_resource


def plain_name_faults(model: Model) -> list[Fault]:
    """Return an error for each predicate or class in a pipeline that cannot be expanded to an IRI.

    A pipeline with such names, like `title` without `vocab`, can produce JSON records but not RDF.
    """
    faults = []
    for action in model.actions:
        for name in action.written_names(model.settings):
            try:
                model.settings.expand(name)
            except InvalidValue as error:
                faults.append(
                    Fault(action.position, f"{quoted(name)} {error}, or use --format json")
                )
    return sorted(set(faults))


def _require_valid_json(text: str) -> None:
    """Raise `PageError` if a JSON document is malformed, as it is when its download was cut."""
    from html2rdf.scripts import read_json

    try:
        read_json(text, entities=False)
    except InvalidValue as error:
        raise PageError(str(error).replace(" of the block", "")) from None
