"""A syntax tree of YAML, in which each node knows exactly where it is written in the text.

PyYAML's own tree will not do for editing: it gives an alias the position of its anchor, and a block
ends there only after the comments that follow it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import yaml

from html2rdf.errors import InvalidValue
from html2rdf.language.yaml_mistakes import Loader

Address: TypeAlias = tuple[str | int, ...]
"""The mapping keys and list indexes that lead from the top of a YAML text to one value.

An address follows aliases and merge keys. Example: `("templates", "card", "class", 0)`.
"""

_INVALID = "cannot be edited until the YAML is valid"


@dataclass(eq=False)
class YamlNode:
    """A scalar, list, mapping or alias, with its position in the YAML text."""

    start: int
    """The offset of the node's first character, which is the `&` if the node has an anchor."""
    end: int
    """The offset after the node's last character. Comments after the node are not included."""
    line: int
    """The number of the line on which the node starts, counted from 1."""
    column: int
    """The number of characters before the node on its first line."""
    anchor: str
    """The name after the node's `&`, or after the `*` of an alias. It may be empty."""
    aliases: list["YamlEntry"] = field(default_factory=list, kw_only=True)
    """The entries whose value is an alias of this node."""

    @property
    def resolved(self) -> "YamlNode":
        """The node itself or, for an alias, the anchored node that the alias stands for."""
        return self

    @property
    def is_empty(self) -> bool:
        """Whether no value is written for the node, as after `properties:` with nothing below."""
        node = self.resolved
        return isinstance(node, YamlScalar) and node.is_bare and not node.text


@dataclass(eq=False)
class YamlScalar(YamlNode):
    """A single text in YAML, such as `h1` or `"a > b"`."""

    text: str
    is_bare: bool
    """Whether the scalar is written without quotes, `|` or `>`."""


@dataclass(eq=False)
class YamlAlias(YamlNode):
    """A reference such as `*card`, which repeats the node that has the anchor `&card`."""

    target: YamlNode

    @property
    def resolved(self) -> YamlNode:
        """The anchored node that the alias stands for."""
        return self.target


@dataclass(eq=False)
class YamlCollection(YamlNode):
    """A YAML list or mapping."""

    is_flow: bool
    """Whether the collection is written in brackets or braces, and not as an indented block."""
    opening: int
    """The offset of the collection's `[` or `{`. In a block, that of the first `-` or key."""
    written: list["YamlEntry"] = field(default_factory=list)
    """The entries that are written in the collection itself, in order, with any merge keys."""


@dataclass(eq=False)
class YamlList(YamlCollection):
    """A YAML list, written as `[a, b]` or with a `-` before each member."""


@dataclass(eq=False)
class YamlMapping(YamlCollection):
    """A YAML mapping, written as `{a: b}` or with a line for each key."""

    entries: dict[str, "YamlEntry"] = field(default_factory=dict)
    """The mapping's entries by key, including the entries that it inherits through `<<`."""


class YamlEntry(NamedTuple):
    """One key and value of a YAML mapping, or one member of a YAML list."""

    key: YamlNode | None
    """The node of the entry's key. A member of a list has None."""
    value: YamlNode
    parent: YamlCollection
    """The collection in which the entry is written."""


class Splice(NamedTuple):
    """A change to a text: the characters from `start` up to `end` are replaced by `text`."""

    start: int
    end: int
    text: str


