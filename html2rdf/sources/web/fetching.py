"""Fetches one page: checks its origin and robots.txt, uses the cache, and follows redirects."""

import asyncio
from copy import copy
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from html2rdf.errors import PageError
from html2rdf.options import DEFAULT_RATE, Options
from html2rdf.sources.responses import PAGE_STATUSES
from html2rdf.sources.web.addresses import PRIVATE_ADDRESS_MESSAGE, PrivateAddress
from html2rdf.sources.web.cache import Cache
from html2rdf.sources.web.client import Client
from html2rdf.sources.web.messages import (
    GONE_STATUSES,
    NOT_MODIFIED,
    TEMPORARY_REDIRECTS,
    Headers,
    PageGone,
    Request,
    Response,
)
from html2rdf.sources.web.redirects import Send, describe_status, follow_redirects
from html2rdf.sources.web.robots import Robots, is_definite_answer
from html2rdf.sources.web.scope import DISALLOWED, OTHER_ORIGIN, Scope, SkippedLink
from html2rdf.sources.web.validators import conditional_headers
from html2rdf.sources.web.visits import RequestKey, Visit

_ACCESS_DENIED_STATUSES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_REFRESHED_HEADERS = ("cache-control", "set-cookie")
"""The headers of a "304 Not Modified" response that are added to the cached response."""


