"""Records that have no element of their own: a heading, and what follows it."""

from collections.abc import Sequence

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.marks import HEADINGS, marks_of
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import CLEAR_WEIGHT, repeats, weight_of
from html2rdf.dom import Element, Node, Tree

SECTION_HEADS = (*HEADINGS[1:], "dt")
_LONGEST_USUAL = 500


def sections_of(heads: Sequence[Area]) -> Records | None:
    """A section for each heading, in the same order."""
    if not repeats(heads) or (selector := group_selector(heads)) is None:
        return None
    first = heads[0].node
    assert isinstance(first, Element)
    until = first.tag if first.tag in SECTION_HEADS else marks_of(first)[0].css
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
    """Short sections that are built alike, with the outline of their copies."""
    kinds = [
        [head for head in kind if head.node not in taken and head.node not in outline.furniture]
        for kind in outline.kinds
        if isinstance(kind[0].node, Element) and kind[0].node.tag in SECTION_HEADS
    ]
    heads = max(kinds, key=len, default=[])
    if len(heads) < 3 or (records := sections_of(heads)) is None:
        return None
    inner = Outline([Tree(section, tree.iri) for section, tree in records.areas])
    sizes = sorted(inner.size[section] for section, _ in records.areas)
    if sizes[len(sizes) // 2] > _LONGEST_USUAL or weight_of(records.areas, inner) < CLEAR_WEIGHT:
        return None
    for section, tree in records.areas:
        for member in tree.sections[section]:
            taken.update([member, *member.select("*")] if isinstance(member, Element) else [])
    return records, inner
