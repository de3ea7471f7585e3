"""Judging from nearby names and labels whether an element holds a field's value only by chance."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.datatypes import is_money_field
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.names import stems_of
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import is_in_boilerplate, to_words
from html2rdf.authoring.learning.weights import ContextCost
from html2rdf.dom import Element, Node
from html2rdf.dom.visibility import is_hidden

FORMER_VALUE_WORDS = re.compile(
    r"\b(?:old|was|regular|original|prev|previous|former|strike\w*|before|statt|avant|antes)\b"
)
"""A pattern for the words that mark a value as no longer current, as in `was $20`."""

_ANOTHER_PRICE = re.compile(r"\b(?:rrp|msrp|uvp|(?:min|max|low|high|list) ?price)\b")
_NAME_ATTRIBUTES = (
    "class",
    "id",
    "itemprop",
    "name",
    "property",
    "rel",
    "data-testid",
    "data-test",
)
_GENERIC_KEYS = ("name", "value", "text", "amount")
_MAX_ANCESTORS = 3
_MAX_SIBLINGS_BACK = 2
_MAX_CAPTION_READ = 60


class _Surroundings(NamedTuple):
    """The names that a page uses at and around a value, and the cost of where the value stands."""

    own_names: list[str]
    outer_names: list[str]
    cost: float


def context_cost(occurrence: Occurrence, area: Area, field: str) -> float:
    """Return a cost that is higher the less the markup around a value suggests the named field."""
    if occurrence.reading.keys() & {"json", "match"}:
        own_names, outer_names, cost = _in_data(occurrence, field)
    else:
        own_names, outer_names, cost = _in_markup(occurrence, area)
    if is_money_field(field) and any(
        is_marked(occurrence, words) and not words.search(to_words(field))
        for words in (FORMER_VALUE_WORDS, _ANOTHER_PRICE)
    ):
        cost += ContextCost.OTHER_PRICE
    if mentions_field(field, own_names):
        return cost
    if mentions_field(field, outer_names):
        return cost + ContextCost.NAMED_BY_ANCESTOR
    start, end = occurrence.span
    is_short = end - start < ContextCost.SHORT_VALUE
    return cost + (ContextCost.UNNAMED_AND_SHORT if is_short else ContextCost.UNNAMED)


def mentions_field(field: str, names: Sequence[str]) -> bool:
    """Return whether any of the given names contains a word of a field's name, or a synonym."""
    text = " ".join(names).lower()
    return any(stem in text for stem in stems_of(field))


def is_marked(occurrence: Occurrence, words: re.Pattern[str]) -> bool:
    """Return whether a value is struck out, or the pattern `words` matches a name or text near it.

    The names are its class, id, label and JSON path. The text is a short caption before a number.
    """
    element, reading = occurrence.element, occurrence.reading
    names = [reading.get(key, "") for key in ("json", "attribute", "label")]
    if "json" not in reading:
        names += [*_names_of(element), *_names_of(element.parent)]
        if re.search(r"\d", occurrence.text):
            names.append(_caption_of(element))
    return bool(words.search(to_words(" ".join(names))) or element.closest("del,s,strike"))


def _caption_of(element: Element) -> str:
    """Return the few words before a number, from its element or a sibling before it, or ""."""
    for node in (element, *islice(element.previous_siblings, _MAX_SIBLINGS_BACK)):
        before_digits = re.split(r"\d", node.text[:_MAX_CAPTION_READ], maxsplit=1)[0]
        caption = before_digits.strip(" \n\t$€£")
        if 0 < len(caption) <= ContextCost.LONGEST_PRICE_CAPTION:
            return caption
    return ""


def _in_data(occurrence: Occurrence, field: str) -> _Surroundings:
    """Describe a value in JSON or a script by the last two keys of the path that leads to it."""
    path = occurrence.reading.get("json") or occurrence.reading.get("match", "")
    keys = re.findall(r"[A-Za-z_]\w+", re.sub(r"\[.*?\]", "", path))
    own, outer = keys[-1:], keys[-2:-1]
    if own and own[0] in _GENERIC_KEYS and mentions_field(field, outer):
        return _Surroundings(own + outer, outer, 0)
    # The name of something else, such as the author, is not the page's.
    if own == ["name"] and outer not in ([], ["graph"]):
        return _Surroundings(own, outer, ContextCost.NAME_OF_OTHER_ENTITY)
    return _Surroundings(own, outer, 0)


def _in_markup(occurrence: Occurrence, area: Area) -> _Surroundings:
    """Describe a value in HTML by its label and the names of its element and nearest ancestors."""
    element, reading = occurrence.element, occurrence.reading
    own = [*_names_of(element), reading.get("attribute", ""), reading.get("label", "")]
    if element.closest("h1") is not None:
        own.append("heading")
    if not reading and (label := label_before(element, "", area)):
        own.append(label.text)
    ancestors = islice(element.ancestors, _MAX_ANCESTORS)
    outer = [name for ancestor in ancestors for name in _names_of(ancestor)]
    cost = {"title": ContextCost.IN_TITLE, "option": ContextCost.IN_OPTION}.get(element.tag, 0.0)
    if area.node is area.tree.root:
        if is_in_boilerplate(element):
            cost += ContextCost.IN_BOILERPLATE
        if "attribute" not in reading and any(map(is_hidden, element.ancestors)):
            cost += ContextCost.HIDDEN
    return _Surroundings(own, outer, cost)


def _names_of(node: Node | None) -> list[str]:
    """Return an element's tag, and the values of its class, id and other naming attributes."""
    if not isinstance(node, Element):
        return []
    return [node.tag, *(node.attr(name) or "" for name in _NAME_ATTRIBUTES)]
