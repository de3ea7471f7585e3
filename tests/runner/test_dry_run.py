"""A dry run says what would change, has the status of a real run, and replaces nothing."""

import json
from pathlib import Path

import pytest
from runs import BASE, write
from stores import values_in


@pytest.fixture(autouse=True)
def site(pipeline):
    for number in range(10):
        write(f"in/{number}.html", f"<b>{number}</b>")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("memory", [(), ("--state", "state", "--changes", "log/")])
def test_the_change_is_shown_and_not_made(cli, memory):
    command = ["run", "p.yaml", "in", *BASE, "-o", "o.ttl", "--provenance", "p.jsonl", *memory]
    assert cli(*command).returncode == 0
    write("in/3.html", "<b>777</b>")
    before = files()
    done = cli(*command, "--dry-run")
    assert (done.returncode, files()) == (0, before)
    assert "0 added, 0 removed, 1 changed" in done.stdout and "777" in done.stdout
    assert "nothing was replaced" in done.stderr


def test_a_suspect_dry_run_shows_the_loss_and_writes_its_report(cli):
    command = ["run", "p.yaml", "in", *BASE, "--state", "state", "-o", "o.nt"]
    cli(*command)
    for number in range(5):
        Path(f"in/{number}.html").unlink()
    done = cli(*command, "--dry-run", "--report", "r.json")
    assert done.returncode == 3 and "schema:n: 5 removed" in done.stdout
    assert "schema:n -5" in done.stderr
    assert json.loads(Path("r.json").read_text())["rule_changes"] == {"schema:n": -5}


def test_with_no_last_output_every_triple_is_new(pipeline):
    report = pipeline.run("in", "o.nt", dry_run=True)
    assert report.difference.added == report.triples and not Path("o.nt").exists()


@pytest.mark.parametrize("state", [None, "state"])
def test_a_store_gets_nothing(pipeline, store, state):
    report = pipeline.run("in", store=store, state=state, dry_run=True)
    assert (values_in(store), bool(report.difference)) == (set(), bool(state))


def test_a_dry_run_never_replaces_the_baseline(pipeline):
    pipeline.run("in", "o.nt", report="r.json")
    before = files()
    Path("in/3.html").unlink()
    pipeline.run("in", "o.nt", report="r.json", baseline="r.json", dry_run=True)
    assert Path("r.json").read_bytes() == before[Path("r.json")]


def test_a_triple_that_another_page_still_gives_is_not_removed(cli):
    write("p.yaml", "iri: urn:shop\nproperties: {schema:name: b}")
    write("in/twin.html", "<b>3</b>")
    command = ["run", "p.yaml", "in", "--state", "state", "-o", "o.nq"]
    cli(*command)
    write("in/twin.html", "<b>4</b>")
    assert cli(*command, "--dry-run").stdout == "no differences\n"


def test_an_output_that_cannot_be_written_is_refused_too(cli):
    assert cli("run", "p.yaml", "in", "-o", "absent/o.nt", "--dry-run").returncode == 2
