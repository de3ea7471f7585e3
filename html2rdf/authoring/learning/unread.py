"""Counting the values that look like a field's example, but that the field's rules do not read."""

import re
from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.cuts import shape_pattern
from html2rdf.authoring.learning.element_selectors import tag_of
from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.finders import depends_on_position
from html2rdf.authoring.learning.learner import LearntRule
from html2rdf.authoring.learning.likeness import Form, Trait, column_of, tag_path, trait_of
from html2rdf.authoring.learning.outline import content_classes, is_in_boilerplate
from html2rdf.authoring.learning.tables import heading_of
from html2rdf.authoring.learning.trial import quote_value
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.lines import ends_a_line
from html2rdf.dom.text import text_of

_MIN_UNREAD_IN_PAGE = 2
_MIN_ITEMS_IN_OTHER_LIST = 3
_LONGEST_ITEM = 200
_YEAR = re.compile(r"\d{4}")
_DIGITS = re.compile(r"\d\d")


def describe_unread(rule: LearntRule, texts_read: Sequence[object], records: Records) -> str:
    """Return a message that counts the unread values like a rule's example, or "" if none are.

    `texts_read` has the texts that the field's rules find, before any conversion. A rule for a
    whole page is suspect only if it picks by position, since the page may then be a list.
    """
    area, _ = rule.given[0]
    occurrence, is_for_page = rule.candidate.occurrence, area.node is area.tree.root
    if "json" in rule.keys or (is_for_page and not depends_on_position(rule.keys)):
        return ""
    element = area.tree.original(occurrence.element)
    if occurrence.element in area.tree.sections or not isinstance(element, Element):
        # The value is bare text, in a line or among siblings.
        element = element.parent or element
    assert isinstance(element, Element)
    trait = trait_of(occurrence, [occurrence.element], area.tree)
    if trait.form is Form.TEXT and not (is_for_page or _classes_of(element)):
        return ""
    read = {" ".join(str(text).split()) for text in texts_read}
    all_read = "\n".join(read)
    page = Area(area.tree.root, area.tree)
    # With no headers, further columns of dates may be further records, set side by side.
    any_column = trait.form is Form.DATE and not is_for_page and not heading_of(element, area)
    places = list(_in_same_place(element, page, any_column=any_column))
    if not is_for_page and trait.form is Form.DATE and "above" not in rule.keys:
        places += _in_other_lists(trait, page, records)
    unread = dict.fromkeys(
        text
        for other in places
        for text in _values_in(other, trait)
        if text not in read and text not in all_read and not _holds_any(text, read, trait)
    )
    if len(unread) < (_MIN_UNREAD_IN_PAGE if is_for_page else 1):
        return ""
    first = quote_value(next(iter(unread)))
    if len(unread) == 1:
        return f"1 value like the example goes unread: {first}"
    return f"{len(unread):,} values like the example go unread, such as {first}"


def _classes_of(element: Element) -> tuple[str, ...]:
    return content_classes(element.attr("class") or "")


def _in_same_place(example: Element, page: Area, *, any_column: bool) -> Iterator[Element]:
    """Yield the elements with the example's tag, classes and column, under the same tags.

    An element with a class of its own may stand anywhere.
    """
    classes, path, column = _classes_of(example), tag_path(example), column_of(example)
    has_asides = is_in_boilerplate(example)
    for element in page.find(tag_of(example)):
        if _classes_of(element) != classes or not (classes or tag_path(element) == path):
            continue
        is_in_column = any_column or column_of(element) == column
        if is_in_column and (has_asides or not is_in_boilerplate(element)):
            yield element


def _in_other_lists(trait: Trait, page: Area, records: Records) -> list[Element]:
    """Return the short blocks outside the records that have a date, as the example does.

    They count only if several have the same place in the page, as the items of a list do.
    """
    if trait.attribute:
        return []
    read: set[Node] = {node for record in records.areas for node in record.nodes}
    blocks: dict[Element, None] = {}
    pending = [page.node]
    for node in pending:
        if type(node) is not Text:
            pending += [child for child in node.children if child not in read]
        elif _DIGITS.search(node.text):
            block = next(filter(ends_a_line, node.ancestors), None)
            if type(block) is Element and len(block.text.strip()) <= _LONGEST_ITEM:
                blocks[block] = None
    lists: dict[object, list[Element]] = {}
    for block in blocks:
        if _values_in(block, trait) and not is_in_boilerplate(block):
            lists.setdefault((block.tag, *tag_path(block)), []).append(block)
    return [b for items in lists.values() if len(items) >= _MIN_ITEMS_IN_OTHER_LIST for b in items]


def _values_in(element: Element, trait: Trait) -> list[str]:
    """Return the values in an element that have the same form as the example."""
    text = element.attr(trait.attribute) or "" if trait.attribute else text_of(element)
    text = " ".join(text.split())
    if trait.form is Form.DATE:
        # Three short numbers are more often a version or a section, unless the example is so too.
        dates = [date[0] for date in DATES.finditer(text)]
        return [date for date in dates if _YEAR.search(date) or not _YEAR.search(trait.value)]
    if trait.form is Form.CODE:
        return re.findall(shape_pattern(trait.value), DATES.sub(" ", text))
    return [text] if text and trait.likeness_of(text) == 1 else []


def _holds_any(text: str, read: set[str], trait: Trait) -> bool:
    """Return whether a rule has cut some value out of a text or a link."""
    return trait.form in (Form.TEXT, Form.LINK) and any(value in text for value in read)
