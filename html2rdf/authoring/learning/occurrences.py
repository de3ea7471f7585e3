"""The places in a page's markup that hold a value: a text, a line, an attribute, or a part."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.datatypes import LINK_ATTRIBUTES
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.marks import PLAIN_NAME
from html2rdf.authoring.learning.wanted import NUMBERS, Place, Wanted, folded
from html2rdf.dom import Element, Node, Text, Tree
from html2rdf.dom.lines import lines_of
from html2rdf.dom.text import own_text, text_of
from html2rdf.errors import InvalidValue

FINDER_WEIGHT = 0.6
"""How much the way of finding an element counts, beside the way of reading it."""

_MOST_AROUND = 300
_MOST_SIGHTINGS = 3000
_MOST_HOLDERS = 60
_NOT_TEXT = ("script", "style", "noscript", "template")
_NEVER_VALUES = frozenset(
    "style class width height size maxlength tabindex colspan rowspan cellpadding cellspacing "  # noqa: SIM905
    "border rows cols srcset sizes d x y r cx cy points viewbox viewBox transform fill".split()
)
_ATTRIBUTE_COSTS = {"content": 0.3, "datetime": 0.1, "value": 0.8, "id": 2.5, "name": 2.0}


class Occurrence(NamedTuple):
    cost: float
    element: Element
    reading: Keys
    """The keys that give `text` from the element."""
    text: str
    span: tuple[int, int]
    """Where the value is in the text."""
    typed: Keys
    is_found: bool = False
    """Whether `reading` finds it too, as a label or a JSON path does."""
    if_unproven: float = 0
    """What it costs besides, if no other page shows that its label is the template's."""
    line: Node | None = None
    """Which of the element's lines it is, by `Area.meant_by`."""

    @property
    def is_whole(self) -> bool:
        return self.span == (0, len(self.text))


def spot_at(place: Place, cost: float, element: Element, reading: Keys, text: str) -> Occurrence:
    around = text[: place.span[0]] + " " + text[place.span[1] :]
    cost += place.cost + len(around) / 200
    if place.typed:
        cost += min(3, len(NUMBERS.findall(around)) / 2)
    return Occurrence(cost, element, reading, text, place.span, place.typed)


class _Contents:
    """An area's texts and attributes, folded once for all the values that are looked for."""

    def __init__(self, node: Node) -> None:
        self.nodes = [
            text
            for text in node.descendants
            if type(text) is Text
            and not text.data.isspace()
            and getattr(text.parent, "tag", "") not in _NOT_TEXT
        ]
        texts = [folded(text.data) for text in self.nodes]
        self.text, self.ends = "".join(texts), list(accumulate(map(len, texts)))
        self.attributes = [
            (element, name, value)
            for element in node.iter_elements(include_self=True)
            for name, value in element.attrs.items()
            if type(value) is str and name not in _NEVER_VALUES and name[:2] != "on"
        ]
        values = [folded(value[:2000]) + " " for _, _, value in self.attributes]
        self.values, self.value_ends = "".join(values), list(accumulate(map(len, values)))


def contents_of(area: Area) -> _Contents:
    if (_Contents, area.node) not in area.tree.memo:
        area.tree.memo[_Contents, area.node] = _Contents(area.node)
    contents: _Contents = area.tree.memo[_Contents, area.node]
    return contents


def occurrences_in_markup(value: Wanted, area: Area) -> list[Occurrence]:
    contents = contents_of(area)
    spots = [
        spot
        for first, holder in _holders(value, contents)
        for spot in _in_texts(value, first, holder, area)
    ]
    return [*spots, *islice(_in_attributes(value, contents, area), _MOST_HOLDERS)]


