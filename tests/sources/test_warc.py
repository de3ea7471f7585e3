import gzip
import io
import sys
import tracemalloc
import zlib
from importlib import import_module

import brotlicffi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import SDO, URIRef
from sources.web.titles import run
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import html2rdf
from html2rdf.errors import PageError
from html2rdf.options import Options
from html2rdf.sources import Needs, open_inputs

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

PIPELINE = {"properties": {"schema:hasPart": {"each": "p", "properties": {"schema:name": "b"}}}}
PAGE = b"<!doctype html><p><b>Rye loaf</b></p>" + b"<i>crumb</i>" * 20
URL = "https://bakery.example/rye"


def response(body=PAGE, *headers, status="200 OK", media_type="text/html"):
    content_type = [f"Content-Type: {media_type}"] if media_type else []
    lines = [f"HTTP/1.1 {status}", *content_type, *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def record(block, *headers, url=URL, kind="response", length=None):
    lines = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", *headers]
    lines += ["WARC-Date: 2024-05-01T08:00:00Z", f"Content-Length: {length or len(block)}"]
    return "\r\n".join([*lines, "", ""]).encode() + block + b"\r\n\r\n"


def chunked(body, size=7):
    pieces = [body[at : at + size] for at in range(0, len(body), size)]
    return b"".join(b"%X;x=1\r\n%s\r\n" % (len(p), p) for p in pieces) + b"0\r\nTrailer: 1\r\n\r\n"


def read(folder, content, name="a.warc", **options):
    """Return the pages, and the messages for those that failed."""
    (folder / name).write_bytes(content)
    checked, pages, failures = Options(**options), [], []
    for source in open_inputs(folder / name, checked, Needs()).sources:
        try:
            pages.append(source.load(checked.size_limit_in_bytes))
        except PageError as error:
            failures.append(str(error))
    return pages, failures


def test_a_capture_is_named_as_links_to_it_are(tmp_path):
    [page], _ = read(tmp_path, record(response(), url=f"{URL};jsessionid=1F"))
    assert page.iri == URL


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
def test_a_warc_that_warcio_wrote(cli, tmp_path, name):
    with open(tmp_path / name, "wb") as file:
        writer = WARCWriter(file, gzip=name.endswith(".gz"))
        writer.write_record(writer.create_warcinfo_record(name, {"software": "a test"}))
        head = StatusAndHeaders(
            "200 OK", [("Content-Type", "text/html; charset=koi8-r")], "HTTP/1.1"
        )
        body = io.BytesIO("<meta charset=utf-8><h1>Хлеб</h1>".encode("koi8-r"))
        writer.write_record(writer.create_warc_record(URL, "response", body, http_headers=head))
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", name, "--format", "nt")
    assert (done.returncode, done.stdout) == (0, f'<{URL}> <{SDO.name}> "Хлеб" .\n')


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(PAGE), ["Transfer-Encoding: chunked"]),
        (gzip.compress(PAGE), ["content-encoding: GZIP"]),
        (chunked(gzip.compress(PAGE)), ["Content-Encoding: gzip", "Transfer-Encoding: chunked"]),
        (brotlicffi.compress(PAGE), ["Content-Encoding: br"]),
        (brotlicffi.compress(gzip.compress(PAGE)), ["Content-Encoding: gzip,\r\n br"]),
        (zstd.compress(PAGE), ["Content-Encoding: zstd"]),
        (zlib.compress(PAGE), ["Content-Encoding: deflate"]),
        (zlib.compress(PAGE, wbits=-15), ["Content-Encoding: deflate"]),
        (PAGE, ["Content-Encoding: br", "Transfer-Encoding: chunked", "Content-Length: 9"]),
    ],
    ids=range(9),
)
def test_bodies_are_decoded(tmp_path, body, headers):
    (page,), failures = read(tmp_path, record(response(body, *headers)))
    assert (page.markup, failures) == (PAGE, [])


@pytest.mark.parametrize(
    "broken",
    [
        record(response(chunked(PAGE)[:60], "Transfer-Encoding: chunked")),
        record(response(gzip.compress(PAGE)[:-12], "Content-Encoding: gzip")),
        record(response(zlib.compress(PAGE)[:-8], "Content-Encoding: deflate")),
        record(response(brotlicffi.compress(PAGE)[:-3], "Content-Encoding: br")),
        record(response(b"\x28\xb5\x2f\xfd", "Content-Encoding: zstd")),
        record(response(PAGE, "Content-Length: 9000")),
        record(response(PAGE, "Content-Range: bytes 0-9/90", status="206 Partial Content")),
        record(response(), "WARC-Truncated: length"),
        record(response(), url="no address"),
    ],
    ids=range(9),
)
def test_a_broken_capture_is_a_problem_and_the_next_is_read(tmp_path, broken):
    pages, failures = read(tmp_path, broken + record(response()))
    assert ([page.markup for page in pages], len(failures)) == ([PAGE], 1)


def test_only_html_responses_are_pages(tmp_path):
    others = [
        record(b"GET / HTTP/1.1\r\n\r\n", kind="request"),
        record(response(b""), kind="revisit"),
        record(b"20240501\nbakery.example. 60 IN A 192.0.2.1", url="dns:bakery.example"),
        record(response(status="404 Not Found")),
        record(response(status="301 Moved Permanently")),
        record(response(b"\0" * 2_000_000, media_type="image/png")),
        record(response(b"plain words", media_type=None)),
    ]
    wanted = [
        record(b"HTTP/1.1 100 Continue\r\n\r\n" + response(), url="<http://a.example/x y>"),
        record(response(media_type=None), url="http://ann:secret@b.example/"),
    ]
    pages, failures = read(tmp_path, b"".join(others + wanted), size_limit=1)
    assert [page.iri for page in pages] == ["http://a.example/x%20y", "http://b.example/"]
    assert not failures


