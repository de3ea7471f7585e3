"""Sharing out the pages in batches, and giving the results back in the pages' order."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from queue import SimpleQueue
from time import monotonic

from html2rdf.page import Source
from html2rdf.report import RunError
from html2rdf.runner.job import Batch, Processor
from html2rdf.runner.workers import Reply, Worker

BATCH_BYTES = 2_000_000
BATCH_SECONDS = 0.5
"""Pages that arrive slowly, as in a crawl, do not wait for a full batch."""
PAGE_OVERHEAD_BYTES = 4_000
"""What any page costs, however small, in bytes of markup that would take as long."""
BATCHES_WORTH_WORKERS = 2
_QUEUED_FOR_EACH = 2
_AHEAD_FOR_EACH = 4


class Pool:
    """Runs batches here, and starts workers once there is enough to be worth them."""

    def __init__(self, process: Processor) -> None:
        self._process = process
        self._asked = process.job.options.workers
        # A user's function may not pickle, and its side effects belong in this process.
        self._size = 1 if process.job.model.uses("Apply") else self._asked or _cores()
        self._workers: list[Worker] = []
        self._inbox: SimpleQueue[tuple[Worker, Reply]] = SimpleQueue()

    def run(self, sources: Iterable[Source]) -> Iterator[Batch]:
        batches = in_batches(sources)
        if self._size > 1 and not self._workers:
            first = list(islice(batches, max(self._size, BATCHES_WORTH_WORKERS)))
            weight = sum(weight for _, weight in first)
            if len(first) > 1 and (self._asked or weight >= BATCHES_WORTH_WORKERS * BATCH_BYTES):
                self._start(min(self._size, len(first)))
            batches = chain((first.pop(0) for _ in range(len(first))), batches)
        if self._workers:
            return self._run_in_workers(batch for batch, _ in batches)
        return (self._process(batch) for batch, _ in batches)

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

    def _run_in_workers(self, batches: Iterator[list[Source]]) -> Iterator[Batch]:
        done: dict[int, Batch] = {}
        sent = given = 0
        while True:
            # A slow batch holds up only so many finished ones, which keeps memory flat.
            while sent - given < _AHEAD_FOR_EACH * len(self._workers):
                worker = min(self._workers, key=lambda worker: len(worker.assigned))
                if len(worker.assigned) >= _QUEUED_FOR_EACH or not (batch := next(batches, None)):
                    break
                try:
                    message = pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
                except TypeError:  # An lxml tree cannot leave this process.
                    done[sent] = self._process(batch)
                else:
                    worker.assigned.append((sent, batch))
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
            number, batch = worker.assigned.pop(0)
            if isinstance(reply, RecursionError):  # Records that are too deep to pickle.
                reply = self._process(batch)
            if isinstance(reply, BaseException):
                raise reply
            done[number] = reply


def in_batches(sources: Iterable[Source]) -> Iterator[tuple[list[Source], int]]:
    """Runs of pages of about equal work, each with its weight in bytes."""
    batch: list[Source] = []
    weight, due = 0, monotonic() + BATCH_SECONDS
    for source in sources:
        batch.append(source)
        weight += source.size + PAGE_OVERHEAD_BYTES
        if weight >= BATCH_BYTES or monotonic() > due:
            yield batch, weight
            batch, weight, due = [], 0, monotonic() + BATCH_SECONDS
    if batch:
        yield batch, weight


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
