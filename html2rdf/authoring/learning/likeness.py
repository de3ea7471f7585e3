"""Judging whether a part of a page is another record like the one that holds the examples.

A `RecordProfile` describes the example record: what its markup is made of, and what kind of value
stands where. Any other run of sibling nodes can be compared with that description.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from math import inf
from posixpath import dirname, splitext
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.cuts import shape_pattern
from html2rdf.authoring.learning.datatypes import URL_ATTRIBUTES
from html2rdf.authoring.learning.element_selectors import HEADINGS, tag_of
from html2rdf.authoring.learning.example_values import DATES, fold_case_and_space
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.labels import label_before
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline, content_classes
from html2rdf.authoring.learning.tables import cells_of, headed_table, heading_of
from html2rdf.authoring.learning.weights import LabelCost, Likeness
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import child_elements

Run = Sequence[Node]
"""Adjacent sibling nodes that form one record. Most often, that is a single element."""

_MAX_ELEMENTS_COMPARED = 40
_MAX_CONDITIONS_BY_CONTENT = 6
_TEXTS_CACHED = 2048  # A record and each of its wrappers have the same text.
_HOLDERS = ",".join(("a", *HEADINGS))
_HEADING_TAGS = (*HEADINGS, "caption", "summary", "dt")
_OTHER_ITEM_TAG = {"li": "p", "p": "li"}
_EMPHASIS = "b,strong,i,em"
_DAYS = re.compile(r"\b\d\d? ?[-–] ?\d\d?,? (?:[^\W\d]+ )?\d{4}")  # `3–5 May 2020`
_DIGITS = re.compile(r"\d\d")
_FILE_ENDING = re.compile(r"\.[a-z]{3,4}")


class Form(Enum):
    """The kind of an example value, as far as it can be recognised in another record."""

    DATE = auto()
    CODE = auto()
    """A number, or a text such as `A14-0427` that is mostly digits."""
    LINK = auto()
    TEXT = auto()


class Trait(NamedTuple):
    """What one field looks like in the example record, such as "a date in the third cell"."""

    form: Form
    value: str
    """The example as the page spells it."""
    shown_text: str
    """The text that shows the value to a reader. For a link, that is the link's text."""
    attribute: str
    """The attribute that holds the value, or "" if the value is text."""
    holder: str
    """A selector for the element that must hold the value, such as `a`, or "" for any element."""
    column: int | None
    """The value's column, if the record is made of table rows."""
    label: str
    """The label that stands before the value, or ""."""
    is_bare: bool
    """Whether the value is a text that stands between the run's elements, and in none of them."""
    text_length: int = 0
    """The length of the text in the value's place, if that is little but the value, or else 0."""
    header: str = ""
    """The header of the value's column, or "". Another table may have that column elsewhere."""

    @property
    def weight(self) -> float:
        """How much it shows about a part of the page that it has such a value."""
        if self.form in (Form.DATE, Form.CODE) or self.label:
            return Likeness.DISTINCT_VALUE
        return Likeness.HELD_VALUE if self.holder else Likeness.ANY_TEXT

    def likeness(self, run: Run, tree: Tree) -> float:
        """Return 1 if a run has such a value in the same place, 0 if not, or a grade between."""
        if self.label and self.label not in text_of_run(run, tree):
            return 0
        return max(map(self._likeness_with_length, self.texts_in(run, tree)), default=0)

    def _likeness_with_length(self, text: str) -> float:
        """Return a text's likeness. A date or a code counts for less if it is only mentioned."""
        longest = self.text_length * Likeness.MENTION_TIMES_LONGER + Likeness.MENTION_FREE_LENGTH
        if self.form in (Form.DATE, Form.CODE) and self.text_length and len(text) > longest:
            return self.likeness_of(text) * Likeness.MENTION
        return self.likeness_of(text)

    def likeness_of(self, text: str) -> float:
        """Return 1 if a text has a value of the example's form, 0 if not, or a grade between."""
        if self.form is Form.DATE:
            return float(_has_date(text))
        if self.form is Form.TEXT:
            return float(any(map(str.isalnum, text)))
        if self.form is Form.LINK:
            return 1 if _link_kind(text) == _link_kind(self.value) else Likeness.OTHER_SHAPE
        text = _without_dates(text)
        if re.search(shape_pattern(self.value), text):
            return 1
        return Likeness.OTHER_SHAPE if _has_code(text, len(self.value)) else 0

    def texts_in(self, run: Run, tree: Tree) -> Iterator[str]:
        """Yield the texts of a run that stand where the example stands in its own run."""
        nodes = run if self.column is None else _cells_at(run, self.column, self.header, tree)
        if self.is_bare:
            nodes = [node for node in nodes if type(node) is not Element]
        if not self.holder:
            yield text_of_run(nodes, tree)
            return
        for node in nodes:
            if type(node) is Element:
                itself = [node] if node.matches(self.holder) else []
                for element in itself + node.select(self.holder):
                    if self.attribute:
                        yield element.attr(self.attribute) or ""
                    else:
                        yield text_of_run([element], tree)


