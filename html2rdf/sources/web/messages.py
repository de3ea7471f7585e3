"""The crawler's types for an HTTP request and response, and the parser of `--header` options."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from html2rdf.errors import PageError, UsageError
from html2rdf.page import HTML_ONLY, Accept
from html2rdf.sources.web.urls import Url

Headers: TypeAlias = dict[str, str]
"""HTTP headers, as a dict from the lower-case name to the value."""
Purpose: TypeAlias = Literal["page", "robots", "sitemap", "script"]
"""What an HTTP request is for. "script" is any resource that a page in the browser asks for."""

NOT_MODIFIED = 304
"""The HTTP status code by which a server says that our stored copy of a page is still current."""
TEMPORARY_REDIRECTS = (302, 303, 307)
"""The HTTP status codes of redirects that may be different at the next request."""
GONE_STATUSES = (404, 410)
"""The HTTP status codes by which a server says that a page does not exist."""
_REDIRECTS = (301, 308, *TEMPORARY_REDIRECTS)

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]").search
"""Finds a character that the value of an HTTP header may not hold."""
_HEADER_LINE = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+) *:[ \t]*([^\x00-\x1f\x7f]*?)\s*", re.A)
_NEVER_SECRET = ("user-agent", "accept", "accept-language")


class PageGone(PageError):
    """The error for a page that the server says does not exist, with HTTP 404 or 410."""


@dataclass(frozen=True)
class SiteLogin:
    """Secret request headers, such as `Authorization`, and the one origin that may receive them."""

    origin: str = ""
    headers: Headers = field(default_factory=dict, repr=False)

    def headers_for(self, url: Url) -> Headers:
        """Return the secret headers if `url` is at the login's origin, and otherwise no headers.

        A login for `http://example.org` is also sent to `https://example.org`.
        """
        is_upgrade = url.origin == self.origin.replace("http://", "https://", 1)
        return self.headers if url.origin == self.origin or is_upgrade else {}


@dataclass(frozen=True)
class Request:
    """An HTTP request that the crawler is about to send."""

    url: Url
    may_be_private: bool
    """Whether this request is allowed to reach a private network address, such as localhost."""
    login: SiteLogin = field(default_factory=SiteLogin)
    purpose: Purpose = "page"
    method: str = "GET"
    headers: Headers = field(default_factory=dict, repr=False)
    """Extra headers for this request: the browser's own, or conditions such as `If-None-Match`."""
    body: bytes | None = field(default=None, repr=False)
    cookies: str = field(default="", repr=False)
    """The cookies set by the redirects that led to this request, as a `Cookie` header value."""
    sitemap: str = ""
    """The key of the sitemap that listed the URL. Empty if no sitemap did."""
    accept: Accept = HTML_ONLY
    """The kinds of document that are downloaded, if the request is for a page."""


class Response(NamedTuple):
    """An HTTP response that the crawler has received in full, with its body decompressed."""

    url: Url
    status: int
    headers: Headers
    """The response's headers. Several `set-cookie` values are joined by line breaks."""
    body: bytes
    is_private: bool
    """Whether the response came from a private network address, such as localhost."""
    is_cached: bool = False

    @property
    def location(self) -> str | None:
        """The `Location` header if the response is a redirect, and otherwise None."""
        return self.headers.get("location") if self.status in _REDIRECTS else None


def parse_header_options(lines: tuple[str, ...]) -> tuple[Headers, Headers]:
    """Parse the `Name: value` texts of `--header` into public headers and secret headers.

    The public ones, such as `Accept`, may be sent to any site. All others may hold a password.
    """
    headers: Headers = {}
    for number, line in enumerate(lines, 1):
        match = _HEADER_LINE.fullmatch(line)
        if not match:
            raise UsageError(f'--header number {number} must be one line, as "Name: value"')
        name, value = match[1].lower(), match[2]
        if name in headers:
            separator = "; " if name == "cookie" else ", "
            headers[name] += separator + value
        else:
            headers[name] = value
    public = {name: headers[name] for name in _NEVER_SECRET if name in headers}
    secret = {name: value for name, value in headers.items() if name not in public}
    return public, secret
