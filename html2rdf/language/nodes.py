"""A pipeline as written: texts, lists and mappings, each with its position and never retyped."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from html2rdf.errors import Fault, PipelineError, Position, printable, quoted
from html2rdf.language.slips import ODD_SPACE, ODD_SPACE_REMEDY, Loader, explained
from html2rdf.lazy_regex import lazy_regex

DEEPEST = 100
MOST_NODES = 200_000
"""With aliases expanded."""

_COMMENT_LIKE_AN_ID = lazy_regex(r"[ \t]+#[A-Za-z_][\w-]*")
_DATATYPES = {bool: "boolean", int: "integer", float: "double"}
_TOO_BIG = f"the pipeline is over {DEEPEST} levels deep or has over {MOST_NODES:,} values"

# YAML takes a special space for a letter, so the file may parse, with another meaning.
_STRAY_SPACE = lazy_regex(rf"^-?{ODD_SPACE}|^\S+:{ODD_SPACE}")


class Node(NamedTuple):
    value: Any
    """A str, a list of nodes, a dict of nodes, None where nothing is written, or a function."""
    position: Position
    """For a value in a mapping, that of its key, but for a bare text on a later line."""
    is_bare: bool = False
    """Written without quotes."""
    comment: str = ""
    """A comment right after it that may be meant as an id selector."""
    datatype: str = ""
    """That of a number or a boolean given in Python, where a type is the writer's choice."""


def from_yaml(source: str | bytes, file: str, faults: list[Fault]) -> Node:
    """Raises `PipelineError` if it is not YAML. Repeated keys are added to `faults`."""
    try:
        text = source if isinstance(source, str) else decoded(source)
        return _Composer(text.removeprefix("\ufeff"), file, faults).document()
    except yaml.MarkedYAMLError as error:
        line, advice = explained(error, text.removeprefix("\ufeff"))
        message = f"not valid YAML: {printable(advice)}"
    except (yaml.YAMLError, UnicodeError):
        line, message = 0, "is not text in UTF-8, or holds control characters; save it as UTF-8"
    raise PipelineError([Fault(Position(file, line), message)])


def decoded(source: bytes) -> str:
    return source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")


class _Composer:
    """Builds nodes from events, since PyYAML's own composer has no limits and drops repeats."""

    def __init__(self, text: str, file: str, faults: list[Fault]) -> None:
        self.events: Iterator[Any] = iter(yaml.parse(text, Loader))
        self.lines = text.splitlines()
        self.file = file
        self.faults = faults
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.size = 0

    def document(self) -> Node:
        documents = [
            self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)
        ]
        documents = [node for node in documents if node.value is not None]
        if len(documents) > 1:
            self.faults.append(Fault(documents[1].position, "a second document; remove the `---`"))
        return documents[0] if documents else Node(None, Position(self.file, 1))

    def node(self, event: Any, depth: int) -> Node:
        position, size_before = Position(self.file, event.start_mark.line + 1), self.size
        self.size += 1
        if depth > DEEPEST or self.size > MOST_NODES:
            raise PipelineError([Fault(position, _TOO_BIG)])
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = f"no anchor is named {event.anchor}; quote a value that starts with *"
                raise PipelineError([Fault(position, message)])
            node, size = self.anchors[event.anchor]
            self.size += size
            return node
        if event.tag and not event.tag.endswith(":str"):
            self.faults.append(Fault(position, "a YAML tag; quote a value that starts with !"))
        if isinstance(event, yaml.ScalarEvent):
            node = self.scalar(event, position)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(list(self.members(depth)), position)
        else:
            node = Node(self.mapping(depth), position)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before
        return node

    def scalar(self, event: Any, position: Position) -> Node:
        if event.style:
            return Node(event.value, position)
        if not event.value.isascii() and _STRAY_SPACE.search(event.value):
            raise PipelineError([Fault(position, ODD_SPACE_REMEDY)])
        line = "".join(self.lines[event.end_mark.line : event.end_mark.line + 1])
        comment = _COMMENT_LIKE_AN_ID.match(line, event.end_mark.column)
        return Node(event.value or None, position, True, comment[0].strip() if comment else "")

    def members(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self.node(event, depth + 1)

    def mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        members = self.members(depth)
        for key, value in zip(members, members, strict=True):
            if not isinstance(key.value, str):
                self.faults.append(Fault(key.position, "a key must be a text; quote it"))
            elif key.value == "<<" and key.is_bare:
                for source in value.value if isinstance(value.value, list) else [value]:
                    merged = (
                        {**source.value, **merged} if isinstance(source.value, dict) else merged
                    )
            elif key.value in entries:
                first = entries[key.value].position.line
                message = f"{quoted(key.value)} is already on line {first}; keep one, or use a list"
                self.faults.append(Fault(key.position, message))
            elif value.is_bare and value.value and value.position.line > key.position.line:
                # A lone key that lacks its colon reads as such a text, and that line has the fault.
                entries[key.value] = value
            else:
                entries[key.value] = value._replace(position=key.position)
        return merged | entries


def from_python(root: Mapping[str, Any]) -> Node:
    """A mapping has no lines, so a position is the path of keys."""
    size = 0

    def node(value: Any, path: str, depth: int) -> Node:
        nonlocal size
        size += 1
        position = Position(path)
        if depth > DEEPEST or size > MOST_NODES:
            raise PipelineError(
                [Fault(Position("pipeline"), f"{_TOO_BIG}; recur with `templates`")]
            )
        if isinstance(value, Mapping):
            entries = {str(k): node(v, f"{path}/{k}", depth + 1) for k, v in value.items()}
            return Node(entries, position)
        if isinstance(value, list | tuple):
            return Node([node(v, f"{path}/{i}", depth + 1) for i, v in enumerate(value)], position)
        if isinstance(value, str):
            # A subclass, such as rdflib's URIRef, may not equal its own text.
            return Node(str.__str__(value), position)
        if value is None or callable(value):
            return Node(value, position)
        if isinstance(value, re.Pattern):
            flags = "".join(f for f in "imsx" if value.flags & getattr(re, f.upper()))
            return Node(f"(?{flags}){value.pattern}" if flags else value.pattern, position)
        text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        text = text.lower() if isinstance(value, bool) else text
        return Node(text, position, is_bare=True, datatype=_DATATYPES.get(type(value), ""))

    return node(root, "pipeline", 0)
