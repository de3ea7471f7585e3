"""Cross tables: a resource for each cell, which knows its row and its column's headers."""

from typing import TYPE_CHECKING

from html2rdf.dom import GROUP, Element
from html2rdf.dom.text import visible_text
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind, Placed, refuse
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, Flow, Stage, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue
from html2rdf.operations.finding import as_slice
from html2rdf.operations.tables import CELL, ROW, KnownRows, Place, row_around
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
            "Beside `rows`: one resource for each non-empty cell under a header with this pattern.",
            required=True,
        )
    },
    hint="the cells under those headers are empty",
    takes=ELEMENTS,
    several=True,
    flow=Flow.SPREAD,
    provides=CELL,
    needs=(ROW, "`cells` needs `rows` beside it"),
    searches=True,
)
def _cells(action: Action, kind: Kind, setup: Setup) -> Function:
    """One item for each non-empty cell of the rows that is under a header with the pattern."""
    pattern = Pattern(action.options["data"])

    def columns_of(table: "Table", context: Context) -> list[range]:
        tree = context.tree
        if (columns_of, table) not in tree.memo:
            try:
                found = table.columns_where(lambda text: pattern.search(text, tree.slow_patterns))
            except InvalidValue as misfit:
                found = refuse(misfit, pattern.source, action.label, context)
            tree.memo[columns_of, table] = found
        columns: list[range] = tree.memo[columns_of, table]
        return columns

    def cells(rows: Item, context: Context) -> Item:
        found, known = Placed(), context.run.state(KnownRows)
        found.variables = []
        for row in rows:
            if row.tag == GROUP:
                raise InvalidValue(
                    "`cells` needs a table; in a `dl`, read each row with `dt` and `dd`"
                )
            table, line = row_around(row, known, context.tree)
            for column in columns_of(table, context):
                if (cell := _filled_cell(line[column.start : column.stop])) is not None:
                    found.append(cell)
                    found.variables.append({CELL: [Place(cell, row, table.paths[column.start])]})
        return found

    return cells


def _filled_cell(cells: "GridRow") -> Element | None:
    """A header may span empty cells beside the one with the text, or else with a picture."""
    from html2rdf.dom.tables.headers import is_empty, is_textless

    filled = [cell for cell in cells if cell is not None and not is_empty(cell)]
    for cell in filled:
        if not is_textless(cell) and (cell.select_one("*") is None or visible_text(cell)):
            return cell
    # Hidden text alone, such as a key for sorting, is no value.
    return next((c for c in filled if is_textless(c) or c.select_one("img, svg, [href]")), None)


@operation(
    "Header",
    stage=Stage.FIND,
    rule_key="header",
    keys={
        "data": Key(
            Shape.INTEGER,
            "That level of the cell's column header, from 0, or from -1 at the lowest.",
            required=True,
        )
    },
    hint="the column's header has fewer levels",
    gives=Kind.ELEMENTS,
    several=False,
    searches=True,
    finds_cells=True,
    needs=(CELL, "`header` needs `cells` around it"),
)
def _header(action: Action, kind: Kind, setup: Setup) -> Function:
    """A header cell of the column that the current cell is in."""
    level = as_slice(action.options["data"])
    return lambda _, context: context.variables[CELL][0].headers[level]
