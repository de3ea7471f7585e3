"""A draft from the pages alone: their embedded data, tables, labels and records."""

import re
from collections.abc import Iterator, Sequence

from html2rdf.authoring.suggest.datatypes import with_types
from html2rdf.authoring.suggest.draft import Draft, Rule, with_distinct_names
from html2rdf.authoring.suggest.fields import page_fields, record_fields
from html2rdf.authoring.suggest.names import NAMELESS, class_of
from html2rdf.authoring.suggest.outline import Outline
from html2rdf.authoring.suggest.records import Records, find_records
from html2rdf.authoring.suggest.sections import find_sections
from html2rdf.authoring.suggest.tables import (
    MOST_TABLES,
    column_rules,
    data_tables,
    label_rules,
    rows_of,
)
from html2rdf.authoring.suggest.trial import Result, sample_of, try_rules
from html2rdf.dom import Element, Node

_SIGNS_OF_EMBEDDED = {
    "json-ld": 'script[type*="ld+json" i]',
    "microdata": "[itemscope]",
    "rdfa": "[typeof]",
    "opengraph": 'meta[property^="og:"], meta[name^="og:"]',
}
_PRICE = re.compile(r"[$€£¥₹] ?[\d.,]+|[\d., ]+[$€£¥₹]")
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
    lists = [_as_product(rule) for rule in lists if rule.rules]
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
    for rule, result in kept:
        if rule.name == NAMELESS and all(_PRICE.fullmatch(str(value)) for value in result.values):
            rule.name = "schema:price"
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


def _says_something(rule: Rule, result: Result, records: Records) -> bool:
    if not result.fits or not result.hits:
        return False
    if "each" not in records.keys:
        return True
    if any(str(value).startswith(("data:", "javascript:")) for value in result.values):
        return False
    is_constant = result.hits > 1 and len(set(result.values)) == 1
    is_rare = result.hits < 2 or result.hits * 5 < len(result.rows)
    is_chrome = rule.name in (NAMELESS, "schema:image", "schema:url", "ex:link")
    if is_rare and ":nth-" in rule.keys.get("select", ""):
        return False
    is_control = re.search(r"(?:^| )a$|btn|button|link|next|prev", rule.keys.get("select", ""))
    return not ((is_constant or is_rare) and is_chrome) and not (is_constant and is_control)


def _currency(price: Rule, result: Result) -> list[Rule]:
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
    for syntax, sign in _SIGNS_OF_EMBEDDED.items():
        if count := sum(len(page.find(sign)) for page in outline.pages):
            yield Rule(syntax, {}, f"in {count:,} element{'s' * (count > 1)}")
