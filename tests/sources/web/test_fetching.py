import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
import threading
import time
import zlib

import pytest
from sources.web.titles import YAML, moved, page, run

from html2rdf.errors import UsageError
from html2rdf.options import Options


def test_a_list_and_a_file_from_the_command_line(serve, cli, tmp_path):
    site = serve({"/a": page("A"), "/b?x=1,2": page("B")})
    (tmp_path / "p.yaml").write_text(YAML)
    (tmp_path / "c.html").write_text(page("C"))
    lines = f'{site.url}/a # first\r\n\r\n# more\r\n "{site.url}/b?x=1,2"\r\n{site.url}/a\r\n'
    (tmp_path / "urls.txt").write_text(lines, "utf-16", newline="")
    done = cli(
        "run", "p.yaml", "c.html", f"{site.url}/gone", "--urls", "urls.txt", "--format", "nt"
    )
    assert [line.split('"')[1] for line in done.stdout.splitlines()] == ["C", "A", "B"]
    assert done.returncode == 1
    assert f"{site.url}/gone: gave HTTP 404 Not Found" in done.stderr
    assert site.requests[0][1]["User-Agent"].startswith("html2rdf/")


def test_pages_are_fetched_together_and_given_in_order(serve):
    together = threading.Barrier(8, timeout=20)

    def answer(request):
        together.wait()
        time.sleep((8 - int(request.path[1:]) % 8) / 500)
        return page(request.path[1:])

    site = serve({f"/{n}": answer for n in range(40)})
    result = run((f"{site.url}/{n}" for n in range(40)), concurrency=8)
    assert result.titles == list(map(str, range(40)))


@pytest.mark.parametrize(("room", "most"), [(30, 6), (10**6, 64)])
def test_a_slow_page_holds_up_the_look_ahead(serve, monkeypatch, room, most):
    monkeypatch.setattr("html2rdf.sources.web.session.MOST_WAITING_BYTES", room)

    def slow(request):
        time.sleep(0.3)
        return page(len(site.requests))

    site = serve({f"/{n}": page(n) for n in range(80)} | {"/0": slow})
    titles = run([f"{site.url}/{n}" for n in range(80)], concurrency=2).titles
    assert int(titles[0]) <= most
    assert len(titles) == 80


def test_the_final_url_is_the_iri(serve):
    site = serve({"/old": moved("new#top", 301), "/new": page("New"), "/loop": moved("/loop")})
    site.pages |= {"/file": moved("file:///page.html"), "/mail": moved("mailto:a@example.org")}
    result = run([f"{site.url}/{name}" for name in ("old", "new", "loop", "file", "mail")])
    assert result.pages == [(f"{site.url}/new", "New")]
    assert [problem.split(": ")[1] for problem in result.problems] == [
        "redirects more than 20 times",
        *["redirects to something that is not a web address"] * 2,
    ]
    assert result.warnings == [f"an input led to the same page as an earlier one: {site.url}/new"]


def test_a_cookie_comes_back_within_one_chain_of_redirects(serve, tmp_path):
    def gate(request):
        return page("In") if request.headers["Cookie"] == "a=b" else moved("/set")

    site = serve({"/": gate, "/set": moved("/", **{"Set-Cookie": "a=b"})})
    assert [run(site.url, cache=tmp_path).titles for _ in range(2)] == [["In"], ["In"]]


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        (
            {"Content-Type": "text/html; charset=koi8-r"},
            "<meta charset=utf-8><h1>щи".encode("koi8-r"),
        ),
        (
            {"Content-Type": "text/html; charset=none"},
            "<meta charset=koi8-r><h1>щи".encode("koi8-r"),
        ),
        ({"Content-Type": None}, "<h1>щи"),
        (
            {"Content-Encoding": "gzip"},
            gzip.compress(b"<h1>", mtime=0) + gzip.compress("щи".encode(), mtime=0),
        ),
        ({"Content-Encoding": "deflate"}, zlib.compress("<h1>щи".encode())),
        ({"Content-Encoding": "deflate"}, zlib.compress("<h1>щи".encode(), wbits=-15)),
    ],
)
def test_bodies_are_decoded(serve, headers, body):
    assert run(serve({"/": (200, headers, body)}).url).titles == ["щи"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((403, {}, page("No")), "gave HTTP 403 Forbidden"),
        ((206, {}, page("Part")), "gave HTTP 206"),
        ((200, {"Content-Type": "application/pdf"}, "%PDF-"), 'is "application/pdf", not HTML'),
        ((200, {}, "x" * 200_000), "over the size limit"),
        ((200, {"Content-Length": None}, "x" * 200_000), "over the size limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 10**7)), "over the size limit"),
        (
            (200, {"Content-Encoding": "deflate"}, zlib.compress(b"x" * 10**7)),
            "over the size limit",
        ),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"<h1>Cut</h1>")[:-9]), "damaged"),
        ((200, {"Content-Length": 99, "Connection": "close"}, "<h1>Cut"), "cannot be fetched"),
    ],
    ids=itertools.count(),
)
def test_what_is_no_page_is_a_problem(serve, answer, reason):
    result = run(serve({"/": answer}).url, size_limit=0.1)
    assert result.pages == []
    assert reason in result.problems[0]


