"""Deciding for each page whether it needs work, and what stands in for one that fails."""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from html2rdf.errors import PageError, Problem
from html2rdf.operations import OPERATIONS
from html2rdf.page import Page, Source, Unchanged, Unreadable
from html2rdf.runner.job import Job
from html2rdf.runner.pool import SHARE_BYTES
from html2rdf.runner.results import Findings, Result
from html2rdf.runner.revisits import Revisit, Task, digest_of
from html2rdf.runner.state.databases import as_blob, as_text
from html2rdf.runner.state.documents import record_of, stored_document, written_again
from html2rdf.runner.state.shelf import Entry, Row, Shelf
from html2rdf.sources.files import File

Extract = Callable[[Iterable[Task]], Iterator[list[Result]]]

_MOST_WAITING = 5_000
"""Unchanged pages that may wait for their turn behind pages that the workers have."""
_KEPT = "its last good result is kept, unless you give --force"


class _Turn(NamedTuple):
    """A page's place in the order of the run."""

    label: str
    entry: Entry
    digest: bytes = b""
    is_gone: bool = False


class Recall:
    def __init__(self, shelf: Shelf, job: Job) -> None:
        self._shelf, self._job = shelf, job
        self._fingerprint = job.fingerprint()
        self._follows_links = job.model.follows_links
        self._shows_label = bool(job.options.provenance or job.options.page_shapes)
        self._shows_name = any(a.operation is OPERATIONS["Source"] for a in job.model.actions)
        self._times_met: dict[int, int] = {}
        """By the hash of a key, which is smaller. A clash would only cost an extraction."""
        self._is_met = bytearray(shelf.last_old + 1)
        self._linked_digests: dict[tuple[int, int, bytes | None], bytes] = {}
        self._hider: str | None = None

    def stamp_of(self, key: str) -> str | None:
        """None unless the stored result can stand for a page that the server does not send."""
        row = None if hash(key) in self._times_met else self._shelf.find(as_blob(key))
        is_usable = row and row.recipe.startswith(self._fingerprint)
        return as_text(row.stamp) if row and row.stamp and is_usable else None

    def iri_of(self, key: str) -> str | None:
        row = None if self._job.options.force else self._shelf.find(as_blob(key))
        return self._shelf.result(row.id).iri if row else None

    def run(self, wave: Iterable[Source], extract: Extract) -> Iterator[list[Result]]:
        """Every page's result in order, though `extract` gets only those that may have changed."""
        sources = iter(wave)
        while (first := next(sources, None)) is not None:
            turns: deque[_Turn] = deque()
            for results in extract(self._sifted(chain([first], sources), turns)):
                yield from _in_shares(self._in_turn(turns, iter(results)))
            yield from _in_shares(self._in_turn(turns, iter(())))

    def unreached(self) -> Iterator[list[Result]]:
        """After the waves: the pages that a failure may have hidden, which so are not gone."""
        if not self._hider or self._job.options.force:
            return
        warning = f"pages that are missing were kept, as {self._hider} failed; --force drops them"
        failure = Findings(warnings=[warning], failed=True)
        ids = [id for id in self._shelf.old_ids() if not self._is_met[id]]
        rows = map(self._shelf.row, ids)
        yield from _in_shares(self._kept(None, key, row, failure) for key, row in rows)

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

    def _sifted(self, sources: Iterator[Source], turns: deque[_Turn]) -> Iterator[Task]:
        """Gives the pages that need work. It stops early once too many others are waiting."""
        waiting = 0
        for source in sources:
            turns.append(turn := self._turn_of(source))
            if turn.entry.is_stored:
                if (waiting := waiting + 1) == _MOST_WAITING:
                    return
            elif isinstance(source, Page | Unreadable | Unchanged):
                yield source
            else:
                old = turn.entry.old
                is_comparable = old and old.recipe == turn.entry.recipe
                yield Revisit(source, old.digest if old and is_comparable else b"")

    def _turn_of(self, source: Source) -> _Turn:
        digest = digest_of(source) if isinstance(source, Page) else b""
        key = self._numbered(source.key or digest.hex())
        stamp = as_blob(text) if (text := source.stamp) else None
        recipe = self._recipe(source)
        if old := self._shelf.find(key):
            self._is_met[old.id] = True
        if isinstance(source, Unreadable):
            self._hider = self._hider or (source.label if source.hides_pages else None)
            return _Turn(source.label, Entry(key, None, recipe, old), is_gone=source.is_gone)
        if isinstance(source, Unchanged):
            is_same = bool(old)
        elif not old or old.recipe != recipe:
            is_same = False
        elif isinstance(source, Page):
            is_same = bool(digest) and digest == old.digest
        else:
            is_same = (
                bool(stamp and stamp == old.stamp)
                or self._linked_digest(source, stamp) == old.digest
            )
        return _Turn(source.label, Entry(key, stamp, recipe, old, is_same), digest)

    def _numbered(self, key: str) -> bytes:
        """Rows of a feed, or captures, may share a key."""
        times = self._times_met[hash(key)] = self._times_met.get(hash(key), 0) + 1
        return as_blob(key if times == 1 else f"{key}\n{times}")

    def _recipe(self, source: Source) -> bytes:
        """What a page is called counts only if the output shows it."""
        if not (self._shows_label or self._shows_name):
            return self._fingerprint
        name = getattr(source, "name", None) if self._shows_name else None
        names = ascii((name, self._shows_label and source.label))
        return self._fingerprint + sha256(names.encode()).digest()[:8]

    def _linked_digest(self, source: Source, stamp: bytes | None) -> bytes | None:
        """A file's stamp moves whenever a hard link to it comes or goes. Read it once for all."""
        try:
            if not isinstance(source, File) or (status := os.stat(source.path)).st_nlink == 1:
                return None
            file = status.st_dev, status.st_ino, stamp
            if stamp is None or file not in self._linked_digests:
                if len(self._linked_digests) == _MOST_WAITING:
                    self._linked_digests.clear()
                page = source.load(self._job.options.size_limit_in_bytes)
                self._linked_digests[file] = digest_of(page, is_file=True)
        except (OSError, PageError):
            return None
        return self._linked_digests[file]

    def _in_turn(self, turns: deque[_Turn], fresh: Iterator[Result]) -> Iterator[Result]:
        """As far as the fresh results reach."""
        while turns:
            if turns[0].entry.is_stored:
                label, entry, _, _ = turns.popleft()
                yield self._stored(label, entry)
            elif result := next(fresh, None):
                yield self._judged(turns.popleft(), result)
            else:
                return

    def _judged(self, turn: _Turn, result: Result) -> Result:
        entry, found = turn.entry, result.findings
        if not (result.iri or found.failed):
            return self._stored(turn.label, entry._replace(is_stored=True))
        if entry.old and not (found.has_values or turn.is_gone or self._job.options.force):
            if found.failed:
                problems = [Problem(turn.label, f"{found.problems[0].message}; {_KEPT}")]
                failure = Findings(problems=problems, failed=True)
                return self._kept(turn.label, entry.key, entry.old, failure)
            if lost := self._lost(entry.old, result):
                problems = [*found.problems, Problem(turn.label, f"{lost}; {_KEPT}")]
                failure = Findings(problems=problems, failed=True)
                kept = self._kept(turn.label, entry.key, entry.old, failure)
                return kept._replace(links=[*kept.links, *result.links])
        if found.failed:
            return result
        return result._replace(entry=entry, digest=result.digest or turn.digest)

    def _lost(self, old: Row, result: Result) -> str | None:
        """What a page that has no values has lost, if anything."""
        before = self._shelf.result(old.id)
        if before.findings.has_values:
            return "had values, and now has none"
        # The pages behind a listing would go with its links.
        is_dead_end = self._follows_links and before.links and not result.links
        return "had links, and now has none" if is_dead_end else None

    def _kept(self, label: str | None, key: bytes, old: Row, failure: Findings) -> Result:
        is_current = old.recipe.startswith(self._fingerprint)
        entry = Entry(key, old.stamp, old.recipe, old, is_stored=True)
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
        job, result = self._job, self._shelf.result(entry.old.id, label, entry)
        if job.options.output_shapes:
            result = result._replace(ntriples=self._shelf.ntriples(entry.old.id))
        if is_current and job.writes_lines:
            lines = job.lines_of(result.document, result.graph)
            return result if lines is result.document else result._replace(document=lines)
        if job.writer and (is_current or job.records):
            return result
        if job.records:
            return result._replace(document=record_of(result))
        is_needed = job.writer or not job.options.store
        ntriples = self._shelf.ntriples(entry.old.id) if is_needed else b""
        return result._replace(document=written_again(result, ntriples, job))


def _in_shares(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Lists that are small enough to hold."""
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
