import tracemalloc
import zipfile

import pytest
from sources.web.titles import FOLLOWING, crawl, moved, page, run

from html2rdf import Page
from html2rdf.options import Options
from html2rdf.sources import Needs, open_inputs
from html2rdf.sources.web import addresses


def test_each_url_is_visited_once_breadth_first(serve):
    links = ["a#x", "a#y", "./%61", "old", "older", "b", "home", "mailto:a@example.org"]
    site = serve(
        {
            "/": page("Start", *links),
            "/a": page("A", "/", "deep", "new"),
            "/old": moved("/new", 301),
            "/older": moved("/new", 301),
            "/new": page("New"),
            "/b": page("B", "a"),
            "/home": moved("/", 308),
            "/deep": page("Deep"),
        }
    )
    assert crawl(site.url)[1:] == ([], [])
    assert set(site.hits.values()) == {1}
    for concurrency in (1, 16):
        assert crawl(site.url, concurrency=concurrency).titles == ["Start", "A", "New", "B", "Deep"]


def test_a_crawl_stays_on_its_origin(serve):
    other = serve({"/": page("Other"), "/2": page("Two")})
    site = serve({"/": page("Start", other.url, "out"), "/out": moved(f"{other.url}/2")})
    result = crawl(site.url)
    assert (result.titles, other.requests) == (["Start"], [])
    assert result.warnings == [
        "did not follow a link to another origin (add it with --allow-origin): "
        f"{other.url}/, and 1 more"
    ]
    for allowed in (other.url, "*"):
        result = crawl(site.url, allow_origin=allowed, header={"X-Key": "k"})
        assert result.titles == ["Start", "Other", "Two"]
    assert {headers["X-Key"] for _, headers in other.requests} == {None}


def test_the_origin_that_a_start_redirects_to_is_crawled(serve):
    site = serve({"/": page("Start", "a"), "/a": page("A")})
    assert crawl(serve({"/": moved(site.url)}).url).titles == ["Start", "A"]


def test_links_keep_the_credentials_of_their_origin(serve):
    site = serve({"/": page("Start", "a"), "/a": page("A")})
    assert crawl(site.url.replace("//", "//a:b@")).pages[1] == (f"{site.url}/a", "A")
    assert [headers["Authorization"] for _, headers in site.requests] == ["Basic YTpi"] * 3


def test_the_page_count_stops_a_crawl_and_says_so(serve):
    site = serve({f"/{n}": page(n, n + 1, n + 2) for n in range(4)} | {"/4": "", "/5": ""})
    result = crawl(f"{site.url}/0", max_pages=2)
    assert result.titles == ["0", "1"]
    assert "past the limit of 2 pages (raise --max-pages)" in result.warnings[0]
    assert crawl(f"{site.url}/0", max_pages=6).warnings == []


def test_a_dead_link_is_a_problem_and_a_download_is_not(serve):
    site = serve({"/": page("Start", "gone", "x"), "/x": (200, {"Content-Type": "image/png"})})
    result = crawl(site.url)
    assert result.problems == [f"{site.url}/gone: gave HTTP 404 Not Found"]
    assert "other than HTML" in result.warnings[0]


def test_robots_txt_governs_links_and_their_redirects(serve):
    rules = (
        "\ufeffUser-agent: html2rdf\nDisallow: /no\nAllow: /no/but$\n\nUser-agent: *\nDisallow: /"
    )
    site = serve({"/robots.txt": moved("/rules"), "/rules": rules, "/via": moved("/no/2")})
    site.pages |= {"/no": page("Listed", "/no/1", "/no/but", "/via"), "/no/but": page("But")}
    site.pages |= {"/no/1": page("1"), "/no/2": page("2")}
    result = crawl(f"{site.url}/no")
    assert result.titles == ["Listed", "But"]
    assert "robots.txt disallows" in result.warnings[0]
    assert site.hits["/no/1"] == site.hits["/no/2"] == 0
    assert crawl(f"{site.url}/no", ignore_robots=True).titles == ["Listed", "1", "But", "2"]


