"""Adding, replacing and removing YAML entries in the style of the text around them.

The functions return splices: edits that each replace one range of the text. They respect flow
style, block style, indentation, comments and line ends. They do not check whether an edit also
changes other places, through aliases.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from html2rdf.authoring.editing.syntax import (
    Splice,
    SyntaxTree,
    YamlCollection,
    YamlEntry,
    YamlList,
    YamlMapping,
)
from html2rdf.authoring.yaml_text import flow_yaml

_DEFAULT_INDENT = 2
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s+)*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_START_OF_FILLED_LINE = re.compile(r"(?<=\n)(?=[ \t]*\S)")
_COMMA_OR_SPACE_BEFORE_COMMENT = re.compile(r"[ \t]*,[ \t]*|[ \t]*(?=#)")


def entry_lines(tree: SyntaxTree, key: str, value: Any, *, is_flow: bool) -> list[str]:
    """Return the lines of YAML for a new key and value, without the indentation of the key.

    In block style, `properties` and resource rules get a line for each key, since more will go
    into them. Any other value is written on one line.
    """
    is_growing = isinstance(value, Mapping) and (
        key == "properties" or "each" in value or "rows" in value
    )
    if is_flow or not is_growing:
        return [f"{flow_yaml(key)}: {flow_yaml(value)}"]
    indent = " " * _indent_step(tree)
    lines = [f"{flow_yaml(key)}:"]
    for inner_key, inner_value in value.items():
        lines += [
            indent + line for line in entry_lines(tree, inner_key, inner_value, is_flow=False)
        ]
    return lines


def append_entry(tree: SyntaxTree, collection: YamlCollection, lines: Sequence[str]) -> Splice:
    """Return the splice that writes `lines` as the last entry of a mapping or list."""
    if not collection.written:
        return _insertion(collection.opening + 1, ", ".join(lines))
    last = collection.written[-1]
    if collection.is_flow and last.value.is_empty:
        # In `{a: }` the empty value has no certain end, so the new entry goes first.
        return prepend_entry(tree, collection, ", ".join(lines))
    return insert_after(tree, last, lines)


def prepend_entry(tree: SyntaxTree, collection: YamlCollection, line: str) -> Splice:
    """Return the splice that writes `line` as the first entry of a non-empty mapping or list."""
    if collection.is_flow:
        return _insertion(_start_of(collection.written[0]), f"{line}, ")
    dash = "- " if isinstance(collection, YamlList) else ""
    return _insertion(collection.opening, dash + line + _line_break(tree, collection))


def insert_after(tree: SyntaxTree, entry: YamlEntry, lines: Sequence[str]) -> Splice:
    """Return the splice that writes `lines` after an entry, and after a comment on its line."""
    offset = entry.value.end if entry.parent.is_flow else _line_end(tree, entry.value.end)
    separator = _separator(tree, entry.parent)
    return _insertion(offset, separator + separator.join(lines))


def replace_entry(tree: SyntaxTree, entry: YamlEntry, lines: Sequence[str]) -> Splice:
    """Return the splice that writes `lines` in the place of a mapping's key and value."""
    return Splice(_start_of(entry), entry.value.end, _separator(tree, entry.parent).join(lines))


def replace_value(tree: SyntaxTree, entry: YamlEntry, value: Any) -> Splice:
    """Return the splice that replaces an entry's value, and keeps the value's anchor.

    If the value is an alias, the anchored value is replaced, so every alias of it changes too.
    """
    node = entry.value.resolved
    anchor = _ANCHOR_AND_TAG.match(tree.text, node.start)
    assert anchor
    return Splice(anchor.end(), node.end, flow_yaml(value))


def fill_empty_value(tree: SyntaxTree, entry: YamlEntry, lines: Sequence[str]) -> Splice:
    """Return the text edit that gives a YAML key with no value a mapping, written as `lines`."""
    assert entry.key
    if entry.parent.is_flow:
        return _insertion(_after_colon(tree, entry), f" {{{', '.join(lines)}}}")
    line_break = tree.newline + " " * (entry.key.column + _indent_step(tree))
    return _insertion(_line_end(tree, entry.key.end), line_break + line_break.join(lines))


