"""Finding a table's columns by their headers."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.tables.grid import GridRow, distinct
from html2rdf.dom.tables.header_names import Name, header_key, name_of
from html2rdf.dom.tables.headers import is_textless
from html2rdf.errors import did_you_mean, quoted

_LISTED = 12


class Column(NamedTuple):
    """A column as a reader sees it: the grid columns that lie under the same header cells."""

    places: range
    path: tuple[Name, ...]

    def __str__(self) -> str:
        texts = [quoted(name.text, 40) for name in self.path]
        return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def columns_under(levels: Sequence[GridRow]) -> list[Column]:
    """The named columns, left to right."""
    names = {cell: name_of(cell) for level in levels for cell in distinct(level)}

    def named_cells(stack: tuple[Element | None, ...]) -> list[Element]:
        return [cell for cell in distinct(list(stack)) if names[cell].key]

    columns: list[Column] = []
    stop = 0
    previous: list[Element] = []
    for stack, run in groupby(zip_longest(*levels)):
        start, stop = stop, stop + sum(1 for _ in run)
        cells = named_cells(stack)
        if cells:
            if cells == previous:
                start = columns.pop().places.start
            columns.append(Column(range(start, stop), tuple(names[cell] for cell in cells)))
        previous = cells
    return columns


def parts_of(column: Column, lines: Sequence[GridRow]) -> list[Column]:
    """A wide header over several texts of one row names several columns, as a repeated one does."""
    start, stop = column.places.start, column.places.stop
    edges = {start, stop}
    for line in lines if stop - start > 1 else ():
        under = line[start:stop]
        written = [cell for cell in distinct(under) if not is_textless(cell)]
        edges.update(start + under.index(cell) for cell in written[1:])
    return [Column(range(*ends), column.path) for ends in pairwise(sorted(edges))]


def find_columns(columns: Sequence[Column], path: Sequence[str]) -> list[Column]:
    """The columns whose headers hold the path's names in order, as exactly as any do."""
    keys = [header_key(text) for text in path]
    for fits in (_is_exactly, _is_without_marks):
        if found := [column for column in columns if _holds(column.path, keys, fits)]:
            # One name may stand on any level, but a whole path means that very column.
            whole = [column for column in found if len(column.path) == len(keys) > 1]
            return whole or found
    return []


def describe(columns: Sequence[Column], path: Sequence[str]) -> str:
    """List the headers, and suggest one for the first name of the path that none has."""
    listed = ", ".join(map(str, columns[:_LISTED]))
    if len(columns) > _LISTED:
        listed += f" and {len(columns) - _LISTED:,} more"
    known = [name.text for column in columns for name in column.path]
    unknown = next((text for text in path if not find_columns(columns, [text])), None)
    return listed if unknown is None else listed + did_you_mean(unknown, known)


def _is_exactly(name: Name, key: str) -> bool:
    return key == name.key


def _is_without_marks(name: Name, key: str) -> bool:
    return key in name.keys


def _holds(path: Sequence[Name], keys: Sequence[str], fits: Callable[[Name, str], bool]) -> bool:
    below = iter(path)
    return all(any(fits(name, key) for name in below) for key in keys)
