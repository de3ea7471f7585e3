"""A component's configuration, as a pipeline file that a person can go on with."""

import json
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from string import digits

from html2rdf.engine.graphs import reachable
from html2rdf.engine.model import START, Action, Model
from html2rdf.engine.operation import Operation
from html2rdf.engine.settings import Settings
from html2rdf.errors import Position, printable, quoted
from html2rdf.language.linkedpipes.components import DEFAULTS, Component, ExportedAction
from html2rdf.language.printing import actions_yaml
from html2rdf.operations import OPERATIONS
from html2rdf.terms import BUILT_IN_PREFIXES

_TYPES = {
    "SUBJECT_CLASS": "Class",
    "HTML": "HTML",
    **{
        n.upper(): n for n in ("Query", "Unlist", "Text", "Attribute", "Subject", "Class", "Output")
    },
}
_WRITING = ("Class", "Output", "Subject")
_WITHOUT_DATA = ("Unlist", "Text", "HTML")
_NAMESPACE_AND_NAME = re.compile(r"(\w+://[^\s<>\"{}|\\^`]*[/#])([^\W\d][\w-]*)").fullmatch
_MISSPELT = 0.8
"""How alike two names must be for one to pass for a slip of the other."""


def as_yaml(component: Component, path: str) -> str:
    notes = list(component.notes)
    steps = _in_flow_order(_live(_tidied(component.steps, notes), notes, path))
    predicate = component.predicate
    if ":" not in predicate:
        predicate = DEFAULTS + "hasObject"
        notes.append("The export has no default predicate; the component's default links instead.")
    source = DEFAULTS + "source" if component.has_source else ""
    used = [component.root_class, predicate, source, *(s.data for s in steps if s.type in _WRITING)]
    names = _Names(used)
    actions = tuple(_action(step, names) for step in steps)
    settings = Settings(names.prefixes, default_predicate=names.of(predicate), keep_empty=True)
    head, _, listed = actions_yaml(Model(settings, actions)).partition("\nactions:\n")
    what = f"the component {quoted(component.label)} of " if component.label else ""
    comments = [f"Imported from {what}{os.path.basename(path)}.", *notes]
    lines = [*(f"# {printable(comment)}" for comment in comments), head]
    if component.root_class:
        lines.append(f"root_class: {_scalar(names.of(component.root_class))}")
    lines.append(f"source_info: {_scalar(names.of(source)) if source else 'false'}")
    return "\n".join([*lines, f"actions:\n{listed}" if listed else ""])


def _tidied(written: list[ExportedAction], notes: list[str]) -> list[ExportedAction]:
    """Drop what LinkedPipes ignores."""
    # There, a blank is a name like any other.
    read = {step.name for step in written}
    blanks = {n: f"unnamed{'_' * len(n)}" for n in read if not n.strip()}
    steps = []
    for step in written:
        kind = _TYPES.get(step.type, step.type)
        output = "" if kind == "Output" else blanks.get(step.output, step.output)
        data = "" if kind in _WITHOUT_DATA else step.data
        if kind in ("Subject", "Class") and data and ":" not in data:
            notes.append(f"Left out: {quoted(data)}, the data of a {kind}, which is no IRI.")
            data = ""
        steps.append(ExportedAction(blanks.get(step.name, step.name), kind, output, data))
    # A Class with no class only hands its items on, so its readers take them from its input.
    idle = [step for step in steps if step.type == "Class" and not step.data]
    return [
        step._replace(name=name)
        for step in steps
        if step not in idle
        for name in reachable([step.name], lambda n: [s.name for s in idle if s.output == n])
        if name == START or not _only_from(idle, name, steps)
    ]


def _only_from(idle: list[ExportedAction], name: str, steps: list[ExportedAction]) -> bool:
    return {step in idle for step in steps if step.output == name} == {True} if idle else False


