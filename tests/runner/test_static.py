"""The triples under `static` reach every output once, and are no page."""

from pathlib import Path

import pytest
import rdflib
from rdflib.compare import isomorphic
from runs import write
from stores import values_in

import html2rdf
from html2rdf import Page, RunError

pytestmark = pytest.mark.usefixtures("in_a_folder")

PAGES = [Page(f"<h1>Oats {n}</h1>", f"https://mill.example/{n}") for n in range(3)]
GRAPH = "<urn:html2rdf:static:urn:set>"


def load(title="Mills"):
    """A pipeline whose static triples have this title, or that has none."""
    write("d.ttl", f'<urn:set> <urn:x:title> "{title}"; <urn:x:by> [ <urn:x:is> <urn:guild> ] .')
    write("p.yaml", ("static: d.ttl\n" if title else "") + "properties: {schema:name: h1}")
    return html2rdf.load("p.yaml")


@pytest.mark.parametrize("state", [None, "state"])
@pytest.mark.parametrize("name", ["o.ttl", "o.nt", "o.nq", "o.trig", "o.jsonld", "o.rdf"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_format_has_them_once(name, state):
    pipeline = load()
    expected = pipeline.graph(PAGES)
    assert len(expected) == 6
    for _ in range(2):
        report = pipeline.run(PAGES, name, state=state, workers=2)
        assert (report.pages, report.triples, report.problems) == (3, 6, [])
        assert Path(name).read_text().count("Mills") == 1
        written = rdflib.Graph()
        written += (quad[:3] for quad in rdflib.Dataset().parse(name).quads())
        assert isomorphic(written, expected)
    assert not state or (report.changes["unchanged"], report.changes["removed"]) == (3, 0)


@pytest.mark.parametrize("state", [None, "state"])
def test_a_dry_run_sees_no_change_in_them_until_there_is_one(state):
    load().run(PAGES, "o.nt", state=state)
    assert not load().run(PAGES, "o.nt", state=state, dry_run=True).difference
    assert load("Dams").run(PAGES, "o.nt", state=state, dry_run=True).difference


def test_turtle_shortens_their_iris_by_declared_and_built_in_prefixes():
    terms = "http://purl.org/dc/terms/"
    write("d.ttl", f'<urn:x:set> a <urn:x:Set>; <{terms}issued> 2020; <{terms}title> "Mills" .')
    write("p.yaml", "prefixes: {x: 'urn:x:'}\nstatic: d.ttl\nproperties: {schema:name: h1}")
    html2rdf.load("p.yaml").run(PAGES, "o.ttl")
    text = Path("o.ttl").read_text()
    assert text.count(terms) == text.count("urn:x:") == text.count("XMLSchema") == 1
    assert "@prefix rdf:" not in text
    assert len(rdflib.Graph().parse("o.ttl")) == 6


def test_records_leave_them_out():
    assert len(load().records(PAGES)) == 3


def test_a_patch_has_only_what_changed():
    def changes(title):
        load(title).run(PAGES, "o.nq", state="state", changes="c.rdfp")
        return [line for line in Path("c.rdfp").read_text().splitlines() if line[0] in "AD"]

    assert sum(GRAPH in line for line in changes("Mills")) == 3
    assert changes("Mills") == []
    assert changes("Dams") == [
        f'D <urn:set> <urn:x:title> "Mills" {GRAPH} .',
        f'A <urn:set> <urn:x:title> "Dams" {GRAPH} .',
    ]
    assert [line[0] for line in changes(None)] == ["D", "D", "D"]


@pytest.mark.parametrize("state", [None, "state"])
def test_a_store_gets_the_current_ones(store, state):
    for title in ("Mills", "Dams"):
        load(title).run(PAGES, store=store, state=state)
    assert "Dams" in str(values_in(store))
    assert "Mills" not in str(values_in(store))


def test_they_do_not_hide_that_the_pages_gave_nothing():
    load().run(PAGES, "o.nt")
    with pytest.raises(RunError):
        load().run([Page("<p>Down", f"https://mill.example/{n}") for n in range(3)], "o.nt")


def test_a_log_that_starts_on_an_existing_state_has_them():
    for changes in (None, "log/"):
        load().run(PAGES, "o.nq", state="state", changes=changes)
    [start] = Path("log").glob("*.nq")
    assert sorted(start.read_text().splitlines()) == sorted(Path("o.nq").read_text().splitlines())
