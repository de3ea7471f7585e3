"""On a real Dask cluster of two worker processes."""

import json
import os
import shutil
import zipfile

import pytest

import html2rdf
from html2rdf import RunError, UsageError

distributed = pytest.importorskip("distributed", reason='needs Dask: pip install ".[dask]"')

YAML = """
properties:
  schema:hasPart:
    each: li
    properties: {schema:name: i, schema:price: {select: b, as: decimal}}
"""
BASE = "https://yard.example/"


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def site(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.yaml").write_text(YAML)
    (tmp_path / "pages").mkdir()
    for number in range(80):
        price = "ask" if number == 7 else number
        (tmp_path / f"pages/{number}.html").write_text(f"<li><i>Plank {number}</i><b>{price}</b>")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("extra.html", "<li><i>Beam</i>")


@pytest.fixture
def run(client):
    def run(inputs=("pages", "*.zip"), **options):
        options = {"scheduler": client.scheduler.address, "base": BASE} | options
        return html2rdf.load("p.yaml").run(list(inputs), "out", **options)

    return run


def parts():
    """Each part's name, with what shows whether it was written again."""
    found = [entry for entry in os.scandir("out") if entry.name.startswith("part-")]
    return {entry.name: (entry.inode(), entry.stat().st_mtime_ns) for entry in found}


def assert_equal_to_a_local_run(tmp_path, inputs=("pages", "*.zip"), **options):
    html2rdf.load("p.yaml").run(list(inputs), "local.nt", **{"base": BASE} | options)
    lines = [
        line for name in parts() for line in (tmp_path / "out" / name).read_text().splitlines()
    ]
    assert sorted(lines) == sorted((tmp_path / "local.nt").read_text().splitlines())


def test_the_command_writes_parts_and_a_rerun_skips_them(cli, client, tmp_path):
    command = ["run", "p.yaml", "pages", "more.zip", "-o", "out", "--report", "report.json"]
    outcomes = []
    for _ in range(2):
        done = cli(*command, "--scheduler", client.scheduler.address)
        assert done.returncode == 1 and '"ask" is not' in done.stderr
        outcomes.append((parts(), json.loads((tmp_path / "report.json").read_text())))
    assert outcomes[0] == outcomes[1]
    assert len(parts()) > 2 and outcomes[1][1]["pages"] == 81
    assert_equal_to_a_local_run(tmp_path, base=None)


def test_what_is_passed_over_is_counted_in_each_run(run, tmp_path):
    (tmp_path / "pages/a.php").write_text("<h1>Saw</h1>")
    with zipfile.ZipFile(tmp_path / "more.zip", "a") as archive:
        archive.writestr("b.php", "<h1>Axe</h1>")
    for _ in range(2):
        warnings = " ".join(run().warnings)
        assert "a.php" in warnings and "b.php" in warnings


def test_only_what_changed_runs_again(run, tmp_path):
    run()
    before = parts()
    page = tmp_path / "pages/30.html"
    status = page.stat()
    page.write_text(page.read_text().replace("Plank", "Board"))
    os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))
    (tmp_path / "pages/00.html").write_text("<li><i>Lath</i>")
    run()
    assert 1 <= len(before.items() - parts().items()) <= 2
    assert_equal_to_a_local_run(tmp_path)


def test_another_pipeline_or_option_leaves_no_old_part(run, tmp_path):
    run()
    foreign = [tmp_path / "out/notes.txt", tmp_path / "out/part-1.nt"]
    for path in foreign:
        path.touch()
    (tmp_path / "p.yaml").write_text(YAML.replace("schema:name", "schema:text"))
    run()
    assert_equal_to_a_local_run(tmp_path)
    run(["pages"], base="urn:yard:", force=True)
    assert_equal_to_a_local_run(tmp_path, ["pages"], base="urn:yard:")
    assert all(path.exists() for path in foreign)


def test_a_folder_that_has_lost_its_receipts_keeps_no_old_part(run, tmp_path):
    run()
    shutil.rmtree(tmp_path / "out/.html2rdf")
    (tmp_path / "p.yaml").write_text(YAML.replace("schema:name", "schema:text"))
    run()
    assert_equal_to_a_local_run(tmp_path)


def test_a_suspect_run_keeps_the_old_parts(run, tmp_path):
    run()
    before = parts()
    (tmp_path / "p.yaml").write_text("properties: {schema:name: blink}")
    with pytest.raises(html2rdf.RunError, match="nothing was found"):
        run()
    assert parts() == before
    assert run(force=True).triples == 0


def test_a_lost_part_or_an_unknown_receipt_is_made_again(run, tmp_path):
    run()
    first, second, third = list(before := parts())[:3]
    (tmp_path / "out" / first).unlink()
    (tmp_path / "out" / second).write_text("<cut")
    receipt = tmp_path / f"out/.html2rdf/{third}.receipt"
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | {"format": 2}))
    run()
    assert {name for name, _ in parts().items() - before.items()} == {first, second, third}
    assert_equal_to_a_local_run(tmp_path)


def test_each_part_is_a_whole_document(run, tmp_path):
    run(format="jsonld")
    documents = [json.loads((tmp_path / "out" / name).read_text()) for name in parts()]
    assert sum(len(document["@graph"]) for document in documents) == 2 * 81


def test_a_failed_run_changes_no_part_and_its_work_is_kept(run, tmp_path):
    run()
    before = parts()
    with pytest.raises(RunError, match="--fail-fast"):
        run(base="urn:yard:", fail_fast=True)
    assert parts() == before
    staged = {path.stat().st_ino for path in tmp_path.glob("out/.html2rdf/*.staged")}
    run(base="urn:yard:", force=True)
    assert staged & {inode for inode, _ in parts().values()}


