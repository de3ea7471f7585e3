from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
PRODUCTS = (ROOT / "pipelines/products.yaml").read_text("utf-8")
SHOP = (ROOT / "samples/shop.html").read_text("utf-8")


def test_edits_rerun_with_faults_and_misses_at_their_lines(visit):
    tab, _ = visit(PRODUCTS, SHOP)
    expect(tab.locator("#status")).to_contain_text("41 triples")
    tab.fill("#text", PRODUCTS.replace("required:", "requierd:"))
    expect(tab.locator(".line").nth(16)).to_have_attribute("data-kind", "fault")
    expect(tab.locator("#messages")).to_contain_text('did you mean "required"?')
    tab.fill("#text", PRODUCTS.replace(".blurb", ".blurp"))
    expect(tab.locator(".line").nth(11)).to_have_attribute("data-kind", "miss")
    expect(tab.locator("#messages")).to_contain_text("did you mean .blurb?")
    tab.click("[data-view=steps]")
    expect(tab.locator(".step", has_text="select: .blurp")).to_contain_text("4 in, 0 out")


@pytest.mark.parametrize("view", ["resources", "turtle"])
def test_choosing_a_triple_shows_its_element_and_its_rule(visit, view):
    tab, page = visit(PRODUCTS, SHOP)
    expect(page.locator("h1")).to_be_visible()
    tab.click(f"[data-view={view}]")
    tab.locator("#result button", has_text="1249.00").click()
    expect(page.locator("[data-h2r-origin]")).to_have_text("£1,249.00")
    expect(tab.locator(".line.shown")).to_contain_text("schema:price:")


def test_a_triple_leads_to_its_rule_while_there_is_a_fault(visit):
    tab, _ = visit(PRODUCTS, SHOP)
    tab.fill("#text", f"oops\n\n\n{PRODUCTS}# the end\n")
    expect(tab.locator("#status")).to_have_text("1 error in the pipeline")
    tab.locator("#result button", has_text="1249.00").click()
    expect(tab.locator(".line.shown")).to_contain_text("schema:price:")


def test_every_misfit_is_listed_and_shown_in_the_page(visit):
    markup = "<p>1</p>" + "".join(f"<p>{a}{b}</p>" for a in "ABCDEF" for b in "qrstuvwxyz")
    tab, page = visit("properties:\n  schema:size: {select: p, as: integer}\n", markup)
    tab.click("text=Show all 60")
    tab.locator(".message", has_text="Fz").click()
    expect(page.locator("[data-h2r-origin]")).to_have_text("Fz")
    expect(page.locator("[data-h2r-origin]")).to_be_in_viewport()


def test_a_rule_that_fails_on_a_later_page_is_pointed_out(visit):
    pages = [f"<h1>Page {n}</h1><p>{'many' if n == 22 else n}" for n in range(30)]
    tab, page = visit(
        "properties:\n  schema:name: h1\n  schema:size: {select: p, as: integer}", *pages
    )
    expect(tab.locator("#status")).to_contain_text("problems on 1 other page")
    tab.click("[data-view=pages]")
    expect(tab.locator("#result tbody tr").last).to_contain_text("Page 29")
    tab.click("td.problem button")
    expect(page.locator("h1")).to_have_text("Page 22")
    expect(tab.locator("#messages")).to_contain_text('"many"')


def test_folded_resources_stay_folded_while_typing(visit):
    tab, _ = visit(PRODUCTS, SHOP)
    tab.locator(".fold").nth(1).click()
    tab.fill("#text", PRODUCTS.replace("/id/", "/item/"))
    expect(tab.locator("#result")).to_contain_text("/item/")
    expect(tab.locator(".fold[aria-expanded=false] + .head")).to_contain_text("item/KT-101")


def test_panes_are_resized_and_folded(visit):
    tab, _ = visit(PRODUCTS, SHOP)
    frame, splitter = tab.locator("#frame"), tab.locator(".splitter").first
    assert frame.bounding_box()["width"] > 600
    assert tab.evaluate("lines.scrollWidth <= text.clientWidth + 100")
    splitter.hover()
    tab.mouse.down()
    tab.mouse.move(400, 300)
    tab.mouse.up()
    assert 350 < frame.bounding_box()["width"] < 420
    splitter.press("ArrowRight")
    assert frame.bounding_box()["width"] > 420
    tab.click("#page-pane .fold-pane")
    assert tab.locator("#text").bounding_box()["width"] > 1100
    tab.reload()
    expect(tab.locator("#page-pane .fold-pane")).to_have_attribute("aria-expanded", "false")


def test_a_small_window_scrolls_only_down(visit):
    tab, page = visit(PRODUCTS, SHOP)
    tab.set_viewport_size({"width": 640, "height": 360})
    page.locator("h1").click()
    expect(tab.locator("#preview")).to_contain_text("Kitchen")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(tab.locator(pane).bounding_box()["height"] > 180 for pane in ("#frame", "#text"))


