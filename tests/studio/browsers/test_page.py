"""The page with its style sheets and images, and the search of its text."""

import base64
from email.message import EmailMessage

from playwright.sync_api import expect

IN_FIREFOX_TOO = True
PIPELINE = "properties:\n  schema:name: h1\n"
RED, GREEN, BLACK = "rgb(255, 0, 0)", "rgb(0, 128, 0)", "rgb(0, 0, 0)"
IMAGE = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def test_a_saved_page_is_drawn_with_the_files_of_its_folder(visit, tmp_path):
    (tmp_path / "my files").mkdir()
    (tmp_path / "my files/a.css").write_text("@import 'b.css'; h1 { color: red }")
    (tmp_path / "my files/b.css").write_text("p { color: green }")
    (tmp_path / "my files/a.gif").write_bytes(IMAGE)
    markup = """<link rel=stylesheet href="my files/a.css?v=2"><h1>Title</h1><p>Words</p>
        <img id=lazy data-src="my%20files/a.gif"><img id=missing src=gone.gif>"""
    tab, page = visit(PIPELINE, markup)
    expect(page.locator("h1")).to_have_css("color", RED)
    expect(page.locator("p")).to_have_css("color", GREEN)
    expect(page.locator("#lazy")).to_have_js_property("naturalWidth", 1)
    expect(page.locator("#missing")).to_have_attribute("data-h2r-blank", "")
    assert visit.studio.server.token not in page.locator("html").inner_html()
    tab.uncheck("#styles")
    expect(page.locator("h1")).to_have_css("color", BLACK)


def test_mhtml_is_drawn_with_its_own_parts(visit):
    message = EmailMessage()
    markup = "<link rel=stylesheet href=cid:css-1@m><h1>Title</h1><img src=../a.gif>"
    message.set_content(markup, "html", headers=["Content-Location: https://m.example/p/1"])
    message.add_related("h1 { color: red }", "css", headers=["Content-Location: cid:css-1@m"])
    message.add_related(
        IMAGE, "image", "gif", headers=["Content-Location: https://m.example/a.gif"]
    )
    _, page = visit(PIPELINE, message.as_string())
    expect(page.locator("h1")).to_have_css("color", RED)
    expect(page.locator("img")).to_have_js_property("naturalWidth", 1)


def test_the_text_of_the_page_is_searched(visit):
    markup = """<h1>Title</h1><p id=a>Price (<b>net</b>)</p><p hidden>Price (net)</p>
        <div style="height: 3000px"></div><p id=b>PRICE\n  (net)</p>"""
    tab, page = visit(PIPELINE, markup)
    expect(page.locator("h1")).to_be_visible()
    tab.fill("#search", "price (net)")
    expect(tab.locator("#search-count")).to_have_text("1 of 2, 1 hidden")
    expect(page.locator("[data-h2r-found]")).to_have_id("a")
    tab.press("#search", "Enter")
    expect(page.locator("#b[data-h2r-found]")).to_be_in_viewport()
    tab.uncheck("#styles")
    expect(tab.locator("#search-count")).to_have_text("1 of 3")
    tab.fill("#search", "gross")
    expect(tab.locator("#search-count")).to_have_text("Not found")


def test_a_page_opens_below_its_menus_and_can_be_zoomed_out(visit):
    markup = "<style>@media (min-width: 900px) { h1 { color: red } }</style>"
    tab, page = visit(PIPELINE, markup + "<li><a href=/>Menu</a>" * 200 + "<h1>Title</h1>")
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator("h1")).to_have_css("color", BLACK)
    tab.select_option("#zoom", label="50%")
    expect(page.locator("h1")).to_have_css("color", RED)
