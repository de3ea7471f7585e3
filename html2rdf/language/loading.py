"""The entry points that turn a pipeline, given as YAML or as a mapping, into a checked `Model`."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from html2rdf import iris
from html2rdf.engine.model import START, Action, Model
from html2rdf.engine.settings import Settings, VocabularyFile
from html2rdf.errors import Fault, InvalidValue, PipelineError, Position, quoted
from html2rdf.language import keys
from html2rdf.language.check import find_faults, find_warnings
from html2rdf.language.implied import with_implied_keys
from html2rdf.language.includes import PipelinePart, merged_templates, pipeline_parts
from html2rdf.language.lowering import RuleLowering
from html2rdf.language.navigation import read_navigation
from html2rdf.language.nodes import Node, nodes_from_python, nodes_from_yaml
from html2rdf.language.reader import PipelineReader
from html2rdf.language.template_uses import unused_template_warnings
from html2rdf.language.term_checks import check_terms

_PREFIX = re.compile(r"(?:[^\W\d_](?:[\w.-]*[\w-])?)?")
_JSON_SCALAR = re.compile(r"null|true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?")


def model_from_yaml(source: str | bytes, file: str) -> Model:
    """Parse and check the text of a pipeline file. Raises `PipelineError` with every mistake.

    `file` is the path that messages name. The files that the pipeline names start from its folder.
    """
    faults: list[Fault] = []
    return _build_model(nodes_from_yaml(source, file, faults), faults, file, {})


def model_from_mapping(mapping: Mapping[str, Any]) -> Model:
    """Check a pipeline given as a Python mapping. Raises `PipelineError` with every mistake."""
    lookups = mapping.get("lookups")
    if not isinstance(lookups, Mapping):
        return _build_model(nodes_from_python(mapping), [], None, {})
    # Lookups do not become nodes: they may hold a Graph, or more values than a pipeline may have.
    rest = {key: value for key, value in mapping.items() if key != "lookups"}
    return _build_model(nodes_from_python(rest), [], None, lookups)


def _build_model(
    root: Node, faults: list[Fault], file: str | None, python_lookups: Mapping[str, Any]
) -> Model:
    """Turn a parsed pipeline into a checked model, or raise `PipelineError` with every mistake.

    `file` is None for a pipeline that is a Python mapping.
    """
    if root.value is None:
        message = "the pipeline is empty; give it `properties` or `actions`"
        raise PipelineError([Fault(root.position, message)])
    reader = PipelineReader(faults)
    entries = reader.read_mapping(root, "a pipeline", keys.TOP_KEYS)
    parts = pipeline_parts(reader, entries, file)
    reader.settings = _read_settings(reader, parts)
    reader.settings = _with_file_contents(reader, parts, python_lookups)
    written_actions = []
    if "actions" in entries:
        nodes = reader.read_list(entries["actions"], "`actions`")
        written_actions = [reader.read_action(node) for node in nodes]
    templates = merged_templates(reader, parts)

    actions = _all_actions(reader, Node(entries, root.position), templates, written_actions)
    model = with_implied_keys(Model(reader.settings, actions), faults)
    term_faults, term_warnings = check_terms(model)
    faults += [*find_faults(model), *term_faults]
    if not model.actions and not faults:
        message = "the pipeline does nothing; give it `properties` or `actions`"
        reader.add_fault(root.position, message)
    if faults:
        raise PipelineError(_in_reading_order(faults))
    warnings = (
        *dict.fromkeys(reader.warnings),
        *find_warnings(model),
        *term_warnings,
        *unused_template_warnings(templates, entries),
    )
    return replace(model, warnings=warnings)


def _in_reading_order(faults: Sequence[Fault]) -> list[Fault]:
    """Return the distinct faults by file and line. Those of a mapping keep their order."""

    def place(fault: Fault) -> Position:
        return fault.position if fault.position.line else Position("")

    return sorted(dict.fromkeys(faults), key=place)


def _with_file_contents(
    reader: PipelineReader, parts: Sequence[PipelinePart], python_lookups: Mapping[str, Any]
) -> Settings:
    """Return the reader's settings, with the lookups, vocabularies and static triples added."""
    used_keys = {key for part in parts for key in part.entries}
    lookups, vocabularies, static = {}, {}, {}
    if python_lookups or "lookups" in used_keys:
        from html2rdf.language.lookup_tables import lookups_from_python, lookups_from_yaml

        lookups = lookups_from_yaml(reader, parts, overridden=python_lookups)
        lookups |= lookups_from_python(reader, python_lookups)
    if used_keys & {"vocabularies", "static"}:
        from html2rdf.language.rdf_data import read_rdf_files

        vocabularies = read_rdf_files(reader, parts, "vocabularies")
        static = read_rdf_files(reader, parts, "static")
    static_lines = {line for content in static.values() for line in content.splitlines(True)}
    files = [*(part.file for part in parts if part.file), *vocabularies, *static]
    paths = [file.path for file in files] + [table.path for table in lookups.values() if table.path]
    return replace(
        reader.settings,
        lookups=lookups,
        vocabularies=tuple(VocabularyFile(file.name, vocabularies[file]) for file in vocabularies),
        static=b"".join(sorted(static_lines)),
        static_paths=tuple(file.name for file in static),
        files=tuple(dict.fromkeys(paths)),
    )