def trait_of(occurrence: Occurrence, run: Run, tree: Tree) -> Trait:
    """Describe an occurrence of an example value in the run of nodes that holds it."""
    value, element = occurrence.text[slice(*occurrence.span)], occurrence.element
    attribute = occurrence.reading.get("attribute", "")
    form = form_of(occurrence)
    lineage = [occurrence.start, *occurrence.start.ancestors]
    top = next((node for node in lineage if node in run), occurrence.start)
    inside = lineage[: lineage.index(top) + 1]
    holder = label = ""
    if attribute:
        holder = f"{tag_of(element)}[{attribute}]"
    else:
        holders = [element.closest(_HOLDERS)]
        if form is Form.TEXT:
            holders.append(element.closest(_EMPHASIS))
        holder = next((around.tag for around in holders if around and around in inside), "")
    if form in (Form.TEXT, Form.CODE) and not attribute and type(top) is Element:
        found = label_before(occurrence.start, fold_case_and_space(value), Area(top, tree))
        limit = LabelCost.UNMARKED if form is Form.TEXT else LabelCost.DOUBTFUL_ABOVE
        label = found.text if found and found.cost < limit else ""
    cells = cells_of(top, tree)
    column = next((index for index, cell in enumerate(cells) if cell in inside), None)
    shown_text = text_of(element) if attribute else value
    is_bare = form is Form.TEXT and type(top) is not Element and value.strip() in top.text
    trait = Trait(form, value, shown_text, attribute, holder, column, label, is_bare)
    if column is not None and (headed := heading_of(element, Area(top, tree))):
        trait = trait._replace(header=headed[0].words)
    length = max(map(len, trait.texts_in(run, tree)), default=0)
    is_short = length <= len(value) + Likeness.MENTION_FREE_LENGTH
    return trait._replace(text_length=length) if is_short else trait


def form_of(occurrence: Occurrence) -> Form:
    """Return the kind of value that an occurrence is, by how the page spells it."""
    value = occurrence.text[slice(*occurrence.span)]
    if occurrence.reading.get("attribute") in URL_ATTRIBUTES:
        return Form.LINK
    date = DATES.search(value) or _DAYS.search(value)
    if date and occurrence.type_keys:
        return Form.DATE
    if date and len(date[0]) >= len(value) * Likeness.MIN_DATE_FRACTION:
        return Form.DATE
    digits, letters = sum(map(str.isdigit, value)), sum(map(str.isalpha, value))
    return Form.CODE if digits > letters * Likeness.MIN_DIGITS_PER_LETTER else Form.TEXT


@lru_cache(maxsize=_TEXTS_CACHED)
def _has_date(text: str) -> bool:
    return bool(_DIGITS.search(text) and (DATES.search(text) or _DAYS.search(text)))


@lru_cache(maxsize=_TEXTS_CACHED)
def _without_dates(text: str) -> str:
    return DATES.sub(" ", text) if _DIGITS.search(text) else text


def _has_code(text: str, length: int) -> bool:
    """Return whether a text has a word with digits, at least half as long as `length`."""
    return any(len(word) * 2 >= length for word in re.findall(r"\S*\d\S*", text))


@lru_cache(maxsize=4096)
def _link_kind(link: str) -> str:
    """Return what links to similar things share: the type of file, or else the first folder."""
    path = re.split("[?#]", link.strip().lower())[0]
    if _FILE_ENDING.fullmatch(ending := splitext(path)[1]):
        return ending
    return "/".join(dirname(path.rstrip("/")).replace("//", "").split("/")[:2])


