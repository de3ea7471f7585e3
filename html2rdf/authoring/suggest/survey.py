"""Drafting a pipeline without examples, from the pages' embedded data, tables, labels and lists."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.learning.areas import Records
from html2rdf.authoring.learning.datatypes import with_types
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.names import NAMELESS, class_of, predicate_by_values
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import data_tables, rows_of
from html2rdf.authoring.learning.records import find_records
from html2rdf.authoring.learning.sections import find_sections
from html2rdf.authoring.learning.trial import TrialResult, sample_comment, try_rules
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule, rename_duplicates
from html2rdf.authoring.suggest.fields import record_field_rules
from html2rdf.authoring.suggest.page_fields import label_rules, page_field_rules
from html2rdf.authoring.suggest.tables import column_rules
from html2rdf.authoring.suggest.thresholds import MAX_TABLES, MIN_COMMON_HITS, RARE_ONE_IN
from html2rdf.dom import Element, Node, Tree
from html2rdf.embedded.blocks import json_ld_blocks

_EMBEDDED_DATA_SELECTORS = {
    "microdata": "[itemscope]",
    "rdfa": "[typeof]",
    "opengraph": 'meta[property^="og:"], meta[name^="og:"]',
}
# `$` and `¥` are left out, because each stands for several currencies.
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}
# Icons, buttons and other decoration get these predicates as often as real data does.
_WEAK_PREDICATES = (NAMELESS, "schema:image", "schema:url", "ex:link")


def draft_from_pages(outline: Outline) -> DraftPipeline:
    """Return a draft pipeline with rules for everything in the pages that looks like data."""
    # Each search adds the nodes that its rules read, and the later searches skip those nodes.
    taken: set[Node] = set()
    list_rules = _table_rules(outline, taken)
    labelled = label_rules(outline, taken)
    lists = [(records, outline) for records in find_records(outline, taken)]
    if not lists and not list_rules and (sections := find_sections(outline, taken)):
        lists.append(sections)
    for records, list_outline in lists:
        fields = _finish_rules(record_field_rules(records, list_outline), records)
        list_rules.append(rule_for_records(records, fields))
    list_rules = [
        rule for rule in list_rules if any(field.name != "ex:link" for field in rule.rules)
    ]
    for rule in list_rules:
        _move_price_to_offer(rule)
    pages = Records({}, outline.pages)
    page_rules = _finish_rules(page_field_rules(outline, taken) + labelled, pages)
    return DraftPipeline(embedded=list(_embedded_rules(outline)), rules=page_rules + list_rules)


def _table_rules(outline: Outline, taken: set[Node]) -> list[DraftRule]:
    """Return `rows` rules for the largest data tables, and add all data tables to `taken`."""
    rules = []
    for number, tables in enumerate(data_tables(outline)):
        for table in tables:
            taken.update([table.area.node, *table.area.node.select("*")])
        if number < MAX_TABLES and (rows := rows_of(tables)):
            rules.append(rule_for_records(rows, _finish_rules(list(column_rules(tables)), rows)))
    return rules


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


def _finish_rules(rules: Sequence[DraftRule], records: Records) -> list[DraftRule]:
    """Run some rules, and return the useful ones with final names, datatypes and comments."""
    results = try_rules([rule.keys for rule in rules], records)
    useful = {
        rule: result
        for rule, result in zip(rules, results, strict=True)
        if _is_useful(rule, result, records)
    }
    if records.keys and all(_is_template_text(result, records) for result in useful.values()):
        return []
    _choose_names(useful)
    typed_keys = with_types([(rule.name, rule.keys) for rule in useful], records)
    finished, seen = [], set()
    for (rule, result), keys in zip(useful.items(), typed_keys, strict=True):
        values = repr(result.rows)
        if values in seen and "each" in records.keys:
            continue
        seen.add(values)
        finished.append(DraftRule(rule.name, keys, sample_comment(result, records)))
        if "as" in keys and (currency := _currency_rule(rule, result)):
            finished.append(currency)
    rename_duplicates(finished)
    return finished


def _choose_names(results: dict[DraftRule, TrialResult]) -> None:
    """Name each unnamed rule after the values that it found, and settle clashes of names.

    Of two rules with one schema.org name, the rule that matches more records keeps the name.
    """
    for rule, result in results.items():
        if rule.name == NAMELESS:
            rule.name = predicate_by_values(result.values)
    by_hits = sorted(results, key=lambda rule: -results[rule].hits)
    rename_duplicates([rule for rule in by_hits if rule.name.startswith("schema:")])


def _is_useful(rule: DraftRule, result: TrialResult, records: Records) -> bool:
    """Return whether a rule's trial run found data, and caused no problem."""
    if not result.fits or not result.hits:
        return False
    if not records.keys:
        # The heading is kept even if all pages share it, so that the pipeline has a rule.
        return rule.name == "schema:name" or not _is_template_text(result, records)
    is_table_column = "each" not in records.keys
    return is_table_column or _is_useful_in_records(rule, result)


