"""Turns an element into lines of plain text, for people to read."""

from copy import copy

from turbohtml import Element, Text

from html2rdf.dom.text import text_of

_ON_THEIR_OWN_LINES = (
    "address,article,aside,blockquote,br,caption,dd,details,div,dl,dt,fieldset,figcaption,figure,"
    "footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,p,pre,section,summary,table,title,tr,ul"
)
_PARAGRAPH_SEPARATOR = "\u2029"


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
