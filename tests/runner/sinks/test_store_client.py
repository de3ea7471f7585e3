"""The Graph Store Protocol: with Oxigraph, with Virtuoso, and with what only looks like a store."""

import asyncio
import signal
import subprocess
import sys
import threading
from base64 import b64encode
from contextlib import closing, suppress
from hashlib import sha256

import httpx
import pytest
from stores import pages

import html2rdf
from html2rdf import RunError, UsageError
from html2rdf.options import Options
from html2rdf.runner.sinks.store_client import StoreClient
from html2rdf.runner.sinks.store_connection import AUTH_VARIABLE

PIPELINE = html2rdf.load({"properties": {"schema:name": "h1"}})
GRAPH = "https://mill.example/größe?a=1&b=%20+c#top"
OATS, RYE = (f'_:b <urn:mill:name> "{name}" .\n'.encode() for name in ("Oats", "Rye"))
SIGN_IN = (200, {"Content-Type": "text/html"}, "<!DOCTYPE html><h1>Sign in</h1>")
N_TRIPLES = {"Content-Type": "application/n-triples"}


def client_of(url, **options):
    return closing(StoreClient(Options(store=url, **options)))


def holds(client, graph):
    with client.reading(graph, 1000) as content:
        return content is not None


@pytest.fixture(params=["store", "virtuoso"])
def real(request):
    """Each real store: its address with credentials, and a function that reads one graph."""
    url = httpx.URL(request.getfixturevalue(request.param))
    auth = httpx.DigestAuth(url.username, url.password)

    def read(graph):
        headers = {"Accept": "application/n-triples"}
        reply = httpx.get(url, params={"graph": graph}, headers=headers, auth=auth)
        lines = reply.text.splitlines() if reply.status_code == 200 else []
        return sorted(line.split('"')[1] for line in lines)

    return str(url), read


def test_a_graph_is_added_replaced_emptied_and_deleted(real):
    url, read = real
    # Each step has a new client, so that it is also the one that must verify the store.
    for step, expected in [
        (lambda client: client.delete(GRAPH), []),
        (lambda client: client.send(GRAPH, OATS, replace=True), ["Oats"]),
        (lambda client: client.send(GRAPH, RYE, replace=False), ["Oats", "Rye"]),
        (lambda client: client.send(GRAPH, RYE, replace=True), ["Rye"]),
        (lambda client: client.send(GRAPH, b"", replace=True), []),
        (lambda client: client.send(GRAPH, OATS, replace=False), ["Oats"]),
        (lambda client: client.delete(GRAPH) or client.delete(GRAPH), []),
    ]:
        with client_of(url) as client:
            assert step(client) is None
            assert (read(GRAPH), holds(client, GRAPH)) == (expected, bool(expected))


def test_many_pages_reach_their_graphs(real):
    url, read = real
    for _ in range(2):
        assert not PIPELINE.run(pages(60), store=url, retries=0).problems
    assert [read(page.iri) for page in pages(60)[::10]] == [[f"Oats {n}"] for n in range(0, 60, 10)]


def test_virtuoso_refuses_a_wrong_password_and_its_query_service(virtuoso):
    with pytest.raises(RunError, match=r"401.*give credentials"):
        PIPELINE.run(pages(1), store=virtuoso, store_auth="dba:wrong")
    with pytest.raises(RunError, match="/sparql-graph-crud-auth for Virtuoso"):
        PIPELINE.run(pages(1), store=virtuoso.removesuffix("-graph-crud-auth"))


@pytest.mark.parametrize("path", ["/query", "/"])
def test_the_wrong_service_fails_the_run(oxigraph, path):
    with pytest.raises(RunError, match="Graph Store Protocol service"):
        PIPELINE.run(pages(1), store=oxigraph + path)


@pytest.mark.parametrize("end", ["statements", "statements/", "Statements?key=hunter2"])
def test_a_statements_address_is_refused_unasked(scripted, end):
    url, requests = scripted()
    repository = url.removesuffix("store") + "repositories/mill/"
    with pytest.raises(UsageError) as caught:
        PIPELINE.run(pages(1), store=repository.replace("//", "//ann:hunter2@") + end)
    assert str(caught.value).endswith(f"give --store {repository}rdf-graphs/service")
    assert not requests


