"""Converts microdata to triples, following the W3C note "Microdata to RDF"."""

import re
from collections import deque

from html2rdf.dom import Element
from html2rdf.dom.visibility import select_live
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.times import time_literal
from html2rdf.iris import encode_segment
from html2rdf.links import goes_nowhere
from html2rdf.terms import RDF_TYPE, XSD, literal

_LINK_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_PROPERTIES = "[itemprop], [itemprop-reverse]"
_HCARD = "http://microformats.org/profile/hcard"
_NUMBER = re.compile(
    r"[-+]?(?:(?P<integer>[0-9]+)|(?P<double>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))"
).fullmatch


def extract(harvest: Harvest) -> None:
    """Add the triples of a page's microdata to its graph."""
    if items := select_live(harvest.document, "[itemscope]"):
        _Reader(harvest, items).read()


class _Reader:
    """The converter from the microdata items (`itemscope` elements) of one page to triples."""

    def __init__(self, harvest: Harvest, items: list[Element]) -> None:
        self.harvest = harvest
        self.properties: dict[Element, list[Element]] = {item: [] for item in items}
        for element in select_live(harvest.document, _PROPERTIES):
            if (item := _item_around(element)) is not None:
                self.properties[item].append(element)
        self.subjects: dict[Element, str] = {}
        # Items that have a subject but no triples yet, with the vocabulary that they inherit.
        self.waiting: deque[tuple[Element, str | None]] = deque()
        self.elements_by_id: dict[str | None, Element] = {}
        self.properties_by_id: dict[str, list[Element]] = {}

    def read(self) -> None:
        """Add the triples of every microdata item to the page's graph."""
        # Top-level items go first, so that a nested item inherits the vocabulary of its owner.
        for item in sorted(self.properties, key=lambda item: item.attr("itemprop") is not None):
            self.subject_of(item, None)
            while self.waiting:
                self.describe(*self.waiting.popleft())

    def subject_of(self, item: Element, vocabulary: str | None) -> str:
        """Return the subject term of a microdata item. A new item is queued to be described."""
        if item not in self.subjects:
            identifier = (item.attr("itemid") or "").strip()
            subject = None
            if identifier and not goes_nowhere(identifier):
                subject = self.harvest.link_term(identifier)
            self.subjects[item] = subject or self.harvest.mint()
            self.waiting.append((item, vocabulary))
        return self.subjects[item]

    def describe(self, item: Element, vocabulary: str | None) -> None:
        """Add the triples for the types and properties of one microdata item.

        An item without a type inherits `vocabulary` from the item that it is a value of.
        """
        harvest, subject = self.harvest, self.subjects[item]
        type_iris = (item.attr("itemtype") or "").split()
        types = list(filter(None, map(harvest.vocabulary_term, type_iris)))
        for item_type in types:
            harvest.add(subject, RDF_TYPE, item_type)
        if types:
            vocabulary = self.vocabulary_of(types[0][1:-1])
        elements = self.properties[item]
        for identifier in (item.attr("itemref") or "").split():
            elements += (other for other in self.properties_at(identifier) if other != item)
        for element in elements:
            names = (element.attr("itemprop") or "").split()
            reverse_names = (element.attr("itemprop-reverse") or "").split()
            value = self.value_of(element, vocabulary) if names or reverse_names else None
            if not value:
                continue
            for name in names:
                if predicate := self.predicate_of(name, vocabulary):
                    harvest.add(subject, predicate, value)
                if name == "additionalType" and vocabulary == harvest.schema and value[0] == "<":
                    harvest.add(subject, RDF_TYPE, value)
            for name in reverse_names:
                self.add_reverse(subject, name, value, vocabulary)

    def add_reverse(self, subject: str, name: str, value: str, vocabulary: str | None) -> None:
        """Add the triple of an `itemprop-reverse`, which points from the value to the item."""
        if value[0] == '"':
            self.harvest.report("is a reverse property, which cannot start from a text", name)
        elif predicate := self.predicate_of(name, vocabulary):
            self.harvest.add(value, predicate, subject)

    def vocabulary_of(self, item_type: str) -> str:
        """Return the namespace for an item's property names, derived from the IRI of its type."""
        if item_type.startswith(self.harvest.schema):
            return self.harvest.schema
        if item_type == _HCARD:
            return _HCARD + "#"
        end = item_type.rfind("#") + 1 or item_type.rfind("/") + 1
        return item_type[:end] or item_type + "#"

    def predicate_of(self, name: str, vocabulary: str | None) -> str | None:
        """Return the predicate term for an `itemprop` name.

        Without a vocabulary, a plain name becomes a fragment of the page's base IRI.
        """
        if ":" in name:
            return self.harvest.vocabulary_term(name)
        if vocabulary is None:
            return self.harvest.link_term("#" + encode_segment(name))
        return self.harvest.vocabulary_term(vocabulary + name)

    def properties_at(self, identifier: str) -> list[Element]:
        """Return the property elements that an `itemref` to the given id adds to an item."""
        if identifier not in self.properties_by_id:
            if not self.elements_by_id:
                with_ids = reversed(select_live(self.harvest.document, "[id]"))
                self.elements_by_id = {element.attr("id"): element for element in with_ids}
            found = self.properties_by_id[identifier] = []
            if (root := self.elements_by_id.get(identifier)) is not None:
                found.append(root)
                if root not in self.properties:
                    outer = _item_around(root)
                    found += (
                        element
                        for element in select_live(root, _PROPERTIES)
                        if _item_around(element) == outer
                    )
        return self.properties_by_id[identifier]

    def value_of(self, element: Element, vocabulary: str | None) -> str | None:
        """Return the term for the value of an `itemprop` element, or `None` if it has no value.

        The value is a nested item, a link, an attribute such as `content`, or the element's text.
        """
        if element in self.properties:
            return self.subject_of(element, vocabulary)
        tag, text = element.tag, element.attr("content")
        if text is None:
            link = element.attr(_LINK_ATTRIBUTES[tag]) if tag in _LINK_ATTRIBUTES else None
            # An empty `href` is the page itself, but an empty `src` is nothing.
            if link is not None and (link.strip() or _LINK_ATTRIBUTES[tag] == "href"):
                return None if goes_nowhere(link) else self.harvest.link_term(link)
            if tag == "time":
                text = element.attr("datetime")
            elif tag in ("data", "meter"):
                text = element.attr("value")
                if text and (number := _NUMBER(text.strip())):
                    return literal(number[0], f"{XSD}{number.lastgroup}")
                if text:
                    return literal(text)
            text = text or self.harvest.content_of(element, element.attr("itemprop") or "")
        if not text:
            return None
        if typed := time_literal(text):
            return typed if tag == "time" else literal(text)
        # A price or a date is in no language, and a query cannot cast one that has a tag.
        return (
            self.harvest.text_literal_in(element, text)
            if any(map(str.isalpha, text))
            else literal(text)
        )


def _item_around(element: Element) -> Element | None:
    """Return the nearest ancestor of an element that has `itemscope`, or `None`."""
    return None if (parent := element.parent) is None else parent.closest("[itemscope]")
