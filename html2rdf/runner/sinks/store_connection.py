"""Requests to one store: signed in, limited in time, tried again, and ended on demand.

httpx's timeouts start again with each byte that arrives, and it cannot cancel a blocking request.
So a watchdog shuts the socket of one that must end. Its async client could, but is 40% slower.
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
from typing import Any, NamedTuple
from urllib.parse import quote

from html2rdf.errors import needs_extra, printable, quoted
from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.store_access import Login, store_url
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.retrying import PASSING_STATUSES, pause_before_retry

with needs_extra("web", "--store"):
    import httpx

AUTH_VARIABLE = "HTML2RDF_STORE_AUTH"
CONNECT_SECONDS = 10
_WATCH_SECONDS = 0.05
_MOST_BYTES_READ = 256 * 1024
"""Enough to get past the prefixes of a Turtle answer."""
_READING = {"Accept": "application/n-triples, text/turtle;q=0.9"}
# Virtuoso carries out a write and then answers 406, unless any type of answer is accepted.
_WRITING = {"Accept": "*/*", "Content-Type": "application/n-triples"}
_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I).match


class Answer(NamedTuple):
    status: int
    media_type: str = ""
    body: str = ""
    """Its start. For a redirect, the target."""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_web_page(self) -> bool:
        return bool(_PAGE(self.body) or ("html" in self.media_type and self.body.strip()))


class Connection:
    """Threads can share it. Raises `RunError` for a store that is away, and once it is stopped."""

    def __init__(self, options: Options) -> None:
        url = store_url(options.store or "")
        self._url = url.copy_with(userinfo=b"", fragment=None)
        self.name = f"the store at {self._url.copy_with(query=None)}"
        """Without the query, which may hold a key."""
        self.identity = sha256(str(self._url).encode()).hexdigest()
        in_url = f"{url.username}:{url.password}" if url.userinfo else None
        secret = options.store_auth or in_url or os.environ.get(AUTH_VARIABLE, "").strip()
        self._login = Login(secret)
        self._secrets = [*self._login.secrets, *url.params.values(), url.query.decode()]
        self._retries, self._timeout = options.retries, options.timeout
        # Loading the authorities takes longer than a small run.
        self._tls = httpx.create_ssl_context(verify=url.scheme == "https" and not options.insecure)
        self._lock = threading.Lock()
        self._idle: list[_Channel] = []
        self._busy: set[_Channel] = set()
        self._watchdog: tuple[threading.Thread, threading.Event] | None = None
        self._stopped = threading.Event()
        self._failure = ""

    def request(self, method: str, graph_iri: str, content: bytes = b"") -> Answer:
        query = filter(None, [self._url.query, f"graph={quote(graph_iri, safe='')}".encode()])
        try:
            url = self._url.copy_with(query=b"&".join(query))
        except httpx.InvalidURL:
            return Answer(414, body="its IRI is too long for a request")
        retries = 0
        while not self._stopped.is_set():
            retry_after = None
            try:
                with self._channel() as channel:
                    request = channel.build(method, url, content)
                    with closing(self._login.send(channel.client, request)) as response:
                        answer = _read(response)
                if answer.status not in PASSING_STATUSES or retries == self._retries:
                    return answer
                retry_after = response.headers.get("Retry-After")
            except httpx.InvalidURL:  # httpx reads `Location` even when it is not to follow it.
                return Answer(302)
            except (httpx.HTTPError, TimeoutError) as error:
                if retries == self._retries:
                    raise self.stop(f"{self.name} {self._reason(error)}") from None
            self._stopped.wait(pause_before_retry(retries, retry_after))
            retries += 1
        raise RunError(self._failure)

    def stop(self, failure: str = "the run has ended") -> RunError:
        """End the requests in flight and refuse new ones, in every thread."""
        self._failure = self._failure or failure
        self._stopped.set()
        return RunError(self._failure)

    def release(self) -> None:
        """Give up the sockets and the thread if they are idle. The next request makes new ones."""
        with self._lock:
            if self._busy or not self._watchdog:
                return
            idle, (thread, dismissed) = self._idle, self._watchdog
            self._idle, self._watchdog = [], None
        dismissed.set()
        thread.join()
        for channel in idle:
            channel.close()

    def describe(self, answer: Answer) -> str:
        status = f"{answer.status} {httpx.codes.get_reason_phrase(answer.status)}".strip()
        text = answer.body[:4000]
        if answer.is_web_page:
            text = re.sub(r"(?is)<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", " ", text)
        text = " ".join(self._masked(text).split())
        return f"{status}: {quoted(text, 200)}" if text else status

    @contextmanager
    def _channel(self) -> Iterator["_Channel"]:
        """Lend a channel for one try. Raises `TimeoutError` if the watchdog ends that."""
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
        # Even with no error: an answer of no stated length looks complete when it is cut.
        if was_cut:
            raise TimeoutError

    def _watch(self, dismissed: threading.Event) -> None:
        while not dismissed.wait(_WATCH_SECONDS):
            now = math.inf if self._stopped.is_set() else time.monotonic()
            with self._lock:
                for channel in self._busy:
                    if channel.deadline <= now:
                        channel.cut()

    def _reason(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"gave no answer in {self._timeout:g} s; see --timeout"
        text = str(error) or "the connection broke or timed out"
        return f"cannot be reached: {printable(self._masked(text))}"

    def _masked(self, text: str) -> str:
        """Mask the credentials, since a server may repeat the request in its answer."""
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


class _Channel:
    """A client for one request at a time, so that it is known which socket that request uses."""

    def __init__(self, tls: ssl.SSLContext, seconds: float) -> None:
        timeout = httpx.Timeout(None, connect=min(seconds, CONNECT_SECONDS))
        self.client = httpx.Client(headers={"User-Agent": USER_AGENT}, timeout=timeout, verify=tls)
        self.deadline, self.was_cut = math.inf, False
        self._socket: socket.socket | None = None

    def build(self, method: str, url: httpx.URL, content: bytes) -> httpx.Request:
        headers = _READING if method == "GET" else _WRITING
        return self.client.build_request(
            method, url, content=content, headers=headers, extensions={"trace": self._trace}
        )

    def cut(self) -> None:
        self.was_cut = True
        if own := self._socket:
            with suppress(OSError):
                own.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.client.close()
        if self._socket:
            self._socket.close()

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(".connect_tcp.complete"):
            # A duplicate, since TLS takes the socket object over.
            old, self._socket = self._socket, details["return_value"].get_extra_info("socket").dup()
            if old:
                old.close()


def _read(response: httpx.Response) -> Answer:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _MOST_BYTES_READ:
            break
    text = body.decode("utf-8-sig", "replace")
    if response.is_redirect:
        text = re.sub(r"[^/]*@|[?#].*", "", response.headers.get("Location", ""))
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Answer(response.status_code, media_type, text)
