"""Open Graph's `meta` elements, as statements about the page."""

from html2rdf.dom.drawn import select_live
from html2rdf.embedded.harvest import Harvest
from html2rdf.terms import literal

_TYPES = "article book books business fb fitness game music payment place product profile"
NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in (*_TYPES.split(), "restaurant", "video", "website")
}
# The other values are addresses, dates, numbers and codes, which are in no language.
_PROSE = {"title", "description", "site_name", "alt", "section", "tag"}


def extract(harvest: Harvest) -> None:
    page = f"<{harvest.iri}>"
    for meta in select_live(harvest.document, "meta[content]"):
        content = (meta.attr("content") or "").strip()
        for key in f"{meta.attr('property') or ''} {meta.attr('name') or ''}".split():
            prefix, _, name = key.lower().partition(":")
            if not (content and name and prefix in NAMESPACES):
                continue
            if predicate := harvest.name(NAMESPACES[prefix] + name):
                is_prose = name.rpartition(":")[2] in _PROSE
                value = harvest.text_in(meta, content) if is_prose else literal(content)
                harvest.add(page, predicate, value)
