"""Finds the JSON-LD blocks of a page."""

from html2rdf.dom import Element, Node
from html2rdf.dom.visibility import select_live
from html2rdf.embedded import JSON_LD
from html2rdf.scripts import queued_scripts

_MEDIA_TYPE = "application/ld+json"
_CANDIDATES = f"{JSON_LD}, script:not([src], [type])"


def json_ld_blocks(top: Node) -> list[tuple[str, Element]]:
    """Return (text, script element) for each JSON-LD block within an element or document.

    Blocks that a Next.js script would add in the browser are included, with that script.
    """
    blocks, queued = [], []
    for script in select_live(top, _CANDIDATES):
        if (media_type := script.attr("type")) is None:
            scripts = queued_scripts(script.text)
            queued += [(text.strip(), script) for kind, text in scripts if _is_json_ld(kind)]
        elif _is_json_ld(media_type):
            blocks.append((script.text.strip(), script))
    if queued:
        # In a page that a browser has run, each queued block has become an element too.
        present = {text for text, _ in blocks}
        blocks += [(text, script) for text, script in queued if text not in present]
    return blocks


def _is_json_ld(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower() == _MEDIA_TYPE
