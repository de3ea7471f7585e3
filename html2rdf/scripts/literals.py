"""JavaScript literals, read without running anything."""

import re
from contextlib import suppress
from typing import Any

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.blocks import read_json, read_json_at
from html2rdf.scripts.model import MAX_DEPTH, TOO_DEEP, Code, Json, Number, without_surrogates

_COMMENT = r"//[^\n\r]*+|/\*(?s:.*?)(?:\*/|\Z)"
GAP = rf"(?:\s|{_COMMENT})*+"
_DOUBLE_QUOTED = r'"(?:[^"\\\n]++|\\\r\n|\\(?s:.))*+"'
_SINGLE_QUOTED = _DOUBLE_QUOTED.replace('"', "'")
_TEMPLATE = r"`(?:[^`\\$]++|\\(?s:.)|\$\{(?:[^`{}]++|`[^`]*+`)*+\}|\$)*+`"
# A slash opens a regular expression only where no operand comes before it.
_REGULAR_EXPRESSION = (
    r"(?:(?<=[(,=:\[!&|?{;>])|(?<=\breturn))\s*+/(?![/*])"
    r"(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]|\\.)*+)*+/?"
)
# Comments, strings and the like. Closing marks are optional, so broken text is scanned only once.
INERT = f"{_COMMENT}|{_DOUBLE_QUOTED}?|{_SINGLE_QUOTED}?|{_TEMPLATE}?|{_REGULAR_EXPRESSION}"

_STRING = rf"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|`(?:[^`\\$]++|\\(?s:.)|\$(?!\{{))*+`"
_SCALAR = re.compile(
    rf"(?P<string>{_STRING})"
    r"|(?:(?P<sign>[-+]?)\s*+(?:(?P<radix>0[xX][0-9a-fA-F]{1,64}|0[oO][0-7]{1,64}|0[bB][01]{1,64})"
    r"|(?=\.?[0-9])(?P<whole>0|[1-9][0-9_]{0,999}|)(?:\.(?P<fraction>[0-9_]*+))?"
    r"(?P<exponent>[eE][-+]?[0-9]++)?)n?"
    r"|(?P<word>true|false|null|undefined|void 0|![01]))(?![\w$])"
    rf"|(?:JSON\s*\.\s*parse|(?:\$|jQuery)\.parseJSON)\s*\({GAP}"
    rf"(?:(?P<json>{_STRING})|decodeURIComponent\(\s*(?P<encoded>{_STRING})\s*\)){GAP}\)"
).match
_MAX_JSON_START = 100_000
_WORDS = {"true": True, "!0": True, "false": False, "!1": False}
_KEY = re.compile(rf"(?:({_STRING})|((?:(?:async|get|set) +)?[\w$]++)){GAP}(:|(?=[(,}}]))").match
_GAP = re.compile(GAP).match
_PUNCTUATION = re.compile(rf"{INERT}|(?P<mark>[()\[\]{{}},])").finditer
_ESCAPE = re.compile(
    r"\\(?:(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*((?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4})\})"
    r"|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|.))",
    re.S,
)
_ESCAPED = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | dict.fromkeys(
    ["\n", "\r", "\r\n", "\u2028", "\u2029"], ""
)


def read_literal(script: str, start: int) -> tuple[Json, int]:
    """Read the literal that begins at `start`, and give its end too."""
    if not script.startswith(("{", "["), start):
        scalar = _SCALAR(script, start)
        if not scalar:
            raise not_literal(script, start)
        return _scalar_value(scalar), scalar.end()
    # Most large literals are plain JSON, which is read many times faster. A failed try costs
    # as much as the text before it, so tries stop before a long script could make that quadratic.
    if start < _MAX_JSON_START and script.startswith(('{"', '[{"'), start):
        with suppress(InvalidValue):
            return read_json_at(script, start)
    return _read_members(script, start)


def not_literal(script: str, place: int) -> InvalidValue:
    code = quoted(script[place : place + 41], 40) if place < len(script) else "the script's end"
    return InvalidValue(f"is not a literal at {code}, and code is never run")


def _read_members(script: str, place: int) -> tuple[Json, int]:
    root: Any = {} if script[place] == "{" else []
    # The objects and arrays that are open: each with its start, and its key in the one before.
    holders: list[tuple[Any, int, Any]] = [(root, place, None)]
    place += 1
    while True:
        holder = holders[-1][0]
        place = _past_gap(script, place)
        if script.startswith("}" if type(holder) is dict else "]", place):
            value, start, key = holders.pop()
            end = place + 1
            if not holders:
                return root, end
        else:
            key, start = _read_key(script, place) if type(holder) is dict else (None, place)
            if script.startswith(("{", "["), start):
                if len(holders) == MAX_DEPTH:
                    raise InvalidValue(TOO_DEEP)
                holders.append(({} if script[start] == "{" else [], start, key))
                place = start + 1
                continue
            if key is None and script.startswith(("...", "}"), start):
                raise not_literal(script, start)
            if scalar := _SCALAR(script, start):
                value, end = _scalar_value(scalar), scalar.end()
            elif key is None and script.startswith(",", start):
                value, end = None, start
            else:
                end = _end_of_code(script, start)
                value = Code(script[start:end] or str(key))
        place = _past_gap(script, end)
        if not script.startswith((",", "}", "]"), place):
            if script.startswith(")", place):
                raise not_literal(script, place)
            place = _end_of_code(script, place)
            value = Code(script[start : min(place, start + 41)])
        if key is None:
            holders[-1][0].append(value)
        else:
            holders[-1][0][key] = value
        place += script[place] == ","


def _read_key(script: str, place: int) -> tuple[str, int]:
    key = _KEY(script, place)
    if not key:
        raise not_literal(script, place)
    return _string_value(key[1]) if key[1] else key[2], _past_gap(script, key.end())


def _past_gap(script: str, place: int) -> int:
    gap = _GAP(script, place)
    return gap.end() if gap else place


def _end_of_code(script: str, start: int) -> int:
    """Find the comma or bracket that ends a member."""
    # Back up over spaces: a slash opens a regular expression only after certain punctuation.
    while script[start - 1].isspace():
        start -= 1
    depth = 0
    for token in _PUNCTUATION(script, start):
        if mark := token["mark"]:
            if mark in "([{":
                depth += 1
            elif depth:
                depth -= mark != ","
            elif mark != ")":
                return token.start()
    raise not_literal(script, len(script))


def _scalar_value(scalar: re.Match[str]) -> Json:
    if scalar["string"]:
        return _string_value(scalar["string"])
    if scalar["word"]:
        return _WORDS.get(scalar["word"])
    if scalar["json"]:
        return read_json(_string_value(scalar["json"]), entities=False)
    if scalar["encoded"]:
        from urllib.parse import unquote

        return read_json(unquote(_string_value(scalar["encoded"])), entities=False)
    sign = scalar["sign"].strip("+")
    if scalar["radix"]:
        return int(sign + scalar["radix"], 0)
    whole = sign + (scalar["whole"].replace("_", "") or "0")
    fraction = (scalar["fraction"] or "").replace("_", "")
    rest = (fraction and f".{fraction}") + (scalar["exponent"] or "")
    return Number(whole + rest) if rest else int(whole)


def _string_value(token: str) -> str:
    return without_surrogates(_ESCAPE.sub(_unescape, token[1:-1]))


def _unescape(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    if escape[4]:
        return chr(int(escape[4], 8))
    return _ESCAPED.get(escape[5], escape[5])
