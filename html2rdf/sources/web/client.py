"""Sends single HTTP requests, with a rate limit, a timeout, a size limit and retries.

It also refuses private network addresses where a request may not reach them.
"""

import asyncio
import io
import ssl
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, TypeVar

import httpx

from html2rdf.errors import PageError, UsageError
from html2rdf.options import Options
from html2rdf.page import too_large
from html2rdf.sources.responses import decompress_body, require_page
from html2rdf.sources.web import USER_AGENT, retrying
from html2rdf.sources.web.addresses import HostChecker, drop_if_private
from html2rdf.sources.web.cookies import CookieStore, merge_cookie_headers
from html2rdf.sources.web.messages import Headers, Request, Response

_Error = TypeVar("_Error", bound=BaseException)

ROBOTS_BYTES = 512 * 1024
"""How many bytes of a robots.txt file are parsed. RFC 9309 lets a crawler ignore the rest."""
_CONNECTION_GAP = 0.002
"""The least time, in seconds, between opening two connections to the same origin.

A burst overflows the backlog of a small server, and each dropped connection costs a second.
"""
_MOST_IDLE_CONNECTIONS = 32
_DEFAULT_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.1",
}


class _RateLimiter:
    """Spaces out the requests to one origin. Waiting requests go first come, first served."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last_start = float("-inf")
        self._paused_until = float("-inf")

    async def wait(self, gap: float) -> None:
        """Wait until `gap` seconds have passed since the last request, and any pause is over."""
        async with self._lock:
            while True:
                earliest_start = max(self._last_start + gap, self._paused_until)
                seconds_left = earliest_start - time.monotonic()
                if seconds_left <= 0:
                    break
                await asyncio.sleep(seconds_left)
            self._last_start = time.monotonic()

    def pause(self, seconds: float) -> None:
        """Let no request to this origin start during the next `seconds`."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)


