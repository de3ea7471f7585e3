"""Finding the repeated records of a page, such as product cards, without any examples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from math import log2
from statistics import median_high

from html2rdf.authoring.learning.areas import Area, Records, evenly_spaced
from html2rdf.authoring.learning.element_selectors import (
    HEADINGS,
    author_names,
    class_selectors,
    element_selectors,
)
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.weights import RecordScore, SelectorCost
from html2rdf.dom import Element, Node

_MAX_LISTS = 3
_MAX_GROUPS_SCORED = 150
_MAX_LENGTH_COUNTED_PER_MEMBER = 200
_MAX_MEMBERS_SAMPLED = 12
_MAX_ELEMENTS_PER_RECORD = 200
_NEVER_RECORDS = {"td", "th", "tbody", "b", "i", "em", "strong", "sup", "code", "pre", "button"}
_INLINE = {"a", "b", "i", "em", "strong", "sup", "code", "span"}

Slot = tuple[str, str, tuple[str, ...]]
"""The role of an element in a record: its tag, its parent's tag, and selectors for its classes.

The elements that hold the same field in different records have equal slots.
"""


def find_records(outline: Outline, taken: set[Node]) -> list[Records]:
    """Return the best lists of records in some pages, and add their elements to the set `taken`.

    No record of the result is already in `taken`, and no list is nested in another.
    """
    content = sum(
        len(text) for node, text in outline.own.items() if node not in outline.boilerplate
    )
    lists: list[Records] = []
    containers: set[Node] = set()

    def overlaps(areas: Sequence[Area]) -> bool:
        return any(node in taken or node in containers for node, _ in areas)

    min_score = RecordScore.CLEAR if taken else RecordScore.MIN_FIRST_LIST
    for score, group in _ranked_groups(outline, taken):
        if score < min_score or len(lists) == _MAX_LISTS:
            break
        if overlaps(group):
            continue
        # A plain list is worth showing only if it is what the page is about.
        length = sum(outline.size[node] for node, _ in group)
        if score < RecordScore.CLEAR and length < content * RecordScore.MIN_CONTENT_FRACTION:
            continue
        records = records_of(group, outline)
        if records and not overlaps(records.areas):
            lists.append(records)
            min_score = max(min_score, RecordScore.CLEAR, score / RecordScore.LATER_LIST_DIVISOR)
            for node, _ in records.areas:
                taken.update([node, *node.select("*")])
                containers.update(node.ancestors)
    return lists


def _ranked_groups(outline: Outline, taken: set[Node]) -> list[tuple[float, list[Area]]]:
    """Return the groups of similar elements that may be records, with scores, the best first."""

    def text_length(group: Sequence[Area]) -> int:
        return sum(min(outline.size[node], _MAX_LENGTH_COUNTED_PER_MEMBER) for node, _ in group)

    groups = [_free_content(group, outline, taken) for group in outline.kinds]
    largest = sorted(filter(repeats_on_a_page, groups), key=text_length, reverse=True)
    scored = [(record_score(group, outline), group) for group in largest[:_MAX_GROUPS_SCORED]]
    return sorted(scored, key=lambda pair: pair[0], reverse=True)


def _free_content(group: Sequence[Area], outline: Outline, taken: set[Node]) -> list[Area]:
    """Return the members of a group that have text, and are neither boilerplate nor `taken`."""
    return [
        member
        for member in group
        if outline.size[member.node]
        and member.node not in outline.boilerplate
        and member.node not in taken
    ]


def records_of(group: Sequence[Area], outline: Outline) -> Records | None:
    """Return a group of similar elements as records, or None if no selector matches the group.

    The records may include elements elsewhere in the page that have the same fields.
    """
    members, usual = {node for node, _ in group}, _usual_slots(group, outline)
    tags = {node.tag for node in members if isinstance(node, Element)}
    too_few_shared = max(1, len(usual) * RecordScore.MIN_SHARED_FIELDS)

    @cache
    def is_another_record(element: Element) -> bool:
        if element.tag not in tags or element in outline.boilerplate:
            return False
        descendants = islice(element.iter_elements(), _MAX_ELEMENTS_PER_RECORD)
        relatives = chain(element.ancestors, descendants)
        shared = usual.keys() & {slot for slot, _ in slots_in(element, outline)}
        return len(shared) > too_few_shared and members.isdisjoint(relatives)

    if (selector := group_selector(group, is_another_record)) is None:
        return None
    areas = [Area(found, page.tree) for page in outline.pages for found in page.find(selector)]
    return Records({"each": selector}, areas)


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
