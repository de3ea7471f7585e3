"""The CSV and TSV formats, which write records as a table.

A row of an input feed stays one row, with the extracted fields added. Any other page gives a row
for each resource.

The header is known only at the end, since feeds differ in their columns, and so do the rows of JSON
Lines. So each page is first encoded as a block: a description of its columns (its layout), and then
its finished lines. At the end, the lines are reordered if they differ from the header, which is
rare.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import IO, NamedTuple, TypeAlias

from html2rdf.formats.controls import escape_terminal_codes
from html2rdf.formats.flat_records import (
    PATH_SEPARATOR,
    FieldPath,
    InnerFormulas,
    as_columns,
    as_row,
    escape_formula,
)
from html2rdf.formats.writer import PageData, Vocabulary, Writer

# These bytes can serve as markers, since neither occurs in UTF-8.
_END_OF_LAYOUT, _END_OF_BLOCK = b"\xfe", b"\xff"
_READ_SIZE = 256 * 1024

_ColumnKey: TypeAlias = tuple[str, bool]
"""Identifies a column: its name or field path, and True if the column came from the input."""


class _Layout(NamedTuple):
    """A description of the columns in the CSV lines of one page."""

    input_columns: Sequence[str]
    """The names of the columns that came from the input: a feed's columns, or just `page`."""
    paths: Sequence[FieldPath]
    """The paths of the extracted fields."""
    filled: Sequence[bool]
    """For each field path, whether any row has a value there."""

    def has_column(self) -> list[bool]:
        """Return, for each field path, whether the field gets a column.

        A field that holds only nested records gets none, since the nested fields have the columns.
        """
        parents = {path.rpartition(PATH_SEPARATOR)[0] for path in self.paths}
        return [
            is_filled or path not in parents
            for path, is_filled in zip(self.paths, self.filled, strict=True)
        ]


