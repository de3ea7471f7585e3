"""Following redirects, with every request open to the caller's checks."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from http.client import responses
from typing import TypeAlias

from html2rdf.errors import PageError
from html2rdf.sources.web.cookies import Jar
from html2rdf.sources.web.messages import Request, Response
from html2rdf.sources.web.urls import web_url

MOST_REDIRECTS = 20
_KEPT_ACROSS_ORIGINS = ("accept", "accept-language", "user-agent", "origin")

Send: TypeAlias = Callable[[Request], Awaitable[Response]]
Chain: TypeAlias = list[tuple[Request, Response]]


async def follow_redirects(
    request: Request, send: Send, refresh_target: Callable[[Response], str | None] | None = None
) -> Chain:
    """Every exchange on the way. The last is not a redirect."""
    chain: Chain = []
    jar = Jar()
    while len(chain) <= MOST_REDIRECTS:
        try:
            response = await send(request)
        except PageError as error:
            if chain:
                error.args = (f"redirects to {request.url.text}, which {error}",)
            raise
        location = response.location
        if location is None and refresh_target:
            location = refresh_target(response)
        if location is None:
            return [*chain, (request, response)]
        url = web_url(location, request.url.text)
        if url is None:
            raise PageError("redirects to something that is not a web address")
        # The location may have held a password or a session's id.
        chain.append(
            (request, response._replace(headers=response.headers | {"location": url.whole}))
        )
        # Some sites set a cookie and send the visitor round until it comes back.
        jar.take(request.url, response.headers.get("set-cookie", ""))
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
            cookies=jar.header_for(url),
        )
    raise PageError(f"redirects more than {MOST_REDIRECTS} times")


def status_of(response: Response) -> str:
    return f"HTTP {response.status} {responses.get(response.status, '')}".strip()
