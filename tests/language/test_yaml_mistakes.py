"""An ordinary typing mistake in YAML is reported at its own line, with advice that fits it."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.errors import PipelineError
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.nodes import nodes_from_yaml

PIPELINE = """\
# A listing
root_class: schema:CollectionPage
properties:
  schema:name: h1
  schema:keywords:
    - .tag
    - {select: .topic, split: ","}
    - .label
  schema:mainEntity:
    each: div.product  # it's a card
    class: [schema:Product, schema:Thing]
    let: {sku: {attribute: data-sku}}
    iri: "https://shop.example/id/{sku}"
    properties:
      schema:name: .name
      schema:description: '.blurb'
      schema:url: {select: .name a, attribute: href, as: iri}
      schema:offers:
        class: schema:Offer
        properties:
          schema:price: {select: .price, replace: [" ", ""], as: decimal}

          schema:availability:
            select: .stock
            map: {In stock: "schema:InStock", Sold out: "schema:SoldOut"}
            as: iri
"""

MISTAKES = [
    (2, "root_class:", "root_class", "colon is missing after `root_class`"),
    (3, "properties:", "properties", "colon is missing after `properties`"),
    (4, "name:", "name", "colon is missing after `schema:name`"),
    (9, "Entity:", "Entity", "colon is missing after `schema:mainEntity`"),
    (10, "each:", "each", "colon is missing after `each`"),
    (12, "let:", "let", "colon is missing after `let`"),
    (17, "url:", "url", "colon is missing after `schema:url`"),
    (26, "as:", "as", "colon is missing after `as`"),
    (21, "replace:", "replace", "colon is missing after `replace`"),
    (24, "select: ", "select:", "space is missing after the colon of `select:`"),
    (15, "name: ", "name:", "space is missing after the colon of `schema:name:`"),
    (10, "each: ", "each:", "a space after the colon"),
    (19, "class:", "class =", "write a colon after `class`"),
    (14, "properties:", "properties;", "write a colon after `properties`"),
    (12, "}}", "}", "closing } is missing"),
    (17, "}", "", "closing } is missing"),
    (7, "}", "", "closing } is missing"),
    (17, "{", "", "} closes nothing"),
    (12, "}}", "}}}", "} closes nothing"),
    (11, "]", "", "closing ] is missing"),
    (11, "]", "}", "closing ] is missing"),
    (21, "]", "", "closing ] is missing"),
    (13, '}"', "}", 'closing " is missing'),
    (13, '}"', "}'", 'closing " is missing'),
    (16, "b'", "b", "closing ' is missing"),
    (25, 'InStock"', "InStock", 'closing " is missing'),
    (25, 'SoldOut"', "SoldOut", 'closing " is missing'),
    (17, "href,", "href", "comma is missing"),
    (25, '",', '"', "comma is missing"),
    (21, '" ",', '" "', "comma is missing"),
    (17, "href,", "href,,", "comma is doubled"),
    (17, "}", "},", "remove the mark at the end"),
    (15, ".name", "> .name", "starts with >; put it in single quotes: '> .name'"),
    (15, ".name", "[itemprop=name] b", "starts with [; put it in single quotes"),
    (15, ".name", "@id", "starts with @"),
    (15, ".name", "* > b", "starts with *"),
    (13, '"https://shop.example/id/{sku}"', "{page}/{sku}", "starts with {"),
    (15, ".name", "li:contains(Size: )", 'holds ": "'),
    (17, ".name a", "a[href]", "holds brackets or commas; put it in single quotes: 'a[href]'"),
    (16, ".blurb", "p:contains(it's)", "put it in double quotes"),
    (15, ".name", '"a[rel="next"]"', "its own kind of quote; put it in single quotes"),
    (15, ".name", r'"p:matches(\d)"', "backslash; put it in single quotes"),
    (11, "    class", "     class", "indented by 5; line it up with its neighbours, at 4"),
    (11, "    class", "   class", "indented by 3; line it up with its neighbours, at 4"),
    (10, "    each", "     each", "indented by 5"),
    (10, "    each", "   each", "indented by 3"),
    (15, "      schema", "        schema", "indented by 8; line it up with its neighbours, at 6"),
    (16, "      schema", "        schema", "indented by 8; line it up with its neighbours, at 6"),
    (2, "root", " root", "indented by 1"),
    (11, "    class", "\tclass", "tab"),
    (8, "- ", "-", "space is missing after the dash"),
    (8, "- ", "", "dash is missing"),
    (9, "Entity:", "Entity: div.product", "or keys below it, but not both"),
    (17, ".name a", "#name", "a # after a space starts a comment"),
    (15, "schema:name:", "https://example.org/name", "colon is missing after `https://example"),
    (15, ".name", "select: .name", "or in braces if it is a rule: {select: .name}"),
    (17, "as: ", "as ", "write a colon and a space after `as`"),
    (17, "as: ", "as:", "write a colon and a space after `as`"),
    (9, "  schema", "schema", "indent a predicate below `properties`"),
    (1, "#", "//", "a comment starts with #"),
    (22, "", "=======", "merge conflict"),
]


def faults_of(text):
    with pytest.raises(PipelineError) as raised:
        model_from_yaml(text, "p.yaml")
    return [(fault.position.line, fault.message) for fault in raised.value.faults]


def with_mistake(text, number, old, new):
    lines = text.split("\n")
    assert old in lines[number - 1]
    lines[number - 1] = lines[number - 1].replace(old, new, 1)
    return "\n".join(lines)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("number", "old", "new", "advice"), MISTAKES)
def test_a_mistake_marks_its_own_line(number, old, new, advice, line_end):
    [(line, message)] = faults_of(with_mistake(PIPELINE, number, old, new).replace("\n", line_end))
    assert (line, advice in message) == (number, True), message


def test_the_first_of_two_mistakes_is_named():
    text = with_mistake(with_mistake(PIPELINE, 13, '}"', "}"), 18, "offers:", "offers")
    assert faults_of(text) == [(13, 'not valid YAML: a closing " is missing')]


@pytest.mark.parametrize(
    ("text", "number", "advice"),
    [
        ("properties:\n  schema:name h1\n", 2, "a colon and a space"),
        ("properties:\n  a: {select: h1,\n    as: date\n  b: h2\n", 3, "closing } is missing"),
        ("actions:\n  - name: webPage\n  type: Query\n    data: p\n", 3, "indented by 2"),
        (
            "actions:\n  - name: webPage\n    data: p\n  name: p\n    data: b\n",
            4,
            "dash is missing",
        ),
    ],
)
def test_mistakes_in_other_layouts(text, number, advice):
    [(line, message)] = faults_of(text)
    assert (line, advice in message) == (number, True), message


@pytest.mark.parametrize("lost", [r":(?= |$)", r"[}\]]", r"\"(?![^ ,}])", "^ "])
def test_a_mark_lost_anywhere_in_the_example_pipelines(lost):
    tried = 0
    for path in Path(__file__).parents[2].glob("pipelines/*.yaml"):
        lines = path.read_text("utf-8").split("\n")
        for index, line in enumerate(lines):
            for found in re.finditer(lost, line):
                changed = line[: found.start()] + line[found.end() :]
                text = "\n".join([*lines[:index], changed, *lines[index + 1 :]])
                with suppress(yaml.YAMLError):
                    list(yaml.parse(text))
                    continue
                tried += 1
                assert faults_of(text)[0][0] == index + 1, (changed, faults_of(text))
    assert tried > 5


@given(st.text("ab:,'\"[]{}#-> \n\\", max_size=40))
def test_any_text_is_read_or_has_a_fault_at_one_of_its_lines(text):
    try:
        nodes_from_yaml(text, "p.yaml", [])
    except PipelineError as error:
        assert 1 <= error.faults[0].position.line <= text.count("\n") + 1
