from types import SimpleNamespace

import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import Page
from html2rdf.dom import Tree
from html2rdf.dom.dialects import selector
from html2rdf.dom.parsing import parse
from html2rdf.dom.xpath import XPath
from html2rdf.errors import InvalidValue

POND = """<div id=pond><p id=p title=deep>one <b id=b>2.5</b></p><a id=a href=/x>out</a></div>
<svg id=svg viewBox="0 0 1 1"><clipPath id=clip /></svg>"""
FEED = """<rss xmlns:dc="urn:dc"><item xml:lang="sv"><pubDate>May</pubDate>
<dc:Creator>Ada</dc:Creator><Имя isShort="yes">Ада</Имя></item></rss>"""


def context_of(markup, parser=None):
    return SimpleNamespace(tree=Tree(parse(Page(markup), parser), "http://example.org/"))


def results(find, markup, parser=None):
    context = context_of(markup, parser)
    found = find([context.tree.root], context)
    return [item[0] if type(item) is tuple else f"#{item.attr('id')}" for item in found]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("//a/@href/.", ["/x"]),
        ("(//a/@href)[1]", ["/x"]),
        ("(//a/@href | //p/@title)/..", ["#p", "#a"]),
        ("(//a/text() | //b)/parent::*", ["#p", "#a"]),
        ("//b/ancestor::node()[1]", ["#p"]),
        ("//b/self::node()", ["#b"]),
        ("//b | //a/@href", ["2.5", "/x"]),
        ("id('a')", ["#a"]),
        ("//DIV/P[@TITLE]", ["#p"]),
        ("//clippath | //svg[@viewbox]", ["#svg", "#clip"]),
        ("//div[b | p]/*[b * 2 div 5 = 1 or has-class('div')]", ["#p"]),
        ("//b * 2", ["5"]),
        ("//b div 100000000", ["0.000000025"]),
        ("100000000000 * 1000000000000", ["1" + "0" * 23]),
        ("-0", ["0"]),
        ("count(//b) > 0", ["true"]),
    ],
)
@pytest.mark.parametrize("parser", ["html", "lxml"])
def test_results(expression, expected, parser):
    assert results(XPath(expression).find, POND, parser) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("//pubDate/text()", "May"),
        ("//*[name() = 'pubDate']/text()", "May"),
        ("//dc:Creator/text()", "Ada"),
        ("//*[local-name()='Creator']/text()", "Ada"),
        ("//item/@xml:lang", "sv"),
        ("//Имя/@isShort", "yes"),
    ],
)
def test_names_as_an_xml_page_writes_them(expression, expected):
    assert results(XPath(expression).find, FEED, "xml") == [expected]


def test_selectors_take_names_as_the_page_writes_them():
    assert results(selector("svg[viewBox] > clipPath", "css").find, POND) == ["#clip"]
    assert results(selector("dc|Creator::text", "css").find, FEED, "xml") == ["Ada"]
    assert results(
        selector("Имя[isShort]", "jsoup").find, FEED.replace("isS", 'id="n" isS'), "xml"
    ) == ["#n"]


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("//a[", "is not a valid XPath"),
        ("//a[b and nope()]", "unknown function"),
        ("//a[contains(.)]", "takes 2 arguments"),
        ("//a[matches(., '(')]", "unterminated"),
        ("//a[@id = $id]", "variable"),
    ],
)
def test_faults_are_found_before_any_page(expression, reason):
    with pytest.raises(InvalidValue, match=reason):
        XPath(expression)


@pytest.mark.parametrize("expression", ["number(//a)", "//b div 0", "//nope + 1"])
def test_a_result_that_is_not_a_number_is_a_problem(expression):
    with pytest.raises(InvalidValue, match="gave no number"):
        results(XPath(expression).find, POND)


def test_a_runaway_pattern_is_a_problem():
    with pytest.raises(InvalidValue, match="steps"):
        results(XPath(r"//p[re:test(., '^(a+)+\1$')]").find, "<p>" + "a" * 40 + "!")


@pytest.mark.parametrize(
    ("expression", "absolute"),
    [("//a", True), ("b = /a", True), ("(b | //a)[1]", True), ("a[//b]", False), ("*/a", False)],
)
def test_is_absolute(expression, absolute):
    assert XPath(expression).is_absolute is absolute


