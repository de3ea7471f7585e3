"""Following redirects, with every request open to the caller's checks."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from http.client import responses
from typing import TypeAlias

import httpx

from html2rdf.errors import PageError
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.urls import web_url

MOST_REDIRECTS = 20
_KEPT_ACROSS_ORIGINS = ("accept", "accept-language", "user-agent", "origin")

Send: TypeAlias = Callable[[Request], Awaitable[Response]]
Chain: TypeAlias = list[tuple[Request, Response]]


async def follow_redirects(request: Request, send: Send) -> Chain:
    """Every exchange on the way. The last is not a redirect."""
    chain: Chain = []
    jar = httpx.Cookies()
    while len(chain) <= MOST_REDIRECTS:
        try:
            response = await send(request)
        except PageError as error:
            if chain:
                error.args = (f"redirects to {request.url.text}, which {error}",)
            raise
        if response.location is None:
            return [*chain, (request, response)]
        url = web_url(response.location, request.url.text)
        if url is None:
            raise PageError("redirects to something that is not a web address")
        # The location may have held a password.
        response.headers["location"] = url.whole
        chain.append((request, response))
        headers = request.headers
        if url.origin != request.url.origin:
            headers = {name: headers[name] for name in _KEPT_ACROSS_ORIGINS if name in headers}
        if request.method == "POST" and response.status < 307:
            request = replace(request, method="GET", body=None)
        request = replace(
            request,
            url=replace(url, fragment=url.fragment or request.url.fragment),
            may_be_private=request.may_be_private and response.is_private,
            headers=headers,
            cookies=_cookies_for(url.text, jar, response),
        )
    raise PageError(f"redirects more than {MOST_REDIRECTS} times")


def status_of(response: Response) -> str:
    return f"HTTP {response.status} {responses.get(response.status, '')}".strip()


def _cookies_for(url: str, jar: httpx.Cookies, redirect: Response) -> str:
    """Some sites set a cookie and send the visitor round until it comes back."""
    lines = redirect.headers.get("set-cookie", "").splitlines()
    if not lines and not jar:
        return ""
    try:
        asked, following = httpx.Request("GET", redirect.url.text), httpx.Request("GET", url)
        fields = [(b"set-cookie", line.encode()) for line in lines]
        jar.extract_cookies(httpx.Response(redirect.status, headers=fields, request=asked))
        jar.set_cookie_header(following)
    except (httpx.InvalidURL, UnicodeError):
        return ""
    return str(following.headers.get("cookie", ""))
