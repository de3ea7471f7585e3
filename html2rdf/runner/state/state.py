"""One run's use of a state, and reading a state from outside a run."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, cast

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.report import Report, RunError
from html2rdf.runner.checks.baselines import History
from html2rdf.runner.outcome import Extracted, FinalOutcome, Kept, Outcome, Pending, report_of
from html2rdf.runner.pool import Pool
from html2rdf.runner.processor import Processor
from html2rdf.runner.state.change_files import ChangeFiles
from html2rdf.runner.state.databases import database_path, failing_on_database_errors
from html2rdf.runner.state.documents import document_to_store, store_name
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.recall import Recall
from html2rdf.runner.state.result_store import TRIPLES, NewRow, ResultStore
from html2rdf.runner.state.sent_graphs import SentGraphs
from html2rdf.runner.state.tracking import TrackedPage
from html2rdf.runner.static import static_result
from html2rdf.sources import Supply

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

_OnRead: TypeAlias = Callable[[Sequence[Outcome | Kept]], None]

_KINDS_OF_CHANGE = ("added", "changed", "removed", "unchanged", "kept")


@contextmanager
def using_state(folder: Location, processor: Processor, report: Report) -> Iterator["State"]:
    """Open and lock a state. If the block ends well, this run becomes the last good run."""
    with (
        failing_on_database_errors(folder),
        closing(SentGraphs(folder)) as sent_graphs,
        closing(ResultStore(folder, store_name(processor.job))) as results,
    ):
        state = State(results, sent_graphs, processor, report)
        yield state
        try:
            with failing_on_database_errors(folder):
                results.commit()
        except RunError as error:
            late = RunError(f"{error}\nthe outputs are new, and the next run repeats their changes")
            late.replaced_output = True
            raise late from None
        state.after_commit()


class State:
    """A state during one run. It decides which pages to extract, and stores their results."""

    def __init__(
        self, results: ResultStore, sent_graphs: SentGraphs, processor: Processor, report: Report
    ) -> None:
        self._results, self._sent_graphs = results, sent_graphs
        self._job, self._report = processor.job, report
        self.matcher = PageMatcher(results, self._job)
        self._recall = Recall(results, self.matcher, processor)
        self.history = History(results.last_run("history") or [])
        last = self.history.last
        if last and "base" not in last and _has_pages_under(self._job.options.base, results):
            last["base"] = self._job.options.base  # Format 1 did not store it.
        self.holds_data = bool(last and last["pages"] > last["empty_pages"])
        """True if any page had values in the last good run."""
        self._rules, self._unreached = processor.rules, Report()
        self._row_stays = bytearray(results.last_old_id + 1)
        self._change_files: ChangeFiles | None = None
        self._triple_store: Store | None = None
        report.changes = dict.fromkeys(_KINDS_OF_CHANGE, 0)

    def open_outputs(self, triple_store: "Store | None", stack: ExitStack) -> None:
        """Open the file of `--changes`, and take charge of the triple store, if there is one."""
        self._triple_store = triple_store
        if not self._job.records:
            self._change_files = ChangeFiles(self._results, self._job.options, stack)

    def final_outcomes(
        self,
        supply: Supply,
        pool: Pool,
        on_read: _OnRead,
        stack: ExitStack,
    ) -> Iterator[list[FinalOutcome]]:
        """Yield the outcome of every page of the dataset, in chunks, and store the new results.

        `on_read` is called with each chunk as soon as it is read, before any page is linked.
        """
        chunks = self._read_pages(supply, pool, on_read, stack)
        if self._job.model.links_pages:
            from html2rdf.runner.state.relinking import link_tracked_pages

            chunks = link_tracked_pages(chunks, self._results, self._job, stack)
        for pages in chunks:
            yield self._store_results(pages)
        removed = [id for id in self._results.old_ids if not self._row_stays[id]]
        self._report.changes["removed"] = len(removed) - self._report.changes["changed"]
        self._results.retire(removed + self._results.set_static(static_result(self._job)))
        if self._job.options.dry_run and not self._job.records:
            from html2rdf.runner.preview import difference_in

            self._report.difference = difference_in(self._results, self._job)

    def check_store(self) -> None:
        """Raise `RunError` if updating the triple store would erase another pipeline's graphs."""
        if self._triple_store:
            self._sent_graphs.check(self._triple_store, self._results)

    def after_commit(self) -> None:
        """Publish the changes that must not be seen before this run is the last good run."""
        if self._change_files:
            self._change_files.after_commit()

    def finish(self) -> None:
        """Write the changes and update the triple store, once the run has passed its checks."""
        if self._change_files:
            self._report.warnings += self._change_files.write()
        history = self.history.with_run(self._report, self._job.options, self._unreached)
        self._results.remember("history", history)
        self._results.remember("rule names", self._recall.keeper.rule_names)
        self._results.remember("notices", sorted(self._recall.doubts.notices))
        self._results.remember("missing", self._recall.missing.as_json())
        if self._triple_store:
            self._report.warnings += self._sent_graphs.update(self._triple_store, self._results)
        self._results.delete_retired()

    def _read_pages(
        self, supply: Supply, pool: Pool, on_read: _OnRead, stack: ExitStack
    ) -> Iterator[list[TrackedPage]]:
        reached = supply.process(partial(self._recall.read_level, run_tasks=pool.run))
        yield from self._recall.doubts.settle(reached, on_read, stack)
        pool.close()
        for pages in self._recall.unreached(supply):
            outcomes = [page.outcome for page in pages]
            on_read(outcomes)
            self._unreached.add(report_of(cast(list[FinalOutcome], outcomes), self._rules))
            yield pages

    def _store_results(self, pages: Iterable[TrackedPage]) -> list[FinalOutcome]:
        """Store and count the changes to some pages, and return the pages' outcomes."""
        changes, outcomes, new_rows, new_stamps = self._report.changes, [], [], []
        for outcome, entry, listing, _, draft in pages:
            assert not isinstance(outcome, Pending)
            outcomes.append(outcome)
            if entry.old and entry.keeps_row:
                changes["kept" if isinstance(outcome, Kept) else "unchanged"] += 1
                id = entry.old.id
                self._row_stays[id] = True
                if entry.stamp != entry.old.stamp:
                    new_stamps.append((entry.stamp, id))
                if entry.keys_version:
                    self._results.set_keys_version(id, entry.keys_version)
            elif isinstance(outcome, Extracted):
                changes["changed" if entry.old else "added"] += 1
                id, document = self._results.new_id(), document_to_store(outcome, self._job)
                new_rows.append(NewRow(id, entry, outcome, document, draft))
            else:
                continue
            if listing:
                self._recall.missing.add_listed(listing, id)
        self._results.add(new_rows)
        self._results.set_stamps(new_stamps)
        return outcomes


def _has_pages_under(base: str | None, results: ResultStore) -> bool:
    """Return whether the stored pages seem to have got their IRIs from this `--base`."""
    iris = (results.result(id).iri for id in results.sample_ids(1))
    return bool(base) and any(iri.startswith(base or "") for iri in iris)


def last_good_pages(folder: Location) -> Iterator[tuple[str, bytes]]:
    """Yield the IRI and the N-Triples of each page in a state's last good run."""
    no_good_run = UsageError(
        f"{printable(os.fspath(folder))}: holds no good run that wrote RDF; "
        "give the folder that `html2rdf run --state` was given"
    )
    if not os.path.isfile(database_path(folder, TRIPLES)):
        raise no_good_run
    with failing_on_database_errors(folder), closing(ResultStore(folder, TRIPLES)) as results:
        if not results.last_run("history"):
            raise no_good_run
        for id in results.old_ids:
            yield results.result(id).iri, results.ntriples(id)
