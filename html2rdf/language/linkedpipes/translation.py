"""Writes a LinkedPipes component as an html2rdf pipeline file that a person can go on editing."""

import json
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from string import digits

from html2rdf.engine.model import START, Action, Model
from html2rdf.engine.operation import Operation
from html2rdf.engine.settings import Settings
from html2rdf.errors import Position, printable, quoted
from html2rdf.language.linkedpipes.components import DEFAULT_NAMESPACE, Component, ExportedAction
from html2rdf.language.printing import actions_yaml
from html2rdf.operations import OPERATIONS
from html2rdf.reachability import reachable
from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS, TermKind

_TYPES = {
    "ATTRIBUTE": "Attribute",
    "CLASS": "Class",
    "HTML": "HTML",
    "OUTPUT": "Output",
    "QUERY": "Query",
    "SUBJECT": "Subject",
    "SUBJECT_CLASS": "Class",
    "TEXT": "Text",
    "UNLIST": "Unlist",
}
"""Maps each action type of LinkedPipes to the name of the same type in html2rdf."""
_TYPES_THAT_WRITE = ("Class", "Output", "Subject")
_TYPES_WITHOUT_DATA = ("Unlist", "Text", "HTML")
_NAMESPACE_AND_NAME = re.compile(
    r"(?P<namespace>\w+://[^\s<>\"{}|\\^`]*[/#])(?P<name>[^\W\d][\w-]*)"
).fullmatch
_MIN_TYPO_SIMILARITY = 0.8
"""The lowest `difflib` similarity, from 0 to 1, at which one name may be a typo for another."""


def component_to_yaml(component: Component, path: str) -> str:
    """Return the text of a pipeline file that does the same as a LinkedPipes component.

    Comments at the top name the export at `path`, and list everything that was left out.
    """
    notes = list(component.notes)
    steps = _bypass_empty_classes(_normalise_steps(component.actions, notes))
    steps = _in_flow_order(_drop_dead_steps(steps, notes, path))
    predicate = component.predicate
    if ":" not in predicate:
        predicate = DEFAULT_NAMESPACE + "hasObject"
        notes.append("The export has no default predicate; the component's default links instead.")
    source = DEFAULT_NAMESPACE + "source" if component.has_source else ""
    written_iris = [step.data for step in steps if step.type in _TYPES_THAT_WRITE]
    names = _PrefixedNames([component.root_class, predicate, source, *written_iris])
    actions = tuple(_to_action(step, names) for step in steps)
    settings = Settings(names.prefixes, default_predicate=names.shorten(predicate), keep_empty=True)
    settings_text, _, actions_text = actions_yaml(Model(settings, actions)).partition(
        "\nactions:\n"
    )

    origin = f"the component {quoted(component.label)} of " if component.label else ""
    comments = [f"Imported from {origin}{os.path.basename(path)}.", *notes]
    lines = [*(f"# {printable(comment)}" for comment in comments), settings_text]
    if component.root_class:
        lines.append(f"root_class: {_yaml_scalar(names.shorten(component.root_class, 'class'))}")
    lines.append(f"source_info: {_yaml_scalar(names.shorten(source)) if source else 'false'}")
    lines.append(f"actions:\n{actions_text}" if actions_text else "")
    return "\n".join(lines)


def _normalise_steps(exported: list[ExportedAction], notes: list[str]) -> list[ExportedAction]:
    """Give exported actions html2rdf's type names, and clear fields that LinkedPipes ignores."""
    # LinkedPipes accepts an empty or all-space name like any other, but a pipeline does not.
    new_names = {
        step.name: "unnamed" + "_" * len(step.name) for step in exported if not step.name.strip()
    }
    steps = []
    for step in exported:
        type_name = _TYPES.get(step.type, step.type)
        output = "" if type_name == "Output" else new_names.get(step.output, step.output)
        data = "" if type_name in _TYPES_WITHOUT_DATA else step.data
        if type_name in ("Subject", "Class") and data and ":" not in data:
            notes.append(f"Left out: {quoted(data)}, the data of a {type_name}, which is no IRI.")
            data = ""
        steps.append(ExportedAction(new_names.get(step.name, step.name), type_name, output, data))
    return steps


def _bypass_empty_classes(steps: list[ExportedAction]) -> list[ExportedAction]:
    """Remove each Class action that names no class, because it only passes its items on.

    The actions that read its output are changed to read its input instead.
    """
    empty = [step for step in steps if step.type == "Class" and not step.data]
    if not empty:
        return steps
    kept = [step for step in steps if step not in empty]
    vanished_names = {step.output for step in empty} - {step.output for step in kept} - {START}

    def inputs_passed_to(name: str) -> list[str]:
        return [step.name for step in empty if step.output == name]

    return [
        step._replace(name=name)
        for step in kept
        for name in reachable([step.name], inputs_passed_to)
        if name not in vanished_names
    ]