def test_the_caret_stays_in_view(visit):
    tab, _ = visit("properties:\n  schema:name: h1\n", SHOP)
    tab.click("#text")
    tab.keyboard.insert_text("# pasted\n" * 45 + "# last")
    expect(tab.locator(".line").last).to_be_in_viewport()
    for _ in range(4):
        tab.keyboard.press("Enter")
    expect(tab.locator(".line").last).to_be_in_viewport()
    tab.keyboard.press("ControlOrMeta+Home")
    expect(tab.locator(".line").first).to_be_in_viewport()
    tab.keyboard.press("PageDown")
    tab.keyboard.press("PageDown")
    number = tab.evaluate("text.value.slice(0, text.selectionEnd).split('\\n').length")
    assert number > 10
    expect(tab.locator(".line").nth(number - 1)).to_be_in_viewport()


def test_keys_and_values_are_completed_from_the_schema(visit):
    tab, _ = visit("", SHOP)
    tab.click("#text")
    for begun in ("prope", "\nschema:price: {sel", ".price, as: deci", "}\nschema:hasPart:\nea"):
        tab.keyboard.type(begun)
        tab.keyboard.press("Tab")
    tab.keyboard.type("li")
    rules = "  schema:price: {select: .price, as: decimal}\n  schema:hasPart:\n    each: li"
    expect(tab.locator("#text")).to_have_value(f"properties: \n{rules}")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Control+Space")
    expect(tab.locator("#completions")).to_contain_text("until")
    expect(tab.locator("#completions")).not_to_contain_text("prefixes")


def test_classes_and_predicates_are_completed(visit):
    tab, _ = visit("", SHOP)
    tab.click("#text")
    for begun in ("root_class: schema:OnlineSt", "\nproperties:\nschema:datePub"):
        tab.keyboard.type(begun)
        tab.keyboard.press("Tab")
    expected = "root_class: schema:OnlineStore\nproperties:\n  schema:datePublished: "
    expect(tab.locator("#text")).to_have_value(expected)


def test_the_frame_holds_the_engines_tree_and_not_the_browsers(visit):
    pipeline = "parser: lxml\nproperties:\n  schema:name: table > tr > td\n"
    tab, page = visit(pipeline, "<table><tr><td>First</table>", "<table><tr><td>Second</table>")
    expect(page.locator("table > tr > td")).to_have_text("First")
    tab.select_option("#pages", index=1)
    expect(page.locator("table > tr > td")).to_have_text("Second")
    tab.fill("#text", pipeline.replace("lxml", "html"))
    expect(page.locator("table > tbody > tr")).to_have_count(1)


def test_styles_can_be_turned_off(visit):
    closed = "</p><details><b>Three</b></details><dialog><b>Four</b></dialog>"
    tab, page = visit(None, "<style>p {display: none}</style><p>One<p hidden>Two" + closed)
    expect(page.locator("p, b")).to_have_count(4)
    expect(page.locator("p:visible, b:visible")).to_have_count(0)
    tab.uncheck("#styles")
    expect(page.locator("p:visible, b:visible")).to_have_count(4)


@pytest.mark.parametrize(
    "style",
    [
        "html {display: none}",
        "body {visibility: hidden !important}",
        "main {opacity: 0}",
        "aside {position: fixed; inset: 0; background: white}",
    ],
)
def test_a_page_that_waits_for_its_script_is_shown(visit, style):
    _, page = visit(None, f"<style>{style}</style><main>{'<p>Text' * 9}<img></main><aside></aside>")
    expect(page.locator("main")).to_have_css("opacity", "1")
    page.locator("img").click()
    expect(page.locator("img[data-h2r-chosen]")).to_be_visible()


def test_a_page_that_cannot_be_read_says_so(visit):
    tab, _ = visit(PRODUCTS, "%PDF-1.4")
    expect(tab.locator("#messages")).to_contain_text("is a PDF")


def test_lookups_follow_their_files_and_the_other_pages(visit, tmp_path):
    (tmp_path / "codes.csv").write_text("name,code\nNorth,N1\n")
    pipeline = """\
lookups: {area: {file: codes.csv, key: name, value: code}}
known_as: {article: h1}
properties:
  schema:identifier: {select: i, lookup: area}
  schema:mentions: {select: b, lookup: article}
"""
    tab, page = visit(pipeline, "<h1>A</h1><i>North</i><b>B</b><b>C</b>", "<h1>B</h1>")
    expect(tab.locator("#result")).to_contain_text("<https://s.example/1.html>")
    (tmp_path / "codes.csv").write_text("name,code\nNorth,N22\n")
    expect(tab.locator("#result")).to_contain_text("N22")
    tab.locator(".message.problem").click()
    expect(page.locator("[data-h2r-origin]")).to_have_text("C")
    tab.locator("#result button", has_text="1.html").click()
    expect(page.locator("[data-h2r-origin]")).to_have_text("B")


def test_units_that_differ_between_pages_are_a_problem(visit):
    tab, _ = visit("properties:\n  schema:weight: {select: p, as: decimal}", "<p>2 kg", "<p>300 g")
    expect(tab.locator(".message.problem")).to_contain_text("Line 2mixes units")
    expect(tab.locator("#status")).to_contain_text("1 problem")
