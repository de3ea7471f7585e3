"""Parses the lines of a CSV, TSV or JSON Lines file into rows.

It accepts what spreadsheets and programs really write: title lines above the header, any common
delimiter, repeated headers, and columns without a name.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, NamedTuple

from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.scripts.model import Number, json_text, without_surrogates

HEAD_LINES = 30
"""How many lines at the top of a CSV or TSV file are searched for the header row."""
_JSON_HEAD_ROWS = 10_000
"""How many rows at the top of a JSON Lines file are searched for a required key."""
_DELIMITERS = ",\t;|"
_DELIMITER_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.I)
"""Matches a first line such as `sep=;`, which is how Excel names a CSV file's delimiter."""
_LARGEST_C_LONG = 2**31 - 1
_MOST_COLUMNS_SHOWN = 20
_LONGEST_COLUMN_SHOWN = 40
_BAD_QUOTES = 'has a quote out of place; put the cell in quotes, and write each " in it as ""'


class FeedError(Exception):
    """The error for a CSV, TSV or JSON Lines file that cannot be read, or cannot be read further.

    The message is written to follow the file's name, as in "is empty".
    """


class FeedRow(NamedTuple):
    """One row of a CSV, TSV or JSON Lines file."""

    line: int
    """The number of the line on which the row starts, counted from 1."""
    cells: dict[str, str]
    """The text of every cell in the row, by column name."""
    wanted: Sequence[str] = ()
    """The cells of only those columns that the caller asked for, in the order that it asked."""
    fault: str | None = None
    """An error message if the row is malformed, so that its cells may be in the wrong columns."""


def json_rows(lines: Iterable[str], wanted: Sequence[str]) -> Iterator[FeedRow]:
    """Yield a row for each line of a JSON Lines file. The keys of the objects are the columns.

    An object may leave out keys, so each `wanted` column need only be in one of the first rows.
    """
    rows = (_parse_json_row(line, number) for number, line in enumerate(lines, 1) if line.strip())
    head: list[FeedRow] = []
    columns: dict[str, None] = {}  # An ordered set.
    missing = wanted
    while missing and len(head) < _JSON_HEAD_ROWS and (row := next(rows, None)):
        head.append(row)
        if not row.fault:
            columns |= dict.fromkeys(row.cells)
        missing = [name for name in wanted if not _matching_indexes(name, columns)]
    if not columns:
        raise FeedError("is not JSON Lines, which has one whole object on each line")
    if missing:
        raise _missing_column_error(missing[0], list(columns))
    for row in chain(head, rows):
        try:
            yield row._replace(wanted=[_find_cell(column, row.cells) for column in wanted])
        except FeedError as error:
            yield row._replace(wanted=["" for _ in wanted], fault=str(error))


def _parse_json_row(line: str, number: int) -> FeedRow:
    try:
        members = json.loads(line, parse_float=Number, strict=False)
        if isinstance(members, dict):
            cells = {
                name: "" if value is None else without_surrogates(json_text(value))
                for name, value in members.items()
            }
            return FeedRow(number, cells)
        reason = "is not a JSON object"
    except (ValueError, RecursionError, InvalidValue) as error:
        reason = f"is not JSON: {getattr(error, 'msg', error)}"
    fault = f"{reason}; write one whole object on each line"
    return FeedRow(number, {"unreadable": line.rstrip("\r\n")}, fault=fault)


def _find_cell(column: str, cells: dict[str, str]) -> str:
    """Return a row's cell in the named column, ignoring case if need be, or "" if it has none."""
    if column in cells:
        return cells[column]
    if not _matching_indexes(column, cells):
        return ""
    names = list(cells)
    return cells[names[_column_index(column, names)]]


class _Header(NamedTuple):
    """The header row of a CSV or TSV file, and the delimiter with which it was found."""

    cells: list[str]
    last_line: int
    """The number of the line on which the header row ends, counted from 1."""
    delimiter: str
    width: int
    """The number of columns, not counting those at the end that have neither a name nor data."""


