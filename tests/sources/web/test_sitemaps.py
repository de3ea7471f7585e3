import gzip
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sources.web.titles import YAML, crawl, moved, page, run

from html2rdf.options import Options
from html2rdf.sources import Needs, open_inputs
from html2rdf.sources.web import sitemaps
from html2rdf.sources.web.sitemaps import parse_sitemap

XML = {"Content-Type": "application/xml"}
A = "https://a.example/?x=1&y=é"


def sitemap(*urls, root="urlset", item="url"):
    items = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'


def index(*urls):
    return sitemap(*urls, root="sitemapindex", item="sitemap")


def mapped(url, **options):
    return run([], sitemap=url, rate=0, retries=0, **options)


@pytest.mark.parametrize(
    "content",
    [
        sitemap(A.replace("&", "&amp;")),
        sitemap(A),
        sitemap(f"\n <![CDATA[{A}]]> "),
        "\ufeff\n<?xml version='1.0'?>" + sitemap(A),
        sitemap(A).encode("utf-16"),
        f"<?xml version='1.0' encoding='ISO-8859-1'?>{sitemap(A)}".encode("latin-1"),
        f"<s:urlset><s:url><i:image><i:loc>x</i:loc></i:image><s:loc>{A}</s:loc></s:url></s:urlset>",
        f"<rss><channel><link>/</link><item><link>{A}</link></item></channel></rss>",
        f'<feed><entry><link rel="edit" href="/e"/><link href="{A}"/></entry></feed>',
        f"\r\n{A}\r\n\r\n",
    ],
    ids=range(10),
)
def test_a_sitemap_as_sites_write_it(content):
    content = content.encode() if isinstance(content, str) else content
    assert parse_sitemap(content, False) == ([A], [], None)


@given(st.integers(0, 160), st.binary(max_size=5))
def test_a_damaged_sitemap_is_never_a_crash_and_a_cut_one_never_whole(at, garbage):
    content = f"<?xml version='1.0' encoding='utf-8'?>{sitemap(A)}".encode()
    parse_sitemap(content[:at] + garbage + content[at + len(garbage) :], False)
    assert bool(parse_sitemap(content[:at], False).error) == (at < len(content))


def test_from_robots_txt_through_an_index(serve, cli, tmp_path):
    site = serve({f"/{name}": page(name) for name in ("a", "b", "no")})
    site.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow: /no\nSitemap: {site.url}/index.xml",
        "/index.xml": (200, XML, index("/1.xml.gz", "/2.xml", "/index.xml")),
        "/1.xml.gz": (200, {"Content-Type": None}, gzip.compress(sitemap("/a", "/no").encode())),
        "/2.xml": (200, XML, sitemap(f"{site.url}/b", "/a")),
    }
    (tmp_path / "p.yaml").write_text(YAML)
    for start in (site.url, f"{site.url}/robots.txt", f"{site.url}/index.xml"):
        done = cli("run", "p.yaml", "--sitemap", start, "--rate", 0, "--format", "nt")
        assert (done.returncode, done.stdout.split('"')[1::2]) == (0, ["a", "b"])
        assert "robots.txt disallows" in done.stderr


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((503, {}), "gave HTTP 503"),
        ("<!doctype html><html><h1>Not found</h1>", "is not a sitemap"),
        (sitemap("/a")[:-5], "is not well-formed"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + sitemap("&b;"), "declares entities"),
        (sitemap("file:///a.html"), "not a web address"),
        (gzip.compress(bytes(300_000)), "size limit"),
    ],
    ids=range(6),
)
def test_a_part_that_fails_is_a_problem(serve, answer, reason):
    site = serve({"/i": index("/1", "/2"), "/1": answer, "/2": sitemap("/a"), "/a": page("A")})
    result = mapped(f"{site.url}/i", size_limit=0.1)
    assert result.titles == ["A"]
    assert reason in result.problems[0]


def test_a_sitemap_leads_to_no_other_origin_or_private_address(serve, public_site):
    other = serve({"/": page("Other"), "/map": sitemap("/")})
    site = public_site({"/a": page("A"), "/i": index("/1", f"{other.url}/map")})
    site.pages["/1"] = sitemap("/a", other.url)
    result = mapped(f"{site.url}/i", header="X-Key: k")
    assert "--allow-origin" in result.problems[0] and "another origin" in result.warnings[0]
    assert {headers["X-Key"] for _, headers in site.requests} == {"k"}
    result = mapped(f"{site.url}/i", allow_origin="*")
    assert ["private address" in problem for problem in result.problems] == [True, True]
    assert (result.titles, other.requests) == (["A"], [])


def test_limits(serve, monkeypatch):
    site = serve({f"/{n}": page(n) for n in range(5)} | {"/map": sitemap(*range(5))})
    site.pages |= {f"/i{n}": index(f"/i{n + 1}") for n in range(9)} | {"/none": sitemap()}
    assert mapped(f"{site.url}/map", max_pages=2).titles == ["0", "1"]
    assert "levels" in mapped(f"{site.url}/i0").problems[0]
    assert "lists no pages" in mapped(f"{site.url}/none").problems[0]
    monkeypatch.setattr(sitemaps, "MOST_URLS", 3)
    result = mapped(f"{site.url}/map")
    assert len(result.titles) == 3 and "past 3 URLs" in result.problems[0]


def test_links_are_followed_from_the_pages_of_a_sitemap_that_has_moved(serve):
    site = serve({"/map": sitemap("/a"), "/a": page("A", "b"), "/b": page("B", "a")})
    old = serve({"/map": moved(f"{site.url}/map", 301)})
    assert crawl([], sitemap=f"{old.url}/map").titles == ["A", "B"]


def test_each_source_names_the_sitemap_that_listed_it(serve):
    site = serve({"/a": page("A"), "/b": page("B")})
    keys = []
    for token in ("hunter1", "hunter2"):
        parts = [f"/s?page={n}&token={token}" for n in (1, 2, 3)]
        site.pages |= {"/i": index(*parts), parts[0]: sitemap("/a", "/x"), parts[1]: sitemap("/b")}
        with closing(
            open_inputs([], Options(sitemap=(f"{site.url}/i",), rate=0), Needs())
        ) as supply:
            a, missing, b, gone = supply
        assert a.sitemap == missing.sitemap != b.sitemap and not supply.hit_page_cap
        assert gone.is_gone and gone.hides_pages and gone.sitemap == f"sitemap {site.url}/i"
        keys.append([a.sitemap, b.sitemap, gone.key])
    assert keys[0] == keys[1] and "hunter" not in str(keys)


@pytest.mark.parametrize(("limit", "is_hit"), [(1, True), (2, True), (3, False)])
def test_the_page_limit_says_whether_it_left_a_page_unread(serve, limit, is_hit):
    site = serve({"/s": sitemap("/a", "/b"), "/a": page("A"), "/b": page("B"), "/c": page("C")})
    options = Options(sitemap=(f"{site.url}/s",), rate=0, max_pages=limit)
    with closing(open_inputs([], options, Needs(follows_links=True))) as supply:
        for source in supply:
            supply.found(source.iri, [f"{site.url}/c"])
    assert supply.hit_page_cap == is_hit
