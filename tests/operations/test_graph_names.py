"""The `graph` key."""

import io

import pytest
from stores import values_in

import html2rdf
from html2rdf import Page

A = "https://mill.example/a"
NAME = {"properties": {"schema:name": "h1"}}


def quads(rules, *pages, format="nq"):
    report = html2rdf.load(NAME | rules).run(pages, output := io.BytesIO(), format=format)
    return output.getvalue().decode(), report


@pytest.mark.parametrize("format", ["nq", "trig"])
@pytest.mark.parametrize(
    ("rules", "graph"),
    [
        ({"graph": "{page}"}, A),
        ({"graph": "{page}#texts"}, f"{A}#texts"),
        ({"graph": "ex:all", "prefixes": {"ex": "urn:ex:"}}, "urn:ex:all"),
        ({"graph": "urn:shelf:{name}", "let": {"name": "h1"}}, "urn:shelf:Rye%20flour"),
    ],
)
def test_the_template_names_the_graph_and_not_the_subject(rules, graph, format):
    text, _ = quads(rules, Page("<h1>Rye flour</h1>", A), format=format)
    assert f'"Rye flour" <{graph}> .' in text or f"<{graph}> {{\n    <{A}>" in text


def test_a_page_whose_graph_has_no_name_fails():
    rules = {"graph": "urn:shelf:{shelf}", "let": {"shelf": "b"}}
    text, report = quads(rules, Page("<h1>Rye</h1>", A), Page("<h1>Oats</h1><b>2</b>", f"{A}2"))
    assert ("Rye" in text, "Oats" in text, report.failed_pages) == (False, True, 1)
    assert "{shelf} has no value" in report.problems[0].message


def test_an_unknown_variable_is_a_fault():
    with pytest.raises(html2rdf.PipelineError, match="shelf"):
        html2rdf.load(NAME | {"graph": "urn:shelf:{shelf}"})


@pytest.mark.parametrize("graph", ["{page}#texts", "{page}#{kind}"])
def test_a_pipeline_never_touches_the_graph_of_another(store, graph):
    pages = [Page("<h1>Rye</h1>", A), Page("<h1>Oats</h1><p>rolled</p>", f"{A}2")]
    html2rdf.load(NAME).run(pages, store=store)
    texts = {"when": {"select": "p"}, "let": {"kind": "p"}, "properties": {"schema:text": "p"}}
    html2rdf.load(texts | {"graph": graph}).run(pages, store=store)
    assert {value for _, value in values_in(store)} == {"Rye", "Oats", "rolled"}
