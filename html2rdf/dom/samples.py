"""Remembering where a value stood in a page, and finding it again in a later version of the page.

A rule that finds nothing may have broken, or the value may be gone. If the value's text is still
between the same neighbours, the rule has broken. A value in JSON has no neighbours, so its rule has
broken if the page still has the value as often as before.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, Literal, NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.text import is_data

_LONGEST_SAMPLE = 120
_LONGEST_NEIGHBOUR = 24
_NODES_SEARCHED_FOR_NEIGHBOUR = 60
_UNIQUE_LENGTH = 40
"""A text of this length is not in a page by chance, so its neighbours need not match."""
_UNIQUE_LENGTH_IN_SCRIPT = 8
"""The same for a value in a script or in embedded data, which has no neighbours to compare."""
_MOST_OCCURRENCES_TRIED = 1000
_SHORTEST_COUNTED = 3
_MOST_COUNTED = 20
"""A value that is shorter, or more frequent, comes and goes by chance."""


class ValueSample(NamedTuple):
    """The start of a value as the page wrote it, and the texts on either side of its element.

    A redesign is free to change white space, so the neighbours have none, and that of the text does
    not count.
    """

    text: str
    place: Literal["text", "attribute", "script", "anywhere"]
    before: str = ""
    after: str = ""
    times: int = 0
    """For a value from JSON, the result of `times_in_markup`."""


def sample_of(raw: str, element: Any) -> ValueSample:
    """Return the sample of a value that was read from an element, or from embedded data if None."""
    text = " ".join(raw[:_LONGEST_SAMPLE].split())
    if element is None:
        return ValueSample(text, "anywhere")
    if not isinstance(element, Element):
        return ValueSample(text, "text")
    if element.tag == "script":
        return ValueSample(text, "script")
    is_attribute = raw in map(element.attr, element.attrs)
    return ValueSample(text, "attribute" if is_attribute else "text", *_neighbours(element))


def first_with_class(name: str, root: Node) -> Element | None:
    """Return the first element that has a class, in any letter case, as in a rule's selector."""
    return root.select_one(f"[class~={json.dumps(name, ensure_ascii=False)} i]")


def sample_of_class(name: str, root: Node) -> ValueSample | None:
    """Return the start of the first element that has a class, or None if there is no such text."""
    element = first_with_class(name, root)
    if element is None or not (text := _start_of(element)):
        return None
    return ValueSample(text, "text", *_neighbours(element))


def times_in_markup(text: str, markup: object) -> int:
    """Count a value in a page's source, however JSON spells it. 0 if the count would say little."""
    is_telling = len(text) >= _SHORTEST_COUNTED and text not in ("true", "false")
    if not is_telling or not isinstance(markup, str | bytes):
        return 0
    start = text[:_UNIQUE_LENGTH]
    spellings = {start, json.dumps(start)[1:-1], json.dumps(start, ensure_ascii=False)[1:-1]}
    spellings |= {spelling.replace("/", "\\/") for spelling in spellings}
    times = 0
    for spelling in spellings:
        part = spelling if isinstance(markup, str) else spelling.encode("utf-8", "replace")
        for at in islice(_positions_of(part, markup), _MOST_OCCURRENCES_TRIED):
            before, after = markup[at - 1 : at], markup[at + len(part) : at + len(part) + 1]
            times += not before.isalnum() and (start != text or not after.isalnum())
    return times if times <= _MOST_COUNTED else 0


