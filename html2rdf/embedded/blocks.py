"""Finds the JSON-LD blocks of a page, and the scripts in which Next.js keeps its data."""

from html2rdf.dom import Element, Node
from html2rdf.dom.visibility import select_live
from html2rdf.embedded import JSON_LD
from html2rdf.errors import InvalidValue
from html2rdf.scripts import json_text, read_json_ld
from html2rdf.scripts.nextjs import PUSH_STARTS, added_scripts

_MEDIA_TYPE = "application/ld+json"
_CANDIDATES = f"{JSON_LD}, script:not([src], [type])"


def json_ld_blocks(top: Node) -> list[tuple[str, Element]]:
    """Return (text, script element) for each JSON-LD block within an element or document.

    Blocks that Next.js would add in the browser are included, with the first of its scripts.
    """
    blocks, pushing = [], []
    for script in select_live(top, _CANDIDATES):
        if (media_type := script.attr("type")) is None:
            if (text := script.text.lstrip()).startswith(PUSH_STARTS):
                pushing.append((text, script))
        elif _is_json_ld(media_type):
            blocks.append((script.text.strip(), script))
    for source, script in _joined(pushing):
        added = [
            text.strip() for kind, text in added_scripts(source, "ld+json") if _is_json_ld(kind)
        ]
        blocks += [(text, script) for text in _new_blocks(added, {text for text, _ in blocks})]
    return blocks


def flight_script(top: Node) -> list[tuple[str, Element]]:
    """Return the text of all scripts that push Next.js flight data, and the first of them.

    The list is empty if there is no such script. A row of the data may span several scripts.
    """
    scripts = ((script.text.lstrip(), script) for script in select_live(top, "script"))
    return _joined([(text, script) for text, script in scripts if text.startswith(PUSH_STARTS)])


def _joined(scripts: list[tuple[str, Element]]) -> list[tuple[str, Element]]:
    if not scripts:
        return []
    return [("\n".join(text for text, _ in scripts), scripts[0][1])]


def _new_blocks(added: list[str], present: set[str]) -> list[str]:
    """Return the added blocks that the server or a browser has not made into elements already."""
    added = [text for text in added if text not in present]
    if not added:
        return []
    known = set(map(_content_of, present))
    return [
        text for content, text in {_content_of(t): t for t in added}.items() if content not in known
    ]


def _content_of(block: str) -> str:
    """Return a text that is the same for two blocks that differ only in spaces and escapes."""
    try:
        return json_text(read_json_ld(block))
    except InvalidValue:
        return block


def _is_json_ld(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower() == _MEDIA_TYPE
