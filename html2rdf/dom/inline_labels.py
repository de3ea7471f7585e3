"""The text after a label, where no table or list pairs them: `<b>Director:</b> Ann Lee<br>`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node, Text

from html2rdf.dom.lines import ends_a_line, has_text, line_of
from html2rdf.dom.tables.header_names import header_key
from html2rdf.dom.tree import Tree

LONGEST_LABEL = 60

_COLONS = (":", "：")
_COLON = re.compile("[:：](?!//)")
_STARTS_WITH_LABEL = re.compile(r"\s*[^\W\d][^:：]{0,30}[:：]\s").match
_NOT_SHOWN = "script,style,title,select,textarea,template,noscript"
_BETWEEN_PAIRS = " \t\n\r\xa0|·•,;"


class Label(NamedTuple):
    node: Text
    rest: str
    """What follows the label in the same text."""
    has_colon: bool


def labels_in(element: Node) -> dict[str, list[Label]]:
    """Every short text, and every text's start up to a colon, by its `label_key`."""
    labels: dict[str, list[Label]] = {}
    for node in element.descendants:
        if type(node) is Text and (text := node.data.strip()):
            colon = _COLON.search(text, 0, LONGEST_LABEL)
            if colon or len(text) <= LONGEST_LABEL:
                name, rest = (
                    (text[: colon.start()], node.data.lstrip()[colon.end() :])
                    if colon
                    else (text, "")
                )
                labels.setdefault(label_key(name), []).append(Label(node, rest, bool(colon)))
    return labels


def label_key(text: str) -> str:
    """`Director`, `Directors` and `Director(s)` are one label."""
    key = header_key(text).removesuffix("(s)")
    return re.sub("(?<=..)(?:ies|y|e?s|e)$", "", key)


def values_after(label: str, element: Node, tree: Tree) -> list[Element]:
    """An element for what follows each such label. Those with a colon outrank the others."""
    key = label_key(label)
    if (values_after, element, key) not in tree.memo:
        if (labels_in, element) not in tree.memo:
            tree.memo[labels_in, element] = labels_in(element)
        labels = tree.memo[labels_in, element].get(key, ())
        labels = [each for each in labels if not each.node.closest(_NOT_SHOWN)]
        # A link with the label's words is more often a menu's.
        labels = [each for each in labels if each.has_colon or _colon_follows(each.node)] or [
            each for each in labels if not each.node.closest("a[href],button")
        ]
        values = (_value_after(each, element, tree) for each in labels)
        tree.memo[values_after, element, key] = [value for value in values if value is not None]
    return list(tree.memo[values_after, element, key])


def _colon_follows(label: Node) -> bool:
    after = next(filter(has_text, _wrapper_of(label, None).next_siblings), None)
    return after is not None and after.text.lstrip().startswith(_COLONS)


def _wrapper_of(label: Node, limit: Node | None) -> Node:
    """The outermost node that ends with the label. It is the label's text if more follows."""
    while (
        (parent := label.parent) is not None
        and parent is not limit
        and not any(map(has_text, label.next_siblings))
        and getattr(parent, "tag", "") not in ("tr", "body")
    ):
        label = parent
    return label


def _value_after(label: Label, limit: Node, tree: Tree) -> Element | None:
    members: list[Node] = []
    cut: dict[Node, str] = {}
    if label.rest.strip():
        start: Node = label.node
        members, cut = [start], {start: label.rest}
    else:
        start = _wrapper_of(label.node, limit)
    is_below = ends_a_line(start)
    for node in start.next_siblings:
        if not members and node.text.lstrip().startswith(_COLONS):
            if type(node) is Text and (rest := node.data.lstrip()[1:]).strip():
                members, cut = [node], {node: rest}
            if type(node) is Text or node.text.strip() in _COLONS:
                continue
        if ends_a_line(node):
            if members:
                break
            if has_text(node) and type(node) is Element:
                return None if _starts_next_pair(node, start, label) else node
            # An empty cell is the value, unless it is only a gap before the last one.
            is_cell = getattr(node, "tag", "") in ("td", "dd")
            if is_cell and sum(map(has_text, node.next_siblings)) != 1:
                return None
            is_below = True
        elif has_text(node):
            is_on_next_line = is_below and not members
            if _starts_next_pair(node, start, label) or (
                is_on_next_line and _STARTS_WITH_LABEL(node.text)
            ):
                break
            members.append(node)
        elif members:
            members.append(node)
    while members and not cut.get(members[-1], members[-1].text).strip(_BETWEEN_PAIRS):
        members.pop()
    if members and type(last := members[-1]) is Text:
        cut[last] = cut.get(last, last.data).rstrip(_BETWEEN_PAIRS)
    return line_of(members, cut, tree) if members else None


def _starts_next_pair(node: Node, start: Node, label: Label) -> bool:
    first = next(_texts_in(node), node)
    if first.text.rstrip().endswith(_COLONS) or (first is not node and _colon_follows(first)):
        return True
    own, other = label.node.parent, first.parent
    if not isinstance(own, Element) or not isinstance(other, Element):
        return False
    if own.tag == other.tag and own.attr("class") == other.attr("class"):
        # Plain markup, as two `td` or `span`, says nothing about which of them is the label.
        is_marked = own.tag not in ("td", "span", "div", "p", "li") or bool(own.attr("class"))
        if is_marked and start is not label.node and own.tag != "td":
            return True
        return ends_a_line(node) and label.has_colon and _STARTS_WITH_LABEL(first.text) is not None
    return False


def _texts_in(node: Node) -> Iterator[Node]:
    return (inner for inner in node.descendants if type(inner) is Text and has_text(inner))
