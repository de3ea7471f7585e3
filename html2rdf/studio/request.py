"""Reading and checking the JSON body of a call from the studio's web page."""

from collections.abc import Callable
from typing import Any

from html2rdf.dom.parsing import PARSERS
from html2rdf.studio.drafts import WINDOW_ID


class CallArguments:
    """The JSON object that the browser sent with a call, with a checked getter for each type.

    Each getter raises `ValueError` for a value that the studio's own page would not send.
    """

    def __init__(self, values: Any) -> None:
        self._values = values

    def text(self, name: str) -> str:
        """Return the argument `name`, which must be a string."""
        return str(self._value(name, lambda value: type(value) is str))

    def number(self, name: str) -> int:
        """Return the argument `name`, which must be an integer of 0 or more."""
        return int(self._value(name, _is_number))

    def numbers(self, name: str) -> list[int]:
        """Return the argument `name`, which must be a list of integers of 0 or more."""
        return list(self._value(name, _is_list_of_numbers))

    def choice(self, name: str, *choices: Any) -> Any:
        """Return the argument `name`, which must be one of `choices`."""
        return self._value(name, lambda value: value in choices)

    def optional(self, name: str, of_type: type) -> Any:
        """Return the argument `name`, which must have the given type, or None if it is absent."""
        return self._value(name, lambda value: value is None or type(value) is of_type)

    def nested(self, name: str) -> "CallArguments":
        """Return the argument `name`, which must be a JSON object, with checked getters."""
        return CallArguments(self._value(name, lambda value: type(value) is dict))

    def parser(self) -> str | None:
        """Return the name of the HTML parser that the call asks for, or None for the default."""
        parser: str | None = self.choice("parser", None, *PARSERS)
        return parser

    def window(self) -> str:
        """Return the id of the calling browser window, checked to be safe in a file's name."""
        return str(self._value("window", _is_window_id))

    def _value(self, name: str, is_valid: Callable[[Any], bool]) -> Any:
        if not isinstance(self._values, dict) or not is_valid(self._values.get(name)):
            raise ValueError(f"it lacks a valid {name}")
        return self._values.get(name)


def _is_number(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_list_of_numbers(value: Any) -> bool:
    return type(value) is list and all(map(_is_number, value))


def _is_window_id(value: Any) -> bool:
    return type(value) is str and WINDOW_ID.fullmatch(value) is not None
