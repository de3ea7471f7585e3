"""A rule for one element that somebody pointed at."""

from typing import NamedTuple

from html2rdf.authoring.suggest.datatypes import with_types
from html2rdf.authoring.suggest.fields import reading_of
from html2rdf.authoring.suggest.names import predicate_of
from html2rdf.authoring.suggest.outline import Outline
from html2rdf.authoring.suggest.records import Records, records_of, repeats, weight_of
from html2rdf.authoring.suggest.selectors import Area, field_selector
from html2rdf.authoring.suggest.trial import Keys
from html2rdf.dom import Element, Node, Tree


class Proposal(NamedTuple):
    selector: str
    name: str
    """A predicate. One that is not from schema.org has the prefix `ex:`."""
    rule: Keys
    matches: list[Element]
    """What the selector finds in all the records, in document order."""


def propose_rule(root: Node, element: Element, within: Element | None = None) -> Proposal:
    """A value rule for an element of the page `root`, relative to the record `within` if given.

    With no record, an element in a repeated one gets a selector for its like in all of them.
    """
    tree = Tree(root, "https://example.org/")
    outline, page = Outline([tree]), Area(root, tree)
    if within is not None and within is not element and within not in element.ancestors:
        within = None
    record = within or _record_around(element, outline)
    records, home = Records({}, [page]), page
    if record is not None:
        home = Area(record, tree)
        found = records_of(outline.kind_of.get(record, [home]), outline)
        records = found if found and home in found.areas else Records({}, [home])
    selector: str | None = ":scope"
    if element is not record:
        selector = field_selector([element], home, records.areas)
    selector = selector or element.css_path()
    if within is None and records.keys:
        each = records.keys["each"]
        whole = each if element is record else f"{each} {selector}"
        matches = [match for area in records.areas for match in area.find(selector)]
        selector = selector if page.find(selector) == matches else whole
        records = Records({}, [page])
    reading = reading_of(element)
    name = predicate_of(element, record or root, reading.get("attribute"))
    rule = {"select": selector, **reading}
    matches = [match for area in records.areas for match in area.find(selector)]
    return Proposal(selector, name, with_types([(name, rule)], records)[0], matches)


def _record_around(element: Element, outline: Outline) -> Element | None:
    for node in [element, *element.ancestors]:
        kind = outline.kind_of.get(node, [])
        if type(node) is Element and repeats(kind) and weight_of(kind, outline) > 1:
            return node
    return None
