"""A changed page is kept if it looks like an accident, and taken if it looks like an edit."""

import json
import shutil
from pathlib import Path

import pytest
from runs import write

import html2rdf
from html2rdf import RunError

pytestmark = pytest.mark.usefixtures("pipeline")

RULES = {
    "schema:name": "h1",
    "schema:publisher": ".site",
    "schema:size": {"select": ".size", "as": "integer"},
    "schema:description": ".about",
    "schema:image": {"select": "img", "attribute": "src"},
    "schema:award": ".award",
    "schema:comment": {"each": "li", "properties": {"schema:text": {}}},
}
BERTHS = html2rdf.load({"properties": RULES})
PAGES = 40


def framed(body):
    return f"<html><body><p class=site>Harbour Office</p>{body}<p>Open daily</p></body></html>\n"


def berth(number, **changes):
    parts = {
        "name": f"<h1>Berth {number}</h1>",
        "size": f"<p>Length: <b class=size>{1200 + number}</b> cm</p>",
        "about": f"<p class=about>Sheltered, with power and water, at pontoon {number}.</p>",
        "image": f"<img src=/photos/{number}.jpg>",
        "award": f"<p class=award>Best berth of {1980 + number}</p>" if number % 4 == 0 else "",
        "comments": f"<ul><li>Calm night {number}<li>Good showers {number}</ul>",
    }
    return framed("".join((parts | changes).values()))


def night(pipeline=BERTHS, **options):
    report = pipeline.run("in", "o.nq", state="state", base="https://harbour.example/", **options)
    return report, Path("o.nq").read_text()


@pytest.fixture
def good(pipeline):
    """The output of a first, good night."""
    for number in range(PAGES):
        write(f"in/{number}.html", berth(number))
    return night()[1]


ACCIDENTS = {
    "a renamed class": (berth(4).replace("class=size", "class=length"), '"1204" is still'),
    "a renamed rare class": (berth(4).replace("class=award", "class=prize"), "schema:award"),
    "a renamed attribute": (berth(4).replace("src=", "data-src="), "schema:image"),
    "other tags for records": (berth(4).replace("<li>", "<p>"), "schema:text"),
    "a bare notice": ("<html><h1>Wartungsarbeiten</h1></html>", "most of its other values"),
    "a notice in the site's frame": (framed("<h1>ログイン</h1>"), "most of its other values"),
    "a notice with an image": (framed("<h1>Oops</h1><img src=/e.png><li>Home"), "has lost"),
    "a shell that keeps the heading": (framed("<h1>Berth 4</h1>"), "most of what it had"),
    "a wrong encoding": (berth(4).replace("Calm", "C\ufffdlm"), "cannot be decoded"),
    "no values at all": ("<html><p>…</p></html>", "had values"),
    "a cut in a number": (berth(4)[: berth(4).index("1204") + 2], "stops short"),
    "a cut after the last value": (berth(4)[:-30], "stops short"),
}


@pytest.mark.parametrize(("markup", "message"), ACCIDENTS.values(), ids=ACCIDENTS)
def test_an_accident_is_kept_every_night_until_the_page_recovers(good, markup, message):
    write("in/4.html", markup)
    for _ in range(2):
        report, output = night()
        assert output == good
        assert {problem.page for problem in report.problems} == {"in/4.html"}
        assert message in report.problems[-1].message
    write("in/4.html", berth(4))
    report, output = night()
    assert (report.problems, output) == ([], good)


EDITS = {
    "a new size": berth(4, size="<p>Length: <b class=size>7</b> cm</p>"),
    "a size that is withdrawn": berth(4, size="<p>Not measured</p>"),
    "an award that is withdrawn": berth(4, award=""),
    "no more comments": berth(4, comments=""),
    "all values": berth(104),
    "all values, and no award": berth(105),
    "a new wrapper": berth(4).replace("<h1>", "<div><h1>").replace("</h1>", "</h1></div>"),
    "a comment after the end": berth(4, size="<b class=size>7</b>") + "<!-- cached -->",
}


