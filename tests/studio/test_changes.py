"""The edits that the list of fields and the fixes make, on many shapes of YAML."""

from pathlib import Path

import pytest

from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.studio.fields.changes import FieldChoice
from html2rdf.studio.fixes import Message
from html2rdf.studio.inputs import StampedPage
from html2rdf.studio.page_view import PageView
from html2rdf.studio.picking import Pick
from html2rdf.studio.session import StudioSession

MARKUP = """<h1 title=Shop>Shop</h1><table><tr><th>Colour<th>Size<tr><td>Red<td>4</table>
    <li class=card><b>Pan</b><i>3</i><li class=card><b>Pot</b><i>4</i>"""
PAGE = StampedPage(Page(MARKUP, "https://s.example/"), "")
PIPELINES = sorted((Path(__file__).parents[2] / "pipelines").glob("*.yaml"))


def changed(text, number, change, value="", file="p.yaml"):
    session = StudioSession(file, Options())
    field = FieldChoice(number, session.run(text, PAGE)["fields"][number]["name"])
    answer = session.change_field(text, PAGE, field, change, value)
    return answer.get("text", answer.get("obstacle"))


@pytest.mark.parametrize(
    ("before", "number", "after"),
    [
        ("  # ---\n  a: h1 # gone\n  b: i # kept\n", 0, "  # ---\n  b: i # kept\n"),
        ("  a: h1\n  b:\n    select: i\n    index: 0", 1, "  a: h1\n"),
        ("  a: [h1, b, i]\n", 1, "  a: [h1, i]\n"),
        ("  a:\n    - h1\n    - select: b\n      index: 0\n", 1, "  a:\n    - h1\n"),
        ("  a:\n    - h1\n  b: i\n", 0, "  b: i\n"),
        ("  a: {each: li, properties: {b: b, c: i}}\n", 2, "  a: {each: li, properties: {b: b}}\n"),
        ("  a:\n    each: li\n    properties:\n      b: b\n", 1, "  a:\n    each: li\n"),
        ("  a:\n  - properties: {b: b}\n    each: li\n", 1, "  a:\n  - each: li\n"),
        ("  a: &x h1\n  b: *x\n", 1, "  a: &x h1\n"),
    ],
)
def test_delete(before, number, after):
    assert changed(f"properties:\n{before}", number, "delete") == f"properties:\n{after}"


@pytest.mark.parametrize(
    ("before", "number", "change", "value", "after"),
    [
        ("{a: [h1, b]}", 1, "name", "c", "{a: [h1], c: b}"),
        ("{a: h1}", 0, "name", "my title", "{myTitle: h1}"),
        ("{a: i}", 0, "type", "integer", "{a: {select: i, as: integer}}"),
        ("{a: {select: i, as: decimal, locale: de}}", 0, "type", "", "{a: {select: i}}"),
        ("{a: {select: i, lang: de}}", 0, "type", "integer", "{a: {select: i, as: integer}}"),
        (
            "{a: {select: i, as: decimal, unit: kg}}",
            0,
            "type",
            "integer",
            "{a: {select: i, as: integer, unit: kg}}",
        ),
    ],
)
def test_rename_and_retype(before, number, change, value, after):
    assert changed(f"properties: {before}\n", number, change, value) == f"properties: {after}\n"


def test_records_that_are_picked_again_keep_their_fields():
    text = "properties:\n  a:\n    each: tr\n    class: Thing\n    properties: {b: b}\n  c: h1\n"
    session = StudioSession("p.yaml", Options())
    card = [element.tag for element in PageView(PAGE.source, Options(), None).elements].index("li")
    offer = session.offer_again(text, PAGE, None, [], Pick(card, [card], []), FieldChoice(0, "a"))
    assert offer["text"] == text.replace("each: tr", f"each: {offer['rule'][10:-1]}")
    assert session.run(offer["text"], PAGE)["fields"][1]["values"] == ["Pan", "Pot"]


def test_a_value_stays_in_a_record_that_has_no_element_of_its_own():
    text = "properties:\n  a:\n    each: li\n    properties:\n      o: {properties: {p: u}}\n"
    name = [element.tag for element in PageView(PAGE.source, Options(), None).elements].index("b")
    session, pick = StudioSession("p.yaml", Options()), Pick(name, [name], [])
    offer = session.offer_again(text, PAGE, None, [], pick, FieldChoice(2, "p"))
    assert offer["text"] == text.replace("p: u", "p: b")


