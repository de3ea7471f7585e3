"""Operations that read tables and description lists by their headers and labels."""

from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.dialects import selector
from html2rdf.engine.batches import page_by_page, sole_members
from html2rdf.engine.context import Context
from html2rdf.engine.items import REFUSED, Batched, Function, Item, Kind, refuse
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action, with_steps
from html2rdf.engine.observations import Observations
from html2rdf.engine.operation import (
    ELEMENTS,
    ActionOptions,
    MissDiagnosis,
    Stage,
    always,
    operation,
)
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue
from html2rdf.operations.finding import as_slice
from html2rdf.operations.sections import BASE_SECTION_BUDGET, MOST_SECTIONS_OVER_ONE_NODE
from html2rdf.reachability import reachable

if TYPE_CHECKING:
    from html2rdf.dom.tables import Table

ANY_CELL = "td, th, [role$=cell], [role$=header]"
"""A CSS selector for the cells of an HTML table or of an ARIA table."""
_HEADERS_SHOWN = 6

CURRENT_ROW = "a row"
"""The name under which Rows provides the current table row, which Column and Cells need."""
CURRENT_CELL = "a cell"
"""The name under which Cells provides the current table cell, which Header needs.

It is also the name of the variable that holds that cell's `CellLocation`.
"""


class CellLocation(NamedTuple):
    """A table cell, with one row that it is in and the headers of one column that it is in.

    A cell that spans several rows or columns has a location for each.
    """

    cell: Node
    row: Node
    headers: list[Element]

    def row_for(self, element: Node) -> Node:
        """Return this location's row if an element is in this cell, or else the element itself.

        An element in a table that is nested inside the cell does not count as being in the cell.
        """
        is_within = element == self.cell or element.closest(ANY_CELL) == self.cell
        is_row = element != self.cell and element.matches("tr, [role=row]")
        return self.row if is_within and not is_row else element


class KnownRows(dict[Node, tuple["Table", Any]]):
    """The table rows that Rows has found on one page: each `tr`, with its table and its cells."""


@operation(
    "Rows",
    title="(data rows)",
    hint=MissDiagnosis.ROWS,
    takes=ELEMENTS,
    several=True,
    searches=True,
    provides=CURRENT_ROW,
)
def _rows(action: Action, kind: Kind, setup: Setup) -> Function:
    """Finds the data rows of the tables, as one list. In a `dl`, a row is a `dt` with the `dd`
    elements of its group.
    """
    from html2rdf.dom.tables import read_table, tables_in, tables_to_ignore

    wanted = [
        column.options["data"]
        for column in setup.wiring.dependents(action)
        if column.operation is _column
    ]
    later = reachable(setup.wiring.after(action), setup.wiring.after)
    heading_finders = [
        selector(step.options["data"], setup.settings.dialect).find
        for step in with_steps(tuple(later))
        if step.operation.rule_key == "above"
    ]
    left_out = f"{action.label}: rows that are one heading or note across a table were left out"

    def loses_notes(match: Element, table: "Table", context: Context) -> bool:
        """Return whether a match holds a heading or a note that no `above` rule reads."""
        memo = context.tree.memo
        if (loses_notes, action) not in memo:
            headings = (h for find in heading_finders for h in find([context.tree.root], context))
            memo[loses_notes, action] = {heading.closest("tr") for heading in headings}
        if match.tag == "tr":
            # A selector for single rows leaves out the other rows on purpose.
            is_read = match in memo[loses_notes, action] or table.rows_in(match)
            return not is_read and match in table.notes
        return not memo[loses_notes, action].issuperset(table.notes)

    def table_rows(elements: Item, context: Context) -> dict[Node, tuple["Table", Any]]:
        """Return each data row in or under some elements, with the row's table and cells."""
        memo = context.tree.memo
        if context.tree.sections:
            # Rows in a section are copies without their table, so go back to the page's own rows.
            elements = [e if tables_in(e) else context.tree.original(e) for e in elements]
        matches = [(match, part) for match in elements for part in tables_in(match)]
        for _, part in matches:
            if (rows, part) not in memo:
                memo[rows, part] = read_table(part, wanted)
        ignored = tables_to_ignore({part: memo[rows, part] for _, part in matches}, wanted)
        found: dict[Node, tuple[Table, Any]] = {}
        for match, part in matches:
            if part not in ignored:
                table = memo[rows, part]
                if table.notes and loses_notes(match, table, context):
                    context.run.warn(left_out)
                found.update({table.rows[i]: (table, table.cells[i]) for i in table.rows_in(match)})
        return found

    def rows(elements: Item, context: Context) -> Item:
        dl_rows = {e: _rows_of_dl(e, context.tree) for e in elements if e.matches("dl")}
        if dl_rows:
            elements = [element for element in elements if element not in dl_rows]
        found = table_rows(elements, context)
        context.run.state(KnownRows).update(found)
        return [*found, *chain.from_iterable(dl_rows.values())]

    return rows


