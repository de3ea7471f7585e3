"""Opens the HTTP connections of crawls and stores with aiohttp, through any proxy and with TLS.

aiohttp follows no redirect here, keeps no cookie and reads no `.netrc`.
Each of those would bypass a guard on credentials or addresses.
"""

import asyncio
import os
import ssl
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from yarl import URL

from html2rdf.errors import UsageError
from html2rdf.sources.web import addresses

NETWORK_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)
"""The exceptions by which a request fails in the network. `TimeoutError` is among them."""
_CONNECTION_GAP = 0.002
"""The least time, in seconds, between opening two connections to the same origin.

A burst overflows the backlog of a small server, and each dropped connection costs a second.
"""
_IDLE_SECONDS = 5
"""How long an unused connection stays open. This bounds the sockets of a run over many sites."""
_LONGEST_HEADER = 100 * 1024
"""Real sites exceed aiohttp's limit of 8 kB, with `Content-Security-Policy` or `Link`."""
_MOST_HEADERS = 256


class RateLimiter:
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


class Reply(aiohttp.ClientResponse):
    """An aiohttp response that remembers where it came from, after its connection is released."""

    peer: addresses.SocketAddress | None = None
    """The address of the other end of the connection, which may be a proxy."""

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        if connection.transport:
            self.peer = connection.transport.get_extra_info("peername")
        return await super().start(connection)


class _HeadFirst(ResponseHandler):
    """Parses the head of an answer before its body, so that bytes after the body do no harm.

    Some servers add a comment beyond the length that they state, and browsers ignore it. aiohttp
    would drop the whole answer, if its head arrived together with those bytes.
    """

    def data_received(self, data: bytes) -> None:
        if data.startswith(b"HTTP/1."):
            head, empty_line, body = data.partition(b"\r\n\r\n")
            if body:
                super().data_received(head + empty_line)
                if self.exception():
                    return
                data = body
        super().data_received(data)
        # aiohttp does not tell the reader of a body about a malformed chunk.
        if (error := self.exception()) and self._payload and not self._payload.is_eof():
            self._payload.set_exception(error)


class _Connector(aiohttp.TCPConnector):
    """A pool of connections that opens those to one origin one after the other."""

    def __init__(self, public_only: bool) -> None:
        super().__init__(
            limit=0,
            keepalive_timeout=_IDLE_SECONDS,
            socket_factory=addresses.public_socket if public_only else None,
        )
        protocol: type[ResponseHandler] = _HeadFirst
        self._factory = partial(protocol, loop=asyncio.get_running_loop())
        self._limiters: dict[object, RateLimiter] = defaultdict(RateLimiter)

    async def _create_connection(
        self, req: aiohttp.ClientRequest, *arguments: Any, **keywords: Any
    ) -> ResponseHandler:
        await self._limiters[req.host, req.port].wait(_CONNECTION_GAP)
        return await super()._create_connection(req, *arguments, **keywords)


class _Route(NamedTuple):
    """How the requests to one origin travel."""

    proxy: URL | None
    tls: ssl.SSLContext | bool


class Transport:
    """Sends HTTP requests over pooled connections. Use it on one event loop until it is closed.

    Raises `UsageError` if the environment names a proxy or certificates that cannot be used.
    """

    def __init__(self, *, insecure: bool) -> None:
        self._proxies = _proxies_in_environment()
        self._tls: ssl.SSLContext | bool | None = False if insecure else _named_authorities()
        self._routes: dict[tuple[str, str], _Route] = {}
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def close(self) -> None:
        """Close all connections. A later request opens new ones, and may use another event loop."""
        while self._sessions:
            await self._sessions.popitem()[1].close()

    async def send(
        self,
        method: str,
        url: URL,
        headers: Mapping[str, str],
        body: bytes | None = None,
        *,
        public_only: bool = False,
        decompress: bool = False,
        middlewares: Sequence[aiohttp.ClientMiddlewareType] = (),
    ) -> Reply:
        """Send a request, and return the reply with its body unread. The caller must release it.

        With `public_only`, a private address raises `PrivateAddress`, unless it is the proxy's.
        With `decompress`, the body is decompressed piece by piece, as the caller reads it.
        There is no time limit: the caller sets one for the request and the body together.
        """
        proxy, tls = self._route(url)
        try:
            reply = await self._session(public_only and not proxy).request(
                method,
                url,
                headers=headers,
                data=body or None,
                skip_auto_headers=None if method == "GET" else ["Content-Type"],
                allow_redirects=False,
                auto_decompress=decompress,
                proxy=proxy,
                ssl=tls,
                middlewares=middlewares,
            )
        except aiohttp.ClientConnectorError as error:
            if isinstance(error.__cause__, addresses.ForbiddenSocket):
                raise addresses.PrivateAddress(addresses.PRIVATE_ADDRESS_MESSAGE) from None
            raise
        assert isinstance(reply, Reply)
        return reply

    def _session(self, public_only: bool) -> aiohttp.ClientSession:
        # With two pools, a request that must stay public never reuses an unchecked connection.
        if public_only not in self._sessions:
            self._sessions[public_only] = aiohttp.ClientSession(
                connector=_Connector(public_only),
                response_class=Reply,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                max_line_size=_LONGEST_HEADER,
                max_field_size=_LONGEST_HEADER,
                max_headers=_MOST_HEADERS,
            )
        return self._sessions[public_only]

    def _route(self, url: URL) -> _Route:
        origin = url.scheme, url.raw_authority
        if origin not in self._routes:
            proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
            if proxy and _bypasses_proxy(url):
                proxy = None
            uses_tls = url.scheme == "https" or bool(proxy and proxy.scheme == "https")
            self._routes[origin] = _Route(proxy, self._tls_settings() if uses_tls else True)
        return self._routes[origin]

    def _tls_settings(self) -> ssl.SSLContext | bool:
        if self._tls is None:
            # Loading these takes longer than a small run, so it waits for the first use of HTTPS.
            import certifi

            self._tls = ssl.create_default_context(cafile=certifi.where())
        return self._tls


