"""Choosing the elements of some pages that most look like records, when there are no examples.

The learner then makes records of those elements, as it does of the elements around an example.
"""

from collections.abc import Sequence
from statistics import median_high

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.element_selectors import HEADINGS
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import records_like
from html2rdf.authoring.learning.records import record_score, repeats_on_a_page
from html2rdf.authoring.learning.weights import RecordScore
from html2rdf.dom import Element, Node, Tree

_MAX_LISTS = 3
_MAX_GROUPS_SCORED = 150
_MAX_LENGTH_COUNTED_PER_MEMBER = 200
_SECTION_HEADS = (*HEADINGS[1:], "dt")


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
        records = records_like(group, outline)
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


def find_sections(outline: Outline, taken: set[Node]) -> tuple[Records, Outline] | None:
    """Find short, similar sections under headings that look like records, or return None.

    The sections are copies of parts of the page, so they are returned with an outline of their
    own. Their original elements are added to the set `taken`.
    """
    groups = [
        [head for head in group if head.node not in taken and head.node not in outline.boilerplate]
        for group in outline.kinds
        if isinstance(group[0].node, Element) and group[0].node.tag in _SECTION_HEADS
    ]
    heads = max(groups, key=len, default=[])
    if len(heads) < RecordScore.MIN_SECTIONS or not repeats_on_a_page(heads):
        return None
    if (records := records_like(heads, outline, with_siblings=True)) is None or not records.areas:
        return None
    inner = Outline([Tree(section, tree.iri) for section, tree in records.areas])
    length = median_high(inner.size[section] for section, _ in records.areas)
    if length > RecordScore.LONGEST_MEDIAN_SECTION:
        return None
    if record_score(records.areas, inner) < RecordScore.CLEAR:
        return None
    for section, tree in records.areas:
        for member in tree.sections[section]:
            if isinstance(member, Element):
                taken.update([member, *member.select("*")])
    return records, inner
