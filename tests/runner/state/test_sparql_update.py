"""The changes as a SPARQL Update request, applied by rdflib, Oxigraph and Virtuoso."""

import html
import re
from collections import Counter
from pathlib import Path

import httpx
import pyoxigraph
import pytest
import rdflib

import html2rdf
from html2rdf import Page

pytestmark = [
    pytest.mark.usefixtures("pipeline"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),
]

PART = {"each": "b", "properties": {"schema:text": {"attribute": "title"}}}
RULES = {"properties": {"schema:hasPart": PART}}
ALL_QUADS = 'SELECT * { GRAPH ?g { ?s ?p ?o } FILTER REGEX(STR(?g), "^urn:(page|html2rdf):") }'
AWKWARD_TEXTS = [
    r"\u0022 } } ; DROP ALL",
    r"\\U00000041 \\\u005C",
    'a" .\n_:b',
    "a _:b",
    "\\\x1b0041",
    "a\tb\\\tc",
    "100% ž 🌾",
]


def update_for(pages, **rules):
    """Run on pages that are given as lists of texts, and return the request."""
    markups = ("".join(f'<b title="{html.escape(text)}"></b>' for text in page) for page in pages)
    inputs = [Page(markup, f"urn:page:{at}") for at, markup in enumerate(markups)]
    html2rdf.load(RULES | rules).run(inputs, "o.nq", state="state", changes="c.ru", force=True)
    return Path("c.ru").read_text("utf-8")


def comparable(quads):
    """Count quads of texts, with each blank node, marked by `_:`, named after its own values."""
    values = {}
    for subject, _, value, _ in quads:
        values.setdefault(subject, []).append("_:" if value.startswith("_:") else value)
    return Counter(
        tuple(str(sorted(values[term])) if term.startswith("_:") else term for term in quad)
        for quad in quads
    )


def written():
    return comparable(
        [
            [f"_:{t.value}" if isinstance(t, pyoxigraph.BlankNode) else t.value for t in quad]
            for quad in pyoxigraph.parse(path="o.nq")
        ]
    )


class RdflibCopy:
    def __init__(self):
        self._dataset = rdflib.Dataset()

    def apply(self, update):
        self._dataset.update(update)
        return comparable(
            [
                [f"_:{t}" if isinstance(t, rdflib.BNode) else str(t) for t in quad]
                for quad in self._dataset.quads()
            ]
        )


class ServerCopy:
    def __init__(self, client, query_url, update_url):
        self._client, self._query_url, self._update_url = client, query_url, update_url

    def quads(self):
        headers = {"Accept": "application/sparql-results+json"}
        answer = self._client.post(self._query_url, data={"query": ALL_QUADS}, headers=headers)
        return [
            [("_:" if row[n]["type"] == "bnode" else "") + row[n]["value"] for n in "spog"]
            for row in answer.raise_for_status().json()["results"]["bindings"]
        ]

    def apply(self, update):
        answer = self._client.post(self._update_url, data={"update": update})
        assert answer.is_success, answer.text[:300]
        return comparable(self.quads())


@pytest.fixture(params=["rdflib", "oxigraph", "virtuoso"])
def copy(request):
    """An empty copy of the dataset. Its `apply` takes a request, and returns the quads after it."""
    with httpx.Client(timeout=100, verify=False) as client:
        if request.param == "rdflib":
            yield RdflibCopy()
        elif request.param == "oxigraph":
            server = request.getfixturevalue("store").removesuffix("/store")
            yield ServerCopy(client, f"{server}/query", f"{server}/update")
        else:
            url = httpx.URL(request.getfixturevalue("virtuoso"))
            client.auth = httpx.DigestAuth(url.username, url.password)
            endpoint = url.copy_with(userinfo=b"", path="/sparql-auth")
            copy = ServerCopy(client, endpoint, endpoint)
            yield copy
            copy.apply(
                "DELETE { GRAPH ?g { ?s ?p ?o } } WHERE " + ALL_QUADS.removeprefix("SELECT *")
            )


@pytest.mark.parametrize("subjects", [{}, {"subjects": "blank"}], ids=["iris", "blank nodes"])
def test_a_large_change_is_applied(copy, subjects):
    # Many graphs, and one large one. rdflib is slow, and fails at a smaller size than Virtuoso.
    many, large = (100, 100) if isinstance(copy, RdflibCopy) else (1100, 3100)
    pages = [[f"part {n}" for n in range(large)], *([f"page {n}"] for n in range(many))]
    assert copy.apply(update_for(pages, **subjects)) == written()
    pages = [[f"new {text}" for text in page] for page in pages[:-10]]
    assert copy.apply(update_for(pages, **subjects)) == written()


@pytest.mark.parametrize("subjects", [{}, {"subjects": "blank"}], ids=["iris", "blank nodes"])
def test_a_pages_text_stays_text(copy, subjects):
    update = update_for([AWKWARD_TEXTS], **subjects)
    assert copy.apply(update) == copy.apply(update) == written()
    assert {quad[2] for quad in written()} >= set(AWKWARD_TEXTS)
    assert copy.apply(update_for([["plain"]], **subjects)) == written()


def test_the_request_of_a_run_without_changes_does_nothing(copy):
    before = copy.apply(update_for([["oats"]]))
    assert copy.apply(update_for([["oats"]])) == before


def test_long_texts_make_more_operations():
    update = update_for([["x" * 500_000]] * 9)
    sizes = [len(operation) for operation in re.split(r" ;\n", update)]
    assert (len(sizes), max(sizes) < 2_600_000) == (3, True)


def test_a_blank_node_keeps_its_link_to_another(copy):
    nested = {"schema:hasPart": {"each": "body", "properties": RULES["properties"]}}
    update = update_for([["oats", "rye"], ["spelt"]], subjects="blank", properties=nested)
    assert re.search(r"^_:\S+ \S+ _:", Path("o.nq").read_text(), re.M)
    assert copy.apply(update) == written()
