"""What a second run with a state does with each page, for each kind of input and output."""

import io
import json
import os
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from runs import posix, with_room_for, write

import html2rdf
from html2rdf import Page, RunError, UsageError
from html2rdf.runner.processor import Processor
from html2rdf.runner.state import recall
from html2rdf.runner.state.state import last_good_pages
from html2rdf.sources.files import File

pytestmark = pytest.mark.usefixtures("pipeline")

RULES = {"properties": {"schema:name": "h1", "schema:price": {"select": "b", "as": "decimal"}}}
SHOP = html2rdf.load(RULES)
BASE = "https://mill.example/"


def item(name, price="1.50"):
    return f"<h1>{name}</h1><b>{price}</b>"


@pytest.fixture(autouse=True)
def site(pipeline):
    for name in "abcdef":
        write(f"in/{name}.html", item(name))


@pytest.fixture
def parsed(monkeypatch):
    """The labels of the pages that are extracted."""
    labels, process = [], Processor._parse

    def noting(self, page, digest=b""):
        labels.append(page.label)
        return process(self, page, digest)

    monkeypatch.setattr(Processor, "_parse", noting)
    return labels


def run(inputs="in", output="o.nt", pipeline=SHOP, **options):
    return pipeline.run(inputs, output, state="state", base=BASE, **options)


def fates(report):
    return {fate: count for fate, count in report.changes.items() if count}


def assert_as_a_plain_run(inputs="in", output="o.nt", pipeline=SHOP, **options):
    pipeline.run(inputs, f"plain-{output}", base=BASE, force=True, **options)
    assert Path(output).read_bytes() == Path(f"plain-{output}").read_bytes()


@pytest.mark.parametrize(
    "format", ["nt", "ttl", "nq", "trig", "jsonld", "rdf", "json", "jsonl", "csv", "trix", "nt.gz"]
)
def test_only_what_changed_is_extracted_and_the_output_is_whole(format, parsed):
    assert fates(run(output=f"o.{format}")) == {"added": 6}
    write("in/b.html", item("b", "2.00"))
    write("in/cc.html", item("cc"))
    os.remove("in/e.html")
    os.remove(f"o.{format}")
    parsed.clear()
    report = run(output=f"o.{format}")
    assert fates(report) == {"added": 1, "changed": 1, "removed": 1, "unchanged": 4}
    assert parsed == ["in/b.html", "in/cc.html"]
    assert_as_a_plain_run(output=f"o.{format}")


def test_a_file_is_unchanged_by_its_times_or_else_by_its_content(monkeypatch, parsed):
    time.sleep(0.03)
    run()
    before = os.stat("in/a.html")
    write("in/a.html", item("A"))
    os.utime("in/a.html", ns=(before.st_atime_ns, before.st_mtime_ns))
    os.utime("in/b.html")
    os.link("in/c.html", "c.backup")
    time.sleep(0.03)
    parsed.clear()
    assert (fates(run()), parsed) == ({"changed": 1, "unchanged": 5}, ["in/a.html"])
    monkeypatch.setattr(File, "load", None)
    assert fates(run()) == {"unchanged": 6}


def test_a_file_that_takes_anothers_place_is_read_though_their_times_agree(monkeypatch):
    def stat(path, real=os.stat, **options):
        return os.stat_result(real(path, **options), {"st_mtime_ns": 1, "st_ctime_ns": 1})

    monkeypatch.setattr(os, "stat", stat)
    run()
    os.replace("in/b.html", "in/a.html")
    assert fates(run()) == {"changed": 1, "removed": 1, "unchanged": 4}


def test_a_reader_that_leaves_fails_the_run_since_the_state_is_not_saved():
    class Closed(io.BytesIO):
        def write(self, data):
            raise BrokenPipeError

    with pytest.raises(RunError, match="cannot write"):
        run(output=Closed(), format="nt")


def test_an_unchanged_page_has_its_problems_under_its_present_name():
    write("in/a.html", item("a", "ask"))
    first, second = run(), run("./in")
    assert fates(second) == {"unchanged": 6}
    assert second.problems == [first.problems[0]._replace(page="./in/a.html")]
    assert (second.rules, second.triples) == (first.rules, first.triples)


@pytest.mark.parametrize(
    "change",
    [
        {"pipeline": html2rdf.load(RULES | {"root_class": "schema:Product"})},
        {"encoding": "latin1"},
        {"format": "ttl"},
        {"provenance": "p.jsonl"},
    ],
)
def test_another_pipeline_or_option_extracts_again(change):
    run()
    assert fates(run(**change)) == {"changed": 6}
    assert fates(run(**change, timeout=5, workers=2, report="r.json")) == {"unchanged": 6}
    assert json.loads(Path("r.json").read_text())["changes"]["unchanged"] == 6
    assert_as_a_plain_run(**change)


def test_a_root_that_moves_changes_nothing():
    run(root="in")
    os.rename("in", "moved")
    assert fates(run("moved", root="moved")) == {"unchanged": 6}


