"""The visible text follows a page's own styles as a browser does, and the built-in sheet."""

import io
import random
import re
import shutil

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from turbohtml.query import SelectorSyntaxError

import html2rdf
from html2rdf import Page
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.dom.styles import media
from html2rdf.dom.styles.index import SHEET_CACHE
from html2rdf.dom.styles.subjects import specificity_of
from html2rdf.dom.visible_text import visible_value, visible_values

X = "a<b class=x id=y>b</b>"
AS_IN_A_BROWSER = [
    (".x{display:none}", X, "a"),
    ("P B.x{DISPLAY : NONE}", X, "a"),
    ("#y{display:inline} .x{display:none}", X, "ab"),
    (".x{display:none} .x{display:inline}", X, "ab"),
    (".x{display:none!important} #y{display:inline}", X, "a"),
    (":where(#y){display:inline} b{display:none}", X, "a"),
    (":is(i,#y){display:inline} b.x{display:none}", X, "ab"),
    (".x{display:none}", "a<b class=x style='display:inline'>b</b>", "ab"),
    (".x{display:inline}", "a<b class=x hidden>b</b>", "ab"),
    (".z .x, .x:hover, .x::before, i>b{display:none}", X, "ab"),
    ("i+.x{display:none}", "<i class=k>a</i><b class=x>b</b><b class=x>c</b>", "ac"),
    (".k~b:nth-child(3){display:none}", "<i class=k>a</i><b>b</b><b>c</b>", "ab"),
    ("[data-k='1,2']{display:none}", "a<b data-k=1,2>b</b>", "a"),
    (r".md\:x,.\32 y{display:none}", "a<b class=md:x>b</b><b class=2y>c</b>", "a"),
    ("@media (max-width:600px){.x{display:none}}", X, "ab"),
    ("@media screen and (min-width:48em){.x{display:none}}", X, "a"),
    ("@media print{@media (width>1px){.x{display:none}}} i{color:red}", X, "ab"),
    ("@supports (display:grid){.x{display:none}}", X, "a"),
    ("@supports not (display:grid){.x{display:none}}", X, "ab"),
    ("@keyframes k{b{display:none}} @font-face{font-family:f}", X, "ab"),
    ("@charset 'utf-8';@layer l;.x{display:none}", X, "a"),
    ("b{display:inline} @layer l{#y{display:none}}", X, "ab"),
    ("@layer l,m; @layer m{b{display:none}} @layer l{#y{display:inline}}", X, "a"),
    ("p{color:red; .x{display:none}}", X, "a"),
    (".x{display:none; @media (width>=48rem){display:inline}}", X, "ab"),
    ("b,i{&.x{color:red} display:none}", X, "a"),
    ("/* .x{display:none} } */ i{content:'}/*'} .x{display:none} /**/", X, "a"),
    ("<!-- .x{display:none} -->", X, "a"),
    (".x{display:none", X, "a"),
    (".x{display:block}", f"{X}c", "a b c"),
    (".x{float:right}", X, "a b"),
    ("p{display:flex}", "<i>a</i><i>b</i>", "a b"),
    (".x{visibility:hidden} i{visibility:visible}", "a<b class=x>b<i>c</i><u>d</u></b>", "ac"),
    ("", "<style media=print>b{display:none}</style>" + X, "ab"),
    ("", "<template><style>b{display:none}</style></template>" + X, "ab"),
]
# `innerText` keeps what nobody can read, and a test page cannot link the frameworks' sheets.
BEYOND_INNER_TEXT = [
    ("", "a<b style='font-size:0'>b<i>c</i></b>", "a"),
    (".x{font:0/0 a}", X, "a"),
    (".x{font-size:0} #y{font-size:0.9em}", X, "ab"),
    (".x{font-size:0} i{font-size:9px} u{font-size:2em}", "<b class=x>a<i>b</i><u>c</u></b>", "b"),
    ("p{font-size:0}", "<link rel=stylesheet href=s.css><i class=k>a</i> <i class=k>b</i>", "a b"),
    (".x{position:absolute} b{clip:rect(0,0,0,0)}", X, "a"),
    (".x{position:absolute;left:-9999px}", X, "a"),
    (".x{font-family:'Material Icons'}", X, "a"),
    ("body{display:none}", X, "ab"),
    ("b{float:left}", "<b>T</b>he end", "The end"),
    ("p{display:flex}", "<i>$</i><i>19</i><i>.</i><i>99</i><i>each</i>", "$19.99 each"),
    ("", "<i class='d-none d-md-inline'>Long</i><i class=d-md-none>L</i>", "Long"),
    ("", "<i class='hidden lg:inline'>Long</i><i class=lg:hidden>L</i>", "Long"),
    ("", "<i class='hidden 2xl:inline'>a</i><i class='hidden laptop:inline'>b</i>", "b"),
    ("", "<i class=hidden-xs>Long</i><i class=visible-xs-inline>L</i>", "Long"),
    ("", "<i class=is-hidden-mobile>Long</i><i class=is-hidden-tablet>L</i>", "Long"),
    ("", "<i class=show-for-medium>Long</i><i class=show-for-small-only>L</i>", "Long"),
    ("", "<i class=block hidden>a</i><i class='invisible md:visible'>b</i>", "b"),
    ("template{display:none}", "<x-y><template shadowrootmode=open>a</template></x-y>", "a"),
    (".hidden{display:inline}", "<i class=hidden>a</i>", "a"),
    (".x{position:absolute;left:-9999px} #y{left:0}", X, "a b"),
    (".x{position:absolute} b{top: -9999px}", X, "a"),
    ("@layer u{.hidden{display:none} .wide{display:inline}}", "<i class='hidden wide'>a</i>", "a"),
    ("", "<i class='hidden md:!inline'>a</i><i class='hidden inline!'>b</i>", "ab"),
    ("", "<i class='hidden md:line-clamp-2'>a</i><i class='block md:!hidden'>b</i>", "a"),
    ("", "<i class='max-2xl:hidden lg:inline'>a</i><i class=md:invisible>b</i>", "a"),
    ("", "<i class='sr-only md:not-sr-only'>a</i><i class='sr-only focus:not-sr-only'>b</i>", "a"),
    ("", "a<i class=sr-only-focusable>b</i><i class=lg:sr-only>c</i>", "ab"),
    ("", "<i class='is-hidden is-inline-desktop'>a</i><i class=is-invisible-tablet>b</i>", "a"),
    ("", "<i class=is-active><b class=dropdown-menu>a</b></i><b class=dropdown-menu>b</b>", "a"),
    ("", "<i class=d-block>a</i><i class='flex'><b>b</b><b>c</b></i>", "a b c"),
    ("", "<i class=material-symbols-outlined>home</i>Hall", "Hall"),
    ("", "<i class=screen-reader-text>Price</i>5", "5"),
    ("", "<i class=sr-only>Rated 4</i><i aria-hidden=true>★★★★</i>", "Rated 4"),
    ("", "<select><option>S<option selected>M<option>L</select>", "M"),
    ("", "<select><option disabled>S<option>M<option>L</select>", "M"),
    ("", "<select multiple><option>S<option selected>M</select>", "S M"),
]


