"""Finding picked elements, with the learner. What the user left open is chosen here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.pointing import Pointed, Pointer
from html2rdf.authoring.yaml_text import shortest
from html2rdf.dom import Element, Node
from html2rdf.dom.tables import read_table
from html2rdf.dom.tree import child_elements
from html2rdf.errors import InvalidValue
from html2rdf.language.keys import EACH_KEYS
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import RESOURCES, Reading, likeliest, readings_of

_USUALLY_SEVERAL = ("p", "li")
_SELDOM_RECORDS = ("p", "a", "td")


class Pick(NamedTuple):
    """What the user has said. Elements go by their numbers, and None is left to the studio."""

    clicked: int
    wanted: list[int]
    unwanted: list[int]
    name: str | None = None
    reading: str | None = None
    alike: bool | None = None
    in_record: bool | None = None
    typed: bool | None = None


class _Picked(NamedTuple):
    wanted: list[Element]
    unwanted: list[Element]


@dataclass
class Plan:
    owner: Owner
    """The rule that takes the new one."""
    within: Owner
    """The resources that get the values: the owner's, or those of `record`."""
    reading: Reading
    readings: list[Reading]
    source: Element | None = None
    """The first element that is read."""
    alike: bool = False
    finders: dict[bool, Pointed] = field(default_factory=dict)
    """For the picked elements alone (False), and for all like them (True)."""
    record: Pointed | None = None
    """The repeated element that the picked ones stand in, if no rule makes resources from it."""

    @property
    def found(self) -> Pointed | None:
        return self.finders.get(self.alike)

    @property
    def is_in_record(self) -> bool:
        return self.within is not self.owner


class Planner:
    def __init__(self, pointer: Pointer, owner: Owner, elements: list[Element]) -> None:
        self._pointer, self._owner, self._elements = pointer, owner, elements

    def plan(self, pick: Pick) -> Plan:
        plan = self._read(self._elements[pick.wanted[0]], pick.reading)
        picked = _Picked(
            *(self._sources(each, plan.reading) for each in (pick.wanted, pick.unwanted))
        )
        if not picked.wanted:
            return plan
        plan.source = picked.wanted[0]
        if plan.reading is RESOURCES:
            plan.finders = _both(self._members, picked)
        else:
            plan.finders = _both(partial(self._values, self._owner), picked)
            self._try_a_record(plan, picked, pick.in_record)
        alike = pick.alike
        if alike is None:
            is_list = plan.source.tag in _USUALLY_SEVERAL and not _is_labelled(plan)
            is_list &= plan.within.home_of(plan.source) != plan.source
            alike = plan.reading is RESOURCES or is_list or bool(picked.unwanted)
        plan.alike = alike if alike in plan.finders else not alike
        return plan

    def _read(self, element: Element, name: str | None) -> Plan:
        readings, parts = readings_of(element), child_elements(element)
        reading = likeliest(element, readings)
        if self._owner.home_of(element) != element and (parts or element.tag == "li"):
            readings.append(RESOURCES)
            has_fields = element.tag not in _SELDOM_RECORDS and len(parts) > 1
            is_record = has_fields and self._pointer.record_around(element) == element
            reading = RESOURCES if is_record or element.tag in ("tr", "table") else reading
        reading = next((each for each in readings if each.name == name), reading)
        return Plan(self._owner, self._owner, reading, readings)

    def _sources(self, numbers: list[int], reading: Reading) -> list[Element]:
        sources = (reading.source(self._elements[number]) for number in numbers)
        seen = (self._owner.as_seen(source) for source in sources if source is not None)
        return list(dict.fromkeys(element for element in seen if element is not None))

    def _try_a_record(self, plan: Plan, picked: _Picked, is_wanted: bool | None) -> None:
        """A field that is picked before its record brings the record with it."""
        owner, first = self._owner, picked.wanted[0]
        row = first.closest("tr")
        is_row = row is not None and bool(_data_rows(row))
        element = row if is_row else self._pointer.record_around(first)
        if element is None or not set(owner.homes).intersection(element.ancestors):
            return
        record = self._members(_Picked([element], []), True)
        if record is None:
            return
        record = record if is_row or element == first else self._widest(record, element)
        within = Owner(owner.tree, homes=list(record.matches), is_rows=is_row)
        finders = _both(partial(self._values, within), picked)
        filled = max((within.filled_by(found.matches) for found in finders.values()), default=0)
        if filled < 2:
            return
        if is_wanted is None:
            is_field = element != first and filled > len(within.homes) / 2
            is_wanted = is_row or (is_field and owner.maker is None and not _is_labelled(plan))
        plan.record = record
        if is_wanted:
            plan.within, plan.finders = within, finders

    def _widest(self, record: Pointed, element: Element) -> Pointed:
        """The outermost elements that hold one match each, so that later fields fall inside."""
        members: set[Node | None] = set(record.matches)
        widest, homes = element, set(self._owner.homes)
        for ancestor in element.ancestors:
            members = {member.parent for member in members if member is not None}
            if len(members) < len(record.matches) or ancestor in homes:
                break
            widest = ancestor if type(ancestor) is Element else widest
        wider = self._members(_Picked([widest], []), True) if widest != element else None
        return wider if wider and len(wider.matches) == len(record.matches) else record

    def _values(self, within: Owner, picked: _Picked, alike: bool) -> Pointed | None:
        found = self._pointer.rules_for(within.homes, *picked, alike=alike, rows=within.is_rows)
        return found[0] if found else None

    def _members(self, picked: _Picked, alike: bool) -> Pointed | None:
        """Its keys are those of a resource rule."""
        is_table = alike and not picked.unwanted and all(map(_data_rows, picked.wanted))
        if is_table:
            tables = dict.fromkeys(element.closest("table") for element in picked.wanted)
            picked, alike = _Picked([table for table in tables if table is not None], []), False
        found = self._pointer.rules_for(self._owner.homes, *picked, alike=alike)
        best = next((f for f in found if f.keys and f.keys.keys() <= EACH_KEYS.keys()), None)
        if best is None:
            return None
        if not is_table:
            return best._replace(keys={"each": shortest(best.keys)})
        matches = [row for table in best.matches for row in _data_rows(table)]
        return best._replace(keys={"rows": shortest(best.keys)}, matches=matches)


def _both(find: Callable[[_Picked, bool], Pointed | None], picked: _Picked) -> dict[bool, Pointed]:
    alone, like = find(picked, False), find(picked, True)
    finders = {False: alone, True: None if alone and like and alone.keys == like.keys else like}
    return {alike: found for alike, found in finders.items() if found}


def _is_labelled(plan: Plan) -> bool:
    return False in plan.finders and "label" in plan.finders[False].keys


def _data_rows(element: Element) -> list[Element]:
    """For a table with a header, or one of its data rows: all those rows."""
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