@pytest.mark.parametrize(
    "reply",
    [
        SIGN_IN,
        (200, {}, "<html>Sign in</html>"),
        (200, {"Content-Type": "text/plain"}, "Sign in"),
        (200, {"Content-Type": "application/json"}, '{"login": "/sso"}'),
        200,
        204,
    ],
)
@pytest.mark.parametrize("good_requests", [0, 2, 12])
def test_one_answer_to_everything_is_no_store(scripted, reply, good_requests):
    url, _ = scripted(lambda ask: reply if ask.number > good_requests else None)
    with (
        client_of(url) as client,
        pytest.raises(RunError, match=r"as no graph store does|does not give it back"),
    ):
        for page in pages(20):
            client.send(page.iri, OATS, replace=True)
        client.check()


def test_a_sign_in_page_for_writes_alone_is_noticed(scripted):
    url, _ = scripted(lambda ask: SIGN_IN if ask.writes("/7") else None)
    with pytest.raises(RunError, match='as no graph store does, with 200 OK: "Sign in"'):
        PIPELINE.run(pages(9), store=url)


@pytest.mark.parametrize("held", [b"", b"<urn:a> <urn:b> <urn:c> .\n"])
@pytest.mark.parametrize("can_be_read", [True, False])
def test_a_server_that_ignores_the_graph_loses_nothing(scripted, held, can_be_read):
    data = [held]

    def answer(ask):
        if ask.method == "GET":
            return (200, N_TRIPLES, b"".join(data).decode()) if can_be_read else 404
        data[:] = [*data, ask.body] if ask.method == "POST" else [ask.body]
        return 204

    url, requests = scripted(answer)
    with pytest.raises(RunError, match=r"ignores \?graph=|does not give it back"):
        PIPELINE.run(pages(9), store=url)
    with client_of(url) as client, suppress(RunError):
        client.delete(GRAPH)
    assert {ask.method for ask in requests} <= {"GET", "POST"}
    assert data == [held] if held and can_be_read else data[0] == held


@pytest.mark.parametrize("body", ["", "@prefix a: <urn:a> .\nPREFIX b: <urn:b>\n# Empty\n"])
def test_a_store_may_answer_200_for_an_absent_graph(scripted, body):
    def answer(ask):
        if ask.method == "GET" and ask.graph not in ask.graphs:
            return 200, {"Content-Type": "text/turtle"}, body
        return None

    url, requests = scripted(answer)
    assert not PIPELINE.run(pages(3), store=url).problems
    assert len(requests[-1].graphs) == 3


def test_a_store_may_refuse_to_add_to_an_absent_graph(scripted):
    url, requests = scripted(lambda ask: 404 if ask.method == "POST" else None)
    assert not PIPELINE.run(pages(3), store=url).problems
    assert len(requests[-1].graphs) == 3


def test_asking_leaves_no_thread(scripted):
    url, before = scripted()[0], set(threading.enumerate())
    with client_of(url) as client:
        client.check()
        new = set(threading.enumerate()) - before
        assert not [one.name for one in new if "process_request" not in one.name]


def test_the_identity_is_the_address_alone():
    def identity(url):
        return StoreClient(Options(store=url)).identity

    plain = identity("http://mill.example/store")
    assert plain == identity("http://ann:hunter2@mill.example/store")
    assert plain != identity("http://mill.example/store?repository=b")


@pytest.mark.parametrize(
    "url",
    [
        "HTTP://Mill.example:80",
        "https://ann:hunter2@bücher.example:8443/a b/größe%2f[1]|{2}?k=[ü] {1}|`%2f&x=^#top",
        "http://[::1]:7878/store?",
    ],
)
def test_the_identity_is_that_of_release_0_2(url):
    spelling = str(httpx.URL(url).copy_with(userinfo=b"", fragment=None))
    assert StoreClient(Options(store=url)).identity == sha256(spelling.encode()).hexdigest()


def test_a_store_is_written_from_within_an_event_loop(scripted):
    url, requests = scripted()

    async def notebook_cell():
        return PIPELINE.run(pages(3), store=url)

    assert not asyncio.run(notebook_cell()).problems
    assert len(requests[-1].graphs) == 3


def test_credentials_come_from_the_option_the_url_or_the_environment(scripted, monkeypatch):
    url, requests = scripted(lambda ask: None if ask.authorization else 401)
    monkeypatch.setenv(AUTH_VARIABLE, "t0ken\n")
    basic = f"Basic {b64encode('ann:p@ss:ü'.encode()).decode()}"
    for options, expected in [
        ({"store": url, "store_auth": "ann:p@ss:ü"}, basic),
        ({"store": url.replace("//", "//ann:p%40ss:ü@")}, basic),
        ({"store": url}, "Bearer t0ken"),
    ]:
        PIPELINE.run(pages(1), **options)
        assert requests[-1].authorization == expected


