"""Flattening a nested record into table cells, escaped so that no spreadsheet runs a formula."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, TypeAlias

from html2rdf.formats.json_records import record_json
from html2rdf.scripts.model import Number

_VALUE_SEPARATOR = "|"
"""The text between the values of a list that is written in one cell, as in `red|green`."""
_MAX_COLUMN_DEPTH = 100
"""The depth of nesting beyond which a record is written as JSON in one cell.

Each row repeats the fields around it, so a table would grow with the square of its depth.
"""

FieldPath: TypeAlias = str
"""The names that lead to a nested field, each with `PATH_SEPARATOR` before it.

It is a string because a string hashes faster than a tuple.
"""
PATH_SEPARATOR = "\x00"
"""The character that stands before each field name in a `FieldPath`."""
Columns: TypeAlias = dict[FieldPath, Sequence[str]]
"""A table stored by column: the cells of each column, by the path of its field."""
_Row: TypeAlias = dict[FieldPath, str]
_ListedRecords: TypeAlias = list[tuple[FieldPath, dict[str, Any]]]
"""The records that were found inside lists, each with the path of the field that holds it."""

_BLANK = r"[\s\x00-\x1f\ufeff]"
_FORMULA_SIGN = "[=+@＝＋＠－-]"
_NEGATIVE_NUMBER = "-[0-9]++(?:[.,][0-9]++)*+"
_STARTS_LIKE_FORMULA = re.compile(rf"[\t\r]|{_BLANK}*{_FORMULA_SIGN}").match
_IS_NEGATIVE_NUMBER = re.compile(_NEGATIVE_NUMBER).fullmatch
_CELL_SEPARATORS = ",;\t\r\n"
"""The characters at which a spreadsheet may end a cell, depending on its locale and settings."""


def as_row(record: dict[str, Any]) -> _Row:
    """Flatten a nested record into one table row. A list of records becomes JSON in one cell."""
    row: _Row = {}
    _fill_row(row, "", record, None)
    return row


def as_columns(record: dict[str, Any]) -> Columns:
    """Flatten a nested record into a table, and return the table's columns.

    Each record inside a list gets its own row, which repeats the fields around the list.
    """
    outer: _Row = {}
    list_records: _ListedRecords = []
    _fill_row(outer, "", record, list_records)
    if list_records and (inner := _uniform_columns(list_records)):
        return {path: [cell] * len(list_records) for path, cell in outer.items()} | inner
    rows = _expand_rows(list_records, outer) or [outer]
    paths = dict.fromkeys(chain.from_iterable(rows))
    return {path: list(map(dict.get, rows, repeat(path), repeat(""))) for path in paths}


def _uniform_columns(list_records: _ListedRecords) -> Columns | None:
    """Return the table columns for records that all have the same fields, with single values.

    Return None for any other records. This is a faster way to the result of `_expand_rows`.
    """
    paths, records = zip(*list_records, strict=True)
    if len(set(paths)) > 1 or len(set(map(tuple, records))) > 1:
        return None
    columns: Columns = {}
    by_field = zip(*map(dict.values, records), strict=True)
    for path, values in zip(_field_paths(paths[0], *records[0]), by_field, strict=True):
        kinds = set(map(type, values))
        if list in kinds or dict in kinds:
            return None
        if kinds == {str}:
            columns[path] = [
                text if text[:1].isalnum() else escape_formula(text) for text in values
            ]
        elif kinds == {Number}:
            columns[path] = [number.text for number in values]
        else:
            columns[path] = list(map(str if kinds == {int} else _format_cell, values))
    return columns


def _expand_rows(list_records: _ListedRecords, outer: _Row) -> list[_Row]:
    """Return a table row for each innermost listed record, with the cells of its outer records."""
    rows = []
    pending = [(path, record, outer) for path, record in reversed(list_records)]
    while pending:
        path, record, outer = pending.pop()
        row = outer.copy()
        list_records = []
        _fill_row(row, path, record, list_records)
        if list_records:
            pending += [(inner_path, inner, row) for inner_path, inner in reversed(list_records)]
        else:
            rows.append(row)
    return rows


def _fill_row(
    row: _Row, parent: FieldPath, record: dict[str, Any], list_records: _ListedRecords | None
) -> None:
    """Add a cell to `row` for each field of a record, including the fields of nested records.

    Records inside lists are appended to `list_records`, to get their own rows later. If
    `list_records` is None, such a list is written as JSON in one cell.
    """
    # This runs for each value, so the commonest types come first and avoid calls. A text that
    # starts with a letter or a digit cannot be a formula.
    for path, value in zip(_field_paths(parent, *record), record.values(), strict=True):
        if type(value) is str:
            row[path] = value if value[:1].isalnum() else escape_formula(value)
        elif type(value) is int:
            row[path] = str(value)
        elif type(value) is Number:
            row[path] = value.text
        elif type(value) is list and len(value) == 1 and type(value[0]) is str:
            row[path] = escape_formula(value[0])
        elif type(value) is dict and path.count(PATH_SEPARATOR) < _MAX_COLUMN_DEPTH:
            row[path] = ""
            _fill_row(row, path, value, list_records)
        elif type(value) is not list:
            row[path] = _format_cell(value)
        elif not any(type(member) is dict for member in value):
            row[path] = _format_cell(value[0]) if len(value) == 1 else _join_values(value)
        elif (
            list_records is None
            or path.endswith(f"{PATH_SEPARATOR}@graph")
            or path.count(PATH_SEPARATOR) >= _MAX_COLUMN_DEPTH
        ):
            row[path] = record_json(value)
        else:
            row[path] = ""
            list_records += [
                (path, member if type(member) is dict else {"value": member}) for member in value
            ]


@lru_cache(maxsize=1024)
def _field_paths(parent: FieldPath, *names: str) -> list[FieldPath]:
    """Return the path of each named field below the path `parent`.

    The result is cached so that records share their path strings, which are then hashed only once.
    """
    return [f"{parent}{PATH_SEPARATOR}{name}" for name in names]


def _format_cell(value: Any) -> str:
    """Return one value as a table cell: empty for None, a text with no formula, or else JSON."""
    if value is None:
        return ""
    return escape_formula(value) if type(value) is str else record_json(value)


def _join_values(values: list[Any]) -> str:
    """Return a list of values as one table cell: `["red", "green"]` becomes `red|green`."""
    texts = [value if type(value) is str else record_json(value) for value in values]
    return escape_formula(_VALUE_SEPARATOR.join(texts))


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run: `=1+1` becomes `'=1+1`.

    A negative number such as `-5` is left as it is.
    """
    return f"'{text}" if _STARTS_LIKE_FORMULA(text) and not _IS_NEGATIVE_NUMBER(text) else text


