"""The studio's HTTP server. It answers only this machine, its own origin and its secret address."""

import json
import os
import secrets
import shutil
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from pathlib import Path
from typing import Any

from html2rdf.errors import Html2RdfError, UsageError
from html2rdf.studio.pipeline_file import SaveConflict
from html2rdf.studio.request import CallArguments
from html2rdf.studio.worker import CallSuperseded
from html2rdf.studio.workspace import Workspace

LARGEST_REQUEST = 10_000_000
"""The largest request body that the studio accepts, in bytes. A draft has two texts of 5 MB."""
_LONGEST_LENGTH = 11
"""The most digits of a `Content-Length` header that are converted to a number."""

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_COMMON_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'"
_STUDIO_POLICY = (
    f"{_COMMON_POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; "
    "img-src data:; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_PAGE_POLICY = (
    f"{_COMMON_POLICY}; style-src 'unsafe-inline' {{assets}}; img-src data: {{assets}}; "
    "font-src data: {assets}; frame-ancestors 'self'; sandbox allow-same-origin"
)
_ASSET_POLICY = f"{_COMMON_POLICY}; style-src 'unsafe-inline'; img-src data:; sandbox"
_ASSET_PATH = "/asset/"
_ASSET_CACHING = "private, max-age=300"


class Studio(socketserver.ThreadingTCPServer):
    """The studio's HTTP server. It listens on 127.0.0.1, and answers only under a secret URL."""

    daemon_threads = True
    request_queue_size = 64
    # On Windows, this would let another program take the port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise UsageError(f"cannot listen on port {port}: {error}; choose another") from None
        self.workspace = workspace
        self.token = secrets.token_urlsafe(24)
        port = self.server_address[1]
        self.hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self.url = f"http://127.0.0.1:{port}/{self.token}/"
        # A browser opens only six connections to one host. Under a second name, a site's slow
        # images cannot hold up the runs. These addresses lack the token, as page styles see them.
        workspace.assets.address = f"http://localhost:{port}{_ASSET_PATH}"
        static_files = (files(__package__) / "static").iterdir()
        self.static_files = {file.name: file.read_bytes() for file in static_files}

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Print a failed request's traceback, unless the browser only closed the connection."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    """Answers one HTTP request: GET with a static file, and POST with the result of a call."""

    server: Studio
    timeout = 60
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path.startswith(_ASSET_PATH):
            self._send_asset(self.path.removeprefix(_ASSET_PATH))
            return
        if (name := self._authorized_path()) is None:
            return
        name, workspace = name or "index.html", self.server.workspace
        if download := workspace.dataset.downloads.get(name):
            self._send_download(download)
        elif name in self.server.static_files:
            page_policy = _PAGE_POLICY.format(assets=workspace.assets.address)
            policy = page_policy if name == "frame.html" else _STUDIO_POLICY
            media_type = _MEDIA_TYPES[name.split(".")[-1]]
            self._send(HTTPStatus.OK, self.server.static_files[name], media_type, policy)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such file.")

    def do_POST(self) -> None:
        if (call := self._authorized_path()) is None:
            return
        length = self.headers.get("Content-Length", "")
        is_number = length.isdecimal() and len(length) <= _LONGEST_LENGTH
        if not is_number or int(length) > LARGEST_REQUEST:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The pipeline is over 5 MB.")
            return
        try:
            answer = self.server.workspace.calls[call](
                CallArguments(json.loads(self.rfile.read(int(length))))
            )
        except CallSuperseded:
            self._refuse(HTTPStatus.GONE, "A newer call has taken its place.")
        except SaveConflict:
            self._refuse(HTTPStatus.CONFLICT, "The file has changed on disk, so it was not saved.")
        except (Html2RdfError, OSError) as error:
            self._refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
        except (ValueError, LookupError, RecursionError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"The request cannot be answered: {error}")
        else:
            self._send(HTTPStatus.OK, json.dumps(answer, separators=(",", ":")).encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, because every URL holds the secret token."""

    def _authorized_path(self) -> str | None:
        """Return the URL's path after the secret token, or refuse the request and return None.

        A request is refused if its host, origin or token is wrong.
        """
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        token, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        if host not in self.server.hosts or origin not in (None, f"http://{host}"):
            self._refuse(HTTPStatus.FORBIDDEN, "The studio answers only its own page.")
        elif not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that the studio printed.")
        else:
            return rest
        return None

    def _send_asset(self, asset_id: str) -> None:
        """Answer with a style sheet, image or font of a page. Its id is as secret as the token."""
        hosts, origin = self.server.hosts, self.headers.get("Origin")
        is_own_origin = origin is None or origin in (f"http://{host}" for host in hosts)
        if self.headers.get("Host") not in hosts or not is_own_origin:
            self._refuse(HTTPStatus.FORBIDDEN, "The studio answers only its own page.")
            return
        headers = {
            "Content-Security-Policy": _ASSET_POLICY,
            "Cross-Origin-Resource-Policy": "cross-origin",
            "Vary": "Origin",
        }
        if origin:
            headers["Access-Control-Allow-Origin"] = origin
        if asset := self.server.workspace.assets.read(asset_id):
            headers["Cache-Control"] = _ASSET_CACHING
            self._send_headers(HTTPStatus.OK, asset.media_type, len(asset.body), headers)
            self.wfile.write(asset.body)
        else:
            self._send_headers(HTTPStatus.NOT_FOUND, "text/plain", 0, headers)

    def _send_download(self, path: Path) -> None:
        with path.open("rb") as file:
            size, headers = os.fstat(file.fileno()).st_size, {"Content-Disposition": "attachment"}
            self._send_headers(HTTPStatus.OK, "application/octet-stream", size, headers)
            shutil.copyfileobj(file, self.wfile)

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, message.encode("utf-8", "replace"), "text/plain")

    def _send(
        self,
        status: HTTPStatus,
        body: bytes,
        media_type: str = "application/json",
        policy: str = _STUDIO_POLICY,
    ) -> None:
        self._send_headers(status, media_type, len(body), {"Content-Security-Policy": policy})
        self.wfile.write(body)

    def _send_headers(
        self, status: HTTPStatus, media_type: str, length: int, headers: dict[str, str]
    ) -> None:
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{media_type}; charset=utf-8",
            "Content-Length": str(length),
            "Content-Security-Policy": _STUDIO_POLICY,
            "Cache-Control": "no-store",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "X-DNS-Prefetch-Control": "off",
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
