import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

import html2rdf
from html2rdf.language import keys
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.printing import actions_yaml
from html2rdf.language.schema import pipeline_schema

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft7Validator(pipeline_schema())
PREFIXES = "\nprefixes: {ex: 'http://example.org/ns#'}"
ACCEPTED = {
    path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("pipelines/*.yaml"))
} | {
    case["name"]: case["pipeline"] + PREFIXES * ("prefixes:" not in case["pipeline"])
    for path in sorted(ROOT.glob("tests/operations/*.yaml"))
    for case in yaml.safe_load(path.read_text("utf-8"))
    if "faults" not in case
}


def errors(text):
    as_an_editor_sees_it = json.loads(json.dumps(yaml.safe_load(text), default=str))
    return [error.message for error in VALIDATOR.iter_errors(as_an_editor_sees_it)]


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts_what_the_checker_accepts(name):
    assert errors(ACCEPTED[name]) == []
    assert errors(actions_yaml(model_from_yaml(ACCEPTED[name], f"{ROOT}/pipelines/p.yaml"))) == []


@pytest.mark.parametrize(
    "text",
    [
        "propertys: {a: h1}",
        "properties: {a: {selct: h1}}",
        "properties: {a: [h1, {select: h1, as: decimall}]}",
        "properties: {a: {select: h1, index: first}}",
        "properties: {a: {select: h1, required: perhaps}}",
        "properties: {a: {select: h1, text: mine}}",
        "properties: {a: {select: h1, replace: [a]}}",
        "properties: {a: {select: h1, truncate: 0}}",
        "properties: {a: {each: li, attribute: href}}",
        "properties: {a: {each: {select: li, as: iri}}}",
        "properties: {a: {each: li, properties: {b: {first_of: [{selct: b}]}}}}",
        "embedded: [jsonld]",
        "actions: [{name: webPage, type: Querry, data: a, output: b}]",
        "actions: [{name: webPage, type: query, output: b}]",
        "actions: [{name: webPage, type: Class, data: 'schema:A', outptu: b}]",
        "actions: [{type: Subject}]",
        "actions: [{name: webPage, type: Subject, steps: [{type: Txet}]}]",
    ],
)
def test_rejects_what_the_checker_rejects(text):
    with pytest.raises(html2rdf.PipelineError):
        model_from_yaml(text, "p.yaml")
    assert errors(text)


def test_the_command_prints_a_valid_schema_with_descriptions(cli):
    schema = json.loads(cli("schema").stdout)
    Draft7Validator.check_schema(schema)
    assert schema["properties"].keys() == keys.TOP_KEYS.keys()
    described = schema["definitions"]["rule"]["properties"]
    assert described["each"]["description"] == keys.RESOURCE_RULE_KEYS["each"].summary
    nested = (keys.TOP_KEYS | keys.VALUE_RULE_KEYS | keys.RESOURCE_RULE_KEYS).values()
    assert {k.schema_name for k in nested if isinstance(k, keys.NestedKey)} <= schema[
        "definitions"
    ].keys()
