"""Many small graphs in one request must give what a request for each graph gives."""

import random
from contextlib import closing
from uuid import uuid4

import pytest
from stores import quads_in, values_in

import html2rdf
from html2rdf import Page, RunError
from html2rdf.options import Options
from html2rdf.runner.sinks.store_batches import NewGraph
from html2rdf.runner.sinks.store_client import StoreClient
from html2rdf.runner.sinks.store_connection import StoreConnection
from html2rdf.runner.sinks.store_contents import stored_triples
from html2rdf.terms import XSD

NAMES = html2rdf.load({"properties": {"schema:name": "h1"}})
PIECES = [
    *(r"\"", r"\\", r"\n", r"\r", "\t", "'", " ", "#", "}", "} } ; DROP ALL ; ", "> _:a ."),
    *(
        "u0022",
        "U",
        r"\u0001",
        "é",
        "東",
        "😀",
        "\u2028",
        "%41",
        "+",
        "&",
        "?x",
        "^{a}^",
        "/*",
        "1",
    ),
]
TYPED = {
    "string": ["1", "true", ""],
    "anyURI": ["http://mill.example/a b", "1"],
    "boolean": ["true", "false", "1"],
    "integer": ["0", "1", "5", "-5", "007", "9" * 18, "9" * 30],
    "decimal": ["0.0", "1.0", "5", "5.0", "5.00", "-2.50", "123456789.123456", "0.000001", "1e3"],
    "double": ["5.0", "1.0E3", "NaN"],
    "long": ["5"],
    "gYear": ["2020", "0044"],
    "date": ["2020-01-01", "0044-03-15", "2020-01-01Z"],
    "dateTime": [f"2020-01-01T{time}" for time in ("00:00:00", "00:00:00Z", "02:00:00+02:00")],
    "time": ["10:00:00"],
    "duration": ["PT90M"],
}
NODES = ["_:a", "<http://mill.example/a/../b>", "<http://mill.example/é?%20+'>", "<bif:now>"]


@pytest.fixture
def client(real):
    with closing(StoreClient(Options(store=real))) as client:
        client.check()
        yield client


@pytest.fixture
def sent(monkeypatch):
    """The method of each request that reaches a store."""
    methods, send = [], StoreConnection._send_once

    def noting(connection, request):
        methods.append(request.method)
        return send(connection, request)

    monkeypatch.setattr(StoreConnection, "_send_once", noting)
    return methods


def pages(count, markup="<h1>Oats *</h1>", site="https://mill.example/größe"):
    return [Page(markup.replace("*", str(n)), f"{site}/{n}") for n in range(count)]


def read(client, graph):
    with client.reading(graph, 100_000) as content:
        return sorted(stored_triples(content.lines)) if content else []


def test_a_batch_stores_what_single_requests_do(client):
    rng = random.Random(1)
    values = [f'"{text}"^^<{XSD}{name}>' for name, texts in TYPED.items() for text in texts]
    for _ in range(60):
        text = "".join(rng.choices(PIECES, k=rng.randrange(5)))
        values.append(f'"{text}"{rng.choice(["", "@en-gb"])}')
    graphs = [
        NewGraph(f"https://mill.example/é?{number}#a", f"<urn:s> <urn:p> {value} .\n".encode())
        for number, value in enumerate(values + NODES)
    ]
    (batch,) = client.batches.in_batches(graphs)
    assert len(graphs) / 2 < len(batch) < len(graphs)
    for graph in batch:
        assert client.send(*graph, replace=True) is None
    expected = [read(client, graph.iri) for graph in batch]
    assert all(expected) and client.can_replace_batches
    # In reverse too, since a store may take equal values in one request for the first of them.
    for order in (batch, batch[::-1]):
        assert client.batches.replace(order)
        assert [read(client, graph.iri) for graph in batch] == expected
    assert client.batches.replace([NewGraph(graph.iri, b"") for graph in batch])
    assert not any(read(client, graph.iri) for graph in batch[::10])


@pytest.mark.parametrize(
    ("graph", "triples"),
    [
        ("urn:a> ; DROP ALL ; #", b""),
        ("urn:a", rb'<urn:s> <urn:p> "\\u0022 } } ; DROP ALL ; #" .' + b"\n"),
        ("urn:a", b'<urn:s> <urn:p> "a" . } } ; DROP ALL ; # " .\n'),
        ("urn:a", b'<urn:s> <urn:p> "a"^^<bif:now> .\n'),
        ("urn:a", b"<urn:s> <urn:p> <urn:o> .\n" * 201),
    ],
    ids=range(5),
)
def test_other_graphs_are_left_out(client, graph, triples):
    assert not list(client.batches.in_batches([NewGraph(graph, triples)]))


