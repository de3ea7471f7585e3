"""Dividing the pages into shares of work, and giving the results back in the pages' order."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from queue import SimpleQueue
from time import monotonic

from html2rdf.report import RunError
from html2rdf.runner.job import Processor
from html2rdf.runner.results import Result
from html2rdf.runner.revisits import Task
from html2rdf.runner.workers import Reply, Worker

SHARE_BYTES = 2_000_000
SHARE_SECONDS = 0.5
"""Pages that arrive slowly, as in a crawl, do not wait for a full share."""
PAGE_OVERHEAD_BYTES = 4_000
"""What any page costs, however small, in bytes of markup that would take as long."""
SHARES_WORTH_WORKERS = 2
_QUEUED_FOR_EACH = 2
_AHEAD_FOR_EACH = 4


class Pool:
    """Runs shares here, and starts workers once there is enough to be worth them."""

    def __init__(self, process: Processor) -> None:
        self._process = process
        self._asked = process.job.options.workers
        # A user's function may not pickle, and its side effects belong in this process.
        self._size = 1 if process.job.model.runs_python else self._asked or _cores()
        self._workers: list[Worker] = []
        self._inbox: SimpleQueue[tuple[Worker, Reply]] = SimpleQueue()

    def run(self, sources: Iterable[Task]) -> Iterator[list[Result]]:
        shares = in_shares(sources)
        if self._size > 1 and not self._workers:
            first = list(islice(shares, max(self._size, SHARES_WORTH_WORKERS)))
            weight = sum(weight for _, weight in first)
            if len(first) > 1 and (self._asked or weight >= SHARES_WORTH_WORKERS * SHARE_BYTES):
                self._start(min(self._size, len(first)))
            shares = chain((first.pop(0) for _ in range(len(first))), shares)
        if self._workers:
            return self._run_in_workers(share for share, _ in shares)
        return (self._process(share) for share, _ in shares)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _start(self, count: int) -> None:
        # If the system allows no more processes or files, those that started do the work.
        with suppress(OSError):
            for _ in range(count):
                self._workers.append(Worker(self._process.job, self._workers))
        for worker in self._workers:
            worker.listen(self._inbox)

    def _run_in_workers(self, shares: Iterator[list[Task]]) -> Iterator[list[Result]]:
        done: dict[int, list[Result]] = {}
        sent = given = 0
        while True:
            # A slow share holds up only so many finished ones, which keeps memory flat.
            while sent - given < _AHEAD_FOR_EACH * len(self._workers):
                worker = min(self._workers, key=lambda worker: len(worker.assigned))
                if len(worker.assigned) >= _QUEUED_FOR_EACH or not (share := next(shares, None)):
                    break
                try:
                    message = pickle.dumps(share, pickle.HIGHEST_PROTOCOL)
                except TypeError:  # An lxml tree cannot leave this process.
                    done[sent] = self._process(share)
                else:
                    worker.assigned.append((sent, share))
                    worker.send(message)
                sent += 1
            if given == sent:
                return
            if given in done:
                yield done.pop(given)
                given += 1
                continue
            worker, reply = self._inbox.get()
            if reply is None:
                raise RunError("a worker was killed; if memory ran out, try fewer --workers")
            number, share = worker.assigned.pop(0)
            if isinstance(reply, RecursionError):  # Records that are too deep to pickle.
                reply = self._process(share)
            if isinstance(reply, BaseException):
                raise reply
            done[number] = reply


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
