"""The worker processes of a run on one machine.

`multiprocessing` would import the caller's script again wherever it cannot fork, which needs a
`__main__` guard. These workers are forked where that is safe, and else start as a fresh Python
that imports only this package.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from types import SimpleNamespace
from typing import IO, TypeAlias

from html2rdf.report import RunError
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Outcome
from html2rdf.runner.processor import Processor
from html2rdf.runner.tasks import Task

_PIPE_SIZE = 1 << 20
_PROTOCOL = pickle.HIGHEST_PROTOCOL
_WARM_HEAP_SIZE = 16 << 20
_CHUNKS_QUEUED_PER_WORKER = 2
_CHUNKS_AHEAD_PER_WORKER = 4
"""Finished chunks wait in memory behind a slow one. This limit keeps that memory flat."""

_Reply: TypeAlias = list[Outcome] | BaseException | None
"""A worker's answer to a chunk: the outcomes, an exception, or None if the worker has died."""


class WorkerPool:
    """Keeps some worker processes busy, and returns their outcomes in the order of the tasks."""

    def __init__(self, processor: Processor) -> None:
        self._processor = processor
        self._workers: list[_Worker] = []
        self._inbox: SimpleQueue[tuple[_Worker, _Reply]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._workers)

    def start(self, count: int) -> None:
        """Start `count` workers, or as many of them as the system allows."""
        with suppress(OSError):
            for _ in range(count):
                self._workers.append(_Worker(self._processor.job, self._workers))
        for worker in self._workers:
            worker.listen(self._inbox)

    def close(self) -> None:
        """Stop every worker, whether or not it is busy."""
        while self._workers:
            self._workers.pop().stop()

    def run(self, chunks: Iterator[list[Task]]) -> Iterator[list[Outcome]]:
        """Yield the outcomes of each chunk of tasks, in the order of the chunks."""
        finished: dict[int, list[Outcome]] = {}
        sent = yielded = 0
        while True:
            while sent - yielded < _CHUNKS_AHEAD_PER_WORKER * len(self._workers):
                worker = min(self._workers, key=lambda worker: len(worker.assigned))
                if len(worker.assigned) >= _CHUNKS_QUEUED_PER_WORKER:
                    break
                if not (chunk := next(chunks, None)):
                    break
                if not worker.assign(sent, chunk):
                    finished[sent] = self._processor.run(chunk)
                sent += 1
            if yielded == sent:
                return
            if yielded in finished:
                yield finished.pop(yielded)
                yielded += 1
            else:
                finished.update([self._next_reply()])

    def _next_reply(self) -> tuple[int, list[Outcome]]:
        """Wait until any worker finishes a chunk. Return the chunk's number and its outcomes."""
        worker, reply = self._inbox.get()
        if reply is None:
            raise RunError("a worker was killed; if memory ran out, try fewer --workers")
        number, chunk = worker.assigned.pop(0)
        if isinstance(reply, RecursionError):  # The records were too deep to pickle.
            return number, self._processor.run(chunk)
        if isinstance(reply, BaseException):
            raise reply
        return number, reply


