"""HTTP requests to one RDF store, with credentials, a time limit, retries and cancellation.

httpx's timeouts start again with each byte that arrives, and httpx cannot cancel a blocking
request. So a watchdog thread shuts down the socket of a request that must end. httpx's async client
could cancel requests, but is 40% slower.
"""

import math
import os
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from typing import IO, Any, NamedTuple
from urllib.parse import quote

from html2rdf.errors import needs_extra, printable, quoted
from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.store_access import StoreLogin, parse_store_url
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.retrying import RETRY_STATUSES, pause_before_retry

with needs_extra("web", "--store"):
    import httpx

AUTH_VARIABLE = "HTML2RDF_STORE_AUTH"
"""The environment variable that may hold the credentials for the store."""
_CONNECT_TIMEOUT_SECONDS = 10
_WATCH_SECONDS = 0.05
"""The interval at which the watchdog thread looks for requests that are past their deadline."""
_MAX_BODY_BYTES = 256 * 1024
"""How much of a response's body is read. This is enough to get past the prefixes of Turtle."""
_MAX_CHARACTERS_SCANNED = 4000
_MAX_CHARACTERS_QUOTED = 200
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


class StoreConnection:
    """Sends HTTP requests to one RDF store. Several threads may use it at once.

    A request raises `RunError` if the store cannot be reached, or after `stop` has been called.
    """

    def __init__(self, options: Options) -> None:
        url = parse_store_url(options.store or "")
        self._url = url.copy_with(userinfo=b"", fragment=None)
        self.name = f"the store at {self._url.copy_with(query=None)}"
        """The name of the store in messages. It omits the URL's query, which may hold a key."""
        self.identity = sha256(str(self._url).encode()).hexdigest()
        secret_in_url = f"{url.username}:{url.password}" if url.userinfo else None
        secret = options.store_auth or secret_in_url or os.environ.get(AUTH_VARIABLE, "").strip()
        self._login = StoreLogin(secret)
        self._secrets = [*self._login.secrets, *url.params.values(), url.query.decode()]
        self._retries, self._timeout = options.retries, options.timeout
        # Loading the certificate authorities takes longer than a small run, so only HTTPS does so.
        self._tls = httpx.create_ssl_context(verify=url.scheme == "https" and not options.insecure)
        self._lock = threading.Lock()
        self._idle: list[_Channel] = []
        self._busy: set[_Channel] = set()
        self._watchdog: tuple[threading.Thread, threading.Event] | None = None
        self._stopped = threading.Event()
        self._failure = ""

    def request(
        self, method: str, graph_iri: str, content: bytes = b"", copy: BodyCopy | None = None
    ) -> StoreResponse:
        """Send a request about one named graph, with retries, and return the response."""
        query = filter(None, [self._url.query, f"graph={quote(graph_iri, safe='')}".encode()])
        try:
            url = self._url.copy_with(query=b"&".join(query))
        except httpx.InvalidURL:
            return StoreResponse(414, body="its IRI is too long for a request")
        retries = 0
        while not self._stopped.is_set():
            retry_after = None
            try:
                with self._borrow_channel() as channel:
                    request = channel.build(method, url, content)
                    with closing(self._login.send(channel.client, request)) as response:
                        answer = _read_response(response, copy)
                if answer.status not in RETRY_STATUSES or retries == self._retries:
                    return answer
                retry_after = response.headers.get("Retry-After")
            except httpx.InvalidURL:  # httpx reads `Location` even when it is not to follow it.
                return StoreResponse(302)
            except (httpx.HTTPError, TimeoutError) as error:
                if retries == self._retries:
                    raise self.stop(f"{self.name} {self._describe_error(error)}") from None
            self._stopped.wait(pause_before_retry(retries, retry_after))
            retries += 1
        raise RunError(self._failure)

    def stop(self, failure: str = "the run has ended") -> RunError:
        """End the running requests and refuse new ones, in every thread.

        Return a `RunError` with the message of the first failure, for the caller to raise.
        """
        self._failure = self._failure or failure
        self._stopped.set()
        return RunError(self._failure)

    def release(self) -> None:
        """Close the sockets and end the watchdog thread, unless a request is running.

        The next request makes new ones.
        """
        with self._lock:
            if self._busy or not self._watchdog:
                return
            idle, (thread, dismissed) = self._idle, self._watchdog
            self._idle, self._watchdog = [], None
        dismissed.set()
        thread.join()
        for channel in idle:
            channel.close()

    def describe(self, answer: StoreResponse) -> str:
        """Return a response's status and the start of its text for a message, without secrets."""
        status = f"{answer.status} {httpx.codes.get_reason_phrase(answer.status)}".strip()
        text = answer.body[:_MAX_CHARACTERS_SCANNED]
        if answer.is_web_page:
            text = re.sub(r"(?is)<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", " ", text)
        text = " ".join(self._mask_secrets(text).split())
        return f"{status}: {quoted(text, _MAX_CHARACTERS_QUOTED)}" if text else status

    @contextmanager
    def _borrow_channel(self) -> Iterator["_Channel"]:
        """Lend an HTTP client for one attempt at a request, and start the watchdog if necessary.

        Raise `TimeoutError` if the watchdog ends the attempt.
        """
        with self._lock:
            if not self._watchdog:
                dismissed = threading.Event()
                thread = threading.Thread(target=self._watch, args=[dismissed], daemon=True)
                thread.start()
                self._watchdog = thread, dismissed
            channel = self._idle.pop() if self._idle else _Channel(self._tls, self._timeout)
            channel.deadline, channel.was_cut = time.monotonic() + self._timeout, False
            self._busy.add(channel)
        try:
            yield channel
        except httpx.HTTPError:
            if not channel.was_cut:
                raise
        finally:
            with self._lock:
                self._busy.remove(channel)
                was_cut = channel.was_cut
                self._idle.append(channel)
        # Raise even if there was no error: a cut response without a stated length looks complete.
        if was_cut:
            raise TimeoutError

    def _watch(self, dismissed: threading.Event) -> None:
        """Run the watchdog: cut off each request that is overdue, and all requests after `stop`."""
        while not dismissed.wait(_WATCH_SECONDS):
            now = math.inf if self._stopped.is_set() else time.monotonic()
            with self._lock:
                for channel in self._busy:
                    if channel.deadline <= now:
                        channel.cut()

    def _describe_error(self, error: Exception) -> str:
        """Return the words that follow the store's name in the message for a failed request."""
        if isinstance(error, TimeoutError):
            return f"gave no answer in {self._timeout:g} s; see --timeout"
        text = str(error) or "the connection broke or timed out"
        return f"cannot be reached: {printable(self._mask_secrets(text))}"

    def _mask_secrets(self, text: str) -> str:
        """Replace the credentials in a text with `***`, since a server may echo the request."""
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


