"""Recognising the label that a page puts before a value, such as `Year:` before `1999`."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.element_selectors import HEADINGS
from html2rdf.authoring.learning.example_values import fold_case_and_space
from html2rdf.authoring.learning.weights import LabelCost
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.text import is_data, normalize
from html2rdf.dom.tree import child_elements
from html2rdf.dom.visible_text import visible_text

_LABEL = re.compile(r"[•·\s]*(?P<words>[^\W\d][^:：]{0,39}?)\s*(?:(?P<colon>[:：])(?!//).*)?", re.S)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(rf"(?:\w+,? )?(?:{_DAY} {_MONTH}|{_MONTH}\.? {_DAY})(?:,? \d{{4}})?", re.I)
_COLONS = (":", "：")
_LABEL_ELEMENTS = "th,dt,label,[class*=label i],[class*=key i],[class*=term i]"
_EMPHASIZED_ELEMENTS = ",".join(("b", "strong", "td", *HEADINGS[1:]))
_VALUE_START_COMPARED = 20
_MAX_LEVELS_UP = 6
_MAX_SIBLINGS_BACK = 40
_MAX_NODES_IN_SIBLING = 200
_MAX_CELLS_BACK = 10
_LONGEST_ROW_EXAMINED = 50


class NearbyLabel(NamedTuple):
    """A text that may be the label of a value, with a cost that is lower the surer that is."""

    text: str
    cost: float

    @property
    def unconfirmed_cost(self) -> float:
        """The cost to add if there is no second page or record to confirm that this is a label.

        On one page alone, a text that no markup marks as a label may as well be data.
        """
        return LabelCost.UNCONFIRMED if self.cost > LabelCost.DOUBTFUL_ABOVE else 0.0


def label_before(start: Node, value: str, area: Area, reach: int = 1) -> NearbyLabel | None:
    """Return the label of the value that begins in the node `start`, or None if it has none.

    `value` is the value's text without case and spaces, or "" if it is not known. `reach` is how
    many earlier texts to look at.
    """
    if type(start) is Text and (words := _label_in_same_text(start.data, value)):
        return _make_label(words, LabelCost.CLEAR + LabelCost.IN_SAME_TEXT)
    has_colon = type(start) is Text and start.data.lstrip().startswith(_COLONS)
    doubtful = None
    for text in _texts_before(start, area):
        if not any(map(str.isalnum, text.data)):
            has_colon = has_colon or ":" in text.data
            continue
        if match := _match_whole_label(text):
            if match["colon"] or has_colon or text.closest(_LABEL_ELEMENTS):
                return _make_label(match["words"], LabelCost.CLEAR)
            if not doubtful and _may_be_label(text, start):
                doubtful = _make_label(match["words"], _doubtful_label_cost(text))
        reach -= 1
        if not reach:
            break
    return doubtful


def _label_in_same_text(text: str, value: str) -> str:
    """Return the label in a text such as `Year: 1999`, or "" if it is a part of the value."""
    match = _LABEL.fullmatch(text)
    if not match or not match["colon"]:
        return ""
    starts_with_value = fold_case_and_space(text).startswith(value[:_VALUE_START_COMPARED])
    return (
        "" if starts_with_value or value in fold_case_and_space(match["words"]) else match["words"]
    )


def _match_whole_label(text: Text) -> re.Match[str] | None:
    """Match a text node that is a few words and perhaps a final colon, outside `h1` and `time`."""
    match = _LABEL.fullmatch(text.data.strip())
    if not match or text.closest("h1, time"):
        return None
    has_own_value = match["colon"] and not text.data.rstrip().endswith(_COLONS)
    return None if has_own_value else match


def _doubtful_label_cost(text: Text) -> float:
    return LabelCost.EMPHASIZED if text.closest(_EMPHASIZED_ELEMENTS) else LabelCost.UNMARKED


def _may_be_label(text: Text, start: Node) -> bool:
    """Return whether a text with no colon or label markup may still label the value at `start`.

    It may not if it is a link, a caption at the end of another value, or an item of the same list.
    """
    shared = set(start.ancestors)
    outermost = [text, *takewhile(lambda node: node not in shared, text.ancestors)][-1]
    longest = len(text.data.strip()) + LabelCost.MAX_OTHER_CHARACTERS
    if text.closest("a,button") or len(outermost.text.strip()) > longest:
        return False
    if isinstance(outermost, Element) and _follows_its_value(outermost):
        return False
    ours, theirs = (node.closest("li, [itemprop], [class]") for node in (text, start))
    if ours is None or theirs is None or ours is theirs or ours.tag != theirs.tag:
        return True
    return any(ours.attr(name) != theirs.attr(name) for name in ("class", "itemprop"))


def _follows_its_value(caption: Element) -> bool:
    """Return whether an element is a caption after its value, as in `12 likes 3 replies`.

    That is assumed if its parent has several such elements, and ends but does not start with one.
    """
    if not caption.parent or len(caption.parent) >= _LONGEST_ROW_EXAMINED:
        return False
    kind = caption.tag, caption.attr("class")
    kinds = [(child.tag, child.attr("class")) for child in child_elements(caption.parent)]
    return kinds[0] != kind and kinds[-1] == kind and kinds.count(kind) > 1


def _make_label(text: str, cost: float) -> NearbyLabel | None:
    """Return a label, or None if the text looks like data: many words, a long number, a date."""
    text = normalize(text)
    looks_like_data = len(text.split()) > LabelCost.MAX_WORDS or re.search(r"\d{3}", text)
    return None if looks_like_data or not text or _DATE.fullmatch(text) else NearbyLabel(text, cost)


def _texts_before(node: Node, area: Area) -> Iterator[Text]:
    """Yield the text nodes before a node, nearest first, as far back as a label may stand."""
    lineage = takewhile(lambda above: above is not area.node, (node, *node.ancestors))
    for above in islice(lineage, _MAX_LEVELS_UP):
        for sibling in islice(above.previous_siblings, _MAX_SIBLINGS_BACK):
            if type(sibling) is Text:
                inner: list[Node] = [sibling]
            else:
                inner = list(islice(sibling.descendants, _MAX_NODES_IN_SIBLING))
            for text in reversed(inner):
                if type(text) is Text and not text.data.isspace() and not is_data(text.parent):
                    yield text


def paired_label(element: Element) -> str | None:
    """Return the label of a `dd` or `td`: the text of the `dt` or cell before it, or None.

    This is the text by which a rule's `label` key, without `inline`, finds the element.
    """
    if element.tag not in ("dd", "td"):
        return None
    siblings = (node for node in element.previous_siblings if type(node) is Element)
    for before in islice(siblings, _MAX_CELLS_BACK):
        text = visible_text(before).lstrip("• ").rstrip(":： ")
        if text and before.tag != "dd":
            is_label = len(text) <= LabelCost.LONGEST_CELL and any(map(str.isalpha, text))
            return text if is_label and not _DATE.fullmatch(text) else None
    return None


def label_of(element: Element, area: Area) -> str | None:
    """Return the text that labels an element, or None unless the markup clearly marks a label."""
    before = next((node for node in element.previous_siblings if type(node) is Element), None)
    if before is not None and before.tag in ("dt", "th"):
        return paired_label(element)
    label = label_before(element, "", area) if element is not area.node else None
    return label.text if label and label.cost <= LabelCost.CLEAR else None
