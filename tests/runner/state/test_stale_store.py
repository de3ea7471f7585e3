"""Stores that were restored from a backup, and lists of sent graphs that are old or damaged."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest

import html2rdf
from html2rdf import Page, RunError, UsageError
from html2rdf.options import Options
from html2rdf.runner.sinks.store_client import StoreClient
from html2rdf.runner.sinks.store_contents import graph_digest, stored_triples

pytestmark = pytest.mark.usefixtures("pipeline")

RULES = {
    "properties": {
        "schema:name": "h1",
        "schema:price": {"select": "b", "as": "decimal"},
        "schema:datePublished": {"select": "time", "as": "date"},
    }
}
LIST = Path("state/stores.sqlite")


class Shop:
    """Numbered pages, and a store to which they are sent."""

    def __init__(self, url, count=12):
        self.url, self.prefix = url, f"https://mill.example/{uuid4()}/"
        self.numbers = range(count)
        self.pages = {n: f"<h1>Größe {n}</h1><b>{n}.50</b>" for n in self.numbers}

    def run(self, state="state"):
        pages = [Page(markup, f"{self.prefix}{n}") for n, markup in self.pages.items()]
        report = html2rdf.load(RULES).run(pages, store=self.url, state=state, force=True)
        assert not report.problems
        return [warning for warning in report.warnings if "graph" in warning]

    def backup(self):
        graphs = dict.fromkeys(self.numbers, b"")
        with closing(StoreClient(Options(store=self.url))) as client:
            for n in self.numbers:
                with client.reading(f"{self.prefix}{n}", 10_000) as graph:
                    graphs[n] = b"".join(sorted(graph.lines)) if graph else b""
        return graphs

    def restore(self, graphs):
        with closing(StoreClient(Options(store=self.url))) as client:
            for n, triples in graphs.items():
                name = f"{self.prefix}{n}"
                refusal = (
                    client.send(name, triples, replace=True) if triples else client.delete(name)
                )
                assert refusal is None

    def recovers_from(self, backup):
        current = self.backup()
        assert current != backup and not self.run()
        self.restore(backup)
        assert "all graphs were sent again" in self.run()[0]
        assert self.backup() == current and not self.run()


@pytest.fixture(params=["store", "virtuoso"])
def shop(request):
    return Shop(request.getfixturevalue(request.param))


@pytest.mark.parametrize(
    "markup",
    [
        "<h1>Größe 3</h1><b>3.51</b>",
        "<h1>Größe 3</h1><b>3.50</b><time>2031-05-06</time>",
        None,
    ],
    ids=["changed", "dated", "removed"],
)
def test_one_change_since_the_backup_is_enough(shop, markup):
    shop.run()
    backup = shop.backup()
    shop.pages[3] = markup
    if not markup:
        del shop.pages[3]
    shop.run()
    shop.recovers_from(backup)
    shop.recovers_from(backup)


def test_changes_that_were_undone_do_not_hide_the_others(store):
    shop = Shop(store)
    shop.run()
    backup, first = shop.backup(), dict(shop.pages)
    shop.pages = {n: f"<h1>Rye {n}</h1>" for n in shop.numbers}
    shop.run()
    shop.pages = first | {0: shop.pages[0]}
    shop.run()
    shop.recovers_from(backup)


@pytest.mark.parametrize("seed", range(4))
def test_any_backup_of_random_nights_is_brought_up_to_date(store, seed):
    rng, shop, backups = random.Random(seed), Shop(store), []
    for night in range(7):
        for n in rng.sample(shop.numbers, rng.choice([1, 2, 6])):
            shop.pages[n] = f"<h1>Rye {n}</h1><b>{night}</b>"
            if rng.random() < 0.3:
                del shop.pages[n]
        if backups and rng.random() < 0.5:
            shop.restore(rng.choice(backups))
        shop.run()
        backups.append(shop.backup())
        assert {n for n, triples in backups[-1].items() if triples} == set(shop.pages)
        for n, markup in shop.pages.items():
            values = [value for *_, value in stored_triples(backups[-1][n].splitlines())]
            assert f'"{markup[4 : markup.index("</")]}"' in values
            assert any(value.startswith(f'"{markup.split("<b>")[1][0]}') for value in values)


def test_a_removed_graph_whose_name_another_dataset_took_is_left(store):
    shop = Shop(store)
    shop.run()
    del shop.pages[3]
    shop.run()
    html2rdf.load(RULES).run(Page("<h1>Theirs</h1>", f"{shop.prefix}3"), store=store)
    assert not shop.run() and b"Theirs" in shop.backup()[3]


def test_values_that_a_store_rewrites_raise_no_alarm(shop):
    xsd = "http://www.w3.org/2001/XMLSchema#"
    values = {
        "decimal": "2.50",
        "integer": "+007",
        "double": "1.234567890123E3",
        "boolean": "1",
        "dateTime": "2031-05-06T07:08:09.000+00:00",
        "duration": "PT90M",
        "string": 'a \\"b\\"\\t\\\\ é 🌾 _:x .',
    }
    lines = [f'_:b <urn:p:{kind}> "{text}"^^<{xsd}{kind}> .' for kind, text in values.items()]
    lines += ['<urn:größe> <urn:p:a> "Oats"@en-GB .', "<urn:größe> <urn:p:b> _:b ."]
    shop.restore({0: "\n".join(lines).encode()})
    given_back = shop.backup()[0].splitlines()
    assert graph_digest(given_back) == graph_digest(line.encode() for line in lines)

    rules = {"properties": {"schema:offers": {"each": "div", **RULES}}}
    page = Page("<div><h1>Rye</h1><b>2.50</b><time>2031-05-06</time></div>" * 2, f"{shop.prefix}1")
    for _ in range(3):
        assert not html2rdf.load(rules).run(page, store=shop.url, state="state").warnings


def write_first_format(url):
    """Replace the list of sent graphs by the same list in the layout of html2rdf 0.2.0."""
    with closing(sqlite3.connect(LIST)) as database:
        graphs = database.execute("SELECT name, version FROM sent").fetchall()
    LIST.unlink()
    with closing(StoreClient(Options(store=url))) as client:
        rows = [(client.identity, *graph) for graph in graphs]
    with closing(sqlite3.connect(LIST)) as database, database:
        database.execute("PRAGMA user_version = 1")
        database.execute(
            "CREATE TABLE graphs (store, name, version, PRIMARY KEY (store, name)) WITHOUT ROWID"
        )
        database.executemany("INSERT INTO graphs VALUES (?, ?, ?)", rows)


def test_the_list_of_the_first_format_opens_whole(scripted):
    url, requests = scripted()
    shop = Shop(url)
    shop.run()
    write_first_format(url)
    backup = shop.backup()
    del shop.pages[3]
    requests.clear()
    assert not shop.run()
    assert [(ask.method, ask.graph) for ask in requests if ask.writes()] == [
        ("DELETE", f"{shop.prefix}3")
    ]
    with closing(sqlite3.connect(LIST)) as database:
        assert database.execute("PRAGMA user_version").fetchall() == [(2,)]
    shop.recovers_from(backup)


def test_a_store_that_was_stale_under_the_first_format_is_brought_up_to_date(shop):
    shop.run()
    backup = shop.backup()
    shop.pages[3] = "<h1>Größe 3</h1><b>9</b>"
    shop.run()
    current = shop.backup()
    write_first_format(shop.url)
    shop.restore(backup)
    shop.run()
    assert shop.backup() == current != backup


@pytest.mark.parametrize("is_first_format", [False, True])
def test_a_damaged_byte_gives_the_right_store_or_a_clear_error(scripted, is_first_format):
    url, requests = scripted()
    shop = Shop(url, count=3)
    shop.run()
    if is_first_format:
        write_first_format(url)
    graphs = requests[0].graphs
    before, content = dict(graphs), LIST.read_bytes()
    shutil.copytree("state", "good")
    shop.pages = {0: shop.pages[0], 1: "<h1>Rye</h1>"}
    shop.run()
    wanted, rng, completed = dict(graphs), random.Random(0), 0
    for place in rng.sample([n for n, byte in enumerate(content) if byte], 30):
        shutil.copytree("good", "state", dirs_exist_ok=True)
        damaged = bytearray(content)
        damaged[place] ^= 1 << rng.randrange(8)
        LIST.write_bytes(damaged)
        graphs.clear()
        graphs.update(before)
        try:
            shop.run()
        except (RunError, UsageError) as error:
            assert str(error).startswith("state: ") and graphs == before, place
        else:
            assert graphs == wanted, place
            completed += 1
    assert completed >= 12


def test_a_damaged_column_name_loses_no_record(store):
    shop = Shop(store)
    shop.run()
    LIST.write_bytes(LIST.read_bytes().replace(b"contents", b"c\xefntents"))
    assert "has been rebuilt" in shop.run()[0] and not shop.run()


def test_checking_a_store_changes_neither_the_store_nor_the_list(scripted):
    url, requests = scripted()
    shop = Shop(url, count=1)
    shop.run()
    write_first_format(url)
    shop.restore({1: b"<urn:a> <urn:theirs> <urn:b> ."})
    content = LIST.read_bytes()
    requests.clear()
    pages = [Page(shop.pages[0], f"{shop.prefix}{n}") for n in range(2)]
    with pytest.raises(RunError, match="another pipeline"):
        html2rdf.load(RULES).run(pages, store=url, state="state")
    assert LIST.read_bytes() == content and not any(ask.writes() for ask in requests)
