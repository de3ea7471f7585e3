"""The pages and records that the learner looks at, and a quick way to find elements in them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.inline_labels import values_after
from html2rdf.dom.lines import has_text, lines_of
from html2rdf.dom.selectors import compile_selector
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.header_names import header_key
from html2rdf.dom.tables.labels import label_index
from html2rdf.dom.tree import Finder
from html2rdf.dom.walks import search_above
from html2rdf.errors import InvalidValue

_T = TypeVar("_T")
Keys = dict[str, Any]
"""A rule as the mapping that a pipeline file holds: `{"select": ".price", "as": "decimal"}`."""


class Area(NamedTuple):
    """The part of a page that a rule is applied to: one record, or the whole page."""

    node: Node
    tree: Tree

    @property
    def nodes(self) -> list[Node]:
        """The nodes of the page that form this record: one element, or the nodes of a copy."""
        return self.tree.sections.get(self.node, [self.node])

    def find(self, selector: str) -> list[Element]:
        """Return the elements that a CSS selector matches in this page or record."""
        return compile_selector(selector)([self.node], self)

    def found(self, keys: Mapping[str, Any]) -> list[Element]:
        """Return the elements that a rule finds in this page or record.

        This is much quicker than running the rule in the engine, but it knows only the keys that
        the learner writes: `above`, `label`, `inline`, `column`, `select`, `lines`, `index` and
        `slice`.
        """
        found: list[Any] = [self.node]
        if keys.get("inline"):
            found = values_after(keys["label"], self.node, self.tree)
        elif "label" in keys:
            found = self._cells_beside(keys["label"])
        elif "column" in keys:
            found = self._cells_under(keys["column"])
        elif "above" in keys:
            found = _search_above(keys["above"])(found, self)
        if "select" in keys and found:
            found = compile_selector(keys["select"])(found, self)
        if keys.get("lines"):
            found = [line for element in found for line in self.lines_in(element)]
        if "index" in keys:
            index = keys["index"]
            found = [found[index]] if -len(found) <= index < len(found) else []
        elif "slice" in keys:
            found = found[slice(*keys["slice"])]
        return found

    def lines_in(self, element: Node) -> list[Element]:
        """Return an element for each line of text in an element. They are made only once."""
        if (Area.lines_in, element) not in self.tree.memo:
            self.tree.memo[Area.lines_in, element] = lines_of(element, self.tree)
        lines: list[Element] = self.tree.memo[Area.lines_in, element]
        return lines

    def original_nodes(self, found: Sequence[Element], keys: Mapping[str, Any]) -> list[Node]:
        """Return the page's original node for each element that a rule found.

        A rule with `lines` or `inline` finds copies of parts of the page. A copied line is
        represented by its first original node that has text.
        """
        if not keys.get("inline") and not keys.get("lines"):
            return list(found)
        nodes: list[Node] = []
        for element in found:
            line = element.closest(GROUP)
            if line is None or line is self.node or line not in self.tree.sections:
                nodes.append(element)
            elif element is line:
                nodes.append(next(filter(has_text, self.tree.sections[line])))
            else:
                originals = [
                    original
                    for member in self.tree.sections[line]
                    for original in member.iter_elements(include_self=True)
                ]
                nodes.append(originals[line.select("*").index(element)])
        return nodes

    def _cells_beside(self, label: str) -> list[Element]:
        indexes = self.tree.memo.setdefault(Area._cells_beside, {})
        if self.node not in indexes:
            indexes[self.node] = {}
            with suppress(InvalidValue):
                indexes[self.node] = label_index(self.node)
        return list(indexes[self.node].get(header_key(label), []))

    def _cells_under(self, column: str | int | list[str]) -> list[Element]:
        key = tuple(column) if isinstance(column, list) else column
        tables: dict[object, Table] = self.tree.memo.setdefault(Area._cells_under, {})
        with suppress(InvalidValue):
            if element := self.node.closest("table"):
                if (element, key) not in tables:
                    tables[element, key] = read_table(element, [key])
                table = tables[element, key]
                rows = [table.cells[row] for row in table.rows_in(self.node)]
                positions = table.columns(key)[0]
                cells = [row[position] for row in rows for position in positions]
                return [cell for cell in dict.fromkeys(cells) if cell is not None]
        return []


@lru_cache(maxsize=64)
def _search_above(selector: str) -> Finder:
    return search_above(compile_selector(selector))


class Records(NamedTuple):
    """A list of records (or of whole pages), with the rule keys that select them."""

    keys: Keys
    """The keys that select the records, such as `each` or `rows`. It is empty for whole pages."""
    areas: Sequence[Area]
    outer: tuple[Keys, ...] = ()
    """The keys of the rules that enclose the records' rule, starting at the top of the pipeline."""
    file: str = ""
    """The path of the pipeline file, which is needed to find the lookup tables beside it."""


def pages_of(trees: Sequence[Tree]) -> Records:
    """Return a list of records in which each record is one whole page."""
    return Records({}, [Area(tree.root, tree) for tree in trees])


def evenly_spaced(members: Sequence[_T], most: int) -> Sequence[_T]:
    """Return at most `most` evenly spaced members of a sequence, including the first and last."""
    if len(members) <= most:
        return members
    return [members[step * (len(members) - 1) // (most - 1)] for step in range(most)]
