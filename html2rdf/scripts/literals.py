"""Parses JavaScript literals, such as `{a: 1, b: 'x'}`, without running any code."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from html2rdf.errors import InvalidValue, quoted
from html2rdf.scripts.blocks import read_json, read_json_at
from html2rdf.scripts.model import MAX_DEPTH, TOO_DEEP, Code, Json, Number, without_surrogates

_COMMENT = r"//[^\n\r]*+|/\*(?s:.*?)(?:\*/|\Z)"
GAP_PATTERN = rf"(?:\s|{_COMMENT})*+"
"""A regular expression for the white space and comments between two JavaScript tokens."""
_DOUBLE_QUOTED = r'"(?:[^"\\\n]++|\\\r\n|\\(?s:.))*+"'
_SINGLE_QUOTED = _DOUBLE_QUOTED.replace('"', "'")
_TEMPLATE = r"`(?:[^`\\$]++|\\(?s:.)|\$\{(?:[^`{}]++|`[^`]*+`)*+\}|\$)*+`"
# A slash opens a regular expression only where no operand comes before it.
_REGULAR_EXPRESSION = (
    r"(?:(?<=[(,=:\[!&|?{;>])|(?<=\breturn))\s*+/(?![/*])"
    r"(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]|\\.)*+)*+/?"
)
NON_CODE_PATTERN = (
    f"{_COMMENT}|{_DOUBLE_QUOTED}?|{_SINGLE_QUOTED}?|{_TEMPLATE}?|{_REGULAR_EXPRESSION}"
)
"""A regular expression for a JavaScript comment, string, template or regex literal.