class CsvWriter(Writer):
    """Writes records as a CSV table, with a column for each field."""

    writes_records = True
    escapes_controls_itself = True  # The cells that a feed came with must stay as they are.
    delimiter = ","

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.rewrite = self._write_table
        self._inner_formulas = InnerFormulas(self.delimiter)

    def encode(self, data: PageData) -> bytes:
        """Return a page's block: the layout of its columns, and then its CSV lines."""
        cells, markup = data.page.cells, data.page.markup
        if cells is None:
            # An ordinary page gives a row for each record in its lists.
            fields = as_columns(data.record)
            layout, has_column = _encode_layout(
                ("page",), tuple(fields), *map(any, fields.values())
            )
            columns = list(map(self._quote_column, compress(fields.values(), has_column)))
            pages = self._quote_cells([self._inner_formulas.escape(data.iri)]) * (
                len(columns[0]) if columns else 1
            )
            lines = self._encode_rows(zip(pages, *columns, strict=True))
            return layout + escape_terminal_codes(lines) + _END_OF_BLOCK
        # A feed's row stays one row. Its cells are the user's own data and are not escaped, except
        # for the cell with the markup, which is as untrusted as any page.
        row_cells = [
            self._escape_cell(escape_formula(cell)) if cell == markup else cell
            for cell in cells.values()
        ]
        row = as_row(data.record)
        layout, has_column = _encode_layout(tuple(cells), tuple(row), *map(bool, row.values()))
        row_cells += map(self._escape_cell, compress(row.values(), has_column))
        return layout + self._encode_rows([self._quote_cells(row_cells)]) + _END_OF_BLOCK

    def _write_table(self, document: IO[bytes]) -> Iterator[bytes]:
        """Yield the final table from the blocks of all pages: the header, and then the rows."""
        # Pages share a few layouts, so each layout is parsed once and found again by its JSON.
        keys = dict.fromkeys(key for blocks in _read_blocks(document) for key, _, _ in blocks)
        layouts = {key: _Layout(*json.loads(key)) for key in keys}
        input_columns, paths = self._all_columns(list(layouts.values()))
        header = [
            self._inner_formulas.escape(escape_formula(name))
            for name in _column_names(input_columns, paths)
        ]
        yield self._encode_rows([self._quote_cells(header)])

        wanted = _column_keys(input_columns, paths)
        actual = {
            key: _column_keys(layout.input_columns, compress(layout.paths, layout.has_column()))
            for key, layout in layouts.items()
        }
        to_reorder = {key for key, columns in actual.items() if columns != wanted}
        for blocks in _read_blocks(document):
            yield b"".join(
                [
                    self._reorder(lines, actual[key], wanted) if key in to_reorder else lines
                    for key, _, lines in blocks
                ]
            )

    def _all_columns(self, layouts: list[_Layout]) -> tuple[list[str], list[FieldPath]]:
        """Return the input columns and the field paths of the whole table, from all the layouts.

        The fields are in the order in which the pipeline declares them.
        """
        input_columns = list(
            dict.fromkeys(chain.from_iterable(layout.input_columns for layout in layouts))
        )
        found = list(dict.fromkeys(chain.from_iterable(layout.paths for layout in layouts)))
        filled = {path for layout in layouts for path in compress(layout.paths, layout.filled)}
        merged = _Layout(input_columns, found, [path in filled for path in found])
        paths = compress(found, merged.has_column())
        order = {name: index for index, name in enumerate(self.vocabulary.fields)}
        return input_columns, sorted(
            paths, key=lambda path: order.get(path.split(PATH_SEPARATOR)[1], 0)
        )

    def _reorder(self, lines: bytes, actual: list[_ColumnKey], wanted: list[_ColumnKey]) -> bytes:
        """Rewrite CSV lines from the `actual` list of columns to the `wanted` list of columns."""
        ends = f"{self.delimiter}\n"
        # Each match is one cell with its quotes. A cell that is only `""` counts as empty.
        cells = re.findall(f'(?:""|("(?:[^"]++|"")*+"|[^{ends}]*+))[{ends}]', lines.decode())
        columns = {column: cells[index :: len(actual)] for index, column in enumerate(actual)}
        row_count = len(cells) // len(actual)
        empty = [""] * row_count
        return self._encode_rows(
            zip(*(columns.get(column, empty) for column in wanted), strict=True)
        )

    def _encode_rows(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Join rows of cells, which are already quoted, into lines of UTF-8."""
        # A row of one empty cell is written as `""`, since readers skip a blank line.
        lines = [line or '""' for line in map(self.delimiter.join, rows)]
        return ("\n".join(lines) + "\n").encode("utf-8", "backslashreplace")

    def _escape_cell(self, cell: str) -> str:
        """Return a cell with its inner formulas, and the codes that a terminal obeys, escaped."""
        cell = self._inner_formulas.escape(cell)
        if cell.isprintable():
            return cell
        data = cell.encode("utf-8", "backslashreplace")
        return cell if (escaped := escape_terminal_codes(data)) is data else escaped.decode()

    def _quote_column(self, cells: Sequence[str]) -> Sequence[str]:
        """Return the cells of one column, with inner formulas escaped and any quotes added."""
        # Most columns need no quotes, and one test of all their text shows that.
        joined = ["".join(cells)]
        if self._inner_formulas.may_be_in(joined[0]):
            cells = list(map(self._inner_formulas.escape, cells))
        return cells if self._quote_cells(joined) == joined else self._quote_cells(cells)

    def _quote_cells(self, cells: Sequence[str]) -> list[str]:
        """Put quotes around each cell that has a quote, a line break or a possible delimiter."""
        # Some spreadsheets split at semicolons and tabs, whatever the file's delimiter.
        delimiter = self.delimiter
        return [
            '"' + cell.replace('"', '""') + '"'
            if '"' in cell
            or delimiter in cell
            or "\n" in cell
            or "\r" in cell
            or ";" in cell
            or "\t" in cell
            else cell
            for cell in cells
        ]


class TsvWriter(CsvWriter):
    """Writes records as a table like `CsvWriter`, but with tabs between the cells."""

    delimiter = "\t"


@lru_cache(maxsize=1024)
def _encode_layout(
    input_columns: tuple[str, ...], paths: tuple[FieldPath, ...], *filled: bool
) -> tuple[bytes, list[bool]]:
    """Return the bytes that start a page's block, and whether each field path gets a column."""
    layout = _Layout(input_columns, paths, filled)
    return json.dumps(layout).encode() + _END_OF_LAYOUT, layout.has_column()


def _column_keys(input_columns: Iterable[str], paths: Iterable[FieldPath]) -> list[_ColumnKey]:
    """Return the keys that identify a table's columns: the input columns, and then the fields."""
    return [*((name, True) for name in input_columns), *((path, False) for path in paths)]


def _read_blocks(document: IO[bytes]) -> Iterator[list[tuple[bytes, bytes, bytes]]]:
    """Yield the pages' blocks from the start of the document, in lists of many blocks.

    Each block is a tuple of the encoded layout, the marker after it, and the CSV lines.
    """
    document.seek(0)
    unfinished: list[bytes] = []
    while chunk := document.read(_READ_SIZE):
        complete, end, rest = chunk.rpartition(_END_OF_BLOCK)
        if end:
            blocks = b"".join([*unfinished, complete]).split(_END_OF_BLOCK)
            yield [block.partition(_END_OF_LAYOUT) for block in blocks]
            unfinished.clear()
        unfinished.append(rest)


def _column_names(columns: list[str], paths: list[FieldPath]) -> list[str]:
    """Return the header row: the input columns, and then a dotted name for each field path.

    `@id` inside `offers` becomes `offers._id`. A name that is already taken gets `_extracted`
    added.
    """
    header, taken = columns.copy(), {name.casefold() for name in columns}
    for path in paths:
        name = ".".join(re.sub("^@", "_", field) for field in path.split(PATH_SEPARATOR)[1:])
        while name.casefold() in taken:
            name += "_extracted"
        taken.add(name.casefold())
        header.append(name)
    return header
