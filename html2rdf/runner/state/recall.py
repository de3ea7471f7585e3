"""Choosing each page's result: a fresh one, the unchanged one, or the one before an accident."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from html2rdf.errors import Problem
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.runner.outcome import Extracted, Failed, Kept, Outcome, Pending, Unchanged
from html2rdf.runner.pool import CHUNK_BYTES, RunTasks
from html2rdf.runner.processor import Processor
from html2rdf.runner.state.databases import as_blob
from html2rdf.runner.state.documents import restore_result
from html2rdf.runner.state.doubts import Doubts
from html2rdf.runner.state.matching import PageMatch, PageMatcher
from html2rdf.runner.state.missing import MissingPages, listing_of
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.runner.state.tracking import IS_KEPT, Keeper, TrackedPage, Verdict
from html2rdf.runner.tasks import Recheck, Task
from html2rdf.sources import Supply

if TYPE_CHECKING:
    from html2rdf.runner.state.accidents import AccidentJudge

_MOST_WAITING = 5_000
"""How many unchanged pages may wait in memory behind pages that the workers still have."""
_KEPT_UNREAD = f"{IS_KEPT} --drop-failed"


class Recall:
    """Stands before the workers, and answers from the last good run wherever it can or must."""

    def __init__(self, results: ResultStore, matcher: PageMatcher, processor: Processor) -> None:
        self._results, self._matcher, self._job = results, matcher, processor.job
        self._options, self._evidence = self._job.options, processor.evidence
        self.keeper = Keeper(results, matcher, self._job, list(processor.rules))
        self.missing = MissingPages(results, matcher, self._options)
        self.doubts = Doubts(results, matcher, self.keeper, self.missing)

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
        yield from _in_chunks(chain(self._withheld(supply.withheld), self._missing(supply)))

    def _tasks(self, level: Iterator[Source], queue: deque[PageMatch]) -> Iterator[Task]:
        """Add every page to the queue, and yield a task for each page that needs a worker.

        This stops early if too many unchanged pages are waiting in the queue.
        """
        waiting = 0
        for source in level:
            match = self._matcher.match(source, listing_of(source))
            queue.append(match)
            if old := match.entry.old:
                self.missing.mark_reached(old.id)
            if not old or isinstance(source, Unreadable):
                self.missing.add_new_page(source)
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
                yield self._unchanged(queue.popleft())
            elif outcome := next(fresh, None):
                yield self._choose(queue.popleft(), outcome)
            else:
                return

    def _choose(self, match: PageMatch, outcome: Outcome) -> TrackedPage:
        """Choose between the outcome that a worker gave and the page's stored result."""
        if isinstance(outcome, Unchanged):
            return self._unchanged(match._replace(entry=match.entry._replace(keeps_row=True)))
        if isinstance(outcome, Failed):
            return self._failed(match, outcome)
        if match.digest:
            outcome = outcome._replace(digest=match.digest)
        page = TrackedPage(outcome, match.entry, match.listing)
        if self._options.force or not self._results.last_old_id:
            return page
        if not (old := match.entry.old):
            self.missing.add_new_result(outcome)
            return page._replace(verdict=Verdict(is_unusual=self._judge.is_unusual(outcome)))
        assert match.source
        verdict = self._judge.judge(old, outcome, match.source)
        if verdict.is_notice and outcome.findings.values_hash:
            self.doubts.notices.add(outcome.findings.values_hash)
        if verdict.accident:
            return self.keeper.keep_instead(page, verdict.accident)
        if verdict.is_emptied and not verdict.lost_links:
            self.missing.add_dead_end(old.id, f"{match.label}, which lists nothing now")
        return page._replace(verdict=verdict)

    @cached_property
    def _judge(self) -> "AccidentJudge":
        from html2rdf.runner.state.accidents import AccidentJudge

        return AccidentJudge(self._results, self._matcher, self._job, self._evidence)

    def _failed(self, match: PageMatch, outcome: Failed) -> TrackedPage:
        old, cause = match.entry.old, outcome.problem.message
        if old and outcome.is_gone:
            self.missing.add_dead_end(old.id, f"{match.label}, which is gone")
        if not old or outcome.is_gone or self._options.drop_failed:
            return TrackedPage(outcome, match.entry)
        is_diverted = isinstance(match.source, Unreadable) and match.source.is_diverted
        verdict = Verdict(cause) if is_diverted else None
        problem = Problem(match.label, f"{cause}; {IS_KEPT if verdict else _KEPT_UNREAD}")
        kept = self.keeper.keep(match.label, old, [problem])
        return kept._replace(listing=match.listing, verdict=verdict)

    def _withheld(self, reasons: Mapping[str, str]) -> Iterator[TrackedPage]:
        """Keep the pages that a source named but could not give. `reasons` is by page key."""
        for key, reason in reasons.items():
            old = self._results.find(as_blob(key))
            if old and not self.missing.was_reached(old.id) and not self._options.drop_failed:
                self.missing.mark_reached(old.id)
                yield self.keeper.keep(key, old, [Problem(key, f"{reason}; {_KEPT_UNREAD}")])

    def _missing(self, supply: Supply) -> Iterator[TrackedPage]:
        for id, reason, is_problem in self.missing.to_keep(hit_page_cap=supply.hit_page_cap):
            label, old = self._results.label(id), self._results.row(id)
            if is_problem:
                yield self.keeper.keep(
                    label, old, [Problem(label, f"{reason}; it is kept for this run")]
                )
            else:
                yield self.keeper.keep(label, old, [], warnings=[reason])

    def _unchanged(self, match: PageMatch) -> TrackedPage:
        label, entry = match.label, match.entry
        assert entry.old
        result = restore_result(entry.old.id, label, self._results, self._job, is_current=True)
        return TrackedPage(result, entry, match.listing)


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
