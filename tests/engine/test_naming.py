import io
import re

import pytest

import html2rdf
from html2rdf.engine import chains

PAGE = "http://example.org/p"


def names(pipeline, html):
    """Return the subject that each text of a page is written under."""
    output = io.BytesIO()
    html2rdf.load(pipeline).run(html2rdf.Page(html, PAGE), output, format="nt")
    found = re.findall(r'^(\S+) \S+ "(.*)" \.$', output.getvalue().decode(), re.M)
    return {text: subject for subject, text in found}


def cards(card=None, offer=None, predicate="schema:offers"):
    offers = {"each": "b", "properties": {"schema:name": {}}, **(offer or {})}
    rule = {"each": "li", "properties": {predicate: offers, "schema:review": {"each": "i"}}}
    return {"properties": {"schema:hasPart": rule | (card or {})}}


def html(numbers):
    return "".join(f"<li id=c{n}><b>{n}a</b><i></i><b>{n}b</b>" for n in numbers)


NAMED = {"let": {"id": {"attribute": "id"}}, "iri": "#{id}"}


@pytest.mark.parametrize("card", [{}, NAMED])
@pytest.mark.parametrize("subjects", ["iri", "blank"])
def test_no_batch_size_shows_in_a_name(card, subjects, monkeypatch):
    pipeline = cards(card) | {"subjects": subjects}
    usual = names(pipeline, html(range(300)))
    assert len(set(usual.values())) == 600
    for size in (1, 7):
        monkeypatch.setattr(chains, "BATCH_SIZE", size)
        assert names(pipeline, html(range(300))) == usual


def test_a_new_record_renames_nothing_under_other_named_ones():
    before, after = (names(cards(NAMED), html(numbers)) for numbers in ([1, 2], [0, 1, 2]))
    assert before.items() < after.items()


def test_a_new_part_renames_nothing_under_other_unnamed_ones():
    before = names(cards(), "<li><b>a</b><li><b>z</b>")
    assert names(cards(), "<li><b>a</b><b>new</b><li><b>z</b>")["z"] == before["z"]


def test_a_name_outlasts_a_change_of_selector_and_a_new_rule():
    changed = cards(offer={"each": "li > b:not(.x)"})
    changed["properties"] = {"schema:about": {"each": "li"}, **changed["properties"]}
    assert names(changed, html([1, 2])) == names(cards(), html([1, 2]))


def test_other_predicates_and_classes_share_no_name():
    pipelines = [cards(), cards(predicate="schema:author"), cards(offer={"class": "schema:Offer"})]
    assert len({names(pipeline, html([1]))["1a"] for pipeline in pipelines}) == 3


def test_two_rules_of_one_predicate_count_apart():
    rules = [{"each": tag, "properties": {"schema:name": {}}} for tag in "bi"]
    pipeline = {"properties": {"schema:hasPart": rules}}
    before, after = names(pipeline, "<b>1</b><i>2</i>"), names(pipeline, "<b>1</b><b>3</b><i>2</i>")
    assert before.items() < after.items() and len(set(after.values())) == 3


def test_names_stay_short_and_distinct_at_any_depth():
    part = {"each": "> div", "use": "part"}
    template = {"properties": {"schema:name": {"attribute": "id"}, "schema:hasPart": part}}
    pipeline = {
        "templates": {"part": template},
        "properties": {"rdf:value": part | {"each": "#d0"}},
    }
    found = names(pipeline, "".join(f"<div id=d{n}>" for n in range(200))).values()
    assert len(set(found)) == 200 and max(map(len, found)) < 100


def test_classes_given_as_values_and_inverse_predicates_share_no_name():
    def name(inverse, kind):
        properties = {"schema:name": {}, "rdf:type": {"value": kind}}
        rule = {"each": "b", "inverse": inverse, "properties": properties}
        return names({"resources": rule}, "<b>1</b>")["1"]

    links, kinds = ("schema:isPartOf", "schema:about"), ("schema:Book", "schema:Movie")
    assert len({name(inverse, kind) for inverse in links for kind in kinds}) == 4
