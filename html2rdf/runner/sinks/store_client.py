"""Speaking the SPARQL 1.1 Graph Store Protocol to one server."""

import os
import re
import threading
from base64 import b64encode
from urllib.parse import quote

from html2rdf.errors import UsageError, needs_extra, printable, quoted
from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.sources.web import USER_AGENT
from html2rdf.sources.web.retrying import PASSING_STATUSES, pause_before_retry

with needs_extra("web", "--store"):
    import httpx

AUTH_VARIABLE = "HTML2RDF_STORE_AUTH"
CONNECT_SECONDS = 10

_ABOUT_ONE_GRAPH = frozenset({400, 409, 413, 414, 422, 500})
"""Statuses that one page can cause. Any other error would meet every page."""
_NOT_ALLOWED = (401, 403)
_LONGEST_REASON = 2000


class StoreClient:
    """Threads can share it. Raises `RunError` for a store that is away or refuses the run."""

    def __init__(self, options: Options) -> None:
        url = _checked_url(options.store or "")
        self._url = url.copy_with(userinfo=b"", fragment=None)
        self.name = f"the store at {self._url.copy_with(query=None)}"
        """Without the query, which may hold a key."""
        in_url = f"{url.username}:{url.password}" if url.userinfo else None
        secret = options.store_auth or in_url or os.environ.get(AUTH_VARIABLE, "").strip()
        headers = {"User-Agent": USER_AGENT, "Content-Type": "application/n-triples"}
        self._secrets = [secret, secret.partition(":")[2], *url.params.values(), url.query.decode()]
        if secret:
            headers["Authorization"] = _authorization(secret)
            self._secrets.append(headers["Authorization"].partition(" ")[2])
        self._retries, self._timeout = options.retries, options.timeout
        self._stopped = threading.Event()
        self._failure = "the run has ended"
        timeout = httpx.Timeout(options.timeout, connect=min(options.timeout, CONNECT_SECONDS))
        self._client = httpx.Client(headers=headers, timeout=timeout, verify=not options.insecure)

    def check(self) -> None:
        """Find out, without changing the store, whether it is there and lets us in."""
        status, answer = self._request("HEAD", "urn:html2rdf:check", b"")
        if status in _NOT_ALLOWED:
            raise self._refusal(status, answer)

    def send(self, graph_iri: str, triples: bytes, *, replace: bool) -> str | None:
        """Replace a graph, or add to it. Gives the store's answer if it rejects the triples."""
        status, answer = self._request("PUT" if replace else "POST", graph_iri, triples)
        if 200 <= status < 300:
            return None
        if status in _ABOUT_ONE_GRAPH:
            return answer
        raise self._refusal(status, answer)

    def stop(self, failure: str | None = None) -> RunError:
        """Start no further request, in any thread."""
        self._failure = failure or self._failure
        self._stopped.set()
        return RunError(self._failure)

    def close(self) -> None:
        """Call this when no request is in flight, or it waits for that one's timeout."""
        self._client.close()

    def _request(self, method: str, graph_iri: str, content: bytes) -> tuple[int, str]:
        query = filter(None, [self._url.query, f"graph={quote(graph_iri, safe='')}".encode()])
        try:
            url = self._url.copy_with(query=b"&".join(query))
        except httpx.InvalidURL:
            return 414, "its IRI is too long for a request"
        retries = 0
        while not self._stopped.is_set():
            retry_after = None
            try:
                with self._client.stream(method, url, content=content) as response:
                    status, answer = response.status_code, self._answer(response)
                if status not in PASSING_STATUSES or retries == self._retries:
                    return status, answer
                retry_after = response.headers.get("Retry-After")
            except httpx.HTTPError as error:
                if retries == self._retries:
                    raise self._unreachable(error) from None
            self._stopped.wait(pause_before_retry(retries, retry_after))
            retries += 1
        raise RunError(self._failure)

    def _answer(self, response: httpx.Response) -> str:
        body = b""
        for chunk in response.iter_bytes():
            if len(body := body + chunk) > _LONGEST_REASON:
                break
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        if response.is_redirect:
            text = re.sub(r"[^/]*@|[?#].*", "", response.headers.get("Location", ""))
        else:
            text = body.decode(errors="replace")
        text = " ".join(self._hidden(text).split())
        return f"{status.strip()}: {quoted(text, 200)}" if text else status.strip()

    def _hidden(self, text: str) -> str:
        """Mask the credentials, since a server may repeat the request in its answer."""
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text

    def _unreachable(self, error: httpx.HTTPError) -> RunError:
        if isinstance(error, httpx.ReadTimeout | httpx.WriteTimeout):
            return self.stop(f"{self.name} gave no answer in {self._timeout:g} s; see --timeout")
        return self.stop(f"{self.name} cannot be reached: {printable(self._hidden(str(error)))}")

    def _refusal(self, status: int, answer: str) -> RunError:
        if status in _NOT_ALLOWED:
            remedy = f"give credentials that may write, with --store-auth or ${AUTH_VARIABLE}"
        elif status in PASSING_STATUSES:
            remedy = "try again later, or raise --retries"
        elif 300 <= status < 400:
            remedy = "redirects are not followed, so give the final URL"
        else:
            remedy = "give the URL of its Graph Store Protocol service, such as Oxigraph's /store"
        return self.stop(f"{self.name} answered {answer}; {remedy}")


def _checked_url(text: str) -> httpx.URL:
    """Messages do not repeat the text, which may hold a password."""
    try:
        url = httpx.URL(text.strip())
        is_valid = url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise UsageError("--store must be an HTTP URL, such as http://localhost:7878/store")
    if b"@" in url.raw_path or "@" in url.fragment:
        raise UsageError("--store has an @ after its host; give a password with --store-auth")
    if "graph" in url.params or "default" in url.params:
        raise UsageError(
            "each page gets a graph of its own; give --store without ?graph or ?default"
        )
    return url


def _authorization(secret: str) -> str:
    if ":" in secret:
        return f"Basic {b64encode(secret.encode(errors='surrogateescape')).decode()}"
    token = re.fullmatch(r"(?:Bearer +)?([!-~]+)", secret.strip(), re.I)
    if not token:
        raise UsageError("the store's credentials must be USER:PASSWORD or a bearer token")
    return f"Bearer {token[1]}"
