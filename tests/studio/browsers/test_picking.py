"""What a click on a page proposes, and the choices that the offer then has."""

import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

SAMPLES = Path(__file__).parents[3] / "samples"
COURSES = (SAMPLES / "courses.html").read_text("utf-8")
TITLES = ["Spoon carving", "Build a clinker dinghy", "Forge a coat hook", "Dyeing with woad & weld"]


def choose(tab, label):
    tab.locator("#choices button", has_text=label).click()


def expect_values(tab, *texts):
    starts = [re.compile(f"^{re.escape(text)}( xsd:\\w+)?$") for text in texts]
    expect(tab.locator("#preview .given:not(.problem)")).to_have_text(starts)


def add(tab):
    tab.click("#add")
    expect(tab.locator("#offer")).to_be_hidden()


def cards(*contents):
    return "".join(
        f"<div class=card><h3>Pan {name}</h3><span class=price>{content}</span></div>"
        for name, content in zip("ABCDEFGH", contents, strict=False)
    )


@pytest.mark.parametrize("pipeline", [None, "properties:\n  schema:about: {each: article}\n"])
def test_a_shift_click_leaves_out_just_that_one(visit, pipeline):
    tab, page = visit(pipeline, COURSES)
    page.get_by_text("Spoon carving").click()
    expect(tab.locator(".given")).to_have_count(5)
    page.get_by_text("Willow baskets").click(modifiers=["Shift"])
    expect_values(tab, *TITLES)
    add(tab)
    # Without a pipeline, the record of the title that was left out is not made.
    expect(tab.locator("#status")).to_contain_text("9 triples" if pipeline else "8 triples")


def test_a_value_is_taken_without_its_label(visit):
    tab, page = visit(None, "<p><span>Phone:</span> 907 555 01<br><span>Fax:</span> 907 555 02</p>")
    for label, number in (("Phone", "907 555 01"), ("Fax", "907 555 02")):
        box = page.get_by_text(f"{label}:", exact=True).bounding_box()
        tab.mouse.click(box["x"] + box["width"] + 30, box["y"] + box["height"] / 2)
        expect_values(tab, number)
    choose(tab, re.compile("^Text$"))
    expect(tab.locator(".given")).to_contain_text("Phone: 907")


def test_one_line_of_an_element_can_be_taken(visit):
    tab, page = visit(None, "<address>1 Quay Road<br>Sund<br>Norland</address>")
    box = page.locator("address").bounding_box()
    tab.mouse.click(box["x"] + 10, box["y"] + box["height"] / 2)
    choose(tab, "This line")
    expect_values(tab, "Sund")


def test_a_price_gives_its_currency(visit):
    tab, page = visit(None, "<h1>Pan</h1><b class=price>8,71 €</b>")
    page.locator("b").click()
    expect_values(tab, "8.71")
    choose(tab, re.compile("currency", re.I))
    expect_values(tab, "EUR")
    expect(tab.locator("#offer-name")).to_have_value("schema:priceCurrency")


@pytest.mark.parametrize("kind", ["Product", "product"])
def test_metadata_lists_embedded_data_and_hidden_inputs(visit, kind):
    offers = [{"@type": "Offer", "price": "8.71", "priceCurrency": "EUR"}]
    product = {"@context": "https://schema.org", "@type": kind, "offers": offers}
    script = f"<script type=application/ld+json>{json.dumps(product)}</script>"
    tab, _ = visit(None, f"{script}<h1>Pan</h1><input type=hidden name=sku value=K7>")
    tab.click("#metadata summary")
    for label, value in (("priceCurrency", "EUR"), ("sku", "K7")):
        tab.locator("#metadata button", has_text=label).click()
        expect_values(tab, value)
        add(tab)
        expect(tab.locator("#text")).to_have_value(re.compile(f"schema:{label}: "))


def test_one_odd_price_keeps_the_type_and_gets_a_choice(visit):
    tab, page = visit(None, cards("8,71 €", "Sold out", "9,50 €", "from 74,95 €", "1,20 €"))
    page.locator(".price").first.click()
    expect_values(tab, "8.71", "9.50", "1.20")
    expect(tab.locator(".given.problem")).to_have_count(2)
    choose(tab, "Leave out")
    expect(tab.locator(".given.problem")).to_have_count(0)
    expect_values(tab, "8.71", "9.50", "1.20")
    choose(tab, "Take the number")
    expect_values(tab, "8.71", "9.50", "74.95", "1.20")


