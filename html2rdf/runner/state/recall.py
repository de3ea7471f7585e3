"""Choosing each page's result: a fresh one, the unchanged one, or the one before an accident."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from html2rdf.errors import Problem
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.runner.outcome import Extracted, Failed, Findings, Kept, Outcome, Pending, Unchanged
from html2rdf.runner.pool import CHUNK_BYTES, RunTasks
from html2rdf.runner.processor import Processor
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.spool import Spool
from html2rdf.runner.state.databases import as_blob
from html2rdf.runner.state.documents import restore_result
from html2rdf.runner.state.matching import PageMatch, PageMatcher
from html2rdf.runner.state.missing import MissingPages, listing_of
from html2rdf.runner.state.result_store import Entry, ResultStore, StoredPage
from html2rdf.runner.tasks import Recheck, Task
from html2rdf.sources import Supply

if TYPE_CHECKING:
    from html2rdf.runner.state.accidents import AccidentJudge

_MOST_WAITING = 5_000
"""How many unchanged pages may wait in memory behind pages that the workers still have."""
_KEPT = "its last good result is kept, unless you give --force"
_KEPT_UNREAD = f"{_KEPT} --drop-failed"


class TrackedPage(NamedTuple):
    """A page's outcome in this run, with the entry under which the state stores the page."""

    outcome: Extracted | Pending | Kept | Failed
    entry: Entry
    listing: str = ""
    """The sitemap or folder that listed the page in this run, if any."""
    replacement: str | None = None
    """A hash of the page's new values, if they replace all of its old ones. See `Verdict`."""
    draft: bytes = b""
    """The draft that the outcome was finished from, which is stored to link the page again."""


class Recall:
    """Stands before the workers, and answers from the last good run wherever it can or must."""

    def __init__(self, results: ResultStore, matcher: PageMatcher, processor: Processor) -> None:
        self._results, self._matcher, self._job = results, matcher, processor.job
        self._options, self._follows_links = self._job.options, self._job.model.follows_links
        self._rule_labels = processor.evidence.rule_labels
        self.missing = MissingPages(results, matcher, self._options)
        self.notices: set[str] = set()
        """The hashes of the values that several pages were replaced with, as by an error page."""
        self._judge: AccidentJudge | None = None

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

    def without_notices(
        self, chunks: Iterator[list[TrackedPage]], stack: ExitStack
    ) -> Iterator[list[TrackedPage]]:
        """Yield the same pages, but keep those that were all replaced with the very same values.

        That shows only when every page is read. So from the first replaced page on, the pages wait
        in a temporary file.
        """
        spool: Spool[list[TrackedPage]] = Spool(temporary_file(stack))
        # Two addresses of one page change together, so the pages must have differed before.
        earlier_values: dict[str, set[int | None]] = defaultdict(set)
        for pages in chunks:
            for page in pages:
                if page.replacement and page.entry.old:
                    findings = self._results.result(page.entry.old.id).findings
                    earlier_values[page.replacement].add(findings.values_hash)
            if earlier_values:
                spool.append(pages)
            else:
                yield pages
        known = set(self._results.last_run("notices") or ())
        self.notices = {new for new, old in earlier_values.items() if len(old) > 1 or new in known}
        for pages in spool:
            yield [self._keep_if_notice(page) for page in pages]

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
        if not (old := match.entry.old) or self._options.force:
            return page
        assert match.source
        verdict = self._accident_judge().judge(old, outcome, match.source)
        if verdict.accident:
            return self._keep_instead(page, verdict.accident)
        if verdict.is_emptied:
            self.missing.add_dead_end(old.id, f"{match.label}, which lists nothing now")
        return page._replace(replacement=verdict.replacement)

    def _accident_judge(self) -> "AccidentJudge":
        if not self._judge:
            from html2rdf.runner.state.accidents import AccidentJudge

            self._judge = AccidentJudge(self._results, self._matcher, self._job, self._rule_labels)
        return self._judge

    def _failed(self, match: PageMatch, outcome: Failed) -> TrackedPage:
        old = match.entry.old
        if old and outcome.is_gone:
            self.missing.add_dead_end(old.id, f"{match.label}, which is gone")
        if not old or outcome.is_gone or self._options.drop_failed:
            return TrackedPage(outcome, match.entry)
        cause = outcome.problem.message
        advice = "its last good result is kept" if "--force" in cause else _KEPT_UNREAD
        problem = Problem(match.label, f"{cause}; {advice}")
        return self._keep(match.label, old, [problem])._replace(listing=match.listing)

    def _keep_if_notice(self, page: TrackedPage) -> TrackedPage:
        if page.replacement not in self.notices:
            return page
        assert page.entry.old and isinstance(page.outcome, Extracted | Pending)
        # The crawl has followed the links of the notice, and not those of the page that is kept.
        self.missing.add_dead_end(page.entry.old.id, f"{page.outcome.label}, which is kept")
        return self._keep_instead(page, "now gives the very same values as other changed pages")

    def _keep_instead(self, page: TrackedPage, accident: str) -> TrackedPage:
        """Return the last good result of a page that was read, but whose change is an accident."""
        outcome, old = page.outcome, page.entry.old
        assert old and isinstance(outcome, Extracted | Pending)
        problems = [*outcome.findings.problems, Problem(outcome.label, f"{accident}; {_KEPT}")]
        kept = self._keep(outcome.label, old, problems, new_links=outcome.links)
        return kept._replace(listing=page.listing)

    def _withheld(self, reasons: Mapping[str, str]) -> Iterator[TrackedPage]:
        """Keep the pages that a source named but could not give. `reasons` is by page key."""
        for key, reason in reasons.items():
            old = self._results.find(as_blob(key))
            if old and not self.missing.was_reached(old.id) and not self._options.drop_failed:
                self.missing.mark_reached(old.id)
                yield self._keep(key, old, [Problem(key, f"{reason}; {_KEPT_UNREAD}")])

    def _missing(self, supply: Supply) -> Iterator[TrackedPage]:
        for id, reason, is_problem in self.missing.to_keep(hit_page_cap=supply.hit_page_cap):
            label, old = self._results.label(id), self._results.row(id)
            if is_problem:
                yield self._keep(label, old, [Problem(label, f"{reason}; it is kept for this run")])
            else:
                yield self._keep(label, old, [], [reason])

    def _unchanged(self, match: PageMatch) -> TrackedPage:
        label, entry = match.label, match.entry
        assert entry.old
        result = restore_result(entry.old.id, label, self._results, self._job, is_current=True)
        return TrackedPage(result, entry, match.listing)

    def _keep(
        self,
        label: str,
        old: StoredPage,
        problems: Sequence[Problem],
        warnings: Sequence[str] = (),
        new_links: Sequence[str] = (),
    ) -> TrackedPage:
        """Return a page's last good result, with this run's problems and warnings about it."""
        is_current = self._matcher.is_current(old)
        result = restore_result(old.id, label, self._results, self._job, is_current=is_current)
        # The rules' counts are kept too, or a listing that is down for a night would be a loss.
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