def test_a_body_that_trickles_for_ever_times_out(serve):
    def trickle(request):
        request.reply(200, {"Content-Length": None})
        while True:
            request.wfile.write(b" ")
            time.sleep(0.02)

    result = run(serve({"/": trickle}).url, timeout=0.2, retries=0)
    assert "took longer than 0.2 s; raise --timeout" in result.problems[0]


def test_a_refused_connection_is_a_problem():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(f"http://127.0.0.1:{closed.getsockname()[1]}/")
    assert "cannot be fetched" in result.problems[0]


def test_temporary_failures_are_tried_again(serve, waits):
    answers = iter([(429, {"Retry-After": "7"}), None, page("At last")])
    site = serve({"/": lambda _: next(answers), "/down": (503, {})})
    site.pages["/later"] = (503, {"Retry-After": "3600"})
    result = run([site.url + path for path in ("/", "/down", "/later", "/gone")])
    assert result.titles == ["At last"]
    assert site.hits == {"/": 3, "/down": 3, "/later": 1, "/gone": 1}
    assert max(waits["pauses"]) == 7


def test_credentials_stay_with_their_origin(serve, cli, tmp_path):
    other = serve({"/": page("Other"), "/locked": (401, {})})
    site = serve({"/": moved("/next"), "/next": moved(other.url.replace("//", "//u:s3cret@"))})
    site.pages["/locked"] = moved(f"{other.url}/locked")
    (tmp_path / "p.yaml").write_text(YAML)
    url = site.url.replace("//", "//ann:s3cret%21@")
    done = cli(
        *("run", "p.yaml", url, f"{url}/locked", "--header", "X-Key: s3cret"),
        *("--header", "Accept-Language: de", "--cache", "cache", "--report", "report.json"),
    )
    assert "Other" in done.stdout
    assert "credentials stay with their origin" in done.stderr
    assert {(h["Authorization"], h["X-Key"]) for _, h in site.requests} == {
        ("Basic YW5uOnMzY3JldCE=", "s3cret")
    }
    assert {(h["Authorization"], h["X-Key"], h["Accept-Language"]) for _, h in other.requests} == {
        (None, None, "de")
    }
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "Other" in written
    for secret in ("s3cret", "YW5u"):
        assert secret not in done.stdout + done.stderr + written


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        ("http://ann:s3cret/x@127.0.0.1/", {}),
        ("ftp://ann:s3cret@127.0.0.1/", {}),
        ("http://127.0.0.1:1/", {"header": "Bearer s3cret"}),
        ("http://127.0.0.1:1/", {"header": {"X-Key": "s3cret\r\nHost: other"}}),
        (["http://ann:s3cret@127.0.0.1:1/"] * 2, {}),
    ],
)
def test_a_wrong_call_does_not_show_a_secret(inputs, options):
    with pytest.raises(UsageError) as caught:
        run(inputs, **options)
    assert "s3cret" not in str(caught.value) + repr(Options.checked(options))


def test_a_bad_line_in_a_list_is_named(tmp_path):
    (tmp_path / "urls.txt").write_text("\nexample.org/a\n")
    with pytest.raises(UsageError, match=r'urls\.txt:2: "example\.org/a" is not a valid URL'):
        run([], urls=tmp_path / "urls.txt")
    (tmp_path / "urls.gz").write_bytes(b"\x1f\x8b\x08" + bytes(7) + b"\x03\x00" + b"\xff" * 8)
    with pytest.raises(UsageError, match=r"urls\.gz: cannot be read: CRC check failed"):
        run([], urls=tmp_path / "urls.gz")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not on PATH")
def test_certificates_are_verified(serve, tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key "
        "-out certificate -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    site, cache = serve({"/": page("Safe")}, tls), tmp_path / "cache"
    assert run(site.url, insecure=True, cache=cache).titles == ["Safe"]
    assert "has a certificate that is not trusted" in run(site.url, cache=cache).problems[0]
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    assert run(site.url).titles == ["Safe"]
    assert "not trusted" in run(site.url.replace("127.0.0.1", "localhost")).problems[0]
