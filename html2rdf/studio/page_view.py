"""A page as the studio shows it.

The browser gets the engine's tree, node by node, and never parses the page's markup. So the element
that the user clicks is the element that the engine sees, whatever the parser.
"""

import re
from functools import cached_property
from typing import Any

from html2rdf.authoring.explain import Clues
from html2rdf.dom import GROUP, Element, Node
from html2rdf.dom.parsing import parse
from html2rdf.dom.places import contents
from html2rdf.page import Page

MOST_NODES = 150_000

_LEFT_OUT = {"script", "meta", "link", "base", "template", "noembed", "noframes", "source", "track"}
_LEFT_OUT |= {"set", "animate", "animatetransform", "animatemotion"}
_STAND_INS = dict.fromkeys(("form", "object", "embed", "applet", "frameset", GROUP), "div")
_STAND_INS |= dict.fromkeys(("iframe", "frame", "fencedframe", "portal", "noscript"), "span")
_ADDRESSES = {"src", "href", "xlink:href"}
# What runs code, loads, submits, takes the focus, swallows clicks or shadows a DOM property.
_IS_ACTIVE = re.compile(
    r"on.*|data-h2r.*|.*srcset|srcdoc|ping|poster|background|data|(?:form)?action|target|download"
    r"|name|is|autofocus|autoplay|contenteditable|disabled|inert|manifest|attributionsrc"
).fullmatch


class PageView:
    def __init__(self, page: Page, iri: str, parser: str | None, *, is_rendered: bool) -> None:
        self.page, self.iri, self.parser = page, iri, parser
        self.root = parse(page, parser)
        self.clues = Clues(self.root, is_rendered=is_rendered)
        self.elements: list[Element] = self.root.select("*")

    @cached_property
    def numbers(self) -> dict[Node, int]:
        return {element: number for number, element in enumerate(self.elements)}

    def drawing(self) -> dict[str, Any]:
        """`[parent, text]` or `[parent, number, tag, namespace, attributes]` for each node."""
        drawn: dict[Node | None, int] = {self.root: -1}
        nodes: list[list[Any]] = []
        for parent, node in contents(self.root):
            if parent not in drawn:
                continue
            if len(nodes) == MOST_NODES:
                return {"nodes": nodes, "cut": True}
            if isinstance(node, str):
                nodes.append([drawn[parent], node])
            elif (name := node.tag.lower().rpartition(":")[2]) not in _LEFT_OUT:
                drawn[node] = number = self.numbers[node]
                tag, namespace = _STAND_INS.get(name, node.tag), node.namespace.name
                nodes.append([drawn[parent], number, tag, namespace, _inert_attributes(node)])
        return {"nodes": nodes, "cut": False}


def _inert_attributes(element: Element) -> list[tuple[str, str]]:
    kept = []
    for name in element.attrs:
        value, folded = element.attr(name) or "", name.lower()
        if folded in _ADDRESSES and not value.startswith(("data:image/", "#")):
            # A link still looks like one.
            kept += [(name, "#")] * (element.tag == "a")
        elif not _IS_ACTIVE(folded):
            kept.append((name, value))
    return kept
