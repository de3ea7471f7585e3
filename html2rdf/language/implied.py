"""Adds keys to an action that follow from the actions around it, so users need not write them.

For example, a rule that selects `.old-price` implies that struck-out numbers are wanted.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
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
from html2rdf.operations.templates import optional_iri_template
from html2rdf.terms import RDF

_CONVERT, _TEMPLATE = OPERATIONS["Convert"], OPERATIONS["Template"]
_ASKS_FOR_STRUCK_OUT = (
    r"(?<![\w.#'-])(?:del|s)(?![\w'-])|(?i:strike|line-through|"
    r"(?<![a-z])(?:old|was|regular|original|previous|compare|m?[sr]rp|list.?price))"
)
"""Matches a selector or label that asks for a struck-out price, such as `del` or `.old-price`."""
_MAX_CHAINS = 100
"""The most combinations of `first_of` alternatives that are examined for one value."""

_Chain: TypeAlias = tuple[Action, ...]
"""The steps that one value passes through, with each `first_of` replaced by one alternative."""
_ImpliedKeys: TypeAlias = dict[Action, dict[str, Any]]
"""Maps each action to the keys and values that will be added to it."""


def with_implied_keys(model: Model, faults: list[Fault]) -> Model:
    """Return a copy of a model whose actions also have the keys that nearby actions imply.

    The keys are stored in the actions, so `html2rdf check --actions` shows them. If an implied key
    makes an action invalid, the mistake is appended to `faults`.
    """
    model = _with_classes_as_iris(model)
    implied: _ImpliedKeys = defaultdict(dict)
    wiring = Wiring(model)
    filters = tuple(action for action in model.actions if action.tests_values)
    condition_steps = set(with_steps(filters)).difference(filters)
    for item_name, chains in _chains_by_item(wiring).items():
        # A condition writes nothing, so it cannot keep the unit that another rule drops.
        _imply_units([chain for chain in chains if chain[-1] not in condition_steps], implied)
        for chain in chains:
            _imply_link_keys(chain, implied, model.settings)
            _imply_struck_out(chain, _actions_leading_to(item_name, wiring), implied)
    for action in implied:
        # The only key implied for a Template is `iri`, so its text must be a valid IRI template.
        if action.operation is _TEMPLATE:
            try:
                optional_iri_template(action.options["data"], model.settings)
            except InvalidValue as error:
                message = f"`template` {quoted(action.options['data'])} {error}"
                faults.append(Fault(action.position, message))
    return replace(model, actions=_add_keys(model.actions, implied)) if implied else model


def _add_keys(actions: Sequence[Action], implied: _ImpliedKeys) -> tuple[Action, ...]:
    """Return copies of the actions and their nested steps, with the implied keys added."""
    copies = []
    for action in actions:
        options = {**action.options, **implied.get(action, {})}
        if nested := tuple(_add_keys(steps, implied) for steps in nested_steps(action)):
            options |= {"steps": nested[0]} if "steps" in options else {"alternatives": nested}
        copies.append(replace(action, options=options))
    return tuple(copies)


def _chains_by_item(wiring: Wiring) -> dict[str, list[_Chain]]:
    """Return all the chains of steps that extract a value, grouped by the item they start from.

    For example, the chains for the name and the price of one product card form one group.
    """
    chains: dict[str, list[_Chain]] = defaultdict(list)
    # This list is a copy, because looking up a name in `consumers` can add an entry.
    for action in [action for actions in wiring.consumers.values() for action in actions]:
        if action.operation.writes in (Writes.VALUES, Writes.LINKS):
            steps = wiring.chain_to(action)
            chains[_original_name(steps[0].name, wiring)] += _expand_alternatives(steps)
        elif "steps" in action.options:
            steps = action.options["steps"]
            chains[_original_name(action.name, wiring)] += _expand_alternatives(steps)
    return chains


def _original_name(name: str, wiring: Wiring) -> str:
    """Follow an input name back through actions that leave items unchanged, to the first name."""
    for action in _actions_leading_to(name, wiring):
        if not action.operation.keeps_item:
            break
        name = action.name
    return name


def _actions_leading_to(name: str, wiring: Wiring) -> list[Action]:
    """Return the actions on the path from the page to an input name, the nearest action first."""
    actions: list[Action] = []
    while len(producers := wiring.producers[name]) == 1 and producers[0] not in actions:
        actions.append(producers[0])
        name = producers[0].name
    return actions


def _expand_alternatives(steps: Sequence[Action]) -> list[_Chain]:
    """Return one flat chain of steps for each choice among the `first_of` alternatives.

    Returns [] if one of the steps has a mistake.
    """
    chains: list[_Chain] = [()]
    for step in steps:
        if step.is_broken:
            return []
        alternatives = step.options.get("alternatives", ())
        choices = [chain for inner in alternatives for chain in _expand_alternatives(inner)]
        # Several FirstOf steps in a row multiply the chains. Only `actions` can be written so.
        chains = [
            chain + choice for chain in chains[:_MAX_CHAINS] for choice in choices or [(step,)]
        ]
    return chains


def _convert_step(chain: _Chain) -> Action | None:
    return next((step for step in chain if step.operation is _CONVERT), None)


def _imply_link_keys(chain: _Chain, implied: _ImpliedKeys, settings: Settings) -> None:
    """If a chain of steps converts its value to an IRI, add the keys that its steps need for that.

    For example, a `template` before `as: iri` must percent-encode its variables.
    """
    convert = _convert_step(chain)
    if not convert or wanted_type(convert.options) != "iri":
        return
    if chain[-1].operation.writes is Writes.LINKS:
        implied[convert]["unchecked"] = True
        for step in chain:
            # The run judges a rule's links by the rule's label, so both steps must have that label.
            if step.options.get("attribute") == "href" and step.label == chain[-1].label:
                implied[step]["followed"] = True
    for step in reversed(chain[: chain.index(convert)]):
        if step.operation is _TEMPLATE:
            implied[step]["iri"] = True
        elif _reads_srcset(step):
            implied[convert]["srcset"] = True
        elif step.operation.looks_up:
            if not step.gives_iris(settings) and "vocab" not in convert.options:
                implied[step]["links"] = True
            break
        elif "unmatched" in step.operation.keys or _replaces_by_constant(step):
            # This step replaces its input, so the texts of earlier steps do not become the IRI.
            break


def _reads_srcset(step: Action) -> bool:
    """Return whether a step names `srcset` in an attribute, an XPath or a selector's `::attr()`."""
    endings = [selector.partition("::")[2] for selector in step.values_of(Shape.SELECTOR)]
    sources = [*step.values_of(Shape.ATTRIBUTE, Shape.XPATH), *endings]
    # An attribute may be a tuple of names, which `str` covers too.
    return any("srcset" in str(source) for source in sources)


