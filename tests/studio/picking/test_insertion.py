import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.errors import InvalidValue
from html2rdf.studio.picking.insertion import with_prefix, with_rule

RULE = {"select": ".x"}


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        ("", "", "properties:\n  m: .x\n"),
        ("# only a note", "", "# only a note\nproperties:\n  m: .x\n"),
        ("properties: # soon\nlocale: de\n", "", "properties: # soon\n  m: .x\nlocale: de\n"),
        (
            "properties:\n    a: h1  # é😀\n\n# end\nlocale: de\n",
            "",
            "properties:\n    a: h1  # é😀\n    m: .x\n\n# end\nlocale: de\n",
        ),
        (
            "properties:\n  a:\n    each: li\n  b: h1\n",
            "a",
            "properties:\n  a:\n    each: li\n    properties:\n      m: .x\n  b: h1\n",
        ),
        (
            "properties:\n  a: {each: li, properties: {b: i}}\n",
            "a",
            "properties:\n  a: {each: li, properties: {b: i, m: .x}}\n",
        ),
        ("properties: {}\n", "", "properties: {m: .x}\n"),
        ("properties:\n  a: >\n    h1\n", "", "properties:\n  a: >\n    h1\n  m: .x\n"),
        (
            "properties:\n  a: &r h1\n  b: *r\n",
            "",
            "properties:\n  a: &r h1\n  b: *r\n  m: .x\n",
        ),
        (
            "templates:\n  t:\n    properties:\n      b: i\nproperties:\n  a: {each: li, use: t}\n",
            "a",
            "templates:\n  t:\n    properties:\n      b: i\n      m: .x\n"
            "properties:\n  a: {each: li, use: t}\n",
        ),
        ("properties:\n  m: h1 # one\n", "", "properties:\n  m:\n    - h1 # one\n    - .x\n"),
        ("properties:\n  m: [h1]\n", "", "properties:\n  m: [h1, .x]\n"),
        ("properties:\n  m:\n  - h1\n", "", "properties:\n  m:\n  - h1\n  - .x\n"),
        (
            "properties:\n  m:\n    select: a\n    index: 0\n",
            "",
            "properties:\n  m:\n    - select: a\n      index: 0\n    - .x\n",
        ),
    ],
)
def test_a_rule_goes_where_a_person_would_put_it(before, path, after):
    text, line = with_rule(before, path.split(), 2, "m", RULE)
    assert text == after
    assert ".x" in "".join(text.splitlines()[line - 1 : line + 1])


def test_the_line_chooses_among_the_rules_of_one_predicate():
    before = "properties:\n  a:\n    - each: li\n    - each: tr\n    - each: dd\n"
    rules = yaml.safe_load(with_rule(before, ["a"], 4, "m", RULE).text)["properties"]["a"]
    assert ["properties" in rule for rule in rules] == [False, True, False]


def test_broken_yaml_is_left_alone():
    with pytest.raises(InvalidValue, match="until the YAML is valid"):
        with_rule("a: [", [], 0, "m", RULE)


def test_a_prefix_is_declared_once():
    text, line = with_prefix("# note\nproperties: {}\n", 2, "ex", "urn:x:")
    assert text == '# note\nprefixes: {ex: "urn:x:"}\nproperties: {}\n'
    assert with_prefix(text, line, "ex", "urn:y:") == (text, 3)


@given(st.text(min_size=1) | st.text("a #:,'\"[]{}>*&-?\\", min_size=1))
def test_any_selector_survives_being_written(text):
    assert yaml.load(with_rule("", [], 0, "m", {"select": text}).text, yaml.BaseLoader) == {
        "properties": {"m": text}
    }


@given(st.sampled_from([True, False, None]), st.integers(2, 6), st.sampled_from(["", "a", "a b"]))
def test_nothing_else_changes_in_any_style(flow_style, indent, path):
    inner = {"each": "td", "properties": {"c": {"select": "i", "index": "0"}}}
    data = {"properties": {"a": {"each": "tr", "properties": {"b": inner}}, "z": ["h1", "h2"]}}
    text = yaml.dump(data, default_flow_style=flow_style, indent=indent, width=30)
    owner = data
    for name in path.split():
        owner = owner["properties"][name]
    owner["properties"]["m"] = ".x"
    assert yaml.safe_load(with_rule(text, path.split(), 1, "m", RULE).text) == data