@pytest.mark.parametrize("reading_is_free", [False, True])
def test_digest_is_used_where_it_is_asked_for(scripted, reading_is_free):
    def answer(ask):
        if not (ask.authorization.startswith("Digest ") or (reading_is_free and not ask.writes())):
            digest = 'Digest realm="mill", nonce="1", qop="auth"'
            return 401, {"WWW-Authenticate": 'Basic realm="mill"', "www-authenticate": digest}, ""
        return None

    url, requests = scripted(answer)
    assert not PIPELINE.run(pages(5), store=url, store_auth="ann:hunter2").problems
    assert len(requests[-1].graphs) == 5
    assert reading_is_free or not any("Basic" in ask.authorization for ask in requests)


def test_an_unknown_kind_of_digest_is_named(scripted):
    challenge = {"WWW-Authenticate": 'Digest realm="mill", nonce="1", algorithm=MD9'}
    with pytest.raises(RunError, match="unknown kind of Digest"):
        PIPELINE.run(pages(1), store=scripted(lambda _: (401, challenge, ""))[0], store_auth="a:b")


def test_a_refusal_ends_the_run_at_once_and_repeats_no_secret(scripted):
    url, requests = scripted(lambda _: (401, {}, "bad login ann:hunter2 YW5uOmh1bnRlcjI="))
    with pytest.raises(RunError, match=r'401 Unauthorized: "bad login \*\*\* \*\*\*"; give cred'):
        PIPELINE.run(pages(900), store=url, store_auth="ann:hunter2")
    assert len(requests) < 10


def test_a_redirect_is_not_followed(scripted):
    elsewhere, requests_elsewhere = scripted()
    url, _ = scripted(lambda _: (307, {"Location": elsewhere}, ""))
    with pytest.raises(RunError, match="give the final URL"):
        PIPELINE.run(pages(1), store=url, store_auth="ann:hunter2")
    assert not requests_elsewhere


def test_a_busy_store_is_tried_again(scripted):
    busy = (503, {"Retry-After": "0"}, "")
    url, requests = scripted(lambda ask: busy if ask.number % 3 else None)
    assert not PIPELINE.run(pages(1), store=url).problems
    assert len(requests[-1].graphs) == 1
    with pytest.raises(RunError, match=r"503.*try again later"):
        PIPELINE.run(pages(1), store=scripted(lambda _: busy)[0])


def dripping(start, drop, began=None):
    """Answer each PUT with `start`, and then with `drop` until the client hangs up."""

    def answer(ask):
        if ask.method == "PUT":
            if began:
                began.set()
            ask.wfile.write(start)
            ask.connection.settimeout(0.02)
            while True:
                ask.wfile.write(drop)
                with suppress(TimeoutError):
                    if not ask.connection.recv(1):
                        raise ConnectionError

    return answer


SLOW_ANSWERS = {
    "silent": (b"", b""),
    "headers": (b"HTTP/1.1 200 OK\r\nX: ", b"x"),
    "endless": (b"HTTP/1.0 200 OK\r\n\r\n", b" "),
    "body": (b"HTTP/1.1 200 OK\r\nContent-Length: 9999999\r\n\r\n", b"x"),
}


@pytest.mark.parametrize("kind", SLOW_ANSWERS)
def test_the_timeout_ends_a_slow_answer(scripted, kind):
    url, _ = scripted(dripping(*SLOW_ANSWERS[kind]))
    with pytest.raises(RunError, match=r"no answer in 0\.5 s"):
        PIPELINE.run(pages(1), store=url, timeout=0.5, retries=0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
@pytest.mark.parametrize("kind", SLOW_ANSWERS)
def test_a_signal_ends_a_slow_answer(scripted, tmp_path, kind):
    number = signal.SIGINT if kind in ("silent", "body") else signal.SIGTERM
    url, _ = scripted(dripping(*SLOW_ANSWERS[kind], began := threading.Event()))
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    (tmp_path / "a.html").write_text("<h1>Oats</h1>")
    command = [sys.executable, "-m", "html2rdf", "run", "p.yaml", "a.html", "--store", url]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert began.wait(60)
            run.send_signal(number)
            assert "Traceback" not in run.communicate(timeout=30)[1]
        finally:
            run.kill()
    assert run.returncode == 128 + number


@pytest.mark.parametrize(
    "url", ["ann:hunter2@{}/store", "http://{}/hunter2@x", "http://{}/?default&key=hunter2"]
)
def test_a_malformed_url_is_refused_without_repeating_it(absent, url):
    with pytest.raises(UsageError, match="--store") as caught:
        PIPELINE.run(pages(1), store=url.format(absent))
    assert "hunter2" not in str(caught.value)
