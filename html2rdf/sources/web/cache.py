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
from html2rdf.sources.web.messages import Headers, Request, Response

FORMAT = "v1"
ROBOTS_LIFETIME = 24 * 3600
"""In seconds, as RFC 9309 has it."""
_KEPT_HEADERS = ("content-type", "location")


class Cache:
    def __init__(self, folder: str, common_headers: Headers, *, insecure: bool) -> None:
        self._folder = Path(folder, FORMAT)
        # What came over an unverified connection must not serve a run that verifies.
        self._settings = [sorted(common_headers.items()), insecure]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            raise UsageError(f"--cache {printable(folder)}: {error.strerror}") from None

    def get(self, request: Request) -> Response | None:
        """A damaged entry is a miss."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            line, _, body = self._path(request).read_bytes().partition(b"\n")
            entry = json.loads(line)
            is_stale = request.purpose == "robots" and time.time() - entry["time"] > ROBOTS_LIFETIME
            if entry["sha256"] == sha256(body).hexdigest() and not is_stale:
                status, headers = entry["status"], entry["headers"]
                return Response(request.url, status, headers, body, entry["private"], True)
        return None

    def put(self, request: Request, response: Response) -> None:
        entry = {
            "url": request.url.text,
            "time": int(time.time()),
            "status": response.status,
            "headers": {n: v for n, v in response.headers.items() if n in _KEPT_HEADERS},
            "private": response.is_private,
            "sha256": sha256(response.body).hexdigest(),
        }
        path = self._path(request)
        path.parent.mkdir(exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with open(handle, "wb") as file:
                file.writelines([json.dumps(entry).encode(), b"\n", response.body])
            os.replace(temporary, path)
        finally:
            Path(temporary).unlink(missing_ok=True)

    def _path(self, request: Request) -> Path:
        secrets = sorted(request.login.headers_for(request.url).items())
        login = _fingerprint(json.dumps(secrets), request.url.origin) if secrets else None
        key = json.dumps([request.url.key, request.purpose, login, self._settings])
        name = sha256(key.encode()).hexdigest()
        return self._folder / name[:2] / name[2:]


@lru_cache
def _fingerprint(secrets: str, origin: str) -> str:
    """A slow hash, so that the names of the files are little help in guessing a password."""
    return pbkdf2_hmac("sha256", secrets.encode(), origin.encode(), 100_000).hex()
