"""Runs coroutines for a synchronous caller, on an asyncio event loop in a thread of its own.

The caller's thread may already run an event loop, as in Jupyter, and is the one that gets Ctrl-C.
"""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class BackgroundLoop:
    """An event loop that runs in a background thread until it is closed."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def submit(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        """Start a coroutine, as a task that `close` cancels. Any thread may call this."""

        async def run_tracked() -> _Result:
            task = asyncio.current_task()
            assert task
            self._tasks.add(task)
            try:
                return await work
            finally:
                self._tasks.discard(task)

        return asyncio.run_coroutine_threadsafe(run_tracked(), self._loop)

    def call(self, function: Callable[[], object]) -> None:
        """Have the loop's thread call a function soon. Any thread may call this."""
        self._loop.call_soon_threadsafe(function)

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
            self.call(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _shut_down(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        # Errors of the tasks that are cancelled here would only be noise.
        self._loop.set_exception_handler(lambda loop, context: None)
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
