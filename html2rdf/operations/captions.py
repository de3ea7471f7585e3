"""Finds the header or label of a value's element, for a unit, hemisphere or time zone in it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, compress, islice, repeat
from operator import attrgetter
from typing import Any, Generic, TypeVar

from html2rdf.dom import Element, Node
from html2rdf.dom.tables import Table, read_table
from html2rdf.dom.tables.headers import starts_with_number
from html2rdf.dom.text import BLOCKS
from html2rdf.dom.visible_text import visible_text
from html2rdf.engine.context import Context
from html2rdf.errors import InvalidValue
from html2rdf.operations.tables import ANY_CELL, KnownRows
from html2rdf.values import language_tag
from html2rdf.values.characters import MAX_CAPTION_LENGTH

_Fact = TypeVar("_Fact")

_TABLE = "table, [role=table], [role=grid], [role=treegrid]"
_FOOTNOTE = "sup:has(a), a > sup, [role=doc-noteref]"
_MAX_ELEMENTS_BEFORE_DATA = 500
_MAX_LEVELS_UP = 3
_MAX_SIBLINGS_BEFORE = 4
# A unit is one word, or two short ones such as `sq ft`. A longer text may label the next value.
_MAY_BE_UNIT = re.compile(r"[^\s\d:()\[\]]{1,12}|[^\d:()\[\]]{1,8}").fullmatch
# A quick first test for the first cells of a long table.
_MAY_STATE_FACT = re.compile(r"[(\[（/$€£¥°]|, | in |illion|000|UTC|GMT|[Tt]ime|itude").search


class Captions(Generic[_Fact]):
    """Finds one kind of fact, such as a unit, in the headers and labels of elements."""

    def __init__(self, read: Callable[[str, str | None, bool], _Fact | None], label: str) -> None:
        """`label` is the text of the rule's `label` key, or "".

        `read(caption, language_tag, is_sure)` returns the fact that a caption states, or `None`.
        `is_sure` is false for a text that may be a name or a value, such as a row's first cell.
        """
        self._read, self._rule_label = read, label

    def fact_of(self, element: Node, locale: str | None, context: Context) -> _Fact | None:
        """Return the fact in an element's nearest header or label, or `None` if there is none."""
        if self._rule_label and (label := self._fact_in(self._rule_label, locale, is_sure=True)):
            return label
        element = context.tree.original(element)
        cell = element.closest(ANY_CELL)
        if element != cell and (
            label := self._fact_after(element, locale) or self._fact_before(element, cell, locale)
        ):
            return label
        if cell is None:
            return None
        return self._facts_in_table(cell.closest(_TABLE), locale, context).get(cell)

    def facts_of(
        self, elements: list[Any], locale: str | None, context: Context
    ) -> set[_Fact | None]:
        """Return the distinct results of `fact_of` for many elements, quickly for table cells."""
        tables = set(map(Node.closest, elements, repeat(_TABLE)))
        if (
            not self._rule_label
            and len(tables) == 1
            and set(map(attrgetter("tag"), elements)) == {"td"}
        ):
            table = tables.pop()
            if table is not None:
                return set(map(self._facts_in_table(table, locale, context).get, elements))
        return {self.fact_of(element, locale, context) for element in elements}

    def _fact_in(self, caption: str, locale: str | None, *, is_sure: bool) -> _Fact | None:
        return self._read(caption, language_tag(locale or ""), is_sure)

    def _fact_after(self, element: Node, locale: str | None) -> _Fact | None:
        """Return the fact in the word that follows an element in its line: `<b>900</b> ft`."""
        after = element.next_sibling
        if after is not None and not isinstance(after, Element) and not after.text.strip():
            after = after.next_sibling
        if after is None or any(getattr(node, "tag", "") in BLOCKS for node in (element, after)):
            return None
        word = _caption_text(after).rstrip(",;")
        return self._fact_in(f"({word})", locale, is_sure=False) if _MAY_BE_UNIT(word) else None

    def _fact_before(self, element: Node, cell: Node | None, locale: str | None) -> _Fact | None:
        """Return the fact in the label just before an element, such as its `dt`."""
        for node in islice((element, *element.ancestors), _MAX_LEVELS_UP):
            if node == cell:
                break
            if before := next(_texts_before(node), None):
                label, text = before
                is_sure = text.endswith(":") or getattr(label, "tag", "") in ("dt", "label")
                # Any other text may be the previous value, whose unit is its own.
                if is_sure or text.endswith((")", "]")):
                    return self._fact_in(text, locale, is_sure=is_sure)
                break
        return None

    def _facts_in_table(
        self, element: Element | None, locale: str | None, context: Context
    ) -> dict[Node, _Fact]:
        """Return the fact of each cell of a table whose header, row or `caption` states one."""
        memo, key = context.tree.memo, (self, element, locale)
        if key not in memo:
            table = _table_of(element, context) if element is not None else None
            memo[key] = {}
            if table and element is not None:
                memo[key] = self._facts_of_title(element, table, locale)
                memo[key] |= self._facts_by_cell(table, locale)
        facts: dict[Node, _Fact] = memo[key]
        return facts

    def _facts_of_title(
        self, element: Element, table: Table, locale: str | None
    ) -> dict[Any, _Fact]:
        """Give every cell the fact in the table's `caption` element, such as `Heights in feet`."""
        first = next(element.iter_elements(), None)
        if first is None or first.tag != "caption":
            return {}
        fact = self._fact_in(_caption_text(first), locale, is_sure=False)
        return dict.fromkeys(chain.from_iterable(table.cells), fact) if fact else {}

    def _facts_by_cell(self, table: Table, locale: str | None) -> dict[Node, _Fact]:
        facts: dict[Any, _Fact] = {}
        has_header = any(table.paths)
        lines = table.cells
        if has_header:
            texts = [line[0].text if line[0] is not None else "" for line in lines]
            lines = list(compress(lines, map(_MAY_STATE_FACT, texts)))
        for line in lines:
            # In a table without a header, labels and values may alternate along a row.
            label = None
            for place, cell in enumerate(line):
                if cell is None:
                    continue
                if label:
                    facts[cell] = label
                alternates = not (has_header or place % 2 or starts_with_number(cell.text))
                if place == 0 or cell.tag == "th" or alternates:
                    is_sure = not has_header and (place == 0 or cell.tag == "th")
                    label = self._fact_in(_caption_text(cell), locale, is_sure=is_sure)
        for place, headers in enumerate(table.paths):
            # The lowest header is the nearest.
            found = (self._fact_in(_caption_text(h), locale, is_sure=True) for h in headers[::-1])
            if label := next(filter(None, found), None):
                facts.update(dict.fromkeys([line[place] for line in table.cells], label))
        return facts