@pytest.mark.parametrize("with_state", [False, True])
def test_small_graphs_take_few_requests(real, client, sent, tmp_path, with_state):
    pipeline = html2rdf.load({"properties": {"schema:name": "h1", "schema:size": "b"}})
    options = {"store": real} | ({"state": tmp_path} if with_state else {})
    site = f"https://mill.example/{uuid4()}/é"
    for markup in ("<h1>Oats *</h1><b>1</b>", "<h1>Oats *</h1><b>2</b>"):
        inputs = pages(600, markup, site)
        inputs[7] = Page(markup.replace("Oats *", r"\u0022"), inputs[7].iri)
        sent.clear()
        assert not pipeline.run(inputs, **options).problems
        assert len(sent) < 50
    for number, name in [(0, "Oats 0"), (7, r"\u0022"), (599, "Oats 599")]:
        assert [value for *_, value in read(client, inputs[number].iri)] == [f'"{name}"', '"2"']


def test_blank_nodes_stay_apart_and_are_not_doubled(store):
    with closing(StoreClient(Options(store=store))) as client:
        client.check()
        triples = b'_:a <urn:p> _:b .\n_:b <urn:p> "> _:a ." .\n'
        for _ in range(2):
            assert client.batches.replace([NewGraph(f"urn:g:{n}", triples) for n in range(12)])
    quads = quads_in(store)
    assert len(quads) == len({quad.subject for quad in quads}) == 24
    assert len({quad.subject for quad in quads} & {quad.object for quad in quads}) == 12
    assert "> _:a ." in {quad.object.value for quad in quads}


def test_a_state_deletes_in_batches_and_leaves_no_test_graph(store, sent, tmp_path):
    NAMES.run(pages(100), store=store, state=tmp_path)
    NAMES.run(pages(2), store=store, state=tmp_path, force=True)
    assert "DELETE" not in sent
    assert values_in(store) == {(page.iri, f"Oats {n}") for n, page in enumerate(pages(2))}


def test_pages_that_share_a_graph_all_reach_it(store):
    captures = [Page(f"<h1>{n}</h1>", "https://mill.example/a", variant=str(n)) for n in range(2)]
    long = Page("<h1>Rye</h1>" + " " * 2_000_000, "https://mill.example/b")
    NAMES.run([captures[0], *pages(30), long, captures[1], *pages(30, site="urn:b")], store=store)
    assert {("https://mill.example/a", "0"), ("https://mill.example/a", "1")} < values_in(store)


def test_one_foreign_graph_among_many_is_found_without_a_state(real, client):
    inputs = pages(1200, site=f"https://mill.example/{uuid4()}/é")
    client.send(inputs[1101].iri, b'<urn:s> <urn:theirs> "Rye" .\n', replace=True)
    with pytest.raises(RunError, match=r"/1101> has <urn:theirs>"):
        NAMES.run(inputs, store=real)
    assert not read(client, inputs[0].iri)


def test_predicates_that_only_the_pages_name_cost_no_reading(store, sent):
    pipeline = html2rdf.load({"embedded": "json-ld"})
    markup = '<script type="application/ld+json">{"@id": "#a", "urn:size": *}</script>'
    for _ in range(2):
        sent.clear()
        assert pipeline.run(pages(100, markup), store=store).triples == 100
        assert len(sent) < 20


@pytest.mark.parametrize("reply", [403, 404, 500, 204, (200, {}, "<html>Sign in"), "hang up"])
def test_single_requests_do_what_the_sparql_services_do_not(scripted, reply):
    def answer(ask):
        if ask.graph:
            return None
        if reply == "hang up":
            raise ConnectionError
        return reply

    url, requests = scripted(answer, product="Oxigraph/0.5")
    assert not NAMES.run(pages(30), store=url).problems
    assert set(requests[-1].graphs) == {page.iri for page in pages(30)}
    assert not any(b"Oats" in ask.body for ask in requests if not ask.graph)
    requests[-1].graphs[pages(30)[9].iri] = b'<urn:s> <urn:theirs> "Rye" .\n'
    with pytest.raises(RunError, match="another pipeline"):
        NAMES.run(pages(30), store=url)


def test_a_refused_batch_is_sent_graph_by_graph(store, monkeypatch):
    try_service = StoreConnection.try_service

    def garbling(connection, service, headers, content):
        return try_service(connection, service, headers, content.replace(b'"Oats', b"Oats"))

    monkeypatch.setattr(StoreConnection, "try_service", garbling)
    assert not NAMES.run(pages(30), store=store).problems
    assert values_in(store) == {(page.iri, f"Oats {n}") for n, page in enumerate(pages(30))}


def test_an_unknown_store_gets_only_the_graph_store_protocol(scripted):
    url, requests = scripted()
    NAMES.run(pages(30), store=url)
    assert all(ask.path.startswith("/store?graph=") for ask in requests)
