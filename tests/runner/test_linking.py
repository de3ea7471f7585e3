"""Lookups across the pages of a run."""

import io
import json
import random
from pathlib import Path

import pytest
from runs import write

import html2rdf

pytestmark = pytest.mark.usefixtures("in_a_folder")

BASE = "http://e.example/"
PIPELINE = {
    "vocab": "urn:v:",
    "resources": [
        {
            "each": "dt",
            "let": {"id": {"attribute": "id"}},
            "iri": "#{id}",
            "known_as": {"term": {}},
            "properties": {"label": {}},
        }
    ],
    "properties": {
        "title": "h1",
        "mentions": {"select": "code", "lookup": "term", "inverse": "in"},
        "part": {
            "each": "p",
            "properties": {
                "route": {"select": "q", "lookup": "term", "unmatched": "keep", "list": True}
            },
        },
    },
}


def page(defines=(), mentions=(), padding=0):
    terms = "".join(f"<dt id={name}>{name}" for name in defines)
    uses = "".join(f"<p><code>{name}</code><q>{name}</q><q>x</q>" for name in mentions)
    return f"<h1>t</h1><dl>{terms}</dl>{uses}{' ' * padding}"


def run(inputs="site", format="nq", **options):
    output = io.BytesIO()
    report = html2rdf.load(PIPELINE).run(inputs, output, base=BASE, format=format, **options)
    return output.getvalue().decode(), report


def test_the_link_is_in_the_graph_of_the_page_that_mentions():
    write("site/a.html", page(mentions=["oar"]))
    write("site/b.html", page(defines=["oar"]))
    quads, report = run()
    a, oar = f"<{BASE}a.html>", f"<{BASE}b.html#oar>"
    assert f"{a} <urn:v:mentions> {oar} {a} .\n" in quads
    assert f"{oar} <urn:v:in> {a} {a} .\n" in quads
    assert not report.problems and report.triples == quads.count("\n")


@pytest.mark.parametrize("format", ["nq", "ttl", "jsonl", "csv"])
def test_any_number_of_workers_gives_the_same_bytes(format):
    # Each row of a table repeats all of its page's mentions.
    mentions = 50 if format == "csv" else 2000
    for n in range(30):
        names = [f"t{(n * 7 + k) % 35}" for k in range(mentions)]
        write(f"site/{n}.html", page([f"t{n}"], names, 100_000))
    (alone, report), (together, other) = (run(format=format, workers=n) for n in (1, 3))
    assert alone == together and report.as_json() == other.as_json()
    assert sorted(report.unmatched["term"]) == ["t30", "t31", "t32", "t33", "t34", "x"]


def test_misses_are_listed_by_text_with_counts():
    write("site/a.html", page(["oar"], ["oar", "keel", "mast", "mast"]))
    write("site/b.html", page([], ["mast"]))
    _, report = run(report="report.json")
    assert [(Path(p.page).name, p.raw) for p in report.problems] == [
        ("a.html", "keel"),
        ("a.html", "mast"),
        ("b.html", "mast"),
    ]
    assert 'the lookup "term" lacks "mast" (6), "x" (5), "keel" (2)' in report.warnings
    listed = json.loads(Path("report.json").read_text())["unmatched"]
    assert listed == {"term": {"mast": 6, "x": 5, "keel": 2}}


def test_records_and_graphs_in_memory():
    pages = [html2rdf.Page(page([], ["oar"]), BASE + "a"), html2rdf.Page(page(["oar"]), BASE + "b")]
    pipeline = html2rdf.load(PIPELINE)
    first, second = pipeline.records(iter(pages))
    assert first["mentions"] == [BASE + "b#oar"]
    assert first["part"] == [{"route": [BASE + "b#oar", "x"]}]
    assert second["@included"] == [{"@id": BASE + "b#oar", "label": "oar"}]
    assert len(pipeline.graph(pages)) == run(pages)[1].triples


