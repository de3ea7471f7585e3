"""Learning a rule for the picked elements, and making the choices that the user left open."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.lines import has_text
from html2rdf.dom.text import text_of
from html2rdf.dom.tree import child_elements
from html2rdf.studio.picking.finding import Picked, RuleFinder
from html2rdf.studio.picking.lists import line_around
from html2rdf.studio.picking.menus import outside_menu
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import (
    MAKE_RESOURCES,
    READ_TEXT,
    ReadMode,
    default_read_mode,
    own_texts,
    read_modes_of,
)
from html2rdf.studio.picking.records import NewRecords, RecordFinder
from html2rdf.studio.picking.wishes import wish_of

RECORDS_BELOW = -1
"""The choice to give a picked heading's value to each of the records below that heading."""

_USUALLY_SEVERAL = ("p", "li")
_SELDOM_RECORDS = ("p", "a", "td")
_FEWEST_RECORDS = 2
_FEWEST_PLAIN_ROWS = 5
_FEWEST_UNTITLED_RECORDS = 3


class Pick(NamedTuple):
    """The elements that the user picked in the studio, and the choices made about their rule.

    Elements are given by their numbers in the page. A choice that is None is left to the studio.
    """

    clicked: int
    """The element that was clicked first. `wanted` may have an element around it instead."""
    wanted: list[int]
    unwanted: list[int]
    name: str | None = None
    reading: str | None = None
    """What to take from the elements, such as `text`, `link`, `@src` or `resources`."""
    alike: bool | None = None
    """Whether the rule should also find all the elements that are like the picked ones."""
    in_record: int | None = None
    """Which of the lists around the pick also gets a resource rule, counted from 1.

    With 0 none does, and with `RECORDS_BELOW` the pick is a heading over existing records.
    """
    part: str | None = None
    """The part of the picked text to take, or "" for all of it."""
    datatype: str | None = None
    """The datatype to convert the values to, or "" to keep their text."""
    remedy: str | None = None
    """What to do with the values that do not fit the datatype: `report`, `skip` or `number`."""
    replaces_namesake: bool | None = None
    """Whether the rule takes the place of a rule that has its name, or is added beside it."""
    text_number: int | None = None
    """Which of the element's own texts was clicked, counted from 0 without the blank ones."""
    embedded: tuple[str, str] | None = None
    """The class and the JMESPath of a value in JSON-LD or microdata, if no element was picked."""

    def clicked_node(self, elements: list[Element]) -> Node:
        """Return the text that was clicked in the first picked element, or else that element."""
        element = elements[self.wanted[0]]
        texts = own_texts(element) if self.text_number is not None else []
        return texts[min(self.text_number or 0, len(texts) - 1)] if texts else element


@dataclass
class Plan:
    """How the studio would write a rule for a pick: where the rule goes, and what it finds."""

    owner: Owner
    """The existing resource rule, or the page, into which the new rule is written."""
    within: Owner
    """The resources that get the new values: the owner's, or the new ones made by `record`."""
    reading: ReadMode
    readings: list[ReadMode]
    element: Element | None = None
    """The first picked element, or the line that was clicked in it if lines are the records."""
    source: Element | None = None
    """The first picked element from which a value is read."""
    alike: bool = False
    finders: dict[bool, PointedRule] = field(default_factory=dict)
    """The learnt rules: under False for just the picked elements, under True for all like them."""
    lists: list[PointedRule] = field(default_factory=list)
    """The new resource rules that could go around the pick, the likeliest first."""
    record: PointedRule | None = None
    """The one of `lists` that the plan adds, if any."""
    below: Owner | None = None
    """The existing records that stand under the picked element and under others like it."""
    leaves_menu: bool = False
    """Whether the pick is in the site's menu, and the rule reads the same text elsewhere."""

    @property
    def found(self) -> PointedRule | None:
        """The learnt rule that the plan has chosen, or None if no rule finds the pick."""
        return self.finders.get(self.alike)

    @property
    def is_in_record(self) -> bool:
        """Whether the plan also adds a resource rule for the repeated element around the pick."""
        return self.within is not self.owner


