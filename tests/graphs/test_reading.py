"""Every RDF file that a run writes is read as the same graph, and other files are refused."""

import bz2
import gzip
import http.server
import lzma
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import html2rdf
from html2rdf import UsageError, diff
from html2rdf.graphs.database import open_scratch_database

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

FORMATS = "nt ttl nq trig jsonld rdfxml n3 longturtle pretty-xml trix hext patch".split()  # noqa: SIM905
PIPELINE = """
prefixes: {geo: "http://www.w3.org/2003/01/geo/wgs84_pos#"}
root_class: schema:WebPage
properties:
  schema:name: {select: h1, lang: auto}
  schema:text: {select: h1, attribute: title}
  schema:price: {select: b, as: decimal}
  schema:url: {select: a, attribute: href, as: iri}
  schema:hasPart: {each: li, class: schema:Thing, properties: {schema:name: {}}}
"""
PAGE = """<html lang=pt-BR>
<h1 title=' "a" \\u0041\t&#13;&#10;<urn:g> . \u2028\x7f😀 '>Pão &amp; "x" _:y</h1>
<b>2,50</b><a href="geo:48.2,16.3"></a><a href="/ü/[1]?q=%zz|^"></a><li>same<li>same<li>other"""
PART = {"class": "schema:Thing", "properties": {"schema:name": {}}}
TRIPLE = '<urn:a> <urn:p> "x" .\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.nt").write_text(TRIPLE)


def write_run(output, **options):
    Path("p.yaml").write_text(PIPELINE)
    Path("page.html").write_text(PAGE, "utf-8")
    html2rdf.load("p.yaml").run("page.html", output=output, base="https://e.example/", **options)
    return output


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["b.data.gz", "b.nt"])
def test_each_format_is_read_whatever_the_file_is_called(format, name):
    assert not diff(write_run("a.nt"), write_run(name, format=format))


@pytest.mark.parametrize("format", FORMATS[:6])
def test_rdflibs_spelling_is_read_too(format):
    assert not diff(write_run("a.nt"), write_run(f"b.{format}", writer="rdflib"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_without_triples_is_an_empty_graph(format):
    html2rdf.load({"properties": {"schema:name": "h1"}}).run(
        html2rdf.Page("<p>"), output=f"empty.{format}"
    )
    assert diff(f"empty.{format}", "one.nt").added == 1


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TRIPLE.encode()),
        bz2.compress(TRIPLE.encode()),
        lzma.compress(TRIPLE.encode()),
        TRIPLE.encode("utf-8-sig"),
        TRIPLE.encode("utf-16"),
        TRIPLE.replace("\n", "\r\n").encode(),
        TRIPLE.strip().encode(),
        b'# note\n<urn:a>\t<urn:p>  "\\u0078"^^<http://www.w3.org/2001/XMLSchema#string>.',
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it(content):
    Path("it's [1]*.NT").write_bytes(content)
    assert not diff("one.nt", "it's [1]*.NT")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", b"<!doctype html><h1>x</h1>", "is HTML or XML, not RDF"),
        ("a.json", b'[{"name": "x"}]', "holds records, not RDF"),
        ("a.csv", b"name,price\nx,1\n", "holds records, not RDF"),
        ("a.yaml", PIPELINE.encode(), "cannot be read as Turtle.* line 2"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "cannot be read as Turtle"),
        ("a.nt", TRIPLE.encode() * 2 + b"<urn:a> <urn:p>", "cannot be read as N-Triples.* line 3"),
        ("a.nt.gz", gzip.compress(TRIPLE.encode() * 99)[:-9], "cannot be read"),
        ("a.patch", f"TX .\nD {TRIPLE}TC .".encode(), "not a whole graph"),
        ("a.ttl", b"<urn:a> <urn:p> <<( <urn:a> <urn:p> 1 )>> .", "RDF 1.2"),
    ],
    ids=range(9),
)
def test_a_file_that_is_not_rdf_is_refused(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(UsageError, match=f"^{name}: .*{message}"):
        diff("one.nt", name)


@pytest.mark.parametrize("format", ["jsonld", "rdfxml", "trig", "trix"])
def test_a_cut_file_is_not_taken_for_a_smaller_graph(format):
    path = Path(write_run(f"a.{format}"))
    path.write_bytes(path.read_bytes().rstrip().rpartition(b"\n")[0])
    with pytest.raises(UsageError, match="cannot be read as"):
        diff("one.nt", path)


def test_large_json_ld_is_read_in_pieces_and_its_mistakes_keep_their_lines():
    pipeline = html2rdf.load({"properties": {"schema:hasPart": {"each": "li", **PART}}})
    for name in ("a.nt", "a.jsonld"):
        pipeline.run(html2rdf.Page("<li>a" * 5000, "https://e.example/"), output=name)
    assert not diff("a.nt", "a.jsonld")
    lines = Path("a.jsonld").read_text().splitlines()
    lines[-5] += "?"
    Path("a.jsonld").write_text("\n".join(lines))
    with pytest.raises(UsageError, match=f"line {len(lines) - 4} "):
        diff("a.nt", "a.jsonld")


@pytest.mark.parametrize("name", ["missing.nt", "."])
def test_a_file_that_cannot_be_opened_has_status_2(cli, name):
    done = cli("diff", "one.nt", name)
    assert done.returncode == 2 and f"{name}: cannot be read" in done.stderr


def test_a_file_makes_us_read_no_other_file_or_url():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    Path("private.json").write_text('{"@context": {"p": "urn:PRIVATE"}}')
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for url in (
            f"http://127.0.0.1:{server.server_port}/",
            Path.cwd().as_uri() + "/private.json",
        ):
            entity = f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e SYSTEM "{url}">]>'
            for content in (
                f'{{"@context": "{url}", "@id": "urn:a", "p": "x"}}',
                f'{{"@context": {{"@version": 1.1, "@import": "{url}"}}, "p": "x"}}',
                f'{entity}<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
                "<r:Description><r:value>&e;</r:value></r:Description></r:RDF>",
                f"{entity}<TriX><graph><triple><uri>urn:a</uri><uri>urn:p</uri>"
                "<plainLiteral>&e;</plainLiteral></triple></graph></TriX>",
            ):
                Path("file").write_text(content)
                with pytest.raises(UsageError, match="cannot be read as") as error:
                    diff("one.nt", "file")
                assert "PRIVATE" not in str(error.value)
        server.shutdown()
    assert requests == []


def test_progress_reaches_the_size_of_the_file():
    Path("large.nt").write_text(TRIPLE * 50_000)
    calls = []
    diff("one.nt", "large.nt", progress=lambda *call: calls.append(call))
    done = [done for stage, done, _ in calls if stage == "reading large.nt"]
    assert len(done) > 2 and done == sorted(done) and done[-1] == Path("large.nt").stat().st_size


@pytest.mark.parametrize("package", ["duckdb", "pyoxigraph"])
def test_a_missing_package_names_the_extra(package):
    program = f"""import sys; sys.modules["{package}"] = None
from html2rdf.cli import main; sys.exit(main(["diff", "one.nt", "one.nt"]))"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 2 and 'pip install "html2rdf[graphs]"' in done.stderr


def test_ctrl_c_stops_a_query_and_removes_the_temporary_files():
    with pytest.raises(KeyboardInterrupt), open_scratch_database("diff", None) as database:
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        database.run("SELECT max(hash(range)) FROM range(10_000_000_000)")
    assert not database.folder.exists()
