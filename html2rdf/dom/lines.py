"""Splits an element into its lines of text, as `br` elements and blocks divide them."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from turbohtml import Element, Node, Text

from html2rdf.dom.text import BLOCKS, is_data, text_of
from html2rdf.dom.tree import GROUP, Tree, share_memory_with

# The tags that are taken out separate words, but a browser starts no new line for them.
_ENDS_A_LINE = BLOCKS - {"button", "del", "ins", "link", "math", "meta", "script", "style", "svg"}
_ENDS_A_LINE_SELECTOR = ",".join(sorted(_ENDS_A_LINE))
_ON_THEIR_OWN_LINES = (
    "address,article,aside,blockquote,br,caption,dd,details,div,dl,dt,fieldset,figcaption,figure,"
    "footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,p,pre,section,summary,table,title,tr,ul"
)
_PARAGRAPH_SEPARATOR = "\u2029"


def lines_of(element: Node, tree: Tree) -> list[Element]:
    """Return one element for each line of text in an element. Each `br` or block ends a line.

    `<p>a<br>b</p>` returns two new wrapper elements, which hold `a` and `b`.
    """
    lines = []
    for members in nodes_by_line(element):
        if any(map(has_text, members)):
            lines.append(line_of(members, {}, tree))
    return lines


def nodes_by_line(element: Node) -> Iterator[list[Node]]:
    """Yield a list of sibling nodes for each line in an element. A list may be empty."""
    pending, line = [element], list[Node]()
    while pending:
        node = pending.pop()
        has_lines = node.select_one(_ENDS_A_LINE_SELECTOR) is not None
        if not has_lines and not ends_a_line(node):
            line.append(node)
            continue
        yield line
        line = []
        if has_lines:
            # The extra `br` ends the last line of the node's children.
            pending += [Element("br"), *reversed(node.children)]
        else:
            yield [node]
    yield line


def paragraphs_of(element: Node, tree: Tree) -> list[Element]:
    """Return one element for each group of lines in an element. An empty line or `hr` ends one."""
    return [line_of(members, {}, tree) for members in nodes_by_paragraph(element)]


def nodes_by_paragraph(element: Node) -> Iterator[list[Node]]:
    """Yield the runs of an element's children that have text, between empty lines and `hr`."""
    paragraph: list[Node] = []
    line_has_text = False
    for node in element.children:
        tag = node.tag if type(node) is Element else ""
        is_block = ends_a_line(node)
        if tag == "hr" or (is_block and not has_text(node) and not (tag == "br" and line_has_text)):
            if any(map(has_text, paragraph)):
                yield paragraph
            paragraph = []
        else:
            paragraph.append(node)
        line_has_text = not is_block and (line_has_text or has_text(node))
    if any(map(has_text, paragraph)):
        yield paragraph


def line_of(members: Sequence[Node], shortened: Mapping[Node, str], tree: Tree) -> Element:
    """Return one element that holds a line of sibling nodes.

    If all the text is in one element, that element is returned. Otherwise the nodes are copied into
    a new wrapper. `shortened` maps a text node to the part of its text that belongs to the line.
    """
    with_text = [node for node in members if shortened.get(node) != "" and has_text(node)]
    if len(with_text) == 1 and type(only := with_text[0]) is Element:
        return only
    line = Element(GROUP, {"lang": tree.language_of(members[0].parent or tree.root) or ""})
    share_memory_with(members[0], line)
    line.extend([Text(shortened[node]) if node in shortened else copy(node) for node in members])
    tree.sections[line] = list(members)
    return line


def ends_a_line(node: Node) -> bool:
    """Return whether a node is a `br` or a block element, which end a line in a browser."""
    return type(node) is Element and node.tag in _ENDS_A_LINE


def has_text(node: Node) -> bool:
    """Return whether a node holds more than white space, and is no script, style or comment."""
    return type(node) in (Text, Element) and not is_data(node) and bool(node.text.strip())


def text_lines(element: Element) -> list[str]:
    """Return the text of an element as a list of lines, none of them empty.

    A line ends at each paragraph, heading, list item, table row and `br`.
    """
    if element.select_one(_ON_THEIR_OWN_LINES):
        element = copy(element)
        for block in element.select(_ON_THEIR_OWN_LINES):
            block.insert_before(Text(_PARAGRAPH_SEPARATOR))
            block.insert_after(Text(_PARAGRAPH_SEPARATOR))
    pieces = text_of(element).split(_PARAGRAPH_SEPARATOR)
    return [line for piece in pieces if (line := piece.strip())]