def page(css, markup):
    return f"<!doctype html><html lang=en><style>{css}</style><p id=it>{markup}</p>"


def visible(html):
    tree = Tree(parse(Page(html)), "https://a.example/")
    return visible_value(tree.root.select_one("#it"), set(), tree)


def run(html, rule):
    """Run one rule on a page, and return the literals that it gives, and the problems."""
    problems = []
    pipeline = html2rdf.load({"properties": {"schema:value": rule}})
    graph = pipeline.graph(Page(html, "https://a.example/"), on_problem=problems.append)
    literals = (str(term) for term in graph.objects() if hasattr(term, "datatype"))
    return sorted(literals), list(map(str, problems))


@pytest.mark.parametrize(("css", "markup", "text"), AS_IN_A_BROWSER + BEYOND_INNER_TEXT)
def test_visible_text(css, markup, text):
    assert visible(page(css, markup)) == text


def random_page(seed):
    """Return a style sheet and some markup, with few enough names that many rules compete."""
    choose = random.Random(seed).choice
    simple = ["b", "i", ".x", ".y", "#k", "*.x", "b.y", ":not(.x)", ":first-child", ":is(i,.y)"]
    values = ["display:none", "display:inline", "visibility:hidden", "visibility:visible"]
    around = ["%s", "%s", "@media (min-width:60em){%s}", "@media (max-width:60em){%s}"]

    def rule():
        selector = f"p {choose(simple)}" + choose(["", choose(" >+~") + choose(simple)])
        return choose(around) % f"{selector}{{{choose(values)}{choose(['', '', '!important'])}}}"

    def element(depth):
        tag, attribute = choose("bi"), choose(["", "class=x", "class=y", "class='x y'", "id=k"])
        inner = element(depth - 1) + element(depth - 1) if depth else ""
        return f"<{tag} {attribute}>{choose('abcdefgh')}{inner}</{tag}>"

    return "".join(rule() for _ in range(5)), element(2) + element(1)


