import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat

EX = "http://ex.example/"


def script(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{text}</script>'


def schema(entries):
    return script({"@context": "https://schema.org"} | entries)


@pytest.mark.parametrize(
    ("context", "body"),
    [
        ({}, {"@id": "../a", "@type": ["A", "B"], "p": [1, True, None, ["x"], {"@set": ["y"]}]}),
        ({}, {"@graph": [{"@id": "_:a", "p": {"@id": "_:a"}}, {"q": {"r": {}}}]}),
        ({}, {"@id": "g", "p": 1, "@graph": {"q": 2}, "@included": [{"r": 3}]}),
        ({}, {"p": {"@list": [1, {"q": 2}, {"@list": []}]}, "@reverse": {"r": {"@id": "#b"}}}),
        ({"p": {"@container": "@list"}}, {"p": [[1, 2], "x"]}),
        ({"p": {"@reverse": "q", "@type": "@id"}}, {"p": ["a", {"r": 1}]}),
        ({"@language": "de", "q": {"@language": None}}, {"p": "a", "q": "b", "r": {"@value": "c"}}),
        ({}, {"p": [{"@value": "a", "@language": "fr"}, {"@value": "7", "@type": "T"}]}),
        ({"p": {"@id": "x:p", "@type": "x:T"}, "x": "http://x.example/"}, {"p": "a", "x:q": 1}),
        ({"p": {"@type": "@vocab"}, "off": None}, {"p": "A", "off": 1}),
        ({"@base": "http://b.example/c/", "is": "@id", "a": "@type"}, {"is": "d", "a": "A"}),
        ({"p": {"@container": "@language"}}, {"p": {"en": ["a", "b"], "@none": "c"}}),
        ({"p": {"@container": "@index"}}, {"p": {"one": {"q": 1}, "two": "b"}}),
        ({"p": {"@container": "@id"}}, {"p": {"one": {"q": 1}}}),
        ({"p": {"@container": "@type"}}, {"p": {"A": {"q": 1}}}),
        ({"p": {"@context": {"q": EX + "z"}}}, {"q": 0, "p": {"q": {"q": 1}}}),
        ({"A": {"@context": {"q": EX + "z"}}}, {"@type": "A", "q": {"q": 1}}),
        ({"n": "@nest", "j": {"@type": "@json"}}, {"n": {"p": 1}, "j": {"a": [1, "b"]}}),
        ({"p": {"@container": "@graph"}}, {"p": [{"@id": "a", "q": 1}, {"@graph": {"r": 2}}]}),
        ({"p": {"@container": ["@graph", "@id"]}}, {"p": {"g": {"q": 1}, "h": {"@graph": []}}}),
        ({"p": {"@container": ["@graph", "@index"], "@index": "i"}}, {"p": {"a": {"q": 1}}}),
        ({"p": {"@container": "@index", "@index": "i"}}, {"p": {"a": [{"i": "b"}, {"q": 1}]}}),
        ({"p": {"@container": "@type", "@type": "@vocab"}}, {"p": {"A": "b", "_:c": {"q": 1}}}),
        ({"p": {"@container": "@type"}, "A": {"@context": {"q": "z"}}}, {"p": {"A": {"q": 1}}}),
        ({"n": "@nest"}, {"n": [{"@id": "a", "@type": "A"}, {"n": {"@type": "B", "p": 1}}]}),
        ({"A": {"@context": {"v": "@value"}}}, {"@type": "A", "p": {"v": "x"}, "q": {"v": 1}}),
        ({"p": {"@context": {"p": {"@type": "@vocab"}, "b": EX + "z"}}}, {"p": "b"}),
        ({"all": "@set"}, {"p": {"all": [1, 2]}, "q": {"@language": "en"}}),
        ({}, {"@type": ["#A", "../B"], "p": {"@list": [{"@value": None}]}}),
        ({"j": {"@type": "@json"}}, {"j": {"b": 1, "a": {"d": 2, "c": 3}}}),
        ({}, {"p": {"@context": [None, {"q": EX + "z"}], "q": 1}}),
    ],
)
def test_agrees_with_a_standard_processor(extract, context, body):
    block = json.dumps({"@context": {"@vocab": EX} | context} | body)
    extract("json-ld", script(block)).check_against(block, RdfFormat.JSON_LD)


@pytest.mark.parametrize(
    "context",
    [
        "http://schema.org",
        " https://www.Schema.org/",
        "//schema.org",
        "schema.org",
        "https://schema.org/docs/jsonldcontext.json",
        ["http://schema.org", {"x": EX}],
        {"@vocab": "http://schema.org"},
    ],
)
def test_spellings_of_schema_org(extract, context):
    node = {"@type": ["Shop", "http://schema.org/Place"], "a": {"@id": "https://schema.org/B"}}
    page = extract("json-ld", script({"@context": context} | node), schema=EX)
    page.check("[] a ex:Shop, ex:Place ; ex:a ex:B .")


def test_aliases_prefixes_members_and_digits(extract):
    block = """{"@context": "http://schema.org", "id": "#a", "type": "Offer", "dct:title": "&lt;",
      "price": 1.50, "availability": "http://schema.org/SoldOut", "name": "http://schema.org/A"}"""
    extract("json-ld", script(block)).check(
        """<#a> a :Offer ; dcterms:title "<" ; :price "1.50"^^xsd:double ;
        :availability :SoldOut ; :name "http://schema.org/A" ."""
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" /a b?x=1&copy=2", "</a%20b?x=1&copy=2>"),
        ("my cat.jpg", "<my%20cat.jpg>"),
        ("logo@2x.png", "<logo@2x.png>"),
        ("about", "<about>"),
        ("//cdn.example/a", "<https://cdn.example/a>"),
        ("All rights reserved", None),
        ("CC-BY-4.0", None),
        ("N/A", None),
        ("www.other.example/a", None),
        ("https://a.example/?q={query}", None),
        ("https://a.example/ https://b.example/", None),
    ],
)
def test_only_links_become_iris(extract, text, value):
    page = extract("json-ld", schema({"image": [text, ""]}))
    page.check(f"[] :image {value or json.dumps(text)} .")


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        ({"url": "http://a:b/"}, "not a valid IRI"),
        ({"@id": 7}, "cannot be an @id"),
        ({"@type": {}}, "cannot be a @type"),
        ({"@Type": "A"}, "not a JSON-LD keyword"),
        ({"@id": "_:a", "id": 7}, "is a second @id"),
        ({"@graph": {"@list": [1]}}, "not a JSON-LD node"),
        ({"@reverse": {"@id": "a"}}, "not a JSON-LD keyword"),
        ({"@nest": "a"}, "not a JSON-LD keyword"),
        ({"p": {"@value": []}}, "not one text"),
        ({"@reverse": {"p": "a"}}, "reverse property"),
        ({"p": {"@context": "file:///etc/context", "q": 1}}, "under `contexts:`"),
        ({"p": {"@context": {"q": 5}}}, "malformed context"),
    ],
)
def test_what_cannot_be_written_is_reported(extract, entries, problem):
    extract("json-ld", schema({"name": "a"} | entries)).check('[] :name "a" .', problem)


