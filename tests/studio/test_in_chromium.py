import shutil
import socket
from pathlib import Path

import pytest

api = pytest.importorskip("playwright.sync_api")
expect = api.expect

ROOT = Path(__file__).parents[2]
PRODUCTS = (ROOT / "pipelines/products.yaml").read_text("utf-8")
SHOP = (ROOT / "samples/shop.html").read_text("utf-8")


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, studio):
    tab, errors = chromium.new_page(viewport={"width": 1500, "height": 900}), []
    tab.on("pageerror", lambda error: errors.append(error))

    def start(pipeline, *markups):
        tab.goto(studio(pipeline, *markups).url)
        expect(tab.locator("#status")).not_to_be_empty()
        return tab, tab.frame_locator("#frame")

    yield start
    tab.close()
    assert not errors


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
    expect(tab.locator(".step", has_text="select: .blurp")).to_contain_text("4 → 0")


@pytest.mark.parametrize("view", ["resources", "turtle"])
def test_choosing_a_triple_shows_its_element_and_its_rule(visit, view):
    tab, page = visit(PRODUCTS, SHOP)
    expect(page.locator("h1")).to_be_visible()
    tab.click(f"[data-view={view}]")
    tab.locator("#result button", has_text="1249.00").click()
    expect(page.locator("[data-h2r-origin]")).to_have_text("£1,249.00")
    expect(tab.locator(".line.shown")).to_contain_text("schema:price:")


def test_from_no_file_to_a_saved_pipeline_by_clicks(visit, tmp_path, cli):
    tab, page = visit(None, SHOP)
    page.locator(".price").first.click()
    tab.click(".crumb:has-text('div.card')")
    tab.click("button.primary:has-text('Add resources')")
    page.locator(".price").nth(1).click()
    expect(tab.locator("#proposal")).to_contain_text("4 matches, within schema:hasPart")
    tab.click("text=Add value")
    expect(tab.locator("#status")).to_contain_text("9 triples")
    tab.keyboard.press("ControlOrMeta+z")
    expect(tab.locator("#status")).to_contain_text("5 triples")
    tab.keyboard.press("ControlOrMeta+Shift+z")
    tab.keyboard.press("ControlOrMeta+s")
    expect(tab.locator("#save")).to_have_text("Saved")
    assert (tmp_path / "p.yaml").read_text().startswith("# Click an element")
    assert '"1249.00"^^xsd:decimal' in cli("run", "p.yaml", ROOT / "samples/shop.html").stdout


def test_a_change_on_disk_is_kept_and_so_is_the_edit(visit, tmp_path):
    tab, _ = visit(PRODUCTS, SHOP)
    tab.fill("#text", f"{PRODUCTS}# mine\n")
    (tmp_path / "p.yaml").write_text(f"# theirs\n{PRODUCTS}")
    tab.click("#save")
    expect(tab.locator("#banner")).to_contain_text("changed on disk")
    assert (tmp_path / "p.yaml").read_text() == f"# theirs\n{PRODUCTS}"
    tab.click("#reload")
    expect(tab.locator("#text")).to_have_value(f"# theirs\n{PRODUCTS}")
    tab.keyboard.press("ControlOrMeta+z")
    expect(tab.locator("#text")).to_have_value(f"{PRODUCTS}# mine\n")


def test_the_frame_holds_the_engines_tree_and_not_the_browsers(visit):
    pipeline = "parser: lxml\nproperties:\n  schema:name: table > tr > td\n"
    tab, page = visit(pipeline, "<table><tr><td>First</table>", "<table><tr><td>Second</table>")
    expect(page.locator("table > tr > td")).to_have_text("First")
    tab.select_option("#pages", index=1)
    expect(page.locator("table > tr > td")).to_have_text("Second")
    tab.fill("#text", pipeline.replace("lxml", "html"))
    expect(page.locator("table > tbody > tr")).to_have_count(1)


def test_styles_can_be_turned_off(visit):
    tab, page = visit(None, "<style>p {display: none}</style><p>One<p hidden>Two")
    expect(page.locator("p")).to_have_count(2)
    expect(page.locator("p:visible")).to_have_count(0)
    tab.uncheck("#styles")
    expect(page.locator("p:visible")).to_have_count(2)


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


def test_a_page_that_cannot_be_read_says_so(visit):
    tab, _ = visit(PRODUCTS, b"%PDF-1.4")
    expect(tab.locator("#messages")).to_contain_text("is binary data")
