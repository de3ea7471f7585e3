"""Dividing tasks into chunks, and running the chunks in this process or in worker processes."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from html2rdf.runner.outcome import Outcome
from html2rdf.runner.processor import Processor
from html2rdf.runner.tasks import Task

if TYPE_CHECKING:
    from html2rdf.runner.workers import WorkerPool

RunTasks: TypeAlias = Callable[[Iterable[Task]], Iterator[list[Outcome]]]
"""A function that runs tasks, and yields one outcome for each, in order and in chunks."""

CHUNK_BYTES = 2_000_000
"""How much markup is sent to a worker at a time."""
CHUNK_SECONDS = 0.5
"""How long a chunk is filled at most. In a crawl, pages may arrive too slowly to fill one."""
PAGE_OVERHEAD_BYTES = 4_000
"""The fixed cost of any page, as the number of bytes of markup that would take as long."""
CHUNKS_WORTH_WORKERS = 2
"""Worker processes are started only if the input fills at least this many chunks."""


class Chunk(NamedTuple):
    """Some consecutive tasks that go to one worker together."""

    tasks: list[Task]
    weight: int
    """The estimated work, in bytes of markup."""


class Pool:
    """Runs tasks in this process, or in worker processes once there is enough work for them."""

    def __init__(self, processor: Processor) -> None:
        self._processor = processor
        self._asked_workers = processor.job.options.workers
        # A user's function may not pickle, and its side effects belong in this process.
        self._size = 1 if processor.job.model.runs_python else self._asked_workers or _cores()
        self._workers: WorkerPool | None = None

    def run(self, tasks: Iterable[Task]) -> Iterator[list[Outcome]]:
        """Yield the outcome of every task, in order and in chunks."""
        chunks = in_chunks(tasks)
        if self._size > 1 and not self._workers:
            first = deque(islice(chunks, max(self._size, CHUNKS_WORTH_WORKERS)))
            self._start_workers_if_worthwhile(first)
            # Each of the first chunks is freed as soon as it has run.
            chunks = chain((first.popleft() for _ in range(len(first))), chunks)
        if self._workers:
            return self._workers.run(chunk.tasks for chunk in chunks)
        return (self._processor.run(chunk.tasks) for chunk in chunks)

    def close(self) -> None:
        """Stop the worker processes, if any were started."""
        if self._workers:
            self._workers.close()

    def _start_workers_if_worthwhile(self, first: deque[Chunk]) -> None:
        is_large = sum(chunk.weight for chunk in first) >= CHUNKS_WORTH_WORKERS * CHUNK_BYTES
        if len(first) > 1 and (self._asked_workers or is_large):
            from html2rdf.runner.workers import WorkerPool

            self._workers = WorkerPool(self._processor)
            self._workers.start(min(self._size, len(first)))


def in_chunks(tasks: Iterable[Task]) -> Iterator[Chunk]:
    """Divide tasks into chunks of about equal work, and keep their order."""
    chunk: list[Task] = []
    weight, deadline = 0, monotonic() + CHUNK_SECONDS
    for task in tasks:
        chunk.append(task)
        weight += task.size + PAGE_OVERHEAD_BYTES
        if weight >= CHUNK_BYTES or monotonic() > deadline:
            yield Chunk(chunk, weight)
            chunk, weight, deadline = [], 0, monotonic() + CHUNK_SECONDS
    if chunk:
        yield Chunk(chunk, weight)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