def test_provenance_is_whole():
    run(provenance="first.jsonl")
    run(provenance="second.jsonl")
    assert Path("second.jsonl").read_text() == Path("first.jsonl").read_text() != ""


def test_a_python_function_may_have_changed():
    def pipeline(function):
        return html2rdf.load({"properties": {"schema:name": {"select": "h1", "apply": function}}})

    run(pipeline=pipeline(str.lower))
    assert fates(run(pipeline=pipeline(str.upper))) == {"changed": 6}


@pytest.mark.parametrize("broken", [b"", b"\0" * 99, "<p>Back soon"])
@pytest.mark.parametrize("output", ["o.nt", "o.json"])
def test_a_page_that_fails_or_empties_is_kept_until_forced(broken, output):
    run(output=output)
    good = Path(output).read_bytes()
    write("in/c.html", broken)
    for _ in range(2):
        report = run(output=output)
        assert (fates(report), Path(output).read_bytes()) == ({"unchanged": 5, "kept": 1}, good)
        assert "last good result is kept" in report.problems[0].message
    is_unreadable = isinstance(broken, bytes)
    assert ("kept" in fates(run(output=output, force=True))) == is_unreadable
    assert "kept" not in fates(run(output=output, force=True, drop_failed=True))
    assert_as_a_plain_run(output=output)


def test_a_kept_page_is_written_anew_for_another_format_or_prefix():
    run()
    pipeline = html2rdf.load(RULES | {"prefixes": {"mill": BASE}})
    write("in/c.html", b"")
    assert fates(run(output="o.trig", pipeline=pipeline)) == {"changed": 5, "kept": 1}
    write("in/c.html", item("c"))
    assert_as_a_plain_run(output="o.trig", pipeline=pipeline)
    assert fates(run(output="o.trig", pipeline=pipeline)) == {"changed": 1, "unchanged": 5}


@pytest.mark.parametrize(
    ("markup", "count", "message"),
    [("<p>Back soon", 6, "6 of 6"), (b"", 4, "4 of 6"), ("<h1>x</h1>", 6, "html2rdf repair")],
)
def test_a_suspect_run_leaves_the_state_as_it_was(markup, count, message):
    run()
    for name in "abcdef"[:count]:
        write(f"in/{name}.html", markup)
    with pytest.raises(RunError, match=message):
        run(output=io.BytesIO(), format="nt", changes="c.rdfp")
    assert not Path("c.rdfp").exists()
    for name in "abcdef":
        write(f"in/{name}.html", item(name))
    assert fates(run()) == {"unchanged": 6}


def test_rows_of_a_feed_are_known_wherever_they_stand(parsed):
    def feed(*rows):
        write("feed.csv", "url,html\n" + "".join(f"{url},{html}\n" for url, html in rows))

    options = {"column": "html", "url_column": "url"}
    rows = [
        ("/a", item("a")),
        ("/a", item("a2")),
        ("", item("x")),
        ("", item("x")),
        ("/b", item("b")),
    ]
    for output in ("o.nq", "o.csv"):
        feed(*rows)
        run("feed.csv", output, **options)
        feed(("/c", item("c")), *rows[:-1], ("/b", item("b", "3")))
        assert fates(run("feed.csv", output, **options)) == {
            "added": 1,
            "changed": 1,
            "unchanged": 4,
        }
        assert_as_a_plain_run("feed.csv", output, **options)


def test_a_row_that_stays_broken_does_not_stop_removals():
    def night(names, broken):
        rows = "".join(f"/{name},{item(name)}\n" for name in names)
        write("feed.csv", f"url,html\n{rows}{broken}\n")
        return fates(run("feed.csv", column="html", url_column="url"))

    night("abcdefg", "")
    assert night("abcdef", "1,/g,x") == {"unchanged": 6, "kept": 1}
    assert night("abcde", "1,/g,x") == {"unchanged": 5, "kept": 1, "removed": 1}
    assert night("abcd", "2,/e,x") == {"unchanged": 4, "kept": 2}
    assert night("abcd", "") == {"unchanged": 4, "removed": 2}


def capture(name, status=200, markup=None, kind="response", day=1):
    body = f"HTTP/1.1 {status} \r\nContent-Type: text/html\r\n\r\n{markup or item(name)}"
    return (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:x:{name}>\r\n"
        f"WARC-Date: 2020-01-0{day}T00:00:00Z\r\nWARC-Target-URI: {BASE}{name}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}\r\n\r\n"
    )


def warc(*names):
    return "".join(map(capture, names))


@pytest.mark.parametrize(
    ("answer", "fate"),
    [
        ({"status": 503}, "kept"),
        ({"status": 302}, "kept"),
        ({"kind": "revisit"}, "kept"),
        ({"markup": "<p>Back soon"}, "kept"),
        ({"status": 404}, "removed"),
        ({"status": 301}, "removed"),
    ],
)
def test_a_new_crawls_capture_takes_the_place_of_the_last(answer, fate):
    write("first.warc", warc(*"abc"))
    run("first.warc")
    retried = capture("a", 429, day=2) + capture("a", day=2)
    write("second.warc", retried + capture("b", day=2) + capture("c", day=2, **answer))
    report = run("second.warc")
    assert fates(report) == {"changed": 2, fate: 1}
    assert len(report.problems) == Path("o.nt").read_text().count('"c"') == (fate == "kept")


