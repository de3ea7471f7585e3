"""Finds the value after a label in running text, as in `<b>Director:</b> Ann Lee<br>`.

Labels in tables and in description lists are handled by `tables/labels.py`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.lines import ends_a_line, has_text, line_of
from html2rdf.dom.tables.header_names import header_key
from html2rdf.dom.tree import Tree

_MAX_LABEL_LENGTH = 60

_COLONS = (":", "：")
_COLON = re.compile("[:：](?!//)")
_STARTS_WITH_LABEL = re.compile(r"\s*[^\W\d][^:：]{0,30}[:：]\s").match
_NOT_SHOWN = "script,style,title,select,textarea,template,noscript"
_PAIR_SEPARATORS = " \t\n\r\xa0|·•,;"


class _Label(NamedTuple):
    """A text node that may be a label, or that begins with a label and a colon."""

    node: Text
    rest: str
    """The text after the label's colon in the same node: ` Ann Lee` in `Director: Ann Lee`."""
    has_colon: bool


def _labels_in(element: Node) -> dict[str, list[_Label]]:
    """Return all possible labels in an element, grouped by their `label_key`.

    A possible label is the start of a text up to a colon, or a whole text that is short.
    """
    labels: dict[str, list[_Label]] = {}
    for node in element.descendants:
        if type(node) is Text and (text := node.data.strip()):
            if colon := _COLON.search(text, 0, _MAX_LABEL_LENGTH):
                name, rest = text[: colon.start()], node.data.lstrip()[colon.end() :]
            elif len(text) <= _MAX_LABEL_LENGTH:
                name, rest = text, ""
            else:
                continue
            labels.setdefault(label_key(name), []).append(_Label(node, rest, bool(colon)))
    return labels


def label_key(text: str) -> str:
    """Return the form in which labels are compared, which ignores case and English plurals.

    `Director`, `directors:` and `Director(s)` all have the same key.
    """
    key = header_key(text).removesuffix("(s)")
    return re.sub("(?<=..)(?:ies|y|e?s|e)$", "", key)


def values_after(label: str, element: Node, tree: Tree) -> list[Element]:
    """Find each occurrence of a label in an element, and return an element for the value after it.

    If the label occurs with a colon, its occurrences without a colon are ignored.
    """
    key = label_key(label)
    if (values_after, element, key) not in tree.memo:
        if (_labels_in, element) not in tree.memo:
            tree.memo[_labels_in, element] = _labels_in(element)
        labels = _likeliest_labels(tree.memo[_labels_in, element].get(key, []))
        values = (_value_after(found, element, tree) for found in labels)
        tree.memo[values_after, element, key] = [value for value in values if value is not None]
    return list(tree.memo[values_after, element, key])


def _likeliest_labels(labels: list[_Label]) -> list[_Label]:
    shown = [label for label in labels if not label.node.closest(_NOT_SHOWN)]
    if with_colon := [label for label in shown if label.has_colon or _colon_follows(label.node)]:
        return with_colon
    # A link with the label's words is more often an entry of a menu.
    return [label for label in shown if not label.node.closest("a[href],button")]


def _colon_follows(label: Node) -> bool:
    """Return whether the text after a label starts with a colon, as in `<b>Director</b>: Ann`."""
    after = next(filter(has_text, _wrapper_of(label, None).next_siblings), None)
    return after is not None and after.text.lstrip().startswith(_COLONS)


def _wrapper_of(label: Node, limit: Node | None) -> Node:
    """Return the outermost element below `limit` whose text ends with the text node `label`.

    If more text follows the label in its own parent, return the text node itself.
    """
    while (
        (parent := label.parent) is not None
        and parent is not limit
        and not any(map(has_text, label.next_siblings))
        and getattr(parent, "tag", "") not in ("tr", "body")
    ):
        label = parent
    return label


def _value_after(label: _Label, limit: Node, tree: Tree) -> Element | None:
    """Return an element for the value that follows one label inside `limit`, or None.

    The value is the rest of the line, up to the next label. If the rest of the line is empty, the
    value is the next line or block.
    """
    members: list[Node] = []
    shortened: dict[Node, str] = {}
    if label.rest.strip():
        start: Node = label.node
        members, shortened = [start], {start: label.rest}
    else:
        start = _wrapper_of(label.node, limit)
    is_below_label = ends_a_line(start)
    for node in start.next_siblings:
        if not members and node.text.lstrip().startswith(_COLONS):
            # The label's colon is outside the label's element, and is no part of the value.
            if type(node) is Text and (rest := node.data.lstrip()[1:]).strip():
                members, shortened = [node], {node: rest}
            if type(node) is Text or node.text.strip() in _COLONS:
                continue
        if ends_a_line(node):
            if members:
                break
            if has_text(node) and type(node) is Element:
                return None if _starts_next_pair(node, start, label) else node
            if _is_blank_value(node):
                return None
            is_below_label = True
        elif has_text(node):
            is_on_next_line = is_below_label and not members
            if _starts_next_pair(node, start, label) or (
                is_on_next_line and _STARTS_WITH_LABEL(node.text)
            ):
                break
            members.append(node)
        elif members:
            members.append(node)
    return _trimmed_line(members, shortened, tree)


def _is_blank_value(empty: Node) -> bool:
    """Return whether an empty node after a label is a `td` or `dd` that means "no value".

    If exactly one later sibling has text, the empty cell is only a spacer before that value.
    """
    is_cell = getattr(empty, "tag", "") in ("td", "dd")
    return is_cell and sum(map(has_text, empty.next_siblings)) != 1


def _trimmed_line(members: list[Node], shortened: dict[Node, str], tree: Tree) -> Element | None:
    """Return one element for the nodes of a value, without a trailing separator such as `|`.

    Return None if no text is left.
    """
    while members and not shortened.get(members[-1], members[-1].text).strip(_PAIR_SEPARATORS):
        members.pop()
    if members and type(last := members[-1]) is Text:
        shortened[last] = shortened.get(last, last.data).rstrip(_PAIR_SEPARATORS)
    return line_of(members, shortened, tree) if members else None


def _starts_next_pair(node: Node, start: Node, label: _Label) -> bool:
    """Return whether the node after a label is another label, and so is not the first one's value.

    The node is a label if its first text ends with a colon, or has the same distinctive tag and
    class as `label`. `start` is the outermost node of `label`.
    """
    first = next(_texts_in(node), node)
    if first.text.rstrip().endswith(_COLONS) or (first is not node and _colon_follows(first)):
        return True
    own, other = label.node.parent, first.parent
    if not isinstance(own, Element) or not isinstance(other, Element):
        return False
    if own.tag == other.tag and own.attr("class") == other.attr("class"):
        # Plain markup, such as two `td` or two `span`, does not say which of them is a label.
        is_distinctive = own.tag not in ("td", "span", "div", "p", "li") or bool(own.attr("class"))
        if is_distinctive and start is not label.node and own.tag != "td":
            return True
        return ends_a_line(node) and label.has_colon and _STARTS_WITH_LABEL(first.text) is not None
    return False


def _texts_in(node: Node) -> Iterator[Node]:
    return (inner for inner in node.descendants if type(inner) is Text and has_text(inner))
