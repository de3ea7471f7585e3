"""Sends single HTTP requests, with a rate limit, a timeout, a size limit and retries.

It also refuses private network addresses where a request may not reach them.
"""

import asyncio
import io
from collections import defaultdict
from contextlib import suppress

from aiohttp import ClientConnectorCertificateError, InvalidURL
from yarl import URL

from html2rdf.errors import PageError
from html2rdf.options import Options
from html2rdf.page import too_large
from html2rdf.sources.responses import decompress_body, require_page
from html2rdf.sources.web import USER_AGENT, retrying
from html2rdf.sources.web.addresses import HostChecker
from html2rdf.sources.web.cookies import CookieStore, merge_cookie_headers
from html2rdf.sources.web.messages import CONTROL_CHARACTER, Headers, Request, Response
from html2rdf.sources.web.transport import (
    NETWORK_ERRORS,
    RateLimiter,
    Reply,
    Transport,
    describe_certificate_error,
    describe_network_error,
    exact_url,
)

ROBOTS_BYTES = 512 * 1024
"""How many bytes of a robots.txt file are parsed. RFC 9309 lets a crawler ignore the rest."""
_DEFAULT_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.1",
}


class Client:
    """The crawler's asynchronous HTTP client. It follows no redirects and uses no cache."""

    def __init__(self, options: Options, public_headers: Headers) -> None:
        self._options = options
        self._public_headers = public_headers
        self._hosts = HostChecker()
        self.cookies = CookieStore()
        self._limiters: dict[str, RateLimiter] = defaultdict(RateLimiter)
        self._transport = Transport(insecure=options.insecure)

    async def close(self) -> None:
        """Close all of the client's network connections."""
        await self._transport.close()

    async def send(self, request: Request, gap: float = 0) -> Response:
        """Send a request, retrying after temporary errors, and return the response of any status.

        `gap` is the least time in seconds since the previous request to the same origin.
        Raises `PageError` if no usable response arrives.
        """
        limiter = self._limiters[request.url.origin]
        retries = 0 if request.purpose == "script" else self._options.retries
        attempt = 0
        while True:
            await limiter.wait(gap)
            try:
                async with asyncio.timeout(self._options.timeout):
                    response = await self._send_once(request)
            except (InvalidURL, UnicodeError):
                raise PageError("is not a valid URL") from None
            except NETWORK_ERRORS as error:
                if attempt == retries or isinstance(error, ClientConnectorCertificateError):
                    raise PageError(self._describe_error(error)) from None
            else:
                if response.status not in retrying.RETRY_STATUSES or attempt == retries:
                    return response
                seconds_asked = retrying.parse_retry_after(response.headers.get("retry-after"))
                if seconds_asked > retrying.LONGEST_PAUSE:
                    return response
                limiter.pause(seconds_asked)
            await asyncio.sleep(retrying.pause_before_retry(attempt))
            attempt += 1

    async def is_private(self, request: Request) -> bool:
        """Return whether a request's host is at a private address that the request may reach.

        This asks DNS, so it also works for a request that got no response.
        """
        with suppress(UnicodeError):
            host = _target(request).raw_host or ""
            return request.may_be_private and await self._hosts.is_private(host)
        return False

    async def _send_once(self, request: Request) -> Response:
        target = _target(request)
        host = target.raw_host or ""
        if not request.may_be_private:
            await self._hosts.refuse_private(host)
        reply = await self._transport.send(
            request.method,
            target,
            self._build_headers(request),
            request.body,
            public_only=not request.may_be_private,
        )
        try:
            is_private = await self._hosts.answered_privately(host, reply.peer)
            headers = _read_headers(reply)
            body = await self._read_body(request, reply, headers)
            return Response(request.url, reply.status, headers, body, is_private)
        finally:
            reply.release()

    def _build_headers(self, request: Request) -> Headers:
        secrets = request.login.headers_for(request.url)
        headers = _DEFAULT_HEADERS | request.headers | self._public_headers | secrets
        # A script's request carries the browser's cookies, and not those of the crawl.
        crawl_cookies = "" if request.purpose == "script" else self.cookies.header_for(request.url)
        cookie = merge_cookie_headers(
            secrets.get("cookie"), request.cookies, request.headers.get("cookie"), crawl_cookies
        )
        if cookie:
            headers["cookie"] = cookie
        headers["accept-encoding"] = "gzip"
        if CONTROL_CHARACTER("".join(headers.values())):
            raise PageError("cannot be fetched with these headers")
        return headers

    async def _read_body(self, request: Request, reply: Reply, headers: Headers) -> bytes:
        """Download and decompress the body of a response, within the size limit.

        The body of an error or a redirect is not downloaded, unless the browser asked for it.
        """
        if request.purpose != "script" and not 200 <= reply.status < 300:
            return b""
        if request.purpose == "page":
            require_page(headers.get("content-type"), request.accept)
        limit = self._options.size_limit_in_bytes
        if request.purpose == "robots":
            limit = max(limit, ROBOTS_BYTES)
        if (reply.content_length or 0) > limit:
            raise too_large(limit)
        raw = io.BytesIO()
        while chunk := await reply.content.readany():
            if raw.tell() + len(chunk) > limit:
                raise too_large(limit)
            raw.write(chunk)
        # aiohttp's own decompression would refuse a wrong header that browsers ignore.
        return decompress_body(raw.getvalue(), headers, limit)

    def _describe_error(self, error: Exception) -> str:
        """Return the message for a network error, written to follow the URL that failed."""
        if isinstance(error, TimeoutError):
            return f"took longer than {self._options.timeout:g} s; raise --timeout"
        if isinstance(error, ClientConnectorCertificateError):
            return describe_certificate_error(error)
        return f"cannot be fetched: {describe_network_error(error)}"


def _target(request: Request) -> URL:
    return exact_url(request.url.origin, request.url.request_target)


def _read_headers(reply: Reply) -> Headers:
    """Return a reply's headers as text, with the values of a repeated header joined."""
    headers: Headers = {}
    for raw_name, raw_value in reply.raw_headers:
        name = raw_name.decode("latin-1").lower()
        try:
            value = raw_value.decode().strip(" \t")
        except UnicodeDecodeError:
            value = raw_value.decode("latin-1").strip(" \t")
        if name in headers:
            separator = "\n" if name == "set-cookie" else ", "
            value = headers[name] + separator + value
        headers[name] = value
    return headers
