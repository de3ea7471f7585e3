"""Reads the files under a pipeline's `include`, and the files that those include in turn."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from html2rdf.errors import Fault, InvalidValue, PipelineError, quoted
from html2rdf.language import keys
from html2rdf.language.named_files import MAX_PIPELINE_BYTES, PYTHON_FOLDER, Folder, NamedFile
from html2rdf.language.nodes import Node, nodes_from_yaml, one_or_more
from html2rdf.language.reader import PipelineReader

_MAX_DEPTH = 30


class PipelinePart(NamedTuple):
    """The top-level keys that one file adds to a pipeline: its own file, or an included one."""

    entries: Mapping[str, Node]
    folder: Folder
    """The folder from which the file names in `entries` start."""
    file: NamedFile | None = None
    """The included file, or None for the pipeline itself."""


def pipeline_parts(
    reader: PipelineReader, entries: Mapping[str, Node], path: str | None
) -> list[PipelinePart]:
    """Return the parts of a pipeline, in an order in which a later part overrides an earlier one.

    `entries` are the pipeline's top-level keys, and `path` is its file, if it has one. Each file
    comes once, after all the files that it includes, so the pipeline itself is the last part.
    Raises `PipelineError` if a file is not usable, since each use of its names would be a fault.
    """
    parts: dict[str, PipelinePart] = {}

    def add(part: PipelinePart, open_paths: Sequence[str]) -> None:
        for node, file in named_files(reader, part, "include", MAX_PIPELINE_BYTES):
            if file.path in open_paths:
                message = f"{quoted(node.value)} would include itself; remove it from `include`"
                reader.add_fault(node.position, message)
            elif len(open_paths) > _MAX_DEPTH:
                reader.add_fault(node.position, f"`include` is over {_MAX_DEPTH} files deep")
            elif file.path not in parts:
                add(_read_part(reader, node, file, part.folder), [*open_paths, file.path])
        parts[open_paths[-1]] = part

    faults_before = len(reader.faults)
    if path is None:
        add(PipelinePart(entries, PYTHON_FOLDER), [""])
    else:
        folder = os.path.dirname(path)
        add(PipelinePart(entries, Folder(folder, limit=folder)), [os.path.realpath(path)])
    if len(reader.faults) > faults_before:
        raise PipelineError(reader.faults)
    return list(parts.values())


def named_files(
    reader: PipelineReader, part: PipelinePart, key: str, max_bytes: int
) -> Iterator[tuple[Node, NamedFile]]:
    """Yield each file that a part lists under a key, with its node. Report any that is missing."""
    for node in one_or_more(part.entries.get(key)):
        if name := reader.read_value(key, keys.FILE_NAME, node):
            try:
                yield node, part.folder.find(name, max_bytes)
            except InvalidValue as error:
                reader.add_fault(node.position, f"{quoted(name)} {error}")


def merged_templates(reader: PipelineReader, parts: Sequence[PipelinePart]) -> dict[str, Node]:
    """Return the templates of all the parts of a pipeline, by name."""
    templates: dict[str, Node] = {}
    for part in parts:
        if "templates" in part.entries:
            templates |= reader.read_mapping(part.entries["templates"], "`templates`")
    return templates


def _read_part(reader: PipelineReader, node: Node, file: NamedFile, folder: Folder) -> PipelinePart:
    """Parse the included file that `node` names, and keep the keys that `include` takes."""
    try:
        content = Path(file.path).read_bytes()
    except OSError as error:
        reader.add_fault(node.position, f"{quoted(node.value)} cannot be read: {error.strerror}")
        content = b""
    shown_path = os.path.normpath(os.path.join(folder.pipeline, file.name))
    root = nodes_from_yaml(content, shown_path, reader.faults, is_included=True)
    entries = {}
    if root.value is not None:
        entries = reader.read_mapping(root, "an included file", keys.TOP_KEYS)
    if ignored := [key for key in entries if key not in keys.INCLUDED_KEYS]:
        message = (
            f"`include` does not take `{'`, `'.join(ignored)}` from {quoted(node.value)}; "
            "write in the pipeline itself whatever it needs of them"
        )
        reader.warnings.append(Fault(node.position, message))
    taken = {key: entry for key, entry in entries.items() if key not in ignored}
    return PipelinePart(taken, folder.of_included(file), file)