@pytest.mark.parametrize("markup", EDITS.values(), ids=EDITS)
def test_an_edit_is_taken(good, markup):
    write("in/4.html", markup)
    report, output = night()
    assert (report.problems, report.changes["changed"]) == ([], 1)
    BERTHS.run("in", "plain.nq", base="https://harbour.example/")
    assert output == Path("plain.nq").read_text()


PIERS = """<html><h1>Piers</h1>
<div class="pier long"><b>North Pier</b> has lights and a crane at its far end</div>
<div class=jetty><b>Ferry Jetty</b> is closed to private boats on working days</div>
<div class="pier"><b>South Pier</b> dries out at low water, so take care there</div></html>"""
JETTY = PIERS.splitlines()[2]


def piers_after(markup, each):
    piers = html2rdf.load({"resources": [{"each": each, "properties": {"schema:name": "b"}}]})
    write("in/piers.html", PIERS)
    write("in/more.html", "<div class=pier><b>Old Mole</b></div>")
    night(piers)
    write("in/piers.html", markup)
    return night(piers)


@pytest.mark.parametrize("each", [".pier, .jetty", "div:is(.pier, .Jetty)"])
@pytest.mark.parametrize("name", ["pier", "jetty"])
def test_a_page_is_kept_if_one_alternative_of_a_selector_is_renamed(each, name):
    report, output = piers_after(PIERS.replace(name, "quay").replace("care", "heed"), each)
    [problem] = report.problems
    assert f'with the class "{name}"' in problem.message.lower()
    assert output.count("schema.org/name") == 4


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        (PIERS.replace(JETTY, ""), 2),
        (PIERS.replace("class=jetty", "class=pier"), 3),
        (PIERS.replace('class="pier"', "class=closed"), 2),
        (PIERS.replace(JETTY, "") + "<h2>Gone</h2>" + JETTY.replace("=jetty", "=past"), 2),
    ],
    ids=["removed", "the other class", "one of several gets a status", "moved to another list"],
)
def test_an_alternative_of_a_selector_may_lose_its_elements(markup, names):
    report, output = piers_after(markup, ".pier, .jetty")
    assert (report.problems, output.count("schema.org/name")) == ([], names + 1)


def berths_after(classes, pipeline):
    """Return the second night's report, after the second berth has got other classes."""
    pipeline = html2rdf.load(pipeline)
    write("in/more.html", "<ul><li><b class='berth pier'>Old Mole</b></ul>")
    for second in ("berth jetty", classes):
        items = f'<li><b class="berth pier">North Pier</b><li><b class="{second}">Ferry Jetty</b>'
        write("in/berths.html", f"<h1>Berths</h1><ul>{items}</ul>")
        report, _ = night(pipeline)
    return report


@pytest.mark.parametrize(
    ("dialect", "name"),
    [
        ("css", ".pier::text, .jetty::text"),
        ("jsoup", ".berth.pier, .berth.jetty"),
        ("jsoup", {"first_of": [".berth.pier", ".berth.jetty"]}),
        ("jsoup", {"first_of": [".pier, .jetty", "i"]}),
    ],
)
def test_a_renamed_class_is_noticed_in_each_kind_of_alternative(dialect, name):
    berths = {"each": "li", "properties": {"schema:name": name}}
    [problem] = berths_after("berth quay", {"dialect": dialect, "resources": [berths]}).problems
    assert 'with the class "jetty"' in problem.message


@pytest.mark.parametrize("selector", ["b::attr(class)", "li ::text", "b/* a berth */"])
def test_a_state_takes_any_selector_of_the_css_dialect(selector):
    pipeline = {"dialect": "css", "properties": {"schema:name": selector}}
    assert berths_after("berth quay", pipeline).problems == []


def test_an_element_may_pass_from_an_alternative_to_another_rule():
    rules = {"schema:name": ".pier, .jetty", "schema:alternateName": ".closed"}
    assert berths_after("berth closed", {"properties": rules}).problems == []


def test_force_accepts_an_accident_and_it_is_then_the_pages_past(good):
    write("in/4.html", framed("<h1>Closed for good</h1>"))
    assert "Closed for good" in night(force=True)[1]
    assert not night()[0].problems


