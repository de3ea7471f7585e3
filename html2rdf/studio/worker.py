"""A session in a process of its own, so that a slow rule holds up nothing and can be cancelled."""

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
from html2rdf.studio.session import Session

GRACE = 0.5
"""Seconds that an overtaken call has to end. Most do, and that spares parsing the page again."""

_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_PROCESSES: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")


class Overtaken(Exception):
    """A newer call has made this one pointless."""


class Worker:
    """Answers one call at a time, for any number of threads. It starts when it is first needed."""

    def __init__(self, name: str, options: Options, *, niceness: int = 0) -> None:
        self._arguments = name, options, niceness
        self._turn = threading.Condition()
        self._is_busy = False
        self._generation = 0
        self._process: Any = None

    def call(self, method: Callable[..., Any], *arguments: Any, overtakes: bool = False) -> Any:
        """Call a method of `Session`. One that `overtakes` cancels every call before it."""
        with self._turn:
            self._generation = generation = self._generation + overtakes
            self._turn.notify_all()
            self._turn.wait_for(lambda: not self._is_busy or generation != self._generation)
            if generation != self._generation:
                raise Overtaken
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
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            self._pipe.send(message)
            spared_until = time.monotonic() + GRACE
            while not self._pipe.poll(0.05):
                if generation != self._generation and time.monotonic() > spared_until:
                    self._kill()
                    raise Overtaken
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            self._kill()
            if generation != self._generation:
                raise Overtaken from None
            raise PageError(
                "The run ended with no answer; it may have run out of memory."
            ) from None

    def _start(self) -> None:
        if _CAN_FORK:
            _PROCESSES.set_forkserver_preload([__name__])
        self._pipe, theirs = _PROCESSES.Pipe()
        with theirs:
            process = _PROCESSES.Process(
                target=_serve, args=(theirs, *self._arguments), daemon=True
            )
            process.start()
        self._process = process


def _serve(pipe: Connection, name: str, options: Options, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    # A run makes many objects and no cycles, so frequent collection would only slow an edit.
    gc.set_threshold(200_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    session = Session(name, options)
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
    """A studio that is killed cannot stop a slow run."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
