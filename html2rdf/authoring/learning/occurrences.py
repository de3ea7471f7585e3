"""Finding where a value occurs in a page's markup: in a text, a line or an attribute."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.datatypes import URL_ATTRIBUTES
from html2rdf.authoring.learning.element_selectors import PLAIN_NAME, author_names
from html2rdf.authoring.learning.example_values import (
    SIGNED_NUMBER,
    ExampleValue,
    TextMatch,
    fold_case_and_space,
)
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.weights import CandidateCost, OccurrenceCost, SpellingCost
from html2rdf.dom import Element, Node, Text, Tree
from html2rdf.dom.lines import ends_a_line, lines_of
from html2rdf.dom.text import own_text, text_of
from html2rdf.errors import InvalidValue

_MAX_TEXT_AROUND_VALUE = 300
_MAX_MATCHES = 3000
_MAX_ELEMENTS = 60
_MAX_ATTRIBUTES_TRIED = 120
_MAX_ATTRIBUTE_OCCURRENCES = 60
_LONGEST_ATTRIBUTE_SEARCHED = 2000
_MAX_WRAPPERS = 3
_MAX_TEXT_ADDED_BY_WRAPPER = 200
_MAX_LINES_AFTER_LABEL = 5
_NOT_TEXT = ("script", "style", "noscript", "template")
_STYLING_TAGS = ("b", "strong", "i", "em", "u", "s", "font", "span", "a")
_LAYOUT_ATTRIBUTES = frozenset(
    "style class width height size maxlength tabindex colspan rowspan cellpadding cellspacing "  # noqa: SIM905
    "border rows cols srcset sizes d x y r cx cy points viewbox viewBox transform fill".split()
)
_ATTRIBUTE_COSTS = {
    "content": OccurrenceCost.CONTENT_ATTRIBUTE,
    "datetime": OccurrenceCost.DATETIME_ATTRIBUTE,
    "value": OccurrenceCost.VALUE_ATTRIBUTE,
    "id": OccurrenceCost.ID_ATTRIBUTE,
    "name": OccurrenceCost.NAME_ATTRIBUTE,
}


class Occurrence(NamedTuple):
    """One place in a page that holds an example value, and how a rule can read the value there."""

    cost: float
    element: Element
    reading: Keys
    """The rule keys that read the text from the element, such as `{"attribute": "content"}`."""
    text: str
    span: tuple[int, int]
    """The start and end offsets of the example value in the text that holds it."""
    type_keys: Keys
    """The rule keys, such as `{"as": "date"}`, that convert the page's spelling to the example."""
    is_found: bool = False
    """Whether the rule needs no selector, because a label or JSON path already finds the value."""
    unconfirmed_cost: float = 0
    """The cost to add if the value is found by a label that no second page or record confirms."""
    line: Node | None = None
    """The first node of the value's line, if the value is read from one line of the element."""
    first_text: Text | None = None
    """The text node in which the value starts, unless the value is in an attribute or in data."""

    @property
    def start(self) -> Node:
        """The innermost node in which the value starts."""
        return self.first_text or self.element

    @property
    def is_whole(self) -> bool:
        """Whether the value is the whole text, so that a rule need not cut it out."""
        return self.span == (0, len(self.text))


def make_occurrence(
    match: TextMatch, cost: float, element: Element, reading: Keys, text: str
) -> Occurrence:
    """Build the record of where a value was found. Other text around the value raises its cost."""
    start, end = match.span
    around = text[:start] + " " + text[end:]
    cost += match.cost + len(around) / OccurrenceCost.OTHER_CHARACTERS_PER_POINT
    if match.type_keys:
        for_numbers = len(SIGNED_NUMBER.findall(around)) / OccurrenceCost.OTHER_NUMBERS_PER_POINT
        cost += min(OccurrenceCost.OTHER_NUMBERS_CAP, for_numbers)
    return Occurrence(cost, element, reading, text, match.span, match.type_keys)


class _Contents:
    """A search index of the texts and attributes of a page or record.

    `text` joins all the text `nodes`, without case and spaces, and `ends` has the offset at which
    each node ends. `values` and `value_ends` are the same for the `attributes`.
    """

    def __init__(self, node: Node) -> None:
        self.nodes = [
            text
            for text in node.descendants
            if type(text) is Text
            and not text.data.isspace()
            and getattr(text.parent, "tag", "") not in _NOT_TEXT
        ]
        texts = [fold_case_and_space(text.data) for text in self.nodes]
        self.text, self.ends = "".join(texts), list(accumulate(map(len, texts)))
        self.attributes = [
            (element, name, value)
            for element in node.iter_elements(include_self=True)
            for name, value in element.attrs.items()
            if type(value) is str and name not in _LAYOUT_ATTRIBUTES and name[:2] != "on"
        ]
        values = [
            fold_case_and_space(value[:_LONGEST_ATTRIBUTE_SEARCHED]) + " "
            for _, _, value in self.attributes
        ]
        self.values, self.value_ends = "".join(values), list(accumulate(map(len, values)))