class _ListField(NamedTuple):
    """A picked field, as it is found in the records of one list."""

    records: NewRecords
    own: Element
    """The record that holds the pick."""
    finders: dict[bool, PointedRule]
    filled: int
    """The number of records that have the field."""


class Planner:
    """Learns the rule for a pick inside one resource rule.

    `elements` are those of the page, and `existing` are the pipeline's rules that make lists.
    """

    def __init__(
        self, pointer: Pointer, owner: Owner, elements: list[Element], existing: list[Owner]
    ) -> None:
        self._existing = existing
        self._pointer, self._owner, self._elements = pointer, owner, elements
        self._records = RecordFinder(pointer, owner)

    def plan(self, pick: Pick) -> Plan:
        """Learn the rules that find the picked elements, and settle the open choices."""
        if pick.embedded:
            rule = PointedRule(dict(zip(("embedded", "json"), pick.embedded, strict=True)), [], "")
            return Plan(self._owner, self._owner, READ_TEXT, [], finders={False: rule})
        clicked = pick.clicked_node(self._elements)
        line = self._owner.line_with(clicked) if type(clicked) is Text else None
        plan = self._start_plan(line or self._elements[pick.wanted[0]], pick)
        # A rule may find an unwanted element itself, or the cell or the link that stands for it.
        unwanted = _findable_in(self._owner, [self._elements[number] for number in pick.unwanted])
        unwanted = list(dict.fromkeys(unwanted + self._sources(pick.unwanted, plan.reading)))
        picked = Picked(self._sources(pick.wanted, plan.reading), unwanted)
        if line is not None and (source := plan.reading.source(line)) is not None:
            picked = Picked([source], unwanted)
        if not picked.wanted:
            return plan
        plan.source = picked.wanted[0]
        if plan.reading is MAKE_RESOURCES:
            plan.finders = _find_both_ways(self._records.rule, picked)
        else:
            plan.finders = for_page = self._value_rules(self._owner, plan.reading, picked)
            self._consider_lists(plan, picked, clicked, pick.in_record)
            if self._owner.maker is None:
                self._consider_heading(plan, for_page, pick.in_record)
                self._consider_menu(plan)
        alike = pick.alike
        if alike is None:
            alike = plan.reading is MAKE_RESOURCES or _is_list(plan) or bool(picked.unwanted)
            alike = alike or _asks_for_more(plan, picked)
        plan.alike = alike if alike in plan.finders else not alike
        return plan

    def _start_plan(self, element: Element, pick: Pick) -> Plan:
        """Return a plan that reads an element in the way that the pick names, or the usual way."""
        readings, children = read_modes_of(element, pick.text_number), child_elements(element)
        alike = self._pointer.similar_to(element) if element.tag == "a" else []
        reading = default_read_mode(element, readings, wish_of(pick.name), alike)
        if self._owner.element_around(element) != element and (children or element.tag == "li"):
            readings.append(MAKE_RESOURCES)
            has_fields = element.tag not in _SELDOM_RECORDS and len(children) > 1
            is_record = has_fields and self._pointer.record_around(element) == element
            if (is_record and pick.text_number is None) or element.tag in ("tr", "table"):
                reading = MAKE_RESOURCES
        reading = next((mode for mode in readings if mode.name == pick.reading), reading)
        return Plan(self._owner, self._owner, reading, readings, element)

    def _sources(self, numbers: list[int], reading: ReadMode) -> list[Element]:
        """Return the elements that a rule must read, given the numbers of the picked elements."""
        sources = (reading.source(self._elements[number]) for number in numbers)
        return _findable_in(self._owner, [source for source in sources if source is not None])

    def _consider_lists(
        self, plan: Plan, picked: Picked, clicked: Node, number: int | None
    ) -> None:
        """Add to a plan the lists around the picked field that have no rule yet.

        The values go into the list with the given `number`. If that is None, they go into the first
        list if its records are table rows, or if most of them have the field.
        """
        first, general = picked.wanted[0], plan.finders.get(True)
        if first not in clicked.ancestors:
            clicked = first
        same_label = general.matches if general and plan.reading.after_label else []
        lists = self._records.around(first, clicked, same_label)
        fields = [
            found
            for records in lists
            if (found := self._field_in(records, plan.reading, picked, clicked))
        ]
        plan.lists = [found.records.rule for found in fields]
        if number is None:
            number = int(bool(fields) and self._is_meant(fields[0], plan, clicked))
        if 0 < number <= len(fields):
            records, _, plan.finders, _ = fields[number - 1]
            plan.record, plan.within = records.rule, records.within

    def _consider_heading(
        self, plan: Plan, for_page: dict[bool, PointedRule], number: int | None
    ) -> None:
        """Let a plan use `above`, if the pick is one of several headings over existing records."""
        general = for_page.get(True)
        if general is None or general.keys.keys() != {"select"}:
            return
        for records in self._existing:
            rule = self._pointer.rule_with({"above": general.keys["select"]}, records.elements)
            is_heading = plan.source in rule.matches and not records.count_holding(general.matches)
            if is_heading and len(rule.matches) > 1:
                plan.below = records
                if number in (None, RECORDS_BELOW):
                    plan.owner = plan.within = records
                    plan.record, plan.finders = None, {False: rule}
                return

    def _consider_menu(self, plan: Plan) -> None:
        """Let a plan for a text in the site's menu read that text from the page's content."""
        is_page_text = plan.within is self._owner and plan.reading is READ_TEXT
        if is_page_text and plan.source is not None and (rule := plan.finders.get(False)):
            plan.finders[False] = other = outside_menu(self._pointer, plan.source, rule)
            if other.keys != rule.keys:
                plan.source, plan.leaves_menu = other.matches[0], True

    def _field_in(
        self, records: NewRecords, reading: ReadMode, picked: Picked, clicked: Node
    ) -> _ListField | None:
        """Learn a picked field inside new records. Returns None if too few of them have it."""
        own = records.within.element_around(clicked)
        if type(own) is not Element:
            return None
        if picked.unwanted:
            emptied = self._emptied_records(records.within, reading, picked)
            records = self._records.without(records, own, emptied)
        within = records.within
        inside = Picked(*(_findable_in(within, elements) for elements in picked))
        if type(clicked) is Text and within.line_with(clicked):
            inside = inside._replace(wanted=[own])
            reading = READ_TEXT if reading.line_number is not None else reading
        finders = self._value_rules(within, reading, inside) if inside.wanted else {}
        filled = max((within.count_holding(found.matches) for found in finders.values()), default=0)
        return _ListField(records, own, finders, filled) if filled >= _FEWEST_RECORDS else None

    def _is_meant(self, found: _ListField, plan: Plan, clicked: Node) -> bool:
        """Return whether the user most likely picked a field of some records, not of the page."""
        records, own, finders, filled = found
        if records.is_table or self._owner.maker is not None:
            return records.is_table
        # A link has two values, its text and its address, and so can be a record by itself.
        is_piece = plan.reading.is_own_text or plan.reading.line_number is not None
        has_fields = own != plan.source or own.tag == "a" or is_piece
        if not has_fields or filled <= len(records.within.elements) / 2:
            return False
        if records.is_guess and not _are_listed_lines(records, clicked):
            return False
        # A labelled value belongs to the page, unless the other records have its label too.
        label = _label_of(plan.finders)
        is_heading = records.is_guess and label is not None and label not in text_of(own)
        # In a long table of three or more columns, the cell before is no label, unless other pages
        # have it too.
        is_table = own.tag == "tr" and len(child_elements(own)) > 2
        is_column = is_table and filled >= _FEWEST_PLAIN_ROWS and not self._is_on_other_pages(plan)
        is_field_label = label == _label_of(finders) or (label and records.label == label)
        has_own_label = label is not None and not (is_field_label or is_heading or is_column)
        return _is_list_member(own, records) and not has_own_label

    def _is_on_other_pages(self, plan: Plan) -> bool:
        """Return whether the rule for just the picked element finds something on another page."""
        rule = plan.finders.get(False)
        return rule is not None and any(page.found(rule.keys) for page in self._pointer.others)

    def _emptied_records(self, within: Owner, reading: ReadMode, picked: Picked) -> list[Node]:
        """Return the records in which the picked field has no values but unwanted ones."""
        whole = RuleFinder(self._pointer, within, reading).rule(Picked(picked.wanted, []), True)
        kept = set(whole.matches if whole else picked.wanted).difference(picked.unwanted)
        emptied = set(map(within.element_around, picked.unwanted))
        emptied -= set(map(within.element_around, kept))
        return [record for record in within.elements if record in emptied]

    def _value_rules(
        self, within: Owner, reading: ReadMode, picked: Picked
    ) -> dict[bool, PointedRule]:
        return _find_both_ways(RuleFinder(self._pointer, within, reading).rule, picked)


