import gzip
from pathlib import Path

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from runs import write

import html2rdf
from html2rdf.engine.lookups import Lookup
from html2rdf.errors import InvalidValue
from html2rdf.language.printing import actions_yaml

pytestmark = pytest.mark.usefixtures("in_a_folder")

PAGE = html2rdf.Page("<b>Åland</b><b>FO</b>", "http://e.example/")
WANTED = ["urn:c:ax", "urn:c:fo"]
TABLE = "name,code,iri\nÅland,AX,urn:c:ax\nFaroes,FO,urn:c:fo\n"
THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:c:ax> skos:prefLabel "Åland"@sv, "Ahvenanmaa"@fi ; skos:notation "248" .
<urn:c:fo> skos:prefLabel "Färöarna"@sv ; skos:altLabel "FO" ; skos:notation "234" .
<urn:c:other> skos:prefLabel "Åland"@de .
"""


def load(entry, rule=""):
    text = f"lookups: {{c: {{{entry}}}}}\nproperties: {{'urn:p': {{select: b, lookup: c{rule}}}}}"
    write("job/p.yaml", text)
    return html2rdf.load("job/p.yaml")


def values(pipeline):
    return sorted(pipeline.graph(PAGE).objects())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", TABLE.encode()),
        ("c.CSV", TABLE.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig")),
        ("c.txt", TABLE.replace(",", "\t").encode("utf-16")),
        ("lists/c.csv", f"Islands,,\n\n{TABLE.replace('name', ' Name')},,\nMan,IM,\n".encode()),
    ],
)
def test_tables_as_people_save_them(name, content):
    write(f"job/{name}", content)
    pipeline = load(f"file: {name}, key: [name, code], value: iri", ", as: iri")
    assert values(pipeline) == list(map(rdflib.URIRef, WANTED))


def test_a_table_gives_texts_and_may_name_its_encoding():
    write("job/c.csv", TABLE.encode("cp1252"))
    with pytest.raises(html2rdf.PipelineError, match="as in encoding: windows-1252"):
        load("file: c.csv, key: name, value: code")
    pipeline = load(
        "file: c.csv, key: name, value: code, encoding: windows-1252", ", unmatched: keep"
    )
    assert values(pipeline) == [rdflib.Literal("AX"), rdflib.Literal("FO")]


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld", "trig"])
def test_a_thesaurus_in_any_syntax(suffix):
    format = {"rdf": "xml", "jsonld": "json-ld"}.get(suffix, suffix)
    write(f"job/t.{suffix}", rdflib.Graph().parse(data=THESAURUS).serialize(format=format))
    assert values(load(f"file: t.{suffix}, lang: sv")) == list(map(rdflib.URIRef, WANTED))
    notations = load(f"file: t.{suffix}, value: skos:notation", ", as: integer")
    assert [value.toPython() for value in values(notations)] == [234, 248]


def test_from_python():
    graph = rdflib.Graph().parse(data=THESAURUS.replace('"Åland"@de', '"x"'))
    iris = dict(zip(["åland", "fo"], map(rdflib.URIRef, WANTED), strict=True))
    write("c.csv", TABLE)
    for entry, rule in [
        (graph, {}),
        ({"file": graph, "key": ["skos:prefLabel", "skos:altLabel"]}, {}),
        (iris, {}),
        ({key: str(iri) for key, iri in iris.items()}, {"as": "iri"}),
        ({"file": Path("c.csv"), "key": ["name", "code"], "value": "iri"}, {"as": "iri"}),
    ]:
        properties = {"urn:p": {"select": "b", "lookup": "c", **rule}}
        pipeline = html2rdf.load({"lookups": {"c": entry}, "properties": properties})
        assert values(pipeline) == list(iris.values())


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("file: gone.csv, key: a, value: b", "cannot be read"),
        ("file: c.csv, key: nmae, value: iri", '"nmae".*did you mean "name"'),
        ("file: c.csv, key: name", "`key` and `value` must name its columns"),
        ("file: ../outside.csv, key: name, value: iri", "outside the pipeline's folder"),
        ("file: link.csv, key: name, value: iri", "outside the pipeline's folder"),
        ("file: ragged.csv, key: name, value: iri", "line 4"),
        ("file: t.ttl, key: skos:preflabel", "no triple with the predicate"),
        ("file: t.ttl, key: name", "plain name"),
        ("file: relative.ttl", "relative IRIs"),
        ("file: remote.jsonld", "is not fetched"),
        ("key: name", "needs a `file`"),
    ],
)
def test_a_wrong_lookup_is_one_fault(entry, fault):
    for name in ("outside.csv", "job/c.csv"):
        write(name, TABLE)
    Path("job/link.csv").symlink_to("../outside.csv")
    write("job/ragged.csv", f"{TABLE}Man, Isle of,IM,urn:c:im\n")
    write("job/t.ttl", THESAURUS)
    write("job/relative.ttl", THESAURUS.replace("urn:c:", "#"))
    write("job/remote.jsonld", '{"@context": "http://127.0.0.1:1/c"}')
    with pytest.raises(html2rdf.PipelineError, match=fault) as raised:
        load(entry)
    assert len(raised.value.faults) == 1


def test_the_file_is_never_overwritten_and_a_change_to_it_reaches_a_state():
    write("job/c.csv", TABLE)
    entry = "file: c.csv, key: [name, code], value: iri"
    with pytest.raises(html2rdf.UsageError, match="both -o and a file that the pipeline names"):
        load(entry).run(PAGE, "job/c.csv")
    load(entry).run(PAGE, "out.nt", state="state")
    write("job/c.csv", TABLE.replace("c:fo", "c:faroes"))
    assert load(entry).run(PAGE, "out.nt", state="state").changes["changed"] == 1
    assert "urn:c:faroes" in Path("out.nt").read_text()


def test_spelt_in_actions():
    write("job/t.ttl", THESAURUS)
    pipeline = load("file: t.ttl, key: [skos:prefLabel, skos:altLabel], lang: sv")
    write("job/actions.yaml", actions_yaml(pipeline.model))
    assert values(html2rdf.load("job/actions.yaml")) == values(pipeline)


KEYS = st.text("aAeé\u0301 ", min_size=1, max_size=3)


@given(st.lists(st.tuples(KEYS, st.sampled_from("xyz")), max_size=6), KEYS, st.randoms())
def test_the_order_of_a_table_changes_no_answer(pairs, text, chance):
    def answer(pairs):
        lookup = Lookup(gives_iris=False)
        lookup.add(pairs)
        try:
            return lookup.find(text)
        except InvalidValue as misfit:
            return str(misfit)

    assert answer(pairs) == answer(chance.sample(pairs, len(pairs)))
    exact = {value for key, value in pairs if key == text}
    assert all(value in answer(pairs) for value in exact)


def from_python(lookup, predicate="urn:p", **rule):
    rule = {"select": "b", "lookup": "c", "unmatched": "skip", **rule}
    return html2rdf.load({"lookups": {"c": lookup}, "properties": {predicate: rule}})


AX, FO = map(rdflib.URIRef, WANTED)


@pytest.mark.parametrize(
    ("mapping", "wanted"),
    [
        ({"Åland": AX, "FO": None}, [AX]),
        ({"Åland": True, "FO": ""}, [rdflib.Literal("true")]),
        ({"Åland": [AX], "FO": {FO}}, [AX, FO]),
        ({"file": "no such", "FO": 7}, [rdflib.Literal("7")]),
    ],
)
def test_answers_of_a_mapping(mapping, wanted):
    assert values(from_python(mapping)) == wanted


def test_typos_in_an_entry_from_python_are_not_read_as_answers():
    write("c.csv", TABLE)
    with pytest.raises(html2rdf.PipelineError, match='no key "keys"'):
        from_python({"file": "c.csv", "keys": "name", "value": "iri"})
    with pytest.raises(html2rdf.PipelineError, match='has a Graph for "graph"'):
        from_python({"graph": rdflib.Graph()})


def test_a_dataset_with_rdflib_terms_for_predicates_and_iris_for_answers():
    dataset = rdflib.Dataset()
    matches = "<urn:c:fo> skos:exactMatch <urn:c:ax> ."
    dataset.graph(rdflib.URIRef("urn:g")).parse(data=THESAURUS + matches)
    entry = {"file": dataset, "key": [rdflib.SKOS.altLabel], "value": rdflib.SKOS.exactMatch}
    assert values(from_python(entry)) == [AX]


def test_answers_under_rdf_type_are_classes():
    pipeline = from_python({"Åland": "schema:Place", "FO": "urn:c:fo"}, "rdf:type")
    assert values(pipeline) == [rdflib.URIRef("https://schema.org/Place"), FO]


@pytest.mark.parametrize("answer", ["Q5", "n/a", "to do: ask"])
def test_an_answer_that_is_no_iri_is_not_resolved_against_the_page(answer):
    pipeline = from_python({"Åland": answer, "FO": "urn:c:fo"}, **{"as": "iri"})
    [problem] = pipeline.run(PAGE, "out.nt").problems
    assert f'has the answer "{answer}"' in problem.message
    assert Path("out.nt").read_text() == "<http://e.example/> <urn:p> <urn:c:fo> .\n"


def test_rdf_xml_under_any_name_and_a_packed_file():
    write("job/c.skos", rdflib.Graph().parse(data=THESAURUS).serialize(format="xml"))
    assert values(load("file: c.skos, lang: sv")) == [AX, FO]
    write("job/c.ttl.gz", gzip.compress(THESAURUS.encode()))
    with pytest.raises(html2rdf.PipelineError, match="is compressed; unpack it"):
        load("file: c.ttl.gz")