def test_chromium_draws_the_same_text():
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    pages = [page(css, markup) for css, markup, _ in AS_IN_A_BROWSER]
    pages += [page(*random_page(seed)) for seed in range(200)]
    draw = """pages => pages.map(html => {
        document.open(); document.write(html); document.close();
        return document.getElementById("it").innerText;
    })"""
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
        texts = tab.evaluate(draw, pages)
    drawn = {html: " ".join(text.split()) for html, text in zip(pages, texts, strict=True)}
    assert {html: visible(html) for html in pages} == drawn


@pytest.mark.parametrize("count", [2, 10, 150])
def test_a_list_is_read_as_each_of_its_elements_alone(count):
    cases = [case[:2] for case in AS_IN_A_BROWSER + BEYOND_INNER_TEXT]
    for css, markup in [*cases, *map(random_page, range(20))]:
        html = page(css, markup) + "<p><a>plain</a>" * count + f"<p>{markup}<div hidden><p>a</div>"
        together, alone = (Tree(parse(Page(html)), "") for _ in range(2))
        expected = [visible_value(e, set(), alone) for e in alone.root.select("p,b")]
        assert visible_values(together.root.select("p,b"), together) == expected, html


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("", True),
        ("print, screen", True),
        ("not print", True),
        ("not all and (min-width: 640px)", False),
        ("only screen and (min-width:768px) and (max-width:1023px)", False),
        ("(1000px <= width < 90rem)", True),
        ("(max-width: 500px) or ((orientation: landscape) and (hover))", True),
        ("(min-aspect-ratio: 2/1)", False),
        ("(-webkit-min-device-pixel-ratio: 2)", False),
        ("(prefers-color-scheme: dark)", False),
        ("(prefers-reduced-motion)", False),
        ("(min-width: var(--wide))", False),
    ],
)
def test_media_queries(query, holds):
    assert media.holds(query) is holds


def test_specificity():
    assert specificity_of("ul#a > li.b[c='#d']:nth-child(2n):not(p, .e .f):where(#g)") == (1, 5, 2)


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("<span class=ui-column-title>Town</span>Eastby", ["Eastby"]),
        ("<span class=k>9</span>5", ["5"]),
        ("<img alt=Yes><img class=k alt=No>", ["Yes"]),
        ("<img alt=Flag> Norway", ["Norway"]),
        ("<a href=x><i class=fa-check title=Yes></i></a>", ["Yes"]),
        ("<svg><title>Yes</title></svg>", ["Yes"]),
        ("<i class=material-icons>check</i>", ["check"]),
        ("<input type=hidden value=7><input value=3>", ["3"]),
        ("<input type=checkbox disabled>", ["false"]),
        ("<span class=k>sort key</span>", []),
    ],
)
@pytest.mark.parametrize("roles", [False, True])
def test_a_cell_and_its_column_follow_the_styles(cell, values, roles):
    table = f"<table><tr><th>Name<th>Town<b class=k>s</b><tr><td>a<td class=k>7<td>{cell}</table>"
    if roles:
        table = (
            "<div role=table><div role=row><p role=columnheader>Name<p role=columnheader>Town"
            "<b class=k>s</b></div><div role=row><p role=cell>a<p role=cell class=k>7"
            f"<p role=cell>{cell}</div></div>"
        )
    rule = {"rows": "body > *", "properties": {"schema:name": {"column": "Town"}}}
    assert run(f"<style>.k{{display:none}}</style>{table}", rule) == (values, [])