@pytest.mark.parametrize(
    ("expression", "last"),
    [
        ("preceding-sibling::tr[th][1]/th/text()", "head"),
        ("normalize-space(./following-sibling::tr[@id][1])", "foot"),
        ("string(preceding::th[1])", "head"),
        ("count(preceding-sibling::tr)", "20000"),
        ("normalize-space(ancestor::table//th)", "head"),
        ("../tr[last()]/td/text()", "foot"),
    ],
)
def test_from_each_of_many_rows(expression, last):
    context = context_of("<table><tr><th>head" + "<tr class=r><td>" * 20_000 + "<tr id=f><td>foot")
    find = XPath(expression).find
    assert [find([row], context) for row in context.tree.root.select(".r")][-1][0][0] == last


TREES = st.recursive(
    st.sampled_from(["", "w", "<!---->", "<x></x>" * 10, "<y t></y>w" * 10]),
    lambda inner: st.lists(st.tuples(st.sampled_from(["x", "y", "y t"]), inner), max_size=4).map(
        lambda parts: "".join(f"<{tag}>{inside}</{tag[0]}>" for tag, inside in parts)
    ),
    max_leaves=10,
)
PREDICATES = ["[1]", "[2]", "[@t]", "[x]", "[last()]", "[count(x)]", "[position()=2]", "[last()-1]"]
PREDICATES += ["[position()<3]", "[position() <= 1]", "[position()<1]"]
STEPS = st.builds(
    "{}::{}{}".format,
    st.sampled_from(["following", "preceding", "following-sibling", "preceding-sibling"]),
    st.sampled_from(["x", "y", "*"]),
    st.lists(st.sampled_from(PREDICATES), max_size=3).map("".join),
)
USES = ["{}", "./{}/x", "x/{}", "{} | y", "../node()[{}]/..", "count({})", "*[count({}) = 1]"]
USES += [
    "({})[1]",
    "({})[last()]/x",
    "../{}",
    "count(./ancestor::x[1]//{})",
    "parent::y/../x/{}",
    "../{} | x",
    "{}//y/..",
    ".//../{}",
    "string-length(string({}))",
    "*[normalize-space(./{})]",
]


@settings(max_examples=300)
@given(TREES, st.builds(str.format, st.sampled_from(USES), STEPS))
def test_walks_agree_with_the_native_axes(markup, expression):
    context, ours = context_of(markup), XPath(expression)
    for element in context.tree.root.select("body *"):
        found, expected = ours.find([element], context), turbohtml.XPath(expression)(element)
        assert (float(found[0][0]) if ours.gives_one else found) == expected


@pytest.mark.parametrize("use", ["{}[1]", "{}[last()]", "{}[position() < 3]", "string({})"])
@pytest.mark.parametrize("axis", ["following", "preceding", "following-sibling"])
def test_walks_to_text_nodes_agree_with_the_native_axes(axis, use):
    expression = use.format(f"{axis}::text()")
    context = context_of("1<p>2<b>3</b>4<!--5--><b>6<b>7</b></b>8</p>9")
    for element in context.tree.root.select("b"):
        found = [text[0] for text in XPath(expression).find([element], context)]
        expected = turbohtml.XPath(expression)(element)
        assert "".join(found) == "".join(expected)


PIECES = [*"/.*@[]()|,-1 '=$:é", "a", "div", "::", "text", "name", "following-sibling", "count"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_rewriting_keeps_the_meaning_of_any_expression(expression):
    context = context_of(POND)
    root = context.tree.root.select_one("div")
    try:
        ours = XPath(expression)
    except InvalidValue as misfit:
        assert str(misfit).startswith("is not a valid XPath: ")
    else:
        if ours.gives_elements and ":" not in expression.replace("::", ""):
            assert ours.find([root], context) == turbohtml.XPath(expression)(root)


@settings(max_examples=300)
@given(
    TREES,
    st.builds(str.format, st.sampled_from(["{}", "./{}/x", "{}/text()", "{}//@t", "{}/.."]), STEPS),
    st.sampled_from([1, 2, -1, -3]),
)
def test_some_results_are_those_at_one_end_of_all(markup, expression, wanted):
    context, ours = context_of(markup), XPath(expression)
    find_some = ours.find_some(wanted) or ours.find
    end = slice(wanted) if wanted > 0 else slice(wanted, None)
    for element in context.tree.root.select("body *"):
        assert find_some([element], context)[end] == ours.find([element], context)[end]
