"""Fetches and renders many pages at once, on an asyncio event loop in a background thread."""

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
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.sources.responses import NotAPage, describe, page_from_body
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.fetching import Fetcher
from html2rdf.sources.web.messages import (
    NOT_MODIFIED,
    Headers,
    PageGone,
    Request,
    Response,
    SiteLogin,
)
from html2rdf.sources.web.scope import Scope, SkippedLink
from html2rdf.sources.web.urls import Url
from html2rdf.sources.web.validators import HttpStamp, validators_in
from html2rdf.sources.web.visits import Visit

if TYPE_CHECKING:
    from html2rdf.sources.web.browser import Browser

_Result = TypeVar("_Result")

MOST_WAITING_BYTES = 32_000_000
"""No new fetch starts while this many bytes of fetched pages wait to be used, to bound memory."""


class WebSession:
    """Runs the network work of a crawl in a background thread, for a synchronous caller.

    It owns the event loop, the HTTP client and, with `--browser`, the browser.
    """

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
        self._waiting_bytes = 0
        self._has_room = asyncio.Event()
        self._has_room.set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def start_visit(self, visit: Visit) -> Future[Visit]:
        """Start fetching a page. The future's result is `visit`, with its outcome filled in."""
        return self._submit(self._run_within_limits(partial(self._visit, visit)))

    def fetch_sitemap(self, request: Request, is_from_user: bool) -> Response:
        """Fetch a sitemap, and block until its response has arrived.

        The request does not queue behind page fetches. Those may be waiting for the caller to take
        finished pages, so queueing could deadlock.
        """
        return self._submit(self._fetcher.fetch_sitemap(request, is_from_user)).result()

    def start_render(
        self, source: Source, login: SiteLogin, trusted_origins: frozenset[str]
    ) -> Future[Visit]:
        """Start rendering a local page, such as a file, in the browser.

        The page's scripts may reach a private network address only at the `trusted_origins`.
        """
        render = partial(self._render, source, login, trusted_origins)
        return self._submit(self._run_within_limits(render))

    def release(self, visit: Visit) -> None:
        """Tell the session that the caller has taken a finished visit, so more fetches may start.

        This also frees the visit's responses, which were kept for other visits to reuse.
        """
        size = visit.size

        def release_in_loop() -> None:
            self._add_waiting_bytes(-size)
            for key in visit.shared_requests:
                self._fetcher.shared_requests.pop(key, None)

        self._loop.call_soon_threadsafe(release_in_loop)

    def close(self) -> None:
        """Cancel unfinished fetches, close the browser and connections, and stop the thread."""
        if sys.is_finalizing():  # Python has frozen the loop's thread, which would never answer.
            return
        try:
            self._submit(self._shut_down()).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _submit(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        """Run a coroutine on the background event loop, as a task that `close` can cancel."""

        async def run_tracked() -> _Result:
            task = asyncio.current_task()
            assert task
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            return await work

        return asyncio.run_coroutine_threadsafe(run_tracked(), self._loop)

    async def _shut_down(self) -> None:
        # Errors of the tasks that are cancelled here would only be noise.
        self._loop.set_exception_handler(lambda loop, context: None)
        await _cancel_and_wait(self._tasks - {asyncio.current_task()})
        if self._browser:
            await self._browser.close()
        await _cancel_and_wait(asyncio.all_tasks() - {asyncio.current_task()})
        await _cancel_and_wait(set(self._fetcher.shared_requests.values()))
        await self._client.close()
        await self._loop.shutdown_default_executor()

    async def _run_within_limits(self, work: Callable[[], Awaitable[Visit]]) -> Visit:
        """Run one fetch or render as soon as `--concurrency` and the memory limit allow it."""
        # Both waits are first in, first out, so the oldest visit never waits for a later one.
        async with self._slots:
            await self._has_room.wait()
            visit = await work()
            self._add_waiting_bytes(visit.size)
        return visit

    def _add_waiting_bytes(self, size: int) -> None:
        self._waiting_bytes += size
        if self._waiting_bytes < MOST_WAITING_BYTES:
            self._has_room.set()
        else:
            self._has_room.clear()

    async def _visit(self, visit: Visit) -> Visit:
        """Fetch a visit's page, and store in `visit` the page, a failure or a reason to skip."""
        try:
            response = await self._fetcher.fetch_page(visit)
            visit.source, response = await self._source_from_response(visit, response)
            visit.final_url = response.url
            visit.is_private = response.is_private
            visit.is_cached = response.is_cached
        except SkippedLink as skipped:
            visit.skip_reason = skipped.reason
        except PageError as error:
            # A link to something other than HTML is normal. It is a failure only if the user gave
            # the URL, or if the URL had a page in the last run.
            if isinstance(error, NotAPage) and not (visit.is_from_user or visit.previous_url):
                visit.skip_reason = f"to something other than {describe(visit.request.accept)}"
            else:
                url = visit.request.url.text
                is_gone = isinstance(error, PageGone)
                visit.source = Unreadable(url, str(error), url, key=visit.key, is_gone=is_gone)
        if visit.previous_url and not isinstance(visit.source, Page | NotModified):
            # `--state` may keep the page's old result, and its links are then followed as before.
            visit.is_private = await self._client.is_private(visit.request)
        return visit

    async def _source_from_response(
        self, visit: Visit, response: Response
    ) -> tuple[Source, Response]:
        """Turn a response into a page, rendered if `--browser` is set. Also return the response.

        The returned response is a different one if a script navigated to another page.
        """
        if response.status == NOT_MODIFIED:
            assert visit.stamp
            iri = response.url.text
            return NotModified(visit.key, str(visit.stamp.trusted_again()), iri, iri), response
        page = self._make_page(visit, response)
        if not self._browser or page.is_json:
            return page, response
        markup, response = await self._browser.render_response(
            page, response, visit.request.login, self._fetcher.navigator(visit), visit.warnings
        )
        return replace(self._make_page(visit, response), markup=markup), response

    def _make_page(self, visit: Visit, response: Response) -> Page:
        url, headers = response.url, response.headers
        variant = url.hash_route(rendered=bool(self._browser))
        content_type, accept = headers.get("content-type"), visit.request.accept
        page = page_from_body(response.body, content_type, url.text, variant, accept)
        page.key = visit.key
        page.stamp = str(HttpStamp(url.key, validators_in(headers)))
        return page

    async def _render(
        self, source: Source, login: SiteLogin, trusted_origins: frozenset[str]
    ) -> Visit:
        assert self._browser
        # A local page is not requested from anywhere, so its visit has an empty URL.
        visit = Visit(Request(Url("", ""), may_be_private=False))
        try:
            page = await self._browser.render_local(source, login, trusted_origins, visit.warnings)
            visit.source = replace(page, key=source.key)
        except PageError as error:
            visit.source = Unreadable(source.label, str(error), source.iri, key=source.key)
        return visit


async def _cancel_and_wait(tasks: set[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
