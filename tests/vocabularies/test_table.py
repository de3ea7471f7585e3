"""The table of terms, and how it tells a typo from a new name."""

import pytest
import rdflib

from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS

SCHEMA = BUILT_IN_PREFIXES["schema"]
OWN = "https://example.org/ns#"


def iri(name):
    prefix, _, rest = name.partition(":")
    return (BUILT_IN_PREFIXES | {"own": OWN})[prefix] + rest


def table_with(turtle):
    head = "".join(f"@prefix {name}: <{iri(name + ':')}> ." for name in [*BUILT_IN_PREFIXES, "own"])
    graph = rdflib.Graph().parse(data=head + turtle, format="turtle")
    return BUILT_IN_TERMS.with_vocabulary((s.n3(), p.n3(), o.n3()) for s, p, o in graph)


# rdflib's XSD also lists words that are no terms, and its schema.org has since lost some terms.
@pytest.mark.parametrize("prefix", sorted(BUILT_IN_PREFIXES.keys() - {"xsd", "schema"}))
def test_a_built_in_prefix_has_every_term_that_rdflib_lists(prefix):
    listed = getattr(rdflib.namespace, prefix.upper())
    assert dir(listed)
    assert [term for term in dir(listed) if not BUILT_IN_TERMS.term(str(term))] == []


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("schema:OnlineStore", "class"),
        ("schema:InStock", "individual"),
        ("schema:query-input", "property"),
        ("rdf:_12", "property"),
        ("xsd:gYear", "datatype"),
        ("dcat:DatasetSeries", "class"),
    ],
)
def test_kinds(name, kind):
    assert BUILT_IN_TERMS.term(iri(name)).kind == kind


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("schema:nmae", "name"),
        ("schema:Recipie", "Recipe"),
        ("schema:date_published", "datePublished"),
        ("schema:publishedDate", "datePublished"),
        ("schema:Organisation", "Organization"),
        ("skos:preflabel", "prefLabel"),
        ("xsd:datetime", "dateTime"),
        ("schema:gtin16", None),
        ("schema:FDAcategoryE", None),
        ("schema:numberOfBays", None),
        ("schema:numberOfTidalBerths", None),
    ],
)
def test_close_terms(typed, meant):
    close = BUILT_IN_TERMS.close_term(iri(typed))
    assert (close and close.name) == meant


def test_classes_are_followed_up_and_down_in_both_spellings_of_schema_org():
    for namespace in (SCHEMA, "http://schema.org/"):
        assert namespace + "NewsArticle" in BUILT_IN_TERMS.subclasses(namespace + "CreativeWork")
        assert namespace + "Thing" in BUILT_IN_TERMS.superclasses(namespace + "Recipe")
        assert namespace + "Person" not in BUILT_IN_TERMS.subclasses(namespace + "CreativeWork")


def test_kinds_of_value():
    assert BUILT_IN_TERMS.value_kinds(iri("schema:datePublished")) == {"date", "dateTime"}
    assert BUILT_IN_TERMS.value_kinds(iri("schema:image")) == {"link", "resource"}
    assert BUILT_IN_TERMS.value_kinds(iri("schema:price")) == {"decimal", "text"}
    assert BUILT_IN_TERMS.value_kinds(iri("own:anything")) == set()


def test_a_vocabulary_adds_terms_and_may_have_cycles():
    table = table_with("""
        own:Port rdfs:subClassOf schema:Place, own:Harbour . own:Harbour rdfs:subClassOf own:Port .
        own:berths rdfs:range xsd:integer . schema:name rdfs:label "Name"@de .
    """)
    assert table.covers(iri("own:other")) and not BUILT_IN_TERMS.covers(iri("own:other"))
    assert iri("own:Harbour") in table.subclasses(iri("schema:Place"))
    assert iri("schema:Thing") in table.superclasses(iri("own:Harbour"))
    assert table.value_kinds(iri("own:berths")) == {"integer"}
    assert table.term(iri("schema:name")).kind == "property"
