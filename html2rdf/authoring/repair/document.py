"""A pipeline's text, and changing some keys of a rule while every other character stays."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.yaml_text import flow, shortest

Path: TypeAlias = tuple[str | int, ...]
"""The keys and positions that lead to a rule, through any templates."""

_ANCHOR = re.compile(r"(?:[&!]\S*\s+)*")


class _Entry(NamedTuple):
    key: Node | None
    """None for a rule that is a bare selector."""
    value: Node
    owner: Node


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Document:
    """It must have loaded as a pipeline."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._top = next(
            node
            for node in yaml.compose_all(text, yaml.BaseLoader)
            if isinstance(node, MappingNode)
        )

    def keys(self, path: Path) -> Keys:
        """A rule's keys as plain data, with those of its templates."""
        entries = self._entries(self._node(path))
        return {name: _plain(entry.value) for name, entry in entries.items() if name != "use"}

    def members(self, path: Path) -> list[Path]:
        """For a place that holds one rule or a list of them."""
        node = self._node(path)
        is_list = isinstance(node, SequenceNode)
        return [(*path, at) for at in range(len(node.value))] if is_list else [path]

    def names(self, path: Path, key: str) -> list[str]:
        """Those under a rule's `properties` or `let`, which add up over its templates."""
        return list(self._named(self._node(path), key))

    def line(self, path: Path) -> int:
        node = self._node(path)
        if (
            len(path) > 1
            and isinstance(name := path[-1], str)
            and path[-2] in ("properties", "let")
        ):
            node = self._named(self._node(path[:-2]), str(path[-2]))[name].key or node
        return int(node.start_mark.line) + 1

    def place(self, path: Path) -> tuple[int, int]:
        """The same for two paths that lead to one rule, as those through a template may."""
        mark = self._node(path).start_mark
        return mark.line, mark.column

    def with_keys(self, path: Path, old: Collection[str], new: Mapping[str, Any]) -> "Document":
        """`new` in the place of whichever `old` keys the rule has."""
        node = self._node(path)
        entries = self._entries(node)
        changed = {
            k: v
            for k, v in new.items()
            if k not in entries or as_texts(_plain(entries[k].value)) != as_texts(v)
        }
        gone = [entry for name, entry in entries.items() if name in old and name not in new]
        edits = []
        for name in [name for name in changed if name in entries and entries[name].key]:
            edits.append(self._replaced(entries[name], changed.pop(name)))
        if bare := next((e for e in entries.values() if e.key is None), None):
            return self._edited([self._replaced(bare, shortest(new))])
        added = [f"{name}: {flow(value)}" for name, value in changed.items()]
        gone.sort(key=lambda entry: entry.value.start_mark.index)
        if added and gone:
            edits.append(_Edit(*self._span(first := gone.pop(0)), self._between(first).join(added)))
        elif added:
            last = [e for name, e in entries.items() if name in new][-1:] or list(entries.values())[
                :1
            ]
            edits.append(self._beside(last[0], added))
        return self._edited(edits + [self._removal(entry) for entry in gone])

    def with_first(self, path: Path, member: Any) -> "Document":
        """One more member at the start of a list."""
        node = self._node(path)
        start = node.value[0].start_mark.index
        if getattr(node, "flow_style", False):
            return self._edited([_Edit(start, start, f"{flow(member)}, ")])
        start = self.text.rindex("-", 0, start)
        indent = self._newline + " " * (start - self.text.rfind("\n", 0, start) - 1)
        return self._edited([_Edit(start, start, f"- {flow(member)}{indent}")])

    def _node(self, path: Path) -> Node:
        node: Node = self._top
        steps = iter(path)
        for step in steps:
            if isinstance(step, int):
                node = node.value[step]
            elif step in ("properties", "let"):
                node = self._named(node, step)[str(next(steps))].value
            else:
                node = self._entries(node)[step].value
        return node

    def _layers(self, node: Node) -> Iterator[dict[str, _Entry]]:
        while True:
            yield (entries := _own_entries(node))
            if "use" not in entries:
                return
            templates = _own_entries(_own_entries(self._top)["templates"].value)
            node = templates[entries["use"].value.value].value

    def _entries(self, node: Node) -> dict[str, _Entry]:
        layers = list(self._layers(node))
        return {name: entry for layer in reversed(layers) for name, entry in layer.items()}

    def _named(self, node: Node, key: str) -> dict[str, _Entry]:
        layers = [layer[key].value for layer in self._layers(node) if key in layer]
        return {n: entry for layer in reversed(layers) for n, entry in _own_entries(layer).items()}

    def _span(self, entry: _Entry) -> tuple[int, int]:
        return (entry.key or entry.value).start_mark.index, self._end(entry.value)

    def _end(self, node: Node) -> int:
        """A block's own end lies past the comments after it."""
        while not isinstance(node, ScalarNode) and not getattr(node, "flow_style", False):
            node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        return len(self.text[: node.end_mark.index].rstrip())

    def _replaced(self, entry: _Entry, value: Any) -> _Edit:
        anchor = _ANCHOR.match(self.text, entry.value.start_mark.index)
        assert anchor
        return _Edit(anchor.end(), self._end(entry.value), flow(value))

    def _between(self, entry: _Entry) -> str:
        assert entry.key
        is_flow = getattr(entry.owner, "flow_style", False)
        return ", " if is_flow else self._newline + " " * entry.key.start_mark.column

    def _beside(self, entry: _Entry, added: list[str]) -> _Edit:
        end, between = self._span(entry)[1], self._between(entry)
        if between != ", ":
            end += len(re.split("[\r\n]", self.text[end:], maxsplit=1)[0])
        return _Edit(end, end, between + between.join(added))

    def _removal(self, entry: _Entry) -> _Edit:
        start, end = self._span(entry)
        if after := re.compile(r"[ \t]*,[ \t]*|[ \t]*(?=#)").match(self.text, end):
            return _Edit(start, after.end(), "")
        before = self.text[:start].rstrip()
        if before.endswith("-"):
            return _Edit(start, len(self.text) - len(self.text[end:].lstrip()), "")
        is_flow = getattr(entry.owner, "flow_style", False)
        return _Edit(len(before.removesuffix(",") if is_flow else before), end, "")

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _edited(self, edits: list[_Edit]) -> "Document":
        text, limit = self.text, len(self.text)
        for start, end, new in sorted(edits, reverse=True):
            text, limit = text[:start] + new + text[max(start, min(end, limit)) :], start
        return Document(text)


def as_texts(value: Any) -> Any:
    """As a pipeline's scalars are read."""
    if isinstance(value, Mapping):
        return {key: as_texts(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(as_texts, value))
    return value if isinstance(value, str) else str(value).lower()


def _own_entries(node: Node) -> dict[str, _Entry]:
    if not isinstance(node, MappingNode):
        return {"select": _Entry(None, node, node)}
    entries = {key.value: _Entry(key, value, node) for key, value in node.value}
    if merged := entries.pop("<<", None):
        for source in (
            merged.value.value if isinstance(merged.value, SequenceNode) else [merged.value]
        ):
            entries = _own_entries(source) | entries
    return entries


def _plain(node: Node) -> Any:
    if isinstance(node, MappingNode):
        return {name: _plain(entry.value) for name, entry in _own_entries(node).items()}
    if isinstance(node, SequenceNode):
        return list(map(_plain, node.value))
    # A bare number may be a position, where one in quotes is a header's text.
    is_number = not getattr(node, "style", None) and re.fullmatch(r"0|-?[1-9]\d{0,2}", node.value)
    return int(node.value) if is_number else node.value
