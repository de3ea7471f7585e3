from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import Page
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.dom.selectors import compile_selector, general_selector, jsoup_selector
from html2rdf.errors import InvalidValue

ORCHARD = """<html id=html><body id=body>
<div id=plot class="Plot north">
  <h2 id=title lang=sv>Äpple <em id=em>trees</em></h2>
  <ul id=trees>
    <li id=a class=old data-Sort="Cox's" title=ÅR>Cox<br id=br>orange</li>
    <li id=b title="">Bram&shy;ley (1809)</li>
    <li id=c class="old w-1/2"><a id=link href="../c.PDF" rel="help Next">Russet</a>
      <ul id=grafts><li id=d>٣</li><li id=e> </li><li id=f><!-- bare --></li></ul></li>
  </ul>
  <p id=note>42</p>
</div>
<div id=shed><template id=spare><b id=bold>x</b></template>
<script id=js title='C:\\bin'>var Ladder = 1</script>
<svg id=svg viewBox="0 0 1 1"></svg>
<farm:tool id=tool></farm:tool><input id=box type=checkbox checked></div>
"""


def context_of(markup):
    return SimpleNamespace(tree=Tree(parse(Page(markup)), "http://example.org/x/y.html"))


@pytest.mark.parametrize(
    ("start", "selector", "expected"),
    [
        (None, "UL > li.OLD", "a c"),
        (None, "#Plot", ""),
        (None, "p, h2", "title note"),
        (None, "> html > body > div", "plot shed"),
        (None, ":root", "html"),
        (None, "html:first-child", ""),
        (None, "li:eq(1), li:gt(1):lt(3)", "b c e f"),
        (None, "#trees > :nth-last-child(-n + 2)", "b c"),
        (None, "li:nth-child(2 of .old)", "c"),
        (None, "#plot > :only-of-type", "title trees note"),
        (None, "li:empty", "f"),
        (None, r".w-1\/2, #\61", "a c"),
        (None, "[^data-], [viewbox]", "a svg"),
        (None, "[data-sort=cox's]", "a"),
        (None, "[title=år]", "a"),
        (None, "li[title!=år]:not(ul ul li)", "b c"),
        (None, 'li[title!=""]', "a"),
        (None, '[title^=""]', "a b js"),
        (None, "[href$=.pdf]", "link"),
        (None, '[href$=".pdf" s], [rel~="next"]', ""),
        (None, '[rel~="next" i]', "link"),
        (None, r"[href~=(?i)\.pdf$]", "link"),
        (None, "[abs:href=http://example.org/c.pdf]", "link"),
        (None, "*|tool, template > b", "bold tool"),
        (None, "farm|*", "tool"),
        (None, "li:contains(cox ORANGE), li:contains('bramley (1809)')", "a b"),
        (None, ":containsOwn(äpple)", "title"),
        (None, "div:containsData(ladder), li:containsData(bare)", "c f shed"),
        (None, "li:containsWholeText(Cox\norange)", "a"),
        (None, r":matchesOwn(^\d+$)", "note"),
        (None, r"li:matchesOwn(\Q(1809)\E$)", "b"),
        (None, 'li:not(:containsData("a)")):containsOwn( ):contains(bram)', "b"),
        (None, r'[title="C:\bin"], [title="\c5 r"]', "a js"),
        (None, r'#shed > [title!="C:\bin"]:lt(2)', "spare"),
        (None, "ul:has(ul li:empty)", "trees grafts"),
        (None, "h2:has(+ ul > .old), li:has(~ li:contains(russet))", "title a b"),
        (None, ":is(h2, p):lang(sv), :checked", "title box"),
        ("c", "li", "c d e f"),
        ("c", "ul li", "d e f"),
        ("c", "li li, #trees li", "d e f"),
        ("c", "li + li", "e f"),
        ("c", "> *", "link grafts"),
        ("c", ":scope > a, :root", "c link"),
        ("c", "li:nth-child(3)", "c f"),
        ("a", "li:lt(1)", ""),
        ("a", "+ li", "b"),
        ("a", "~ li a, br", "br link"),
        ("a", "+ p, li", "a"),
    ],
)
@pytest.mark.parametrize("compile", [compile_selector, general_selector])
def test_matches(compile, start, selector, expected):
    context = context_of(ORCHARD)
    root = context.tree.root.select_one(f"#{start}") if start else context.tree.root
    assert [e.attr("id") for e in compile(selector)([root], context)] == expected.split()


@pytest.mark.parametrize(
    ("selector", "reason"),
    [
        ("li >", "ends too soon"),
        ("li,, p", 'unexpected "," at character 4'),
        ("//li", "`xpath:`"),
        ("a[href", "never closed"),
        ("a[href='x]", "quotes"),
        ("li:contians(x)", 'did you mean "contains"'),
        ("li:eq(-1)", "from 0 up"),
        ("li:nth-child", "needs an argument"),
        ("li:nth-child(2n+)", "such as 2, odd"),
        ("li:is(p, :nope)", "there is no :nope"),
        ("li:matches(a{2,1})", "not a regular expression"),
        (":not(" * 100 + "a" + ")" * 100, "more than 200 steps"),
    ],
)
def test_refusals(selector, reason):
    with pytest.raises(InvalidValue, match=reason):
        compile_selector(selector)


