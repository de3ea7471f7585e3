"""JSON values whose numbers keep their digits, and their text."""

import re
from json.encoder import encode_basestring
from typing import NamedTuple, NoReturn, TypeAlias

from html2rdf.errors import InvalidValue, quoted

MAX_DEPTH = 512
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"

_SURROGATE = re.compile("[\ud800-\udfff]")


class Number(float):
    """A number with a fraction or an exponent, and its `text` as written."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


# JMESPath tells a number by the name of its class.
Number.__name__ = "float"


class Code:
    """A member of a JavaScript literal that only running it would give a value.

    The members beside it can be read. Reading, testing or comparing this one raises `InvalidValue`.
    """

    def __init__(self, source: str) -> None:
        self.source = source

    def refuse(self, *_: object) -> NoReturn:
        raise InvalidValue(f"holds the code {quoted(self.source, 40)} where a value is needed")

    get = values = __bool__ = __eq__ = refuse


Json: TypeAlias = "dict[str, Json] | list[Json] | str | int | float | bool | Code | None"


class Change(NamedTuple):
    """Code that changes a variable, such as `state.cart.total = 5`."""

    keys: tuple[str, ...]
    """The way to the part that changes, as far as it is spelt out."""
    literals_before: int


class Variable(NamedTuple):
    """What one script does to a variable."""

    literals: list[Json]
    changes: list[Change]
    failure: InvalidValue | None = None
    """Why the first assignment that is not a literal could not be read."""


def json_text(value: Json, *, sort_keys: bool = False) -> str:
    """Give a scalar's machine text, or the compact JSON of an object or array."""
    if isinstance(value, str):
        return value
    pieces: list[str] = []
    # Values still to write, last first. Punctuation is wrapped in a tuple.
    pending: list[Json | tuple[str]] = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            pieces.append(item[0])
        elif isinstance(item, dict):
            pieces.append("{")
            pending.append(("}",))
            entries = list(item.items())
            if sort_keys:  # By UTF-16 code units, as RFC 8785 does.
                entries.sort(key=lambda entry: entry[0].encode("utf-16-be", "surrogatepass"))
            for place, (key, member) in reversed(list(enumerate(entries))):
                pending += member, (f"{',' if place else ''}{encode_basestring(key)}:",)
        elif isinstance(item, list):
            pieces.append("[")
            pending.append(("]",))
            for place, member in reversed(list(enumerate(item))):
                pending += member, ("," if place else "",)
        else:
            pieces.append(_scalar_json(item))
    return "".join(pieces)


def without_surrogates(text: str) -> str:
    """Join the UTF-16 pairs that escapes spell. Half a pair is no character: it gives U+FFFD."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _scalar_json(value: str | float | Code | None) -> str:
    if isinstance(value, Number):
        return value.text
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Code):
        value.refuse()
    return "null" if value is None else repr(value)
