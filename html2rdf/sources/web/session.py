"""Visits to pages, many at once, on an event loop that has a thread of its own."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from html2rdf.errors import PageError, needs_extra
from html2rdf.options import Options
from html2rdf.page import Page, Source, Unchanged, Unreadable
from html2rdf.sources.responses import NotHtml, page_in
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.fetching import Fetcher, Gone
from html2rdf.sources.web.messages import NOT_MODIFIED, Headers, Login, Request, Response
from html2rdf.sources.web.scope import NOT_HTML, Scope, Skipped
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.validators import Stamp, validators_in
from html2rdf.sources.web.visits import Visit

if TYPE_CHECKING:
    from html2rdf.sources.web.browser import Browser

T = TypeVar("T")

MOST_WAITING_BYTES = 32_000_000
"""No visit starts while this much waits for its turn, which keeps memory flat."""


class Session:
    def __init__(self, options: Options, needs: Needs, scope: Scope, headers: Headers) -> None:
        self._client = Client(options, headers)
        self._fetcher = Fetcher(options, scope, self._client, headers)
        self.cookies = self._client.cookies
        self._browser: Browser | None = None
        if options.browser:
            with needs_extra("browser", "--browser"):
                from html2rdf.sources.web import browser
            self._browser = browser.Browser(options, needs, self._client, headers)
        self._slots = asyncio.Semaphore(options.concurrency)
        self._waiting_bytes, self._has_room = 0, asyncio.Event()
        self._has_room.set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def visit(self, visit: Visit) -> Future[Visit]:
        return self._start(self._in_turn(partial(self._visit, visit)))

    def sitemap(self, request: Request, is_listed: bool) -> Response:
        """It takes no turn: the visits ahead of it may be waiting for the caller."""
        return self._start(self._fetcher.sitemap(request, is_listed)).result()

    def render(self, source: Source, login: Login, named: frozenset[str]) -> Future[Visit]:
        """Run the scripts of a page that is not from the web. Only `named` may be private."""
        return self._start(self._in_turn(partial(self._render, source, login, named)))

    def forget(self, visit: Visit) -> None:
        """Make room for more, and let go of the responses that other visits might have shared."""
        size = visit.size

        def release() -> None:
            self._count_waiting(-size)
            for key in visit.shared:
                self._fetcher.shared.pop(key, None)

        self._loop.call_soon_threadsafe(release)

    def close(self) -> None:
        if sys.is_finalizing():  # The loop's thread has been frozen, and would never answer.
            return
        try:
            self._start(self._finish()).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        async def tracked() -> T:
            task = asyncio.current_task()
            assert task
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            return await work

        return asyncio.run_coroutine_threadsafe(tracked(), self._loop)

    async def _finish(self) -> None:
        # Errors of the tasks that are cancelled here would only be noise.
        self._loop.set_exception_handler(lambda loop, context: None)
        await _cancel(self._tasks - {asyncio.current_task()})
        if self._browser:
            await self._browser.close()
        await _cancel(asyncio.all_tasks() - {asyncio.current_task()})
        await _cancel(set(self._fetcher.shared.values()))
        await self._client.close()
        await self._loop.shutdown_default_executor()

    async def _in_turn(self, work: Callable[[], Awaitable[Visit]]) -> Visit:
        # Both queues are first in, first out, so the oldest visit never waits for a later one.
        async with self._slots:
            await self._has_room.wait()
            visit = await work()
            self._count_waiting(visit.size)
        return visit

    def _count_waiting(self, size: int) -> None:
        self._waiting_bytes += size
        if self._waiting_bytes < MOST_WAITING_BYTES:
            self._has_room.set()
        else:
            self._has_room.clear()

    async def _visit(self, visit: Visit) -> Visit:
        request = visit.request
        try:
            response = await self._fetcher.page(visit)
            visit.source, response = await self._source(visit, response)
            visit.url, visit.is_private = response.url, response.is_private
            visit.is_cached = response.is_cached
        except Skipped as skipped:
            visit.skipped = skipped.reason
        except PageError as error:
            # A page that once was HTML has failed.
            if isinstance(error, NotHtml) and not (visit.is_listed or visit.last_url):
                visit.skipped = NOT_HTML
            else:
                asked, is_gone = request.url.text, isinstance(error, Gone)
                visit.source = Unreadable(asked, str(error), asked, key=visit.key, is_gone=is_gone)
        if visit.last_url and not isinstance(visit.source, Page | Unchanged):
            # A state may keep the page, and its links are then followed as they were before.
            visit.is_private = await self._client.is_private(request)
        return visit

    async def _source(self, visit: Visit, response: Response) -> tuple[Source, Response]:
        if response.status == NOT_MODIFIED:
            iri = response.url.text
            return Unchanged(visit.key, str(visit.stamp), iri, iri), response
        page = self._page(visit, response)
        if not self._browser:
            return page, response
        markup, response = await self._browser.render_response(
            page, response, visit.request.login, self._fetcher.navigator(visit), visit.warnings
        )
        return replace(self._page(visit, response), markup=markup, encoding=None), response

    def _page(self, visit: Visit, response: Response) -> Page:
        url, headers = response.url, response.headers
        route = url.route(rendered=bool(self._browser))
        page = page_in(response.body, headers.get("content-type"), url.text, route)
        page.key, page.stamp = visit.key, str(Stamp(url.key, validators_in(headers)))
        return page

    async def _render(self, source: Source, login: Login, named: frozenset[str]) -> Visit:
        assert self._browser
        visit = Visit(Request(Url("", ""), False))
        try:
            page = await self._browser.render_local(source, login, named, visit.warnings)
            visit.source = replace(page, key=source.key)
        except PageError as error:
            visit.source = Unreadable(source.label, str(error), source.iri, key=source.key)
        return visit


async def _cancel(tasks: set[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
