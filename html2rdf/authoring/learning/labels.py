"""The labels and headers that a page puts beside its values."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.marks import HEADINGS
from html2rdf.authoring.learning.wanted import folded
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.text import is_data, normalize, visible_text
from html2rdf.dom.tree import child_elements

_LABEL = re.compile(r"[•·\s]*([^\W\d][^:：]{0,39}?)\s*(?:([:：])(?!//).*)?", re.S)
_LOOKS_LIKE_A_LABEL = "th,dt,label,[class*=label i],[class*=key i],[class*=term i]"
_MAY_BE_A_LABEL = ",".join(("b", "strong", "td", *HEADINGS[1:]))
CLEAR, UNCLEAR = 1.3, 4.5
"""What a label costs, if its markup says that it is one, and if nothing does."""


class Label(NamedTuple):
    text: str
    cost: float

    @property
    def if_unproven(self) -> float:
        """With one page, a text that nothing marks as a label may as well be data."""
        return 3.0 * (self.cost > 2)


def label_before(start: Node, value: str, area: Area, reach: int = 1) -> Label | None:
    """The label of what begins at a node. `value` is folded; `reach` counts texts to go back."""
    own = _LABEL.fullmatch(start.data) if type(start) is Text else None
    if own and own[2] and not folded(own[0]).startswith(value[:20]) and value not in folded(own[1]):
        return _label(own[1], CLEAR + 0.5)
    has_colon = type(start) is Text and start.data.lstrip().startswith((":", "："))
    found = None
    for text in _texts_before(start, area):
        if not any(map(str.isalnum, text.data)):
            has_colon = has_colon or ":" in text.data
            continue
        if (label := _LABEL.fullmatch(text.data.strip())) and not text.closest("h1"):
            is_whole = text.data.rstrip().endswith((":", "：")) or not label[2]
            if is_whole and (label[2] or has_colon or text.closest(_LOOKS_LIKE_A_LABEL)):
                return _label(label[1], CLEAR)
            if is_whole and not found and _may_label(text, start):
                found = _label(label[1], UNCLEAR - 1.5 * bool(text.closest(_MAY_BE_A_LABEL)))
        if not (reach := reach - 1):
            break
    return found


def _may_label(text: Text, start: Node) -> bool:
    """Not a link, a caption at the end of another value, or an item of the same list."""
    around = set(start.ancestors)
    outermost = [text, *takewhile(lambda node: node not in around, text.ancestors)][-1]
    if text.closest("a,button") or len(outermost.text.strip()) > len(text.data.strip()) + 3:
        return False
    if isinstance(outermost, Element) and outermost.parent and len(outermost.parent) < 50:
        # Where a row ends with such a text and starts with another, each follows its value.
        kinds = [(e.tag, e.attr("class")) for e in child_elements(outermost.parent)]
        if (
            kinds[0] != kinds[-1] == (outermost.tag, outermost.attr("class"))
            and kinds.count(kinds[-1]) > 1
        ):
            return False
    ours, theirs = (node.closest("li, [itemprop], [class]") for node in (text, start))
    if ours is None or theirs is None or ours is theirs or ours.tag != theirs.tag:
        return True
    return any(ours.attr(name) != theirs.attr(name) for name in ("class", "itemprop"))


def _label(text: str, cost: float) -> Label | None:
    text = normalize(text)
    is_data_itself = len(text.split()) > 5 or re.search(r"\d{3}", text)
    return None if is_data_itself or not text else Label(text, cost)


def _texts_before(node: Node, area: Area) -> Iterator[Text]:
    """Nearest first, and no further back than a label can stand."""
    for above in islice(takewhile(lambda each: each is not area.node, (node, *node.ancestors)), 6):
        for sibling in islice(above.previous_siblings, 40):
            inner = [sibling] if type(sibling) is Text else list(islice(sibling.descendants, 200))
            for text in reversed(inner):
                if type(text) is Text and not text.data.isspace() and not is_data(text.parent):
                    yield text


def paired_label(element: Element) -> str | None:
    """The `dt` or the cell before an element, as plain `label` would take it."""
    if element.tag not in ("dd", "td"):
        return None
    for before in islice((n for n in element.previous_siblings if type(n) is Element), 10):
        text = visible_text(before).lstrip("• ").rstrip(":： ")
        if text and before.tag != "dd":
            return text if len(text) <= 60 and any(map(str.isalpha, text)) else None
    return None


def label_of(element: Element, area: Area) -> str | None:
    """The label of an element, if the markup leaves no doubt that it is one."""
    before = next((n for n in element.previous_siblings if type(n) is Element), None)
    if before is not None and before.tag in ("dt", "th"):
        return paired_label(element)
    label = label_before(element, "", area) if element is not area.node else None
    return label.text if label and label.cost <= CLEAR else None
