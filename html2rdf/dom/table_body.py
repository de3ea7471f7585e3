"""Sifting the rows below a table's header: data, notes, empty rows and further headers."""

from turbohtml import Element

from html2rdf.dom.header_names import Name
from html2rdf.dom.table_columns import Column
from html2rdf.dom.table_grid import Grid, Line
from html2rdf.dom.table_headers import Head, Row, is_figure, scope

_OPENING = 3


class Body:
    """The data rows, the notes among them, and the columns that a later header renames."""

    def __init__(self, part: Element, grid: Grid, head: Head, columns: list[Column]) -> None:
        self.rows: list[Element] = []
        self.lines: list[Line] = []
        self.notes: list[Element] = []
        self.renamed: dict[int, str] = {}
        self._levels = {_wording(row) for row in head.rows if row.names}
        self._keys: dict[int, set[str]] = {}
        for column in columns:
            self._keys.update(dict.fromkeys(column.places, _keys(column)))
        self._first_group = grid.rows[0].parent if grid.rows else None
        self._has_row_headers = part.select_one("th + td") is not None
        self._is_one_column = grid.width == 1 or (
            len(columns) == 1 and len(columns[0].places) >= grid.width
        )
        self._sift(part, grid, head)

    def _sift(self, part: Element, grid: Grid, head: Head) -> None:
        # Most rows are plainly data by their shape and their first letters.
        marked = part.select("th + th, td + th, th[colspan], thead td, thead th")
        headed = {cell.closest("tr") for cell in marked}
        openings = tuple({start for row in head.rows for start in _openings(row)})
        renames: dict[int, str] = {}
        keep_row, keep_line = self.rows.append, self.lines.append
        for y, (element, line) in enumerate(zip(grid.rows, grid.lines, strict=True)):
            if y < head.end:
                continue
            start = element.text.lstrip()[:_OPENING]
            if (
                not (line and start and start[0].isprintable())
                or line[0] is line[-1]
                or start.startswith(openings)
                or element in headed
            ) and not self._is_data(Row(grid, y), renames):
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
        if _wording(row) in self._levels:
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
        # Totals are often set in `th` too.
        return row.in_thead or (not row.has_figures and not below.is_all_th)


def _keys(column: Column) -> set[str]:
    return {key for name in column.path for key in name.keys}


def _names_by_place(row: Row) -> list[tuple[int, Name]]:
    return [(place, row.names[cell]) for place, cell in enumerate(row.line) if cell in row.names]


def _wording(row: Row) -> tuple[str, ...]:
    """What a copy of a header row shares with it. Case counts, and for one cell its tag too."""
    texts = tuple(name.text for name in row.names.values())
    return texts if len(texts) > 1 else (*texts, *(f"<{cell.tag}>" for cell in row.own))


def _openings(row: Row) -> list[str]:
    """How the text of a copy of this row may begin."""
    texts = [cell.text for cell in row.written[:1]] + [n.text for n in row.names.values()][:1]
    return [word[:_OPENING] for text in texts for word in text.split()[:1]]
