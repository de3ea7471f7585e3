"""Telling a link from the plain text that pages put where a link belongs."""

import re

_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S|\.{0,2}/|[#?]").match
_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|html?|php|pdf|mp[34])(?:[?#]|$)", re.I).search
_SLUG = re.compile(r"[a-z0-9_-]+").fullmatch
_RELATIVE = re.compile(r"[/?#]|\.[A-Za-z]").search
_NOT_ONE_LINK = re.compile(
    r"\shttps?://"  # several links
    r"|\{[\w?+]+\}"  # a URL template
    r"|^(?:www\.|[\w.-]+\.(?:com|org|net|edu|gov|io)(?:/|$)|(?:[\w-]+\.)+[a-z]{2,}/)"  # a bare host
    r"|^[\w.+-]+@[\w.-]+\.(?!png|jpe?g|webp|gif|svg)[a-z]+$"  # a mail address
    r"|^(?:n/a|none|null|undefined|unknown|false|true|-)$",
    re.I,
).search


def is_link(text: str) -> bool:
    """Whether resolving a trimmed text against the page gives the IRI that its author meant."""
    if _NOT_ONE_LINK(text):
        return False
    if " " in text:
        return text.startswith(("http://", "https://", "/")) or bool(_FILE(text))
    return bool(_ABSOLUTE(text) or _RELATIVE(text) or _SLUG(text))