def test_a_worker_is_killed_in_the_middle_of_a_part(run, client, tmp_path):
    def die_once_at_a_page(marker):
        from html2rdf.sources.files import File

        load = File.load

        def load_or_die(file, size_limit):
            if file.name == "40.html" and not os.path.exists(marker):
                os.mkdir(marker)
                import psutil

                psutil.Process().kill()
            return load(file, size_limit)

        File.load = load_or_die

    client.run(die_once_at_a_page, str(tmp_path / "killed"))
    assert run().pages == 81
    assert (tmp_path / "killed").exists()
    assert_equal_to_a_local_run(tmp_path)
    assert {path.suffix for path in tmp_path.glob("out/.html2rdf/*part*")} == {".receipt"}


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("tcp://{}", 3, "scheduler cannot be reached"),
        ("tls://{}", 2, "distributed.comm.tls"),
        ("http://{}", 2, "must be an address"),
        ("{}/x", 2, "must be an address"),
    ],
)
def test_a_wrong_address_gets_a_message(cli, absent, address, status, message):
    flags = ["--scheduler", address.format(absent), "--timeout", 0.3]
    done = cli("run", "p.yaml", "pages", "-o", "out", *flags)
    assert done.returncode == status and message in done.stderr


@pytest.mark.parametrize("inputs", [["-"], [html2rdf.Page("<p>")], ["more.zip"] * 2, ["gone"]])
def test_inputs_that_workers_cannot_share_out_are_refused(run, tmp_path, inputs):
    with pytest.raises(UsageError):
        run(inputs)
    assert not (tmp_path / "out").exists()


def test_urls_are_refused(run, absent):
    with pytest.raises(UsageError, match="not URLs"):
        run([f"http://{absent}/"])


def test_lookups_and_shapes_reach_across_partitions(run, tmp_path):
    (tmp_path / "p.yaml").write_text(
        "known_as: {plank: i}\nproperties: {schema:about: {select: q, lookup: plank}}"
    )
    (tmp_path / "s.ttl").write_text(
        "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <https://schema.org/> ."
        "[] sh:targetObjectsOf s:about; sh:property [sh:path s:about; sh:minCount 1] ."
    )
    for number in range(80):
        other = "Beam" if number == 5 else f"Plank {(number + 40) % 80}"
        (tmp_path / f"pages/{number}.html").write_text(f"<i>Plank {number}</i><q>{other}</q>")
    [problem] = run(shapes="s.ttl").problems
    assert f"fails at <{BASE}extra.html>" in problem.message
    assert_equal_to_a_local_run(tmp_path)
    before = parts()
    assert run(shapes="s.ttl").problems == [problem] and parts() == before
    (tmp_path / "pages/3.html").unlink()
    assert run().unmatched == {"plank": {"Plank 3": 1}}
    assert_equal_to_a_local_run(tmp_path)


def test_a_run_is_judged_against_the_last_runs(run, tmp_path):
    def withdraw(numbers):
        for number in numbers:
            (tmp_path / f"pages/{number}.html").write_text(f"<li><i>Plank {number}</i>")

    run()
    withdraw(range(10, 16))
    assert run().rule_changes == {"schema:hasPart / schema:price": -6}
    withdraw(range(20, 26))
    before = parts()
    with pytest.raises(RunError, match="gave 67 values, down from 79"):
        run()
    assert parts() == before
    run(force=True)
    assert not run().rule_changes


def test_the_receipts_of_a_released_run_are_a_baseline(run, tmp_path):
    run()
    (tmp_path / "out/.html2rdf/runs.json").unlink()
    with pytest.raises(RunError, match="the pages are down to 1, from 81"):
        run(["*.zip"])


def test_static_triples_are_one_part_which_follows_its_file(run, tmp_path):
    (tmp_path / "p.yaml").write_text(YAML + "static: d.ttl")
    for title in ("Yard", "Timber yard"):
        (tmp_path / "d.ttl").write_text(f'<urn:set> <urn:title> "{title}" .')
        assert run().pages == 81
        assert_equal_to_a_local_run(tmp_path)
    before = parts()
    run()
    assert parts() == before


def test_single_holds_across_parts_and_reruns(run, tmp_path):
    rules = "iri: urn:yard\nproperties: {schema:name: {select: i, single: true}}"
    (tmp_path / "p.yaml").write_text(rules)
    inputs = [tmp_path / "pages", tmp_path / "more.zip"]
    local = html2rdf.load("p.yaml").run(inputs, "local.nt", base=BASE).problems
    assert len(local) == 80
    assert run().problems == run().problems == local


def test_a_dry_run_compares_with_the_parts_and_leaves_them(run, tmp_path):
    run()
    before = parts()
    (tmp_path / "pages/3.html").write_text("<li><i>Plank 3</i><b>777</b>")
    difference = run(dry_run=True).difference
    assert (difference.added, difference.removed, difference.changed) == (0, 0, 1)
    assert parts() == before


def test_json_pages_are_read_from_folders_and_archives(run, tmp_path):
    (tmp_path / "p.yaml").write_text("accept: json\nproperties: {schema:name: {json: name}}")
    (tmp_path / "pages/a.json").write_text('{"name": "Plank"}')
    with zipfile.ZipFile(tmp_path / "more.zip", "a") as archive:
        archive.writestr("b.json", '{"name": "Beam"}')
    report = run()
    assert (report.pages, report.triples, report.problems) == (2, 2, [])
