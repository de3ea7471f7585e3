"""From clicks to rules. Each test reads the values that the real engine then gives."""

import pytest

from html2rdf import Page
from html2rdf.dom.parsing import parse
from html2rdf.options import Options
from html2rdf.studio.inputs import StampedPage
from html2rdf.studio.picking import Pick
from html2rdf.studio.pipeline_file import STARTER
from html2rdf.studio.session import StudioSession

CARD = (
    '<div class=card data-sku="K{0}"><h2><a href="/p/{0}">Pan {0}</a></h2><img src="/{0}.png">'
    "<span class=price>£{0}.50</span> <a class=more href='/more/{0}'>More</a></div>"
)
CARDS = "<h1>Shop</h1><main>" + "".join(map(CARD.format, range(1, 5))) + "</main>"
EACH_CARD = "properties:\n  schema:hasPart:\n    each: .card\n"
TABLES = """<table class=facts><tr><th colspan=2>Norland
<tr><th>Capital<td>Sund<tr><th>Largest city<td id=x7><a href=/v>Vik</a><tr><th>Area<td>12</table>
<table class=cities><tr><th>City<th>People<th>Founded
<tr><td><a href=/v>Vik</a><td>900<td>1201<tr><td>Sund<td>700<td>1340
<tr><td>Nes<td>80<td>1500</table>"""


class Clicks:
    def __init__(self, markup, text=STARTER):
        self.text, self._page = text, Page(f"<title>T</title>{markup}", "https://s.example/")
        self._root, self._session = parse(self._page, None), StudioSession("p.yaml", Options())

    def offer(self, *selectors, unwanted=(), **choices):
        def numbers(each):
            return [self._root.select("*").index(self._root.select_one(s)) for s in each]

        pick = Pick(numbers(selectors)[0], numbers(selectors), numbers(unwanted), **choices)
        offer = self._session.offer(self.text, StampedPage(self._page, ""), None, [], pick)
        return offer | {"values": [value["text"] for value in offer["values"]]}

    def add(self, *selectors, **choices):
        offer = self.offer(*selectors, **choices)
        self.text = offer["text"]
        return offer


def test_a_paragraph_stands_for_all_like_it_or_for_itself():
    clicks = Clicks("<nav><p>Menu</nav><article><p>One<p class=ad>Buy<p>Two<p>Three</article>")
    assert clicks.offer("article p", unwanted=[".ad"])["values"] == ["One", "Two", "Three"]
    assert {"One", "Three"} <= set(clicks.offer("article p")["values"])
    assert clicks.offer("article p", alike=False)["values"] == ["One"]


def test_a_row_gives_rows_and_its_cells_give_columns_with_their_own_names():
    clicks = Clicks(TABLES)
    assert "rows:" in clicks.add(".cities tr + tr")["rule"]
    offers = [clicks.add(f".cities {cell}") for cell in ("a", "td + td", "td + td + td")]
    assert [offer["name"] for offer in offers] == ["ex:city", "ex:people", "ex:founded"]
    assert all("column:" in offer["rule"] for offer in offers)
    assert offers[0]["values"] == ["Vik", "Sund", "Nes"]


def test_a_cell_beside_a_label():
    offer = Clicks(TABLES).offer("#x7 a")
    assert (offer["rule"], offer["values"]) == ("ex:largestCity: {label: Largest city}", ["Vik"])


@pytest.mark.parametrize(
    ("selector", "reading", "first"),
    [
        ("h2 a", None, "Pan 1"),
        ("h2", "link", "<https://s.example/p/1>"),
        (".more", None, "<https://s.example/more/1>"),
        ("img", None, "<https://s.example/1.png>"),
        (".card", "@data-sku", "K1"),
    ],
)
def test_a_click_in_a_record_gives_a_rule_for_all_records(selector, reading, first):
    offer = Clicks(CARDS, EACH_CARD).offer(selector, reading=reading)
    assert (offer["values"][0], offer["total"]) == (first, 4)


def test_a_field_that_is_picked_first_brings_its_record():
    clicks = Clicks(CARDS)
    assert "each:" in clicks.add(".price")["rule"]
    assert clicks.add("h2 a")["name"] == "schema:name"
    assert clicks.text.count("each:") == 1


def test_a_field_that_stays_outside_a_new_record_is_named():
    clicks = Clicks(CARDS)
    clicks.add(".price", in_record=False, alike=True)
    [note] = clicks.offer(".card")["notes"]
    assert "`schema:price` in line 3 reads inside" in note


