"""Stores on loopback: a real Oxigraph, a real Virtuoso, and one whose answers a test scripts."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pyoxigraph
import pytest

from html2rdf import Page
from html2rdf.runner.sinks.store_connection import AUTH_VARIABLE

VIRTUOSO_SETTINGS = """[Parameters]
ServerPort = {}
DisableUnixSocket = 1
NumberOfBuffers = 2000
[HTTPServer]
ServerPort = {}
ServerThreads = 10
"""


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


@contextmanager
def serving(name, arguments, address, folder, remedy):
    folders = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])
    if not (program := shutil.which(name, path=folders)):
        pytest.skip(f"needs {name}: {remedy}")
    with subprocess.Popen([program, *arguments], cwd=folder) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(f"http://{address}/", verify=False)
                    break
                time.sleep(0.1)
            assert server.poll() is None
            yield
        finally:
            server.kill()


@pytest.fixture(scope="module")
def oxigraph():
    address = free_address()
    with serving("oxigraph", ["serve", "--bind", address], address, None, 'pip install ".[test]"'):
        yield f"http://{address}"


@pytest.fixture
def store(oxigraph):
    """The Graph Store address of an empty Oxigraph."""
    httpx.post(f"{oxigraph}/update", data={"update": "DROP ALL"}).raise_for_status()
    return f"{oxigraph}/store"


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    """The Graph Store address of a new Virtuoso, with the password that it starts with."""
    folder, address = tmp_path_factory.mktemp("virtuoso"), free_address()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(free_address(), address))
    remedy = "apt-get install virtuoso-opensource-7-bin"
    with serving("virtuoso-t", ["+foreground"], address, folder, remedy):
        yield f"http://dba:dba@{address}/sparql-graph-crud-auth"


def quads_in(store):
    dump = httpx.get(store, headers={"Accept": "application/n-quads"}).content
    return set(pyoxigraph.parse(dump, pyoxigraph.RdfFormat.N_QUADS))


def values_in(store):
    return {(quad.graph_name.value, quad.object.value) for quad in quads_in(store)}


class Ask(BaseHTTPRequestHandler):
    """One request to the scripted store."""

    def do_GET(self):
        self.method, self.graphs = self.command, self.server.graphs
        self.graph = parse_qs(urlsplit(self.path).query).get("graph", [""])[0]
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.authorization = self.headers.get("Authorization", "")
        self.server.requests.append(self)
        self.number = len(self.server.requests)
        with suppress(ConnectionError):
            reply = self.server.answer(self) or self.as_a_store()
            status, headers, body = reply if isinstance(reply, tuple) else (reply, {}, "")
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    do_PUT = do_POST = do_DELETE = do_GET

    def writes(self, graph_ending=""):
        return self.method != "GET" and self.graph.endswith(graph_ending)

    def as_a_store(self):
        held = self.graphs.get(self.graph)
        if self.method in ("PUT", "POST"):
            self.graphs[self.graph] = (held or b"") * (self.method == "POST") + self.body
            return 201 if held is None else 204
        if held is None:
            return 404
        if self.method == "GET":
            return 200, {"Content-Type": "application/n-triples"}, held.decode()
        del self.graphs[self.graph]
        return 204

    def version_string(self):
        return self.server.product

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted(monkeypatch):
    """Starts a store in memory, and gives its address and the list of its requests.

    `answer(ask)` may answer in its place: with a status, or a status, headers and a body.
    """
    servers = []
    monkeypatch.setattr("html2rdf.sources.web.retrying.FIRST_PAUSE", 0.001)
    monkeypatch.delenv(AUTH_VARIABLE, raising=False)

    def serve(answer=lambda ask: None, product="Scripted/1"):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Ask))
        server.answer, server.requests, server.graphs = answer, [], {}
        server.product = product
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/store", server.requests

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def pages(count=3, markup="<h1>Oats {}</h1>"):
    return [Page(markup.format(n), f"https://mill.example/{n}") for n in range(count)]


@pytest.fixture(params=["store", "virtuoso"])
def real(request):
    """The address of each real store."""
    return request.getfixturevalue(request.param)
