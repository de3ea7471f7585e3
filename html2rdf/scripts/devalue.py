"""Decodes the JSON that the library devalue writes for Nuxt and SvelteKit.

The JSON is a table of values, of which the first is the whole. Within an object or array, each
number is a position in the table. An array that starts with a text is a value of that type.
"""

from contextlib import suppress
from typing import Any

from html2rdf.errors import InvalidValue
from html2rdf.scripts.blocks import read_json
from html2rdf.scripts.model import Code, Json
from html2rdf.scripts.references import bounded, map_as_object, unpack

_UNDEFINED, _HOLE, _SPARSE_ARRAY = -1, -2, -7
_CONSTANTS: dict[int, Json] = {
    _UNDEFINED: None,
    _HOLE: None,
    -3: Code("NaN"),
    -4: Code("Infinity"),
    -5: Code("-Infinity"),
    -6: 0,
}
# Types that only wrap another value: boxed scalars, Nuxt's own, and Vue's reactive values.
_WRAPPERS = ("Object", "NuxtError", "Island", "Ref", "ShallowRef", "Reactive", "ShallowReactive")
_TEXT_TYPES = ("Date", "RegExp", "URL", "URLSearchParams")
_MIN_SPARSE_LENGTH = 10_000
"""The total length that the sparse arrays of a table may have, beside one for each of its rows."""


def read_value_table(table: list[Any], description: str) -> Json:
    """Return the value that a table stands for. `description` names the table in an error."""
    try:
        return bounded(unpack(0, _Table(table).decode))
    except (ValueError, TypeError, LookupError, RecursionError):
        raise InvalidValue(f"is {description} with a damaged value or reference") from None


class _Table:
    """The rows of one table, each of which is decoded once."""

    def __init__(self, rows: list[Any]) -> None:
        self._rows = rows
        self._decoded: dict[int, Any] = dict(_CONSTANTS)
        self._sparse_length_left = _MIN_SPARSE_LENGTH + len(rows)

    def decode(self, position: Any) -> Any:
        """Decode one level of the value at a position, as `unpack` needs it."""
        if type(position) is not int or position < min(_CONSTANTS):
            raise TypeError
        if position not in self._decoded:
            row = self._rows[position]
            self._decoded[position] = self._decode_array(row) if type(row) is list else row
        return self._decoded[position]

    def _decode_array(self, row: list[Any]) -> Any:
        match row:
            case [str(name), position] if name in _WRAPPERS:
                return self.decode(position)
            case [str(name), str(text), *_] if name in _TEXT_TYPES or name.startswith("Temporal."):
                return text or None  # An invalid date has no text.
            case ["EmptyRef" | "EmptyShallowRef", position]:
                return _empty_value(self.decode(position))
            case ["BigInt", str(digits)]:
                return int(digits)
            case ["Set", *members]:
                return members
            case ["Map", *members]:
                keys = map(self.decode, members[::2])
                return map_as_object(zip(keys, members[1::2], strict=True))
            case ["null", *members]:  # An object without a prototype.
                return map_as_object(zip(members[::2], members[1::2], strict=True))
            case [str(name), *_]:  # Binary data, or a type that the site's own code decodes.
                return Code(name, kind="the JavaScript type")
            case [first, int(length), *members] if first == _SPARSE_ARRAY:
                return self._sparse_array(length, members)
        return row

    def _sparse_array(self, length: int, members: list[Any]) -> list[Any] | Code:
        """Return an array with holes, given the index and the position of each member in turn."""
        if not 0 <= length <= self._sparse_length_left:
            return Code(f"Array({length})")
        self._sparse_length_left -= length
        array = [_HOLE] * length
        for index, position in zip(members[::2], members[1::2], strict=True):
            array[index] = position
        return array


def _empty_value(text: Any) -> Json:
    """Return the false, zero or missing value that Nuxt writes as a text inside an `EmptyRef`."""
    if not isinstance(text, str):
        raise TypeError
    with suppress(InvalidValue):
        return None if text == "_" else read_json(text.removesuffix("n"), entities=False)
    return text