def delimited_rows(
    lines: Iterator[str], wanted: Sequence[str], likely_delimiter: str, longest: int
) -> Iterator[FeedRow]:
    """Yield the data rows of a CSV or TSV file, skipping blank rows and repeats of the header.

    The header row and the delimiter are found by looking for the first `wanted` column.
    `longest` is the most characters that one cell may have.
    """
    csv_module = _private_csv_module(longest)
    head = list(islice(lines, HEAD_LINES))
    header = _find_header(csv_module, head, wanted[0], likely_delimiter)
    width = header.width
    titles, has_spaces = _column_titles(header)
    wanted_indexes = [_column_index(column, titles) for column in wanted]
    columns = _unique_column_names(titles)
    body = chain(head[header.last_line :], lines)
    for line, cells, fault in _split_rows(csv_module, body, header, has_spaces):
        # In a file of one column, `""` is not a blank line, but a row whose cell is empty.
        if not any(map(str.strip, cells)) and (width > 1 or cells != [""]):
            continue
        # Files that were concatenated repeat their header. The first test is only for speed.
        if titles[0] in cells[0] and _is_header_row(cells, titles):
            continue
        if len(cells) != width:
            width_fault = _fit_to_header(cells, header)
            fault = fault or width_fault
        wanted_cells = [cells[index] for index in wanted_indexes]
        yield FeedRow(line, dict(zip(columns, cells, strict=False)), wanted_cells, fault)


def _column_titles(header: _Header) -> tuple[list[str], bool]:
    """Return a header row's trimmed column names, and whether a space follows each delimiter."""
    cells = header.cells[: header.width]
    has_spaces = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    if has_spaces:
        # The CSV parser leaves the quotes in a cell that starts with a space.
        return [cell.strip().strip('"') for cell in cells], True
    return [cell.strip() for cell in cells], False


def _is_header_row(cells: list[str], titles: list[str]) -> bool:
    return [cell.strip().lstrip("\ufeff") for cell in cells[: len(titles)]] == titles


def _fit_to_header(cells: list[str], header: _Header) -> str | None:
    """Pad a row that is shorter than the header, or join the extra cells of a longer one, in place.

    Returns an error message if the number of cells suggests that the row is malformed.
    """
    count, width = len(cells), header.width
    if any(map(str.strip, cells[width:])):
        cells[width - 1 :] = [header.delimiter.join(cells[width - 1 :])]
        return (
            f"has {count} cells, but the header has {width}; "
            f"put a cell that holds {quoted(header.delimiter)} in quotes"
        )
    cells.extend("" for _ in range(count, width))
    if count == 1 and width > 2:
        return (
            f"has 1 cell, but the header has {width}; "
            "remove a note, or put a cell that holds a line break in quotes"
        )
    return None


def _private_csv_module(longest: int) -> Any:
    """Load a separate copy of the C module behind `csv`, which allows cells of `longest` length.

    Calling `csv.field_size_limit` instead would change the limit for the whole process.
    """
    spec = find_spec(csv.reader.__module__)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(min(longest, _LARGEST_C_LONG))
    return module