def test_pages_that_get_the_very_same_values_are_kept_even_if_they_lose_no_rule(good):
    notice = berth(999)
    for number in (1, 2):
        write(f"in/{number}.html", notice)
    report, output = night()
    assert (report.changes["kept"], output) == (2, good)
    assert "same values as other changed pages" in report.problems[0].message
    # The last page that shows the notice has no other to be compared with.
    write("in/1.html", berth(1))
    assert night()[1] == good


def test_two_addresses_of_one_page_may_change_together(pipeline):
    for number in (1, 101):
        for name in range(6):
            write(f"in/{name}.html", berth(number if name < 2 else name))
        assert not night()[0].problems


def test_a_lost_required_value_is_kept(pipeline):
    strict = html2rdf.load(
        {"properties": RULES | {"schema:size": RULES["schema:size"] | {"required": True}}}
    )
    for number in range(4):
        write(f"in/{number}.html", berth(number))
    good = night(strict)[1]
    write("in/1.html", berth(1, size=""))
    assert night(strict)[1] == good


def test_a_changed_pipeline_may_drop_a_rule(good):
    write("in/4.html", berth(4, name="<h1>Quay</h1>"))
    report, output = night(html2rdf.load({"properties": {"schema:name": "h1"}}))
    assert not report.problems and "Quay" in output
    assert report.rule_changes["schema:size"] == -PAGES


def test_the_hash_of_a_pages_values_does_not_depend_on_its_neighbours(pipeline):
    """Small pages share batches, so a batch may end in the middle of any of them."""
    comments = "<ul>" + "".join(f"<li>Remark {number}" for number in range(170))
    for number in range(30):
        write(f"in/{number}.html", comments)
    report = BERTHS.run("in", "o.nt")
    assert list(report.pages_by_values.values()) == [30]


def test_the_files_of_a_folder_that_is_gone_are_kept_for_one_run(good):
    for number in range(3):
        write(f"in/north/{number}.html", berth(100 + number))
    whole = night()[1]
    shutil.rmtree("in/north")
    report, output = night()
    assert sorted(output.splitlines()) == sorted(whole.splitlines())
    assert "north/, which is now gone or empty" in report.problems[0].message
    report, output = night()
    assert (report.problems, output) == ([], good)


def test_small_losses_add_up_over_the_last_runs_until_force_sets_a_new_level(good):
    def withdraw(*numbers):
        for number in numbers:
            write(f"in/{number}.html", berth(number, size=""))

    withdraw(1, 2, 3)
    assert night()[0].rule_changes == {"schema:size": -3}
    withdraw(5, 6, 7)
    with pytest.raises(RunError, match=r"schema:size \(.size\) gave 34 values, down from 40"):
        night()
    assert not night(dry_run=True, max_loss=15)[0].problems
    night(force=True)
    withdraw(9, 10, 11)
    assert not night()[0].problems


def test_losses_are_net_of_additions(good):
    for number in range(20):
        Path(f"in/{number}.html").unlink()
        write(f"in/{100 + number}.html", berth(100 + number))
    assert not night()[0].problems


def test_another_base_is_suspect(good):
    with pytest.raises(RunError, match=r"--base was https://harbour\.example/"):
        BERTHS.run("in", "o.nq", state="state", base="https://harbor.example/")


@pytest.mark.parametrize(
    ("rules", "state"),
    [
        ({"properties": RULES, "where": {"select": "i", "match": "free"}}, "<i>let</i>"),
        ({"properties": RULES, "unless": "u"}, "<i>free</i><u>let</u>"),
        ({"properties": RULES | {"schema:description": {"select": ".about", "where": "i"}}}, ""),
    ],
)
def test_what_a_condition_now_leaves_out_is_an_edit_but_an_error_page_is_not(rules, state):
    pipeline = html2rdf.load(rules)
    for number in range(PAGES):
        write(f"in/{number}.html", berth(number, state="<i>free</i>"))
    night(pipeline)
    write("in/4.html", berth(4, state=state))
    write("in/5.html", "<html><body><p>Back soon</p></body></html>")
    report, output = night(pipeline)
    assert [Path(problem.page).name for problem in report.problems] == ["5.html"]
    assert "pontoon 4." not in output and "pontoon 5." in output


