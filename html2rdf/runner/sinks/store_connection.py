"""HTTP requests to one RDF store, with credentials, a time limit, retries and cancellation."""

import asyncio
import os
import re
import threading
from concurrent.futures import CancelledError
from hashlib import sha256
from http.client import responses
from typing import IO, NamedTuple
from urllib.parse import parse_qsl, quote, urlsplit

from html2rdf.errors import needs_extra, printable, quoted
from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.store_access import StoreLogin, UnknownDigest, parse_store_url
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.background import BackgroundLoop
from html2rdf.sources.web.retrying import RETRY_STATUSES, pause_before_retry

with needs_extra("web", "--store"):
    from aiohttp import ClientConnectorCertificateError

    from html2rdf.sources.web.transport import (
        NETWORK_ERRORS,
        Reply,
        Transport,
        describe_certificate_error,
        describe_network_error,
        exact_url,
    )

AUTH_VARIABLE = "HTML2RDF_STORE_AUTH"
"""The environment variable that may hold the credentials for the store."""
_LONGEST_QUERY = 65_536
_MAX_BODY_BYTES = 256 * 1024
"""How much of a response's body is read. This is enough to get past the prefixes of Turtle."""
_MAX_CHARACTERS_SCANNED = 4000
_MAX_CHARACTERS_QUOTED = 200
_COMMON_HEADERS = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}
_READ_HEADERS = {"Accept": "application/n-triples, text/turtle;q=0.9"}
# Virtuoso carries out a write and then answers 406, unless any type of answer is accepted.
_WRITE_HEADERS = {"Accept": "*/*", "Content-Type": "application/n-triples"}
_STARTS_LIKE_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I).match


class StoreResponse(NamedTuple):
    """A store's response: the HTTP status, the media type and the start of the body."""

    status: int
    media_type: str = ""
    body: str = ""
    """The start of the response's body, as text. For a redirect, it is the target URL instead."""
    retry_after: str | None = None
    server: str = ""

    @property
    def is_success(self) -> bool:
        """True if the HTTP status is in the range 200 to 299."""
        return 200 <= self.status < 300

    @property
    def is_web_page(self) -> bool:
        """True if the body of the response is HTML, such as a sign-in page."""
        return bool(
            _STARTS_LIKE_HTML(self.body) or ("html" in self.media_type and self.body.strip())
        )


class BodyCopy(NamedTuple):
    """A file that receives the body of a response, until the file exceeds `max_bytes`."""

    file: IO[bytes]
    max_bytes: int


class _Request(NamedTuple):
    method: str
    path: str
    query: str
    headers: dict[str, str]
    content: bytes
    retries: int = 0
    copy: BodyCopy | None = None


