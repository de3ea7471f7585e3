"""Finding the repeated record around a picked element, and the rule that makes its resources."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Records
from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.authoring.learning.tables import cells_of
from html2rdf.authoring.yaml_text import short_form
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.lines import has_text
from html2rdf.dom.tables import read_table
from html2rdf.dom.text import normalize, text_of
from html2rdf.dom.tree import child_elements, siblings_until
from html2rdf.errors import InvalidValue
from html2rdf.studio.picking.finding import Picked, RuleFinder
from html2rdf.studio.picking.lists import learnt_lists, line_around
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import MAKE_RESOURCES

_FEWEST_PLAIN_CARDS = 3
_MOST_LISTS = 3
_is_plain_label = re.compile(r"\w[\w .:#/-]{0,39}").fullmatch
_TITLES = "h2, h3, h4, h5, h6"


class NewRecords(NamedTuple):
    """A resource rule that the studio may add around a picked field."""

    rule: PointedRule
    within: Owner
    """The resources that the rule would make."""
    is_table: bool = False
    """Whether the records are the rows of a table with a header, or parts of a table's rows."""
    is_guess: bool = False
    """Whether only the values repeat, and the markup does not show records."""
    label: str = ""
    """The label of the picked field, if the records were found by having that label once each."""


class RecordFinder:
    """Learns resource rules that go inside the resource rule `owner`."""

    def __init__(self, pointer: Pointer, owner: Owner) -> None:
        self._pointer, self._owner = pointer, owner
        self._finder = RuleFinder(pointer, owner, MAKE_RESOURCES)

    def rule(self, picked: Picked, alike: bool) -> PointedRule | None:
        """Return the `each` or `rows` that makes a resource of each picked element, or None."""
        if not alike or picked.unwanted or not all(map(_data_rows, picked.wanted)):
            best = self._finder.rule(picked, alike)
            return best and best._replace(keys={"each": short_form(best.keys)})
        if records := self._side_by_side(picked.wanted[0]):
            return records.rule
        around = dict.fromkeys(element.closest("table") for element in picked.wanted)
        tables = [table for table in around if table is not None]
        best = None
        if picked.wanted[0].tag == "tr":
            best = self._finder.rule(Picked(self._with_same_header(tables), []), False)
        best = best or self._finder.rule(Picked(tables, []), False)
        if best is None:
            return None
        matches = [row for table in best.matches for row in _data_rows(table)]
        return best._replace(keys={"rows": short_form(best.keys)}, matches=matches)

    def around(self, field: Element, clicked: Node, same_label: list[Element]) -> list[NewRecords]:
        """Return the lists of records that hold a picked field and lack a rule, the best first.

        `clicked` is the field or one of its texts. `same_label` are the elements that have the
        field's label, if it is read after one.
        """
        marked = self._by_markup(field, same_label)
        if marked and (cards := self._around_labelled_rows(marked, field)):
            return [cards]
        lists = [marked] if marked else []
        if self._owner.maker is None and not (marked and marked.is_table):
            own = marked.within.element_around(field) if marked else None
            # The learner compares values too, and so leaves out a heading or a "Back" link.
            if marked and own is not None:
                if learnt := next(self._learnt(clicked, [own], is_guess=False), None):
                    surplus = len(marked.rule.matches) - len(learnt.rule.matches)
                    is_better = surplus > 0 or (surplus == 0 and not _is_plain(marked.rule))
                    lists.insert(0 if is_better else 1, learnt)
            elif (row := field.closest("tr")) is not None and len(child_elements(row)) > 2:
                lists += islice(self._learnt(clicked, [row], is_guess=True), 1)
            lists += self._learnt(clicked, line_around(clicked), is_guess=True)
        by_size: dict[int, NewRecords] = {}
        for records in map(self._without_blanks, lists):
            by_size.setdefault(len(records.rule.matches), records)
        return list(by_size.values())[:_MOST_LISTS]

    def _around_labelled_rows(self, rows: NewRecords, field: Element) -> NewRecords | None:
        """Return the real records, if `rows` are only their fields, each with a label and a value.

        That shows in the first text of the picked row, which recurs in a few of the other rows.
        """
        own = rows.within.element_around(field)
        if own is None or rows.is_table or (first := _first_text(own)) is None:
            return None
        label = normalize(first.data)
        same = [
            row
            for row in rows.rule.matches
            if (text := _first_text(row)) is not None and normalize(text.data) == label
        ]
        if field in first.ancestors or len(same) > len(rows.rule.matches) / 2:
            return None
        cards = self._one_for_each(own, same, label) if type(own) is Element else None
        return cards and cards._replace(label=label.rstrip(":： "))

    def _learnt(self, clicked: Node, record: list[Node], *, is_guess: bool) -> Iterator[NewRecords]:
        """Yield the lists that the learner finds, given the nodes of one record as its example."""
        for found in learnt_lists(clicked, record, self._pointer.outline):
            yield self._from_learner(found, clicked)._replace(is_guess=is_guess)

    def _from_learner(self, records: Records, clicked: Node) -> NewRecords:
        elements = [node for node, _ in records.areas if type(node) is Element]
        within = Owner(records.areas[0].tree, elements=list(elements))
        within.is_rows = "rows" in records.keys
        rule, own = PointedRule(records.keys, elements, ""), within.element_around(clicked)
        if _is_plain(rule) and type(own) is Element:
            return self._records_by(self._widest(rule, own))
        return NewRecords(rule, within)

    def _without_blanks(self, records: NewRecords) -> NewRecords:
        """Return the records without those that show nothing, such as a spacer between rows."""
        rule = records.rule
        if rule.keys.keys() == {"rows"}:
            return self._without_subheadings(records)
        filled = [match for match in rule.matches if text_of(match) or match.select_one("img")]
        if not _is_plain(rule) or len(filled) == len(rule.matches):
            return records
        selector = rule.keys["each"] + r":matches(\S)"
        narrower = self._pointer.rule_with({"select": selector}, self._owner.elements)
        if narrower.matches != filled:
            return records
        return self._narrowed(records, rule._replace(keys={"each": selector}, matches=filled))

    def _without_subheadings(self, records: NewRecords) -> NewRecords:
        """Return a table's rows without those that fill at most one cell, such as `March`."""
        tree, filled_by_row = self._owner.tree, dict[Element, set[int]]()
        for row in records.rule.matches:
            cells = enumerate(cells_of(row, tree))
            filled_by_row[row] = {at for at, cell in cells if cell is not None and text_of(cell)}
        real = [row for row, filled in filled_by_row.items() if len(filled) > 2]
        others = [filled for filled in filled_by_row.values() if len(filled) <= 2]
        if not real or not others or max(map(len, others)) > 1:
            return records
        columns = set.intersection(*(filled_by_row[row] for row in real)).difference(*others)
        if not columns:
            return records
        keys = records.rule.keys | {"where": {"column": min(columns)}}
        rule = records.rule._replace(keys=keys, matches=real)
        return self._narrowed(records, rule, is_rows=True)

    def _narrowed(
        self, records: NewRecords, rule: PointedRule, *, is_rows: bool = False
    ) -> NewRecords:
        """Return the same list of records, with a rule that selects only some of them."""
        return records._replace(rule=rule, within=self._records_by(rule, is_rows=is_rows).within)

    def _by_markup(self, field: Element, same_label: list[Element]) -> NewRecords | None:
        """Return the records around a field that the markup shows, such as rows or cards."""
        row = field.closest("tr")
        if row is not None and self._is_inside_owner(row) and (parts := self._side_by_side(row)):
            return parts
        is_row = row is not None and bool(_data_rows(row))
        if not is_row and (records := self._one_for_each(field, same_label)):
            return records
        element = row if is_row else self._pointer.record_around(field) or self._card_around(field)
        if element is None or not self._is_inside_owner(element):
            return None
        rule = self.rule(Picked([element], []), True)
        if rule is None:
            return None
        if not is_row and element != field:
            rule = self._widest(rule, element)
        return self._records_by(rule, is_rows=is_row)

    def without(self, records: NewRecords, kept: Element, unwanted: list[Node]) -> NewRecords:
        """Return the records without the unwanted ones, or unchanged if no rule can do that."""
        picked = Picked([kept], [match for match in records.rule.matches if match in unwanted])
        [(key, selector), *others] = records.rule.keys.items()
        if others or not isinstance(selector, str) or not picked.unwanted:
            return records
        rule = self.rule(picked, True) if key == "each" else None
        if rule and set(rule.matches) == set(records.rule.matches).difference(unwanted):
            return self._records_by(rule)
        whole = self._pointer.rule_with({"select": selector}, self._owner.elements)
        if whole.matches != records.rule.matches:
            return records
        if (rule := self._finder.without_elements(whole, picked)) is None:
            return records
        rule = rule._replace(keys={key: rule.keys["select"]})
        return self._narrowed(records, rule, is_rows=records.within.is_rows)

    def _with_same_header(self, tables: list[Element]) -> list[Element]:
        """Return some tables, and the others in their page or record that have the same header.

        A long list is often split into several tables, such as one for each month.
        """
        home, headers = self._owner.element_around(tables[0]), list(map(_header_of, tables))
        others = home.select("table") if home is not None else []
        alike = [table for table in others if _header_of(table) in headers]
        return list(dict.fromkeys(tables + alike))

    def _records_by(self, rule: PointedRule, *, is_rows: bool = False) -> NewRecords:
        within = Owner(self._owner.tree, elements=list(rule.matches), is_rows=is_rows)
        return NewRecords(rule, within, is_rows)

    def _is_inside_owner(self, element: Element) -> bool:
        return not set(self._owner.elements).isdisjoint(element.ancestors)

    def _one_for_each(
        self, field: Element, same_label: list[Element], label: str = ""
    ) -> NewRecords | None:
        """Return the records that each hold one of the values of a repeated label, or None."""
        if len(same_label) < _FEWEST_PLAIN_CARDS or field not in same_label:
            return None
        card = self._widest_element(field, same_label)
        rule = self.rule(Picked([card], []), True) if card != field else None
        if rule is None:
            return None
        if len(rule.matches) > len(same_label) and _is_plain(rule) and _is_plain_label(label):
            selector = f"{rule.keys['each']}:contains({label})"
            rule = self._pointer.rule_with({"select": selector}, self._owner.elements)
            rule = rule._replace(keys={"each": selector})
        records = self._records_by(rule)
        fits = records.within.count_holding(same_label) == len(same_label) == len(rule.matches)
        return records if fits else None

    def _card_around(self, field: Element) -> Element | None:
        """Return the element around a title that holds none of the titles like it, or None.

        This finds cards that have too little text to look like records by themselves.
        """
        title = field.closest(_TITLES)
        alike = self._pointer.similar_to(title) if title is not None else []
        if title is None or len(alike) < _FEWEST_PLAIN_CARDS:
            return None
        card = self._widest_element(title, alike)
        return None if card == title else card

    def _widest(self, rule: PointedRule, element: Element) -> PointedRule:
        """Return a rule for the outermost elements that each hold exactly one of the records.

        Fields that are picked later are then more likely to lie inside the record.
        """
        widest = self._widest_element(element, rule.matches)
        wider = self.rule(Picked([widest], []), True) if widest != element else None
        if not wider or len(wider.matches) != len(rule.matches):
            return rule
        return wider if self._records_by(wider).within.holds_all(rule.matches) else rule

    def _widest_element(self, element: Element, alike: list[Element]) -> Element:
        """Return an element's outermost ancestor on a level where all of `alike` stay apart."""
        members: set[Node | None] = set(alike)
        widest, parents = element, set(self._owner.elements)
        for ancestor in element.ancestors:
            members = {member.parent for member in members if member is not None}
            if len(members) < len(alike) or ancestor in parents:
                break
            if type(ancestor) is Element:
                widest = ancestor
        return widest

    def _side_by_side(self, element: Element) -> NewRecords | None:
        """Return the records of a table that has several in each row, given a row or the table."""
        table, rows = element.closest("table"), _data_rows(element)
        if table is None:
            return None
        if rows:
            width = _period(_header_of(table))
        else:
            rows = [row for row in table.select("tr") if row.closest("table") == table]
            width = _period([_layout_of(cell) for cell in child_elements(rows[0])] if rows else [])
        found = self._finder.rule(Picked([table], []), False) if width else None
        if found is None or found.keys.keys() != {"select"}:
            return None
        first_cell = "td" if width == 1 else f"td:nth-child({width}n+1)"
        starts = [cell for row in rows for cell in child_elements(row)[::width]]
        filled = [cell for cell in starts if text_of(cell) or cell.select_one("img")]
        # The header may consist of `td` elements, and the last row may be half empty.
        for cells in (first_cell, f"tr + tr > {first_cell}"):
            for condition in ("", ":not(:empty)", r":matches(\S)"):
                keys = {"select": f"{found.keys['select']} {cells}{condition}"}
                rule = self._pointer.rule_with(keys, self._owner.elements)
                if [cell for cell in rule.matches if table in cell.ancestors] == filled:
                    return self._cell_records(rule, first_cell, width)
        return None

    def _cell_records(self, rule: PointedRule, first_cell: str, width: int) -> NewRecords:
        """Return records of `width` cells each, given the rule that finds their first cells."""
        rule = rule._replace(keys={"each": rule.keys["select"]})
        if width == 1:
            return self._records_by(rule)._replace(is_table=True)
        tree, sections = self._owner.tree, list[Node]()
        for cell in rule.matches:
            stops = child_elements(cell.parent or cell)[::width]
            sections.append(tree.section_of(cell, siblings_until(cell, stops)))
        rule = rule._replace(keys=rule.keys | {"until": first_cell})
        return NewRecords(rule, Owner(tree, elements=sections), is_table=True)


