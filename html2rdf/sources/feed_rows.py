"""The rows of a feed's text, as spreadsheets and programs write them."""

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
"""The header is within this many lines of the top."""
_DELIMITERS = ",\t;|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.I).fullmatch
_BAD_QUOTES = 'has a quote out of place; put the cell in quotes, and write each " in it as ""'


class Damaged(Exception):
    """The feed cannot be read, or no further. The message reads on from its name."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    wanted: Sequence[str] = ()
    """The cells of the columns that were asked for, in that order."""
    fault: str | None = None
    """Why its cells cannot be trusted to be in their columns."""


def json_rows(lines: Iterable[str], wanted: Sequence[str]) -> Iterator[Row]:
    """Objects may leave out keys, so a column need only be in one of the first few."""
    rows = (_json_row(line, number) for number, line in enumerate(lines, 1) if line.strip())
    head, names = list[Row](), dict[str, str]()
    missing = wanted
    while missing and len(head) < 10_000 and (row := next(rows, None)):
        head.append(row)
        names |= {} if row.fault else dict.fromkeys(row.cells, "")
        missing = [name for name in wanted if not _like(name, names)]
    if not names:
        raise Damaged("is not JSON Lines, which has one whole object on each line")
    if missing:
        raise _no_column(missing[0], list(names))
    for row in chain(head, rows):
        try:
            yield row._replace(wanted=[_cell(column, row.cells) for column in wanted])
        except Damaged as error:
            yield row._replace(wanted=[""] * len(wanted), fault=str(error))


def _json_row(line: str, number: int) -> Row:
    try:
        members = json.loads(line, parse_float=Number, strict=False)
        if isinstance(members, dict):
            texts = {k: "" if v is None else json_text(v) for k, v in members.items()}
            return Row(number, {name: without_surrogates(text) for name, text in texts.items()})
        reason = "is not a JSON object"
    except (ValueError, RecursionError, InvalidValue) as error:
        reason = f"is not JSON: {getattr(error, 'msg', error)}"
    fault = f"{reason}; write one whole object on each line"
    return Row(number, {"unreadable": line.rstrip("\r\n")}, fault=fault)


def _cell(column: str, cells: dict[str, str]) -> str:
    if column in cells:
        return cells[column]
    return cells[list(cells)[_place(column, list(cells))]] if _like(column, cells) else ""


class _Header(NamedTuple):
    cells: list[str]
    end: int
    """The number of its last line."""
    delimiter: str
    width: int
    """Without the columns at the end that have neither a name nor data."""


def delimited_rows(
    lines: Iterator[str], wanted: Sequence[str], likeliest: str, longest: int
) -> Iterator[Row]:
    parser = _csv_with_limit(longest)
    head = list(islice(lines, HEAD_LINES))
    header = _find_header(parser, head, wanted[0], likeliest)
    delimiter, width = header.delimiter, header.width
    written = (header.cells + [""] * width)[:width]
    is_spaced = width > 1 and all(name.startswith(" ") for name in written[1:])
    written = [name.strip().strip('"') if is_spaced else name.strip() for name in written]
    places = [_place(column, written) for column in wanted]
    names = _distinct(written)
    body = chain(head[header.end :], lines)
    for line, cells, fault in _records(parser, body, header, is_spaced):
        # In a feed of one column, `""` is a row whose cell is empty.
        is_blank = not any(map(str.strip, cells)) and (width > 1 or cells != [""])
        if is_blank or (
            written[0] in cells[0]
            and [cell.strip().lstrip("\ufeff") for cell in cells[:width]] == written
        ):
            continue
        if len(cells) > width and any(map(str.strip, cells[width:])):
            fault = fault or (
                f"has {len(cells)} cells, but the header has {width}; "
                f"put a cell that holds {quoted(delimiter)} in quotes"
            )
            cells[width - 1 :] = [delimiter.join(cells[width - 1 :])]
        elif len(cells) == 1 and width > 2:
            fault = fault or (
                f"has 1 cell, but the header has {width}; "
                "remove a note, or put a cell that holds a line break in quotes"
            )
        cells += [""] * (width - len(cells))
        yield Row(line, dict(zip(names, cells, strict=False)), [cells[at] for at in places], fault)


def _csv_with_limit(longest: int) -> Any:
    """A new instance of the module behind `csv`, whose limit would hold for the whole process."""
    spec = find_spec(csv.reader.__module__)
    assert spec and spec.loader
    spec.loader.exec_module(parser := module_from_spec(spec))
    parser.field_size_limit(min(longest, 2**31 - 1))
    return parser


def _records(
    parser: Any, lines: Iterator[str], header: _Header, is_spaced: bool
) -> Iterator[tuple[int, list[str], str | None]]:
    """Each record, with the number of its first line and its fault."""
    delimiter, line = header.delimiter, ""

    def remembered() -> Iterator[str]:
        nonlocal line
        for line in lines:  # noqa: UP028
            yield line

    reader = parser.reader(
        remembered(), delimiter=delimiter, strict=True, skipinitialspace=is_spaced
    )
    while True:
        before = reader.line_num
        number = header.end + before + 1
        try:
            yield number, next(reader), None
        except StopIteration:
            return
        except parser.Error:
            cells = line.rstrip("\r\n").split(delimiter)
            is_one_line = reader.line_num == before + 1
            if is_one_line and delimiter == "\t" and len(cells) == header.width:
                # Many programs write TSV with no quoting, so that a quote is only a character.
                yield number, cells, None
            elif is_one_line and line.count('"') % 2 == 0:
                yield number, cells, _BAD_QUOTES
            else:
                # There is no telling where the next row starts.
                raise Damaged(f"the row at line {number} {_BAD_QUOTES}") from None


def _find_header(parser: Any, head: list[str], column: str, likeliest: str) -> _Header:
    """The first row that names the column, with nothing above it but narrower rows, as titles."""
    declared = _DECLARED_DELIMITER(head[0])
    lines = ["", *head[1:]] if declared else head
    found, widest = [], list[str]()
    for delimiter in declared[1] if declared else dict.fromkeys(likeliest + _DELIMITERS):
        reader, rows, most_above = parser.reader(lines, delimiter=delimiter), [], 0
        with suppress(parser.Error):
            for cells in reader:
                rows.append((cells, reader.line_num))
        for at, (cells, end) in enumerate(rows):
            named = [name for cell in cells if (name := cell.strip().strip('"'))]
            if _like(column, named) and most_above < max(2, len(named)):
                width = min(len(cells), max(_used_width(below) for below, _ in rows[at:]))
                found.append(
                    ((len(named) > 1, -end, len(named)), _Header(cells, end, delimiter, width))
                )
            if most_above < 2 and len(named) > len(widest) and "<" not in "".join(named):
                widest = named
            most_above = max(most_above, len(named))
    if not found:
        raise _no_column(column, widest)
    return max(found, key=lambda candidate: candidate[0])[1]


def _used_width(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _distinct(names: list[str]) -> list[str]:
    """Name the columns that have no name, or that of an earlier one, by their place."""
    taken, distinct = set(names), dict[str, None]()
    for place, written in enumerate(names, 1):
        name = written
        while not name or name in distinct or (name != written and name in taken):
            name = f"{name or 'column'}_{place}"
        distinct[name] = None
    return list(distinct)


def _like(column: str, names: Iterable[str]) -> list[int]:
    folded = column.strip().casefold()
    return [at for at, name in enumerate(names) if name.strip().casefold() == folded]


def _place(column: str, names: Sequence[str]) -> int:
    places = [at for at, name in enumerate(names) if name == column] or _like(column, names)
    if not places:
        raise _no_column(column, names)
    if len(places) > 1:
        raise Damaged(f"has {len(places)} columns named {quoted(column)}; rename all but one")
    return places[0]


def _no_column(column: str, names: Sequence[str]) -> Damaged:
    listed = ", ".join(quoted(name, 40) for name in names[:20])
    remedy = f"; its header has {listed}" if names else "; its first row must name the columns"
    return Damaged(f"has no column {quoted(column)}{did_you_mean(column, names) or remedy}")
