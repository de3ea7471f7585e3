import pytest

from html2rdf.errors import InvalidValue
from html2rdf.scripts import json_path, json_text, read_json

DATA = read_json('{"o": [{"p": 0.20}, {"p": 0.10}, {"p": 3}], "s": "4.50"}', entities=False)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("min(o[].p)", "0.10"),
        ("sum(o[:2].p)", "0.30"),
        ("avg(o[].p)", "1.10"),
        ("abs(o[0].p)", "0.20"),
        ("sort_by(o, &p)[].p", "[0.10,0.20,3]"),
        ("max_by(o[:2], &p).p", "0.20"),
        ("o[?p > `0.1`].p", "[0.20,3]"),
        ("[to_number(s), to_string(o[0].p), type(o[0].p)]", '[4.50,"0.20","number"]'),
        ("[missing, to_number('nan')]", "[null,null]"),
    ],
)
def test_numbers_work_and_keep_their_digits(expression, text):
    assert json_text(json_path(expression)(DATA)) == text


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("@type", "double quotes"),
        ("", "not a JMESPath"),
        ("a[", "its end"),
        ("a[?lenght(b)]", 'did you mean "length"'),
        ("join(a)", "it takes 2"),
        ("a[::0]", "step"),
    ],
)
def test_faults_are_found_without_data(expression, message):
    with pytest.raises(InvalidValue, match=message):
        json_path(expression)


@pytest.mark.parametrize("expression", ["sum(s)", "o[?p > 'a']", "contains(s, `1`)"])
def test_type_errors(expression):
    search = json_path(expression)
    with pytest.raises(InvalidValue, match="does not fit"):
        search(DATA)


@pytest.mark.parametrize(
    ("expression", "found"),
    [
        ("data.*.item.name", ["a"]),
        ("data.*.item.tags[0]", ["x"]),
        ("data.*.item.tags[]", ["x", "y"]),
        ("data.*.item.name | [0]", "a"),
        ("data.*.item.length(@)", 1),
    ],
)
def test_a_path_goes_on_after_a_wildcard(expression, found):
    data = {"data": {"$f1": {"item": {"name": "a", "tags": ["x", "y"]}}}}
    assert json_path(expression)(data) == found
