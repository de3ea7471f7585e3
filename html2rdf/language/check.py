"""Finds the mistakes that involve more than one action of a pipeline.

Examples are an input that no action produces, texts sent to an action that needs elements, and a
variable that is used before it is set.
"""

import re
from collections.abc import Iterator, Sequence

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps
from html2rdf.engine.operation import VALUES, Flow, Stage, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, InvalidValue, did_you_mean, quoted
from html2rdf.operations.templates import PAGE_VARIABLE, VARIABLE_NAME, parse_template
from html2rdf.reachability import reachable


def find_faults(model: Model) -> Iterator[Fault]:
    """Yield every mistake in how the actions of a pipeline fit together."""
    wiring = Wiring(model)
    yield from _connection_faults(model, wiring)
    for action, kind in wiring.arrivals():
        yield from _kind_faults([action], kind, wiring)
        if kind is Kind.TEXTS and _is_recursive_resource_rule(action, wiring):
            yield Fault(
                action.position,
                "a template cannot use itself on texts, since nothing would end it; "
                "take all the pieces at once, with `split` or with `match` and `all`",
            )
    yield from _lookup_faults(model, wiring)
    scopes = _scopes_by_name(wiring)
    for action in model.actions:
        if action.name in scopes:
            yield from _scope_faults([action], scopes[action.name])
        yield from _constant_faults(action, _value_sources(action, wiring), model)
    for action in with_steps(model.actions):
        for steps in nested_steps(action):
            for index, step in enumerate(steps):
                previous = [steps[index - 1]] if index else []
                yield from _constant_faults(step, previous, model)


def find_warnings(model: Model) -> Iterator[Fault]:
    """Yield a warning for each output that nothing reads, and each constant with a `{variable}`."""
    wiring = Wiring(model)
    for action in model.actions:
        if action.output and not wiring.after(action) and not _has_effect(action):
            yield Fault(action.position, f"no action reads {quoted(action.output)}")
    yield from _unfilled_variable_warnings(model)


def _unfilled_variable_warnings(model: Model) -> Iterator[Fault]:
    """Yield a warning for each constant that contains `{variable}`, which only `template` fills."""
    actions = with_steps(model.actions)
    declared = [name for action in actions for name in action.values_of(Shape.VARIABLE)]
    variables = {PAGE_VARIABLE, *declared}
    for action in actions:
        for text in action.operation.constants(action.options):
            for name in variables.intersection(re.findall(r"\{\+?([\w-]+)\}", text)):
                message = f"a constant keeps {{{name}}} as it is; to fill it in, use `template`"
                yield Fault(action.position, message)


def _has_effect(action: Action) -> bool:
    """Return whether an action is useful with no `output`: it writes data or reports an absence."""
    operation = action.operation
    reports_absence = operation.stage is Stage.CHECK and operation.wants_empty
    return reports_absence or operation.writes not in (None, Writes.IDENTITY)


def _is_recursive_resource_rule(action: Action, wiring: Wiring) -> bool:
    """Return whether an action creates the resources of a rule that is nested inside itself."""
    is_resource_rule = bool(action.rule) and action.operation.writes is Writes.RESOURCE
    return is_resource_rule and action in reachable(wiring.after(action), wiring.after)


def _connection_faults(model: Model, wiring: Wiring) -> Iterator[Fault]:
    """Yield a mistake for each action that gets no input, or whose results go nowhere."""
    produced = [START, *filter(None, wiring.producers)]
    orphans = [
        action
        for action in model.actions
        if action.name != START and not wiring.producers.get(action.name)
    ]
    for action in orphans:
        if action.name:
            remedy = did_you_mean(action.name, produced) or f"; use {START}, or an `output`"
            yield Fault(action.position, f"nothing produces {quoted(action.name)}{remedy}")
    # The actions after an orphan count as connected, so that one mistake is reported once.
    connected = reachable([*wiring.consumers[START], *orphans], wiring.after)
    for action in model.actions:
        if action not in connected:
            yield Fault(action.position, f"nothing leads from {START} to {quoted(action.name)}")
        elif not action.is_broken and not action.output and not _has_effect(action):
            yield Fault(action.position, f"{action.operation} needs an `output` for its items")


