import pytest
from sources.web.titles import FOLLOWING, RULES, crawl, moved, page, run

import html2rdf
from html2rdf.options import Options
from html2rdf.page import Unreadable
from html2rdf.sources import Needs, open_inputs


@pytest.mark.parametrize("target", ["/wait", "/wait?back=/{}", "/wait?t={}", "/users/sign_in?s={}"])
def test_urls_that_are_all_sent_to_one_page_fail(serve, target):
    site = serve({"/ok": page("Ok")})
    for n in range(3):
        site.pages[f"/{n}"] = moved(location := target.format(n))
        site.pages[location] = page("Wait" if "?t=" in target else f"Wait {n}")
    result = run([site.url + path for path in ("/0", "/ok", "/1", "/2")])
    assert result.titles == ["Ok"]
    assert [problem.split(": ")[0] for problem in result.problems] == [
        f"{site.url}/{n}" for n in range(3)
    ]


def test_redirects_that_give_each_url_its_page_are_in_order(serve):
    site = serve({f"/{n}": moved(f"/show?id={n}") for n in range(3)} | {"/ok": page("Ok")})
    site.pages |= {f"/show?id={n}": page(n) for n in range(3)}
    site.pages |= {"/x": moved("/z", 301), "/y": moved("/z", 308), "/z": page("Z")}
    result = run([site.url + path for path in ("/0", "/ok", "/1", "/2", "/x", "/y")])
    assert (result.titles, result.problems) == (["0", "Ok", "1", "2", "Z"], [])


def test_one_url_that_is_sent_to_sign_in_fails(serve):
    site = serve({"/a": moved("/login.php"), "/login.php": page("Sign in")})
    assert "a sign-in page" in run(f"{site.url}/a").problems[0]
    assert run(f"{site.url}/login.php").titles == ["Sign in"]


def test_links_that_are_sent_to_one_page_are_counted(serve):
    site = serve({"/": page("Start", "1", "2", "3"), "/cart": page("Cart")})
    site.pages |= {f"/{n}": moved("/cart") for n in (1, 2, 3)}
    result = crawl(site.url)
    assert not result.problems and result.warnings[0].endswith("/2, and 1 more")


def test_a_link_that_gave_a_page_in_the_last_run_fails_if_it_is_diverted(serve):
    site = serve({"/": page("Start"), "/a": moved("/wait"), "/wait": page("Wait")})
    supply = open_inputs(site.url, Options(rate=0), Needs(True, iri_of=lambda key: key))
    waves = supply.levels()
    supply.found(next(iter(next(waves))).iri, [f"{site.url}/a"])
    (source,) = next(waves)
    supply.close()
    assert isinstance(source, Unreadable) and source.key == f"{site.url}/a"


ITEMS = "abcdefghijkl"


@pytest.fixture(params=["crawl", "sitemap", "list"])
def shop(request, serve, tmp_path):
    """A site after its first night. `night()` gives the names in the output, and the problems."""
    site = serve({"/": page("0", *ITEMS)} | {f"/{name}": page(name) for name in ITEMS})
    urls = [site.url + path for path in site.pages]
    site.pages["/map.txt"] = "\n".join(urls)
    pipeline = html2rdf.load(FOLLOWING if request.param == "crawl" else RULES)
    inputs = {"crawl": urls[:1], "sitemap": [], "list": urls}[request.param]
    sitemap = [f"{site.url}/map.txt"] if request.param == "sitemap" else []

    def night(**options):
        output, state = tmp_path / "o.nt", tmp_path / "state"
        report = pipeline.run(inputs, output, sitemap=sitemap, state=state, rate=0, **options)
        names = "".join(sorted(output.read_text().split('"')[1::2]))
        return names.removeprefix("0"), [problem.message for problem in report.problems]

    site.night = night
    assert night() == (ITEMS, [])
    return site


@pytest.mark.parametrize("status", [301, 302])
@pytest.mark.parametrize("target", ["/", "/l"])
def test_a_page_that_redirects_to_a_known_page_is_kept_until_forced(shop, status, target):
    shop.pages |= {"/b": moved(target, status), "/e": moved(target, status)}
    for _ in range(2):
        names, problems = shop.night()
        assert names == ITEMS
        assert ["another page in the last good run" in text for text in problems] == [True, True]
    assert shop.night(force=True)[0] == shop.night()[0] == "acdfghijkl"


@pytest.mark.parametrize("target", ["/closed", "/closed?from=/{}"])
def test_pages_that_redirect_to_one_new_page_are_kept(shop, target):
    for name in "be":
        shop.pages |= {f"/{name}": moved(url := target.format(name), 301), url: page("Closed")}
    names, problems = shop.night()
    assert names == ITEMS
    assert ["other pages of the last good run" in text for text in problems] == [True, True]


def test_pages_that_move_are_edits_on_every_night(shop):
    for name in "be":
        shop.pages |= {f"/{name}": moved(f"/new/{name}", 301), f"/new/{name}": page(name)}
    assert shop.night() == shop.night() == (ITEMS, [])


def test_a_page_may_be_linked_by_its_new_address_before_its_old_one(shop):
    shop.pages |= {"/": page("0", "new", *ITEMS), "/b": moved("/new", 301), "/new": page("b")}
    shop.pages["/map.txt"] = f"{shop.url}/new\n{shop.pages['/map.txt']}"
    assert shop.night() == shop.night() == (ITEMS, [])
