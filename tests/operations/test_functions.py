import io
from datetime import time

import pytest
from rdflib import XSD, BNode, Literal, URIRef

import html2rdf

PAGE = html2rdf.Page("<p>x", "https://a.example/page")


def run(result, **keys):
    rule = {"select": "p", "apply": lambda _: result, **keys}
    output = io.BytesIO()
    report = html2rdf.load({"properties": {"schema:about": rule}}).run(PAGE, output, format="nt")
    terms = [line.split(" ", 2)[2][:-2] for line in output.getvalue().decode().splitlines()]
    return terms, [problem.message for problem in report.problems]


@pytest.mark.parametrize(
    ("result", "term"),
    [
        (URIRef("http://B.example"), "<http://B.example>"),
        (URIRef("a b"), "<https://a.example/a%20b>"),
        (Literal("chat", lang="fr-ca"), '"chat"@fr-CA'),
        (Literal(5), f'"5"^^<{XSD.integer}>'),
        (Literal('"', datatype=URIRef("urn:x:wkt")), '"\\""^^<urn:x:wkt>'),
        (Literal("plain"), '"plain"'),
        (time(9, 30), f'"09:30:00"^^<{XSD.time}>'),
    ],
)
def test_a_function_may_give_a_term(result, term):
    assert run(result) == ([term], [])


def test_the_type_of_a_rule_wins():
    assert run(URIRef("urn:a:b"), **{"as": "iri"})[0] == ["<urn:a:b>"]
    assert run(Literal("chat", lang="fr"), lang="en")[0] == ['"chat"@en']


@pytest.mark.parametrize(
    ("result", "message"),
    [(BNode("b"), "BNode"), (Literal("x", datatype=XSD.integer), "not valid")],
)
def test_a_term_that_cannot_be_written_is_a_problem(result, message):
    terms, [problem] = run(result)
    assert not terms and message in problem
