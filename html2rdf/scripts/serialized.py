"""Reads the JavaScript in which Nuxt 2 and SvelteKit write data, without running it.

Beside literals, they use a few constructors, such as `new Date(0)`, and a function that gives
names to the values that occur twice: `(function(a){a.self=a;return {item:a}}({}))`. Names are
replaced with their values. Any other statement or expression is refused as code.
"""

import re
from typing import Any

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.scripts.literals import end_of_code, not_literal_error, read_literal, skip_gap
from html2rdf.scripts.model import Code, Json
from html2rdf.scripts.references import bounded, date_text, map_as_object

_IDENTIFIER = r"[A-Za-z_$][\w$]*+"
_NAME = lazy_regex(_IDENTIFIER)
_FUNCTION = lazy_regex(r"(\(\s*+)?function\s*+\(([\w$,\s]*+)\)\s*+\{")
_CONSTRUCTOR = lazy_regex(
    r"(?:new\s++(Date|Set|Map|URL|URLSearchParams)|(Array|Object\.create|Object))(?![\w$.])"
)
_DECLARATION = lazy_regex(rf"(?:let|const|var)\s++({_IDENTIFIER})\s*+=")
_RETURN = lazy_regex(r"return(?![\w$])[ \t]*+(?![\r\n])")
_PROPERTY = lazy_regex(rf"\.({_IDENTIFIER})")
_MAX_NESTED_CALLS = 32


def read_serialized(script: str, start: int) -> tuple[Json, int]:
    """Parse the literal or serialized value at index `start`. Return it and its end position."""
    reader = _Reader(script)
    value, end = reader.read_value(start)
    return bounded(value) if reader.has_references else value, end


