"""The scripts that Next.js queues, for its loader to add to the page."""

import re
from contextlib import suppress

from html2rdf.errors import InvalidValue

_PUSH = re.compile(r"[\s;]*+\(self\.__next_s\s*=\s*self\.__next_s\s*\|\|\s*\[\]\)\s*\.push\(\s*")


def queued_scripts(script: str) -> list[tuple[str, str]]:
    """Give the `type` and the text of each inline script that this one queues."""
    found, place = [], 0
    while push := _PUSH.match(script, place):
        from html2rdf.scripts.literals import read_literal

        entry, place = None, push.end()
        with suppress(InvalidValue):
            entry, end = read_literal(script, place)
            place = script.find(")", end) + 1 or end
        match entry:
            case [_, dict({"type": str(media_type), "children": str(text)})]:
                found.append((media_type, text))
    return found