def _rows_of_dl(dl: Element, tree: Tree) -> list[Element]:
    """Return a section for each `dt` of a description list, which holds the `dt` and its `dd`s."""
    from html2rdf.dom.tables.labels import terms_and_descriptions

    pairs = [(dt, dds) for dt, dds in terms_and_descriptions(dl) if dt.closest("dl") == dl]
    budget = BASE_SECTION_BUDGET + MOST_SECTIONS_OVER_ONE_NODE * len(dl)
    if sum(len(dds) for _, dds in pairs) > budget:
        raise InvalidValue("has too many terms that share their descriptions; use `each`")
    return [tree.section_of(dt, [dt, *dds]) for dt, dds in pairs]


def _column_hint(options: ActionOptions) -> str:
    if "select" in options:
        return f"nothing in that column's cells matches `{options['select']}`"
    if "index" in options:
        return "the rows have no cell there, or none at that `index`"
    return "the rows have no cell there"


def _column_gives_several(options: ActionOptions) -> bool | None:
    if "index" in options:
        return False
    return True if "select" in options else None


@operation(
    "Column",
    stage=Stage.FIND,
    rule_key="column",
    absorbs=("select", "index"),
    hint=_column_hint,
    keys={
        "data": Key(
            Shape.COLUMN, "A header's text, a path of headers, or a position.", required=True
        ),
        "select": Key(Shape.ELEMENT_SELECTOR, "A selector to find inside the cell."),
        "index": Key(
            Shape.INTEGER,
            "Picks one of several columns with the same header, or else one of the matches.",
        ),
    },
    takes=ELEMENTS,
    several=_column_gives_several,
    searches=True,
    finds_cells=True,
    needs=(CURRENT_ROW, "`column` needs `rows` around it; for a feed, use `cell`"),
)
def _column(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Finds the cell of each table row that is under the given header."""
    inside = action.options.get("select")
    find = selector(inside, setup.settings.dialect).find if inside else None
    steps = setup.wiring.alternative_steps.get(action, ())
    alternatives = [step.options["data"] for step in steps if step.operation is _column]

    def cells_in(rows: Item, page: Context) -> list[Item]:
        """Return the column's cells in each of some rows, or the matches of `select` in those."""
        memo, known_rows, last_table = page.tree.memo, page.run.state(KnownRows), None
        results: list[Item] = []
        for row in rows:
            table, row_cells = known_rows.get(row) or row_around(row, known_rows, page.tree)
            if table is not last_table:
                if (cells_in, table) not in memo:
                    memo[cells_in, table] = _locate_column(action, alternatives, table, page)
                last_table = table
                span, pick = memo[cells_in, table]
            if span is None:
                results.append(REFUSED)
                continue
            cells = row_cells[span]
            if len(cells) != 1 or cells[0] is None:
                # A wide cell appears once for each column that it spans, and a gap is None.
                cells = [cell for cell in dict.fromkeys(cells) if cell is not None]
            if find and cells:
                cells = find(cells, page)
            results.append(cells[pick] if pick else cells)
        return results

    def column(items: list[Item], contexts: list[Context]) -> list[Item]:
        if CURRENT_CELL in contexts[0].variables:
            # Under `cells`, read the row that the current cell was found in: it may span several.
            locations = [context.variables[CURRENT_CELL][0] for context in contexts]
            items = [
                list(map(location.row_for, item))
                for item, location in zip(items, locations, strict=True)
            ]
        if rows := sole_members(items):
            return cells_in(rows, contexts[0])
        return [list(chain.from_iterable(cells_in(item, contexts[0]))) for item in items]

    return Batched(page_by_page(column))


def _locate_column(
    action: Action, alternatives: list[Any], table: "Table", context: Context
) -> tuple[slice | None, slice | None]:
    """Find a Column action's column in a table, or report why it cannot be found.

    Returns two slices. The first selects the column's cells from a row, and is None after an error.
    The second applies `index` to the matches, and is None if there is nothing left to pick.
    """
    key, index = action.options["data"], action.options.get("index")
    # Under `first_of`, a missing column is an error only if all the alternatives are missing.
    if any(map(table.has, alternatives)) and not table.has(key):
        return slice(0), None
    try:
        columns = table.columns(key)
        if isinstance(key, int) and table.has(str(key)):
            raise InvalidValue(f'is both a position and a header; for the header, write "{key}"')
        if len(columns) == 1:
            pick = None if index is None else as_slice(index)
            return slice(columns[0].start, columns[0].stop), pick
        if index is None or not -len(columns) <= index < len(columns):
            headers = ", ".join(table.headers(key)[:_HEADERS_SHOWN])
            raise InvalidValue(
                f"names {len(columns)} columns ({headers}); "
                f"pick one with `index: 0` to `{len(columns) - 1}`, or with a path of headers"
            )
        return slice(columns[index].start, columns[index].stop), None
    except InvalidValue as error:
        name = " / ".join(key) if isinstance(key, tuple) else str(key)
        refuse(error, name, action.label, context)
        return None, None


def row_around(element: Node, rows: dict[Node, Any], tree: Tree) -> Any:
    """Return the table and the cells of the nearest known row that contains an element.

    Raises `InvalidValue` if the element is in none of the `rows`.
    """
    for ancestor in tree.lineage(element):
        if row := rows.get(ancestor) or rows.get(tree.original(ancestor)):
            return row
    raise InvalidValue("`column` found no table row around this element")


@operation(
    "Label",
    stage=Stage.FIND,
    rule_key="label",
    hint=MissDiagnosis.LABEL,
    finds_cells=True,
    keys={
        "data": Key(Shape.TEXT, "The text of a row header or `dt`.", required=True),
        "inline": Key(
            Shape.BOOLEAN, "Lets any text in the page be the label, and finds the value after it."
        ),
    },
    takes=ELEMENTS,
    several=True,
    searches=True,
    is_pure=always,
)
def _label(action: Action, kind: Kind, setup: Setup) -> Function:
    """Finds the values beside a label in a table or a description list or, with
    `inline`, anywhere.
    """
    if action.options.get("inline"):
        from html2rdf.dom.inline_labels import values_after

        text = action.options["data"]
        return lambda elements, context: [
            value for element in elements for value in values_after(text, element, context.tree)
        ]
    from html2rdf.dom.tables.header_names import header_key
    from html2rdf.dom.tables.labels import label_index

    key, rule = header_key(action.options["data"]), " / ".join(action.rule)
    longer_keys = tuple(key + mark for mark in "([,/")

    def label(elements: Item, context: Context) -> Item:
        memo, found = context.tree.memo, []
        for element in elements:
            if (label_index, element) not in memo:
                memo[label_index, element] = label_index(element)
            found.extend(memo[label_index, element].get(key, ()))
        if elements and not found:
            for other in memo[label_index, elements[0]]:
                if other.startswith(longer_keys):
                    context.run.state(Observations).note("label", rule, "", other)
        return list(dict.fromkeys(found))

    return label