class StoreConnection:
    """Sends HTTP requests to one RDF store. Several threads may use it at once.

    A request raises `RunError` if the store cannot be reached, or after `stop` has been called.
    """

    def __init__(self, options: Options) -> None:
        url, secret_in_url = parse_store_url(options.store or "")
        self._origin = url.origin
        self._path, _, self._query = url.request_target.partition("?")
        self._folder, _, self.service = self._path.rpartition("/")
        """The last segment of the path of the store's URL, such as `store`."""
        self.name = f"the store at {self._origin}{self._path}"
        """The name of the store in messages. It omits the URL's query, which may hold a key."""
        self.identity = _identity(options.store or "", url.origin)
        secret = options.store_auth or secret_in_url or os.environ.get(AUTH_VARIABLE, "").strip()
        self._login = StoreLogin(secret)
        in_query = [value for _, value in parse_qsl(self._query)]
        self._secrets = [*self._login.secrets, *in_query, self._query]
        self._retries, self._timeout = options.retries, options.timeout
        self._transport = Transport(insecure=options.insecure)
        self._lock = threading.Lock()
        self._loop: BackgroundLoop | None = None
        self._running = 0
        self._failure = ""

    def request(
        self, method: str, graph_iri: str, content: bytes = b"", copy: BodyCopy | None = None
    ) -> StoreResponse:
        """Send a request about one named graph, with retries, and return the response."""
        query = "&".join(filter(None, [self._query, f"graph={quote(graph_iri, safe='')}"]))
        if len(query) > _LONGEST_QUERY:
            return StoreResponse(414, body="its IRI is too long for a request")
        headers = _READ_HEADERS if method == "GET" else _WRITE_HEADERS
        request = _Request(method, self._path, query, headers, content, self._retries, copy)
        try:
            return self._wait_for(request)
        except _Unreachable as error:
            raise self.stop(f"{self.name} {error}") from None

    def try_service(
        self, service: str, headers: dict[str, str], content: bytes
    ) -> StoreResponse | None:
        """POST once to the store's URL with another last segment. None means no answer."""
        path = f"{self._folder}/{service}"
        try:
            return self._wait_for(_Request("POST", path, self._query, headers, content))
        except _Unreachable:
            return None

    def stop(self, failure: str = "the run has ended") -> RunError:
        """End the running requests and refuse new ones, in every thread.

        Return a `RunError` with the message of the first failure, for the caller to raise.
        """
        with self._lock:
            self._failure = self._failure or failure
            if self._loop:
                self._loop.cancel()
        return RunError(self._failure)

    def release(self) -> None:
        """Close the sockets and end the event loop's thread, unless a request is running.

        The next request makes new ones.
        """
        with self._lock:
            if self._loop and not self._running:
                loop, self._loop = self._loop, None
                loop.close(self._transport.close)

    def describe(self, answer: StoreResponse) -> str:
        """Return a response's status and the start of its text for a message, without secrets."""
        status = f"{answer.status} {responses.get(answer.status, '')}".strip()
        text = answer.body[:_MAX_CHARACTERS_SCANNED]
        if answer.is_web_page:
            text = re.sub(r"(?is)<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", " ", text)
        text = " ".join(self._mask_secrets(text).split())
        return f"{status}: {quoted(text, _MAX_CHARACTERS_QUOTED)}" if text else status

    def _wait_for(self, request: _Request) -> StoreResponse:
        """Run a request on the event loop, which is started if necessary, and wait for its end."""
        with self._lock:
            if self._failure:
                raise RunError(self._failure)
            self._loop = self._loop or BackgroundLoop()
            future = self._loop.submit(self._send_with_retries(request))
            self._running += 1
        try:
            return future.result()
        except CancelledError:
            raise RunError(self._failure) from None
        finally:
            with self._lock:
                self._running -= 1

    async def _send_with_retries(self, request: _Request) -> StoreResponse:
        retries = 0
        while not self._failure:
            retry_after = None
            try:
                async with asyncio.timeout(self._timeout):
                    answer = await self._send_once(request)
                if answer.status not in RETRY_STATUSES or retries == request.retries:
                    return answer
                retry_after = answer.retry_after
            except (*NETWORK_ERRORS, UnicodeError) as error:
                if retries == request.retries:
                    raise _Unreachable(self._describe_error(error)) from None
            await asyncio.sleep(pause_before_retry(retries, retry_after))
            retries += 1
        raise RunError(self._failure)

    async def _send_once(self, request: _Request) -> StoreResponse:
        target = f"{request.path}?{request.query}" if request.query else request.path
        reply = await self._transport.send(
            request.method,
            exact_url(self._origin, target),
            _COMMON_HEADERS | request.headers,
            request.content,
            decompress=True,
            middlewares=(self._login,),
        )
        try:
            return await _read_response(reply, request.copy)
        finally:
            reply.release()

    def _describe_error(self, error: Exception) -> str:
        """Return the words that follow the store's name in the message for a failed request."""
        if isinstance(error, TimeoutError):
            return f"gave no answer in {self._timeout:g} s; see --timeout"
        if isinstance(error, UnknownDigest):
            return "cannot be reached: it asks for an unknown kind of Digest"
        if isinstance(error, ClientConnectorCertificateError):
            return f"cannot be reached: it {describe_certificate_error(error)}"
        return f"cannot be reached: {printable(describe_network_error(error))}"

    def _mask_secrets(self, text: str) -> str:
        """Replace the credentials in a text with `***`, since a server may echo the request."""
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


class _Unreachable(Exception):
    """The last try of a request has failed. The text follows the store's name in a message."""


def _identity(text: str, origin: str) -> str:
    """Return the hash of a store's URL, without login, by which a state remembers the store.

    States hold this hash, so the spelling of the URL here must never change.
    """
    address, question_mark, query = text.strip().partition("#")[0].partition("?")
    path = quote(urlsplit(address).path, safe="!$%&'()*+,/:;=@[\\]^|")
    query = quote(query, safe="!$%&'()*+,/:;=?@[\\]^`{|}")
    return sha256(f"{origin}{path}{question_mark}{query}".encode()).hexdigest()


async def _read_response(reply: Reply, copy: BodyCopy | None) -> StoreResponse:
    """Read the start of a reply's body, and return the reply as a `StoreResponse`."""
    body, size = bytearray(), 0
    if copy:
        # An earlier attempt may have written to the file.
        copy.file.seek(0)
        copy.file.truncate()
    while chunk := await reply.content.readany():
        if size <= _MAX_BODY_BYTES:
            body += chunk
        if copy:
            copy.file.write(chunk)
        size += len(chunk)
        if size > (copy.max_bytes if copy else _MAX_BODY_BYTES):
            break
    text = body.decode("utf-8-sig", "replace")
    if 300 <= reply.status < 400:
        text = re.sub(r"[^/]*@|[?#].*", "", reply.headers.get("Location", ""))
    media_type = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return StoreResponse(
        reply.status,
        media_type,
        text,
        reply.headers.get("Retry-After"),
        reply.headers.get("Server", ""),
    )