def _kind_faults(steps: Sequence[Action], kind: Kind, wiring: Wiring) -> Iterator[Fault]:
    """Yield a mistake if a step in a chain gets the wrong kind of item, such as texts for elements.

    `kind` is the kind of item that reaches the first step.
    """
    for step in steps:
        if step.is_broken:
            return
        if kind not in step.takes:
            yield Fault(step.position, _wrong_kind_message(step, kind))
            return
        for inner in nested_steps(step):
            yield from _nested_step_faults(step, inner, kind, wiring)
        result_kind = wiring.gives(step, kind)
        if result_kind is None:
            kinds = {wiring.steps_give(inner, kind) for inner in nested_steps(step)}
            if kinds and None not in kinds:
                mix = " and ".join(each.value for each in Kind if each in kinds)
                message = f"the alternatives must all give the same kind of result, not {mix}"
                yield Fault(step.position, message)
            return
        kind = result_kind


def _nested_step_faults(
    parent: Action, steps: Sequence[Action], kind: Kind, wiring: Wiring
) -> Iterator[Fault]:
    """Yield the mistakes in the steps that are nested in an action's `steps` or `alternatives`."""
    if parent.tests_values:
        # A condition may first set the variables that it reads.
        while len(steps) > 1 and steps[0].values_of(Shape.VARIABLE):
            yield from _kind_faults(steps[:1], kind, wiring)
            steps = steps[1:]
    for step in steps:
        operation = step.operation
        top_level_only = operation.flow is Flow.ENTER or operation.writes not in (
            None,
            Writes.LINKS,
        )
        if top_level_only and not step.is_broken:
            yield Fault(step.position, f"{operation} cannot be a step; move it to `actions`")
    yield from _kind_faults(steps, kind, wiring)
    result_kind = wiring.steps_give(steps, kind)
    if result_kind and result_kind not in VALUES and "steps" in parent.options:
        message = f"the steps give {result_kind.value}; end them with Read"
        if parent.is_generated:
            message = f"the rule gives {result_kind.value}; {_rule_remedy(parent, result_kind)}"
        yield Fault(parent.position, message)


def _wrong_kind_message(action: Action, kind: Kind) -> str:
    """Return the error message for an action that gets a kind of item that it cannot take."""
    wanted = " or ".join(accepted.value for accepted in Kind if accepted in action.takes)
    remedy = _rule_remedy(action, kind) if action.is_generated else _action_remedy(kind)
    where = f" from {quoted(action.name)}" if action.name and not action.is_generated else ""
    subject = f"`{action.summary}`" if action.rule_key else action.summary
    return f"{subject} takes {wanted}, but gets {kind.value}{where}; {remedy}"


def _rule_remedy(action: Action, kind: Kind) -> str:
    """Say which keys to change when a key of a rule gets the wrong kind of item."""
    if kind is Kind.JSON:
        return "read them with `json:`"
    if kind is Kind.ELEMENTS:
        return "read them with `text` or `attribute`"
    if action.operation.stage in (Stage.FIND, Stage.READ):
        return (
            "drop the key that reads it or, below an `each` of texts, "
            "use `let` above it, or add `from: page` or `parse: html`"
        )
    return "drop the key that reads it"


def _action_remedy(kind: Kind) -> str:
    """Say which action to add or change when an action gets the wrong kind of item."""
    if kind is Kind.JSON:
        return "put a JSON or Read action first"
    if kind is Kind.ELEMENTS:
        return "put a Text, HTML or Attribute action first"
    return "send it an earlier name"


def _scopes_by_name(wiring: Wiring) -> dict[str, frozenset[str]]:
    """Return, for each input name, the variables that are set on every path from the page to it.

    Each set also names the other things that earlier actions provide, such as a current table row.
    """
    scopes = {START: frozenset({PAGE_VARIABLE})}
    pending = [START]
    while pending:
        name = pending.pop()
        for action in wiring.consumers[name]:
            if not action.output:
                continue
            scope = _scope_after(action, scopes[name])
            if action.output in scopes:
                scope &= scopes[action.output]
            if scopes.get(action.output) != scope:
                scopes[action.output] = scope
                pending.append(action.output)
    return scopes


