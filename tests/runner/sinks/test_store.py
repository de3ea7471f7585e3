"""Against a real Oxigraph server. A scripted one plays the refusals that it never makes."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pyoxigraph
import pytest

import html2rdf
from html2rdf import Page, RunError, UsageError
from html2rdf.runner.sinks import store_client

RULES = {"schema:name": "h1", "schema:price": {"select": "b", "as": "decimal"}}
PIPELINE = html2rdf.load({"properties": RULES})
A, B = "https://mill.example/größe?a=1&b=%20+c", "https://mill.example/b#top"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module")
def oxigraph():
    folders = os.pathsep.join([os.environ.get("PATH", ""), os.path.dirname(sys.executable)])
    if not (program := shutil.which("oxigraph", path=folders)):
        pytest.skip("needs the Oxigraph server: pip install oxigraph")
    address = f"127.0.0.1:{free_port()}"
    with subprocess.Popen([program, "serve", "--bind", address]) as server:
        try:
            httpx.Client(transport=httpx.HTTPTransport(retries=6)).get(f"http://{address}/")
            yield f"http://{address}"
        finally:
            server.kill()


@pytest.fixture
def store(oxigraph):
    httpx.post(f"{oxigraph}/update", data={"update": "DROP ALL"}).raise_for_status()
    return f"{oxigraph}/store"


def quads_in(store):
    dump = httpx.get(store, headers={"Accept": "application/n-quads"}).content
    return set(pyoxigraph.parse(dump, pyoxigraph.RdfFormat.N_QUADS))


def values_in(store):
    return {(quad.graph_name.value, quad.object.value) for quad in quads_in(store)}


@pytest.fixture
def scripted(monkeypatch):
    """Serves `answer(graph, count)`, which gives a status, or a status, headers and a body."""
    servers = []
    monkeypatch.setattr("html2rdf.sources.web.retrying.FIRST_PAUSE", 0.001)
    monkeypatch.delenv(store_client.AUTH_VARIABLE, raising=False)

    def serve(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_PUT(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                requests.append(self)
                reply = answer(parse_qs(urlsplit(self.path).query)["graph"][0], len(requests))
                status, headers, body = reply if isinstance(reply, tuple) else (reply, {}, "")
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            do_HEAD = do_PUT

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/store", requests

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def pages(count):
    return [Page("<h1>Oats</h1>", f"https://mill.example/{number}") for number in range(count)]


@pytest.mark.parametrize("name", ["out.ttl", "out.jsonld", "out.trix"])
def test_the_store_and_the_file_get_what_each_would_alone(cli, tmp_path, store, name):
    (tmp_path / "pages").mkdir()
    for number in range(12):
        markup = f'<h1>"Oats" {number}</h1>' * (number != 3) + " " * 200_000
        (tmp_path / f"pages/{number}.html").write_text(markup)
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", "pages", "--store", store, "-o", name, "--workers", 2)
    assert done.returncode == 0
    for alone in (f"alone-{name}", "alone.nq"):
        html2rdf.load(tmp_path / "p.yaml").run(tmp_path / "pages", tmp_path / alone)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"alone-{name}").read_bytes()
    assert quads_in(store) == set(pyoxigraph.parse(path=tmp_path / "alone.nq"))
    assert len(quads_in(store)) == 11


def test_with_only_a_store_nothing_is_printed(cli, tmp_path, store):
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", "-", "--base", A, "--store", store, stdin=b"<h1>Oats</h1>")
    assert (done.returncode, done.stdout, values_in(store)) == (0, "", {(A, "Oats")})


def test_a_rerun_replaces_and_a_failed_page_keeps_its_triples(store):
    other = "https://mill.example/c"
    PIPELINE.run([Page("<h1>Old</h1>", iri) for iri in (A, B, other)], store=store)
    again = [Page("<h1>New</h1>", A), Page(b"\0" * 99, B), Page("<p>Nothing</p>", other)]
    assert PIPELINE.run(again, store=store).failed_pages == 1
    assert values_in(store) == {(A, "New"), (B, "Old")}


def test_captures_of_one_url_share_its_graph(store):
    PIPELINE.run(Page("<h1>Old</h1>", A), store=store)
    # The padding puts the last one in a batch of its own.
    markups = ["<h1>May</h1>", "<h1>June</h1>" + " " * 1_000_000, "<h1>July</h1>"]
    PIPELINE.run([Page(markup, A, variant=markup[:9]) for markup in markups], store=store)
    assert values_in(store) == {(A, "May"), (A, "June"), (A, "July")}


def test_a_run_that_fails_its_checks_leaves_the_store_alone(tmp_path, store):
    report = tmp_path / "report.json"
    PIPELINE.run(Page("<h1>Old</h1>", A), store=store, report=report, fail_fast=True)
    long_and_good = Page("<h1>New</h1>" + " " * 1_000_000, A)
    with pytest.raises(RunError, match="--fail-fast"):
        PIPELINE.run([long_and_good, Page("<b>n/a</b>", B)], store=store, fail_fast=True)
    with pytest.raises(RunError, match="drifted"):
        PIPELINE.run(Page("<h2>New</h2>", A), store=store, baseline=report)
    assert values_in(store) == {(A, "Old")}
    PIPELINE.run(long_and_good, store=store, baseline=report)
    assert values_in(store) == {(A, "New")}


@pytest.mark.parametrize("path", ["/query", "/"])
def test_the_wrong_service_fails_the_run(oxigraph, path):
    with pytest.raises(RunError, match="Graph Store Protocol service"):
        PIPELINE.run(pages(1), store=oxigraph + path)


@pytest.mark.parametrize("fail_fast", [False, True])
def test_an_absent_store_fails_the_run_and_keeps_the_file(tmp_path, absent, fail_fast):
    (out := tmp_path / "out.nt").write_text("old")
    url = f"http://ann:hunter2@{absent}/store?key=hunter2"
    with pytest.raises(RunError, match="cannot be reached") as caught:
        PIPELINE.run(pages(50), out, store=url, retries=0, fail_fast=fail_fast)
    assert "hunter2" not in str(caught.value) and out.read_text() == "old"


def test_credentials_come_from_the_option_the_url_or_the_environment(scripted, monkeypatch):
    url, requests = scripted(lambda *_: 204)
    monkeypatch.setenv(store_client.AUTH_VARIABLE, "t0ken\n")
    PIPELINE.run(pages(1), store=url, store_auth="ann:p@ss:ü")
    PIPELINE.run(pages(1), store=url.replace("//", "//ann:p%40ss:ü@"))
    PIPELINE.run(pages(1), store=url)
    basic = f"Basic {b64encode('ann:p@ss:ü'.encode()).decode()}"
    assert [r.headers["Authorization"] for r in requests] == [basic, basic, "Bearer t0ken"]


def test_a_refusal_ends_the_run_at_once_and_repeats_no_secret(scripted):
    url, requests = scripted(lambda *_: (401, {}, "bad login ann:hunter2 YW5uOmh1bnRlcjI="))
    with pytest.raises(RunError, match=r'401 Unauthorized: "bad login \*\*\* \*\*\*"; give cred'):
        PIPELINE.run(pages(900), store=url, store_auth="ann:hunter2")
    assert len(requests) < 100


def test_a_redirect_is_not_followed(scripted):
    elsewhere, requests_elsewhere = scripted(lambda *_: 204)
    url, _ = scripted(lambda *_: (307, {"Location": elsewhere}, ""))
    with pytest.raises(RunError, match="give the final URL"):
        PIPELINE.run(pages(1), store=url, store_auth="ann:hunter2")
    assert not requests_elsewhere


def test_a_busy_store_is_tried_again(scripted):
    url, requests = scripted(lambda _, count: (503, {"Retry-After": "0"}, "") if count < 3 else 201)
    assert not PIPELINE.run(pages(1), store=url).problems
    assert len(requests) == 3
    with pytest.raises(RunError, match="503"):
        PIPELINE.run(pages(1), store=scripted(lambda *_: 503)[0])


@pytest.mark.parametrize("spooled", [False, True])
def test_a_rejected_page_is_a_problem(scripted, tmp_path, spooled):
    url, _ = scripted(lambda graph, _: (413, {}, "too\nlarge") if graph.endswith("/1") else 204)
    PIPELINE.run(pages(3), os.devnull, format="nt", report=tmp_path / "r.json")
    report = PIPELINE.run(pages(3), store=url, baseline=tmp_path / "r.json" if spooled else None)
    (problem,) = report.problems
    assert problem.page == "https://mill.example/1"
    assert problem.message.startswith("was rejected by the store: 413")
    assert problem.message.endswith('"too large"')


@pytest.mark.parametrize("count", [2, 900])
def test_a_store_that_rejects_everything_fails_the_run(scripted, count):
    url, requests = scripted(lambda *_: 400)
    with pytest.raises(RunError, match=r"every page|50 pages in a row"):
        PIPELINE.run(pages(count), store=url)
    assert len(requests) < 100


def test_several_requests_are_in_flight(scripted):
    together = threading.Barrier(3, timeout=20)
    url, requests = scripted(lambda *_: 201 if together.wait() else 204)
    assert not PIPELINE.run(pages(3), store=url, retries=0).problems
    assert len(requests) == 3


def test_a_silent_store_times_out(scripted):
    url, _ = scripted(lambda *_: time.sleep(0.5) or 204)
    with pytest.raises(RunError, match=r"no answer in 0\.05 s"):
        PIPELINE.run(pages(1), store=url, timeout=0.05, retries=0)


@pytest.mark.parametrize(
    "url", ["ann:hunter2@{}/store", "http://{}/hunter2@x", "http://{}/?default&key=hunter2"]
)
def test_a_malformed_url_is_refused_without_repeating_it(absent, url):
    with pytest.raises(UsageError, match="--store") as caught:
        PIPELINE.run(pages(1), store=url.format(absent))
    assert "hunter2" not in str(caught.value)
