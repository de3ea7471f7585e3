import pytest
from sources.web.titles import crawl, moved, page, run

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
