"""The choices and the warnings that the studio shows with a proposed rule."""

from collections.abc import Iterator
from typing import NamedTuple

from html2rdf.authoring.explain.wording import describe_element
from html2rdf.authoring.yaml_text import flow_yaml
from html2rdf.dom import GROUP, Element
from html2rdf.errors import quoted
from html2rdf.studio.page_view import JsonObject, truncate_for_display
from html2rdf.studio.picking.datatypes import DATE_ORDERS, Typing
from html2rdf.studio.picking.owners import Owner, OwnerTracer
from html2rdf.studio.picking.parts import Part
from html2rdf.studio.picking.plans import RECORDS_BELOW, Plan
from html2rdf.studio.picking.readings import MAKE_RESOURCES

_LONGEST_ODD_TEXT = 24
_REMEDY_LABELS = {"report": "Report a problem", "skip": "Leave out", "number": "Take the number"}


class _Option(NamedTuple):
    """One answer that the user can select for a choice, with a sample of what it would give."""

    value: str | int
    label: str
    sample: str = ""


def choices_of(plan: Plan, picked_count: int) -> list[JsonObject]:
    """Return the choices that an offer shows: what to take, from which elements, and where to."""
    if plan.element is None:
        return []
    number = plan.lists.index(plan.record) + 1 if plan.record else 0
    if plan.owner is plan.below:
        number = RECORDS_BELOW
    return [
        _choice("reading", "Take", plan.reading.name, _reading_options(plan, plan.element)),
        _choice("alike", "From", plan.alike, _element_options(plan, picked_count)),
        _choice("inRecord", "Put in", number, _resource_options(plan)),
    ]


def part_choices(part: Part) -> list[JsonObject]:
    """Return the choice of one part of the picked text, if that text has parts."""
    options = [_Option(text, quoted(text, _LONGEST_ODD_TEXT), text) for text in part.texts]
    return [_choice("part", "Part", part.chosen, [_Option("", "All"), *options])] if options else []


def type_choices(typing: Typing) -> list[JsonObject]:
    """Return the choice of a rule's datatype, and that of what happens to any odd values."""
    if not typing.datatypes:
        return []
    datatypes = [
        _Option(name, name.capitalize() if name in DATE_ORDERS.values() else f"`{name}`")
        for name in typing.datatypes
    ]
    choices = [_choice("datatype", "As", typing.datatype, [*datatypes, _Option("", "Text")])]
    if typing.odd_texts:
        title = f"For {quoted(typing.odd_texts[0], _LONGEST_ODD_TEXT)}"
        if len(typing.odd_texts) > 1:
            title += f" and {len(typing.odd_texts) - 1:,} more"
        remedies = [_Option(name, _REMEDY_LABELS[name]) for name in typing.remedies]
        choices.append(_choice("remedy", title, typing.remedy, remedies))
    return choices


def namesake_choice(name: str, replaces: bool) -> JsonObject:
    """Return the choice between replacing the rule that has a name already, and adding to it."""
    options = [_Option(True, "Replace it"), _Option(False, "Keep both")]
    return _choice("replacesNamesake", f"{name} exists", replaces, options)


def notes_on(plan: Plan, owners: OwnerTracer) -> Iterator[str]:
    """Yield the warnings to show with a proposed rule, such as that it misses some resources."""
    if not plan.found:
        return
    if plan.found.doubt:
        yield f"Check this rule on other pages: {plan.found.doubt}."
    if plan.leaves_menu and not plan.alike:
        yield "You clicked in the site's menu, so the rule reads the same text in the content."
    if plan.owner is plan.below:
        return
    total = len(plan.within.elements)
    if total > 1 and (empty := total - plan.within.count_holding(plan.found.matches)):
        yield (
            f"It finds nothing in {empty:,} of {total:,} records. "
            "If one of them has the element, Shift-click it."
        )
    if plan.is_in_record:
        new_resources = plan.within
    elif plan.reading is MAKE_RESOURCES:
        new_resources = Owner(plan.owner.tree, elements=list(plan.found.matches))
    else:
        return
    for action, elements in owners.read.items():
        if elements and new_resources.holds_all(elements) and action.rule[:-1] == plan.owner.path:
            position = action.position
            where = position if position.is_included else f"line {position.line}"
            yield (
                f"`{action.rule[-1]}` in {where} reads inside these "
                "records but stays outside them. To move it, press Pick again beside it."
            )


def _reading_options(plan: Plan, element: Element) -> list[_Option]:
    """Return an option for each way to read a picked element, with the value that it gives."""
    options = []
    for mode in plan.readings:
        source = None if mode is MAKE_RESOURCES else mode.source(element)
        if source is None:
            options.append(
                _Option(
                    mode.name, mode.label, "Make a list, with one record for each element like this"
                )
            )
        else:
            options.append(_Option(mode.name, mode.label, truncate_for_display(mode.value(source))))
    return options


def _element_options(plan: Plan, picked_count: int) -> list[_Option]:
    """Return the options of finding just the picked elements, or all the elements like them."""
    just_these = "This one" if picked_count == 1 else f"These {picked_count}"
    if len(plan.within.elements) > 1:
        just_these = "The same place in each record"
    options = []
    for alike, found in plan.finders.items():
        label = "All like it" if alike else just_these
        options.append(
            _Option(alike, f"{label} ({len(found.matches):,} found)", flow_yaml(found.keys))
        )
    return options


def _resource_options(plan: Plan) -> list[_Option]:
    """Return the options of putting values into new resources, or into the existing resources."""
    options = []
    for number, (keys, records, _) in enumerate(plan.lists, 1):
        noun = "row" if "rows" in keys else f"`{describe_element(records[0])[1:-1]}`"
        if any(record.tag == GROUP for record in records):
            noun = "line" if "lines" in keys["each"] and "until" not in keys else "group"
        label = f"A new record for each {noun} ({len(records):,})"
        options.append(_Option(number, label, flow_yaml(keys)))
    if plan.below:
        options.append(_Option(RECORDS_BELOW, f"The `{plan.below.path[-1]}` records below it"))
    is_page = not plan.owner.path or plan.owner is plan.below
    existing = "The page" if is_page else f"The `{plan.owner.path[-1]}` records"
    return [*options, _Option(0, existing)]


def _choice(key: str, title: str, chosen: str | int, options: list[_Option]) -> JsonObject:
    """Return one choice of an offer as JSON. `key` is the field of the pick that it sets."""
    as_json = [option._asdict() for option in options]
    return {"key": key, "title": title, "chosen": chosen, "options": as_json}
