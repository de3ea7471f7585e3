import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from html2rdf.sources.web import addresses, retrying


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append((self.path, self.headers))
        site.lines.append(self.requestline)
        answer = site.pages.get(self.path, (404, {}, "<h1>Missing</h1>"))
        with suppress(OSError):
            answer = answer(self) if callable(answer) else answer
            if answer is None:
                self.close_connection = True
            else:
                self.reply(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    do_POST = do_CONNECT = do_GET

    def reply(self, status, headers, body=b""):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/html", "Content-Length": len(body)} | headers
        ).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps a path to markup, to (status, headers, body), or to a function giving either."""

    request_queue_size = 128

    def __init__(self, pages, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests, self.lines = pages, [], []
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    @property
    def hits(self):
        return Counter(path for path, _ in self.requests)

    def handle_error(self, request, client_address):
        pass


@pytest.fixture
def serve():
    sites = []

    def start(pages, tls=None):
        sites.append(site := Site(pages, tls))
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        return site

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture(autouse=True)
def _direct_and_quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.001)


@pytest.fixture
def public_site(serve, monkeypatch):
    """A loopback server that passes for a public one, by a name that others do not go by."""

    def start(pages):
        site = serve(pages)
        site.url = f"http://localhost:{site.server_port}"

        async def look_up(hosts, host):
            return [host != "localhost"]

        def is_private_peer(address):
            return address[1] != site.server_port

        monkeypatch.setattr(addresses.HostChecker, "_look_up", look_up)
        monkeypatch.setattr(addresses, "_is_private_peer", is_private_peer)
        return site

    return start


@pytest.fixture
def waits(monkeypatch):
    """The least gap that each request was held to, and the pauses that servers asked for."""
    from html2rdf.sources.web.transport import _CONNECTION_GAP, RateLimiter

    seen = {"gaps": [], "pauses": []}

    async def wait(limiter, gap):
        if gap != _CONNECTION_GAP:
            seen["gaps"].append(gap)

    monkeypatch.setattr(RateLimiter, "wait", wait)
    monkeypatch.setattr(
        RateLimiter, "pause", lambda limiter, seconds: seen["pauses"].append(seconds)
    )
    return seen
