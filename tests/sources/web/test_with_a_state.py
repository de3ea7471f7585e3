"""A crawl from night to night, with a state."""

from hashlib import sha256

import pytest
from sources.web.titles import moved

import html2rdf

SHOP = html2rdf.load({"follow": "a", "properties": {"schema:name": "h1"}})
ITEMS = "abcdef"


def validated(markup):
    tag = f'"{sha256(markup.encode()).hexdigest()}"'
    return lambda ask: (
        (304, {"ETag": tag}, "")
        if ask.headers["If-None-Match"] == tag
        else (200, {"ETag": tag}, markup)
    )


def listing(names):
    return validated("".join(f"<a href=/{name}></a>" for name in names))


@pytest.fixture
def shop(serve, tmp_path):
    site = serve({"/": listing(ITEMS)} | {f"/{n}": validated(f"<h1>{n}</h1>") for n in ITEMS})
    output = tmp_path / "o.nt"

    def night(pipeline=SHOP, **options):
        """The counts that are not 0, and the names in the output."""
        options = {"state": tmp_path / "state", "rate": 0, "retries": 0} | options
        changes = pipeline.run(site.url, output, **options).changes
        names = "".join(output.read_text().split('"')[1::2])
        return {fate: count for fate, count in changes.items() if count}, names

    site.night = night
    assert night() == ({"added": 7}, ITEMS)
    return site


def test_the_server_is_asked_whether_pages_have_changed(shop):
    shop.pages["/b"] = validated("<h1>B</h1>")
    shop.requests.clear()
    assert shop.night() == ({"changed": 1, "unchanged": 6}, "aBcdef")
    assert all(ask["If-None-Match"] for path, ask in shop.requests if path != "/robots.txt")


def test_another_pipeline_needs_the_pages_whole(shop):
    other = html2rdf.load({"follow": "a", "properties": {"schema:headline": "h1"}})
    assert shop.night(other) == ({"changed": 7}, ITEMS)


@pytest.mark.parametrize("answer", [(503, {}, ""), "", "<p>Back soon", (302, {"Location": "/in"})])
@pytest.mark.parametrize("path", ["/", "/c"])
def test_a_page_that_is_down_is_kept_with_the_pages_behind_it(shop, path, answer):
    shop.pages |= {path: answer, "/in": "<h1>Sign in</h1>", "/a": "<h1>A</h1>"}
    assert shop.night() == ({"kept": 1, "changed": 1, "unchanged": 5}, "Abcdef")


def test_a_page_that_is_gone_or_unlinked_is_removed(shop):
    shop.pages |= {"/": listing("abcde"), "/a": (404, {}, ""), "/b": (410, {}, "")}
    assert shop.night() == ({"changed": 1, "unchanged": 3, "removed": 3}, "cde")


def test_robots_txt_that_is_down_removes_nothing(shop, tmp_path):
    shop.pages["/robots.txt"] = (503, {}, "")
    before = (tmp_path / "o.nt").read_bytes()
    with pytest.raises(html2rdf.RunError, match="suspect"):
        shop.night()
    assert (tmp_path / "o.nt").read_bytes() == before


def test_the_default_cap_is_suspect_and_a_given_one_is_not(shop, monkeypatch, tmp_path):
    monkeypatch.setattr("html2rdf.options.DEFAULT_MAX_PAGES", 5)
    with pytest.raises(html2rdf.RunError, match=r"suspect.*--max-pages"):
        shop.night()
    [problem] = SHOP.run(shop.url, tmp_path / "new.nt", rate=0).problems
    assert "--max-pages" in problem.message
    assert shop.night(max_pages=5) == ({"unchanged": 5, "kept": 2}, ITEMS)


@pytest.mark.parametrize("target", ["/closed", "http://127.0.0.1:{port}/wait", "/"])
def test_a_page_is_kept_though_the_crawl_does_not_go_where_it_is_sent(shop, serve, target):
    shop.pages |= {"/robots.txt": "User-agent: *\nDisallow: /closed", "/f": listing("g")}
    shop.pages["/g"] = "<h1>g</h1>"
    shop.night(force=True)
    shop.pages["/f"] = moved(target.format(port=serve({}).server_port))
    assert shop.night() == ({"kept": 1, "unchanged": 7}, "abcdeg")


@pytest.mark.parametrize(("home", "diverted"), [("/new", "/new"), ("/c/", "/c")])
def test_a_page_that_has_moved_is_kept_if_it_is_then_diverted(shop, home, diverted):
    shop.pages |= {"/c": moved(home, 301), home: "<h1>c</h1>", "/wait": "<h1>Wait</h1>"}
    assert shop.night() == ({"changed": 1, "unchanged": 6}, ITEMS)
    shop.pages[diverted] = moved("/wait")
    assert shop.night() == ({"kept": 1, "unchanged": 6}, ITEMS)


@pytest.mark.parametrize(("order", "names"), [("abcdef", "aecdf"), ("eabcdf", "Eacdf")])
def test_a_page_with_two_urls_is_written_once_when_one_fails(shop, order, names):
    shop.pages["/b"] = moved("/e", 301)
    shop.night(force=True)
    shop.pages |= {"/": listing(order), "/b": (503, {}, ""), "/e": "<h1>E</h1>"}
    assert shop.night()[1] == names


