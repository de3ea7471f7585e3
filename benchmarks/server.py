"""The servers at the two ends of a run, on loopback: a web site and a triple store."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import ProxyHandler, Request, build_opener
from zlib import crc32

MEDIA_TYPES = {".html": "text/html; charset=utf-8", ".json": "application/json"}
OXIGRAPH = shutil.which(
    "oxigraph", path=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
)


class SiteHandler(BaseHTTPRequestHandler):
    """Serves the files of a folder with ETags. `/api?page=3` is the file `3.json`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self):
        _, is_paged, number = self.path.partition("?page=")
        path = self.server.folder / os.path.basename(f"{number}.json" if is_paged else self.path)
        body = path.read_bytes() if path.is_file() else b""
        etag = f'"{crc32(body)}"'
        if self.headers["If-None-Match"] == etag:
            self.send_response_only(304)
            body = b""
        else:
            self.send_response_only(200 if body else 404)
            self.send_header("Content-Type", MEDIA_TYPES.get(path.suffix, "text/plain"))
            self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", etag)
        self.end_headers()
        self.wfile.write(body)


class Site(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(folder):
    """Serve a folder, and give its URL."""
    with Site(("127.0.0.1", 0), SiteHandler) as server:
        server.folder = folder
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def empty_store(dump):
    """Give the address of a new Oxigraph in memory. Afterwards, write its quads to `dump`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    address = f"http://{host}:{port}/store"
    command = [OXIGRAPH, "serve", "--bind", f"{host}:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as store:
        try:
            while store.poll() is None:
                with suppress(ConnectionError), socket.create_connection((host, port)):
                    break
                time.sleep(0.02)
            yield address
            request = Request(address, headers={"Accept": "application/n-quads"})
            with build_opener(ProxyHandler({})).open(request) as quads:
                dump.write_bytes(quads.read())
        finally:
            store.kill()
