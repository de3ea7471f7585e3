"""Messages about rules use the keys that the user wrote, never the actions behind those keys."""

import re
from itertools import combinations

import pytest

import html2rdf
from html2rdf.cli import main
from html2rdf.operations import OPERATIONS

# These action types are also the names of languages, which a message may mention.
_LANGUAGES = {"HTML", "JSON", "XPath"}
ACTION_WORDS = re.compile(rf"\b({'|'.join(OPERATIONS.keys() - _LANGUAGES)}|actions?|webPage)\b")

KEYS = {
    "select": "p",
    "xpath": ".//p/@a",
    "above": "h1",
    "value": "x",
    "position": True,
    "column": "A",
    "label": "A",
    "embedded": "schema:Thing",
    "first_of": ["p", {"json": "a"}],
    "lines": True,
    "json": "a",
    "text": "own",
    "attribute": "a",
    "split": "",
    "unit": "g",
    "lang": "en",
    "as": "integer",
    "where": "p",
    "until": "h1",
    "rows": "table",
}
PLACES = {
    "a property": lambda rule: {"properties": {"a": rule}},
    "each": lambda rule: {"properties": {"a": {"each": rule, "properties": {"b": {}}}}},
    "below JSON": lambda rule: {
        "properties": {"a": {"each": {"json": "a"}, "properties": {"b": rule}}}
    },
    "the page's iri": lambda rule: {"iri": rule, "properties": {"a": "p"}},
    "let": lambda rule: {"let": {"x": rule}, "properties": {"a": "p"}},
    "follow": lambda rule: {"follow": rule, "properties": {"a": "p"}},
}


def faults_of(pipeline):
    try:
        html2rdf.load(pipeline)
    except html2rdf.PipelineError as error:
        return str(error).splitlines()
    return []


@pytest.mark.parametrize("place", PLACES)
def test_no_fault_of_a_rule_names_an_action(place):
    rules = [dict(pair) for pair in combinations(KEYS.items(), 2)]
    faults = [fault for rule in rules for fault in faults_of(PLACES[place](rule))]
    assert faults
    assert [fault for fault in faults if ACTION_WORDS.search(fault)] == []


def test_a_key_that_gets_the_wrong_input_is_named():
    [fault] = faults_of(PLACES["below JSON"]({"select": "p"}))
    assert fault.endswith(
        "`select: p` takes elements, but gets JSON values; read them with `json:`"
    )


@pytest.mark.parametrize("rule", [{"select": "p", "value": "x"}, {"first_of": []}])
def test_one_mistake_gives_one_fault(rule):
    assert len(faults_of(PLACES["a property"](rule))) == 1


def test_explain_shows_top_level_keys_as_they_are_written(tmp_path, capsys):
    pipeline, page = tmp_path / "p.yaml", tmp_path / "p.html"
    pipeline.write_text(
        "iri: {select: a}\nroot_class: schema:Thing\nsource_info: true\nembedded: [json-ld]\n"
        'graph: "{page}#g"\nwhen: {select: a}\nproperties: {schema:name: a}\n'
    )
    page.write_text("<a href=/oats>Oats</a>")
    main(["explain", str(pipeline), str(page)])
    output = capsys.readouterr().out
    assert "select: a" in output
    assert "embedded: json-ld" in output
    assert ACTION_WORDS.findall(output) == []
