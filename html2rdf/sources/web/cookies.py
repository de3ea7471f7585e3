"""Keeps the cookies that sites set during a crawl. They last for one run, and are never saved."""

import urllib.request
from email.message import Message
from http.cookiejar import CookieJar
from typing import Any

from html2rdf.sources.web.messages import CONTROL_CHARACTER
from html2rdf.sources.web.urls import Url

_MOST_COOKIES = 180
"""The most cookies that are kept for one origin. Browsers have the same limit."""


class Jar:
    """A cookie jar that obeys each cookie's domain, path, expiry and `Secure` attributes."""

    def __init__(self, copy_of: "Jar | None" = None) -> None:
        self._cookies = CookieJar()
        for cookie in copy_of._cookies if copy_of else ():
            self._cookies.set_cookie(cookie)

    def add(self, url: Url, set_cookie: str) -> None:
        """Store the cookies that `url` has set. `set_cookie` has one header value on each line."""
        if not set_cookie:
            return
        response: Any = _SetCookies()
        for line in set_cookie.split("\n")[:_MOST_COOKIES]:
            # No header can carry such a cookie back, so browsers ignore it too.
            if not CONTROL_CHARACTER(line):
                response["Set-Cookie"] = line
        self._cookies.extract_cookies(response, urllib.request.Request(url.key))
        for cookie in list(self._cookies)[:-_MOST_COOKIES]:
            self._cookies.clear(cookie.domain, cookie.path, cookie.name)

    def header_for(self, url: Url) -> str:
        """Return the `Cookie` header value for a request to `url`, or "" if no cookie applies."""
        if not self._cookies:
            return ""
        request = urllib.request.Request(url.key)
        self._cookies.add_cookie_header(request)
        return request.get_header("Cookie", "")


class _SetCookies(Message):
    """Some `Set-Cookie` headers, in the form of response that `http.cookiejar` reads."""

    def info(self) -> Message:
        return self


class CookieStore:
    """The cookies of a crawl, with a separate jar for each origin.

    A cookie that a page sets is sent only from the next level of links onward. If it were sent at
    once, a page would depend on which other pages happened to arrive before it.
    """

    def __init__(self) -> None:
        self._current: dict[str, Jar] = {}
        self._for_next_level: dict[str, Jar] = {}

    def add(self, url: Url, set_cookie: str) -> None:
        """Store the cookies that `url` has set. They are not sent until `start_level` is called."""
        if url.origin not in self._for_next_level:
            self._for_next_level[url.origin] = Jar(self._current.get(url.origin))
        self._for_next_level[url.origin].add(url, set_cookie)

    def start_level(self) -> None:
        """Start sending the cookies that were received during the previous level of the crawl."""
        self._current.update(self._for_next_level)
        self._for_next_level.clear()

    def header_for(self, url: Url) -> str:
        """Return the `Cookie` header value for a request to `url`, or "" if no cookie applies."""
        jar = self._current.get(url.origin)
        return jar.header_for(url) if jar else ""


def merge_cookie_headers(*headers: str | None) -> str:
    """Merge several `Cookie` header values. If two headers name one cookie, the earlier one wins.

    `a=1` and `a=2; b=3` become `a=1; b=3`.
    """
    pairs: list[str] = []
    for header in filter(None, headers):
        taken_names = {pair.partition("=")[0] for pair in pairs}
        pairs += [pair for pair in header.split("; ") if pair.partition("=")[0] not in taken_names]
    return "; ".join(pairs)
