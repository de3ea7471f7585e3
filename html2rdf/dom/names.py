"""How a tree spells the name of an element or an attribute."""

import re
from functools import lru_cache

import turbohtml


def lower_name(name: str) -> str:
    """The parsers lower only ASCII letters."""
    return re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), name)


@lru_cache(maxsize=1024)
def spellings(name: str) -> tuple[str, ...]:
    """A name in lower case, and with the capitals that it has in SVG or MathML, as `viewBox`."""
    name = lower_name(name)
    if not (name.isascii() and name.isalpha()):
        return (name,)
    markup = turbohtml.parse(f"<math {name}></math><svg><{name} {name}>").html
    return tuple(dict.fromkeys([name, *re.findall(name, markup, re.I)]))