def _table_of(element: Element, context: Context) -> Table | None:
    """Return a table as `rows` has read it, or else read it now. `None` means it is too large."""
    known_rows = context.run.state(KnownRows)
    for row in islice(element.iter_elements(), _MAX_ELEMENTS_BEFORE_DATA):
        if row in known_rows and row.closest(_TABLE) == element:
            return known_rows[row][0]
    memo = context.tree.memo
    if (_table_of, element) not in memo:
        memo[_table_of, element] = None
        with suppress(InvalidValue):
            memo[_table_of, element] = read_table(element, ())
    table: Table | None = memo[_table_of, element]
    return table


def _texts_before(node: Node) -> Iterator[tuple[Node, str]]:
    """Yield the nearest siblings before a node that have text, each with that text.

    The other `dd` elements of a `dd`'s term are skipped.
    """
    sibling = node
    for _ in range(_MAX_SIBLINGS_BEFORE):
        if (before := sibling.previous_sibling) is None:
            return
        sibling = before
        if getattr(sibling, "tag", "") != "dd" and (text := _caption_text(sibling)).strip(": "):
            yield sibling, text


def _caption_text(node: Node) -> str:
    """Return the visible text of a header or label without its footnote marks, or "…" if long."""
    text = node.text.strip()
    if len(text) > 4 * MAX_CAPTION_LENGTH:
        return "…"
    if isinstance(node, Element) and node.select_one("*") is not None:
        return visible_text(node, frozenset(node.select(_FOOTNOTE)))
    return text
