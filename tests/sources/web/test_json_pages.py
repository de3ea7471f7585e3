"""JSON documents as pages: from the web, files and archives."""

import gzip
import json
import shutil

import pytest
from sources.web.titles import page, run

import html2rdf
from html2rdf import Page
from html2rdf.errors import PipelineError

NAMES = {"accept": ["html", "json"], "properties": {"schema:name": ["h1", {"json": "name"}]}}
OATS = '{"name": "Öats <h1>&amp;</h1>"}'


def api(value, media_type="application/json"):
    return 200, {"Content-Type": media_type}, json.dumps(value)


def test_an_api_leads_to_pages(serve):
    site = serve(
        {
            "/": api({"name": "1", "hits": ["/a", "/secret", "/notes"], "next": "?at=2"}),
            "/?at=2": api({"name": "2", "hits": ["/b"], "next": None}, "application/hal+json"),
            "/a": page("A"),
            "/b": api({"name": "B"}, "text/plain"),
            "/notes": (200, {"Content-Type": "text/plain"}, "Notes"),
            "/robots.txt": "User-agent: *\nDisallow: /secret",
        }
    )
    result = run(site.url, NAMES | {"follow": [{"json": "hits"}, {"json": "next"}]}, rate=0)
    assert (result.titles, result.problems) == (["1", "A", "2", "B"], [])
    assert "robots.txt" in result.warnings[-2]
    assert "other than HTML or JSON" in result.warnings[-1]
    assert "application/json" in site.requests[0][1]["Accept"]


def test_json_is_no_page_by_default(serve, tmp_path):
    (tmp_path / "a.json").write_text(OATS)
    for given in (serve({"/": api({"a": 1})}).url, tmp_path / "a.json"):
        assert "set `accept: [html, json]`" in run(given).problems[0]


def test_html_is_no_page_unless_it_is_listed(serve):
    rules = NAMES | {"accept": "json"}
    assert "not JSON" in run(serve({"/": page("Down")}).url, rules).problems[0]
    assert "not JSON" in run(Page(page("Down")), rules).problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_folders_and_archives(tmp_path, encoding, archive):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.JSON").write_text(f"\r\n{OATS}\r\n", encoding)
    (folder / "b.json.gz").write_bytes(gzip.compress(b'{"name": "B"}'))
    (folder / "c.html").write_text(page("C"))
    given = shutil.make_archive(tmp_path / "all", archive, folder) if archive else folder
    result = run(given, NAMES, workers=2)
    assert (sorted(result.titles), result.problems) == (["B", "C", "Öats <h1>&amp;</h1>"], [])
    assert run(given).titles == ["C"]


def test_a_warc(tmp_path):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n" + b'{"name": "A"}'
    head = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example/api\r\n"
    head += f"Content-Length: {len(block)}\r\n\r\n"
    (tmp_path / "a.warc").write_bytes(head.encode() + block + b"\r\n\r\n")
    assert run(tmp_path / "a.warc", NAMES).pages == [("http://a.example/api", "A")]


@pytest.mark.parametrize("selector", ["*", "body", "html", ":contains(name)", ":not(p)"])
def test_selectors_match_nothing(selector):
    assert run(Page(OATS), NAMES | {"properties": {"schema:name": selector}}).pages == []


def test_a_cut_document_fails_as_a_whole(tmp_path):
    (tmp_path / "a.json").write_text('{"name": "A", "more": [1,')
    assert run(tmp_path, NAMES).problems == [
        f"{tmp_path}/a.json: is not JSON: expecting value at the end (line 1)"
    ]


@pytest.mark.parametrize("accept", [[], "pdf", {"json": 1}])
def test_a_wrong_kind_is_a_fault(accept):
    with pytest.raises(PipelineError, match="`accept`"):
        html2rdf.load(NAMES | {"accept": accept})
