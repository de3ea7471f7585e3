"""Learning a rule for the picked elements, and making the choices that the user left open."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.authoring.yaml_text import short_form
from html2rdf.dom import Element, Node
from html2rdf.dom.tables import read_table
from html2rdf.dom.tree import child_elements
from html2rdf.errors import InvalidValue
from html2rdf.language.keys import EACH_KEYS
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import (
    MAKE_RESOURCES,
    ReadMode,
    default_read_mode,
    read_modes_of,
)

_USUALLY_SEVERAL = ("p", "li")
_SELDOM_RECORDS = ("p", "a", "td")
_FEWEST_RECORDS = 2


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
    typed: bool | None = None
    """Whether the rule should convert its values to the datatype that they all fit."""


class _Picked(NamedTuple):
    """The elements that a new rule must find, and those that it must not find."""

    wanted: list[Element]
    unwanted: list[Element]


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

    def plan(self, pick: Pick) -> Plan:
        """Learn the rules that find the picked elements, and settle the open choices."""
        plan = self._start_plan(self._elements[pick.wanted[0]], pick.reading)
        picked = _Picked(
            self._sources(pick.wanted, plan.reading), self._sources(pick.unwanted, plan.reading)
        )
        if not picked.wanted:
            return plan
        plan.source = picked.wanted[0]
        if plan.reading is MAKE_RESOURCES:
            plan.finders = _find_both_ways(self._record_rule, picked)
        else:
            plan.finders = _find_both_ways(partial(self._value_rule, self._owner), picked)
            self._consider_record(plan, picked, pick.in_record)
        alike = pick.alike
        if alike is None:
            is_list = plan.source.tag in _USUALLY_SEVERAL and not _is_labelled(plan)
            is_list &= plan.within.element_around(plan.source) != plan.source
            alike = plan.reading is MAKE_RESOURCES or is_list or bool(picked.unwanted)
        plan.alike = alike if alike in plan.finders else not alike
        return plan

    def _start_plan(self, element: Element, name: str | None) -> Plan:
        """Return a plan that reads an element in the way called `name`, or the default way."""
        readings, children = read_modes_of(element), child_elements(element)
        reading = default_read_mode(element, readings)
        if self._owner.element_around(element) != element and (children or element.tag == "li"):
            readings.append(MAKE_RESOURCES)
            has_fields = element.tag not in _SELDOM_RECORDS and len(children) > 1
            is_record = has_fields and self._pointer.record_around(element) == element
            if is_record or element.tag in ("tr", "table"):
                reading = MAKE_RESOURCES
        reading = next((mode for mode in readings if mode.name == name), reading)
        return Plan(self._owner, self._owner, reading, readings)

    def _sources(self, numbers: list[int], reading: ReadMode) -> list[Element]:
        """Return the elements that a rule must read, given the numbers of the picked elements."""
        sources = (reading.source(self._elements[number]) for number in numbers)
        findable = (self._owner.findable(source) for source in sources if source is not None)
        return list(dict.fromkeys(element for element in findable if element is not None))

    def _consider_record(self, plan: Plan, picked: _Picked, is_wanted: bool | None) -> None:
        """Add a resource rule to a plan if the picked field lies in a record that has no rule yet.

        The values go into the new resources if `is_wanted`. If that is None, they do so for a table
        row, and for a field that most of the records have.
        """
        owner, first = self._owner, picked.wanted[0]
        row = first.closest("tr")
        is_row = row is not None and bool(_data_rows(row))
        element = row if is_row else self._pointer.record_around(first)
        if element is None or not set(owner.elements).intersection(element.ancestors):
            return
        record = self._record_rule(_Picked([element], []), True)
        if record is None:
            return
        if not is_row and element != first:
            record = self._widest_record(record, element)
        within = Owner(owner.tree, elements=list(record.matches), is_rows=is_row)
        finders = _find_both_ways(partial(self._value_rule, within), picked)
        filled = max((within.count_holding(found.matches) for found in finders.values()), default=0)
        if filled < _FEWEST_RECORDS:
            return
        if is_wanted is None:
            is_field = element != first and filled > len(within.elements) / 2
            is_wanted = is_row or (is_field and _is_unlabelled_page_value(plan))
        plan.record = record
        if is_wanted:
            plan.within, plan.finders = within, finders

    def _widest_record(self, record: PointedRule, element: Element) -> PointedRule:
        """Return a rule for the outermost elements that each hold exactly one of the records.

        Fields that are picked later are then more likely to lie inside the record.
        """
        members: set[Node | None] = set(record.matches)
        widest, parents = element, set(self._owner.elements)
        for ancestor in element.ancestors:
            members = {member.parent for member in members if member is not None}
            if len(members) < len(record.matches) or ancestor in parents:
                break
            if type(ancestor) is Element:
                widest = ancestor
        wider = self._record_rule(_Picked([widest], []), True) if widest != element else None
        return wider if wider and len(wider.matches) == len(record.matches) else record

    def _value_rule(self, within: Owner, picked: _Picked, alike: bool) -> PointedRule | None:
        """Return the best rule that finds the picked elements inside some resources, or None."""
        found = self._pointer.rules_for(within.elements, *picked, alike=alike, rows=within.is_rows)
        return found[0] if found else None

    def _record_rule(self, picked: _Picked, alike: bool) -> PointedRule | None:
        """Return the `each` or `rows` that makes a resource of each picked element, or None."""
        is_table = alike and not picked.unwanted and all(map(_data_rows, picked.wanted))
        if is_table:
            tables = dict.fromkeys(element.closest("table") for element in picked.wanted)
            picked, alike = _Picked([table for table in tables if table is not None], []), False
        found = self._pointer.rules_for(self._owner.elements, *picked, alike=alike)
        usable = (rule for rule in found if rule.keys and rule.keys.keys() <= EACH_KEYS.keys())
        best = next(usable, None)
        if best is None:
            return None
        if not is_table:
            return best._replace(keys={"each": short_form(best.keys)})
        matches = [row for table in best.matches for row in _data_rows(table)]
        return best._replace(keys={"rows": short_form(best.keys)}, matches=matches)


def _find_both_ways(
    find: Callable[[_Picked, bool], PointedRule | None], picked: _Picked
) -> dict[bool, PointedRule]:
    """Learn a rule for just the picked elements (False), and one for all like them (True).

    A rule that cannot be learnt is left out, and so is the second rule if it equals the first.
    """
    exact, general = find(picked, False), find(picked, True)
    finders = {False: exact} if exact else {}
    if general and not (exact and exact.keys == general.keys):
        finders[True] = general
    return finders


def _is_unlabelled_page_value(plan: Plan) -> bool:
    """Return whether a picked value would go to the page's own resource, and has no label."""
    return plan.owner.maker is None and not _is_labelled(plan)


def _is_labelled(plan: Plan) -> bool:
    """Return whether the rule for just the picked element finds it by a label beside it."""
    return False in plan.finders and "label" in plan.finders[False].keys


def _data_rows(element: Element) -> list[Element]:
    """Return all the data rows of a table with a header, given the table or one of those rows.

    For any other element the list is empty.
    """
    table = element.closest("table") if element.tag in ("table", "tbody", "tr") else None
    if table is not None:
        with suppress(InvalidValue):
            rows = read_table(table, []).rows
            above = takewhile(lambda row: row != rows[0], table.select("tr"))
            # One cell across the table is a title, as in an infobox.
            has_header = rows and any(len(child_elements(row)) > 1 for row in above)
            if has_header and (element.tag != "tr" or element in rows):
                return rows
    return []
