"""The ways to read a picked element: as its text, its link, or one of its attributes."""

import re
from typing import NamedTuple

from html2rdf.dom import Element
from html2rdf.dom.text import text_of

_MOST_ATTRIBUTES = 10
_is_useful_attribute = re.compile(
    r"href|src|content|datetime|value|alt|title|aria-label|cite|poster|id|data-[\w-]+"
).fullmatch
_MAIN_ATTRIBUTES = {"a": "href", "link": "href", "meta": "content", "time": "datetime"}
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")
_HEADINGS = "h1, h2, h3, h4, h5, h6"


class ReadMode(NamedTuple):
    """One way to read a value from a picked element, such as its text or its `src` attribute."""

    name: str
    """The id by which the browser refers to this way of reading, such as `text` or `@src`."""
    label: str
    attribute: str | None = None
    reads_link: bool = False
    """Whether the value comes from the link around the element, or from the only link in it."""

    def source(self, element: Element) -> Element | None:
        """Return the element to read for a picked element: itself, its link or its table cell."""
        if self.reads_link:
            return _link_at(element)
        # An element with all the text of a cell stands for the cell, since
        # other rows may lack this link or span.
        cell = element.closest("td, th, dd") if self is READ_TEXT else None
        return cell if cell is not None and text_of(cell) == text_of(element) else element

    def value(self, source: Element) -> str:
        """Return the element's text or attribute, whichever this way of reading takes."""
        return (source.attr(self.attribute) or "") if self.attribute else text_of(source)


READ_TEXT = ReadMode("text", "Text")
"""The choice to take a picked element's text as the value."""
MAKE_RESOURCES = ReadMode("resources", "Resources")
"""The choice to make a resource from each picked element, and read no value."""


def read_modes_of(element: Element) -> list[ReadMode]:
    """Return the ways to read an element: its text, its link, and then its useful attributes."""
    names = [
        name
        for name in element.attrs
        if _is_useful_attribute(name) and (element.attr(name) or "").strip()
    ]
    names.sort(key=lambda name: (name != _main_attribute(element), name.startswith("data-")))
    modes = [READ_TEXT] if READ_TEXT.value(element) or not names else []
    if "href" not in names and _link_at(element) is not None:
        modes.append(ReadMode("link", "Link", "href", reads_link=True))
    return modes + [
        ReadMode(f"@{name}", "Link" if name == "href" else f"`{name}`", name)
        for name in names[:_MOST_ATTRIBUTES]
    ]


def default_read_mode(element: Element, modes: list[ReadMode]) -> ReadMode:
    """Return the way of reading an element that the user most likely wants.

    For a link that is its address, unless the link is a heading or stands in a table's cell.
    """
    is_name = element.closest(f"{_HEADINGS}, td, th, dd") or element.select_one(_HEADINGS)
    main = None if element.tag == "a" and is_name else _main_attribute(element)
    return next(
        (mode for mode in modes if mode.attribute == main and not mode.reads_link), modes[0]
    )


def _main_attribute(element: Element) -> str | None:
    """Return the attribute that holds an element's main value, such as `href` for a link."""
    if element.tag != "img":
        return _MAIN_ATTRIBUTES.get(element.tag)
    # Beside such an attribute, `src` is a placeholder that a script would replace.
    return next((name for name in _LAZY_SOURCES if element.attr(name)), "src")


def _link_at(element: Element) -> Element | None:
    """Return the link around an element, or the link inside it if all have the same address."""
    around = element.closest("a[href]")
    if around is not None:
        return around
    inside = element.select("a[href]")
    return inside[0] if len({link.attr("href") for link in inside}) == 1 else None
