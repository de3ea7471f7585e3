import os

import pytest

import html2rdf
from html2rdf import Page, UsageError

PIPELINE = html2rdf.load({"properties": {"schema:name": "h1"}})
NOWHERE = "no such://address"


@pytest.fixture(autouse=True)
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.html").write_text("<h1>Kiln</h1>")


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        (None, {}, "give an output"),
        (None, {"store": NOWHERE, "format": "nt"}, "--format is for -o"),
        ("o.nt", {"store_auth": "a:b"}, "needs --store"),
        ("o.json", {"store": NOWHERE}, "--store works on triples"),
        ("o.csv", {"shapes": "s.ttl"}, "--shapes works on triples"),
        ("o.jsonl", {"provenance": "p.jsonl"}, "--provenance works on triples"),
        (None, {"scheduler": NOWHERE}, "needs -o"),
        ("a.html", {"format": "nt"}, "both -o and an input"),
        ("o", {"scheduler": NOWHERE, "store": NOWHERE}, "--store does not work with --scheduler"),
        ("o", {"scheduler": NOWHERE, "workers": 2}, "--workers does not work with --scheduler"),
        ("o.json", {"report": "./o.json"}, "both -o and --report"),
        ("o.ttl", {"shapes": "o.ttl"}, "both -o and --shapes"),
        ("o.nt", {"report": "r", "provenance": "r"}, "both --report and --provenance"),
    ],
)
def test_run_refuses(output, options, message):
    with pytest.raises(UsageError, match=message):
        PIPELINE.run("a.html", output, **options)
    assert os.listdir() == ["a.html"]


@pytest.mark.parametrize("method", [PIPELINE.graph, PIPELINE.records])
@pytest.mark.parametrize("name", ["store", "scheduler", "format"])
def test_results_in_memory_take_no_output_options(method, name):
    with pytest.raises(UsageError, match=f"{name}= is an option of run"):
        method(Page("<h1>Kiln</h1>"), **{name: NOWHERE})


def test_a_report_may_replace_its_baseline_and_a_device_may_be_named_twice():
    PIPELINE.run("a.html", "o.nt", report="r.json")
    assert PIPELINE.run("a.html", "o.nt", report="r.json", baseline="r.json").triples == 1
    assert PIPELINE.run("a.html", os.devnull, format="nt", report=os.devnull).triples == 1


@pytest.mark.parametrize("location", ["a.html", ".", "*.html", "*"])
def test_inputs_that_come_lazily_are_not_overwritten(location):
    with pytest.raises(UsageError, match="both -o and an input"):
        PIPELINE.run(iter([location]), "a.html", format="nt")
    assert PIPELINE.records("a.html") == [{"schema:name": ["Kiln"]}]
