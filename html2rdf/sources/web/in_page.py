"""Runs the functions of `in_page.js` in a page, and collects the request bodies they report."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from functools import cache
from importlib.resources import files

from playwright import async_api as playwright

from html2rdf.sources.web.urls import Url, web_url

_BINDING = "html2rdfRequestBody"
_MOST_WAITING_BODIES = 32
_REPORT_SECONDS = 1.0
"""How long a request waits for its body to be reported."""


@cache
def page_function(name: str) -> str:
    """Return a function of `in_page.js`, as an expression for Playwright to evaluate."""
    source = files(__package__).joinpath("in_page.js").read_text("utf-8")
    declarations = source.replace("\nexport ", "\n")
    return f"argument => {{ {declarations}; return {name}(argument); }}"


class RequestBodies:
    """The bodies of a page's requests, as the page reports them. Firefox gives them no other way.

    A body is used only for a request that has its URL and exactly its length.
    """

    def __init__(self) -> None:
        self._waiting: deque[tuple[Url | None, bytes]] = deque(maxlen=_MOST_WAITING_BODIES)
        """Each body with its URL, oldest first. The fields of a form have no URL."""
        self._has_news = asyncio.Event()

    async def listen(self, context: playwright.BrowserContext) -> None:
        """Make every page that the context opens report its bodies."""

        def add(url: object = "", body: object = "") -> None:
            self._waiting.append((web_url(str(url)), str(body).encode("utf-8", "replace")))
            self._has_news.set()

        await context.expose_function(_BINDING, add)
        script = f"({page_function('reportRequestBodies')})({json.dumps(_BINDING)})"
        await context.add_init_script(script)

    async def take(self, url: Url, length: str, *, is_form: bool) -> bytes | None:
        """Return the body of a request with this `Content-Length`, or None if none is reported."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_REPORT_SECONDS):
                while True:
                    # A script may read a form's fields and not send them, so the last report wins.
                    for entry in reversed(self._waiting) if is_form else self._waiting:
                        its_url, body = entry
                        is_for_url = not its_url if is_form else its_url and its_url.key == url.key
                        if is_for_url and str(len(body)) == length:
                            self._waiting.remove(entry)
                            return body
                    self._has_news.clear()
                    await self._has_news.wait()
        return None
