"""One exchange with a server: paced, guarded, limited in time and size, and tried again."""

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
from html2rdf.sources.responses import content_in, require_markup
from html2rdf.sources.web import USER_AGENT, retrying
from html2rdf.sources.web.addresses import Hosts, drop_if_private
from html2rdf.sources.web.cookies import Cookies, joined
from html2rdf.sources.web.messages import Headers, Request, Response

E = TypeVar("E", bound=BaseException)

ROBOTS_BYTES = 512 * 1024
"""RFC 9309 lets a crawler ignore the rest."""
_CONNECTION_GAP = 0.002
"""A burst overflows a small server's backlog, and a dropped connection costs a second."""
_DEFAULT_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.1",
}


class _Pace:
    """The turns that requests to one origin take."""

    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._last = self._resume = float("-inf")

    async def wait(self, gap: float) -> None:
        async with self._queue:
            while (left := max(self._last + gap, self._resume) - time.monotonic()) > 0:
                await asyncio.sleep(left)
            self._last = time.monotonic()

    def hold(self, seconds: float) -> None:
        self._resume = max(self._resume, time.monotonic() + seconds)


class Client:
    def __init__(self, options: Options, common_headers: Headers) -> None:
        self._options, self._common_headers = options, common_headers
        self._hosts, self.cookies = Hosts(), Cookies()
        self._paces: dict[str, _Pace] = defaultdict(_Pace)
        self._openings: dict[str, _Pace] = defaultdict(_Pace)
        try:
            tls = httpx.create_ssl_context(verify=not options.insecure)
            # Two pools, so that a guarded request never reuses a connection that was not checked.
            self._pools = {may_be_private: _pool(tls) for may_be_private in (False, True)}
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise UsageError(
                "cannot use the certificates or the proxy that the environment names "
                f"(SSL_CERT_FILE, HTTPS_PROXY, HTTP_PROXY, ALL_PROXY): {type(error).__name__}"
            ) from None

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def exchange(self, request: Request, gap: float = 0) -> Response:
        """`gap` is the least time in seconds since the last request to the same origin."""
        pace = self._paces[request.url.origin]
        retries = 0 if request.purpose == "script" else self._options.retries
        attempt = 0
        while True:
            await pace.wait(gap)
            try:
                async with asyncio.timeout(self._options.timeout):
                    response = await self._send(request)
            except (httpx.InvalidURL, UnicodeError):
                raise PageError("is not a valid URL") from None
            except (httpx.HTTPError, OSError) as error:
                if attempt == retries or _cause(error, ssl.SSLCertVerificationError):
                    raise PageError(self._reason(error)) from None
            else:
                if response.status not in retrying.PASSING_STATUSES or attempt == retries:
                    return response
                asked = retrying.seconds_asked(response.headers.get("retry-after"))
                if asked > retrying.LONGEST_PAUSE:
                    return response
                pace.hold(asked)
            await asyncio.sleep(retrying.pause_before_retry(attempt))
            attempt += 1

    async def is_private(self, request: Request) -> bool:
        """Whether a request that got no page was rightly for a private address."""
        with suppress(httpx.InvalidURL, UnicodeError):
            host = httpx.URL(request.url.text).raw_host.decode()
            return request.may_be_private and await self._hosts.is_private(host)
        return False

    async def _send(self, request: Request) -> Response:
        target = httpx.URL(request.url.with_session or request.url.text)
        host = target.raw_host.decode()
        if not request.may_be_private:
            await self._hosts.refuse_private(host)
        headers, extensions = self._headers(request), {"trace": self._on_connect(request, host)}
        message = httpx.Request(
            request.method, target, headers=headers, content=request.body, extensions=extensions
        )
        try:
            reply = await self._pools[request.may_be_private].send(message, stream=True)
        except httpx.InvalidURL:  # httpx reads `Location` even when it is not to follow it.
            raise PageError("redirects to something that is not a web address") from None
        try:
            stream = reply.extensions["network_stream"]
            is_private = await self._hosts.answered_privately(host, stream)
            fields = dict(reply.headers.items())
            if "set-cookie" in fields:
                fields["set-cookie"] = "\n".join(reply.headers.get_list("set-cookie"))
            body = await self._body(request, reply)
            return Response(request.url, reply.status_code, fields, body, is_private)
        finally:
            await reply.aclose()

    def _on_connect(self, request: Request, host: str) -> Callable[..., Awaitable[None]]:
        """An httpx trace that spaces new connections, and checks each before a byte is sent."""
        is_direct = True

        async def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith(".connect_tcp.started"):
                is_direct = details["host"] == host
                await self._openings[request.url.origin].wait(_CONNECTION_GAP)
            elif (
                event.endswith(".connect_tcp.complete") and is_direct and not request.may_be_private
            ):
                await drop_if_private(details["return_value"])

        return trace

    def _headers(self, request: Request) -> list[tuple[bytes, bytes]]:
        secrets = request.login.headers_for(request.url)
        headers = _DEFAULT_HEADERS | request.headers | self._common_headers | secrets
        # A script sends only what its browser has for it.
        kept = self.cookies.header_for(request.url) if request.purpose != "script" else ""
        if cookie := joined(
            secrets.get("cookie"), request.cookies, request.headers.get("cookie"), kept
        ):
            headers["cookie"] = cookie
        headers["accept-encoding"] = "gzip"
        return [(n.encode(), v.encode("utf-8", "surrogateescape")) for n, v in headers.items()]

    async def _body(self, request: Request, reply: httpx.Response) -> bytes:
        if request.purpose != "script" and not reply.is_success:
            return b""
        if request.purpose == "page":
            require_markup(reply.headers.get("content-type"))
        limit, raw = self._options.size_limit_in_bytes, io.BytesIO()
        if request.purpose == "robots":
            limit = max(limit, ROBOTS_BYTES)
        if int(reply.headers.get("content-length", 0)) > limit:
            raise too_large(limit)
        async for chunk in reply.aiter_raw():
            if raw.tell() + len(chunk) > limit:
                raise too_large(limit)
            raw.write(chunk)
        # httpx would hold a bomb whole, and take a stream that is cut short for complete.
        return content_in(raw.getvalue(), reply.headers, limit)

    def _reason(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"took longer than {self._options.timeout:g} s; raise --timeout"
        if untrusted := _cause(error, ssl.SSLCertVerificationError):
            return (
                f"has a certificate that is not trusted ({untrusted.verify_message}); "
                "name its authority in SSL_CERT_FILE, or pass --insecure"
            )
        if isinstance(error, httpx.LocalProtocolError):  # Its message would quote the header.
            return "cannot be fetched with these headers"
        if _cause(error, ConnectionRefusedError):
            return "cannot be fetched: the connection was refused"
        return f"cannot be fetched: {str(error) or 'the connection broke'}"


def _pool(tls: ssl.SSLContext) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        verify=tls,
        timeout=None,
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=32),
        # Its own jar would share cookies among origins, in the order that answers arrive.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
    )


def _cause(error: BaseException | None, kind: type[E]) -> E | None:
    while error:
        if isinstance(error, kind):
            return error
        error = error.__cause__ or error.__context__
    return None
