"""Choosing each page's result: a fresh one, the stored one, or the last good one if it fails."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from html2rdf.errors import Problem
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, Failed, Findings, Kept, Outcome, Pending, Unchanged
from html2rdf.runner.pool import CHUNK_BYTES, RunTasks
from html2rdf.runner.state.databases import as_blob
from html2rdf.runner.state.documents import restore_result
from html2rdf.runner.state.matching import PageMatch, PageMatcher
from html2rdf.runner.state.missing import MissingPages
from html2rdf.runner.state.result_store import Entry, ResultStore, StoredPage
from html2rdf.runner.tasks import Recheck, Task
from html2rdf.sources import Supply

_MOST_WAITING = 5_000
"""How many unchanged pages may wait in memory behind pages that the workers still have."""
_KEPT = "its last good result is kept, unless you give --force"


class TrackedPage(NamedTuple):
    """A page's outcome in this run, with the entry under which the state stores the page."""

    outcome: Extracted | Pending | Kept | Failed
    entry: Entry
    draft: bytes = b""
    """The draft that the outcome was finished from, which is stored to link the page again."""


class Recall:
    """Stands before the workers, and answers from the last good run wherever it can."""

    def __init__(self, results: ResultStore, matcher: PageMatcher, job: Job) -> None:
        self._results, self._matcher, self._job = results, matcher, job
        self.missing = MissingPages(results)
        self._follows_links = job.model.follows_links

    def read_level(
        self, level: Iterable[Source], run_tasks: RunTasks
    ) -> Iterator[list[TrackedPage]]:
        """Yield every page of a crawl level in order. Only those that may have changed are run."""
        remaining = iter(level)
        while (first := next(remaining, None)) is not None:
            queue: deque[PageMatch] = deque()
            for outcomes in run_tasks(self._tasks(chain([first], remaining), queue)):
                yield from _in_chunks(self._in_order(queue, iter(outcomes)))
            yield from _in_chunks(self._in_order(queue, iter(())))

    def unreached(self, supply: Supply) -> Iterator[list[TrackedPage]]:
        """Yield the stored pages that this run did not reach, but which may not be gone.

        This must be read after the last crawl level.
        """
        if not self._job.options.drop_failed:
            hidden = () if self._job.options.force else self._hidden()
            yield from _in_chunks(chain(self._withheld(supply.withheld), hidden))

    def _tasks(self, level: Iterator[Source], queue: deque[PageMatch]) -> Iterator[Task]:
        """Add every page to the queue, and yield a task for each page that needs a worker.

        This stops early if too many unchanged pages are waiting in the queue.
        """
        waiting = 0
        for source in level:
            match = self._matcher.match(source)
            queue.append(match)
            if old := match.entry.old:
                self.missing.mark_reached(old.id)
            if isinstance(source, Unreadable) and source.hides_pages:
                self.missing.add_failure(source)
            if match.entry.keeps_row:
                waiting += 1
                if waiting == _MOST_WAITING:
                    return
            elif isinstance(source, Page | Unreadable | NotModified):
                yield source
            else:
                is_comparable = old and old.fingerprint == match.entry.fingerprint
                yield Recheck(source, old.digest if old and is_comparable else b"")

    def _in_order(self, queue: deque[PageMatch], fresh: Iterator[Outcome]) -> Iterator[TrackedPage]:
        """Yield pages from the front of the queue, until one needs an outcome that has not come."""
        while queue:
            if queue[0].entry.keeps_row:
                match = queue.popleft()
                yield self._unchanged(match.label, match.entry)
            elif outcome := next(fresh, None):
                yield self._choose(queue.popleft(), outcome)
            else:
                return

    def _choose(self, match: PageMatch, outcome: Outcome) -> TrackedPage:
        """Choose between the outcome that a worker gave and the page's stored result."""
        entry = match.entry
        if isinstance(outcome, Unchanged):
            return self._unchanged(match.label, entry._replace(keeps_row=True))
        last_good = None if match.is_gone or self._job.options.force else entry.old
        if isinstance(outcome, Failed):
            if not last_good:
                return TrackedPage(outcome, entry)
            problem = Problem(match.label, f"{outcome.problem.message}; {_KEPT}")
            return self._keep(match.label, last_good, [problem])
        if last_good and (reason := self._loss(last_good, outcome)):
            problems = [*outcome.findings.problems, Problem(match.label, f"{reason}; {_KEPT}")]
            return self._keep(match.label, last_good, problems, new_links=outcome.links)
        return TrackedPage(outcome._replace(digest=outcome.digest or match.digest), entry)

    def _loss(self, old: StoredPage, outcome: Extracted | Pending) -> str | None:
        """Return why a page that was read should keep its last result, or None if it need not."""
        if outcome.findings.has_values:
            return None
        before = self._results.result(old.id)
        if before.findings.has_values:
            return "had values, and now has none"
        # The pages behind a listing would go with its links.
        if self._follows_links and before.links and not outcome.links:
            return "had links, and now has none"
        return None

    def _withheld(self, reasons: Mapping[str, str]) -> Iterator[TrackedPage]:
        """Keep the pages that a source named but could not give. `reasons` is by page key."""
        for key, reason in reasons.items():
            old = self._results.find(as_blob(key))
            if old and not self.missing.was_reached(old.id):
                self.missing.mark_reached(old.id)
                yield self._keep(key, old, [Problem(key, f"{reason}; {_KEPT}")])

    def _hidden(self) -> Iterator[TrackedPage]:
        """Keep the pages that may be missing only because something that lists pages failed."""
        for id, failed in self.missing.hidden():
            warning = f"pages that are missing were kept, as {failed} failed; --force drops them"
            yield self._keep(None, self._results.row(id), [], [warning])

    def _unchanged(self, label: str, entry: Entry) -> TrackedPage:
        assert entry.old
        result = restore_result(entry.old.id, label, self._results, self._job, is_current=True)
        return TrackedPage(result, entry)

    def _keep(
        self,
        label: str | None,
        old: StoredPage,
        problems: Sequence[Problem],
        warnings: Sequence[str] = (),
        new_links: Sequence[str] = (),
    ) -> TrackedPage:
        """Return a page's last good result, with this run's problems and warnings about it."""
        is_current = self._matcher.is_current(old)
        result = restore_result(old.id, label, self._results, self._job, is_current=is_current)
        # The rules' counts are kept too, or a listing that is down for a night would be drift.
        findings = result.findings if is_current else Findings(result.findings.triples)
        result = result._replace(
            findings=findings._replace(problems=problems, warnings=warnings),
            links=[*result.links, *new_links] if self._follows_links else (),
        )
        entry = Entry(old.key, old.stamp, old.fingerprint, old, keeps_row=True)
        return TrackedPage(Kept(result), entry)


def _in_chunks(pages: Iterable[TrackedPage]) -> Iterator[list[TrackedPage]]:
    """Yield pages in lists of limited size, since the whole dataset may be unchanged."""
    chunk: list[TrackedPage] = []
    size = 0
    for page in pages:
        chunk.append(page)
        size += _size_in_memory(page.outcome)
        if size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _size_in_memory(outcome: Extracted | Pending | Kept | Failed) -> int:
    """Estimate how many bytes an outcome holds."""
    fixed_size, size_of_link = 1_000, 100
    if isinstance(outcome, Kept):
        outcome = outcome.last_good
    if isinstance(outcome, Failed):
        return fixed_size
    size = fixed_size + size_of_link * len(outcome.links)
    if isinstance(outcome, Pending):
        return size + len(outcome.draft)
    return size + len(outcome.document) + len(outcome.provenance)
