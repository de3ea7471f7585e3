"""JMESPath's functions that make or print numbers, in decimal: 0.10 and 0.20 sum to 0.30."""

import re
from decimal import Decimal

from jmespath.functions import Functions, signature

from html2rdf.scripts.model import Json, Number, json_text

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").fullmatch


class ExactFunctions(Functions):
    @signature({"types": ["array-number"]})
    def _func_sum(self, numbers: list[float]) -> float:
        return _number(_total(numbers))

    @signature({"types": ["array-number"]})
    def _func_avg(self, numbers: list[float]) -> float | None:
        return _number(_total(numbers) / len(numbers)) if numbers else None

    @signature({"types": ["number"]})
    def _func_abs(self, number: float) -> float:
        return _number(Decimal(json_text(number)).copy_abs())

    @signature({"types": []})
    def _func_to_number(self, value: Json) -> float | None:
        if isinstance(value, str):
            return _number(Decimal(value)) if _NUMBER(value.strip()) else None
        return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None

    @signature({"types": []})
    def _func_to_string(self, value: Json) -> str:
        return json_text(value)


def _total(numbers: list[float]) -> Decimal:
    return sum((Decimal(json_text(number)) for number in numbers), Decimal())


def _number(exact: Decimal) -> float:
    text = format(exact, "f") if abs(exact.adjusted()) < 100 else str(exact)
    return int(text) if text.lstrip("-").isdigit() else Number(text)
