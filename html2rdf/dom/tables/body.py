"""Sifting the rows below a table's header: data, notes, empty rows and further headers."""

from functools import cached_property
from itertools import count

from turbohtml import Element

from html2rdf.dom.tables.columns import Column
from html2rdf.dom.tables.grid import Grid, GridRow
from html2rdf.dom.tables.header_names import Name
from html2rdf.dom.tables.headers import Head, Row, is_figure, scope


class Body:
    """The data rows, the notes among them, and the columns that a later header renames."""

    def __init__(self, part: Element, grid: Grid, head: Head, columns: list[Column]) -> None:
        self.rows: list[Element] = []
        self.lines: list[GridRow] = []
        self.notes: list[Element] = []
        self.renamed: dict[int, str] = {}
        self._levels = {_wording(row) for row in head.rows if row.names}
        self._keys: dict[int, set[str]] = {}
        for column in columns:
            self._keys.update(dict.fromkeys(column.places, _keys(column)))
        self._first_group = grid.rows[0].parent if grid.rows else None
        self._part = part
        self._is_one_column = grid.width == 1 or (
            len(columns) == 1 and len(columns[0].places) >= grid.width
        )
        self._sift(grid, head)

    @cached_property
    def _has_row_headers(self) -> bool:
        return self._part.select_one("th + td") is not None

    def _sift(self, grid: Grid, head: Head) -> None:
        marked = self._part.select("th + th, td + th, th[colspan], thead tr")
        headed = {element.closest("tr") for element in marked}
        copies = {text for row in head.rows for text in _squeezed_texts(row)}
        initials = {text[:1] for text in copies}
        is_wide = not self._is_one_column
        renames: dict[int, str] = {}
        keep_row, keep_line = self.rows.append, self.lines.append
        for y, element, line in zip(count(head.end), grid.rows[head.end :], grid.lines[head.end :]):
            # Only a row that could be empty, a note or a repeated header gets the slow look.
            text = element.text
            initial = text.lstrip()[:1]
            may_be_copy = initial in initials and "".join(text.split()) in copies
            if (
                may_be_copy
                or not (line and initial and initial.isprintable())
                or (is_wide and line[0] is line[-1])
                or element in headed
            ):
                row = Row(grid, y)
                if may_be_copy and _wording(row) in self._levels:
                    continue
                if not self._is_data(row, renames):
                    continue
            if renames:
                self.renamed.update(renames)
                renames.clear()
            keep_row(element)
            keep_line(line)

    def _is_data(self, row: Row, renames: dict[int, str]) -> bool:
        """Collect a note, or a header's new names, which count once data follows them."""
        if row.is_empty:
            return False
        if self._is_note(row):
            self.notes.append(row.element)
            return False
        if not self._is_header(row):
            return True
        for place, name in _names_by_place(row):
            if place in self._keys and name.keys.isdisjoint(self._keys[place]):
                renames[place] = name.text
        return False

    def _is_note(self, row: Row) -> bool:
        if self._is_one_column:
            return False
        if row.is_full_width:
            return True
        if not (row.is_title and row.is_all_th):
            return False
        # Among rows that begin with a `th`, one with nothing more is data without values.
        return row.line.count(row.cells[0]) > 1 or not self._has_row_headers

    def _is_header(self, row: Row) -> bool:
        if not (row.is_all_th or (row.in_thead and row.element.parent != self._first_group)):
            return False
        if all(scope(cell) == "col" for cell in row.written) and not row.has_figures:
            return True
        repeats = {
            name: not name.keys.isdisjoint(self._keys.get(place, ()))
            for place, name in _names_by_place(row)
        }
        if repeats and all(repeats.values()):
            return True
        below = row.below()
        if len(repeats) < 2 or below is None:
            return False
        if any(same and not is_figure(name.text) for name, same in repeats.items()):
            return True
        # A row of `th` with figures is more likely a totals row than a header.
        return row.in_thead or (not row.has_figures and not below.is_all_th)


def _keys(column: Column) -> set[str]:
    return {key for name in column.path for key in name.keys}


def _names_by_place(row: Row) -> list[tuple[int, Name]]:
    return [(place, row.names[cell]) for place, cell in enumerate(row.line) if cell in row.names]


def _wording(row: Row) -> tuple[str, ...]:
    """What a copy of a header row shares with it. Case counts, and for one cell its tag too."""
    texts = tuple(name.text for name in row.names.values())
    return texts if len(texts) > 1 else (*texts, *(f"<{cell.tag}>" for cell in row.own))


def _squeezed_texts(row: Row) -> list[str]:
    """The text that a copy of this row has, with or without its hidden parts, less white space."""
    texts = (row.element.text, "".join(name.text for name in row.names.values()))
    return ["".join(text.split()) for text in texts]
