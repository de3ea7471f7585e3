import itertools
import random

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.authoring.editing import (
    PipelineDocument,
    add_member,
    add_rule,
    declare_prefix,
    replace_keys,
)
from html2rdf.authoring.editing.edits import as_texts
from html2rdf.errors import InvalidValue

RULE = {"select": ".x"}


def with_rule(text, names, name="m", rule=RULE, *, number=0):
    """Add a rule to the resource rule that the predicates `names` lead to, as the studio does."""
    document = PipelineDocument(text)
    owner = document.resource_rules_named(names)[number] if names else ()
    edited, line = add_rule(document, owner, name, rule)
    return edited.text, line


def loaded(text):
    """Load YAML with PyYAML's own handling of merge keys, as data that shares nothing."""
    return as_texts(yaml.safe_load(text))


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
    text, line = with_rule(before, path.split())
    assert text == after
    assert ".x" in "".join(text.splitlines()[line - 1 : line + 1])


def test_the_number_chooses_among_the_rules_of_one_predicate():
    before = "properties:\n  a:\n    - each: li\n    - each: tr\n    - each: dd\n"
    rules = yaml.safe_load(with_rule(before, ["a"], number=1)[0])["properties"]["a"]
    assert ["properties" in rule for rule in rules] == [False, True, False]


def test_broken_yaml_is_left_alone():
    with pytest.raises(InvalidValue, match="until the YAML is valid"):
        with_rule("a: [", [])


def test_a_prefix_is_declared_once():
    text = declare_prefix(PipelineDocument("# note\nproperties: {}\n"), "ex", "urn:x:").text
    assert text == '# note\nprefixes: {ex: "urn:x:"}\nproperties: {}\n'
    assert declare_prefix(PipelineDocument(text), "ex", "urn:y:").text == text
    assert with_rule(text, [])[1] == 3


