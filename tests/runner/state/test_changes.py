"""The changes since the last good run, read by others' parsers."""

from pathlib import Path

import pyoxigraph
import pytest
import rdflib

import html2rdf
from html2rdf import Page

pytestmark = pytest.mark.usefixtures("pipeline")

TAGS = {"iri": "urn:mill", "properties": {"schema:keywords": "b"}}


def run(changes, *pages, **rules):
    pages = [Page(markup, f"urn:page:{at}") for at, markup in enumerate(pages)]
    html2rdf.load(TAGS | rules).run(pages, "o.nq", state="state", changes=changes)
    return Path(changes).read_text()


def test_a_patch_is_one_transaction_of_quads():
    run("c.rdfp", "<b>oats</b><b>rye</b>")
    assert run("c.rdfp", "<b>oats</b><b>spelt .</b>").splitlines() == [
        "TX .",
        'D <urn:mill> <https://schema.org/keywords> "rye" <urn:page:0> .',
        'A <urn:mill> <https://schema.org/keywords> "spelt ." <urn:page:0> .',
        "TC .",
    ]
    assert run("c.rdfp", "<b>oats</b><b>spelt .</b>") == "TX .\nTC .\n"
    assert not run("c.ru", "<b>oats</b><b>spelt .</b>").strip()


def test_a_quad_that_another_page_still_gives_is_not_deleted():
    run("c.rdfp", "<b>oats</b><b>rye</b>", "<b>rye</b><b>spelt</b>", graph="urn:all")
    patch = run("c.rdfp", "<b>oats</b><b>spelt</b>", "<b>rye</b><b>spelt</b>", graph="urn:all")
    assert patch == "TX .\nTC .\n"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "text", [r"\u0022 } } ; DROP ALL", r"\\U00000041 \\\u005C", 'a" .\n_:b', "\\\x1b0041"]
)
def test_a_pages_text_stays_text_in_an_update(text):
    rules = {"properties": {"schema:text": {"select": "b", "attribute": "title"}}}
    update = run("c.ru", f"<b title='{text}'>", **rules)
    store, dataset = pyoxigraph.Store(), rdflib.Dataset()
    store.update(update)
    dataset.update(update)
    [written] = pyoxigraph.parse(path="o.nq")
    assert list(store) == [written]
    assert [str(quad[2]) for quad in dataset.quads()] == [written.object.value] == [text]