def test_an_edit_of_one_rule_does_not_accept_the_accidents_of_the_others(good):
    write("in/4.html", framed("<h1>Back soon</h1>"))
    report, output = night(html2rdf.load({"properties": {"schema:headline": "p"} | RULES}))
    assert report.kept_pages == 1 and "Back soon" not in output


@pytest.mark.parametrize("change", [{}, {"about": "<p class=about>Now in the south.</p>"}])
def test_a_renamed_folder_leaves_no_trace(pipeline, change):
    for number in range(10):
        write(f"in/north/{number}.html", berth(number))
    night()
    shutil.rmtree("in/north")
    for number in range(10):
        write(f"in/south/{number}.html", berth(number, **change))
    # Pages that have changed as well cannot be told from those of a folder that is lost.
    assert bool(night()[0].problems) == bool(change)
    report, output = night()
    assert not report.problems and "north" not in output


def test_a_new_page_that_shows_a_notice_is_left_out(good):
    for name in ("0-new", "4"):
        write(f"in/{name}.html", framed("<h1>Just a moment</h1>"))
    report, output = night()
    assert (len(report.problems), output) == (2, good)


def test_an_item_that_sells_out_is_known_by_its_heading(pipeline):
    stock = html2rdf.load({"properties": {"schema:price": "b", "schema:availability": "i"}})
    for number in range(10):
        write(f"in/{number}.html", f"<h1>Rope {number}</h1><b>{number}</b><i>In stock</i>")
    night(stock)
    write("in/1.html", "<h1>Rope 1</h1><i>Sold out</i>")
    write("in/2.html", "<h1>Error</h1><i>Try again</i>")
    assert [problem.page for problem in night(stock)[0].problems] == ["in/2.html"]


def test_embedded_data_that_vanishes_from_a_page_is_kept(pipeline):
    data = '<script type=application/ld+json>{"@context":"https://schema.org","name":"%s"}</script>'
    both = html2rdf.load({"embedded": ["json-ld"], "properties": {"schema:headline": "h1"}})
    for number in range(10):
        write(f"in/{number}.html", f"<h1>Mooring {number}</h1>" + data % f"Mooring {number}")
    good = night(both)[1]
    write("in/1.html", "<h1>Mooring 1</h1>")
    assert night(both)[1] == good


def test_records_may_move_through_the_pages_of_a_list(pipeline):
    item = {
        "schema:name": "b",
        "schema:discount": "i",
        "schema:sku": {"select": "u", "required": True},
    }
    stock = html2rdf.load({"properties": {"schema:hasPart": {"each": "li", "properties": item}}})

    def lay_out(items):
        for page in range(10):
            write(f"in/{page}.html", "".join(items[5 * page : 5 * page + 5]))
        return night(stock)[0]

    items = [f"<li><b>Rope {n}</b><u>R{n}</u>" + ("<i>10</i>" if n == 4 else "") for n in range(49)]
    lay_out(items)
    assert not lay_out(["<li><b>Twine</b>", *items]).kept_pages
    items[20] = "<li><b>Rope 20</b>"
    assert lay_out(["<li><b>Twine</b>", *items]).kept_pages == 1


def test_a_json_page_may_drop_a_field(pipeline):
    fields = {"schema:name": {"json": "name"}, "schema:discount": {"json": "sale"}}
    api = html2rdf.load({"accept": ["json"], "properties": fields})
    write("in/b.json", '{"name": "Twine"}')
    write("in/a.json", '{"name": "Rope", "sale": "10", "help": "</html>"}')
    night(api)
    write("in/a.json", '{"name": "Rope"}')
    assert not night(api)[0].problems


def test_kept_pages_are_no_loss_when_the_format_changes(good):
    for number in range(8):
        write(f"in/{number}.html", b"")
    for output in ("o.nq", "o.ttl", "o.trig"):
        report = BERTHS.run("in", output, state="state", base="https://harbour.example/")
        assert (report.kept_pages, report.rule_changes) == (8, {})


