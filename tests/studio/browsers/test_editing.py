"""Picking, undo, drafts, conflicts and the sandbox, in both browsers."""

import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

IN_FIREFOX_TOO = True
ROOT = Path(__file__).parents[3]
SHOP = (ROOT / "samples/shop.html").read_text("utf-8")
PIPELINE = "# first\nproperties:\n  schema:name: h1\n# last\n"
MINE, THEIRS = (PIPELINE.replace("last", side) for side in ("mine", "theirs"))


def add(tab, name=None):
    if name:
        tab.fill("#offer-name", name)
    tab.click("#add")
    expect(tab.locator("#offer")).to_be_hidden()


def test_from_no_file_to_a_saved_pipeline_by_clicks(visit, tmp_path, cli):
    tab, page = visit(None, SHOP)
    page.locator(".price").first.click()
    expect(tab.locator("#preview")).to_contain_text("1249.00")
    expect(page.locator("[data-h2r-chosen]")).to_be_in_viewport()
    add(tab, "cost")
    expect(tab.locator("#status")).to_contain_text("8 triples")
    page.locator(".name a").nth(1).click()
    tab.click("#choices >> text=Link")
    expect(tab.locator("#preview")).to_contain_text("/p/copper-kettle")
    tab.locator(".crumb", has_text="div.card").click()
    tab.click("#choices >> text=data-sku")
    expect(tab.locator("#preview")).to_contain_text("KT-415")
    tab.locator(".crumb").last.click()
    expect(page.locator("a[data-h2r-chosen]")).to_have_text("Cast-iron range")
    add(tab)
    expect(tab.locator("#status")).to_contain_text("12 triples")
    tab.keyboard.press("ControlOrMeta+z")
    expect(tab.locator("#status")).to_contain_text("8 triples")
    tab.keyboard.press("ControlOrMeta+Shift+z")
    tab.keyboard.press("ControlOrMeta+s")
    expect(tab.locator("#save")).to_have_text("Saved")
    output = cli("run", "p.yaml", "0.html").stdout
    assert re.search(r'ex:cost "1249.00"\^\^xsd:decimal ;\s+schema:name "Cast-iron range"', output)


def test_further_clicks_widen_and_narrow(visit):
    markup = "<main><p>One</p><p class=ad>Buy</p><p>Two</p><blockquote>Three</blockquote></main>"
    tab, page = visit(PIPELINE, markup)
    values = tab.locator(".given")
    page.get_by_text("One").click()
    tab.click("#choices >> text=This one")
    expect(values).to_have_text(["One"])
    page.get_by_text("Two").click(modifiers=["Shift"])
    expect(values.last).to_have_text("Two")
    page.get_by_text("Three").click(modifiers=["Shift"])
    expect(values.last).to_have_text("Three")
    if values.count() == 4:
        page.get_by_text("Buy").click(modifiers=["Shift"])
    expect(values).to_have_text(["One", "Two", "Three"])


