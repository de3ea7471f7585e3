"""Which links a crawl takes from a page, and how they are spelt."""

import pytest
from sources.web.titles import FOLLOWING, RULES, crawl, moved, page, run

from html2rdf import Page
from html2rdf.iris import without_tracking


@pytest.mark.parametrize(
    "condition",
    [{"when": {"url": "item"}}, {"when": {"select": "b"}}, {"where": "b"}, {"unless": "a"}],
)
def test_a_top_level_condition_leaves_follow_on(serve, condition):
    site = serve({"/": page("Index", "/item"), "/item": "<h1>Item</h1><b>1</b>"})
    result = run(site.url, FOLLOWING | condition, rate=0)
    assert (result.titles, result.problems) == (["Item"], [])


def test_follow_reads_variables_on_an_excluded_page(serve):
    site = serve({"/": "<h1>Index</h1><i>7</i>", "/item/7": "<h1>Item</h1><b>1</b>"})
    rules = RULES | {
        "when": {"url": "item"},
        "let": {"id": "i", "price": {"select": "b", "required": True}},
        "follow": {"template": "/item/{id}"},
    }
    result = run(site.url, rules, rate=0)
    assert (result.titles, result.problems) == (["Item"], [])


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("?utm_source=a&UTM_Medium=b", ""),
        ("?a=1&fbclid=x&b=2&gclid=y#utm_z=1", "?a=1&b=2#utm_z=1"),
        (";jsessionid=1?PHPSESSID=2&utm_id=3&a", "?a"),
        ("?autumn_sale=1&q=utm_source&xgclid=2", "?autumn_sale=1&q=utm_source&xgclid=2"),
        ("/utm_a=1?", "/utm_a=1?"),
    ],
)
def test_tracking_parameters_are_dropped(given, kept):
    assert without_tracking(f"http://a.example/p{given}") == f"http://a.example/p{kept}"


def test_tracking_parameters_make_no_second_page(serve):
    site = serve(
        {
            "/": page("Index", "/a?utm_source=top", "/a?gclid=1", "/b"),
            "/a": page("A"),
            "/b": moved("/b?utm_source=b"),
            "/b?utm_source=b": page("B"),
        }
    )
    assert crawl(site.url).pages[1:] == [(f"{site.url}/a", "A"), (f"{site.url}/b", "B")]


@pytest.mark.parametrize("parser", ["html", "lxml"])
@pytest.mark.parametrize(
    ("encoding", "link", "expected"),
    [
        ("windows-1251", "/да?q=да#да", "/да?q=%E4%E0#да"),
        ("windows-1251", "/?q=&#x4e2d;", "/?q=%26%2320013%3B"),
        ("windows-1251", "/?q=%D0%B0", "/?q=а"),
        ("shift_jis", "/?q=テスト", "/?q=%83e%83X%83g"),
        ("utf-8", "/?q=да", "/?q=да"),
    ],
)
def test_a_query_has_the_encoding_of_its_page(parser, encoding, link, expected):
    markup = f'<meta charset={encoding}><a href="{link}">x</a>'.encode(encoding)
    for attribute in ("href", "abs:href"):
        rule = {"select": "a", "attribute": attribute, "as": "iri"}
        rules = {"parser": parser, "properties": {"schema:url": rule}}
        result = run(Page(markup, "http://a.example/"), rules)
        assert result.titles == [f"http://a.example{expected}"]


def test_a_crawl_sends_a_query_in_the_encoding_of_the_page(serve):
    markup = page("Index", "/s?q=да", "/s?q=%D0%B0").encode("cp1251")
    index = (200, {"Content-Type": "text/html; charset=windows-1251"}, markup)
    site = serve({"/": index, "/s?q=%E4%E0": page("A"), "/s?q=%D0%B0": page("B")})
    assert crawl(site.url).titles == ["Index", "A", "B"]


@pytest.mark.parametrize(
    "link",
    ["javascript:go(2)", " JavaScript:__doPostBack('p','')", "#", "#page-2", "javascript:void(0)"],
)
def test_a_pager_that_cannot_be_followed_is_a_problem(serve, link):
    [problem] = crawl(serve({"/": page("1", link)}).url).problems
    assert "use `browse`" in problem


def test_a_script_on_a_later_page_is_a_problem(serve):
    site = serve({"/": page("1", "/2"), "/2": page("2", "javascript:go(3)")})
    [problem] = crawl(site.url).problems
    assert problem.startswith(f"{site.url}/2: follow")


@pytest.mark.parametrize(
    "last",
    [
        page("2", "#"),
        page("2", "javascript:void(0);", "javascript:window.print()", "mailto:a@b.example"),
        page("2", "javascript:go(1)", "/"),
        "<h1>2</h1><li class=disabled><a href='javascript:go(3)'>Next</a>",
    ],
)
def test_an_idle_link_on_the_last_page_is_no_problem(serve, last):
    result = crawl(serve({"/": page("1", "/2"), "/2": last}).url)
    assert (result.titles, result.problems) == (["1", "2"], [])


def test_a_resource_is_named_by_its_canonical_link():
    link = {"select": "link[rel=canonical]", "attribute": "href"}
    rules = RULES | {"iri": {"first_of": [link, {"template": "{page}"}]}}
    pages = [
        Page("<link rel=canonical href=/a><h1>A</h1>", "http://a.example/a?colour=red"),
        Page("<h1>B</h1>", "http://a.example/b"),
    ]
    assert run(pages, rules).pages == [("http://a.example/a", "A"), ("http://a.example/b", "B")]


@pytest.mark.parametrize("button", ["<button class=next>", "<a class=next onclick=go()>"])
def test_a_pager_that_is_a_button_is_a_problem(serve, button):
    site = serve({"/": "<h1>1</h1><a class=next href=/2>", "/2": f"<h1>2</h1>{button}"})
    rules = RULES | {"follow": ".next"}
    assert "use `browse`" in run(f"{site.url}/2", rules).problems[0]
    assert run(site.url, rules, rate=0).problems == []


@pytest.mark.parametrize("host", ["www.ropes.example/", "ropes.com/a.html", "ropes.co.uk/a"])
def test_an_href_that_is_a_host_is_no_path_on_this_site(host):
    given = Page(page("A", host, "a.html", "v1.2/a"), "http://a.example/")
    rule = {"select": "a", "attribute": "href", "as": "iri"}
    result = run(given, {"properties": {"schema:url": rule}})
    assert result.titles == ["http://a.example/a.html", "http://a.example/v1.2/a"]
    remedy = result.problems[0].split("'")[1::2]
    fixed = run(given, {"properties": {"schema:url": rule | {"replace": remedy}}})
    assert fixed.titles[0] == f"https://{host}"


def test_an_anchor_in_the_page_is_no_pager(serve):
    assert crawl(serve({"/": page("1", "#notes") + "<p id=notes>"}).url).problems == []
