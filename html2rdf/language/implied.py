"""What an action's neighbours imply for it, so that a pipeline need not say it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action, Model, nested_steps, with_steps
from html2rdf.engine.operation import Stage, Writes
from html2rdf.engine.settings import Settings
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, InvalidValue, quoted
from html2rdf.operations import OPERATIONS
from html2rdf.operations.conversion import CURRENCY, is_number_type, wanted_type
from html2rdf.operations.templates import PAGE_VARIABLE, optional_iri_template
from html2rdf.terms import RDF

_CONVERT, _TEMPLATE = OPERATIONS["Convert"], OPERATIONS["Template"]
_ASKS_FOR_STRUCK = (
    r"(?<![\w.#'-])(?:del|s)(?![\w'-])|(?i:strike|line-through|"
    r"(?<![a-z])(?:old|was|regular|original|previous|compare|m?[sr]rp|list.?price))"
)

Way: TypeAlias = tuple[Action, ...]
"""The steps that one value takes, with one alternative in the place of each `first_of`."""
Implied: TypeAlias = dict[Action, dict[str, Any]]
"""The keys to add to each action."""


def with_implied_keys(model: Model, faults: list[Fault]) -> Model:
    """Each implied key is written into its action, where `check --actions` shows it."""
    model = _with_classes(model)
    implied: Implied = defaultdict(dict)
    wiring = Wiring(model)
    for item, ways in _ways_by_item(wiring).items():
        _imply_units(ways, implied)
        for way in ways:
            _imply_for_links(way, implied, model.settings)
            _imply_struck(way, _steps_to(item, wiring), implied)
    for action in implied:
        if action.operation is _TEMPLATE:
            try:
                optional_iri_template(action.options["data"], model.settings)
            except InvalidValue as misfit:
                message = f"`template` {quoted(action.options['data'])} {misfit}"
                faults.append(Fault(action.position, message))
    return replace(model, actions=_given(model.actions, implied)) if implied else model


def unfilled_variables(model: Model) -> Iterator[Fault]:
    """Warn of a constant that was meant as a template."""
    actions = with_steps(model.actions)
    variables = {PAGE_VARIABLE, *(name for a in actions for name in a.values_of(Shape.VARIABLE))}
    for action in actions:
        for text in action.operation.constants(action.options):
            for name in variables.intersection(re.findall(r"\{\+?([\w-]+)\}", text)):
                message = f"a constant keeps {{{name}}} as it is; to fill it in, use `template`"
                yield Fault(action.position, message)


def _given(steps: Sequence[Action], implied: Implied) -> tuple[Action, ...]:
    changed = []
    for step in steps:
        options = {**step.options, **implied.get(step, {})}
        if inner := tuple(_given(steps, implied) for steps in nested_steps(step)):
            options |= {"steps": inner[0]} if "steps" in options else {"alternatives": inner}
        changed.append(replace(step, options=options))
    return tuple(changed)


def _item_at(name: str, wiring: Wiring) -> str:
    """The first name that the item at this one had."""
    for step in _steps_to(name, wiring):
        if not step.operation.keeps_item:
            break
        name = step.name
    return name


def _ways_by_item(wiring: Wiring) -> dict[str, list[Way]]:
    found: dict[str, list[Way]] = defaultdict(list)
    for action in [action for actions in wiring.consumers.values() for action in actions]:
        if action.operation.writes in (Writes.VALUES, Writes.LINKS):
            line = wiring.line_to(action)
            found[_item_at(line[0].name, wiring)] += _ways(line)
        elif "steps" in action.options:
            found[_item_at(action.name, wiring)] += _ways(action.options["steps"])
    return found


def _steps_to(name: str, wiring: Wiring) -> list[Action]:
    """The actions that lead from the page to the item with this name, nearest first."""
    steps: list[Action] = []
    while len(before := wiring.producers[name]) == 1 and before[0] not in steps:
        steps.append(before[0])
        name = before[0].name
    return steps


def _ways(steps: Sequence[Action]) -> list[Way]:
    ways: list[Way] = [()]
    for step in steps:
        if step.is_broken:
            return []
        choices = [way for inner in step.options.get("alternatives", ()) for way in _ways(inner)]
        # Only `actions` can put one choice after another, which multiplies the ways.
        ways = [way + choice for way in ways[:100] for choice in choices or [(step,)]]
    return ways


def _conversion(way: Way) -> Action | None:
    return next((step for step in way if step.operation is _CONVERT), None)


def _imply_for_links(way: Way, implied: Implied, settings: Settings) -> None:
    convert = _conversion(way)
    if not convert or wanted_type(convert.options) != "iri":
        return
    if way[-1].operation.writes is Writes.LINKS:
        implied[convert]["unchecked"] = True
    for step in reversed(way[: way.index(convert)]):
        if step.operation is _TEMPLATE:
            implied[step]["iri"] = True
        elif _reads_srcset(step):
            implied[convert]["srcset"] = True
        elif step.operation.looks_up:
            if not step.gives_iris(settings) and "vocab" not in convert.options:
                implied[step]["links"] = True
            break
        elif "unmatched" in step.operation.keys or _replaces_by_constant(step):
            break


def _reads_srcset(step: Action) -> bool:
    endings = [selector.partition("::")[2] for selector in step.values_of(Shape.SELECTOR)]
    return "srcset" in repr([step.values_of(Shape.ATTRIBUTE, Shape.XPATH), endings])


def _replaces_by_constant(step: Action) -> bool:
    return bool(step.operation.constants(step.options)) and not step.operation.wants_empty


def _imply_struck(way: Way, above: list[Action], implied: Implied) -> None:
    """A rule that finds `del`, or `.old-price`, means the number that is struck out."""
    convert = _conversion(way)
    if not convert or wanted_type(convert.options) in ("iri", "string", CURRENCY):
        return
    for step in (*way, *above):
        sought = step.options.get("data", "") if step.operation.stage is Stage.FIND else ""
        if re.search(_ASKS_FOR_STRUCK, str(sought)):
            implied[convert]["struck"] = True


def _imply_units(ways: list[Way], implied: Implied) -> None:
    """A number may come in any unit if another rule reads its place, and so can keep the unit.

    A second number with no `unit` keeps none, so two of those do not excuse each other.
    """
    numbers, kept = [], defaultdict(set)
    for way in ways:
        convert = _conversion(way)
        if convert and is_number_type(convert.options) and "unit" not in convert.options:
            numbers.append((convert, _place(way)))
        else:
            kept[_place(way)].add(wanted_type(convert.options) if convert else "string")
    for convert, place in numbers:
        if kept[place]:
            from html2rdf.values import ANY_UNIT, OWN_CURRENCY

            implied[convert]["unit"] = OWN_CURRENCY if CURRENCY in kept[place] else ANY_UNIT


def _place(way: Way) -> str:
    """Where a value is read, whatever is then made of it."""
    place: list[Any] = []
    for step in way:
        operation = step.operation
        if operation.stage is Stage.READ and operation.gives is Kind.TEXTS:
            place += step.values_of(Shape.ATTRIBUTE)
        elif not operation.keeps_item and operation.stage not in (Stage.CLEAN, Stage.TYPE):
            place.append((operation, step.options))
    return repr(place)


def _with_classes(model: Model) -> Model:
    """The pipeline's own texts under `rdf:type` are classes, and never literals."""
    outputs = [a for a in model.actions if _writes_types(a, model.settings)]
    if not outputs:
        return model
    wiring, actions = Wiring(model), list(model.actions)
    for output, kind in wiring.arrivals():
        steps = with_steps(tuple(wiring.line_to(output))) if output in outputs else []
        if kind is Kind.TEXTS and any(map(_gives_own_texts, steps)):
            at = actions.index(output)
            name, options = f"{output.name}.class.{at}", {"as": "iri", "vocab": True}
            convert = replace(output, operation=_CONVERT, options=options, output=name)
            actions[at : at + 1] = convert, replace(output, name=name)
    return replace(model, actions=tuple(actions))


def _gives_own_texts(step: Action) -> bool:
    """Whether its texts are written in the pipeline or in a lookup, and not in the page."""
    operation = step.operation
    return not step.is_broken and bool(
        operation is _TEMPLATE or operation.looks_up or operation.constants(step.options)
    )


def _writes_types(action: Action, settings: Settings) -> bool:
    if action.is_broken or action.operation.writes is not Writes.VALUES:
        return False
    name = action.written_name(settings) or ""
    return ":" in name and settings.expand(name) == RDF + "type"
