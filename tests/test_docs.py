"""The examples in the README and the docs run, in a copy of the repository's samples.

A fenced block marked `file=NAME` is written to that file. A `console` block holds `$ command`
lines, each followed by its output, in which a line of `...` stands for any lines. A `pycon` block
is a doctest. A block marked `skip` needs the internet or a server, and has its own tests.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import html2rdf

ROOT = Path(__file__).parent.parent
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("benchmarks/*.md")]
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        lines = expected.rstrip("\n").splitlines()
        pattern = "".join(r"(?:.*\n)*?" if s == "..." else f"{re.escape(s)}\n" for s in lines)
        pattern = re.sub(r"\d+\\\.\d\d\\ s\n", lambda _: r"[\d.]+ s\n", pattern)  # A run's seconds.
        output = done.stdout.rstrip("\n") + "\n" * bool(done.stdout.strip("\n"))
        assert re.fullmatch(pattern, output), f"{command}\n{done.stdout}"


def run_pycon(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0
    names.update(test.globs)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_examples(document, tmp_path, monkeypatch):
    for folder in ("pipelines", "samples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {}
    for info, block in BLOCK.findall(document.read_text("utf-8")):
        if file := re.search(r"file=(\S+)", info):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(block, "utf-8")
            if file[1].endswith(".yaml") and "faulty" not in info:
                # A shared model has no rules. It is checked by the example that includes it.
                assert file[1].endswith("model.yaml") or html2rdf.load(file[1]).model.actions
        elif info == "console":
            run_console(block)
        elif info == "pycon":
            run_pycon(block, names)


def anchors_of(document):
    """Return the anchors that GitHub gives to the headings of a Markdown file."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", document.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("document", [*DOCUMENTS, *OTHER_PAGES], ids=lambda path: path.name)
def test_links_lead_somewhere(document):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", document.read_text("utf-8")))
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)", prose):
        name, _, anchor = link.partition("#")
        target = document.parent / name if name else document
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_guide_builds_the_example_pipeline():
    _comment, rules = (ROOT / "pipelines" / "school.yaml").read_text("utf-8").split("\n", 1)
    assert rules in (ROOT / "docs" / "guide.md").read_text("utf-8")
