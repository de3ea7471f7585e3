"""Lookups across pages in a run with a state.

A page that has not changed may still link to a page that has been renamed or removed. So the state
keeps the draft of every page that looks up keys, and finishes it again when the keys change.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain

from html2rdf.runner.job import Job
from html2rdf.runner.linking import (
    declared_keys,
    finished_page,
    finishing_pool,
    first_pass,
    keys_version,
)
from html2rdf.runner.outcome import Extracted, Failed, Outcome, Pending
from html2rdf.runner.state.documents import document_to_store
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.runner.state.tracking import TrackedPage
from html2rdf.runner.tasks import FinishDraft


def link_tracked_pages(
    chunks: Iterable[list[TrackedPage]], results: ResultStore, job: Job, stack: ExitStack
) -> Iterator[list[TrackedPage]]:
    """Yield the pages of a whole run in their order, each linked with this run's keys."""
    spool, keys = first_pass(chunks, lambda page: declared_keys(page.outcome), stack)
    linker = _Linker(results, job, keys_version(keys))
    # The workers read ahead, so the drafts come from a loop of their own.
    tasks = (
        FinishDraft(first.label, linker.draft_of(page))
        for page in chain.from_iterable(spool)
        if (first := linker.outcome_to_link(page))
    )
    answers = chain.from_iterable(finishing_pool(job, keys, stack)(tasks))
    for pages in spool:
        yield [
            linker.linked(page, first, next(answers))
            if (first := linker.outcome_to_link(page))
            else page
            for page in pages
        ]


class _Linker:
    """Decides which pages to link, and which of those get a new row in the result store."""

    def __init__(self, results: ResultStore, job: Job, version: bytes) -> None:
        self._results, self._job, self._version = results, job, version

    def outcome_to_link(self, page: TrackedPage) -> Pending | Extracted | None:
        """Return a page's outcome if it is pending or was linked with other keys, else None."""
        outcome, entry = page.outcome, page.entry
        if isinstance(outcome, Pending):
            return outcome
        if isinstance(outcome, Extracted) and entry.old and entry.keeps_row:
            return None if entry.old.keys_version in (None, self._version) else outcome
        return None

    def draft_of(self, page: TrackedPage) -> bytes:
        if isinstance(page.outcome, Pending):
            return page.outcome.draft
        assert page.entry.old
        return self._results.draft(page.entry.old.id)

    def linked(self, page: TrackedPage, first: Pending | Extracted, answer: Outcome) -> TrackedPage:
        """Return a page with its finished outcome. If linking changed nothing, it keeps its row."""
        result = finished_page(first, answer)
        entry = page.entry._replace(keys_version=self._version)
        if isinstance(result, Failed):
            return TrackedPage(result, entry._replace(keeps_row=False))
        if entry.old and entry.keeps_row:
            if self._is_stored(result, entry.old.id):
                return page._replace(outcome=first, entry=entry)
            evidence = self._results.evidence(entry.old.id)
            result = result._replace(digest=entry.old.digest, evidence=evidence)
        entry = entry._replace(keeps_row=False)
        return page._replace(outcome=result, entry=entry, draft=self.draft_of(page))

    def _is_stored(self, result: Extracted, id: int) -> bool:
        """Return whether a row of the result store already holds exactly this result."""
        stored = self._results.result(id)
        return (
            stored.document == document_to_store(result, self._job)
            and stored.provenance == result.provenance
            and json.dumps(stored.findings.as_json()) == json.dumps(result.findings.as_json())
            and self._results.ntriples(id) == result.ntriples
        )
