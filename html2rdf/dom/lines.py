"""Lines of text that have no element of their own, such as the one between two `br`."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from turbohtml import Element, Node, Text

from html2rdf.dom.text import BLOCKS, is_data
from html2rdf.dom.tree import GROUP, Tree, in_memory_of

# These part words, but a browser draws them within a line.
_ENDS_A_LINE = BLOCKS - {"button", "del", "ins", "link", "math", "meta", "script", "style", "svg"}
_HOLDS_LINES = ",".join(sorted(_ENDS_A_LINE))


def lines_of(element: Node, tree: Tree) -> list[Element]:
    """An element for each line that has text. Every `br` and every block ends a line."""
    lines = []
    for members in _runs(element):
        if any(map(has_text, members)):
            lines.append(line_of(members, {}, tree))
    return lines


def _runs(element: Node) -> Iterator[list[Node]]:
    pending, run = [element], list[Node]()
    while pending:
        node = pending.pop()
        has_lines = node.select_one(_HOLDS_LINES) is not None
        if not has_lines and not ends_a_line(node):
            run.append(node)
            continue
        yield run
        run = []
        if has_lines:
            pending += [Element("br"), *reversed(node.children)]
        else:
            yield [node]
    yield run


def line_of(members: Sequence[Node], cut: Mapping[Node, str], tree: Tree) -> Element:
    """One element for some siblings, as for a section. `cut` has what is left of some texts."""
    shown = [node for node in members if cut.get(node, "x") and has_text(node)]
    if len(shown) == 1 and type(only := shown[0]) is Element:
        return only
    line = Element(GROUP, {"lang": tree.language_of(members[0].parent or tree.root) or ""})
    in_memory_of(members[0], line)
    line.extend([Text(cut[node]) if node in cut else copy(node) for node in members])
    tree.sections[line] = list(members)
    return line


def ends_a_line(node: Node) -> bool:
    return type(node) is Element and node.tag in _ENDS_A_LINE


def has_text(node: Node) -> bool:
    return type(node) in (Text, Element) and not is_data(node) and bool(node.text.strip())
