"""The table of all records, the picture of the graph, the export and the help."""

import re
from pathlib import Path

from playwright.sync_api import expect

PIPELINE = """\
properties:
  schema:hasPart:
    each: li
    class: schema:Product
    properties:
      schema:name: h2
      schema:price: {select: b, as: decimal}
"""
LONG_NAME = "Wok" + " long" * 200
PAGES = [
    "<li><h2>Pan</h2><b>12.5</b><li><h2>Pot</h2><b>Sold out</b><li><h2>Lid</h2><b>Sold out</b>",
    f"<li><h2>{LONG_NAME}</h2><b>12.25</b><li><h2>&lt;img src=x&gt;</h2><li><h2>Jar</h2><b>9</b>",
]


def test_the_table_has_all_pages_and_is_sorted_and_filtered(visit):
    tab, page = visit(PIPELINE, *PAGES)
    tab.click("[data-view=table]")
    names = tab.locator(".records td:nth-child(2)")
    prices = tab.locator(".records td:nth-child(3)")
    expect(names).to_have_count(6)
    tab.click(".records th >> text=schema:price")
    failed = re.compile("Sold out.* is not a decimal")
    expect(prices).to_have_text(["9", "12.25", "12.5", failed, failed, "empty"])
    tab.click(".records th >> text=schema:price")
    expect(prices.first).to_have_text("12.5")
    tab.click("text=With failed cells (2)")
    expect(names).to_have_text(["Pot", "Lid"])
    tab.click("text=With empty cells (1)")
    expect(names).to_have_text(["<img src=x>"])
    tab.click(".records td button")
    expect(page.locator("h2").last).to_have_text("Jar")
    tab.click("text=All (6)")
    tab.get_by_label("Filter the rows").fill("JAR")
    expect(names).to_have_text(["Jar"])
    tab.fill("#text", PIPELINE.replace(", as: decimal", ""))
    tab.get_by_label("Filter the rows").fill("sold")
    expect(prices).to_have_text(["Sold out", "Sold out"])


def test_the_graph_of_all_pages_is_drawn(visit):
    tab, _ = visit(PIPELINE, *PAGES)
    tab.click("[data-view=graph]")
    expect(tab.locator(".graph")).to_contain_text("21 triples from 2 pages")
    picture = tab.locator(".graph img")
    assert "Product" in picture.get_attribute("src")
    expect(picture).not_to_have_js_property("naturalWidth", 0)


def test_an_export_is_the_file_that_run_writes(visit, cli, tmp_path):
    tab, _ = visit(PIPELINE, *PAGES)
    tab.click("#open-export")
    for format in ("csv", "ttl", "jsonld"):
        tab.check(f"[value={format}]")
        expect(tab.locator("#command")).to_contain_text(f"-o p.{format}")
        with tab.expect_download() as download:
            tab.click("#download")
        expect(tab.locator("#exported")).to_contain_text("has 2 pages, with 1 problem")
        assert download.value.suggested_filename == f"p.{format}"
        cli("run", "p.yaml", "0.html", "1.html", "--base=https://s.example/", "-o", f"r.{format}")
        exported = Path(download.value.path()).read_text()
        assert exported == (tmp_path / f"r.{format}").read_text()
        assert LONG_NAME in exported


def test_a_pipeline_with_an_error_is_not_exported(visit):
    tab, _ = visit(PIPELINE, *PAGES)
    tab.fill("#text", "properties: {schema:name: {selekt: h2}}")
    tab.click("#open-export")
    expect(tab.locator("#command-notes")).to_contain_text("save the pipeline first")
    tab.click("#download")
    expect(tab.locator("#exported")).to_contain_text(re.compile("Nothing was exported.*selekt"))


def test_a_laptop_screen_has_room_for_the_editor_and_the_help(visit):
    tab, _ = visit(PIPELINE + "      schema:sku: many messages\n" * 9, *PAGES)
    tab.set_viewport_size({"width": 1366, "height": 625})
    line = tab.locator(".line").first.bounding_box()["height"]
    assert tab.locator("#text").bounding_box()["height"] > 10 * line
    tab.keyboard.press("F1")
    expect(tab.locator("#help").get_by_text("Leave the editor")).to_be_in_viewport()
