"""The list of fields, and the fixes beside messages."""

import pytest
from playwright.sync_api import expect

IN_FIREFOX_TOO = True
CARD = "<li><h2>{}</h2><b class=price>{}</b><i class=brand>{}</i></li>"
CARDS = [("Pan", "12,50 €", "Olsen"), ("Pot", "8,71 €", "Arlo"), ("Wok", "1.030,00 €", "")]
PAGE = "<html lang=de><h1>Shop</h1><ul>" + "".join(CARD.format(*card) for card in CARDS)
PIPELINE = """\
properties:
  schema:name: h1  # the shop
  schema:hasPart:
    each: li
    properties:
      schema:name: {select: h2, required: true}
      schema:price: .price
"""


def test_a_field_is_renamed_retyped_and_deleted_and_each_step_is_undone(visit):
    tab, _ = visit(PIPELINE, PAGE, view=None)
    text, rows = tab.locator("#text"), tab.locator(".field")
    expect(rows.locator(".samples").last).to_have_text("12,50 € · 8,71 € · 1.030,00 €")
    expect(tab.locator("#undo")).to_be_disabled()
    rows.last.locator("select").select_option(label="Number")
    expect(rows.locator(".samples").last).to_have_text("12.50 · 8.71 · 1030.00")
    rows.first.locator("input").fill("shop title")
    tab.keyboard.press("Enter")
    expect(rows.first.locator("input")).to_have_value("ex:shopTitle")
    assert "  ex:shopTitle: h1  # the shop\n" in text.input_value()
    tab.get_by_label("Delete schema:hasPart").click()
    expect(rows).to_have_count(1)
    rows.locator(".delete").click()
    expect(tab.locator("#result")).to_contain_text("No fields yet")
    for _ in range(4):
        tab.click("#undo")
    expect(text).to_have_value(PIPELINE)
    expect(tab.locator("#undo")).to_be_disabled()
    tab.click("#redo")
    expect(rows.last.locator("select")).to_have_value("decimal")


def test_a_name_that_cannot_be_used_is_explained(visit):
    tab, _ = visit(PIPELINE, PAGE, view=None)
    name = tab.locator(".field-name").last
    name.fill("name")
    name.press("Enter")
    expect(tab.locator(".field-obstacle")).to_contain_text("another field has that name")
    expect(name).to_have_value("schema:price")
    name.fill("shema:sku")
    name.press("Enter")
    expect(tab.locator(".field-obstacle")).to_contain_text("shema")
    expect(tab.locator("#text")).to_have_value(PIPELINE)
    tab.click(".field-obstacle .fix")
    expect(tab.locator("#text")).to_have_value(PIPELINE.replace("schema:price", "schema:sku"))


def test_a_field_shows_its_values_and_is_picked_again_in_its_place(visit):
    tab, page = visit(PIPELINE, PAGE, view=None)
    row = tab.locator(".field").nth(2)
    row.locator(".values").click()
    expect(tab.locator(".field-value")).to_have_text(["Pan", "Pot", "Wok"])
    expect(page.locator("[data-h2r-origin]")).to_have_text(["Pan", "Pot", "Wok"])
    row.get_by_text("Pick again").click()
    expect(tab.locator("#repicking")).to_contain_text("schema:name")
    page.get_by_text("Arlo").click()
    expect(tab.locator("#add")).to_have_text("Replace")
    tab.click("#add")
    expect(tab.locator("#text")).to_have_value(PIPELINE.replace("h2", ".brand"))
    expect(tab.locator("#repicking")).to_be_hidden()
    expect(row).to_contain_text("1 problem")


@pytest.mark.parametrize(
    ("right", "wrong", "word"),
    [("required", "requierd", "required"), (".price", ".prise", ".price")],
)
def test_a_suggestion_is_taken_with_one_click(visit, right, wrong, word):
    tab, _ = visit(PIPELINE.replace(right, wrong), PAGE, view=None)
    tab.get_by_role("button", name=f"Use {word}").click()
    expect(tab.locator("#text")).to_have_value(PIPELINE)


def test_a_mistyped_name_in_an_offer_is_fixed_with_one_click(visit):
    tab, page = visit(PIPELINE, PAGE, view=None)
    page.get_by_text("Arlo").click()
    tab.fill("#offer-name", "schema:brnad")
    tab.click("#preview >> text=Use schema:brand")
    tab.click("#add")
    expect(tab.locator(".field-name").last).to_have_value("schema:brand")