@pytest.mark.parametrize(
    "main",
    [
        "<div class=card><h1>Pot</h1><span class=price>$30.00</span></div>",
        "<div class=card><h1>Pot</h1><p class=price>$30.00</p></div>",
    ],
)
def test_the_main_price_is_taken_alone(visit, main):
    related = cards(*(f"${number}.50" for number in range(7)))
    tab, page = visit(None, main + (related.replace("span", "p") if "<p" in main else related))
    page.get_by_text("$30.00").click()
    expect_values(tab, "30.00")


def test_cards_with_only_a_title_are_records(visit):
    tab, page = visit(None, "".join(f"<a href=/{n}><h3>Pan {n}</h3></a>" for n in range(6)))
    page.get_by_text("Pan 1").click()
    expect(tab.locator(".given")).to_have_count(6)
    expect(tab.locator(".written")).to_contain_text("each:")


def test_a_date_is_no_label(visit):
    tab, page = visit(None, COURSES)
    page.get_by_text("Weaving").click()
    expect(tab.locator(".given")).to_have_count(9)
    expect(tab.locator(".written")).not_to_contain_text("label")


def test_a_taken_name_can_be_replaced(visit):
    tab, page = visit(None, "<title>Shop</title><h1>Pan</h1><h2>Pot</h2>")
    page.locator("h1").click()
    tab.fill("#offer-name", "name")
    add(tab)
    expect(tab.locator("#text")).to_have_value(re.compile("schema:name: h1\n$"))
    page.locator("h2").click()
    tab.fill("#offer-name", "name")
    choose(tab, "Replace it")
    add(tab)
    expect(tab.locator("#text")).to_have_value(re.compile("properties:\n  schema:name: h2\n$"))
    tab.fill("#text", "properties:\n  schema:name: [title, h2]\n")
    page.locator("h1").click()
    tab.fill("#offer-name", "name")
    choose(tab, "Replace it")
    add(tab)
    expect(tab.locator("#text")).to_have_value("properties:\n  schema:name: [h1]\n")


@pytest.mark.parametrize(
    ("header", "record"),
    [
        ("<tr><th>Town<th>People<th>Town<th>People", "<td>{}<td>{}"),
        ("<tr><th>Town<th>People<th><th>Town<th>People<th>", "<td>{}<td>{}<td>"),
        ("", "<td><b>{}</b><br><i>{}</i>"),
    ],
)
def test_records_side_by_side_in_a_row_stay_apart(visit, tmp_path, cli, header, record):
    towns = {"Vik": 900, "Sund": 700, "Nes": 80, "Dal": 65, "Berg": 42}
    cells = [record.format(*town) for town in towns.items()]
    rows = "".join(f"<tr>{''.join(cells[start : start + 2])}" for start in (0, 2, 4))
    tab, page = visit("", f"<table>{header}{rows}</table>")
    for text, name, values in (("Sund", "name", towns), ("900", "people", towns.values())):
        page.get_by_text(text).click()
        tab.fill("#offer-name", name)
        expect_values(tab, *map(str, values))
        add(tab)
    (tmp_path / "p.yaml").write_text(tab.input_value("#text"))
    output = cli("run", "p.yaml", "0.html").stdout
    pairs = re.findall(r'name "(\w+)" ;\s+ex:people "(\d+)"', output)
    assert {name: int(people) for name, people in pairs} == towns


def test_a_class_a_srcset_and_a_chosen_option_can_be_taken(visit):
    markup = """<b class="stars three">*</b><img srcset="a.png 1x, b.png 2x">
        <select><option>S<option selected>M</select>"""
    tab, page = visit(None, markup)
    page.locator("b").click()
    choose(tab, "class")
    expect_values(tab, "stars three")
    page.locator("img").click()
    choose(tab, "srcset")
    expect_values(tab, "<https://s.example/a.png>", "<https://s.example/b.png>")
    page.locator("select").click()
    expect_values(tab, "M")