class _Channel:
    """An HTTP client that serves one request at a time, so that the request's socket is known."""

    def __init__(self, tls: ssl.SSLContext, seconds: float) -> None:
        timeout = httpx.Timeout(None, connect=min(seconds, _CONNECT_TIMEOUT_SECONDS))
        self.client = httpx.Client(headers={"User-Agent": USER_AGENT}, timeout=timeout, verify=tls)
        self.deadline, self.was_cut = math.inf, False
        self._socket: socket.socket | None = None

    def build(self, method: str, url: httpx.URL, content: bytes) -> httpx.Request:
        """Return a request whose socket this channel will remember once it connects."""
        headers = _READ_HEADERS if method == "GET" else _WRITE_HEADERS
        return self.client.build_request(
            method, url, content=content, headers=headers, extensions={"trace": self._trace}
        )

    def cut(self) -> None:
        """Shut down the channel's socket, which ends a request blocked in another thread."""
        self.was_cut = True
        if connection := self._socket:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.client.close()
        if self._socket:
            self._socket.close()

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        """Remember the socket of each new connection. httpx calls this during each request."""
        if event.endswith(".connect_tcp.complete"):
            # Keep a duplicate, since TLS takes over the original socket object.
            old, self._socket = self._socket, details["return_value"].get_extra_info("socket").dup()
            if old:
                old.close()


def _read_response(response: httpx.Response, copy: BodyCopy | None) -> StoreResponse:
    """Read the start of an httpx response's body, and return the response as a `StoreResponse`."""
    body, size = bytearray(), 0
    if copy:
        # An earlier attempt may have written to the file.
        copy.file.seek(0)
        copy.file.truncate()
    for chunk in response.iter_bytes():
        if size <= _MAX_BODY_BYTES:
            body += chunk
        if copy:
            copy.file.write(chunk)
        size += len(chunk)
        if size > (copy.max_bytes if copy else _MAX_BODY_BYTES):
            break
    text = body.decode("utf-8-sig", "replace")
    if response.is_redirect:
        text = re.sub(r"[^/]*@|[?#].*", "", response.headers.get("Location", ""))
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return StoreResponse(response.status_code, media_type, text)
