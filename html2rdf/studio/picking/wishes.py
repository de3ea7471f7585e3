"""What the name that a user types says about the value that they want."""

import re
from enum import Enum, auto

from html2rdf.authoring.learning.outline import to_words


class Wish(Enum):
    """A kind of value that a field's name asks for."""

    LINK = auto()
    DATE = auto()
    LIST = auto()
    TEXT = auto()


_LAST_WORDS = {
    Wish.LINK: re.compile(r"(?:url|uri|iri|href|link|website|homepage|pdf|download)s?"),
    Wish.DATE: re.compile("date"),
    Wish.LIST: re.compile(r"\w+[^isu]s"),
    Wish.TEXT: re.compile("name|title|text|label"),
}


def wish_of(name: str | None) -> Wish | None:
    """Return what a typed name asks for, by its last word: `authorLink` asks for a link."""
    last = to_words((name or "").rpartition(":")[2]).rpartition(" ")[2]
    return next((wish for wish, words in _LAST_WORDS.items() if words.fullmatch(last)), None)
