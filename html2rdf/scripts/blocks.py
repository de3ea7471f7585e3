"""Parses the JSON in a `script` element, allowing for the wrappers and mistakes of real pages."""

import json
import re
from collections.abc import Callable
from typing import Any, NoReturn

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


_raw_decode = json.JSONDecoder(
    parse_float=Number, parse_constant=_refuse_constant, strict=False
).raw_decode


def read_json(text: str, entities: bool) -> Json:
    """Parse the JSON text of a `script` element, or raise `InvalidValue`.

    Comments, CDATA markers and trailing commas are allowed. With `entities`, HTML character
    references such as `&amp;` are decoded in the strings.
    """
    try:
        return _read_block(text, entities)
    except InvalidValue:
        escaped = _ESCAPED_QUOTE(text)
        if not escaped or '"' in text[: escaped.start()]:
            raise
    # The whole text was HTML-escaped. Once that is undone, its strings are not decoded again.
    return _read_block(_decode_entities(text), entities=False)


def read_json_at(text: str, start: int, entities: bool = False) -> tuple[Json, int]:
    """Parse the JSON value that begins at index `start`, and return it with its end position."""
    try:
        value, end = _raw_decode(text, start)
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


def _read_block(text: str, entities: bool) -> Json:
    """Parse a text that holds one JSON value, repairing its syntax if the first try fails."""
    start = _end_of(_OPENING, text, 0)
    try:
        value, end = read_json_at(text, start, entities)
    except InvalidValue:
        text = text[:start] + _STRING_OR_NON_JSON.sub(_repair_token, text[start:])
        value, end = read_json_at(text, start, entities)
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
            if type(member) is dict or type(member) is list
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
            elif type(member) is dict or type(member) is list:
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
