"""Counting the values that look like a field's example, but that the field's rules do not read."""

import re
from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.cuts import shape_pattern
from html2rdf.authoring.learning.element_selectors import tag_of
from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.finders import depends_on_position
from html2rdf.authoring.learning.learner import LearntRule
from html2rdf.authoring.learning.likeness import Form, Trait, column_of, tag_path, trait_of
from html2rdf.authoring.learning.outline import content_classes, is_in_boilerplate
from html2rdf.authoring.learning.trial import quote_value
from html2rdf.dom import Element
from html2rdf.dom.text import text_of

_MIN_UNREAD_IN_PAGE = 2


def describe_unread(rule: LearntRule, texts_read: Sequence[object]) -> str:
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
    unread = dict.fromkeys(
        text
        for other in _in_same_place(element, Area(area.tree.root, area.tree))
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


def _in_same_place(example: Element, page: Area) -> Iterator[Element]:
    """Yield the elements with the example's tag, classes and column, under the same tags.

    An element with a class of its own may stand anywhere.
    """
    classes, path, column = _classes_of(example), tag_path(example), column_of(example)
    has_asides = is_in_boilerplate(example)
    for element in page.find(tag_of(example)):
        if _classes_of(element) != classes or not (classes or tag_path(element) == path):
            continue
        if column_of(element) == column and (has_asides or not is_in_boilerplate(element)):
            yield element


def _values_in(element: Element, trait: Trait) -> list[str]:
    """Return the values in an element that have the same form as the example."""
    text = element.attr(trait.attribute) or "" if trait.attribute else text_of(element)
    text = " ".join(text.split())
    if trait.form is Form.DATE:
        return [date[0] for date in DATES.finditer(text)]
    if trait.form is Form.CODE:
        return re.findall(shape_pattern(trait.value), DATES.sub(" ", text))
    return [text] if text and trait.likeness_of(text) == 1 else []


def _holds_any(text: str, read: set[str], trait: Trait) -> bool:
    """Return whether a rule has cut some value out of a text or a link."""
    return trait.form in (Form.TEXT, Form.LINK) and any(value in text for value in read)
