"""Tests of loading pipeline files: usual encodings, YAML features, and malformed or huge input."""

from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import html2rdf
from html2rdf.errors import InvalidValue
from html2rdf.language import keys
from html2rdf.language.loading import model_from_yaml
from html2rdf.operations import OPERATIONS
from html2rdf.operations.templates import parse_template

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROOT = Path(__file__).parents[2]
TEXT = "---\n# Größe\nproperties:\n  größe: {select: p, default: é}\n"
PAGE = html2rdf.Page(
    "<h2 id=a>1</h2><p>a, b<script>x = {a: [1, {a: 2}]}</script>"
    "<table><tr><th>a<tr><td><p>2</table>",
    "http://example.org/",
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    (tmp_path / "p.YML").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert html2rdf.load(tmp_path / "p.YML").records(html2rdf.Page("")) == [{"größe": ["é"]}]


def test_a_legacy_encoding_is_not_guessed():
    with pytest.raises(html2rdf.PipelineError, match="save it as UTF-8"):
        model_from_yaml(TEXT.encode("cp1252"), "p.yaml")


def test_anchors_and_merges():
    text = "properties:\n  a: &n {select: h2, as: integer}\n  b: {<<: *n, select: td}"
    assert html2rdf.Pipeline(model_from_yaml(text, "p")).records(PAGE) == [{"a": [1], "b": [2]}]


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)),
        "properties: " + "[" * 150 + "]" * 150,
        "properties: {a: {use: t0}}\ntemplates:\n  t40: p\n"
        + "".join(
            f"  t{n}: {{properties: {{a: &u{n} {{use: t{n + 1}}}, b: *u{n}}}}}\n" for n in range(40)
        ),
        "properties: {a: {use: t0}}\ntemplates:\n  t40: p\n"
        + "".join(f"  t{n}: {{first_of: [&u{n} {{use: t{n + 1}}}, *u{n}]}}\n" for n in range(40)),
    ],
    ids=["aliases", "nesting", "templates", "alternatives"],
)
def test_a_pipeline_that_multiplies_is_refused(text):
    with pytest.raises(html2rdf.PipelineError, match="over"):
        model_from_yaml(text, "p.yaml")


@pytest.mark.parametrize("path", sorted(ROOT.glob("pipelines/*.yaml")), ids=lambda path: path.name)
def test_the_example_pipelines_have_no_warnings(path):
    assert html2rdf.load(path).model.warnings == ()


WORDS = ["p", "a", "h2", "table", "x", "true", "0", "-1", "", "page", "integer", "iri", "t", "{a}"]
SCALARS = st.sampled_from([*WORDS, "own", "outer", "//p", "@id", "schema:a", "auto", None])
KEYS = st.sampled_from([*keys.VALUE_RULE_KEYS, *keys.RESOURCE_RULE_KEYS, "a", "url"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
NAMES = st.sampled_from(["webPage", "a", "b"])
ACTIONS = st.fixed_dictionaries(
    {"name": NAMES, "type": st.sampled_from(list(OPERATIONS)), "output": NAMES},
    optional={"data": SCALARS},
)
PIPELINES = (
    st.builds(lambda a, t: {"properties": {"a": a}, "templates": {"t": t}}, VALUES, VALUES)
    | st.dictionaries(st.sampled_from(list(keys.TOP_KEYS)), VALUES, max_size=2)
    | st.fixed_dictionaries({"actions": st.lists(ACTIONS, max_size=3)})
)


@settings(max_examples=600)
@given(PIPELINES)
def test_any_pipeline_is_refused_or_runs(mapping):
    try:
        model = model_from_yaml(yaml.safe_dump({"vocab": "schema:"} | mapping), "p.yaml")
    except html2rdf.PipelineError as error:
        assert error.faults and all(fault.position.line for fault in error.faults)
        return
    # A crawl would leave this machine.
    if not model.follows_links:
        pipeline = html2rdf.Pipeline(model)
        pipeline.graph(PAGE, on_problem=str)
        assert len(pipeline.records(PAGE, on_problem=str)) <= 1


@given(st.text("{}ab -", max_size=8))
def test_a_template_is_refused_or_reads_back(template):
    with suppress(InvalidValue):
        texts, names = parse_template(template)
        escaped = [text.replace("{", "{{").replace("}", "}}") for text in texts]
        pairs = zip(names, escaped[1:], strict=True)
        assert escaped[0] + "".join(f"{{{name}}}{text}" for name, text in pairs) == template
