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
from html2rdf.sources.web.background import cancel_and_wait
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.controls import is_due_to_navigation
from html2rdf.sources.web.in_page import RequestBodies
from html2rdf.sources.web.local_pages import STAND_IN_ORIGIN, LocalPage
from html2rdf.sources.web.messages import (
    GONE_STATUSES,
    Headers,
    Purpose,
    Request,
    Response,
    SiteLogin,
)
from html2rdf.sources.web.redirects import MOST_REDIRECTS, Send, describe_status, follow_redirects
from html2rdf.sources.web.scope import SkippedLink
from html2rdf.sources.web.urls import Url, web_url
from html2rdf.sources.web.visits import PageWarnings

_QUIET_SECONDS = 0.3
"""A page counts as rendered when it has neither changed nor made a request for this long."""
_LONGEST_SETTLING_SECONDS = 5.0
"""A page that never stops changing, such as one with a clock, is read after this long."""
POLL_SECONDS = 0.1
"""The pause between two looks at a page that is still changing."""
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
        self._bodies: RequestBodies | None = None
        self._requests_before_step: set[asyncio.Task[Any]] = set()
        self._has_begun_steps = False
        self._answered_at_first: dict[str, bool] = {}
        """For each address that scripts have asked for data, whether the first request worked."""
        self._missing_data: dict[tuple[str, bytes | None], tuple[str, str]] = {}
        """The address and the reason of each request for data that failed during a step."""

    async def open(self, context: playwright.BrowserContext, *, hides_bodies: bool) -> None:
        """Start loading the page. `hides_bodies` is for a browser that shows no request's body."""
        if hides_bodies:
            self._bodies = RequestBodies()
            await self._bodies.listen(context)
        self.page = await context.new_page()
        self._main_frame = self.page.main_frame
        self.page.on("dialog", self._answer_dialog)
        await context.route(lambda _: True, self._intercept)
        await self.page.goto(self.document.url.with_fragment, wait_until="commit", timeout=0)

    async def settle(self, wait: float = 0, is_ready: Callable[[str], bool] = bool) -> str:
        """Let the page's scripts run until it stops changing, and return its HTML.

        If `wait` is not 0, first wait up to that many seconds for `is_ready(html)` to be true.
        """
        markup = await self.snapshot()
        deadline = time.monotonic() + wait
        while wait and not await asyncio.to_thread(is_ready, markup):
            if time.monotonic() > deadline:
                self.warn(f"some rule had no match after --wait {wait:g}")
                break
            await asyncio.sleep(POLL_SECONDS)
            markup = await self.snapshot()
        return await self._wait_until_quiet(markup, deadline)

    def start_step(self) -> None:
        """Note that a step of `browse` begins. The requests from now on are that step's."""
        self._navigation_count = 0
        self._requests_before_step = set(self._pending_requests)
        self._has_begun_steps = True

    async def wait_for_requests(self) -> None:
        """Wait for those requests of the current step that are running now."""
        if running := self._pending_requests - self._requests_before_step:
            await asyncio.wait(running)

    def check_requests(self) -> None:
        """Raise `PageError` if data that a step asked for has not come, even at a second try."""
        for address, reason in self._missing_data.values():
            raise PageError(f"asked for {address}, which {reason}")

    def warn(self, message: str) -> None:
        """Add a warning about the page, unless it has that warning already."""
        if (message, "") not in self._warnings:
            self._warnings.append((message, ""))

    def warnings(self) -> PageWarnings:
        """Return the warnings about the rendering, such as that a request of the page failed."""
        warnings = list(self._warnings)
        if self._failed_requests:
            message = "a page may be incomplete, as one of its requests failed"
            warnings.append((message, f" ({min(self._failed_requests)})"))
        return warnings

    async def close(self) -> None:
        """Cancel the requests of the page that are still running."""
        await cancel_and_wait(self._pending_requests)

    async def _wait_until_quiet(self, markup: str, deadline: float) -> str:
        """Return a page's HTML once it stops changing and making requests, or time runs out."""
        self._last_activity = time.monotonic()
        deadline = max(deadline, self._last_activity + _LONGEST_SETTLING_SECONDS)
        while self._pending_requests or time.monotonic() - self._last_activity < _QUIET_SECONDS:
            if time.monotonic() > deadline:
                self.warn("a page was read while still busy (raise --wait)")
                break
            await asyncio.sleep(POLL_SECONDS)
            latest = await self.snapshot()
            if latest != markup:
                markup = latest
                self._last_activity = time.monotonic()
        return markup

    async def snapshot(self) -> str:
        """Return the page's current HTML, after waiting for any loading or navigation to finish."""
        page = self.page
        while not self._failure:
            document = self.document
            try:
                await page.wait_for_load_state(timeout=POLL_SECONDS * 1000)
                markup = await page.content()
            except playwright.TimeoutError:
                # A page whose navigation we refused never loads, so check for a failure again.
                continue
            except playwright.Error as error:
                if not is_due_to_navigation(error):
                    raise
            else:
                # A script may have navigated, or failed to, during the two calls above.
                if not self._failure and self._is_showing(page, document):
                    return markup
            await asyncio.sleep(POLL_SECONDS)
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

    async def _answer_dialog(self, dialog: playwright.Dialog) -> None:
        """Confirm a question that a step has led to, such as "Accept the terms?"."""
        confirms = dialog.type == "confirm" and self._has_begun_steps
        with suppress(playwright.Error):  # The page may have gone.
            await (
                dialog.accept() if confirms or dialog.type == "beforeunload" else dialog.dismiss()
            )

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
            response = await self._fetch_resource(url, intercepted)
        except PageError as error:
            if not url.text.endswith("/favicon.ico"):
                self._record_failed_request(url, str(error))
            self._record_data_request(url, intercepted, str(error))
            return None
        # Status 404 is how many lists say that they have ended.
        has_failed = (
            response.status >= HTTPStatus.BAD_REQUEST and response.status not in GONE_STATUSES
        )
        failure = f"gave {describe_status(response)}" if has_failed else None
        self._record_data_request(url, intercepted, failure)
        return response

    async def _fetch_resource(self, url: Url, intercepted: playwright.Request) -> Response:
        """Fetch a script, a style sheet or data that the page asks for, or raise `PageError`."""
        if self._local and (asset := self._local.read_asset(url)):
            return asset
        if url.origin == STAND_IN_ORIGIN:
            raise PageError("is not a script or style sheet in the input's folder")
        request = await self._make_request(url, intercepted, "script")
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
            response = await self._navigate(await self._make_request(url, intercepted, "page"))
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

    async def _make_request(
        self, url: Url, intercepted: playwright.Request, purpose: Purpose
    ) -> Request:
        """Convert a request of the browser into a request for our own HTTP client."""
        headers = intercepted.headers
        declares_body = headers.get("content-length", headers.get("content-type", "0")) != "0"
        # Playwright is not given every body: none in Firefox, and no Blob in Chromium.
        needs_body = intercepted.method not in ("GET", "HEAD") and declares_body
        body = intercepted.post_data_buffer
        if not self._bodies and intercepted.is_navigation_request():
            # Chromium hands over each form without files. A form with only a button has no body.
            needs_body &= headers.get("content-type", "").startswith("multipart/")
        if needs_body and not body and self._bodies:
            length, is_form = headers.get("content-length", ""), intercepted.is_navigation_request()
            body = await self._bodies.take(url, length, is_form=is_form)
        if needs_body and not body:
            remedy = "; try Chromium" if self._bodies else ""
            raise PageError(f"has a request body that this browser does not hand over{remedy}")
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
            body=body,
        )

    def _record_failed_request(self, url: Url, reason: str) -> None:
        self._failed_requests.add(f"{_address_of(url)} {reason}")

    def _record_data_request(
        self, url: Url, intercepted: playwright.Request, failure: str | None
    ) -> None:
        """Remember whether a step's request for data has failed, so that the step can fail too.

        A counter of visitors may always fail. So a failure counts only at an address that worked at
        first, or at one on the page's own site that was not asked before the steps.
        """
        if intercepted.resource_type not in ("xhr", "fetch"):
            return
        address, request = _address_of(url), (url.key, intercepted.post_data_buffer)
        if not failure:
            self._answered_at_first.setdefault(address, True)
            self._missing_data.pop(request, None)
        elif not self._has_begun_steps:
            self._answered_at_first.setdefault(address, False)
        elif self._answered_at_first.get(address, url.origin == self.document.url.origin):
            self._missing_data[request] = address, failure


def _address_of(url: Url) -> str:
    # The query is left out, because a script may have put a secret token in it.
    return url.text.partition("?")[0].removeprefix(STAND_IN_ORIGIN)


def _without_connection_headers(headers: Headers) -> Headers:
    return {name: value for name, value in headers.items() if name not in _CONNECTION_HEADERS}
