import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from formats.documents import EX, WRITERS, assert_reads_back, page_of, write

from html2rdf.terms import RDF, RDF_TYPE, XSD, literal, triples

pytestmark = pytest.mark.filterwarnings("ignore:::rdflib")

LAMP, NAME = f"<{EX}lamp>", f"<{EX}name>"
GOOD = (LAMP, NAME, '"Lamp"')
SHOP = [
    (LAMP, RDF_TYPE, f"<{EX}Product>"),
    GOOD,
    (LAMP, f"<{EX}price>", literal("2.50", XSD + "decimal")),
    (LAMP, NAME, '"Lampe"@de'),
    ("_:offer", "<http://other.example/of>", LAMP),
]
XML_WRITERS = [("rdfxml", False), ("rdfxml", True), ("pretty-xml", True)]
TURTLE = """\
@prefix ex: <http://example.org/ns#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

ex:lamp
    a ex:Product ;
    ex:name "Lamp" ,
        "Lampe"@de ;
    ex:price "2.50"^^xsd:decimal .

_:offer
    <http://other.example/of> ex:lamp .
"""


def test_turtle_has_one_block_for_each_subject():
    assert write("ttl", [page_of(SHOP)]).decode() == TURTLE


def test_json_ld_is_compact_under_the_prefixes():
    document = json.loads(write("jsonld", [page_of(SHOP)]))
    assert document["@context"] == {"ex": EX, "xsd": XSD}
    assert document["@graph"][0] == {
        "@id": "ex:lamp",
        "@type": "ex:Product",
        "ex:name": ["Lamp", {"@value": "Lampe", "@language": "de"}],
        "ex:price": {"@value": "2.50", "@type": "xsd:decimal"},
    }


@pytest.mark.parametrize("name", ["ttl", "trig", "n3", "jsonld", "rdfxml", "pretty-xml"])
def test_rdflib_uses_our_prefixes(name):
    page = page_of([(LAMP, "<http://schema.org/name>", '"Lamp"')])
    assert b"shop:name" in write(name, [page], {"shop": "http://schema.org/"}, True)


@pytest.mark.parametrize("through_rdflib", [False, True])
def test_turtle_holds_no_control_code_for_a_terminal(through_rdflib):
    page = page_of([(LAMP, NAME, literal("\x1b[2J\x9b\t"))])
    assert rb'"\u001B[2J\u009B\t"' in write("ttl", [page], through_rdflib=through_rdflib)


def assert_only_reported(name, through_rdflib, bad, raw, reason):
    page = page_of([bad, GOOD])
    document = write(name, [page], through_rdflib=through_rdflib)
    [(message, reported)] = page.problems
    assert bad[1] in message and reason in message and reported == raw
    assert list(triples(page.graph.by_subject())) == [GOOD]
    assert_reads_back(name, document, [page])


@pytest.mark.parametrize(("name", "through_rdflib"), WRITERS)
def test_a_lone_surrogate_is_reported(name, through_rdflib):
    raw = 'a"\ud83d'
    assert_only_reported(name, through_rdflib, ("_:b", NAME, literal(raw)), raw, "U+D83D")


@pytest.mark.parametrize(("name", "through_rdflib"), [*XML_WRITERS, ("trix", True)])
@pytest.mark.parametrize("raw", ["\x00", "\x0c", "\uffff"])
def test_a_character_beyond_xml_is_reported(name, through_rdflib, raw):
    bad = (LAMP, NAME, literal(raw))
    assert_only_reported(name, through_rdflib, bad, raw, f"U+{ord(raw):04X}")


@pytest.mark.parametrize(("name", "through_rdflib"), XML_WRITERS)
@pytest.mark.parametrize("predicate", [EX, EX + "2020", EX + "(a)", RDF + "li", RDF + "about"])
def test_a_predicate_beyond_rdf_xml_is_reported(name, through_rdflib, predicate):
    assert_only_reported(name, through_rdflib, (LAMP, f"<{predicate}>", LAMP), EX + "lamp", "ttl")


@pytest.mark.parametrize(("name", "through_rdflib"), WRITERS)
def test_only_xml_refuses_control_characters_and_odd_predicates(name, through_rdflib):
    page = page_of([(LAMP, NAME, literal("\x00\x0b\x1b")), (LAMP, f"<{EX}2020>", '"a"')])
    assert_reads_back(name, write(name, [page], through_rdflib=through_rdflib), [page])
    assert len(page.problems) == {"rdfxml": 2, "pretty-xml": 2, "trix": 1}.get(name, 0)


def test_a_page_with_nothing_writable_leaves_no_separator():
    pages = [page_of([GOOD]), page_of([(LAMP, NAME, '"\ud800"')]), page_of(SHOP)]
    assert len(json.loads(write("jsonld", pages))["@graph"]) == 3


def test_output_does_not_depend_on_the_hash_seed():
    script = """
import sys
from formats.documents import *
for name, through_rdflib in WRITERS:
    pages = [
        page_of(
            [
                (subject, predicate, value)
                for n in range(5)
                for subject in (f"<{EX}s{n}>", f"_:p{page}n{n}")
                for predicate in (f"<http://v{n}.example/p>", terms.RDF_TYPE)
                for value in (f"<http://c{page}.example/C{n}>", f"_:p{page}n{n + 1}", '"1"', '"2"')
            ],
            f"http://example.org/{page}",
        )
        for page in range(4)
    ]
    sys.stdout.buffer.write(write(name, pages, through_rdflib=through_rdflib))
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=environment | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
