"""Every command reads a page, and fails on one, in the same way."""

import gzip
import json
import os
from pathlib import Path

import pytest
from runs import BASE, subjects, write

pytestmark = pytest.mark.usefixtures("pipeline")


def test_bad_pages_are_reported_and_the_rest_is_written(cli):
    write("in/good.html")
    write("in/image.html", b"\x89PNG\r\n\x1a\n" + bytes(50))
    write("in/bomb.html.gz", gzip.compress(bytes(3_000_000)))
    write("in/cut.html.gz", gzip.compress(b"<b>1</b>" * 99)[:-9])
    write("in/broken.xhtml", "<p>")
    os.symlink("gone", "in/link.html")
    done = cli("run", "p.yaml", "in", *BASE, "--size-limit=1", "-o", "o.nt", "--report", "r.json")
    assert done.returncode == 1
    assert subjects(Path("o.nt").read_text()) == ["http://e.example/good.html"]
    reasons = ["size limit", "well-formed", "damaged gzip", "an image", "cannot be read"]
    problems = json.loads(Path("r.json").read_text())["problems"]
    assert all(
        r in p["message"] and r in done.stderr for r, p in zip(reasons, problems, strict=True)
    )


@pytest.mark.parametrize("command", ["run p.yaml", "explain p.yaml", "query b", "suggest"])
def test_a_row_over_the_size_limit_is_a_problem(cli, command):
    write("feed.jsonl", "\n".join(json.dumps({"html": "<h1>a</h1><b>1</b>" * n}) for n in (1, 99)))
    done = cli(*command.split(), "feed.jsonl", "--column", "html", "--size-limit", 0.001)
    assert done.returncode == 1
    assert "over the size limit" in done.stderr