@pytest.mark.parametrize(
    ("selector", "count"),
    [
        ("dt:nth-last-of-type(2n)", 10_000),
        ("dt:has(~ dd:contains(last))", 20_000),
        ("+ dd", 20_000),
        ("~ dd", 20_000),
        (":scope:eq(2) i", 1),
    ],
)
def test_from_each_of_many_siblings(selector, count):
    context = context_of("<dl>" + "<dt><i></i><dd>" * 20_000 + "last")
    assert len(compile_selector(selector)(context.tree.root.select("dt"), context)) == count


def test_each_row_skips_to_a_far_sibling():
    context = context_of("<dl>" + "<dt><dd>" * 20_000 + "<i>last</i>")
    find = compile_selector("~ dd:contains(last) > i")
    assert all(len(find([row], context)) == 1 for row in context.tree.root.select("dt"))


def test_nested_has_does_not_multiply_with_depth():
    context = context_of("<div>" * 300 + "<p>")
    find = compile_selector("div:has(div:has(div:has(div:has(i))))")
    assert find([context.tree.root], context) == []


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        (r"^\p{Alpha}+$", "ete", "été"),
        (r"^\P{Digit}$", "٣", "3"),
        (r"[\p{Punct}x]", "$", "¿"),
        (r"(?U)^\w\p{Alpha}$", "éé", "é!"),
        (r"\p{javaLowerCase}\p{IsLu}\p{IsGreek}", "éÉα", "ÉÉα"),
        (r"a\p{javaWhitespace}b", "a\u2003b", "a\xa0b"),
        (r"a\Z", "a\n", "a\nb"),
        (r"\x{1F600}\uD83D\uDE00", "😀😀", "😀"),
        (r"\0141\e\cI", "a\x1b\t", "a"),
        (r"(?<twice>a)\k<twice>", "aa", "ab"),
        (r"\H\h\V\v", "a b\n", "a b "),
        (r"(?iu)strasse", "STRASSE", "straße"),
        (r"^[^\W\d]\\d$", r"a\d", r"1\d"),
    ],
)
def test_patterns_have_javas_meaning(pattern, hit, miss):
    context = context_of(f"<p id=hit>{hit}</p><p id=miss>{miss}</p>")
    found = compile_selector(f"p:matchesWholeText({pattern})")([context.tree.root], context)
    assert [e.attr("id") for e in found] == ["hit"]


TAGS = st.sampled_from(["a1", "b1", "c1"])
ATTRIBUTES = st.sampled_from(["", " class=x", " class='X y'", " id=i", " t=''", " t=Ab", " t=é"])
TREES = st.recursive(
    st.sampled_from(["", "w", "<!---->"]),
    lambda inner: st.lists(st.tuples(TAGS, ATTRIBUTES, inner), max_size=4).map(
        lambda parts: "".join(f"<{tag}{more}>{inside}</{tag}>" for tag, more, inside in parts)
    ),
    max_leaves=25,
)
PLAIN = """.x .Y #i [t] [t=ab] [t=É] [t!=ab] [t^=a] :first-child :last-child :only-child :eq(1)
:lt(1) :gt(0) :nth-child(2n) :nth-last-child(-n+2) :first-of-type :nth-last-of-type(odd) :empty
:only-of-type :root :contains(w)""".split()  # noqa: SIM905


def selectors(conditions):
    compound = st.builds(str.__add__, TAGS | st.just("*"), st.just("") | conditions)
    step = st.builds(str.__add__, st.sampled_from([" ", " > ", " + ", " ~ "]), compound)
    path = st.lists(step, min_size=1, max_size=3).map("".join)
    return st.lists(path, min_size=1, max_size=2).map(",".join)


CONDITIONS = st.recursive(
    st.sampled_from(PLAIN),
    lambda inner: st.builds(
        ":{}({})".format, st.sampled_from(["has", "not", "is"]), selectors(inner)
    ),
    max_leaves=3,
)


@settings(max_examples=400)
@given(TREES, selectors(CONDITIONS))
def test_the_fast_paths_agree_with_the_general_one(markup, selector):
    context = context_of(markup)
    lists = [[context.tree.root], *([e] for e in context.tree.root.select("*"))]
    fast, general = jsoup_selector(selector), general_selector(selector)
    expected = [general(roots, context) for roots in lists]
    assert [fast.find(roots, context) for roots in lists] == expected
    if fast.find_in_each:
        roots = [root for (root,) in lists]
        for start in (0, 1):
            contexts = [context] * len(roots[start:])
            assert fast.find_in_each(roots[start:], contexts) == expected[start:]


PIECES = [*"a*.#[]()=~^$|!:,>+ \\'\"-1né\0", "has", "not", "matches", "nth-child", "lang", " of "]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_refused_or_runs(selector):
    try:
        find = compile_selector(selector)
    except InvalidValue as misfit:
        assert str(misfit).startswith("is not a valid selector: ")
    else:
        context = context_of(ORCHARD)
        found = find([context.tree.root], context)
        assert len(set(found)) == len(found)


@pytest.mark.parametrize("text", ["~ dd", "~ dd b", "~ * > b", "~ dd:has(b)"])
@pytest.mark.parametrize("wanted", [1, 2, -1, -2])
def test_some_later_siblings_are_those_at_one_end_of_all(text, wanted):
    markup = "<dl>" + "<dt>a<dd><b>1</b><b>2</b><dt>b<dd>" * 6
    context = SimpleNamespace(tree=Tree(parse(Page(markup)), ""))
    find_some, find = jsoup_selector(text).find_some(wanted), general_selector(text)
    end = slice(wanted) if wanted > 0 else slice(wanted, None)
    for term in context.tree.root.select("dt"):
        assert find_some([term], context)[end] == find([term], context)[end]
