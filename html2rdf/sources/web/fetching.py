"""Getting one page: past the scope and robots.txt, through the cache, and along its redirects."""

import asyncio
import os
from copy import copy
from dataclasses import replace
from functools import partial

from html2rdf.errors import PageError
from html2rdf.options import DEFAULT_RATE, Options
from html2rdf.sources.responses import PAGE_STATUSES
from html2rdf.sources.web.addresses import PRIVATE, PrivateAddress
from html2rdf.sources.web.cache import Cache
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.messages import GONE, NOT_MODIFIED, TEMPORARY, Headers, Request, Response
from html2rdf.sources.web.redirects import Send, follow_redirects, status_of
from html2rdf.sources.web.refresh import refresh_target
from html2rdf.sources.web.robots import Robots, is_settled
from html2rdf.sources.web.scope import DISALLOWED, OTHER_ORIGIN, Scope, Skipped
from html2rdf.sources.web.validators import conditions_for
from html2rdf.sources.web.visits import RequestKey, Visit


class Gone(PageError):
    pass


class Fetcher:
    """Lives on the session's event loop."""

    def __init__(self, options: Options, scope: Scope, client: Client, headers: Headers) -> None:
        self._options, self._scope, self._client = options, scope, client
        self._cache = None
        if options.cache:
            folder, max_age = os.fspath(options.cache), options.max_age
            self._cache = Cache(folder, headers, max_age, insecure=options.insecure)
        self._robots = Robots(partial(self._fetch, send=self._exchange))
        self.shared: dict[RequestKey, asyncio.Task[Response]] = {}
        """Visits that meet at a URL share one request for it."""

    async def page(self, visit: Visit) -> Response:
        """A success, or "not modified" if the visit has a stamp. Else it raises `PageError`."""
        return await self._successful(visit.request, partial(self._send_once, visit=visit), visit)

    async def sitemap(self, request: Request, is_listed: bool) -> Response:
        async def send(request: Request) -> Response:
            if not is_listed and request.url not in self._scope:
                raise PageError("is at another origin; add that with --allow-origin")
            return await self._exchange(request, self._gap(is_listed))

        return await self._successful(request, send, Visit(request))

    def navigator(self, visit: Visit) -> Send:
        """A script that goes to another page is held to the same rules as a redirect."""

        async def send(request: Request) -> Response:
            return await self._client.exchange(request, await self._admit(request, visit.is_listed))

        return partial(self._successful, send=send, visit=visit, keep=False)

    async def _successful(
        self, request: Request, send: Send, visit: Visit, keep: bool = True
    ) -> Response:
        response = await self._fetch(request, send, keep)
        if response.status in PAGE_STATUSES:
            return response
        if response.status == NOT_MODIFIED and self._conditions(visit, response.url.key):
            return response
        reason = f"gave {status_of(response)}"
        if response.url.key != request.url.key:
            reason = f"redirects to {response.url.text}, which {reason}"
        was_withheld = request.login.headers and not request.login.headers_for(response.url)
        if response.status in (401, 403) and was_withheld:
            reason += "; credentials stay with their origin, so give that URL itself"
        if "retry-after" in response.headers:
            reason += "; the server asks to try later"
        raise (Gone if response.status in GONE and not visit.is_diverted else PageError)(reason)

    async def _fetch(self, request: Request, send: Send, keep: bool = True) -> Response:
        # A browser follows a refresh by itself.
        refreshes = request.purpose == "page" and not self._options.browser
        chain = await follow_redirects(request, send, refresh_target if refreshes else None)
        last, response = chain[-1]
        is_robots = request.purpose == "robots" and is_settled(response)
        # A redirect that leads to an error may be gone at the next try, so it is not kept.
        if self._cache and keep and (is_robots or response.status in PAGE_STATUSES):
            for asked, answer in chain:
                if not answer.is_cached:
                    self._cache.put(asked, answer)
        elif self._cache and response.status in GONE:
            self._cache.drop(last)
        is_private = response.is_private and last.may_be_private
        return response._replace(url=last.url, is_private=is_private)

    async def _send_once(self, request: Request, visit: Visit) -> Response:
        visit.route.append(request.url)
        gap = await self._admit(request, visit.is_listed)
        if request.url.identity(rendered=self._options.browser) in self._scope.visited:
            visit.url = request.url
            raise Skipped(None)
        conditions = self._conditions(visit, request.url.key)
        request = replace(request, headers=request.headers | conditions)
        if request.cookies:
            response = await self._client.exchange(request, gap)
        else:
            secrets = request.login.headers_for(request.url)
            target = (request.url.key, request.url.with_session, request.may_be_private)
            key = (*target, *secrets.values(), *conditions.values())
            if key not in self.shared:
                self.shared[key] = asyncio.create_task(self._exchange(request, gap))
            visit.shared.append(key)
            try:
                response = await asyncio.shield(self.shared[key])
            except PageError as error:  # A copy, as each visit adds its redirects to the message.
                raise copy(error) from None
        visit.is_diverted |= response.status in TEMPORARY
        if lines := response.headers.get("set-cookie"):
            visit.cookies.append((request.url, lines))
        return response

    def _conditions(self, visit: Visit, url_key: str) -> Headers:
        """A cache asks with its own validators, and a rendered page is more than its markup."""
        if self._cache or self._options.browser or not visit.stamp or visit.stamp.url != url_key:
            return {}
        return conditions_for(visit.stamp.validators)

    def _gap(self, is_listed: bool) -> float:
        rate = self._options.rate
        if rate is None:
            rate = 0 if is_listed else DEFAULT_RATE
        return 1 / rate if rate else 0

    async def _admit(self, request: Request, is_listed: bool) -> float:
        """Give the seconds to leave between requests, or raise `Skipped`."""
        if not is_listed and request.url not in self._scope:
            raise Skipped(OTHER_ORIGIN)
        if is_listed or self._options.ignore_robots:
            return self._gap(is_listed)
        rules = await self._robots.rules_for(request)
        if not rules.allow(request.url):
            raise Skipped(DISALLOWED)
        return max(self._gap(is_listed), rules.delay)

    async def _exchange(self, request: Request, gap: float = 0) -> Response:
        if not self._cache or request.cookies or not (entry := self._cache.get(request)):
            return await self._client.exchange(request, gap)
        kept, is_fresh = entry
        if is_fresh:
            if kept.is_private and not request.may_be_private:
                raise PrivateAddress(PRIVATE)
            return kept
        conditions = conditions_for(kept.headers)
        answer = await self._client.exchange(replace(request, headers=conditions), gap)
        if answer.status != NOT_MODIFIED or not conditions:
            return answer
        news = {n: v for n, v in answer.headers.items() if n in ("cache-control", "set-cookie")}
        kept = kept._replace(headers=kept.headers | news, is_private=answer.is_private)
        self._cache.put(request, kept)
        return kept
