"""From a pipeline as written to its checked model."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from html2rdf import iris
from html2rdf.engine.model import START, Action, Model
from html2rdf.engine.settings import Settings
from html2rdf.errors import Fault, InvalidValue, PipelineError, quoted
from html2rdf.language import keys
from html2rdf.language.check import faults_in, warnings_in
from html2rdf.language.implied import unfilled_variables, with_implied_keys
from html2rdf.language.nodes import Node, from_python, from_yaml
from html2rdf.language.reader import Reader
from html2rdf.language.rules import Lowering
from html2rdf.language.template_uses import unused_templates

_PREFIX = re.compile(r"(?:[^\W\d_](?:[\w.-]*[\w-])?)?")
_JSON_SCALAR = re.compile(r"null|true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?")


def model_from_yaml(source: str | bytes, file: str) -> Model:
    """Raises `PipelineError` with every fault."""
    faults: list[Fault] = []
    return _model(from_yaml(source, file, faults), faults, os.path.dirname(file))


def model_from_mapping(mapping: Mapping[str, Any]) -> Model:
    # Its lookups may hold a Graph, or more values than a pipeline can.
    if isinstance(lookups := mapping.get("lookups"), Mapping):
        mapping = {key: value for key, value in mapping.items() if key != "lookups"}
    return _model(from_python(mapping), [], "", lookups if isinstance(lookups, Mapping) else None)


def _model(
    root: Node, faults: list[Fault], folder: str, given: Mapping[str, Any] | None = None
) -> Model:
    if root.value is None:
        message = "the pipeline is empty; give it `properties` or `actions`"
        raise PipelineError([Fault(root.position, message)])
    reader = Reader(faults)
    entries = reader.mapping(root, "a pipeline", keys.TOP_KEYS)
    reader.settings = _settings(reader, entries)
    if given or "lookups" in entries:
        from html2rdf.language.lookup_tables import lookups_from_python, lookups_in_file

        lookups = (
            lookups_from_python(reader, given)
            if given
            else lookups_in_file(reader, entries["lookups"], folder)
        )
        reader.settings = replace(reader.settings, lookups=lookups)
    written = []
    for node in reader.sequence(entries["actions"], "`actions`") if "actions" in entries else []:
        action, name, output = reader.written_action(node)
        written.append(replace(action, name=name, output=output))
    templates = (
        reader.mapping(entries["templates"], "`templates`") if "templates" in entries else {}
    )
    names = [name for action in written for name in (action.name, action.output) if name]
    lowering = Lowering(reader, templates, names)
    try:
        start = lowering.page(Node(entries, root.position))
    except RecursionError:
        raise PipelineError([Fault(root.position, "the templates nest too deeply")]) from None
    model = Model(reader.settings, (*lowering.actions, *(_from(start, a) for a in written)))
    model = with_implied_keys(model, faults)
    faults += faults_in(model)
    if not model.actions and not faults:
        reader.fault(root.position, "the pipeline does nothing; give it `properties` or `actions`")
    if faults:
        raise PipelineError(sorted(dict.fromkeys(faults), key=lambda fault: fault.position.line))
    warnings = [
        *dict.fromkeys(reader.warnings),
        *warnings_in(model),
        *unfilled_variables(model),
        *unused_templates(templates, entries),
    ]
    return replace(model, warnings=tuple(warnings))


def _from(start: str, action: Action) -> Action:
    """Written actions come after the page's own `when`, `let` and `iri`."""
    name, output = (start if name == START else name for name in (action.name, action.output))
    return replace(action, name=name or "", output=output)


def _settings(reader: Reader, entries: Mapping[str, Node]) -> Settings:
    values: dict[str, Any] = {}
    if "prefixes" in entries:
        values["prefixes"] = _prefixes(reader, entries["prefixes"])
    if "contexts" in entries:
        contexts = reader.mapping(entries["contexts"], "`contexts`")
        values["contexts"] = {url: _json(node) for url, node in contexts.items()}
        for url, node in contexts.items():
            reader.mapping(node, f"the context {quoted(url)}")
    reader.settings = Settings(**values)
    for name, key in keys.SETTING_KEYS.items():
        if name in entries and (value := reader.value(name, key, entries[name])) is not None:
            values[name] = value
    if "vocab" in values:
        try:
            values["vocab"] = reader.settings.expand(values["vocab"])
        except InvalidValue:
            reader.fault(entries["vocab"].position, '`vocab` must be an IRI, or such as "schema:"')
    return Settings(**values)


def _prefixes(reader: Reader, node: Node) -> dict[str, str]:
    prefixes = {}
    for written, entry in reader.mapping(node, "`prefixes`").items():
        prefix = written.removesuffix(":")
        iri = (
            entry.value.removeprefix("<").removesuffix(">") if isinstance(entry.value, str) else ""
        )
        if not _PREFIX.fullmatch(prefix):
            reader.fault(
                entry.position, f"{quoted(prefix)} cannot be a prefix; start with a letter"
            )
        elif not iris.is_absolute(iri):
            message = f"the prefix {quoted(prefix)} needs an absolute IRI, such as https://example.org/ns#"
            reader.fault(entry.position, message)
            iri = "urn:invalid:"
        prefixes[prefix] = iri
    return prefixes


def _json(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: _json(member) for key, member in node.value.items()}
    if isinstance(node.value, list):
        return list(map(_json, node.value))
    is_scalar = node.is_bare and _JSON_SCALAR.fullmatch(node.value or "")
    return json.loads(node.value) if is_scalar else node.value
