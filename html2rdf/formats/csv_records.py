"""Records as a table: a feed with the extracted fields added, or a row for each resource.

The header is known only at the end, since feeds differ in their columns, and so do the rows of
JSON Lines. Until then each page is a part: its own layout, and its finished lines. Nearly always
those are already in the header's order.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import IO, NamedTuple, TypeAlias

from html2rdf.formats.controls import escape_commands
from html2rdf.formats.flat_records import STEP, FieldPath, as_columns, as_row, as_text
from html2rdf.formats.writer import PageData, Vocabulary, Writer

# UTF-8 has neither byte.
_END_OF_LAYOUT, _END_OF_PART = b"\xfe", b"\xff"

_Column: TypeAlias = tuple[str, bool]
"""A name or a path, and whether the pages came with it."""


class _Layout(NamedTuple):
    given: Sequence[str]
    """The columns that the pages came with."""
    paths: Sequence[FieldPath]
    filled: Sequence[bool]

    def has_column(self) -> list[bool]:
        """For each path. A field that holds only records has none, since their own fields do."""
        holders = {path.rpartition(STEP)[0] for path in self.paths}
        return [
            has or path not in holders for path, has in zip(self.paths, self.filled, strict=True)
        ]


class CsvWriter(Writer):
    writes_records = True
    escapes_controls_itself = True  # The cells that a feed came with must stay as they are.
    delimiter = ","

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.rewrite = self._table

    def encode(self, data: PageData) -> bytes:
        cells, markup = data.page.cells, data.page.markup
        if cells is None:
            fields = as_columns(data.record)
            layout, has_column = _layout(("page",), tuple(fields), *map(any, fields.values()))
            columns = list(map(self._quoted_column, compress(fields.values(), has_column)))
            pages = self._quoted([data.iri]) * (len(columns[0]) if columns else 1)
            lines = self._lines(zip(pages, *columns, strict=True))
            return layout + escape_commands(lines) + _END_OF_PART
        # The feed's own cells are the user's data, but the page is as untrusted as any.
        given = [
            _without_commands(as_text(cell)) if cell == markup else cell for cell in cells.values()
        ]
        row = as_row(data.record)
        layout, has_column = _layout(tuple(cells), tuple(row), *map(bool, row.values()))
        given += map(_without_commands, compress(row.values(), has_column))
        return layout + self._lines([self._quoted(given)]) + _END_OF_PART

    def _table(self, document: IO[bytes]) -> Iterator[bytes]:
        heads = dict.fromkeys(head for parts in _parts(document) for head, _, _ in parts)
        layouts = {head: _Layout(*json.loads(head)) for head in heads}
        given, paths = self._all_columns(list(layouts.values()))
        yield self._lines([self._quoted(list(map(as_text, _header(given, paths))))])
        wanted = _columns(given, paths)
        held = {
            head: _columns(layout.given, compress(layout.paths, layout.has_column()))
            for head, layout in layouts.items()
        }
        odd = {head for head, columns in held.items() if columns != wanted}
        for parts in _parts(document):
            yield b"".join(
                [
                    self._rearranged(lines, held[head], wanted) if head in odd else lines
                    for head, _, lines in parts
                ]
            )

    def _all_columns(self, layouts: list[_Layout]) -> tuple[list[str], list[FieldPath]]:
        given = list(dict.fromkeys(chain.from_iterable(layout.given for layout in layouts)))
        found = list(dict.fromkeys(chain.from_iterable(layout.paths for layout in layouts)))
        filled = {path for layout in layouts for path in compress(layout.paths, layout.filled)}
        paths = compress(
            found, _Layout(given, found, [path in filled for path in found]).has_column()
        )
        order = {name: at for at, name in enumerate(self.vocabulary.fields)}
        return given, sorted(paths, key=lambda path: order.get(path.split(STEP)[1], 0))

    def _rearranged(self, lines: bytes, held: list[_Column], wanted: list[_Column]) -> bytes:
        ends = f"{self.delimiter}\n"
        cells = re.findall(f'(?:""|("(?:[^"]++|"")*+"|[^{ends}]*+))[{ends}]', lines.decode())
        columns = {column: cells[at :: len(held)] for at, column in enumerate(held)}
        empty = [""] * (len(cells) // len(held))
        return self._lines(zip(*(columns.get(column, empty) for column in wanted), strict=True))

    def _lines(self, rows: Iterable[Sequence[str]]) -> bytes:
        lines = [line or '""' for line in map(self.delimiter.join, rows)]
        return ("\n".join(lines) + "\n").encode("utf-8", "backslashreplace")

    def _quoted_column(self, cells: Sequence[str]) -> Sequence[str]:
        joined = ["".join(cells)]
        return cells if self._quoted(joined) == joined else self._quoted(cells)

    def _quoted(self, cells: Sequence[str]) -> list[str]:
        # Some spreadsheets split at semicolons and tabs, whatever the file's delimiter.
        mark = self.delimiter
        return [
            '"' + c.replace('"', '""') + '"'
            if '"' in c or mark in c or "\n" in c or "\r" in c or ";" in c or "\t" in c
            else c
            for c in cells
        ]


class TsvWriter(CsvWriter):
    delimiter = "\t"


@lru_cache(maxsize=1024)
def _layout(
    given: tuple[str, ...], paths: tuple[FieldPath, ...], *filled: bool
) -> tuple[bytes, list[bool]]:
    """The start of a part, and whether each path has a column in it."""
    layout = _Layout(given, paths, filled)
    return json.dumps(layout).encode() + _END_OF_LAYOUT, layout.has_column()


def _without_commands(cell: str) -> str:
    if cell.isprintable():
        return cell
    data = cell.encode("utf-8", "backslashreplace")
    return cell if (escaped := escape_commands(data)) is data else escaped.decode()


def _columns(given: Iterable[str], paths: Iterable[FieldPath]) -> list[_Column]:
    return [*((name, True) for name in given), *((path, False) for path in paths)]


def _parts(document: IO[bytes]) -> Iterator[list[tuple[bytes, bytes, bytes]]]:
    """Many at a time, each partitioned at the end of its layout."""
    document.seek(0)
    begun: list[bytes] = []
    while chunk := document.read(1 << 18):
        ended, end, rest = chunk.rpartition(_END_OF_PART)
        if end:
            parts = b"".join([*begun, ended]).split(_END_OF_PART)
            yield [part.partition(_END_OF_LAYOUT) for part in parts]
            begun.clear()
        begun.append(rest)


def _header(columns: list[str], paths: list[FieldPath]) -> list[str]:
    header, taken = columns.copy(), {name.casefold() for name in columns}
    for path in paths:
        name = ".".join(re.sub("^@", "_", step) for step in path.split(STEP)[1:])
        while name.casefold() in taken:
            name += "_extracted"
        taken.add(name.casefold())
        header.append(name)
    return header
