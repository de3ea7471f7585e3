"""Writes a parsed element as HTML again."""

from collections.abc import Set
from copy import copy

from turbohtml import Element, Html, Node

from html2rdf.dom.tree import GROUP

# These elements can have content only in XML, as `link` does in RSS. HTML syntax would drop it.
_FILLED_VOID = (
    ":is(area,base,basefont,bgsound,br,col,embed,frame,hr,img,input,keygen,link,meta,param,source,"
    "track,wbr):not(:empty)"
)


def markup_of(node: Node, *, outer: bool, skip: Set[Node] = frozenset()) -> str:
    """Return the inner or the outer HTML of a node, without the descendants in `skip`.

    The wrapper element that we add around a section or a fragment is never written.
    """
    if skip:
        original, node = node, copy(node)
        pairs = zip(original.iter_elements(), node.iter_elements(), strict=True)
        for unwanted in [copied for element, copied in pairs if element in skip]:
            unwanted.extract()
    inner = not outer or (type(node) is Element and node.tag == GROUP)
    if node.matches(_FILLED_VOID) or node.select_one(_FILLED_VOID):
        return node.serialize(Html(xml=True), inner=inner)
    return node.inner_html if inner else node.html
