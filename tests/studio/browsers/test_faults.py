"""Typing, the status and drafts: what must never fail, mislead or lose text."""

import os
import re

import pytest
from playwright.sync_api import expect

PIPELINE = "properties:\n  schema:name: h1\n"
BOOK = "<h1>Tides</h1><p>ISBN: 978-1<br>Pages: 12</p>"


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("{label: ISBN, inline: true}", "978-1"),
        ("{select: p, lines: true}", "Pages: 12"),
        ("{each: {select: p, lines: true}, properties: {schema:text: ':scope'}}", "Pages: 12"),
    ],
)
def test_a_value_from_a_line_leads_to_its_element(visit, cli, rule, value):
    tab, page = visit(f"{PIPELINE}  schema:about: {rule}\n", BOOK)
    expect(page.locator("h1")).to_be_visible()
    tab.locator("#result button", has_text=value).click()
    expect(page.locator("p[data-h2r-origin]")).to_be_visible()
    assert cli("run", "p.yaml", "0.html", "--provenance", "from.jsonl").returncode == 0


def test_an_offer_that_cannot_be_added_says_why(visit):
    tab, page = visit(f"{PIPELINE}  oops\n", BOOK)
    page.locator("h1").click()
    expect(tab.locator("#preview")).to_contain_text("line 3")
    tab.fill("#text", PIPELINE)
    tab.fill("#offer-name", "my:title")
    expect(tab.locator("#preview .problem")).to_contain_text("my")
    expect(tab.locator("#add")).to_be_disabled()
    expect(tab.locator("#banners")).to_be_empty()


def test_enter_ends_the_line_unless_a_completion_was_chosen(visit):
    tab, _ = visit("", BOOK)
    tab.click("#text")
    tab.keyboard.type("properties:\nschema:url:\n- a\n- sel")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator("#text")).to_have_value(
        "properties:\n  schema:url:\n    - a\n    - select: "
    )


def test_a_badly_indented_key_is_sent_to_its_like(visit):
    start = "properties:\n  schema:about:\n    each: p\n    properties:\n      schema:size:\n"
    tab, _ = visit(f"{start}        select: b\n       as: integer\n", BOOK)
    expect(tab.locator("#messages")).to_contain_text("neighbours, at 8")
    tab.fill("#text", f"{start}        select: b\n       schema:name: i\n")
    expect(tab.locator("#messages")).to_contain_text("neighbours, at 6")


@pytest.mark.parametrize(
    ("pipeline", "status"),
    [
        ("properties:\n  schema:size: {select: b, as: integer}", "problems on 1 other page"),
        ("properties:\n  size: b", "no RDF"),
        ("browse: [{click: b}]\nproperties:\n  schema:text: b", "--browser"),
    ],
)
def test_the_status_tells_what_a_run_would_meet(visit, pipeline, status):
    tab, _ = visit(pipeline, "<b>1</b>", "<b>many</b>")
    expect(tab.locator("#status")).to_contain_text(status)
    expect(tab.locator("#status")).not_to_contain_text("no problems")


def test_a_message_about_other_pages_leads_to_each_and_a_reload_stays_there(visit):
    pages = [f"<h1>Page {number}</h1>" for number in range(4)]
    tab, page = visit("properties:\n  schema:size: {select: h1, as: boolean}", *pages)
    for number in (1, 2, 3):
        tab.locator(".message", has_text="3 other pages").click()
        expect(page.locator("h1")).to_have_text(f"Page {number}")
        expect(tab.locator("#messages")).to_contain_text(f'"Page {number}"')
    tab.click("[data-view=steps]")
    tab.reload()
    expect(page.locator("h1")).to_have_text("Page 3")
    expect(tab.locator("#result .step").first).to_be_visible()


def test_a_code_list_with_a_typo_is_named_with_its_near_key(visit, tmp_path, cli):
    codes = "".join(f"Nor{letter}land,X\n" for letter in "abcdefghijklmnopqrstuv")
    (tmp_path / "codes.csv").write_text(f"name,code\n{codes}Norwya,NO\nXweden,SE\n")
    pipeline = """\
lookups: {land: {file: codes.csv, key: name, value: code}}
properties:
  schema:identifier: {select: i, lookup: land}
"""
    tab, _ = visit(pipeline, "<i>Norway</i><i>Sweden</i>")
    for key in ("Norwya", "Xweden"):
        advice = f'(codes.csv); did you mean "{key}"?'
        expect(tab.locator("#messages")).to_contain_text(advice)
        assert advice in cli("run", "p.yaml", "0.html").stderr


def test_the_drafts_of_two_windows_are_both_offered(visit, tmp_path):
    tab, _ = visit(PIPELINE, BOOK)
    base = visit.studio.call("look", window="0")["disk"]
    for window, day in (("a", 1), ("b", 2)):
        draft = {"text": f"{PIPELINE}# window {window}\n", "base": base}
        visit.studio.call("draft", window=window, number=1, draft=draft)
        os.utime(tmp_path / f".p.yaml.{window}.draft", (0, 1_750_000_000 + day * 86_400))
    visit(None, BOOK)
    banners, text = tab.locator(".banner"), tab.locator("#text")
    times = [re.compile(rf"2025, \d+:\d\d.*# window {window}") for window in "ba"]
    expect(banners).to_have_text(times)
    tab.click("text=Open that text")
    expect(text).to_have_value(f"{PIPELINE}# window a\n")
    expect(banners.last).to_contain_text("# window b")
    tab.click("#save")
    expect(tab.locator("#save")).to_have_text("Saved")
    visit(None, BOOK)
    expect(text).to_have_value(f"{PIPELINE}# window a\n")
    expect(banners).to_have_text(times[:1])
    tab.click("text=Discard that text")
    expect(banners).to_have_count(0)
    assert not list(tmp_path.glob(".*.draft"))


def test_text_typed_while_the_studio_is_stopped_is_there_after_a_restart(visit, tab, command):
    process, address = command()
    tab.goto(address)
    expect(tab.locator("#status")).to_contain_text("1 triple")
    process.kill()
    expect(tab.locator("#banners")).to_contain_text("has stopped")
    tab.fill("#text", f"{PIPELINE}# typed meanwhile\n")
    _, address = command()
    expect(tab.locator("#banners")).to_contain_text("Open the new address")
    tab.goto(address)
    expect(tab.locator("#text")).to_have_value(f"{PIPELINE}# typed meanwhile\n")


def test_a_new_file_in_the_folder_appears(visit, tab, command, tmp_path):
    tab.goto(command()[1])
    expect(tab.locator("#pages option")).to_have_count(1)
    (tmp_path / "pages/b.html").write_text(BOOK)
    expect(tab.locator("#pages option")).to_have_count(2)