def text_of_run(run: Run, tree: Tree) -> str:
    """Return the text of some nodes, with single spaces between the nodes and the words."""
    texts: dict[Node, str] = tree.memo.setdefault(text_of_run, {})
    for node in run:
        if node not in texts:
            texts[node] = " ".join((text_of(node) if type(node) is Element else node.text).split())
    return " ".join(filter(None, map(texts.__getitem__, run)))


def _cells_at(run: Run, column: int, header: str, tree: Tree) -> list[Node]:
    """Return the cells of some rows under a header or, if they have no such header, in a column."""
    element = run[0].closest("table") if header else None
    if element and (table := headed_table(element, Area(element, tree))):
        places = [heading.place for heading in table.headings if heading.words == header]
        column = places[0] if len(places) == 1 else column
    rows = (cells_of(node, tree) for node in run)
    return [cell for row in rows for cell in row[column : column + 1] if cell is not None]


class RecordProfile:
    """A description of the example record, which other parts of the page are compared with."""

    def __init__(self, run: Run, occurrences: Mapping[str, Occurrence], tree: Tree) -> None:
        self.run, self.tree = run, tree
        self.traits = {name: trait_of(found, run, tree) for name, found in occurrences.items()}
        for name, trait in self.traits.items():
            # Another example, or a text that stands before only this one value, is no label.
            is_example = any(trait.label == other.value for other in self.traits.values())
            if trait.label and (is_example or tree.root.text.count(trait.label) <= 1):
                self.traits[name] = trait._replace(label="")
        around = {
            n for found in occurrences.values() for n in (found.start, *found.start.ancestors)
        }
        self.holders = [node for node in run if node in around]
        """The nodes of the run that hold an example."""
        self._markup = _markup_of(run, tree)

    def likeness(self, run: Run, tree: Tree, at_least: float = 0) -> float:
        """Return how like the example record a run of nodes is, from 0 to 1.

        The result is 0 as soon as it is clear that it would be below `at_least`.
        """
        most = Likeness.MARKUP + sum(trait.weight for trait in self.traits.values())
        lost = 0.0
        for trait in self.traits.values():
            lost += trait.weight * (1 - trait.likeness(run, tree))
            if 1 - lost / most < at_least:
                return 0
        markup = _markup_of(run, tree)
        shared = len(markup & self._markup) / max(1, len(markup | self._markup))
        return 1 - (lost + Likeness.MARKUP * (1 - shared)) / most

    def value_count(self, run: Run, tree: Tree) -> float:
        """Return how many of the example record's fields a run of nodes seems to have."""
        return sum(trait.likeness(run, tree) for trait in self.traits.values())

    def conditions(self) -> Iterator[tuple[float, str]]:
        """Yield endings for a selector, such as `:has(a)`, that the example meets, with costs."""
        for trait in self.traits.values():
            if trait.holder:
                yield Likeness.HAS_COST, f":has({trait.holder.partition('[')[0]})"
            if trait.form is Form.LINK and _FILE_ENDING.fullmatch(kind := _link_kind(trait.value)):
                link = f'[{trait.attribute}*="{kind}"]'
                yield Likeness.LINK_ENDING_COST, link
                yield Likeness.LINK_ENDING_COST, f":has({link})"
            if trait.form in (Form.DATE, Form.CODE) and not trait.attribute:
                yield Likeness.ANY_DIGIT_COST, r":matches(\d)"
                yield Likeness.MATCHES_COST, f":matches({shape_pattern(trait.value)})"
            if re.fullmatch(r"[\w .-]+", trait.label):
                yield Likeness.MATCHES_COST, f":contains({trait.label})"
        first = self.run[0]
        assert isinstance(first, Element)
        if "colspan" in first.attrs:
            yield Likeness.HAS_COST, "[colspan]"
        if first.tag == "tr" and (cells := child_elements(first)):
            yield Likeness.MATCHES_COST, f":has(> {cells[-1].tag}:nth-child({len(cells)}))"
            if len(cells) == 1:
                yield Likeness.HAS_COST, ":has(> [colspan])"
        for inner in islice(first.iter_elements(), _MAX_CONDITIONS_BY_CONTENT):
            for css in (*content_classes(inner.attr("class") or "")[:1], tag_of(inner)):
                yield Likeness.HAS_OTHER_COST, f":has({css})"


