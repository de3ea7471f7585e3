"""Finding a browser, and keeping it for the run."""

import asyncio
import os
import shutil
import socket
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any, TypeVar

from playwright import async_api as playwright

from html2rdf.dom.decoding import decode, encoding_label
from html2rdf.dom.parsing import content_of
from html2rdf.errors import PageError, UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source, too_large
from html2rdf.report import RunError
from html2rdf.sources.supply import Needs
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.local_pages import LocalPage
from html2rdf.sources.web.messages import Headers, Login, Response
from html2rdf.sources.web.redirects import Send
from html2rdf.sources.web.scratch import scratch_folder
from html2rdf.sources.web.tab import Tab, Warnings

T = TypeVar("T")

MOST_TABS = 4
_CLOSED = "the browser has closed"
_LONGEST_TMPDIR = 60
"""Chromium puts a socket there, and the path of a socket is short."""
_PROGRAMS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    *("firefox", "firefox-esr"),
)
# WebRTC and QUIC would go round the proxy.
_CHROMIUM_FLAGS = [
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_FIREFOX_SETTINGS = {
    "media.peerconnection.enabled": False,
    "network.http.http3.enable": False,
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.failover_direct": False,
}


def find_program(wanted: str) -> str:
    names = [name for name in _PROGRAMS if wanted.lower() in name.lower()]
    if path := next(filter(None, map(shutil.which, [wanted, *names])), None):
        return path
    raise UsageError(
        f"--browser found no {printable(wanted) if wanted else 'Chromium, Chrome or Firefox'} "
        "on PATH; install it, or give its path with --browser-program"
    )


class Browser:
    """It has no network of its own: its proxy is a port that refuses every connection, and each
    request of a page is answered through our client, with the guards that any request has.
    """

    def __init__(self, options: Options, needs: Needs, client: Client, headers: Headers) -> None:
        self._options, self._needs, self._client = options, needs, client
        self._program = find_program(os.fspath(options.browser_program or ""))
        self._user_agent = headers.get("user-agent")
        self._tabs = asyncio.Semaphore(min(MOST_TABS, options.concurrency))
        self._launch: asyncio.Task[playwright.Browser] | None = None
        self._closed = asyncio.Event()
        self._resources = AsyncExitStack()

    async def render_response(
        self, page: Page, response: Response, login: Login, navigate: Send, warnings: Warnings
    ) -> tuple[str, Response]:
        """The markup, and the response that it grew from, which a script may have changed."""
        headers = response.headers | {"content-type": self._content_type(page)}
        tab = Tab(self._client, response._replace(headers=headers), login, navigate=navigate)
        return await self._render(tab, page, warnings), tab.document

    async def render_local(
        self, source: Source, login: Login, named: frozenset[str], warnings: Warnings
    ) -> Page:
        page = source.load(limit := self._options.size_limit_in_bytes)
        if page.size > limit:
            raise too_large(limit)
        local = LocalPage(source, page.iri or self._options.base, named, limit)
        headers = {"content-type": self._content_type(page)}
        document = Response(local.url, 200, headers, content_of(page), is_private=False)
        markup = await self._render(Tab(self._client, document, login, local=local), page, warnings)
        return replace(page, markup=local.with_true_links(markup), encoding=None)

    async def close(self) -> None:
        if self._launch:
            await asyncio.gather(self._launch, return_exceptions=True)
        # Playwright raises a bare Exception once Ctrl-C has reached its own process.
        with suppress(Exception):
            await self._resources.aclose()

    def _content_type(self, page: Page) -> str:
        """Name the encoding that a run without a browser would read the page in."""
        encoding = self._options.encoding or page.encoding
        markup, label = page.markup, encoding and encoding_label(encoding)
        if not isinstance(markup, bytes) or (not label and decode(markup, None).encode() == markup):
            label = "utf-8"
        return (page.media_type or "text/html") + (f"; charset={label}" if label else "")

    async def _render(self, tab: Tab, page: Page, warnings: Warnings) -> str:
        def is_ready(markup: str) -> bool:
            return self._needs.is_ready(replace(page, markup=markup, encoding=None))

        self._launch = self._launch or asyncio.create_task(self._unless_closed(self._start()))
        browser, wait = await asyncio.shield(self._launch), self._options.wait or 0
        async with self._tabs:
            context = None
            try:
                context = await self._unless_closed(self._new_context(browser))
                async with asyncio.timeout(self._options.timeout + wait):
                    markup = await self._unless_closed(tab.render(context, wait, is_ready))
            except TimeoutError:
                limit = f"{self._options.timeout:g} s"
                raise PageError(f"did not finish loading in {limit}; raise --timeout") from None
            except playwright.Error as error:
                if not browser.is_connected():
                    raise RunError(_CLOSED) from None
                raise PageError(f"failed in the browser: {_first_line(error)}") from None
            finally:
                if context:
                    with suppress(Exception):
                        await context.close()
                await tab.close()
        warnings += [(kind, page.label + detail) for kind, detail in tab.warnings()]
        return markup

    async def _unless_closed(self, work: Coroutine[Any, Any, T]) -> T:
        """Some of Playwright's calls never return if the browser is killed during them."""
        task, closed = asyncio.create_task(work), asyncio.create_task(self._closed.wait())
        try:
            await asyncio.wait([task, closed], return_when=asyncio.FIRST_COMPLETED)
            # Playwright raises a bare Exception when its own process has been killed.
            if not task.done() or type(task.exception()) is Exception:
                raise RunError(_CLOSED)
            return task.result()
        finally:
            task.cancel()
            closed.cancel()

    async def _new_context(self, browser: playwright.Browser) -> playwright.BrowserContext:
        """Each page has its own cookies and storage, so none depends on those before it."""
        return await browser.new_context(
            service_workers="block", accept_downloads=False, user_agent=self._user_agent
        )

    async def _start(self) -> playwright.Browser:
        folder = self._resources.enter_context(scratch_folder())
        dead_end = self._resources.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        driver = await self._resources.enter_async_context(playwright.async_playwright())
        is_firefox = "firefox" in os.path.basename(self._program).lower()
        settings: dict[str, Any] = {
            "executable_path": self._program,
            "user_data_dir": os.path.join(folder, "profile"),
            "artifacts_dir": folder,
            "env": os.environ | ({"TMPDIR": folder} if len(folder) <= _LONGEST_TMPDIR else {}),
            "headless": not self._options.headed,
            "proxy": {"server": f"http://127.0.0.1:{dead_end.getsockname()[1]}"},
        }
        if is_firefox:
            settings |= {"channel": "moz-firefox", "firefox_user_prefs": _FIREFOX_SETTINGS}
        else:
            # Chromium refuses to sandbox itself as root.
            is_root = hasattr(os, "geteuid") and os.geteuid() == 0
            settings |= {"args": _CHROMIUM_FLAGS, "chromium_sandbox": not is_root}
        try:
            # Only a persistent context lets us say where the profile goes. Pages get their own.
            kind = driver.firefox if is_firefox else driver.chromium
            browser = (await kind.launch_persistent_context(**settings)).browser
            assert browser
            browser.on("disconnected", lambda _: self._closed.set())
            self._resources.push_async_callback(browser.close)
            blank = await browser.new_page()
            own_name = await blank.evaluate("navigator.userAgent")
            await blank.close()
        except playwright.Error as error:
            raise UsageError(
                f"{self._program} cannot be driven: {_first_line(error)}; "
                + self._remedy(error, is_firefox)
            ) from None
        self._user_agent = self._user_agent or f"{own_name} {USER_AGENT}"
        return browser

    def _remedy(self, error: playwright.Error, is_firefox: bool) -> str:
        if self._options.headed and "XServer" in error.message:
            return "--headed needs a screen"
        if is_firefox:
            return "Firefox must be about as new as Playwright; update it, or use Chromium"
        if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
            return "check that its sandbox can run on this system"
        return "name another with --browser-program"


def _first_line(error: playwright.Error) -> str:
    return printable(error.message.partition("\n")[0])
