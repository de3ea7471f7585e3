"""Keeping a store in step with a state."""

import httpx
import pytest
from stores import values_in

import html2rdf
from html2rdf import Page
from html2rdf.runner.sinks.store_client import StoreClient
from html2rdf.runner.state import sent_graphs

pytestmark = pytest.mark.usefixtures("pipeline")

NAMES = {"properties": {"schema:name": "h1"}}


def run(store, rules=NAMES, **names):
    pages = [Page(f"<h1>{name}</h1>", f"urn:page:{key}") for key, name in names.items()]
    return html2rdf.load(rules).run(pages, None if store else "o.nt", state="state", store=store)


def names_in(store):
    return sorted(name for _, name in values_in(store))


@pytest.fixture
def sent(monkeypatch):
    """The graphs that are sent. The store is made to reject the name Chaff."""
    graphs, send = [], StoreClient.send

    def noting(self, graph, triples, replace):
        graphs.append(graph)
        return send(self, graph, triples.replace(b'"Chaff"', b"Chaff"), replace=replace)

    monkeypatch.setattr(StoreClient, "send", noting)
    return graphs


def test_only_changes_are_sent_and_only_our_graphs_removed(store, sent):
    html2rdf.load(NAMES).run(Page("<h1>Theirs</h1>", "urn:page:z"), store=store)
    run(store, a="Oats", b="Rye", c="Spelt", z="")
    sent.clear()
    run(store, a="Oats", b="Barley")
    assert (sent, names_in(store)) == (["urn:page:b"], ["Barley", "Oats", "Theirs"])


def test_a_store_catches_up_on_runs_that_it_missed(store, monkeypatch):
    monkeypatch.setattr(sent_graphs, "_GRAPHS_AT_ONCE", 1)
    run(store, a="Oats", b="Rye", c="Spelt")
    run(None, a="Oats", b="Barley")
    run(store, a="Oats", b="Barley")
    assert names_in(store) == ["Barley", "Oats"]


def test_a_store_that_was_wiped_gets_everything_again(store, oxigraph):
    run(store, a="Oats", b="Rye")
    httpx.post(f"{oxigraph}/update", data={"update": "DROP ALL"}).raise_for_status()
    assert "all graphs were sent again" in run(store, a="Oats", b="Rye").warnings[0]
    assert names_in(store) == ["Oats", "Rye"]


def test_a_rejected_graph_is_a_problem_until_it_is_taken(store, sent):
    run(store, a="Oats", b="Rye")
    for _ in range(2):
        [problem] = run(store, a="Oats", b="Chaff").problems
        assert (problem.page, "rejected" in problem.message) == ("urn:page:b", True)
    assert not run(store, a="Oats", b="Barley").problems
    assert names_in(store) == ["Barley", "Oats"]


def test_pages_that_move_into_one_large_graph(store, monkeypatch):
    monkeypatch.setattr(sent_graphs, "_BYTES_AT_ONCE", 60)
    run(store, a="Oats", b="Rye", c="Spelt", d="Barley")
    shared = NAMES | {"graph": "urn:all"}
    run(store, shared, a="Oats", b="Rye", c="Spelt", d="Barley")
    run(store, shared, a="Oats", c="Spelt", d="Barley")
    assert values_in(store) == {("urn:all", name) for name in ("Oats", "Spelt", "Barley")}