def test_provenance_has_the_element_of_each_mention():
    write("site/a.html", page([], ["OAR"]))
    write("site/b.html", page(["oar"]))
    quads, _ = run(provenance="origins.jsonl")
    origins = [json.loads(line) for line in Path("origins.jsonl").read_text().splitlines()]
    assert len(origins) == quads.count("\n")
    linked = [o for o in origins if o["predicate"] in ("<urn:v:mentions>", "<urn:v:in>")]
    assert [(o["element"], o["raw"]) for o in linked] == [("/html/body/p/code", "OAR")] * 2


def test_explain_shows_what_the_lookup_gave(cli):
    write("p.yaml", json.dumps(PIPELINE))
    write("site/a.html", page([], ["oar", "keel"]))
    write("site/b.html", page(["oar"]))
    done = cli("explain", "p.yaml", "site", "--base", BASE)
    assert done.returncode == 1 and '"keel" is not in the lookup' in done.stdout
    assert f"<{BASE}b.html#oar>" in done.stdout
    assert f"2 pages, {run()[1].triples} triples, 1 problem" in done.stdout


def test_an_unchanged_page_follows_its_target_and_is_not_read_again(monkeypatch):
    write("site/a.html", page([], ["oar"]))
    write("site/b.html", page(["oar"]))
    write("site/c.html", page(["mast"], ["mast"]))
    run(state="state")
    read, parse = [], html2rdf.engine.link.parse
    monkeypatch.setattr(
        "html2rdf.engine.link.parse", lambda p, *a: read.append(p.name) or parse(p, *a)
    )
    write("site/b.html", page(["oar"]).replace("id=oar", "id=sweep"))
    quads, report = run(state="state", changes="changes.rdfp")
    assert read == ["b.html"]
    assert (report.changes["changed"], report.changes["unchanged"]) == (2, 1)
    assert (
        f"A <{BASE}a.html> <urn:v:mentions> <{BASE}b.html#sweep>"
        in Path("changes.rdfp").read_text()
    )
    assert quads == run()[0]


@pytest.mark.parametrize(("seed", "format"), [(1, "nq"), (2, "ttl"), (3, "jsonl")])
def test_a_state_agrees_with_a_plain_run_through_random_edits(seed, format):
    chance = random.Random(seed)
    names = [f"t{n}" for n in range(12)]
    write("site/home.html", page(["t0"], ["t0", "t1"]))
    for _ in range(15):
        for path in (f"site/{n}.html" for n in chance.sample(range(8), chance.randint(0, 2))):
            if chance.random() < 0.25:
                Path(path).unlink(missing_ok=True)
            else:
                write(
                    path, page(chance.sample(names, 2), chance.sample(names, chance.randint(0, 3)))
                )
        (kept, report), (plain, other) = (
            run(format=format, state="state", force=True),
            run(format=format),
        )
        assert kept == plain
        assert (report.problems, report.rules) == (other.problems, other.rules)
        assert report.unmatched == other.unmatched


@pytest.mark.parametrize(("lost", "cause"), [("code", "(code)"), ("dt", "(term)")])
def test_a_rule_with_a_lookup_is_named_once_when_it_loses_values(lost, cause):
    def night(old="", new="", **options):
        for n in range(8):
            write(f"site/{n}.html", page([f"t{n}"], [f"t{n}"]).replace(old, new))
        return html2rdf.load(PIPELINE).run("site", "o.nq", base=BASE, **options)

    Path("r.json").write_text(json.dumps(night(state="state").as_json()))
    with pytest.raises(html2rdf.RunError) as error:
        night(f"<{lost}", "<b", baseline="r.json")
    (line,) = (line for line in str(error.value).splitlines() if "mentions" in line)
    assert cause in line
    report = night(f"<{lost}", "<b", state="state", force=True)
    changes = {name: n for name, n in report.rule_changes.items() if "mentions" in name}
    assert changes == {"mentions": -8}
    assert {"mentions", "mentions #2"} <= report.rules.keys()
