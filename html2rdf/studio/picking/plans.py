"""Learning a rule for the picked elements, and making the choices that the user left open."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.dom import Element, Node
from html2rdf.dom.tree import child_elements
from html2rdf.studio.picking.finding import Picked, RuleFinder
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import (
    MAKE_RESOURCES,
    READ_TEXT,
    ReadMode,
    default_read_mode,
    read_modes_of,
)
from html2rdf.studio.picking.records import NewRecords, RecordFinder

_USUALLY_SEVERAL = ("p", "li")
_SELDOM_RECORDS = ("p", "a", "td")
_FEWEST_RECORDS = 2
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
    in_record: bool | None = None
    """Whether to add a resource rule for the repeated element around the picked elements too."""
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


@dataclass
class Plan:
    """How the studio would write a rule for a pick: where the rule goes, and what it finds."""

    owner: Owner
    """The existing resource rule, or the page, into which the new rule is written."""
    within: Owner
    """The resources that get the new values: the owner's, or the new ones made by `record`."""
    reading: ReadMode
    readings: list[ReadMode]
    source: Element | None = None
    """The first picked element from which a value is read."""
    alike: bool = False
    finders: dict[bool, PointedRule] = field(default_factory=dict)
    """The learnt rules: under False for just the picked elements, under True for all like them."""
    record: PointedRule | None = None
    """A new resource rule for the repeated element around the pick, if that has no rule yet."""

    @property
    def found(self) -> PointedRule | None:
        """The learnt rule that the plan has chosen, or None if no rule finds the pick."""
        return self.finders.get(self.alike)

    @property
    def is_in_record(self) -> bool:
        """Whether the plan also adds a resource rule for the repeated element around the pick."""
        return self.within is not self.owner


class Planner:
    """Learns the rule for a pick inside one resource rule. `elements` are those of the page."""

    def __init__(self, pointer: Pointer, owner: Owner, elements: list[Element]) -> None:
        self._pointer, self._owner, self._elements = pointer, owner, elements
        self._records = RecordFinder(pointer, owner)

    def plan(self, pick: Pick) -> Plan:
        """Learn the rules that find the picked elements, and settle the open choices."""
        if pick.embedded:
            rule = PointedRule(dict(zip(("embedded", "json"), pick.embedded, strict=True)), [], "")
            return Plan(self._owner, self._owner, READ_TEXT, [], finders={False: rule})
        plan = self._start_plan(self._elements[pick.wanted[0]], pick)
        # A rule may find an unwanted element itself, or the cell or the link that stands for it.
        unwanted = _findable_in(self._owner, [self._elements[number] for number in pick.unwanted])
        unwanted = list(dict.fromkeys(unwanted + self._sources(pick.unwanted, plan.reading)))
        picked = Picked(self._sources(pick.wanted, plan.reading), unwanted)
        if not picked.wanted:
            return plan
        plan.source = picked.wanted[0]
        if plan.reading is MAKE_RESOURCES:
            plan.finders = _find_both_ways(self._records.rule, picked)
        else:
            plan.finders = self._value_rules(self._owner, plan.reading, picked)
            self._consider_record(plan, picked, pick.in_record)
        alike = pick.alike
        if alike is None:
            alike = plan.reading is MAKE_RESOURCES or _is_list(plan) or bool(picked.unwanted)
        plan.alike = alike if alike in plan.finders else not alike
        return plan

    def _start_plan(self, element: Element, pick: Pick) -> Plan:
        """Return a plan that reads an element in the way that the pick names, or the usual way."""
        readings, children = read_modes_of(element, pick.text_number), child_elements(element)
        reading = default_read_mode(element, readings)
        if self._owner.element_around(element) != element and (children or element.tag == "li"):
            readings.append(MAKE_RESOURCES)
            has_fields = element.tag not in _SELDOM_RECORDS and len(children) > 1
            is_record = has_fields and self._pointer.record_around(element) == element
            if (is_record and pick.text_number is None) or element.tag in ("tr", "table"):
                reading = MAKE_RESOURCES
        reading = next((mode for mode in readings if mode.name == pick.reading), reading)
        return Plan(self._owner, self._owner, reading, readings)

    def _sources(self, numbers: list[int], reading: ReadMode) -> list[Element]:
        """Return the elements that a rule must read, given the numbers of the picked elements."""
        sources = (reading.source(self._elements[number]) for number in numbers)
        return _findable_in(self._owner, [source for source in sources if source is not None])

    def _consider_record(self, plan: Plan, picked: Picked, is_wanted: bool | None) -> None:
        """Add a resource rule to a plan if the picked field lies in a record that has no rule yet.

        The values go into the new resources if `is_wanted`. If that is None, they do so for a table
        row, and for a field that most of the records of a list have.
        """
        first = picked.wanted[0]
        general = plan.finders.get(True)
        same_label = general.matches if general and plan.reading.after_label else []
        records = self._records.around(first, same_label)
        if records is None or (own := records.within.element_around(first)) is None:
            return
        if picked.unwanted and type(own) is Element:
            emptied = self._emptied_records(records.within, plan.reading, picked)
            records = self._records.without(records, own, emptied)
        within = records.within
        inside = Picked(*(_findable_in(within, elements) for elements in picked))
        finders = self._value_rules(within, plan.reading, inside) if inside.wanted else {}
        filled = max((within.count_holding(found.matches) for found in finders.values()), default=0)
        if filled < _FEWEST_RECORDS:
            return
        if is_wanted is None:
            is_field = own != first and filled > len(within.elements) / 2
            is_listed = is_field and _is_list_member(own, records)
            # A labelled value belongs to the page, unless the other records have its label too.
            is_listed &= _label_of(plan.finders) in (None, _label_of(finders))
            is_wanted = records.is_table or (is_listed and plan.owner.maker is None)
        plan.record = records.rule
        if is_wanted:
            plan.within, plan.finders = within, finders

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


def _is_list_member(record: Node, records: NewRecords) -> bool:
    """Return whether a record is one of a list, and no part of the page's main subject.

    A page often shows its own product with the markup of the related ones, or a price twice.
    """
    others = [other for other in records.within.elements if other != record]
    if record.select_one("h1") and not any(other.select_one("h1") for other in others):
        return False
    is_titled = record.select_one("h1, h2, h3, h4, h5, h6, a[href]") is not None
    return is_titled or len(records.within.elements) >= _FEWEST_UNTITLED_RECORDS


def _label_of(finders: dict[bool, PointedRule]) -> str | None:
    """Return the label by which the rule for just the picked element finds it, if it has one."""
    return finders[False].keys.get("label") if False in finders else None
