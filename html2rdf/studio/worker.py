"""Running the studio's rules in another process, so that a slow rule can be cancelled."""

import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from html2rdf.errors import Html2RdfError, PageError
from html2rdf.options import Options
from html2rdf.studio.session import StudioSession

_GRACE_SECONDS = 0.5
"""How long a superseded call may run on before its process is killed.

Most calls end in that time, which saves parsing the page again in a new process.
"""
_POLL_SECONDS = 0.05
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000

_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_PROCESSES: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")


class CallSuperseded(Exception):
    """Raised for a studio call whose answer is not needed, because a newer call has arrived."""


class SessionWorker:
    """A process that runs the methods of a `StudioSession`, one call at a time.

    Any number of threads may call the worker. The process starts when it is first needed.
    """

    def __init__(self, name: str, options: Options, *, niceness: int = 0) -> None:
        self._arguments = name, options, niceness
        self._turn = threading.Condition()
        self._is_busy = False
        self._generation = 0
        """A counter that is raised to cancel all the calls that are waiting or running."""
        self._process: Any = None

    def call(self, method: Callable[..., Any], *arguments: Any, supersedes: bool = False) -> Any:
        """Call a method of `StudioSession` in the worker's process, and return its result.

        With `supersedes`, every earlier call is cancelled and raises `CallSuperseded`.
        """
        with self._turn:
            if supersedes:
                self._generation += 1
            generation = self._generation
            self._turn.notify_all()
            self._turn.wait_for(lambda: not self._is_busy or generation != self._generation)
            if generation != self._generation:
                raise CallSuperseded
            self._is_busy = True
        try:
            answer = self._exchange((method, arguments), generation)
        finally:
            with self._turn:
                self._is_busy = False
                self._turn.notify_all()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        """Cancel all calls, and kill the worker's process."""
        with self._turn:
            self._generation += 1
            self._turn.notify_all()
        self._kill()

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.join()

    def _exchange(self, message: Any, generation: int) -> Any:
        """Send a call to the worker's process, and wait for the answer or for a cancellation."""
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            self._pipe.send(message)
            grace_ends = time.monotonic() + _GRACE_SECONDS
            while not self._pipe.poll(_POLL_SECONDS):
                if generation != self._generation and time.monotonic() > grace_ends:
                    self._kill()
                    raise CallSuperseded
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            self._kill()
            if generation != self._generation:
                raise CallSuperseded from None
            raise PageError(
                "The run ended with no answer; it may have run out of memory."
            ) from None

    def _start(self) -> None:
        if _CAN_FORK:
            _PROCESSES.set_forkserver_preload([__name__])
        self._pipe, child_pipe = _PROCESSES.Pipe()
        with child_pipe:
            process = _PROCESSES.Process(
                target=_serve, args=(child_pipe, *self._arguments), daemon=True
            )
            process.start()
        self._process = process


def _serve(pipe: Connection, name: str, options: Options, niceness: int) -> None:
    """Answer the calls that arrive on a pipe until it closes. This is the worker's main loop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    # A run makes many objects and no cycles, so frequent collection would only slow an edit.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    session = StudioSession(name, options)
    while True:
        try:
            method, arguments = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(method(session, *arguments))
        except Html2RdfError as error:
            pipe.send(error)
        except Exception as error:
            traceback.print_exc()
            pipe.send(PageError(f"The studio failed with {error!r}; its terminal has the details."))


def _end_with_parent() -> None:
    """Exit the worker's process when the studio's process ends.

    A studio that is killed cannot stop a slow run itself.
    """
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
