"""One page in the browser: answering its requests, and deciding when it is finished."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from playwright import async_api as playwright

from html2rdf.errors import PageError
from html2rdf.sources.web import local_pages
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.messages import Login, Purpose, Request, Response
from html2rdf.sources.web.redirects import MOST_REDIRECTS, Send, follow_redirects, status_of
from html2rdf.sources.web.scope import Skipped
from html2rdf.sources.web.urls import Url, web_url

Warnings: TypeAlias = list[tuple[str, str]]

QUIET_SECONDS = 0.3
"""A page is finished when it has neither changed nor asked for anything for this long."""
LONGEST_SETTLING = 5.0
"""A page with a clock or a ticker is never quiet, and is read after this long."""
_POLL_SECONDS = 0.1
_NOT_LOADED = ("image", "media", "font", "ping", "eventsource")
_OF_ONE_CONNECTION = frozenset(
    {"host", "connection", "content-length", "content-encoding", "transfer-encoding", "alt-svc"}
)


class Tab:
    def __init__(
        self,
        client: Client,
        document: Response,
        login: Login,
        *,
        navigate: Send | None = None,
        local: local_pages.LocalPage | None = None,
    ) -> None:
        self.document = document
        self._client, self._login, self._navigate, self._local = client, login, navigate, local
        self._next: Response | None = document
        self._moves = 0
        self._pending: set[asyncio.Task[Any]] = set()
        self._last_activity = 0.0
        self._failure: Exception | None = None
        self._failed_requests: set[str] = set()
        self._warnings: Warnings = []

    async def render(
        self, context: playwright.BrowserContext, wait: float, is_ready: Callable[[str], bool]
    ) -> str:
        page = await context.new_page()
        self._frame = page.main_frame
        await context.route(lambda _: True, self._route)
        await page.goto(self.document.url.whole, wait_until="commit", timeout=0)
        markup = await self._snapshot(page)
        deadline = time.monotonic() + wait
        while wait and not await asyncio.to_thread(is_ready, markup):
            if time.monotonic() > deadline:
                self._warnings.append((f"some rule had no match after --wait {wait:g}", ""))
                break
            await asyncio.sleep(_POLL_SECONDS)
            markup = await self._snapshot(page)
        self._last_activity = time.monotonic()
        deadline = max(deadline, self._last_activity + LONGEST_SETTLING)
        while self._pending or time.monotonic() - self._last_activity < QUIET_SECONDS:
            if time.monotonic() > deadline:
                self._warnings.append(("a page was read while still busy (raise --wait)", ""))
                break
            await asyncio.sleep(_POLL_SECONDS)
            if (latest := await self._snapshot(page)) != markup:
                markup, self._last_activity = latest, time.monotonic()
        return markup

    def warnings(self) -> Warnings:
        kind = "a page may be incomplete, as one of its requests failed"
        failed = [(kind, f" ({min(self._failed_requests)})")] if self._failed_requests else []
        return self._warnings + failed

    async def close(self) -> None:
        for task in self._pending:
            task.cancel()
        await asyncio.gather(*self._pending, return_exceptions=True)

    async def _snapshot(self, page: playwright.Page) -> str:
        while not self._failure:
            document = self.document
            try:
                await page.wait_for_load_state(timeout=_POLL_SECONDS * 1000)
                markup = await page.content()
            except playwright.TimeoutError:  # A page that was stopped from leaving never loads.
                continue
            except playwright.Error as error:
                if "navigat" not in error.message:
                    raise
            else:
                shown = web_url(page.url)
                is_current = shown and shown.origin == document.url.origin and not self._next
                if is_current and document is self.document and not self._failure:
                    return markup
                if not shown and not self._failure:
                    raise PageError("has a script that leaves for something other than a web page")
            await asyncio.sleep(_POLL_SECONDS)
        raise self._failure

    async def _route(self, route: playwright.Route) -> None:
        # A task of our own, since Playwright's must not be cancelled.
        self._pending.add(task := asyncio.create_task(self._answer(route.request)))
        await asyncio.wait([task])
        self._pending.discard(task)
        self._last_activity = time.monotonic()
        with suppress(playwright.Error):  # The page has gone on without it.
            if task.cancelled() or (response := task.result()) is None:
                await route.abort("aborted")
                return
            headers = {n: v for n, v in response.headers.items() if n not in _OF_ONE_CONNECTION}
            # Without this header, Playwright would let any origin read the response.
            headers.setdefault("access-control-allow-origin", "http://none.invalid")
            await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _answer(self, asked: playwright.Request) -> Response | None:
        url = web_url(asked.url)
        if url is None or asked.resource_type in _NOT_LOADED:
            return None
        if asked.is_navigation_request():
            with suppress(playwright.Error):  # A new window has no frame yet.
                if asked.frame is self._frame:
                    return await self._go(url, asked)
            # Frames are no part of the markup, and those of other sites must not act as the page.
            if url.origin != self.document.url.origin or self._local:
                return None
        try:
            return await self._resource(url, asked)
        except PageError as error:
            if not url.text.endswith("/favicon.ico"):
                self._note(url, str(error))
            return None

    async def _resource(self, url: Url, asked: playwright.Request) -> Response | None:
        if self._local and (asset := self._local.asset(url)):
            return asset
        if url.origin == local_pages.ORIGIN:
            raise PageError("is not a script or style sheet in the input's folder")
        request = self._request(url, asked, "script")
        response = (await follow_redirects(request, self._client.exchange))[-1][1]
        if response.status >= 400 and asked.resource_type != "other":
            self._note(url, f"gave {status_of(response)}")
        if response.url.origin == url.origin:
            return response
        # The browser does not see the redirect, so its rules for other origins are applied here.
        response.headers.pop("set-cookie", None)
        is_shared = response.headers.get("access-control-allow-origin")
        if asked.resource_type in ("script", "stylesheet") or is_shared in (
            "*",
            self.document.url.origin,
        ):
            return response
        raise PageError("redirects to an origin that does not share it")

    async def _go(self, url: Url, asked: playwright.Request) -> Response | None:
        if self._next:
            self.document, self._next = self._next, None
            return self.document
        if self._navigate is None:
            # The browser has stopped reading the page, so what it holds may be only a part.
            self._failure = PageError("goes on to another page, which a local page may not")
            return None
        try:
            self._moves += 1
            if self._moves > MOST_REDIRECTS:
                raise PageError("is one redirect too many")
            response = await self._navigate(self._request(url, asked, "page"))
        except PageError as error:
            self._failure = type(error)(f"goes on to {url.text}, which {error}")
            return None
        except Skipped as skipped:
            self._failure = skipped
            return None
        if response.url.key == url.key:
            self.document = response
            return response
        # The browser would follow a real redirect without asking us.
        self._next = response
        script = f"<script>location.replace({json.dumps(response.url.whole)})</script>"
        return Response(url, 200, {"content-type": "text/html"}, script.encode(), False)

    def _request(self, url: Url, asked: playwright.Request, purpose: Purpose) -> Request:
        # Playwright is not given every body: none in Firefox, and no Blob in Chromium.
        declared = asked.headers.get("content-length", asked.headers.get("content-type", "0"))
        if asked.method not in ("GET", "HEAD") and declared != "0" and not asked.post_data_buffer:
            raise PageError("has a request body that this browser does not hand over")
        is_named = self._local is not None and url.origin in self._local.named
        is_home = bool(self._login.headers_for(self.document.url))
        return Request(
            url,
            self.document.is_private or is_named,
            self._login if is_home else Login(),
            purpose,
            asked.method,
            {n: v for n, v in asked.headers.items() if n not in _OF_ONE_CONNECTION},
            asked.post_data_buffer,
        )

    def _note(self, url: Url, reason: str) -> None:
        # A script may have put a token in the query.
        address = url.text.partition("?")[0].removeprefix(local_pages.ORIGIN)
        self._failed_requests.add(f"{address} {reason}")
