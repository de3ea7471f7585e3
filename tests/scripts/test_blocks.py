import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.errors import InvalidValue
from html2rdf.scripts import json_text, read_json, read_variable

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=10,
)


@pytest.mark.parametrize(
    "wrapper",
    [
        "\ufeff %s ;\n",
        "<!-- %s -->",
        "<!-- by a plugin -->%s<!-- end -->",
        "<![CDATA[%s]]>",
        "//<![CDATA[\n%s\n//]]>",
        "// <![CDATA[ %s // ]]>",
        "/* <![CDATA[ */ %s; /* ]]> */",
        "<!--//--><![CDATA[//><!--\n%s\n//--><!]]>",
    ],
)
def test_wrappers_go_and_strings_stay(wrapper):
    block = wrapper % '{"a": "x\n// <!-- ]]> /* y */"}'
    assert read_json(block, entities=True) == {"a": "x\n// <!-- ]]> /* y */"}


@pytest.mark.parametrize(
    ("block", "text"),
    [
        ('"a &amp;amp; b"', "a &amp; b"),
        ('"5&quot; &#233;&#xE9;"', '5" éé'),
        (r'"\u0026lt;"', "<"),
        ('"?a=1&copy=2&notes;"', "?a=1&copy=2&notes;"),
        ("&quot;a &amp;lt; b&quot;", "a &lt; b"),
        (r'"\ud83d\ude00\ud83d"', "😀\ufffd"),
    ],
)
def test_entities_are_decoded_once(block, text):
    assert read_json(block, entities=True) == text


@pytest.mark.parametrize(
    ("block", "value"),
    [
        ('{"a": [1, 2,], }', {"a": [1, 2]}),
        ('{"a": 1, // b, "c\n /* d */ "e": "//f,]" , <!-- g --> }', {"a": 1, "e": "//f,]"}),
        (r"""["it\'s", "a\\'b", "\"/* c */",]""", ["it's", "a\\'b", '"/* c */']),
        ('//<![CDATA[\n["a",];\n//]]>', ["a"]),
        ("{&quot;a&quot;: &quot;http://b/&quot;,}", {"a": "http://b/"}),
    ],
)
def test_syntax_that_javascript_allows(block, value):
    assert read_json(block, entities=True) == value


def test_entities_stay_unless_asked():
    assert read_json('["&amp;"]', entities=False) == ["&amp;"]


@pytest.mark.parametrize(
    "block",
    ["", '{"a": 1,,}', "[1 /* 2]", "{} {}", "[NaN]", '{"a": "1" b"}', "9" * 5000, "[" * 100_000],
)
def test_what_is_not_json_is_refused(block):
    with pytest.raises(InvalidValue):
        read_json(block, entities=True)


def test_depth_limit():
    deepest = "[" * 512 + "]" * 512
    assert json_text(read_json(deepest, entities=True)) == deepest
    with pytest.raises(InvalidValue, match="more than 512 levels"):
        read_json(f"[{deepest}]", entities=True)


def test_digits_are_kept():
    block = '{"a":[1.10,1E3,12345678901234567890.123,true,null],"b":{}}'
    assert json_text(pickle.loads(pickle.dumps(read_json(block, entities=False)))) == block


@given(VALUES)
def test_any_json_survives(value):
    block = json.dumps([value])
    assert json.loads(json_text(read_json(block, entities=False))) == [value]
    assert json.loads(json_text(read_json(f"[/* c */ {block},]", entities=False))) == [[value]]
    assert read_variable(f"x = [/* not JSON */ {block},]", "x") == [[[value]]]
    assert read_variable(f"x = JSON.parse({json.dumps(block)})", "x") == [[value]]
