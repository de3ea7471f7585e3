"""A request, its response, and the headers that the user adds."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from html2rdf.errors import UsageError
from html2rdf.sources.web.urls import Url

Headers: TypeAlias = dict[str, str]
"""By lower-case name."""
Purpose: TypeAlias = Literal["page", "robots", "sitemap", "script"]

NOT_MODIFIED = 304
PERMANENT, TEMPORARY = (301, 308), (302, 303, 307)
GONE = (404, 410)

_HEADER = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+) *:[ \t]*([^\x00-\x1f\x7f]*?)\s*", re.A)
_NEVER_SECRET = ("user-agent", "accept", "accept-language")


@dataclass(frozen=True)
class Login:
    """Headers that one origin alone may see."""

    origin: str = ""
    headers: Headers = field(default_factory=dict, repr=False)

    def headers_for(self, url: Url) -> Headers:
        is_upgrade = url.origin == self.origin.replace("http://", "https://", 1)
        return self.headers if url.origin == self.origin or is_upgrade else {}


@dataclass(frozen=True)
class Request:
    url: Url
    may_be_private: bool
    login: Login = field(default_factory=Login)
    purpose: Purpose = "page"
    method: str = "GET"
    headers: Headers = field(default_factory=dict, repr=False)
    """A browser's own, or the conditions of a cache."""
    body: bytes | None = field(default=None, repr=False)
    cookies: str = field(default="", repr=False)
    """Those that the redirects on the way here have set."""


class Response(NamedTuple):
    url: Url
    status: int
    headers: Headers
    """Several `set-cookie` values are on lines of their own."""
    body: bytes
    is_private: bool
    """Whether it came from a private address."""
    is_cached: bool = False

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in PERMANENT + TEMPORARY else None


def custom_headers(lines: tuple[str, ...]) -> tuple[Headers, Headers]:
    """The headers that any origin may see, and those that may hold a secret."""
    headers: Headers = {}
    for number, line in enumerate(lines, 1):
        if not (parts := _HEADER.fullmatch(line)):
            raise UsageError(f'--header number {number} must be one line, as "Name: value"')
        name = parts[1].lower()
        before = headers[name] + ("; " if name == "cookie" else ", ") if name in headers else ""
        headers[name] = before + parts[2]
    return {name: headers.pop(name) for name in _NEVER_SECRET if name in headers}, headers
