"""Checking the URL of an RDF store, and signing in to the store.

Error messages never repeat the credentials or the whole URL, since these may hold secrets.
"""

import re
from base64 import b64encode
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from html2rdf.errors import UsageError, needs_extra
from html2rdf.sources.web.urls import Url, web_url

with needs_extra("web", "--store"):
    import aiohttp

_STATEMENTS = re.compile(r"/statements/*$", re.I)


class UnknownDigest(aiohttp.ClientError):
    """The error for a store that asks for a kind of Digest authentication that we cannot give."""


def parse_store_url(text: str) -> tuple[Url, str]:
    """Parse the value of `--store` into a URL and its `USER:PASSWORD`, which may be empty.

    Raise `UsageError` if the URL is invalid or unsafe.
    """
    try:
        parts = urlsplit(text.strip())
        url = web_url(text.strip()) if parts.netloc else None
    except ValueError:
        url = None
    if not url:
        raise UsageError("--store must be an HTTP URL, such as http://localhost:7878/store")
    if "@" in parts.path + parts.query + parts.fragment:
        raise UsageError("--store has an @ after its host; give a password with --store-auth")
    if parse_qs(parts.query, keep_blank_values=True).keys() & {"graph", "graph-uri", "default"}:
        raise UsageError(
            "each page gets a graph of its own; give --store without ?graph or ?default"
        )
    if _STATEMENTS.search(path := unquote(parts.path)):
        raise UsageError(
            "at /statements, RDF4J and GraphDB replace the whole repository with each page; "
            f"give --store {url.origin}{_STATEMENTS.sub('/rdf-graphs/service', path)}"
        )
    if not (parts.username or parts.password):
        return url, ""
    return url, unquote(f"{parts.username}:{parts.password or ''}", errors="surrogateescape")


class StoreLogin:
    """Adds credentials to requests to a store: a bearer token, or a password by Basic or Digest."""

    def __init__(self, secret: str) -> None:
        user, colon, password = secret.partition(":")
        self._account = user, password
        self._header = _authorization(secret) if secret else ""
        self.secrets = [secret, password, self._header.partition(" ")[2]]
        """The forms of the credentials that must be masked in messages."""
        self._has_password = self._must_probe = bool(colon)
        self._uses_digest = False
        # A server may insist on rising nonce counts, so no two running requests share a nonce.
        self._idle_digests: list[aiohttp.DigestAuthMiddleware] = []

    async def __call__(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Send a request with the credentials, as an aiohttp middleware."""
        if self._must_probe:
            # Basic would show the password to a server that wants Digest, so first send the
            # request with no credentials, and see which scheme the server asks for.
            response = await send(request)
            self._must_probe, self._uses_digest = False, bool(_digest_challenge(response))
            if response.ok and request.method != "GET":
                return response
            response.release()
        if not self._uses_digest:
            if self._header:
                request.headers["Authorization"] = self._header
            response = await send(request)
            if not (self._has_password and _digest_challenge(response)):
                return response
            # Anyone may read this store, and only a write brings the challenge.
            response.release()
            del request.headers["Authorization"]
            self._uses_digest = True
        return await self._send_with_digest(request, send)

    async def _send_with_digest(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        responses: list[aiohttp.ClientResponse] = []

        async def send_for_digest(request: aiohttp.ClientRequest) -> Any:
            """Show aiohttp only the Digest challenge, since it reads only the first of several."""
            if responses:
                responses.pop().release()
            responses.append(response := await send(request))
            headers = {"www-authenticate": _digest_challenge(response)}
            return SimpleNamespace(status=response.status, url=response.url, headers=headers)

        idle = self._idle_digests
        try:
            digest = idle.pop() if idle else aiohttp.DigestAuthMiddleware(*self._account)
            await digest(request, send_for_digest)
        except (aiohttp.ClientError, UnicodeError) as error:
            # The middleware's own errors are of the base class, and the network's are not.
            if type(error) is aiohttp.ClientError or isinstance(error, UnicodeError):
                raise UnknownDigest from None
            raise
        idle.append(digest)
        return responses.pop()


def _digest_challenge(response: aiohttp.ClientResponse) -> str:
    """Return the Digest challenge of a 401 response, or "" if it has none."""
    challenges = response.headers.getall("WWW-Authenticate", []) if response.status == 401 else []
    return next((text for text in challenges if text.lower().startswith("digest ")), "")


def _authorization(secret: str) -> str:
    """Return the `Authorization` header for a secret: Basic for `USER:PASSWORD`, else Bearer."""
    if ":" in secret:
        return f"Basic {b64encode(secret.encode(errors='surrogateescape')).decode()}"
    token = re.fullmatch(r"(?:Bearer +)?([!-~]+)", secret.strip(), re.I)
    if not token:
        raise UsageError("the store's credentials must be USER:PASSWORD or a bearer token")
    return f"Bearer {token[1]}"