@pytest.mark.parametrize(("status", "is_open"), [(404, True), (403, True), (503, False)])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(serve, status, is_open):
    site = serve({"/robots.txt": (status, {}), "/": page("Start", "a"), "/a": page("A")})
    result = crawl(site.url)
    assert ("A" in result.titles, not result.problems) == (is_open, is_open)


@pytest.mark.parametrize(
    ("delay", "rate", "gaps"),
    [(0, None, [0, 0.25]), (0, 10, [0.1, 0.1]), (0, 0, [0, 0]), (3, 0, [0, 3])],
)
def test_the_rate_of_listed_urls_and_of_links(serve, waits, delay, rate, gaps):
    site = serve({"/": page("Start", "a"), "/a": page("A")})
    site.pages["/robots.txt"] = f"User-agent: *\nCrawl-delay: {delay}"
    run(site.url, FOLLOWING, rate=rate)
    assert waits["gaps"][::2] == gaps


def test_a_crawl_can_start_from_a_local_page(serve, tmp_path):
    site = serve({"/a": page("A")})
    (tmp_path / "a").write_text(page("Local"))
    markup = page("Start", "a", (tmp_path / "a").as_uri())
    (start := tmp_path / "start.html").write_text(markup)
    assert crawl(start, base=site.url).titles == ["Start", "A"]
    assert crawl(Page(markup, f"{site.url}/")).titles == ["Start", "A"]
    result = crawl(start, allow_origin="*")
    assert result.titles == ["Start"]
    assert "a link to a local file" in result.warnings[-1]
    start.write_text(page("Start", f"{site.url}/a"))
    assert crawl(start).titles == ["Start"]
    assert crawl(start, allow_origin=site.url).titles == ["Start", "A"]
    assert "private address" in crawl(start, allow_origin="*").problems[0]


def test_a_crawl_from_a_zip_fetches_only_what_the_zip_lacks(serve, tmp_path):
    site = serve({"/": page("Home"), "/b.html": page("Live B"), "/new": page("New")})
    with zipfile.ZipFile(archive := tmp_path / "site.zip", "w") as members:
        members.writestr("a.html", page("A", "b.html", "new", "/"))
        members.writestr("b.html", page("B"))
    result = crawl(archive, base=f"{site.url}/")
    assert (result.titles, result.problems) == (["A", "B", "New", "Home"], [])


def test_a_crawl_from_a_warc_goes_only_to_named_origins(serve, tmp_path):
    site = serve({"/b": page("Live B"), "/new": page("New")})
    with (archive := tmp_path / "site.warc").open("w", newline="") as records:
        for path, markup in [("a", page("A", "b", "new")), ("b", page("B"))]:
            block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{markup}"
            records.write(
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {site.url}/{path}\r\n"
                f"Content-Length: {len(block)}\r\n\r\n{block}\r\n\r\n"
            )
    assert crawl(archive).titles == ["A", "B"]
    assert "private address" in crawl(archive, allow_origin="*").problems[0]
    assert not site.hits
    result = crawl(archive, allow_origin=site.url)
    assert (result.titles, result.problems) == (["A", "B", "New"], [])


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"], ids=["resolved", "connected"])
def test_a_public_page_never_leads_to_a_private_address(serve, public_site, name):
    private = serve({"/": page("Private"), "/listed": page("Listed")})
    target = f"http://{name}:{private.server_port}"
    site = public_site({"/": page("Start", target, "a"), "/a": page("A"), "/out": moved(target)})
    inputs = [f"{target}/listed", site.url, f"{site.url}/out"]
    result = crawl(inputs, allow_origin="*", concurrency=1)
    assert result.titles == ["Listed", "Start", "A"]
    assert ["private address" in problem for problem in result.problems] == [True, True]
    assert private.hits == {"/listed": 1}


def test_the_guard_holds_behind_a_proxy(serve, monkeypatch):
    async def look_up(hosts, host):
        return [host == "inner.test"]

    proxy = serve({"http://outer.test/": page("Start", "a", "//inner.test/")})
    proxy.pages["http://outer.test/a"] = page("A")
    monkeypatch.setattr(addresses.HostChecker, "_look_up", look_up)
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    result = crawl("http://outer.test/", allow_origin="*")
    assert result.titles == ["Start", "A"]
    assert "private address" in result.problems[0]