def _markup_of(run: Run, tree: Tree) -> set[object]:
    """Return what a run's markup is made of: its tags, its classes, and the width of its rows."""
    parts: set[object] = set()
    for node in run:
        if type(node) is not Element:
            continue
        if cells := cells_of(node, tree):
            parts.add(len(set(cells)))
        if "colspan" in node.attrs:
            parts.add("colspan")
        for element in islice(node.iter_elements(include_self=True), _MAX_ELEMENTS_COMPARED):
            parts.add(element.tag)
            parts.update(content_classes(element.attr("class") or "")[:1])
    return parts


class Lookalikes(NamedTuple):
    """The elements of some pages that resemble one element, which is among them."""

    members: list[Area]
    """The elements that clearly belong to the same list."""
    doubtful: set[Node]
    """Similar elements that may belong to the list or not."""
    word: str = ""
    """A word that all the members have and that other similar elements lack, or ""."""


def lookalikes_of(
    profile: RecordProfile, outline: Outline, *, is_heading: bool = False
) -> Lookalikes:
    """Return the elements that resemble the one element that a profile describes.

    An element at the same place in the page's structure needs less likeness than one elsewhere.
    A heading's markup is enough, since a heading with no such value still starts a new group.
    """
    [example] = profile.run
    assert isinstance(example, Element) and example.parent is not None
    longest = outline.size[example] * Likeness.MAX_TIMES_LONGER + Likeness.FREE_LENGTH
    has_date_or_code = any(t.form in (Form.DATE, Form.CODE) for t in profile.traits.values())
    lookalikes = Lookalikes([], set())
    for group in outline.kinds_by_tag[example.tag]:
        is_own_group = group is outline.kind_of[example]
        needed = _likeness_needed(profile, group, outline, is_heading=is_heading)
        # A closed tab is hidden as a menu is, but a menu has no dates or codes.
        skips_asides = example not in outline.boilerplate and not (
            has_date_or_code and tag_path(group[0].node) == tag_path(example)
        )
        lowest = min(needed, Likeness.MIN_SAME_PLACE)
        for member in group if needed < inf else ():
            node, tree = member
            is_aside = skips_asides and node in outline.boilerplate
            if not is_own_group and (is_aside or outline.size[node] > longest):
                continue
            likeness = 1 if node is example else profile.likeness([node], tree, lowest)
            if likeness >= needed:
                lookalikes.members.append(member)
            elif likeness >= lowest:
                lookalikes.doubtful.add(node)
    if has_date_or_code and not is_heading:
        lookalikes.members.extend(_in_other_tag(profile, outline))
    if len({id(outline.kind_of[node]) for node, _ in lookalikes.members}) > 1:
        lookalikes.members.sort(key=lambda member: outline.position_of(member.node))
    if (
        _likeness_needed(profile, outline.kind_of[example], outline, is_heading=is_heading)
        >= Likeness.MIN_SAME_PLACE
    ):
        _trim_ends(lookalikes.members, profile)
    return _without_nested(lookalikes, example)


def _in_other_tag(profile: RecordProfile, outline: Outline) -> Iterator[Area]:
    """Yield the paragraphs that have all the fields of a list item, or the reverse.

    On a page that is typed by hand, one year's meetings may be a list and the next year's not.
    """
    [example] = profile.run
    assert isinstance(example, Element)
    fields = len(profile.traits)
    for group in outline.kinds_by_tag.get(_OTHER_ITEM_TAG.get(example.tag, ""), ()):
        alike = [
            Area(node, tree)
            for node, tree in group
            if node not in outline.boilerplate and profile.value_count([node], tree) == fields > 1
        ]
        if len(alike) >= max(Likeness.MIN_IN_OTHER_TAG, len(group) / 2):
            yield from alike


def _trim_ends(members: list[Area], profile: RecordProfile) -> None:
    """Remove the first and last elements of a list, as long as no date, code or link in them fits.

    Such an element is more likely an introduction, a header or a link to the next page.
    """
    traits = [trait for trait in profile.traits.values() if trait.form is not Form.TEXT]

    def fits(member: Area) -> bool:
        node, tree = member
        return node in profile.run or any(trait.likeness([node], tree) == 1 for trait in traits)

    for end in (0, -1):
        while traits and not fits(members[end]):
            del members[end]


