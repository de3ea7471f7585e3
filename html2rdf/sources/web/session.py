"""Fetches and renders many pages at once, on an asyncio event loop in a background thread."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from html2rdf.errors import PageError, needs_extra
from html2rdf.options import Options
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.sources.responses import NotAPage, accepted_kinds, page_from_body
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.background import BackgroundLoop, cancel_and_wait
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
        self._loop = BackgroundLoop()

    def start_visit(self, visit: Visit) -> Future[Visit]:
        """Start fetching a page. The future's result is `visit`, with its outcome filled in."""
        return self._loop.submit(self._run_within_limits(partial(self._visit, visit)))

    def fetch_sitemap(self, request: Request, is_from_user: bool) -> Response:
        """Fetch a sitemap, and block until its response has arrived.

        The request does not queue behind page fetches. Those may be waiting for the caller to take
        finished pages, so queueing could deadlock.
        """
        return self._loop.submit(self._fetcher.fetch_sitemap(request, is_from_user)).result()

    def start_render(
        self, source: Source, login: SiteLogin, trusted_origins: frozenset[str]
    ) -> Future[Visit]:
        """Start rendering a local page, such as a file, in the browser.

        The page's scripts may reach a private network address only at the `trusted_origins`.
        """
        render = partial(self._render, source, login, trusted_origins)
        return self._loop.submit(self._run_within_limits(render))

    def release(self, visit: Visit) -> None:
        """Tell the session that the caller has taken a finished visit, so more fetches may start.

        This also frees the visit's responses, which were kept for other visits to reuse.
        """
        size = visit.size

        def release_in_loop() -> None:
            self._add_waiting_bytes(-size)
            for key in visit.shared_requests:
                self._fetcher.shared_requests.pop(key, None)

        self._loop.call(release_in_loop)

    def close(self) -> None:
        """Cancel unfinished fetches, close the browser and connections, and stop the thread."""
        self._loop.close(self._shut_down)

    async def _shut_down(self) -> None:
        if self._browser:
            await self._browser.close()
        await cancel_and_wait([*asyncio.all_tasks(), *self._fetcher.shared_requests.values()])
        await self._client.close()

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
                visit.skip_reason = (
                    f"to something other than {accepted_kinds(visit.request.accept)}"
                )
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
        fetch = self._fetcher.navigator(visit)

        async def navigate(request: Request) -> Response:
            earlier = len(visit.cookies)
            return _with_cookies(await fetch(request), visit.cookies[earlier:])

        first = _with_cookies(response, visit.cookies)
        markup, response = await self._browser.render_response(page, first, navigate, visit)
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
            page = await self._browser.render_local(source, login, trusted_origins, visit)
            visit.source = replace(page, key=source.key)
        except PageError as error:
            visit.source = Unreadable(source.label, str(error), source.iri, key=source.key)
        return visit


def _with_cookies(response: Response, cookies: list[tuple[Url, str]]) -> Response:
    """Add the cookies that a site set on the way to a response, as the browser sees no redirect."""
    lines = [line for url, line in cookies if url.origin == response.url.origin]
    if not lines:
        return response
    return response._replace(headers=response.headers | {"set-cookie": "\n".join(lines)})
