"""`paging`: where a list ends, and what a state keeps of it."""

import json

import pytest
from sources.web.test_with_a_state import validated
from sources.web.titles import moved, run

import html2rdf
from html2rdf.errors import PipelineError, UsageError

ITEMS = {"paging": "page", "properties": {"schema:name": "li"}}


def listing(names):
    return "<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"


def lists(*pages, first=1):
    return {f"/l?page={number}": listing(names) for number, names in enumerate(pages, first)}


def names(result):
    return "".join(result.titles)


@pytest.mark.parametrize(
    "after_the_last",
    [
        listing(""),
        listing("e") + "<!-- 12:01 -->",
        listing("ab"),
        "",
        (404, {}, ""),
        (204, {}, ""),
        moved("/l?page=3"),
        moved("/", 301),
    ],
)
def test_a_list_ends_at_a_page_with_nothing_new(serve, after_the_last):
    site = serve(lists("ab", "cd", "e") | {"/l?page=4": after_the_last, "/": listing("z")})
    result = run(f"{site.url}/l?page=1", ITEMS, rate=0)
    assert (names(result), result.problems, result.warnings) == ("abcde", [], [])
    assert "/l?page=5" not in site.hits


def test_a_page_that_only_repeats_its_number_is_past_the_end(serve):
    site = serve(
        {f"/l?page={n}": f"<h1>Page {n}</h1><a href='?page={n + 1}'></a>" for n in range(9)}
    )
    site.pages["/l?page=1"] += listing("ab")
    site.pages["/l?page=2"] += listing("2")
    rules = {"paging": "page", "properties": {"schema:name": "li", "schema:text": "h1"}}
    result = run(f"{site.url}/l?page=1", rules, rate=0)
    assert result.titles == ["a", "b", "Page 1", "2", "Page 2"]


@pytest.mark.parametrize("first", [0, 1])
def test_a_url_without_the_parameter_may_be_page_0_or_1(serve, first):
    site = serve(lists("a", "b", "c", first=first) | {"/l": listing("a")})
    result = run(f"{site.url}/l", ITEMS, rate=0)
    assert (names(result), result.problems) == ("abc", [])


def test_an_api_is_paged_by_offset_and_leads_to_pages(serve):
    def api(*links):
        return 200, {"Content-Type": "application/json"}, json.dumps({"hits": links})

    pages = {"/?p%5Bat%5D=0&q=x": api("/a", "/b"), "/?p%5Bat%5D=2&q=x": api("/c")}
    site = serve(pages | {"/?p%5Bat%5D=4&q=x": api()} | {f"/{n}": listing(n) for n in "abc"})
    rules = ITEMS | {"paging": {"p[at]": 2}, "accept": ["html", "json"], "follow": {"json": "hits"}}
    result = run(f"{site.url}/?p[at]=0&q=x", rules, rate=0, workers=2)
    assert (names(result), result.problems) == ("abc", [])


@pytest.mark.parametrize(
    ("last", "is_error"),
    [
        ({"error": "rate limit exceeded"}, True),
        ({"page": 3, "data": {"items": []}, "error": {"code": 7}}, True),
        ({"data": None, "errors": [{"message": "timeout"}]}, True),
        ({"page": 3, "message": "try again later"}, True),
        ({"error": "Backend offline"}, True),
        ({"error": "no database connection"}, True),
        ("<h1>Sign in</h1>", True),
        ({"page": 3, "data": {"items": []}, "message": "that is all"}, False),
        ({"page": 3, "data": {"items": None}, "error": None}, False),
        ({"page": 3, "done": True}, False),
        ({"message": "API key not found"}, True),
        ({"code": 429}, True),
        ({"error": "No more results"}, True),  # Nothing shows that this list is complete.
        ({}, False),
        ([], False),
    ],
)
def test_an_answer_of_another_shape_is_not_the_end_of_an_api(serve, last, is_error):
    answers = [{"page": n, "data": {"items": [name]}} for n, name in enumerate("ab", 1)]
    headers = {"Content-Type": "application/json"}
    site = serve(
        {
            f"/l?page={n}": each if isinstance(each, str) else (200, headers, json.dumps(each))
            for n, each in enumerate([*answers, last], 1)
        }
    )
    rules = ITEMS | {"accept": ["html", "json"]}
    rules["properties"] = {"schema:name": {"first_of": [{"select": "li"}, {"json": "data.items"}]}}
    result = run(f"{site.url}/l?page=1", rules, rate=0)
    assert (names(result), len(result.problems)) == ("ab", int(is_error))


def api_run(serve, answers):
    headers = {"Content-Type": "application/json"}
    pages = {f"/l?page={n}": (200, headers, json.dumps(a)) for n, a in enumerate(answers, 1)}
    rules = ITEMS | {"accept": ["json"], "properties": {"schema:name": {"json": "items"}}}
    return run(f"{serve(pages).url}/l?page=1", rules, rate=0)