class SyntaxTree:
    """A YAML text and its nodes. Raises `InvalidValue` unless the text is a mapping or empty."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.anchors: dict[str, YamlNode] = {}
        try:
            events = iter(yaml.parse(text, Loader))
            documents = [self._node(e, events) for e in events if isinstance(e, yaml.NodeEvent)]
        except (yaml.YAMLError, UnicodeError, RecursionError):
            raise InvalidValue(_INVALID) from None
        top = next((node for node in documents if not node.is_empty), None)
        if top is not None and not isinstance(top, YamlMapping):
            raise InvalidValue(_INVALID)
        self.top = top

    def entries_along(self, address: Address) -> Iterator[YamlEntry]:
        """Yield the entry that each step of an address leads to, from the top of the text down."""
        node: YamlNode | None = self.top
        for step in address:
            if isinstance(step, int):
                assert isinstance(node, YamlList)
                entry = node.written[step]
            else:
                entry = entries_of(node)[step]
            yield entry
            node = entry.value.resolved

    def entry(self, address: Address) -> YamlEntry:
        """Return the entry at an address, which must have at least one step."""
        return list(self.entries_along(address))[-1]

    def node(self, address: Address) -> YamlNode | None:
        """Return the YAML value at an address, with any alias resolved. An empty text has None."""
        return self.entry(address).value.resolved if address else self.top

    def entries(self, address: Address) -> dict[str, YamlEntry]:
        """Return the entries of the mapping at an address, or no entries for any other value."""
        return entries_of(self.node(address))

    def apply(self, splices: Iterable[Splice]) -> "SyntaxTree":
        """Apply some edits to the YAML text, and return the syntax tree of the new text.

        The offsets of all the edits refer to the text as it was before any of them.
        """
        text, limit = self.text, len(self.text)
        for start, end, replacement in sorted(splices, reverse=True):
            # Two neighbouring removals may both cover the comma or line break between them.
            text = text[:start] + replacement + text[max(start, min(end, limit)) :]
            limit = start
        return SyntaxTree(text)

    def _node(self, event: Any, events: Iterator[Any]) -> YamlNode:
        """Build the YAML node that starts with the parser's `event`.

        The content of a list or mapping is read from `events`.
        """
        mark, end = event.start_mark, event.end_mark.index
        position = mark.index, end, mark.line + 1, mark.column, event.anchor or ""
        node: YamlNode
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InvalidValue(_INVALID)
            return YamlAlias(*position, self.anchors[event.anchor])
        if isinstance(event, yaml.ScalarEvent):
            node = YamlScalar(*position, event.value, is_bare=not event.style)
            if event.style in ("|", ">"):
                node.end = len(self.text[:end].rstrip())
        else:
            collection_type = (
                YamlList if isinstance(event, yaml.SequenceStartEvent) else YamlMapping
            )
            node = collection_type(*position, is_flow=bool(event.flow_style), opening=end - 1)
            self._fill(node, events)
        if node.anchor:
            self.anchors[node.anchor] = node
        return node

    def _fill(self, collection: YamlCollection, events: Iterator[Any]) -> None:
        """Read a collection's entries from the parser's events, and set its opening and end."""
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            key = None
            if isinstance(collection, YamlMapping):
                key, event = self._node(event, events), next(events)
            entry = YamlEntry(key, self._node(event, events), collection)
            collection.written.append(entry)
            if isinstance(entry.value, YamlAlias):
                entry.value.target.aliases.append(entry)
        if collection.is_flow:
            assert event.end_mark
            collection.end = event.end_mark.index
        else:
            first_key = collection.written[0].key
            collection.end = collection.written[-1].value.end
            collection.opening = (
                first_key.start if first_key else self.text.index("-", collection.opening)
            )
        if isinstance(collection, YamlMapping):
            collection.entries = _merge_entries(collection)


def entries_of(node: YamlNode | None) -> dict[str, YamlEntry]:
    """Return the entries of a mapping, or of an alias of a mapping. Any other node has none."""
    mapping = node.resolved if node else None
    return mapping.entries if isinstance(mapping, YamlMapping) else {}


def _merge_entries(mapping: YamlMapping) -> dict[str, YamlEntry]:
    """Return a mapping's entries by key, with merge keys (`<<`) replaced by the merged entries.

    The mapping's own keys win over merged keys, and an earlier merged mapping over a later one.
    """
    own: dict[str, YamlEntry] = {}
    inherited: dict[str, YamlEntry] = {}
    for entry in mapping.written:
        key = entry.key.resolved if entry.key else None
        if not isinstance(key, YamlScalar):
            continue
        if key.text != "<<" or not key.is_bare:
            own[key.text] = entry
            continue
        value = entry.value.resolved
        for source in value.written if isinstance(value, YamlList) else [entry]:
            inherited = entries_of(source.value) | inherited
    return inherited | own
