"""Finds and starts Chromium or Firefox, and renders pages in it for the `--browser` option."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from playwright import async_api as playwright

from html2rdf.dom.decoding import decode, encoding_label
from html2rdf.dom.parsing import content_of, is_json_page
from html2rdf.errors import PageError, UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source, too_large
from html2rdf.report import RunError
from html2rdf.sources.supply import Needs
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.browsing import Browsing
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.in_page import page_function
from html2rdf.sources.web.local_pages import LocalPage
from html2rdf.sources.web.messages import Headers, Response, SiteLogin
from html2rdf.sources.web.redirects import Send
from html2rdf.sources.web.tab import Tab
from html2rdf.sources.web.visits import Visit

_Result = TypeVar("_Result")

_MOST_TABS = 4
_CLOSED_MESSAGE = "the browser has closed"
_LONGEST_TMPDIR = 60
"""The longest path that is given to the browser as `TMPDIR`, in characters.

Chromium creates a Unix socket in that folder, and the path of a socket must be short.
"""
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    "firefox",
    "firefox-esr",
)
# WebRTC and QUIC are turned off, because they would bypass the proxy.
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
# This script's standard input ends when our process does. It then deletes the folder several
# times, because the browser may go on writing for a moment.
_CLEANUP_SCRIPT = """
import shutil, sys, time
sys.stdin.read()
for _ in range(10):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    time.sleep(0.5)
"""


def find_program(wanted: str) -> str:
    """Return the path of an installed browser, or raise `UsageError` if none is found.

    `wanted` is a path, a part of a name such as `firefox`, or "" for any supported browser.
    """
    known_names = [name for name in _PROGRAMS if wanted.lower() in name.lower()]
    for name in [wanted, *known_names]:
        if path := shutil.which(name):
            return path
    raise UsageError(
        f"--browser found no {printable(wanted) if wanted else 'Chromium, Chrome or Firefox'} "
        "on PATH; install it, or give its path with --browser-program"
    )


class Browser:
    """A web browser that runs the scripts of pages. It starts on first use, and serves a whole run.

    The browser cannot reach the network itself: its proxy is a port that refuses every connection.
    Our HTTP client answers each of its requests, with the same checks as for any other request.
    """

    def __init__(self, options: Options, needs: Needs, client: Client, headers: Headers) -> None:
        self._options = options
        self._needs = needs
        self._client = client
        self._program = find_program(os.fspath(options.browser_program or ""))
        self._is_firefox = "firefox" in os.path.basename(self._program).lower()
        self._user_agent = headers.get("user-agent")
        self._tab_slots = asyncio.Semaphore(min(_MOST_TABS, options.concurrency))
        self._launch_task: asyncio.Task[playwright.Browser] | None = None
        self._closed = asyncio.Event()
        self._resources = AsyncExitStack()

    async def render_response(
        self, page: Page, response: Response, navigate: Send, visit: Visit
    ) -> tuple[str, Response]:
        """Run the scripts of a fetched page. Return the final HTML and the response it came from.

        That response is a new one if a script went to another page, which `navigate` then fetched.
        """
        headers = response.headers | {"content-type": self._content_type(page)}
        tab = Tab(
            self._client, response._replace(headers=headers), visit.request.login, navigate=navigate
        )
        document = await self._render(tab, page, visit)
        return visit.rendering.markups[0], document

    async def render_local(
        self,
        source: Source,
        login: SiteLogin,
        trusted_origins: frozenset[str],
        visit: Visit,
    ) -> Page:
        """Load a local page, such as a file, run its scripts, and return it with the final HTML."""
        size_limit = self._options.size_limit_in_bytes
        page = source.load(size_limit)
        if page.size > size_limit:
            raise too_large(size_limit)
        if is_json_page(page, self._needs.accept):
            return page
        local = LocalPage(source, page.iri or self._options.base, trusted_origins, size_limit)
        headers = {"content-type": self._content_type(page)}
        document = Response(local.url, 200, headers, content_of(page), is_private=False)
        await self._render(Tab(self._client, document, login, local=local), page, visit)
        visit.rendering.markups = list(map(local.restore_links, visit.rendering.markups))
        return replace(page, markup=visit.rendering.markups[0])

    async def close(self) -> None:
        """Quit the browser, if it was started, and delete its temporary profile."""
        if self._launch_task:
            await asyncio.gather(self._launch_task, return_exceptions=True)
        # Playwright raises a bare Exception once Ctrl-C has reached its own process.
        with suppress(Exception):
            await self._resources.aclose()

    def _content_type(self, page: Page) -> str:
        """Return a `Content-Type` that makes the browser decode a page just as html2rdf would."""
        encoding = self._options.encoding or page.encoding
        charset = encoding_label(encoding) if encoding else None
        markup = page.markup
        if not isinstance(markup, bytes) or (
            not charset and decode(markup, None).encode() == markup
        ):
            charset = "utf-8"
        media_type = page.media_type or "text/html"
        return f"{media_type}; charset={charset}" if charset else media_type

    async def _render(self, tab: Tab, page: Page, visit: Visit) -> Response:
        """Render a page in its tab, take any `browse` steps, and add the results to `visit`.

        Returns the response that the tab showed before the steps, by which the page is named.
        """
        if self._launch_task is None:
            self._launch_task = asyncio.create_task(self._unless_closed(self._launch()))
        browser = await asyncio.shield(self._launch_task)
        wait, rendering, document = self._options.wait or 0, visit.rendering, tab.document

        def is_ready(markup: str) -> bool:
            return self._needs.is_ready(replace(page, markup=markup, encoding=None))

        async def load(context: playwright.BrowserContext, timeout: asyncio.Timeout) -> None:
            def allow_seconds(extra: float) -> None:
                timeout.reschedule(
                    asyncio.get_running_loop().time() + self._options.timeout + extra
                )

            nonlocal document
            if self._needs.browse:
                await context.add_init_script(f"({page_function('watchTimers')})()")
            await tab.open(context, hides_bodies=self._is_firefox)
            # With steps, the rules cannot match until the steps have been taken.
            markup = await tab.settle(0 if self._needs.browse else wait, is_ready)
            document = tab.document
            if self._needs.browse:
                browsing = Browsing(tab, page, rendering, self._needs, self._options, allow_seconds)
                await browsing.run(is_ready)
            else:
                rendering.markups.append(markup)

        try:
            async with self._open_context(browser, tab) as context:
                async with asyncio.timeout(self._options.timeout + wait) as timeout:
                    await self._unless_closed(load(context, timeout))
        except PageError as error:
            if not rendering.markups:
                raise
            rendering.failure = str(error)
        visit.warnings += [(message, page.label + detail) for message, detail in tab.warnings()]
        return document

    @asynccontextmanager
    async def _open_context(
        self, browser: playwright.Browser, tab: Tab
    ) -> AsyncIterator[playwright.BrowserContext]:
        """Wait for a free tab, and give it a context. Its failures become `PageError`."""
        async with self._tab_slots:
            context = None
            try:
                context = await self._unless_closed(self._new_context(browser))
                yield context
            except TimeoutError:
                limit = f"{self._options.timeout:g} s"
                raise PageError(f"did not finish loading in {limit}; raise --timeout") from None
            except playwright.Error as error:
                if not browser.is_connected():
                    raise RunError(_CLOSED_MESSAGE) from None
                raise PageError(f"failed in the browser: {_first_line(error)}") from None
            finally:
                if context:
                    with suppress(Exception):
                        await context.close()
                await tab.close()

    async def _unless_closed(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        """Await a Playwright call, but raise `RunError` if the browser closes before it returns.

        Some of Playwright's calls never return if the browser is killed during them.
        """
        task = asyncio.create_task(work)
        closed = asyncio.create_task(self._closed.wait())
        try:
            await asyncio.wait([task, closed], return_when=asyncio.FIRST_COMPLETED)
            # Playwright raises a bare Exception when its own process has been killed.
            if not task.done() or type(task.exception()) is Exception:
                raise RunError(_CLOSED_MESSAGE)
            return task.result()
        finally:
            task.cancel()
            closed.cancel()

    async def _new_context(self, browser: playwright.Browser) -> playwright.BrowserContext:
        """Create empty cookies and storage for one page, so that no page depends on another."""
        return await browser.new_context(
            service_workers="block", accept_downloads=False, user_agent=self._user_agent
        )

    async def _launch(self) -> playwright.Browser:
        folder = self._resources.enter_context(_temporary_profile_folder())
        # A port that is bound but not listening refuses every connection.
        dead_proxy = self._resources.enter_context(socket.socket())
        dead_proxy.bind(("127.0.0.1", 0))
        driver = await self._resources.enter_async_context(playwright.async_playwright())
        settings = self._launch_settings(folder, proxy_port=dead_proxy.getsockname()[1])
        try:
            # Only a persistent context lets us say where the profile goes. No page uses it.
            browser_type = driver.firefox if self._is_firefox else driver.chromium
            browser = (await browser_type.launch_persistent_context(**settings)).browser
            assert browser
            browser.on("disconnected", lambda _: self._closed.set())
            self._resources.push_async_callback(browser.close)
            blank_page = await browser.new_page()
            browser_user_agent = await blank_page.evaluate("navigator.userAgent")
            await blank_page.close()
        except playwright.Error as error:
            raise UsageError(
                f"{self._program} cannot be driven: {_first_line(error)}; {self._remedy(error)}"
            ) from None
        self._user_agent = self._user_agent or f"{browser_user_agent} {USER_AGENT}"
        return browser

    def _launch_settings(self, folder: str, proxy_port: int) -> dict[str, Any]:
        """Return Playwright's arguments for starting the browser, with its files in `folder`."""
        settings: dict[str, Any] = {
            "executable_path": self._program,
            "user_data_dir": os.path.join(folder, "profile"),
            "artifacts_dir": folder,
            "env": os.environ | ({"TMPDIR": folder} if len(folder) <= _LONGEST_TMPDIR else {}),
            "headless": not self._options.headed,
            "proxy": {"server": f"http://127.0.0.1:{proxy_port}"},
        }
        if self._is_firefox:
            return settings | {"channel": "moz-firefox", "firefox_user_prefs": _FIREFOX_SETTINGS}
        # Chromium refuses to sandbox itself as root.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        return settings | {"args": _CHROMIUM_FLAGS, "chromium_sandbox": not is_root}

    def _remedy(self, error: playwright.Error) -> str:
        """Return advice for the user about an error that stopped the browser from starting."""
        if self._options.headed and "XServer" in error.message:
            return "--headed needs a screen"
        if self._is_firefox:
            return "Firefox must be about as new as Playwright; update it, or use Chromium"
        if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
            return "check that its sandbox can run on this system"
        return "name another with --browser-program"


def _first_line(error: playwright.Error) -> str:
    return printable(error.message.partition("\n")[0])


@contextmanager
def _temporary_profile_folder() -> Iterator[str]:
    """Create a folder for the browser's profile, which is deleted however the run ends.

    A separate process deletes the folder if this process, or its whole process group, is killed.
    """
    folder = tempfile.mkdtemp(prefix="h2r-")
    with subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _CLEANUP_SCRIPT, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            watcher.kill()
