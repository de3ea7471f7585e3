"""Choosing the names of tables and columns, and the type of each column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from html2rdf.graphs.names import Names, local_name
from html2rdf.terms import XSD

_LONGEST_NAME = 60
_SMALL_DECIMAL_DIGITS = 18
"""The most digits that always fit in 64 bits."""
_DECIMAL_DIGITS = 38
_DOUBLE_DIGITS = 15
"""The most digits of a decimal that a double gives back unchanged."""

_INTEGERS = (
    "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger "
    "negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte"
)
_DECIMAL = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,6}0*)?"
_FORMS = [
    ("integer", _INTEGERS, "[+-]?[0-9]+", None),
    ("decimal", "decimal", _DECIMAL, None),
    ("DOUBLE", "double float", f"{_DECIMAL}([eE][+-]?[0-9]+)?|[+-]?INF|NaN", "DOUBLE"),
    ("BOOLEAN", "boolean", "true|false|0|1", None),
    ("DATE", "date", _DATE, "DATE"),
    ("TIME", "time", _TIME, "TIME"),
    ("TIMESTAMP", "dateTime", f"{_DATE}T{_TIME}", "TIMESTAMP"),
    (
        "TIMESTAMPTZ",
        "dateTime dateTimeStamp",
        f"{_DATE}T{_TIME}(Z|[+-][0-9]{{2}}:[0-9]{{2}})",
        "TIMESTAMPTZ",
    ),
]
"""Each form of value that a typed column can hold without loss: its name, its XSD datatypes, the
pattern of its text, and an SQL type to which the text must also convert."""


def form_sql() -> str:
    """Return the SQL that names the form of a value, given the columns `sort` and `text`.

    A value whose datatype has forms, but which fits none of them, is `unfit`.
    """
    cases, all_sorts = [], []
    for form, datatypes, pattern, sql_type in _FORMS:
        sorts = ", ".join(f"'^^<{XSD}{name}>'" for name in datatypes.split())
        test = f"sort IN ({sorts}) AND regexp_full_match(text, '{pattern}')"
        if sql_type:
            test += f" AND try_cast(text AS {sql_type}) IS NOT NULL"
        cases.append(f"WHEN {test} THEN '{form}'")
        all_sorts.append(sorts)
    return f"""CASE WHEN NOT starts_with(sort, '^') THEN 'text' {" ".join(cases)}
        WHEN sort IN ({", ".join(all_sorts)}) THEN 'unfit' ELSE 'text' END"""


class ColumnType(NamedTuple):
    """The SQL type of a column's values, and the reason if typed values have to be text."""

    sql: str
    reason: str = ""


def column_type(forms: Collection[str], whole_digits: int, fraction_digits: int) -> ColumnType:
    """Return the type that holds all values of a column exactly.

    The digits are the most that any integer or decimal has before its point, and after it.
    """
    found, digits = set(forms), whole_digits + fraction_digits
    if found == {"text"}:
        return ColumnType("VARCHAR")
    if "unfit" in found:
        return ColumnType("VARCHAR", "some values are invalid, or have no exact column type")
    if found == {"integer"} and digits <= _SMALL_DECIMAL_DIGITS:
        return ColumnType("BIGINT")
    if found <= {"integer", "decimal"} and digits <= _DECIMAL_DIGITS:
        width = _SMALL_DECIMAL_DIGITS if digits <= _SMALL_DECIMAL_DIGITS else _DECIMAL_DIGITS
        return ColumnType(f"DECIMAL({width},{fraction_digits})")
    if found <= {"integer", "decimal", "DOUBLE"}:
        if digits <= _DOUBLE_DIGITS:
            return ColumnType("DOUBLE")
        return ColumnType("VARCHAR", "some numbers have too many digits")
    if len(found) == 1:
        return ColumnType(found.pop())
    if found == {"TIMESTAMP", "TIMESTAMPTZ"}:
        return ColumnType("VARCHAR", "only some of its times have a zone")
    return ColumnType("VARCHAR", "its values have different datatypes")


def distinct_names(iris: Iterable[str], names: Names, reserved: Iterable[str]) -> dict[str, str]:
    """Give each IRI a name that is safe for a file or a column, and unique in any letter case.

    That is its local name. Where those clash, it is `prefix_name`, and then a number is added.
    """
    local = {iri: _safe(local_name(iri)) for iri in sorted(iris)}
    taken = set(map(_folded, reserved))
    uses = Counter([*map(_folded, local.values()), *taken])
    chosen = {iri: name for iri, name in local.items() if uses[_folded(name)] == 1}
    taken.update(map(_folded, chosen.values()))
    for iri in local:
        if iri not in chosen:
            stem = name = _safe((names.prefixed(iri) or local[iri]).lstrip(":"))
            number = 1
            while _folded(name) in taken:
                number += 1
                name = f"{stem}_{number}"
            chosen[iri] = name
            taken.add(_folded(name))
    return chosen


def _safe(name: str) -> str:
    return re.sub(r"^-|[^\w-]", "_", name)[:_LONGEST_NAME] or "_"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