def _holders(value: Wanted, contents: _Contents) -> list[tuple[Text, Element]]:
    """The first text of each sighting, and the smallest element around it. The tightest first."""
    found: dict[tuple[Text, Element], int] = {}
    for start, end in islice(value.matches_in(contents.text), _MOST_SIGHTINGS):
        first, last = (bisect_right(contents.ends, at) for at in (start, end - 1))
        spare = contents.ends[last] - (contents.ends[first - 1] if first else 0) - end + start
        node, holder = contents.nodes[first], contents.nodes[first].parent
        if first != last:
            around = set(contents.nodes[last].ancestors)
            holder = next(above for above in node.ancestors if above in around)
        if type(holder) is not Element:
            continue
        # The digits of neighbouring cells are no number.
        is_chance = value.is_number and first != last and len(holder.text.strip()) > 30
        if spare <= _MOST_AROUND and not is_chance:
            found.setdefault((node, holder), spare)
    return sorted(found, key=found.__getitem__)[:_MOST_HOLDERS]


def _in_texts(value: Wanted, first: Text, holder: Element, area: Area) -> Iterator[Occurrence]:
    language = area.tree.language_of(holder)

    def spots(cost: float, element: Element, reading: Keys, text: str) -> list[Occurrence]:
        is_near = len(text) <= len(value.text) + _MOST_AROUND
        place = value.place_in(text, language, is_data=False) if is_near else None
        return [spot_at(place, cost, element, reading, text)] if place else []

    whole = text_of(holder)
    found = spots(0, holder, {}, whole)
    # A number may go on in the next element, as in `<b>49</b>,90`.
    lineage = takewhile(lambda node: node is not area.node.parent, holder.ancestors)
    for height, above in enumerate(islice(lineage, 3), 1):
        if type(above) is not Element or len(above.text.strip()) > len(holder.text) + 200:
            break
        text = text_of(above)
        if text != whole and not (value.is_number and len(text) < 25):
            break
        found += spots(0.05 * height + 0.2 * (text != whole), above, {}, text)
    if not any(spot.is_whole for spot in found) and holder.select_one("*"):
        found += spots(0.5, holder, {"text": "own"}, own_text(holder))
        lines = lines_of(holder, area.tree) if _has_a_few_lines(holder) else []
        for line in lines if len(lines) > 1 else ():
            [start] = area.meant_by([line], {"lines": True})
            found += [s._replace(line=start) for s in spots(0.6, holder, {}, text_of(line))]
    yield from found
    # A value that is a link may be one of several, which `select` beside the label keeps apart.
    if not first.closest("a") and (label := label_before(first, value.key, area)):
        keys = {"label": label.text, "inline": True}
        for line in area.found(keys)[:5]:
            for spot in spots(label.cost * FINDER_WEIGHT, holder, keys, text_of(line)):
                yield spot._replace(is_found=True, if_unproven=label.if_unproven)


def _has_a_few_lines(element: Element) -> bool:
    return len(element) < 400 and element.select_one(":scope > br") is not None


def _in_attributes(value: Wanted, contents: _Contents, area: Area) -> Iterator[Occurrence]:
    sightings = islice(value.matches_in(contents.values), _MOST_SIGHTINGS)
    places = dict.fromkeys(bisect_right(contents.value_ends, start) for start, _ in sightings)
    attributes = sorted((contents.attributes[at] for at in places), key=lambda each: len(each[2]))
    if value.is_link:
        for element, name, text in contents.attributes:
            if name in LINK_ATTRIBUTES and resolved(text, area.tree) == value.text:
                place = Place(0, (0, len(text)), {"as": "iri"})
                yield spot_at(place, 0, element, {"attribute": name}, text)
    for element, name, text in attributes[: _MOST_HOLDERS * 2]:
        if len(text) > len(value.text) + _MOST_AROUND or not PLAIN_NAME.fullmatch(name):
            continue
        if found := value.place_in(text, area.tree.language_of(element), is_data=True):
            cost = _ATTRIBUTE_COSTS.get(name, 1 if name.startswith("data-") else 1.3)
            yield spot_at(found, cost, element, {"attribute": name}, text)


def resolved(link: str, tree: Tree) -> str:
    """Empty for what is no link."""
    known: dict[str, str] = tree.memo.setdefault(resolved, {})
    if link not in known:
        known[link] = ""
        with suppress(InvalidValue):
            known[link] = tree.resolve(link)
    return known[link]
