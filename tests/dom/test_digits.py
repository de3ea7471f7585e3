"""A typed value has the digits that a reader sees, or is reported with a remedy that works."""

import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import html2rdf
from html2rdf import Page
from html2rdf.dom.digit_runs import spaced_text
from html2rdf.dom.digits import _is_plain, _Trace, indexes_worth_tracing
from html2rdf.dom.parsing import parse
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import Tree
from html2rdf.dom.visible_text import read_visible, visible_text


def read(markup, lang="en", **keys):
    """Run one rule on the markup, and return its literals' lexical forms and its problems."""
    rule = {"select": "#it", "as": "decimal"} | keys
    page = Page(f"<html lang={lang}><div id=it>{markup}</div>", "https://shop.example/")
    problems = []
    graph = html2rdf.load({"properties": {"schema:v": rule}}).graph(
        page, on_problem=problems.append
    )
    return sorted(map(str, graph.objects())), [str(problem) for problem in problems]


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("<a href=x><b>1,250</b></a>", "1250"),
        ("<span class=sign>$</span>12.50", "12.50"),
        ("$7.<small>50</small>", "7.50"),
        ("<sup>$</sup>7<sup>.50</sup>", "7.50"),
        ("<span class=a>1</span><span class=b>,</span><span class=c>250</span>", "1250"),
        ("12<!-- -->50", "1250"),
        ("1<wbr>250<b></b>", "1250"),
        ("<b>1</b>250", "1250"),
        ("<mark class=hit>20</mark>24", "2024"),
        ("<span class=d>4</span><span class=d>0</span><span class=d>7</span>", "407"),
        (
            "1<span style='margin-left:.25em'>234</span><span style='margin-left:.25em'>567</span>",
            "1234567",
        ),
        ("1<span class=thin>&nbsp;</span>250", "1250"),
        ("30 m<sup>2</sup>", "30"),
        ("5<sup>th</sup>", "5"),
        ("<del>$40</del>", "40"),
        ("List price: <s>$40</s>", "40"),
        ("<s>Sale</s> $40", "40"),
        ("<span class=sr-only>Rated 4</span><i aria-hidden=true>★★★★</i>", "4"),
        ("<span class='hidden md:inline'>12</span> left", "12"),
        ("<math><mn>25</mn></math>", "25"),
    ],
)
def test_digits_that_read_as_they_are_drawn(markup, value):
    assert read(markup) == ([value], [])


@pytest.mark.parametrize(
    ("markup", "lang", "cause", "values"),
    [
        ("$19<sup>99</sup>", "en", "joins 19 and 99", ["19.99"]),
        ("<sup>$</sup>1,219<sup>99</sup> each", "en", "joins 219 and 99", ["1219.99"]),
        ("1.219<small>99</small> €", "de", "joins", ["1219.99"]),
        ("19€<sup>99</sup>", "fr", "joins", ["19.99"]),
        ("$19 <sup>99</sup>", "en", "joins", ["19.99"]),
        ("<div>$19</div><div>99</div>", "en", "joins", ["19.99"]),
        ("$<b>19</b>99", "en", "joins", ["19.99"]),
        ("<span class=w>19</span><span class=c>99</span>", "en", "joins", ["19.99", "1999", "19"]),
        ("$3.45<sup>9</sup>", "en", "joins 45 and 9", ["3.459", "3.45"]),
        ("£49.00<a>64</a>", "en", "joins 00 and 64", ["49.0064", "49.00"]),
        ("10<sup>3</sup>", "en", "joins 10 and 3", ["1000", "103", "10"]),
        ("<sup>1</sup>250", "en", "joins", ["1250", "250"]),
        ("<span class=old>120</span> <span class=new>100</span>", "de", "joins", ["120100", "120"]),
        ("<p>120</p> <p>100</p>", "de", "joins", ["120100"]),
        ("<a>4</a><a>5</a>", "en", "joins", ["45"]),
        ("4<img src=dot.png>5", "en", "joins", ["45"]),
        ("<span class='x sr-only'>4</span><span aria-hidden=true>4</span>", "en", "joins", ["4"]),
        ("4<span aria-hidden=true>4.0</span>", "en", "joins", ["4"]),
        ("<del>120</del> <ins>100</ins> €", "de", "struck out", ["100"]),
        ("<span style='text-decoration:line-through'>5</span>4", "en", "struck out", ["4"]),
        ("<span class='big line-through'>$5</span> $4", "en", "struck out", ["4"]),
        ("<span style='display:none'>0012</span>12", "en", "hidden", ["12"]),
        ("<span style='visibility:hidden'>−</span>5", "en", "a minus that is hidden", ["5"]),
        ("<span class=d-none>0012</span>12", "en", "hidden", ["12"]),
        ("<svg><title>5 stars</title></svg>4", "en", "hidden", ["4"]),
        (
            "<math><semantics><mn>7</mn><annotation>7</annotation></semantics></math>",
            "en",
            "hidden",
            ["7"],
        ),
        ("12.<sup><a href=#n>3</a></sup>", "en", "footnote", ["12"]),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "en", "formula", []),
        ("<math><msqrt><mn>2</mn></msqrt></math>", "en", "formula", []),
        ("<bdo dir=rtl>21</bdo>", "en", "reverse", []),
        ("Free<sup>2</sup>", "en", "only in <sup>", []),
    ],
)
def test_each_remedy_gives_the_value_that_it_promises(markup, lang, cause, values):
    found, [problem] = read(markup, lang)
    assert not found
    assert cause in problem
    remedies = re.findall(r"`((?:text|exclude): [^`]+)`", problem)
    followed = [read(markup, lang, **yaml.safe_load(f"{{{keys}}}")) for keys in remedies]
    assert followed == [([value], []) for value in values]


