"""Sorts the rows below a table's header into data, notes, empty rows and further headers."""

from functools import cached_property
from itertools import count

from turbohtml import Element

from html2rdf.dom.tables.columns import NamedColumn
from html2rdf.dom.tables.grid import Grid, GridRow
from html2rdf.dom.tables.header_names import HeaderName
from html2rdf.dom.tables.headers import TableHead, TableRow, starts_with_number


class TableBody:
    """The rows below a table's header, sorted into data rows and notes.

    Empty rows and further header rows are dropped.
    """

    def __init__(
        self, table: Element, grid: Grid, head: TableHead, columns: list[NamedColumn]
    ) -> None:
        self.rows: list[Element] = []
        self.lines: list[GridRow] = []
        self.notes: list[Element] = []
        self.renamed: dict[int, str] = {}
        """Maps a column's position to its new name, if a second header row renames that column."""
        self._header_signatures = {_signature(row) for row in head.rows if row.names}
        self._keys_by_place: dict[int, set[str]] = {}
        for column in columns:
            keys = {key for name in column.path for key in name.keys}
            self._keys_by_place.update(dict.fromkeys(column.places, keys))
        self._first_group = grid.rows[0].parent if grid.rows else None
        self._table = table
        self._is_one_column = grid.width == 1 or (
            len(columns) == 1 and len(columns[0].places) >= grid.width
        )
        self._sort_rows(grid, head)

    @cached_property
    def _has_row_headers(self) -> bool:
        return self._table.select_one("th + td") is not None

    def _sort_rows(self, grid: Grid, head: TableHead) -> None:
        header_markup = self._table.select("th + th, td + th, th[colspan], thead tr")
        possible_headers = {element.closest("tr") for element in header_markup}
        header_texts = {text for row in head.rows for text in _texts_without_spaces(row)}
        header_initials = {text[:1] for text in header_texts}
        has_several_columns = not self._is_one_column
        renames: dict[int, str] = {}
        keep_row, keep_line = self.rows.append, self.lines.append
        # This loop runs for every row, so its tests are inline. Only a row that could be empty, a
        # note or a repeated header is examined with the slow `TableRow`.
        for y, element, line in zip(count(head.end), grid.rows[head.end :], grid.lines[head.end :]):
            text = element.text
            initial = text.lstrip()[:1]
            may_repeat_header = initial in header_initials and "".join(text.split()) in header_texts
            if (
                may_repeat_header
                or not (line and initial and initial.isprintable())
                or (has_several_columns and line[0] is line[-1])
                or element in possible_headers
            ):
                row = TableRow(grid, y)
                if may_repeat_header and _signature(row) in self._header_signatures:
                    continue
                if not self._classify(row, renames):
                    continue
            # A further header renames columns only if a data row follows it.
            if renames:
                self.renamed.update(renames)
                renames.clear()
            keep_row(element)
            keep_line(line)

    def _classify(self, row: TableRow, renames: dict[int, str]) -> bool:
        """Return whether a table row holds data.

        A note is added to `notes`. A header row's new column names are added to `renames`.
        """
        if row.is_empty:
            return False
        if self._is_note(row):
            self.notes.append(row.element)
            return False
        if not self._is_header(row):
            return True
        for place, name in _names_by_place(row):
            if place in self._keys_by_place and name.keys.isdisjoint(self._keys_by_place[place]):
                renames[place] = name.text
        return False

    def _is_note(self, row: TableRow) -> bool:
        """Return whether a row is a heading or a remark across the table, and not data."""
        if self._is_one_column:
            return False
        if row.is_full_width:
            return True
        if not (row.is_title and row.is_all_th):
            return False
        # If data rows begin with a `th`, then a row with only a `th` is data without values.
        return row.line.count(row.cells[0]) > 1 or not self._has_row_headers

    def _is_header(self, row: TableRow) -> bool:
        """Return whether a row among the data rows of a table is another header row."""
        if not (row.is_all_th or (row.in_thead and row.element.parent != self._first_group)):
            return False
        if row.has_column_scope and not row.has_figures:
            return True
        is_repeated = {
            name: not name.keys.isdisjoint(self._keys_by_place.get(place, ()))
            for place, name in _names_by_place(row)
        }
        if is_repeated and all(is_repeated.values()):
            return True
        below = row.below()
        if len(is_repeated) < 2 or below is None:
            return False
        if any(
            repeated and not starts_with_number(name.text) for name, repeated in is_repeated.items()
        ):
            return True
        # A row of `th` with numbers is more likely a totals row than a header.
        return row.in_thead or (not row.has_figures and not below.is_all_th)


def _names_by_place(row: TableRow) -> list[tuple[int, HeaderName]]:
    return [(place, row.names[cell]) for place, cell in enumerate(row.line) if cell in row.names]


def _signature(row: TableRow) -> tuple[str, ...]:
    """Return a key for comparing table rows, to detect a header row that is repeated lower down.

    The key holds the exact texts of the cells. For a row with only one text, it has the tags too.
    """
    texts = tuple(name.text for name in row.names.values())
    return texts if len(texts) > 1 else (*texts, *(f"<{cell.tag}>" for cell in row.own_cells))


def _texts_without_spaces(row: TableRow) -> list[str]:
    """Return the whole text and the visible text of a table row, each without any white space."""
    texts = (row.element.text, "".join(name.text for name in row.names.values()))
    return ["".join(text.split()) for text in texts]