@pytest.mark.parametrize("packing", ["plain", "each record", "whole file"])
def test_no_cut_gives_a_shorter_page_or_goes_unreported(tmp_path, packing):
    records = [record(response(), url=f"{URL}{number}") for number in range(2)]
    if packing == "each record":
        records = [gzip.compress(plain) for plain in records]
    content = gzip.compress(b"".join(records)) if packing == "whole file" else b"".join(records)
    # Between two records, nothing can show that more was to come.
    first = len(records[0])
    unseen = {"plain": range(first - 4, first + 1), "each record": [first]}.get(packing, [])
    for cut in range(len(content) - 4):
        pages, failures = read(tmp_path, content[:cut])
        assert all(page.markup == PAGE for page in pages)
        assert len(failures) == (cut not in unseen), cut
        assert pages or cut < first or packing == "whole file"


def test_a_record_with_a_wrong_length_or_checksum_is_no_page(tmp_path):
    good = record(response())
    short = record(response(), length=len(response()) - 30)
    flipped = gzip.compress(good, 0).replace(b"Rye", b"Dye")
    for content in (good + short + good, gzip.compress(good) + flipped):
        pages, (failure,) = read(tmp_path, content)
        assert [page.markup for page in pages] == [PAGE]
        assert failure.startswith("is damaged after page 1")


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd", None])
def test_the_size_limit_holds_after_decompression(tmp_path, coding):
    compress = {
        "gzip": gzip.compress,
        "deflate": zlib.compress,
        "zstd": zstd.compress,
        None: bytes,
    }.get(coding, lambda body: brotlicffi.compress(body, quality=2))
    headers = [f"Content-Encoding: {coding}"] if coding else []
    bomb = response(compress(b" " * 20_000_000), *headers)
    content = gzip.compress(record(bomb) + record(response()), 1)
    tracemalloc.start()
    pages, (failure,) = read(tmp_path, content, size_limit=0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(pages) == 1 and "size limit of 0.5 MB" in failure
    assert peak < 8_000_000


def test_captures_of_one_url_keep_their_resources_apart(tmp_path):
    captures = [record(response(b"<p><b>%d</b>" % number)) for number in range(3)]
    (tmp_path / "a.warc").write_bytes(captures[0] + captures[1])
    (tmp_path / "b.warc").write_bytes(captures[2])
    graph = html2rdf.load(PIPELINE).graph([tmp_path / "a.warc", tmp_path / "b.warc"])
    parts = graph.objects(URIRef(URL), SDO.hasPart)
    names = sorted([str(name) for name in graph.objects(part, SDO.name)] for part in parts)
    assert names == [["0"], ["1"], ["2"]]


@given(st.lists(st.binary(max_size=60), min_size=1, max_size=4), st.integers(1, 40))
def test_any_body_comes_back(tmp_path_factory, tails, size):
    bodies = [b"<p>\r\n\r\nWARC/1.1\r\n" + tail for tail in tails]
    blocks = [response(chunked(body, size), "Transfer-Encoding: chunked") for body in bodies]
    pages, failures = read(tmp_path_factory.getbasetemp(), b"".join(map(record, blocks)))
    assert ([page.markup for page in pages], failures) == (bodies, [])


def test_what_gives_no_page_is_counted_by_its_reason(tmp_path):
    records = [record(response(status="429 Slow"), url=f"{URL}{n}") for n in range(3)]
    records += [record(b"GET / HTTP/1.1\r\n\r\n", kind="request"), record(response())]
    records.append(record(b"\x89PNG", "Content-Type: image/png", kind="resource"))
    records.append(record(response(b""), "WARC-Payload-Digest: sha1:X", kind="revisit"))
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert run(tmp_path / "a.warc").warnings[0] == (
        f"passed over 5 captures: HTTP 429 (3, such as {URL}0); not HTML ({URL}); "
        f"a revisit of a body stored elsewhere ({URL})"
    )


def test_resource_records_and_revisits_of_another_address_are_pages(tmp_path):
    digest = "WARC-Payload-Digest: sha1:R"
    records = [
        record(response(b"<h1>Rye</h1>"), digest),
        record(response(b""), digest, kind="revisit"),
        record(b"", digest, kind="revisit", url=f"{URL}-loaf"),
        record(b"<h1>\xd5</h1>", "Content-Type: text/html; charset=cp1251", kind="resource"),
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    result = run(tmp_path / "a.warc")
    assert result.pages == [(URL, "Rye"), (URL, "Х"), (f"{URL}-loaf", "Rye")]
    assert "1 capture: a revisit that repeats" in result.warnings[0]


@pytest.mark.parametrize("packs_dictionary", [None, False, True])
def test_a_warc_in_zstd(tmp_path, packs_dictionary):
    content, dictionary = b"", None
    if packs_dictionary is not None:
        dictionary = zstd.train_dict([record(response(b"%d" % n)) for n in range(200)], 1000)
        stored = (
            zstd.compress(dictionary.dict_content) if packs_dictionary else dictionary.dict_content
        )
        content = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    content += zstd.compress(record(response()), zstd_dict=dictionary) * 2
    pages, failures = read(tmp_path, content, "a.warc.zst")
    assert ([page.markup for page in pages], failures) == ([PAGE, PAGE], [])
    assert "cut short" in read(tmp_path, content[:-3], "a.warc.zst")[1][0]