@pytest.mark.parametrize("fault", ["  oops: {selct: a}\n", "  oops\n"])
def test_nothing_is_added_while_there_is_a_fault(fault):
    offer = Clicks(CARDS, EACH_CARD + fault).offer(".price")
    assert "line 4" in offer["obstacle"]
    assert "text" not in offer


@pytest.mark.parametrize("text", ["", "# soon\n", "locale: en\nproperties:\n"])
def test_a_pipeline_that_is_only_begun_takes_a_rule(text):
    assert Clicks(CARDS, text).offer("h1")["values"] == ["Shop"]


def test_names():
    clicks = Clicks(CARDS)
    assert [clicks.add("h1")["name"] for _ in range(3)] == [
        "schema:name",
        "schema:headline",
        "ex:name2",
    ]
    assert clicks.offer("h1", name="shop title")["rule"].startswith("ex:shopTitle:")
    assert "nope" in clicks.offer("h1", name="nope:title")["obstacle"]
    joined = clicks.offer("h1", name="schema:name")
    assert (joined["values"], "has a rule already" in joined["notes"][0]) == (["Shop"], True)
    assert Clicks(CARDS, "properties: {title: title}").offer("h1")["name"] == "name"


def test_a_type_can_be_declined():
    clicks = Clicks(CARDS, EACH_CARD)
    assert clicks.offer(".price")["values"][0] == "1.50"
    assert clicks.offer(".price", datatype="")["values"][0] == "£1.50"


def test_a_click_in_a_section_gives_a_rule_for_every_section():
    markup = "<h2>A</h2><p class=lead>x<p>y<h2>B</h2><p class=lead>z"
    clicks = Clicks(markup, "properties:\n  schema:hasPart: {each: h2, until: h2}\n")
    assert clicks.offer(".lead", alike=False)["values"] == ["x", "z"]
    assert clicks.offer("h2")["values"] == ["A", "B"]


@pytest.mark.parametrize(
    "text",
    [
        "resources:\n  - each: h1\n  - each: .card\n    class: schema:Product\n",
        "resources: {each: .card, class: schema:Product}\n",
        "properties:\n  schema:about:\n    each: main\n    resources:\n    - each: .card\n",
    ],
)
def test_a_click_goes_into_a_rule_under_resources(text):
    assert Clicks(CARDS, text).offer("h2 a")["values"] == ["Pan 1", "Pan 2", "Pan 3", "Pan 4"]


def test_a_name_is_not_taken_from_one_records_data():
    markup = "".join(f"<li><code>{n}_limit</code> (<code class=kind>int</code>)" for n in "abc")
    clicks = Clicks(markup, "properties:\n  schema:hasPart: {each: li}\n")
    assert clicks.offer(".kind")["name"] == "ex:kind"


def test_a_new_record_is_wide_enough_for_the_fields_beside_it():
    review = (
        "<li class=review><b class=by>User {0}</b><div class=body><i>{0} stars</i>"
        "<p class=words>It was meal number {0} for us.</p><span>{0} May</span></div>"
    )
    clicks = Clicks("<ul>" + "".join(map(review.format, range(1, 5))), "")
    clicks.add(".words")
    assert clicks.add(".by")["total"] == 4
    assert clicks.text.count("each:") == 1


@pytest.mark.parametrize(
    "rules",
    [
        "  schema:hasPart:\n  - &r {each: h1, iri: {select: h2 a}}\n  - {<<: *r, each: .card}\n",
        "  schema:hasPart: [h1, {each: h1}, {each: .card}]\n",
        "  schema:about: {each: main, use: t, resources: {each: h1}}\n"
        "templates:\n  t: {resources: {each: .card}}\n",
        "  schema:about: {each: main, use: t}\n"
        "templates:\n  t: {properties: {schema:hasPart: {each: .card, use: t}}}\n",
        "  schema:hasPart: {each: .card}\niri: https://s.example/shop\n",
    ],
)
def test_a_click_goes_into_the_rule_that_made_the_record(rules):
    offer = Clicks(CARDS, f"properties:\n{rules}").offer("h2 a", alike=False)
    assert offer["values"][-4:] == ["Pan 1", "Pan 2", "Pan 3", "Pan 4"]