def _is_useful_in_records(rule: DraftRule, result: TrialResult) -> bool:
    """Return whether a rule finds data in records, and not labels, buttons or decoration."""
    texts = [str(value) for value in result.values]
    if any(text.startswith(("data:", "javascript:")) for text in texts):
        return False
    if all(text.endswith(":") for text in texts):
        return False
    is_weak = rule.name in _WEAK_PREDICATES
    is_rare = result.hits < MIN_COMMON_HITS or result.hits * RARE_ONE_IN < len(result.rows)
    if is_rare and (is_weak or goes_by_position(rule.keys)):
        return False
    if _is_constant(result):
        # The same text in each record is a label or a button, unless its name says what it is.
        has_known_meaning = rule.name.startswith("schema:") or "label" in rule.keys
        return has_known_meaning and not is_weak
    return True


def _is_constant(result: TrialResult) -> bool:
    """Return whether a rule found the same value, or nearly the same list, in several records."""
    if result.hits <= 1:
        return False
    distinct_count = len(set(result.values))
    if distinct_count == 1:
        return True
    # One record has all the values, and each other record has a list that lacks at most one.
    counts = [len(set(row)) for row in result.rows if row]
    return max(counts) == distinct_count and min(counts) >= distinct_count - 1 and min(counts) > 1


def _is_template_text(result: TrialResult, records: Records) -> bool:
    """Return whether a rule found exactly the same values on several different pages.

    Such values come from the site's template, and are not data.
    """
    by_page: dict[Tree, list[object]] = {}
    for area, row in zip(records.areas, result.rows, strict=True):
        by_page.setdefault(area.tree, []).extend(row)
    page_texts = {tree.root.text for tree, values in by_page.items() if values}
    value_lists = {repr(values) for values in by_page.values() if values}
    return len(page_texts) > 1 and len(value_lists) == 1


def _currency_rule(price: DraftRule, result: TrialResult) -> DraftRule | None:
    """Return a rule that states the currency of a price rule's values, if all have the same one.

    A price that is read as a number loses its currency sign.
    """
    if price.name != "schema:price" or result.hits < len(result.rows):
        return None
    for sign, code in _CURRENCY_CODES.items():
        if all(sign in str(value) or code in str(value) for value in result.values):
            return DraftRule("schema:priceCurrency", {"value": code})
    return None


def _move_price_to_offer(rule: DraftRule) -> None:
    """Move the price rules of a record with a class into a `schema:Offer`, as schema.org asks."""
    prices = [field for field in rule.rules if field.name.startswith("schema:price")]
    if prices and "class" in rule.keys:
        rule.rules = [field for field in rule.rules if field not in prices]
        rule.rules.append(DraftRule("schema:offers", {"class": "schema:Offer"}, rules=prices))


def _embedded_rules(outline: Outline) -> Iterator[DraftRule]:
    """Yield an `embedded` entry for each syntax that the pages use, such as JSON-LD."""
    counts = {"json-ld": sum(len(json_ld_blocks(page.node)) for page in outline.pages)}
    for syntax, selector in _EMBEDDED_DATA_SELECTORS.items():
        counts[syntax] = sum(len(page.find(selector)) for page in outline.pages)
    for syntax, count in counts.items():
        if count:
            noun = "elements" if count > 1 else "element"
            yield DraftRule(syntax, {}, f"in {count:,} {noun}")