def test_a_section_is_styled_as_in_its_page():
    html = "<style>main .k{display:none}</style><main><h2>A</h2><p>a<b class=k>b</b><br>c</main>"
    name = {"schema:name": {"text": "visible"}}
    assert run(html, {"each": "h2", "until": "h2", "properties": name}) == (["A a c"], [])


@pytest.mark.parametrize(
    ("css", "markup", "cause", "value"),
    [
        (".k{display:none}", "<b class=k>9</b>5", "hidden", "5"),
        (".k{display:none}", "1<b>2</b><b class=k>.7</b>", "hidden", "12"),
        ("", "12.<b style='font-size:0'>7</b>", "hidden", "12"),
        (".k{text-decoration:line-through}", "<b class='n k'>9</b> <b>500</b>", "struck", "500"),
    ],
)  # fmt: skip
def test_digits_that_a_style_hides_or_strikes_out(css, markup, cause, value):
    rule = {"select": "#it", "as": "decimal"}
    values, [problem] = run(page(css, markup), rule)
    assert not values
    assert cause in problem
    [remedy] = re.findall("`(.+?)`", problem)
    assert run(page(css, markup), rule | yaml.safe_load(remedy)) == ([value], [])


@pytest.mark.parametrize("markup", ["<span>4</span><span>4</span>", "1<b>250</b>"])
def test_digits_in_separate_boxes_are_not_joined(markup):
    values, [problem] = run(page("b{display:block}", markup), {"select": "#it", "as": "integer"})
    assert not values
    assert "joins" in problem


@pytest.mark.parametrize("line", ["line-through", "LINE-THROUGH"])
def test_a_price_that_a_style_strikes_out(line):
    html = page(f".alt b{{text-decoration:{line}}}", "<i class=alt><b class=n>40</b></i>")
    html += "<b class=n>30</b>"
    rule = {"select": ".n", "as": "integer"}
    values, [problem] = run(html, rule)
    skip, keep = re.findall("`(.+?)`", problem)
    assert values == ["30"]
    assert run(html, rule | {"select": f".n{skip}"}) == (["30"], [])
    assert run(html, rule | yaml.safe_load(keep)) == (["30", "40"], [])


def test_a_struck_price_in_a_long_table():
    rows = "<tr><td class=n>30" * 200 + "<tr class=old><td class=n>40"
    html = f"<style>.old{{text-decoration:line-through}}</style><table><tr><th>Price{rows}</table>"
    rule = {"rows": "table", "properties": {"schema:price": {"column": "Price", "as": "integer"}}}
    values, [problem] = run(html, rule)
    assert set(values) == {"30"}
    assert "struck" in problem


def test_the_default_text_ignores_styles():
    assert run(page(".x{display:none}", X), "#it") == (["ab"], [])


@pytest.mark.parametrize(
    "css",
    [
        "b," * 100_001 + "i{display:none}",
        "a,b{" + "& &,& &{" * 40 + "display:none",
        "".join(f"[k{number}]{{display:none}}" for number in range(4000)),
    ],
    ids=["selectors", "nesting", "tests"],
)
def test_a_page_with_too_many_rules_is_a_problem(css):
    html = page(css, "<b>a</b>" * 200)
    values, [problem] = run(html, {"select": "#it", "text": "visible"})
    assert not values
    assert "too many style rules" in problem
    assert run(html, {"select": "#it"}) == (["a" * 200], [])


