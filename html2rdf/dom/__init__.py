"""Trees, selectors and text. The only importers of the parsers."""

from turbohtml import Document, Element, Node

from html2rdf.dom.tree import GROUP, Tree, attribute_of, language_of, top_element

__all__ = [
    "GROUP",
    "Document",
    "Element",
    "Node",
    "Tree",
    "attribute_of",
    "language_of",
    "top_element",
]
