"""The keys `include`, `static` and `vocabularies`."""

import os
import pickle
import random
from pathlib import Path

import pytest
import rdflib
from rdflib.compare import isomorphic
from runs import write

import html2rdf
from html2rdf.language.printing import actions_yaml

pytestmark = pytest.mark.usefixtures("in_a_folder")

PAGE = html2rdf.Page("<b>4.50</b><i>FO</i>", "http://e.example/")
RULES = "\nproperties: {'urn:p': b}"
XSD = "http://www.w3.org/2001/XMLSchema#"


def load(text):
    write("job/p.yaml", text)
    return html2rdf.load("job/p.yaml")


def faults(text):
    with pytest.raises(html2rdf.PipelineError) as caught:
        load(text)
    return str(caught.value).replace(os.sep, "/")


def values(pipeline):
    return {str(predicate): str(value) for _, predicate, value in pipeline.graph(PAGE)}


def static(content, name="d.ttl"):
    write(f"job/{name}", content)
    return load(f"static: {name}{RULES}").model.settings.static.decode()


def write_model():
    write("job/model/codes.csv", "code,name\nFO,Faroes\n")
    write("job/model/own.ttl", "<urn:m:place> a <http://www.w3.org/2002/07/owl#DatatypeProperty> .")
    write("job/model/base.yaml", "prefixes: {m: 'urn:m:'}\nvocabularies: [own.ttl]")
    write(
        "job/model/model.yaml",
        "include: base.yaml\nlookups: {c: {file: codes.csv, key: code, value: name}}\n"
        "templates: {place: {select: i, lookup: c}, spare: b}",
    )


def test_names_start_from_the_file_that_has_them():
    write_model()
    write("job/d.ttl", "<urn:a> <urn:b> <urn:c> .")
    pipeline = load("include: model/model.yaml\nstatic: d.ttl\nproperties: {m:place: {use: place}}")
    settings = pickle.loads(pickle.dumps(pipeline.model)).settings
    assert values(pipeline)["urn:m:place"] == "Faroes"
    assert not pipeline.model.warnings
    assert [Path(file.path) for file in settings.vocabularies] == [Path("model/own.ttl")]
    names = {Path(path).name for path in settings.files}
    assert names == {"base.yaml", "model.yaml", "own.ttl", "codes.csv", "d.ttl"}
    again = load(actions_yaml(pipeline.model))
    assert values(again) == values(pipeline)
    assert again.model.settings.static == settings.static
    assert again.model.settings.vocabularies == settings.vocabularies


def test_a_mapping_includes_files_and_overrides_their_lookups():
    write_model()
    rules = {"include": [Path("job/model/model.yaml")], "properties": {"m:place": {"use": "place"}}}
    assert values(html2rdf.load(rules)) == {"urn:m:place": "Faroes"}
    rules["lookups"] = {"c": {"FO": "Føroyar"}}
    assert values(html2rdf.load(rules)) == {"urn:m:place": "Føroyar"}


def test_the_including_file_wins_also_over_a_file_that_is_included_twice():
    write("job/base.yaml", "templates: {a: {value: base}, b: {value: base}, c: {value: base}}")
    write("job/one.yaml", "include: base.yaml\ntemplates: {a: {value: one}, b: {value: one}}")
    write("job/two.yaml", "include: base.yaml\ntemplates: {b: {value: two}, c: {value: two}}")
    pipeline = load(
        "include: [one.yaml, two.yaml]\ntemplates: {c: {value: own}}\n"
        "properties: {'urn:a': {use: a}, 'urn:b': {use: b}, 'urn:c': {use: c}}"
    )
    assert values(pipeline) == {"urn:a": "one", "urn:b": "two", "urn:c": "own"}


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("templates:\n  t: {selct: b}", 'job/m.yaml:2: a value rule has no key "selct"'),
        ("\ntemplats: {}", 'job/m.yaml:2: an included file has no key "templats"'),
        ("templates: {", "job/m.yaml:1: not valid YAML"),
        ("\ninclude: p.yaml", 'job/m.yaml:2: "p.yaml" would include itself'),
        ("include: ./m.yaml", 'job/m.yaml:1: "./m.yaml" would include itself'),
        ("include: none.yaml", 'job/m.yaml:1: "none.yaml" cannot be read'),
        ("include: ../out.yaml", 'job/m.yaml:1: "../out.yaml" is outside'),
        ("vocabularies: ../out.yaml\ntemplates: {t: b}", 'job/m.yaml:1: "../out.yaml" is outside'),
    ],
)
def test_a_fault_names_the_line_of_the_included_file(model, message):
    write("out.yaml", "")
    write("job/m.yaml", model)
    assert faults("include: m.yaml\nproperties: {'urn:p': {use: t}}").startswith(message)