def test_a_link_that_goes_nowhere_is_no_value(extract):
    extract("json-ld", schema({"name": "a", "url": ["#", "javascript:;"]})).check('[] :name "a" .')


def test_prefixes_of_schema_org(extract):
    page = extract("json-ld", schema({"@type": "cmns-loc:Address", "gs1:netContent": 1}))
    page.check(
        "[] a <https://www.omg.org/spec/Commons/Locations/Address> ; "
        "<https://ref.gs1.org/voc/netContent> 1 ."
    )


def queued(text, media_type="application/ld+json"):
    entry = json.dumps([0, {"type": media_type, "children": text, "id": "a"}])
    return f"<script>(self.__next_s=self.__next_s||[]).push({entry})</script>"


def test_blocks_that_next_js_queues(extract):
    one, two = (json.dumps({"@context": "https://schema.org", "p": n}) for n in (1, 2))
    others = queued("{}", "module") + '<script>(self.__next_s=self.__next_s||[]).push(["a.js"])'
    markup = queued(one) + queued(two) + script(two) + queued("{") + others
    extract("json-ld", markup).check("[] :p 1 . [] :p 2 .", "is not JSON")


def test_imported_and_scoped_contexts(extract):
    contexts = {
        EX + "dir/a": {"@vocab": EX + "old/", "p": {"@context": "b"}},
        EX + "dir/b": {"q": EX + "z"},
    }
    block = {"@context": {"@import": EX + "dir/a", "@vocab": EX}, "p": {"q": 1}}
    extract("json-ld", script(block), contexts=contexts).check("[] ex:p [ ex:z 1 ] .")


def test_blocks_fail_alone(extract):
    markup = script("{") + script(" ") + script([{"@type": "A", "name": "b"}]) + schema({"p": 1})
    extract("json-ld", markup).check("[] :p 1 .", "is not JSON", "has no @context")


def test_supplied_contexts(extract):
    contexts = {
        EX + "a": {"@context": ["b", {"p": EX + "p"}]},
        EX + "b": {"q": EX + "q"},
        EX + "loop": {"@context": EX + "loop"},
    }
    markup = script([{"@context": EX + "a", "p": 1, "q": 2, "r": 3}, {"@context": EX + "loop"}])
    page = extract("json-ld", markup, contexts=contexts)
    page.check("[] ex:p 1 ; ex:q 2 .", "r is not an absolute IRI", "includes itself")


@pytest.mark.parametrize("key", ["p", "@graph", "@list", "@set", "@nest"])
def test_deepest_block(extract, key):
    block = '{"@context": "https://schema.org", "p":' + f'{{"{key}":' * 510 + '{"q": 1}' + "}" * 511
    page = extract("json-ld", script(block))
    assert "schema.org/q" in page.lines
    assert not page.problems


KNOWN = """@context @id @type @value @language @list @set @graph @reverse @vocab @base @container
    @json @index @nest @none @import @included id url p p:q _:b https://schema.org rdf:langString http://["""
WORDS = st.sampled_from(KNOWN.split()) | st.text(max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=15,
)


@given(st.dictionaries(WORDS, VALUES, max_size=5))
def test_any_block_gives_valid_triples(extract, entries):
    page = extract("json-ld", schema(entries) + schema({"name": "last"}))
    assert '"last"' in page.lines
