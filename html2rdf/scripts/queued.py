"""Finds the scripts that a Next.js page queues in `self.__next_s`, to be added in the browser."""

import re
from contextlib import suppress

from html2rdf.errors import InvalidValue

_PUSH = re.compile(r"[\s;]*+\(self\.__next_s\s*=\s*self\.__next_s\s*\|\|\s*\[\]\)\s*\.push\(\s*")


def queued_scripts(script: str) -> list[tuple[str, str]]:
    """Return (media type, text) for each inline script that a Next.js script adds to its queue."""
    found, position = [], 0
    while push := _PUSH.match(script, position):
        from html2rdf.scripts.literals import read_literal

        entry, position = None, push.end()
        with suppress(InvalidValue):
            entry, end = read_literal(script, position)
            position = script.find(")", end) + 1 or end
        match entry:
            case [_, dict({"type": str(media_type), "children": str(text)})]:
                found.append((media_type, text))
    return found
