"""From one example record, `suggest` must learn rules that read the whole list and no more."""

import json
import random
import re
from datetime import date
from itertools import groupby

import pytest
import yaml

import html2rdf

NAMES = [
    "Lee v. Berg",
    "Cedar, LLC v. Dale",
    "In re Fry",
    "Harbour Pilots and Lamp Keepers of the Northern Isles v. The Board of Tides and Others",
    "Eng v. Route 9 Diner",
    "Vik v. State",
    "Dahl v. Oak Mills, Inc.",
]
DAYS = [date(2024, 5, 17)] * 3 + [date(2024, 4, 26)] + [date(2024, 1, 5)] * 3
CASES = [
    {"name": name, "docket": f"24-{101 + n * 7}", "day": day, "link": f"/files/{n}x.pdf"}
    for n, (name, day) in enumerate(zip(NAMES, DAYS, strict=True))
]
A = '<a href="{link}">'
LONG = "{day:%B} {day.day}, {day.year}"
AROUND = (
    "<!doctype html><html lang=en><nav><ul><li><a href=/>Home</a><li><a href=/about>About</a></ul>"
    "</nav><h1>Rulings</h1><p>Open these with a <a href=//reader.example/>reader</a>.</p>{}"
    "<p><a href=/older>Older rulings</a></p><footer><p>Call 555-0100</p></footer>"
)

