"""Runs that look like an accident, and so replace nothing."""

import io
from pathlib import Path

import pytest
from runs import write
from stores import values_in

import html2rdf
from html2rdf import Page, RunError

pytestmark = pytest.mark.usefixtures("pipeline")

NAME = {"schema:name": "h1"}
BACK_SOON = "<p>Back soon <a href=/>Home</a>"


def pages(*markups):
    return [Page(markup, f"https://mill.example/{at}") for at, markup in enumerate(markups)]


@pytest.mark.parametrize(
    "rules",
    [
        {"properties": NAME, "root_class": "schema:WebPage", "source_info": True},
        {"properties": NAME | {"schema:about": {"value": "mills"}}},
        {"properties": NAME | {"schema:url": {"template": "{page}", "as": "iri"}}},
        {"properties": {"schema:name": {"select": "h1", "default": "none"}}},
        {"properties": {"schema:size": {"select": "h1", "count": True}}},
        {"properties": {"schema:size": {"select": "p", "as": "integer"}}},
        {"properties": {"schema:offers": {"class": "schema:Offer", "properties": NAME}}},
        {"properties": NAME, "when": {"select": "p"}, "root_class": "schema:WebPage"},
        {"embedded": ["json-ld"], "root_class": "schema:WebPage"},
    ],
)
def test_what_any_page_would_give_is_nothing_found(old_output, rules):
    with pytest.raises(RunError, match="nothing was found on any page"):
        html2rdf.load(rules).run(pages(BACK_SOON, BACK_SOON), old_output)


@pytest.mark.parametrize(
    "rules",
    [
        {"root_class": "schema:WebPage", "source_info": True},
        {"properties": NAME | {"schema:text": {"text": "all"}}},
        {"properties": {"schema:hasPart": {"each": "p", "class": "schema:Thing"}}},
    ],
)
def test_one_value_is_enough_and_so_are_constants_alone(rules):
    write("o.nt", "old")
    assert html2rdf.load(rules).run(pages(BACK_SOON), "o.nt").triples


def test_more_than_half_must_fail():
    pipeline, good = html2rdf.load({"properties": NAME}), "<h1>Oats</h1>"
    write("o.nt", "old")
    with pytest.raises(RunError, match="2 of 3 pages failed"):
        pipeline.run(pages(good, b"", b"\0" * 50), "o.nt")
    assert Path("o.nt").read_text() == "old"
    report = pipeline.run(pages(good, good, b" \r\n", b"\xef\xbb\xbf"), "o.nt")
    assert [problem.message for problem in report.problems] == ["is empty"] * 2


def test_with_nothing_to_replace_or_with_force_the_run_stands(cli):
    write("a.html", BACK_SOON)
    write("empty.nt", "")
    for more in ([], ["-o", "new.nt"], ["-o", "empty.nt"], ["-o", "new.nt", "--force"]):
        assert cli("run", "p.yaml", "a.html", *more).returncode == 0
    done = cli("run", "p.yaml", "a.html", "-o", "new.nt")
    assert done.returncode == 3
    assert "--force" in done.stderr


def test_no_graph_is_emptied_before_the_run_is_judged(store):
    pipeline = html2rdf.load({"properties": NAME, "root_class": "schema:WebPage"})
    pipeline.run(pages("<h1>a</h1>", "<h1>b</h1>"), store=store)
    before = values_in(store)
    with pytest.raises(RunError, match="suspect"):
        pipeline.run(pages(BACK_SOON + " " * 3_000_000, BACK_SOON), store=store)
    assert values_in(store) == before
    pipeline.run(pages(BACK_SOON, BACK_SOON), store=store, force=True)
    assert {value for _, value in values_in(store)} == {"https://schema.org/WebPage"}


def test_records_are_guarded_too():
    write("o.json", "[1]")
    pipeline = html2rdf.load({"properties": {"name": "h1"}})
    with pytest.raises(RunError, match="nothing was found"):
        pipeline.run(pages(BACK_SOON), "o.json")
    assert pipeline.run(pages(BACK_SOON), io.BytesIO(), format="json").pages == 1


def test_most_pages_with_the_very_same_values(old_output):
    shop = html2rdf.load({"properties": NAME})
    site = pages(*["<h1>One moment</h1>"] * 4, "<h1>Oats</h1>")
    with pytest.raises(RunError, match="4 of 5 pages give the very same values"):
        shop.run(site, old_output)
    assert "very same values" in shop.run(site, "new.nt").warnings[0]
    assert not shop.run(site[1:], "new.nt").warnings


def test_force_during_an_outage_does_not_empty_the_output(old_output, absent):
    shop, urls = html2rdf.load({"properties": NAME}), [f"http://{absent}/{n}" for n in range(3)]
    with pytest.raises(RunError, match="--drop-failed"):
        shop.run(urls, old_output, retries=0, force=True)


def test_equal_values_of_different_resources_are_no_repeat():
    offer = {"each": "li", "iri": {"attribute": "id"}, "properties": {"schema:price": "b"}}
    site = pages(*(f"<li id=offer{number}><b>7</b>" for number in range(5)))
    assert not html2rdf.load({"properties": {"schema:offers": offer}}).run(site, "o.nt").warnings
