"""How the names of elements and attributes are spelled in a parsed tree and in CSS."""

import re
from functools import lru_cache

import turbohtml

CSS_ESCAPE = r"\\(?:[0-9A-Fa-f]{1,6}\s?|.)"
"""A pattern for an escaped character in CSS: a backslash, then the character or its number."""


def lower_name(name: str) -> str:
    """Return a tag or attribute name with its ASCII letters in lower case.

    Other letters keep their case, because the parsers do not change them either.
    """
    return re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), name)


@lru_cache(maxsize=1024)
def name_spellings(name: str) -> tuple[str, ...]:
    """Return every spelling that a tag or attribute name can have in a parsed tree.

    Most names are only in lower case, but some have capitals in SVG or MathML:
    `viewbox` returns `("viewbox", "viewBox")`.
    """
    name = lower_name(name)
    if not (name.isascii() and name.isalpha()):
        return (name,)
    # The parser knows which names have capitals, so it is asked with a tiny page.
    markup = turbohtml.parse(f"<math {name}></math><svg><{name} {name}>").html
    return tuple(dict.fromkeys([name, *re.findall(name, markup, re.I)]))


def unescape_css(text: str) -> str:
    r"""Replace the CSS escapes in a text with their characters: `a\:b` becomes `a:b`."""
    return re.sub(CSS_ESCAPE, _escaped_character, text, flags=re.S)


def _escaped_character(escape: re.Match[str]) -> str:
    body = escape[0][1:]
    if body[0] not in "0123456789abcdefABCDEF":
        return body
    code = int(body, 16)
    return chr(code) if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"
