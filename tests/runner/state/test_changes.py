"""The changes since the last good run, as one file of RDF Patch."""

import re
from pathlib import Path

import pytest

import html2rdf
from html2rdf import Page

pytestmark = pytest.mark.usefixtures("pipeline")

TAGS = {"iri": "urn:mill", "properties": {"schema:keywords": "b"}}


def run(changes, *pages, **rules):
    pages = [Page(markup, f"urn:page:{at}") for at, markup in enumerate(pages)]
    html2rdf.load(TAGS | rules).run(pages, "o.nq", state="state", changes=changes)
    return Path(changes).read_text() if changes else ""


def body(patch):
    return [row for row in patch.splitlines() if not row.startswith("H ")]


def headers(patch):
    return dict(re.findall(r"^H (id|prev) <(uuid:[-0-9a-f]{36})> \.$", patch, re.M))


def test_a_patch_is_one_transaction_of_quads():
    run("c.rdfp", "<b>oats</b><b>rye</b>")
    assert body(run("c.rdfp", "<b>oats</b><b>spelt .</b>")) == [
        "TX .",
        'D <urn:mill> <https://schema.org/keywords> "rye" <urn:page:0> .',
        'A <urn:mill> <https://schema.org/keywords> "spelt ." <urn:page:0> .',
        "TC .",
    ]
    assert body(run("c.rdfp", "<b>oats</b><b>spelt .</b>")) == ["TX .", "TC ."]


def test_a_quad_that_another_page_still_gives_is_not_deleted():
    run("c.rdfp", "<b>oats</b><b>rye</b>", "<b>rye</b><b>spelt</b>", graph="urn:all")
    patch = run("c.rdfp", "<b>oats</b><b>spelt</b>", "<b>rye</b><b>spelt</b>", graph="urn:all")
    assert body(patch) == ["TX .", "TC ."]


def test_each_patch_names_the_one_before_it():
    first, quiet, third = (headers(run("c.rdfp", f"<b>{name}</b>")) for name in "aab")
    assert (first.keys(), quiet["prev"], third["prev"]) == ({"id"}, first["id"], quiet["id"])
    assert len({first["id"], quiet["id"], third["id"]}) == 3


@pytest.mark.parametrize("between", [None, "c.ru"])
def test_the_ids_show_a_change_that_is_in_no_patch(between):
    first = headers(run("c.rdfp", "<b>a</b>"))
    run(between, "<b>a</b>")
    second = headers(run("c.rdfp", "<b>a</b>"))
    run(between, "<b>b</b>")
    assert second["prev"] == first["id"]
    assert headers(run("c.rdfp", "<b>c</b>"))["prev"] != second["id"]


def test_the_first_patch_of_an_older_state_starts_from_its_last_run():
    run(None, "<b>a</b>", "<b>b</b>")
    patch = run("c.rdfp", "<b>a</b>", "<b>c</b>")
    assert (headers(patch).keys(), [row[0] for row in body(patch)]) == ({"id"}, list("TDAT"))
