"""Where rules look, and what their find keys give there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.inline_labels import values_after
from html2rdf.dom.lines import has_text, lines_of
from html2rdf.dom.selectors import compile_selector
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.labels import header_key, label_index
from html2rdf.errors import InvalidValue

T = TypeVar("T")
Keys = dict[str, Any]
"""The keys of a rule, as a pipeline has them."""


class Area(NamedTuple):
    """A record, or a whole page."""

    node: Node
    tree: Tree

    def find(self, selector: str) -> list[Element]:
        return compile_selector(selector)([self.node], self)

    def found(self, keys: Mapping[str, Any]) -> list[Element]:
        """What the find and pick keys that the learner writes give, without linking a rule."""
        found: list[Any] = [self.node]
        if keys.get("inline"):
            found = values_after(keys["label"], self.node, self.tree)
        elif "label" in keys:
            found = self._beside(keys["label"])
        elif "column" in keys:
            found = self._cells(keys["column"])
        if "select" in keys and found:
            found = compile_selector(keys["select"])(found, self)
        if keys.get("lines"):
            found = [line for element in found for line in lines_of(element, self.tree)]
        if "index" in keys:
            found = found[keys["index"] :][:1] if -len(found) <= keys["index"] else []
        elif "slice" in keys:
            found = found[slice(*keys["slice"])]
        return found

    def meant_by(self, found: Sequence[Element], keys: Mapping[str, Any]) -> list[Node]:
        """The area's own nodes for what was found. A line is a copy, and goes by its start."""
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
                own = [
                    e
                    for top in self.tree.sections[line]
                    for e in top.iter_elements(include_self=True)
                ]
                nodes.append(own[line.select("*").index(element)])
        return nodes

    def _beside(self, label: str) -> list[Element]:
        indexes = self.tree.memo.setdefault(Area._beside, {})
        if self.node not in indexes:
            indexes[self.node] = {}
            with suppress(InvalidValue):
                indexes[self.node] = label_index(self.node)
        return list(indexes[self.node].get(header_key(label), []))

    def _cells(self, column: str | int | list[str]) -> list[Element]:
        key = tuple(column) if isinstance(column, list) else column
        tables: dict[object, Table] = self.tree.memo.setdefault(Area._cells, {})
        with suppress(InvalidValue):
            if element := self.node.closest("table"):
                if (element, key) not in tables:
                    tables[element, key] = read_table(element, [key])
                table = tables[element, key]
                lines = [table.cells[row] for row in table.rows_in(self.node)]
                places = table.columns(key)[0]
                cells = [line[place] for line in lines for place in places]
                return [cell for cell in dict.fromkeys(cells) if cell is not None]
        return []


class Records(NamedTuple):
    """What the rules of one resource look at."""

    keys: Keys
    """`each` or `rows`; nothing for the page itself."""
    areas: Sequence[Area]
    outer: tuple[Keys, ...] = ()
    """The keys of the rules around it, from the top of the pipeline."""
    file: str = ""
    """That pipeline's path, beside which its lookups are."""


def pages_of(trees: Sequence[Tree]) -> Records:
    return Records({}, [Area(tree.root, tree) for tree in trees])


def spread(members: Sequence[T], most: int) -> Sequence[T]:
    """A sample from all along a sequence."""
    if len(members) <= most:
        return members
    return [members[step * (len(members) - 1) // (most - 1)] for step in range(most)]
