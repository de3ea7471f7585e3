"""Finding the tables and the lists of records in some pages, when the user gave no examples."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Records
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.names import class_of, is_document_link
from html2rdf.authoring.learning.occurrences import occurrences_in_markup
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.authoring.learning.trial import records_by, try_rules
from html2rdf.authoring.suggest.classes import record_class
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.fields import record_field_rules
from html2rdf.authoring.suggest.finishing import finish_rules
from html2rdf.authoring.suggest.likely_lists import find_records, find_sections
from html2rdf.authoring.suggest.tables import (
    column_rules,
    has_year_columns,
    rows_of_only,
    table_groups,
    year_cells_rule,
)
from html2rdf.authoring.suggest.thresholds import MAX_TABLES, MIN_ENTRIES
from html2rdf.dom import Element, Node, Text, Tree
from html2rdf.dom.text import normalize, text_of


class FoundList(NamedTuple):
    """A table or a list of records in the pages, with the rule that is proposed for it."""

    rule: DraftRule
    nodes: set[Node]
    """All the elements in the records."""
    length: int
    """The length of all the text in the records."""
    page_count: int
    """The number of pages that have such records."""

    @property
    def is_table(self) -> bool:
        """Whether the records are the rows of data tables."""
        return "rows" in self.rule.keys

    @property
    def is_linked(self) -> bool:
        """Whether each record leads to another page, as a teaser or a search result does."""
        return any(rule.name in ("schema:url", "ex:link") for rule in self.rule.rules)


def find_tables(outline: Outline, taken: set[Node]) -> Iterator[FoundList]:
    """Yield the largest kinds of data table, and add the elements of all of them to `taken`."""
    for number, tables in enumerate(table_groups(outline)):
        for table in tables:
            taken.update([table.area.node, *table.area.node.select("*")])
        if number < MAX_TABLES and (rows := rows_of_only(tables, outline)):
            fields = finish_rules(list(column_rules(tables)), rows)
            if has_year_columns(tables[0]):
                yield _list_of(year_cells_rule(tables, rows, fields), rows, outline)
            elif fields:
                yield _list_of(_classified_rule(rows, fields), rows, outline)


def find_lists(outline: Outline, taken: set[Node], *, has_tables: bool) -> list[FoundList]:
    """Return the best lists of records that are not in `taken`."""
    lists = [(records, outline) for records in find_records(outline, taken)]
    if not lists and not has_tables and (sections := find_sections(outline, taken)):
        lists.append(sections)
    found = [found for records, inner in lists if (found := _with_fields(records, inner, outline))]
    if not has_tables and not any(other.is_linked for other in found):
        for records in _records_around_documents(outline):
            inner = Outline([Tree(node, tree.iri) for node, tree in records.areas])
            is_copy = records.areas[0].node not in outline.kind_of
            if documents := _with_fields(records, inner if is_copy else outline, outline):
                others = [old for old in found if old.nodes.isdisjoint(documents.nodes)]
                lost = sum(old.length for old in found) - sum(old.length for old in others)
                return [documents, *others] if documents.length >= lost else found
    return found


def _records_around_documents(outline: Outline) -> Iterator[Records]:
    """Yield the lists whose records may be those of many similar links to files, such as PDFs.

    Such records often have no element of their own, so one link serves as an example of them.
    """
    groups = [
        [link for link in kind if link.node not in outline.boilerplate and _is_document(link.node)]
        for kind in outline.kinds_by_tag.get("a", ())
    ]
    links = max(groups, key=len, default=[])
    if len(links) < MIN_ENTRIES * len(outline.pages):
        return
    link, tree = links[0]
    assert isinstance(link, Element)
    page = next(page for page in outline.pages if page.tree is tree)
    examples = {}
    values: list[tuple[str, str, Node]] = [
        ("name", text_of(link), link),
        ("url", link.attr("href") or "", link),
    ]
    if (beside := _text_beside(link, {node for node, _ in links})) and beside.parent:
        values.append(("detail", normalize(beside.data), beside.parent))
    for name, text, holder in values:
        occurrences = occurrences_in_markup(ExampleValue(text), page)
        if here := [one for one in occurrences if holder in (one.start, *one.start.ancestors)]:
            examples[name] = here
    for records, _ in record_choices(examples, outline) if examples else ():
        if (everywhere := records_by(records, [page.tree for page in outline.pages])).areas:
            yield everywhere


def _text_beside(link: Element, links: set[Node]) -> Text | None:
    """Return a text that belongs to a link, and not to any other of the `links`."""
    part: Node = link
    while part.parent and len(links.intersection(part.parent.select("a"))) == 1:
        part = part.parent
    up_to_next_link = takewhile(lambda node: node not in links, link.next_siblings)
    for node in up_to_next_link if part is link else part.descendants:
        if type(node) is Text and not node.closest("a") and any(map(str.isalnum, node.data)):
            return node
    return None


def _is_document(link: Node) -> bool:
    return isinstance(link, Element) and bool(text_of(link)) and is_document_link(link)


def _with_fields(records: Records, inner: Outline, outline: Outline) -> FoundList | None:
    """Return some records with rules for their fields, or None if they have no useful field.

    `inner` is the outline of the records, which differs from the pages' if they are copies.
    """
    fields = finish_rules(record_field_rules(records, inner), records)
    if all(field.name == "ex:link" for field in fields):
        return None
    return _list_of(_classified_rule(records, fields), records, outline)


def _list_of(rule: DraftRule, records: Records, outline: Outline) -> FoundList:
    members = [node for area in records.areas for node in area.nodes]
    nodes = {inner for node in members for inner in (node, *node.select("*"))}
    length = sum(outline.size[node] for node in members)
    return FoundList(rule, nodes, length, len({tree for _, tree in records.areas}))


def _classified_rule(records: Records, field_rules: list[DraftRule]) -> DraftRule:
    """Return the rule for some records, with a class if their fields or their heading show one."""
    rule = rule_for_records(records, field_rules)
    if "class" not in rule.keys and (name := record_class(records, field_rules)):
        rule.keys["class"] = name
    _move_price_to_offer(rule)
    return rule


def rule_for_records(records: Records, field_rules: list[DraftRule]) -> DraftRule:
    """Return a rule that makes a resource of each record, with `field_rules` as its properties.

    If each record has one link, and all the links differ, the link becomes the resource's IRI.
    """
    keys, first = dict(records.keys), records.areas[0].node
    record_and_parent = [node for node in (first, first.parent) if isinstance(node, Element)]
    if class_name := class_of(record_and_parent):
        keys["class"] = class_name
    for rule in field_rules:
        if rule.name == "schema:url" and rule.keys.get("as") == "iri":
            [links] = try_rules([rule.keys], records)
            each_has_one = {len(row) for row in links.rows} == {1}
            if each_has_one and len(set(links.values)) == len(links.values):
                keys["iri"] = {key: value for key, value in rule.keys.items() if key != "as"}
    noun = "rows" if "rows" in keys else "records"
    return DraftRule("schema:hasPart", keys, f"{len(records.areas):,} {noun}", field_rules)


def _move_price_to_offer(rule: DraftRule) -> None:
    """Move the price rules of a record with a class into a `schema:Offer`, as schema.org asks."""
    prices = [field for field in rule.rules if field.name.startswith("schema:price")]
    if prices and "class" in rule.keys:
        rule.rules = [field for field in rule.rules if field not in prices]
        rule.rules.append(DraftRule("schema:offers", {"class": "schema:Offer"}, rules=prices))
