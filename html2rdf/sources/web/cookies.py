"""Cookies, which last for one run and are never written down."""

from contextlib import suppress

import httpx

from html2rdf.sources.web.urls import Url

MOST_COOKIES = 180
"""For each origin, as in browsers."""


class Jar:
    """Keeps to the cookies' own rules of domain, path, expiry and `Secure`."""

    def __init__(self, other: "Jar | None" = None) -> None:
        self._cookies: httpx.Cookies = httpx.Cookies(other._cookies if other else None)

    def take(self, url: Url, lines: str) -> None:
        """`lines` are the values of `Set-Cookie`."""
        if not lines:
            return
        fields = [(b"set-cookie", line.encode()) for line in lines.splitlines()[:MOST_COOKIES]]
        with suppress(httpx.InvalidURL, UnicodeError):
            asked = httpx.Request("GET", url.text)
            self._cookies.extract_cookies(httpx.Response(200, headers=fields, request=asked))
        for cookie in list(self._cookies.jar)[:-MOST_COOKIES]:
            self._cookies.jar.clear(cookie.domain, cookie.path, cookie.name)

    def header_for(self, url: Url) -> str:
        if self._cookies:
            with suppress(httpx.InvalidURL, UnicodeError):
                self._cookies.set_cookie_header(asked := httpx.Request("GET", url.text))
                return str(asked.headers.get("cookie", ""))
        return ""


class Cookies:
    """A jar for each origin. What a wave's pages set is sent from the next wave on.

    Sent at once, it would make a page depend on which others happened to arrive before it.
    """

    def __init__(self) -> None:
        self._sent: dict[str, Jar] = {}
        self._changed: dict[str, Jar] = {}

    def take(self, url: Url, lines: str) -> None:
        if url.origin not in self._changed:
            self._changed[url.origin] = Jar(self._sent.get(url.origin))
        self._changed[url.origin].take(url, lines)

    def start_wave(self) -> None:
        self._sent.update(self._changed)
        self._changed.clear()

    def header_for(self, url: Url) -> str:
        return jar.header_for(url) if (jar := self._sent.get(url.origin)) else ""


def joined(*headers: str | None) -> str:
    """Of cookies that share a name, those in the first header that has it count."""
    pairs: list[str] = []
    for header in filter(None, headers):
        taken = {pair.partition("=")[0] for pair in pairs}
        pairs += [pair for pair in header.split("; ") if pair.partition("=")[0] not in taken]
    return "; ".join(pairs)