class _Worker:
    """One worker process, and the two pipes that carry its tasks and its replies."""

    def __init__(self, job: Job, others: Sequence["_Worker"]) -> None:
        self.assigned: list[tuple[int, list[Task]]] = []
        """The chunks that the worker has not answered yet, with their numbers, oldest first."""
        self._kill: Callable[[], object]
        self._wait: Callable[[], object]
        self._listener: threading.Thread | None = None
        if _can_fork():
            self._fork(job, others)
        else:
            self._spawn(job)
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):
                for pipe in (self._tasks, self._replies):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

    def listen(self, inbox: "SimpleQueue[tuple[_Worker, _Reply]]") -> None:
        """Start a thread that moves the worker's replies to `inbox`, so that no pipe fills up."""

        def relay() -> None:
            try:
                while True:
                    inbox.put((self, pickle.load(self._replies)))
            except Exception:
                inbox.put((self, None))

        self._listener = threading.Thread(target=relay, daemon=True)
        self._listener.start()

    def assign(self, number: int, chunk: list[Task]) -> bool:
        """Send the worker a chunk. Return False if it cannot be pickled, as an lxml tree cannot."""
        try:
            message = pickle.dumps(chunk, _PROTOCOL)
        except TypeError:
            return False
        self.assigned.append((number, chunk))
        self._send(message)
        return True

    def _send(self, message: bytes) -> None:
        # If the worker has died, its listener says so.
        with suppress(OSError):
            self._tasks.write(message)
            self._tasks.flush()

    def stop(self) -> None:
        """Kill the process, and wait until it has ended."""
        with suppress(OSError):
            self._kill()
            self._wait()
        if self._listener:
            self._listener.join()
        self._close_pipes()

    def _close_pipes(self) -> None:
        for pipe in (self._tasks, self._replies):
            with suppress(OSError):
                pipe.close()

    def _fork(self, job: Job, others: Sequence["_Worker"]) -> None:
        (their_tasks, tasks), (replies, their_replies) = os.pipe(), os.pipe()
        self._tasks: IO[bytes] = open(tasks, "wb")  # noqa: SIM115
        self._replies: IO[bytes] = open(replies, "rb")  # noqa: SIM115
        # A signal must find the child with its own handlers, and the parent with the child's id.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            if (pid := os.fork()) == 0:
                try:
                    signal.signal(signal.SIGINT, signal.SIG_IGN)
                    for number in (signal.SIGTERM, signal.SIGHUP):
                        signal.signal(number, signal.SIG_DFL)
                    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
                    for worker in (self, *others):
                        worker._close_pipes()
                    _serve(job, open(their_tasks, "rb"), open(their_replies, "wb"))  # noqa: SIM115
                finally:
                    os._exit(0)
            self._kill = lambda: os.kill(pid, signal.SIGKILL)
            self._wait = lambda: os.waitpid(pid, 0)
        finally:
            os.close(their_tasks)
            os.close(their_replies)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _spawn(self, job: Job) -> None:
        import subprocess

        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _main; _main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Out of reach of Ctrl-C, which the parent handles.
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        self._tasks, self._replies = process.stdin, process.stdout
        self._kill, self._wait = process.kill, process.wait
        self._send(pickle.dumps(job))


def _main() -> None:
    """Run a worker that was started as a new Python. It gets its job on standard input."""
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    with suppress(EOFError, OSError):
        _serve(pickle.load(sys.stdin.buffer), sys.stdin.buffer, replies)
    os._exit(0)


def _serve(job: Job, tasks: IO[bytes], replies: IO[bytes]) -> None:
    """Answer each chunk of tasks, until the parent process closes the pipe or dies."""
    # Once glibc has freed a large block, it keeps that much at hand. Otherwise it returns each
    # tree's memory to the system, and the next page pays to get it back.
    bytes(_WARM_HEAP_SIZE)
    Processor.pauses_collector = True
    processor = Processor(job)
    while True:
        chunk = pickle.load(tasks)
        # Only a whole reply is sent. The pieces of a large one are not copied on the way.
        pieces: list[bytes] = []
        try:
            pickle.dump(processor.run(chunk), SimpleNamespace(write=pieces.append), _PROTOCOL)
        except Exception as error:
            pieces = [pickle.dumps(error, _PROTOCOL)]
        replies.writelines(pieces)
        replies.flush()
        del chunk, pieces


def _can_fork() -> bool:
    """Return True on Linux, unless other threads run or the program chose another start method."""
    multiprocessing = sys.modules.get("multiprocessing")
    chosen = multiprocessing and multiprocessing.get_start_method(allow_none=True)
    return sys.platform == "linux" and threading.active_count() == 1 and chosen in (None, "fork")
