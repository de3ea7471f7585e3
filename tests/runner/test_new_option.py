"""An option that affects results takes one declaration, and then works everywhere.

The tests add such an option to a copy of the package, as a maintainer would: one field in
`Options`, and the code that uses it.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from formats.documents import RDFLIB_ONLY, STREAMED

import html2rdf

DECLARATION = """\
    leave_out: str | None = _option(None, "output", "TEXT", "drop the triples with this text")
"""
USE = """\
        for statements in run.graph.by_subject().values() if self.job.options.leave_out else ():
            for statement in [s for s in statements if self.job.options.leave_out in s]:
                del statements[statement]
"""
# A plain list, which is held as finished N-Triples where the format allows that.
PIPELINE = "properties: {schema:hasPart: {each: li, properties: {schema:name: b}}}"
NAMES = ["Oats", "Rye", "Spelt", "Barley"]
ON_A_CLUSTER = """
import sys, distributed, html2rdf
with distributed.LocalCluster(
    n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
) as cluster:
    html2rdf.load("p.yaml").run(
        "in", "parts", scheduler=cluster.scheduler_address, leave_out=sys.argv[1] or None
    )
"""


def insert_before(path, line, text):
    source = path.read_text("utf-8")
    assert source.count(line) == 1
    path.write_text(source.replace(line, text + line), "utf-8")


@pytest.fixture(scope="module")
def changed_package(tmp_path_factory):
    root = tmp_path_factory.mktemp("package")
    package = shutil.copytree(Path(html2rdf.__file__).parent, root / "html2rdf")
    insert_before(package / "options.py", "    writer: str | None = _option(", DECLARATION)
    insert_before(package / "runner/processor.py", "        if self._validate:\n", USE)
    return root


@pytest.fixture
def python(changed_package, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.html").write_text("".join(f"<li><b>{name}</b>" for name in NAMES))
    (tmp_path / "p.yaml").write_text(PIPELINE)
    environment = os.environ | {"PYTHONPATH": str(changed_package)}

    def run(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    return run


def names_in(output):
    return [name for name in NAMES if name in output]


@pytest.mark.parametrize("format", STREAMED + RDFLIB_ONLY)
def test_it_works_in_every_format(python, format):
    done = python("-m", "html2rdf", "run", "p.yaml", "in", "--format", format, "--leave-out", "Rye")
    assert names_in(done.stdout) == ["Oats", "Spelt", "Barley"]


def test_a_state_extracts_again_when_its_value_changes(python):
    def run(*flags):
        done = python(
            "-m", "html2rdf", "run", "p.yaml", "in", "--state", "s", "--format=nt", *flags
        )
        return names_in(done.stdout), "1 unchanged" in done.stderr

    assert run() == (NAMES, False)
    assert run("--leave-out", "Rye") == (["Oats", "Spelt", "Barley"], False)
    assert run("--leave-out", "Rye", "--workers", "1") == (["Oats", "Spelt", "Barley"], True)
    assert run("--leave-out", "Oats") == (["Rye", "Spelt", "Barley"], False)


def test_a_cluster_makes_its_parts_again_when_its_value_changes(python, tmp_path):
    def run(text):
        python("-c", ON_A_CLUSTER, text)
        return names_in("".join(part.read_text() for part in tmp_path.glob("parts/part-*")))

    assert run("") == NAMES
    assert run("Rye") == ["Oats", "Spelt", "Barley"]
