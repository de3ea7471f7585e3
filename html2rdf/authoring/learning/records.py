"""Finding the repeated records of a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from math import log2

from html2rdf.authoring.learning.areas import Area, Records, spread
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.marks import (
    HEADINGS,
    STYLING_COST,
    author_names,
    class_marks,
    marks_of,
)
from html2rdf.authoring.learning.outline import Outline
from html2rdf.dom import Element, Node

MOST_LISTS = 3
CLEAR_WEIGHT = 3.0
_KINDS_WEIGHED = 150
_ELEMENTS_SEEN = 200
_NEVER_RECORDS = {"td", "th", "tbody", "b", "i", "em", "strong", "sup", "code", "pre", "button"}
_INLINE = {"a", "b", "i", "em", "strong", "sup", "code", "span"}

Slot = tuple[object, ...]


def find_records(outline: Outline, taken: set[Node]) -> list[Records]:
    """The best lists, none inside another or in what is `taken`. Adds their elements to that."""
    kinds = [members for kind in outline.kinds if (members := _content(kind, outline, taken))]
    kinds.sort(key=lambda kind: -sum(min(outline.size[node], 200) for node, _ in kind))
    weighed = [(weight_of(kind, outline), kind) for kind in kinds[:_KINDS_WEIGHED]]
    weighed.sort(key=lambda pair: -pair[0])
    content = sum(len(text) for node, text in outline.own.items() if node not in outline.furniture)
    found: list[Records] = []
    around: set[Node] = set()
    least = CLEAR_WEIGHT if taken else 0.01
    for weight, kind in weighed:
        if weight < least or len(found) == MOST_LISTS:
            break
        if any(node in taken or node in around for node, _ in kind):
            continue
        # A bare list is worth showing only if it is what the page is about.
        if weight < CLEAR_WEIGHT and sum(outline.size[node] for node, _ in kind) < content * 0.3:
            continue
        records = records_of(kind, outline)
        if records and not any(node in taken or node in around for node, _ in records.areas):
            found.append(records)
            least = max(least, CLEAR_WEIGHT, weight / 3)
            for node, _ in records.areas:
                taken.update([node, *node.select("*")])
                around.update(node.ancestors)
    return found


def records_of(kind: Sequence[Area], outline: Outline) -> Records | None:
    """The elements of a kind, and any that are built like them elsewhere in the content."""
    members, usual = {node for node, _ in kind}, _usual_slots(kind, outline)
    tags = {node.tag for node in members if isinstance(node, Element)}

    @cache
    def is_another(element: Element) -> bool:
        if element.tag not in tags or element in outline.furniture:
            return False
        relatives = chain(element.ancestors, islice(element.iter_elements(), _ELEMENTS_SEEN))
        shared = usual.keys() & {slot for slot, _ in slots_in(element, outline)}
        return len(shared) > max(1, len(usual) * 0.6) and members.isdisjoint(relatives)

    if (selector := group_selector(kind, is_another)) is None:
        return None
    areas = [Area(found, page.tree) for page in outline.pages for found in page.find(selector)]
    return Records({"each": selector}, areas)


def repeats(kind: Sequence[Area]) -> bool:
    return len(kind) > 1 and len({tree for _, tree in kind}) < len(kind)


def weight_of(kind: Sequence[Area], outline: Outline) -> float:
    """How much a kind looks like records: many members, each with the same few fields."""
    first, usual = kind[0].node, _usual_slots(kind, outline)
    assert isinstance(first, Element)
    sample = [node for node, _ in spread(kind, 12)]
    fields = min(sum(usual.values()), 8)
    size = sorted(outline.size[node] for node in sample)[len(sample) // 2]
    per_page = len(kind) / len({tree for _, tree in kind})
    if first.tag in _NEVER_RECORDS or not size or (per_page < 3 and fields < 2):
        return 0
    if sum(_is_an_article(node, outline) for node in sample) * 4 > len(sample):
        return 0
    if fields < 1.5:
        is_item = first.tag == "li" or bool(author_names(first))
        return min(1, log2(per_page) * size / 200) if is_item and fields else 0
    weight = log2(per_page) * fields * min(1, size / 30) * min(1, 1500 / size)
    has_heading = any(slot[0] in HEADINGS or slot[1] in HEADINGS for slot in usual)
    # Of a record and its wrapper, take the one that is easier to name.
    return weight * (1.3 if has_heading else 1) * (1 - marks_of(first)[0].cost / 100)


def slots_in(record: Node, outline: Outline) -> Iterator[tuple[Slot, Element]]:
    """The elements that hold a value, each with a key that is the same in other records."""
    assert isinstance(record, Element)
    for element in islice(record.iter_elements(include_self=True), _ELEMENTS_SEEN):
        text = outline.own.get(element)
        if text is None or not (element.tag in ("img", "time") or any(map(str.isalnum, text))):
            continue
        # A link or a stressed word in a sentence is no value of its own.
        around = element.parent if element is not record else None
        in_sentence = around is not None and len(outline.own.get(around, "")) > 50
        if not in_sentence or element.tag not in _INLINE or _names(element):
            yield slot_of(element, record), element


def is_listed(element: Element) -> bool:
    """Whether its peers are more of the same: a `.tag`, or a link or item in `.tags`."""
    around = [element, element.parent] if element.tag in ("a", "li") else [element]
    is_named = any(isinstance(e, Element) and author_names(e) for e in around)
    return is_named and element.tag in ("a", "li", "span")


def slot_of(element: Element, record: Node | None) -> Slot:
    parent = element.parent
    if element is record or not isinstance(parent, Element):
        return "", "", ""
    names = _names(element) or (_names(parent) if parent is not record else ())
    return element.tag, parent.tag, names


def _names(element: Element) -> tuple[str, ...]:
    marks = class_marks(element.attr("class") or "")
    return tuple(m.css for m in marks if m.cost < STYLING_COST) or tuple(m.css for m in marks)


def _usual_slots(kind: Sequence[Area], outline: Outline) -> dict[Slot, float]:
    """The slots that most members have. One that a member has several of is worth less."""
    sample = spread(kind, 12)
    counts = [Counter(slot for slot, _ in slots_in(node, outline)) for node, _ in sample]
    usual = {}
    for slot, holders in Counter(slot for count in counts for slot in count).items():
        if holders > len(sample) / 2:
            times = {count[slot] for count in counts} - {0}
            once = sum(count[slot] == 1 for count in counts) * 2 > holders
            is_row = len(times) == 1 and not slot[2] and slot[0] != "a"
            usual[slot] = 1 if once else min(*times, 3) * 0.75 if is_row else 0.3
    return usual


def _is_an_article(node: Node, outline: Outline) -> bool:
    """Or a part of one: the columns and sections of a page's layout repeat too."""
    if isinstance(node, Element) and node.tag == "p":
        return len(outline.own[node]) > 150
    return outline.size[node] > 1000 and len(node.select("p")) > 3


def _content(kind: Sequence[Area], outline: Outline, taken: set[Node]) -> list[Area]:
    members = [
        member
        for member in kind
        if outline.size[member.node]
        and member.node not in outline.furniture
        and member.node not in taken
    ]
    return members if repeats(members) else []
