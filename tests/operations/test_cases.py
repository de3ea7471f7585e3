"""The language, specified by the cases in this folder.

A case runs `pipeline` on `html`. It expects the `graph`, in Turtle, in which `<>` is the page and
`[]` a resource that the run names, and one problem for each entry of `problems`. A case with
`faults` expects one message for each, with its line, in order. `ex:` is always declared.
"""

import io
from pathlib import Path

import pyoxigraph
import pytest
import rdflib
import yaml
from rdflib.compare import isomorphic

import html2rdf
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.printing import actions_yaml
from html2rdf.terms import BUILT_IN_PREFIXES

PAGE = "http://example.org/dir/page.html"
EX = "http://example.org/ns#"
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).parent.glob("*.yaml"))
    for case in yaml.safe_load(path.read_text("utf-8"))
]
RUNNING = [case for case in CASES if "faults" not in case.values[0]]
FAULTY = [case for case in CASES if "faults" in case.values[0]]


def model_of(case):
    prefixes = "" if "prefixes:" in case["pipeline"] else f"\nprefixes: {{ex: '{EX}'}}"
    return model_from_yaml(case["pipeline"] + prefixes, "p.yaml")


def run(model, case):
    output = io.BytesIO()
    page = html2rdf.Page(case.get("html", "<p>x"), PAGE, name="page.html")
    report = html2rdf.Pipeline(model).run(page, output, format="nt")
    return output.getvalue(), report


@pytest.mark.parametrize("case", RUNNING)
def test_graph(case, monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    triples, report = run(model_of(case), case)
    assert len(list(pyoxigraph.parse(triples, pyoxigraph.RdfFormat.N_TRIPLES))) == report.triples
    got = rdflib.Graph()
    for triple in rdflib.Graph().parse(data=triples, format="nt"):
        got.add(
            tuple(
                rdflib.BNode(t[len(PAGE) :]) if t.startswith(f"{PAGE}#h2r-") else t for t in triple
            )
        )
    prefixes = "".join(f"@prefix {p}: <{i}> ." for p, i in (BUILT_IN_PREFIXES | {"ex": EX}).items())
    expected = rdflib.Graph().parse(data=prefixes + case.get("graph", ""), publicID=PAGE)
    assert isomorphic(got, expected), triples.decode()
    assert len(got) == report.triples
    assert_one_each(case.get("problems", []), report.problems)
    if "warnings" in case:
        assert_one_each(case["warnings"], report.warnings)


@pytest.mark.parametrize("case", RUNNING)
def test_spelt_in_actions_it_gives_the_same_bytes(case):
    model = model_of(case)
    printed = model_from_yaml(actions_yaml(model), "actions.yaml")
    assert run(printed, case)[0] == run(model, case)[0]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("case", RUNNING)
def test_records_have_the_same_fields_on_an_empty_page(case):
    def shape(html):
        page = html2rdf.Page(html, PAGE)
        [record] = html2rdf.Pipeline(model_of(case)).records(page, on_problem=lambda _: None)
        return {name: isinstance(value, list) for name, value in record.items()}

    assert shape(case.get("html", "<p>x")) == shape("<html/>")


@pytest.mark.parametrize("case", FAULTY)
def test_faults(case):
    with pytest.raises(html2rdf.PipelineError) as raised:
        model_of(case)
    assert_one_each(case["faults"], raised.value.faults)


def assert_one_each(expected, messages):
    messages = list(map(str, messages))
    assert len(messages) == len(expected), messages
    for words, message in zip(expected, messages, strict=True):
        assert all(part in message for part in str(words).split(" … ")), message
