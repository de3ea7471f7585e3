"""Proposing CSS selectors that reach an element by its ancestors, siblings, text or position.

Each selector has a cost, which is lower the more robust the selector is.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, repeat, takewhile

from html2rdf.authoring.learning.element_selectors import (
    HEADINGS,
    RatedSelector,
    class_selectors,
    element_selectors,
    tag_of,
)
from html2rdf.authoring.learning.weights import SelectorCost
from html2rdf.dom import Element, Node
from html2rdf.dom.text import own_text, text_of

_MAX_SELECTORS_PER_ELEMENT = 3
_MAX_ANCESTORS = 12
_MAX_CHILD_PATH_LEVELS = 3
_MAX_SIBLINGS = 8
_MAX_DESCENDANTS = 6
_MAX_LEVELS_UP_TO_HEADING = 4
_MAX_SIBLINGS_BACK_TO_HEADING = 3
_MAX_POSITION_LEVELS = 60
_MAX_POSITION_LEVELS_WITHOUT_ID = 8


def selectors_for(element: Element, top: Node) -> list[RatedSelector]:
    """Return many selectors that match an element inside `top`. They may match others too."""
    own = element_selectors(element)
    below_top = takewhile(lambda node: node is not top, element.ancestors)
    ancestors = [node for node in below_top if type(node) is Element]
    by_tag = [selector for selector in own if selector.css == tag_of(element)]
    targets = list(dict.fromkeys(own[:_MAX_SELECTORS_PER_ELEMENT] + by_tag))
    selectors = [*own, *_by_ancestors(targets, ancestors)]
    if not ancestors and type(top) is Element:
        for cost, css, _ in targets:
            selectors.append(RatedSelector(cost + SelectorCost.CHILD_OF_RECORD, f"> {css}"))
    return [*selectors, *_by_siblings(element, own[0]), *_by_position(element, ancestors, top)]


def _by_ancestors(
    targets: Sequence[RatedSelector], ancestors: Sequence[Element]
) -> Iterator[RatedSelector]:
    """Yield selectors that put an ancestor before a target selector: `.card b`, `.card > p > b`."""
    for height, ancestor in enumerate(ancestors[:_MAX_ANCESTORS]):
        between = "".join(f" > {tag_of(node)}" for node in reversed(ancestors[:height]))
        for start in element_selectors(ancestor)[:_MAX_SELECTORS_PER_ELEMENT]:
            for target in targets:
                cost = start.cost + min(target.cost, SelectorCost.TARGET_CAP)
                cost += target.cost / SelectorCost.TARGET_COST_PER_POINT
                cost += height / SelectorCost.LEVELS_PER_POINT
                if target.cost >= SelectorCost.WEAK_TARGET_FROM:
                    cost += SelectorCost.WEAK_TARGET
                yield RatedSelector(cost, f"{start.css} {target.css}")
                if height < _MAX_CHILD_PATH_LEVELS:
                    cost += SelectorCost.CHILD_PATH
                    cost += height / SelectorCost.CHILD_PATH_LEVELS_PER_POINT
                    yield RatedSelector(cost, f"{start.css}{between} > {target.css}")


def _by_siblings(element: Element, own: RatedSelector) -> Iterator[RatedSelector]:
    """Yield selectors that tell an element from its siblings: `.label + b`, `b:not(.old)`."""
    before = next((node for node in element.previous_siblings if type(node) is Element), None)
    if before is not None:
        cost, css, _ = element_selectors(before)[0]
        yield RatedSelector(cost + SelectorCost.AFTER_SIBLING, f"{css} + {own.css}")
    siblings = (node for node in (element.parent or ()) if type(node) is Element)
    for sibling in islice(siblings, _MAX_SIBLINGS):
        if sibling is element:
            continue
        for cost, css, _ in class_selectors(sibling.attr("class") or "")[
            :_MAX_SELECTORS_PER_ELEMENT
        ]:
            yield RatedSelector(own.cost + cost + SelectorCost.NOT, f"{own.css}:not({css})")


def selectors_by_own_label(element: Element) -> Iterator[RatedSelector]:
    """Yield selectors for an element whose first child is a label and whose own text is the value.

    For `<li><b>Year:</b> 1999</li>`, one of them is `li:contains(Year:)`.
    """
    texts = list(islice(element.stripped_strings, 2))
    if len(texts) < 2 or texts[0] in own_text(element) or element.tag in HEADINGS:
        return
    match = re.fullmatch(r"([^\W\d][\w -]{1,40}?)\s*(:|\(.*)?", texts[0])
    if not match:
        return
    label = match[1]
    if text_of(element).startswith(f"{label}:"):
        cost, contained = SelectorCost.CONTAINS_LABEL_AND_COLON, f"{label}:"
    else:
        cost, contained = SelectorCost.CONTAINS_LABEL, label
    starts = [
        (element_selectors(element)[0].css, 0.0),
        (tag_of(element), SelectorCost.CONTAINS_ON_BARE_TAG),
    ]
    for css, extra in starts:
        yield RatedSelector(cost + extra, f"{css}:contains({contained})")
        in_child = f"{css}:has(> :containsOwn({label}))"
        yield RatedSelector(cost + SelectorCost.LABEL_IN_CHILD, in_child)


def selectors_by_heading(
    element: Element, top: Node, stems: Collection[str]
) -> Iterator[RatedSelector]:
    """Yield selectors for an element that follows a heading with one of the word `stems` in it.

    For an item of a list under "Spare parts", one of them is `h2:contains(part) + ul li`.
    """
    lineage = takewhile(lambda node: node is not top, (element, *element.ancestors))
    blocks = (node for node in lineage if type(node) is Element)
    for block in islice(blocks, _MAX_LEVELS_UP_TO_HEADING):
        target = tag_of(block) if block is element else f"{tag_of(block)} {tag_of(element)}"
        before = (node for node in block.previous_siblings if type(node) is Element)
        for gap, heading in enumerate(islice(before, _MAX_SIBLINGS_BACK_TO_HEADING)):
            text = heading.text.lower() if heading.tag in HEADINGS else ""
            for stem in stems:
                if stem in text and stem.isalnum():
                    steps = [f"{heading.tag}:contains({stem})", *repeat("*", gap), target]
                    yield RatedSelector(SelectorCost.AFTER_HEADING + gap, " + ".join(steps))


def selectors_excluding(selector: str, unwanted: Element) -> Iterator[RatedSelector]:
    """Yield a selector with a `:not()` added to exclude an element, and the cost that this adds."""
    if not selector.startswith(">"):
        for cost, css, _ in element_selectors(unwanted)[:_MAX_SELECTORS_PER_ELEMENT]:
            yield RatedSelector(cost + SelectorCost.NOT, f"{selector}:not({css})")


def selectors_by_content(element: Element) -> Iterator[RatedSelector]:
    """Yield selectors that match an element by something inside it, such as `div:has(> h3)`."""
    own = element_selectors(element)[0]
    for descendant in islice(element.iter_elements(), _MAX_DESCENDANTS):
        inner = element_selectors(descendant)[0]
        path = f"> {inner.css}" if descendant.parent is element else inner.css
        cost = min(own.cost + inner.cost + SelectorCost.HAS, SelectorCost.HAS_CAP)
        yield RatedSelector(cost, f"{own.css}:has({path})")


def _by_position(
    element: Element, ancestors: Sequence[Element], top: Node
) -> Iterator[RatedSelector]:
    """Yield paths of `:nth-of-type` steps to an element, starting from ever higher ancestors.

    Each path comes twice: ending in the element's position, and ending in its best own selector.
    """
    last_step = _position_step(element)
    paths = {
        last_step: 0.0,
        element_selectors(element)[0].css: SelectorCost.LAST_STEP_WITHOUT_POSITION,
    }
    yield RatedSelector(SelectorCost.POSITION, last_step)
    for height, ancestor in enumerate(ancestors[:_MAX_POSITION_LEVELS]):
        start = element_selectors(ancestor)[0]
        if height < _MAX_POSITION_LEVELS_WITHOUT_ID or start.css.startswith("#"):
            start_cost = start.cost / SelectorCost.PATH_START_COST_PER_POINT
            for path, extra in paths.items():
                cost = SelectorCost.POSITION + extra + height + start_cost
                yield RatedSelector(cost, f"{start.css} > {path}")
        step = _position_step(ancestor)
        paths = {f"{step} > {path}": extra for path, extra in paths.items()}
    if len(ancestors) <= _MAX_POSITION_LEVELS:
        for path, extra in paths.items():
            cost = SelectorCost.POSITION + extra + len(ancestors) + SelectorCost.PATH_FROM_TOP
            yield RatedSelector(cost, f"> {path}" if type(top) is Element else path)


def _position_step(element: Element) -> str:
    """Return a selector for an element among its siblings: `li:nth-of-type(3)`, or just `li`."""
    tag = tag_of(element)
    peers = [n for n in element.parent or () if type(n) is Element and tag in (n.tag, "*")]
    if len(peers) <= 1:
        return tag
    pseudo_class = "nth-child" if tag == "*" else "nth-of-type"
    return f"{tag}:{pseudo_class}({peers.index(element) + 1})"
