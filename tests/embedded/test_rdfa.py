import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

USES = "<> <http://www.w3.org/ns/rdfa#usesVocabulary> : ."


def test_lite(extract):
    markup = """<div vocab="http://schema.org" typeof=Person lang=en><b property=name> A <br>B</b>
      <a property=url href="/web/http://a.example/ b">c</a><a href="http://[">d</a>
      <p property=knows typeof=Person resource=#e><meta property=name content=E lang=""></div>"""
    extract("rdfa", markup).check(
        USES
        + """[] a :Person ; :name "A B"@en ; :url </web/http://a.example/%20b> ; :knows <#e> .
        <#e> a :Person ; :name "E" ."""
    )


def test_literals_keep_their_form(extract, caplog):
    markup = """<div prefix="e: http://ex.example/" about=#a>
      <b property=e:p datatype=xsd:integer>007</b><b property=e:p datatype=xsd:date>soon</b>
      <b property=e:q datatype=e:T content=x>y</b><time property=e:r datetime=2024-05>z</time>
      <p property=e:s datatype=rdf:HTML><b>w</b></p></div>"""
    extract("rdfa", markup).check(
        """<#a> ex:p "007"^^xsd:integer, "soon"^^xsd:date ; ex:q "x"^^ex:T ;
        ex:r "2024-05"^^xsd:gYearMonth ; ex:s "<b>w</b>"^^rdf:HTML ."""
    )
    assert not caplog.records


def test_chains_lists_and_patterns(extract):
    markup = """<div xmlns:e="http://ex.example/" about="[_:a]">
      <p rel=e:p><span><a href=b></a></span></p><i rev=e:q resource=e:c></i>
      <b property=e:r inlist>1</b><b property=e:r inlist>2</b><link property=rdfa:copy href=#t>
      <p resource=#t typeof=rdfa:Pattern><b property=e:s>3</b><link property=rdfa:copy href=#t>"""
    extract("rdfa", markup).check('_:a ex:p <b> ; ex:r ("1" "2") ; ex:s "3" . ex:c ex:q _:a .')


def test_a_rel_without_an_object_takes_the_links_within_it(extract):
    markup = """<a href=a></a><ul rel=dc:relation><li><a href=b><img src=c></a><li><img src=d>
      <template><a href={{e}}></a></template></ul>"""
    extract("rdfa", markup).check("<> dcterms:relation <b>, <d> .")


def test_problems(extract):
    markup = """<meta property=article:tag content=a><link rel=stylesheet href=b>
      <b property=name>c</b><a property=schema:url href="http://[">d</a>"""
    page = extract("rdfa", markup)
    page.check('<> <http://ogp.me/ns/article#tag> "a" .', "not a valid IRI")
    assert ["no `vocab`" in warning for warning in page.warnings] == [True]


def test_page_without_an_address(extract):
    page = extract("rdfa", "<p about=#a property=dc:title>b", iri="urn:x:1", base="urn:x:1")
    page.check('<urn:x:1#a> dcterms:title "b" .')


def test_deepest_page(extract):
    markup = "<div property=schema:p typeof=schema:A>" * 509 + "<b property=dc:a datatype=dc:b>"
    assert extract("rdfa", markup).lines.count("schema.org/p>") == 509


def test_the_recursion_limit_is_never_touched(extract, monkeypatch):
    monkeypatch.delattr(sys, "setrecursionlimit")
    assert extract("rdfa", "<div property=schema:p typeof>" * 500).lines.count("\n") == 500
    # pyRdfa takes two frames for an element that only declares a namespace.
    extract("rdfa", "<div xmlns:a=b>" * 509 + "<b property=a:c>").check("", "nested too deeply")


def test_missing_extra_names_the_remedy():
    code = (
        "import sys; sys.modules['pyRdfa'] = None; from html2rdf.embedded import extractor; "
        "extractor('rdfa')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "html2rdf[rdfa]"' in run.stderr


NAMES = """about resource href property typeof rel rev vocab prefix inlist datatype content lang
    itemscope itemprop itemtype itemid itemref id name xmlns:a"""
VALUES = st.sampled_from(
    ["", "a", "og:a", "_:a", "[a:b]", "[", "a: b", "http://[", "http://schema.org/", "{ }", ":"]
) | st.text("a:/#%\\<é ", max_size=5)


@pytest.mark.parametrize("kind", ["rdfa", "microdata", "opengraph"])
@given(st.lists(st.dictionaries(st.sampled_from(NAMES.split()), VALUES, max_size=6), max_size=4))
def test_any_attributes_give_the_same_valid_triples_each_time(extract, kind, elements):
    attributes = (" ".join(f'{k}="{v}"' for k, v in element.items()) for element in elements)
    markup = "".join(f"<div {text}><meta {text}>x" for text in attributes)
    assert extract(kind, markup).lines == extract(kind, markup).lines
