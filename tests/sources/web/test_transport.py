"""What travels on a connection: odd headers, reuse, proxies, and the end of a run."""

import asyncio
import signal
import subprocess
import sys
import threading

import pytest
from sources.web.titles import YAML, crawl, moved, page, run

from html2rdf.errors import UsageError
from html2rdf.sources.web import addresses


def raw(head, body=b"<h1>Oats</h1>"):
    """Answer with exactly these header lines, and then close the connection."""

    def answer(request):
        request.wfile.write(head + b"\r\n\r\n" + body)

    return answer


def as_sent(text):
    """Spell a header so that `http.server`, which uses Latin-1, sends or has read it as UTF-8."""
    return text.encode().decode("latin-1")


@pytest.fixture
def proxy(serve, monkeypatch):
    async def look_up(hosts, host):
        return [False]

    server = serve({})
    monkeypatch.setattr(addresses.HostChecker, "_look_up", look_up)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, server.url.replace("//", "//ann:s3cret@"))
    monkeypatch.setenv("no_proxy", "")
    return server


@pytest.mark.parametrize(
    ("cookie", "sent"),
    [
        (as_sent("city=Köln…"), as_sent("; city=Köln…")),
        (as_sent("città=à"), as_sent("; città=à")),
        ("city=Köln", as_sent("; city=Köln")),
        ("city=a\x01b", ""),
        ('city={"a": 1}; Expires=never; Max-Age=soon', ""),
        ("=; ;", ""),
    ],
)
def test_one_odd_cookie_loses_no_other(serve, cookie, sent):
    site = serve({"/": (200, {"Set-Cookie": "id=1"}, page("Start", "a")), "/b": page("B")})
    site.pages["/a"] = (200, {"Set-Cookie": cookie}, page("A", "b"))
    assert crawl(site.url).titles == ["Start", "A", "B"]
    assert site.requests[-1][1]["Cookie"] == f"id=1{sent}"


@pytest.mark.parametrize("etag", ['"v1-gzip"', 'W/"v1-br"'])
@pytest.mark.parametrize("option", ["state", "cache"])
def test_a_server_that_adds_the_coding_to_its_etag_says_not_modified(serve, tmp_path, etag, option):
    statuses = []

    def as_apache(request):
        asked = (request.headers["If-None-Match"] or "").replace("W/", "").split(", ")
        statuses.append(status := 304 if '"v1"' in asked else 200)
        headers = {"ETag": etag, "Cache-Control": "no-cache"}
        return status, headers, page("Oats") if status == 200 else ""

    site = serve({"/": as_apache})
    options = {option: tmp_path / option} | ({"max_age": 0} if option == "cache" else {})
    assert [run(site.url, **options).titles for _ in range(2)] == [["Oats"]] * 2
    assert statuses == [200, 304]


def test_unchanged_pages_share_connections(serve, tmp_path):
    clients = []

    def answer(request):
        clients.append(request.client_address)
        return (304, {}) if request.headers["If-None-Match"] else (200, {"ETag": '"1"'}, page("A"))

    site = serve({f"/{number}": answer for number in range(20)})
    for _ in range(2):
        run([site.url + path for path in site.pages], state=tmp_path, concurrency=1)
    assert (len(clients), len(set(clients))) == (40, 2)


@pytest.mark.parametrize(
    "head",
    [
        b"HTTP/1.0 200 OK",
        b"HTTP/1.1 200\nContent-Type: text/html\nContent-Length: 13",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK",
        b"HTTP/1.1 200 OK\r\nContent-Security-Policy: " + b"a " * 20_000,
        b"HTTP/1.1 200 OK" + b"\r\nSet-Cookie: a=b" * 200,
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Type: text/html",
        b"HTTP/1.1 200 OK\r\nContent-Length: 13  ",
        b"HTTP/1.1 200 Tr\xe8s bien\r\nServer: caf\xe9\r\nX-Folded: a\r\n b",
    ],
    ids=range(8),
)
def test_odd_headers_that_browsers_accept(serve, head):
    assert run(serve({"/": raw(head)}).url, retries=0).titles == ["Oats"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (raw(b"SSH-2.0-OpenSSH"), "the answer is not valid HTTP"),
        (raw(b"HTTP/1.1 200 OK\r\nX: " + b"a" * 200_000), "the answer is not valid HTTP"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: many"), "malformed, or stated twice"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 13\r\nContent-Length: 4"), "stated twice"),
        (
            raw(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\nTransfer-Encoding: chunked"),
            "stated twice",
        ),
        (raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked", b"4\r\n<h1>\r\n"), "cut short"),
        (None, "the connection broke"),
    ],
    ids=range(7),
)
def test_a_broken_answer_is_a_problem(serve, answer, reason):
    result = run(serve({"/": answer}).url, retries=0)
    assert result.pages == []
    assert result.problems[0].endswith(reason)


