"""From an empty pipeline to the exported file, by clicking and typing names alone."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

TOWNS = ["Vik", "Sund", "Nes", "Dal", "Berg"]
DAYS = [f"2024-05-1{number}" for number in range(5)]
FILES = [f"https://s.example/{number}.pdf" for number in range(5)]


def each_town(markup):
    return "".join(markup.format(n=number, town=town) for number, town in enumerate(TOWNS))


def click_text(tab, page, text):
    """Click on the first place that shows a text, even in the middle of a longer one."""
    x, y = page.locator("body").evaluate(
        """(body, text) => {
          const walker = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(text));
          const [node, range] = [walker.currentNode, body.ownerDocument.createRange()];
          range.setStart(node, node.data.indexOf(text));
          range.setEnd(node, node.data.indexOf(text) + 1);
          const box = range.getBoundingClientRect();
          return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        text,
    )
    frame = tab.locator("#frame").bounding_box()
    tab.mouse.click(frame["x"] + x, frame["y"] + y)


@pytest.fixture
def start(visit, tab):
    """Open a new pipeline on some pages. Gives a function that adds a field by clicks."""

    def start(*markups):
        _, page = visit(None, *(f"<title>Site</title>{markup}" for markup in markups))
        expect(page.locator("body")).not_to_be_empty()

        def add(text, name, *choices, shift_click=None):
            click_text(tab, page, text)
            tab.fill("#offer-name", name)
            expect(tab.locator(".written")).to_contain_text(f":{name}:")
            for choice in choices:
                tab.locator("#choices").get_by_text(choice, exact=True).click()
            if shift_click:
                page.get_by_text(shift_click).click(modifiers=["Shift"])
            tab.click("#add")
            expect(tab.locator("#offer")).to_be_hidden()

        return add

    return start


def exported(tab):
    """Return the columns of the exported CSV by their last names, without the page's own column."""
    tab.click("#open-export")
    tab.check("[value=csv]")
    with tab.expect_download() as download:
        tab.click("#download")
    header, *rows = csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    names = [name.rpartition(":")[2] for name in header]
    assert len(set(names)) == len(names)
    return {name: [row[at] for row in rows] for at, name in enumerate(names) if at}


def test_a_new_pipeline_has_no_error_and_exports_only_what_was_picked(start, tab):
    add = start("<h1>Pan</h1>")
    expect(tab.locator("#status")).to_have_text("0 triples")
    expect(tab.locator(".message")).to_have_count(0)
    add("Pan", "title")
    assert exported(tab) == {"title": ["Pan"]}


def test_a_saved_pipeline_with_only_a_comment_is_like_a_new_one(visit):
    tab, page = visit("# Pans", "<h1>Pan</h1>", "<h1>Pot</h1>", view="fields")
    page.get_by_text("Pan").click()
    tab.click("#add")
    expect(tab.locator("#text")).to_have_value(re.compile("# Pans\n.*h1", re.S))
    expect(tab.locator("#status")).to_contain_text("1 triple")
    tab.get_by_text("✕").locator("visible=true").click()
    expect(tab.locator("#status")).to_have_text("0 triples")
    for view in ("table", "graph", "pages", "fields"):
        tab.click(f"[data-view={view}]")
        expect(tab.locator(".message")).to_have_count(0)
    tab.click("#open-export")
    tab.click("#download")
    expect(tab.locator("#exported")).to_contain_text("no fields yet")


def test_a_list_of_sentences_whose_first_link_differs_among_other_paragraphs(start, tab):
    rows = each_town(
        "<p><a class=pdf href={n}.pdf>Ferry to {town}</a>, Permit No. 70{n}, "
        "Granted May 1{n}, 2024, 2024 HB {n}</p>"
    ).replace("class=pdf", "class=plain", 1)
    add = start(f"<div><p><a href=/all>Back to all permits</a></p>{rows}<p> </p></div>")
    add("Ferry to Vik", "name")
    add("Permit No.", "permit", '"Permit No. 700"')
    add("May 10", "date")
    add("Ferry to Vik", "link")
    assert exported(tab) == {
        "name": [f"Ferry to {town}" for town in TOWNS],
        "permit": [f"Permit No. 70{number}" for number in range(5)],
        "date": DAYS,
        "link": FILES,
    }


@pytest.mark.parametrize(
    "line",
    [
        "<a href={n}.pdf>Friday, May 1{n}, 2024 at noon</a><br>",
        "<a href={n}.pdf>Friday, May 1{n}, 2024 at noon<br></a>",
        "May 1{n}, 2024 in {town} <a href={n}.pdf>at noon</a><br>",
    ],
)
def test_lines_are_records(start, tab, line):
    add = start(f"<h1>Harbour board</h1><p><b>Minutes</b><br>{each_town(line)}</p>")
    add("May 10", "date")
    add("at noon", "link")
    assert exported(tab) == {"date": DAYS, "link": FILES}


def test_a_bare_text_joins_the_lines_that_are_records_already(start, tab):
    add = start("<p>" + each_town("May 1{n}, 2024: <a href={n}.pdf>{town} quay</a><br>"))
    add("Vik quay", "name")
    add("May 10", "date")
    assert exported(tab) == {"name": [f"{town} quay" for town in TOWNS], "date": DAYS}


def test_a_link_gives_its_text_unless_the_name_asks_for_its_address(start, tab):
    add = start(*(f"<h1>Soup</h1><p>By <a href=/{name}>{name}</a>" for name in ("Ann", "Bo")))
    add("Ann", "author")
    add("Ann", "authorLink")
    links = ["https://s.example/Ann", "https://s.example/Bo"]
    assert exported(tab) == {"author": ["Ann", "Bo"], "authorLink": links}


