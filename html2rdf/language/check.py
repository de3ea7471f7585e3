"""The faults that lie between actions: in their wiring, their kinds and their variables."""

from collections.abc import Iterator, Sequence

from html2rdf.engine.graphs import reachable
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps
from html2rdf.engine.operation import VALUES, Flow, Stage, Writes
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, InvalidValue, did_you_mean, quoted
from html2rdf.operations.templates import PAGE_VARIABLE, VARIABLE_NAME, parse_template


def faults_in(model: Model) -> Iterator[Fault]:
    wiring = Wiring(model)
    yield from _name_faults(model, wiring)
    for action, kind in wiring.arrivals():
        yield from _kind_faults([action], kind, wiring)
        if kind is Kind.TEXTS and _recurs_in_a_template(action, wiring):
            yield Fault(
                action.position,
                "a template cannot use itself on texts, since nothing would end it; "
                "take all the pieces at once, with `split` or with `match` and `all`",
            )
    yield from _lookup_faults(model, wiring)
    known = _known_at_each_name(wiring)
    for action in model.actions:
        if action.name in known:
            yield from _scope_faults([action], known[action.name])
        yield from _constant_faults(action, _feeders(action, wiring), model)
    for action in with_steps(model.actions):
        for steps in nested_steps(action):
            for at, step in enumerate(steps):
                yield from _constant_faults(step, steps[max(0, at - 1) : at], model)


def warnings_in(model: Model) -> Iterator[Fault]:
    wiring = Wiring(model)
    for action in model.actions:
        if action.output and not wiring.after(action) and not _has_effect(action):
            yield Fault(action.position, f"no action reads {quoted(action.output)}")


def _has_effect(action: Action) -> bool:
    """Whether it is of use without an `output`: it writes, or reports an empty item."""
    operation = action.operation
    checks = operation.stage is Stage.CHECK and operation.wants_empty
    return checks or operation.writes not in (None, Writes.IDENTITY)


def _recurs_in_a_template(action: Action, wiring: Wiring) -> bool:
    is_resource_rule = bool(action.rule) and action.operation.writes is Writes.RESOURCE
    return is_resource_rule and action in reachable(wiring.after(action), wiring.after)


def _name_faults(model: Model, wiring: Wiring) -> Iterator[Fault]:
    produced = [START, *filter(None, wiring.producers)]
    orphans = [a for a in model.actions if a.name != START and not wiring.producers.get(a.name)]
    for action in orphans:
        if action.name:
            remedy = did_you_mean(action.name, produced) or f"; use {START}, or an `output`"
            yield Fault(action.position, f"nothing produces {quoted(action.name)}{remedy}")
    fed = reachable([*wiring.consumers[START], *orphans], wiring.after)
    for action in model.actions:
        if action not in fed:
            yield Fault(action.position, f"nothing leads from {START} to {quoted(action.name)}")
        elif not action.is_broken and not action.output and not _has_effect(action):
            yield Fault(action.position, f"{action.operation} needs an `output` for its items")


def _kind_faults(steps: Sequence[Action], kind: Kind, wiring: Wiring) -> Iterator[Fault]:
    for step in steps:
        if step.is_broken:
            return
        if kind not in step.takes:
            yield Fault(step.position, _wrong_kind(step, kind))
            return
        for inner in nested_steps(step):
            yield from _step_faults(step, inner, kind, wiring)
        gives = wiring.gives(step, kind)
        if gives is None:
            if all(wiring.steps_give(inner, kind) for inner in nested_steps(step)):
                yield Fault(step.position, "the alternatives must all give the same kind of item")
            return
        kind = gives


def _step_faults(
    owner: Action, steps: Sequence[Action], kind: Kind, wiring: Wiring
) -> Iterator[Fault]:
    for step in steps:
        operation = step.operation
        is_apart = operation.flow is Flow.ENTER or operation.writes not in (None, Writes.LINKS)
        if is_apart and not step.is_broken:
            yield Fault(step.position, f"{operation} cannot be a step; move it to `actions`")
    yield from _kind_faults(steps, kind, wiring)
    gives = wiring.steps_give(steps, kind)
    if gives and gives not in VALUES and "steps" in owner.options:
        yield Fault(owner.position, f"the steps give {gives.value}; end them with Read")


