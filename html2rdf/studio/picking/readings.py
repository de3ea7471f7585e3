"""What can be read from an element: its text, its link, or one of its attributes."""

import re
from typing import NamedTuple

from html2rdf.dom import Element
from html2rdf.dom.text import text_of

_MOST_ATTRIBUTES = 10
_IS_USEFUL = re.compile(
    r"href|src|content|datetime|value|alt|title|aria-label|cite|poster|id|data-[\w-]+"
).fullmatch
_MAIN_ATTRIBUTES = {"a": "href", "link": "href", "meta": "content", "time": "datetime"}
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")
_HEADINGS = "h1, h2, h3, h4, h5, h6"


class Reading(NamedTuple):
    name: str
    label: str
    attribute: str | None = None
    is_of_link: bool = False
    """It reads the link around the element, or the only one in it."""

    def source(self, element: Element) -> Element | None:
        if self.is_of_link:
            return _link_at(element)
        # All the text of a cell stands for the cell, since other rows may lack this link or span.
        cell = element.closest("td, th, dd") if self is TEXT else None
        return cell if cell is not None and text_of(cell) == text_of(element) else element

    def value(self, source: Element) -> str:
        return (source.attr(self.attribute) or "") if self.attribute else text_of(source)


TEXT = Reading("text", "Text")
RESOURCES = Reading("resources", "Resources")


def readings_of(element: Element) -> list[Reading]:
    names = [
        name for name in element.attrs if _IS_USEFUL(name) and (element.attr(name) or "").strip()
    ]
    names.sort(key=lambda name: (name != _main_attribute(element), name.startswith("data-")))
    readings = [TEXT] if TEXT.value(element) or not names else []
    if "href" not in names and _link_at(element) is not None:
        readings.append(Reading("link", "Link", "href", is_of_link=True))
    return readings + [
        Reading(f"@{name}", "Link" if name == "href" else f"`{name}`", name)
        for name in names[:_MOST_ATTRIBUTES]
    ]


def likeliest(element: Element, readings: list[Reading]) -> Reading:
    """A link stands for its address, unless it is a title or fills a table's cell."""
    is_name = element.closest(f"{_HEADINGS}, td, th, dd") or element.select_one(_HEADINGS)
    main = None if element.tag == "a" and is_name else _main_attribute(element)
    return next((r for r in readings if r.attribute == main and not r.is_of_link), readings[0])


def _main_attribute(element: Element) -> str | None:
    if element.tag != "img":
        return _MAIN_ATTRIBUTES.get(element.tag)
    # Beside such an attribute, `src` is a placeholder that a script would replace.
    return next((name for name in _LAZY_SOURCES if element.attr(name)), "src")


def _link_at(element: Element) -> Element | None:
    around = element.closest("a[href]")
    if around is not None:
        return around
    inside = element.select("a[href]")
    return inside[0] if len({link.attr("href") for link in inside}) == 1 else None
