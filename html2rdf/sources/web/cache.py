"""Stores HTTP responses on disk, for the `--cache` option.

Each response is one file: a line of JSON, and then the body. A file is written atomically.
"""

import json
import os
import tempfile
import time
from contextlib import suppress
from functools import lru_cache
from hashlib import pbkdf2_hmac, sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location, Options
from html2rdf.redaction import may_be_secret
from html2rdf.report import RunError
from html2rdf.sources.web.messages import TEMPORARY_REDIRECTS, Headers, Request, Response
from html2rdf.sources.web.urls import parse_input_url
from html2rdf.sources.web.validators import validators_in

_FORMAT_FOLDER = "v1"
"""The subfolder that holds the cache's files. Its name is the version of their format."""
_ROBOTS_LIFETIME = 24 * 3600
"""By default, a cached robots.txt is used for this many seconds, as RFC 9309 recommends."""
_STORED_HEADERS = ("content-type", "location", "refresh")
_LOGIN_HASH_ROUNDS = 100_000


class CacheEntry(NamedTuple):
    """A response from the cache, with the facts that decide whether the server must be asked."""

    response: Response
    is_fresh: bool
    """Whether the response may be used without asking the server."""
    times_trusted: int
    """How many times the server has answered "not modified" since the response was downloaded."""


class Cache:
    """A folder of stored HTTP responses. Requests with different credentials never share one."""

    def __init__(self, folder: Location, options: Options, public_headers: Headers) -> None:
        self._folder = Path(folder, _FORMAT_FOLDER)
        self._max_age = options.max_age
        # These are part of every key. A response that came over an unverified connection must not
        # serve a run that verifies certificates.
        self._settings = [sorted(public_headers.items()), options.insecure]
        self._sitemap_secrets = [
            unquote_to_bytes(parameter)
            for url in options.sitemap
            for parameter in parse_input_url(url).url.parameters
            if may_be_secret(parameter)
        ]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            raise UsageError(f"--cache {printable(str(folder))}: {error.strerror}") from None

    def get(self, request: Request) -> CacheEntry | None:
        """Return the entry for a request, or None on a miss. A damaged file counts as missing."""
        lifetime = self._max_age
        if lifetime is None:
            lifetime = _ROBOTS_LIFETIME if request.purpose == "robots" else 0
        with suppress(OSError, ValueError, LookupError, TypeError):
            line, _, body = self._path(request).read_bytes().partition(b"\n")
            entry = json.loads(line)
            status, headers = entry["status"], dict(entry["headers"])
            # A cache that the first release wrote may hold temporary redirects.
            if entry["sha256"] == sha256(body).hexdigest() and status not in TEMPORARY_REDIRECTS:
                response = Response(
                    request.url, status, headers, body, is_private=entry["private"], is_cached=True
                )
                is_fresh = lifetime > abs(time.time() - entry["time"])
                return CacheEntry(response, is_fresh, int(entry.get("times_trusted", 0)))
        return None

    def put(self, request: Request, response: Response, times_trusted: int = 0) -> None:
        """Store a response, unless it is a temporary redirect, says `no-store` or holds a secret.

        The request's URL is not stored, since it may hold a token.
        """
        if response.status in TEMPORARY_REDIRECTS:
            return
        headers = response.headers
        if "no-store" in headers.get("cache-control", "").lower() or self._repeats_secret(
            request, response
        ):
            self.remove(request)
            return
        stored_headers = {name: headers[name] for name in _STORED_HEADERS if name in headers}
        entry = {
            "time": int(time.time()),
            "times_trusted": times_trusted,
            "status": response.status,
            "headers": stored_headers | validators_in(headers),
            "private": response.is_private,
            "sha256": sha256(response.body).hexdigest(),
        }
        try:
            pieces = [json.dumps(entry).encode(), b"\n", response.body]
            _write_atomically(self._path(request), pieces)
        except OSError as error:
            folder = printable(str(self._folder.parent))
            raise RunError(f"--cache {folder} cannot be written: {error.strerror}") from None

    def remove(self, request: Request) -> None:
        """Delete the cached response to a request, if there is one."""
        with suppress(OSError):
            self._path(request).unlink()

    def _repeats_secret(self, request: Request, response: Response) -> bool:
        """Return whether a sitemap, or a redirect to one, repeats a token that `--sitemap` has."""
        if request.purpose != "sitemap" or not self._sitemap_secrets:
            return False
        content = unquote_to_bytes(response.location or response.body)
        return any(secret in content for secret in self._sitemap_secrets)

    def _path(self, request: Request) -> Path:
        """Return the cache file for a request. Its name is a hash of URL, login and settings."""
        secrets = sorted(request.login.headers_for(request.url).items())
        secrets += [("?", parameter) for parameter in request.url.credentials]
        login = _hash_login(json.dumps(secrets), request.url.origin) if secrets else None
        key = json.dumps([request.url.key, request.purpose, login, self._settings])
        name = sha256(key.encode()).hexdigest()
        return self._folder / name[:2] / name[2:]


def _write_atomically(path: Path, pieces: list[bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    try:
        with open(handle, "wb") as file:
            file.writelines(pieces)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


@lru_cache
def _hash_login(secrets: str, origin: str) -> str:
    """Hash secret headers slowly, so that a password is hard to guess from a cache file's name."""
    return pbkdf2_hmac("sha256", secrets.encode(), origin.encode(), _LOGIN_HASH_ROUNDS).hex()
