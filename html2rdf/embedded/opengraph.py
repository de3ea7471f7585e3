"""Converts Open Graph `meta` elements to triples about the page."""

from html2rdf.dom.visibility import select_live
from html2rdf.embedded.harvest import Harvest
from html2rdf.terms import literal

_TYPES = "article book books business fb fitness game music payment place product profile"
OPEN_GRAPH_NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in (*_TYPES.split(), "restaurant", "video", "website")
}
"""The namespace IRI for each Open Graph prefix, such as `og` and `article`."""
# Only these properties get a language tag. The others hold addresses, dates, numbers and codes.
_PROSE = {"title", "description", "site_name", "alt", "section", "tag"}


def extract(harvest: Harvest) -> None:
    """Add the triples of a page's Open Graph `meta` elements to its graph."""
    page = f"<{harvest.iri}>"
    for meta in select_live(harvest.document, "meta[content]"):
        content = (meta.attr("content") or "").strip()
        for key in f"{meta.attr('property') or ''} {meta.attr('name') or ''}".split():
            prefix, _, name = key.lower().partition(":")
            if not (content and name and prefix in OPEN_GRAPH_NAMESPACES):
                continue
            if predicate := harvest.vocabulary_term(OPEN_GRAPH_NAMESPACES[prefix] + name):
                is_prose = name.rpartition(":")[2] in _PROSE
                value = harvest.text_literal_in(meta, content) if is_prose else literal(content)
                harvest.add(page, predicate, value)
