import hashlib
import json

import pytest
from sources.web.titles import RULES, crawl, moved, page, run

import html2rdf
from html2rdf.options import Options
from html2rdf.page import NotModified
from html2rdf.sources import Needs, open_inputs

FOR_EVER = float("inf")
MONDAY = "Mon, 01 Jan 2024 08:00:00 GMT"


def tagged(title, validator="ETag", value=None, **headers):
    condition = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}[validator]
    headers[validator] = value = value or f'"{title}"'
    return lambda request: (
        (304, headers) if request.headers[condition] == value else (200, headers, page(title))
    )


@pytest.mark.parametrize("validator", [("ETag", '"1"'), ("Last-Modified", MONDAY)])
def test_the_server_is_asked_whether_a_page_has_changed(serve, tmp_path, validator):
    site = serve({"/a": tagged("Old"), "/b": tagged("Same", *validator), "/c": page("Plain")})
    urls = [site.url + path for path in site.pages]
    run(urls, cache=tmp_path)
    site.pages |= {"/a": tagged("New"), "/b": tagged("Unsent", *validator), "/c": page("Edited")}
    assert run(urls, cache=tmp_path).titles == ["New", "Same", "Edited"]


def test_max_age_trusts_an_entry_and_pages_from_the_cache_are_counted(serve, tmp_path):
    site = serve({"/a": tagged("A"), "/b": page("B")})

    def from_cache(**options):
        urls = [site.url + path for path in site.pages]
        supply = open_inputs(urls, Options(cache=tmp_path, **options), Needs())
        assert len([source for wave in supply.levels() for source in wave]) == 2
        supply.close()
        return supply.from_cache

    assert [from_cache(), from_cache(), from_cache(max_age=60)] == [0, 1, 2]
    assert site.hits == {"/a": 2, "/b": 2}


def test_an_interrupted_crawl_fetches_only_what_is_missing(serve, tmp_path):
    site = serve({"/": page("Start", "old", "b"), "/old": moved("/a", 301), "/a": page("A")})
    site.pages["/b"] = moved("/down", 301)
    assert crawl(site.url, cache=tmp_path).titles == ["Start", "A"]
    site.pages["/b"] = page("B")
    site.requests.clear()
    whole = crawl(site.url, cache=tmp_path, max_age=FOR_EVER)
    assert (whole.titles, site.hits) == (["Start", "A", "B"], {"/b": 1})
    for path in tmp_path.glob("v1/*/*"):
        path.write_bytes(path.read_bytes()[:-3])
    assert crawl(site.url, cache=tmp_path, max_age=FOR_EVER) == whole


@pytest.mark.parametrize(
    "answer",
    [moved("/wait"), (200, {"Cache-Control": "private, No-Store"}, page("Wait")), (410, {})],
)
def test_temporary_responses_and_redirects_to_errors_are_not_cached(serve, tmp_path, answer):
    site = serve({"/wait": page("Wait")} | ({} if answer[0] == 302 else {"/": page("Old")}))
    run(site.url, cache=tmp_path)
    site.pages["/"] = answer
    run(site.url, cache=tmp_path)
    site.pages["/"] = page("New")
    assert run(site.url, cache=tmp_path, max_age=FOR_EVER).titles == ["New"]


def test_the_cache_keeps_users_apart(serve, tmp_path):
    site = serve({"/": lambda request: page(request.headers["X-User"])})
    for user in ("ann", "bo", "ann"):
        assert run(site.url, cache=tmp_path, max_age=60, header={"X-User": user}).titles == [user]
    assert site.hits == {"/": 2}


def test_a_cache_of_the_first_release_opens(serve, tmp_path):
    site = serve({"/a": page("Live A"), "/b": page("Live B")})
    for path, status, headers, body in [
        ("/a", 200, {"content-type": "text/html"}, b"<h1>Kept</h1>"),
        ("/old", 301, {"location": f"{site.url}/a"}, b""),
        ("/b", 302, {"location": f"{site.url}/a"}, b""),
    ]:
        key = json.dumps([site.url + path, "page", None, [[], False]])
        name = hashlib.sha256(key.encode()).hexdigest()
        entry = {"url": site.url + path, "time": 1_700_000_000, "status": status}
        entry |= {"headers": headers, "private": True, "sha256": hashlib.sha256(body).hexdigest()}
        (folder := tmp_path / "v1" / name[:2]).mkdir(parents=True, exist_ok=True)
        (folder / name[2:]).write_bytes(json.dumps(entry).encode() + b"\n" + body)
    urls = [f"{site.url}/old", f"{site.url}/b"]
    assert run(urls, cache=tmp_path, max_age=FOR_EVER).titles == ["Kept", "Live B"]
    assert run(f"{site.url}/a", cache=tmp_path, max_age=3600).titles == ["Live A"]


def test_a_stamp_spares_an_unchanged_page_and_a_missing_page_is_gone(serve):
    site = serve({"/old": moved("/a", 301), "/a": tagged("A"), "/b": tagged("B"), "/c": page("C")})
    site.pages |= {"/d": page("D"), "/e": page("E")}
    urls = [site.url + path for path in ("/old", "/b", "/c", "/d", "/e")]

    def sources(stamps):
        supply = open_inputs(urls, Options(retries=0), Needs(stamp_of=stamps.get))
        found = [source for wave in supply.levels() for source in wave]
        supply.close()
        assert [source.key for source in found] == urls
        return found

    stamps = {source.key: source.stamp for source in sources({})}
    site.pages |= {"/b": tagged("New"), "/c": (410, {}), "/d": (503, {}), "/e": moved("/none")}
    a, b, *failed = sources(stamps)
    assert isinstance(a, NotModified) and a.iri == f"{site.url}/a"
    assert isinstance(b, html2rdf.Page) and b.stamp != stamps[b.key]
    assert [source.is_gone for source in failed] == [True, False, False]


@pytest.mark.parametrize("folder", ["cache", "state"])
def test_a_date_alone_is_trusted_for_a_few_runs(serve, tmp_path, folder):
    site = serve({"/a": tagged("Wrong", "Last-Modified", MONDAY), "/b": tagged("Tagged")})
    urls, pipeline = [site.url + path for path in site.pages], html2rdf.load(RULES)

    def night():
        pipeline.run(urls, tmp_path / "o.nt", **{folder: tmp_path / folder})
        return (tmp_path / "o.nt").read_text().split('"')[1]

    night()
    site.pages["/a"] = tagged("Restored", "Last-Modified", MONDAY)
    site.requests.clear()
    titles = [night() for _ in range(7)]
    assert titles[:3] == ["Wrong"] * 3 and titles[-1] == "Restored"
    unconditional = [
        path
        for path, ask in site.requests
        if not (ask["If-None-Match"] or ask["If-Modified-Since"])
    ]
    assert unconditional == ["/a"]
