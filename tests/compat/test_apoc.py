import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from html2rdf import Page, ProblemsError, UsageError, load_html, load_html_text

BROKEN = Page('<a href="http://[oops">bad</a><a href="ok">good</a>', "https://example.org/d/")
GOOD = {"tagName": "a", "text": "good", "attributes": {"href": "https://example.org/d/ok"}}
needs_chromium = pytest.mark.skipif(
    not any(map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])),
    reason="there is no Chromium on PATH",
)


@pytest.fixture
def site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_metadata_and_headings_from_a_url(site, tmp_path):
    (tmp_path / "a.html").write_text(
        '<meta charset="UTF-8"><h2 class="top  wide" id="n">Tide <i>news</i></h2><h2>Menu</h2>'
        '<img src="i/map.png">'
    )
    assert load_html(f"{site}/a.html", {"metadata": "meta", "h2": "h2", "img": "img"}) == {
        "metadata": [{"tagName": "meta", "attributes": {"charset": "UTF-8"}}],
        "h2": [
            {"tagName": "h2", "text": "Tide news", "attributes": {"class": "top  wide", "id": "n"}},
            {"tagName": "h2", "text": "Menu"},
        ],
        "img": [{"tagName": "img", "attributes": {"src": f"{site}/i/map.png"}}],
    }
    with pytest.raises(ProblemsError, match="404"):
        load_html(f"{site}/gone.html", {"h2": "h2"})


def test_data_values_and_attributes_with_no_value():
    page = Page("<script>go()</script><input value=3><textarea>hi</textarea><h6 i d=x>t</h6>")
    assert load_html(page, {"all": "script, input, textarea, h6", "none": "q"}) == {
        "all": [
            {"tagName": "script", "data": "go()"},
            {"tagName": "input", "attributes": {"value": "3"}, "value": "3"},
            {"tagName": "textarea", "text": "hi", "value": "hi"},
            {"tagName": "h6", "text": "t", "attributes": {"i": "", "d": "x"}},
        ],
        "none": [],
    }


def test_children_have_their_own_text():
    inner = [{"tagName": tag, "text": tag, "children": []} for tag in "bi"]
    assert load_html(Page("<p>a <b>b</b> <i>i</i> c"), {"p": "p"}, children=True) == {
        "p": [{"tagName": "p", "text": "a c", "children": inner}]
    }


def test_charset_outranks_the_page_and_base_resolves_links(tmp_path):
    path = tmp_path / "a.html"
    path.write_bytes('<meta charset="utf-8"><a href="?p=2">żuk</a>'.encode("iso-8859-2"))
    found = load_html(path, {"a": "a"}, charset="iso-8859-2", base="https://example.org/list")
    link = {"href": "https://example.org/list?p=2"}
    assert found == {"a": [{"tagName": "a", "text": "żuk", "attributes": link}]}


def test_a_link_stays_as_written_in_a_page_with_no_address():
    assert load_html(Page("<a href=x>"), {"a": "a"})["a"][0]["attributes"] == {"href": "x"}


def test_the_three_failure_modes(caplog):
    with pytest.raises(ProblemsError, match=r'(?s)oops.*errors="log"'):
        load_html(BROKEN, {"a": "a"})
    listed = load_html(BROKEN, {"a": "a"}, errors="list")
    assert listed == {"a": [GOOD], "errorList": ['<a href="http://[oops">bad</a>']}
    assert not caplog.messages
    assert load_html(BROKEN, {"a": "a"}, errors="log") == {"a": [GOOD]}
    assert "oops" in caplog.text


def test_a_page_that_cannot_be_read_is_listed():
    found = load_html(Page(b"%PDF-1.7"), {"a": "a"}, errors="list")
    assert found["a"] == [] and "binary" in found["errorList"][0]


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("#oak", "oak"),
        ("li", "oak ash elm"),
        (".tall", "oak elm"),
        ("[lang]", "ash"),
        ("*[^data-]", "elm"),
        ("*[lang=en]", "ash"),
        ("[title*=ld t]", "oak"),
        ('*[class$="wide"]', "elm"),
        ("*[id~=^.[sl]]", "ash elm"),
        ('li:not([lang="en"])', "oak elm"),
        ("*[title^=old]", "oak"),
        ("li:nth-child(2)", "ash"),
        ("li:eq(2)", "elm"),
        ("li:gt(0)", "ash elm"),
        ("li:lt(1)", "oak"),
        ("*:containsOwn(grey)", "ash"),
        ("li:contains('bark')", "ash"),
        ("li:matches(y b)", "ash"),
        (r"li:matchesOwn(^\w+$)", "oak ash elm"),
        ("ul *", "oak ash bark elm"),
    ],
)
def test_the_selectors_for_jsoups_lookups(selector, ids):
    page = Page(
        '<ul><li id=oak class=tall title="old tree">brown'
        "<li id=ash lang=en>grey <b id=bark>bark</b>"
        '<li id=elm class="tall wide" data-age=9>green</ul>'
    )
    found = load_html(page, {"found": selector})["found"]
    assert [element["attributes"]["id"] for element in found] == ids.split()


def test_plain_text_has_a_line_for_each_block():
    page = Page("<h1>Tides</h1>at <b>sea</b><ul><li>low<li>high<br>tide</ul><script>x</script>")
    assert load_html_text(page, {"body": "body", "items": "li", "none": "q"}) == {
        "body": "Tides\nat sea\nlow\nhigh\ntide",
        "items": "low\nhigh\ntide",
        "none": "",
    }


@pytest.mark.parametrize(
    ("source", "selectors", "keywords", "remedy"),
    [
        ("<p>markup", {"p": "p"}, {}, "Page"),
        (BROKEN, "a", {}, "give each selector a name"),
        (BROKEN, {"a": "a"}, {"errors": "ignore"}, '"log"'),
        (BROKEN, {"errorList": "a"}, {"errors": "list"}, "another name"),
        (BROKEN, {"a": "a"}, {"brwoser": True}, 'did you mean "browser"'),
        (BROKEN, {"a": "a"}, {"format": "nt"}, "pipeline"),
        ([Page("a"), Page("b")], {"a": "a"}, {}, "one page"),
    ],
)
def test_a_wrong_call_names_the_remedy(source, selectors, keywords, remedy):
    with pytest.raises(UsageError, match=remedy):
        load_html(source, selectors, **keywords)


@needs_chromium
def test_a_browser_runs_a_files_scripts(tmp_path):
    path = tmp_path / "a.html"
    path.write_text("<div id=x></div><script>x.innerHTML = '<strong>made</strong>'</script>")
    assert load_html(path, {"s": "strong"}) == {"s": []}
    made = {"tagName": "strong", "text": "made"}
    assert load_html(path, {"s": "strong"}, browser=True) == {"s": [made]}


@needs_chromium
def test_wait_holds_until_every_selector_matches(site, tmp_path):
    (tmp_path / "a.html").write_text(
        "<h1>now</h1><script>setTimeout(() => "
        "document.body.insertAdjacentHTML('beforeend', '<p id=late>later</p>'), 1200)</script>"
    )
    found = load_html_text(f"{site}/a.html", {"h": "h1", "p": "#late"}, browser=True, wait=60)
    assert found == {"h": "now", "p": "later"}