class Client:
    """The crawler's asynchronous HTTP client. It follows no redirects and uses no cache."""

    def __init__(self, options: Options, public_headers: Headers) -> None:
        self._options = options
        self._public_headers = public_headers
        self._hosts = HostChecker()
        self.cookies = CookieStore()
        self._request_limiters: dict[str, _RateLimiter] = defaultdict(_RateLimiter)
        self._connection_limiters: dict[str, _RateLimiter] = defaultdict(_RateLimiter)
        try:
            tls = httpx.create_ssl_context(verify=not options.insecure)
            # With two pools, a request that must stay public never reuses an unchecked connection.
            self._pools = {may_be_private: _new_pool(tls) for may_be_private in (False, True)}
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise UsageError(
                "cannot use the certificates or the proxy that the environment names "
                f"(SSL_CERT_FILE, HTTPS_PROXY, HTTP_PROXY, ALL_PROXY): {type(error).__name__}"
            ) from None

    async def close(self) -> None:
        """Close all of the client's network connections."""
        for pool in self._pools.values():
            await pool.aclose()

    async def send(self, request: Request, gap: float = 0) -> Response:
        """Send a request, retrying after temporary errors, and return the response of any status.

        `gap` is the least time in seconds since the previous request to the same origin.
        Raises `PageError` if no usable response arrives.
        """
        limiter = self._request_limiters[request.url.origin]
        retries = 0 if request.purpose == "script" else self._options.retries
        attempt = 0
        while True:
            await limiter.wait(gap)
            try:
                async with asyncio.timeout(self._options.timeout):
                    response = await self._send_once(request)
            except (httpx.InvalidURL, UnicodeError):
                raise PageError("is not a valid URL") from None
            except (httpx.HTTPError, OSError) as error:
                if attempt == retries or _find_cause(error, ssl.SSLCertVerificationError):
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
        with suppress(httpx.InvalidURL, UnicodeError):
            host = httpx.URL(request.url.text).raw_host.decode()
            return request.may_be_private and await self._hosts.is_private(host)
        return False

    async def _send_once(self, request: Request) -> Response:
        target = httpx.URL(request.url.with_session or request.url.text)
        host = target.raw_host.decode()
        if not request.may_be_private:
            await self._hosts.refuse_private(host)
        message = httpx.Request(
            request.method,
            target,
            headers=self._build_headers(request),
            content=request.body,
            extensions={"trace": self._connection_hook(request, host)},
        )
        try:
            reply = await self._pools[request.may_be_private].send(message, stream=True)
        except httpx.InvalidURL:  # httpx parses `Location` even when it does not follow redirects.
            raise PageError("redirects to something that is not a web address") from None
        try:
            stream = reply.extensions["network_stream"]
            is_private = await self._hosts.answered_privately(host, stream)
            headers = dict(reply.headers.items())
            if "set-cookie" in headers:
                headers["set-cookie"] = "\n".join(reply.headers.get_list("set-cookie"))
            body = await self._read_body(request, reply)
            return Response(request.url, reply.status_code, headers, body, is_private)
        finally:
            await reply.aclose()

    def _connection_hook(self, request: Request, host: str) -> Callable[..., Awaitable[None]]:
        """Return an httpx `trace` callback that runs whenever a request opens a new connection.

        The callback spaces connections out, and refuses a forbidden private address before any
        byte is sent. A connection to a proxy is not checked.
        """
        is_direct = True

        async def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith(".connect_tcp.started"):
                is_direct = details["host"] == host
                await self._connection_limiters[request.url.origin].wait(_CONNECTION_GAP)
            elif (
                event.endswith(".connect_tcp.complete") and is_direct and not request.may_be_private
            ):
                await drop_if_private(details["return_value"])

        return trace

    def _build_headers(self, request: Request) -> list[tuple[bytes, bytes]]:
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
        return [
            (name.encode(), value.encode("utf-8", "surrogateescape"))
            for name, value in headers.items()
        ]

    async def _read_body(self, request: Request, reply: httpx.Response) -> bytes:
        """Download and decompress the body of a response, within the size limit.

        The body of an error or a redirect is not downloaded, unless the browser asked for it.
        """
        if request.purpose != "script" and not reply.is_success:
            return b""
        if request.purpose == "page":
            require_page(reply.headers.get("content-type"), request.accept)
        limit = self._options.size_limit_in_bytes
        if request.purpose == "robots":
            limit = max(limit, ROBOTS_BYTES)
        if int(reply.headers.get("content-length", 0)) > limit:
            raise too_large(limit)
        raw = io.BytesIO()
        async for chunk in reply.aiter_raw():
            if raw.tell() + len(chunk) > limit:
                raise too_large(limit)
            raw.write(chunk)
        # httpx's own decompression has no size limit, and accepts a truncated stream as complete.
        return decompress_body(raw.getvalue(), reply.headers, limit)

    def _describe_error(self, error: Exception) -> str:
        """Return the message for a network error, written to follow the URL that failed."""
        if isinstance(error, TimeoutError):
            return f"took longer than {self._options.timeout:g} s; raise --timeout"
        if untrusted := _find_cause(error, ssl.SSLCertVerificationError):
            return (
                f"has a certificate that is not trusted ({untrusted.verify_message}); "
                "name its authority in SSL_CERT_FILE, or pass --insecure"
            )
        if isinstance(error, httpx.LocalProtocolError):  # Its message could show a secret header.
            return "cannot be fetched with these headers"
        if _find_cause(error, ConnectionRefusedError):
            return "cannot be fetched: the connection was refused"
        return f"cannot be fetched: {str(error) or 'the connection broke'}"


def _new_pool(tls: ssl.SSLContext) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        verify=tls,
        timeout=None,
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=_MOST_IDLE_CONNECTIONS),
        # This jar accepts no cookie. The default one would share cookies among origins, and its
        # content would depend on the order in which responses arrive.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
    )


def _find_cause(error: BaseException | None, kind: type[_Error]) -> _Error | None:
    """Return the first exception of type `kind` among `error` and its chain of causes, or None."""
    while error:
        if isinstance(error, kind):
            return error
        error = error.__cause__ or error.__context__
    return None
