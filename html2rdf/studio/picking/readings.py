"""The ways to read a picked element: as its text, its link, or one of its attributes."""

import re
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.example_values import fold_case_and_space
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.weights import LabelCost
from html2rdf.dom import Element, Text, Tree
from html2rdf.dom.inline_labels import values_after
from html2rdf.dom.lines import has_text, lines_of, nodes_by_line
from html2rdf.dom.text import own_text, text_of
from html2rdf.dom.tree import child_elements
from html2rdf.studio.picking.wishes import Wish

BULLETS = "•‣◦▪▫■□▢☐"
"""The bullets and empty check boxes that a page may write before each item of a list."""
_MOST_ATTRIBUTES = 10
_LONGEST_ITEM = 150
_BUTTONS_AMONG_LINKS = 0.2
"""The share of similar links that have one text, above which that text is only a button."""
_is_useful_attribute = re.compile(
    r"href|src|content|datetime|value|alt|title|aria-label|cite|poster|id|class|srcset|data-[\w-]+"
).fullmatch
_MAIN_ATTRIBUTES = {"a": "href", "link": "href", "meta": "content", "time": "datetime"}
_MAIN_ATTRIBUTES |= {"input": "value"}
_CHOSEN_OPTION = "option[selected]"
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")
_LABEL_OF_LINE = re.compile(r"([^:：]+)(?::\s|：)")
_ICON_TAGS = ("i", "span")


class ReadMode(NamedTuple):
    """One way to read a value from a picked element, such as its text or its `src` attribute."""

    name: str
    """The id by which the browser refers to this way of reading, such as `text` or `@src`."""
    label: str
    attribute: str | None = None
    reads_link: bool = False
    """Whether the value comes from the link around the element, or from the only link in it."""
    is_own_text: bool = False
    """Whether the text of the element's children is left out."""
    after_label: str = ""
    """The label inside the element after which the value stands, if only that value is read."""
    inner_selector: str = ""
    """The selector of the element inside the picked one that has the value, if there is one."""
    line_number: int | None = None
    """Which line of the element's text is read, counted from 0, if only one is."""
    reads_item: bool = False
    """Whether the value is all the text of the list item around the element."""

    @property
    def keys(self) -> Keys:
        """The keys that make a rule read its elements in this way."""
        if self.is_own_text:
            return {"text": "own"}
        return {"attribute": self.attribute} if self.attribute else {}

    def source(self, element: Element) -> Element | None:
        """Return the element to read for a picked element: itself, its link or its table cell."""
        if self.reads_link:
            return _link_at(element)
        if self.reads_item:
            return element.closest("li")
        # An element with all the text of a cell stands for the cell, since
        # other rows may lack this link or span.
        cell = element.closest("td, th, dd") if self is READ_TEXT else None
        return cell if cell is not None and text_of(cell) == text_of(element) else element

    def value(self, source: Element) -> str:
        """Return the element's text or attribute, whichever this way of reading takes."""
        if self.attribute:
            return source.attr(self.attribute) or ""
        if self.after_label:
            return " ".join(map(text_of, values_after(self.after_label, source, Tree(source, ""))))
        if self.line_number is not None:
            lines = lines_of(source, Tree(source, ""))
            return "".join(map(text_of, lines[self.line_number : self.line_number + 1]))
        if self.inner_selector:
            return " ".join(map(text_of, source.select(self.inner_selector)))
        return own_text(source) if self.is_own_text else text_of(source)


READ_TEXT = ReadMode("text", "Text")
"""The choice to take a picked element's text as the value."""
MAKE_RESOURCES = ReadMode("resources", "Records")
"""The choice to make a resource from each picked element, and read no value."""


def read_modes_of(element: Element, text_number: int | None) -> list[ReadMode]:
    """Return the ways to read an element: its text or a part of it, its link, and its attributes.

    `text_number` says which of the element's own texts was clicked, not counting blank ones.
    """
    names = [
        name
        for name in element.attrs
        if _is_useful_attribute(name) and (element.attr(name) or "").strip()
    ]
    names.sort(key=lambda name: (name != _main_attribute(element), name.startswith("data-")))
    has_value_attribute = any(name != "class" for name in names)
    modes = [READ_TEXT] if READ_TEXT.value(element) or not has_value_attribute else []
    modes += _parts_of_text(element, text_number)
    item = element.closest("li")
    if item is not None and len(text_of(element)) < len(text_of(item)) <= _LONGEST_ITEM:
        modes.append(ReadMode("item", "Whole item", reads_item=True))
    if "href" not in names and _link_at(element) is not None:
        modes.append(ReadMode("link", "Link", "href", reads_link=True))
    return modes + [
        ReadMode(f"@{name}", "Link" if name == "href" else f"`{name}`", name)
        for name in names[:_MOST_ATTRIBUTES]
    ]