def test_the_keyboard_picks(visit):
    tab, _ = visit(PIPELINE, "<meta name=author content=Ida><h1>Title</h1><p class=lead>Words")
    expect(tab.locator("#metadata")).to_be_visible()
    tab.focus("#view")
    for key in ("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator(".given")).to_have_text(["Words"])
    tab.keyboard.press("Tab")
    expect(tab.locator("#offer-name")).to_be_focused()
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Enter")
    tab.keyboard.type("abstract\n")
    expect(tab.locator("#result")).to_contain_text("schema:abstractWords")
    tab.press("#metadata summary", "Enter")
    tab.press("#metadata button", "Enter")
    expect(tab.locator(".given")).to_have_text(["Ida"])


def test_undo_takes_back_typing_apart_from_an_added_rule(visit):
    tab, page = visit(PIPELINE, "<h1>Title</h1><p>Words")
    tab.click("#text")
    tab.keyboard.insert_text("# typed")
    tab.click("#pipeline-pane .fold-pane")
    page.locator("p").click()
    add(tab)
    tab.click("#pipeline-pane .fold-pane")
    for text in (f"{PIPELINE}# typed", PIPELINE):
        tab.press("#text", "ControlOrMeta+z")
        expect(tab.locator("#text")).to_have_value(text)


def test_a_draft_outlasts_a_reload_and_a_restart(visit, tmp_path):
    tab, _ = visit(PIPELINE, SHOP)
    tab.fill("#text", MINE)
    tab.reload()
    expect(tab.locator("#text")).to_have_value(MINE)
    visit.studio.stop()
    expect(tab.locator("#banners")).to_contain_text("has stopped")
    visit(None, SHOP)
    expect(tab.locator("#text")).to_have_value(MINE)
    expect(tab.locator("#banners")).to_contain_text("unsaved text is back")
    with tab.expect_response("**/draft"):
        tab.click("text=Discard it")
    expect(tab.locator("#text")).to_have_value(PIPELINE)
    tab.reload()
    expect(tab.locator("#save")).to_have_text("Saved")
    assert not list(tmp_path.glob(".*.draft"))


def test_both_sides_of_a_conflict_survive(visit, tmp_path):
    tab, _ = visit(PIPELINE, SHOP)
    tab.fill("#text", MINE)
    (tmp_path / "p.yaml").write_text(THEIRS)
    tab.press("#text", "ControlOrMeta+s")
    expect(tab.locator("#difference .removed")).to_have_text("-# theirs")
    expect(tab.locator("#difference .added")).to_have_text("+# mine")
    expect(tab.locator("#merge")).to_be_hidden()
    tab.click("[value=disk]")
    expect(tab.locator("#text")).to_have_value(THEIRS)
    tab.press("#text", "ControlOrMeta+z")
    expect(tab.locator("#text")).to_have_value(MINE)
    tab.press("#text", "ControlOrMeta+s")
    tab.click("[value=mine]")
    expect(tab.locator("#save")).to_have_text("Saved")
    assert (tmp_path / "p.yaml").read_text() == MINE
    assert [path.read_text() for path in sorted(tmp_path.glob("*.bak"))] == [THEIRS, MINE]


def test_changes_to_different_lines_are_merged(visit, tmp_path):
    tab, _ = visit(PIPELINE, SHOP)
    tab.fill("#text", MINE)
    (tmp_path / "p.yaml").write_text(PIPELINE.replace("first", "theirs"))
    tab.click("text=Compare")
    tab.click("#merge")
    expect(tab.locator("#text")).to_have_value(MINE.replace("first", "theirs"))
    tab.click("#save")
    expect(tab.locator("#save")).to_have_text("Saved")
    assert (tmp_path / "p.yaml").read_text() == MINE.replace("first", "theirs")


def test_changes_on_disk_are_noticed(visit, tmp_path):
    tab, page = visit(PIPELINE, "<h1>Old</h1>")
    (tmp_path / "0.html").write_text("<h1>New</h1>")
    (tmp_path / "p.yaml").unlink()
    expect(page.locator("h1")).to_have_text("New")
    expect(tab.locator("#result")).to_contain_text("New")
    expect(tab.locator("#banners")).to_contain_text("deleted")
    expect(tab.locator("#save")).to_have_text("Save")
    (tmp_path / "p.yaml").write_text(THEIRS)
    expect(tab.locator("#text")).to_have_value(THEIRS)


def test_a_slow_rule_holds_up_neither_saving_nor_the_next_run(visit, tmp_path):
    slow = PIPELINE.replace("h1", "{xpath: '//b" + "[count(../b" * 3 + ") < 0]" * 3 + "'}")
    tab, _ = visit(PIPELINE, "<h1>Title</h1>" + "<b>x</b>" * 400)
    tab.fill("#text", slow)
    expect(tab.locator("#status")).to_contain_text("Running")
    tab.click("#save")
    expect(tab.locator("#save")).to_have_text("Saved")
    assert (tmp_path / "p.yaml").read_text() == slow
    expect(tab.locator("#status")).to_contain_text("Running")
    tab.fill("#text", PIPELINE)
    expect(tab.locator("#status")).to_contain_text("1 triple")


def test_a_page_runs_nothing_fetches_nothing_and_stays_text(visit):
    with socket.create_server(("127.0.0.1", 0)) as outside:
        url = f"http://127.0.0.1:{outside.getsockname()[1]}/"
        markup = f"""
            <meta http-equiv=refresh content="0;url={url}"><base href={url}>
            <link rel=stylesheet href={url}><link rel=preconnect href={url}>
            <style>@import "{url}"; h1 {{ background: url({url}) }}</style>
            <script>document.body.className = "ran"</script><script src={url}></script>
            <body onload="this.className = 'ran'">
            <h1>&lt;img id=injected src={url}&gt;</h1>
            <img src={url} srcset="{url} 2x" name=createElement onerror="document.body.remove()">
            <iframe src={url}></iframe><object data={url}></object>
            <video src={url} autoplay></video>
            <svg><image href={url} /><use href="{url}#a" /></svg>
            <a href={url} ping={url}>Link</a><form action={url}><button>Send</button></form>"""
        tab, page = visit("properties:\n  schema:name: h1\n", markup)
        for name in ("Link", "Send"):
            page.get_by_text(name).click()
            expect(page.locator("[data-h2r-chosen]")).to_have_text(name)
        for view in ("steps", "turtle", "resources"):
            tab.click(f"[data-view={view}]")
            expect(tab.locator("#result")).to_contain_text("<img id=injected")
        assert tab.locator("#injected").count() == page.locator(".ran").count() == 0
        assert tab.frames[1].url.endswith("/frame.html")
        outside.settimeout(0.3)
        with pytest.raises(TimeoutError):
            outside.accept()
