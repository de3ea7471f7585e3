"""Judging by markup alone how much a group of similar elements looks like a list of records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log2
from statistics import median_high

from html2rdf.authoring.learning.areas import Area, evenly_spaced
from html2rdf.authoring.learning.element_selectors import (
    HEADINGS,
    author_names,
    class_selectors,
    element_selectors,
)
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.weights import RecordScore, SelectorCost
from html2rdf.dom import Element, Node

_MAX_MEMBERS_SAMPLED = 12
_MAX_ELEMENTS_PER_RECORD = 200
_NEVER_RECORDS = {"td", "th", "tbody", "b", "i", "em", "strong", "sup", "code", "pre", "button"}
_INLINE = {"a", "b", "i", "em", "strong", "sup", "code", "span"}

Slot = tuple[str, str, tuple[str, ...]]
"""The role of an element in a record: its tag, its parent's tag, and selectors for its classes.

The elements that hold the same field in different records have equal slots.
"""


def repeats_on_a_page(group: Sequence[Area]) -> bool:
    """Return whether at least two of the given elements are on the same page."""
    return len(group) > 1 and len({tree for _, tree in group}) < len(group)


def record_score(group: Sequence[Area], outline: Outline) -> float:
    """Return how much a group of similar elements looks like a list of records, from 0 upwards.

    The score is high for many members that each have the same few fields.
    """
    first, usual = group[0].node, _usual_slots(group, outline)
    assert isinstance(first, Element)
    sample = [node for node, _ in evenly_spaced(group, _MAX_MEMBERS_SAMPLED)]
    fields = min(sum(usual.values()), RecordScore.MAX_FIELDS)
    length = median_high([outline.size[node] for node in sample])
    per_page = len(group) / len({tree for _, tree in group})
    is_too_small = per_page < RecordScore.FEW_MEMBERS and fields < RecordScore.FEW_FIELDS
    if first.tag in _NEVER_RECORDS or not length or is_too_small or _are_prose(sample, outline):
        return 0
    if all(map(_is_labelled_row, sample)):
        return 0
    if fields < RecordScore.PLAIN_LIST_FIELDS:
        is_item = first.tag == "li" or author_names(first)
        if not is_item or not fields:
            return 0
        return min(1, log2(per_page) * length / RecordScore.PLAIN_LIST_DIVISOR)
    score = log2(per_page) * fields
    score *= min(1, length / RecordScore.FULL_LENGTH_FROM)
    score *= min(1, RecordScore.FULL_LENGTH_UP_TO / length)
    if _has_heading(usual):
        score *= RecordScore.WITH_HEADING
    # Of a record and its wrapper, prefer the one with the better selector.
    return score * (1 - element_selectors(first)[0].cost / RecordScore.SELECTOR_COST_DIVISOR)


def _is_labelled_row(node: Node) -> bool:
    """Return whether a node is a table row such as `Status: | Stable`, which is only one field."""
    label = node.select_one("th:first-child:nth-last-child(2)")
    return label is not None and label.parent is node and label.text.rstrip().endswith((":", "："))


def _has_heading(slots: Iterable[Slot]) -> bool:
    return any(tag in HEADINGS or parent_tag in HEADINGS for tag, parent_tag, _ in slots)


def slots_in(record: Node, outline: Outline) -> Iterator[tuple[Slot, Element]]:
    """Yield a pair for each element of a record that holds a value: a role key, and the element.

    The role key is equal for the elements that hold the same field in other records.
    """
    assert isinstance(record, Element)
    for element in islice(record.iter_elements(include_self=True), _MAX_ELEMENTS_PER_RECORD):
        text = outline.own.get(element)
        if text is None or not (element.tag in ("img", "time") or any(map(str.isalnum, text))):
            continue
        # A link or a stressed word in a sentence is no value of its own.
        parent = element.parent if element is not record else None
        in_sentence = (
            parent is not None and len(outline.own.get(parent, "")) > RecordScore.SENTENCE_LENGTH
        )
        if not in_sentence or element.tag not in _INLINE or _classes_of(element):
            yield slot_of(element, record), element


def is_listed(element: Element) -> bool:
    """Return whether an element looks like one value of a list: a `.tag`, or a link in `.tags`."""
    holders = [element, element.parent] if element.tag in ("a", "li") else [element]
    is_named = any(isinstance(holder, Element) and author_names(holder) for holder in holders)
    return is_named and element.tag in ("a", "li", "span")


def slot_of(element: Element, record: Node | None) -> Slot:
    """Return a key for an element's role in a record: its tag, its parent's tag and its classes.

    An element with no class uses its parent's classes. The record itself has an empty key.
    """
    parent = element.parent
    if element is record or not isinstance(parent, Element):
        return "", "", ()
    classes = _classes_of(element)
    if not classes and parent is not record:
        classes = _classes_of(parent)
    return element.tag, parent.tag, classes


def _classes_of(element: Element) -> tuple[str, ...]:
    """Return selectors for an element's content classes or, if it has none, its styling classes."""
    selectors = class_selectors(element.attr("class") or "")
    content = tuple(css for cost, css, _ in selectors if cost < SelectorCost.STYLING_CLASS)
    return content or tuple(selector.css for selector in selectors)


def _usual_slots(group: Sequence[Area], outline: Outline) -> dict[Slot, float]:
    """Return the element roles that most records of a group have, each with its worth as a field.

    An element that a record has once counts as one field. Repeated elements count for less each.
    """
    sample = evenly_spaced(group, _MAX_MEMBERS_SAMPLED)
    counts = [Counter(slot for slot, _ in slots_in(node, outline)) for node, _ in sample]
    usual: dict[Slot, float] = {}
    for slot, records in Counter(slot for count in counts for slot in count).items():
        if records <= len(sample) / 2:
            continue
        tag, _, classes = slot
        repetitions = {count[slot] for count in counts} - {0}
        if sum(count[slot] == 1 for count in counts) > records / 2:
            usual[slot] = RecordScore.FIELD_ONCE
        elif len(repetitions) == 1 and not classes and tag != "a":
            usual[slot] = min(*repetitions, RecordScore.MAX_CELLS) * RecordScore.FIELD_PER_CELL
        else:
            usual[slot] = RecordScore.FIELD_REPEATED
    return usual


def _are_prose(nodes: Sequence[Node], outline: Outline) -> bool:
    """Return whether too many of the elements are articles or long paragraphs to be records.

    The columns and sections of a page's layout repeat too, as records do.
    """
    articles = sum(_is_article_or_paragraph(node, outline) for node in nodes)
    return articles > len(nodes) * RecordScore.MAX_ARTICLE_FRACTION


def _is_article_or_paragraph(node: Node, outline: Outline) -> bool:
    if isinstance(node, Element) and node.tag == "p":
        return len(outline.own[node]) > RecordScore.ARTICLE_PARAGRAPH_LENGTH
    is_long = outline.size[node] > RecordScore.ARTICLE_LENGTH
    if not is_long or len(node.select("p")) <= RecordScore.ARTICLE_PARAGRAPHS:
        return False
    # An entry of a reference manual may be long, but it has a table of facts.
    return not any(map(_is_labelled_row, node.select("tr")))
