"""Parses the JSON in a `script` element, allowing for the wrappers and mistakes of real pages."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, TypeAlias

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.model import MAX_DEPTH, TOO_DEEP, Json, Number, without_surrogates

# The wrappers that may stand before and after the JSON: spaces, comments and CDATA markers.
_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|(?://[ \t]*)?(?:<!\[CDATA\[|<!--(?:[^<>{\[]*?-->)?)"
    r"|/\*(?s:.*?)\*/|//.*)*+"
)
_CLOSING = re.compile(r"(?:[\s\ufeff\u200b;]|-->|\]\]>|<!--(?s:.*?)-->|/\*(?s:.*?)\*/|//.*)*+")
_REFERENCE = re.compile(r"&(?:([A-Za-z][A-Za-z0-9]{1,31};)|#[0-9]{1,8};|#[xX][0-9A-Fa-f]{1,8};)")
_ESCAPED_QUOTE = re.compile(r"&(?:quot|#0*34|#x0*22);", re.I).search
_COMMENT = r"//[^\n\r]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)"
# Strings are matched too, so that nothing within them is taken for a comment or a comma.
_STRING_OR_NON_JSON = re.compile(
    rf'(?P<string>"(?:[^"\\]++|\\.)*+"?)|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])', re.S
)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]").search


def _refuse_constant(name: str) -> NoReturn:
    raise InvalidValue(f"is not JSON: {name} is not a JSON value")


class RepeatedValues(list[Any]):
    """All the values of a key that one JSON-LD object has several times."""

    def get(self, key: str) -> "RepeatedValues | None":
        """Return the values under a key in each of these values, so that `offers.price` works."""
        found = [member[key] for member in self if isinstance(member, dict) and key in member]
        return _joined(found) or None


RepeatedValues.__name__ = "list"  # JMESPath recognises a type by the name of its class.


class _RepeatedKey(Exception):
    """Stops the quick way of parsing JSON-LD, at an object that has a key twice."""


def _object_without_repeats(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(entries)
    if len(members) < len(entries):
        raise _RepeatedKey
    return members


_Decode: TypeAlias = Callable[[str, int], tuple[Any, int]]
_decoder = partial(
    json.JSONDecoder, parse_float=Number, parse_constant=_refuse_constant, strict=False
)
_decode_json: _Decode = _decoder().raw_decode
_decode_without_repeats = _decoder(object_pairs_hook=_object_without_repeats).raw_decode


def _decode_json_ld(text: str, start: int) -> tuple[Any, int]:
    try:
        return _decode_without_repeats(text, start)
    except _RepeatedKey:
        value, end = _decoder(object_pairs_hook=tuple).raw_decode(text, start)
        return _keeping_repeats(value, is_context=False), end


def _keeping_repeats(value: Any, *, is_context: bool) -> Any:
    """Convert JSON whose objects are tuples of entries, keeping each value of a repeated key.

    Within a context the last value wins, since a term has only one definition.
    """
    if type(value) is list:
        return [_keeping_repeats(member, is_context=is_context) for member in value]
    if type(value) is not tuple:
        return value
    by_key: dict[str, list[Any]] = {}
    for key, member in value:
        converted = _keeping_repeats(member, is_context=is_context or key == "@context")
        by_key.setdefault(key, []).append(converted)
    members = {}
    for key, values in by_key.items():
        is_single = is_context or all(_is_same(each, values[0]) for each in values[1:])
        members[key] = values[-1] if is_single else _joined(values)
    return members


def _is_same(first: Any, second: Any) -> bool:
    return type(first) is type(second) and first == second  # In Python, True equals 1.


def _joined(values: list[Any]) -> RepeatedValues:
    """Return values as one array, in which an array is replaced with its members."""
    joined = RepeatedValues()
    for value in values:
        joined += value if isinstance(value, list) else [value]
    return joined


def read_json_ld(text: str) -> Json:
    """Parse a JSON-LD block as `read_json` does, and decode the character references in it.

    A key that an object has several times gives an array of all its values.
    """
    return _read_text(text, True, _decode_json_ld)


def read_json(text: str, entities: bool) -> Json:
    """Parse the JSON text of a `script` element, or raise `InvalidValue`.

    Comments, CDATA markers and trailing commas are allowed. With `entities`, HTML character
    references such as `&amp;` are decoded in the strings.
    """
    return _read_text(text, entities, _decode_json)


def _read_text(text: str, entities: bool, decode: _Decode) -> Json:
    try:
        return _read_block(text, entities, decode)
    except InvalidValue:
        escaped = _ESCAPED_QUOTE(text)
        if not escaped or '"' in text[: escaped.start()]:
            raise
    # The whole text was HTML-escaped. Once that is undone, its strings are not decoded again.
    return _read_block(_decode_entities(text), False, decode)


def read_json_at(
    text: str, start: int, entities: bool = False, decode: _Decode = _decode_json
) -> tuple[Json, int]:
    """Parse the JSON value that begins at index `start`, and return it with its end position."""
    try:
        value, end = decode(text, start)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").lower()
        raise _not_json(reason, text, error.pos) from None
    except RecursionError:
        raise InvalidValue(TOO_DEEP) from None
    except ValueError:
        raise InvalidValue("holds an integer with too many digits") from None
    source = text[start:end]
    if source.count("{") + source.count("[") > MAX_DEPTH:
        _check_depth(value)
    if entities and (_REFERENCE.search(source) or "\\u0026" in source):
        value = _map_strings(value, lambda string: _decode_entities(without_surrogates(string)))
    elif _ESCAPED_SURROGATE(source):
        value = _map_strings(value, without_surrogates)
    return value, end


def _read_block(text: str, entities: bool, decode: _Decode) -> Json:
    """Parse a text that holds one JSON value, repairing its syntax if the first try fails."""
    start = _end_of(_OPENING, text, 0)
    try:
        value, end = read_json_at(text, start, entities, decode)
    except InvalidValue:
        text = text[:start] + _STRING_OR_NON_JSON.sub(_repair_token, text[start:])
        value, end = read_json_at(text, start, entities, decode)
    end = _end_of(_CLOSING, text, end)
    if end < len(text):
        raise _not_json("more follows the value", text, end)
    return value


def _repair_token(token: re.Match[str]) -> str:
    """Return the JSON replacement for a matched JavaScript string, comment or trailing comma.

    A string loses the backslash of `\\'`. A comment or a comma becomes white space.
    """
    if token["string"]:
        return re.sub(r"(\\\\)|\\(')", r"\1\2", token[0])
    # Line breaks are kept, so that an error message names the right line.
    line_breaks = token[0].count("\n")
    return " " + "\n" * line_breaks


def _end_of(wrapper: re.Pattern[str], text: str, start: int) -> int:
    found = wrapper.match(text, start)
    return found.end() if found else start


def _not_json(reason: str, text: str, position: int) -> InvalidValue:
    where = quoted(text[position : position + 31], 30) if position < len(text) else "the end"
    line = text.count("\n", 0, position) + 1
    return InvalidValue(f"is not JSON: {reason} at {where} (line {line} of the block)")


def _check_depth(value: Json) -> None:
    """Raise `InvalidValue` if a JSON value is nested more than `MAX_DEPTH` levels deep."""
    level: list[Any] = [value] if isinstance(value, (dict, list)) else []
    for _ in range(MAX_DEPTH):
        level = [
            member
            for container in level
            for member in (container.values() if type(container) is dict else container)
            if isinstance(member, (dict, list))
        ]
        if not level:
            return
    raise InvalidValue(TOO_DEEP)


def _map_strings(value: Json, change: Callable[[str], str]) -> Json:
    """Apply `change` to every string value within a JSON value, in place, and return the result.

    The keys of objects only have their surrogates repaired.
    """
    root = [value]
    containers: list[Any] = [root]
    for container in containers:
        for key, member in container.items() if type(container) is dict else enumerate(container):
            if type(member) is str:
                container[key] = change(member)
            elif isinstance(member, (dict, list)):
                if type(member) is dict and not all(map(str.isascii, member)):
                    member = container[key] = {without_surrogates(k): v for k, v in member.items()}
                containers.append(member)
    return root[0]


def _decode_entities(text: str) -> str:
    """Decode the HTML character references in a text that end with a semicolon.

    `html.unescape` also decodes those without one, which would damage the URL `?a=1&copy=2`.
    """
    if "&" not in text:
        return text
    from html import entities, unescape

    return _REFERENCE.sub(
        lambda found: entities.html5.get(found[1], found[0]) if found[1] else unescape(found[0]),
        text,
    )