def test_a_list_of_things_keeps_their_amounts(start, tab):
    items = {"2 dl": "cream", "650 g": "cod", "": "salt", "½ tsp": "pepper"}
    rows = (f"<li><div>{amount}</div><div><span>{what}</span>" for amount, what in items.items())
    add = start(f"<h1>Soup</h1><ul>{''.join(f'{row}</div>' for row in rows)}</ul>")
    add("cod", "ingredients")
    assert exported(tab) == {"ingredients": ["2 dl cream|650 g cod|salt|½ tsp pepper"]}


def test_a_shift_click_in_an_empty_record_fills_it_and_adds_no_second_values(start, tab):
    cards = each_town(
        "<article><h3>{town}</h3><p><b>File:</b> <a href={n}.pdf>notice {town}</a></p>"
        "<p><b>Other:</b> <a href=plan{n}.pdf>plan {town}</a></p></article>"
    )
    add = start("Other:".join(cards.rsplit("File:", 1)))
    add("Vik", "name")
    add("notice Vik", "link", shift_click="notice Berg")
    assert exported(tab) == {"name": TOWNS, "link": FILES}


def test_a_click_in_the_menu_reads_the_same_text_in_the_content(start, tab):
    menu = "<nav><dl><dt>North</dt><dd><a href=/v>Vik</a></dl><dl><dt>South<dd><a href=/s>Sund</a>"
    add = start(
        *(f"{menu}</dl></nav><h1>Rower</h1><h2 class=club>{town}</h2>" for town in TOWNS[:3])
    )
    add("Vik", "club")
    assert exported(tab) == {"club": TOWNS[:3]}


def test_a_row_that_is_only_a_subheading_is_no_record(start, tab):
    rows = each_town("<tr><td>May 1{n}, 2024<td>{town}<td>70{n}")
    add = start(f"<table><tr><th>Day<th>Town<th>Permit<tr><td>May<td>&nbsp;<td>{rows}</table>")
    add("Vik", "town")
    add("May 10", "date")
    assert exported(tab) == {"town": TOWNS, "date": DAYS}


def test_a_table_without_a_header_is_a_list(start, tab):
    rows = each_town("<tr><td><a href={n}.pdf>HB 24-70{n}</a><td>{town}<td>May 1{n}, 2024")
    add = start(f"<table>{rows}</table>")
    add("Sund", "town")
    add("HB 24-701", "link")
    assert exported(tab) == {"town": TOWNS, "link": FILES}


def test_rows_of_labels_and_values_are_the_fields_of_a_record(start, tab):
    row = "<div class=row><div class=left>{}</div><div class=right>{}</div></div>"
    facts = {"Home port": "{town}", "Granted on": "May 1{n}, 2024", "Boat": "The Gull of {town}"}
    card = "".join(row.format(*fact) for fact in facts.items())
    add = start(f"<main>{each_town(f'<div class=row>{card}</div>')}<div class=row>More</div>")
    add("Vik", "town")
    add("May 10", "date")
    assert exported(tab) == {"town": TOWNS, "date": DAYS}


def test_a_heading_gives_its_value_to_the_records_below_it(start, tab):
    rows = "<tr><th>Town<th>Boats<tr><td>{town}<td>1<tr><td>Old {town}<td>2"
    add = start(each_town(f"<h3>Week of May 1{{n}}, 2024</h3><table>{rows}</table>"))
    add("Vik", "town")
    add("May 10", "date")
    towns = [name for town in TOWNS for name in (town, f"Old {town}")]
    assert exported(tab) == {"town": towns, "date": sorted(DAYS * 2)}


def test_a_number_is_cut_out_whole_on_every_page(start, tab):
    markup = "<h1>Pan</h1><b lang=en>Now ${} each, 3 left</b>"
    add = start(markup.format("210"), markup.format("1,280"))
    add("Now", "price", '"210"')
    assert exported(tab) == {"price": ["210", "1280"]}


def test_the_export_names_the_fields_that_are_empty(visit):
    pipeline = """\
properties:
  schema:name: h1
  schema:sku: .sku
  schema:url: [.new, .old]
  schema:hasPart: {each: li, properties: {schema:name: b, schema:color: i}}
"""
    pages = "<h1>A</h1><p class=new>N<li><b>Pan</b><i>red</i><li><b>Pot</b>", "<li><b>Lid</b>"
    tab, _ = visit(pipeline, pages[0], f"<p class=old>O{pages[1]}")
    tab.click("#open-export")
    tab.click("#download")
    expect(tab.locator("#exported .note", has_text="is empty")).to_have_text(
        [
            "schema:name is empty in 1 of 2 pages.",
            "schema:sku is empty everywhere.",
            "schema:color is empty in 2 of 3 records.",
        ]
    )


def test_the_table_and_the_graph_follow_the_inputs(visit, tab, command, tmp_path):
    (tmp_path / "pages/b.json").write_text('{"name": "Data"}')
    _, address = command()
    tab.goto(address)
    expect(tab.locator("#status")).to_contain_text("1 triple")
    tab.click("[data-view=table]")
    names = tab.locator(".records td:nth-child(2)")
    expect(names).to_have_text(["Title"])
    (tmp_path / "pages/c.html").write_text("<h1>Later</h1>")
    expect(names).to_have_text(["Title", "Later"])
    tab.fill("#text", "accept: [json]\nproperties:\n  schema:name: {json: name}\n")
    expect(names).to_have_text(["Data"])
    tab.click("[data-view=graph]")
    expect(tab.locator(".graph")).to_contain_text("1 triple from 1 page")