def test_a_pick_joins_the_properties_of_an_included_template(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = "prefixes: {ex: 'urn:own:'}\ntemplates: {card: {each: .card, properties: {ex:t: h2}}}"
    (tmp_path / "m.yaml").write_text(model)
    clicks = Clicks(CARDS, "include: m.yaml\nproperties:\n  ex:card: {use: card}\n")
    assert len(clicks.add(".price")["values"]) == 4
    assert "{use: card, properties:" in clicks.text
    assert "prefixes" not in clicks.text


def test_a_fault_in_an_included_file_marks_no_line_of_the_editor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.yaml").write_text("\ntemplats: {}")
    page = StampedPage(Page(CARDS, "https://s.example/"), "")
    [fault] = StudioSession("p.yaml", Options()).run("include: m.yaml", page)["faults"]
    assert (fault["line"], fault["message"][:9]) == (0, "m.yaml:2:")


def test_tables_with_the_same_header_make_one_list():
    more = "<p>South<table><tr><th>City<th>People<th>Founded<tr><td>Os<td>60<td>1610</table>"
    clicks = Clicks(TABLES + more + "<table><tr><th>Lake<th>Depth<tr><td>Mjos<td>40</table>")
    assert clicks.offer(".cities a")["values"] == ["Vik", "Sund", "Nes", "Os"]
    assert clicks.offer(".cities")["total"] == 3


def test_a_labelled_line_gives_its_value_in_a_record_for_the_whole_card():
    card = (
        "<div class=row><div class=half><p>Boat number {0} of the fleet<br>Berth: B{0}<br>"
        "Owner: Skipper {0}</p></div><div class=half><p>She was painted in spring, and has "
        "{0} new sails.</p></div></div>"
    )
    clicks = Clicks("<main>" + "".join(map(card.format, range(1, 7))) + "</main>")
    assert clicks.add("p", text_number=1)["values"] == [f"B{number}" for number in range(1, 7)]
    assert "each: .row" in clicks.text


def test_a_title_with_a_colon_stays_whole():
    offer = Clicks("<h1>Boats: a history<br>Second edition</h1>").offer("h1", text_number=0)
    assert offer["values"] == ["Boats: a history Second edition"]


@pytest.mark.parametrize(
    "markup", ["<a href=/16a0144p-06.pdf>File</a>", "<b>Tuesday, March 3, 2015 at 3:00 p.m.</b>"]
)
def test_a_link_or_a_date_is_not_offered_as_a_currency(markup):
    [types] = [
        c
        for c in Clicks(markup).offer("a, b", reading="@href")["choices"]
        if c["key"] == "datatype"
    ]
    assert "currency" not in [option["value"] for option in types["options"]]


def options_of(offer, key):
    """Return the values of one choice of an offer, or [] if the offer lacks that choice."""
    choices = (choice for choice in offer["choices"] if choice["key"] == key)
    return [option["value"] for choice in choices for option in choice["options"]]


@pytest.mark.parametrize("text", ["02/11/2026", "02112026"])
def test_the_user_chooses_the_order_of_an_unclear_date(text):
    clicks = Clicks(f"<b>{text}</b>")
    offer = clicks.offer("b", name="date")
    assert offer["values"] == [text]
    assert options_of(offer, "datatype") == ["date, day first", "date, month first", ""]
    assert clicks.offer("b", name="date", datatype="date, day first")["values"] == ["2026-11-02"]
    assert clicks.offer("b", name="date", datatype="date, month first")["values"] == ["2026-02-11"]


@pytest.mark.parametrize("text", ["20260213", "02132026", "13022026"])
def test_eight_digits_are_a_date_only_under_such_a_name(text):
    clicks = Clicks(f"<b>{text}</b>")
    assert clicks.offer("b", name="startDate")["values"] == ["2026-02-13"]
    assert clicks.offer("b", name="code")["values"] == [text]


def test_a_bullet_before_each_item_is_left_out():
    items = {"2 dl": "cream", "650 g": "cod", "3": "eggs"}
    rows = (f"<li><i>☐ </i>{amount} <span>{what}</span>" for amount, what in items.items())
    clicks = Clicks(f"<ul>{''.join(rows)}</ul>")
    values = ["2 dl cream", "650 g cod", "3 eggs"]
    assert clicks.offer("span", name="ingredients")["values"] == values
    assert clicks.offer("span", name="ingredients", part="")["values"][0] == "☐ 2 dl cream"
    assert Clicks("<b>■■□ medium</b>").offer("b")["values"] == ["■■□ medium"]


def test_a_remedy_for_an_odd_value_keeps_the_chosen_part():
    texts = ["Lot 1 has 20 pans", "Lot 2 has 30 pans", "Lot 3 has 40 pans", "Lot 4 has 5-6 pans"]
    clicks = Clicks("".join(f"<p>{text}" for text in texts))
    remedies = options_of(clicks.offer("p", part="20", datatype="integer"), "remedy")
    assert remedies
    for remedy in remedies:
        values = clicks.offer("p", part="20", datatype="integer", remedy=remedy)["values"]
        assert values[-3:] == ["20", "30", "40"]
        assert len(values) == (4 if remedy == "report" else 3)
