"""Visits to pages, many at once, on an event loop that has a thread of its own."""

import asyncio
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from html2rdf.errors import PageError, needs_extra
from html2rdf.options import DEFAULT_RATE, Options
from html2rdf.page import Page, Source, Unreadable
from html2rdf.sources.responses import PAGE_STATUSES, NotHtml, page_in
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.addresses import PRIVATE, PrivateAddress
from html2rdf.sources.web.cache import Cache
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.messages import Headers, Login, Request, Response
from html2rdf.sources.web.redirects import Send, follow_redirects, status_of
from html2rdf.sources.web.robots import Robots, is_settled
from html2rdf.sources.web.scope import DISALLOWED, NOT_HTML, OTHER_ORIGIN, Scope, Skipped
from html2rdf.sources.web.urls import Url

if TYPE_CHECKING:
    from html2rdf.sources.web.browser import Browser

T = TypeVar("T")
RequestKey: TypeAlias = tuple[object, ...]

MOST_WAITING_BYTES = 32_000_000
"""No visit starts while this much waits for its turn, which keeps memory flat."""


@dataclass
class Visit:
    """What came of one URL or local page."""

    source: Source | None = None
    skipped: str | None = None
    url: Url | None = None
    """Where it ended, if it gave a page."""
    is_private: bool = False
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """The kind of each, and its example."""
    shared: list[RequestKey] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.source.size if self.source else 0


class Session:
    def __init__(self, options: Options, needs: Needs, scope: Scope, headers: Headers) -> None:
        self._options, self._scope = options, scope
        self._cache = None
        if options.cache:
            self._cache = Cache(os.fspath(options.cache), headers, insecure=options.insecure)
        self._client = Client(options, headers)
        self._robots = Robots(partial(self._fetch, send=self._exchange))
        self._browser: Browser | None = None
        if options.browser:
            with needs_extra("browser", "--browser"):
                from html2rdf.sources.web import browser
            self._browser = browser.Browser(options, needs, self._client, headers)
        self._slots = asyncio.Semaphore(options.concurrency)
        self._waiting_bytes, self._has_room = 0, asyncio.Event()
        self._has_room.set()
        self._shared: dict[RequestKey, asyncio.Task[Response]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self.visited: set[str] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def visit(self, request: Request, *, is_listed: bool) -> Future[Visit]:
        return self._start(self._in_turn(partial(self._visit, request, is_listed)))

    def render(self, source: Source, login: Login, named: frozenset[str]) -> Future[Visit]:
        """Run the scripts of a page that is not from the web. Only `named` may be private."""
        return self._start(self._in_turn(partial(self._render, source, login, named)))

    def forget(self, visit: Visit) -> None:
        """Make room for more, and let go of the responses that other visits might have shared."""

        def release() -> None:
            self._count_waiting(-visit.size)
            for key in visit.shared:
                self._shared.pop(key, None)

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
        await _cancel(set(self._shared.values()))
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

    async def _visit(self, request: Request, is_listed: bool) -> Visit:
        visit = Visit()
        send = partial(self._send_once, visit=visit, is_listed=is_listed)
        try:
            response = await self._fetch_page(request, send)
            page = self._page(response)
            if self._browser:
                markup, response = await self._browser.render_response(
                    page, response, request.login, self._navigator(is_listed), visit.warnings
                )
                page = replace(self._page(response), markup=markup, encoding=None)
            visit.source, visit.url, visit.is_private = page, response.url, response.is_private
        except Skipped as skipped:
            visit.skipped = skipped.reason
        except PageError as error:
            if isinstance(error, NotHtml) and not is_listed:
                visit.skipped = NOT_HTML
            else:
                visit.source = Unreadable(request.url.text, str(error), request.url.text)
        return visit

    async def _render(self, source: Source, login: Login, named: frozenset[str]) -> Visit:
        assert self._browser
        visit = Visit()
        try:
            visit.source = await self._browser.render_local(source, login, named, visit.warnings)
        except PageError as error:
            visit.source = Unreadable(source.label, str(error), source.iri)
        return visit

    def _navigator(self, is_listed: bool) -> Send:
        """A script that goes to another page is held to the same rules as a redirect."""

        async def send(request: Request) -> Response:
            gap = await self._admit(request, is_listed)
            return await self._client.exchange(request, gap)

        return partial(self._fetch_page, send=send, keep=False)

    def _page(self, response: Response) -> Page:
        url, route = response.url.text, response.url.route(rendered=self._options.browser)
        return page_in(response.body, response.headers.get("content-type"), url, route)

    async def _fetch_page(self, request: Request, send: Send, keep: bool = True) -> Response:
        response = await self._fetch(request, send, keep)
        if response.status in PAGE_STATUSES:
            return response
        reason = f"gave {status_of(response)}"
        if response.url.key != request.url.key:
            reason = f"redirects to {response.url.text}, which {reason}"
        was_withheld = request.login.headers and not request.login.headers_for(response.url)
        if response.status in (401, 403) and was_withheld:
            reason += "; credentials stay with their origin, so give that URL itself"
        if "retry-after" in response.headers:
            reason += "; the server asks to try later"
        raise PageError(reason)

    async def _fetch(self, request: Request, send: Send, keep: bool = True) -> Response:
        chain = await follow_redirects(request, send)
        last, response = chain[-1]
        # A redirect that leads to an error may be gone at the next try, so it is not kept.
        is_robots = request.purpose == "robots" and is_settled(response)
        if self._cache and keep and (is_robots or response.status in PAGE_STATUSES):
            for asked, answer in chain:
                if not answer.is_cached:
                    self._cache.put(asked, answer)
        is_private = response.is_private and last.may_be_private
        return response._replace(url=last.url, is_private=is_private)

    async def _send_once(self, request: Request, visit: Visit, is_listed: bool) -> Response:
        """Visits that meet at a URL share one request for it."""
        gap = await self._admit(request, is_listed)
        if request.url.identity(rendered=self._options.browser) in self.visited:
            raise Skipped(None)
        if request.cookies:
            return await self._client.exchange(request, gap)
        secrets = request.login.headers_for(request.url)
        key = (request.url.key, request.may_be_private, *secrets.values())
        if key not in self._shared:
            self._shared[key] = asyncio.create_task(self._exchange(request, gap))
        visit.shared.append(key)
        try:
            return await asyncio.shield(self._shared[key])
        except PageError as error:  # A copy, as each visit adds its redirects to the message.
            raise copy(error) from None

    async def _admit(self, request: Request, is_listed: bool) -> float:
        """Give the seconds to leave between requests, or raise `Skipped`."""
        rate = self._options.rate
        if rate is None:
            rate = 0 if is_listed else DEFAULT_RATE
        gap = 1 / rate if rate else 0
        if not is_listed and request.url not in self._scope:
            raise Skipped(OTHER_ORIGIN)
        if is_listed or self._options.ignore_robots:
            return gap
        rules = await self._robots.rules_for(request)
        if not rules.allow(request.url):
            raise Skipped(DISALLOWED)
        return max(gap, rules.delay)

    async def _exchange(self, request: Request, gap: float = 0) -> Response:
        if self._cache and not request.cookies and (response := self._cache.get(request)):
            if response.is_private and not request.may_be_private:
                raise PrivateAddress(PRIVATE)
            return response
        return await self._client.exchange(request, gap)


async def _cancel(tasks: set[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