def searchable_contents(area: Area) -> _Contents:
    """Return the search index of the texts and attributes of a page or record. It is built once."""
    if (_Contents, area.node) not in area.tree.memo:
        area.tree.memo[_Contents, area.node] = _Contents(area.node)
    contents: _Contents = area.tree.memo[_Contents, area.node]
    return contents


def occurrences_in_markup(value: ExampleValue, area: Area) -> list[Occurrence]:
    """Return where a value occurs in the texts and attributes of a page or record, unsorted."""
    contents = searchable_contents(area)
    occurrences = []
    for first, holder in _holders(value, contents):
        found = [
            *_in_element(value, first, holder, area),
            *_after_label(value, first, holder, area),
        ]
        if not found and value.is_date:
            found = _in_pieces(value, holder, area)
        if area.node is not area.tree.root:
            found += _in_enclosing_block(value, first, holder, area)
        elif not found and (match := _match_in(value, text := " ".join(first.data.split()), None)):
            # No rule for the page reads this text alone, but it may be a part of a record.
            cost = OccurrenceCost.TEXT_IN_LONG_ELEMENT
            found.append(make_occurrence(match, cost, holder, {}, text))
        occurrences += [occurrence._replace(first_text=first) for occurrence in found]
    if area.node is not area.tree.root:
        occurrences += [cut for found in occurrences if (cut := _without_end_signs(found, value))]
    occurrences += islice(_in_attributes(value, contents, area), _MAX_ATTRIBUTE_OCCURRENCES)
    return occurrences


def _without_end_signs(occurrence: Occurrence, value: ExampleValue) -> Occurrence | None:
    """Return a whole text such as `24-101:` as a text to cut, if the example is only `24-101`."""
    start = occurrence.text.find(value.text)
    if (
        not occurrence.is_whole
        or occurrence.type_keys
        or start < 0
        or occurrence.text == value.text
    ):
        return None
    cost = occurrence.cost + SpellingCost.SIGNS_AT_ENDS
    return occurrence._replace(cost=cost, span=(start, start + len(value.text)))


def _holders(value: ExampleValue, contents: _Contents) -> list[tuple[Text, Element]]:
    """Return, for each match of a value, its first text node and the smallest element around it.

    The matches with the least other text in their text nodes come first.
    """
    other_text: dict[tuple[Text, Element], int] = {}
    for start, end in islice(value.matches_in(contents.text), _MAX_MATCHES):
        first, last = bisect_right(contents.ends, start), bisect_right(contents.ends, end - 1)
        nodes_start = contents.ends[first - 1] if first else 0
        spare = (contents.ends[last] - nodes_start) - (end - start)
        node, holder = contents.nodes[first], contents.nodes[first].parent
        if first != last:
            around_last = set(contents.nodes[last].ancestors)
            holder = next(above for above in node.ancestors if above in around_last)
        if type(holder) is not Element:
            continue
        # The digits of neighbouring cells are no number.
        is_chance = (
            value.is_number
            and first != last
            and len(holder.text.strip()) > OccurrenceCost.LONGEST_SPLIT_NUMBER
        )
        if spare <= _MAX_TEXT_AROUND_VALUE and not is_chance:
            other_text.setdefault((node, holder), spare)
    return sorted(other_text, key=other_text.__getitem__)[:_MAX_ELEMENTS]


def _match_in(value: ExampleValue, text: str, language: str | None) -> TextMatch | None:
    """Find a value in a text that was written for people, unless the text is much longer."""
    if len(text) > len(value.text) + _MAX_TEXT_AROUND_VALUE:
        return None
    return value.best_match(text, language, is_data=False)


def _in_element(value: ExampleValue, first: Text, holder: Element, area: Area) -> list[Occurrence]:
    """Return the occurrences of a value in an element's text, its wrappers and its lines."""
    language = area.tree.language_of(holder)
    found = [
        make_occurrence(match, cost, element, {}, text)
        for cost, element, text in _whole_texts(value, holder, area)
        if (match := _match_in(value, text, language))
    ]
    if any(occurrence.is_whole for occurrence in found) or not holder.select_one("*"):
        return found
    text = own_text(holder)
    if match := _match_in(value, text, language):
        found.append(make_occurrence(match, OccurrenceCost.OWN_TEXT, holder, {"text": "own"}, text))
    if line := _line_with(first, holder, area.tree):
        text = text_of(line)
        if match := _match_in(value, text, language):
            [start] = area.original_nodes([line], {"lines": True})
            occurrence = make_occurrence(match, OccurrenceCost.LINE, holder, {}, text)
            found.append(occurrence._replace(line=start))
    return found


def _in_pieces(value: ExampleValue, holder: Element, area: Area) -> list[Occurrence]:
    """Return the occurrence of a date whose year has an element of its own, as in a calendar."""
    if not holder.text.strip(" \t\r\n,.").isdigit() or holder is area.node:
        return []
    whole = holder.parent
    if type(whole) is not Element:
        return []
    match = _match_in(value, text := text_of(whole), area.tree.language_of(whole))
    cost = OccurrenceCost.WRAPPER_WITH_MORE_TEXT
    return [make_occurrence(match, cost, whole, {}, text)] if match else []


