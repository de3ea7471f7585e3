"""Finding records that have no element of their own: a heading and the siblings that follow it."""

from collections.abc import Sequence
from statistics import median_high

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.element_selectors import HEADINGS, element_selectors
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import record_score, repeats_on_a_page
from html2rdf.authoring.learning.weights import RecordScore
from html2rdf.dom import Element, Node, Tree

SECTION_HEADS = (*HEADINGS[1:], "dt")
"""The tags of the elements that usually start a section of a page: `h2` to `h6`, and `dt`."""


def sections_of(heads: Sequence[Area]) -> Records | None:
    """Return one record for each heading, holding it and its siblings up to the next heading.

    The result is None if the headings do not repeat on a page, or no selector matches them.
    """
    if not repeats_on_a_page(heads) or (selector := group_selector(heads)) is None:
        return None
    first = heads[0].node
    assert isinstance(first, Element)
    until = first.tag if first.tag in SECTION_HEADS else element_selectors(first)[0].css
    trees = {tree for _, tree in heads}
    stops = {tree: set(Area(tree.root, tree).find(until)) for tree in trees}
    if not all(head in stops[tree] for head, tree in heads):
        return None
    areas = [
        Area(tree.section_from(head, stops[tree]), tree)
        for head, tree in heads
        if isinstance(head, Element)
    ]
    return Records({"each": selector, "until": until}, areas)


def find_sections(outline: Outline, taken: set[Node]) -> tuple[Records, Outline] | None:
    """Find short, similar sections under headings that look like records, or return None.

    The sections are copies of parts of the page, so they are returned with an outline of their
    own. Their original elements are added to the set `taken`.
    """
    groups = [
        [head for head in group if head.node not in taken and head.node not in outline.boilerplate]
        for group in outline.kinds
        if isinstance(group[0].node, Element) and group[0].node.tag in SECTION_HEADS
    ]
    heads = max(groups, key=len, default=[])
    if len(heads) < RecordScore.MIN_SECTIONS or (records := sections_of(heads)) is None:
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
