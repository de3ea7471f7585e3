"""A nested record as the cells of a table, which no spreadsheet takes for formulas."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, TypeAlias

from html2rdf.formats.json_records import record_json
from html2rdf.scripts.model import Number

VALUE_SEPARATOR = "|"
DEEPEST_COLUMN = 100
"""Each row repeats the fields around it, so a table grows with the square of its depth."""

FieldPath: TypeAlias = str
"""The names that lead to a field, each after a `STEP`. A text hashes faster than a tuple."""
STEP = "\x00"
Columns: TypeAlias = dict[FieldPath, Sequence[str]]
_Row: TypeAlias = dict[FieldPath, str]
_Listed: TypeAlias = list[tuple[FieldPath, dict[str, Any]]]

_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[=+@＝＋＠－-]").match
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*").fullmatch


def as_row(record: dict[str, Any]) -> _Row:
    """A list of records is JSON in one cell."""
    row: _Row = {}
    _fill(row, "", record, None)
    return row


def as_columns(record: dict[str, Any]) -> Columns:
    """Each record in a list takes a row, which repeats the fields around it."""
    outer: _Row = {}
    listed: _Listed = []
    _fill(outer, "", record, listed)
    if listed and (inner := _plain_columns(listed)):
        return {path: [cell] * len(listed) for path, cell in outer.items()} | inner
    rows = _rows(listed, outer) or [outer]
    paths = dict.fromkeys(chain.from_iterable(rows))
    return {path: list(map(dict.get, rows, repeat(path), repeat(""))) for path in paths}


def _plain_columns(listed: _Listed) -> Columns | None:
    """The same, a column at a time, if the records are alike and hold only single values."""
    paths, records = zip(*listed, strict=True)
    if len(set(paths)) > 1 or len(set(map(tuple, records))) > 1:
        return None
    columns: Columns = {}
    by_field = zip(*map(dict.values, records), strict=True)
    for path, values in zip(_paths(paths[0], *records[0]), by_field, strict=True):
        kinds = set(map(type, values))
        if list in kinds or dict in kinds:
            return None
        if kinds == {str}:
            columns[path] = [text if text[:1].isalnum() else as_text(text) for text in values]
        elif kinds == {Number}:
            columns[path] = [number.text for number in values]
        else:
            columns[path] = list(map(str if kinds == {int} else _cell, values))
    return columns


def _rows(listed: _Listed, outer: _Row) -> list[_Row]:
    rows = []
    pending = [(path, record, outer) for path, record in reversed(listed)]
    while pending:
        path, record, outer = pending.pop()
        row = outer.copy()
        listed = []
        _fill(row, path, record, listed)
        if listed:
            pending += [(at, inner, row) for at, inner in reversed(listed)]
        else:
            rows.append(row)
    return rows


def _fill(row: _Row, at: FieldPath, record: dict[str, Any], listed: _Listed | None) -> None:
    for path, value in zip(_paths(at, *record), record.values(), strict=True):
        if type(value) is str:
            row[path] = value if value[:1].isalnum() else as_text(value)
        elif type(value) is int:
            row[path] = str(value)
        elif type(value) is Number:
            row[path] = value.text
        elif type(value) is list and len(value) == 1 and type(value[0]) is str:
            row[path] = as_text(value[0])
        elif type(value) is dict and path.count(STEP) < DEEPEST_COLUMN:
            row[path] = ""
            _fill(row, path, value, listed)
        elif type(value) is not list:
            row[path] = _cell(value)
        elif not any(type(member) is dict for member in value):
            row[path] = _cell(value[0]) if len(value) == 1 else _joined(value)
        elif listed is None or path.endswith(f"{STEP}@graph") or path.count(STEP) >= DEEPEST_COLUMN:
            row[path] = record_json(value)
        else:
            row[path] = ""
            listed += [(path, m if type(m) is dict else {"value": m}) for m in value]


@lru_cache(maxsize=1024)
def _paths(at: FieldPath, *names: str) -> list[FieldPath]:
    """Cached so that records share their path strings, which are then hashed once."""
    return [f"{at}{STEP}{name}" for name in names]


def _cell(value: Any) -> str:
    return "" if value is None else as_text(value) if type(value) is str else record_json(value)


def _joined(values: list[Any]) -> str:
    texts = [value if type(value) is str else record_json(value) for value in values]
    return as_text(VALUE_SEPARATOR.join(texts))


def as_text(text: str) -> str:
    """Keep a spreadsheet from taking a text for a formula."""
    return f"'{text}" if _FORMULA(text) and not _NEGATIVE_NUMBER(text) else text