def own_texts(element: Element) -> list[Text]:
    """Return the texts directly in an element that are not blank. A click names one by number."""
    return [node for node in element.children if type(node) is Text and node.data.strip()]


def _parts_of_text(element: Element, text_number: int | None) -> list[ReadMode]:
    """Return the ways to read only a part of an element's text."""
    if element.tag == "select" and element.select_one(_CHOSEN_OPTION):
        return [ReadMode("option", "Chosen option", inner_selector=_CHOSEN_OPTION)]
    texts = own_texts(element)
    if not texts:
        return []
    modes = []
    text = texts[min(text_number or 0, len(texts) - 1)]
    after_colon = fold_case_and_space(text.data.partition(":")[2])
    label = label_before(text, after_colon, Area(element, Tree(element, "")))
    if label and label.cost <= LabelCost.CLEAR + LabelCost.IN_SAME_TEXT:
        mode = ReadMode("after label", f"After `{label.text}`", after_label=label.text)
        if mode.value(element):
            modes.append(mode)
    lines = [members for members in nodes_by_line(element) if any(map(has_text, members))]
    number = next((number for number, members in enumerate(lines) if text in members), None)
    if len(lines) > 1 and number is not None:
        modes.append(ReadMode("line", "This line", line_number=number))
    if own_text(element) != text_of(element):
        modes.append(ReadMode("own text", "Text without inner elements", is_own_text=True))
    return modes


def _is_beside_clear_label(element: Element, mode: ReadMode) -> bool:
    """Return whether a way of reading takes the value after a text that is clearly a label.

    Such a label is an element of its own, or one of several that each start a line. A single colon
    in the middle of a text may as well be a part of a title.
    """
    if not mode.after_label:
        return False
    if mode.after_label in (text_of(inner).rstrip(":： ") for inner in element.select("*")):
        return True
    lines = map(text_of, lines_of(element, Tree(element, "")))
    labels = [match[1].strip() for match in map(_LABEL_OF_LINE.match, lines) if match]
    return len(labels) > 1 and mode.after_label in labels


def default_read_mode(
    element: Element, modes: list[ReadMode], wish: Wish | None, alike: list[Element]
) -> ReadMode:
    """Return the way of reading an element that the user most likely wants.

    For `<b>Phone:</b> 123` it is the value after the label. For a link it is the text, unless that
    says nothing or the name asks for a link. `alike` are the page's elements like this one.
    """
    links = [mode for mode in modes if mode.attribute == "href"]
    if links and wish is Wish.LINK:
        return links[0]
    for mode in modes:
        is_whole_item = mode.reads_item and wish is Wish.LIST and _follows_amount(element)
        if mode.inner_selector or is_whole_item or _is_beside_clear_label(element, mode):
            return mode
    if links and element.tag in _ICON_TAGS and not text_of(element):
        return links[0]
    if element.tag == "a":
        return links[0] if links and wish is None and _is_button(element, alike) else modes[0]
    main = _main_attribute(element)
    return next(
        (mode for mode in modes if mode.attribute == main and not mode.reads_link), modes[0]
    )


def _is_button(link: Element, alike: list[Element]) -> bool:
    """Return whether a link's text only stands for its address, as `More` or `PDF` does."""
    text = text_of(link)
    addresses = {other.attr("href") for other in alike if text_of(other) == text}
    return not text or len(addresses) > max(1, len(alike) * _BUTTONS_AMONG_LINKS)


def _follows_amount(element: Element) -> bool:
    """Return whether an element is in a list whose items mostly start with an amount: `2 eggs`."""
    item = element.closest("li")
    items = child_elements(item.parent) if item is not None and item.parent is not None else []
    starts = (text_of(other).lstrip(f"{BULLETS} ")[:1] for other in items)
    return sum(map(str.isnumeric, starts)) > len(items) / 2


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
