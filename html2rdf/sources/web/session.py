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
from html2rdf.page import Page, Source, Unreadable, too_large
from html2rdf.sources.content_type import content_type
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.addresses import PRIVATE, PrivateAddress
from html2rdf.sources.web.cache import Cache
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.messages import Headers, Login, NotHtml, Refused, Request, Response
from html2rdf.sources.web.redirects import Step, follow_redirects, status_of
from html2rdf.sources.web.robots import Robots, is_settled
from html2rdf.sources.web.scope import DISALLOWED, NOT_HTML, OTHER_ORIGIN, Scope, Skipped
from html2rdf.sources.web.urls import Url

if TYPE_CHECKING:
    from html2rdf.sources.web.browser import Browser

T = TypeVar("T")
StepKey: TypeAlias = tuple[object, ...]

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
    steps: list[StepKey] = field(default_factory=list)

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
        self._robots = Robots(partial(self._fetch, step=self._exchange))
        self._browser: Browser | None = None
        if options.browser:
            with needs_extra("browser", "--browser"):
                from html2rdf.sources.web import browser
            self._browser = browser.Browser(options, needs, self._client, headers)
        self._slots = asyncio.Semaphore(options.concurrency)
        self._waiting_bytes, self._has_room = 0, asyncio.Event()
        self._has_room.set()
        self._steps: dict[StepKey, asyncio.Task[Response]] = {}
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
            for step in visit.steps:
                self._steps.pop(step, None)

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
        # Work that is being abandoned may fail as it likes.
        self._loop.set_exception_handler(lambda loop, context: None)
        await _cancel(self._tasks - {asyncio.current_task()})
        if self._browser:
            await self._browser.close()
        await _cancel(asyncio.all_tasks() - {asyncio.current_task()})
        await _cancel(set(self._steps.values()))
        await self._client.close()
        await self._loop.shutdown_default_executor()

    async def _in_turn(self, work: Callable[[], Awaitable[Visit]]) -> Visit:
        # Both queues are fair, so the visit that all others wait for is never held back.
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
        step = partial(self._step, visit=visit, is_listed=is_listed)
        try:
            response = await self._fetch_page(request, step)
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

    def _navigator(self, is_listed: bool) -> Step:
        """A script that goes to another page is held to the same rules as a redirect."""

        async def step(request: Request) -> Response:
            gap = await self._admit(request, is_listed)
            return await self._client.exchange(request, gap)

        return partial(self._fetch_page, step=step, keep=False)

    def _page(self, response: Response) -> Page:
        if len(response.body) > self._options.size_limit_in_bytes:
            raise too_large(self._options.size_limit_in_bytes)
        kind = content_type(response.headers.get("content-type"))
        return Page(
            response.body,
            response.url.text,
            encoding=kind.encoding,
            media_type=kind.media_type,
            variant=response.url.route(rendered=self._options.browser),
        )

    async def _fetch_page(self, request: Request, step: Step, keep: bool = True) -> Response:
        response = await self._fetch(request, step, keep)
        if _is_page(response):
            return response
        reason = f"gave {status_of(response)}"
        if response.url.key != request.url.key:
            reason = f"redirects to {response.url.text}, which {reason}"
        was_withheld = request.login.headers and not request.login.headers_for(response.url)
        if response.status in (401, 403) and was_withheld:
            reason += "; credentials stay with their origin, so give that URL itself"
        if "retry-after" in response.headers:
            reason += "; the server asks to try later"
        raise Refused(reason)

    async def _fetch(self, request: Request, step: Step, keep: bool = True) -> Response:
        chain = await follow_redirects(request, step)
        last, response = chain[-1]
        # A redirect to an error page is as passing as the error.
        is_final = is_settled(response) if request.purpose == "robots" else _is_page(response)
        if self._cache and keep and is_final:
            for asked, answer in chain:
                if not answer.is_cached:
                    self._cache.put(asked, answer)
        is_private = response.is_private and last.may_be_private
        return response._replace(url=last.url, is_private=is_private)

    async def _step(self, request: Request, visit: Visit, is_listed: bool) -> Response:
        """Visits that meet at a URL share one request for it."""
        gap = await self._admit(request, is_listed)
        if request.url.identity(rendered=self._options.browser) in self.visited:
            raise Skipped(None)
        if request.cookies:
            return await self._client.exchange(request, gap)
        secrets = request.login.headers_for(request.url)
        key = (request.url.key, request.may_be_private, *secrets.values())
        if key not in self._steps:
            self._steps[key] = asyncio.create_task(self._exchange(request, gap))
        visit.steps.append(key)
        try:
            return await asyncio.shield(self._steps[key])
        except PageError as error:  # Each visit adds its own way there to the message.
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


def _is_page(response: Response) -> bool:
    return 200 <= response.status <= 203


async def _cancel(tasks: set[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
