"""Operations for cross tables, in which each cell becomes a resource with a row and a column."""

from typing import TYPE_CHECKING

from html2rdf.dom import GROUP, Element
from html2rdf.dom.visible_text import visible_text
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, ItemWithVariables, Kind, refuse
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, Flow, Stage, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue
from html2rdf.operations.finding import as_slice
from html2rdf.operations.tables import (
    CURRENT_CELL,
    CURRENT_ROW,
    CellLocation,
    KnownRows,
    row_around,
)
from html2rdf.patterns import Pattern

if TYPE_CHECKING:
    from html2rdf.dom.tables import Table
    from html2rdf.dom.tables.grid import GridRow


@operation(
    "Cells",
    rule_key="cells",
    keys={
        "data": Key(
            Shape.PATTERN,
            "A pattern for column headers. With `rows`, each non-empty cell under a matching "
            "header becomes a resource.",
            required=True,
        )
    },
    hint="the cells under those headers are empty",
    takes=ELEMENTS,
    several=True,
    flow=Flow.SPREAD,
    provides=CURRENT_CELL,
    needs=(CURRENT_ROW, "`cells` needs `rows` beside it"),
    searches=True,
)
def _cells(action: Action, kind: Kind, setup: Setup) -> Function:
    """Sends on each non-empty cell under a matching header in the table rows, as its own item."""
    pattern = Pattern(action.options["data"])

    def columns_of(table: "Table", context: Context) -> list[range]:
        tree = context.tree
        if (columns_of, table) not in tree.memo:
            try:
                found = table.columns_where(lambda text: pattern.search(text, tree.slow_patterns))
            except InvalidValue as error:
                found = refuse(error, pattern.source, action.label, context)
            tree.memo[columns_of, table] = found
        columns: list[range] = tree.memo[columns_of, table]
        return columns

    def cells(rows: Item, context: Context) -> Item:
        found, known_rows = ItemWithVariables(), context.run.state(KnownRows)
        found.variables = []
        for row in rows:
            if row.tag == GROUP:
                raise InvalidValue(
                    "`cells` needs a table; in a `dl`, read each row with `dt` and `dd`"
                )
            table, row_cells = row_around(row, known_rows, context.tree)
            for column in columns_of(table, context):
                if (cell := _filled_cell(row_cells[column.start : column.stop])) is not None:
                    found.append(cell)
                    found.variables.append(
                        {CURRENT_CELL: [CellLocation(cell, row, table.paths[column.start])]}
                    )
        return found

    return cells


def _filled_cell(cells: "GridRow") -> Element | None:
    """Choose the cell that holds the value, among a row's cells under one wide header.

    A cell with visible text wins, and then a cell with a picture or link. Returns None if all are
    empty.
    """
    from html2rdf.dom.tables.headers import is_empty, is_textless

    filled = [cell for cell in cells if cell is not None and not is_empty(cell)]
    for cell in filled:
        if not is_textless(cell) and (cell.select_one("*") is None or visible_text(cell)):
            return cell
    # A cell that has only hidden text, such as a sort key, has no value.
    for cell in filled:
        if is_textless(cell) or cell.select_one("img, svg, [href]"):
            return cell
    return None


@operation(
    "Header",
    stage=Stage.FIND,
    rule_key="header",
    keys={
        "data": Key(
            Shape.INTEGER,
            "The level of the current cell's column header: 0 is the top, and -1 the lowest.",
            required=True,
        )
    },
    hint="the column's header has fewer levels",
    gives=Kind.ELEMENTS,
    several=False,
    searches=True,
    finds_cells=True,
    needs=(CURRENT_CELL, "`header` needs `cells` around it"),
)
def _header(action: Action, kind: Kind, setup: Setup) -> Function:
    """Finds the header, at the given level, of the column that the current table cell is in."""
    level = as_slice(action.options["data"])
    return lambda _, context: context.variables[CURRENT_CELL][0].headers[level]