@pytest.mark.parametrize(
    ("rules", "titles"),
    [
        ("User-agent: html\nDisallow: /", ["Folder", "Index"]),
        ("User-agent: html\nAllow: /\n\nUser-agent: *\nDisallow: /", []),
        ("User-agent: html2rdf-news\nDisallow: /", ["Folder", "Index"]),
        ("user-agent: HTML2RDF/1.0\rdisallow: /d/i", ["Folder"]),
        ("User-agent: *\nDisallow: /d/\nAllow: /d/index.html # only this", ["Index"]),
    ],
)
def test_robots_txt_is_read_to_the_letter(serve, rules, titles):
    site = serve({"/robots.txt": rules, "/": page("Start", "d/", "d/index.html")})
    site.pages |= {"/d/": page("Folder"), "/d/index.html": page("Index")}
    assert crawl(site.url).titles[1:] == titles


def test_cookies_are_kept_for_each_origin(serve):
    def shown(request):
        return page(request.headers["Cookie"])

    other = serve({"/": shown})
    start = page("Start", "a", other.url)
    site = serve({"/": (200, {"Set-Cookie": "s=1"}, start), "/a": shown})
    assert crawl(site.url, allow_origin=other.url).titles == ["Start", "s=1", "None"]
    assert crawl(site.url, header="Cookie: me=2").titles == ["Start", "me=2; s=1"]


def test_a_session_id_is_sent_but_is_no_part_of_a_name(serve):
    class Pages(dict):
        def get(self, path, default):
            links = [f"/{name};jsessionid={len(site.requests)}?v=1" for name in "ab"]
            return page(path[1], *links) if ";" in path else page("Start", *links)

    site = serve(Pages())
    assert crawl(site.url, ignore_robots=True).pages[1:] == [
        (f"{site.url}/a?v=1", "a"),
        (f"{site.url}/b?v=1", "b"),
    ]


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<meta http-equiv=refresh content='0;url=new'>", "New"),
        ("<META CONTENT=\"0.5, URL = 'new'\" HTTP-EQUIV='Refresh'>", "New"),
        ("<base href=/x/y/><meta http-equiv=refresh content='0; ../../new'>", "New"),
        ("<meta http-equiv=refresh content='600;url=new'>", "Old"),
        ("<meta http-equiv=refresh content=0>", "Old"),
        ("<meta http-equiv=refresh content='0;url=file:///new'>", "Old"),
        ("<noscript><meta http-equiv=refresh content='0;url=new'></noscript>", "Old"),
        ("<!-- <meta http-equiv=refresh content='0;url=new'> -->", "Old"),
    ],
)
def test_an_immediate_refresh_is_a_redirect(serve, tmp_path, head, title):
    site = serve({"/": page("Start", "old"), "/old": head + page("Old"), "/new": page("New")})
    for _ in range(2):
        result = crawl(site.url, cache=tmp_path, max_age=60)
        assert result.pages[1:] == [(f"{site.url}/{title.lower()}", title)]


def test_links_past_the_cap_do_not_stay_in_memory(serve):
    site = serve({"/0": page(0)})
    supply = open_inputs(f"{site.url}/0", Options(max_pages=1), Needs(follows_links=True))
    waves = supply.levels()
    list(next(waves))
    tracemalloc.start()
    for first in range(0, 200_000, 500):
        supply.found(f"{site.url}/0", [f"{site.url}/{n:090}" for n in range(first, first + 500)])
    assert not list(waves)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    supply.close()
    assert peak < 16_000_000 and "at least 10,000 links" in supply.warnings[0]


@pytest.mark.parametrize("answer", [moved("/", 301), (200, {"Content-Type": "image/png"}, "x")])
def test_the_page_cap_bounds_the_links_that_give_no_page(serve, answer):
    site = serve({"/": page("Start", *range(200))} | {f"/{n}": answer for n in range(200)})
    result = crawl(site.url, max_pages=5, ignore_robots=True)
    assert len(site.requests) == 1 + 15
    assert any("did not follow 185 links" in warning for warning in result.warnings)
