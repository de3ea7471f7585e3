"""Hostile input and a failing machine: the right result or a clear refusal, and nothing lost."""

import csv
import errno
import gzip
import io
import json
import os
import pickle
import signal
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from runs import opened_once_read, posix

import html2rdf
from html2rdf import Page, RunError, UsageError

PIPELINE = "properties: {schema:n: {select: b, as: integer}}"


@pytest.fixture(autouse=True)
def pipeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text(PIPELINE)
    Path("in").mkdir()
    Path("in/a.html").write_text("<b>1</b><b>no</b>")
    Path("o.nt").write_text("old")
    yield html2rdf.load("p.yaml")
    assert not list(Path().rglob("*.tmp"))


def shell(line):
    command = f"'{sys.executable}' -m html2rdf {line}"
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr
    return done


def is_kept():
    return Path("o.nt").read_text() == "old"


@posix
@pytest.mark.parametrize("streams", [">&-", "2>&-", "<&- >&- 2>&-", "2>/dev/full", "2> >(true)"])
def test_streams_that_a_run_does_not_need_change_nothing(streams):
    assert shell(f"run p.yaml in -o o.nt {streams}").returncode == 1
    assert Path("o.nt").read_text().count("\n") == 1


@posix
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("run p.yaml in >&-", 3, "cannot write the output"),
        ("query b in >&-", 3, "cannot write the output"),
        ("run p.yaml - 0>/dev/null", 2, "standard input cannot be read"),
        ("run p.yaml - <&-", 2, "standard input is closed"),
        ("run p.yaml in -o o.nt --report /dev/full", 3, "cannot write /dev/full"),
        ("run p.yaml in -o o.nt --provenance /dev/full", 3, "cannot write /dev/full"),
        ("run p.yaml in -o o.nt --report -", 2, "/dev/stdout"),
        ("run p.yaml in -o new/ --format nt", 2, "new/: cannot be written"),
        ("run p.yaml in -o '' --format nt", 2, "cannot be written"),
        ("run /dev/zero in", 2, "too large for a pipeline"),
    ],
)
def test_a_stream_or_file_that_cannot_serve(line, status, message):
    done = shell(line)
    assert (done.returncode, is_kept()) == (status, True)
    assert message in done.stderr


@posix
@pytest.mark.parametrize("option", ["report", "provenance"])
def test_only_the_reader_of_the_results_may_leave_early(pipeline, option):
    reading, writing = os.pipe()
    os.close(reading)
    with pytest.raises(RunError, match="Broken pipe"):
        pipeline.run("in", "o.nt", **{option: f"/dev/fd/{writing}"})
    os.close(writing)
    assert is_kept()


@posix
def test_a_descriptor_is_written_where_it_stands():
    shell("run p.yaml in -o /dev/stdout --format nt >> o.nt")
    assert Path("o.nt").read_text().startswith("old<file:")


@posix
def test_help_in_an_ascii_locale(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert "--format" in shell("run --help").stdout


@pytest.mark.parametrize(
    ("given", "output", "options"),
    [
        ("in", "p.yaml", {}),
        ("in", "o.nt", {"report": "p.yaml"}),
        ("in", "in/a.html", {}),
        ("**/*.html", "in/a.html", {}),
        ({"in/a.html"}, "in/a.html", {}),
        ("*.nt", "o.nt", {"column": "html"}),
        ([], "o.nt", {"urls": "o.nt"}),
    ],
)
def test_nothing_that_is_read_is_overwritten(pipeline, given, output, options):
    with pytest.raises(UsageError, match="is both"):
        pipeline.run(given, output, format="nt", **options)


@pytest.mark.parametrize("given", ["in", "in/*"])
def test_an_output_may_lie_beside_the_pages(pipeline, given):
    assert [pipeline.run(given, "in/o.nt").pages for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("option", ["output", "report", "provenance"])
def test_a_folder_that_vanishes(pipeline, option):
    def pages():
        yield Page("<b>1</b>")
        os.rename("in", "../" + Path.cwd().name + "-gone")

    with pytest.raises(RunError, match=r"cannot write in/x\.nt"):
        pipeline.run(pages(), **{"output": "o.nt", option: "in/x.nt"})
    assert is_kept()


@pytest.mark.parametrize("options", [{"format": "csv"}, {"report": "r.json"}])
def test_no_room_for_a_temporary_file(pipeline, monkeypatch, options):
    monkeypatch.setattr(tempfile, "tempdir", "gone")
    markup = f"<b>{'x' * 5_000_000}</b>"
    with pytest.raises(RunError, match="TMPDIR"):
        pipeline.run(Page(markup, cells={"html": markup}), "o.nt", **options)
    assert is_kept()
    assert not Path("r.json").exists()


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (FileNotFoundError(errno.ENOENT, "mine"), FileNotFoundError),
        (ValueError("mine"), ValueError),
        (MemoryError(), RunError),
    ],
)
def test_inputs_that_raise(pipeline, error, raised):
    def pages():
        yield Page("<b>1</b>")
        raise error

    with pytest.raises(raised):
        pipeline.run(pages(), "o.nt")
    assert is_kept()


