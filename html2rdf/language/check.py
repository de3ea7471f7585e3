"""The faults that lie between actions: in their wiring, their kinds and their variables."""

from collections.abc import Iterator, Sequence

from html2rdf.engine.definition import VALUES, Flow, Kind, Shape
from html2rdf.engine.graphs import reachable
from html2rdf.engine.model import START, Action, Model, nested_steps, with_steps
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, Misfit, did_you_mean, quoted
from html2rdf.language.reader import BROKEN
from html2rdf.operations import ACTION_TYPES
from html2rdf.operations.conversion import check_constant
from html2rdf.operations.templates import PAGE_VARIABLE, parse_template

_ROW = "a row"
"""Stands among the variables, since Column needs a Rows as a template needs a Let."""


def faults_in(model: Model) -> Iterator[Fault]:
    wiring = Wiring(model)
    yield from _name_faults(model, wiring)
    for action, kind in wiring.arrivals():
        yield from _kind_faults([action], kind, wiring)
    known = _known_at_each_name(wiring)
    for action in model.actions:
        if action.name in known:
            yield from _scope_faults([action], known[action.name])
        if action.type == "Convert":
            yield from _constant_faults(action, _feeders(action, wiring), model)
    for action in with_steps(model.actions):
        for steps in nested_steps(action):
            for at, step in enumerate(steps):
                if step.type == "Convert":
                    yield from _constant_faults(step, steps[max(0, at - 1) : at], model)


def warnings_in(model: Model) -> Iterator[Fault]:
    wiring = Wiring(model)
    for action in model.actions:
        if action.output and not wiring.after(action) and not ACTION_TYPES[action.type].has_effect:
            yield Fault(action.position, f"no action reads {quoted(action.output)}")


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
        elif (
            action.type != BROKEN and not action.output and not ACTION_TYPES[action.type].has_effect
        ):
            yield Fault(action.position, f"{action.type} needs an `output` to send its items to")


def _kind_faults(steps: Sequence[Action], kind: Kind, wiring: Wiring) -> Iterator[Fault]:
    for step in steps:
        if step.type == BROKEN:
            return
        taken = ACTION_TYPES[step.type].kinds_taken(step)
        if kind not in taken:
            yield Fault(step.position, _wrong_kind(step, kind, taken))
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
        definition = ACTION_TYPES.get(step.type)
        if definition and (
            definition.flow is Flow.ENTER or step.type in ("Output", "Class", "Embedded")
        ):
            yield Fault(step.position, f"{step.type} cannot be a step; move it to `actions`")
    yield from _kind_faults(steps, kind, wiring)
    gives = wiring.steps_give(steps, kind)
    if gives and gives not in VALUES and "steps" in owner.options:
        yield Fault(owner.position, f"the steps give {gives.value}; end them with Read")


def _wrong_kind(action: Action, kind: Kind, taken: frozenset[Kind]) -> str:
    wanted = " or ".join(known.value for known in Kind if known in taken)
    if kind is Kind.JSON:
        remedy = "; read them with `json:`" if action.rule else "; put a JSON or Read action first"
    elif kind is Kind.ELEMENTS:
        remedy = "; put a Text, HTML or Attribute action first"
    else:
        remedy = "; drop the key that reads it" if action.rule else "; send it an earlier name"
    where = f" from {quoted(action.name)}" if action.name and not action.rule else ""
    return f"{action.summary} takes {wanted}, but gets {kind.value}{where}{remedy}"


def _known_at_each_name(wiring: Wiring) -> dict[str, frozenset[str]]:
    """The variables that are set on every way to a name."""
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
    type_name = action.options.get("type") if action.type == BROKEN else action.type
    if type_name == "Let":
        return known | {action.options["data"] or ""}
    return known | {_ROW} if type_name == "Rows" else known


def _scope_faults(steps: Sequence[Action], known: frozenset[str]) -> Iterator[Fault]:
    for step in steps:
        if step.type == "Column" and _ROW not in known:
            yield Fault(step.position, "`column` needs `rows` around it; for a feed, use `cell`")
        for name, key in ACTION_TYPES[step.type].keys.items() if step.type != BROKEN else ():
            if key.shape in (Shape.TEMPLATE, Shape.IRI_TEMPLATE) and name in step.options:
                for variable in parse_template(step.options[name])[1]:
                    if variable not in known:
                        remedy = did_you_mean(variable, known - {_ROW}) or "; set it with `let`"
                        yield Fault(step.position, f"there is no variable {{{variable}}}{remedy}")
        for inner in nested_steps(step):
            yield from _scope_faults(inner, known)
        known = _known_after(step, known)


def _feeders(action: Action, wiring: Wiring) -> list[Action]:
    def before(feeder: Action) -> list[Action]:
        return wiring.producers[feeder.name] if feeder.type == "Default" else []

    return list(reachable(wiring.producers[action.name], before))


def _constant_faults(convert: Action, feeders: Sequence[Action], model: Model) -> Iterator[Fault]:
    for feeder in feeders:
        if feeder.type in ("Value", "Default", "Map"):
            data = feeder.options["data"]
            for text in filter(None, data.values() if feeder.type == "Map" else [data]):
                try:
                    check_constant(text, convert.options, model.settings)
                except Misfit as misfit:
                    yield Fault(feeder.position, f"the constant {quoted(text)} {misfit}")