# Each layout is the markup of the list, of a group of records with one date, and of a record.
LAYOUTS = {
    "items under headings": (
        "{}",
        f"<h3>{LONG}</h3><ul>{{}}</ul>",
        f"<li>{A}{{docket}}</a> - {{name}}",
    ),
    "paragraphs under bold paragraphs": (
        "{}",
        "<p><b>Released on {day:%m/%d/%Y}:</b></p>{}",
        f"<p>{A}{{docket}}</a> <i>{{name}}</i></p>",
    ),
    "a table in each group": (
        "{}",
        f"<div class=day><div class=when>{LONG}</div><table><tr><th>No<th>Case{{}}</table></div>",
        f"<tr><td>{{docket}}<td>{A}{{name}}</a>",
    ),
    "heading rows": (
        "<table><tr><th>No<th>Case</tr>{}</table>",
        f"<tr><td colspan=2>{LONG}{{}}",
        f"<tr><td>{{docket}}<td>{A}{{name}}</a>",
    ),
    "heading rows and no header": (
        "<table>{}</table>",
        f"<tr><td><b>{LONG}</b><td>{{}}",
        f"<tr><td>{{docket}}<td>{A}{{name}}</a>",
    ),
    "a cell with a list": (
        "<table>{}</table>",
        f"<tr><td>{LONG}<td><ul>{{}}</ul>",
        f"<li>{A}{{name}}</a> ({{docket}})",
    ),
    "nested lists": (
        "<ul>{}</ul>",
        f"<li>{LONG}<ul>{{}}</ul>",
        f"<li>{A}{{name}}</a>, No. {{docket}}",
    ),
    "terms": ("<dl>{}</dl>", f"<dt>{LONG}{{}}", f"<dd>{{docket}}: {A}{{name}}</a>"),
    "lines under headings": (
        "<div>{}</div>",
        f"<b>{LONG}</b><br>{{}}<br>",
        f"{{docket}} {A}{{name}}</a><br>",
    ),
    "lines in a paragraph for each day": (
        "{}",
        f"<p><strong>{LONG}</strong><br>{{}}</p>",
        f"{A}{{docket}}</a> {{name}}<br>",
    ),
    "lines": ("<div>Latest first<br>{}</div>", "{}", f"{LONG} - {A}{{name}}</a> - {{docket}}<br>"),
    "several lines": (
        "<div>{}</div>",
        "{}",
        f"{A}{{name}}</a><br>Docket: {{docket}}<br>Filed: {LONG}<br><br>",
    ),
    "several lines that start with bare text": (
        "<div>{}</div>",
        "{}",
        f"{LONG}<br>No. {{docket}}<br>{A}{{name}}</a><br><br>",
    ),
    "several lines between rules": (
        "<div>{}</div>",
        "{}",
        f"{{name}}<br>Docket: {{docket}}<br>Filed: {LONG}<br>{A}PDF</a><hr>",
    ),
    "preformatted lines": (
        "<pre>{}</pre>",
        "{}",
        f"{A}{{docket}}</a> {{day:%m/%d/%Y}} {{name}} (Court of Appeals)\n",
    ),
    "a name after a date": (
        "{}",
        "{}",
        f"<p>{A}{{docket}}</a>, {LONG}, {{name}}</p>",
    ),
    "a year in an element of its own": (
        "{}",
        "{}",
        "<div class=case><div><span>{day:%B} {day.day}</span>, <span>{day.year}</span></div>"
        f"<h3>{A}{{name}}</a></h3><p>{{docket}}</p></div>",
    ),
    "plain links": ("<div>{}</div>", "{}", f"{A}{{docket}}, {{name}}, {{day:%m/%d/%y}}</a> "),
    "pairs of rows": (
        "<table><tr><td colspan=2>Click a name{}</table>",
        "{}",
        f"<tr><td>{A}{{name}}</a><td>{{docket}}<tr><td colspan=2>Filed {LONG}",
    ),
    "labelled rows": (
        "<table>{}</table>",
        "{}",
        f"<tr><td><b>Parties</b><td>{{name}}<tr><td><b>No</b><td>{{docket}}"
        f"<tr><td><b>Day</b><td>{LONG}<tr><td><b>File</b><td>{A}PDF</a>",
    ),
    "a header of plain cells": (
        "<table><tr><td>Day<td>No<td>Case<td>File{}<tr><td colspan=4><a href=?p=2>2</a></table>",
        "{}",
        f"<tr><td>{{day:%m/%d/%y}}<td>{{docket}}<td>{{name}}<td>{A}PDF</a>",
    ),
    "a header in each group": (
        "<table>{}</table>",
        "<tr><td>{day:%B %Y}<tr><td>Day<td>No<td>Case{}",
        f"<tr><td>{{day:%b. %d, %Y}}<td>{A}{{docket}}</a><td>{{name}}",
    ),
    "a citation after the name": (
        "<ul>{}</ul>",
        "{}",
        f"<li>{A}{{name}}, 2024 NI 5{{day.day}}</a> <span>{{docket}}</span> <time>{LONG}</time>",
    ),
    "sections": (
        "{}",
        "{}",
        f"<h3>{{name}}</h3><p>No. {{docket}}</p><p>Decided {LONG}</p><p>{A}Read it</a></p><hr>",
    ),
    "rows of a card": (
        "{}",
        "{}",
        "<div class=row><div class=row><div>Docket Number</div><div>{docket}</div></div>"
        "<div class=row><div>Case Name</div><div>{name}</div></div>"
        f"<div class=row><div>Release Date</div><div>{LONG}</div></div><div class=row>"
        f"{A}PDF</a> <a href=/{{docket}}.docx>Word</a></div></div>",
    ),
    "cells of a grid": (
        "<div class=grid>{}</div>",
        "{}",
        f"<div>{LONG}</div><div>{{docket}}</div><div>{A}{{name}}</a></div>",
    ),
}


def listing(layout, cases=CASES):
    whole, group, record = LAYOUTS[layout]
    groups = (
        group.format("".join(record.format(**case) for case in members), day=day)
        for day, members in groupby(cases, lambda case: case["day"])
    )
    return AROUND.format(whole.format("".join(groups)))


def expected(case, fields=("name", "docket", "day", "link")):
    values = case | {"day": str(case["day"]), "link": f"https://court.example{case['link']}"}
    return {f"ex:{name}": values[name] for name in fields}


def page(markup):
    return html2rdf.Page(markup, "https://court.example/")


