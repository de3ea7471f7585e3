"""Dividing the pages into shares of work, which run here or in workers."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from time import monotonic
from typing import TYPE_CHECKING

from html2rdf.runner.processor import Processor
from html2rdf.runner.results import Result
from html2rdf.runner.tasks import Task

if TYPE_CHECKING:
    from html2rdf.runner.crew import Crew

SHARE_BYTES = 2_000_000
SHARE_SECONDS = 0.5
"""Pages that arrive slowly, as in a crawl, do not wait for a full share."""
PAGE_OVERHEAD_BYTES = 4_000
"""What any page costs, however small, in bytes of markup that would take as long."""
SHARES_WORTH_WORKERS = 2


class Pool:
    """Runs shares here, and starts workers once there is enough to be worth them."""

    def __init__(self, process: Processor) -> None:
        self._process = process
        self._asked = process.job.options.workers
        # A user's function may not pickle, and its side effects belong in this process.
        self._size = 1 if process.job.model.runs_python else self._asked or _cores()
        self._crew: Crew | None = None

    def run(self, sources: Iterable[Task]) -> Iterator[list[Result]]:
        shares = in_shares(sources)
        if self._size > 1 and not self._crew:
            first = list(islice(shares, max(self._size, SHARES_WORTH_WORKERS)))
            weight = sum(weight for _, weight in first)
            if len(first) > 1 and (self._asked or weight >= SHARES_WORTH_WORKERS * SHARE_BYTES):
                self._start(min(self._size, len(first)))
            shares = chain((first.pop(0) for _ in range(len(first))), shares)
        if self._crew:
            return self._crew.run(share for share, _ in shares)
        return (self._process(share) for share, _ in shares)

    def close(self) -> None:
        if self._crew:
            self._crew.close()

    def _start(self, count: int) -> None:
        from html2rdf.runner.crew import Crew

        self._crew = Crew(self._process)
        self._crew.start(count)


def in_shares(sources: Iterable[Task]) -> Iterator[tuple[list[Task], int]]:
    """Runs of pages of about equal work, each with its weight in bytes."""
    share: list[Task] = []
    weight, due = 0, monotonic() + SHARE_SECONDS
    for source in sources:
        share.append(source)
        weight += source.size + PAGE_OVERHEAD_BYTES
        if weight >= SHARE_BYTES or monotonic() > due:
            yield share, weight
            share, weight, due = [], 0, monotonic() + SHARE_SECONDS
    if share:
        yield share, weight


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
