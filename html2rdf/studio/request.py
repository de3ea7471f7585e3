"""The body of a call from the studio's own page."""

from collections.abc import Callable
from typing import Any

from html2rdf.dom.parsing import PARSERS
from html2rdf.studio.drafts import WINDOW


class Request:
    """Raises `ValueError` for anything that the page would not send."""

    def __init__(self, values: Any) -> None:
        self._values = values

    def text(self, name: str) -> str:
        return str(self._value(name, lambda value: type(value) is str))

    def number(self, name: str) -> int:
        return int(self._value(name, _is_number))

    def numbers(self, name: str) -> list[int]:
        return list(self._value(name, lambda v: type(v) is list and all(map(_is_number, v))))

    def among(self, name: str, *choices: Any) -> Any:
        return self._value(name, lambda value: value in choices)

    def optional(self, name: str, of_type: type) -> Any:
        return self._value(name, lambda value: value is None or type(value) is of_type)

    def part(self, name: str) -> "Request":
        return Request(self._value(name, lambda value: type(value) is dict))

    def parser(self) -> str | None:
        parser: str | None = self.among("parser", None, *PARSERS)
        return parser

    def window(self) -> str:
        """It becomes part of a file's name."""
        return str(self._value("window", lambda v: type(v) is str and bool(WINDOW.fullmatch(v))))

    def _value(self, name: str, fits: Callable[[Any], bool]) -> Any:
        if not isinstance(self._values, dict) or not fits(self._values.get(name)):
            raise ValueError(f"it lacks a valid {name}")
        return self._values.get(name)


def _is_number(value: Any) -> bool:
    return type(value) is int and value >= 0
