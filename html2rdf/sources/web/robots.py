"""What a site's robots.txt allows (RFC 9309)."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from protego import Protego

from html2rdf.errors import PageError
from html2rdf.sources.web import PRODUCT
from html2rdf.sources.web.addresses import PrivateAddress
from html2rdf.sources.web.client import ROBOTS_BYTES
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.redirects import status_of
from html2rdf.sources.web.urls import Url

LONGEST_DELAY = 300
_AGENT = re.compile(r"^([ \t]*user[- ]?agent[ \t:]+)([\w*-]+).*", re.I | re.M)
_ALLOWED_INDEX = re.compile(r"^([ \t]*allow[ \t:]++\S*/index\.html)(?![^\s#])", re.I | re.M)


class Rules(NamedTuple):
    parsed: Protego
    obstacle: str | None = None
    """Why nothing may be fetched."""

    def allow(self, url: Url) -> bool:
        if self.obstacle:
            raise PageError(self.obstacle)
        return bool(self.parsed.can_fetch(url.key, PRODUCT))

    @property
    def delay(self) -> float:
        return float(self.parsed.crawl_delay(PRODUCT) or 0)


class Robots:
    """Reads each origin's file once."""

    def __init__(self, fetch: Callable[[Request], Awaitable[Response]]) -> None:
        self._fetch = fetch
        self._rules: dict[tuple[str, bool], asyncio.Task[Rules]] = {}

    async def rules_for(self, request: Request) -> Rules:
        key = (request.url.origin, request.may_be_private)
        if key not in self._rules:
            self._rules[key] = asyncio.create_task(self._read(request))
        return await asyncio.shield(self._rules[key])

    async def _read(self, request: Request) -> Rules:
        url = Url(f"{request.url.origin}/robots.txt", request.url.origin)
        try:
            response = await self._fetch(
                Request(url, request.may_be_private, request.login, "robots")
            )
        except PrivateAddress as error:
            return Rules(Protego(), str(error))
        except PageError as error:
            return _closed(str(error))
        if not is_settled(response):
            return _closed(f"gave {status_of(response)}")
        rules = Rules(_parsed(response.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace")))
        if rules.delay > LONGEST_DELAY:
            return _closed(f"asks for {rules.delay:g} s between requests, over {LONGEST_DELAY}")
        return rules


def _parsed(text: str) -> Protego:
    """Protego takes `User-agent: html` for us, and lets `Allow: /d/index.html` allow `/d/`."""

    def whole_token(line: re.Match[str]) -> str:
        token = line[2].lower().strip("*") or "*"
        return line[1] + (token if token in ("*", PRODUCT) else "other")

    text = "\n".join(text.splitlines())
    return Protego.parse(_ALLOWED_INDEX.sub(r"\1*", _AGENT.sub(whole_token, text)))


def sitemaps_in(text: str) -> list[str]:
    return list(Protego.parse(text).sitemaps)


def is_settled(response: Response) -> bool:
    """A missing file allows everything. A server in trouble allows nothing."""
    return response.status < 500 and response.status != 429


def _closed(reason: str) -> Rules:
    return Rules(Protego(), f"was not fetched, as the site's robots.txt {reason}")