def read(text, markup):
    [record] = html2rdf.load(yaml.safe_load(text)).records(page(markup))
    assert record.keys() == {"schema:hasPart"}, text
    return [
        {name: v[0] if isinstance(v, list) and len(v) == 1 else v for name, v in part.items()}
        for part in record["schema:hasPart"]
    ]


@pytest.mark.parametrize("example", [0, 5])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_record_teaches_the_list_and_the_next_page(layout, example):
    text = html2rdf.suggest(page(listing(layout)), expected(CASES[example])).text
    assert read(text, listing(layout)) == list(map(expected, CASES)), text
    assert "unread" not in text and "unlike" not in text, text
    shuffled = random.Random(example).sample(CASES, 5)
    assert read(text, listing(layout, shuffled)) == list(map(expected, shuffled)), text


@pytest.mark.parametrize("fields", [("docket", "day"), ("name", "link"), ("name", "day")])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_fields_are_enough(layout, fields):
    text = html2rdf.suggest(page(listing(layout)), expected(CASES[0], fields)).text
    assert read(text, listing(layout)) == [expected(case, fields) for case in CASES], text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_records_in_a_file(layout, tmp_path):
    made = from_two_records(listing(layout), tmp_path, expected(CASES[4]))
    assert read(made.text, listing(layout)) == list(map(expected, CASES)), made.text


def test_a_class_that_only_the_example_has_is_not_used():
    markup = listing("items under headings").replace(
        '<a href="/files/0', '<a class=fresh href="/files/0'
    )
    text = html2rdf.suggest(page(markup), expected(CASES[0])).text
    assert read(text, markup) == list(map(expected, CASES))


def test_records_under_a_heading_with_no_date_do_not_take_the_date_before():
    markup = listing("items under headings").replace("April 26, 2024", "To be announced")
    text = html2rdf.suggest(page(markup), expected(CASES[0])).text
    days = [record.get("ex:day") for record in read(text, markup)]
    assert days[2:5] == ["2024-05-17", None, "2024-01-05"]


def test_the_documents_of_a_meeting_are_no_records():
    meeting = (
        "<h3>May {0}, 2024</h3><ul><li><a href=/a{0}.pdf>Agenda</a>"
        "<li><a href=/m{0}.pdf>Minutes</a></ul>"
    )
    markup = AROUND.format("".join(map(meeting.format, (3, 10, 17))))
    example = {"ex:day": "2024-05-03", "ex:link": "https://court.example/a3.pdf"}
    text = html2rdf.suggest(page(markup), example).text
    assert [record["ex:link"][-7:] for record in read(text, markup)] == [
        "/a3.pdf",
        "a10.pdf",
        "a17.pdf",
    ]
    assert 'Check: 3 values like the example go unread, such as "/m3.pdf"' in text


def test_a_list_that_no_rule_can_divide_gets_a_count_of_what_is_unread():
    record = LONG + "<br>{docket}<br>{name}<br>"
    markup = AROUND.format(f"<div>{''.join(record.format(**case) for case in CASES)}</div>")
    text = html2rdf.suggest(page(markup), expected(CASES[0], ("name", "docket", "day"))).text
    assert re.search(r"Check: \d values like the example go unread", text), text


