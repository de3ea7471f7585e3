"""One response gives one page, whichever way it comes."""

import gzip
import zlib

import pytest
from sources.web.titles import run

TITLE = "Čaj €"
HTML = f"<h1>{TITLE}</h1>".encode()


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Encoding": "gzip, deflate"}, zlib.compress(gzip.compress(HTML))),
        ({"Content-Encoding": "X-GZIP"}, gzip.compress(HTML)),
        ({"Content-Encoding": "br"}, HTML),
        ({"Content-Encoding": "utf-8"}, b"Tea: " + HTML),
        ({}, gzip.compress(HTML)),
        ({"Content-Type": "application/xml"}, HTML),
        ({"Content-Type": "text/html; charset=cp1250"}, HTML.decode().encode("cp1250")),
        ({"Content-Type": None, "Content-Encoding": "gzip"}, gzip.compress(HTML)),
    ],
    ids=range(8),
)
def test_by_url_cache_and_warc(serve, tmp_path, headers, body):
    site = serve({"/": (200, headers, body)})
    fields = ({"Content-Type": "text/html"} | headers).items()
    head = "".join(f"{name}: {value}\r\n" for name, value in fields if value)
    block = f"HTTP/1.1 200 OK\r\n{head}\r\n".encode() + body
    record = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {site.url}/\r\n"
    warc = tmp_path / "a.warc"
    warc.write_bytes(f"{record}Content-Length: {len(block)}\r\n\r\n".encode() + block)
    for given in (site.url, site.url, warc):
        assert run(given, cache=tmp_path / "cache").pages == [(f"{site.url}/", TITLE)]
