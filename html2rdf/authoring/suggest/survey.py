"""A draft from the pages alone: their embedded data, tables, labels and records."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Records
from html2rdf.authoring.learning.datatypes import with_types
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.names import NAMELESS, class_of, predicate_by_values
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import data_tables, rows_of
from html2rdf.authoring.learning.records import find_records
from html2rdf.authoring.learning.sections import find_sections
from html2rdf.authoring.learning.trial import TrialResult, sample_of, try_rules
from html2rdf.authoring.suggest.draft import Draft, Rule, with_distinct_names
from html2rdf.authoring.suggest.fields import record_fields
from html2rdf.authoring.suggest.page_fields import label_rules, page_fields
from html2rdf.authoring.suggest.tables import (
    MOST_TABLES,
    column_rules,
)
from html2rdf.dom import Element, Node, Tree
from html2rdf.embedded.blocks import json_ld_blocks

_SIGNS_OF_EMBEDDED = {
    "microdata": "[itemscope]",
    "rdfa": "[typeof]",
    "opengraph": 'meta[property^="og:"], meta[name^="og:"]',
}
# `$` and `¥` each stand for several currencies.
_CURRENCIES = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}


def survey(outline: Outline) -> Draft:
    taken: set[Node] = set()
    lists = []
    for number, tables in enumerate(data_tables(outline)):
        for table in tables:
            taken.update([table.area.node, *table.area.node.select("*")])
        if number < MOST_TABLES and (rows := rows_of(tables)):
            lists.append(resource_rule(rows, _finished(list(column_rules(tables)), rows)))
    labels = label_rules(outline, taken)
    found = [(records, outline) for records in find_records(outline, taken)]
    if not found and not lists and (sections := find_sections(outline, taken)):
        found.append(sections)
    for records, inner in found:
        lists.append(resource_rule(records, _finished(record_fields(records, inner), records)))
    lists = [
        _as_product(rule) for rule in lists if any(inner.name != "ex:link" for inner in rule.rules)
    ]
    own = _finished(page_fields(outline, taken) + labels, Records({}, outline.pages))
    return Draft(embedded=list(_embedded(outline)), rules=own + lists)


def resource_rule(records: Records, rules: list[Rule]) -> Rule:
    """The rule for some records. Their link names them, if each has one of its own."""
    keys, first = dict(records.keys), records.areas[0].node
    around = [node for node in (first, first.parent) if isinstance(node, Element)]
    if name := class_of(around):
        keys["class"] = name
    for rule in rules:
        if rule.name == "schema:url" and rule.keys.get("as") == "iri":
            [links] = try_rules([rule.keys], records)
            is_each_once = {len(row) for row in links.rows} == {1}
            if is_each_once and len(set(links.values)) == len(links.values):
                keys["iri"] = {key: value for key, value in rule.keys.items() if key != "as"}
    what = "rows" if "rows" in keys else "records"
    return Rule("schema:hasPart", keys, f"{len(records.areas):,} {what}", rules)


def _finished(rules: Sequence[Rule], records: Records) -> list[Rule]:
    """Drop the rules that say nothing, and give the others types and comments."""
    results = try_rules([rule.keys for rule in rules], records)
    kept = [pair for pair in zip(rules, results, strict=True) if _says_something(*pair, records)]
    if records.keys and all(_is_the_template(result, records) for _, result in kept):
        return []
    for rule, result in kept:
        if rule.name == NAMELESS:
            rule.name = predicate_by_values(result.values)
    # Of two rules with one name, the one that more records have keeps it.
    by_hits = [rule for rule, _ in sorted(kept, key=lambda pair: -pair[1].hits)]
    with_distinct_names([rule for rule in by_hits if rule.name.startswith("schema:")])
    finished, seen = [], set()
    typed = with_types([(rule.name, rule.keys) for rule, _ in kept], records)
    for (rule, result), keys in zip(kept, typed, strict=True):
        if (values := repr(result.rows)) not in seen or "each" not in records.keys:
            finished.append(Rule(rule.name, keys, sample_of(result, records)))
            finished += _currency(rule, result) if "as" in keys else []
        seen.add(values)
    return with_distinct_names(finished)


def _says_something(rule: Rule, result: TrialResult, records: Records) -> bool:
    if not result.fits or not result.hits:
        return False
    if not records.keys:
        # What every page has is the template's. A heading is kept, so that there is a rule.
        return rule.name == "schema:name" or not _is_the_template(result, records)
    if "each" not in records.keys:
        return True
    if any(str(value).startswith(("data:", "javascript:")) for value in result.values):
        return False
    distinct, sizes = set(result.values), [len(set(row)) for row in result.rows if row]
    is_constant = result.hits > 1 and len(distinct) == max(sizes) <= min(sizes) + 1
    is_constant = is_constant and (len(distinct) == 1 or min(sizes) > 1)
    is_rare = result.hits < 2 or result.hits * 5 < len(result.rows)
    is_chrome = rule.name in (NAMELESS, "schema:image", "schema:url", "ex:link")
    if is_rare and (
        goes_by_position(rule.keys) or (rule.name == NAMELESS and "label" in rule.keys)
    ):
        return False
    # The same text in each record is a label or a button, unless its name says what it is.
    is_known = rule.name.startswith("schema:") or "label" in rule.keys
    is_label = all(str(value).endswith(":") for value in result.values)
    return not (
        is_label or (is_constant and not is_known) or ((is_constant or is_rare) and is_chrome)
    )


def _is_the_template(result: TrialResult, records: Records) -> bool:
    """Whether several pages that differ have just the same values."""
    by_page: dict[Tree, list[object]] = {}
    for area, row in zip(records.areas, result.rows, strict=True):
        by_page.setdefault(area.tree, []).extend(row)
    texts = {tree.root.text for tree, values in by_page.items() if values}
    return len(texts) > 1 and len({repr(values) for values in by_page.values() if values}) == 1


def _currency(price: Rule, result: TrialResult) -> list[Rule]:
    """A number loses its currency sign, so the pipeline states it."""
    if price.name != "schema:price" or result.hits < len(result.rows):
        return []
    return [
        Rule("schema:priceCurrency", {"value": code})
        for sign, code in _CURRENCIES.items()
        if all(sign in str(value) or code in str(value) for value in result.values)
    ][:1]


def _as_product(rule: Rule) -> Rule:
    """In schema.org, a price belongs to an offer."""
    offer = [inner for inner in rule.rules if inner.name.startswith("schema:price")]
    if offer and "class" in rule.keys:
        rule.rules = [inner for inner in rule.rules if inner not in offer]
        rule.rules.append(Rule("schema:offers", {"class": "schema:Offer"}, rules=offer))
    return rule


def _embedded(outline: Outline) -> Iterator[Rule]:
    counts = {"json-ld": sum(len(json_ld_blocks(page.node)) for page in outline.pages)}
    for syntax, sign in _SIGNS_OF_EMBEDDED.items():
        counts[syntax] = sum(len(page.find(sign)) for page in outline.pages)
    for syntax, count in counts.items():
        if count:
            yield Rule(syntax, {}, f"in {count:,} element{'s' * (count > 1)}")