def exact_url(origin: str, path_and_query: str) -> URL:
    """Return the URL to request, spelled exactly as given. Both parts must be ASCII.

    yarl's parser would rewrite escapes, drop the `?` of an empty query, and refuse some hosts.
    """
    scheme, _, authority = origin.partition("://")
    return URL.build(scheme=scheme, authority=authority, path=path_and_query, encoded=True)


def describe_network_error(error: BaseException) -> str:
    """Return the reason for one of the `NETWORK_ERRORS`, without any URL or header in it."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered HTTP {error.status}"
    if isinstance(error, aiohttp.ClientConnectorError):
        is_refused = isinstance(error.os_error, ConnectionRefusedError)
        reason = "the connection was refused" if is_refused else str(error.os_error)
        if isinstance(error, aiohttp.ClientProxyConnectionError):
            return f"the proxy cannot be reached: {reason}"
        return reason or "the connection broke"
    if isinstance(error, aiohttp.ClientPayloadError):
        return "the answer was cut short"
    if isinstance(error, aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError):
        # The rest of the parser's message quotes the answer, which may repeat a secret.
        if "Content-Length" in error.message.partition("\n")[0]:
            return "the answer is not valid HTTP: its length is malformed, or stated twice"
        return "the answer is not valid HTTP"
    return "the connection broke"


def describe_certificate_error(error: aiohttp.ClientConnectorCertificateError) -> str:
    """Return the words that follow a server's name if its certificate fails, with the remedy."""
    reason = getattr(error.certificate_error, "verify_message", "it is not valid")
    return (
        f"has a certificate that is not trusted ({reason}); "
        "name its authority in SSL_CERT_FILE, or pass --insecure"
    )


def _proxies_in_environment() -> dict[str, URL]:
    """Return the proxy for each of the schemes `http`, `https` and `all` that has one."""
    proxies = {}
    named = getproxies()
    for scheme in ("http", "https", "all"):
        if not (text := named.get(scheme)) or "*" in _no_proxy_entries():
            continue
        try:
            proxies[scheme] = proxy = URL(text if "://" in text else f"http://{text}")
            is_valid = proxy.scheme in ("http", "https") and proxy.raw_host
        except ValueError:
            is_valid = False
        if not is_valid:  # The message leaves out the value, which may hold a password.
            raise UsageError(
                f"{scheme.upper()}_PROXY must name an HTTP proxy, as http://proxy.example:3128 does"
            )
    return proxies


def _no_proxy_entries() -> set[str]:
    return {entry.strip().rstrip("/") for entry in getproxies().get("no", "").lower().split(",")}


def _bypasses_proxy(url: URL) -> bool:
    """Return whether `NO_PROXY` names a URL's host, with or without its scheme and its port."""
    entries = _no_proxy_entries()
    # `raw_host` has no port, and no brackets around an IPv6 address.
    hosts = url.raw_authority, url.raw_host or ""
    return any(proxy_bypass(host) or f"{url.scheme}://{host}" in entries for host in hosts)


def _named_authorities() -> ssl.SSLContext | None:
    """Return TLS settings that trust what `SSL_CERT_FILE` or `SSL_CERT_DIR` names, or None."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        if file:
            return ssl.create_default_context(cafile=file)
        return ssl.create_default_context(capath=folder) if folder else None
    except OSError as error:
        raise UsageError(
            f"SSL_CERT_FILE must name a file of certificates in PEM form: {error.strerror}"
        ) from None