def _split_rows(
    csv_module: Any, lines: Iterator[str], header: _Header, has_spaces: bool
) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield `(line number, cells, error message or None)` for each CSV row below the header."""
    delimiter = header.delimiter
    last_line = ""

    def remember_last_line() -> Iterator[str]:
        nonlocal last_line
        for last_line in lines:  # noqa: UP028
            yield last_line

    reader = csv_module.reader(
        remember_last_line(), delimiter=delimiter, strict=True, skipinitialspace=has_spaces
    )
    while True:
        lines_read = reader.line_num
        number = header.last_line + lines_read + 1
        try:
            yield number, next(reader), None
        except StopIteration:
            return
        except csv_module.Error:
            cells = last_line.rstrip("\r\n").split(delimiter)
            is_one_line = reader.line_num == lines_read + 1
            if is_one_line and delimiter == "\t" and len(cells) == header.width:
                # Many programs write TSV with no quoting, where a quote is an ordinary character.
                yield number, cells, None
            elif is_one_line and last_line.count('"') % 2 == 0:
                yield number, cells, _BAD_QUOTES
            else:
                # It is impossible to know where the next row starts.
                raise FeedError(f"the row at line {number} {_BAD_QUOTES}") from None


def _find_header(csv_module: Any, head: list[str], column: str, likely_delimiter: str) -> _Header:
    """Find the header row and the delimiter in the first lines of a CSV or TSV file.

    The header is the first row that names `column` and has only narrower rows, such as titles,
    above it. Every delimiter is tried, and one that splits the header into several names wins.
    """
    if declaration := _DELIMITER_DECLARATION.fullmatch(head[0]):
        lines, delimiters = ["", *head[1:]], [declaration[1]]
    else:
        lines, delimiters = head, list(dict.fromkeys(likely_delimiter + _DELIMITERS))
    candidates: list[_Header] = []
    likely_names: list[str] = []  # Shown in the error if no row names the column.
    for delimiter in delimiters:
        rows = _parse_head(csv_module, lines, delimiter)
        most_names_above = 0
        for index, (cells, last_line) in enumerate(rows):
            names = _filled_cells(cells)
            if _matching_indexes(column, names) and most_names_above < max(2, len(names)):
                used_width = max(_used_width(row) for row, _ in rows[index:])
                candidates.append(_Header(cells, last_line, delimiter, min(len(cells), used_width)))
            has_markup = "<" in "".join(names)
            if most_names_above < 2 and len(names) > len(likely_names) and not has_markup:
                likely_names = names
            most_names_above = max(most_names_above, len(names))
    if not candidates:
        raise _missing_column_error(column, likely_names)
    return max(candidates, key=_header_rank)


def _parse_head(csv_module: Any, lines: list[str], delimiter: str) -> list[tuple[list[str], int]]:
    """Parse lines as CSV up to the first error. Return each row's cells and last line number."""
    reader = csv_module.reader(lines, delimiter=delimiter)
    rows = []
    with suppress(csv_module.Error):
        for cells in reader:
            rows.append((cells, reader.line_num))
    return rows


def _header_rank(header: _Header) -> tuple[bool, int, int]:
    """Rank a possible header row: prefer several names, then an early line, then more names."""
    name_count = len(_filled_cells(header.cells))
    return name_count > 1, -header.last_line, name_count


def _filled_cells(cells: list[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip().strip('"'))]


def _used_width(cells: list[str]) -> int:
    """Return the number of cells in a row, not counting the blank cells at its end."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _unique_column_names(titles: list[str]) -> list[str]:
    """Make column names unique by adding the column's number to an empty or repeated name.

    `["a", "", "a"]` becomes `["a", "column_2", "a_3"]`.
    """
    original_names = set(titles)
    unique_names: dict[str, None] = {}  # An ordered set.
    for number, title in enumerate(titles, 1):
        name = title
        while not name or name in unique_names or (name != title and name in original_names):
            name = f"{name or 'column'}_{number}"
        unique_names[name] = None
    return list(unique_names)


def _matching_indexes(column: str, names: Iterable[str]) -> list[int]:
    """Return the indexes of the names that equal `column`, ignoring case and outer spaces."""
    wanted = column.strip().casefold()
    return [index for index, name in enumerate(names) if name.strip().casefold() == wanted]


def _column_index(column: str, names: Sequence[str]) -> int:
    """Return the index of `column` among a header's names, ignoring case if no name is exact.

    Raises `FeedError` if no name matches, or if several do.
    """
    exact_indexes = [index for index, name in enumerate(names) if name == column]
    indexes = exact_indexes or _matching_indexes(column, names)
    if not indexes:
        raise _missing_column_error(column, names)
    if len(indexes) > 1:
        raise FeedError(f"has {len(indexes)} columns named {quoted(column)}; rename all but one")
    return indexes[0]


def _missing_column_error(column: str, names: Sequence[str]) -> FeedError:
    shown = ", ".join(quoted(name, _LONGEST_COLUMN_SHOWN) for name in names[:_MOST_COLUMNS_SHOWN])
    remedy = f"; its header has {shown}" if names else "; its first row must name the columns"
    return FeedError(f"has no column {quoted(column)}{did_you_mean(column, names) or remedy}")
