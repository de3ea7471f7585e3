"""Open Graph's `meta` elements, as statements about the page."""

from html2rdf.embedded.scope import Writer
from html2rdf.terms import literal

_TYPES = "article book books business fb fitness game music payment place product profile"
NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in (*_TYPES.split(), "restaurant", "video", "website")
}
# The other values are addresses, dates, numbers and codes, which are in no language.
_PROSE = {"title", "description", "site_name", "alt", "section", "tag"}


def extract(writer: Writer) -> None:
    page = f"<{writer.scope.iri}>"
    for meta in writer.scope.document.select("meta[content]"):
        content = (meta.attr("content") or "").strip()
        for key in f"{meta.attr('property') or ''} {meta.attr('name') or ''}".split():
            prefix, _, name = key.lower().partition(":")
            if not (content and name and prefix in NAMESPACES):
                continue
            if predicate := writer.name(NAMESPACES[prefix] + name):
                is_prose = name.rpartition(":")[2] in _PROSE
                value = writer.text_in(meta, content) if is_prose else literal(content)
                writer.add(page, predicate, value)
