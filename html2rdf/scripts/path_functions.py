"""Replacements for the JMESPath functions that compute or print numbers."""

import re
from decimal import Decimal

from jmespath.functions import Functions, signature

from html2rdf.scripts.model import Json, Number, json_text

# A number that would need this many digits is written with an exponent.
_MAX_PLAIN_DIGITS = 100
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").fullmatch


class ExactFunctions(Functions):
    """JMESPath's functions with decimal arithmetic, so that 0.10 and 0.20 sum to exactly 0.30."""

    @signature({"types": ["array-number"]})
    def _func_sum(self, numbers: list[float]) -> float:
        return _json_number(_total(numbers))

    @signature({"types": ["array-number"]})
    def _func_avg(self, numbers: list[float]) -> float | None:
        return _json_number(_total(numbers) / len(numbers)) if numbers else None

    @signature({"types": ["number"]})
    def _func_abs(self, number: float) -> float:
        return _json_number(Decimal(json_text(number)).copy_abs())

    @signature({"types": []})
    def _func_to_number(self, value: Json) -> float | None:
        if isinstance(value, str):
            return _json_number(Decimal(value)) if _NUMBER(value.strip()) else None
        return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None

    @signature({"types": []})
    def _func_to_string(self, value: Json) -> str:
        return json_text(value)


def _total(numbers: list[float]) -> Decimal:
    return sum((Decimal(json_text(number)) for number in numbers), Decimal())


def _json_number(exact: Decimal) -> float:
    """Convert a decimal to an `int`, or to a `Number` that keeps its exact digits."""
    text = format(exact, "f") if abs(exact.adjusted()) < _MAX_PLAIN_DIGITS else str(exact)
    return int(text) if text.lstrip("-").isdigit() else Number(text)
