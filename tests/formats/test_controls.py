"""A page's text never reaches a terminal as a command."""

import csv
import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from formats.documents import RDFLIB_ONLY, STREAMED

import html2rdf
from html2rdf.formats import Vocabulary, Writer

TEXT = "a\x1b]0;b\x07c\x08d\x0ee\x9b31mf"
COMMANDS = re.compile("[\x07\x08\x0e\x1b\x80-\x9f]")
RECORDS = ["json", "jsonl", "csv", "tsv"]


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    cards = f"<li class=card><b>{TEXT}</b><i>\x9b\x01\x7f</i></li>" * 3
    page = f"<meta charset=utf-8><title>{TEXT}</title><h1>{TEXT}</h1>{cards}<p>{'x ' * 999}"
    block = f'<script type="application/ld+json">{json.dumps([TEXT])}</script>'
    (tmp_path / "a.html").write_text(page + block, "utf-8")
    rules = "{dc:title: h1, dc:type: {select: i, truncate: 1}, dc:subject: i, dc:date: h2}"
    (tmp_path / "p.yaml").write_text(f"properties: {rules}")


def on_terminal(folder, *arguments):
    import pty

    screen, device = pty.openpty()
    command = [sys.executable, "-m", "html2rdf", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=device, stderr=device):
        os.close(device)
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 65536):
                shown += piece
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    "command",
    [
        *(f"run p.yaml a.html --format {name}" for name in ["nt", "trix", *RECORDS]),
        "run p.yaml a.html -o /dev/stdout --format nt --provenance /dev/stderr",
        "explain p.yaml a.html",
        "suggest a.html",
        "query li a.html --json",
    ],
)
def test_a_terminal_gets_no_control_character(tmp_path, command):
    shown = on_terminal(tmp_path, *command.split())
    assert "31mf" in shown
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", shown)


@pytest.mark.parametrize("name", [*STREAMED, *RDFLIB_ONLY, *RECORDS])
def test_each_format_is_safe_in_a_pipe_too(tmp_path, name):
    html2rdf.load(tmp_path / "p.yaml").run(tmp_path / "a.html", tmp_path / "out", format=name)
    written = (tmp_path / "out").read_text("utf-8")
    assert written.strip() and not COMMANDS.search(written)


def test_a_feeds_page_is_safe_in_csv(cli, tmp_path):
    (tmp_path / "f.csv").write_text(f"id,html\n1,<h1>{TEXT}</h1>\n", "utf-8")
    out = cli("run", "p.yaml", "f.csv", "--column", "html", "--format", "csv").stdout
    assert out.count("31mf") == 2 and not COMMANDS.search(out)


def test_query_is_safe_in_a_pipe_too(cli):
    out = cli("query", "h1", "a.html", "--extract", "text", "--json").stdout
    assert json.loads(out) == [TEXT]
    assert not COMMANDS.search(out)


def test_records_keep_the_text(cli, tmp_path):
    assert json.loads(cli("run", "p.yaml", "a.html", "--format", "jsonl").stdout)["dc:title"] == [
        TEXT
    ]
    cli("run", "p.yaml", "a.html", "-o", "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8", newline="") as table:
        assert next(csv.DictReader(table))["dc:title"] == (
            r"a\u001B]0;b\u0007c\u0008d\u000Ee\u009B31mf"
        )


def test_a_new_writer_escapes_terminal_codes_without_being_told():
    class PlainWriter(Writer):
        def encode(self, data):
            return TEXT.encode()

    assert json.loads(b'"%s"' % (written := PlainWriter(Vocabulary({})).page(None))) == TEXT
    assert not COMMANDS.search(written.decode())
