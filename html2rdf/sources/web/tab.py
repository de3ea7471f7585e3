"""Renders one page in a browser tab: answers the page's requests, and decides when it is done."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from playwright import async_api as playwright

from html2rdf.errors import PageError
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.local_pages import STAND_IN_ORIGIN, LocalPage
from html2rdf.sources.web.messages import Headers, Purpose, Request, Response, SiteLogin
from html2rdf.sources.web.redirects import MOST_REDIRECTS, Send, describe_status, follow_redirects
from html2rdf.sources.web.scope import SkippedLink
from html2rdf.sources.web.urls import Url, web_url
from html2rdf.sources.web.visits import PageWarnings

_QUIET_SECONDS = 0.3
"""A page counts as rendered when it has neither changed nor made a request for this long."""
_LONGEST_SETTLING_SECONDS = 5.0
"""A page that never stops changing, such as one with a clock, is read after this long."""
_POLL_SECONDS = 0.1
_BLOCKED_RESOURCE_TYPES = ("image", "media", "font", "ping", "eventsource")
_CONNECTION_HEADERS = frozenset(
    {"host", "connection", "content-length", "content-encoding", "transfer-encoding", "alt-svc"}
)
"""The headers that describe one connection, and are not copied between browser and server."""


class Tab:
    """One page that is being rendered in the browser.

    Every request that the page makes is intercepted, and answered through our own HTTP client.
    """

    def __init__(
        self,
        client: Client,
        document: Response,
        login: SiteLogin,
        *,
        navigate: Send | None = None,
        local: LocalPage | None = None,
    ) -> None:
        self.document = document
        """The HTTP response of the page that the tab shows. It changes if a script navigates."""
        self._client = client
        self._login = login
        self._navigate = navigate
        self._local = local
        self._next_document: Response | None = document
        """An already fetched response, with which the browser's next navigation is answered."""
        self._navigation_count = 0
        self._pending_requests: set[asyncio.Task[Any]] = set()
        self._last_activity = 0.0
        self._failure: Exception | None = None
        self._failed_requests: set[str] = set()
        self._warnings: PageWarnings = []

    async def render(
        self, context: playwright.BrowserContext, wait: float, is_ready: Callable[[str], bool]
    ) -> str:
        """Open the page, let its scripts run until it stops changing, and return its HTML.

        If `wait` is not 0, first wait up to that many seconds for `is_ready(html)` to be true.
        """
        page = await context.new_page()
        self._main_frame = page.main_frame
        await context.route(lambda _: True, self._intercept)
        await page.goto(self.document.url.with_fragment, wait_until="commit", timeout=0)
        markup = await self._snapshot(page)
        deadline = time.monotonic() + wait
        while wait and not await asyncio.to_thread(is_ready, markup):
            if time.monotonic() > deadline:
                self._warnings.append((f"some rule had no match after --wait {wait:g}", ""))
                break
            await asyncio.sleep(_POLL_SECONDS)
            markup = await self._snapshot(page)
        return await self._wait_until_quiet(page, markup, deadline)

    def warnings(self) -> PageWarnings:
        """Return the warnings about the rendering, such as that a request of the page failed."""
        warnings = list(self._warnings)
        if self._failed_requests:
            message = "a page may be incomplete, as one of its requests failed"
            warnings.append((message, f" ({min(self._failed_requests)})"))
        return warnings

    async def close(self) -> None:
        """Cancel the requests of the page that are still running."""
        for task in self._pending_requests:
            task.cancel()
        await asyncio.gather(*self._pending_requests, return_exceptions=True)

    async def _wait_until_quiet(self, page: playwright.Page, markup: str, deadline: float) -> str:
        """Return a page's HTML once it stops changing and making requests, or time runs out."""
        self._last_activity = time.monotonic()
        deadline = max(deadline, self._last_activity + _LONGEST_SETTLING_SECONDS)
        while self._pending_requests or time.monotonic() - self._last_activity < _QUIET_SECONDS:
            if time.monotonic() > deadline:
                self._warnings.append(("a page was read while still busy (raise --wait)", ""))
                break
            await asyncio.sleep(_POLL_SECONDS)
            latest = await self._snapshot(page)
            if latest != markup:
                markup = latest
                self._last_activity = time.monotonic()
        return markup

    async def _snapshot(self, page: playwright.Page) -> str:
        """Return the page's current HTML, after waiting for any loading or navigation to finish."""
        while not self._failure:
            document = self.document
            try:
                await page.wait_for_load_state(timeout=_POLL_SECONDS * 1000)
                markup = await page.content()
            except playwright.TimeoutError:
                # A page whose navigation we refused never loads, so check for a failure again.
                continue
            except playwright.Error as error:
                if "navigat" not in error.message:
                    raise
            else:
                # A script may have navigated, or failed to, during the two calls above.
                if not self._failure and self._is_showing(page, document):
                    return markup
            await asyncio.sleep(_POLL_SECONDS)
        raise self._failure

    def _is_showing(self, page: playwright.Page, document: Response) -> bool:
        """Return whether the browser still shows `document`, with no navigation under way.

        Raises `PageError` if the browser has gone to a URL that is not http or https.
        """
        url = web_url(page.url)
        if not url:
            raise PageError("has a script that leaves for something other than a web page")
        is_current = document is self.document and not self._next_document
        return is_current and url.origin == document.url.origin

    async def _intercept(self, route: playwright.Route) -> None:
        """Handle a request that the browser wants to send: give it our response, or abort it."""
        # `close` cancels this task. The task that Playwright calls us in must not be cancelled.
        task = asyncio.create_task(self._answer(route.request))
        self._pending_requests.add(task)
        await asyncio.wait([task])
        self._pending_requests.discard(task)
        self._last_activity = time.monotonic()
        with suppress(playwright.Error):  # The page may no longer be waiting for the response.
            if task.cancelled() or (response := task.result()) is None:
                await route.abort("aborted")
                return
            headers = _without_connection_headers(response.headers)
            # Without this header, Playwright would let any origin read the response.
            headers.setdefault("access-control-allow-origin", "http://none.invalid")
            await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _answer(self, intercepted: playwright.Request) -> Response | None:
        """Return the response to a request of the browser, or None if it is blocked or fails."""
        url = web_url(intercepted.url)
        if url is None or intercepted.resource_type in _BLOCKED_RESOURCE_TYPES:
            return None
        if intercepted.is_navigation_request():
            with suppress(playwright.Error):  # A new window has no frame yet.
                if intercepted.frame is self._main_frame:
                    return await self._answer_navigation(url, intercepted)
            # A frame is no part of the page's HTML, and another site's must not act as the page.
            if url.origin != self.document.url.origin or self._local:
                return None
        try:
            return await self._fetch_resource(url, intercepted)
        except PageError as error:
            if not url.text.endswith("/favicon.ico"):
                self._record_failed_request(url, str(error))
            return None

    async def _fetch_resource(self, url: Url, intercepted: playwright.Request) -> Response | None:
        """Fetch a script, a style sheet or data that the page asks for, or raise `PageError`."""
        if self._local and (asset := self._local.read_asset(url)):
            return asset
        if url.origin == STAND_IN_ORIGIN:
            raise PageError("is not a script or style sheet in the input's folder")
        request = self._make_request(url, intercepted, "script")
        chain = await follow_redirects(request, self._client.send)
        _, response = chain[-1]
        if response.status >= HTTPStatus.BAD_REQUEST and intercepted.resource_type != "other":
            self._record_failed_request(url, f"gave {describe_status(response)}")
        if response.url.origin == url.origin:
            return response
        # The browser does not see the redirect, so its cross-origin (CORS) rules are applied here.
        response.headers.pop("set-cookie", None)
        allowed_origin = response.headers.get("access-control-allow-origin")
        is_shared = allowed_origin in ("*", self.document.url.origin)
        if is_shared or intercepted.resource_type in ("script", "stylesheet"):
            return response
        raise PageError("redirects to an origin that does not share it")

    async def _answer_navigation(
        self, url: Url, intercepted: playwright.Request
    ) -> Response | None:
        """Return the document for the tab's first load, or for a page that a script navigates to.

        If the navigation is refused or fails, this returns None and makes the whole page fail.
        """
        if self._next_document:
            self.document, self._next_document = self._next_document, None
            return self.document
        if self._navigate is None:
            # The browser has stopped parsing the page, so it may hold only a part of it.
            self._failure = PageError("goes on to another page, which a local page may not")
            return None
        try:
            self._navigation_count += 1
            if self._navigation_count > MOST_REDIRECTS:
                raise PageError("is one redirect too many")
            response = await self._navigate(self._make_request(url, intercepted, "page"))
        except PageError as error:
            self._failure = type(error)(f"goes on to {url.text}, which {error}")
            return None
        except SkippedLink as skipped:
            self._failure = skipped
            return None
        if response.url.key == url.key:
            self.document = response
            return response
        # The page was redirected. The browser would follow a real redirect without asking us, so
        # it gets a script that goes to the final URL, for which the response is ready.
        self._next_document = response
        script = f"<script>location.replace({json.dumps(response.url.with_fragment)})</script>"
        return Response(url, 200, {"content-type": "text/html"}, script.encode(), is_private=False)

    def _make_request(self, url: Url, intercepted: playwright.Request, purpose: Purpose) -> Request:
        """Convert a request of the browser into a request for our own HTTP client."""
        headers = intercepted.headers
        declares_body = headers.get("content-length", headers.get("content-type", "0")) != "0"
        # Playwright is not given every body: none in Firefox, and no Blob in Chromium.
        needs_body = intercepted.method not in ("GET", "HEAD") and declares_body
        if needs_body and not intercepted.post_data_buffer:
            raise PageError("has a request body that this browser does not hand over")
        is_trusted = self._local is not None and url.origin in self._local.trusted_origins
        # Only a page from the login's own origin may make requests that carry the login.
        page_has_login = bool(self._login.headers_for(self.document.url))
        return Request(
            url,
            may_be_private=self.document.is_private or is_trusted,
            login=self._login if page_has_login else SiteLogin(),
            purpose=purpose,
            method=intercepted.method,
            headers=_without_connection_headers(headers),
            body=intercepted.post_data_buffer,
        )

    def _record_failed_request(self, url: Url, reason: str) -> None:
        # The query is left out, because a script may have put a secret token in it.
        address = url.text.partition("?")[0].removeprefix(STAND_IN_ORIGIN)
        self._failed_requests.add(f"{address} {reason}")


def _without_connection_headers(headers: Headers) -> Headers:
    return {name: value for name, value in headers.items() if name not in _CONNECTION_HEADERS}
