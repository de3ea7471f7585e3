"""One run's use of a state, and reading a state from outside a run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.report import Report, RunError
from html2rdf.runner.checks.drift import Baseline
from html2rdf.runner.job import Job
from html2rdf.runner.results import Result
from html2rdf.runner.sinks.output import Output, opened
from html2rdf.runner.state.changes import changes_in
from html2rdf.runner.state.databases import failing_on_database_errors, path_in
from html2rdf.runner.state.documents import kind_of, stored_document
from html2rdf.runner.state.ledger import Ledger
from html2rdf.runner.state.recall import Recall
from html2rdf.runner.state.shelf import TRIPLES, Entry, Shelf

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

FATES = ("added", "changed", "removed", "unchanged", "kept")


@contextmanager
def using_state(folder: Location, job: Job, report: Report) -> Iterator["State"]:
    """The run becomes the last good one if the block ends well."""
    with (
        failing_on_database_errors(folder),
        closing(Ledger(folder)) as ledger,
        closing(Shelf(folder, kind_of(job))) as shelf,
    ):
        yield State(shelf, ledger, job, report)
        try:
            with failing_on_database_errors(folder):
                shelf.commit()
        except RunError as error:
            late = RunError(f"{error}\nthe outputs are new, and the next run repeats their changes")
            late.replaced_output = True
            raise late from None


class State:
    """The sink that files each page, and at the end writes the changes and updates the store."""

    def __init__(self, shelf: Shelf, ledger: Ledger, job: Job, report: Report) -> None:
        self._shelf, self._ledger, self._job, self._report = shelf, ledger, job, report
        self.recall = Recall(shelf, job)
        last = shelf.last_run("report")
        self.baselines = [Baseline(last, "the last good run", is_state=True)] if last else []
        self.holds_data = bool(last and last["pages"] > last["empty_pages"])
        self._stays = bytearray(shelf.last_old + 1)
        self._changes: Output | None = None
        self._store: Store | None = None
        report.changes = dict.fromkeys(FATES, 0)

    def open(self, store: "Store | None", stack: ExitStack) -> "State":
        self._store = store
        if self._job.options.changes:
            self._changes = stack.enter_context(opened(self._job.options.changes))
        return self

    def write(self, results: Sequence[Result]) -> None:
        fates, new, stamps = self._report.changes, [], []
        for result in results:
            entry: Entry | None = result.entry
            if entry and entry.old and entry.is_stored:
                fates["kept" if result.findings.failed else "unchanged"] += 1
                self._stays[entry.old.id] = True
                if entry.stamp != entry.old.stamp:
                    stamps.append((entry.stamp, entry.old.id))
                if entry.linked:
                    self._shelf.relink(entry.old.id, entry.linked)
            elif entry:
                fates["changed" if entry.old else "added"] += 1
                new.append((result, stored_document(result, self._job)))
        self._shelf.add(new)
        self._shelf.restamp(stamps)

    def end_pages(self) -> None:
        """Count what is gone, before the run is judged."""
        retired = [id for id in self._shelf.old_ids() if not self._stays[id]]
        self._report.changes["removed"] = len(retired) - self._report.changes["changed"]
        self._shelf.retire(retired)

    def finish(self) -> None:
        if self._changes:
            for piece in changes_in(self._shelf, os.fspath(self._job.options.changes or "")):
                self._changes.write(piece)
            self._changes.finish()
        counts = self._report.summary_as_json()
        counts.update(warnings=[], unmatched={})
        self._shelf.conclude(report=counts, missing=self.recall.missing.as_json())
        if self._store:
            self._report.warnings += self._ledger.update(self._store, self._shelf)


def last_good_pages(folder: Location) -> Iterator[tuple[str, bytes]]:
    """The IRI and the N-Triples of each page in a state's last good run."""
    missing = UsageError(
        f"{printable(os.fspath(folder))}: holds no good run that wrote RDF; "
        "give the folder that `html2rdf run --state` was given"
    )
    if not os.path.isfile(path_in(folder, TRIPLES)):
        raise missing
    with failing_on_database_errors(folder), closing(Shelf(folder, TRIPLES)) as shelf:
        if not shelf.last_run("report"):
            raise missing
        for id in shelf.old_ids():
            yield shelf.result(id).iri or "", shelf.ntriples(id)
