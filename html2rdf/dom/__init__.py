"""Parsed pages: their trees, selectors, XPath, styles, text and tables.

This is the only package that imports the HTML and XML parsers.
"""

from turbohtml import Document, Element, Node, Text

from html2rdf.dom.tree import GROUP, Tree, attribute_of, language_of, top_element

__all__ = [
    "GROUP",
    "Document",
    "Element",
    "Node",
    "Text",
    "Tree",
    "attribute_of",
    "language_of",
    "top_element",
]
