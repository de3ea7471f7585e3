"""What the studio loads for a page, and what it refuses. The studio is started as a command."""

import json
import re
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

fetch = build_opener(ProxyHandler({})).open


@pytest.fixture
def stack(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:
        yield stack


def serve(stack, files):
    """Serve `(media type, text)` by path. Give the URL, and the login of each request by path."""
    logins = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            logins[self.path] = self.headers["Authorization"]
            media_type, text = files.get(self.path, ("", ""))
            self.send_response(302 if media_type == "redirect" else 200 if media_type else 404)
            self.send_header("Location", text.encode("ascii", "ignore").decode())
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    stack.callback(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}", logins


def asset_addresses(stack, folder, *arguments):
    """Start a studio, and give the addresses that the drawing of its first page links to."""
    command = [sys.executable, "-m", "html2rdf", "studio", "p.yaml", *arguments, "--no-open"]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    stack.enter_context(process)
    stack.callback(process.terminate)
    drawing = fetch(process.stdout.readline().strip() + "page", json.dumps({"page": 0}).encode())
    return addresses_in(drawing.read().decode())


def addresses_in(text):
    return re.findall(r"http://localhost:\d+/asset/\w+", text)


def read(address, **headers):
    """Give the text at an address, or the status with which it was refused."""
    try:
        return fetch(Request(address, headers=headers)).read().decode()
    except HTTPError as error:
        with error:
            return error.code


def test_a_fetched_page_gets_its_files_through_the_guards_of_a_crawl(stack, tmp_path):
    other, other_logins = serve(stack, {"/a.png": ("image/png", "far"), "/b": ("image/png", "")})
    private_host = other.replace("127.0.0.1", "localhost")
    markup = f"""<link rel=stylesheet href=old.css><img src={other}/a.png><img src=/page.html>
        <img src={private_host}/b><img src=/large.png><img src=file:///a.png><script src=a.js>"""
    files = {
        "/": ("text/html", markup.replace("\n", "")),
        "/old.css": ("redirect", "/css/new.css"),
        "/css/new.css": ("text/css", "p { background: url(dot.png) }"),
        "/css/dot.png": ("image/png", "dot"),
        "/page.html": ("text/html", "<p>"),
        "/large.png": ("image/png", "x" * 20_000),
    }
    site, logins = serve(stack, files)
    flags = ["--header", "Authorization: key", "--size-limit", "0.01"]
    sheet, far, page, private, large = asset_addresses(stack, tmp_path, site, *flags)
    [dot] = addresses_in(read(sheet))
    assert [read(address) for address in (dot, far, private, large)] == ["dot", "far", 404, 404]
    assert fetch(page).headers.get_content_type() == "application/octet-stream"
    assert (logins["/css/dot.png"], other_logins) == ("key", {"/a.png": None})
    assert "/a.js" not in logins
    assert read(dot, Origin="http://s.example") == read(dot, Host="s.example") == 403
    assert read(dot + "0") == 404


def test_a_saved_page_reaches_no_network_and_no_file_outside_its_folder(stack, tmp_path):
    site, logins = serve(stack, {"/a.css": ("text/css", "p {}")})
    folder = tmp_path / "saved"
    folder.mkdir()
    for name in ("saved/own.css", "saved/notes.txt", "saved/.hidden.css", "outside.css"):
        (tmp_path / name).write_text(name)
    (folder / "link.css").symlink_to(tmp_path / "outside.css")
    links = ["own.css", "notes.txt", ".hidden.css", "link.css", "../outside.css"]
    links += ["..%2Foutside.css", (tmp_path / "outside.css").as_uri(), f"{site}/a.css"]
    (folder / "a.html").write_text("".join(f"<link rel=stylesheet href={to}>" for to in links))
    for flags in ([], ["--base", f"{site}/"]):
        own, *others = map(read, asset_addresses(stack, tmp_path, "saved/a.html", *flags))
        assert (own, set(others)) == ("saved/own.css", {404})
    assert not logins