class Fetcher:
    """Fetches pages and sitemaps, obeying robots.txt, the allowed origins and the rate limit.

    It is not thread-safe: its coroutines must all run on the event loop of the `WebSession`.
    """

    def __init__(self, options: Options, scope: Scope, client: Client, headers: Headers) -> None:
        self._options = options
        self._scope = scope
        self._client = client
        self._cache = Cache(options.cache, options, headers) if options.cache else None
        self._robots = Robots(partial(self._fetch, send=self._send_or_use_cache))
        self.shared_requests: dict[RequestKey, asyncio.Task[Response]] = {}
        """The running and recent requests, so that visits that reach one URL fetch it only once."""

    async def fetch_page(self, visit: Visit) -> Response:
        """Fetch the page of a visit, and return the final response after all redirects.

        The response is a success, or "304 Not Modified" if the page is as the last run stored it.
        A failure raises `PageError`, and a URL that should not be fetched raises `SkippedLink`.
        """
        send = partial(self._send_for_visit, visit=visit)
        return await self._fetch_or_fail(visit.request, send, visit)

    async def fetch_sitemap(self, request: Request, is_from_user: bool) -> Response:
        """Fetch a sitemap. Unless the user gave its URL, it must be at an allowed origin."""

        async def send(request: Request) -> Response:
            if not is_from_user and request.url not in self._scope:
                raise PageError("is at another origin; add that with --allow-origin")
            return await self._send_or_use_cache(request, self._request_gap(is_from_user))

        return await self._fetch_or_fail(request, send, Visit(request))

    def navigator(self, visit: Visit) -> Send:
        """Return the function that fetches a new page when a script in the browser navigates to it.

        Like a redirect, such a navigation must obey robots.txt and the allowed origins.
        """

        async def send(request: Request) -> Response:
            gap = await self._check_allowed(request, visit.is_from_user)
            response = await self._client.send(request, gap)
            if set_cookie := response.headers.get("set-cookie"):
                visit.cookies.append((request.url, set_cookie))
            return response

        return partial(self._fetch_or_fail, send=send, visit=visit, may_cache=False)

    async def _fetch_or_fail(
        self, request: Request, send: Send, visit: Visit, may_cache: bool = True
    ) -> Response:
        """Fetch a URL through its redirects. Raise `PageError` if the last status is an error."""
        response = await self._fetch(request, send, may_cache)
        visit.status = response.status
        if response.status in PAGE_STATUSES:
            return response
        if response.status == NOT_MODIFIED and self._conditions(visit, response.url.key):
            return response
        reason = _describe_failure(request, response)
        if response.status in GONE_STATUSES and not visit.has_temporary_redirect:
            raise PageGone(reason)
        raise PageError(reason)

    async def _fetch(self, request: Request, send: Send, may_cache: bool = True) -> Response:
        """Follow a request's redirects, update the cache, and return the last response."""
        # A browser follows a refresh by itself.
        follow_refresh = request.purpose == "page" and not self._options.browser
        chain = await follow_redirects(request, send, follow_refresh=follow_refresh)
        last_request, response = chain[-1]
        is_robots_answer = request.purpose == "robots" and is_definite_answer(response)
        # A redirect that leads to an error may be gone at the next try, so it is not cached.
        if self._cache and may_cache and (is_robots_answer or response.status in PAGE_STATUSES):
            for sent, received in chain:
                if not received.is_cached:
                    self._cache.put(sent, received)
        elif self._cache and response.status in GONE_STATUSES:
            self._cache.remove(last_request)
        is_private = response.is_private and last_request.may_be_private
        return response._replace(url=last_request.url, is_private=is_private)

    async def _send_for_visit(self, request: Request, visit: Visit) -> Response:
        """Send one request of a visit's redirect chain, and record its URL and cookies in `visit`.

        Raises `SkippedLink` if the URL is not allowed, or if its page has already been read.
        """
        visit.redirect_path.append(request.url)
        gap = await self._check_allowed(request, visit.is_from_user)
        visit.was_requested = True
        if request.url.identity(rendered=self._options.browser) in self._scope.visited:
            visit.final_url = request.url
            raise SkippedLink(None)
        conditions = self._conditions(visit, request.url.key)
        request = replace(request, headers=request.headers | conditions)
        if request.cookies:
            # The response may depend on the cookies, so it is neither shared nor from the cache.
            response = await self._client.send(request, gap)
        else:
            response = await self._send_shared(request, gap, conditions, visit)
        if response.status in TEMPORARY_REDIRECTS:
            visit.has_temporary_redirect = True
        if set_cookie := response.headers.get("set-cookie"):
            visit.cookies.append((request.url, set_cookie))
        return response

    async def _send_shared(
        self, request: Request, gap: float, conditions: Headers, visit: Visit
    ) -> Response:
        """Send a request, or reuse the response if another visit has sent an identical request."""
        secrets = request.login.headers_for(request.url)
        target = (request.url.key, request.url.with_session, request.may_be_private)
        key = (*target, *secrets.values(), *conditions.values())
        if key not in self.shared_requests:
            self.shared_requests[key] = asyncio.create_task(self._send_or_use_cache(request, gap))
        visit.shared_requests.append(key)
        try:
            return await asyncio.shield(self.shared_requests[key])
        except PageError as error:
            # Raise a copy, because each visit adds its own redirects to the message.
            raise copy(error) from None

    def _conditions(self, visit: Visit, url_key: str) -> Headers:
        """Return the headers that ask the server whether a page has changed since the last run.

        There are none with `--cache`, which sends its own, or with `--browser`, where scripts can
        change the page even though its markup is the same.
        """
        if self._cache or self._options.browser or not visit.stamp or visit.stamp.url != url_key:
            return {}
        return conditional_headers(url_key, visit.stamp.validators, visit.stamp.times_trusted)

    def _request_gap(self, is_from_user: bool) -> float:
        """Return the seconds to leave between two requests to one origin, according to `--rate`.

        If `--rate` is not set, the URLs that the user gave are fetched without any gap.
        """
        rate = self._options.rate
        if rate is None:
            rate = 0 if is_from_user else DEFAULT_RATE
        return 1 / rate if rate else 0

    async def _check_allowed(self, request: Request, is_from_user: bool) -> float:
        """Raise `SkippedLink` if a URL is at a forbidden origin, or if robots.txt disallows it.

        Otherwise return the seconds to leave since the previous request to the same origin.
        """
        if not is_from_user and request.url not in self._scope:
            raise SkippedLink(OTHER_ORIGIN)
        if is_from_user or self._options.ignore_robots:
            return self._request_gap(is_from_user)
        rules = await self._robots.rules_for(request)
        if not rules.allows(request.url):
            raise SkippedLink(DISALLOWED)
        return max(self._request_gap(is_from_user), rules.delay)

    async def _send_or_use_cache(self, request: Request, gap: float = 0) -> Response:
        """Return the response to one request, from the cache if possible and else from the server.

        A cached response that is too old is used only if the server says that it is unchanged.
        """
        if not self._cache or request.cookies or not (entry := self._cache.get(request)):
            return await self._client.send(request, gap)
        cached, is_fresh, times_trusted = entry
        if is_fresh:
            if cached.is_private and not request.may_be_private:
                raise PrivateAddress(PRIVATE_ADDRESS_MESSAGE)
            return cached
        conditions = conditional_headers(request.url.key, cached.headers, times_trusted)
        response = await self._client.send(replace(request, headers=conditions), gap)
        if response.status != NOT_MODIFIED or not conditions:
            return response
        new_headers = {
            name: value for name, value in response.headers.items() if name in _REFRESHED_HEADERS
        }
        cached = cached._replace(
            headers=cached.headers | new_headers, is_private=response.is_private
        )
        self._cache.put(request, cached, times_trusted + 1)
        return cached


def _describe_failure(request: Request, response: Response) -> str:
    """Return the message for a request that ended in an error status, with any advice."""
    reason = f"gave {describe_status(response)}"
    if response.url.key != request.url.key:
        reason = f"redirects to {response.url.text}, which {reason}"
    was_login_withheld = request.login.headers and not request.login.headers_for(response.url)
    if response.status in _ACCESS_DENIED_STATUSES and was_login_withheld:
        reason += "; credentials stay with their origin, so give that URL itself"
    if "retry-after" in response.headers:
        reason += "; the server asks to try later"
    return reason