PIECES = ["{", "}", "(", ")", "[", "]", ";", ",", ":", "'", '"', "\\", "/*", "*/", "&", " ", "\n"]
PIECES += ["@media", "@layer", "b", ".x", "#", ".", "1", "width", "<", "é", "not", ":is(", "\\0 "]
PIECES += ["{display:none}", "{text-decoration:line-through}"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_broken_sheet_is_no_error(css):
    tree = Tree(parse(Page(page(css, f"{X}<b>c</b><b>d</b><b>e</b>"))), "")
    [text] = visible_values(tree.root.select("p"), tree)
    assert set(text) <= set("abcde")
    assert set(tree.root.select(tree.styles.may_be_struck)) >= {
        element for element in tree.root.select("*") if tree.styles.style_of(element).is_struck
    }


SELECTOR_PIECES = ["b", "*", ".x", ".y", "#k", r".md\:x", r".\78 ", " ", ">", "+", "~", ","]
SELECTOR_PIECES += [":not(.x)", ":is(.y,.z b)", ":has(+.y)", "[class]", '[id=".z,.z"]', ".é"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SELECTOR_PIECES), min_size=1, max_size=5).map("".join))
def test_a_rule_is_read_for_every_element_that_it_matches(selectors):
    markup = "<b class=x><b id=k></b><b class='y é'><b></b></b></b><b class=md:x></b><b></b>"
    tree = Tree(parse(Page(page(f"{selectors}{{display:none}}", markup))), "")
    try:
        matches = tree.root.select(selectors)
    except SelectorSyntaxError:
        return
    for element in matches:
        SHEET_CACHE.clear()
        assert Tree(tree.root, "").styles.style_of(element).is_removed


def test_only_the_rules_for_the_names_in_use_are_read():
    css = "".join(f".card{number} > b{{display:none}}" for number in range(1000))
    SHEET_CACHE.clear()
    assert visible(page(css, "<i class=card7>a<b>b</b></i>")) == "a"
    assert [rule.selector for _, rule in SHEET_CACHE.index([css]).rules["b"]] == [".card7 > b"]
    assert visible(page(css, "<i class=card8>a<b>b</b></i>")) == "a"


def test_an_icon_font_may_be_named_in_the_shorthand():
    html = '<style>i{font: normal 24px/1 "Material Icons"}</style><p><i>place</i>Hall'
    assert run(html, {"select": "p", "text": "visible"}) == (["Hall"], [])


@pytest.mark.parametrize(
    ("cell", "warns"),
    [
        ("<i class='fa fa-check'></i>", True),
        ("<img src=tick.png>", True),
        ("<svg><use href=#tick /></svg>", True),
        ("<img src=tick.png hidden>", False),
        ("<span></span>", False),
    ],
)
def test_a_cell_with_only_a_nameless_picture_gives_a_warning(cell, warns):
    page = html2rdf.Page(f"<table><tr><th>A<th>B<tr><td>a<td>{cell}<tr><td>b<td>No", "urn:a")
    rule = {"rows": "table", "properties": {"schema:name": {"column": "B"}}}
    report = html2rdf.load({"resources": rule}).run(page, io.BytesIO(), format="nt")
    assert ["only a picture" in warning for warning in report.warnings] == [True] * warns


@pytest.mark.parametrize(
    "selector", ["b[title]", "b:last-child", "i + b", "#second", "[id^=sec]", "b:not(#first)"]
)
def test_elements_with_one_lineage_may_have_different_styles(selector):
    markup = "<b id=first>a</b><i></i><b id=second title=t>b</b>"
    SHEET_CACHE.clear()
    # The second time, the lineages come from the cache.
    assert [visible(page(f"{selector}{{display:none}}", markup)) for _ in range(2)] == ["a", "a"]


def test_the_items_of_a_list_share_one_lineage():
    css = ".row{display:flex}"
    SHEET_CACHE.clear()
    visible(page(css, "".join(f"<b class=row id=r{number}>a</b>" for number in range(50))))
    lineages = [SHEET_CACHE.index([css]).top]
    for lineage in lineages:
        lineages += lineage.children.values()
    assert sum(".row" in lineage.keys for lineage in lineages) == 1