class _Reader:
    """The parser for one serialized value. Each `read` method also returns an end position."""

    def __init__(self, script: str) -> None:
        self.has_references = False
        self._script = script
        self._names: dict[str, Json] = {}
        self._depth = 0
        self._array_length_left = 0
        self._collections: dict[int, Any] = {}
        """The arrays and objects that stand for a `Set` or a `Map`, by their `id`."""

    def read_value(self, start: int) -> tuple[Json, int]:
        """Parse any value, or raise `InvalidValue`."""
        return self._read_expression(start) or read_literal(self._script, start, self._read_member)

    def _read_member(self, start: int) -> tuple[Json, int] | None:
        """Parse a member of an object or array that is no literal. Return None if it is code."""
        try:
            return self._read_expression(start)
        except InvalidValue:
            return None

    def _read_expression(self, start: int) -> tuple[Json, int] | None:
        """Parse a name, a constructor or a function call. Return None if none starts here."""
        script = self._script
        if self._names and (name := _NAME.match(script, start)) and name[0] in self._names:
            return self._names[name[0]], name.end()
        call = _FUNCTION.match(script, start) or _CONSTRUCTOR.match(script, start)
        if not call:
            return None
        if self._depth == _MAX_NESTED_CALLS:
            raise not_literal_error(script, start)
        self._depth += 1
        names = self._names
        try:
            is_function = call[0].endswith("{")
            return self._read_function(call) if is_function else self._read_constructor(call)
        except (InvalidValue, OverflowError):
            raise not_literal_error(script, start) from None
        finally:
            self._depth -= 1
            self._names = names

    def _read_constructor(self, call: re.Match[str]) -> tuple[Json, int]:
        arguments: list[Any] = []
        end = call.end()
        if self._script.startswith("(", end):
            arguments, end = self._read_arguments(end)
        value: Any
        match call[1] or call[2], arguments:
            case "Date", [int(milliseconds)]:
                return date_text(milliseconds), end
            case "URL" | "URLSearchParams", [str(text)]:
                return text, end
            case "Object", [boxed]:
                return boxed, end
            case "Object.create", [None]:
                return {}, end
            case "Array", [int(length)] if 0 <= length <= self._array_length_left:
                self._array_length_left -= length
                return [None] * length, end
            case "Set", [] | [list()]:
                value = arguments[0] if arguments else []
            case "Map", []:
                value = {}
            case "Map", [list(entries)] if all(type(e) is list and len(e) == 2 for e in entries):
                value = map_as_object(entries)
            case _:
                raise not_literal_error(self._script, call.start())
        self._collections[id(value)] = value
        return value, end

    def _read_function(self, function: re.Match[str]) -> tuple[Json, int]:
        """Parse a function that is called at once, and return the value that it would return."""
        script, body_start = self._script, function.end()
        body_end = end_of_code(script, body_start, marks="}")
        # Each member of an `Array(n)` is set by a statement, so the body's length bounds `n`.
        self._array_length_left += body_end - body_start
        end = self._after("}", body_end)
        if function[1] and script.startswith(")", end):
            arguments, end = self._read_arguments(self._after(")", end))
        else:
            arguments, end = self._read_arguments(end)
            if function[1]:
                end = self._after(")", end, skips_gap=False)
        parameters = _NAME.findall(function[2])
        arguments += [None] * (len(parameters) - len(arguments))
        # The names of an outer function are not passed on: to use one is code.
        self._names = dict(zip(parameters, arguments, strict=False))
        self.has_references = True
        position = skip_gap(script, body_start)
        while not (keyword := _RETURN.match(script, position)):
            position = self._after(";", self._read_statement(position))
        value, position = self.read_value(keyword.end())
        if script[position:body_end].strip() not in ("", ";"):
            raise not_literal_error(script, position)
        return value, end

    def _read_statement(self, start: int) -> int:
        """Parse `let a=1`, `a.key=1`, `a[0]=1`, `a.add(1)` or `a.set(1,2)`, and apply it."""
        script = self._script
        if declaration := _DECLARATION.match(script, start):
            value, end = self.read_value(skip_gap(script, declaration.end()))
            self._names[declaration[1]] = value
            return end
        name = _NAME.match(script, start)
        if not name or name[0] not in self._names:
            raise not_literal_error(script, start)
        target: Any = self._names[name[0]]
        key: Json
        end = name.end()
        if member := _PROPERTY.match(script, end):
            key, end = member[1], member.end()
            if script.startswith("(", end):
                return self._read_additions(target, member.start())
        else:
            key, end = read_literal(script, self._after("[", end))
            end = self._after("]", end)
        value, end = self.read_value(self._after("=", end))
        is_index = type(target) is list and type(key) is int and 0 <= key < len(target)
        if is_index or (type(target) is dict and isinstance(key, str)):
            target[key] = value
        elif not isinstance(target, Code):
            raise not_literal_error(script, start)
        return end

    def _read_additions(self, target: Any, position: int) -> int:
        """Parse a chain of calls that add to a `Set` or a `Map`, and apply them."""
        while method := _PROPERTY.match(self._script, position):
            arguments, position = self._read_arguments(method.end())
            match self._collections.get(id(target)), method[1], arguments:
                case list(), "add", [member]:
                    target.append(member)
                case dict(), "set", [str() | int() | float() as key, member]:
                    target.update(map_as_object([(key, member)]))
                case _:
                    raise not_literal_error(self._script, method.start())
        return position

    def _read_arguments(self, start: int) -> tuple[list[Json], int]:
        """Parse the arguments of a call, with their brackets. Code becomes a `Code` value."""
        script, arguments = self._script, []
        position = self._after("(", start)
        while not script.startswith(")", position):
            try:
                value, end = self.read_value(position)
            except InvalidValue:
                end = end_of_code(script, position, marks=",)")
                value = Code(script[position:end])
            arguments.append(value)
            position = skip_gap(script, end)
            if not script.startswith(")", position):
                position = self._after(",", position)
        return arguments, position + 1

    def _after(self, mark: str, start: int, *, skips_gap: bool = True) -> int:
        """Return the position after an expected punctuation mark, and the spaces that follow."""
        position = skip_gap(self._script, start)
        if not self._script.startswith(mark, position):
            raise not_literal_error(self._script, position)
        return skip_gap(self._script, position + 1) if skips_gap else position + 1