def _in_enclosing_block(
    value: ExampleValue, first: Text, holder: Element, area: Area
) -> list[Occurrence]:
    """Return the occurrences of a record's styled value, as a part of the block around it.

    In a list that is typed by hand, the date may be bold in one record and plain in the next.
    """
    block = holder
    while block is not area.node and not ends_a_line(block):
        if block.tag not in _STYLING_TAGS or author_names(block):
            return []
        assert isinstance(block.parent, Element)
        block = block.parent
    if block is holder or text_of(block) == text_of(holder):
        return []
    return [
        found._replace(cost=found.cost + OccurrenceCost.ENCLOSING_BLOCK)
        for found in _in_element(value, first, block, area)
    ]


def _whole_texts(
    value: ExampleValue, holder: Element, area: Area
) -> Iterator[tuple[float, Element, str]]:
    """Yield an element and the ancestors that only wrap it, each with a cost and its text."""
    inner_text = text_of(holder)
    yield 0, holder, inner_text
    ancestors = takewhile(lambda node: node is not area.node.parent, holder.ancestors)
    for height, above in enumerate(islice(ancestors, _MAX_WRAPPERS), 1):
        if type(above) is not Element:
            return
        if len(above.text.strip()) > len(holder.text) + _MAX_TEXT_ADDED_BY_WRAPPER:
            return
        cost, text = OccurrenceCost.PER_WRAPPER * height, text_of(above)
        if text == inner_text:
            yield cost, above, text
        elif value.is_number and len(text) < SpellingCost.SHORT_NUMBER_TEXT:
            # A number may go on in the next element, as in `<b>49</b>,90`.
            yield cost + OccurrenceCost.WRAPPER_WITH_MORE_TEXT, above, text
        else:
            return


def _line_with(text: Text, element: Element, tree: Tree) -> Element | None:
    """Return the line of an element that holds a text, or None unless `br` children divide it."""
    if (_line_with, element) not in tree.memo:
        lines = lines_of(element, tree) if element.select_one(":scope > br") else []
        by_node = {node: line for line in lines for node in Area(line, tree).nodes}
        tree.memo[_line_with, element] = by_node if len(lines) > 1 else {}
    line_by_node: dict[Node, Element] = tree.memo[_line_with, element]
    return next((line_by_node[n] for n in (text, *text.ancestors) if n in line_by_node), None)


def _after_label(
    value: ExampleValue, first: Text, holder: Element, area: Area
) -> Iterator[Occurrence]:
    """Yield the occurrences of a value that a rule can find by a label before it, like `Year:`."""
    # A value that is a link may be one of several, which `select` beside the label keeps apart.
    if first.closest("a") or not (label := label_before(first, value.key, area)):
        return
    keys = {"label": label.text, "inline": True}
    cost, language = label.cost * CandidateCost.FINDER_WEIGHT, area.tree.language_of(holder)
    for line in area.found(keys)[:_MAX_LINES_AFTER_LABEL]:
        text = text_of(line)
        if match := _match_in(value, text, language):
            occurrence = make_occurrence(match, cost, holder, keys, text)
            yield occurrence._replace(is_found=True, unconfirmed_cost=label.unconfirmed_cost)


def _in_attributes(value: ExampleValue, contents: _Contents, area: Area) -> Iterator[Occurrence]:
    """Yield the occurrences of a value in attributes, including relative links to a URL value."""
    if value.is_link:
        for element, name, text in contents.attributes:
            if name in URL_ATTRIBUTES and absolute_link(text, area.tree) == value.text:
                whole = TextMatch(0, (0, len(text)), {"as": "iri"})
                yield make_occurrence(whole, 0, element, {"attribute": name}, text)
    spans = islice(value.matches_in(contents.values), _MAX_MATCHES)
    indexes = dict.fromkeys(bisect_right(contents.value_ends, start) for start, _ in spans)
    attributes = [contents.attributes[index] for index in indexes]
    attributes.sort(key=lambda attribute: len(attribute[-1]))  # The shortest values come first.
    for element, name, text in attributes[:_MAX_ATTRIBUTES_TRIED]:
        if len(text) > len(value.text) + _MAX_TEXT_AROUND_VALUE or not PLAIN_NAME.fullmatch(name):
            continue
        if match := value.best_match(text, area.tree.language_of(element), is_data=True):
            yield make_occurrence(match, _attribute_cost(name), element, {"attribute": name}, text)


def _attribute_cost(name: str) -> float:
    if name.startswith("data-"):
        return OccurrenceCost.DATA_ATTRIBUTE
    return _ATTRIBUTE_COSTS.get(name, OccurrenceCost.OTHER_ATTRIBUTE)


def absolute_link(link: str, tree: Tree) -> str:
    """Return the absolute URL of a link in a page, or "" if the text is not a valid link."""
    cache: dict[str, str] = tree.memo.setdefault(absolute_link, {})
    if link not in cache:
        cache[link] = ""
        with suppress(InvalidValue):
            cache[link] = tree.resolve(link)
    return cache[link]