class InnerFormulas:
    """Escapes the formulas that appear when a table is split at the wrong delimiter.

    A spreadsheet that splits a CSV file at `;` does not see the quotes around `a;=1+1`, since for
    it they are in the middle of a cell. So that text becomes `a;'=1+1`.
    """

    def __init__(self, delimiter: str) -> None:
        self._separators = _CELL_SEPARATORS.replace(delimiter, "")
        separator = f"[{self._separators}]"
        # The number may be part of a cell of JSON, which an apostrophe would make invalid.
        # A number at the end of a cell is not safe, since the next cell could continue it.
        number = rf'{_NEGATIVE_NUMBER}(?:[eE][-+]?[0-9]+)?(?:[\]}}"]|{separator})'
        self._before_formula = re.compile(
            f'{separator}(?:"|(?!{separator}){_BLANK})*+(?={_FORMULA_SIGN})(?!{number})'
        )

    def may_be_in(self, text: str) -> bool:
        """Return whether a text has a character at which a spreadsheet may wrongly split it."""
        return any(separator in text for separator in self._separators)

    def escape(self, cell: str) -> str:
        """Return a cell with an apostrophe before each formula that follows a separator."""
        return self._before_formula.sub(_with_apostrophe, cell)


def _with_apostrophe(found: re.Match[str]) -> str:
    # With a template in place of this function, `sub` is slow even where nothing matches.
    return found[0] + "'"