def _likeness_needed(
    profile: RecordProfile, group: Sequence[Area], outline: Outline, *, is_heading: bool
) -> float:
    """Return the likeness that an element of a group needs, to be in the example's list."""
    example, other = profile.run[0], group[0].node
    assert isinstance(example, Element)
    is_named = bool(content_classes(example.attr("class") or ""))
    if group is outline.kind_of[example]:
        if is_heading and (is_named or example.tag in _HEADING_TAGS):
            return 0
        return Likeness.MIN_NAMED_KIND if is_named else Likeness.MIN_SAME_PLACE
    # One value says little. A `.price` and an `.old-price` are different fields, and no list.
    if is_named and len(profile.traits) <= 1 and example.tag != "tr":
        return Likeness.MIN_ELSEWHERE
    if outline.kind_of.get(other.parent or other) is outline.kind_of.get(example.parent or example):
        return Likeness.MIN_SAME_PLACE
    has_distinct_value = any(trait.form is not Form.TEXT for trait in profile.traits.values())
    if (has_distinct_value or is_heading) and tag_path(other) == tag_path(example):
        return Likeness.MIN_SAME_DEPTH
    return Likeness.MIN_ELSEWHERE if has_distinct_value or is_named else inf


def column_of(node: Node) -> int | None:
    """Return the position in its row of the table cell that holds a node, or None."""
    cell = node.closest("td, th")
    return child_elements(cell.parent).index(cell) if cell and cell.parent else None


def tag_path(element: Node) -> list[str]:
    """Return the tags of an element's ancestors, the nearest first."""
    return [getattr(node, "tag", "") for node in element.ancestors]


def _without_nested(lookalikes: Lookalikes, example: Element) -> Lookalikes:
    """Leave out the wrappers and the parts of records, which hold the same values as records do."""
    depth = len(tag_path(example))
    level = {node for node, _ in lookalikes.members if len(tag_path(node)) == depth}
    around = {above for node, _ in lookalikes.members for above in node.ancestors}

    def is_separate(node: Node) -> bool:
        return node in level or (node not in around and level.isdisjoint(node.ancestors))

    members = [member for member in lookalikes.members if is_separate(member.node)]
    return Lookalikes(members, set(filter(is_separate, lookalikes.doubtful)))


def selector_for_lookalikes(lookalikes: Lookalikes, profile: RecordProfile) -> str | None:
    """Return a selector for some similar elements, which tests their content if it has to.

    If the elements are in two parts of the page that have little in common, it is a list of two
    selectors. It may match doubtful elements, but only within the part that holds the others.
    """
    members, conditions = lookalikes.members, list(profile.conditions())
    if lookalikes.word:
        conditions.append((Likeness.HAS_COST, f":contains({lookalikes.word})"))
    containers = _containers_of(members)
    harmless = {node for node in lookalikes.doubtful if not containers.isdisjoint(node.ancestors)}
    allowed = harmless.union(node for node, _ in members)
    pages = dict.fromkeys(Area(tree.root, tree) for _, tree in members)

    def matches(selector: str) -> set[Node]:
        return {node for page in pages for node in page.find(selector)}

    tag = getattr(profile.run[0], "tag", "")
    with_tag = [member for member in members if getattr(member.node, "tag", "") == tag]
    if (first := group_selector(with_tag, allowed.__contains__, conditions)) is None:
        return None
    found = matches(first)
    missed = [member for member in members if member.node not in found]
    if any(profile.value_count([node], tree) == len(profile.traits) for node, tree in missed):
        second = group_selector(missed, allowed.__contains__, conditions)
        if second and ":nth-" not in second and matches(second) <= allowed:
            return f"{first}, {second}"
    return first


def _containers_of(members: Sequence[Area]) -> set[Node]:
    """Return, for each page, the smallest element that holds all of some elements of that page."""
    around: dict[Tree, list[Node]] = {}
    for node, tree in members:
        ancestors = set(node.ancestors)
        around[tree] = [above for above in around.get(tree, node.ancestors) if above in ancestors]
    return {nodes[0] for nodes in around.values()}
