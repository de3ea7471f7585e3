"""One run's use of a state, and reading a state from outside a run."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.report import Report, RunError
from html2rdf.runner.checks.drift import Baseline
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, FinalOutcome, Kept, Outcome, Pending
from html2rdf.runner.pool import Pool
from html2rdf.runner.state.change_files import ChangeFiles
from html2rdf.runner.state.databases import database_path, failing_on_database_errors
from html2rdf.runner.state.documents import document_to_store, store_name
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.recall import Recall, TrackedPage
from html2rdf.runner.state.result_store import TRIPLES, NewRow, ResultStore
from html2rdf.runner.state.sent_graphs import SentGraphs
from html2rdf.sources import Supply

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

_KINDS_OF_CHANGE = ("added", "changed", "removed", "unchanged", "kept")


@contextmanager
def using_state(folder: Location, job: Job, report: Report) -> Iterator["State"]:
    """Open and lock a state. If the block ends well, this run becomes the last good run."""
    with (
        failing_on_database_errors(folder),
        closing(SentGraphs(folder)) as sent_graphs,
        closing(ResultStore(folder, store_name(job))) as results,
    ):
        state = State(results, sent_graphs, job, report)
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
        self, results: ResultStore, sent_graphs: SentGraphs, job: Job, report: Report
    ) -> None:
        self._results, self._sent_graphs = results, sent_graphs
        self._job, self._report = job, report
        self.matcher = PageMatcher(results, job)
        self._recall = Recall(results, self.matcher, job)
        last = results.last_run("report")
        self.baselines = [Baseline(last, "the last good run", is_state=True)] if last else []
        self.holds_data = bool(last and last["pages"] > last["empty_pages"])
        """True if any page had values in the last good run."""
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
        on_read: Callable[[Sequence[Outcome | Kept]], None],
        stack: ExitStack,
    ) -> Iterator[list[FinalOutcome]]:
        """Yield the outcome of every page of the dataset, in chunks, and store the new results.

        `on_read` is called with each chunk as soon as it is read, before any page is linked.
        """
        chunks = self._read_pages(supply, pool, on_read)
        if self._job.model.links_pages:
            from html2rdf.runner.state.relinking import link_tracked_pages

            chunks = link_tracked_pages(chunks, self._results, self._job, stack)
        for pages in chunks:
            yield self._store_results(pages)
        removed = [id for id in self._results.old_ids() if not self._row_stays[id]]
        self._report.changes["removed"] = len(removed) - self._report.changes["changed"]
        self._results.retire(removed)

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
        counts = self._report.summary_as_json()
        counts.update(warnings=[], unmatched={})
        self._results.remember("report", counts)
        self._results.remember("missing", self._recall.missing.as_json())
        if self._triple_store:
            self._report.warnings += self._sent_graphs.update(self._triple_store, self._results)
        self._results.delete_retired()

    def _read_pages(
        self, supply: Supply, pool: Pool, on_read: Callable[[Sequence[Outcome | Kept]], None]
    ) -> Iterator[list[TrackedPage]]:
        reached = supply.process(partial(self._recall.read_level, run_tasks=pool.run))
        for pages in chain(reached, self._recall.unreached(supply)):
            on_read([page.outcome for page in pages])
            yield pages
        pool.close()

    def _store_results(self, pages: Iterable[TrackedPage]) -> list[FinalOutcome]:
        """Store and count the changes to some pages, and return the pages' outcomes."""
        changes, outcomes, new_rows, new_stamps = self._report.changes, [], [], []
        for outcome, entry, draft in pages:
            assert not isinstance(outcome, Pending)
            outcomes.append(outcome)
            if entry.old and entry.keeps_row:
                changes["kept" if isinstance(outcome, Kept) else "unchanged"] += 1
                self._row_stays[entry.old.id] = True
                if entry.stamp != entry.old.stamp:
                    new_stamps.append((entry.stamp, entry.old.id))
                if entry.keys_version:
                    self._results.set_keys_version(entry.old.id, entry.keys_version)
            elif isinstance(outcome, Extracted):
                changes["changed" if entry.old else "added"] += 1
                document = document_to_store(outcome, self._job)
                new_rows.append(NewRow(entry, outcome, document, draft))
        self._results.add(new_rows)
        self._results.set_stamps(new_stamps)
        return outcomes


def last_good_pages(folder: Location) -> Iterator[tuple[str, bytes]]:
    """Yield the IRI and the N-Triples of each page in a state's last good run."""
    no_good_run = UsageError(
        f"{printable(os.fspath(folder))}: holds no good run that wrote RDF; "
        "give the folder that `html2rdf run --state` was given"
    )
    if not os.path.isfile(database_path(folder, TRIPLES)):
        raise no_good_run
    with failing_on_database_errors(folder), closing(ResultStore(folder, TRIPLES)) as results:
        if not results.last_run("report"):
            raise no_good_run
        for id in results.old_ids():
            yield results.result(id).iri, results.ntriples(id)