@pytest.mark.parametrize("target", ["/a%2fb%7E;c=%41?x=%2f&y=a+b%20c", "/a?", "//a//b", "/%FF"])
def test_a_url_is_requested_as_it_is_spelled(serve, target):
    site = serve({"/": moved(target.replace("//a", "/.//a"))})
    run(site.url)
    assert site.lines[-1] == f"GET {target} HTTP/1.1"


@pytest.mark.parametrize(
    ("host", "sent"),
    [
        ("xn--ls8h.test", "xn--ls8h.test"),
        ("i❤.test", "xn--i-7iq.test"),
        ("straße.test", "xn--strae-oqa.test"),
        ("a_b.xn--bcher-kva.test:8080", "a_b.xn--bcher-kva.test:8080"),
    ],
)
def test_an_international_host_is_asked_for_in_punycode(proxy, host, sent):
    proxy.pages[f"http://{sent}/"] = (200, {"Set-Cookie": "id=1"}, page("Start", "a"))
    proxy.pages[f"http://{sent}/a"] = lambda request: page(request.headers["Cookie"])
    assert crawl(f"http://{host}/").titles == ["Start", "id=1"]
    assert {headers["Host"] for _, headers in proxy.requests} == {sent}


def test_a_proxy_gets_its_own_password_and_not_that_of_a_secure_site(proxy):
    (problem,) = run("https://bob:hunter2@mill.test/", header="X-Key: hunter2", retries=0).problems
    assert problem.endswith("cannot be fetched: the proxy answered HTTP 404")
    assert proxy.lines == ["CONNECT mill.test:443 HTTP/1.1"]
    assert proxy.requests[0][1]["Proxy-Authorization"] == "Basic YW5uOnMzY3JldA=="
    assert not {"Authorization", "X-Key"} & set(proxy.requests[0][1])


@pytest.mark.parametrize("exception", ["127.0.0.1", "a.test, 127.0.0.1:{port}", "*"])
def test_no_proxy_names_the_exceptions(serve, proxy, monkeypatch, exception):
    site = serve({"/": page("Direct")})
    monkeypatch.setenv("no_proxy", exception.format(port=site.server_port))
    assert run(site.url).titles == ["Direct"]
    assert not proxy.requests and "Proxy-Authorization" not in site.requests[0][1]


@pytest.mark.parametrize(
    ("name", "value"),
    [("all_proxy", "socks5://ann:s3cret@127.0.0.1"), ("SSL_CERT_FILE", "no-such-file")],
)
def test_an_unusable_variable_is_named(serve, proxy, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=f"{name.upper()} must name") as caught:
        run(serve({}).url)
    assert "s3cret" not in str(caught.value)


def test_a_netrc_file_is_not_read(serve, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password s3cret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site = serve({"/": lambda request: page(request.headers["Authorization"])})
    assert run(site.url).titles == ["None"]


def test_a_crawl_runs_within_an_event_loop_and_leaves_no_thread(serve):
    site = serve({"/": page("Start", "a"), "/a": page("A")})
    before = set(threading.enumerate())

    async def notebook_cell():
        return crawl(site.url.replace("127.0.0.1", "localhost"))

    assert asyncio.run(notebook_cell()).titles == ["Start", "A"]
    new = set(threading.enumerate()) - before
    assert not [thread for thread in new if "process_request" not in thread.name]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_a_request_that_hangs(serve, tmp_path):
    began = threading.Event()

    def hang(request):
        began.set()
        request.rfile.read(1)

    (tmp_path / "p.yaml").write_text(YAML)
    url = serve({"/": hang}).url
    command = [sys.executable, "-Xdev", "-m", "html2rdf", "run", "p.yaml", url, "--timeout", "600"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert began.wait(60)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 128 + signal.SIGINT
    assert "Traceback" not in errors and "Unclosed" not in errors


def test_bytes_after_the_stated_length_are_ignored(serve):
    answer = raw(b"HTTP/1.1 200 OK\r\nContent-Length: 13", b"<h1>Oats</h1>\n<!-- cached -->")
    assert run(serve({"/": answer}).url, retries=0).titles == ["Oats"]


def test_a_malformed_chunk_is_a_problem_at_once(serve):
    answer = raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked", b"4\r\n<h1>\r\nzz\r\n")
    result = run(serve({"/": answer}).url, retries=0, timeout=5)
    assert result.pages == []
    assert "cannot be fetched" in result.problems[0]


@pytest.mark.parametrize(
    ("entries", "title"),
    [("localhost, *", "Site"), ("http://127.0.0.1", "Site"), ("https://127.0.0.1", "Proxy")],
)
def test_no_proxy_may_have_a_star_or_a_scheme(serve, proxy, monkeypatch, entries, title):
    site = serve({"/": page("Site")})
    proxy.pages[f"{site.url}/"] = page("Proxy")
    monkeypatch.setenv("no_proxy", entries)
    assert run(site.url, retries=0).titles == [title]
