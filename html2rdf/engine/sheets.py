"""Sheets: a fast way to write a list of simple resources, such as products, as N-Triples.

A sheet is a table with a row for each resource and a column for each predicate. Most resources get
only one value from each rule, and creating a context and a set of statements for each resource
would cost more than finding those values.

A sheet produces the same bytes as ordinary resources do. As soon as it meets something that it
cannot hold, it is unfolded: its rows are turned into ordinary resources.
"""

from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import not_
from typing import Any, NamedTuple

from html2rdf.engine.batches import PagedContexts, ParentGroups, TextColumn, pages_in
from html2rdf.engine.context import Context, Extraction
from html2rdf.extracted_graph import EncodedList

_FEWEST_ROWS = 3
_PIECES_PER_LINE = 4


def can_form_sheet(contexts: list[Context], parents: ParentGroups) -> bool:
    """Return whether the new resources for a batch can be stored by column, in a `Sheet`.

    There must be enough rows, and their only parent on each page must be the page's own resource.
    The children of other resources are reordered when the page is done, and finished N-Triples
    cannot be.
    """
    pages = pages_in(contexts)
    is_long_list = len(parents) == len(pages) and len(contexts) >= _FEWEST_ROWS * len(pages)
    return is_long_list and not any(contexts[rows.start].made_from for _, rows in pages)


class SheetColumn(NamedTuple):
    """The values of one predicate for all the rows of a `Sheet`.

    The statement for a row is `opening + value + closing`, such as `<name> "`, `Ann` and `"`.
    """

    opening: str
    values: Sequence[str]
    closing: str = ""
    filled: Sequence[bool] | None = None
    """Whether each row has a value in this column, or None if every row has a value."""


def column_values(items: Any) -> tuple[list[str], list[bool] | None] | None:
    """Return one value for each item of a batch, and flags that tell which items have a value.

    The flags are None if all items have a value. The whole result is None if an item has several.
    """
    if type(items) is TextColumn:
        return None if items.sizes else (items.texts, None)
    if max(map(len, items)) > 1:
        return None
    values = [item[0][0] if item else "" for item in items]
    return values, None if all(items) else list(map(bool, items))


class Sheet(PagedContexts):
    """A table of new resources, with a row for each resource and a column for each predicate.

    A sheet is passed to actions in place of the list of the rows' contexts. To save creating those,
    it holds the context of each row's parent. The two differ only in the current resource, so any
    action that does not look at the resource can use the sheet as it is.
    """

    def __init__(
        self, parents: list[Context], link: str, terms: list[str], enter: Callable[[], list[Any]]
    ) -> None:
        """Create a sheet with no columns, and a row for each of the resources in `terms`.

        `link` is the predicate from a parent to its rows, followed by a space. `enter` creates the
        rows as ordinary resources and returns their contexts; it is called only if the sheet is
        unfolded.
        """
        super().__init__(parents)
        self.pages = pages_in(parents)
        self._link, self._terms, self._enter = link, terms, enter
        self._columns: dict[str, SheetColumn] = {}
        self._unfolded: list[Context] = []

    def add_column(self, predicate: str, column: SheetColumn) -> bool:
        """Add the values of a predicate to the sheet, and return whether that was possible.

        It is not if the sheet is unfolded or already has the predicate. The caller must then write
        to the ordinary resources, where duplicate statements are dropped.
        """
        return not self._unfolded and self._columns.setdefault(predicate, column) is column

    def unfold(self) -> list[Context]:
        """Turn the sheet's rows into ordinary resources, once, and return their contexts."""
        if not self._unfolded:
            self._unfolded = self._enter()
            for opening, values, closing, filled in self._columns.values():
                cells = zip(self._unfolded, values, strict=True)
                for row, value in compress(cells, filled) if filled else cells:
                    row.resource[f"{opening}{value}{closing}"] = None
        return self._unfolded

    def close(self) -> None:
        """Add the sheet's rows to their pages as N-Triples, unless the sheet was unfolded."""
        if self._unfolded:
            return
        try:
            pieces = self._pieces()
        except UnicodeEncodeError:
            self.unfold()  # A value has a lone surrogate, which the writer will report.
            return
        width = len(pieces) // len(self)
        for run, rows in self.pages:
            self._write(run, rows, b"".join(pieces[rows.start * width : rows.stop * width]))

    def _pieces(self) -> list[bytes]:
        """Return the sheet's N-Triples as a list of byte strings to join, row by row.

        Each line has four pieces: the subject, the column's opening, the value and the closing.
        The list is filled by slice assignment, so that no Python code runs for each value.
        """
        subjects = list(map(str.encode, self._terms))
        row: list[bytes] = []
        for opening, _, closing, _ in self._columns.values():
            row += b"", f" {opening}".encode(), b"", f"{closing} .\n".encode()
        pieces, width = row * len(self), len(row)
        for offset, column in zip(count(0, _PIECES_PER_LINE), self._columns.values()):
            pieces[offset::width] = subjects
            pieces[offset + 2 :: width] = map(str.encode, column.values)
            # Blank out the line of each row that has no value in this column.
            for start in compress(count(offset, width), map(not_, column.filled or ())):
                pieces[start : start + 4] = b"", b"", b"", b""
        return pieces

    def _write(self, run: Extraction, rows: slice, lines: bytes) -> None:
        """Add the encoded lines of one page's rows to that page's graph."""
        parent, terms = self[rows.start], self._terms[rows]
        sizes = [sum(c.filled[rows]) if c.filled else len(terms) for c in self._columns.values()]
        run.graph.add_encoded_list(
            EncodedList(parent.subject, self._link, terms, lines, sum(sizes))
        )


def row_contexts(contexts: list[Context]) -> list[Context]:
    """Return the real contexts of a batch. If `contexts` is a `Sheet`, this unfolds the sheet."""
    return contexts.unfold() if type(contexts) is Sheet else contexts