def test_a_typed_name_outlasts_the_bar_and_a_double_click_adds_once(visit):
    tab, page = visit("", "<p><b>Pan</b> of iron</p>" + "<div>Filler</div>" * 80)
    page.locator("b").click()
    tab.fill("#offer-name", "abstract")
    tab.locator(".crumb", has_text=re.compile("^p$")).click()
    expect_values(tab, "Pan of iron")
    expect(tab.locator("#offer-name")).to_have_value("abstract")
    tab.dblclick("#add", delay=100)
    expect(tab.locator("#status")).to_contain_text("1 triple")
    expect(page.locator("[data-h2r-chosen]")).to_have_count(0)


def large_page(chance):
    """Return a page of some thousand elements, made of the samples and of labelled lines."""
    bodies = [path.read_text("utf-8").partition("<body")[2] for path in SAMPLES.glob("*.html")]
    parts = [f"<div{body}</div>" for body in sorted(bodies) if body]
    for number in range(150):
        price = chance.choice([f"{chance.randrange(900)},50 €"] * 8 + ["Sold out", "from 2 €"])
        parts.append(
            f"<div class=book><h3><a href=/b/{number}>Book {number}</a></h3><img src={number}.png>"
            f"<p><b>ISBN:</b> 978-{chance.randrange(10**6)}<br>Pages: {chance.randrange(900)}<br>"
            f"Street {number}<br>Town {number}</p><span class=price>{price}</span></div>"
        )
    return "<meta charset=utf-8><title>Fair</title>" + "".join(parts)


CLICK_AT_RANDOM = """(body, [place, shiftKey]) => {
  const elements = body.querySelectorAll("*");
  const target = elements[Math.floor(place * elements.length)];
  target.dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey }));
}"""
# A run that ends late replaces the rows and clears the origin, so the tracing then starts again.
TRACE_EVERY_TRIPLE = """async function trace() {
  const traced = [];
  for (const row of document.querySelectorAll("#result button.turtle")) {
    document.querySelector("#origin").replaceChildren();
    row.click();
    const started = Date.now();
    await null;
    while (!document.querySelector("#origin dl, .banner")) {
      if (!row.isConnected) return trace();
      if (Date.now() - started > 30000) throw new Error(`no origin for ${row.textContent}`);
      await new Promise((resolve) => setTimeout(resolve));
    }
    traced.push(document.querySelector("#origin").textContent);
  }
  return traced;
}"""


def test_random_clicks_and_every_triple_of_suggested_pipelines(visit, tab, command, tmp_path, cli):
    chance = random.Random(7)
    (tmp_path / "pages/a.html").write_text(large_page(chance), "utf-8")
    _, address = command()
    tab.goto(address)
    body = tab.frame_locator("#frame").locator("body")
    expect(body).to_contain_text("Book 149")
    for _ in range(15):
        with tab.expect_response("**/offer"):
            body.evaluate(CLICK_AT_RANDOM, [chance.random(), False])
        expect(tab.locator("#offer")).to_have_attribute("aria-busy", "false")
        if chance.random() < 0.3:
            body.evaluate(CLICK_AT_RANDOM, [chance.random(), True])
        click_any = "(all, place) => all[Math.floor(place * all.length)]?.click()"
        tab.locator("#choices button, .crumb").evaluate_all(click_any, chance.random())
        if chance.random() < 0.4:
            tab.press("#offer-name", "Enter")
        expect(tab.locator("#offer")).to_have_attribute("aria-busy", "false")
    tab.click("[data-view=turtle]")
    examples = ["--example", "name=Book 3", "--example", "street=Street 3"]
    for number, arguments in enumerate(([], examples)):
        suggested = cli("suggest", "pages/a.html", *arguments).stdout
        suggested = re.sub(r"(?m)^root_class:.*", "", suggested)
        tab.fill("#text", f"{suggested}\nroot_class: <urn:try:{number}>\n")
        expect(tab.locator("#result")).to_contain_text(f"urn:try:{number}")
        traced = tab.evaluate(TRACE_EVERY_TRIPLE)
        assert len(traced) > 100 and all("line" in text for text in traced)
    expect(tab.locator("#banners")).to_be_empty()
    assert (tmp_path / "terminal.txt").read_text().count("\n") == 1


def test_a_link_that_is_only_an_icon_can_be_picked_without_its_font(visit):
    tab, page = visit(None, "<p><a href=https://s.example/a.pdf><i class=icon-pdf></i></a>")
    page.locator("i").click()
    expect_values(tab, "<https://s.example/a.pdf>")
