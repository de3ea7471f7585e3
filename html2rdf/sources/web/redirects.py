"""Follows HTTP redirects, and immediate refreshes such as `<meta http-equiv=refresh>`.

The caller sends each request of the chain itself, so it can check every URL on the way.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from http import HTTPStatus
from http.client import responses
from typing import TypeAlias

from html2rdf.dom.parsing import parse
from html2rdf.errors import PageError
from html2rdf.sources.responses import PAGE_STATUSES, page_from_body
from html2rdf.sources.web.cookies import Jar
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.urls import Url, web_url

MOST_REDIRECTS = 20
"""The most redirects that are followed for one URL. One more makes the page fail."""
_HEADERS_KEPT_ACROSS_ORIGINS = ("accept", "accept-language", "user-agent", "origin")

_REFRESH_SEARCH_BYTES = 64 * 1024
_REFRESH_HINT = re.compile(rb"""http-equiv\s*=\s*["']?refresh""")
"""A quick test for a `<meta>` refresh in lower-cased HTML, so that most pages need no parsing."""
_IMMEDIATE_REFRESH = re.compile(
    r"""\s*(?:0+|(?=\.))(?:\.[0-9.]*)?(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?"""
    r"""(?:"([^"]*)|'([^']*)|(.*))""",
    re.I | re.S,
)
"""Matches a refresh with a delay of under a second, such as `0; url=/new`, and captures its URL.

The syntax is that of the "declarative refresh steps" in the HTML Standard.
"""

Send: TypeAlias = Callable[[Request], Awaitable[Response]]
"""An async function that sends an HTTP request and returns the response."""


async def follow_redirects(
    request: Request, send: Send, *, follow_refresh: bool = False
) -> list[tuple[Request, Response]]:
    """Send a request and follow its redirects. Return every request and response, in order.

    The last response is not a redirect. With `follow_refresh`, a page that refreshes at once to
    another URL counts as a redirect too.
    """
    chain: list[tuple[Request, Response]] = []
    jar = None
    while len(chain) <= MOST_REDIRECTS:
        try:
            response = await send(request)
        except PageError as error:
            if chain:
                error.args = (f"redirects to {request.url.text}, which {error}",)
            raise
        location = response.location
        if location is None and follow_refresh:
            location = _refresh_target(response)
        if location is None:
            return [*chain, (request, response)]
        url = web_url(location, request.url.text)
        if url is None:
            raise PageError("redirects to something that is not a web address")
        # The chain may be cached, and the original location may hold a password or a session ID.
        safe_headers = response.headers | {"location": url.with_fragment}
        chain.append((request, response._replace(headers=safe_headers)))
        # Some sites set a cookie, and redirect the visitor in a circle until it is sent back.
        jar = jar or Jar()
        jar.add(request.url, response.headers.get("set-cookie", ""))
        request = _redirected_request(request, response, url, jar.header_for(url))
    raise PageError(f"redirects more than {MOST_REDIRECTS} times")


def _redirected_request(request: Request, redirect: Response, url: Url, cookies: str) -> Request:
    """Return the request to send to `url`, after `request` was answered with a redirect to it."""
    headers = request.headers
    if url.origin != request.url.origin:
        headers = {name: headers[name] for name in _HEADERS_KEPT_ACROSS_ORIGINS if name in headers}
    # As in browsers, only the statuses 307 and 308 repeat a POST.
    if request.method == "POST" and redirect.status < HTTPStatus.TEMPORARY_REDIRECT:
        request = replace(request, method="GET", body=None)
    return replace(
        request,
        url=replace(url, fragment=url.fragment or request.url.fragment),
        may_be_private=request.may_be_private and redirect.is_private,
        headers=headers,
        cookies=cookies,
    )


def _refresh_target(response: Response) -> str | None:
    """Return the other URL that a page's `Refresh` header or `<meta>` refresh leads to at once.

    Returns None if there is no refresh, if it is delayed, or if it reloads the same page.
    """
    if response.status not in PAGE_STATUSES:
        return None
    base = response.url
    refresh = response.headers.get("refresh")
    if refresh is None and _REFRESH_HINT.search(response.body[:_REFRESH_SEARCH_BYTES].lower()):
        content_type = response.headers.get("content-type")
        try:
            root = parse(page_from_body(response.body, content_type, iri=None, variant=""))
        except PageError:
            return None
        # A refresh inside `noscript` leads to a page that asks the reader to enable JavaScript.
        if meta := root.select_one('meta[http-equiv="refresh" i]:not(noscript *, template *)'):
            refresh = meta.attr("content")
        if base_element := root.select_one("base[href]"):
            base = web_url(base_element.attr("href") or "", base.text) or base
    match = _IMMEDIATE_REFRESH.match(refresh or "")
    link = "".join(match.groups("")) if match else ""
    if not link:
        return None
    target = web_url(link, base.text)
    return target.as_given if target and target.key != response.url.key else None


def describe_status(response: Response) -> str:
    """Return a response's status as a text for messages, such as `HTTP 404 Not Found`."""
    return f"HTTP {response.status} {responses.get(response.status, '')}".strip()