def test_problems_are_passed_on_during_the_run_and_all_reach_the_file(pipeline):
    problems, seen_before_the_end = [], []

    def pages():
        yield from (Page(f"<b>no</b><b>{number}</b>") for number in range(1000))
        seen_before_the_end.extend(problems)

    report = pipeline.run(pages(), "o.nt", on_problem=problems.append, report="r.json", workers=1)
    assert seen_before_the_end
    assert (len(problems), report.problems) == (1000, [])
    assert json.loads(Path("r.json").read_text())["problems"] == [p._asdict() for p in problems]


def test_errors_and_reports_pickle(pipeline):
    calls = [
        lambda: html2rdf.load({"x": 1}),
        lambda: pipeline.graph("gone"),
        lambda: pipeline.records("in"),
        lambda: pipeline.run("in", "o.nt", fail_fast=True),
    ]
    for call in calls:
        with pytest.raises(html2rdf.Html2RdfError) as raised:
            call()
        copy = pickle.loads(pickle.dumps(raised.value))
        assert (str(copy), vars(copy)) == (str(raised.value), vars(raised.value))


@posix
def test_a_repeated_signal_does_not_cut_the_cleaning_short():
    os.mkfifo("in/never.html")
    command = [sys.executable, "-m", "html2rdf", "run", "p.yaml", "in", "-o", "o.nt"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    with opened_once_read("in/never.html", process):
        while process.poll() is None:
            process.send_signal(signal.SIGTERM)
    assert (process.communicate()[1], is_kept()) == ("html2rdf: interrupted\n", True)


def test_a_deep_record_keeps_its_values_in_a_table_of_bounded_width():
    step = {"properties": {"n": {"text": "own"}, "next": {"each": "+ p", "use": "step"}}}
    pipeline = html2rdf.load(
        {"templates": {"step": step}, "properties": {"next": {"each": "p:eq(0)", "use": "step"}}}
    )
    pipeline.run(Page("<p>§" * 3000), table := io.BytesIO(), format="csv")
    text = table.getvalue().decode()
    assert len(next(csv.reader(text.splitlines()))) <= 101
    assert text.count("§") == 3000


def tar_header(name, size, kind):
    member = tarfile.TarInfo(name)
    member.size, member.type = size, kind
    return member.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize(
    "rest",
    [
        tar_header("b", 1 << 40, tarfile.XHDTYPE),
        tar_header("b", 1 << 40, tarfile.GNUTYPE_LONGNAME),
        (tar_header("b", 512, tarfile.GNUTYPE_LONGNAME) + b"b" * 512) * 2000,
    ],
    ids=["pax", "name", "chain"],
)
def test_tar_headers_without_end(pipeline, rest):
    page = tar_header("a.html", 512, tarfile.REGTYPE) + b"<b>1</b>".ljust(512)
    Path("a.tar").write_bytes(page + rest)
    report = pipeline.run("a.tar", "o.nt")
    assert report.triples == 1
    assert "header" in report.problems[0].message


def test_empty_lines_without_end(pipeline):
    for name in ("a.csv.gz", "a.warc.gz"):
        Path(name).write_bytes(gzip.compress(b"\n" * 1_000_000))
    with pytest.raises(UsageError, match="empty lines"):
        pipeline.run("a.csv.gz", "o.nt", column="html")
    with pytest.raises(html2rdf.ProblemsError, match="empty lines"):
        pipeline.graph("a.warc.gz")
