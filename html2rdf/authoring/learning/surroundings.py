"""What the markup around a place says of it: whether it is a field's own, or holds it by chance."""

import re
from collections.abc import Sequence
from itertools import islice

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.datatypes import is_money
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.names import words_like
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import is_in_furniture, spaced
from html2rdf.dom import Element, Node
from html2rdf.dom.drawn import is_hidden

FORMER = re.compile(
    r"\b(?:old|was|regular|original|prev|previous|former|strike\w*|before|statt|avant|antes)\b"
)
_ANOTHER_PRICE = re.compile(r"\b(?:rrp|msrp|uvp|(?:min|max|low|high|list) ?price)\b")
_NAMING = ("class", "id", "itemprop", "name", "property", "rel", "data-testid", "data-test")
_PARTS = ("name", "value", "text", "amount")


def cost_by_words(spot: Occurrence, area: Area, field: str) -> float:
    is_data = spot.reading.keys() & {"json", "match"}
    near, far, cost = _in_data(spot, field) if is_data else _in_markup(spot, area)
    if is_money(field):
        marks = (FORMER, _ANOTHER_PRICE)
        cost += 2.5 * any(
            is_marked(spot, mark) and not mark.search(spaced(field)) for mark in marks
        )
    if speaks_of(field, near):
        return cost
    is_short = spot.span[1] - spot.span[0] < 4
    return cost + (0.8 if speaks_of(field, far) else 1.5 + 1.5 * is_short)


def speaks_of(field: str, names: Sequence[str]) -> bool:
    text = " ".join(names).lower()
    return any(stem in text for stem in words_like(field))


def is_marked(spot: Occurrence, words: re.Pattern[str]) -> bool:
    """Whether a place is struck out, or its names or the few words before its figure have these."""
    element = spot.element
    names = [spot.reading.get(key, "") for key in ("json", "attribute", "label")]
    if "json" not in spot.reading:
        names += [*_names(element), *_names(element.parent)]
    if "json" not in spot.reading and re.search(r"\d", spot.text):
        leads = map(_lead, (element, *islice(element.previous_siblings, 2)))
        names += [lead for lead in leads if 0 < len(lead) <= 20][:1]
    return bool(words.search(spaced(" ".join(names))) or element.closest("del,s,strike"))


def _in_data(spot: Occurrence, field: str) -> tuple[list[str], list[str], float]:
    """The names of the place itself, those further off, and a cost."""
    path = spot.reading.get("json") or spot.reading.get("match", "")
    keys = re.findall(r"[A-Za-z_]\w+", re.sub(r"\[.*?\]", "", path))
    near, far = keys[-1:], keys[-2:-1]
    if near and near[0] in _PARTS and speaks_of(field, far):
        return near + far, far, 0
    # The name of something else, such as the author, is not the page's.
    return near, far, 1.5 * (near == ["name"] and far not in ([], ["graph"]))


def _in_markup(spot: Occurrence, area: Area) -> tuple[list[str], list[str], float]:
    element, reading = spot.element, spot.reading
    near = [*_names(element), reading.get("attribute", ""), reading.get("label", "")]
    near += ["heading"] * (element.closest("h1") is not None)
    if not reading and (label := label_before(element, "", area)):
        near.append(label.text)
    far = [name for above in islice(element.ancestors, 3) for name in _names(above)]
    cost = 0.8 * (element.tag == "title") + 2 * (element.tag == "option")
    if area.node is area.tree.root:
        cost += 1.5 * is_in_furniture(element)
        cost += 0.8 * ("attribute" not in reading and any(map(is_hidden, element.ancestors)))
    return near, far, cost


def _lead(node: Node) -> str:
    """The words before the first figure."""
    return re.split(r"\d", node.text[:60], maxsplit=1)[0].strip(" \n\t$€£")


def _names(node: Node | None) -> list[str]:
    if not isinstance(node, Element):
        return []
    return [node.tag, *(node.attr(name) or "" for name in _NAMING)]