A scanner skips these. Their closing marks are optional, so broken text is scanned only once.
"""

_STRING = rf"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|`(?:[^`\\$]++|\\(?s:.)|\$(?!\{{))*+`"
_SCALAR = re.compile(
    rf"(?P<string>{_STRING})"
    r"|(?:(?P<sign>[-+]?)\s*+(?:(?P<radix>0[xX][0-9a-fA-F]{1,64}|0[oO][0-7]{1,64}|0[bB][01]{1,64})"
    r"|(?=\.?[0-9])(?P<whole>0|[1-9][0-9_]{0,999}|)(?:\.(?P<fraction>[0-9_]*+))?"
    r"(?P<exponent>[eE][-+]?[0-9]++)?)n?"
    r"|(?P<word>true|false|null|undefined|void 0|![01]))(?![\w$])"
    rf"|(?:JSON\s*\.\s*parse|(?:\$|jQuery)\.parseJSON)\s*\({GAP_PATTERN}"
    rf"(?:(?P<json>{_STRING})|decodeURIComponent\(\s*(?P<encoded>{_STRING})\s*\)){GAP_PATTERN}\)"
).match
_MAX_JSON_START = 100_000
# How much code an error message quotes. One more character is kept, to show that it goes on.
_QUOTED_LENGTH = 40
_WORDS = {"true": True, "!0": True, "false": False, "!1": False}
_KEY = re.compile(
    rf"(?:({_STRING})|((?:(?:async|get|set) +)?[\w$]++)){GAP_PATTERN}(:|(?=[(,}}]))"
).match
_GAP = re.compile(GAP_PATTERN).match
_PUNCTUATION = re.compile(rf"{NON_CODE_PATTERN}|(?P<mark>[()\[\]{{}},])").finditer
_ESCAPE = re.compile(
    r"\\(?:(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*((?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4})\})"
    r"|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|.))",
    re.S,
)
_ESCAPED = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | dict.fromkeys(
    ["\n", "\r", "\r\n", "\u2028", "\u2029"], ""
)


_ReadOther: TypeAlias = Callable[[int], tuple[Json, int] | None]


def read_literal(script: str, start: int, read_other: _ReadOther | None = None) -> tuple[Json, int]:
    """Parse the JavaScript literal at index `start`, and return its value and its end position.

    `read_other` gets the position of each member that is no literal. It returns the member's value
    and end position, or None if the member is code.
    """
    if not script.startswith(("{", "["), start):
        scalar = _SCALAR(script, start)
        if not scalar:
            raise not_literal_error(script, start)
        return _scalar_value(scalar), scalar.end()
    # Most large literals are plain JSON, which is read many times faster. A failed try costs
    # as much as the text before it, so tries stop before a long script could make that quadratic.
    if start < _MAX_JSON_START and script.startswith(('{"', '[{"'), start):
        with suppress(InvalidValue):
            return read_json_at(script, start)
    return _read_container(script, start, read_other)


def not_literal_error(script: str, position: int) -> InvalidValue:
    """Return the error for a position in a script where code stands instead of a literal."""
    if position < len(script):
        code = quoted(script[position : position + _QUOTED_LENGTH + 1], _QUOTED_LENGTH)
    else:
        code = "the script's end"
    return InvalidValue(f"is not a literal at {code}, and code is never run")


def _read_container(script: str, position: int, read_other: _ReadOther | None) -> tuple[Json, int]:
    """Parse a JavaScript object or array literal, and return its value and its end position.

    A member that is not a literal, such as a function call, becomes a `Code` value.
    """
    root: Any = {} if script[position] == "{" else []
    # The open objects and arrays, each as (container, start position, key in its parent). Each
    # turn of the loop opens a container, or finishes one value and adds it to its container.
    stack: list[tuple[Any, int, Any]] = [(root, position, None)]
    position += 1
    while True:
        container = stack[-1][0]
        position = skip_gap(script, position)
        if script.startswith("}" if type(container) is dict else "]", position):
            value, start, key = stack.pop()
            end = position + 1
            if not stack:
                return root, end
        else:
            key, start = (
                _read_key(script, position) if type(container) is dict else (None, position)
            )
            if script.startswith(("{", "["), start):
                if len(stack) == MAX_DEPTH:
                    raise InvalidValue(TOO_DEEP)
                stack.append(({} if script[start] == "{" else [], start, key))
                position = start + 1
                continue
            if key is None and script.startswith(("...", "}"), start):
                raise not_literal_error(script, start)
            if scalar := _SCALAR(script, start):
                value, end = _scalar_value(scalar), scalar.end()
            elif key is None and script.startswith(",", start):
                value, end = None, start  # A hole in an array: `[1, , 3]`.
            elif read_other and (other := read_other(start)):
                value, end = other
            else:
                end = end_of_code(script, start)
                value = Code(script[start:end] or str(key))
        position = skip_gap(script, end)
        if not script.startswith((",", "}", "]"), position):
            if script.startswith(")", position):
                raise not_literal_error(script, position)
            # The value was only the start of an expression, as in `1 + n`.
            position = end_of_code(script, position)
            value = Code(script[start : min(position, start + _QUOTED_LENGTH + 1)])
        if key is None:
            stack[-1][0].append(value)
        else:
            stack[-1][0][key] = value
        if script[position] == ",":
            position += 1


def _read_key(script: str, position: int) -> tuple[str, int]:
    """Parse a key of an object literal, and return it with the position of its value."""
    key = _KEY(script, position)
    if not key:
        raise not_literal_error(script, position)
    return _string_value(key[1]) if key[1] else key[2], skip_gap(script, key.end())


def skip_gap(script: str, position: int) -> int:
    """Return the position after the white space and comments at a position."""
    gap = _GAP(script, position)
    return gap.end() if gap else position


def end_of_code(script: str, start: int, marks: str = ",]}") -> int:
    """Return the position of the first of some punctuation marks that is outside any brackets.

    By default that is the end of an expression in an object or array.
    """
    # Back up over spaces: a slash opens a regular expression only after certain punctuation.
    while script[start - 1].isspace():
        start -= 1
    depth = 0
    for token in _PUNCTUATION(script, start):
        if mark := token["mark"]:
            if mark in "([{":
                depth += 1
            elif depth:
                if mark != ",":
                    depth -= 1
            elif mark in marks:
                return token.start()
    raise not_literal_error(script, len(script))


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
    rest = (f".{fraction}" if fraction else "") + (scalar["exponent"] or "")
    return Number(whole + rest) if rest else int(whole)


def _string_value(token: str) -> str:
    return without_surrogates(_ESCAPE.sub(_unescape, token[1:-1]))


def _unescape(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    if escape[4]:  # An octal escape.
        return chr(int(escape[4], 8))
    return _ESCAPED.get(escape[5], escape[5])
