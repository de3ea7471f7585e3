"""Trees, selectors and text. The only importers of the parsers."""

from turbohtml import Document, Element, Node

__all__ = ["Document", "Element", "Node"]
