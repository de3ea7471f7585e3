"""Candidate selectors for an element, each with a cost: the more robust, the lower."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile

from html2rdf.authoring.learning.marks import HEADINGS, Mark, class_marks, marks_of, tag_of
from html2rdf.dom import Element, Node
from html2rdf.dom.text import own_text, text_of

POSITION_COST = 7.0
_DEEPEST_PATH = 60


def selectors_for(element: Element, top: Node) -> list[Mark]:
    """Many that match the element from `top`, and perhaps others too."""
    own = marks_of(element)
    above = [a for a in takewhile(lambda a: a is not top, element.ancestors) if type(a) is Element]
    found = list(own)
    ends = dict.fromkeys([*own[:3], *(mark for mark in own if mark.css == tag_of(element))])
    for height, ancestor in enumerate(above[:12]):
        for mark in marks_of(ancestor)[:3]:
            for end in ends:
                cost = mark.cost + min(end.cost, 1.8) + end.cost / 10 + height / 8
                cost += 2 * (end.cost >= 4)
                found.append(Mark(cost, f"{mark.css} {end.css}"))
                if height < 3:
                    between = "".join(f" > {tag_of(a)}" for a in reversed(above[:height]))
                    found.append(Mark(cost + 0.3 + height / 2, f"{mark.css}{between} > {end.css}"))
    if not above and type(top) is Element:
        found += [Mark(end.cost + 0.8, f"> {end.css}") for end in ends]
    return [*found, *_by_neighbours(element, own[0]), *_by_position(element, above, top)]


def _by_neighbours(element: Element, own: Mark) -> Iterator[Mark]:
    before = next((node for node in element.previous_siblings if type(node) is Element), None)
    if before is not None:
        yield Mark(marks_of(before)[0].cost + 3.4, f"{marks_of(before)[0].css} + {own.css}")
    for sibling in islice((n for n in (element.parent or ()) if type(n) is Element), 8):
        for mark in class_marks(sibling.attr("class") or "")[:3] if sibling is not element else ():
            yield Mark(own.cost + mark.cost + 0.5, f"{own.css}:not({mark.css})")


def by_own_label(element: Element) -> Iterator[Mark]:
    """For an element that starts with its label, and whose own text may be the value."""
    texts = list(islice(element.stripped_strings, 2))
    if len(texts) < 2 or texts[0] in own_text(element) or element.tag in HEADINGS:
        return
    if label := re.fullmatch(r"([^\W\d][\w -]{1,40}?)\s*(:|\(.*)?", texts[0]):
        colon = ":" * text_of(element).startswith(f"{label[1]}:")
        cost = 2.3 if colon else 4.5
        for mark in (marks_of(element)[0], Mark(0, tag_of(element))):
            yield Mark(cost + (not mark.cost) / 10, f"{mark.css}:contains({label[1]}{colon})")
            yield Mark(cost + 0.5, f"{mark.css}:has(> :containsOwn({label[1]}))")


def by_heading(element: Element, top: Node, stems: Collection[str]) -> Iterator[Mark]:
    """For what follows a heading that names the field among other words."""
    lineage = takewhile(lambda node: node is not top, (element, *element.ancestors))
    for block in islice((node for node in lineage if type(node) is Element), 4):
        before = (node for node in block.previous_siblings if type(node) is Element)
        for gap, heading in enumerate(islice(before, 3)):
            text = heading.text.lower() if heading.tag in HEADINGS else ""
            for stem in (stem for stem in stems if stem in text and stem.isalnum()):
                inside = f" {tag_of(element)}" * (block is not element)
                css = f"{heading.tag}:contains({stem}){' + *' * gap} + {tag_of(block)}{inside}"
                yield Mark(3 + gap, css)


def without(selector: Mark, stray: Element) -> Iterator[Mark]:
    """The selector, narrowed by what sets an element apart that it should not match."""
    if not selector.css.startswith(">"):
        for mark in marks_of(stray)[:3]:
            yield Mark(selector.cost + mark.cost + 0.5, f"{selector.css}:not({mark.css})")


def by_content(element: Element) -> Iterator[Mark]:
    """For a record, which may be known only by what it holds."""
    own = marks_of(element)[0]
    for inner in islice(element.iter_elements(), 6):
        mark, lead = marks_of(inner)[0], "> " * (inner.parent is element)
        yield Mark(min(own.cost + mark.cost + 1.5, 6.9), f"{own.css}:has({lead}{mark.css})")


def _by_position(element: Element, above: Sequence[Element], top: Node) -> Iterator[Mark]:
    """Paths from ever higher ancestors. The last step is also tried with no position."""
    paths = {_placed(element): 0.0, marks_of(element)[0].css: 0.1}
    yield Mark(POSITION_COST, _placed(element))
    for height, ancestor in enumerate(above[:_DEEPEST_PATH]):
        mark = marks_of(ancestor)[0]
        for path, extra in paths.items() if height < 8 or mark.css[0] == "#" else ():
            cost = POSITION_COST + extra + height + mark.cost / 4
            yield Mark(cost, f"{mark.css} > {path}")
        paths = {f"{_placed(ancestor)} > {path}": extra for path, extra in paths.items()}
    if len(above) <= _DEEPEST_PATH:
        for path, extra in paths.items():
            lead = "> " * (type(top) is Element)
            yield Mark(POSITION_COST + extra + len(above) + 0.5, lead + path)


def _placed(element: Element) -> str:
    tag = tag_of(element)
    peers = [n for n in element.parent or () if type(n) is Element and tag in (n.tag, "*")]
    if len(peers) < 2:
        return tag
    return f"{tag}:nth-{'child' if tag == '*' else 'of-type'}({peers.index(element) + 1})"