def test_keys_that_are_not_taken_get_a_warning():
    write("job/m.yaml", "locale: de")
    [warning] = load(f"include: m.yaml{RULES}").model.warnings
    assert "does not take `locale`" in warning.message


@pytest.mark.parametrize("key", ["static", "vocabularies"])
def test_a_changed_file_changes_the_model(key):
    seen = []
    for value in ("1", "1", "22"):
        write("job/d.ttl", f"<urn:a> <urn:b> [ <urn:c> {value} ] .")
        seen.append(repr(load(f"{key}: d.ttl{RULES}").model))
    assert seen[0] == seen[1] != seen[2]


@pytest.mark.parametrize(
    "term",
    [
        f'"007"^^<{XSD}integer>',
        f'"2026-01-01T00:00:00Z"^^<{XSD}dateTime>',
        f'"1.23456789012E0"^^<{XSD}double>',
        f'"soon"^^<{XSD}date>',
        '"a\\n\\"b\\" é"@en-GB',
    ],
)
def test_literals_stay_as_written(term, caplog):
    line = f"<urn:a> <urn:b> {term} .\n"
    assert static(line) == line
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.ttl", "<html>", "cannot be read as turtle"),
        ("d.ttl", "<#set> <urn:b> 1 .", "relative IRIs"),
        ("d.ttl", "<urn:a b> <urn:b> 1 .", "no valid, absolute IRI"),
        ("d.ttl", '"a" <urn:b> 1 .', "literal for a subject"),
        ("d.jsonld", '{"@context": "context.json"}', "is not fetched"),
    ],
)
def test_unusable_rdf_is_a_fault(name, content, message):
    write(f"job/{name}", content)
    assert message in faults(f"static: {name}{RULES}")


@pytest.mark.parametrize("seed", range(20))
def test_blank_nodes_keep_their_labels_in_any_order(seed):
    chance = random.Random(seed)
    lines = [f"_:n{chance.randrange(n)} <urn:p> _:n{n} ." for n in range(1, 12) if n % 5]
    lines += [f"_:n{chance.randrange(14)} <urn:q> {chance.randrange(2)} ." for _ in range(4)]
    first = static("\n".join(lines))
    assert isomorphic(rdflib.Graph().parse(data=first), rdflib.Graph().parse("job/d.ttl"))
    chance.shuffle(lines)
    assert static("\n".join(lines) + "\n") == first


def test_two_files_share_no_blank_node():
    for name in "ab":
        write(f"job/{name}.jsonld", '{"@id": "_:x", "urn:p": 1}')
    settings = load(f"static: [a.jsonld, b.jsonld, ./a.jsonld]{RULES}").model.settings
    assert len(settings.static.splitlines()) == 2


def test_explain_names_the_included_file(cli):
    write("m.yaml", "templates:\n  t: {select: b}")
    write("p.yaml", "include: m.yaml\nproperties: {'urn:p': {use: t, unless: i}}")
    write("page.html")
    lines = cli("explain", "p.yaml", "page.html").stdout.splitlines()
    assert any(line.split()[:2] == ["2", "urn:p"] for line in lines)
    assert any("select: b (m.yaml:2)" in line and line[:4].isspace() for line in lines)


@pytest.mark.parametrize("key", ["include", "static", "vocabularies"])
def test_a_named_file_is_never_overwritten(key):
    write("job/d.ttl", "# Empty, in YAML and in Turtle.")
    with pytest.raises(html2rdf.UsageError, match="a file that the pipeline names"):
        load(f"{key}: d.ttl{RULES}").run(PAGE, "job/d.ttl")
