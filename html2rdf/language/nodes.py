"""Parses a pipeline into a tree of texts, lists and mappings that remember their positions.

Scalars stay texts: YAML's own typing, which turns `007` into 7 and `no` into False, is not applied.
"""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from html2rdf.errors import Fault, PipelineError, Position, printable, quoted
from html2rdf.language.yaml_mistakes import (
    SPECIAL_SPACE,
    SPECIAL_SPACE_ADVICE,
    Loader,
    explain_yaml_error,
)
from html2rdf.lazy_regex import lazy_regex

_MAX_DEPTH = 100
_MAX_NODES = 200_000
"""The most values that a pipeline may contain, counted as if each YAML alias were a full copy."""

_COMMENT_LIKE_AN_ID = lazy_regex(r"[ \t]+#[A-Za-z_][\w-]*")
_DATATYPES = {bool: "boolean", int: "integer", float: "double"}
_TOO_BIG = f"the pipeline is over {_MAX_DEPTH} levels deep or has over {_MAX_NODES:,} values"

# YAML treats a no-break space as a letter, so a file that has one may parse with another meaning.
_MISPLACED_SPACE = lazy_regex(rf"^-?{SPECIAL_SPACE}|^\S+:{SPECIAL_SPACE}")


class Node(NamedTuple):
    """One value in a parsed pipeline, with the position at which the value was written."""

    value: Any
    """The content: a str, a list or dict of nodes, a Python function, or None if left empty."""
    position: Position
    """The file and line to name in an error message about this value.

    A value in a mapping has the position of its key, unless it is an unquoted text on a later line.
    """
    is_unquoted: bool = False
    """Whether the value is a scalar that was written without quotes."""
    comment: str = ""
    """A YAML comment after the value that may be meant as a CSS id, like `#main` in `div #main`."""
    datatype: str = ""
    """The XSD type (`boolean`, `integer` or `double`) of a value given in Python, or else ""."""


def nodes_from_yaml(
    source: str | bytes, file: str, faults: list[Fault], *, is_included: bool = False
) -> Node:
    """Parse the text of a pipeline file into a tree of nodes.

    Raises `PipelineError` if the text is not valid YAML. Lesser mistakes, such as a repeated key,
    are appended to `faults`.
    """
    start = Position(file, 1, is_included)
    try:
        text = source if isinstance(source, str) else decode_pipeline(source)
        text = text.removeprefix("\ufeff")
        return _Composer(text, start, faults).read_document()
    except yaml.MarkedYAMLError as error:
        line, advice = explain_yaml_error(error, text)
        message = f"not valid YAML: {printable(advice)}"
    except (yaml.YAMLError, UnicodeError):
        line, message = 0, "is not text in UTF-8, or holds control characters; save it as UTF-8"
    raise PipelineError([Fault(start._replace(line=line), message)])


def decode_pipeline(source: bytes) -> str:
    """Decode a pipeline file: as UTF-16 if it starts with that byte order mark, else as UTF-8."""
    return source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")


