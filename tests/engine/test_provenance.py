import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf.dom.parsing import parse
from html2rdf.dom.positions import ElementPaths

ROOT = Path(__file__).parents[2]


@pytest.fixture
def traced(tmp_path):
    """A function that returns a run's provenance, and checks that it covers the same triples."""

    def run(pipeline, *pages, **options):
        loaded, lines = html2rdf.load(pipeline), tmp_path / "origins.jsonl"
        pages = [
            html2rdf.Page(page, f"https://s.example/{n}") if isinstance(page, str) else page
            for n, page in enumerate(pages)
        ]
        loaded.run(pages, tmp_path / "plain.nt", **options)
        loaded.run(pages, tmp_path / "traced.nt", provenance=lines, **options)
        written = (tmp_path / "plain.nt").read_bytes()
        assert (tmp_path / "traced.nt").read_bytes() == written
        entries = [json.loads(line) for line in lines.read_bytes().splitlines()]
        triples = [f"{e['subject']} {e['predicate']} {e['object']} .\n" for e in entries]
        assert "".join(triples).encode() == written
        return entries

    return run


def test_a_value_has_its_page_rule_element_and_raw_text(traced):
    pipeline, page = ROOT / "pipelines/products.yaml", ROOT / "samples/shop.html"
    entries = traced(pipeline, page, base="https://shop.example/")
    [price] = [entry for entry in entries if "1249.00" in entry["object"]]
    assert price["page"] == "https://shop.example/shop.html"
    assert price["source"] == str(page)
    assert price["rule"] == f"schema:price ({pipeline}:17)"
    assert price["element"] == "/html/body/main/div/div[2]/span[1]"
    assert price["raw"] == "£1,249.00"


def test_elements_in_a_section_are_those_of_the_page(traced):
    rule = {"each": "h2", "until": "h2", "properties": {"schema:text": "b"}}
    entries = traced(
        {"properties": {"schema:hasPart": rule}}, "<h2>A</h2><p><b>x</b><h2>B</h2><p><b>y</b>"
    )
    paths = [entry["element"].removeprefix("/html/body/") for entry in entries]
    assert paths == ["h2[1]", "h2[2]", "p[1]/b", "p[2]/b"]


def test_embedded_triples_are_included(traced):
    page = """<meta property="og:title" content="Tide">
        <script type="application/ld+json">{"@context": "https://schema.org", "name": "Ebb"}
        </script>
        <div itemscope itemtype="https://schema.org/Thing"><i itemprop="name">Flow</i></div>"""
    entries = traced({"embedded": ["json-ld", "microdata", "opengraph"]}, page)
    assert {entry["raw"]: entry["element"] for entry in entries if entry["raw"]} == {
        "Tide": "/html/head/meta",
        "Ebb": "/html/head/script",
        "Flow": "/html/body/div",
    }


def test_a_triple_that_the_format_cannot_hold_has_no_line(tmp_path):
    pipeline = html2rdf.load({"properties": {"schema:name": "p"}})
    page = html2rdf.Page("<p>fine<p>a\x01b", "https://s.example/")
    report = pipeline.run([page], tmp_path / "out.rdf", provenance=tmp_path / "origins.jsonl")
    assert len(report.problems) == 1
    assert json.loads((tmp_path / "origins.jsonl").read_text())["raw"] == "fine"


def test_a_failed_page_leaves_nothing_behind(traced, monkeypatch):
    monkeypatch.setattr("html2rdf.engine.cycles.MOST_JSON_VALUES", 5)
    endless = {"each": {"json": "{a: a}"}, "properties": {"schema:hasPart": {"use": "endless"}}}
    pipeline = {
        "templates": {"endless": endless},
        "properties": {"schema:name": "h1", "schema:hasPart": {"use": "endless"}},
    }
    failing = '<h1>First</h1><script type="application/ld+json">{"a": 1}</script>'
    entries = traced(pipeline, failing, "<p>No heading", "<h1>Third</h1>", workers=1)
    assert [entry["raw"] for entry in entries] == ["Third"]


def test_workers_give_the_same_lines(traced):
    pages = [f"<p>{n}<p>{n}" for n in range(6)]
    pipeline = {"properties": {"schema:name": "p"}}
    assert traced(pipeline, *pages, workers=2) == traced(pipeline, *pages, workers=1)


def test_records_have_no_provenance(cli, tmp_path):
    files = ROOT / "pipelines/products.yaml", ROOT / "samples/shop.html"
    done = cli("run", *files, "-o", "out.json", "--provenance", "origins.jsonl")
    assert done.returncode == 2
    assert "--provenance" in done.stderr
    assert not list(tmp_path.iterdir())


def test_paths_in_a_long_table():
    root = parse(html2rdf.Page("<table>" + "<tr><td>x" * 100_000))
    paths = list(map(ElementPaths(root), root.select("td")))
    assert paths[-1] == "/html/body/table/tbody/tr[100000]/td"


TAGS = ["p", "div", "/div", "b", "table", "td", "svg", "foreignObject", "o:p", "x-y", "template"]


@given(st.lists(st.sampled_from(TAGS), max_size=20), st.booleans())
def test_a_path_finds_its_element_and_no_other(tags, is_fragment):
    markup = "".join(f"<{tag}>" for tag in tags)
    root = parse(html2rdf.Page(markup, cells={} if is_fragment else None))
    path_of = ElementPaths(root)
    for element in root.select("*"):
        assert root.xpath(path_of(element)) == [element]
