"""A result store of an earlier release opens whole, and a damaged one gives no wrong output."""

import random
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from runs import write

import html2rdf
from html2rdf import Html2RdfError, RunError

pytestmark = pytest.mark.usefixtures("pipeline")

SHOP = html2rdf.load(
    {"properties": {"schema:name": "h1", "schema:price": {"select": "b", "as": "decimal"}}}
)
STORE = Path("state/triples.sqlite")


@pytest.fixture(autouse=True)
def site(pipeline):
    for name in "abcdef":
        write(f"in/{name}.html", f"<h1>{name}</h1><b>1.50</b>\n")


def run(**options):
    return SHOP.run("in", "o.nt", state="state", base="https://mill.example/", **options)


@pytest.fixture
def released_state():
    STORE.parent.mkdir()
    with closing(sqlite3.connect(STORE)) as database:
        database.executescript(Path(__file__).with_name("state_of_0.2.0.sql").read_text())


def test_a_released_state_keeps_its_kept_page_and_starts_the_next_patch(released_state):
    write("in/c.html", b"")
    write("in/a.html", "<h1>a</h1><b>2.00</b>\n")
    assert run(changes="c.rdfp").changes["kept"] == 1
    assert '"c"' in Path("o.nt").read_text()
    rows = [row for row in Path("c.rdfp").read_text().splitlines() if row[:2] in ("A ", "D ")]
    assert [(row[0], row.split('"')[1]) for row in rows] == [("D", "1.50"), ("A", "2.00")]
    assert run().changes["unchanged"] == 5


def test_a_released_state_is_the_baseline_and_a_failed_run_leaves_it_as_it_was(released_state):
    before = STORE.read_bytes()
    for name in "abdef":
        Path(f"in/{name}.html").unlink()
    with pytest.raises(RunError, match="down to 1, from 6"):
        run()
    assert STORE.read_bytes() == before


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        ("<h1>a</h1><i>1.50</i>", 1),
        ("<html><h1>a</h1><", 1),
        ("<h1>Back soon</h1>", 1),
        ("<h1>a</h1><i>Sold out</i>", 0),
    ],
)
def test_the_first_night_after_the_release_tells_accidents_from_edits(released_state, markup, kept):
    write("in/a.html", markup)
    assert run().kept_pages == kept


def test_another_base_is_suspect_though_a_released_state_does_not_have_its_own(released_state):
    with pytest.raises(RunError, match="--base"):
        SHOP.run("in", "o.nt", state="state", base="https://mil.example/")


def test_a_damaged_byte_gives_an_error_or_the_right_output():
    run()
    good, content, rng = Path("o.nt").read_bytes(), STORE.read_bytes(), random.Random(1)
    for place in rng.sample([at for at, byte in enumerate(content) if byte], 150):
        damaged = bytearray(content)
        damaged[place] ^= 1 << rng.randrange(8)
        STORE.write_bytes(damaged)
        with suppress(Html2RdfError):
            run()
        assert Path("o.nt").read_bytes() == good, place


def test_a_notice_is_kept_on_the_first_night_after_the_upgrade(released_state):
    write("in/a.html", "<h1>Back soon</h1>")
    assert run().kept_pages == 1 and "Back soon" not in Path("o.nt").read_text()
