"""Actions that read tables by their headers and labels."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from html2rdf.dom import Node
from html2rdf.dom.dialects import selector
from html2rdf.engine.batches import sole_members
from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    ELEMENTS,
    Batched,
    Function,
    Item,
    Key,
    Kind,
    Setup,
    Shape,
    action_type,
)
from html2rdf.engine.model import Action
from html2rdf.errors import Misfit
from html2rdf.operations.finding import as_slice

if TYPE_CHECKING:
    from html2rdf.dom.tables import Table

_RIVALS = "the columns that other alternatives ask for"
_ROWS = "the table and the cells of each data row, by its `tr`"


@action_type("Rows", takes=ELEMENTS, several=True, searches=True)
def _rows(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list: the data rows of the tables, for Column to read."""
    from html2rdf.dom.tables import read_table, tables_in, unmeant_tables

    below = setup.downstream(action, short_of="Rows")
    wanted = [column.options["data"] for column in below if column.type == "Column"]
    left_out = f"{action.label}: rows that are one heading or note across a table were left out"

    def rows(elements: Item, context: Context) -> Item:
        memo = context.tree.memo
        known = memo.setdefault(_ROWS, {})
        found: dict[Node, tuple[Table, Any]] = {}
        matches = [(match, part) for match in elements for part in tables_in(match)]
        for _, part in matches:
            if (rows, part) not in memo:
                memo[rows, part] = read_table(part, wanted)
        unmeant = unmeant_tables({part: memo[rows, part] for _, part in matches}, wanted)
        for match, part in matches:
            if part not in unmeant:
                table = memo[rows, part]
                if table.notes:
                    context.run.warn(left_out)
                found.update({table.rows[i]: (table, table.cells[i]) for i in table.rows_in(match)})
        known.update(found)
        return list(found)

    return rows


@action_type(
    "Column",
    keys={
        "data": Key(Shape.COLUMN, "A header's text, a path of headers, or a position.", True),
        "select": Key(Shape.ELEMENT_SELECTOR, "Looks inside the cell."),
        "index": Key(Shape.INTEGER, "Picks among columns of one name, else among the matches."),
    },
    takes=ELEMENTS,
    several=lambda action: "index" not in action.options and ("select" in action.options or None),
    searches=True,
)
def _column(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The cell of each row that is under a header."""
    key, index = action.options["data"], action.options.get("index")
    inside = action.options.get("select")
    find = selector(inside, setup.settings.dialect).find if inside else None

    def locate(table: "Table", context: Context) -> tuple[slice, slice | None]:
        """Give the column's places on the grid, and what `index` has left to pick."""
        rivals = context.tree.memo.get((_RIVALS, action), ())
        if any(map(table.has, rivals)) and not table.has(key):
            return slice(0), None
        try:
            columns = table.columns(key)
            if isinstance(key, int) and table.has(str(key)):
                raise Misfit(f'is both a position and a header; for the header, write "{key}"')
            if len(columns) == 1:
                pick = None if index is None else as_slice(index)
                return slice(columns[0].start, columns[0].stop), pick
            if index is None or not -len(columns) <= index < len(columns):
                raise Misfit(
                    f"names {len(columns)} columns ({', '.join(table.headers(key)[:6])}); "
                    f"pick one with `index: 0` to `{len(columns) - 1}`, or with a path of headers"
                )
            return slice(columns[index].start, columns[index].stop), None
        except Misfit as misfit:
            name = " / ".join(key) if isinstance(key, tuple) else str(key)
            context.run.report(str(misfit), name, action.label)
            return slice(0), None

    def cells_in(rows: Item, page: Context) -> list[Item]:
        memo, located, results = page.tree.memo, None, []
        known = memo.get(_ROWS, {})
        for row in rows:
            table, line = known[row] if row in known else _enclosing_row(row, known)
            if table is not located:
                if (cells_in, table) not in memo:
                    memo[cells_in, table] = locate(table, page)
                located, (places, pick) = table, memo[cells_in, table]
            cells = line[places]
            if len(cells) != 1 or cells[0] is None:
                cells = [cell for cell in dict.fromkeys(cells) if cell is not None]
            if find and cells:
                cells = find(cells, page)
            results.append(cells[pick] if pick else cells)
        return results

    def column(items: list[Item], contexts: list[Context]) -> list[Item]:
        if rows := sole_members(items):
            return cells_in(rows, contexts[0])
        return [list(chain.from_iterable(cells_in(item, contexts[0]))) for item in items]

    return Batched(column)


def rival_columns(alternatives: Sequence[Sequence[Action]]) -> dict[Any, Any]:
    """For a page's memo. Among alternatives, a column is missing only if all of theirs are."""
    columns = [step for steps in alternatives for step in steps if step.type == "Column"]
    keys = [column.options["data"] for column in columns]
    return {(_RIVALS, column): keys for column in columns}


def _enclosing_row(element: Node, rows: dict[Node, Any]) -> Any:
    for ancestor in element.ancestors:
        if ancestor in rows:
            return rows[ancestor]
    raise Misfit("`column` found no table row around this element")


@action_type(
    "Label",
    keys={"data": Key(Shape.TEXT, "The text of a row header or `dt`.", required=True)},
    takes=ELEMENTS,
    several=True,
    searches=True,
)
def _label(action: Action, kind: Kind, setup: Setup) -> Function:
    """The values beside a label, in a table or a description list."""
    from html2rdf.dom.tables.labels import header_key, label_index

    key = header_key(action.options["data"])

    def label(elements: Item, context: Context) -> Item:
        memo, found = context.tree.memo, []
        for element in elements:
            if (label_index, element) not in memo:
                memo[label_index, element] = label_index(element)
            found.extend(memo[label_index, element].get(key, ()))
        return list(dict.fromkeys(found))

    return label