@pytest.mark.parametrize("format", ["zip", "gztar"])
def test_a_folder_that_an_archive_has_lost_is_kept(good, format):
    def archived():
        archive = shutil.make_archive("site", format, "in")
        return BERTHS.run(archive, "a.nq", state="other", base="https://harbour.example/")

    for number in range(3):
        write(f"in/north/{number}.html", berth(100 + number))
    archived()
    shutil.rmtree("in/north")
    assert archived().kept_pages == 3


def rope(number, **changes):
    fields = {"sku": 100 + number, "name": f"Rope {number}", "price": number + 0.25}
    fields |= {"about": f"Tørr 3/4 line {number}", "sale": 100 + number, "isNew": True} | changes
    return {key: value for key, value in fields.items() if value is not None}


def as_item(fields):
    item = {"@context": "https://schema.org", "@type": "Product"} | fields
    return f"<script type=application/ld+json>{json.dumps(item)}</script>"


FIELDS = {f"urn:x:{name}": {"json": name} for name in ("name", "price", "about", "sale", "isNew")}
JSON_SOURCES = {
    "a document": ({"accept": ["json"], "properties": FIELDS}, "json", json.dumps),
    "an item": (
        {"resources": [{"each": {"embedded": "schema:Product"}, "properties": FIELDS}]},
        "html",
        as_item,
    ),
    "a variable": (
        {"properties": {name: rule | {"variable": "item"} for name, rule in FIELDS.items()}},
        "html",
        lambda fields: "<script>var item = " + json.dumps(fields).replace("/", r"\/") + "</script>",
    ),
}


@pytest.mark.parametrize(("rules", "extension", "page_of"), JSON_SOURCES.values(), ids=JSON_SOURCES)
def test_a_renamed_json_key_is_kept_and_a_dropped_one_is_an_edit(rules, extension, page_of):
    ropes = html2rdf.load(rules)
    for number in range(10):
        write(f"in/{number}.{extension}", page_of(rope(number)))
    night(ropes)
    changed = [
        rope(0, price=None, cost=0.25),
        rope(1, about=None, summary=rope(1)["about"]),
        rope(2, sale=None),  # The same number is still there, as the sku.
        rope(3, isNew=None, isSoldOut=True),
    ]
    for number, fields in enumerate(changed):
        write(f"in/{number}.{extension}", page_of(fields))
    assert [Path(problem.page).stem for problem in night(ropes)[0].problems] == ["0", "1"]


def test_a_notice_that_has_the_sites_own_embedded_data_is_kept():
    site = as_item({"@type": "Organization", "name": "Chandlery", "telephone": "555"})
    embedded = html2rdf.load({"embedded": ["json-ld"]})
    for number in range(10):
        write(f"in/{number}.html", site + as_item(rope(number)))
    night(embedded)
    write("in/1.html", site + "<h1>Back soon</h1>")
    write("in/2.html", site + as_item(rope(2, price=None, sale=None)))
    write("in/3.html", site + as_item(rope(33, sale=None)))
    report, output = night(embedded)
    assert [problem.page for problem in report.problems] == ["in/1.html"]
    assert '"Rope 1"' in output and '"Rope 33"' in output


def test_a_notice_in_a_frame_that_keeps_some_values_is_kept(good):
    gone = {"size": "", "comments": ""}
    write("in/1.html", berth(1, about="<p class=about>No database</p>", **gone))
    write("in/2.html", berth(2, name="<h1>Berth 2 (let)</h1>", **gone))
    report, _ = night()
    assert [problem.page for problem in report.problems] == ["in/1.html"]
    assert "other words in place of its text" in report.problems[0].message


def test_embedded_data_that_stays_in_the_frame_does_not_hide_a_notice():
    both = html2rdf.load({"embedded": ["json-ld"], "properties": RULES})
    for number in range(10):
        write(f"in/{number}.html", berth(number, data=as_item(rope(number))))
    good = night(both)[1]
    write("in/1.html", framed("<h1>Back soon</h1>" + as_item(rope(1))))
    assert night(both)[1] == good
