"""Checking the URL of an RDF store, and signing in to the store.

Error messages never repeat the credentials or the whole URL, since these may hold secrets.
"""

import re
from base64 import b64encode
from weakref import WeakKeyDictionary

from html2rdf.errors import UsageError, needs_extra

with needs_extra("web", "--store"):
    import httpx

_MAX_PORT = 65535
_STATEMENTS = re.compile(r"/statements/*$", re.I)


def parse_store_url(text: str) -> httpx.URL:
    """Parse the value of `--store`. Raise `UsageError` if the URL is invalid or unsafe."""
    try:
        url = httpx.URL(text.strip())
        is_valid = url.scheme in ("http", "https") and url.host and (url.port or 0) <= _MAX_PORT
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise UsageError("--store must be an HTTP URL, such as http://localhost:7878/store")
    if b"@" in url.raw_path or "@" in url.fragment:
        raise UsageError("--store has an @ after its host; give a password with --store-auth")
    if any(name in url.params for name in ("graph", "graph-uri", "default")):
        raise UsageError(
            "each page gets a graph of its own; give --store without ?graph or ?default"
        )
    if _STATEMENTS.search(url.path):
        path = _STATEMENTS.sub("/rdf-graphs/service", url.path)
        service_url = url.copy_with(userinfo=b"", path=path, query=None, fragment=None)
        raise UsageError(
            "at /statements, RDF4J and GraphDB replace the whole repository with each page; "
            f"give --store {service_url}"
        )
    return url


class StoreLogin:
    """Adds credentials to requests to a store: a bearer token, or a password by Basic or Digest."""

    def __init__(self, secret: str) -> None:
        user, colon, password = secret.encode(errors="surrogateescape").partition(b":")
        self._account = user, password
        self._header = _authorization(secret) if secret else ""
        self.secrets = [secret, secret.partition(":")[2], self._header.partition(" ")[2]]
        """The forms of the credentials that must be masked in messages."""
        self._has_password = self._must_probe = bool(colon)
        self._uses_digest = False
        # A server may insist on rising nonce counts, so each client has its own Digest state.
        self._digests: WeakKeyDictionary[httpx.Client, httpx.DigestAuth] = WeakKeyDictionary()

    def send(self, client: httpx.Client, request: httpx.Request) -> httpx.Response:
        """Send a request with the credentials, and return the response with its body unread.

        Only one thread at a time may use each `client`.
        """
        if self._must_probe:
            # Basic would show the password to a server that wants Digest, so first send the
            # request with no credentials, and see which scheme the server asks for.
            response = client.send(request, stream=True)
            self._must_probe, self._uses_digest = False, _asks_for_digest(response)
            if response.is_success and request.method != "GET":
                return response
            response.close()
        if not self._uses_digest:
            if self._header:
                request.headers["Authorization"] = self._header
            response = client.send(request, stream=True)
            if not (self._has_password and _asks_for_digest(response)):
                return response
            # Anyone may read this store, and only a write brings the challenge.
            response.close()
            del request.headers["Authorization"]
            self._uses_digest = True
        if client not in self._digests:
            self._digests[client] = httpx.DigestAuth(*self._account)
        try:
            return client.send(request, auth=self._digests[client], stream=True)
        except (KeyError, ValueError, NotImplementedError):
            raise httpx.ProtocolError("it asks for an unknown kind of Digest") from None


def _asks_for_digest(response: httpx.Response) -> bool:
    """Return True if a response is a 401 that asks for Digest authentication."""
    challenges = response.headers.get_list("WWW-Authenticate")
    return response.status_code == 401 and any(
        challenge.lower().startswith("digest ") for challenge in challenges
    )


def _authorization(secret: str) -> str:
    """Return the `Authorization` header for a secret: Basic for `USER:PASSWORD`, else Bearer."""
    if ":" in secret:
        return f"Basic {b64encode(secret.encode(errors='surrogateescape')).decode()}"
    token = re.fullmatch(r"(?:Bearer +)?([!-~]+)", secret.strip(), re.I)
    if not token:
        raise UsageError("the store's credentials must be USER:PASSWORD or a bearer token")
    return f"Bearer {token[1]}"
