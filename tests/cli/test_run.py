"""The messages and the exit status of `html2rdf run`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from runs import BASE, corpus, posix, write

import html2rdf

pytestmark = pytest.mark.usefixtures("pipeline")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.html"], "gone.html: no such file"),
        (["empty"], "empty: holds no pages"),
        (["a", "b", *BASE], "a/x.html and b/x.html would both be"),
        (["a", "--base", "example.org"], "--base must be an absolute IRI"),
        (["a", "--encoding", "utf-9"], "not an encoding"),
        (["a", "-o", "gone/out.ttl"], "gone/out.ttl: cannot be written"),
        (["a", "-o", "out.txt"], "--format"),
        (["a", "--workers", "0"], "--workers"),
    ],
)
def test_a_wrong_call(cli, arguments, message):
    write("a/x.html")
    write("b/x.html")
    write("empty/notes.txt")
    done = cli("run", "p.yaml", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_problems_are_capped_on_the_terminal_and_complete_in_the_report(cli):
    write("a.html", "".join(f"<b>x\x1b{letter}</b>" for letter in "abcdefghijkl"))
    done = cli("run", "p.yaml", "a.html", "--report", "r.json")
    assert done.stderr.count('a.html: schema:n (p.yaml:2): "x\\x1b') == 8
    assert "and 4 more" in done.stderr
    assert len(json.loads(Path("r.json").read_text())["problems"]) == 12


def test_a_relative_link_in_a_file_points_to_base(cli):
    write("a.html", "<a href=b>")
    Path("p.yaml").write_text("properties: {schema:url: {select: a, attribute: href, as: iri}}")
    assert "--base" in cli("run", "p.yaml", "a.html").stderr
    assert "--base" not in cli("run", "p.yaml", "a.html", *BASE).stderr


@posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_quietly(unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    write("a.html", "".join(f"<b>{number}</b>" for number in range(20_000)))
    done = subprocess.run(
        f"set -o pipefail; '{sys.executable}' -m html2rdf run p.yaml a.html | head -1",
        shell=True,
        executable="bash",
        capture_output=True,
    )
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", 1)


@posix
def test_a_terminal_gets_a_progress_bar(cli):
    import pty
    import termios

    corpus()
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    cli("run", "p.yaml", "many", "-o", "o.nt", capture_output=False, stderr=theirs)
    assert b"/40 [" in os.read(ours, 4096)


def test_plain_names_give_records_but_no_rdf(cli):
    write("a.html")
    Path("p.yaml").write_text("properties: {n: b}")
    done = cli("run", "p.yaml", "a.html")
    assert done.returncode == 2
    assert 'p.yaml:1: "n" is a plain name' in done.stderr


def test_version_and_help(cli):
    assert cli("--version").stdout == f"html2rdf {html2rdf.__version__}\n"
    assert "check" in cli().stdout
    assert cli("nonsense").returncode == 2
