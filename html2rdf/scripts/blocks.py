"""JSON as script elements hold it."""

import json
import re
from collections.abc import Callable
from typing import Any, NoReturn

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.model import MAX_DEPTH, TOO_DEEP, Json, Number, without_surrogates

_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|(?://[ \t]*)?(?:<!\[CDATA\[|<!--(?:[^<>{\[]*?-->)?)"
    r"|/\*(?s:.*?)\*/|//.*)*+"
)
_CLOSING = re.compile(r"(?:[\s\ufeff\u200b;]|-->|\]\]>|<!--(?s:.*?)-->|/\*(?s:.*?)\*/|//.*)*+")
_REFERENCE = re.compile(r"&(?:([A-Za-z][A-Za-z0-9]{1,31};)|#[0-9]{1,8};|#[xX][0-9A-Fa-f]{1,8};)")
_ESCAPED_QUOTE = re.compile(r"&(?:quot|#0*34|#x0*22);", re.I).search
_COMMENT = r"//[^\n\r]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)"
# Strings are matched too, so that nothing within them is taken for a comment or a comma.
_SLIP = re.compile(
    rf'(?P<string>"(?:[^"\\]++|\\.)*+"?)|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])', re.S
)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]").search


def _refuse_constant(name: str) -> NoReturn:
    raise InvalidValue(f"is not JSON: {name} is not a JSON value")


_decode = json.JSONDecoder(
    parse_float=Number, parse_constant=_refuse_constant, strict=False
).raw_decode


def read_json(text: str, entities: bool) -> Json:
    """Read a block, with its wrappers. `entities` decodes character references in its strings."""
    try:
        return _read_block(text, entities)
    except InvalidValue:
        escaped = _ESCAPED_QUOTE(text)
        if not escaped or '"' in text[: escaped.start()]:
            raise
    # The whole block was escaped. Undoing that is the one decoding that its strings get.
    return _read_block(_decode_entities(text), entities=False)


def read_json_at(text: str, start: int, entities: bool = False) -> tuple[Json, int]:
    """Read the JSON value that begins at `start`, and give its end too."""
    try:
        value, end = _decode(text, start)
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
    start = _end_of(_OPENING, text, 0)
    try:
        value, end = read_json_at(text, start, entities)
    except InvalidValue:
        text = text[:start] + _SLIP.sub(_mended, text[start:])
        value, end = read_json_at(text, start, entities)
    end = _end_of(_CLOSING, text, end)
    if end < len(text):
        raise _not_json("more follows the value", text, end)
    return value


def _mended(slip: re.Match[str]) -> str:
    """Remove what JavaScript allows and JSON does not: a comment, a trailing comma, and `\\'`."""
    if slip["string"]:
        return re.sub(r"(\\\\)|\\(')", r"\1\2", slip[0])
    return " " + "\n" * slip[0].count("\n")


def _end_of(wrapper: re.Pattern[str], text: str, start: int) -> int:
    found = wrapper.match(text, start)
    return found.end() if found else start


def _not_json(reason: str, text: str, place: int) -> InvalidValue:
    where = quoted(text[place : place + 31], 30) if place < len(text) else "the end"
    line = text.count("\n", 0, place) + 1
    return InvalidValue(f"is not JSON: {reason} at {where} (line {line} of the block)")


def _check_depth(value: Json) -> None:
    level: list[Any] = [value] if isinstance(value, (dict, list)) else []
    for _ in range(MAX_DEPTH):
        level = [
            member
            for holder in level
            for member in (holder.values() if type(holder) is dict else holder)
            if type(member) is dict or type(member) is list
        ]
        if not level:
            return
    raise InvalidValue(TOO_DEEP)


def _map_strings(value: Json, change: Callable[[str], str]) -> Json:
    root = [value]
    holders: list[Any] = [root]
    for holder in holders:
        for key, member in holder.items() if type(holder) is dict else enumerate(holder):
            if type(member) is str:
                holder[key] = change(member)
            elif type(member) is dict or type(member) is list:
                if type(member) is dict and not all(map(str.isascii, member)):
                    member = holder[key] = {without_surrogates(k): v for k, v in member.items()}
                holders.append(member)
    return root[0]


def _decode_entities(text: str) -> str:
    """Decode whole references only: `html.unescape` would spoil `?a=1&copy=2`."""
    if "&" not in text:
        return text
    from html import entities, unescape

    return _REFERENCE.sub(
        lambda found: entities.html5.get(found[1], found[0]) if found[1] else unescape(found[0]),
        text,
    )