def _replaces_by_constant(step: Action) -> bool:
    """Return whether a step outputs constants in place of its input, which `default` does not."""
    return bool(step.operation.constants(step.options)) and not step.operation.wants_empty


def _imply_struck_out(chain: _Chain, earlier: list[Action], implied: _ImpliedKeys) -> None:
    """Let a conversion accept struck-out text if the selector asks for it, as `.old-price` does."""
    convert = _convert_step(chain)
    if not convert or wanted_type(convert.options) in ("iri", "string", CURRENCY):
        return
    for step in (*chain, *earlier):
        query = step.options.get("data", "") if step.operation.stage is Stage.FIND else ""
        if re.search(_ASKS_FOR_STRUCK_OUT, str(query)):
            implied[convert]["struck"] = True


def _imply_units(chains: list[_Chain], implied: _ImpliedKeys) -> None:
    """Let a number have any unit if another rule reads the same text, and so can keep the unit.

    For example, a price may be in any currency if a second rule reads it with `as: currency`.
    A second number rule with no `unit` key does not count, because it drops the unit too.
    """
    numbers_without_unit = []
    other_types_by_source = defaultdict(set)
    for chain in chains:
        convert, source = _convert_step(chain), _source_of(chain)
        if convert and is_number_type(convert.options) and "unit" not in convert.options:
            numbers_without_unit.append((convert, source))
        else:
            other_types_by_source[source].add(wanted_type(convert.options) if convert else "string")
    for convert, source in numbers_without_unit:
        if other_types := other_types_by_source[source]:
            from html2rdf.values import ANY_UNIT, OWN_CURRENCY

            implied[convert]["unit"] = OWN_CURRENCY if CURRENCY in other_types else ANY_UNIT


def _source_of(chain: _Chain) -> str:
    """Return a key that is equal for two chains of steps if they read the same place in a page.

    Cleaning and conversion are ignored, because they do not change which text is read.
    """
    parts: list[Any] = []
    for step in chain:
        operation = step.operation
        if operation.stage is Stage.READ and operation.gives is Kind.TEXTS:
            parts += step.values_of(Shape.ATTRIBUTE)
        elif not operation.keeps_item and operation.stage not in (Stage.CLEAN, Stage.TYPE):
            parts.append((operation, step.options))
    return repr(parts)


def _with_classes_as_iris(model: Model) -> Model:
    """Return a model in which constants written under `rdf:type` become IRIs, and not literals.

    A Convert action is inserted before each Output that writes a constant, a template or a lookup's
    answer as `rdf:type`.
    """
    type_outputs = [action for action in model.actions if _writes_rdf_type(action, model.settings)]
    if not type_outputs:
        return model
    wiring, actions = Wiring(model), list(model.actions)
    for output, kind in wiring.arrivals():
        if output not in type_outputs or kind is not Kind.TEXTS:
            continue
        if any(map(_produces_pipeline_texts, with_steps(tuple(wiring.chain_to(output))))):
            index = actions.index(output)
            name = f"{output.name}.class.{index}"
            options = {"as": "iri", "vocab": True}
            convert = replace(output, operation=_CONVERT, options=options, output=name)
            actions[index : index + 1] = convert, replace(output, name=name)
    return replace(model, actions=tuple(actions))


def _produces_pipeline_texts(step: Action) -> bool:
    """Return whether a step outputs texts from the pipeline or a lookup, and not from the page."""
    operation = step.operation
    return not step.is_broken and bool(
        operation is _TEMPLATE or operation.looks_up or operation.constants(step.options)
    )


def _writes_rdf_type(action: Action, settings: Settings) -> bool:
    if action.is_broken or action.operation.writes is not Writes.VALUES:
        return False
    name = action.written_name(settings) or ""
    return ":" in name and settings.expand(name) == RDF + "type"
