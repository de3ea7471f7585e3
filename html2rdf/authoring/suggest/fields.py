"""Finding the values that are worth a rule, in some records."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from html2rdf.authoring.learning.areas import Area, Keys, Records, spread
from html2rdf.authoring.learning.finders import finder_of
from html2rdf.authoring.learning.labels import label_of, paired_label
from html2rdf.authoring.learning.marks import (
    HEADINGS,
    author_names,
    class_marks,
    data_attributes,
    marks_of,
    tag_of,
)
from html2rdf.authoring.learning.names import NAMELESS, predicate_for, predicate_of
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import Slot, is_listed, slots_in
from html2rdf.authoring.suggest.draft import Rule
from html2rdf.dom import Element, Node
from html2rdf.dom.drawn import is_hidden
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import child_elements

MOST_FIELDS = 16
_FIELDS_TRIED = 40
_RECORDS_SEEN = 16
_LAZY_SOURCES = ("data-src", "data-lazy-src")
_IS_LINK = re.compile(r"\s*[\w/.]").match
_STRUCK = ("del", "s", "strike")
_BLOCKS = ",".join((*HEADINGS, "p", "div", "ul", "dl", "table"))
_SAYS_WHAT_IT_IS = re.compile(
    r"data-(?:[a-z]+-)?(?:id|sku|isbn|price|name|brand|category|lat\w*|lng|lon\w*|year|rating)"
)
_CHROME = re.compile(r"ex:(?:btn|button|icon|label|sep|sr|screen|offScreen|visually|more|readMore)")
_LEADS_NOWHERE = re.compile(r"\s*(?:#|javascript:|mailto:|tel:|$)", re.I)


def reading_of(element: Element) -> Keys:
    """The read keys for an element's value: none if that is its text."""
    if element.tag == "img":
        # A page that loads its pictures late keeps a placeholder in `src`.
        lazy = [name for name in _LAZY_SOURCES if _IS_LINK(element.attr(name) or "")]
        return {"attribute": lazy[0] if lazy else "src"}
    for name in ("datetime", "content"):
        if element.attr(name):
            return {"attribute": name}
    if not text_of(element):
        names = [n for n in ("href", "src", "value", "title", "aria-label") if element.attr(n)]
        return {"attribute": names[0]} if names else {}
    return {}


def record_fields(records: Records, outline: Outline) -> list[Rule]:
    """Untyped rules, in the order of the page."""
    sample = spread(records.areas, _RECORDS_SEEN)
    rules = list(_own_attributes(sample[0].node))
    covered: set[Node] = set()
    for wanted, home in islice(_values_in(sample, outline), _FIELDS_TRIED):
        if wanted[0] in covered or (rule := field_rule(wanted, home, records, outline)) is None:
            continue
        rules.append(rule)
        for area in sample:
            for found in area.meant_by(area.found(rule.keys), rule.keys):
                is_whole = found is not area.node and not found.select_one(_BLOCKS)
                inner = found.select("*") if is_whole and "attribute" not in rule.keys else []
                covered.update([found], (e for e in inner if not _stands_alone(e, found)))
    _name_the_link(rules, sample)
    return [*rules[:MOST_FIELDS], *_link(rules, sample, records)]


def _values_in(sample: Sequence[Area], outline: Outline) -> Iterator[tuple[list[Element], Area]]:
    """Each value of the records, with its peers if it is one of a list such as tags."""
    by_slot: dict[Slot, dict[Area, list[Element]]] = {}
    for area in sample:
        for slot, element in slots_in(area.node, outline):
            if _is_shown_value(element, area.node):
                by_slot.setdefault(slot, {}).setdefault(area, []).append(element)
    for by_record in by_slot.values():
        home, most = max(by_record.items(), key=lambda pair: len(pair[1]))
        varies = len({len(elements) for elements in by_record.values()}) > 1
        labelled = any(label_of(e, home) or ": " in text_of(e)[:30] for e in most)
        is_list = varies or is_listed(most[0])
        if is_list and not labelled and most[0].tag != "td":
            yield most, home
        else:
            some = by_record.items() if labelled else [(home, most)]
            yield from (([element], area) for area, found in some for element in found[:12])


def _is_shown_value(element: Element, record: Node) -> bool:
    around = takewhile(lambda node: node is not record, [element, *element.ancestors])
    is_control = any(is_hidden(e) or getattr(e, "tag", "") in ("button", "dt") for e in around)
    return not is_control and not text_of(element).endswith(":")