@pytest.mark.parametrize("markup", ["$120", "$7.<sup>50</sup>", "$1,250.00"])
def test_the_remedy_for_cents_leaves_other_prices_alone(markup):
    [keys] = re.findall("`(.+?)`", read("$19<sup>99</sup>")[1][0])
    assert read(markup, **yaml.safe_load(f"{{{keys}}}")) == read(markup)


@pytest.mark.parametrize(
    ("markup", "keys", "values"),
    [
        ("<s>$40</s> Free", {}, []),
        ("<span hidden>7</span>none", {}, []),
        ("<s>$40</s> $140", {"match": r"\d+"}, []),
        ("<s>$40</s> $140", {"match": r"\d+$"}, ["140"]),
        ("<s>$40</s> $40", {"match": r"\d+"}, ["40"]),
        ("<s>120</s> 100", {"replace": [" ", ""]}, []),
        ("1,219<sup>99</sup>", {"replace": [",", ""]}, []),
        ("<i hidden>0</i>19<sup>99</sup>", {"text": "visible"}, []),
        ("19<sup>99</sup>", {"text": "own"}, ["19"]),
        ("19<sup>99</sup>", {"replace": [r"(\d\d)$", r".\1"]}, ["19.99"]),
        ("<b class=d>2020-03-04</b> <small>10:30</small>", {"as": "date"}, ["2020-03-04"]),
        ("<b class=d>4</b><b class=m>Mar</b> <b class=y>2020</b>", {"as": "date"}, ["2020-03-04"]),
        ("May 1<sup>2</sup>, 2020", {"as": "date"}, []),
        ("<s>3</s> May 2020", {"as": "date"}, []),
    ],
)
def test_the_digits_are_traced_through_cleaning(markup, keys, values):
    found, problems = read(markup, **keys)
    assert (found, len(problems)) == (values, int(not values))


def test_a_power_of_ten_keeps_its_factor():
    keys = re.findall("`(.+?)`", read("2.5 × 10<sup>3</sup>")[1][0])[0]
    assert read("2.5 × 10<sup>3</sup>", **yaml.safe_load(f"{{{keys}}}")) == (["2500"], [])


def test_two_prices_are_not_advised_as_one_with_cents():
    assert "decimals" not in read("<span class=a>$40</span><span class=b>$30</span>")[1][0]


def test_the_remedy_for_a_date_in_parts():
    markup = "<span class=m>May</span> <span class=d>3</span><span class=y>2020</span>"
    keys = yaml.safe_load(re.findall("`(.+?)`", read(markup, **{"as": "date"})[1][0])[0])
    assert read(markup, **keys, **{"as": "date"}) == (["2020-05-03"], [])


SALE = "<del><b class=amount>$40</b></del> <ins><b class=amount>$30</b></ins>"


@pytest.mark.parametrize(
    ("markup", "selector", "values", "remedy"),
    [
        (SALE, ".amount", ["30"], "`:not(del *)`"),
        (SALE, ".amount:not(del *)", ["30"], None),
        (SALE, "del .amount", ["40"], None),
        (SALE, "del", ["40"], None),
        ("<s class=n>40</s><b class=n>30</b>", ".n", ["30"], "`:not(s)`"),
        ("<s class=n>40</s><b class=n>30</b>", ".n:not(s)", ["30"], None),
        ("<s class=n>40</s><b class=n>30</b>", "s.n", ["40"], None),
        ("<p class='a &quot;b'><s>40</s><p class='a &quot;b'>30", "p", ["30"], "`exclude: s`"),
        ("<p>Was <s>40</s><p>30", "p", ["30"], "`exclude: s`"),
        ("<p><i hidden>40</i><p>30", "p", ["30"], "`text: visible`"),
        ("<p hidden>40<p>30", "p", ["30", "40"], None),
        ("<p class=tachado><s>40</s><p class=precio>30", ".tachado", ["40"], None),
        ("<p class=regular><s>40</s><p class=regular>30", ".regular", ["30", "40"], None),
        ("<table><tr><td><s>4</s><td>3<tr><td><s>5</s><td>2", "td:eq(0)", ["4", "5"], None),
        ("<table><tr><td><s>4</s><td>3<tr><td>5<td>2", "td:eq(0)", ["5"], "`exclude: s`"),
    ],
)
@pytest.mark.parametrize("keys", [{}, {"match": r"\d+"}])
def test_a_struck_match_counts_only_where_it_is_meant(markup, selector, values, remedy, keys):
    found, problems = read(markup, select=selector, **keys)
    assert found == values
    assert [remedy in problem for problem in problems] == [True] * bool(remedy)


def test_a_feeds_cell_is_not_judged_by_the_markup_beside_it():
    rule = {"cell": "old", "as": "integer"}
    page = Page("<s>40</s> 30", "https://shop.example/", cells={"old": "40"})
    graph = html2rdf.load({"properties": {"schema:v": rule}}).graph(page)
    assert list(map(str, graph.objects())) == ["40"]


PIECES = ["1", "23", "456", " ", ".", "$", "x", "<br>", "<!---->", "<span hidden>", "</span>"]
PIECES += [f"<{end}{tag}>" for tag in ("b", "s", "sup", "p", "msqrt") for end in ("", "/")]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_the_fast_path_agrees_with_the_trace_and_spacing_adds_only_spaces(markup):
    element = parse(Page(f"<div>{markup}</div>")).select_one("div")
    text = text_of(element)
    if _Trace(element).flaw(text, text, "."):
        assert not _is_plain(element)
        assert indexes_worth_tracing([element], Tree.of(element)) == [0]
    assert read_visible(element, set(), spaced_text).replace(" ", "") == visible_text(
        element
    ).replace(" ", "")