def _live(steps: list[ExportedAction], notes: list[str], path: str) -> list[ExportedAction]:
    """The steps on a way from the page to a triple, and any that a slip cuts off from the page."""
    readers, writers = defaultdict(list), defaultdict(list)
    for step in steps:
        readers[step.name].append(step.output)
        writers[step.output].append(step.name)
    # An unknown type stays, for the checker to name.
    ends = [step for step in steps if step.type in _WRITING or step.type not in _TYPES.values()]
    useful = reachable((step.name for step in ends), writers.__getitem__)
    fed = reachable([START], readers.__getitem__)
    slips = {
        n: meant for n in useful if not writers[n] and n not in fed and (meant := _meant(n, fed))
    }
    fed |= reachable(slips, readers.__getitem__)
    useful |= reachable(slips.values(), writers.__getitem__)
    live = []
    for step in steps:
        shown = f"{step.type} {quoted(step.data) + ' ' if step.data else ''}on {quoted(step.name)}"
        if step.name not in fed:
            notes.append(f"Left out: {shown}, which nothing leads to.")
            if step.type in _WRITING:
                # Running an export shows no comments, and this may be data that someone expects.
                logging.getLogger("html2rdf").warning(
                    "warning: %s: nothing leads to %s, so it is left out", printable(path), shown
                )
        elif step.output in useful:
            live.append(step)
        elif step in ends:
            live.append(step._replace(output=""))
        else:
            notes.append(f"Left out: {shown}, which leads to no triple.")
    return live


def _meant(name: str, names: Iterable[str]) -> str | None:
    """The name that one may be a slip for. `cell7` beside `cell6` is more likely a leftover."""
    stem = name.rstrip(digits)
    others = {n.lower(): n for n in names if n and n != name and n.rstrip(digits) != stem}
    close = get_close_matches(name.strip().lower(), others, 1, _MISSPELT)
    return others[close[0]] if close else None


def _in_flow_order(steps: list[ExportedAction]) -> list[ExportedAction]:
    """Depth first from the page; what is said of a resource comes before its branches."""
    by_name = defaultdict(list)
    for step in sorted(steps, key=lambda s: (s.type not in ("Class", "Output"), s.output, s)):
        by_name[step.name].append(step)
    produced = {step.output for step in steps}
    ordered = []
    for start in sorted([START, *by_name], key=lambda name: (name != START, name in produced)):
        pending = by_name.pop(start, [])[::-1]
        while pending:
            ordered.append(step := pending.pop())
            pending += reversed(by_name.pop(step.output, []))
    return ordered


class _Names:
    """Prefixes for the namespaces in use, each named after the end of its IRI."""

    def __init__(self, used: Iterable[str]) -> None:
        namespaces = dict.fromkeys(m[1] for iri in used if (m := _NAMESPACE_AND_NAME(iri)))
        self._known = {iri: name for name, iri in BUILT_IN_PREFIXES.items() if iri in namespaces}
        self.prefixes: dict[str, str] = {}
        for namespace in namespaces:
            if namespace not in self._known:
                prefix = stem = _stem(namespace)
                for number in range(2, len(namespaces) + 3):
                    if prefix in self._known.values():
                        prefix = f"{stem}{number}"
                self._known[namespace], self.prefixes[prefix] = prefix, namespace

    def of(self, iri: str) -> str:
        if parts := _NAMESPACE_AND_NAME(iri):
            return f"{self._known[parts[1]]}:{parts[2]}"
        # LinkedPipes has no prefixes, so to it `schema:name` is a whole IRI.
        return iri if "://" in iri else f"<{iri}>"


def _stem(namespace: str) -> str:
    _, _, host, *segments = namespace.split("/")
    words = re.findall("[A-Za-z][A-Za-z0-9]+", "/".join(segments))
    words = words or re.findall("[A-Za-z][A-Za-z0-9]+", host.rpartition(".")[0])
    return words[-1] if words else "ns"


def _action(step: ExportedAction, names: _Names) -> Action:
    data = names.of(step.data) if step.data and step.type in _WRITING else step.data
    operation = OPERATIONS.get(step.type) or Operation(step.type)
    return Action(operation, {"data": data or None}, Position(""), step.name, step.output or None)


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w+:[\w-]+", text) else json.dumps(text, ensure_ascii=False)
