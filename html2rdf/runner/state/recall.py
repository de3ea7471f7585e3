"""Giving each page's result: a fresh one, the stored one, or the last good one if it fails."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain

from html2rdf.errors import Problem
from html2rdf.page import Page, Source, Unchanged, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.pool import SHARE_BYTES
from html2rdf.runner.results import Findings, Result
from html2rdf.runner.state.databases import as_blob
from html2rdf.runner.state.documents import restored, stored_document
from html2rdf.runner.state.matching import Match, Matcher
from html2rdf.runner.state.missing import Missing
from html2rdf.runner.state.shelf import Entry, Row, Shelf
from html2rdf.runner.tasks import Recheck, Task

Extract = Callable[[Iterable[Task]], Iterator[list[Result]]]

_MOST_WAITING = 5_000
"""Unchanged pages that may wait for their turn behind pages that the workers have."""
_KEPT = "its last good result is kept, unless you give --force"


class Recall:
    def __init__(self, shelf: Shelf, job: Job) -> None:
        self._shelf, self._job = shelf, job
        self.matcher, self.missing = Matcher(shelf, job), Missing(shelf)
        self._follows_links = job.model.follows_links

    def run(self, wave: Iterable[Source], extract: Extract) -> Iterator[list[Result]]:
        """Every page's result in order, though `extract` gets only those that may have changed."""
        sources = iter(wave)
        while (first := next(sources, None)) is not None:
            turns: deque[Match] = deque()
            for results in extract(self._sifted(chain([first], sources), turns)):
                yield from _in_shares(self._in_turn(turns, iter(results)))
            yield from _in_shares(self._in_turn(turns, iter(())))

    def unreached(self, withheld: Mapping[str, str]) -> Iterator[list[Result]]:
        """After the waves: the pages that this run did not meet, but which may not be gone."""
        if not self._job.options.force:
            yield from _in_shares(chain(self._withheld(withheld), self._hidden()))

    def has_stale_links(self, result: Result, version: bytes) -> bool:
        """Whether an unchanged page has looked up other keys than the pages now declare."""
        entry: Entry | None = result.entry
        if not (entry and entry.old and entry.is_stored) or result.findings.failed:
            return False
        return entry.old.linked not in (None, version)

    def draft_of(self, result: Result) -> bytes:
        return result.draft or self._shelf.draft(result.entry.old.id)

    def relinked(self, first: Result, second: Result, version: bytes) -> Result:
        """A page that was finished from its draft. If that changed nothing, it keeps its row."""
        if second.findings.failed:
            return second
        entry: Entry = first.entry._replace(linked=version)
        if entry.old and entry.is_stored:
            stored, job = self._shelf.result(entry.old.id), self._job
            before = stored.document, stored.provenance, json.dumps(stored.findings.as_json())
            now = (
                stored_document(second, job),
                second.provenance,
                json.dumps(second.findings.as_json()),
            )
            if before == now and self._shelf.ntriples(entry.old.id) == second.ntriples:
                return first._replace(entry=entry)
            first, entry = first._replace(digest=entry.old.digest), entry._replace(is_stored=False)
        return second._replace(entry=entry, digest=first.digest, draft=self.draft_of(first))

    def _sifted(self, sources: Iterator[Source], turns: deque[Match]) -> Iterator[Task]:
        """Gives the pages that need work. It stops early once too many others are waiting."""
        waiting = 0
        for source in sources:
            turns.append(turn := self.matcher.match(source))
            if old := turn.entry.old:
                self.missing.meet(old.id)
            if isinstance(source, Unreadable) and source.hides_pages:
                self.missing.add_failure(source)
            if turn.entry.is_stored:
                if (waiting := waiting + 1) == _MOST_WAITING:
                    return
            elif isinstance(source, Page | Unreadable | Unchanged):
                yield source
            else:
                is_comparable = old and old.recipe == turn.entry.recipe
                yield Recheck(source, old.digest if old and is_comparable else b"")

    def _in_turn(self, turns: deque[Match], fresh: Iterator[Result]) -> Iterator[Result]:
        """The results of the waiting pages in order, up to one that a worker has yet to give."""
        while turns:
            if turns[0].entry.is_stored:
                label, entry, _, _ = turns.popleft()
                yield self._stored(label, entry)
            elif result := next(fresh, None):
                yield self._judged(turns.popleft(), result)
            else:
                return

    def _judged(self, turn: Match, result: Result) -> Result:
        entry, found = turn.entry, result.findings
        if not (result.iri or found.failed):  # A recheck found the content as it was.
            return self._stored(turn.label, entry._replace(is_stored=True))
        may_be_kept = not (found.has_values or turn.is_gone or self._job.options.force)
        if entry.old and may_be_kept and (reason := self._loss(entry.old, result)):
            others = [] if found.failed else found.problems
            problems = [*others, Problem(turn.label, f"{reason}; {_KEPT}")]
            kept = self._kept(turn.label, entry.old, Findings(problems=problems))
            return kept._replace(links=[*kept.links, *result.links])
        if found.failed:
            return result
        return result._replace(entry=entry, digest=result.digest or turn.digest)

    def _loss(self, old: Row, result: Result) -> str | None:
        """Why the last result of a page that gave no values is to be kept, if it is."""
        if result.findings.failed:
            return result.findings.problems[0].message
        before = self._shelf.result(old.id)
        if before.findings.has_values:
            return "had values, and now has none"
        # The pages behind a listing would go with its links.
        is_dead_end = self._follows_links and before.links and not result.links
        return "had links, and now has none" if is_dead_end else None

    def _withheld(self, reasons: Mapping[str, str]) -> Iterator[Result]:
        for key, reason in reasons.items():
            if (old := self._shelf.find(as_blob(key))) and not self.missing.is_met(old.id):
                self.missing.meet(old.id)
                failure = Findings(problems=[Problem(key, f"{reason}; {_KEPT}")])
                yield self._kept(key, old, failure)

    def _hidden(self) -> Iterator[Result]:
        for id, failed in self.missing.hidden():
            warning = f"pages that are missing were kept, as {failed} failed; --force drops them"
            yield self._kept(None, self._shelf.row(id), Findings(warnings=[warning]))

    def _kept(self, label: str | None, old: Row, failure: Findings) -> Result:
        """The last good result, with the problems and warnings of `failure` for its own."""
        is_current = self.matcher.is_current(old)
        entry = Entry(old.key, old.stamp, old.recipe, old, is_stored=True)
        result = self._stored(label, entry, is_current=is_current)
        # Its counts go on too, or a listing that is down for a night would look like drift.
        found = result.findings if is_current else Findings(result.findings.triples)
        return result._replace(
            findings=found._replace(
                problems=failure.problems, warnings=failure.warnings, failed=True
            ),
            links=result.links if self._follows_links else (),
        )

    def _stored(self, label: str | None, entry: Entry, *, is_current: bool = True) -> Result:
        assert entry.old
        result = self._shelf.result(entry.old.id, label, entry)
        return restored(result, self._shelf, self._job, is_current=is_current)


def _in_shares(results: Iterable[Result]) -> Iterator[list[Result]]:
    """In lists of limited size, since a run of unchanged pages may be the whole dataset."""
    share: list[Result] = []
    weight = 0
    for result in results:
        share.append(result)
        weight += 1_000 + 100 * len(result.links) + len(result.provenance)
        weight += len(result.document or b"") + len(result.draft)
        if weight >= SHARE_BYTES:
            yield share
            share, weight = [], 0
    if share:
        yield share
