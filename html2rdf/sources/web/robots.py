"""Fetches each site's robots.txt (RFC 9309), and tells which URLs the crawler may request."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import NamedTuple

from protego import Protego

from html2rdf.errors import PageError
from html2rdf.sources.web import PRODUCT
from html2rdf.sources.web.addresses import PrivateAddress
from html2rdf.sources.web.client import ROBOTS_BYTES
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.redirects import describe_status
from html2rdf.sources.web.urls import Url

_LONGEST_CRAWL_DELAY = 300
"""A site is not crawled if its robots.txt asks for more than this many seconds between requests."""
_USER_AGENT_LINE = re.compile(r"^([ \t]*user[- ]?agent[ \t:]+)([\w*-]+).*", re.I | re.M)
_ALLOW_INDEX_LINE = re.compile(r"^([ \t]*allow[ \t:]++\S*/index\.html)(?![^\s#])", re.I | re.M)


class RobotsRules(NamedTuple):
    """The rules that one site's robots.txt sets for this crawler."""

    parsed: Protego
    error: str | None = None
    """Why no URL of the site may be fetched, for example because its robots.txt gave HTTP 503."""

    def allows(self, url: Url) -> bool:
        """Return whether robots.txt allows a URL. Raises `PageError` if the file was unusable."""
        if self.error:
            raise PageError(self.error)
        return bool(self.parsed.can_fetch(url.key, PRODUCT))

    @property
    def delay(self) -> float:
        """The seconds between requests that robots.txt asks for with `Crawl-delay`, or 0."""
        return float(self.parsed.crawl_delay(PRODUCT) or 0)


class Robots:
    """Fetches the robots.txt of each origin once, and remembers its rules for the run."""

    def __init__(self, fetch: Callable[[Request], Awaitable[Response]]) -> None:
        self._fetch = fetch
        self._rules: dict[tuple[str, bool], asyncio.Task[RobotsRules]] = {}

    async def rules_for(self, request: Request) -> RobotsRules:
        """Return the robots.txt rules of the site that a request goes to, fetching them once."""
        key = (request.url.origin, request.may_be_private)
        if key not in self._rules:
            self._rules[key] = asyncio.create_task(self._fetch_rules(request))
        return await asyncio.shield(self._rules[key])

    async def _fetch_rules(self, request: Request) -> RobotsRules:
        url = Url(f"{request.url.origin}/robots.txt", request.url.origin)
        try:
            response = await self._fetch(
                Request(url, request.may_be_private, request.login, "robots")
            )
        except PrivateAddress as error:
            return RobotsRules(Protego(), str(error))
        except PageError as error:
            return _forbid_site(str(error))
        if not is_definite_answer(response):
            return _forbid_site(f"gave {describe_status(response)}")
        text = response.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace")
        rules = RobotsRules(_parse_robots(text))
        if rules.delay > _LONGEST_CRAWL_DELAY:
            return _forbid_site(
                f"asks for {rules.delay:g} s between requests, over {_LONGEST_CRAWL_DELAY}"
            )
        return rules


def _parse_robots(text: str) -> Protego:
    """Parse a robots.txt with the Protego library, after rewriting two things that it misreads.

    Protego applies `User-agent: html` to `html2rdf`, so the names of other crawlers are replaced.
    It also lets `Allow: /d/index.html` allow `/d/`, which a `*` at the end of the rule prevents.
    """

    def normalize_agent(line: re.Match[str]) -> str:
        field, agent = line.groups()
        agent = agent.lower().strip("*") or "*"
        return f"{field}{agent if agent in ('*', PRODUCT) else 'other'}"

    text = "\n".join(text.splitlines())
    text = _USER_AGENT_LINE.sub(normalize_agent, text)
    return Protego.parse(_ALLOW_INDEX_LINE.sub(r"\1*", text))


def sitemaps_in_robots(text: str) -> list[str]:
    """Return the URLs on the `Sitemap:` lines of a robots.txt file."""
    return list(Protego.parse(text).sitemaps)


def is_definite_answer(response: Response) -> bool:
    """Return whether the response to a robots.txt request tells us what the site allows.

    A 404 does: with no file, everything is allowed. A 5xx or 429 does not, so nothing is fetched.
    """
    is_server_error = response.status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return not is_server_error and response.status != HTTPStatus.TOO_MANY_REQUESTS


def _forbid_site(reason: str) -> RobotsRules:
    return RobotsRules(Protego(), f"was not fetched, as the site's robots.txt {reason}")