def _all_actions(
    reader: PipelineReader, top: Node, templates: Mapping[str, Node], written: list[Action]
) -> tuple[Action, ...]:
    """Return the actions made from a pipeline's rules, followed by those under its `actions`."""
    used_names = [name for action in written for name in (action.name, action.output) if name]
    lowering = RuleLowering(reader, templates, used_names)
    try:
        start = lowering.lower_page(top)
    except RecursionError:
        raise PipelineError([Fault(top.position, "the templates nest too deeply")]) from None
    return (*lowering.actions, *(_replace_start(action, start) for action in written))


def _replace_start(action: Action, start: str) -> Action:
    """Return the action with the name `webPage` replaced by `start` in its input and output.

    This makes the entries of `actions` run after the pipeline's top-level `when`, `let` and `iri`.
    """
    return replace(
        action,
        name=start if action.name == START else action.name,
        output=start if action.output == START else action.output,
    )


def _read_settings(reader: PipelineReader, parts: Sequence[PipelinePart]) -> Settings:
    """Read the top-level keys that apply to the whole pipeline, such as `prefixes` and `locale`."""
    entries = parts[-1].entries
    values: dict[str, Any] = {"prefixes": {}}
    for part in parts:
        if "prefixes" in part.entries:
            values["prefixes"] |= _read_prefixes(reader, part.entries["prefixes"])
    if "contexts" in entries:
        contexts = reader.read_mapping(entries["contexts"], "`contexts`")
        values["contexts"] = {url: _node_to_json(node) for url, node in contexts.items()}
        for url, node in contexts.items():
            reader.read_mapping(node, f"the context {quoted(url)}")
    # The other settings may use the prefixes.
    reader.settings = Settings(**values)
    for name, key in keys.SETTING_KEYS.items():
        if name in entries and (value := reader.read_value(name, key, entries[name])) is not None:
            values[name] = value
    reader.settings = Settings(**values)
    values |= read_navigation(reader, entries)
    if "vocab" in values:
        try:
            values["vocab"] = reader.settings.expand(values["vocab"])
        except InvalidValue:
            message = '`vocab` must be an IRI, or such as "schema:"'
            reader.add_fault(entries["vocab"].position, message)
    return Settings(**values)


def _read_prefixes(reader: PipelineReader, node: Node) -> dict[str, str]:
    """Read a pipeline's `prefixes` mapping. Turtle's spelling, `ex:` and `<iri>`, is accepted."""
    prefixes = {}
    for written, entry in reader.read_mapping(node, "`prefixes`").items():
        prefix = written.removesuffix(":")
        text = entry.value if isinstance(entry.value, str) else ""
        iri = text.removeprefix("<").removesuffix(">")
        if not _PREFIX.fullmatch(prefix):
            message = f"{quoted(prefix)} cannot be a prefix; start with a letter"
            reader.add_fault(entry.position, message)
        elif not iris.is_absolute_iri(iri):
            reader.add_fault(
                entry.position,
                f"the prefix {quoted(prefix)} needs an absolute IRI, "
                "such as https://example.org/ns#",
            )
            iri = "urn:invalid:"  # The prefix stays declared, so its uses are not reported too.
        prefixes[prefix] = iri
    return prefixes


def _node_to_json(node: Node) -> Any:
    """Convert a node to JSON data. Unquoted numbers, booleans and `null` get their JSON types."""
    if isinstance(node.value, dict):
        return {key: _node_to_json(member) for key, member in node.value.items()}
    if isinstance(node.value, list):
        return list(map(_node_to_json, node.value))
    is_json_scalar = node.is_unquoted and _JSON_SCALAR.fullmatch(node.value or "")
    return json.loads(node.value) if is_json_scalar else node.value