def _findable_in(owner: Owner, elements: list[Element]) -> list[Element]:
    """Return the elements that lie in an owner's resources, as the owner's rules find them."""
    return list(
        dict.fromkeys(found for found in map(owner.findable, elements) if found is not None)
    )


def _find_both_ways(
    find: Callable[[Picked, bool], PointedRule | None], picked: Picked
) -> dict[bool, PointedRule]:
    """Learn a rule for just the picked elements (False), and one for all like them (True).

    A rule that cannot be learnt is left out, and so is the second rule if it equals the first.
    """
    exact, general = find(picked, False), find(picked, True)
    finders = {False: exact} if exact else {}
    if general and not (exact and exact.keys == general.keys):
        finders[True] = general
    return finders


def _is_list(plan: Plan) -> bool:
    """Return whether a picked paragraph or list item stands for all those like it.

    It does not if it has a class that no sibling shares. The like of a `.price` elsewhere in the
    page then belong to other things.
    """
    source, general = plan.source, plan.finders.get(True)
    if source is None or general is None or source.tag not in _USUALLY_SEVERAL:
        return False
    own = plan.within.element_around(source)
    if _label_of(plan.finders) or own == source:
        return False
    siblings = [match for match in general.matches if match.parent == source.parent]
    in_resource = [match for match in general.matches if plan.within.element_around(match) == own]
    return len(siblings) > 1 or len(in_resource) == 1 or not source.attr("class")


