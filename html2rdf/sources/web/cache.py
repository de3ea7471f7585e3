"""Responses on disk. A file is a line of JSON and then the body, and is whole or absent."""

import json
import os
import tempfile
import time
from contextlib import suppress
from functools import lru_cache
from hashlib import pbkdf2_hmac, sha256
from pathlib import Path

from html2rdf.errors import UsageError, printable
from html2rdf.report import RunError
from html2rdf.sources.web.messages import TEMPORARY, Headers, Request, Response
from html2rdf.sources.web.validators import validators_in

FORMAT = "v1"
ROBOTS_LIFETIME = 24 * 3600
"""In seconds, as RFC 9309 has it."""
_KEPT_HEADERS = ("content-type", "location", "refresh")


class Cache:
    def __init__(
        self, folder: str, common_headers: Headers, max_age: float | None, *, insecure: bool
    ) -> None:
        self._folder, self._max_age = Path(folder, FORMAT), max_age
        # What came over an unverified connection must not serve a run that verifies.
        self._settings = [sorted(common_headers.items()), insecure]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            raise UsageError(f"--cache {printable(folder)}: {error.strerror}") from None

    def get(self, request: Request) -> tuple[Response, bool] | None:
        """The response, and whether it may be used without asking. A damaged entry is a miss."""
        lifetime = self._max_age or 0
        if request.purpose == "robots":
            lifetime = ROBOTS_LIFETIME if self._max_age is None else self._max_age
        with suppress(OSError, ValueError, LookupError, TypeError):
            line, _, body = self._path(request).read_bytes().partition(b"\n")
            entry = json.loads(line)
            status, headers = entry["status"], dict(entry["headers"])
            # The first release kept temporary redirects.
            if entry["sha256"] == sha256(body).hexdigest() and status not in TEMPORARY:
                response = Response(request.url, status, headers, body, entry["private"], True)
                return response, lifetime > abs(time.time() - entry["time"])
        return None

    def put(self, request: Request, response: Response) -> None:
        if response.status in TEMPORARY:
            return
        if "no-store" in response.headers.get("cache-control", "").lower():
            self.drop(request)
            return
        kept = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
        entry = {
            "url": request.url.text,
            "time": int(time.time()),
            "status": response.status,
            "headers": kept | validators_in(response.headers),
            "private": response.is_private,
            "sha256": sha256(response.body).hexdigest(),
        }
        try:
            _write(self._path(request), [json.dumps(entry).encode(), b"\n", response.body])
        except OSError as error:
            folder = printable(str(self._folder.parent))
            raise RunError(f"--cache {folder} cannot be written: {error.strerror}") from None

    def drop(self, request: Request) -> None:
        with suppress(OSError):
            self._path(request).unlink()

    def _path(self, request: Request) -> Path:
        secrets = sorted(request.login.headers_for(request.url).items())
        login = _fingerprint(json.dumps(secrets), request.url.origin) if secrets else None
        key = json.dumps([request.url.key, request.purpose, login, self._settings])
        name = sha256(key.encode()).hexdigest()
        return self._folder / name[:2] / name[2:]


def _write(path: Path, pieces: list[bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    try:
        with open(handle, "wb") as file:
            file.writelines(pieces)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


@lru_cache
def _fingerprint(secrets: str, origin: str) -> str:
    """A slow hash, so that the names of the files are little help in guessing a password."""
    return pbkdf2_hmac("sha256", secrets.encode(), origin.encode(), 100_000).hex()
