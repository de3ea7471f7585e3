"""A rule for one element that somebody pointed at."""

from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.pointing import Pointer
from html2rdf.authoring.suggest.fields import reading_of
from html2rdf.dom import Element, Node, Tree


class Proposal(NamedTuple):
    selector: str
    name: str
    rule: Keys
    matches: list[Element]


def propose_rule(root: Node, element: Element, within: Element | None = None) -> Proposal:
    pointer, home = Pointer(tree := Tree(root, "https://example.org/")), within or root
    found = pointer.rules_for([home], [element], alike=within is None)
    selector = next((f.keys["select"] for f in found if f.keys.keys() == {"select"}), ":scope")
    name, keys = pointer.name_for(element, None, home), {"select": selector, **reading_of(element)}
    matches = Area(home, tree).find(selector)
    typed = pointer.type_for(name, keys, [match.text for match in matches])
    return Proposal(selector, name, keys | typed, matches)