def field_rule(
    wanted: list[Element], home: Area, records: Records, outline: Outline
) -> Rule | None:
    element, reading = wanted[0], reading_of(wanted[0])
    name = predicate_of(element, home, reading.get("attribute"))
    if not reading and (label := _own_label(element, home, records)):
        return Rule(predicate_for(label), {"label": label, "inline": True})
    if not reading and (blocks := _blocks_in(element)):
        reading = {"exclude": ", ".join(f"> {tag}" for tag in blocks)}
    elif not reading and element is home.node:
        reading = {"text": "visible"}
    elif not reading and len(wanted) == 1:
        wanted = [_best_holder(element, home.node, outline)]
    if _CHROME.match(name) or (finder := finder_of(wanted, home, records.areas)) is None:
        return None
    if name == NAMELESS and (words := re.findall(r"[.#]([\w-]+) ", finder.get("select", ""))):
        # The element has no name, but the one that its selector starts from has.
        name = predicate_for(words[-1]) if any(m.word for m in class_marks(words[-1])) else name
    found = [e for area in spread(records.areas, 200) for e in area.found(finder)]
    if not reading and name == "schema:price":
        struck = [tag for tag in _STRUCK if any(e.select_one(tag) for e in found)]
        reading = {"exclude": ", ".join(struck)} if struck else {}
    return Rule(name, finder | reading)


def _own_label(element: Element, home: Area, records: Records) -> str | None:
    """`Size:` is a label if it has markup of its own or comes again, unlike `Dune: Part Two`."""
    label, colon, rest = text_of(element).partition(": ")
    keys = {"label": label, "inline": True}
    if not colon or not rest or len(label) > 30 or element.closest(",".join(HEADINGS)):
        return None
    is_marked = any(text_of(inner).rstrip(":") == label for inner in element.select("*")[:1])
    others = (area for area in spread(records.areas, 5) if area != home)
    is_label = is_marked or any(area.found(keys) for area in others)
    return label if is_label and len(home.found(keys)) == 1 else None


def _blocks_in(element: Element) -> list[str]:
    """The tags of the children that are no part of the element's own line of text."""
    blocks = (e for e in child_elements(element) if e.matches(_BLOCKS) or e.select_one(_BLOCKS))
    return list(dict.fromkeys(map(tag_of, blocks)))


def _best_holder(element: Element, record: Node, outline: Outline) -> Element:
    """Of the elements that have just this text, the one that is easiest to name."""
    holders = [element]
    for above in takewhile(lambda node: node is not record, element.ancestors):
        if not isinstance(above, Element) or outline.size[above] != outline.size[element]:
            break
        holders.append(above)
    cells = [holder for holder in holders if holder.tag in ("dd", "td") and paired_label(holder)]
    return min(reversed(cells or holders), key=lambda holder: round(marks_of(holder)[0].cost, 1))


def _stands_alone(inner: Element, holder: Node) -> bool:
    """A date or an author in a line of text is worth a rule of its own."""
    is_part = inner.text.strip() != holder.text.strip() and len(inner.text.strip()) > 2
    is_named = inner.tag in ("time", "img") or bool(author_names(inner))
    return is_named and (is_part or inner.tag == "img") and not inner.closest(",".join(_STRUCK))


def _own_attributes(record: Node) -> Iterator[Rule]:
    assert isinstance(record, Element)
    for name in filter(_SAYS_WHAT_IT_IS.fullmatch, data_attributes(record)):
        yield Rule(predicate_for(name.removeprefix("data-")), {"attribute": name})


def _name_the_link(rules: Sequence[Rule], sample: Sequence[Area]) -> None:
    """With no heading, the first nameless text is the name if it is a link or stands out."""
    texts = [rule for rule in rules if rule.keys.keys() == {"select"} and rule.name == NAMELESS]
    if texts and all(r.name != "schema:name" for r in rules):
        found = sample[0].found(texts[0].keys)
        if len(found) == 1 and (found[0].closest("a, b, strong") or found[0].select_one("a")):
            texts[0].name = "schema:name"


def _link(rules: Sequence[Rule], sample: Sequence[Area], records: Records) -> list[Rule]:
    """The record's own link: the one on its name, else its first."""
    home = sample[0]
    links = [a for a in home.find("a[href]") if not _LEADS_NOWHERE.match(_href(a))]
    names = [e for rule in rules if rule.name == "schema:name" for e in home.found(rule.keys)]
    on_name = [a for a in links if any(e.closest("a") is a or e in a.ancestors for e in names)]
    link = next(iter(on_name + links), None)
    if link is None or (finder := finder_of([link], home, records.areas)) is None:
        return []
    is_its_own = on_name or len(set(map(_href, links))) == 1
    return [Rule("schema:url" if is_its_own else "ex:link", finder | {"attribute": "href"})]


def _href(link: Element) -> str:
    return link.attr("href") or ""