def _first_text(node: Node) -> Text | None:
    return next((text for text in node.descendants if type(text) is Text and has_text(text)), None)


def _is_plain(rule: PointedRule) -> bool:
    """Return whether a resource rule is only an `each` with a selector."""
    return rule.keys.keys() == {"each"} and isinstance(rule.keys["each"], str)


def _period(cells: list[str]) -> int:
    """Return after how many cells a row's descriptions repeat, or 0 if they do not.

    `Name, Age, Name, Age` gives 2. So does an empty cell between the two halves, as 3.
    """
    for width in range(1, (len(cells) + 1) // 2 + 1):
        repeats = cells[width:] == cells[:-width] and any(cells[width:])
        if repeats and not any(cells[len(cells) % width or width : width]):
            return width
    return 0


def _layout_of(cell: Element) -> str:
    """Describe the markup of a cell that holds several values, and return "" for any other cell."""
    texts = [node for node in cell.descendants if type(node) is Text and node.data.strip()]
    if len(texts) + len(cell.select("img")) < 2 or cell.select_one("table") or _has_label(texts):
        return ""
    return " ".join(f"{inner.tag}.{inner.attr('class')}" for inner in (cell, *child_elements(cell)))


def _has_label(texts: list[Text]) -> bool:
    """Return whether the texts of a cell are only a label and its value, such as `Year:` `1999`."""
    return len(texts) == 2 and re.search(r"[:：]\s*$", texts[0].data) is not None


def _header_of(table: Element) -> list[str]:
    """Return a table's column headings in lower case, or [] if it has no header or no data."""
    rows = _data_rows(table)
    if not rows:
        return []
    headers = [row for row in _rows_above(rows[0], table) if len(child_elements(row)) > 1]
    return [text_of(cell).casefold() for cell in child_elements(headers[-1])]


def _rows_above(row: Element, table: Element) -> list[Element]:
    return list(takewhile(lambda other: other != row, table.select("tr")))


def _data_rows(element: Element) -> list[Element]:
    """Return all the data rows of a table with a header, given the table or one of those rows.

    For any other element the list is empty.
    """
    table = element.closest("table") if element.tag in ("table", "tbody", "tr") else None
    if table is not None:
        with suppress(InvalidValue):
            rows = read_table(table, []).rows
            # One cell across the table is a title, as in an infobox.
            above = _rows_above(rows[0], table) if rows else []
            has_header = any(len(child_elements(row)) > 1 for row in above)
            if has_header and (element.tag != "tr" or element in rows):
                return rows
    return []
