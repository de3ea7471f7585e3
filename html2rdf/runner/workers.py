"""Worker processes.

`multiprocessing` would import the caller's script again wherever it cannot fork, which needs a
`__main__` guard. These workers are forked where that is safe, and else start as a fresh Python
that imports only this package.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from types import SimpleNamespace
from typing import IO

from html2rdf.runner.job import Job
from html2rdf.runner.processor import Processor
from html2rdf.runner.results import Result
from html2rdf.runner.tasks import Task

_PIPE_SIZE = 1 << 20
_PROTOCOL = pickle.HIGHEST_PROTOCOL
_WARM_HEAP_SIZE = 16 << 20

Reply = list[Result] | BaseException | None
"""None says that the worker is gone."""


class Worker:
    def __init__(self, job: Job, others: Sequence["Worker"]) -> None:
        self.assigned: list[tuple[int, list[Task]]] = []
        """Its shares and their numbers, oldest first."""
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

    def listen(self, inbox: "SimpleQueue[tuple[Worker, Reply]]") -> None:
        """Drain replies as they come, so that neither side ever waits on a full pipe."""

        def relay() -> None:
            try:
                while True:
                    inbox.put((self, pickle.load(self._replies)))
            except Exception:
                inbox.put((self, None))

        self._listener = threading.Thread(target=relay, daemon=True)
        self._listener.start()

    def send(self, message: bytes) -> None:
        # If it has died, its listener says so.
        with suppress(OSError):
            self._tasks.write(message)
            self._tasks.flush()

    def stop(self) -> None:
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

    def _fork(self, job: Job, others: Sequence["Worker"]) -> None:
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
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Out of reach of Ctrl-C, which the parent handles.
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        self._tasks, self._replies = process.stdin, process.stdout
        self._kill, self._wait = process.kill, process.wait
        self.send(pickle.dumps(job))


def main() -> None:
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    with suppress(EOFError, OSError):
        _serve(pickle.load(sys.stdin.buffer), sys.stdin.buffer, replies)
    os._exit(0)


def _serve(job: Job, tasks: IO[bytes], replies: IO[bytes]) -> None:
    """Answer until the parent closes the pipe or dies."""
    # Once glibc has freed a large block, it keeps that much at hand. Otherwise it returns each
    # tree's memory to the system, and the next page pays to get it back.
    bytes(_WARM_HEAP_SIZE)
    Processor.pauses_collector = True
    process = Processor(job)
    while True:
        sources = pickle.load(tasks)
        # Only a whole reply is sent. The pieces of a large one are not copied on the way.
        pieces: list[bytes] = []
        try:
            pickle.dump(process(sources), SimpleNamespace(write=pieces.append), _PROTOCOL)
        except Exception as error:
            pieces = [pickle.dumps(error, _PROTOCOL)]
        replies.writelines(pieces)
        replies.flush()
        del sources, pieces


def _can_fork() -> bool:
    """Not beside other threads, and not if the program has chosen another start method."""
    multiprocessing = sys.modules.get("multiprocessing")
    chosen = multiprocessing and multiprocessing.get_start_method(allow_none=True)
    return sys.platform == "linux" and threading.active_count() == 1 and chosen in (None, "fork")
