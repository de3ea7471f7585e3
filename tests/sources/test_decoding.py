"""Pages are decoded as a browser does it, and a value that lost a character is a problem."""

import io

import pytest

import html2rdf
from html2rdf import Page

DAMAGED = b"<meta charset=utf-8><h1>Caf\xe9</h1><a href=/caf\xe9>menu</a>"


def run(rules, markup, format="nt", **options):
    output, page = io.BytesIO(), Page(markup, "http://a.example/")
    report = html2rdf.load(rules).run(page, output, format=format, **options)
    assert report.warnings == []
    return output.getvalue().decode(), [problem.raw for problem in report.problems]


@pytest.mark.parametrize("parser", ["html", "lxml"])
@pytest.mark.parametrize(
    ("markup", "name", "is_problem"),
    [
        (DAMAGED, "Caf\ufffd", True),
        (b"<meta charset=sjis><h1>a\x81</h1>", "a\ufffd", True),
        ("<h1>Caf\ufffd</h1>", "Caf\ufffd", True),
        (b"<meta charset=utf-8><h1>Tea</h1><p>Caf\xe9", "Tea", False),
        (b"<meta charset=latin1><h1>Caf\xe9</h1>", "Café", False),
        ("<h1>Café</h1>".encode("utf-16"), "Café", False),
    ],
)
def test_only_a_value_that_lost_a_character_is_a_problem(parser, markup, name, is_problem):
    output, raws = run({"parser": parser, "properties": {"schema:name": "h1"}}, markup)
    assert f'"{name}"' in output
    assert raws == ([name] if is_problem else [])


@pytest.mark.parametrize("format", ["nt", "ttl", "jsonl", "csv"])
@pytest.mark.parametrize("rule", [{}, {"lang": "fr"}, {"list": True}])
def test_a_lost_character_is_found_in_a_list_and_in_any_format(format, rule):
    rules = {
        "schema:hasPart": {"each": "li", "properties": {"schema:name": {"select": "b"} | rule}}
    }
    markup = b"<meta charset=utf-8>" + b"<li><b>Tea</b>" * 5 + b"<li><b>Caf\xe9</b>"
    assert run({"properties": rules}, markup, format)[1] == ["Caf\ufffd"]


def test_a_link_that_lost_a_character_is_a_problem_and_one_with_escapes_is_not():
    rules = {"properties": {"schema:url": {"select": "a", "attribute": "href", "as": "iri"}}}
    assert run(rules, DAMAGED)[1] == ["/caf\ufffd"]
    assert run(rules, "<a href=/caf%EF%BF%BD>menu</a>")[1] == []


def test_a_lost_character_in_embedded_data_is_reported_once():
    block = b'{"@context": "https://schema.org", "name": "Caf\xe9"}'
    markup = b"<meta charset=utf-8><script type=application/ld+json>%s</script>" % block
    assert run(
        {"embedded": ["json-ld", "opengraph"]}, markup + b"<meta property=og:type content=a>"
    )[1] == ["Caf\ufffd"]


def test_a_long_value_is_shown_around_its_lost_character():
    markup = f"<h1>{'a' * 500}\ufffd{'b' * 500}"
    assert run({"properties": {"schema:name": "h1"}}, markup)[1] == ["a" * 30 + "\ufffd" + "b" * 30]


def test_suggest_keeps_a_column_in_which_one_value_lost_a_character():
    rows = "".join(f"<tr><td>{n}<td>{name}" for n, name in enumerate(["Tea", "Caf\ufffd", "Rye"]))
    page = Page(f"<table><tr><th>Code<th>Drink{rows}</table>")
    assert "Drink" in html2rdf.suggest(page).text


def test_both_remedies_work():
    output, raws = run({"properties": {"schema:name": "h1"}}, DAMAGED, encoding="windows-1252")
    assert ('"Café"' in output, raws) == (True, [])
    rule = {"select": "h1", "replace": ["\ufffd", "é"]}
    output, raws = run({"properties": {"schema:name": rule}}, DAMAGED)
    assert ('"Café"' in output, raws) == (True, [])
