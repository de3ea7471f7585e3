"""Pages as graphs, in a real Oxigraph. A scripted store plays the refusals that it never makes."""

import os
import threading

import pyoxigraph
import pytest
from stores import pages, quads_in, values_in

import html2rdf
from html2rdf import Page, RunError

RULES = {"schema:name": "h1", "schema:price": {"select": "b", "as": "decimal"}}
PIPELINE = html2rdf.load({"properties": RULES})
A, B = "https://mill.example/größe?a=1&b=%20+c", "https://mill.example/b#top"


@pytest.mark.parametrize("name", ["out.ttl", "out.jsonld", "out.trix"])
def test_the_store_and_the_file_get_what_each_would_alone(cli, tmp_path, store, name):
    (tmp_path / "pages").mkdir()
    for number in range(12):
        markup = f'<h1>"Oats" {number}</h1>' * (number != 3) + "<p>" + " " * 200_000
        (tmp_path / f"pages/{number}.html").write_text(markup)
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", "pages", "--store", store, "-o", name, "--workers", 2)
    assert done.returncode == 0
    for alone in (f"alone-{name}", "alone.nq"):
        html2rdf.load(tmp_path / "p.yaml").run(tmp_path / "pages", tmp_path / alone)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"alone-{name}").read_bytes()
    assert quads_in(store) == set(pyoxigraph.parse(path=tmp_path / "alone.nq"))
    assert len(quads_in(store)) == 11


def test_with_only_a_store_nothing_is_printed(cli, tmp_path, store):
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", "-", "--base", A, "--store", store, stdin=b"<h1>Oats</h1>")
    assert (done.returncode, done.stdout, values_in(store)) == (0, "", {(A, "Oats")})


def test_a_rerun_replaces_and_a_failed_page_keeps_its_triples(store):
    other = "https://mill.example/c"
    PIPELINE.run([Page("<h1>Old</h1>", iri) for iri in (A, B, other)], store=store)
    again = [Page("<h1>New</h1>", A), Page(b"\0" * 99, B), Page("<p>Nothing</p>", other)]
    assert PIPELINE.run(again, store=store).failed_pages == 1
    assert values_in(store) == {(A, "New"), (B, "Old")}


def test_captures_of_one_url_share_its_graph(store):
    PIPELINE.run(Page("<h1>Old</h1>", A), store=store)
    # The padding puts the last one in a batch of its own.
    markups = ["<h1>May</h1>", "<h1>June</h1>" + " " * 1_000_000, "<h1>July</h1>"]
    PIPELINE.run([Page(markup, A, variant=markup[:9]) for markup in markups], store=store)
    assert values_in(store) == {(A, "May"), (A, "June"), (A, "July")}


def test_a_run_that_fails_its_checks_leaves_the_store_alone(tmp_path, store):
    report = tmp_path / "report.json"
    PIPELINE.run(Page("<h1>Old</h1>", A), store=store, report=report, fail_fast=True)
    long_and_good = Page("<h1>New</h1>" + " " * 1_000_000, A)
    with pytest.raises(RunError, match="--fail-fast"):
        PIPELINE.run([long_and_good, Page("<b>n/a</b>", B)], store=store, fail_fast=True)
    with pytest.raises(RunError, match="drifted"):
        PIPELINE.run(Page("<h2>New</h2>", A), store=store, baseline=report)
    assert values_in(store) == {(A, "Old")}
    PIPELINE.run(long_and_good, store=store, baseline=report)
    assert values_in(store) == {(A, "New")}


@pytest.mark.parametrize("fail_fast", [False, True])
def test_an_absent_store_fails_the_run_and_keeps_the_file(tmp_path, absent, fail_fast):
    (out := tmp_path / "out.nt").write_text("old")
    url = f"http://ann:hunter2@{absent}/store?key=hunter2"
    with pytest.raises(RunError, match="cannot be reached") as caught:
        PIPELINE.run(pages(50), out, store=url, retries=0, fail_fast=fail_fast)
    assert "hunter2" not in str(caught.value) and out.read_text() == "old"


@pytest.mark.parametrize("spooled", [False, True])
def test_a_rejected_page_is_a_problem(scripted, tmp_path, spooled):
    url, _ = scripted(lambda ask: (413, {}, "too\nlarge") if ask.writes("/1") else None)
    PIPELINE.run(pages(3), os.devnull, format="nt", report=tmp_path / "r.json")
    report = PIPELINE.run(pages(3), store=url, baseline=tmp_path / "r.json" if spooled else None)
    (problem,) = report.problems
    assert problem.page == "https://mill.example/1"
    assert problem.message.startswith("was rejected by the store: 413")
    assert problem.message.endswith('"too large"')


@pytest.mark.parametrize("count", [2, 900])
def test_a_store_that_rejects_everything_fails_the_run(scripted, count):
    url, requests = scripted(lambda ask: 400 if ask.writes() else None)
    with pytest.raises(RunError, match=r"every page|50 pages in a row"):
        PIPELINE.run(pages(count), store=url)
    assert sum(ask.writes() for ask in requests) < 100


def test_several_requests_are_in_flight(scripted):
    together = threading.Barrier(3, timeout=20)

    def answer(ask):
        # The first graph goes alone, as the proof that this is a graph store.
        if ask.writes() and ask.graph not in ask.graphs:
            return None if ask.method == "POST" else 201 + 3 * bool(together.wait())
        return None

    assert not PIPELINE.run(pages(4), store=scripted(answer)[0], retries=0).problems
    assert not together.broken