def _wrong_kind(action: Action, kind: Kind) -> str:
    wanted = " or ".join(known.value for known in Kind if known in action.takes)
    if kind is Kind.JSON:
        remedy = "; read them with `json:`" if action.rule else "; put a JSON or Read action first"
    elif kind is Kind.ELEMENTS:
        remedy = "; put a Text, HTML or Attribute action first"
    elif action.rule and action.operation.stage in (Stage.FIND, Stage.READ):
        remedy = (
            "; drop the key that reads it or, below an `each` of texts, "
            "use `let` above it, or add `from: page` or `parse: html`"
        )
    else:
        remedy = "; drop the key that reads it" if action.rule else "; send it an earlier name"
    where = f" from {quoted(action.name)}" if action.name and not action.rule else ""
    return f"{action.summary} takes {wanted}, but gets {kind.value}{where}{remedy}"


def _known_at_each_name(wiring: Wiring) -> dict[str, frozenset[str]]:
    """The variables that are set, and what else is provided, on every way to a name."""
    known = {START: frozenset({PAGE_VARIABLE})}
    pending = [START]
    while pending:
        name = pending.pop()
        for action in wiring.consumers[name]:
            if action.output:
                after = _known_after(action, known[name])
                after &= known.get(action.output, after)
                if known.get(action.output) != after:
                    known[action.output] = after
                    pending.append(action.output)
    return known


def _known_after(action: Action, known: frozenset[str]) -> frozenset[str]:
    return known.union(filter(None, [action.operation.provides, *action.values_of(Shape.VARIABLE)]))


def _scope_faults(steps: Sequence[Action], known: frozenset[str]) -> Iterator[Fault]:
    for step in steps:
        if not step.is_broken:
            if (needs := step.operation.needs) and needs[0] not in known:
                yield Fault(step.position, needs[1])
            for template in step.values_of(Shape.TEMPLATE, Shape.IRI_TEMPLATE):
                for variable in parse_template(template)[1]:
                    if variable not in known:
                        variables = filter(VARIABLE_NAME.fullmatch, known)
                        remedy = did_you_mean(variable, variables) or "; set it with `let`"
                        yield Fault(step.position, f"there is no variable {{{variable}}}{remedy}")
        for inner in nested_steps(step):
            yield from _scope_faults(inner, known)
        known = _known_after(step, known)


def _lookup_faults(model: Model, wiring: Wiring) -> Iterator[Fault]:
    everything, files = with_steps(model.actions), model.settings.lookups
    declarations = [action for action in everything if action.operation.writes is Writes.KEYS]
    names = [*files, *(action.options["data"] or "" for action in declarations)]
    for action in everything:
        if action.is_broken or not (action.operation.looks_up or action in declarations):
            continue
        name = action.options["data"]
        if action in declarations and name in files:
            yield Fault(action.position, f"{quoted(name)} is under `lookups` too; rename one")
        elif name not in names:
            remedy = did_you_mean(name, names) or "; declare it under `lookups` or `known_as`"
            yield Fault(action.position, f"there is no lookup {quoted(name)}{remedy}")
        elif action.waits(model.settings) and not _only_gives_a_value(action, wiring):
            yield Fault(
                action.position,
                f"{quoted(name)} is answered once every page is read, so it can only give a "
                "property's value, with `default`, `required`, `single`, `list` or `inverse`",
            )


def _only_gives_a_value(action: Action, wiring: Wiring) -> bool:
    """Whether all that follows an action can run with no tree, and ends in an Output."""
    return bool(action.name) and all(
        after.operation.writes is Writes.VALUES
        or after.operation.stage is Stage.CHECK
        or after.operation.fills_in
        or (after.operation.stage is Stage.TYPE and after.options in ({}, {"as": "iri"}))
        for after in reachable(wiring.after(action), wiring.after)
    )


def _feeders(action: Action, wiring: Wiring) -> list[Action]:
    def before(feeder: Action) -> list[Action]:
        return wiring.producers[feeder.name] if feeder.operation.fills_in else []

    return list(reachable(wiring.producers[action.name], before))


def _constant_faults(action: Action, feeders: Sequence[Action], model: Model) -> Iterator[Fault]:
    check = action.operation.check_constant
    for feeder in feeders:
        if check and not action.is_broken and not feeder.is_broken:
            for text in filter(None, feeder.operation.constants(feeder.options)):
                try:
                    check(text, action.options, model.settings)
                except InvalidValue as misfit:
                    yield Fault(feeder.position, f"the constant {quoted(text)} {misfit}")
