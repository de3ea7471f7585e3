"""A list's resources as the rows of a sheet, which goes from columns straight to N-Triples.

Most resources only get a few values, one from each rule. A context and a set of statements for
each would cost more than finding those values. A sheet gives the same bytes, and is unfolded into
ordinary resources as soon as it meets anything that it cannot hold.
"""

from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import not_
from typing import Any, NamedTuple

from html2rdf.engine.batches import Paged, Parents, TextColumn, pages_in
from html2rdf.engine.context import Context, Extraction
from html2rdf.extracted_graph import EncodedList

_FEWEST_ROWS = 3


def suit_sheet(contexts: list[Context], parents: Parents) -> bool:
    """Whether each page has one parent for many rows, which is the page's own resource.

    The parts of other resources are put in order once the page is done, which lines cannot be.
    """
    pages = pages_in(contexts)
    is_long_list = len(parents) == len(pages) and len(contexts) >= _FEWEST_ROWS * len(pages)
    return is_long_list and not any(contexts[rows.start].made_from for _, rows in pages)


class Column(NamedTuple):
    """A statement for each row that has a value: `opening`, the value and `closing`."""

    opening: str
    values: Sequence[str]
    closing: str = ""
    filled: Sequence[bool] | None = None
    """None if every row has a value."""


def cells_of(items: Any) -> tuple[list[str], list[bool] | None] | None:
    """The `values` and `filled` of a column, unless an item has several values."""
    if type(items) is TextColumn:
        return None if items.sizes else (items.texts, None)
    if max(map(len, items)) > 1:
        return None
    values = [item[0][0] if item else "" for item in items]
    return values, None if all(items) else list(map(bool, items))


class Sheet(Paged):
    """Stands for the contexts of its rows, but holds for each row that of its parent.

    They differ only in the resource, so an action that does not look at that can use them.
    """

    def __init__(
        self, parents: list[Context], link: str, terms: list[str], enter: Callable[[], list[Any]]
    ) -> None:
        """`link` starts the statement from a parent. `enter` makes the ordinary resources."""
        super().__init__(parents)
        self.pages = pages_in(parents)
        self._link, self._terms, self._enter = link, terms, enter
        self._columns: dict[str, Column] = {}
        self._unfolded: list[Context] = []

    def take(self, predicate: str, column: Column) -> bool:
        """False if the statements must go to the unfolded resources, where repeats are dropped."""
        return not self._unfolded and self._columns.setdefault(predicate, column) is column

    def unfolded(self) -> list[Context]:
        if not self._unfolded:
            self._unfolded = self._enter()
            for opening, values, closing, filled in self._columns.values():
                cells = zip(self._unfolded, values, strict=True)
                for row, value in compress(cells, filled) if filled else cells:
                    row.resource[f"{opening}{value}{closing}"] = None
        return self._unfolded

    def close(self) -> None:
        """Give each page its lines."""
        if self._unfolded:
            return
        try:
            pieces = self._pieces()
        except UnicodeEncodeError:
            self.unfolded()  # The writer reports half characters.
            return
        width = len(pieces) // len(self)
        for run, rows in self.pages:
            self._write(run, rows, b"".join(pieces[rows.start * width : rows.stop * width]))

    def _pieces(self) -> list[bytes]:
        """Row by row, four for each line."""
        subjects = list(map(str.encode, self._terms))
        row: list[bytes] = []
        for opening, _, closing, _ in self._columns.values():
            row += b"", f" {opening}".encode(), b"", f"{closing} .\n".encode()
        pieces, width = row * len(self), len(row)
        for at, (_, values, _, filled) in zip(count(0, 4), self._columns.values()):
            pieces[at::width] = subjects
            pieces[at + 2 :: width] = map(str.encode, values)
            for start in compress(count(at, width), map(not_, filled or ())):
                pieces[start : start + 4] = b"", b"", b"", b""
        return pieces

    def _write(self, run: Extraction, rows: slice, lines: bytes) -> None:
        parent, terms = self[rows.start], self._terms[rows]
        sizes = [sum(c.filled[rows]) if c.filled else len(terms) for c in self._columns.values()]
        run.graph.add_encoded_list(
            EncodedList(parent.subject, self._link, terms, lines, sum(sizes))
        )


def own_contexts(contexts: list[Context]) -> list[Context]:
    return contexts.unfolded() if type(contexts) is Sheet else contexts
