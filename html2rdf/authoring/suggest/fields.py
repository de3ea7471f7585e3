"""The value rules for some records, or for a page."""

from html2rdf.authoring.suggest.trial import Keys
from html2rdf.dom import Element
from html2rdf.dom.text import text_of


def reading_of(element: Element) -> Keys:
    """The read keys for an element's value: none if that is its text."""
    if element.tag == "img":
        # A page that loads its pictures late keeps a placeholder in `src`.
        lazy = [name for name in ("data-src", "data-lazy-src") if element.attr(name)]
        return {"attribute": lazy[0] if lazy else "src"}
    for name in ("datetime", "content"):
        if element.attr(name):
            return {"attribute": name}
    if not text_of(element):
        names = [n for n in ("href", "src", "value", "title", "aria-label") if element.attr(n)]
        return {"attribute": names[0]} if names else {}
    return {}