def _asks_for_more(plan: Plan, picked: Picked) -> bool:
    """Return whether several picked elements stand for all like them.

    They do not if each is in another record. They then show where the field is in those records.
    """
    records = set(map(plan.within.element_around, picked.wanted))
    return len(records) < len(picked.wanted)


def _is_list_member(record: Node, records: NewRecords) -> bool:
    """Return whether a record is one of a list, and no part of the page's main subject.

    A page often shows its own product with the markup of the related ones, or a price twice.
    """
    others = [other for other in records.within.elements if other != record]
    if record.select_one("h1") and not any(other.select_one("h1") for other in others):
        return False
    is_titled = record.select_one("h1, h2, h3, h4, h5, h6, a[href]") is not None
    return is_titled or len(records.within.elements) >= _FEWEST_UNTITLED_RECORDS


def _are_listed_lines(records: NewRecords, clicked: Node) -> bool:
    """Return whether records are many whole lines, of which most have a date or a link."""
    within = records.within
    if not within.holds_all(filter(has_text, line_around(clicked))):
        return False
    telling = [
        record
        for record in records.rule.matches
        if DATES.search(text_of(record)) or record.closest("a") or record.select_one("a[href]")
    ]
    return len(telling) > max(len(within.elements) / 2, _FEWEST_UNTITLED_RECORDS)


def _label_of(finders: dict[bool, PointedRule]) -> str | None:
    """Return the label by which the rule for just the picked element finds it, if it has one."""
    return finders[False].keys.get("label") if False in finders else None