def _drop_dead_steps(
    steps: list[ExportedAction], notes: list[str], path: str
) -> list[ExportedAction]:
    """Remove the actions that are not on a path from the page to a triple, with a note for each.

    Actions that only a typo in a name cuts off from the page are kept, so that the checker reports
    the typo.
    """
    outputs_of, inputs_of = defaultdict(list), defaultdict(list)
    for step in steps:
        outputs_of[step.name].append(step.output)
        inputs_of[step.output].append(step.name)
    # An action of an unknown type is kept too, so that the checker reports it.
    goals = [
        step for step in steps if step.type in _TYPES_THAT_WRITE or step.type not in _TYPES.values()
    ]
    useful_names = reachable((step.name for step in goals), inputs_of.__getitem__)
    reached_names = reachable([START], outputs_of.__getitem__)
    unproduced = [
        name for name in useful_names if not inputs_of[name] and name not in reached_names
    ]
    typos = {name: meant for name in unproduced if (meant := _intended_name(name, reached_names))}
    reached_names |= reachable(typos, outputs_of.__getitem__)
    useful_names |= reachable(typos.values(), inputs_of.__getitem__)
    kept = []
    for step in steps:
        if step.name not in reached_names:
            _report_unreached(step, notes, path)
        elif step.output in useful_names:
            kept.append(step)
        elif step in goals:
            kept.append(step._replace(output=""))
        else:
            notes.append(f"Left out: {_describe(step)}, which leads to no triple.")
    return kept


def _report_unreached(step: ExportedAction, notes: list[str], path: str) -> None:
    """Note that an action with no input was left out, and log a warning if it writes data."""
    notes.append(f"Left out: {_describe(step)}, which nothing leads to.")
    if step.type in _TYPES_THAT_WRITE:
        # Someone who runs the export directly sees no notes, and may be expecting this data.
        logging.getLogger("html2rdf").warning(
            "warning: %s: nothing leads to %s, so it is left out", printable(path), _describe(step)
        )


def _describe(step: ExportedAction) -> str:
    """Return a short description of an action for a message, such as `Query "h1" on "webPage"`."""
    data = f"{quoted(step.data)} " if step.data else ""
    return f"{step.type} {data}on {quoted(step.name)}"


def _intended_name(name: str, known_names: Iterable[str]) -> str | None:
    """Return the known name for which `name` is probably a typo, or None.

    Names that differ only in a final number do not count: `cell7` beside `cell6` is more likely
    left over from a deleted action.
    """
    stem = name.rstrip(digits)
    others = {
        known.lower(): known for known in known_names if known and known.rstrip(digits) != stem
    }
    close = get_close_matches(name.strip().lower(), others, n=1, cutoff=_MIN_TYPO_SIMILARITY)
    return others[close[0]] if close else None


def _in_flow_order(steps: list[ExportedAction]) -> list[ExportedAction]:
    """Sort actions depth first from the page, so that each follows the action that feeds it.

    Among actions with the same input, those that write a class or a value come first.
    """
    by_input = defaultdict(list)
    for step in sorted(steps, key=lambda s: (s.type not in ("Class", "Output"), s.output, s)):
        by_input[step.name].append(step)
    produced = {step.output for step in steps}
    ordered = []
    for start in sorted([START, *by_input], key=lambda name: (name != START, name in produced)):
        pending = by_input.pop(start, [])[::-1]
        while pending:
            step = pending.pop()
            ordered.append(step)
            pending += reversed(by_input.pop(step.output, []))
    return ordered


class _PrefixedNames:
    """Chooses a prefix for each namespace in a list of IRIs, and writes IRIs with prefixes."""

    def __init__(self, iris: Iterable[str]) -> None:
        matches = filter(None, map(_NAMESPACE_AND_NAME, iris))
        namespaces = dict.fromkeys(match["namespace"] for match in matches)
        self._prefix_of = {
            iri: name for name, iri in BUILT_IN_PREFIXES.items() if iri in namespaces
        }
        self.prefixes: dict[str, str] = {}
        """The new prefixes that the pipeline must declare, each with its namespace."""
        for namespace in namespaces:
            if namespace not in self._prefix_of:
                prefix = self._unused_prefix(_suggest_prefix(namespace))
                self._prefix_of[namespace] = prefix
                self.prefixes[prefix] = namespace

    def _unused_prefix(self, stem: str) -> str:
        """Return the first of `stem`, `stem2`, `stem3` and so on that is not a prefix already."""
        prefix, number = stem, 1
        while prefix in self._prefix_of.values():
            number += 1
            prefix = f"{stem}{number}"
        return prefix

    def shorten(self, iri: str, kind: TermKind = "property") -> str:
        """Return an IRI as a pipeline should spell it: as `prefix:name` if possible.

        An IRI that the check of terms might refuse stays whole, so every export still runs.
        """
        term = BUILT_IN_TERMS.term(iri)
        passes_check = term.kind == kind if term else not BUILT_IN_TERMS.covers(iri)
        if passes_check and (match := _NAMESPACE_AND_NAME(iri)):
            return f"{self._prefix_of[match['namespace']]}:{match['name']}"
        # LinkedPipes has no prefixes, so there `schema:name` is a whole IRI.
        return iri if "://" in iri else f"<{iri}>"


def _suggest_prefix(namespace: str) -> str:
    """Return a prefix made from the last word of a namespace: `http://x.org/shop#` gives `shop`."""
    _, _, host, *segments = namespace.split("/")
    words = re.findall("[A-Za-z][A-Za-z0-9]+", "/".join(segments))
    words = words or re.findall("[A-Za-z][A-Za-z0-9]+", host.rpartition(".")[0])
    return words[-1] if words else "ns"


def _to_action(step: ExportedAction, names: _PrefixedNames) -> Action:
    data = step.data
    if data and step.type in _TYPES_THAT_WRITE:
        data = names.shorten(data, "class" if step.type == "Class" else "property")
    operation = OPERATIONS.get(step.type) or Operation(step.type)
    return Action(operation, {"data": data or None}, Position(""), step.name, step.output or None)


def _yaml_scalar(text: str) -> str:
    """Return a text as a YAML value: unquoted if it is a prefixed name, or else in quotes."""
    return text if re.fullmatch(r"\w+:[\w-]+", text) else json.dumps(text, ensure_ascii=False)