ITEM = f"<li><b>{LONG}</b> - {{name}} - {A}{{docket}}</a></li>"
ROW = f"<tr><td>{{day:%m/%d/%Y}}<td>{{docket}}<td>{A}{{name}}</a>"
# Each has the markup of the list with its first three records and the rest, and of both parts.
UNEVEN_LISTS = {
    "bold only at first": ("<ul>{}{}</ul>", ITEM, re.sub("</?b>", "", ITEM)),
    "two tags for bold": ("<ul>{}{}</ul>", ITEM, ITEM.replace("b>", "strong>")),
    "two kinds of dash": ("<ul>{}{}</ul>", ITEM, ITEM.replace(" - ", " &ndash; ")),
    "items, then paragraphs": ("<ul>{}</ul>{}", ITEM, ITEM.replace("li>", "p>")),
    "a mark only at first": ("<table>{}{}</table>", ROW.replace("{name}", "* {name}"), ROW),
    "a remark only at first": ("<table>{}{}</table>", ROW.replace("{name}", "{name}, et al."), ROW),
    "dates in two spellings": ("<table>{}{}</table>", ROW, ROW.replace("{day:%m/%d/%Y}", LONG)),
    "columns in two orders": (
        "<table><tr><th>Day<th>No<th>Case{}</table><table><tr><th>Case<th>Day<th>No{}</table>",
        ROW,
        f"<tr><td>{A}{{name}}</a><td>{{day:%m/%d/%Y}}<td>{{docket}}",
    ),
}


def uneven(whole, first, later):
    parts = ((first, CASES[:3]), (later, CASES[3:]))
    texts = ("".join(record.format(**case) for case in cases) for record, cases in parts)
    return AROUND.format(whole.format(*texts))


@pytest.mark.parametrize("name", UNEVEN_LISTS)
def test_a_list_whose_markup_changes_is_read_whole(name):
    markup = uneven(*UNEVEN_LISTS[name])
    text = html2rdf.suggest(page(markup), expected(CASES[0])).text
    assert read(text, markup) == list(map(expected, CASES)), text
    assert "Check:" not in text, text


@pytest.mark.parametrize(
    ("whole", "first", "later", "check"),
    [
        ("<table>{}</table><ul>{}</ul>", ROW, ITEM, "2 values like the example go unread"),
        (
            "<table>{}{}</table>",
            ROW,
            ROW.replace("{day:%m/%d/%Y}", ""),
            "4 of the 7 records have no value",
        ),
        (
            "<h2>Published</h2><ul>{}</ul><h2>Withdrawn</h2><ul>{}</ul>",
            ITEM,
            ITEM,
            'these are 2 lists of one form, under headings such as "Published" and "Withdrawn"',
        ),
    ],
)
def test_a_doubtful_list_does_not_look_sure(whole, first, later, check):
    text = html2rdf.suggest(page(uneven(whole, first, later)), expected(CASES[0])).text
    assert f"Check: {check}" in text, text


def test_periods_are_one_list():
    markup = uneven("<h2>May 2024</h2><ul>{}</ul><h2>Spring 2024</h2><ul>{}</ul>", ITEM, ITEM)
    assert "Check:" not in html2rdf.suggest(page(markup), expected(CASES[0])).text


def test_the_minutes_of_the_same_days_are_no_further_meetings():
    links = (
        f"<p><a href=/{kind}{day}.pdf>May {day}, 2024 {kind}</a></p>"
        for day in (3, 10, 17)
        for kind in ("Agenda", "Minutes")
    )
    markup = AROUND.format("".join(links))
    example = {"ex:day": "2024-05-03", "ex:link": "https://court.example/Agenda3.pdf"}
    text = html2rdf.suggest(page(markup), example).text
    assert ["Agenda" in record["ex:link"] for record in read(text, markup)] == [True] * 3
    assert "Check: 3 values like the example go unread" in text


def test_a_mention_under_another_term_does_not_hide_a_list_of_terms():
    settings = [("depth", "integer"), ("mode", "enum"), ("sync", "boolean"), ("dredge", "boolean")]
    term = (
        "<dt><code class=varname>{}</code> (<code class=type>{}</code>)</dt>"
        "<dd><p>Read when the harbour opens. {}</p></dd>"
    )
    mention = "See <code class=varname>sync</code>."
    terms = (term.format(*pair, mention if pair[0] == "depth" else "") for pair in settings)
    markup = AROUND.format(f"<dl>{''.join(terms)}</dl>")
    text = html2rdf.suggest(page(markup), {"ex:key": "sync", "ex:type": "boolean"}).text
    assert [(r["ex:key"], r["ex:type"]) for r in read(text, markup)] == settings, text


