"""Actions that read tables by their headers and labels."""

from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.dialects import selector
from html2rdf.engine.batches import page_by_page, sole_members
from html2rdf.engine.context import Context
from html2rdf.engine.items import REFUSED, Batched, Function, Item, Kind, refuse
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, ActionOptions, Stage, Study, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue
from html2rdf.operations.finding import as_slice
from html2rdf.operations.sections import MOST_SECTIONS_OVER_ONE_NODE

if TYPE_CHECKING:
    from html2rdf.dom.tables import Table

_ANY_CELL = "td, th, [role$=cell], [role$=header]"
ROW, CELL = "a row", "a cell"
"""What Rows and Cells provide. A context holds the `Place` of its cell as the variable `CELL`."""


class Place(NamedTuple):
    """A cell that spans rows or columns has a place in each."""

    cell: Node
    row: Node
    headers: list[Element]

    def row_for(self, element: Node) -> Node:
        """This row for what is in the cell, but not in a table within it. Else the element."""
        is_within = element == self.cell or element.closest(_ANY_CELL) == self.cell
        is_row = element != self.cell and element.matches("tr, [role=row]")
        return self.row if is_within and not is_row else element


class KnownRows(dict[Node, tuple["Table", Any]]):
    """The table and the cells of each data row that a page has given, by its `tr`."""


@operation(
    "Rows",
    title="(data rows)",
    hint=Study.ROWS,
    takes=ELEMENTS,
    several=True,
    searches=True,
    provides=ROW,
)
def _rows(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list: the data rows of the tables, or for a `dl` each `dt` with the `dd` of its group."""
    from html2rdf.dom.tables import read_table, tables_in, unmeant_tables

    wanted = [
        column.options["data"]
        for column in setup.wiring.dependents(action)
        if column.operation is _column
    ]
    left_out = f"{action.label}: rows that are one heading or note across a table were left out"

    def rows(elements: Item, context: Context) -> Item:
        memo = context.tree.memo
        found: dict[Node, tuple[Table, Any]] = {}
        terms = {e: _terms_of(e, context.tree) for e in elements if e.matches("dl")}
        if terms:
            elements = [element for element in elements if element not in terms]
        if context.tree.sections:
            # Rows in a section are copies that have left their table behind.
            elements = [e if tables_in(e) else context.tree.original(e) for e in elements]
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
        context.run.state(KnownRows).update(found)
        return [*found, *chain.from_iterable(terms.values())]

    return rows


def _terms_of(dl: Element, tree: Tree) -> list[Element]:
    from html2rdf.dom.tables.labels import terms_and_descriptions

    pairs = [(dt, dds) for dt, dds in terms_and_descriptions(dl) if dt.closest("dl") == dl]
    if sum(len(dds) for _, dds in pairs) > 100_000 + MOST_SECTIONS_OVER_ONE_NODE * len(dl):
        raise InvalidValue("has too many terms that share their descriptions; use `each`")
    return [tree.section_of(dt, [dt, *dds]) for dt, dds in pairs]


def _column_hint(options: ActionOptions) -> str:
    if "select" in options:
        return f"nothing in that column's cells matches `{options['select']}`"
    return "the rows have no cell there" + ", or none at that `index`" * ("index" in options)


@operation(
    "Column",
    stage=Stage.FIND,
    rule_key="column",
    absorbs=("select", "index"),
    hint=_column_hint,
    keys={
        "data": Key(Shape.COLUMN, "A header's text, a path of headers, or a position.", True),
        "select": Key(Shape.ELEMENT_SELECTOR, "Looks inside the cell."),
        "index": Key(Shape.INTEGER, "Picks among columns of one name, else among the matches."),
    },
    takes=ELEMENTS,
    several=lambda options: "index" not in options and ("select" in options or None),
    searches=True,
    finds_cells=True,
    needs=(ROW, "`column` needs `rows` around it; for a feed, use `cell`"),
)
def _column(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The cell of each row that is under a header."""
    key, index = action.options["data"], action.options.get("index")
    inside = action.options.get("select")
    find = selector(inside, setup.settings.dialect).find if inside else None

    # Among alternatives, a column is missing only if all of theirs are.
    rivals = [
        a.options["data"] for a in setup.wiring.rivals.get(action, ()) if a.operation is _column
    ]

    def locate(table: "Table", context: Context) -> tuple[slice | None, slice | None]:
        """Give the column's places on the grid, if it is not refused, and what is left to pick."""
        if any(map(table.has, rivals)) and not table.has(key):
            return slice(0), None
        try:
            columns = table.columns(key)
            if isinstance(key, int) and table.has(str(key)):
                raise InvalidValue(
                    f'is both a position and a header; for the header, write "{key}"'
                )
            if len(columns) == 1:
                pick = None if index is None else as_slice(index)
                return slice(columns[0].start, columns[0].stop), pick
            if index is None or not -len(columns) <= index < len(columns):
                raise InvalidValue(
                    f"names {len(columns)} columns ({', '.join(table.headers(key)[:6])}); "
                    f"pick one with `index: 0` to `{len(columns) - 1}`, or with a path of headers"
                )
            return slice(columns[index].start, columns[index].stop), None
        except InvalidValue as misfit:
            name = " / ".join(key) if isinstance(key, tuple) else str(key)
            refuse(misfit, name, action.label, context)
            return None, None

    def cells_in(rows: Item, page: Context) -> list[Item]:
        memo, known, located = page.tree.memo, page.run.state(KnownRows), None
        results: list[Item] = []
        for row in rows:
            table, line = known.get(row) or row_around(row, known, page.tree)
            if table is not located:
                if (cells_in, table) not in memo:
                    memo[cells_in, table] = locate(table, page)
                located, (places, pick) = table, memo[cells_in, table]
            if places is None:
                results.append(REFUSED)
                continue
            cells = line[places]
            if len(cells) != 1 or cells[0] is None:
                cells = [cell for cell in dict.fromkeys(cells) if cell is not None]
            if find and cells:
                cells = find(cells, page)
            results.append(cells[pick] if pick else cells)
        return results

    def column(items: list[Item], contexts: list[Context]) -> list[Item]:
        if CELL in contexts[0].variables:
            places = [context.variables[CELL][0] for context in contexts]
            items = [list(map(p.row_for, item)) for item, p in zip(items, places, strict=True)]
        if rows := sole_members(items):
            return cells_in(rows, contexts[0])
        return [list(chain.from_iterable(cells_in(item, contexts[0]))) for item in items]

    return Batched(page_by_page(column))


def row_around(element: Node, rows: dict[Node, Any], tree: Tree) -> Any:
    for ancestor in tree.lineage(element):
        if row := rows.get(ancestor) or rows.get(tree.original(ancestor)):
            return row
    raise InvalidValue("`column` found no table row around this element")


@operation(
    "Label",
    stage=Stage.FIND,
    rule_key="label",
    hint=Study.LABEL,
    finds_cells=True,
    keys={
        "data": Key(Shape.TEXT, "The text of a row header or `dt`.", required=True),
        "inline": Key(Shape.BOOLEAN, "Any text can be the label, and what follows it is found."),
    },
    takes=ELEMENTS,
    several=True,
    searches=True,
)
def _label(action: Action, kind: Kind, setup: Setup) -> Function:
    """The values beside a label: in a table or a description list or, with `inline`, anywhere."""
    if action.options.get("inline"):
        from html2rdf.dom.inline_labels import values_after

        text = action.options["data"]
        return lambda elements, context: [
            value for element in elements for value in values_after(text, element, context.tree)
        ]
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