@given(st.text(min_size=1) | st.text("a #:,'\"[]{}>*&-?\\", min_size=1))
def test_any_selector_survives_being_written(text):
    assert yaml.load(with_rule("", [], "m", {"select": text})[0], yaml.BaseLoader) == {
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
    assert yaml.safe_load(with_rule(text, path.split())[0]) == data


def test_edits_keep_all_else_in_any_layout():
    draw = random.Random(14)
    finding = {"select": "a > b", "label": "Size", "index": 2, "attribute": "x", "inline": True}
    for _ in range(300):
        old, new = (dict(draw.sample(list(finding.items()), draw.randint(1, 3))) for _ in "ab")
        new = {k: draw.choice([v, "#c: d"]) if isinstance(v, str) else v for k, v in new.items()}
        entries = [f"{k}: {v}" for k, v in (old | {"as": "date"}).items()]
        draw.shuffle(entries)
        lines = [entry + draw.choice(["", "  # why"]) for entry in entries]
        rule = draw.choice(
            [
                f" {{{', '.join(entries)}}}",
                "\n    " + "\n    ".join(lines),
                "\n  - " + "\n    ".join(lines),
            ]
        )
        text = f"# é\nproperties:\n  a:{rule}\n  # next\n  b: c\n".replace(
            "\n", draw.choice(["\n", "\r\n"])
        )
        document = PipelineDocument(text)
        [path] = document.members(("properties", "a"))
        edited = replace_keys(document, path, finding, new)
        assert as_texts(edited.keys(path)) == as_texts(new | {"as": "date"}), text
        assert yaml.safe_load(edited.text)["properties"]["b"] == "c"
        assert edited.text.count("# ") == text.count("# ")
        assert ("\r" in text) == (edited.text.count("\r") == edited.text.count("\n"))


CARDS = """\
properties:
  a: &card
    each: .a
    properties:  # shared
      name: h2
  b:
    <<: *card
    each: .b
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rule_that_merges_another_keeps_the_inherited_properties(newline):
    expected = CARDS.replace("properties:  #", "properties: &card_properties  #")
    expected += "    properties:\n      <<: *card_properties\n      m: .x\n"
    assert with_rule(CARDS.replace("\n", newline), ["b"]) == (expected.replace("\n", newline), 11)


def test_a_rule_that_holds_an_anchor_takes_the_new_rule_alone():
    expected = """\
properties:
  a:
    <<: &card
      each: .a
      properties: &card_properties  # shared
        name: h2
    properties:
      <<: *card_properties
      m: .x
  b:
    <<: *card
    each: .b
"""
    assert with_rule(CARDS, ["a"]) == (expected, 9)
    assert with_rule(expected, ["a"], "k")[0] == expected.replace(".x\n", ".x\n      k: .x\n")


def test_an_anchor_stays_in_place_if_the_new_rule_reaches_no_alias():
    before = CARDS + "    properties: {title: h3}\n"
    assert with_rule(before, ["a"])[0] == before.replace("h2\n", "h2\n      m: .x\n")


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        (
            "properties: {a: &r {each: li}, b: *r}\n",
            "b",
            "properties: {a: &r {each: li}, b: {<<: *r, properties: {m: .x}}}\n",
        ),
        (
            "properties:\n  a: {each: li, properties: &p {m: i}}\n"
            "  b: {each: dd, properties: *p}\n",
            "b",
            "properties:\n  a: {each: li, properties: &p {m: &p_m i}}\n"
            "  b: {each: dd, properties: {<<: *p, m: [*p_m, .x]}}\n",
        ),
        (
            "templates:\n  t: &t {properties: {a: h1}}\n<<: *t\n",
            "",
            "templates:\n  t: &t {properties: &t_properties {a: h1}}\n<<: *t\n"
            "properties:\n  <<: *t_properties\n  m: .x\n",
        ),
        (
            "properties:\n  m: &both [h1, h2]\n  z: *both\n",
            "",
            "properties:\n  m: &both [&both_member h1, &both_member2 h2, .x]\n"
            "  z: [*both_member, *both_member2]\n",
        ),
        (
            "templates:\n  t: {properties: {m: i}}\n"
            "properties:\n  a: {use: t, properties: {b: b}}\n",
            "a",
            "templates:\n  t: {properties: {m: [i, .x]}}\n"
            "properties:\n  a: {use: t, properties: {b: b}}\n",
        ),
        (
            "properties:\n  a: &r {each: li, properties: }\n  b: {<<: *r}\n",
            "b",
            "properties:\n  a: &r {each: li, properties: }\n  b: {<<: *r, properties: {m: .x}}\n",
        ),
        ("{properties: }", "", "{properties: {m: .x} }\n"),
    ],
)
def test_no_rule_is_hidden_and_none_is_copied(before, path, after):
    assert with_rule(before, path.split())[0] == after


def test_a_prefix_joins_inherited_prefixes():
    document = declare_prefix(PipelineDocument("<<: {prefixes: {a: 'urn:a:'}}\n"), "ex", "urn:x:")
    assert loaded(document.text) == {"prefixes": {"a": "urn:a:", "ex": "urn:x:"}}


@pytest.mark.parametrize(
    "text",
    [
        # The new key would become a second member of the list.
        "properties:\n  a: [each: li]\n",
        # By the time that `a` refers to the inherited properties, `&p` names other ones.
        "properties:\n  b: &b {each: i, properties: &p {c: i}}\n"
        "  d: {each: u, properties: &p {e: u}}\n  a: {<<: *b}\n",
    ],
)
def test_an_edit_that_would_mean_something_else_is_refused(text):
    with pytest.raises(InvalidValue, match="without changing other rules"):
        with_rule(text, ["a"])


def test_keys_are_replaced_beside_aliases():
    text = "properties:\n  a: &s h1\n  b:\n    select: *s\n    as: date\n  c: {first_of: [*s]}\n"
    edited = replace_keys(PipelineDocument(text), ("properties", "b"), ["select"], {"label": "Day"})
    edited = add_member(edited, ("properties", "c", "first_of"), "h2")
    assert edited.text == text.replace("select: *s", "label: Day").replace("[*s]", "[h2, *s]")


def test_a_key_is_not_removed_if_that_uncovers_an_inherited_one():
    document = PipelineDocument("properties:\n  a: &r {select: h1}\n  b: {<<: *r, select: h2}\n")
    with pytest.raises(InvalidValue):
        replace_keys(document, ("properties", "b"), ["select"], {"label": "Day"})


class RandomPipeline:
    """Writes a pipeline with anchors, aliases and merge keys wherever they may stand."""

    def __init__(self, draw):
        self.draw, self.numbers = draw, itertools.count()
        self.indent = " " * draw.choice([2, 4])
        self.anchors = {"rule": [], "properties": [], "list": [], "selector": []}

    def text(self):
        text = f"# é😀\nproperties:{self.node('properties', 0, False)}\n"
        return text.replace("\n", self.draw.choice(["\n", "\r\n"]))

    def node(self, kind, depth, is_flow):
        """Return the text that follows a key's colon or a list's dash."""
        draw = self.draw
        if self.anchors[kind] and draw.random() < 0.25:
            return f" *{draw.choice(self.anchors[kind])}"
        is_flow = is_flow or draw.random() < 0.25
        name = f"n{next(self.numbers)}" if draw.random() < 0.5 else ""
        text = f" &{name}" if name else ""
        if kind == "selector":
            text += draw.choice([" h1", " 'a, b'", ' "#é"'])
        elif is_flow:
            entries = ", ".join(self.entries(kind, depth, True))
            text += f" [{entries}]" if kind == "list" else f" {{{entries}}}"
        else:
            for entry in self.entries(kind, depth, False):
                text += draw.choice(["", "", "  # why", "\n", "\n# note"])
                line = f"-{entry}" if kind == "list" else entry
                text += f"\n{line}".replace("\n", f"\n{self.indent}")
        if name:
            self.anchors[kind].append(name)
        return text

    def entries(self, kind, depth, is_flow):
        draw = self.draw
        if kind == "list":
            kinds = draw.choices(["selector", "rule"], k=2)
            return [self.node(member, depth, is_flow) for member in kinds]
        entries = []
        if self.anchors[kind] and draw.random() < 0.5:
            first, second = draw.choices(self.anchors[kind], k=2)
            entries.append(draw.choice([f"<<: *{first}", f"<<: [*{first}, *{second}]"]))
        if kind == "rule":
            entries.append("each: li")
            if depth < 3 and draw.random() < 0.6:
                entries.append(f"properties:{self.node('properties', depth + 1, is_flow)}")
            return entries
        for name in draw.sample("abc", draw.randint(1, 3 if depth == 0 else 2)):
            member = draw.choice(["selector", "rule", "rule", "list"])
            entries.append(f"{name}:{self.node(member, depth, is_flow)}")
        return entries


def resource_rules_in(rule, path=()):
    yield path, rule
    for name, rules in rule.get("properties", {}).items():
        for index, inner in enumerate(rules) if isinstance(rules, list) else [(None, rules)]:
            if isinstance(inner, dict):
                steps = (name,) if index is None else (name, index)
                yield from resource_rules_in(inner, (*path, "properties", *steps))


def test_an_added_rule_is_the_only_change_however_rules_are_shared():
    draw = random.Random(20)
    for _ in range(150):
        text = RandomPipeline(draw).text()
        for name in draw.choices("abm", k=2):
            expected = loaded(text)
            path, owner = draw.choice(list(resource_rules_in(expected)))
            properties = owner.setdefault("properties", {})
            old = properties.get(name)
            if old is None:
                properties[name] = ".x"
            else:
                properties[name] = [*old, ".x"] if isinstance(old, list) else [old, ".x"]
            edited, line = add_rule(PipelineDocument(text), path, name, RULE)
            assert loaded(edited.text) == expected, text
            assert ".x" in "".join(edited.text.split("\n")[line - 1 : line + 1])
            assert edited.text.count("# ") == text.count("# ")
            assert edited.text.count("\r") == (edited.text.count("\n") if "\r" in text else 0)
            text = edited.text
