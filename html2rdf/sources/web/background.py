"""Runs coroutines for a synchronous caller, on an asyncio event loop in a thread of its own.

The caller's thread may already run an event loop, as in Jupyter, and is the one that gets Ctrl-C.
"""

import asyncio
import sys
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class BackgroundLoop:
    """An event loop that runs in a background thread until it is closed."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._calls: deque[Callable[[], object]] = deque()
        self._is_waking = False
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def submit(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        """Start a coroutine, as a task that `close` cancels. Any thread may call this."""
        outcome: Future[_Result] = Future()

        def start() -> None:
            self._tasks.add(task := self._loop.create_task(work))
            task.add_done_callback(finish)

        def finish(task: "asyncio.Task[_Result]") -> None:
            self._tasks.discard(task)
            if task.cancelled():
                outcome.cancel()
            elif error := task.exception():
                outcome.set_exception(error)
            else:
                outcome.set_result(task.result())

        self.call(start)
        return outcome

    def call(self, function: Callable[[], object]) -> None:
        """Have the loop's thread call a function soon. Any thread may call this."""
        self._calls.append(function)
        # Waking the loop takes a system call and a switch of threads, so calls share one.
        if not self._is_waking:
            self._is_waking = True
            self._loop.call_soon_threadsafe(self._run_calls)

    def cancel(self) -> None:
        """Cancel the coroutines that have been submitted so far, without waiting for them."""
        self.call(lambda: [task.cancel() for task in self._tasks])

    def close(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        """Cancel the submitted coroutines, then await `clean_up()`, and end every thread."""
        if sys.is_finalizing():  # Python has frozen the loop's thread, which would never answer.
            return
        try:
            asyncio.run_coroutine_threadsafe(self._shut_down(clean_up), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _run_calls(self) -> None:
        self._is_waking = False
        while self._calls:
            self._calls.popleft()()

    async def _shut_down(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        # Errors of the tasks that are cancelled here would only be noise.
        self._loop.set_exception_handler(lambda loop, context: None)
        self._run_calls()  # Ctrl-C may have come between queueing a call and waking the loop.
        await cancel_and_wait(self._tasks)
        await clean_up()
        await cancel_and_wait(asyncio.all_tasks())
        await self._loop.shutdown_default_executor()


async def cancel_and_wait(tasks: Iterable["asyncio.Future[Any]"]) -> None:
    """Cancel some tasks, apart from the calling one, and wait until they have ended."""
    others = set(tasks) - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