def test_an_archive_that_breaks_off_loses_no_page():
    write("a.warc", warc(*"abcdefg"))
    run("a.warc")
    good = Path("o.nt").read_bytes()
    write("a.warc", warc(*"abcdef")[:-20])
    assert (fates(run("a.warc")), Path("o.nt").read_bytes()) == ({"unchanged": 5, "kept": 2}, good)
    write("a.warc", warc(*"abcdef"))
    assert fates(run("a.warc")) == {"unchanged": 6, "removed": 1}


def test_members_of_an_archive():
    for price in ("1", "2"):
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.writestr("a.html", item("a"))
            archive.writestr("b.html", item("b", price))
        report = run("a.zip")
    assert fates(report) == {"unchanged": 1, "changed": 1}
    assert_as_a_plain_run("a.zip")


def test_graph_and_records_have_a_memory_too(parsed):
    pages = [Page(item("a")), Page(item("b", "2.50"), f"{BASE}b")]
    graph, records = SHOP.graph(pages, state="state"), SHOP.records(pages, state="state")
    parsed.clear()
    assert set(SHOP.graph(pages, state="state")) == set(graph)
    again = SHOP.records(pages, state="state")
    assert (again, again[1]["schema:price"][0].text, parsed) == (records, "2.50", [])


def test_graph_says_that_a_run_is_suspect_even_if_problems_are_let_pass():
    SHOP.graph("in", state="state")
    for name in "abcdef":
        write(f"in/{name}.html", "<p>Back soon")
    with pytest.raises(RunError, match="suspect"):
        SHOP.graph("in", state="state", on_problem=print)


def test_the_order_holds_among_workers_and_long_stretches_of_unchanged_pages(monkeypatch):
    monkeypatch.setattr(recall, "_MOST_WAITING", 7)
    for number in range(60):
        write(f"in/{number}.html", item(number) + " " * 600_000)
    run(workers=2)
    for number in (*range(10, 25), 40, 59):
        write(f"in/{number}.html", item(number, "9") + " " * 600_000)
    assert fates(run(workers=2)) == {"changed": 17, "unchanged": 49}
    assert_as_a_plain_run()


def test_a_state_in_use_is_refused_even_if_it_lies_among_the_inputs(cli):
    def pages():
        yield "."
        done = cli("run", "p.yaml", "in", "--state", "state", "-o", "other.json")
        assert (done.returncode, "in use" in done.stderr) == (2, True)
        with pytest.raises(UsageError, match="in use"):
            run()

    assert run(pages()).pages == run(".").pages == 6


def test_a_state_that_cannot_serve():
    run()
    with closing(sqlite3.connect("state/triples.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(UsageError, match="a later html2rdf"):
        run()
    write("state/triples.sqlite", "notes" * 99)
    with pytest.raises(UsageError, match="is damaged"):
        run()
    with pytest.raises(UsageError, match="it is a file"):
        SHOP.run("in", "o.nt", state="p.yaml")


def test_an_error_from_a_database_of_the_callers_is_not_the_states():
    def pages():
        with closing(sqlite3.connect(":memory:")) as database:
            yield from database.execute("SELECT path FROM nowhere")

    with pytest.raises(sqlite3.OperationalError):
        run(pages())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--changes", "c.rdfp"], "needs --state"),
        (["--state", "s", "--changes", "c.rdfp", "--format", "json"], "works on triples"),
        (["--state", "s", "--changes", "o.nt", "-o", "o.nt"], "is both"),
        (["--state", "s", "--scheduler", "tcp://127.0.0.1:1", "-o", "out"], "--scheduler"),
    ],
)
def test_a_wrong_call(cli, arguments, message):
    done = cli("run", "p.yaml", "in", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_the_last_good_run_can_be_read():
    with pytest.raises(UsageError, match="no good run"):
        list(last_good_pages("state"))
    run(output="o.ttl")
    SHOP.run("in", "plain.nt", base=BASE)
    pages = dict(last_good_pages("state"))
    assert (next(iter(pages)), b"".join(pages.values())) == (
        f"{BASE}a.html",
        Path("plain.nt").read_bytes(),
    )


@posix
def test_a_disk_that_fills_as_the_state_is_saved(cli):
    command = ["run", "p.yaml", "in", "--state", "state", "-o", "o.nt", "--changes", "c.rdfp"]
    write("in/a.html", "<b>1</b>")
    cli(*command)
    for number in range(100):
        write(f"in/{number}.html", f"<b>{number}</b>")
    done = cli(*command, **with_room_for(os.path.getsize("state/triples.sqlite")))
    assert (done.returncode, "outputs are new" in done.stderr) == (3, True)
    assert "not replaced" not in done.stderr
    _own_id, *changes = Path("c.rdfp").read_text().splitlines()
    assert "100 added" in cli(*command).stderr
    assert Path("c.rdfp").read_text().splitlines()[1:] == changes
