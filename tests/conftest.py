import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from stores import oxigraph, real, scripted, store, virtuoso

import html2rdf

__all__ = ["oxigraph", "real", "scripted", "store", "virtuoso"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


def pytest_configure(config):
    # An xdist worker has a thread that `threading` does not list, and a forked child never uses.
    if hasattr(config, "workerinput"):
        config.addinivalue_line("filterwarnings", "ignore:.*is multi-threaded:DeprecationWarning")


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's folder. Gives the finished process, with text output."""

    def run(*arguments, stdin=b"", **keywords):
        command = [sys.executable, "-m", "html2rdf", *map(str, arguments)]
        keywords = {"cwd": tmp_path, "capture_output": True, "timeout": 120} | keywords
        done = subprocess.run(command, input=stdin, **keywords)
        done.stdout, done.stderr = ((raw or b"").decode() for raw in (done.stdout, done.stderr))
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def in_a_folder(tmp_path, monkeypatch):
    """Make the test's folder the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pipeline(in_a_folder):
    """p.yaml, in the test's folder, which becomes the working folder."""
    Path("p.yaml").write_text("source_info: true\nproperties: {schema:n: {select: b, as: integer}}")
    return html2rdf.load("p.yaml")


@pytest.fixture
def old_output(pipeline):
    """An output that the test must leave as it is, with nothing beside it."""
    Path("out").mkdir()
    Path("out/o.nt").write_text("old")
    yield "out/o.nt"
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [("o.nt", "old")]
