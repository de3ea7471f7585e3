"""A file is read as what it is, or refused as that, whatever it is called."""

import base64
import bz2
import gzip
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from runs import write
from sources.test_warc import URL, record, response
from sources.test_zip_and_tar import tarred, zipped
from sources.web.titles import YAML, run

from html2rdf.errors import PageError
from html2rdf.page import Page
from html2rdf.sources.files import page_from_file

pytestmark = pytest.mark.usefixtures("in_a_folder")

WARC = record(response(b"<h1>One</h1>")) + record(response(b"<h1>Two</h1>"), url=f"{URL}2")
MEMBERS = [("a.html", b"<h1>One</h1>"), ("big.bin", bytes(200_000)), ("b.html", b"<h1>Two</h1>")]
ARCHIVES = {
    "warc": WARC,
    "warc.gz": gzip.compress(WARC),
    "zip": zipped(MEMBERS),
    "zip.bz2": bz2.compress(zipped(MEMBERS)),
    "tar": tarred(MEMBERS),
    "tar.xz": tarred(MEMBERS, "xz"),
    "wacz": zipped([("archive/data.warc.gz", gzip.compress(WARC)), ("datapackage.json", b"{}")]),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_an_archive_under_any_name_or_in_a_pipe(cli, kind):
    for name in ("crawl.open", "page.html", "wrong.zip"):
        assert run(write(name, ARCHIVES[kind]))[1:] == ([], [])
        assert run(name).titles == ["One", "Two"]
    assert run("*.open").titles == ["One", "Two"]
    done = cli("run", write("p.yaml", YAML), "--format", "nt", stdin=ARCHIVES[kind])
    assert (done.returncode, done.stdout.split('"')[1::2]) == (0, ["One", "Two"])
    os.mkfifo("pipe")
    threading.Thread(target=write, args=["pipe", ARCHIVES[kind]], daemon=True).start()
    assert run("pipe").titles == ["One", "Two"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WARC, "is an archive"),
        (b"bplist00\xd2\x01\x02_\x10\x0fWebMainResource", "Safari"),
        ('{"html": "<h1 class=\\"a\\">x</h1>"}\n', "is JSON"),
        ('\ufeff[\n  {"html": "<h1>x</h1>"}]', "is JSON"),
        ('id,html\n1,"<h1>a</h1>"\n2,"<h1>b</h1>"\n', "--column"),
        ("Spring range\n\nid;html\n1;<h1>a, b</h1>\n", "--column"),
        ("id\thtml\r\n1\t<h1>a</h1>\r\n".encode("utf-16"), "--column"),
        ('html\n"<h1>a</h1>"\n', "--column"),
        ('id,html,price\n1,"<h1>' + "long " * 5000 + '",2\n', "--column"),
        ("# pages\nhttps://shop.example/a\nhttps://shop.example/b\n", "--urls"),
        ("@prefix s: <https://schema.org/> .\n", "is RDF"),
        ('<https://a.example/> <https://schema.org/name> "a" .\n', "is RDF"),
        ("HTTP/2 200\r\ncontent-type: text/html\r\n\r\n<h1>a</h1>", "HTTP headers"),
        ("%PDF-1.7\n", "a PDF"),
    ],
    ids=range(14),
)
def test_what_is_no_page_is_named(content, message):
    write("site/a.html", content)
    result = run("site")
    assert not result.pages and message in result.problems[0]


@pytest.mark.parametrize(
    "start",
    [
        "Warning: division by zero\nNotice: in line 2\n",
        "Hello, world\nand, as we said",
        "{% extends 'base' %}",
        "{{ title }}",
        "[1] A footnote",
        "---\ntitle: Home\n---\n",
        "https://shop.example/\n",
    ],
)
def test_text_before_the_markup_leaves_it_a_page(start):
    assert run(write("a.html", f"{start}<h1>Yes, it is</h1>")).titles == ["Yes, it is"]


def mhtml(body, *headers, end="--b--\r\n"):
    lines = ["From: <Saved by Blink>", "Subject: =?utf-8?Q?Caf=C3=A9?=", "MIME-Version: 1.0"]
    lines += ["Content-Type: multipart/related;", '\tboundary="b"', "", "--b", *headers, "", body]
    return "\r\n".join([*lines, end])


def test_mhtml_gives_its_main_page_at_the_address_that_it_was_saved_from():
    body = base64.b64encode("<h1>Чай</h1>".encode("koi8-r")).decode()
    headers = ["Content-Type: text/html; charset=koi8-r", "Content-Transfer-Encoding: base64"]
    frame = "--b\r\nContent-Type: text/html\r\n\r\n<h1>Frame</h1>\r\n--b--\r\n"
    write(
        "in/a.mht", mhtml(body, *headers, "Content-Location: http://u:p@a.example/t#x", end=frame)
    )
    write("in/b.mhtml", mhtml("<h1>Local</h1>", "Content-Type: text/html"))
    write("in/c.mhtml", mhtml("<h1>Cut sh", "Content-Type: text/html", end=""))
    result = run("in", base="http://b.example/")
    assert result.pages == [("http://a.example/t", "Чай"), ("http://b.example/b.mhtml", "Local")]
    assert "cut short" in result.problems[0]


def test_files_that_look_like_pages_or_archives_are_counted():
    write("in/a.html", "<h1>a</h1>")
    for name in ("b.php", "about", "index.html?page=2", "notes.txt", "site.css", ".git/x"):
        write(f"in/{name}", "<!DOCTYPE html><h1>b</h1>")
    write("in/LICENSE", "Anyone may use this.")
    write("in/old.open", WARC)
    for location in ("in", "in/*"):
        (warning,) = run(location).warnings
        assert warning.startswith("passed over 4 files: ")
        assert "(3, such as in/about)" in warning and "(in/old.open)" in warning


@given(st.integers(0, 260), st.binary(max_size=6))
def test_damaged_mhtml_is_never_a_crash(at, garbage):
    headers = ["Content-Type: text/html; charset=utf-8", "Content-Location: http://a.example/"]
    content = bytearray(mhtml("<h1>a</h1>", *headers).encode())
    content[at : at + len(garbage)] = garbage
    try:
        page = page_from_file(bytes(content), Page(b"", "urn:a"))
    except PageError as error:
        assert str(error)
    else:
        assert isinstance(page.markup, bytes) and page.iri