def test_an_iso_date_gets_no_format():
    record = "<li>{day} ({docket})</li>"
    markup = uneven("<ul>{}{}</ul>", record, record)
    text = html2rdf.suggest(page(markup), expected(CASES[0], ("day", "docket"))).text
    assert "as: date" in text and "format" not in text


def test_a_remark_beside_a_date_does_not_cost_the_type():
    markup = listing("a header in each group").replace(
        "Apr. 26, 2024", "Apr. 26, 2024 (moved here)"
    )
    assert read(html2rdf.suggest(page(markup), expected(CASES[0])).text, markup) == list(
        map(expected, CASES)
    )


def from_two_records(markup, folder, second):
    (folder / "a.html").write_text(markup, "utf-8")
    rows = (json.dumps({"page": "a.html", **row}) for row in (expected(CASES[0]), second))
    (folder / "e.jsonl").write_text("\n".join(rows), "utf-8")
    return html2rdf.suggest(examples_file=folder / "e.jsonl", base="https://court.example/")


def test_a_typo_in_the_second_record_is_a_warning(tmp_path):
    markup = listing("heading rows")
    made = from_two_records(markup, tmp_path, expected(CASES[4] | {"name": "Eng v. Root 9 Diner"}))
    assert read(made.text, markup) == list(map(expected, CASES))
    assert ["Root 9" in warning for warning in made.warnings] == [True]


def test_a_second_record_adds_a_list_with_other_markup(tmp_path):
    item = f"{A}{{name}}</a> <span>{{docket}}</span> <time>{LONG}</time>"
    new = "".join(f"<li>{item}".format(**case) for case in CASES[:4])
    old = "".join(f"<p class=old>{item}</p>".format(**case) for case in CASES[4:])
    markup = AROUND.format(f"<ul class=new>{new}</ul><div>{old}</div>")
    made = from_two_records(markup, tmp_path, expected(CASES[5]))
    assert read(made.text, markup) == list(map(expected, CASES)), made.text


@pytest.mark.parametrize(
    ("example", "wanted"),
    [
        ({"startDate": "2024-05-03"}, ["2024-05-03", "2024-06-07", "2024-07-30"]),
        ({"startDate": "2024-06-07"}, ["2024-05-03", "2024-06-07", "2024-07-30"]),
        ({"endDate": "2024-05-05"}, ["2024-05-05", "2024-06-07", "2024-08-01"]),
        ({"endDate": "2024-06-07"}, ["2024-05-05", "2024-06-07", "2024-08-01"]),
    ],
)
def test_one_end_of_a_range_of_dates(example, wanted):
    days = ["May 3-5, 2024", "June 7, 2024", "July 30 - August 1, 2024"]
    markup = AROUND.format(
        "<table><tr><th>Fair<th>When" + "".join(f"<tr><td>Fair<td>{d}" for d in days) + "</table>"
    )
    text = html2rdf.suggest(page(markup), example).text
    assert [value for record in read(text, markup) for value in record.values()] == wanted
    assert "match" not in text


def test_a_date_in_a_remark_is_no_heading():
    rows = [f"<tr><td>{case['docket']}<td>{case['name']}; from the county" for case in CASES]
    rows[2] += "<tr><td><td><div class=x71>Stayed on January 2, 2024</div>"
    rows[4] = rows[4].replace(" v. ", "; Ann Lee v. ")
    markup = (
        f"<table><tr><td><td><div class=x26>Orders of May 17, 2024</div>{''.join(rows)}</table>"
    )
    text = html2rdf.suggest(page(markup), expected(CASES[0], ("docket", "name", "day"))).text
    [record] = html2rdf.load(yaml.safe_load(text)).records(page(markup))
    assert "2024-01-02" not in str(record), text
    assert "Eng; Ann Lee v. Route 9 Diner'" in str(record), text
