"""Finds the columns of a table by the texts of their headers."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from turbohtml import Element

from html2rdf.dom.tables.grid import GridRow, distinct_cells
from html2rdf.dom.tables.header_names import HeaderName, header_key, header_name
from html2rdf.dom.tables.headers import is_textless
from html2rdf.errors import and_more, did_you_mean, quoted

_MAX_HEADERS_LISTED = 12


class NamedColumn(NamedTuple):
    """A table's column as a reader sees it: all the positions under the same header cells."""

    places: range
    """The positions that the column covers in each row. There are several under a `colspan`."""
    path: tuple[HeaderName, ...]
    """The names of the header cells above the column, from top to bottom."""

    def __str__(self) -> str:
        texts = [quoted(name.text, 40) for name in self.path]
        return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def columns_under(levels: Sequence[GridRow]) -> list[NamedColumn]:
    """Return the columns that the given header rows of a table name, from left to right."""
    names = {cell: header_name(cell) for level in levels for cell in distinct_cells(level)}
    columns: list[NamedColumn] = []
    stop = 0
    previous: list[Element] = []
    for stack, run in groupby(zip_longest(*levels)):
        start, stop = stop, stop + sum(1 for _ in run)
        cells = [cell for cell in distinct_cells(list(stack)) if names[cell].key]
        if cells:
            if cells == previous:
                start = columns.pop().places.start
            columns.append(NamedColumn(range(start, stop), tuple(names[cell] for cell in cells)))
        previous = cells
    return columns


def split_column(column: NamedColumn, lines: Sequence[GridRow]) -> list[NamedColumn]:
    """Split a column with a wide header wherever a data row has several texts under that header.

    The parts have the same name, just as if the header were repeated above each.
    """
    start, stop = column.places.start, column.places.stop
    edges = {start, stop}
    if stop - start > 1:
        for line in lines:
            under = line[start:stop]
            with_text = [cell for cell in distinct_cells(under) if not is_textless(cell)]
            edges.update(start + under.index(cell) for cell in with_text[1:])
    return [NamedColumn(range(*ends), column.path) for ends in pairwise(sorted(edges))]


def find_columns(columns: Sequence[NamedColumn], path: Sequence[str]) -> list[NamedColumn]:
    """Return the columns whose headers, from top to bottom, include the texts of `path` in order.

    Footnote marks in headers are ignored only if no column matches exactly.
    """
    keys = [header_key(text) for text in path]
    for matches in (_matches_exactly, _matches_without_marks):
        if found := [column for column in columns if _has_in_order(column.path, keys, matches)]:
            # A single name may be on any level, but a complete path means exactly that column.
            complete = [column for column in found if len(column.path) == len(keys) > 1]
            return complete or found
    return []


def describe_headers(columns: Sequence[NamedColumn], path: Sequence[str]) -> str:
    """Return a list of a table's headers, as text for an error message.

    If a text in `path` matches no header, a "did you mean" suggestion may follow the list.
    """
    listing = ", ".join(map(str, columns[:_MAX_HEADERS_LISTED]))
    listing += and_more(len(columns) - _MAX_HEADERS_LISTED)
    known = [name.text for column in columns for name in column.path]
    unknown = next((text for text in path if not find_columns(columns, [text])), None)
    return listing if unknown is None else listing + did_you_mean(unknown, known)


def _matches_exactly(name: HeaderName, key: str) -> bool:
    return key == name.key


def _matches_without_marks(name: HeaderName, key: str) -> bool:
    return key in name.keys


def _has_in_order(
    path: Sequence[HeaderName], keys: Sequence[str], matches: Callable[[HeaderName, str], bool]
) -> bool:
    # One iterator serves all keys, so each key is searched for below the previous match.
    remaining = iter(path)
    return all(any(matches(name, key) for name in remaining) for key in keys)