def test_a_sitemap_that_stays_down_keeps_only_its_own_pages(serve, tmp_path):
    site = serve({f"/{n}": f"<h1>{n}</h1>" for n in ITEMS})

    def night(first, second):
        for path, names in (("/1.txt", first), ("/2.txt", second)):
            site.pages[path] = "".join(f"{site.url}/{n}\n" for n in names) or (503, {}, "")
        options = {"sitemap": [f"{site.url}/1.txt", f"{site.url}/2.txt"], "rate": 0, "retries": 0}
        SHOP.run([], tmp_path / "o.nt", state=tmp_path / "state", **options)
        return "".join((tmp_path / "o.nt").read_text().split('"')[1::2])

    assert night("abcde", "f") == night("abcde", "") == ITEMS
    assert night("abcd", "") == "abcdf"


def test_the_links_of_a_page_that_refreshes_to_an_empty_one_are_followed(shop):
    shop.pages |= {"/": "<meta http-equiv=refresh content=0;/wait>", "/wait": "<p>Back soon"}
    assert shop.night() == ({"kept": 1, "unchanged": 6}, ITEMS)


def test_another_language_needs_the_pages_whole_but_another_login_does_not(shop):
    assert shop.night(header="Cookie: id=7") == ({"unchanged": 7}, ITEMS)
    assert shop.night(header="Accept-Language: cy") == ({"changed": 7}, ITEMS)


@pytest.mark.parametrize("answer", [(404, {}, ""), "<h1>List</h1>"], ids=["gone", "empty"])
def test_the_pages_behind_a_lost_listing_are_kept(shop, answer):
    shop.pages |= {"/": listing([*ITEMS, "list"]), "/g": "<h1>g</h1>", "/h": "<h1>h</h1>"}
    shop.pages["/list"] = "<h1>List</h1><a href=/g></a><a href=/h></a>"
    shop.night()
    shop.pages["/list"] = answer
    assert shop.night()[1].endswith("gh")
    assert not shop.night(force=True)[1].endswith("gh")


def test_force_keeps_a_page_that_could_not_be_read(shop):
    shop.pages["/c"] = (503, {}, "")
    assert shop.night(force=True)[1] == ITEMS
    assert shop.night(force=True, drop_failed=True)[1] == "abdef"


PAGED = html2rdf.load({"follow": ["a.item", "a.next"], "properties": {"schema:name": "h1"}})


def page_of(names, then=None):
    items = "".join(f"<a class=item href=/{name}></a>" for name in names)
    return f"<p>Stock</p>{items}" + (f"<a class=next href={then}></a>" if then else "")


@pytest.fixture
def paged(shop):
    shop.pages |= {"/": page_of("abc", "/2"), "/2": page_of("de", "/3"), "/3": page_of("f")}
    assert shop.night(PAGED, force=True)[1] == ITEMS
    return shop


@pytest.mark.parametrize(
    "answer",
    [(404, {}, ""), page_of(""), page_of("de"), moved("/")],
    ids=["gone", "empty", "a repeat", "a redirect"],
)
def test_the_last_page_of_a_list_may_disappear(paged, answer):
    paged.pages |= {"/2": page_of("de"), "/3": answer, "/f": (404, {}, "")}
    assert paged.night(PAGED) == ({"changed": 1, "removed": 2, "unchanged": 6}, "abcde")
    assert paged.night(PAGED) == ({"unchanged": 7}, "abcde")


@pytest.mark.parametrize("broken", [{"/2": "de"}, {"/": "abc", "/2": "de"}, {"/3": ""}], ids=str)
def test_a_list_that_loses_its_pager_or_its_items_loses_no_page(paged, broken):
    paged.pages |= {path: page_of(names) for path, names in broken.items()}
    for _ in range(2):
        changes, names = paged.night(PAGED)
        assert (changes["kept"], names) == (len(broken), ITEMS)


def test_a_list_may_empty_if_other_pages_link_to_its_items(paged):
    paged.pages["/"] = page_of("abc", "/2") + "<a class=next href=/offers></a>"
    paged.pages["/offers"] = page_of("af")
    paged.night(PAGED)
    paged.pages["/offers"] = page_of("")
    assert paged.night(PAGED) == ({"changed": 1, "unchanged": 9}, ITEMS)


def test_a_list_may_shrink_to_one_page(paged):
    paged.pages |= {"/": page_of(ITEMS), "/2": (404, {}, ""), "/3": (404, {}, "")}
    assert paged.night(PAGED) == ({"changed": 1, "removed": 2, "unchanged": 6}, ITEMS)


@pytest.mark.parametrize(
    ("home", "links", "names"),
    [
        ("abcdef", "ab", "abcdefgh"),
        ("abcdef", "ai", "abcdefi"),
        ("abcdefgh", "ab", "abcdef"),
    ],
    ids=["no results but popular items", "news that has moved on", "related items are withdrawn"],
)
def test_a_listing_that_has_only_links_of_other_pages_is_empty(shop, home, links, names):
    shop.pages |= {"/": listing([*home, "list"]), "/list": listing("gh")}
    shop.pages |= {f"/{name}": f"<h1>{name}</h1>" for name in "ghi"}
    shop.night()
    shop.pages |= {"/": listing([*ITEMS, "list"]), "/list": listing(links)}
    assert shop.night()[1] == names
    assert "g" not in shop.night()[1]