def _scope_after(action: Action, scope: frozenset[str]) -> frozenset[str]:
    """Return the set of available names, extended by the names that an action sets or provides."""
    return scope.union(filter(None, [action.operation.provides, *action.values_of(Shape.VARIABLE)]))


def _scope_faults(steps: Sequence[Action], scope: frozenset[str]) -> Iterator[Fault]:
    """Yield a mistake for each variable, table row or cell that a step uses before it is set."""
    for step in steps:
        if not step.is_broken:
            if step.operation.needs:
                needed, message = step.operation.needs
                if needed not in scope:
                    yield Fault(step.position, message)
            yield from _unknown_variable_faults(step, scope)
        for inner in nested_steps(step):
            yield from _scope_faults(inner, scope)
        scope = _scope_after(step, scope)


def _unknown_variable_faults(step: Action, scope: frozenset[str]) -> Iterator[Fault]:
    """Yield a mistake for each `{variable}` in a step's templates that has not been set."""
    for template in step.values_of(Shape.TEMPLATE, Shape.IRI_TEMPLATE):
        _, variables = parse_template(template)
        for variable in variables:
            if variable not in scope:
                known_variables = filter(VARIABLE_NAME.fullmatch, scope)
                remedy = did_you_mean(variable, known_variables) or "; set it with `let`"
                yield Fault(step.position, f"there is no variable {{{variable}}}{remedy}")


def _lookup_faults(model: Model, wiring: Wiring) -> Iterator[Fault]:
    """Yield a mistake for each lookup that is unknown, declared twice, or wrongly used."""
    actions, tables = with_steps(model.actions), model.settings.lookups
    declarations = [action for action in actions if action.operation.writes is Writes.KEYS]
    names = [*tables, *(action.options["data"] or "" for action in declarations)]
    for action in actions:
        if action.is_broken or not (action.operation.looks_up or action in declarations):
            continue
        name = action.options["data"]
        if action in declarations and name in tables:
            yield Fault(action.position, f"{quoted(name)} is under `lookups` too; rename one")
        elif name not in names:
            remedy = did_you_mean(name, names) or "; declare it under `lookups` or `known_as`"
            yield Fault(action.position, f"there is no lookup {quoted(name)}{remedy}")
        elif action.waits(model.settings) and not _only_leads_to_output(action, wiring):
            yield Fault(
                action.position,
                f"{quoted(name)} is answered once every page is read, so it can only give a "
                "property's value, with `default`, `required`, `single`, `list` or `inverse`",
            )


def _only_leads_to_output(action: Action, wiring: Wiring) -> bool:
    """Return whether the actions after this action only check its results and write them out.

    These actions need no HTML tree, so they can wait until all the pages have been read.
    """
    return bool(action.name) and all(
        later.operation.writes is Writes.VALUES
        or later.operation.stage is Stage.CHECK
        or later.operation.fills_in
        or (later.operation.stage is Stage.TYPE and later.options in ({}, {"as": "iri"}))
        for later in reachable(wiring.after(action), wiring.after)
    )


def _value_sources(action: Action, wiring: Wiring) -> list[Action]:
    """Return the actions whose results reach an action unchanged: directly or through a Default."""

    def passed_on_from(source: Action) -> list[Action]:
        return wiring.producers[source.name] if source.operation.fills_in else []

    return list(reachable(wiring.producers[action.name], passed_on_from))


def _constant_faults(action: Action, sources: Sequence[Action], model: Model) -> Iterator[Fault]:
    """Yield a mistake for each constant from an earlier action that an action would always reject.

    An example is `default: none` in a rule that has `as: integer`.
    """
    check = action.operation.check_constant
    if not check or action.is_broken:
        return
    for source in sources:
        if source.is_broken:
            continue
        for text in filter(None, source.operation.constants(source.options)):
            try:
                check(text, action.options, model.settings)
            except InvalidValue as error:
                yield Fault(source.position, f"the constant {quoted(text)} {error}")
