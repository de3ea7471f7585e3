"""What an offer shows beside its values: the choices that it leaves, and what to watch out for."""

from collections.abc import Iterator
from typing import Any

from html2rdf.authoring.explain.wording import element_text
from html2rdf.authoring.yaml_text import flow
from html2rdf.dom import Element
from html2rdf.studio.page_view import shortened
from html2rdf.studio.picking.owners import Owner, Owners
from html2rdf.studio.picking.plans import Plan
from html2rdf.studio.picking.readings import RESOURCES

Json = dict[str, Any]


def choices_of(plan: Plan, element: Element, picked: int) -> list[Json]:
    readings = []
    for reading in plan.readings:
        source = None if reading is RESOURCES else reading.source(element)
        sample = "One for each match" if source is None else shortened(reading.value(source))
        readings.append((reading.name, reading.label, sample))
    these = "This one" if picked == 1 else f"These {picked}"
    labels = {
        False: f"{these} in each" if len(plan.within.homes) > 1 else these,
        True: "All like it",
    }
    reaches = [
        (alike, f"{labels[alike]} ({len(found.matches):,})", flow(found.keys))
        for alike, found in plan.finders.items()
    ]
    places = [(False, f"`{plan.owner.path[-1]}`" if plan.owner.path else "The page", "")]
    if plan.record:
        keys, records = plan.record.keys, plan.record.matches
        what = "row" if "rows" in keys else f"`{element_text(records[0])[1:-1]}`"
        places.insert(0, (True, f"A new resource for each {what} ({len(records):,})", flow(keys)))
    return [
        _choice("reading", "Take", plan.reading.name, readings),
        _choice("alike", "From", plan.alike, reaches),
        _choice("inRecord", "Put in", plan.is_in_record, places),
    ]


def type_choice(datatype: str, is_typed: bool) -> Json:
    return _choice("typed", "As", is_typed, [(True, f"`{datatype}`", ""), (False, "Text", "")])


def notes_on(plan: Plan, owners: Owners) -> Iterator[str]:
    if not plan.found:
        return
    if plan.found.doubt:
        yield f"Check this rule on other pages: {plan.found.doubt}."
    total = len(plan.within.homes)
    if total > 1 and (empty := total - plan.within.filled_by(plan.found.matches)):
        yield (
            f"It finds nothing in {empty:,} of {total:,} resources. "
            "If one of them has the element, Shift-click it."
        )
    if plan.is_in_record or plan.reading is RESOURCES:
        made = Owner(plan.owner.tree, homes=list(plan.found.matches))
        new = plan.within if plan.is_in_record else made
        for action, read in owners.read.items():
            is_inside = read and all(new.home_of(element) is not None for element in read)
            if is_inside and action.rule[:-1] == plan.owner.path:
                yield (
                    f"`{action.rule[-1]}` in line {action.position.line} reads inside these "
                    "resources but stays outside them. To move it, delete it and pick again."
                )


def _choice(key: str, title: str, chosen: Any, options: list[tuple[Any, str, str]]) -> Json:
    listed = [dict(zip(("value", "label", "sample"), each, strict=True)) for each in options]
    return {"key": key, "title": title, "chosen": chosen, "options": listed}