@pytest.mark.parametrize(
    ("first", "second", "is_complete"),
    [
        ({}, {"items": ["e"]}, True),
        ({"total": 6}, {"total": 6}, True),
        ({"next": "/l?page=2"}, {"next": None}, True),
        ({"has_more": True}, {"has_more": False}, True),
        ({"has_more": True}, {"has_more": True}, False),
        ({"total": 9, "per_page": 2}, {"total": 9, "per_page": 2}, False),
    ],
)
def test_a_message_in_any_words_ends_a_list_that_is_complete(serve, first, second, is_complete):
    pages = [{"items": ["a", "b"]} | first, {"items": ["c", "d"]} | first]
    pages.append({"items": ["e", "f"]} | second)
    result = api_run(serve, [*pages, {"error": "Keine weiteren Treffer"}])
    assert names(result).startswith("abcde") and len(result.problems) == int(not is_complete)


@pytest.mark.parametrize(
    ("usual", "last", "is_error"),
    [
        ({"code": 0, "msg": "ok"}, {"code": 7, "msg": "busy"}, True),
        ({"success": True}, {"success": False, "message": "Backend down"}, True),
        ({"has_more": True}, {"has_more": False}, False),
        ({"status": "OK"}, {"status": "EMPTY"}, False),
        ({"at": "12:00:01", "count": 1}, {"at": "12:00:02", "count": 0}, False),
    ],
)
def test_an_empty_array_with_another_status_is_not_the_end(serve, usual, last, is_error):
    result = api_run(
        serve, [usual | {"items": ["a"]}, usual | {"items": ["b"]}, last | {"items": []}]
    )
    assert (names(result), len(result.problems)) == ("ab", int(is_error))


def test_a_page_whose_items_are_filtered_out_is_not_the_end(serve):
    site = serve(lists("a", "x", "b"))
    item = {"each": "li", "unless": {"match": "x"}, "properties": {"schema:name": {}}}
    result = run(f"{site.url}/l?page=1", {"paging": "page", "resources": item}, rate=0)
    assert names(result) == "ab"


@pytest.mark.parametrize("failure", [(503, {}, ""), moved("/login?back=/l?page=2")])
def test_a_failure_is_not_taken_for_the_end(serve, failure):
    site = serve(
        lists("a", "b", "c") | {"/l?page=2": failure, "/login?back=/l?page=2": listing("z")}
    )
    result = run(f"{site.url}/l?page=1", ITEMS, rate=0, retries=0)
    assert names(result) == "a"
    assert "the list was read no further" in result.problems[0]


def test_further_pages_obey_the_page_limit_and_robots(serve):
    site = serve(lists(*"abcd") | {"/robots.txt": "User-agent: *\nDisallow: /l?page=4"})
    result = run(f"{site.url}/l?page=1", ITEMS, rate=0, max_pages=2)
    assert (names(result), "--max-pages" in result.warnings[0]) == ("ab", True)
    result = run(f"{site.url}/l?page=1", ITEMS, rate=0)
    assert (names(result), "robots.txt" in result.warnings[0]) == ("abc", True)


def test_a_parameter_that_the_site_ignores_gets_a_warning(serve):
    result = run(f"{serve(lists('a', 'a')).url}/l?page=1", ITEMS, rate=0)
    assert "gave no further page" in result.warnings[0]


def test_a_cursor_cannot_be_counted(serve):
    with pytest.raises(UsageError, match="for a cursor"):
        run(f"{serve({}).url}/l?page=x7", ITEMS)


@pytest.mark.parametrize("paging", [["page"], {"a": 1, "b": 1}, {"offset": 0}, "?page=", None])
def test_a_wrong_key_is_a_fault(paging):
    with pytest.raises(PipelineError, match="`paging`"):
        html2rdf.load(ITEMS | {"paging": paging})


@pytest.fixture
def register(serve, tmp_path):
    site = serve({path: validated(markup) for path, markup in lists(*"abcdee").items()})

    def night():
        """The counts that are not 0, and the names in the output."""
        options = {"state": tmp_path / "state", "rate": 0, "retries": 0}
        report = html2rdf.load(ITEMS).run(f"{site.url}/l?page=1", tmp_path / "o.nt", **options)
        found = "".join(sorted((tmp_path / "o.nt").read_text().split('"')[1::2]))
        return {fate: count for fate, count in report.changes.items() if count}, found

    site.night = night
    assert night() == ({"added": 5}, "abcde")
    return site


def test_unchanged_pages_are_not_downloaded_and_still_end_the_list(register):
    for _ in range(2):
        register.requests.clear()
        assert register.night() == ({"unchanged": 5}, "abcde")
        assert sum("If-None-Match" in headers for _, headers in register.requests) == 5


def test_a_list_grows_and_shrinks(register):
    register.pages |= lists("f", "g", first=6)
    assert register.night() == ({"unchanged": 5, "added": 2}, "abcdefg")
    register.pages |= lists("f", first=7)
    assert register.night() == ({"unchanged": 6, "removed": 1}, "abcdef")


@pytest.mark.parametrize("number", [1, 3])
@pytest.mark.parametrize("accident", [(503, {}, ""), listing(""), moved("/login")])
def test_an_accident_keeps_the_later_pages(register, number, accident):
    register.pages |= {f"/l?page={number}": accident, "/login": "<h1>Sign in</h1>"}
    assert register.night() == ({"unchanged": 4, "kept": 1}, "abcde")
