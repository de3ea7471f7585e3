"""Work that is shared among processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from runs import corpus, opened_once_read, posix

import html2rdf

pytestmark = pytest.mark.usefixtures("pipeline")


@pytest.mark.parametrize("format", ["nt", "ttl", "jsonld", "json"])
def test_any_number_of_workers_gives_the_same_bytes(cli, format):
    corpus()
    runs = [cli("run", "p.yaml", "many", "--format", format, "--workers", n) for n in (1, 2, 5)]
    assert len({(done.stdout, done.stderr.rpartition(",")[0]) for done in runs}) == 1
    assert "40 problems" in runs[0].stderr


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_script_needs_no_main_guard(method):
    corpus()
    Path("script.py").write_text(
        f"import multiprocessing, html2rdf; multiprocessing.set_start_method({method!r})\n"
        "print(html2rdf.load('p.yaml').run('many', 'o.nt', workers=2).triples)"
    )
    assert (
        subprocess.check_output([sys.executable, "script.py"], stderr=subprocess.STDOUT) == b"80\n"
    )


@posix
@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("group", signal.SIGINT, 130),
        ("parent", signal.SIGTERM, 143),
        ("workers", signal.SIGKILL, 3),
    ],
)
def test_a_signal_leaves_the_old_output_and_no_worker(old_output, victim, number, status):
    corpus()
    os.mkfifo("many/never.html")
    command = [
        sys.executable,
        "-m",
        "html2rdf",
        "run",
        "p.yaml",
        "many",
        "-o",
        old_output,
        "--workers=2",
    ]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    # From here on, a worker is in the middle of the run.
    with opened_once_read("many/never.html", process):
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        targets = {"group": [-process.pid], "parent": [process.pid], "workers": children}
        for pid in targets[victim]:
            os.kill(int(pid), number)
        errors = process.communicate(timeout=30)[1]
    assert (process.returncode, len(children)) == (status, 2)
    assert "Traceback" not in errors
    assert not any(Path(f"/proc/{pid}").exists() for pid in children)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_records_too_deep_to_leave_a_worker():
    next_one = {"properties": {"next": {"each": "+ p", "index": 0, "use": "next"}}}
    first = {"each": "p", "index": 0, "use": "next"}
    pipeline = html2rdf.load({"templates": {"next": next_one}, "properties": {"next": first}})
    pages = [html2rdf.Page("<p>" * 12_000 + letter * 2_000_000) for letter in "ab"]
    for record in pipeline.records(pages, workers=2):
        depth = 0
        while record := record["next"]:
            depth += 1
        assert depth == 12_000
