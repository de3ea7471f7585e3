import pickle
from decimal import Decimal

import pytest
from formats.documents import EX, page_of, text_of
from rdflib import BNode, Literal, URIRef

from html2rdf.formats.rdflib_graph import add_page, new_graph
from html2rdf.terms import XSD, literal

SUBJECT, PREDICATE = f"<{EX}s>", f"<{EX}p>"


def graph_of(*values):
    graph = new_graph({"ex": EX})
    add_page(graph, page_of((SUBJECT, PREDICATE, value) for value in values).graph.by_subject())
    return graph


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (f"<{EX}o>", URIRef(EX + "o")),
        ("_:b1", BNode("b1")),
        (literal('a "b"\n\\'), Literal('a "b"\n\\')),
        (literal(""), Literal("")),
        (literal("a", language="de-AT"), Literal("a", lang="de-AT")),
        (literal("2.50", XSD + "decimal"), Literal(Decimal("2.50"))),
        (literal("true", XSD + "boolean"), Literal(True)),
        (literal("a", EX + "type"), Literal("a", datatype=EX + "type")),
    ],
)
def test_terms_are_those_that_rdflib_would_make(value, expected):
    graph = graph_of(value)
    assert (URIRef(EX + "s"), URIRef(EX + "p"), expected) in graph
    [term] = graph.objects()
    assert term.toPython() == expected.toPython()
    assert pickle.loads(pickle.dumps(term)) == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "datatype", "value", "ill_typed"),
    [
        ("007", "integer", 7, False),
        ("+5", "integer", 5, False),
        ("1.2345678901234567E0", "double", 1.2345678901234567, False),
        (" a  b", "token", " a  b", None),
        ("yes", "boolean", "yes", None),
        ("soon", "date", None, True),
    ],
)
def test_lexical_forms_are_kept_in_silence(text, datatype, value, ill_typed, caplog):
    [term] = graph_of(literal(text, XSD + datatype)).objects()
    assert text_of(term) == literal(text, XSD + datatype)
    assert (term.value, term.ill_typed) == (value, ill_typed)
    assert caplog.records == []


def test_rdflib_still_logs_for_others(caplog):
    graph_of(literal("soon", XSD + "date"))
    Literal("soon", datatype=XSD + "date")
    assert len(caplog.records) == 1


def test_queries_know_the_prefixes_and_the_values():
    graph = graph_of(literal("007", XSD + "integer"), literal("2.50", XSD + "decimal"))
    [(total,)] = graph.query("SELECT (SUM(?n) AS ?total) { ex:s ex:p ?n }")
    assert total.value == Decimal("9.5")


def test_our_prefixes_outrank_those_of_rdflib():
    namespaces = dict(new_graph({"owl": EX, "same": EX, "x": XSD}).namespaces())
    assert (namespaces["owl"], namespaces["x"]) == (URIRef(EX), URIRef(XSD))
