"""A run sends nothing before it has passed, and never erases another pipeline's graphs."""

from io import BytesIO
from pathlib import Path

import pytest
from stores import pages, quads_in, values_in

import html2rdf
from html2rdf import Page, RunError
from html2rdf.runner.sinks import store_ownership

ROOT = Path(__file__).parents[3]
NAMES = {"properties": {"schema:name": "h1"}}
HEADLINES = {"properties": {"schema:headline": "h1"}}
PRICES = {"properties": {"schema:name": "h1", "schema:price": "b"}}


@pytest.fixture(params=[False, True], ids=["no state", "state"])
def state(request, tmp_path):
    return tmp_path / "state" if request.param else None


def test_nothing_is_sent_while_pages_are_being_read(scripted, state):
    url, requests = scripted()

    def inputs():
        yield from pages(8, "<h1>Oats {}</h1>" + " " * 600_000)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        html2rdf.load(NAMES).run(inputs(), store=url, state=state, workers=1)
    assert not any(ask.writes() for ask in requests)


def test_another_pipeline_s_graphs_are_not_replaced(store, state, tmp_path):
    html2rdf.load(NAMES).run(pages(), store=store)
    before = quads_in(store)
    for _ in range(2):
        with pytest.raises(RunError, match=r"suspect.*schema.org/name.*`graph: "):
            html2rdf.load(HEADLINES).run(pages(9), tmp_path / "o.nt", store=store, state=state)
    assert quads_in(store) == before and not (tmp_path / "o.nt").exists()
    html2rdf.load(HEADLINES | {"graph": "{page}#mine"}).run(pages(), store=store, state=state)
    assert before < quads_in(store)


def test_force_replaces_them(real, state):
    html2rdf.load(NAMES).run(pages(), store=real, force=True)
    headlines = html2rdf.load(HEADLINES)
    with pytest.raises(RunError, match="another pipeline"):
        headlines.run(pages(), store=real, state=state)
    headlines.run(pages(), store=real, state=state, force=True)
    assert not headlines.run(pages(), store=real).problems


def test_a_state_checks_every_graph_that_is_new_to_it(store, tmp_path, monkeypatch):
    monkeypatch.setattr(store_ownership, "_LARGEST_SAMPLE", 2)
    html2rdf.load(HEADLINES).run(pages(8)[7:], store=store)
    html2rdf.load(NAMES).run(pages(3), store=store, state=tmp_path / "state")
    with pytest.raises(RunError, match=r"mill\.example/7"):
        html2rdf.load(NAMES).run(pages(12), store=store, state=tmp_path / "state")


def test_a_sample_spans_the_whole_run():
    sample = store_ownership.even_sample(map(str, range(10_000)))
    assert 250 <= len(sample) <= 500 and int(sample[-1]) > 9_900


def test_a_rule_that_finds_nothing_today_is_still_ours(store):
    html2rdf.load(PRICES).run(pages(2, "<h1>Oats {}</h1><b>2</b>"), store=store)
    html2rdf.load(PRICES).run(pages(2), store=store)
    assert {value for _, value in values_in(store)} == {"Oats 0", "Oats 1"}


def test_a_state_knows_its_graphs_after_an_edit_of_the_pipeline(store, tmp_path):
    for rules in (NAMES, HEADLINES):
        html2rdf.load(rules).run(pages(), store=store, state=tmp_path / "state")
    assert {quad.predicate.value for quad in quads_in(store)} == {"https://schema.org/headline"}


def test_embedded_data_may_lose_a_predicate_but_does_not_erase_others(store):
    def page(**data):
        fields = "".join(f', "{key}": "{value}"' for key, value in data.items())
        script = f'{{"@context": "https://schema.org", "@id": "urn:oats"{fields}}}'
        markup = f'<h1>Oats</h1><script type="application/ld+json">{script}</script>'
        return Page(markup, "https://mill.example/0")

    embedded = html2rdf.load({"embedded": "json-ld"})
    embedded.run(page(sku="7", color="beige"), store=store)
    embedded.run(page(sku="8"), store=store)
    assert {value for _, value in values_in(store)} == {"8"}
    html2rdf.load(HEADLINES).run(page(), store=store, force=True)
    with pytest.raises(RunError, match="headline"):
        embedded.run(page(sku="8"), store=store)


@pytest.mark.parametrize("name", ["actions", "comments", "ports", "products", "sections", "table"])
def test_the_rules_explain_every_predicate_that_they_write(name):
    pipeline = html2rdf.load(ROOT / f"pipelines/{name}.yaml")
    pipeline.run(sorted((ROOT / "samples").glob("*.html")), output := BytesIO(), format="nt")
    lines = output.getvalue().splitlines()
    assert lines and store_ownership.Ownership(pipeline.model).doubt_about(lines) is None
