"""The benchmarks run, and their peers give our values. Nothing here judges a time."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BENCHMARKS = ROOT / "benchmarks"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stopwatch needs wait4")


@pytest.fixture
def harness(monkeypatch):
    """Imports the harness's modules, and forgets their plain names afterwards."""
    monkeypatch.syspath_prepend(BENCHMARKS)
    yield import_module
    for file in BENCHMARKS.glob("*.py"):
        sys.modules.pop(file.stem, None)


def test_every_program_gives_the_values_of_its_peers(harness, tmp_path):
    run = harness("run")
    programs = list(run.installed(run.PROGRAMS))
    run.compile_programs(tmp_path, any(program.needs == "jsoup" for program in programs))
    groups = [[program for program in programs if program.input == name] for name in run.INPUTS]
    heats = [run.Heat(group, tmp_path / group[0].input, tmp_path) for group in groups if group]
    measured = {}
    with ProcessPoolExecutor(2) as pool:
        for figures in [pool.submit(heat.measure, 2, seed=1, runs=1) for heat in heats]:
            measured |= figures.result()
    for heat in heats:
        heat.compare_values()
    assert set(measured) == {program.name for program in programs if not program.only_checks}


def test_values_that_change_places_fail_the_run(harness, tmp_path):
    timing = harness("timing")
    heat = timing.Heat(harness("run").chosen("manual"), tmp_path, tmp_path)
    triples = '<x:p#h2r-1> <x:a> "1" .\n<x:p#h2r-1> <x:b> "{}" .\n<x:p#h2r-2> <x:b> "{}" .\n'
    ours, theirs = heat.outputs.values()
    ours.write_text(triples.format(2, 3))
    theirs.write_text(triples.format(3, 2))
    with pytest.raises(timing.BenchmarkError, match="differs from manual: sections: 2 extra"):
        heat.compare_values()


def test_a_missing_peer_is_skipped_with_its_remedy(harness, capsys):
    run = harness("run")
    assert not list(run.installed([replace(run.PROGRAMS[0], needs="absent_peer")]))
    assert "pip install absent_peer" in capsys.readouterr().err


def test_every_target_names_programs(harness):
    run = harness("run")
    named = {name for target in run.TARGETS for name in (target.ours, target.other) if name}
    assert named <= {program.name for program in run.PROGRAMS}


def test_the_summary_shows_only_targets(harness):
    targets = {(target.ours, target.other) for target in harness("targets").TARGETS if target.limit}
    assert set(harness("report").SUMMARY) <= targets


def test_a_rerun_has_changes_to_find(harness, tmp_path):
    run = harness("run")
    programs = [program for program in run.PROGRAMS if program.name == "shop: changes"]
    run.Heat(programs, tmp_path, tmp_path).measure(3, seed=1, runs=2)
    (patch,) = tmp_path.glob("*.rdfp")
    rows = [line.split()[0] for line in patch.read_text("utf-8").splitlines()]
    # The nine products on sale on one page have other names.
    assert (rows.count("D"), rows.count("A")) == (9, 9)


def test_the_command_prints_a_table():
    command = [sys.executable, BENCHMARKS / "run.py", "--only=sections", "--scale=.001", "--runs=1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "≥ 6" in done.stdout
    assert "20 headings" in done.stdout


def test_saving_replaces_only_the_figures(harness, tmp_path):
    run, report = harness("run"), harness("report")
    (tmp_path / "benchmarks").mkdir()
    (tmp_path / "docs").mkdir()
    page = Path(shutil.copy(ROOT / "docs/performance.md", tmp_path / "docs"))
    method = page.read_text("utf-8").partition(report.END)[2]
    measured = {
        name: [{"input": "9 rows", "seconds": seconds, "cpu_seconds": seconds, "megabytes": 50}]
        for name, seconds in [("table: CSV", 2), ("table: pandas", 3)]
    }
    results = run.results_of(measured, seed=1, scale=1)
    report.save(results, tmp_path)
    figures, _, rest = page.read_text("utf-8").partition(report.END)
    assert "| 9 rows | pandas  | 1.50× as fast | ≥ 2.5, **missed** |" in figures
    assert rest == method
    assert json.loads((tmp_path / "benchmarks/results.json").read_text()) == results


def test_a_partial_run_adds_to_figures_of_the_same_conditions(harness, tmp_path):
    run = harness("run")
    sizes = [{"input": "9 rows", "seconds": 2, "cpu_seconds": 2, "megabytes": 50}]
    saved = run.results_of({"table: CSV": sizes, "table: dropped": sizes}, seed=1, scale=1)
    (tmp_path / "benchmarks").mkdir()
    (tmp_path / "benchmarks/results.json").write_text(json.dumps(saved))
    assert run.saved_figures(tmp_path, seed=1, scale=1) == {"table: CSV": sizes}
    with pytest.raises(run.BenchmarkError, match="seed 1, and this run has 2"):
        run.saved_figures(tmp_path, seed=2, scale=1)