class SampleFinder:
    """Searches one parsed page for values that were sampled from an earlier version of it."""

    def __init__(self, root: Node, markup: object) -> None:
        self._root, self._markup = root, markup

    def has(self, sample: ValueSample) -> bool:
        """Return whether the sampled value is in this page, and not merely by chance."""
        if sample.times and times_in_markup(sample.text, self._markup) >= sample.times:
            return True
        sample = sample._replace(text=_without_spaces(sample.text))
        if not sample.text:
            return False
        if sample.place in ("script", "anywhere"):
            is_shown = sample.place == "anywhere" and sample.text in self._text_and_node_edges[0]
            is_there = is_shown or sample.text in self._scripts
            return is_there and len(sample.text) >= _UNIQUE_LENGTH_IN_SCRIPT
        if sample.place == "attribute" and self._has_attribute(sample):
            return True
        # A value that was in an attribute may have been the element's text as well.
        return self._has_text(sample)

    def has_with_other_class(self, sample: ValueSample, classes: Collection[str]) -> bool:
        """Return whether an element from `sample_of_class` is in place, with none of `classes`."""
        alike = [e for e in self._root.select("[class]") if _start_of(e) == sample.text]
        names = {
            name for element in alike for name in (element.attr("class") or "").lower().split()
        }
        is_in_place = any(_neighbours(element)[0] == sample.before for element in alike)
        return is_in_place and names.isdisjoint(map(str.lower, classes))

    def has_text_node(self, text: str) -> bool:
        """Return whether a value of which no sample was taken is the whole of a text node."""
        text = _without_spaces(text)
        return len(text) >= _SHORTEST_COUNTED and text in _texts_in(self._root.descendants)

    def opens_html(self) -> bool:
        """Return whether the page's source has an `<html>` tag."""
        markup = self._markup.lower() if isinstance(self._markup, str | bytes) else ""
        return b"<html" in markup if isinstance(markup, bytes) else "<html" in markup

    def _has_text(self, sample: ValueSample) -> bool:
        text, node_edges = self._text_and_node_edges
        if len(sample.text) >= _UNIQUE_LENGTH:
            return sample.text in text
        for start in islice(_positions_of(sample.text, text), _MOST_OCCURRENCES_TRIED):
            end = start + len(sample.text)
            has_neighbour = (sample.before and text.endswith(sample.before, 0, start)) or (
                sample.after and text.startswith(sample.after, end)
            )
            if has_neighbour and start in node_edges and end in node_edges:
                return True
        return False

    def _has_attribute(self, sample: ValueSample) -> bool:
        for element in self._root.select("*"):
            for name in element.attrs:
                if _without_spaces((element.attr(name) or "")[:_LONGEST_SAMPLE]) == sample.text:
                    before, after = _neighbours(element)
                    if before == sample.before or after == sample.after:
                        return True
        return False

    @cached_property
    def _text_and_node_edges(self) -> tuple[str, set[int]]:
        """The page's text without white space, and the offsets at which its text nodes meet."""
        texts = list(_texts_in(self._root.descendants))
        return "".join(texts), {0, *accumulate(map(len, texts))}

    @cached_property
    def _scripts(self) -> str:
        return _without_spaces("".join(script.text for script in self._root.select("script")))


def _start_of(element: Element) -> str:
    """Return the first words of an element. Only its first nodes are read, as it may be long."""
    nodes = islice(element.descendants, _NODES_SEARCHED_FOR_NEIGHBOUR)
    texts = (node.data for node in nodes if type(node) is Text and not is_data(node.parent))
    return " ".join(" ".join(texts).split(maxsplit=_UNIQUE_LENGTH))[:_UNIQUE_LENGTH]


def _neighbours(element: Element) -> tuple[str, str]:
    """Return the end of the nearest text before an element, and the start of the one after it."""
    before, after = _nearest_text(element.preceding), _nearest_text(element.following)
    return before[-_LONGEST_NEIGHBOUR:], after[:_LONGEST_NEIGHBOUR]


def _nearest_text(nodes: Iterable[Node]) -> str:
    """Return the first text of `_texts_in`, if it is among the first few nodes, or else ""."""
    # A generator would double the cost, which a state pays for each rule on each page.
    for node in islice(nodes, _NODES_SEARCHED_FOR_NEIGHBOUR):
        if type(node) is Text and not is_data(node.parent) and (words := node.data.split()):
            return "".join(words)
    return ""


def _texts_in(nodes: Iterable[Node]) -> Iterator[str]:
    """Yield the text nodes that are neither blank nor in a script, each without white space."""
    for node in nodes:
        if type(node) is Text and not is_data(node.parent) and (text := _without_spaces(node.text)):
            yield text


def _positions_of(part: Any, text: str | bytes) -> Iterator[int]:
    position = text.find(part)
    while position >= 0:
        yield position
        position = text.find(part, position + 1)


def _without_spaces(text: str) -> str:
    return "".join(text.split())