def test_records_with_one_iri_are_not_counted_as_empty():
    text = "properties: {a: {each: li, iri: 'https://s.example/1', properties: {b: b, c: u}}}"
    fields = StudioSession("p.yaml", Options()).run(text, PAGE)["fields"]
    assert [(field["count"], field["emptyIn"]) for field in fields] == [(2, 0), (2, 0), (0, 2)]


def test_a_rule_that_others_refer_to_is_not_deleted():
    assert "other rules refer to" in changed("properties:\n  a: &x h1\n  b: *x\n", 0, "delete")


def test_a_field_of_a_recursive_template_is_renamed_there():
    text = """\
templates:
  item: {properties: {name: b, part: {each: li li, use: item}}}
properties:
  item: {each: li, use: item}
"""
    names = [field["name"] for field in StudioSession("", Options()).run(text, PAGE)["fields"]]
    assert changed(text, names.index("name"), "name", "title") == text.replace("name", "title")


@pytest.mark.parametrize("path", PIPELINES, ids=lambda path: path.stem)
def test_each_field_of_the_sample_pipelines_is_renamed_alone(path):
    session, text = StudioSession(str(path), Options()), path.read_text("utf-8")
    for number, field in enumerate(session.run(text, PAGE)["fields"]):
        if field["isEditable"] and field["name"] != "resources":
            renamed = changed(text, number, "name", "ex:other", str(path))
            names = [each["name"] for each in session.run(renamed, PAGE)["fields"]]
            assert names.count("ex:other") == 1, renamed


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("propertys: {schema:name: h1}", "propertys", "properties"),
        ("properties: {schema:nmae: h1}", "nmae", "name"),
        ("properties: {shema:name: h1}", "shema", "schema"),
        ("properties: {schema:size: {select: i, as: integr}}", "integr", "integer"),
        ("properties: {schema:name: {select: h1, attribute: titel}}", "titel", "title"),
        ("properties: {schema:name: li.crad > b}", "crad", "card"),
        ('properties: {schema:name: "li:frist-child"}', '"li:frist-child"', "li:first-child"),
        (
            "properties:\n  schema:about:\n    rows: table\n    properties:\n"
            "      schema:color: {column: Colur}",
            "Colur",
            "Colour",
        ),
        (
            "templates: {card: {select: b}}\nproperties:\n  schema:name:\n    use: cart",
            "cart",
            "card",
        ),
        (
            "properties: {schema:name: {select: h1, map: {Shops: S}}}",
            "S}}}",
            'S}, replace: ["^Shop$", Shops]}}',
        ),
    ],
)
def test_a_suggestion_has_a_fix(text, wrong, right):
    session = StudioSession("p.yaml", Options())
    run = session.run(text, PAGE)
    notes = [step | {"message": "\n".join(step["notes"])} for step in run.get("steps", ())]
    shown = [*run["faults"], *run.get("problems", ()), *run.get("warnings", ()), *notes]
    first = next(each for each in shown if "did you mean" in each["message"])
    message = Message(first["message"], first["line"], first.get("pageText"))
    assert session.fixes(text, PAGE, message)[0]["text"] == text.replace(wrong, right)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_rule_that_leaves_its_list_takes_its_comments_along(line_end):
    start = "properties:\n  a:\n    - h1 # one\n"
    before = f"{start}    - select: 'b:not( #x)' # two\n      # three\n      index: 0 # four\n"
    after = changed(before.replace("\n", line_end), 1, "name", "c")
    assert after.startswith(f"{start}  # two\n  # three\n  # four\n  c:".replace("\n", line_end))


def test_a_field_that_is_picked_again_in_another_record_keeps_its_checks():
    text = "properties:\n  a: {each: li, properties: {c: i}}\n  p: {select: h1, required: true}\n"
    name = [element.tag for element in PageView(PAGE.source, Options(), None).elements].index("b")
    session, pick = StudioSession("p.yaml", Options()), Pick(name, [name], [], in_record=True)
    offer = session.offer_again(text, PAGE, None, [], pick, FieldChoice(2, "p"))
    assert "{c: i, p: {select: b, required: true}}" in offer["text"].replace('"', "")
