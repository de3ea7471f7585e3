import pytest
from turbohtml import parse

from html2rdf.dom.tables.header_names import header_key
from html2rdf.dom.tables.labels import label_index
from html2rdf.dom.text import text_of


def values(markup, label="Keel", within=None):
    page = parse(markup)
    index = label_index(page.select_one(within) if within else page)
    return [text_of(value) for value in index.get(header_key(label), [])]


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th>Keel<td>oak",
        "<tr><th colspan=2>Tern<tr><td colspan=2><img src=a><tr><th>Keel<td>oak",
        "<tr><td>Keel<td>oak<tr><td>Mast<td>pine",
        "<tr><td><b>Keel:</b><td>oak",
        "<tr><td>Keel<td>:<td>oak",
        "<tr><td>Keel<td><td>oak<tr><td>Mast<td>&nbsp;<td>pine",
        "<tr><td><img src=a><td>Keel<td>oak",
        "<tr><td>1<td>Keel:<td>oak",
        "<tr><th>&nbsp;•&nbsp;keel <td>oak",
        "<tr><th>Keel<sup>[2]</sup>:<td>oak",
        "<tr><th>Keel*<td>elm<tr><th>Keel<td>oak",
        "<tr><th>Mast<td>pine<th>Keel<td>oak<th>Deck<td>teak",
        "<tr><td>Broken<td>Keel<td>Keel<td>oak",
        "<tr><td>Mast<td>pine<td><td>Keel<td>oak",
        "<tr><th>Part<th>Wood<tr><td>Keel<td>oak",
        "<tr><th>Part<th>Wood<tr><td>Mast<td>pine<tr><th>Keel<th>oak",
        "<tr><th>Mast<td rowspan=2>oak<tr><th>Keel",
        "<tr><th rowspan=2>Hull<th>Deck<td>teak<tr><th>Keel<td>oak",
        "<tr><td rowspan=2>Hull<td>Deck<td>teak<tr><td>Keel<td>oak",
        "<tr><th colspan=2>Keel<td colspan=2>oak<tr><th>a<td>b<th>c<td>d",
        "<tr><td>Menu<td><table><tr><th>Keel<td>oak</table>",
    ],
)
def test_a_label_in_a_table(rows):
    assert values(f"<table>{rows}</table>") == ["oak"]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th rowspan=2>Keel<td>oak<tr><td>elm<tr><th>Mast<td>pine</table>",
        "<table><tr><td rowspan=2>Keel<td>oak<tr><td>elm</table>",
        "<table><tr><th>Keel<td>oak<td>elm</table>",
        "<dl><dt>Keel<dd>oak<dd>elm<dt>Mast<dd>pine</dl>",
        "<dl><dt>Keel<dt>Deck<dd>oak<dd>elm</dl>",
        "<dl><div><dt>Keel<dd>oak</div><div><dt>Keel:</dt><div><dd>elm</div></div></dl>",
        "<dl><dt>Keel<dd>oak</dl><table><tr><th>Keel<td>elm</table>",
    ],
)
def test_several_values_come_in_document_order(markup):
    assert values(markup) == ["oak", "elm"]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Keel<th>Mast<tr><td>oak<td>pine</table>",
        "<table><thead><tr><td>Keel<td>Mast<tbody><tr><td>oak<td>pine</table>",
        "<table><tr><th>Keel<th>Mast<tr><td>oak<td>pine<tr><th>Keel<th>Mast</table>",
        "<table><tr><th>Ship<td>Tern<tr><th>Keel<th>Mast<tr><td>oak<td>pine</table>",
        "<table><tr><td><b>Keel</b><td><b>Mast</b><tr><td>oak<td>pine</table>",
        "<table><tr><td>Keel<td>Mast<td>Year<tr><td>oak<td>pine<td>1900</table>",
        "<table><tr><th colspan=2>Keel<tr><th>Mast<td>pine</table>",
        "<dl><div><dt>Keel</div><div><dt>Mast<dd>pine</div></dl>",
        "<dl><dt>Keel</dl><dl><dd>pine</dl>",
    ],
)
def test_a_text_that_is_not_a_label(markup):
    assert values(markup) == []


def test_nested_lists_are_kept_apart():
    markup = "<dl><dt>Hull<dd><dl><dt>Keel<dd>oak</dl><dd>black</dl>"
    assert (values(markup), values(markup, "Hull")) == (["oak"], ["Keel oak", "black"])


def test_only_the_element_is_searched():
    markup = (
        "<table><thead><tr><th>Keel<th>Wood<tbody><tr id=a><th>Keel<td>oak"
        "<tbody id=b><tr><th>Keel<td>elm</table><dl><div><dt>Keel<dd>ash</div></dl>"
    )
    found = [values(markup, within=part) for part in ("table", "tr", "#a", "#b", "dl", "div")]
    assert found == [["oak", "elm"], [], ["oak"], ["elm"], ["ash"], ["ash"]]
