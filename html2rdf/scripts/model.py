"""The types for JSON values whose numbers keep their digits, and their conversion to text."""

import re
from json.encoder import encode_basestring
from typing import NamedTuple, NoReturn, TypeAlias

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.linked import LinkedObject, SharedArray, SharedObject

MAX_DEPTH = 512
"""The deepest nesting of objects and arrays that is accepted in JSON or a JavaScript literal."""
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"
"""The error message for a value that is nested deeper than `MAX_DEPTH`."""

_SURROGATE = re.compile("[\ud800-\udfff]")


class Number(float):
    """A float that remembers how it was written: `Number("2.50").text` is `"2.50"`.

    It is used for JSON numbers with a fraction or an exponent. Integers are plain `int` values.
    """

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


# JMESPath recognises a number by the name of its class.
Number.__name__ = "float"


class Code:
    """A placeholder for an expression inside a JavaScript literal, such as `f()` in `{a: f()}`.

    The members beside it can be read. Reading, testing or comparing it raises `InvalidValue`.
    It also stands for a framework's value that JSON cannot hold, which `kind` then describes.
    """

    def __init__(self, source: str, kind: str = "the code") -> None:
        self.source, self.kind = source, kind

    def refuse(self, *_: object) -> NoReturn:
        """Raise `InvalidValue`, saying that this JavaScript code stands where a value is needed."""
        raise InvalidValue(f"holds {self.kind} {quoted(self.source, 40)} where a value is needed")

    get = values = __bool__ = __eq__ = refuse


Json: TypeAlias = "dict[str, Json] | list[Json] | str | int | float | bool | Code | None"
"""Any value that is parsed from JSON or from a JavaScript literal."""


class VariableChange(NamedTuple):
    """A JavaScript statement that modifies a variable, such as `state.cart.total = 5`."""

    keys: tuple[str, ...]
    """The property names that lead to the changed part of a variable, such as `("cart", "total")`.

    They end before the first name that is computed, such as the `i` of `items[i]`.
    """
    literals_before: int
    """The number of literals that the script assigned to the variable before this change."""


class Variable(NamedTuple):
    """The literals that one script assigns to a JavaScript variable, and its other changes."""

    literals: list[Json]
    changes: list[VariableChange]
    failure: InvalidValue | None = None
    """The error from the first assignment whose value is not a literal, if there is one."""


def json_text(value: Json, *, sort_keys: bool = False) -> str:
    """Return a JSON value as compact JSON text, in which numbers keep their written digits.

    A value that is itself a string is returned as it is, without quotes. A `LinkedObject` is
    written in full only once.
    """
    if isinstance(value, str):
        return value
    if isinstance(value, (SharedObject, SharedArray)) and value.has_cycle:
        raise InvalidValue("contains itself, so it has no JSON text; read a part of it with `json`")
    pieces: list[str] = []
    written: set[int] = set()
    # Values still to write, last first. Punctuation is wrapped in a tuple.
    pending: list[Json | tuple[str]] = [value]
    while pending:
        item = pending.pop()
        if type(item) is LinkedObject:
            if id(item) in written:
                item = item.reference()
            else:
                written.add(id(item))
        if isinstance(item, tuple):
            pieces.append(item[0])
        elif isinstance(item, dict):
            pieces.append("{")
            pending.append(("}",))
            entries = list(item.items())
            if sort_keys:  # By UTF-16 code units, as RFC 8785 does.
                entries.sort(key=lambda entry: entry[0].encode("utf-16-be", "surrogatepass"))
            for index, (key, member) in reversed(list(enumerate(entries))):
                pending += member, (f"{',' if index else ''}{encode_basestring(key)}:",)
        elif isinstance(item, list):
            pieces.append("[")
            pending.append(("]",))
            for index, member in reversed(list(enumerate(item))):
                pending += member, ("," if index else "",)
        else:
            pieces.append(_scalar_json(item))
    return "".join(pieces)


def without_surrogates(text: str) -> str:
    """Replace each UTF-16 surrogate pair in a text with the character that it encodes.

    JSON escapes can produce surrogates. One without its partner becomes U+FFFD.
    """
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