def remove_entry(tree: SyntaxTree, entry: YamlEntry, removed: Sequence[YamlEntry] = ()) -> Splice:
    """Return the splice that removes a mapping's key and value. A comment on their line stays.

    `removed` has all the entries that go in the same edit, so that no comma is left at the end.
    """
    text, start, end = tree.text, _start_of(entry), entry.value.end
    later = entry.parent.written[entry.parent.written.index(entry) + 1 :]
    is_in_removed_tail = bool(later) and all(other in removed for other in later)
    following = _COMMA_OR_SPACE_BEFORE_COMMENT.match(text, end)
    if following and not (is_in_removed_tail and text[:start].rstrip(" ").endswith(",")):
        return Splice(start, following.end(), "")
    before = text[:start].rstrip()
    if before.endswith("-"):
        # The mapping is a member of a list, so its next key moves up behind the dash.
        return Splice(start, len(text) - len(text[end:].lstrip()), "")
    if entry.parent.is_flow:
        before = before.removesuffix(",")
    return Splice(len(before), end, "")


def wrap_in_list(tree: SyntaxTree, entry: YamlEntry) -> list[Splice]:
    """Return the splices that make an entry's value the only member of a new list."""
    if entry.parent.is_flow:
        return [_insertion(entry.value.start, "["), _insertion(entry.value.end, "]")]
    return _nest_in_block(tree, entry, "- ")


def wrap_in_merge(tree: SyntaxTree, entry: YamlEntry) -> list[Splice]:
    """Return the splices that put an entry's value under a merge key: `*a` becomes `{<<: *a}`."""
    if entry.parent.is_flow:
        return [_insertion(entry.value.start, "{<<: "), _insertion(entry.value.end, "}")]
    return _nest_in_block(tree, entry, "<<: ")


def add_anchor(tree: SyntaxTree, entry: YamlEntry, name: str) -> Splice:
    """Return the splice that gives an entry's value the anchor `&name`."""
    node = entry.value
    if not isinstance(node, YamlCollection) or node.is_flow:
        return _insertion(node.start, f"&{name} ")
    if entry.key:
        return _insertion(_after_colon(tree, entry), f" &{name}")
    # On the same line as a block's first key, the anchor would belong to that key.
    return _insertion(node.start, f"&{name}{_line_break(tree, node)}")


def _nest_in_block(tree: SyntaxTree, entry: YamlEntry, marker: str) -> list[Splice]:
    """Return the splices that put `marker`, such as `- `, before a value, and indent the value."""
    key, node = entry.key, entry.value
    if key and key.line == node.line:
        shift = _indent_step(tree)
        new_line = tree.newline + " " * (key.column + shift)
        first = Splice(_after_colon(tree, entry), node.start, new_line + marker)
    else:
        shift = len("- ")
        first = _insertion(node.start, marker)
    later_lines = _START_OF_FILLED_LINE.finditer(tree.text, node.start + 1, node.end)
    return [first, *(_insertion(line.start(), " " * shift) for line in later_lines)]


def _separator(tree: SyntaxTree, collection: YamlCollection) -> str:
    """Return the text between two entries of a collection: a comma, or the start of a new line."""
    if collection.is_flow:
        return ", "
    line_break = _line_break(tree, collection)
    return line_break if isinstance(collection, YamlMapping) else f"{line_break}- "


def _line_break(tree: SyntaxTree, block: YamlCollection) -> str:
    """Return a line end, followed by the indentation of a block's entries."""
    line_start = tree.text.rfind("\n", 0, block.opening) + 1
    return tree.newline + " " * (block.opening - line_start)


def _indent_step(tree: SyntaxTree) -> int:
    """Return the number of spaces by which the text indents a level, judged by the first indent."""
    indentation = re.search(r"^ +(?=[^\s#-])", tree.text, re.M)
    return len(indentation[0]) if indentation else _DEFAULT_INDENT


def _start_of(entry: YamlEntry) -> int:
    return (entry.key or entry.value).start


def _after_colon(tree: SyntaxTree, entry: YamlEntry) -> int:
    assert entry.key
    return tree.text.find(":", entry.key.end) + 1


def _line_end(tree: SyntaxTree, offset: int) -> int:
    rest = _REST_OF_LINE.match(tree.text, offset)
    assert rest
    return rest.end()


def _insertion(offset: int, text: str) -> Splice:
    return Splice(offset, offset, text)