class _Composer:
    """Builds a tree of nodes from the events of PyYAML's parser.

    PyYAML's own composer is not used, because it has no limit on depth or size, and its nodes
    hide the aliases that make a small file expand into a huge pipeline.
    """

    def __init__(self, text: str, start: Position, faults: list[Fault]) -> None:
        self.events: Iterator[Any] = iter(yaml.parse(text, Loader))
        self.lines = text.splitlines()
        self.start = start
        self.faults = faults
        self.anchors: dict[str, tuple[Node, int]] = {}
        """For each YAML anchor, the node that it names and the number of nodes in that subtree."""
        self.node_count = 0

    def read_document(self) -> Node:
        """Return the root node of the file. A second YAML document is reported as a mistake."""
        documents = [
            self._read_node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)
        ]
        documents = [node for node in documents if node.value is not None]
        if len(documents) > 1:
            self.faults.append(Fault(documents[1].position, "a second document; remove the `---`"))
        return documents[0] if documents else Node(None, self.start)

    def _read_node(self, event: Any, depth: int) -> Node:
        """Build the node that starts with a parser event, including all of the node's children."""
        position = self.start._replace(line=event.start_mark.line + 1)
        count_before = self.node_count
        self.node_count += 1
        if depth > _MAX_DEPTH or self.node_count > _MAX_NODES:
            raise PipelineError([Fault(position, _TOO_BIG)])
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = f"no anchor is named {event.anchor}; quote a value that starts with *"
                raise PipelineError([Fault(position, message)])
            node, size = self.anchors[event.anchor]
            self.node_count += size
            return node
        if event.tag and not event.tag.endswith(":str"):
            self.faults.append(Fault(position, "a YAML tag; quote a value that starts with !"))
        if isinstance(event, yaml.ScalarEvent):
            node = self._read_scalar(event, position)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(list(self._read_children(depth)), position)
        else:
            node = Node(self._read_mapping(depth), position)
        if event.anchor:
            self.anchors[event.anchor] = node, self.node_count - count_before
        return node

    def _read_scalar(self, event: Any, position: Position) -> Node:
        if event.style:
            return Node(event.value, position)
        if not event.value.isascii() and _MISPLACED_SPACE.search(event.value):
            raise PipelineError([Fault(position, SPECIAL_SPACE_ADVICE)])
        end = event.end_mark
        line = self.lines[end.line] if end.line < len(self.lines) else ""
        match = _COMMENT_LIKE_AN_ID.match(line, end.column)
        comment = match[0].strip() if match else ""
        return Node(event.value or None, position, is_unquoted=True, comment=comment)

    def _read_children(self, depth: int) -> Iterator[Node]:
        """Yield the items of the current YAML list, or the keys and values of a mapping in turn."""
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self._read_node(event, depth + 1)

    def _read_mapping(self, depth: int) -> dict[str, Node]:
        """Return the entries of the current YAML mapping, including those merged in by `<<`."""
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        children = self._read_children(depth)
        for key, value in zip(children, children, strict=True):
            if not isinstance(key.value, str):
                self.faults.append(Fault(key.position, "a key must be a text; quote it"))
            elif key.value == "<<" and key.is_unquoted:
                for source in one_or_more(value):
                    if isinstance(source.value, dict):
                        merged = source.value | merged
            elif key.value in entries:
                first = entries[key.value].position.line
                message = f"{quoted(key.value)} is already on line {first}; keep one, or use a list"
                self.faults.append(Fault(key.position, message))
            elif value.is_unquoted and value.value and value.position.line > key.position.line:
                # This text may be a nested key that lacks its colon, so errors name its own line.
                entries[key.value] = value
            else:
                entries[key.value] = value._replace(position=key.position)
        return merged | entries


def nodes_from_python(root: Mapping[str, Any]) -> Node:
    """Convert a pipeline given as a Python mapping into a tree of nodes.

    A mapping has no lines, so each position is a path of keys, such as `pipeline/properties/name`.
    """
    node_count = 0

    def convert(value: Any, path: str, depth: int) -> Node:
        nonlocal node_count
        node_count += 1
        if depth > _MAX_DEPTH or node_count > _MAX_NODES:
            message = f"{_TOO_BIG}; recur with `templates`"
            raise PipelineError([Fault(Position("pipeline"), message)])
        if isinstance(value, Mapping):
            entries = {str(k): convert(v, f"{path}/{k}", depth + 1) for k, v in value.items()}
            return Node(entries, Position(path))
        if isinstance(value, list | tuple):
            items = [convert(item, f"{path}/{i}", depth + 1) for i, item in enumerate(value)]
            return Node(items, Position(path))
        return _scalar_from_python(value, Position(path))

    return convert(root, "pipeline", 0)


def _scalar_from_python(value: Any, position: Position) -> Node:
    """Convert a single Python value to a node. All but functions and None become texts."""
    if isinstance(value, str):
        # An instance of a subclass, such as rdflib's URIRef, may not equal its own text.
        return Node(str.__str__(value), position)
    if value is None or callable(value):
        return Node(value, position)
    if isinstance(value, re.Pattern):
        flags = "".join(flag for flag in "imsx" if value.flags & getattr(re, flag.upper()))
        return Node(f"(?{flags}){value.pattern}" if flags else value.pattern, position)
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if isinstance(value, bool):
        text = text.lower()
    return Node(text, position, is_unquoted=True, datatype=_DATATYPES.get(type(value), ""))


def one_or_more(node: Node | None) -> list[Node]:
    """Return the items of a list node, any other node as a list of one, or [] for None."""
    if node is None:
        return []
    return node.value if isinstance(node.value, list) else [node]
