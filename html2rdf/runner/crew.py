"""Keeping the workers busy, and giving their results back in the pages' order."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue

from html2rdf.report import RunError
from html2rdf.runner.processor import Processor
from html2rdf.runner.results import Result
from html2rdf.runner.tasks import Task
from html2rdf.runner.workers import Reply, Worker

_QUEUED_FOR_EACH = 2
_AHEAD_FOR_EACH = 4


class Crew:
    def __init__(self, process: Processor) -> None:
        self._process = process
        self._workers: list[Worker] = []
        self._inbox: SimpleQueue[tuple[Worker, Reply]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._workers)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def start(self, count: int) -> None:
        # If the system allows no more processes or files, those that started do the work.
        with suppress(OSError):
            for _ in range(count):
                self._workers.append(Worker(self._process.job, self._workers))
        for worker in self._workers:
            worker.listen(self._inbox)

    def run(self, shares: Iterator[list[Task]]) -> Iterator[list[Result]]:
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
