"""A mix of units is one problem of the whole run, however its pages were processed."""

import subprocess
import sys

import pytest

import html2rdf

PIPELINE = "properties: {schema:weight: {select: b, as: integer}}"
MIXED = 'mixes units: 39 in kg ("0 kg" in pages/00.html), 1 in g ("300 g" in pages/37.html)'


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.yaml").write_text(PIPELINE)
    (tmp_path / "pages").mkdir()
    for number in range(40):
        weight = "300 g" if number == 37 else f"{number} kg"
        (tmp_path / f"pages/{number:02}.html").write_text(f"<b>{weight}</b>")


def problems(output="out.nt", **options):
    report = html2rdf.load("p.yaml").run("pages", output, base="https://a.example/", **options)
    return [problem.message.partition(";")[0] for problem in report.problems]


@pytest.mark.parametrize("workers", [1, 2])
def test_across_pages_and_workers(workers):
    assert problems(workers=workers) == [MIXED]


def test_unchanged_pages_still_count_under_a_state(tmp_path):
    assert problems(state="state") == problems(state="state") == [MIXED]
    (tmp_path / "pages/37.html").write_text("<b>37 kilograms</b>")
    assert problems(state="state") == []
    (tmp_path / "pages/37.html").write_text("<b>300 g</b>")
    assert problems(state="state") == [MIXED]


def test_on_a_cluster_and_from_its_receipts(tmp_path):
    import distributed

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **settings) as cluster:
        for _ in range(2):
            [problem] = problems("out", scheduler=cluster.scheduler_address)
            assert problem.replace(f"{tmp_path}/", "") == MIXED


def test_records_report_it_too():
    found = []
    assert len(list(html2rdf.load("p.yaml").records("pages", on_problem=found.append))) == 40
    assert [problem.message.partition(";")[0] for problem in found] == [MIXED]


def test_explain_reports_it_too():
    command = [sys.executable, "-m", "html2rdf", "explain", "p.yaml", "pages"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and MIXED in done.stderr and "1 problem" in done.stdout
